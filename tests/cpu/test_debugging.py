"""`-g -O0` under gdb: where it stops, what it prints, and that such code still computes the right results."""

import os
import re
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from generator.program import generate
from harness import BUILD, KCC, ROOT, build_flags, kcc, require, run_kernel

# `in` holds 100, 101, ... The program prints the first elements of `out`.
HOST = """
#include <stdio.h>
#include "unit.h"
int main(void)
{
    int numbers[128];
    for (int i = 0; i < 128; i++)
        numbers[i] = 100 + i;
    kcc_device *device;
    kcc_buffer *in, *out;
    if (kcc_open("cpu", &device) || kcc_upload(device, numbers, sizeof numbers, &in) ||
        kcc_upload(device, numbers, sizeof numbers, &out) || LAUNCH ||
        kcc_download(out, numbers, sizeof numbers))
        return puts(kcc_last_error());
    printf("=out %d %d\\n", numbers[0], numbers[1]);
    kcc_close(device);
}
"""


def gdb(commands, *program, cwd):
    require("llvm", "gdb")
    options = [
        "-nx",
        "-q",
        "-batch",
        "-iex",
        "set debuginfod enabled off",
        "-ex",
        "set breakpoint pending on",
    ]
    # LeakSanitizer cannot run under a debugger.
    result = subprocess.run(
        ["gdb", *options, *(word for line in commands for word in ("-ex", line)), "--args", *program],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        cwd=cwd,
        env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"},
        timeout=600,
        check=False,
    )
    return result.stdout


class Program:
    """A host program with one object. In a command, `@name` stands for the line that ends in `// name`."""

    def __init__(self, folder, source, launch, suffix=".k", flags=("-O0",), env=None):
        require("llvm", "gdb", "cc")
        self.file, self.host = f"unit{suffix}", folder / "host"
        self.lines = {
            found[1]: number
            for number, line in enumerate(source.splitlines(), 1)
            if (found := re.search(r"// (\w+)$", line))
        }
        (folder / self.file).write_text(source)
        (folder / "host.c").write_text(HOST.replace("LAUNCH", launch))
        kcc("-g", *flags, "-w", "-c", self.file, "--header=unit.h", cwd=folder, env=env)
        libraries = [BUILD / ".libs/libruntime.a", "-fopenmp", "-ldl", "-lm"]
        compiler = ["cc", "-g", f"-I{ROOT}/include", *build_flags()]
        subprocess.run([*compiler, "host.c", "unit.o", *libraries, "-o", "host"], cwd=folder, check=True)

    def debug(self, *commands):
        """Runs in another folder than the sources'."""
        commands = [
            re.sub(r" @([a-z]\w*)", lambda m: f" {self.file}:{self.lines[m[1]]}", c) for c in commands
        ]
        return gdb(commands, self.host, cwd="/")

    def values(self, place, *expressions):
        output = self.debug(f"break {place}", "run", *(f"print {text}" for text in expressions))
        values = re.findall(r"^\$\d+ = (.*)", output, re.MULTILINE)
        assert len(values) == len(expressions), output
        return dict(zip(expressions, values))

    def check(self, place, expected):
        assert self.values(place, *expected) == expected

    def hits(self, place, *expressions):
        """The values of these integers at each stop, up to the program's normal end."""
        output = self.debug(
            f'dprintf {place},"=hit{" %d" * len(expressions)}\\n",{",".join(expressions)}', "run"
        )
        assert "exited normally" in output, output
        return [tuple(map(int, line.split())) for line in re.findall(r"^=hit (.*)", output, re.MULTILINE)]

    def path(self, *commands):
        """The names of the lines that gdb shows, with their text, as it runs the commands."""
        return re.findall(r"^\d+\t.*// (\w+)$", self.debug(*commands), re.MULTILINE)


