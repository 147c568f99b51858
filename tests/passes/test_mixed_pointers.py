"""Pointers that reach several address spaces: what they compute, and what the checkers make of them."""

import json
import subprocess

import numpy as np
import pytest
from harness import kcc, metadata, require, run_kernel

HELPERS = """
struct view { int length; int *data; };
struct link { struct link *next; int value; };
DEVICE int *either(int first, int *a, int *b) { return first ? a : b; }
DEVICE int same(const int *a, const int *b) { return a == b; }
DEVICE int sum(const int *p, const int *end) { int total = 0; while (p != end) total += *p++; return total; }
DEVICE int last(struct view v) { return v.data[v.length - 1]; }
DEVICE void redirect(int **p, int *to) { *p = to; }
DEVICE int optional(const int *p) { return p ? *p : -1; }
"""
DIALECTS = {
    ".k": """
        #define DEVICE
        #define KERNEL kernel void k(int *g, int *out)
        #define SHARED shared
        #define CONSTANT constant
        #define THREAD threadIdx.x
        #define BARRIER barrier()
        #define ADD atomic_add""",
    ".cl": """
        #define DEVICE
        #define KERNEL __kernel void k(__global int *g, __global int *out)
        #define SHARED __local
        #define CONSTANT __constant
        #define THREAD get_local_id(0)
        #define BARRIER barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
        #define ADD atomic_add""",
    ".cu": """
        #define DEVICE __device__
        #define KERNEL __global__ void k(int *g, int *out)
        #define SHARED __shared__
        #define CONSTANT __constant__ const
        #define THREAD threadIdx.x
        #define BARRIER __syncthreads()
        #define ADD atomicAdd""",
}


def kernel(cases, suffix=".k"):
    """Before each case s[i] is 10 + i, g[i] is 20 + i and own[i] is 30 + i."""
    start = (
        "BARRIER; r = 0; s[t] = 10 + t; g[t] = 20 + t; for (int i = 0; i < 8; i++) own[i] = 30 + i; BARRIER;"
    )
    body = "\n".join(
        f"{start} {{ {code} }} out[{8 * n} + t] = r;" for n, (code, _) in enumerate(cases.values())
    )
    return f"""{DIALECTS[suffix]}{HELPERS}
    CONSTANT int table[2] = {{40, 41}};
    KERNEL {{
        SHARED int s[8];
        SHARED struct link links[8];
        SHARED struct view views[8];
        int own[8], t = THREAD, r;
        {body}
    }}"""


def one(t):
    return 10 * (t % 3 + 1)


def two(t):
    return 10 if t & 1 else 20


ANY = "int *p = t % 3 == 0 ? s : t % 3 == 1 ? g : own;"
# Each is code that sets `r`, and what thread t should get.
IN_VARIABLES = {
    "load": (f"{ANY} r = p[t];", lambda t: one(t) + t),
    "store": (f"{ANY} p[t] = 0; r = s[t] + g[t] + own[t];", lambda t: 60 + 2 * t - one(t)),
    "update": (f"{ANY} p += t; *p += 5; r = (*p)++; r += *p;", lambda t: 2 * (one(t) + t + 5) + 1),
    "branch": ("int *p = own; if (t & 1) p = s; r = p[2];", lambda t: 12 if t & 1 else 32),
    "constant": ("const int *p = s; if (t & 1) p = table; r = p[1];", lambda t: 41 if t & 1 else 11),
    "helper": ("either(t & 1, s, g)[t] = 1; r = s[t] + g[t];", lambda t: 31 + t - two(t)),
    "unmixed_helper": ("r = either(t & 1, s, s + 1)[1];", lambda t: 12 - t % 2),
    "walk": (f"{ANY} r = sum(p + 1, &p[3]);", lambda t: 2 * one(t) + 3),
    "loop_test": (f"{ANY} while (*p % 10 < t) {{ p++; if (t & 1) continue; }} r = *p;", lambda t: one(t) + t),
    "last_test": (
        f"{ANY} do {{ r++; if (t & 1) continue; }} while (p[r - 1] % 10 < t);",
        lambda t: t + 1,
    ),
    "swapped": (
        "int *a = s, *b = g; for (int i = 0; i < t; i++) { int *c = a; a = b; b = c; } r = a[1];",
        lambda t: 21 if t & 1 else 11,
    ),
    "equal": (f"{ANY} r = (p == s) + 2 * (p != g) + 4 * same(p, own);", lambda t: (3, 0, 6)[t % 3]),
    "apart": ("int *p = own; r = same(s, g) + 2 * same(s, s) + 4 * (p == s);", lambda t: 2),
    "order": (
        f"{ANY} int *q = p + t; r = (q > p) + 2 * (q <= p + 3) + 4 * (int)(q - p);",
        lambda t: (t > 0) + 2 * (t <= 3) + 4 * t,
    ),
    "null": (
        "int *p = 0; if (t > 1) p = t & 1 ? s : own; r = optional(p) + 100 * (p == 0) + (p && p[1] > 20);",
        lambda t: 99 if t < 2 else 10 if t & 1 else 31,
    ),
    "nulls_are_equal": (
        "int *a = t ? s : 0, *b = t ? g : 0, *none = 0, *c = t ? s : none; r = (a == b) + 2 * !c;",
        lambda t: 0 if t else 3,
    ),
    "atomic": (
        "int *p = t & 1 ? s : g; ADD(p, t); r = ADD(&p[t | 1], 0) - t % 2; BARRIER; r += *p;",
        lambda t: two(t) + t + 1 - 2 * (t % 2) + (26 if t & 1 else 32),
    ),
    "cast": (f"{ANY} void *v = p; r = ((unsigned char *)v)[4];", lambda t: one(t) + 1),
    "address_bits": (f"{ANY} r = (int)((size_t)(p + t) - (size_t)p);", lambda t: 4 * t),
    "index_of_itself": (f"{ANY} r = p[p[p[t] % 10] % 10];", lambda t: one(t) + t),
    "struct_target": (
        "struct link a = {0, 1}, *p = t & 1 ? &a : &links[t]; *p = a; p->value += t; r = p->value + a.value;",
        lambda t: 2 * t + 2 if t & 1 else t + 2,
    ),
    "parameter": ("int *old = g, *p = s; if (t & 1) g = p; r = g[1]; g = old;", lambda t: two(t) + 1),
}
IN_MEMORY = {
    "array": ("int *all[3] = {s, g, own}; all[t % 3][t] += 1; r = all[t % 3][t];", lambda t: one(t) + t + 1),
    "field": (f"{ANY} struct view v = {{3, p}}; r = last(v) + sizeof v;", lambda t: one(t) + 18),
    "zeroed": (
        "struct view v = {0}; if (t > 1) v.data = t & 1 ? s : g; r = optional(v.data) + 100 * same(v.data, own);",
        lambda t: -1 if t < 2 else two(t),
    ),
    "addressed": ("int *p = own; if (t & 1) redirect(&p, s); r = p[1];", lambda t: 11 if t & 1 else 31),
    "before_start": (
        "int *all[3] = {s + 1, g + 1, own + 1}; r = all[t % 3][-1] + (all[0] == all[t % 3]);",
        lambda t: one(t) + (t % 3 == 0),
    ),
    "shared": ("views[t].data = t & 1 ? s : g; BARRIER; r = views[t ^ 1].data[t];", lambda t: two(t ^ 1) + t),
    "list": (
        (
            "struct link end = {0, 5}, start = {&links[t], 7}; links[t].next = &end; links[t].value = t;"
            "for (struct link *at = &start; at; at = at->next) r += at->value;"
        ),
        lambda t: 12 + t,
    ),
}


