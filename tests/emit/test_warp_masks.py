"""Warp operations on parts of a warp mean the same on every target. The expected values are worked out here."""

import math

import numpy as np
import pytest
from harness import kcc, run_kernel

BLOCKS = [(7,), (64,), (45,), (20, 5)]
PRELUDE = """#define FULL 0xffffffffu
__global__ void k(const int *in, int *out) {
    const int t = threadIdx.y * blockDim.x + threadIdx.x, lane = t % 32, v = in[t];
"""


def group(values, thread, key):
    """The threads of this one's warp that have the same key as it has."""
    first = thread - thread % 32
    return [other for other in range(first, min(first + 32, len(values))) if key(other) == key(thread)]


def bits(threads):
    return np.uint32(sum(1 << thread % 32 for thread in threads)).astype("i4")


def arms(v, t):
    peers = group(v, t, lambda other: v[other] % 2)
    return sum(v[peers]) if v[t] % 2 else min(v[peers]) + v[peers[-1]]


def loops(v, t):
    peers = group(v, t, lambda other: other // 8)
    return sum(sum(v[peers] > 20 * trip) for trip in range(t % 32 // 8 + 1))


def exits(v, t):
    peers = group(v, t, lambda other: v[other] < 30)
    return -1 if v[t] < 30 else bits(peers) ^ max(v[peers]) ^ 1


def present(v, t):
    return bits(group(v, t, lambda other: v[other] > 50)) if v[t] > 50 else 0


def exchange(v, t):
    peers = group(v, t, lambda other: other // 4)
    return v[peers[(t % 4 + 1) % len(peers)]] if t // 4 % 2 else 0


KERNELS = {
    arms: """const unsigned odd = __ballot_sync(FULL, v % 2), even = __ballot_sync(FULL, v % 2 == 0);
        int r;
        if (v % 2) r = __reduce_add_sync(odd, v);
        else r = __reduce_min_sync(even, v) + __shfl_sync(even, v, 31 - __clz(even));
        out[t] = r;""",
    loops: """int r = 0;
        for (int trip = 0; trip <= lane / 8; trip++) r += __popc(__ballot_sync(0xffu << (lane & 24), v > 20 * trip));
        out[t] = r;""",
    exits: """unsigned full = FULL;
        out[t] = -1;
        if (v < 30) return;
        out[t] = __ballot_sync(full, 1) ^ __reduce_max_sync(full, v) ^ __all_sync(full, v >= 30);""",
    present: """out[t] = v > 50 ? __activemask() : 0;""",
    exchange: """__shared__ int s[128];
        const int size = min(4, (int)(blockDim.x * blockDim.y) - (t & ~3));
        int r = 0;
        if (t / 4 % 2) {
            s[t] = v;
            __syncwarp(15u << (lane & 28));
            r = s[(t & ~3) + (t % 4 + 1) % size];
        }
        out[t] = r;""",
}


@pytest.mark.parametrize("backend", ["interpreter", "cpu", "debuggable", "opencl", "metal", "cuda"])
@pytest.mark.parametrize(
    ("model", "block"),
    [(model, BLOCKS[(index + turn) % len(BLOCKS)]) for index, model in enumerate(KERNELS) for turn in (0, 2)],
    ids=lambda value: getattr(value, "__name__", None) or "x".join(map(str, value)),
)
def test_parts_of_a_warp(backend, model, block):
    values = np.random.default_rng(1).integers(0, 100, math.prod(block), "i4")
    flags = ["-g", "-O0"] if backend == "debuggable" else []
    arguments = {"in": values, "out": np.zeros_like(values)}
    source = PRELUDE + KERNELS[model] + "}"
    result = run_kernel("cpu" if flags else backend, source, 1, block, arguments, flags=flags, suffix=".cu")
    assert list(result["out"]) == [model(values, thread) for thread in range(len(values))]


def test_cuda_keeps_the_masks():
    text = kcc("-target=cuda", "-x", "cuda", "-", stdin=PRELUDE + KERNELS[arms] + "}").stdout
    assert "__shfl_sync(even, " in text
    assert "kcc_warp_sum(odd, " in text


def test_the_holder_of_a_lock_waits_for_no_other_lane():
    body = (
        "while (atomicCAS(out, 0, 1)); out[1] = __shfl_sync(__activemask(), v, lane); atomicExch(out, 0); }"
    )
    text = kcc("-target=cuda", "-x", "cuda", "-", stdin=PRELUDE + body).stdout
    assert "__activemask()" in text
    assert "0xffffffff" not in text


def test_cuda_does_not_count_on_reconvergence_for_calls_without_a_mask():
    body = "if (v > 3) out[t] = __shfl(v, lane); out[t] += __shfl_xor(v, 1); }"
    text = kcc("-target=cuda", "-x", "cuda", "-", stdin=PRELUDE + body).stdout
    assert "__activemask()" not in text
    assert "__shfl_xor_sync(0xffffffff, " in text


@pytest.mark.parametrize(
    ("change", "other_call", "status"), [("", "FULL", 1), ("if (v) all = 1;", "FULL", 0), ("", "v", 0)]
)
def test_a_variable_that_always_names_all_lanes_is_checked(change, other_call, status):
    helper = "__device__ int first(unsigned mask, int v) { return __shfl_sync(mask, v, 0); }\n"
    body = f"unsigned all = FULL; {change} int r = first({other_call}, v); if (lane < 4) r = first(all, v); out[t] = r; }}"
    report = kcc("check", "-x", "cuda", "-", stdin=helper + PRELUDE + body, status=status).stderr
    assert ("[barrier-divergence]" in report) == bool(status)


def test_only_whole_warp_operations_restrict_the_block():
    masked = kcc("--dump-meta", "-x", "cuda", "-", stdin=PRELUDE + KERNELS[loops] + "}").stdout
    whole = kcc("--dump-meta", "-x", "k", "-", stdin="kernel void k(int *o) { *o = warp_sum(1); }").stdout
    assert '"uses_warps": false' in masked
    assert '"uses_warps": true' in whole
