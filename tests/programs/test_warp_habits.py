"""Programs that count on how a GPU happens to run its warps."""

from pathlib import Path


def test_they_get_the_results_of_a_gpu(build_program):
    assert build_program(Path(__file__).parent / "warp_habits.cu")().stdout == "done\n"
