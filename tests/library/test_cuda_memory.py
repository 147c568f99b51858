"""CUDA's scoped and ordered atomics and its asynchronous copies: what they compute, and what the IR says."""

import re

import numpy as np
import pytest
from harness import kcc, run_kernel

THREADS = 40
INPUT = np.arange(1, 201, dtype="i4") * 3
PRELUDE = """#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda/atomic>
#include <cuda/pipeline>
#include <cuda/std/atomic>
#include <cuda_pipeline.h>
namespace cg = cooperative_groups;
template <class T> using Ref = cuda::atomic_ref<T, cuda::thread_scope_device>;
"""
FIRST = INPUT[:THREADS]

# A kernel's body, and how `out` starts when it is done. `out` is zero to begin with.
PROGRAMS = {
    "integers": (
        """Ref<int>(out[0]).fetch_add(in[i], cuda::memory_order_relaxed);
        Ref<int>(out[1]).fetch_sub(2, cuda::std::memory_order_release);
        Ref<int>(out[2]).fetch_min(-in[i]);
        Ref<int>(out[3]).fetch_max(in[i], (cuda::memory_order)(i % 6));
        cuda::std::atomic_ref<int> bits(out[4]), count(out[5]), flips(out[6]);
        bits |= 1 << i % 8;
        if (++count == 40)
            Ref<int>{out[7]} = 9;
        flips ^= i + 1;
        cuda::atomic_ref<int, cuda::thread_scope_block> product(out[8]);
        int seen = product.load(cuda::memory_order_relaxed);
        while (!product.compare_exchange_weak(seen, (seen * 3 + 1) % 1000, cuda::memory_order_acquire,
                                              cuda::memory_order_relaxed)) {
        }
        atomicInc_block((unsigned *)out + 9, 6);""",
        [FIRST.sum(), -80, -120, 120, 255, 40, 40, 9, (3**40 - 1) // 2 % 1000, 40 % 7],
    ),
    "objects": (
        """__shared__ cuda::atomic<float, cuda::thread_scope_block> sum, most;
        __shared__ cuda::atomic<long long, cuda::thread_scope_block> wide;
        __shared__ cuda::atomic<bool, cuda::thread_scope_block> taken;
        if (i == 0) {
            sum = 0.5f;
            most.store(-1.0f, cuda::memory_order_relaxed);
            wide = -1;
            taken = false;
        }
        __syncthreads();
        sum.fetch_sub(in[i]);
        most.fetch_max(in[i]);
        wide &= ~(1LL << i);
        if (!taken.exchange(true))
            atomicAdd(out, 1);
        __syncthreads();
        if (i == 0) {
            float wrong = 7;
            out[1] = 2 * sum;
            out[2] = most.compare_exchange_strong(wrong, 0.0f) + 2 * wrong;
            out[3] = wide.load() >> 36;
            out[4] = sizeof taken;
        }""",
        [1, 1 - 2 * FIRST.sum(), 240, -16, 4],
    ),
    "zero_fill": (
        """__shared__ __align__(16) int tile[160];
        __pipeline_memcpy_async(tile + 4 * i, in + 4 * i, 16, i % 5 * 4);
        __pipeline_commit();
        __pipeline_wait_prior(0);
        __syncthreads();
        for (int j = i; j < 160; j += 40)
            out[j] = tile[j];""",
        [INPUT[j] * (j % 4 < 4 - j // 4 % 5) for j in range(160)],
    ),
    "stages": (
        """__shared__ int tile[2][40];
        cuda::pipeline<cuda::thread_scope_thread> pipe = cuda::make_pipeline();
        int sum = 0;
        for (int step = 0, fetched = 0; step < 5; step++) {
            for (; fetched < 5 && fetched < step + 2; fetched++) {
                pipe.producer_acquire();
                cuda::memcpy_async(&tile[fetched % 2][i], in + 40 * fetched + i, cuda::aligned_size_t<4>(4), pipe);
                pipe.producer_commit();
            }
            pipe.consumer_wait();
            __syncthreads();
            sum += tile[step % 2][39 - i];
            __syncthreads();
            pipe.consumer_release();
        }
        out[i] = sum;""",
        INPUT.reshape(5, 40).sum(0)[::-1],
    ),
    "group_copies": (
        """__shared__ int first[100], second[5][10], third[40];
        cg::thread_block block = cg::this_thread_block();
        auto tile = cg::tiled_partition<8>(block);
        cg::memcpy_async(block, first, in, sizeof first);
        cg::memcpy_async(tile, second[i / 8], 10, in + i / 8 * 20, 20);
        cg::wait_prior<1>(block);
        int sum = first[99 - i];
        cg::wait(tile);
        auto pipe = cuda::make_pipeline();
        cuda::memcpy_async(block, (void *)third, in + 7, 160, pipe);
        pipe.producer_commit();
        cuda::pipeline_consumer_wait_prior<0>(pipe);
        block.sync();
        out[i] = sum + second[i / 8][i % 8 + 2] + third[i];""",
        [INPUT[99 - i] + INPUT[i // 8 * 20 + i % 8 + 2] + INPUT[7 + i] for i in range(THREADS)],
    ),
}


def kernel(body, name="k"):
    return f"__global__ void {name}(const int *in, int *out)\n{{\n    int i = threadIdx.x;\n    {body}\n}}\n"


def expected_of(name):
    start = PROGRAMS[name][1]
    return np.pad(np.array(start, "i4"), (0, INPUT.size - len(start)))


def run(backend, body, **how):
    arguments = {"in": INPUT, "out": np.zeros_like(INPUT)}
    return run_kernel(backend, PRELUDE + kernel(body), 1, THREADS, arguments, suffix=".cu", **how)["out"]


@pytest.mark.parametrize("backend", ["interpreter", "cpu", "opencl"])
@pytest.mark.parametrize("name", PROGRAMS)
def test_program(backend, name):
    assert run(backend, PROGRAMS[name][0]).tolist() == expected_of(name).tolist()


@pytest.mark.parametrize(
    ("statement", "builtins"),
    [
        ("atomicAdd_block(out, 1)", "ATOMIC_ADD.block"),
        ("atomicDec_block((unsigned *)out, 5)", "ATOMIC_CAS.block"),
        ("atomicAdd_system(out, 1)", "ATOMIC_ADD"),
        ("Ref<int>(*out)++", "ATOMIC_ADD.acquire_release"),
        ("i = Ref<int>(*out).load(cuda::memory_order_consume)", "ATOMIC_LOAD.acquire"),
        ("Ref<int>(*out).store(1, cuda::std::memory_order_release)", "ATOMIC_EXCHANGE.release"),
        ("cuda::atomic_ref<int, cuda::thread_scope_thread>(*out) |= 1", "ATOMIC_OR.thread.acquire_release"),
        ("Ref<int>(*out).compare_exchange_weak(i, 1, cuda::memory_order_relaxed)", "ATOMIC_CAS"),
        ("Ref<int>(*out).compare_exchange_strong(i, 1, cuda::memory_order_acquire)", "ATOMIC_CAS.acquire"),
        (
            "Ref<int>(*out).compare_exchange_weak(i, 1, cuda::memory_order_acq_rel, cuda::memory_order_relaxed)",
            "ATOMIC_CAS.release ATOMIC_LOAD.acquire",
        ),
        (
            "Ref<int>(*out).fetch_and(1, (cuda::memory_order)*in)",
            "ATOMIC_AND ATOMIC_AND.acquire ATOMIC_AND.release ATOMIC_AND.acquire_release",
        ),
        ("cuda::atomic_thread_fence(cuda::memory_order_release, cuda::thread_scope_block)", "FENCE_BLOCK.release"),
        ("cuda::std::atomic_thread_fence(cuda::std::memory_order_acquire)", "FENCE_DEVICE.acquire"),
        ("cuda::atomic_thread_fence(cuda::memory_order_relaxed)", ""),
    ],
)
def test_the_ir_has_the_order_and_scope(statement, builtins):
    dump = kcc("--dump-ir=parse", "-target=cuda", "-x", "cuda", "-", stdin=PRELUDE + kernel(f"({statement});"))
    assert re.findall(r"\b((?:ATOMIC|FENCE)_[\w.]+)\(", dump.stdout + dump.stderr) == builtins.split()


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("__shared__ cuda::barrier<cuda::thread_scope_block> bar", "'cuda::barrier' is not supported"),
        ("__shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> s", "'pipeline_shared_state'"),
        ("cuda::atomic_ref<int *> pointer(out)", "atomic pointers"),
    ],
)
def test_refusals(statement, message):
    errors = kcc("check", "-x", "cuda", "-", stdin=kernel(f"{statement};"), status=1).stderr
    assert re.match(rf"<stdin>:4:\d+: error: .*{message}", errors)


def test_a_source_keeps_its_own_names():
    kcc("check", "-x", "cuda", "-", stdin="enum Backend { cpu, cuda };" + kernel("out[i] = cuda;"))
    own = "namespace cuda { struct pipeline { int atomic; }; }"
    kcc("check", "-x", "cuda", "-", stdin=own + kernel("out[i] = cuda::pipeline{1}.atomic;"))


HAND_OFF = """if (i == 0 && blockIdx.x == 0) {{ out[1] = 5; Ref<int>(*out).store(1, cuda::memory_order_{}); }}
    if (i == 0 && blockIdx.x == 1) {{ Ref<int>(*out).wait(0, cuda::memory_order_acquire); out[2] = out[1]; }}"""
SCOPED = "cuda::atomic_ref<int, cuda::thread_scope_{}>(*out)++;"
GROUP_COPY = """__shared__ int tile[40];
    auto pipe = cuda::make_pipeline();
    cuda::memcpy_async(cg::this_thread_block(), tile, in, 160, pipe);
    pipe.producer_commit();
    pipe.consumer_wait();
    {} atomicAdd(out, tile[i]);"""
TWO_BATCHES = """__shared__ int tile[2][40];
    auto pipe = cuda::make_pipeline();
    for (int stage = 0; stage < 2; stage++) {{
        cuda::memcpy_async(&tile[stage][i], in + i, 4, pipe);
        pipe.producer_commit();
    }}
    pipe.consumer_wait();
    atomicAdd(out, tile[{}][i]);
    pipe.consumer_wait();"""
TILE_SYNC = """__shared__ int tile[40];
    tile[i] = i;
    cg::tiled_partition<{}>(cg::this_thread_block()).sync();
    atomicAdd(out, tile[i ^ 4]);"""


@pytest.mark.parametrize(
    ("body", "right", "wrong"),
    [
        (HAND_OFF, "release", "relaxed"),
        (SCOPED, "device", "block"),
        (GROUP_COPY, "__syncthreads();", ""),
        (TWO_BATCHES, 0, 1),
        (TILE_SYNC, 8, 4),
    ],
    ids=["order", "scope", "share", "batch", "tile"],
)
def test_the_sanitizer_tells_twins_apart(body, right, wrong):
    command = ["run", "--sanitize", "-x", "cuda", "-", "--grid=2", "--block=40", "in=iota:40", "out=zeros:3"]
    assert kcc(*command, stdin=PRELUDE + kernel(body.format(right))).stderr == ""
    errors = kcc(*command, stdin=PRELUDE + kernel(body.format(wrong)), status=1).stderr
    assert re.match(r"<stdin>:\d+:\d+: error: .*\[race\]", errors)
