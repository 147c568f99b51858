"""The CPU back end gives the right results at every vector width."""

import numpy as np
import pytest
from accuracy import FUNCTIONS, largest_error
from fenced import run_fenced
from harness import kcc, require, run_kernel

WIDTHS = ["cpu-baseline", "cpu-avx2", "cpu-avx512"]


def agrees_with_interpreter(backends, *launch, **options):
    expected = run_kernel("interpreter", *launch, **options)
    for backend in backends:
        for name, found in run_kernel(backend, *launch, **options).items():
            np.testing.assert_array_equal(found, expected[name], err_msg=f"{name} on {backend}")


EDGES = """
kernel void edges(const float *in, const uchar *bytes, float *out, uint n) {
    uint i = blockIdx.x * blockDim.x * blockDim.y + threadIdx.y * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float sum = in[i] + in[n - 1 - i] + bytes[i] + in[clamp((int)i - 2, 0, (int)n - 1)];
    if (i > 0) sum += in[i - 1] + bytes[i - 1];
    if (2 * i + 1 < n) sum += in[2 * i + 1];
    if (3 * i < n) sum += bytes[3 * i];
    if (4 * i + 3 < n) sum += ((const float4 *)in)[i].w;
    out[i] = sum + in[i / 4] + in[(i + 5) % n];
}"""


def test_nothing_outside_a_buffer_is_touched_whatever_the_block():
    require("llvm", "x86-64", "cc", "nm")
    count = 192
    numbers = np.arange(count, dtype=np.float32)
    arguments = {"in": numbers, "bytes": numbers.astype(np.uint8), "out": numbers * 0, "n": count}
    expected = run_kernel("interpreter", EDGES, 3, 64, arguments)["out"]
    blocks = [(1,), (37,), (100,), (64,), (256,), (16, 16), (8, 4), (6, 3)]
    for block, arrays in run_fenced(EDGES, count, blocks, arguments):
        np.testing.assert_array_equal(arrays["out"], expected, err_msg=str(block))


@pytest.mark.parametrize("backend", WIDTHS)
def test_strided_loops_finish_in_every_thread(backend):
    source = """
    kernel void sums(const uint *in, const uint4 *quads, uint *out, uint4 *moved, uint n) {
        uint sum = 0, last = 0, total = gridDim.x * blockDim.x, i = globalIdx.x;
        for (; i < n; i += total) { last = in[i]; sum += last & 1 ? quads[last % 50].y : 2; }
        for (int j = threadIdx.x; j < (int)in[0] + 300; j += blockDim.x) sum ^= in[j];
        for (uint j = 0; j < in[globalIdx.x] % 5; j++) sum += in[in[j + globalIdx.x] % n];
        out[globalIdx.x] = sum + last + i;
        if (sum & 1) moved[total - 1 - globalIdx.x] = quads[sum % 50].wzyx;
    }"""
    numbers = np.random.default_rng(1).integers(0, 500, 1000, np.uint32)
    for block in (37, 64):
        arguments = {
            "in": numbers,
            "quads": numbers[:200],
            "out": numbers[:192] * 0,
            "moved": numbers[:768] * 0,
        }
        agrees_with_interpreter([backend], source, 3, block, {**arguments, "n": 1000})


def test_rows_of_tiles_cover_the_grid():
    source = """
    kernel void image(const int *in, int *out, int width) {
        int x = globalIdx.x, y = globalIdx.y + gridDim.y * blockDim.y * globalIdx.z;
        if (x < width) out[y * width + x] += in[y * width + max(x - 1, 0)] + blockIdx.x;
    }"""
    numbers = np.arange(45 * 24, dtype=np.int32)
    agrees_with_interpreter(["cpu"], source, (3, 3, 2), (16, 4), {"in": numbers, "out": numbers, "width": 45})


def test_warps_that_span_rows():
    source = """
    kernel void rows(uint *out) {
        uint me = threadIdx.y * 12 + threadIdx.x, kept = warp_shuffle_up(me * threadIdx.y, 3);
        barrier();
        out[me] = warp_sum(kept) + warp_shuffle(threadIdx.x, me * 7 % 40) + warp_all(me < 70);
    }"""
    agrees_with_interpreter(["cpu"], source, 1, (12, 8), {"out": np.zeros(96, np.uint32)})


