"""kcc verify on what earlier passes take for granted: address spaces, and values that count as uniform."""

import pytest
from harness import kcc, require
from prover.test_rules import verify

GLOBAL_RACE = "assuming that there is no race on the global values"
PUNNING = """struct Pair { int n; int *p; };
__device__ size_t get(void *p) { return *(size_t *)p; }
__device__ void put(void *p, size_t u) { *(size_t *)p = u; }
__global__ void k(int *out) { __shared__ int s[64]; int *p = s, *q; size_t u; %s }"""


@pytest.fixture(autouse=True)
def needs_z3():
    require("z3")


@pytest.mark.parametrize(
    "call",
    [
        "copy(s + t / 32, in, 8, 0)",
        "copy(s, in + t, 8, 0)",
        "copy(s, in, 8 + t / 63, 0)",
        "copy(s, t ? in : other, 8, 0)",
        "copy(s, job.from, 8, 0)",
        "strided_copy(s, in, 8, 1 + t % 2, 0)",
    ],
)
def test_a_group_copy_needs_equal_arguments(call):
    source = f"""kernel void k(global int *in, global int *other) {{
        local int s[64];
        size_t t = get_local_id(0);
        struct {{ global int *from; }} job = {{in + t}};
        event_t event = async_work_group_{call};
        wait_group_events(1, &event);
    }}"""
    assert "with other arguments" in verify("opencl", source, "--block=64", status=1).stderr
    verify("opencl", source.replace("get_local_id(0)", "get_group_id(0) % 64"), "--block=64")


@pytest.mark.parametrize(
    "pointer", ["union { int *p; size_t u; } v; v.p = s; q = (int *)v.u;", "q = (int *)*(size_t *)&p;"]
)
def test_a_punned_pointer_keeps_its_space(pointer):
    assert "[race]" in verify("cuda", PUNNING % f"{pointer} *q = threadIdx.x;", "--block=64", status=1).stderr
    flag = f"{pointer} if (threadIdx.x == 40) *q = 1; if (*(volatile int *)s) __syncthreads();"
    assert "not every thread reaches" in verify("cuda", PUNNING % flag, "--block=64", status=1).stderr


@pytest.mark.parametrize(
    "pointer",
    [
        "memcpy(&u, &p, 8); q = (int *)u;",
        "u = (size_t)p; q = out; memcpy(&q, &u, 8);",
        "u = (size_t)p; q = *(int **)&u;",
        "q = (int *)get(&p);",
        "put(&q, (size_t)p);",
        "Pair a = {1, s}, b; for (int i = 0; i < 16; i++) ((char *)&b)[i] = ((char *)&a)[i]; q = b.p;",
        "union { int *p; double d; } v, w; v.p = s; w.d = v.d; q = w.p;",
    ],
)
def test_a_pun_that_hides_the_space_runs_but_is_not_proved(pointer):
    source = (
        PUNNING
        % f"{pointer} q[threadIdx.x] = threadIdx.x; __syncthreads(); out[threadIdx.x] = s[3 - threadIdx.x];"
    )
    assert "made from bytes" in verify("cuda", source, "--block=4", status=3).stderr
    errors = kcc("-target=opencl", "-x", "cuda", "-", stdin=source).stderr
    assert "so it is taken to be global" in errors
    require("llvm")
    assert (
        "3 2 1 0"
        in kcc("run", "-x", "cuda", "-", "--grid=1", "--block=4", "out=zeros:4", stdin=source).stdout
    )


def test_a_pointer_that_a_helper_overwrites_is_not_trusted():
    verify("cuda", PUNNING % "q = out; put(&q, (size_t)p); *q = threadIdx.x;", "--block=64", status=3)


def test_clearing_pointers_hides_nothing():
    body = "struct { int *far, *near; } c; memset(&c, 0, sizeof c); c.far = out; c.near = s;"
    verify("cuda", PUNNING % f"{body} c.near[threadIdx.x] = *c.far;", "--block=64")


@pytest.mark.parametrize(
    "body",
    [
        "if (__shfl_down_sync(~0u, n, 16)) __syncthreads();",
        "if (__shfl_xor_sync(~0u, (float)n, 16) > 0) __syncthreads();",
        "for (int i = __shfl_sync(~0u, n, 20); i > 0; i--) __syncthreads();",
        "if (__shfl_sync(~0u, n, 20)) __syncwarp(); out[threadIdx.x] = 1;",
    ],
)
def test_a_shuffle_is_uniform_only_if_its_source_is_present(body):
    source = f"__global__ void k(int *out, int n) {{ {body} }}"
    assert "a lane that takes no part" in verify("cuda", source, "--block=48", status=3).stderr
    verify("cuda", source, "--block=64")
    assert "assuming that blockDim.x is a multiple of 32" in verify("cuda", source).stdout


@pytest.mark.parametrize("memory", ["", "local int s[64]; s[get_local_id(0)] = 1;"])
def test_a_barrier_on_a_global_value_assumes_no_race(memory):
    store = "if (get_local_id(0) == 0) *flag = n;"
    source = f"""kernel void k(global int *flag, int n) {{
        {memory} {store}
        barrier(CLK_LOCAL_MEM_FENCE);
        if (*flag) barrier(CLK_LOCAL_MEM_FENCE);
    }}"""
    assert GLOBAL_RACE in verify("opencl", source, "--block=64").stdout
    assert GLOBAL_RACE not in verify("opencl", source.replace(store, ""), "--block=64").stdout
