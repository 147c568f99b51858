"""Relocatable device code: what one file declares, another defines."""

import shutil
from pathlib import Path

import pytest
from built_program import Program
from harness import kcc, require

OUTPUT = """\
methods 5 7 2
overloads 2 4 6
templates 42 8 0 8
statics 208 104
structs 2 10 9
others 21 1 -4
pointer 27
host 42 528
"""


@pytest.fixture(scope="module")
def folder(nvcc, tmp_path_factory):
    """Holds main.o, shapes.o and tables.o."""
    folder = tmp_path_factory.mktemp("linking")
    shutil.copytree(Path(__file__).parent / "linking", folder, dirs_exist_ok=True)
    assert nvcc("-dc", "main.cu", "shapes.cu", "tables.cu", cwd=folder).stderr == ""
    return folder


@pytest.fixture(scope="module")
def program(nvcc, folder):
    nvcc("-lib", "shapes.o", "tables.o", "-o", "libshapes.a", cwd=folder)
    nvcc("-dlink", "main.o", "libshapes.a", "-o", "device.o", cwd=folder)
    messages = nvcc("main.o", "device.o", "-L.", "-lshapes", "-o", "app", cwd=folder).stderr
    return Program(folder / "app", messages)


def test_one_name_may_mean_several_things(nvcc, tmp_path):
    (tmp_path / "part.cu").write_text("""
        static __device__ int number() { return NUMBER; }
        __device__ int (*NAME)() = number;
        #if NUMBER == 2
        namespace { __device__ int hidden[2] = {3}; }
        extern __device__ int (*first)();
        template <int N> __device__ int count() { return [] { static int next = N; return next++; }(); }
        __global__ void show() {
            printf("%d %d %d %d %d %d", first(), NAME(), hidden[0], hidden[1], count<5>(), count<8>());
        }
        int main() {
            cudaMemcpyToSymbol(hidden, "\\4", 1, sizeof(int));
            show<<<1, 1>>>();
        }
        #endif
    """)
    nvcc("-dc", "-DNUMBER=1", "-DNAME=first", "part.cu", "-o", "first.o", cwd=tmp_path)
    nvcc("-rdc=true", "-DNUMBER=2", "-DNAME=second", "part.cu", "first.o", "-o", "app", cwd=tmp_path)
    for device in ["cpu", "sanitize"]:
        assert Program(tmp_path / "app", "")(device=device).stdout == "1 2 3 4 5 8"


@pytest.mark.parametrize("device", ["cpu", "sanitize"])
def test_files_share_functions_and_variables(program, device):
    result = program(device=device)
    assert result.stdout == OUTPUT
    assert program.messages == ""


def test_a_finding_names_the_file_that_defines_the_function(program):
    assert "shapes.cu:35:" in program("overrun", device="sanitize", status=1).stderr


def test_the_device_link_asks_for_the_members_that_kernels_need(folder, program):
    require("nm")
    assert kcc("-u", "device.o", program=shutil.which("nm"), cwd=folder).stdout.count("__kcc_unit_") == 2


def test_a_missing_definition_is_an_error_of_the_link(nvcc, folder):
    errors = nvcc("-dlink", "main.o", "shapes.o", "-o", "unused.o", cwd=folder, status=1).stderr
    assert "'tail' is declared, but never defined" in errors
    assert "'hits' is declared, but never defined" in errors
    assert "'total'" not in errors


def test_definitions_that_clash_are_errors_of_the_link(nvcc, folder):
    (folder / "clash.cu").write_text("""
        __device__ int own_scale() { return 0; }
        __device__ double hits;
        static __device__ int negate(int) { return 0; }
        __device__ float is_odd(int);
        __global__ void use(float *out) { *out = is_odd(negate(1)); }
    """)
    nvcc("-dc", "clash.cu", cwd=folder)
    objects = ["shapes.o", "tables.o", "clash.o"]
    errors = nvcc("-dlink", "main.o", *objects, "-o", "unused.o", cwd=folder, status=1).stderr
    assert "'own_scale' is defined in two files" in errors
    assert "'hits' is defined in two files" in errors
    assert "'negate'" not in errors
    errors = nvcc("-dlink", *objects, "-o", "unused.o", cwd=folder, status=1).stderr
    assert "two files disagree on the result or the arguments of 'is_odd'" in errors
