"""An object that an earlier kcc-nvcc wrote must still link, run and be checked."""

from harness import ROOT, require


def test_unit_version_1(build_program):
    require("x86-64")
    program = build_program(ROOT / "tests/fixtures/unit-1/frozen.o")
    for device in ("cpu", "sanitize"):
        assert program(device=device).stdout == "31 62 32 cudaSuccess\n"
