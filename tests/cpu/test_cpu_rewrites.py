"""Each rewrite that is made for speed takes place where it should, and changes no result."""

import re

import numpy as np
import pytest
from harness import kcc, require, run_kernel
from launches import Launch
from test_cpu_execution import WIDTHS, agrees_with_interpreter

NUMBERS = np.random.default_rng(1).integers(-99, 99, 4096, np.int32)


def program(source, block, stage):
    require("llvm", "x86-64")
    return kcc("-target=llvm", "-", f"--block={block}", f"--dump-ir={stage}", stdin=source).stdout


def rewrites(source, block):
    require("llvm", "x86-64")
    return Launch(source, 1, block, {}).rewrites("cpu-avx2")


@pytest.mark.parametrize("backend", WIDTHS)
@pytest.mark.parametrize("block", [64, 24])
def test_butterflies_at_every_distance(backend, block):
    source = """
    kernel void butterflies(int *data) {
        shared int s[256];
        int t = threadIdx.x;
        for (int i = t; i < 256; i += blockDim.x) s[i] = data[i];
        for (int distance = 64; distance; distance /= 2) {
            barrier();
            int low = 2 * t - (t & (distance - 1)), a = s[low], b = s[low + distance];
            if (a > b) { s[low] = b + distance; s[low + distance] = a; }
        }
        for (uint level = 0; level < 6; level++) {
            barrier();
            int partner = s[(t >> level << level) ^ (1 << level)];
            barrier();
            s[t] += partner;
        }
        for (int step = 1; step < 7; step++) {
            barrier();
            s[t / step * 2 * step + t % step] -= t;
        }
        barrier();
        for (int i = t; i < 256; i += blockDim.x) data[i] = s[i];
    }"""
    assert rewrites(source, block)["butterfly"] == 3
    agrees_with_interpreter([backend], source, 1, block, {"data": NUMBERS[:256]})


@pytest.mark.parametrize("backend", WIDTHS)
@pytest.mark.parametrize("first, end", [(0, 0), (5, 2), (1, 4), (0, 4), (3, 38)])
def test_rows_are_read_in_fours(backend, first, end):
    source = """
    kernel void rows(const int *in, int *out, int first, int end) {
        int a = 1, b = 2, j;
        for (j = first; j < end; j++) {
            int next = (b ^ in[(int)threadIdx.x * end + j]) + j;
            b = a;
            a = next;
        }
        out[threadIdx.x] = a * 3 + b + j;
    }"""
    assert "int load x4 global" in program(source, 40, "adjacent")
    arguments = {"in": NUMBERS, "out": NUMBERS[:40], "first": first, "end": end}
    agrees_with_interpreter([backend], source, 1, 40, arguments)


def test_merged_stores_leave_one_node_for_each_group():
    source = """
    kernel void pairs(int2 *out) {
        shared int2 copy[32];
        int t = threadIdx.x;
        out[t].x = t; copy[t].x = t; out[t].y = -t; copy[t].y = 1;
        barrier();
        out[32 + t].x = copy[31 - t].x;
    }"""
    text = program(source, 32, "adjacent")
    assert re.findall(r"store (x2 )?(\w+)", text) == [("x2 ", "global"), ("x2 ", "shared"), ("", "global")]
    assert "bitcast" not in text


@pytest.mark.parametrize("backend", WIDTHS)
@pytest.mark.parametrize("trips", [0, 9])
def test_a_loop_with_many_sums_is_split(backend, trips):
    source = """
    kernel void patch(const int *in, int *out, int trips) {
        int sums[5][4] = {{7}}, t = threadIdx.x, k;
        for (k = 0; k < trips; k++)
            for (int i = 0; i < 5; i++)
                for (int j = 0; j < 4; j++)
                    sums[i][j] += in[k * 5 + i] * in[k * 128 + 32 * j + t] + (i == 4 && j == 3 ? sums[0][0] : 0);
        for (int i = 0; i < 20; i++) out[i * 32 + t] = sums[i / 4][i % 4] + k;
    }"""
    assert [program(source, 32, stage).count(" loop\n") for stage in ("lockstep", "fission")] == [1, 3]
    agrees_with_interpreter([backend], source, 1, 32, {"in": NUMBERS, "out": NUMBERS[:640], "trips": trips})


