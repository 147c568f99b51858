"""One kernel means the same on every target. The kernels in kernels/ check themselves."""

import math
from pathlib import Path

import numpy as np
import pytest
from harness import run_kernel

KERNELS = Path(__file__).parent / "kernels"


def zeros(count, kind):
    return np.zeros(count, kind)


# For each kernel: its file, its grid, its block and its arguments besides `verdict` and `one`.
LAUNCHES = {
    "scalars": (
        "scalars",
        1,
        (1,),
        {"sink": zeros(2, "i4"), "yes": 1, "minus_two": -2, "large": 0x12345678_00000009},
    ),
    "vectors": ("vectors", 1, (4,), {"data": np.arange(32, dtype="f4"), "given": (1, 2, 3)}),
    "aggregates": ("aggregates", 1, (2,), {"memory": zeros(256, "u1"), "settings": (7, 9, 0.5)}),
    "norm": ("control", 1, (1,), {}),
    "shared_memory": ("shared", 2, (37,), {"bytes": 19, "cleared": 70, "mailbox": zeros(74, "i4")}),
    "atomics": ("atomics", 1, (16,), {"reals": zeros(3, "f4"), "wide": zeros(5, "i8")}),
    "warps": ("warps", 2, (16, 4), {}),
    "warp_reductions": ("warps", 2, (64,), {}),
}


@pytest.fixture(params=["interpreter", "cpu", "opencl", "metal", "cuda"])
def backend(request):
    """The source targets, beside the two that say what is right. Other tests cover each level of CPU."""
    return request.param


@pytest.mark.parametrize("kernel", LAUNCHES)
def test_kernel_passes_its_own_checks(backend, kernel):
    name, grid, block, arguments = LAUNCHES[kernel]
    arguments = {"verdict": zeros(2, "i4"), "one": 1, **arguments}
    failed_line, finished = run_kernel(backend, KERNELS / f"{name}.k", grid, block, arguments, kernel)[
        "verdict"
    ]
    assert failed_line == 0, f"{name}.k:{failed_line}"
    assert finished == grid * math.prod(block)


@pytest.mark.parametrize("lane", ["char", "float"])
def test_constants_keep_the_padding_of_their_vectors(backend, lane):
    source = """typedef struct { T3 way; int cost; } Step;
    constant T3 table[2][2] = {{{1, 2, 3}, {4, 5, 6}}, {{7, 8, 9}}};
    constant Step steps[2] = {{{1, 2, 3}, 10}, {{4, 5, 6}, 20}};
    int last(const T3 *row, uint at) { return row[at].z; }
    kernel void k(int *out) {
        uint t = threadIdx.x;
        T3 own[3] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
        Step step = steps[t % 2];
        out[t] = last(table[t / 2], t % 2) * 1000 + step.cost * 10 + step.way.y * 10 + own[t].z;
    }"""
    out = run_kernel(backend, source, 1, 3, {"out": zeros(3, "i4")}, flags=[f"-DT3={lane}3"])["out"]
    assert list(out) == [3123, 6256, 9129]


def test_contraction_can_be_turned_off(backend):
    source = """kernel void rounded(float *x) {
        x[2] = x[0] * x[0] - x[1];
        x[3] = ((float2){x[0], 0} * x[0] - x[1]).x;
        x[4] = fma(x[0], x[0], -x[1]);
    }"""
    x = np.array([1 + 2**-12, 1 + 2**-11, 9, 9, 9], "f4")
    result = run_kernel(backend, source, 1, 1, {"x": x}, flags=["-ffp-contract=off"])["x"]
    assert list(result[2:]) == [0, 0, 2**-24]


def test_host_variables_reach_helpers(backend):
    source = """
        __constant__ float weights[2][2];
        __device__ int calls;
        __device__ float weigh(int i) { atomicAdd(&calls, 1); return weights[i / 2][i % 2]; }
        __device__ float twice(int i) { return 2 * weigh(i); }
        __global__ void apply(float *out) { out[threadIdx.x] = twice(threadIdx.x) + weights[1][1]; }"""
    arguments = {"out": zeros(4, "f4"), "weights": np.arange(4, dtype="f4"), "calls": zeros(1, "i4")}
    result = run_kernel(backend, source, 1, 4, arguments, suffix=".cu")
    assert list(result["out"]) == [3, 5, 7, 9]
    assert result["calls"][0] == 4


def test_the_index_of_a_copied_array_is_evaluated_once(backend):
    source = """struct __attribute__((packed)) Row { char tag; int cells[2]; };
    __device__ int next(int *count) { return (*count)++; }
    __global__ void k(int *out) {
        int grid[4][2] = {{1, 2}, {3, 4}, {5, 6}, {7, 8}};
        Row rows[4] = {{0, {10, 20}}, {0, {30, 40}}, {0, {50, 60}}, {0, {70, 80}}};
        int count = out[0], i = out[0] + 2;
        auto [a, b] = grid[next(&count)];
        auto [c, d] = rows[next(&count)].cells;
        auto [e, f] = grid[i++];
        int all[] = {a, b, c, d, e, f, count, i};
        for (int at = 0; at < 8; at++)
            out[at] = all[at];
    }"""
    result = run_kernel(backend, source, 1, (1,), {"out": zeros(8, "i4")}, suffix=".cu")
    assert result["out"].tolist() == [1, 2, 30, 40, 5, 6, 2, 3]
