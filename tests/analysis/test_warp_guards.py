"""Guards on a warp's number in blocks of any shape, and what the repair does with masks and fences."""

import numpy as np
import pytest
from harness import kcc, run_kernel

GUARDED = """
__global__ void guarded(int *out, int n) {
    const int number = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    if (%s)
        __syncwarp();
    out[number] = 0;
}"""
BLOCKS = ["180", "48,2", "16,16", "20,5", "16,3,2", "7,5,3", "48,2,2"]


@pytest.mark.parametrize("block", BLOCKS)
def test_a_guard_on_the_number_of_the_warp_is_accepted(block):
    for guard in "number / 32 == n", "number < 64", "number >> 5 & 1", "number - number % 32 < n":
        kcc("check", "-x", "cuda", "-", f"--block={block}", stdin=GUARDED % guard)


@pytest.mark.parametrize(
    ("block", "guard"),
    [
        *((block, "number < 48") for block in BLOCKS),
        ("48,2", "threadIdx.x < 32"),
        ("20,5", "threadIdx.y < 2"),
    ],
)
def test_a_guard_that_splits_a_warp_is_refused_with_a_word_on_masks(block, guard):
    result = kcc("check", "-x", "cuda", "-", f"--block={block}", stdin=GUARDED % guard, status=1)
    assert "[barrier-divergence]" in result.stderr
    assert "its mask names all 32 lanes" in result.stderr


def test_the_repair_keeps_lanes_from_waiting_for_inactive_ones(backend):
    source = """
    __global__ void halves(unsigned *out) {
        if (threadIdx.x >= 20) return;
        const unsigned half = 0xffffu << (threadIdx.x & 16);
        const unsigned votes = __ballot_sync(half, true), next = __shfl_down_sync(half, 1u, 1, 16);
        __syncthreads();
        out[threadIdx.x] = votes + next;
    }"""
    arguments = {"out": np.zeros(20, np.uint32)}
    result = run_kernel(backend, source, 1, 32, arguments, flags=["-frepair-barriers"], suffix=".cu")
    assert result["out"].tolist() == [0x10000] * 16 + [0xF0001] * 3 + [0xF0000]


@pytest.mark.parametrize(("mask", "status"), [("~0u", 0), ("0xffffu << (threadIdx.x & 16)", 1)])
def test_barriers_in_two_arms_join_only_the_lanes_that_they_name(mask, status):
    source = f"""
    __global__ void arms(int *out) {{
        __shared__ int cells[32];
        if (threadIdx.x < 16) {{ cells[threadIdx.x] = 1; __syncwarp({mask}); }}
        else {{ cells[threadIdx.x] = 2; __syncwarp({mask}); }}
        out[threadIdx.x] = cells[threadIdx.x ^ 16];
    }}"""
    launch = "--sanitize", "-frepair-barriers", "--grid=1", "--block=32", "out=zeros:32"
    result = kcc("run", "-x", "cuda", "-", *launch, stdin=source, status=status)
    assert ("[race]" in result.stderr) == bool(status)


@pytest.mark.parametrize(("fence", "status"), [("LOCAL", 0), ("GLOBAL", 1)])
def test_a_merged_barrier_fences_only_what_each_did(fence, status):
    source = f"""
    kernel void arms(global int *out) {{
        local int cells[2];
        const int me = get_local_id(0);
        if (me) {{ cells[1] = 1; barrier(CLK_LOCAL_MEM_FENCE); }}
        else {{ cells[0] = 2; barrier(CLK_{fence}_MEM_FENCE); }}
        out[me] = cells[me ^ 1];
    }}"""
    launch = "--sanitize", "-frepair-barriers", "--grid=1", "--block=2", "out=zeros:2"
    result = kcc("run", "-x", "opencl", "-", *launch, stdin=source, status=status)
    assert ("[race]" in result.stderr) == bool(status)


def test_loops_over_lanes_and_warps_may_hold_barriers():
    source = """
    kernel void strided(int rows) {
        assume(rows % 8 == 0);
        for (int row = blockIdx.x * 8 + threadIdx.x / 32; row < rows; row += gridDim.x * 8)
            for (uint column = threadIdx.x % 32; column < 128; column += 32)
                barrier();
    }"""
    kcc("check", "-", "--block=256", stdin=source)
    assert "[barrier-divergence]" in kcc("check", "-", "--block=512", stdin=source, status=1).stderr
