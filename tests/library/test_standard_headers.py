"""The standard library. Each program of standard/ checks itself, and g++ with libstdc++ vouches for it."""

import re
import subprocess

import numpy as np
import pytest
from harness import ROOT, kcc, require, run_kernel

PROGRAMS = sorted((ROOT / "tests/library/standard").glob("*.cu"))
HEADERS = re.findall(r"parser/library/include/\w+\.h", (ROOT / "parser/library/local.mk").read_text())
OF_C = "#define __device__\n" + "".join(
    f"#include <{name}.h>\n" for name in ("float", "limits", "stddef", "stdint")
)
REAL = "algorithm array cmath cstddef cstdint functional iterator limits numeric tuple type_traits utility"
# What kcc has built in, and the headers or the programs rely on.
BUILT_IN = """
#define NAN __builtin_nanf("")
struct half;
struct nv_bfloat16;
namespace std {
using ::int_least8_t, ::size_t;
bool isnan(double a) { return a != a; }
}
"""
each_program = pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)


def failed_line_under_gcc(folder, prelude, program, *flags):
    require("g++")
    source = f"""{OF_C}{prelude}#include "{program}"
        extern "C" int printf(const char *, ...);
        int main() {{ printf("%d", run(0)); }}"""
    (folder / "main.cpp").write_text(source)
    subprocess.run(["g++", "-std=c++17", "-w", *flags, "main.cpp"], cwd=folder, check=True)
    return int(subprocess.run([folder / "a.out"], capture_output=True, check=True).stdout)


def result_of(backend, source, count=1, flags=()):
    arguments = {"out": np.full(count, -1, "i4"), "z": 0}
    return run_kernel(backend, source, 1, 1, arguments, suffix=".cu", flags=flags)["out"].tolist()


@each_program
def test_program_is_right(program, tmp_path):
    prelude = "".join(f"#include <{name}>\n" for name in REAL.split())
    assert failed_line_under_gcc(tmp_path, prelude, program) == 0


@pytest.mark.parametrize(
    "program", [path for path in PROGRAMS if path.stem != "mathematics"], ids=lambda path: path.stem
)
def test_headers_are_plain_cplusplus(program, tmp_path):
    texts = {name: (ROOT / name).read_text() for name in HEADERS}
    standard = [name for name, text in texts.items() if "\nnamespace std" in text and "__kcc_" not in text]
    prelude = (
        BUILT_IN
        + "namespace std { template <class> struct reverse_iterator; }\n"
        + "".join(f'#include "{ROOT / name}"\n' for name in standard)
    )
    assert failed_line_under_gcc(tmp_path, prelude, program, "-nostdinc++") == 0


@each_program
@pytest.mark.parametrize("backend", ["interpreter", "cpu"])
def test_kcc_agrees(program, backend):
    source = f'#include "{program}"\n__global__ void k(int *out, int z) {{ *out = run(z); }}'
    assert result_of(backend, source) == [0]


def test_own_names_do_not_clash():
    source = """using namespace std;
        #define value_type macros do not reach the headers
        struct pair { int a; };
        struct cuComplex { int r; };
        __constant__ int array[2] = {1, 2};
        template <class T> __device__ T clamp(T a, T, T) { return a + 1; }
        __global__ void k(int *out, int z) {
            pair own = {array[1]};
            *out = clamp(own.a, z, z) + cuComplex{10}.r + integral_constant<int, 100>::value;
        }"""
    assert result_of("interpreter", source) == [113]


def test_dim3_is_a_class():
    source = """__global__ void k(int *out, int z) {
            dim3 none, some(4 + z, 5), block = blockDim;
            uint3 plain = some;
            *out = 1000 * none.x + 100 * plain.y + 10 * plain.z + block.x + std::is_same_v<dim3, uint3>;
        }"""
    assert result_of("interpreter", source) == [1511]


def test_bfloat16_rounds_once_from_every_type():
    """Through a float, each of the first three would become a tie, and then round down."""
    values = {
        "1.00390625 + 0x1p-40": 0x3F81,
        "0x40400001": 0x4E81,
        "-0x4040000000000001LL": 0xDE81,
        "~0ul": 0x5F80,
        "1e300": 0x7F80,
        "3u": 0x4040,
        "0": 0,
    }
    stores = "".join(f"out[{index}] = __bfloat16_as_ushort({text} + z);" for index, text in enumerate(values))
    source = f"__global__ void k(int *out, int z) {{ {stores} }}"
    assert result_of("interpreter", source, len(values)) == list(values.values())


def test_limits_follow_double_as_float():
    source = """__global__ void k(int *out, int z) {
            using Limits = std::numeric_limits<double>;
            *out = Limits::max() == FLT_MAX && Limits::digits == 24 && __SIZEOF_DOUBLE__ == 4;
        }"""
    assert result_of("interpreter", source, flags=["-fdouble=float", "-Werror"]) == [1]


@pytest.mark.parametrize("use", ["std::numeric_limits<long double>::max()", "std::is_final_v<int>"])
def test_what_is_missing_is_refused(use):
    source = f"__global__ void k(int *out) {{\n*out = {use}; }}"
    errors = kcc("check", "-x", "cuda", "-", stdin=source, status=1).stderr
    assert re.search(r"<stdin>:2:.*\[unsupported\]", errors)


def test_default_device():
    source = "int twice(int a) { return 2 * a; } __global__ void k(int *out, int z) { *out = twice(z + 2); }"
    assert result_of("interpreter", source, flags=["--default-device"]) == [4]
