"""`goto`, judged against the C compiler, and by the shape of what it becomes."""

import ctypes
import re
import subprocess
from pathlib import Path

import goto_programs
import numpy as np
import pytest
from harness import kcc, require, run_kernel

JUMPS = (Path(__file__).parent / "goto.h").read_text()
COLUMNS = JUMPS.count("*out++")
THREADS = 64
DIALECTS = {
    ".k": "#define HELPER\n#define GLOBAL\n#define KERNEL kernel\n#define ME threadIdx.x\n",
    ".cl": "#define HELPER\n#define GLOBAL global\n#define KERNEL kernel\n#define ME get_local_id(0)\n",
    ".cu": "#define HELPER __device__\n#define GLOBAL\n#define KERNEL __global__\n#define ME threadIdx.x\n",
}


@pytest.fixture(scope="module")
def results_in_c(tmp_path_factory):
    require("gcc")
    library = tmp_path_factory.mktemp("goto") / "jumps.so"
    command = ["gcc", "-w", "-shared", "-fPIC", "-DHELPER=", "-DGLOBAL=", "-x", "c", "-", "-o", library]
    subprocess.run(command, input=JUMPS, text=True, check=True)
    results = np.zeros((THREADS, COLUMNS), np.int32)
    for n, row in enumerate(results):
        ctypes.CDLL(library).all_jumps(n, ctypes.c_void_p(row.ctypes.data))
    return results


@pytest.mark.parametrize("suffix", DIALECTS)
def test_jumps_mean_what_they_do_in_c(suffix, backend, results_in_c):
    kernel = f"KERNEL void run(GLOBAL int *out) {{ all_jumps((int)ME, out + ME * {COLUMNS}); }}"
    arguments = {"out": np.zeros(THREADS * COLUMNS, np.int32)}
    out = run_kernel(backend, DIALECTS[suffix] + JUMPS + kernel, 1, THREADS, arguments, suffix=suffix)["out"]
    assert out.reshape(THREADS, COLUMNS).tolist() == results_in_c.tolist()


def test_barriers_among_jumps(backend):
    source = """
    kernel void run(int *data) {
        shared int tile[64];
        int me = threadIdx.x, stride = 32, divisor;
        for (divisor = 2; divisor < 8; divisor++)
            for (int times = 1; times < 32; times++)
                if (divisor * times == data[me])
                    goto found;
        divisor = 0;
    found:
        tile[me] = divisor;
    halve:
        barrier();
        if (me >= stride)
            goto idle;
        tile[me] += tile[me + stride];
    idle:
        stride /= 2;
        if (stride)
            goto halve;
        barrier();
        data[me] = tile[0];
    }"""
    total = sum(next((divisor for divisor in range(2, 8) if n % divisor == 0), 0) for n in range(1, 64))
    assert set(run_kernel(backend, source, 1, 64, {"data": np.arange(64, dtype=np.int32)})["data"]) == {total}


def test_a_divergent_jump_can_be_repaired():
    source = """
    kernel void run(int *data) {
        int trips = 0;
    again:
        barrier();
        if (++trips < threadIdx.x)
            goto again;
        data[threadIdx.x] = trips;
    }"""
    out = run_kernel(
        "interpreter", source, 1, 4, {"data": np.zeros(4, np.int32)}, flags=["-frepair-barriers"]
    )
    assert list(out["data"]) == [1, 1, 2, 3]


def test_random_programs(backend):
    require("gcc")
    assert goto_programs.compare(range(20), backend)[0] >= 10


def test_more_random_programs():
    require("gcc")
    agreed, refused = goto_programs.search(range(20, 220), "interpreter")
    assert agreed > 100 and refused > 10


def in_kernel(text):
    return f"kernel void run(int *p, int n) {{ {text} }}"


SHAPES = {
    "for (int i = 0; i < n; i++) if (p[i]) goto done; done: *p = 1;": (
        "for (int i = 0; i < n; i++) if (p[i]) break; *p = 1;"
    ),
    "retry: n = p[n]; if (n > 0) goto retry; *p = n;": "do n = p[n]; while (n > 0); *p = n;",
    "top: if (!(n > 0)) goto end; n = p[n]; goto top; end: *p = n;": "while (n > 0) n = p[n]; *p = n;",
    "if (n > 0) goto other; p[1] = 1; goto end; other: p[2] = 2; end: *p = n;": (
        "if (n > 0) p[2] = 2; else p[1] = 1; *p = n;"
    ),
    "if (n > 0) { p[1] = 1; goto both; } else { p[2] = 2; both: *p = n; }": (
        "if (n > 0) p[1] = 1; else p[2] = 2; *p = n;"
    ),
    "while (n--) { if (p[n]) goto next; p[n] = 1; next:; }": "while (n--) if (!p[n]) p[n] = 1;",
}


@pytest.mark.parametrize("text", SHAPES)
def test_common_shapes_need_no_flag(text):
    def emitted(body):
        return re.search(
            r"__global__.*?\n}", kcc("-target=cuda", "-", stdin=in_kernel(body)).stdout, re.DOTALL
        )[0]

    assert emitted(text) == emitted(SHAPES[text])


def numbered(pattern, count):
    return "".join(pattern.format(index, index + 1) for index in range(count))


LONG = {
    "one label": (numbered("if (n == {0}) goto done; ++*p;", 3000) + "done:;", 1234),
    "all pending": (numbered("if (n == {0}) goto l{0};", 3000) + numbered("l{0}: ++*p;", 3000), 3000 - 1234),
    "overlapping": (numbered("if (n > {0}) goto l{1}; l{0}: ++*p;", 3000) + "l3000:;", 3000 - 1234 // 2),
    "reversed": ("goto l3000; l0: return;" + numbered("l{1}: ++*p; goto l{0};", 3000), 3000),
}


@pytest.mark.parametrize("name", LONG)
def test_many_jumps_do_not_nest(name):
    text, count = LONG[name]
    arguments = {"p": np.zeros(1, np.int32), "n": 1234}
    assert run_kernel("interpreter", in_kernel(text), 1, 1, arguments)["p"][0] == count


def test_too_many_nested_loops_are_refused():
    text = numbered("l{0}: ++*p;", 3000) + numbered("if (p[{0}]) goto l{0};", 3000)
    assert "[limit]" in kcc("check", "-", stdin=in_kernel(text), status=1).stderr
