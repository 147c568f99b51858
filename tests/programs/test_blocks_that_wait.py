"""Cooperative launches, blocks that wait for each other by hand, and the clock."""

from pathlib import Path

import pytest

SOURCE = Path(__file__).parent / "blocks_that_wait.cu"


@pytest.fixture(scope="module", params=["", "-G"])
def program(build_program, request):
    return build_program(SOURCE, *request.param.split())


@pytest.mark.parametrize(
    ("case", "least", "greatest"),
    [
        ("cooperative", 20, 20),
        ("exit", 1, 20),
        ("by-hand", 20, 20),
        ("by-maximum", 20, 20),
        ("chain", 1, 4096),
        ("clock", 1, 1),
    ],
)
def test_the_launch_ends(program, case, least, greatest):
    assert program(case).stdout == f"{least} {greatest}\n"


@pytest.mark.parametrize(
    ("case", "condition"), [("assert", "blockIdx.x != failer"), ("ordinary", "needs a cooperative launch")]
)
def test_a_failure_ends_the_blocks_that_wait(program, case, condition):
    result = program(case)
    assert result.stdout == "cudaErrorAssert\n"
    assert condition in result.stderr


def test_a_wait_for_another_block_gets_no_warning(program):
    assert program.messages == ""


@pytest.mark.parametrize("device", ["sanitize", "profile"])
@pytest.mark.parametrize("sample", [{}, {"KCC_SAMPLE_BLOCKS": "4"}])
def test_the_interpreter_suspends_a_block_that_waits(program, device, sample):
    result = program("backwards", 0, device=device, env=sample)
    assert result.stdout == "1 12\n"
    assert "error:" not in result.stderr
    assert "warning:" not in result.stderr


@pytest.mark.parametrize(
    ("flaw", "words"),
    [
        (1, "thread 0 of block 10 reads 'cells[11]' while thread 0 of block 11 writes it"),
        (2, "thread 0 of block 10 reads 'flags[767]' while thread 63"),
        (3, "reads 'steps[63]' while thread 63"),
        (4, "thread 0 of block 0 writes 'cells[1]' while thread 0 of block 1 reads it"),
        (5, "the loop changes nothing"),
        (6, "the blocks have waited for 2000000 steps in all"),
    ],
)
def test_a_suspension_hides_no_fault(program, flaw, words):
    result = program("backwards", flaw, device="sanitize", env={"KCC_MAX_STEPS": "2000000"}, status=1)
    assert words in result.stderr
    assert ("[step-limit]" in result.stderr) == (flaw >= 5)


@pytest.mark.parametrize("program", [""], indirect=True)
def test_the_sanitizer_passes_a_grid_barrier_made_by_hand(program):
    result = program("by-hand", device="sanitize")
    assert result.stdout == "20 20\n"
    assert "error:" not in result.stderr
