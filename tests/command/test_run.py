"""`kcc run`: its values, .npy files, results and faults."""

import re

import numpy as np
import pytest
from harness import IS_SANITIZED, kcc, require

STRUCTS = "struct mixed { char tag; double weight; short pair[2]; };"


def run(parameters, *words, body="", status=0, sanitize=True, **options):
    if not sanitize:
        require("llvm")
    source = f"{STRUCTS} kernel void k({parameters}) {{ {body} }}"
    return kcc(
        "run",
        "-",
        "--grid=1",
        "--block=1",
        *(["--sanitize"] if sanitize else []),
        *words,
        stdin=source,
        status=status,
        **options,
    )


@pytest.mark.parametrize(
    "element, value, shown",
    [
        ("int", "1,-2, 0x10,010", "1 -2 16 10"),
        ("int", "1,7:4", "1 7 7 7"),
        ("uchar", "iota:3", "0 1 2"),
        ("long", "-9223372036854775808", "-9223372036854775808"),
        ("ulong", "18446744073709551615", "18446744073709551615"),
        ("bool", "true,0", "1 0"),
        ("float", "0.1,1e3,2.5f,-inf,nan,16777216", "0.1 1000 2.5 -inf nan 16777216"),
        ("double", "0.1,1e-300", "0.1 1e-300"),
        ("half", "0.1,65504", "0.1 65504"),
        ("float3", "iota:2", "(0 1 2) (3 4 5)"),
        ("struct mixed", "1,2.5,3,4", "(1 2.5 3 4)"),
        ("short", "zeros:2", "0 0"),
    ],
)
def test_buffer_values(element, value, shown):
    assert run(f"{element} *p", f"p={value}", "--print=p").stdout == f"p = {shown}\n"


def test_random_is_repeatable_and_differs_between_buffers():
    outputs = {
        run("float *a, float *b", "a=random:50", "b=random:50", "--print=a", "--print=b").stdout
        for _ in range(2)
    }
    (output,) = outputs
    a, b = ([float(word) for word in line.split()[2:]] for line in output.splitlines())
    assert a != b and len(set(a)) == 50 and all(0 <= value < 1 for value in a)


@pytest.mark.parametrize("sanitize", [False, True])
def test_values_reach_the_kernel(sanitize):
    body = "shared int t[]; s[2] = 3; t[4] = 4; out[0] = m.tag + m.weight + m.pair[1] + v.y + s[2] + t[4] + in[0];"
    result = run(
        "const int *in, struct mixed m, shared int *s, float2 v, double *out",
        "in=1000",
        "m=1,0.5,0,20",
        "v=0,100",
        "s=3",
        "t=5",
        "out=zeros:20",
        body=body,
        sanitize=sanitize,
    )
    assert result.stdout == "out = 1128.5" + " 0" * 15 + " ... (20 elements)\n"


@pytest.mark.parametrize(
    "parameters, words, message",
    [
        ("int n, float *p", [], "add n=NUMBER p=zeros:N"),
        ("int count", ["cuont=1"], "values can be given to count"),
        ("int n", ["n=1", "n=2"], "twice"),
        ("int n", ["n=1.5"], "fits 'int'"),
        ("int n", ["n=2147483648"], "fits 'int'"),
        ("int n", ["n="], "takes numbers"),
        ("uint n", ["n=-1"], "fits 'uint'"),
        ("long n", ["n=9223372036854775808"], "fits 'long'"),
        ("float x", ["x=1e39"], "fits 'float'"),
        ("int n", ["n=1,2"], "takes one 'int'"),
        ("int *p", ["p=1,,2"], "fits 'int'"),
        ("int *p", ["p=ones:4"], "zeros:N, iota:N"),
        ("int *p", ["p=zeros:-4"], "whole number"),
        ("int *p", ["p=1,2,3:2"], "only 2"),
        ("int2 *p", ["p=1,2,3"], "takes 2 numbers"),
        ("int *p", ["p=1", "--print=q"], "no such buffer"),
        ("int *p", ["p=1", "--save=p"], "NAME:FILE.npy"),
        ("int *p", ["p=1", "--time=3"], "cannot be combined"),
        ("int *p", ["p=1", "--device=tpu"], "cpu, cuda or opencl"),
        ("shared int *s", ["s=lots"], "whole number"),
    ],
)
def test_wrong_values(parameters, words, message):
    assert message in run(parameters, *words, status=2).stderr


def test_a_launch_needs_one_kernel_a_grid_and_a_block():
    source = "kernel void a() {} kernel void b() {}"
    assert "--grid" in kcc("run", "-", stdin=source, status=2).stderr
    assert "--kernel=a|b" in kcc("run", "-", "--grid=1", stdin=source, status=2).stderr
    assert "--block" in kcc("run", "-", "--grid=1", "--kernel=b", stdin=source, status=2).stderr
    assert (
        "2^31"
        in kcc("run", "-", "--grid=2147483648", "--block=2", "--kernel=b", stdin=source, status=1).stderr
    )