SOURCE = """
struct link { struct link *next; short tag; };
struct settings { int bias; float scale[2]; };
constant int primes[4] = {2, 3, 5, 7};

int weigh(int value, const int *weights)
{
    int product = value * weights[1]; // product
    barrier(); // inside
    return product + 1; // result
}

kernel void work(const int *in, int *out, struct settings settings, shared int *spare)
{
    int t = threadIdx.y * blockDim.x + threadIdx.x; // first
    shared int tile[2][4];
    int weights[3] = {t, 2, primes[t % 4]}; // weights
    float4 colour = {1, 2, 3, t};
    half small = (half)1.5f;
    bool is_odd = t % 2;
    struct link link = {&link, 7};
    tile[threadIdx.y][threadIdx.x] = in[t];
    spare[t] = -t; // before
    barrier(); // barrier
    int sum = 0; // after
    for (int round = 0; round < 3; round++) { // loop
        if (t == 5 && round == 1) // test
            continue; // skip
        int t = 40 + round; // shadow
        sum += t; // add
    }
    for (int round = 0; round < 2; round++) {
        sum += weigh(t, weights); // call
        barrier(); // again
    }
    if (is_odd)
        out[t] = sum + settings.bias; // odd
    else
        out[t] = tile[1][3]; // even
}
"""
LAUNCH = "unit_work(device, (kcc_launch){{3}, {4, 2}}, in, out, (unit_settings){9, {0.5, 2}}, 8)"
THREADS = [(block, t) for block in range(3) for t in range(8)]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return Program(tmp_path_factory.mktemp("debugged"), SOURCE, LAUNCH)


def test_each_thread_stops_once_for_each_time_it_runs_a_line(program):
    assert program.hits("work", "blockIdx.x", "threadIdx.y * 4 + threadIdx.x") == THREADS
    assert program.hits("@barrier", "blockIdx.x", "t") == THREADS
    assert program.hits("@odd", "blockIdx.x", "t") == THREADS[1::2]
    assert program.hits("@even", "blockIdx.x", "t") == THREADS[::2]
    assert program.hits("@skip", "blockIdx.x", "round") == [(0, 1), (1, 1), (2, 1)]
    rounds = [(block, trip, t) for block in range(3) for trip in range(2) for t in range(8)]
    assert program.hits("@again", "blockIdx.x", "round", "t") == rounds
    assert program.hits("weigh", "blockIdx.x", "value") == [(block, t) for block, _, t in rounds]


EVERYTHING = {
    "in[3]": "103",
    "settings": "{bias = 9, scale = {0.5, 2}}",
    "t": "7",
    "weights": "{7, 2, 7}",
    "colour": "{x = 1, y = 2, z = 3, w = 7}",
    "small": "1.5",
    "is_odd": "true",
    "link.next->next->tag": "7",
    "primes": "{2, 3, 5, 7}",
    "tile": "{{100, 101, 102, 103}, {104, 105, 106, 107}}",
    "*spare@3": "{0, -1, -2}",
    "threadIdx": "{x = 3, y = 1, z = 0}",
    "blockIdx": "{x = 2, y = 0, z = 0}",
    "blockDim": "{x = 4, y = 2, z = 1}",
    "gridDim": "{x = 3, y = 1, z = 1}",
    "globalIdx": "{x = 11, y = 1, z = 0}",
    "laneIdx": "7",
}
LAST_THREAD = "if threadIdx.x == 3 && threadIdx.y == 1 && blockIdx.x == 2"


def test_variables_have_their_values_after_barriers(program):
    program.check(f"@odd {LAST_THREAD}", EVERYTHING)


def test_an_inner_variable_hides_an_outer_one(program):
    program.check("@add if round == 2", {"t": "42", "sum": "81"})


def test_a_helper_has_a_frame_of_its_own(program):
    output = program.debug(
        f"break @result {LAST_THREAD}",
        "run",
        "bt",
        "info args",
        "info locals",
        "up",
        "print round",
        "down",
        "finish",
    )
    assert re.search(r"#0  weigh \(value=7, weights=0x\w+\) at unit.k:10\n#1 .* in work \(in=0x", output), (
        output
    )
    assert "\nvalue = 7\nweights = 0x" in output
    assert "\nproduct = 14\nprimes = {2, 3, 5, 7}\nthreadIdx = {x = 3, y = 1" in output
    assert "$1 = 0" in output and "Value returned is $2 = 15" in output


def test_a_backtrace_reaches_the_host(program):
    require("x86-64")
    assert re.search(r" in main \(\) at host.c:\d+\n$", program.debug("break weigh", "run", "bt"))


