"""What OpenCL C's barriers, copies, group functions and atomics order, as the sanitizer and the prover see it."""

import numpy as np
import pytest
from harness import kcc, require, run_kernel

LOCAL, GLOBAL = "CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE"
KERNEL = """{attribute} kernel void k(global int *g, global int *out) {{
    local int s[48];
    const int flags = CLK_GLOBAL_MEM_FENCE, t = get_local_id(0);
    {body}
}}"""
SIXTEEN = "__attribute__((intel_reqd_sub_group_size(16)))"


def exchange(call, memory="s", partner="47 - t"):
    return f"{memory}[t] = t; {call}; out[t] = {memory}[{partner}];"


# Each body, and the finding that it deserves.
CASES = [
    (exchange("barrier(flags)"), "race"),
    (exchange("barrier(flags)", "g"), None),
    (exchange(f"work_group_barrier({LOCAL}, memory_scope_device)"), None),
    (exchange(f"work_group_barrier({LOCAL}, memory_scope_sub_group)"), "race"),
    (exchange(f"work_group_barrier({LOCAL}, memory_scope_sub_group)", partner="t ^ 8"), None),
    (exchange(f"sub_group_barrier({LOCAL})", partner="t ^ 8"), None),
    (exchange(f"sub_group_barrier({GLOBAL})", partner="t ^ 8"), "race"),
    (exchange(f"sub_group_barrier({LOCAL})", partner="t < 32 ? t ^ 16 : t"), "race"),
    (exchange("g[t] = sub_group_reduce_add(t)", partner="t ^ 1"), "race"),
    (exchange("g[t] = work_group_reduce_add(t)"), "race"),
    (exchange("g[t] = work_group_broadcast(t, 3)"), "race"),
    (exchange("g[t] = work_group_any(t)"), "race"),
    (
        "for (int i = 0; i < g[0] + 2; i++) out[t] += work_group_scan_exclusive_add(t) + work_group_broadcast(t, i & 7);",
        None,
    ),
    ("if (t % 16 < 8) out[t] = sub_group_reduce_add(t);", "barrier-divergence"),
    ("if (t / 16 == 1) out[t] = sub_group_reduce_add(t);", None),
    ("if (t % 16 < 8) out[t] = sub_group_non_uniform_reduce_add(t);", None),
    ("event_t e = async_work_group_copy(s, g, 48, 0); wait_group_events(1, &e); out[t] = s[47 - t];", None),
    (
        "event_t e = async_work_group_copy(s, g, 48, 0); " + exchange("wait_group_events(1, &e)", "(g + 48)"),
        "race",
    ),
    (
        "event_t e[] = {async_work_group_copy(s, g, 24, 0), async_work_group_copy(s + 24, g, 24, 0)};"
        + "wait_group_events(1, e); out[t] = s[t]; wait_group_events(1, e + 1);",
        "race",
    ),
    (
        "event_t e = async_work_group_copy(s, g, 24, 0); async_work_group_strided_copy(s + 24, g, 24, 2, e);"
        + "wait_group_events(1, &e); out[t] = s[t];",
        None,
    ),
]


@pytest.mark.parametrize(("body", "finding"), CASES)
def test_the_sanitizer(body, finding):
    source = KERNEL.format(attribute=SIXTEEN, body=body)
    launch = ["--sanitize", "--grid=1", "--block=48", "g=zeros:96", "out=zeros:48"]
    result = kcc("run", "-x", "opencl", "-", *launch, stdin=source, status=int(bool(finding)))
    assert f"[{finding}]" in result.stderr if finding else not result.stderr


@pytest.mark.parametrize(("body", "finding"), [case for case in CASES if "(g + 48)" not in case[0]])
def test_the_prover(body, finding):
    require("z3")
    source = KERNEL.format(attribute=SIXTEEN, body=body)
    result = kcc("verify", "-x", "opencl", "-", "--block=48", stdin=source, status=int(bool(finding)))
    assert f"[{finding}]" in result.stderr if finding else "proved" in result.stdout


@pytest.mark.parametrize(("scope", "status"), [("device", 0), ("work_group", 1)])
def test_an_atomic_holds_within_its_scope(scope, status):
    source = f"""kernel void k(global atomic_int *sum) {{
        atomic_fetch_add_explicit(sum, 1, memory_order_relaxed, memory_scope_{scope}); }}"""
    result = kcc(
        "run",
        "-x",
        "opencl",
        "-",
        "--sanitize",
        "--grid=2",
        "--block=4",
        "sum=zeros:1",
        stdin=source,
        status=status,
    )
    assert ("[race]" in result.stderr) == bool(status)


@pytest.mark.parametrize(("order", "status"), [("acq_rel", 0), ("relaxed", 1)])
def test_a_hand_off_needs_its_order(order, status):
    source = f"""kernel void k(global atomic_uint *done, global int *part) {{
        part[get_group_id(0)] = 5;
        if (atomic_fetch_add_explicit(done, 1, memory_order_{order}) == 1) part[2] = part[0] + part[1]; }}"""
    launch = ["--sanitize", "--grid=2", "--block=1", "done=zeros:1", "part=zeros:3"]
    result = kcc("run", "-x", "opencl", "-", *launch, stdin=source, status=status)
    assert "[race]" in result.stderr if status else not result.stderr


def test_the_values_of_atomics(backend):
    source = """kernel void k(global atomic_int *a, global atomic_float *f, global int *out) {
        local atomic_int count;
        local atomic_flag taken;
        int t = get_local_id(0);
        if (t == 0) { atomic_init(&count, 100); atomic_flag_clear(&taken); atomic_store(a + 4, 9); }
        barrier(CLK_LOCAL_MEM_FENCE);
        atomic_fetch_sub_explicit(&count, t, memory_order_relaxed, memory_scope_work_group);
        atomic_fetch_max(a, t); atomic_fetch_or(a + 1, 1 << t); atomic_fetch_min(a + 2, -t);
        if (!atomic_flag_test_and_set(&taken)) atomic_fetch_add(a + 3, 1);
        float old = atomic_load_explicit(f, memory_order_relaxed);
        while (!atomic_compare_exchange_weak(f, &old, old + t));
        barrier(CLK_LOCAL_MEM_FENCE);
        out[t] = atomic_load(&count);
    }"""
    arguments = {"a": np.zeros(5, np.int32), "f": np.full(1, 0.5, np.float32), "out": np.zeros(8, np.int32)}
    out = run_kernel(backend, source, 1, 8, arguments, suffix=".cl")
    assert (list(out["a"]), out["f"][0], list(out["out"])) == ([7, 255, -7, 1, 9], 28.5, [72] * 8)
