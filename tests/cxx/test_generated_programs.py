"""A seeded batch of random C++ programs, against g++. `python3 tests/cxx/generator` runs longer ones."""

import pytest
from harness import BACKENDS, require

from cxx.generator import batch
from cxx.generator.source import generate

SEEDS_IN_A_TEST = 30
BATCHES = [("interpreter", first) for first in range(0, 450, SEEDS_IN_A_TEST)] + [("cpu", 450), ("cpu", 480)]


@pytest.mark.parametrize(("backend", "first"), BATCHES)
def test_generated_programs_agree_with_gxx(backend, first):
    require("g++", *BACKENDS[backend][0])
    outcomes = batch.try_seeds(range(first, first + SEEDS_IN_A_TEST), backend)
    assert {outcome.seed: outcome.detail for outcome in outcomes if outcome.is_failure} == {}
    assert sum(outcome.verdict == "agreed" for outcome in outcomes) >= 0.9 * SEEDS_IN_A_TEST


def test_a_seed_decides_its_program():
    assert generate.__wrapped__(7) == generate.__wrapped__(7) != generate(17).replace("p17", "p7")


def test_each_fault_in_a_batch_is_traced_to_its_program(monkeypatch):
    require("g++", "clang++-19")
    bodies = [
        ("agreed", "SAY(z + 1);"),
        ("wrong", "#ifdef __CUDACC__\nz++;\n#endif\nSAY(z);"),
        ("refused", "#ifdef __CUDACC__\nmissing();\n#endif"),
        ("invalid", "missing();"),
        ("disputed", "#if defined __CUDACC__ || defined __clang__\nz++;\n#endif\nSAY(z);"),
    ]
    monkeypatch.setattr(
        "cxx.generator.source.generate",
        lambda seed: (
            f"namespace p{seed} {{ __device__ void run(Log &log, int z) {{\n{bodies[seed][1]}\n}} }}"
        ),
    )
    assert [outcome.verdict for outcome in batch.try_seeds(range(len(bodies)))] == [
        verdict for verdict, _ in bodies
    ]
