"""A seeded batch of the generator's kernels. `python3 tests/cpu/generator` runs longer ones."""

import pytest
from generator.batch import try_seed
from generator.program import generate
from harness import require

SEEDS, SEEDS_IN_A_TEST = 500, 10


@pytest.mark.parametrize("first", range(0, SEEDS, SEEDS_IN_A_TEST))
def test_generated_kernels_agree_with_the_interpreter(first):
    require("llvm", "x86-64", "cc")
    outcomes = map(try_seed, range(first, first + SEEDS_IN_A_TEST))
    assert {outcome.seed: outcome.fault for outcome in outcomes if outcome.fault} == {}


def test_a_seed_decides_its_kernel():
    assert generate(7).source == generate(7).source != generate(8).source