def check_results(backend, cases, suffix):
    arguments = {"g": np.zeros(8, np.int32), "out": np.zeros(8 * len(cases), np.int32)}
    rows = run_kernel(backend, kernel(cases, suffix), 1, 8, arguments, suffix=suffix)["out"].reshape(-1, 8)
    assert dict(zip(cases, rows.tolist(), strict=True)) == {
        name: [expected(t) for t in range(8)] for name, (_, expected) in cases.items()
    }


@pytest.mark.parametrize("suffix", DIALECTS)
def test_in_variables(backend, suffix):
    check_results(backend, IN_VARIABLES, suffix)


@pytest.mark.parametrize("suffix", DIALECTS)
def test_in_memory(backend, suffix):
    if backend in ("opencl", "metal"):
        for name, case in IN_MEMORY.items():
            result = kcc(f"-target={backend}", "-", stdin=kernel({name: case}), status=1)
            assert "cannot keep such a pointer in memory" in result.stderr
    else:
        check_results(backend, IN_MEMORY, suffix)


HOLDERS = {
    "variable": "int *p = t < n ? s : g;",
    "array": "int *both[2] = {g, s}, *p = both[t < n];",
}


def small_kernel(holder, access):
    return f"""[[block(8)]] kernel void k(int *g, int n) {{
        shared int s[8];
        int t = threadIdx.x;
        {HOLDERS[holder]}
        {access}
    }}"""


LAUNCH = ["--grid=1", "g=zeros:16", "n=8"]
FAULTS = {"race": "p[t < n ? t / 2 : t] = t;", "bounds": "p[t + 1] = t;"}


@pytest.mark.parametrize("holder", HOLDERS)
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_found_and_never_proved_absent(holder, fault):
    source = small_kernel(holder, FAULTS[fault])
    assert fault in kcc("run", "-", "--sanitize", *LAUNCH, stdin=source, status=1).stderr
    require("z3")
    assert kcc("verify", "-", stdin=source, status=None).returncode in (
        (1,) if holder == "variable" else (1, 3)
    )


def test_the_prover_follows_a_variable():
    require("z3")
    assert ": proved: " in kcc("verify", "-", stdin=small_kernel("variable", "p[t] = t;")).stdout


@pytest.mark.parametrize("holder", HOLDERS)
def test_the_profiler_counts_each_access_once_in_its_space(holder):
    source = small_kernel(holder, "s[t] = 0; p += g[8 + t]; p[t + g[15]] = 1;")
    options = ["--profile", "--diagnostics=json", "--grid=1", "g=zeros:16", "n=3"]
    total = json.loads(kcc("run", "-", *options, stdin=source).stdout)["total"]
    assert [total[key] for key in ("shared_stores", "global_stores", "global_loads")] == [8 + 3, 5, 16]


@pytest.mark.parametrize("holder", HOLDERS)
def test_metadata_counts_the_buffer_and_the_shared_array(holder):
    description = metadata("-", stdin=small_kernel(holder, "p[t] = 1;"))["kernels"][0]
    assert description == metadata("-", stdin=small_kernel(holder, "s[t] = g[t] = 1;"))["kernels"][0]


@pytest.mark.parametrize("cases", [IN_VARIABLES, IN_MEMORY], ids=["variables", "memory"])
def test_nvcc_accepts_them(cases, tmp_path):
    require("nvcc")
    (tmp_path / "k.cu").write_text(kcc("-target=cuda", "-", stdin=kernel(cases)).stdout)
    subprocess.run(["nvcc", "-ptx", "k.cu"], cwd=tmp_path, check=True)