def test_next_and_step_stay_in_their_thread(program):
    stop = ["tbreak @before if t == 5 && blockIdx.x == 1", "run"]
    expected = "before barrier after loop test shadow add loop test skip loop test"
    assert program.path(*stop, *["next"] * 11) == expected.split()
    stop = ["tbreak @call if t == 5 && blockIdx.x == 1", "run"]
    assert program.path(*stop, *["step"] * 3) == ["call", "product", "inside", "result"]
    assert "$1 = 51\n" in program.debug(*stop, *["next"] * 4, "print t * 10 + blockIdx.x")


def test_a_watchpoint_stops_in_the_thread_that_writes(program):
    assert "$1 = 6\n" in program.debug("tbreak @before", "run", "watch -l tile[1][2]", "continue", "print t")


def test_a_variable_can_be_changed(program):
    assert "=out 107 1009" in program.debug(
        "break @odd if t == 1", "run", *["set var sum = 1000", "continue"] * 3
    )


@pytest.mark.parametrize("version", [16, 19, 22])
def test_each_way_that_llvm_has_of_describing_variables(version, tmp_path):
    names = (f"libLLVM-{version}.so.1", f"libLLVM.so.{version}.1")
    libraries = [path for name in names for path in Path("/usr/lib").glob(f"*/{name}")]
    if not libraries:
        pytest.skip(f"this machine has no LLVM {version}")
    program = Program(tmp_path, SOURCE, LAUNCH, env={"KCC_LLVM_LIBRARY": str(libraries[0])})
    program.check(f"@odd {LAST_THREAD}", EVERYTHING)
    assert program.hits("work", "blockIdx.x", "threadIdx.y * 4 + threadIdx.x") == THREADS
    assert program.hits("@odd", "blockIdx.x", "t") == THREADS[1::2]


def test_optimised_code_stops_in_the_variant_that_runs(tmp_path):
    assert Program(tmp_path, SOURCE, LAUNCH, flags=()).path("break @odd", "run") == ["odd"]


TWO_BUFFERS = "(device, (kcc_launch){{2}, {32}}, in, out)"


def test_opencl(tmp_path):
    source = """
    __kernel void turn(__global const int *in, __global int *out)
    {
        while (out[get_global_id(0)] % 4)
            out[get_global_id(0)]++;
        __local int tile[32];
        size_t i = get_local_id(0);
        tile[i] = mad24(in[i], 2, 0) + convert_int_sat(0.5f);
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = tile[31 - i] + rotate(in[0], 1); // last
    }"""
    program = Program(tmp_path, source, f"unit_turn{TWO_BUFFERS}", ".cl")
    assert program.hits("turn", "globalIdx.x") == [(i,) for i in range(64)]
    assert program.hits("@last", "i", "tile[31 - i]") == [(i, 262 - 2 * i) for i in range(32)] * 2


def test_cuda_templates_methods_and_warps(tmp_path):
    source = """
    #include <cuda/std/utility>
    struct Sum {
        int total;
        __device__ void take_in(int term) { total += term; }
    };
    template <class T> __device__ T across(T value)
    {
        for (int distance = 16; distance; distance /= 2)
            value += __shfl_xor_sync(~0u, value, distance); // shuffle
        return value; // summed
    }
    template <int N> __global__ void fold(const int *in, int *out)
    {
        extern __shared__ int staged[];
        Sum sum{N};
        staged[threadIdx.x] = in[threadIdx.x];
        int mine = staged[threadIdx.x], other = 0;
        cuda::std::swap(mine, other); // swap
        sum.take_in(across(other)); // call
        out[threadIdx.x] = sum.total; // last
    }
    template __global__ void fold<1>(const int *, int *);
    template __global__ void fold<2>(const int *, int *);
    """
    launch = f"unit_fold_2{TWO_BUFFERS[:-1]}, 32)"
    program = Program(tmp_path, source, launch, ".cu")
    total = sum(range(100, 132))
    assert program.hits("fold", "globalIdx.x") == [(i,) for i in range(64)]
    assert program.hits("take_in", "term", "self->total") == [(total, 2)] * 64
    assert len(program.hits("@shuffle", "distance")) == 5 * 64
    program.check("@last if laneIdx == 9", {"sum": f"{{total = {total + 2}}}", "staged[9]": "109"})
    assert program.path("tbreak @swap", "run", "step", "step")[:2] == ["swap", "call"]


