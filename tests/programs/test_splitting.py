"""How kcc-nvcc splits a file: the instances that the host compiler makes, lambdas, variables, and what is refused."""

from pathlib import Path

import pytest
from harness import require

FOLDER = Path(__file__).parent / "splitting"
STRICT = ("-std=c++17", "--extended-lambda", "-Xcompiler=-Wall,-Wextra,-Werror")


@pytest.mark.parametrize("name", ["instances", "lambdas", "declarations"])
@pytest.mark.parametrize(("compiler", "level"), [("g++", "-O2"), ("clang++-19", "-O0")])
def test_programs_that_check_themselves(nvcc, build_program, tmp_path, name, compiler, level):
    require(compiler)
    # g++ always links, since Clang could not link the sanitizers of our own build.
    options = (*STRICT, "-ccbin", compiler, level, "-Xcompiler=-fno-sanitize=all")
    messages = nvcc("-c", FOLDER / f"{name}.cu", *options, "-o", tmp_path / "main.o").stderr
    assert ("[barrier-divergence]" in messages) == (name == "instances")
    program = build_program(tmp_path / "main.o")
    assert program().stdout == ""
    assert program(device="sanitize").stdout == ""


REFUSED = {
    "an instance that only the host compiler can find": (
        """template <class T> __global__ void k(T *p)
           {
               *p %= 2;
           }
           int main() { [](auto *p) { k<<<1, 1>>>(p); }((float *)0); }""",
        "main.cu:3:",
    ),
    "a host error after a launch of several lines": (
        """__global__ void k(int) {}
           int main() { k
               <<<1,
                  1>>>(
               1);
               missing(); }""",
        "main.cu:6:",
    ),
    "a layout that depends on the side": (
        """struct S { int a;
           #ifdef __CUDA_ARCH__
               int b;
           #endif
           };
           __global__ void k(S s) {}
           int main() {}""",
        "lay out the parameter 's' of 'k' differently",
    ),
    "a kernel that only the host sees": (
        """#ifndef __CUDA_ARCH__
           __global__ void k(float) {}
           #endif
           __global__ void k(int) {}
           int main() {}""",
        "the host sees 2 definitions of the kernel 'k', and the device 1",
    ),
    "a lambda that only the host sees": (
        """template <class F> __global__ void k(F f) { f(); }
           int main() {
           #ifndef __CUDA_ARCH__
               k<<<1, 1>>>([] __device__ {});
           #endif
               k<<<1, 1>>>([] __device__ {}); }""",
        "the host sees 2 '__device__' lambdas",
    ),
    "a field that the lambda has not captured": (
        """template <class F> __global__ void k(F f) { f(); }
           constexpr int size = 1;
           struct S { int size; void run() { k<<<1, 1>>>([=] __device__ { return size + 1; }); } };
           int main() { S().run(); }""",
        "member_that_was_not_captured",
    ),
    "a managed variable template": ("template <class T> __managed__ T v;", "'__managed__' variable template"),
    "a launch with no arguments": ("__global__ void k() {}\nint main() { k<<<1, 1>>>; }", "main.cu:2:"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refusals(build_program, case):
    source, wanted = REFUSED[case]
    program = build_program(source, status=1)
    assert wanted in program.messages
    assert not program.path.exists()
