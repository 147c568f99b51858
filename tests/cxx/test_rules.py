"""One rule of C++ to a program, with g++ as the judge.

A file of rules/ holds many programs. Each starts with a line `//// name` and defines `int test(int z)`, which
is called with 0. `//// name refused` marks one that kcc must refuse as unsupported.
"""

import re
import subprocess
from pathlib import Path

import pytest
from harness import is_available, kcc, require

PROGRAM = re.compile(r"^//// (\w+)( refused)?\n(.*?)(?=^////|\Z)", re.DOTALL | re.MULTILINE)
PROGRAMS = {
    f"{path.stem}/{name}": (source, bool(refused))
    for path in sorted(Path(__file__).with_name("rules").iterdir())
    for name, refused, source in PROGRAM.findall(path.read_text())
}
NAMES = (
    "algorithm array cmath cstddef cstdint cstring functional initializer_list iterator limits new numeric"
)
HEADERS = "".join(f"#include <{name}>\n" for name in [*NAMES.split(), "tuple", "type_traits", "utility"])


def value_under_gxx(source, folder):
    """Most programs need no header, and the headers are most of g++'s time."""
    main = '\nint main() { __builtin_printf("%d", test(0)); }'
    for headers in ("", HEADERS)["std::" in source :]:
        command = ["g++", "-std=c++17", "-w", "-x", "c++", "-", "-o", folder / "host"]
        built = subprocess.run(
            command, input=headers + source + main, capture_output=True, text=True, check=False
        )
        if built.returncode == 0:
            return subprocess.run([folder / "host"], capture_output=True, text=True, check=True).stdout
    pytest.fail(built.stderr)


@pytest.mark.parametrize("name", PROGRAMS)
def test_kcc_computes_what_gxx_does_or_refuses(name, tmp_path):
    require("g++")
    source, is_refused = PROGRAMS[name]
    expected = value_under_gxx(source, tmp_path)
    path = tmp_path / "rule.cu"
    path.write_text(HEADERS + source + "\n__global__ void launch_test(int *o, int z) { *o = test(z); }\n")
    launch = ["--grid=1", "--block=1", "o=zeros:1", "z=0", "--print=o"]
    result = kcc("run", path, "-w", "--default-device", *launch, status=int(is_refused))
    if is_refused:
        assert "[unsupported]" in result.stderr
    else:
        assert result.stdout.split() == ["o", "=", expected], result.stderr
        if is_available("cuda"):
            assert (
                kcc("run", path, "-w", "--default-device", "--device=cuda", *launch).stdout == result.stdout
            )
