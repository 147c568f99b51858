"""The CUDA runtime: its outcomes beside an H100's, what it promises beyond them, and its headers."""

import re
import signal
from pathlib import Path

import pytest
from harness import BUILD, build_flags, kcc, require

HERE = Path(__file__).parent
_, *SECTIONS = re.split(r"^== (\w+)\n", (HERE / "runtime_calls.txt").read_text(), flags=re.MULTILINE)
ON_AN_H100 = dict(zip(SECTIONS[::2], SECTIONS[1::2]))


@pytest.fixture(scope="module")
def calls(build_program):
    return build_program(HERE / "runtime_calls.cu")


@pytest.fixture(scope="module")
def cases(build_program):
    return build_program(HERE / "runtime_cases.cu", "--default-stream=per-thread")


@pytest.mark.parametrize("group", ON_AN_H100)
def test_calls_end_as_on_an_h100(calls, group):
    assert calls(group).stdout.splitlines() == ON_AN_H100[group].splitlines()


def test_the_sanitizer_prints_in_the_same_order(calls):
    assert calls("printing", device="sanitize").stdout == ON_AN_H100["printing"]


def test_a_wild_access_names_the_launch_and_the_sanitizer(calls):
    assert re.fullmatch(
        r".*runtime_calls.cu:\d+: error: kernel 'store' .*illegal address.*KCC_DEVICE=sanitize.*\n",
        calls("fault").stderr,
    )


@pytest.mark.parametrize("device", ["cuda", "opencl:1"])
def test_a_gpu_is_refused(calls, device):
    result = calls("reset", device=device)
    assert result.stderr.count("runs only on cpu, sanitize or profile") == 1
    assert "cudaMalloc(&sum, 4): cudaErrorNoDevice" in result.stdout


@pytest.mark.parametrize("case", ["threads", "memory", "handles", "cooperation", "rounding"])
def test_case(cases, case):
    assert cases(case).stdout == ""


def test_a_launch_after_main_does_not_crash(cases):
    result = cases("ending")
    assert result.stdout == "2 cudaErrorInvalidKernelImage\n"
    assert "'divide' cannot be compiled after main() has ended" in result.stderr


def test_a_failed_assert_names_its_threads(cases):
    lines = [line.split(": ", 1)[1] for line in cases("assertions").stderr.splitlines()]
    condition = "threadIdx.y * blockIdx.y != 2 || threadIdx.x < 6"
    assert lines[:3] == [
        f"insist: block: [0,1,0], thread: [6,2,0] Assertion `{condition}` failed.",
        f"insist: block: [0,1,0], thread: [7,2,0] Assertion `{condition}` failed.",
        "insist: block: [0,0,0], thread: [0,0,0] Assertion `wrong != 1` failed.",
    ]


@pytest.mark.skipif(bool(build_flags()), reason="a sanitizer of our own build would report the crash")
def test_a_fault_of_the_host_still_ends_the_process(cases):
    assert cases("crash", status=-signal.SIGSEGV).stderr == ""


def check_syntax(compiler, text, *options, **how):
    require(compiler)
    flags = ["-fsyntax-only", "-Wall", "-Wextra", "-pedantic", "-Werror", f"-I{BUILD}/toolkit/include"]
    return kcc(*flags, *options, "-", program=compiler, stdin="#include <cuda_runtime.h>\n" + text, **how)


def test_constants_and_layouts_are_cudas():
    """runtime_constants.txt holds the values that NVIDIA's headers give."""
    pairs = (word.split("=") for word in (HERE / "runtime_constants.txt").read_text().split())
    text = "".join(f'static_assert({name} == {value}, "");\n' for name, value in pairs)
    check_syntax("g++", text + 'static_assert(sizeof(cudaDeviceProp) == 1032, "");', "-xc++", "-std=c++11")


def test_c_may_call_the_runtime_but_not_what_it_lacks():
    text = "int main(void) { void *memory; return %s(&memory, sizeof make_float4(1, 2, 3, 4)); }"
    check_syntax("gcc", text % "cudaMalloc", "-xc", "-std=c99")
    assert (
        "cudaIpcOpenMemHandle" in check_syntax("gcc", text % "cudaIpcOpenMemHandle", "-xc", status=1).stderr
    )