@pytest.mark.parametrize("backend", WIDTHS)
def test_halves_round_as_numpy_does(backend):
    source = """
    kernel void halves(const half *all, const float *reals, const double *doubles, float *wide, half *narrow) {
        uint i = globalIdx.x;
        wide[i] = all[i];
        narrow[2 * i] = reals[i];
        narrow[2 * i + 1] = doubles[i];
    }"""
    every = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
    with np.errstate(all="ignore"):
        ties = (every.astype(np.float64) + np.nextafter(every, every * 2).astype(np.float64)) / 2
        ties[np.isinf(ties)] = 65520
        reals, doubles = ties.astype(np.float32), ties * (1 + 2.0**-40)
        expected = np.stack([reals.astype(np.float16), doubles.astype(np.float16)], 1).ravel()
    arguments = {"all": every, "reals": reals, "doubles": doubles, "wide": reals, "narrow": np.tile(every, 2)}
    found = run_kernel(backend, source, 256, 256, arguments)
    np.testing.assert_array_equal(found["wide"], every.astype(np.float32))
    np.testing.assert_array_equal(found["narrow"], expected)


@pytest.mark.parametrize("backend", WIDTHS)
def test_maths_is_within_four_ulp(backend):
    source = """
    kernel void maths(const float *in, float *out) {
        float x = in[globalIdx.x], *own = out + 5 * globalIdx.x;
        own[0] = exp(x), own[1] = sin(x), own[2] = fmod(x, 3.0f), own[3] = cos((double)x);
        own[4] = x > 0 ? log(x) : 0;
    }"""
    x = np.append(np.linspace(-120, 88, 3697), [-np.inf, np.nan, -87.3]).astype(np.float32).astype(np.float64)
    with np.errstate(all="ignore"):
        columns = [np.exp(x), np.sin(x), np.fmod(x, 3), np.cos(x), np.where(x > 0, np.log(x), 0)]
    expected = np.stack(columns, 1).ravel().astype(np.float32)
    found = run_kernel(backend, source, 37, 100, {"in": x.astype(np.float32), "out": expected * 0})["out"]
    np.testing.assert_array_equal(np.isnan(found), np.isnan(expected))
    np.testing.assert_array_max_ulp(np.nan_to_num(found), np.nan_to_num(expected), 4)


@pytest.mark.parametrize("backend", WIDTHS)
@pytest.mark.parametrize("function", FUNCTIONS)
def test_maths_in_line_is_accurate_across_all_floats(backend, function):
    # An odd step meets every exponent, and the other one the zeros and infinities.
    assert max(largest_error(backend, function, step) for step in (9973, 1 << 21)) <= (
        4 if backend == "cpu-baseline" else 2
    )


def test_division_never_traps():
    source = """
    kernel void divide(const int *in, long *out, int zero, int minus_one) {
        int x = in[threadIdx.x], least = in[0];
        long large = (long)least * 4294967296;
        out[threadIdx.x] = x / x + x % zero + least / minus_one + least / x + large / x + large % minus_one +
                           threadIdx.x / zero;
        out[8 + threadIdx.x] = x ? 100 / x : 7;
    }"""
    numbers = np.array([-(2**31), 0, -1, 3, 0, 7, -9, 200], np.int32)
    found = run_kernel(
        "cpu", source, 1, 8, {"in": numbers, "out": np.zeros(16, np.int64), "zero": 0, "minus_one": -1}
    )
    assert found["out"][8:].tolist() == [0, 7, -100, 33, 7, 14, -11, 0]


@pytest.mark.parametrize("flags, fuses", [([], True), (["-ffp-contract=off"], False)])
def test_contraction(flags, fuses):
    source = "kernel void square(float *x) { x[threadIdx.x] = x[threadIdx.x] * x[threadIdx.x] - 1; }"
    found = run_kernel("cpu-avx2", source, 1, 8, {"x": np.full(8, 1 + 2.0**-13, np.float32)}, flags=flags)[
        "x"
    ]
    assert found.tolist() == [2.0**-12 + fuses * 2.0**-26] * 8


@pytest.mark.parametrize("block", [1, 37, 100])
def test_each_side_effect_runs_once_under_nested_conditional_barriers(block):
    source = """
    kernel void nested(uint *counts, int n) {
        for (int i = 0; i < n; i++) {
            atomic_add(&counts[0], 1);
            for (int j = 0; j < i; j++) {
                if (j & 1) { barrier(); atomic_add(&counts[1], 1); }
                atomic_add(&counts[2], 1);
            }
            if (i == 2) barrier();
        }
    }"""
    counts = run_kernel("cpu", source, 2, block, {"counts": np.zeros(3, np.uint32), "n": 5})["counts"]
    assert counts.tolist() == [2 * block * count for count in (5, 4, 10)]


