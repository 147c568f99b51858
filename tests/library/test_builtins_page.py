"""docs/builtins.md lists exactly the functions that the catalog has."""

import re

from harness import ROOT, kcc

PAGE = (ROOT / "docs/builtins.md").read_text()


def test_every_row_is_listed():
    rows = "".join(path.read_text() for path in (ROOT / "parser/library").glob("*.c"))
    names = re.findall(r'^ *\{"(\w+)", +"\w\(', rows, re.MULTILINE)
    names += re.findall(r'^BUILTIN\(\w+, +"(\w+)"', (ROOT / "ir/builtins.def").read_text(), re.MULTILINE)
    assert len(names) > 300
    assert [name for name in names if f"`{name}`" not in PAGE and not name.startswith("__kcc_")] == []


def test_every_listed_function_exists():
    for heading, dialect, kernel in (
        ("`.k`", "k", "kernel"),
        ("OpenCL C", "opencl", "kernel"),
        ("CUDA", "cuda", "__global__"),
    ):
        section = PAGE.split(f"\n## {heading}\n")[1].split("\n##")[0]
        names = re.findall(r"`(\w+)`", "".join(re.findall(r"^\|.*\| (.*)", section, re.MULTILINE)))
        assert names
        for first in range(0, len(names), 40):
            batch = names[first : first + 40]
            calls = "".join(f"{name}(1, 2, 3, 4, 5, 6);\n" for name in batch)
            errors = kcc(
                "check", "-x", dialect, "-", stdin=f"{kernel} void k() {{\n{calls}}}", status=1
            ).stderr
            assert [name for name in batch if f"'{name}' takes" not in errors and name != "printf"] == []
