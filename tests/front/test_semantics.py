"""The front end's lowering, judged by running it. The kernels check themselves: see expect.h."""

from pathlib import Path

import numpy as np
import pytest
from harness import kcc, metadata, run_kernel

HERE = Path(__file__).parent


@pytest.mark.parametrize("backend", ["interpreter", "cpu-O0"])
@pytest.mark.parametrize("name", ["semantics.k", "semantics.cl", "semantics.cu"])
def test_every_expectation_holds(name, backend):
    path = HERE / name
    log = run_kernel(backend, path, 1, 1, {"log": np.zeros(200, np.int32), "one": 1}, "semantics")["log"]
    assert list(log[2 : 2 + log[1]]) == [], "these lines fail"
    assert log[0] == path.read_text().count("EXPECT(")


def test_host_code_chooses_the_instances():
    kernels = {kernel["name"]: kernel["params"] for kernel in metadata(HERE / "launches.cu")["kernels"]}
    assert {name: parameters[0]["type"] for name, parameters in kernels.items()} == {
        "total_float_32": "float",
        "total_float_64": "float",
        "deduced": "short",
        "tiled": "float",
        "stated_int": "int",
        "stated_char": "char",
    }
    # Only the variable that the host mentions is passed in.
    assert [parameter["name"] for parameter in kernels["deduced"]] == ["in", "out", "gain"]


@pytest.mark.parametrize(("wanted", "value"), [("tiled", 8), ("big=tiled<3 * 5, float>", 15)])
def test_an_instance_has_its_own_arguments(wanted, value):
    result = run_kernel("interpreter", HERE / "launches.cu", 1, 1, {"out": np.zeros(1, np.float32)}, wanted)
    assert result["out"][0] == value


def test_extern_arrays_and_groups():
    path = HERE / "launches.cu"
    (array,) = metadata(path, "--kernel=total_float_64")["kernels"][0]["shared"]["arrays"]
    arguments = {"data": np.arange(64, dtype=np.float32), array["name"]: 2}
    assert set(run_kernel("interpreter", path, 1, 64, arguments, "total_float_64")["data"]) == {2016}


def test_a_refused_kernel_does_not_block_its_neighbours():
    source = '__global__ void good(int *p) { *p = 1; }\n__global__ void bad() { asm("trap;"); }'
    assert "assembly" in kcc("check", "-x", "cuda", "-", stdin=source, status=1).stderr
    kcc("check", "-x", "cuda", "-", "--kernel=good", stdin=source)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--kernel=frist"], "no kernel named 'frist'; did you mean 'first'?"),
        (["--kernel=a=first", "--kernel=a=second"], "two kernels are named 'a'"),
        (["--block=32"], "declares a block of 64,1,1, but --block gives 32,1,1"),
        (["--assume=m > 0"], "undeclared name 'm'"),
    ],
)
def test_options_that_do_not_fit(options, message):
    source = "[[block(64)]] kernel void first(int n) {}\nkernel void second() {}"
    assert message in kcc("check", "-", *options, stdin=source, status=1).stderr
    kcc("check", "-", "--kernel=a=first", "--kernel=b=first", "--block=64", "--assume=n > 0", stdin=source)


def test_a_file_needs_a_kernel():
    assert "[no-kernel]" in kcc("check", "-", stdin="void helper() {}", status=1).stderr


def test_double_as_float():
    source = "kernel void k(double *p) { static_assert(sizeof(double2) == 8); *p *= 0.1; }"
    assert metadata("-", "-fdouble=float", stdin=source)["kernels"][0]["params"][0]["type"] == "float"


def chain(count, link, first, use):
    return first + "".join(link.format(index + 1, index) for index in range(count)) + use.format(count)


def in_kernel(text):
    return f"kernel void k(int *p) {{ {text} }}"


TOO_DEEP = {
    "brackets": in_kernel("*p = " + "(" * 100000 + "1;"),
    "blocks": in_kernel("{" * 100000),
    "sum": in_kernel("*p = " + "*p + " * 20000 + "1;"),
    "else-if": in_kernel("if (*p) *p = 1; else " * 20000 + ";"),
    "pointers": in_kernel("int " + "*" * 5000 + "q;"),
    "typedefs": chain(500, "typedef t{1} *t{0};", "typedef int t0;", ""),
    "structs": (chain(200, "struct u{0} {{ struct u{1} a; }};", "struct u0 { int a; };", "")),
    "calls": chain(300, "void f{0}() {{ f{1}(); }}", "void f0() {}", "kernel void k() {{ f{0}(); }}"),
    "array": in_kernel("int a[1 << 20][1 << 20];"),
    "designator": "constant char a[] = {[1000000000] = 1};",
}
TOO_DEEP_IN_CUDA = {
    "functions": "template <int N> __device__ void f() { f<N + 1>(); } __global__ void k() { f<0>(); }",
    "structs": "template <int N> struct s { s<N + 1> a; }; __global__ void k() { s<0> a; }",
    "arguments": "template <class T> struct s {}; __global__ void k() { "
    + "s<" * 150
    + "int"
    + " >" * 150
    + " a; }",
    "constants": chain(
        5000, "const int c{0} = c{1};", "const int c0 = 1;", "__global__ void k(int *o) {{ *o = c{0}; }}"
    ),
}


@pytest.mark.parametrize(
    ("dialect", "name"), [("k", name) for name in TOO_DEEP] + [("cuda", name) for name in TOO_DEEP_IN_CUDA]
)
def test_limits_are_refused_clearly(dialect, name):
    source = (TOO_DEEP if dialect == "k" else TOO_DEEP_IN_CUDA)[name]
    assert "[limit]" in kcc("check", "-x", dialect, "-", stdin=source, status=1).stderr


def test_what_is_long_but_flat_compiles():
    labels = "".join(f"case {index}: " for index in range(5000))
    table = ",".join(map(str, range(50000)))
    kcc(
        "check",
        "-",
        stdin=f"constant int t[] = {{{table}}};" + in_kernel(f"switch (*p) {{ {labels} *p = t[*p]; }}"),
    )
