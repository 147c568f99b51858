"""Inputs that kcc once got wrong. Each holds `// command: kcc ...`, and under it `// right: exit N, TEXT`."""

import re
import shlex
from pathlib import Path

import pytest
from harness import kcc, require

PAIR = re.compile(r"^// command: kcc (.*)\n// right: exit (\d)(?:, (.*))?$", re.MULTILINE)
CASES = sorted(path for path in Path(__file__).parent.glob("*/*") if path.suffix in (".k", ".cl", ".cu"))


@pytest.mark.parametrize("case", CASES, ids=[f"{case.parent.name}/{case.name}" for case in CASES])
def test_case(case):
    require("llvm")
    pairs = PAIR.findall(case.read_text())
    assert pairs
    for command, status, texts in pairs:
        result = kcc(*shlex.split(command), status=int(status), cwd=case.parent)
        assert any(text in result.stdout + result.stderr for text in texts.split(" or "))
