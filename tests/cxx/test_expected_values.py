"""What each case of tests/cases/cxx expects of kcc is what a C++ compiler makes of the same source."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest
from harness import ROOT, require

CASES = sorted((ROOT / "tests/cases/cxx").iterdir())
PAIR = re.compile(r"^// command: kcc (.*)\n// right: exit 0(?:, (\w+) = (.*))?$", re.MULTILINE)
KERNEL = re.compile(r"(?:__global__|kernel) void (\w+)\(([^)]*)\)")
NEEDS_TOOLKIT = re.compile(r"<cuda\w*\.h>|<<<|\b__[a-z]+\(")  # its headers, a launch or an intrinsic
GXX = ["g++", "-std=c++17", "-x", "c++", "-include", Path(__file__).with_name("host.h")]


def run(*command, stdin=None):
    result = subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    return result.stdout


def launcher(source, words, printed):
    """A main() that does as `kcc run` does with these words, and prints one buffer."""
    values = dict(word.split("=") for word in words if "=" in word)
    assert values["--grid"] == "1"
    ((kernel, parameters),) = KERNEL.findall(source)
    lines, names = [], []
    for kind, star, name in re.findall(r"([^,*]+?) *(\*?)(\w+)(?:,|$)", parameters):
        if values[name].startswith("zeros:"):
            lines.append(f"{kind} {name}[{values[name].removeprefix('zeros:')}] = {{}};")
        else:
            lines.append(f"{kind} {name}{'[]' if star else ''} = {{{values[name]}}};")
        names.append(name)
    lines.append(f"for (; threadIdx.x < {values['--block']}; threadIdx.x++) {kernel}({', '.join(names)});")
    lines.append(f'for (auto item : {printed}) __builtin_printf("%.17g ", double(item));')
    return "\n".join(["int main() {", *lines, "}"])


@pytest.mark.parametrize("case", CASES, ids=[case.name for case in CASES])
def test_a_real_compiler_gives_what_the_case_expects(case, tmp_path):
    source = case.read_text()
    pairs = PAIR.findall(source)
    assert pairs
    for command, printed, expected in pairs:
        verb, _, *words = shlex.split(command)
        if verb == "check" and NEEDS_TOOLKIT.search(source):
            require("nvcc")
            run("nvcc", "-std=c++17", "-ptx", case, "-o", tmp_path / "case.ptx")
            continue
        require("g++")
        if verb == "check":
            run(*GXX, "-fsyntax-only", case)
            continue
        dialect = ["-DIS_OPENCL"] if case.suffix == ".cl" else []
        compiler = ["clang++-19" if "g++ 12 does not" in source else "g++", *GXX[1:]]
        require(compiler[0])
        run(
            *compiler, *dialect, "-", "-o", tmp_path / "case", stdin=source + launcher(source, words, printed)
        )
        assert run(tmp_path / "case").split() == expected.split()
