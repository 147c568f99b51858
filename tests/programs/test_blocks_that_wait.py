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
