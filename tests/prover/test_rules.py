"""kcc verify on what the source states: masks, fence flags, scopes and asynchronous copies."""

import json
import re

import pytest
from harness import kcc, require
from prover import rule_mutants
from prover.test_verify import assert_shows

CASES = [
    (path, name) for path in rule_mutants.FILES for name in re.findall(r"void (\w+)\(", path.read_text())
]
FAULTS = {"race": ("races", "race"), "divergence": ("divergence", "barrier-divergence")}
EXCHANGE = "s[threadIdx.x] = 1; __syncwarp(); out[threadIdx.x] = s[threadIdx.x & ~1];"
ASSUMPTIONS = [
    (
        "k",
        "kernel void k(int *out) { shared int s[1024]; s[threadIdx.x] = warp_sum(1); }",
        "multiple of 32 threads",
    ),
    (
        "cuda",
        "if (threadIdx.x < blockDim.x - 32) { __syncwarp(); } s[threadIdx.x] = 1;",
        "blockDim.x is a multiple of 32",
    ),
    ("cuda", "s[threadIdx.x] = __any_sync(__activemask(), 1);", "__activemask()"),
    ("cuda", "out[threadIdx.x] = s[out[0] & 7];", "no race on the global values"),
    (
        "opencl",
        "kernel void k(int flags) { local int s[1024]; s[get_local_id(0)] = 1; barrier(flags); s[get_local_id(0) ^ 1] = 2; }",
        "given at run time, is the strongest",
    ),
]


@pytest.fixture(autouse=True)
def needs_z3():
    require("z3")


def verify(dialect, source, *options, status=0):
    if "void k(" not in source:
        source = f"__global__ void k(int *out) {{ __shared__ int s[1024]; {source} }}"
    return kcc("verify", "-x", dialect, "-", "--timeout=120", *options, stdin=source, status=status)


@pytest.mark.parametrize(("path", "name"), CASES, ids=[name for _, name in CASES])
def test_the_name_gives_the_verdict(path, name):
    options = [f"--kernel={name}", rule_mutants.block_of(name), "--diagnostics=json", "--timeout=120"]
    (kernel,) = json.loads(kcc("verify", path, *options, status=None).stdout)["kernels"]
    expected = name.split("_")[0]
    if expected not in FAULTS:
        assert kernel["verdict"] == expected
        return
    key, fault = FAULTS[expected]
    assert kernel["verdict"] == kernel[key] == "refuted"
    assert_shows(next(found["command"] for found in kernel["witnesses"] if found["fault"] == fault), fault)


def test_no_faulty_mutant_is_proved():
    tally, unsound = rule_mutants.run(12, seed=1)
    assert not unsound
    assert sum(times for (_, *outcome), times in tally.items() if outcome == ["a fault", "refuted"]) >= 9


@pytest.mark.parametrize(("dialect", "source", "words"), ASSUMPTIONS)
def test_the_verdict_states_what_it_assumes(dialect, source, words):
    assert re.search(f"assuming that .*{re.escape(words)}", verify(dialect, source).stdout)
    (kernel,) = json.loads(verify(dialect, source, "--diagnostics=json").stdout)["kernels"]
    assert any(words in assumption for assumption in kernel["assumptions"])


def test_a_full_mask_holds_in_a_short_warp():
    output = verify("cuda", EXCHANGE).stdout
    assert "no wrong masks, at every block size" in output and "multiple of 32" not in output


def test_a_tile_does_not_widen_the_block():
    source = """#include <cooperative_groups.h>
    __global__ void k(int *out) {
        __shared__ int s[1024];
        s[threadIdx.x] = 1;
        cooperative_groups::tiled_partition<8>(cooperative_groups::this_thread_block()).sync();
        out[threadIdx.x] = s[threadIdx.x & ~7];
    }"""
    assert "assuming that blockDim.y is 1" in verify("cuda", source).stdout


def test_a_proof_does_not_claim_global_memory():
    source = """kernel void k(global int *out) {
        local int s[64];
        s[get_local_id(0)] = out[get_local_id(0)] = 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[63 - get_local_id(0)] = s[0];
    }"""
    assert (
        "proved: no races and no overruns in shared memory," in verify("opencl", source, "--block=64").stdout
    )


def test_a_replay_shows_only_the_fault_that_it_looks_for():
    source = "char c[4] = {}; out[0] = *(int *)c + (2147483647 + (int)threadIdx.x); s[0] = threadIdx.x;"
    errors = verify("cuda", source, "--block=2", status=1).stderr
    assert re.findall(r"\[([a-z-]+)\]$", errors, re.MULTILINE) == ["race"]


def test_part_of_a_block_may_not_start_its_copy():
    source = """kernel void k(global int *in) {
        local int s[64];
        event_t event = 0;
        if (get_local_id(0) < 32)
            event = async_work_group_copy(s, in, 64, 0);
        wait_group_events(1, &event);
    }"""
    assert "[barrier-divergence]" in verify("opencl", source, "--block=64", status=1).stderr
