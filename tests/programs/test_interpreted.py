"""What the interpreter does only for whole programs: threads that exit, grid-wide barriers and the clock."""

from pathlib import Path

import pytest

SOURCE = Path(__file__).with_name("interpreted.cu")
BLOCKS, THREADS = 6, 64
SIZE = BLOCKS * THREADS


@pytest.fixture(scope="module")
def program(build_program):
    return build_program(SOURCE)


def place(comment):
    lines = SOURCE.read_text().splitlines()
    (number,) = [number for number, line in enumerate(lines, 1) if line.endswith(f"// {comment}")]
    return f"interpreted.cu:{number}:"


def line_at(stderr, comment):
    return next(line for line in stderr.splitlines() if place(comment) in line)


def checksum(values):
    return f"{sum(value * number for number, value in enumerate(values, 1))}\n"


@pytest.mark.parametrize(
    ("how", "value"),
    [
        (0, lambda t: 63 - t + 40 if t < 40 else 0),
        (1, lambda t: 1000 if t < 24 else 63 - t if t < 40 else 0),
        (2, lambda t: 1 if t else sum(range(THREADS))),
    ],
)
def test_a_barrier_does_not_wait_for_threads_that_exit(program, how, value):
    result = program("leaving", how, device="sanitize")
    assert result.stdout == checksum(value(i % THREADS) for i in range(SIZE))
    assert "error:" not in result.stderr


@pytest.mark.parametrize(
    ("how", "missed", "later"),
    [(3, "missed, and then another", "the other"), (4, "missed, and then a read", "the read")],
)
def test_a_thread_that_does_not_just_exit_has_diverged(program, how, missed, later):
    stderr = program("leaving", how, device="sanitize", status=1).stderr
    assert "thread 40 does not reach with it [barrier-divergence]" in line_at(stderr, missed)
    assert "thread 40 does not just exit" in line_at(stderr, later)


@pytest.mark.parametrize("device", ["sanitize", "profile"])
def test_a_grid_barrier_orders_all_the_blocks(program, device):
    g, own = list(range(SIZE)), [list(range(SIZE)), [0] * SIZE]
    for trip in range(3):
        own[trip & 1] = [value + g[(i + THREADS) % SIZE] for i, value in enumerate(own[trip & 1])]
        g = [value + (i ^ 63) for i, value in enumerate(own[trip & 1])]
    assert program("cooperative", 0, device=device).stdout == checksum(g)


@pytest.mark.parametrize(
    ("name", "how", "words"),
    [
        ("cooperative", 1, "thread 0 of block 1 writes 'g[64]' while thread 0 of block 0 reads it"),
        ("cooperative", 2, "block 0 waits at this grid.sync(), but block 4 has ended [barrier-divergence]"),
        ("cooperative", 3, "waits at this grid.sync(), which thread 9 does not reach with it"),
        ("ordinary", 0, "grid.sync() needs a cooperative launch"),
    ],
)
def test_faults_of_grid_barriers(program, name, how, words):
    assert words in program(name, how, device="sanitize", status=1).stderr


def test_a_wait_for_the_clock_ends_soon(program):
    result = program("waiting", 0, device="sanitize", env={"KCC_MAX_STEPS": "100000"})
    assert result.stdout == checksum([1] * THREADS)


@pytest.mark.parametrize("how", [0, 1])
def test_more_cores_change_nothing_even_after_a_finding(program, how):
    alone, many = (
        program("many", how, device="sanitize", status=1, env={"OMP_NUM_THREADS": n}) for n in "14"
    )
    assert (many.stdout, many.stderr) == (alone.stdout, alone.stderr)
    assert "thread 0 of block 3 reads 'g[192]' before" in line_at(many.stderr, "never written")
    assert ("[race]" in many.stderr) == (how == 1)
