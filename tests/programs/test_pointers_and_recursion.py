"""What only whole programs may do in a kernel: call through pointers, recurse and allocate."""

from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def program(build_program):
    return build_program(Path(__file__).parent / "pointers_and_recursion.cu")


@pytest.mark.parametrize("device", ["cpu", "sanitize"])
@pytest.mark.parametrize("case", ["pointers", "recursion", "heap"])
def test_the_device_agrees_with_the_host(program, case, device):
    assert program(case, device=device).stdout == "0 wrong\n"


def test_the_sanitizer_watches_the_heap(program):
    findings = program("misuse", device="sanitize", status=1).stderr
    assert findings.count("[out-of-bounds]") == 2
    assert "after a kernel has freed that buffer" in findings
    assert "frees memory that is already free" in findings
    assert "no kernel's malloc() or new has returned" in findings


def test_pointers_pass_between_kernels_and_through_the_host(program):
    assert program("tables").stdout == "5436\n"


def test_an_initializer_may_mix_functions_with_addresses(program):
    assert program("ranges").stdout == "1611\n"


@pytest.mark.parametrize(
    ("case", "condition"),
    [("too-deep", "'descend' is at most 512 calls deep"), ("host-pointer", "is to a __device__ function")],
)
def test_what_cannot_be_done_fails_an_assertion(program, case, condition):
    assert condition in program(case, status=1).stderr


def test_recursion_with_a_barrier_is_refused(build_program):
    source = """
        __device__ int meet(int n) { __syncthreads(); return n ? meet(n - 1) : 0; }
        __global__ void kernel(int *out) { *out = meet(*out); }
    """
    assert "recursion is not supported with a barrier" in build_program(source, "-c", status=1).messages