def test_a_thread_that_has_returned_does_not_stop_in_a_repaired_kernel(tmp_path):
    source = """
    kernel void some(const int *in, int *out)
    {
        if (threadIdx.x >= 3)
            return;
        barrier();
        out[globalIdx.x] = in[0]; // last
    }"""
    program = Program(tmp_path, source, f"unit_some{TWO_BUFFERS}", flags=("-O0", "-frepair-barriers"))
    assert program.hits("@last", "threadIdx.x") == [(0,), (1,), (2,)] * 2


def names_in_scope(program, place):
    output = program.debug(f"break {place}", "run", "info args", "info locals")
    coordinates = {"threadIdx", "blockIdx", "blockDim", "gridDim", "globalIdx", "laneIdx"}
    return sorted(name for name in re.findall(r"^(\w+) = ", output, re.MULTILINE) if name not in coordinates)


def test_variables_of_the_file_are_visible_in_functions_that_do_not_name_them(tmp_path):
    source = """
    extern __shared__ int s[];
    extern __shared__ unsigned char bytes[];
    __shared__ int tile[32];
    __constant__ int table[2] = {5, 6};
    __device__ int total = 7;
    __device__ const int primes[3] = {2, 3, 5};
    __device__ int laneIdx = 77;
    __device__ void load(int t)
    {
        __shared__ int own[32];
        s[t] = own[t] = 256 + t; // load
        tile[t] = table[t % 2] + total + primes[t % 3] + bytes[4 * t] + laneIdx;
    }
    __device__ int other(int t)
    {
        int tile = -1;
        return t + tile; // other
    }
    __global__ void k(const int *in, int *out)
    {
        load(threadIdx.x);
        __syncthreads();
        out[0] = other(1); // kernel
    }"""
    program = Program(tmp_path, source, f"unit_k{TWO_BUFFERS[:-1]}, 32)", ".cu")
    expected = {"s[1]": "257", "+bytes[5]": "1", "table": "{5, 6}", "total": "7", "primes": "{2, 3, 5}"}
    program.check("@kernel", {**expected, "tile[0]": "91", "laneIdx": "77"})
    program.check("@other", {**expected, "tile": "-1"})
    program.check("@load", {"total": "7", "table": "{5, 6}"})
    assert "own" not in names_in_scope(program, "@kernel")


@pytest.mark.parametrize("ending", ["", "if (threadIdx.x == 1) return; barrier(); out[0] = 1;"])
def test_zeroing_is_invisible(ending, tmp_path):
    source = """
    int get(int t)
    {
        shared int mine[4] = {0}; // mine
        return mine[t]; // get
    }
    kernel void k(const int *in, int *out, int i)
    {
        shared int bins[100] = {0};
        bins[threadIdx.x] = i; // first
        out[threadIdx.x] = bins[threadIdx.x] + get(0); // second
        ENDING
    }""".replace("ENDING", ending)
    program = Program(tmp_path, source, f"unit_k{TWO_BUFFERS[:-1]}, 42)", flags=("-O0", "-frepair-barriers"))
    assert program.hits("k", "i", "globalIdx.x") == [(42, thread) for thread in range(64)]
    assert program.path("break k if i == 42", "run", "next") == ["first", "second"]
    assert program.path("break @mine", "run") == ["get"]
    assert names_in_scope(program, "@first") == ["bins", "i", "in", "out"]


def test_no_variable_that_kcc_makes_is_shown(tmp_path):
    source = """
    #include <cuda/std/utility>
    struct Two {
        int items[2];
        __device__ Two(int x) : items{x, x} {}
        __device__ Two(const Two &other) : items{other.items[0], other.items[1]} {}
        __device__ ~Two() { items[0] = 0; }
        __device__ const int *begin() const { return items; }
        __device__ const int *end() const { return items + 2; }
    };
    struct Plain { int a, b; };
    __device__ Two wait(int result, int)
    {
        __syncthreads();
        return Two(result); // wait
    }
    __global__ void k(const int *in, int *out)
    {
        int active = 1, begin = 2, value = 3, object = 4, whole = 5;
        if (threadIdx.x == 1)
            return;
        Two two = wait(6, 0);
        for (int x : Two(7)) {
            auto [a, b] = Plain{x, "text"[x % 4]};
            const int &sum = cuda::std::move(a) + b + (x ? Two(8).items[0] : 0);
            in++;
            out[0] = sum + active + begin + value + object + whole; // inner
        }
    }"""
    program = Program(tmp_path, source, f"unit_k{TWO_BUFFERS}", ".cu", flags=("-O0", "-frepair-barriers"))
    own = {"active": "1", "begin": "2", "value": "3", "object": "4", "whole": "5", "x": "7", "*in": "101"}
    program.check("@inner", own)
    assert set(names_in_scope(program, "@inner")) == {*own, "in", "out", "two", "sum"} - {"*in"}
    assert names_in_scope(program, "@wait") == ["result"]


