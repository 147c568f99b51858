"""A quick batch of random CUDA kernels with masks, and checks of the oracle that judges them."""

import pytest
from harness import require

from differential.shrink import shrink
from differential.warps import oracle
from differential.warps.code import Code
from differential.warps.compare import NEEDS, fails_alike, faults
from differential.warps.program import generate

# Each back end gets seeds of its own, as many as its compiler's speed allows.
SEEDS = {
    "interpreter": range(100, 130),
    "cpu": range(6),
    "cpu-baseline": range(6, 8),
    "cpu-debug": range(8, 14),
    "opencl": range(2, 4),
    "opencl-reread": range(30, 38),
    "oclgrind": range(14, 17),
    "metal": range(17, 21),
    "cuda": range(21, 27),
    "nvcc": range(27, 29),
}


@pytest.mark.parametrize("name", SEEDS)
def test_random_kernels_agree_with_the_oracle(name):
    require(*NEEDS[name])
    for seed in SEEDS[name]:
        program = generate(seed, 1 if name == "opencl" else 2)
        assert faults(program, [name]) == {name: None}, program.source()


def test_a_seed_always_gives_the_same_program():
    assert generate(7, 2).source() == generate(7, 2).source() != generate(8, 2).source()


def test_the_kernels_reach_every_operation():
    text = "".join(generate(seed, 2).source() for seed in range(200))
    calls = [f"__{name}(" for name in vars(oracle.Thread) if "sync" in name and name != "memcpy_async"]
    calls += [f".{name}(" for name in "shfl shfl_up shfl_down shfl_xor any all ballot match_any sync".split()]
    others = "__activemask coalesced_threads binary_partition labeled_partition cg::thread_group cg::reduce"
    others += " inclusive_scan __pipeline_wait_prior(2) switch default: break; continue; return; undeclared"
    assert [word for word in calls + others.split() if word not in text] == []


def test_the_oracle_counts_only_the_lanes_that_exist_and_have_not_left():
    sums = []

    def thread(me):
        if me.number != 33:
            sums.append((yield from me.reduce_add_sync(0xFFFFFFFF, me.number)))

    oracle.run_block([thread(oracle.Thread(number)) for number in range(35)])
    assert sums == [sum(range(32))] * 32 + [32 + 34] * 2


@pytest.mark.parametrize(
    ("statement", "problem"),
    [
        ("yield from me.syncwarp(1)", "not in its own mask"),
        ("yield from (me.syncwarp() if me.lane else me.syncthreads())", "never comes"),
        ("yield from (me.syncthreads() if me.lane else ())", "misses a barrier"),
        ("bool((yield from me.shfl_down_sync(3, 1, 1)) + 1)", "unset value"),
        (
            "me.memcpy_async(staged, 0, [5], 0, 4); me.commit(); me.wait_prior(1); yield bool(staged[0])",
            "unset",
        ),
    ],
)
def test_the_oracle_refuses_an_illegal_kernel(statement, problem):
    text = f"def generated(me, block, row, out, board, words, cells, staged): {statement}"
    with pytest.raises(oracle.IllegalKernelError, match=problem):
        oracle.run(text, (1, 1), 2, 1, {"out": [], "boards": [], "words": []})


def test_shrinking_keeps_a_wrong_result_and_little_else():
    program = generate(3, 2)
    whole = program.source()
    bodies = program.tree.children[1].children[1]
    bodies.children.insert(0, Code("sum += 12345;", "sum += 1"))
    small = shrink(program, fails_alike(program, "interpreter", "wrong result"))
    assert "12345" in small
    assert len(small) < len(whole) / 3
