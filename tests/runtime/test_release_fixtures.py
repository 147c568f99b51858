"""What earlier releases wrote must still work."""

import json
import re

import pytest
from harness import BESIDE_DRIVERS, ROOT, metadata, require
from installation import call

FORMAT_1 = ROOT / "tests/fixtures/format-1"
FORMAT_2 = ROOT / "tests/fixtures/format-2"


def restricted(new, old):
    """`new` without the keys that have been added since `old`."""
    if isinstance(old, dict):
        return {key: restricted(new[key], old[key]) for key in old}
    if isinstance(old, list):
        return [restricted(*pair) for pair in zip(new, old, strict=True)]
    return new


@pytest.mark.parametrize(
    ("file", "target"),
    [
        ("metal.block", "metal"),
        ("frozen.metal", "metal"),
        *(("frozen.o", each) for each in ("llvm", "cuda", "opencl")),
    ],
)
def test_old_metadata_reads_as_it_did(file, target):
    recorded = json.loads((FORMAT_1 / f"{target}.json").read_text())
    assert restricted(metadata(FORMAT_1 / file, f"-target={target}"), recorded) == recorded


@pytest.fixture(scope="module")
def old_host(installed, tmp_path_factory):
    require("x86-64", "llvm")
    output = tmp_path_factory.mktemp("format-1") / "host"
    return installed.link(output, FORMAT_1 / "host.c", FORMAT_1 / "frozen.o", package="kcc-compiler")


@pytest.mark.parametrize("device", ["cpu", "opencl", "cuda"])
def test_an_old_object_and_host_still_run(old_host, device):
    require(*([] if device == "cpu" else [device]))
    assert call(old_host, env={"KCC_DEVICE": device, **BESIDE_DRIVERS}).stdout == "mirrored 1\n"


def test_the_sources_in_an_old_object_still_compile(installed, tmp_path):
    require("x86-64", "z3")
    host = installed.link(
        tmp_path / "host", FORMAT_2 / "host.c", FORMAT_2 / "frozen.o", package="kcc-compiler"
    )
    assert call(host, env={"KCC_DEVICE": ""}, cwd=tmp_path).stdout.splitlines() == [
        "status 0, last 8",
        "status 0, last 8",
        "status 9, last 0",
        "frozen.k:6:24 error out-of-bounds",
        "verify 0",
        "report 0",
    ]
    assert metadata(FORMAT_2 / "frozen.o")["kernels"][0]["name"] == "slide"


def test_some_fixture_calls_each_public_function():
    def calls(pattern):
        return {
            name for path in ROOT.glob(pattern) for name in re.findall(r"\b(kcc_\w+)\(", path.read_text())
        }

    assert calls("include/kcc/runtime.h") | calls("include/kcc/compiler.h") == calls(
        "tests/fixtures/*/host.c"
    )
