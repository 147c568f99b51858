"""The kernels in rewrites/: each agrees with the interpreter, and reaches the rewrites that it says it does."""

import pytest
from directed import FILES, KERNELS
from harness import require
from launches import Launch
from safety_conditions import locate, source_of


@pytest.fixture(autouse=True)
def needs_llvm():
    require("llvm", "x86-64", "cc")


@pytest.mark.parametrize("kernel", KERNELS, ids=[kernel.title for kernel in KERNELS])
def test_a_kernel_that_is_aimed_at_a_rewrite(kernel):
    assert kernel.words["launch"]
    assert kernel.wrong_result() is None
    assert kernel.wrong_rewrites() is None
    assert kernel.wrong_text() is None


def test_no_kernel_is_passed_over():
    assert len(KERNELS) == sum(path.read_text().count("kernel void") for path in FILES)


def test_every_rewrite_has_a_kernel():
    rewrites = set(Launch("kernel void k() {}", 1, 1, {}).rewrites("cpu-baseline"))
    assert {name for kernel in KERNELS for name in kernel.listed("fires")} == rewrites
    assert {name for kernel in KERNELS for name in kernel.listed("spares")} <= rewrites


def test_the_quoted_safety_conditions_are_in_the_source_once_each():
    places = [
        (source := source_of(kernel.path, need), locate(need, source.read_text()))
        for kernel in KERNELS
        for need in kernel.words["needs"]
    ]
    assert len(set(places)) == len(places) > 0