def test_restrict_does_not_keep_a_value_across_a_barrier():
    source = """
    kernel void relay(int *restrict box, int *restrict out) {
        int before = box[0];
        barrier();
        if (threadIdx.x == 36) box[0] = 9;
        barrier();
        out[threadIdx.x] = 10 * before + box[0];
    }"""
    found = run_kernel("cpu", source, 1, 37, {"box": np.array([4], np.int32), "out": np.zeros(37, np.int32)})
    assert set(found["out"]) == {49}


def test_atomics_on_one_address_hand_out_each_value_once():
    source = """
    kernel void tickets(uint *next, uint *out, float *sum, int *least) {
        if (globalIdx.x % 3 == 0) return;
        out[atomic_add(next, 1)] += 1;
        atomic_add(sum, 0.5f);
        atomic_min(least, 5 + (int)globalIdx.x);
        for (uint seen = 0, found; (found = atomic_cas(next + 1, seen, seen + 2)) != seen;) seen = found;
    }"""
    arguments = {
        "next": np.zeros(2, np.uint32),
        "out": np.zeros(200, np.uint32),
        "sum": np.zeros(1, np.float32),
    }
    found = run_kernel("cpu", source, 3, 100, {**arguments, "least": np.array([99], np.int32)})
    assert [array.tolist() for array in found.values()] == [[200, 400], [1] * 200, [100], [6]]


def test_private_memory_under_casts_and_long_copies():
    source = """
    typedef struct { double real; short parts[700]; } large;
    typedef union { float real; uchar bytes[4]; } pun;
    kernel void private_memory(uint *out) {
        uint me = threadIdx.x;
        large first = {me + 0.5}, second;
        first.parts[me * 7] = -3;
        pun bits = {.real = me};
        bits.bytes[me % 4] ^= 1;
        barrier();
        second = first;
        out[me] = second.parts[me * 7] + second.parts[699] + ((uint *)&second.real)[1] + as_uint(bits.real);
    }"""
    agrees_with_interpreter(["cpu"], source, 1, 37, {"out": np.zeros(37, np.uint32)})


def test_printf_and_assert_run_for_active_threads_only():
    require("llvm")
    source = """
    kernel void speak(int limit) {
        if (threadIdx.x % 16 == 3) { printf("%d %.1f %s\\n", -(int)threadIdx.x, threadIdx.x * 0.5f, "x"); assert(threadIdx.x < limit); }
    }"""
    launch = ["run", "-", "--grid=1", "--block=37"]
    assert kcc(*launch, "limit=36", stdin=source).stdout.startswith("-3 1.5 x\n-19 9.5 x\n-35 17.5 x\n")
    assert ":3: threadIdx.x < limit" in kcc(*launch, "limit=35", stdin=source, status=1).stderr


@pytest.mark.parametrize("block", [(2, 9), (2, 2, 2), (64,)])
def test_idle_threads_store_no_float4(block):
    source = """
    kernel void partial(const float4 *in, float4 *out) {
        shared float4 tile[64];
        uint me = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
        tile[me] = in[me].x;
        barrier();
        if (me % 3) tile[me] = in[me].wzyx;
        barrier();
        out[me] = tile[me];
    }"""
    numbers = np.arange(256, dtype=np.float32)
    agrees_with_interpreter(["cpu"], source, 1, block, {"in": numbers, "out": numbers})


@pytest.mark.parametrize("backend", WIDTHS)
def test_each_warp_reads_its_own_value_under_a_lock(backend):
    source = """
    __global__ void tickets(int *holders) {
        __shared__ int lock, counter;
        bool leads = threadIdx.x % 32 == 0;
        if (threadIdx.x == 0) lock = counter = 0;
        __syncthreads();
        if (leads) { while (atomicCAS(&lock, 0, 1) != 0) {} __threadfence_block(); }
        __syncwarp();
        int ticket = counter;
        __syncwarp();
        if (leads) { counter = ticket + 1; __threadfence_block(); atomicExch(&lock, 0); }
        __syncthreads();
        atomicAdd(&holders[ticket], 1);
    }"""
    arrays = run_kernel(backend, source, 1, 128, {"holders": np.zeros(4, "i4")}, flags=["-w"], suffix=".cu")
    assert arrays["holders"].tolist() == [32] * 4
