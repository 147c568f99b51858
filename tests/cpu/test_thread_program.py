"""The thread program's printer, its validator and its evaluator."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from harness import kcc, require
from safety_conditions import build_mutants

STAGES = ["threads", "inductions", "rows", "adjacent", "lockstep", "fission", "outputs", "regions", "cells"]
SUMS = """kernel void sums(const float *in, float *out, int n) {
    float sum = 0;
    for (int i = 0; i < n; i++) {
        if (threadIdx.x < 8) sum += in[i];
        barrier();
    }
    out[threadIdx.x] = sum;
}"""
TRANSLATED = """// after threads
kernel sums
    loop
        %0 = float carried 0, %1    ; varies x
        %2 = int carried 0, %3
        %4 = bool < %2, argument2    ; never wraps
        %5 = bool not %4    ; never wraps
        leave %5
        %6 = bool < threadIdx.x, 8    ; varies x, never wraps
        if %6    ; varies x
            %7 = ulong convert %2
            %8 = ulong * %7, 4
            %9 = ulong + argument0, %8
            %10 = float load global %9
            %11 = float + %0, %10    ; varies x
        %1 = float merge %11, %0    ; varies x
        barrier
        %3 = int + %2, 1
    %12 = float result %0    ; varies x
    %13 = ulong convert threadIdx.x    ; varies x, 0..15, never wraps
    %14 = ulong * %13, 4    ; varies x, 0..60, never wraps
    %15 = ulong + argument1, %14    ; varies x
    store global %15, %12    ; varies x
"""
SQUARES = """kernel void squares(uint *data) {
    uint x = data[threadIdx.x];
    if (x) x = x * x + data[32];
    data[threadIdx.x] = x;
}"""


@pytest.fixture(autouse=True)
def needs_llvm():
    require("llvm", "x86-64")


def dump(source, stage):
    """With the nodes numbered afresh, since their serials also count those that were folded away."""
    text = kcc("-target=llvm", "-", "-w", "--block=16", f"--dump-ir={stage}", stdin=source).stdout
    numbers = {}
    return re.sub(r"%\d+", lambda name: f"%{numbers.setdefault(name[0], len(numbers))}", text)


def test_the_program_as_translated():
    assert dump(SUMS, "threads") == TRANSLATED


def test_a_sum_that_crosses_a_barrier_is_updated_in_one_cell():
    text = dump(SUMS, "cells")
    assert len(set(re.findall(r"\bcell\d+", text))) == 1 and text.count("save cell") == 2
    assert "cell" not in dump(SUMS, "outputs")


def test_all_stages_are_printed_in_order():
    assert re.findall(r"^// after (.*)", dump(SUMS, "all"), re.MULTILINE)[-len(STAGES) :] == STAGES


def test_only_the_cpu_target_has_these_stages():
    message = kcc("-target=cuda", "-", "--dump-ir=cells", stdin=SUMS, status=2).stderr
    assert "only -target=llvm has the stage 'cells'" in message


@pytest.fixture(scope="module")
def sabotaged(tmp_path_factory):
    require("llvm", "x86-64", "cc")
    folder = tmp_path_factory.mktemp("sabotaged")
    build_mutants(folder, Path(__file__).with_name("saboteur.c").read_text())
    return folder


@pytest.mark.parametrize(
    "program, sabotage, message",
    [
        ("kcc", "type", r"invalid thread program after outputs: .*operands_are.* = uint \*"),
        ("kcc", "order", r"invalid thread program after outputs: .*is_visible.* = uint \*"),
        ("kcc", "scope", r"invalid thread program after outputs: .*is_visible.* store"),
        ("kcc-stages", "operation", r"after stage 'outputs', data\[0\] is wrong"),
        ("kcc-stages", "range", r"after stage 'outputs', .*range.* = uint \*"),
        ("kcc-stages", "axes", r"after stage 'outputs', .*differs.* = uint \*"),
        ("kcc-stages", "wrapping", r"after stage 'outputs', .*wraps.* = uint \*"),
        ("kcc-stages", "address", r"after stage 'outputs', .*out of bounds.* store"),
    ],
)
def test_the_stage_that_damages_the_program_is_named(sabotaged, program, sabotage, message):
    def run(**environment):
        command = [sabotaged / program, "run", "-", "--grid=1", "--block=16", "data=100000,7:33"]
        environment = {**os.environ, "KCC_VALIDATE_IR": "1", **environment}
        return subprocess.run(
            command, input=SQUARES, env=environment, text=True, capture_output=True, check=False
        )

    assert run().returncode == 0
    result = run(KCC_SABOTAGE=sabotage)
    assert result.returncode != 0 and re.search(message, result.stderr), result.stderr
