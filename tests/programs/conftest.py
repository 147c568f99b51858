"""Fixtures that build whole CUDA programs with kcc-nvcc, and run them.

A build costs a run of the host compiler, so a module should build one program with many cases in it:

    @pytest.fixture(scope="module")
    def program(build_program):
        return build_program(Path(__file__).parent / "cases.cu", "-lcublas")

    def test_overrun(program):
        assert "[out-of-bounds]" in program("overrun", device="sanitize", status=1).stderr
"""

from pathlib import Path

import pytest
from built_program import Program
from harness import BUILD, build_flags, kcc, require


@pytest.fixture(scope="session")
def nvcc():
    """Runs kcc-nvcc as harness.kcc() runs kcc."""
    require("g++", "llvm")
    # A program must link the sanitizers of our own build.
    flags = [f"-Xcompiler={flag}".replace(",", r"\,") for flag in build_flags()]

    def run(*arguments, program=BUILD / "kcc-nvcc", **how):
        exceptions = [
            word for word in arguments if "-fno-sanitize" in str(word)
        ]  # They must come last to count.
        return kcc(*arguments, *flags, *exceptions, program=program, **how)

    return run


@pytest.fixture(scope="session")
def build_program(nvcc, tmp_path_factory):
    """Builds in a new folder. `source` is a Path, the text of main.cu, or a dictionary of names and texts."""

    def build(source, *options, **how):
        folder = tmp_path_factory.mktemp("program")
        files = {} if isinstance(source, Path) else {"main.cu": source} if isinstance(source, str) else source
        for name, text in files.items():
            (folder / name).write_text(text)
        inputs = [name for name in files if name.endswith((".cu", ".c", ".cpp"))] or [source]
        return Program(folder / "app", nvcc(*inputs, *options, "-o", "app", cwd=folder, **how).stderr)

    return build
