"""A quick batch of what soundness.py runs at length."""

import pytest
from harness import require
from soundness import judge, judge_cuda


@pytest.mark.parametrize("first", [0, 75])
def test_accepted_and_repaired_kernels_run_clean(first):
    assert {judge(seed) for seed in range(first, first + 75)} == {"accepted", "repaired"}


def test_cuda_kernels_with_masks_exits_and_flags_run_clean():
    assert {judge_cuda(seed) for seed in range(100)} == {"accepted", "repaired"}


def test_the_cpu_agrees_with_the_interpreter():
    require("llvm")
    assert {judge(seed, ["cpu"]) for seed in range(1000, 1012)} == {"accepted", "repaired"}