@pytest.mark.parametrize(
    "n, message", [(-4, "is negative"), (2**30, "overflows"), (2**28, "asks for 536870912 elements")]
)
def test_a_formula_that_makes_no_sense(n, message):
    assert message in run("int n", f"n={n}", body="shared int s[2 * n]; s[0] = 1;", status=1).stderr


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize("dtype", ["<i4", ">i4"])
@pytest.mark.parametrize("order", ["C", "F"])
def test_npy_layouts(version, dtype, order, tmp_path):
    values = np.arange(24).reshape(2, 3, 4)
    with open(tmp_path / "in.NPY", "wb") as file:
        np.lib.format.write_array(file, np.array(values, dtype, order=order), version)
    result = run("int *p", "p=in.NPY", "--print=p", "--save=p:out.npy", cwd=tmp_path)
    assert result.stdout.split()[2:] == [str(value) for value in range(24)]
    np.testing.assert_array_equal(np.load(tmp_path / "out.npy"), values)


@pytest.mark.parametrize("align", [False, True])
def test_npy_structs(align, tmp_path):
    dtype = np.dtype([("tag", "i1"), ("weight", ">f8"), ("pair", "<i2", (2,))], align=align)
    np.save(tmp_path / "in.npy", np.array([(1, 2.5, (3, 4)), (5, 6.5, (7, 8))], dtype))
    run("struct mixed *p", "p=in.npy", "--save=p:out.npy", body="p[1].weight++;", cwd=tmp_path)
    assert np.load(tmp_path / "out.npy").tolist() == [(1, 2.5, 3, 4), (5, 7.5, 7, 8)]


@pytest.mark.parametrize("rows", [[[1, 2, 3], [4, 5, 6]], [[1, 2, 3, 0], [4, 5, 6, 0]]])
def test_npy_three_lanes_with_or_without_padding(rows, tmp_path):
    np.save(tmp_path / "in.npy", np.float32(rows))
    run("float3 *p", "p=in.npy", "--save=p:out.npy", cwd=tmp_path)
    assert np.load(tmp_path / "out.npy").tolist() == [[1, 2, 3], [4, 5, 6]]


@pytest.mark.parametrize(
    "array, damage, message",
    [
        (np.zeros(4), None, "holds float64, but the kernel has 'float'"),
        (np.zeros(4, np.int32), None, "holds int32"),
        (np.zeros(4, np.complex64), None, "complex"),
        (np.array(["a"]), None, "<U1"),
        (np.zeros(3, np.float32), None, "whole elements of 2"),
        (np.zeros(4, np.float32), lambda data: data[:-1], "truncated"),
        (np.zeros(4, np.float32), lambda data: data[:40], "damaged"),
        (np.zeros(4, np.float32), lambda data: data.replace(b"shape", b"shapo"), "damaged"),
        (np.zeros(4, np.float32), lambda data: data[:6] + b"\x09" + data[7:], "format 9"),
        (np.zeros(4, np.float32), lambda data: b"1,2,3,4\n" * 4, "not a .npy file"),
    ],
)
def test_npy_is_never_reinterpreted(array, damage, message, tmp_path):
    path = tmp_path / "in.npy"
    np.save(path, array)
    if damage:
        path.write_bytes(damage(path.read_bytes()))
    assert message in run("float2 *p", f"p={path}", status=1).stderr


def test_expect(tmp_path):
    np.save(tmp_path / "want.npy", np.float32([1e-6, 2e-6, np.nan]))
    run("float *p", "p=1.000001e-6,2e-6,nan", "--expect=p:want.npy", cwd=tmp_path)
    run("float *p", "p=1.01e-6,2e-6,nan", "--expect=p:want.npy", "--tolerance=0.01", cwd=tmp_path)
    assert (
        "p[0] is 1.01e-06, but 'want.npy' has 1e-06"
        in run("float *p", "p=1.01e-6,2e-6,nan", "--expect=p:want.npy", status=1, cwd=tmp_path).stderr
    )
    assert (
        "p[1] is nan"
        in run("float *p", "p=1e-6,nan,nan", "--expect=p:want.npy", status=1, cwd=tmp_path).stderr
    )
    assert "has 2 elements" in run("float *p", "p=1,2", "--expect=p:want.npy", status=1, cwd=tmp_path).stderr
    assert "is an input" in run("float *p", "p=want.npy", "--save=p:want.npy", status=2, cwd=tmp_path).stderr


def test_time_shows_the_first_launch():
    output = run("int *p", "p=0", "--time=5", body="p[0]++;", sanitize=False).stdout
    assert re.fullmatch(r"p = 1\ntime_ms min=[\d.]+ median=[\d.]+\n", output)


@pytest.mark.parametrize("index", [4, -1, 100000, 2**31 - 1])
def test_a_fault_points_to_the_sanitizer(index):
    if IS_SANITIZED and index > 4:
        pytest.skip("AddressSanitizer has its own handler for crashes")
    stderr = run(
        "int *p, int i", "p=zeros:4", f"i={index}", body="p[i] = 1;", sanitize=False, status=1
    ).stderr
    assert "kernel 'k'" in stderr and "--sanitize" in stderr


@pytest.mark.parametrize("sanitize", [False, True])
def test_printf_and_assert(sanitize):
    result = run("int n", "n=7", body='printf("n is %d\\n", n); assert(n < 5);', sanitize=sanitize, status=1)
    assert result.stdout == "n is 7\n" and "n < 5" in result.stderr and "[assertion]" in result.stderr