def test_a_renamed_kernel_has_the_name_in_its_source(tmp_path):
    source = """
    template <int N> __global__ void scale(const int *in, int *out)
    {
        out[0] = N;
    }"""
    program = Program(tmp_path, source, f"unit_k{TWO_BUFFERS}", ".cu", flags=("-O0", "--kernel=k=scale<4>"))
    assert program.hits("scale", "globalIdx.x") == [(thread,) for thread in range(64)]


def test_a_shared_variable_has_the_scope_of_its_braces(tmp_path):
    source = """
    kernel void k(const int *in, int *out)
    {
        switch (in[0]) {
        case 100: {
            shared int inner[2];
            inner[0] = 4;
        }
        case 2:
            shared int later[2];
            later[0] = 3;
        case 3:
            out[0] = 1; // next
        }
        out[1] = 2; // after
    }"""
    program = Program(tmp_path, source, f"unit_k{TWO_BUFFERS}")
    program.check("@next", {"later[0]": "3"})
    assert names_in_scope(program, "@next") == ["in", "later", "out"]
    assert names_in_scope(program, "@after") == ["in", "out"]


def test_a_function_on_one_line_stops_once(tmp_path):
    source = """
    int twice(int x) { int y = x + x; return y; } // twice
    void fill(int *p) { for (int i = 0; i < 2; i++) p[i] = i; } // fill
    kernel void k(const int *in, int *out)
    {
        out[2] = twice(threadIdx.x);
        fill(out);
    }"""
    program = Program(tmp_path, source, f"unit_k{TWO_BUFFERS}")
    for place in ("@twice", "@fill"):
        assert program.hits(place, "globalIdx.x") == [(thread,) for thread in range(64)]


def test_all_stages_end_with_the_statements_that_are_compiled():
    require("llvm")
    source = "int twice(int x) { return x + x; }\nkernel void k(int *out) { *out = twice(*out); }"
    text = kcc("-target=llvm", "-g", "-O0", "--dump-ir=all", "-", stdin=source).stdout
    assert "// after regions" not in text
    assert re.search(r"statements of kernel k\ntwice, line 1\n.*\nk, line 2\n.*store", text, re.DOTALL)


def test_the_transcript_in_the_manual():
    block = re.search(
        r"```text\n\$ gdb -q --args kcc (.*?)\n(.*?)```", (ROOT / "docs/debugging.md").read_text(), re.DOTALL
    )
    output = gdb(re.findall(r"^\(gdb\) (.*)", block[2], re.MULTILINE), KCC, *block[1].split(), cwd=ROOT)
    shown = [line for line in block[2].splitlines() if not line.startswith("(gdb)")]
    pattern = ".*".join(re.escape(line).replace(re.escape("..."), ".*") for line in shown)
    assert re.search(pattern, output, re.DOTALL), output


# ---- Results ----


@pytest.mark.parametrize("first", range(0, 60, 10))
def test_generated_kernels_agree_with_the_interpreter(first):
    require("llvm", "x86-64", "cc")
    launches = {seed: generate(seed) for seed in range(first, first + 10)}
    faults = {
        seed: replace(launch, flags=(*launch.flags, "-g", "-O0")).fault(
            [("cpu-O0", "object")[seed % 2]], evaluates=False
        )
        for seed, launch in launches.items()
    }
    assert {seed: fault for seed, fault in faults.items() if fault} == {}


def test_a_warp_runs_in_lockstep_where_old_code_says_volatile():
    source = """kernel void k(int *out) {
        shared int sums[64];
        volatile shared int *view = sums;
        uint t = threadIdx.x;
        sums[t] = t;
        barrier();
        for (uint distance = 32; distance && t < 32; distance /= 2)
            view[t] += view[t + distance];
        if (t == 0)
            *out = view[0];
    }"""
    result = run_kernel("cpu-O0", source, 1, 64, {"out": np.zeros(1, "i4")}, flags=["-g", "-w"])
    assert result["out"][0] == sum(range(64))