@pytest.mark.parametrize("backend", WIDTHS)
@pytest.mark.parametrize(
    "name, dtype", [("char", np.int8), ("uchar", np.uint8), ("ushort", np.uint16), ("uint", np.uint32)]
)
def test_a_conditional_swap_is_a_minimum_and_a_maximum(backend, name, dtype):
    source = f"""
    kernel void order({name} *data) {{
        {name} *p = data + threadIdx.x, a = p[0], b = p[64], c = p[128];
        if (a > b) {{ {name} kept = a; a = b; b = kept; }}
        if (c <= b) {{ {name} kept = c; c = b; b = kept; }}
        p[0] = a >= c ? a : c; p[64] = min(a, b); p[128] = (signed char)b < (uchar)c ? b : c;
    }}"""
    assert re.search(rf"= {name} MAX", program(source, 32, "threads"))
    agrees_with_interpreter([backend], source, 1, 64, {"data": NUMBERS[:192].astype(dtype)})


@pytest.mark.parametrize("shift", [0, 1])
def test_stores_that_bypass_the_cache(shift, tmp_path):
    source = """
    kernel void fill(const char *ballast, int *out, int2 *pairs, int shift) {
        int i = globalIdx.x;
        if (i != 70) out[i + shift] = i;
        pairs[i] = (int2){i, -i};
    }"""
    assert (
        program(source, 64, "outputs").count(" output global") == 2 and rewrites(source, 64)["bypass-cache"]
    )
    arguments = [f"ballast=zeros:{65 << 20}", "out=zeros:257", "pairs=zeros:256", f"shift={shift}"]
    saves = [f"--save={name}:{tmp_path}/{name}.npy" for name in ("out", "pairs")]
    kcc("run", "-", "--grid=4", "--block=64", *arguments, *saves, stdin=source)
    numbers = np.arange(256)
    assert (
        np.load(tmp_path / "out.npy")[shift:][:256].tolist() == np.where(numbers == 70, 0, numbers).tolist()
    )
    assert (
        np.load(tmp_path / "pairs.npy").ravel().tolist() == np.stack([numbers, -numbers], 1).ravel().tolist()
    )


@pytest.mark.parametrize("backend", WIDTHS)
def test_fast_rsqrt_at_the_edges(backend):
    operands = np.array([0, np.inf, -1, np.nan, *np.geomspace(1e-37, 1e38, 60)], np.float32)
    source = "kernel void k(float *x) { x[threadIdx.x] = fast_rsqrt(x[threadIdx.x]); }"
    with np.errstate(all="ignore"):
        expected = 1 / np.sqrt(operands)
    np.testing.assert_allclose(run_kernel(backend, source, 1, 64, {"x": operands})["x"], expected, rtol=5e-7)


def test_a_wait_on_volatile_memory_is_kept():
    source = "kernel void k(volatile int *flag, int *out) { while (!*flag) {} *out = 1; }"
    assert re.search(r"loop .*\n.* = int load volatile global", program(source, 1, "cells"))


def test_only_a_repeated_load_runs_for_threads_that_skip_it(backend):
    source = """kernel void k(const int *keys, const int *places, int *out) {
        int t = threadIdx.x, far = places[t];
        out[t] = keys[t] < 5 || (keys[t] == 7 && t > 3);
        out[t] += far < 64 && keys[far] > 9 ? 2 : 0;
    }"""
    t = np.arange(64, dtype="i4")
    keys, places = t % 11, np.where(t % 3, t, 2**31 - 1).astype("i4")
    out = run_kernel(backend, source, 1, 64, {"keys": keys, "places": places, "out": t})["out"]
    assert np.array_equal(out, ((keys < 5) | (keys == 7) & (t > 3)) + 2 * ((t % 3 > 0) & (keys > 9)))