def run_block(body, helpers="", threads=40):
    source = f"""{helpers}
    __global__ void k(int *out) {{
        __shared__ int plain[64];
        volatile int *s = plain;
        int t = threadIdx.x, lane = t % 32;
        s[t] = 0;
        __syncthreads();
        {body}
    }}"""
    arguments = {"out": np.zeros(threads, "i4")}
    return list(run_kernel("cpu-O0", source, 1, threads, arguments, flags=["-xcuda", "-g", "-w"])["out"])


ADD = "__device__ void add(volatile int *s, int t, int d) { if (t >= d) return; s[t] += s[t + d]; }"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("if (lane == 7) s[t / 32] = t; out[t] = s[t / 32];", [7] * 32 + [39] * 8),
        ("if (lane == 7) s[t / 32] = t; out[t] = plain[t / 32];", [7] * 32 + [39] * 8),
        ("if (lane == 7) s[t / 32] = t; out[t] = lane != 7 && s[t / 32];", [t % 32 != 7 for t in range(40)]),
        (
            """s[t] = t; if (t < 4) s[t] += s[t + 4]; if (t < 2) s[t] += s[t + 2];
               if (t < 1) s[t] += s[t + 1]; out[t] = s[0];""",
            [28] * 40,
        ),
        ("s[t] = t; add(s, t, 4); add(s, t, 2); add(s, t, 1); out[t] = s[0];", [28] * 40),
        (
            """s[t] = 1; for (int d = 1; d < 32; d *= 2) { if (lane < d) continue; s[t] += s[t - d]; }
               out[t] = lane ? s[t - 1] : 0;""",
            [t % 32 for t in range(40)],
        ),
        ("for (int i = 0; i < lane; i++) s[t] += 1; out[t] = s[t | 7];", [(t | 7) % 32 for t in range(40)]),
    ],
)
def test_lanes_that_skip_a_volatile_store_wait_for_it(body, expected):
    assert run_block(body, ADD) == expected


@pytest.mark.parametrize(
    "body",
    [
        "if (t == 0) s[0] = 1; while (!s[0]) {} out[t] = 40;",
        "if (t == 5) atomicExch(plain, 1); while (!atomicAdd(plain, 0)) {} out[t] = 40;",
        "if (t == 39) s[0] = 1; while (!is_set(s)) {} out[t] = 40;",
        "if (t != 5) while (!s[0]) {} s[0] = 1; out[t] = 40;",
        """for (bool done = false; !done;)
               if (!atomicCAS(plain, 0, 1)) { s[1] += 1; atomicExch(plain, 0); done = true; }
           __syncthreads(); out[t] = s[1];""",
        "while (atomicCAS(plain, 0, 1)) {} s[1] += 1; atomicExch(plain, 0); __syncthreads(); out[t] = s[1];",
    ],
)
def test_a_spin_loop_lets_other_threads_run(body):
    assert run_block(body, "__device__ bool is_set(volatile int *s) { return *s; }") == [40] * 40


def test_a_shuffle_keeps_its_operands_while_a_lane_waits_for_another_warp():
    body = "if (t == 0) while (!s[0]) {} out[t] = __shfl_sync(~0u, t, 3); s[0] = 1;"
    assert run_block(body, threads=64) == [3] * 32 + [35] * 32


def test_a_failed_assertion_stops_every_thread():
    require("llvm")
    source = """void check(uint t) { assert(t != 2); }
    kernel void k() { check(threadIdx.x); printf("%u\\n", threadIdx.x); barrier(); printf("passed\\n"); }"""
    result = kcc("run", "-g", "-O0", "-", "--grid=2", "--block=4", stdin=source, status=None)
    assert result.returncode and result.stdout == "0\n1\n" and "<stdin>:1: t != 2" in result.stderr


def test_each_thread_has_room_for_a_large_private_array():
    source = """kernel void k(int *out) {
        int large[3 << 15];
        for (int i = 0; i < 3 << 15; i += 1024)
            large[i] = i + threadIdx.x;
        barrier();
        out[threadIdx.x] = large[1024 * threadIdx.x];
    }"""
    result = run_kernel("cpu-O0", source, 1, 3, {"out": np.zeros(3, "i4")}, flags=["-g", "-w"])
    assert list(result["out"]) == [0, 1025, 2050]
