"""Packed structs have gcc's layout and values in every dialect, on every back end and in every tool."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from harness import ROOT, kcc, metadata, require, run_kernel
from layout.oracle import BYTES, DIALECTS, THREADS, assert_agrees_with_gcc, kernel_text

FIELDS = Path(__file__).parent / "packed_fields.h"
HEADER = "typedef struct __attribute__((packed)) { uchar tag; uint length; int values[2]; } header;\n"


@pytest.mark.parametrize("suffix", DIALECTS)
def test_packed_fields_agree_with_gcc(backend, suffix):
    assert_agrees_with_gcc(backend, FIELDS, suffix)


def test_halves_and_vectors_in_a_buffer_and_a_parameter(backend):
    source = """
    typedef struct __attribute__((packed)) { uchar tag; half gain; float4 colour; short2 pair; bool is_on; } sample;
    typedef struct __attribute__((packed)) { char bias; float scale; long steps[2]; } setting;
    const sample fallback = {1, 0.5f, {1, 2, 3, 4}, {5, 6}, true};
    kernel void adjust(sample *samples, setting given) {
        int me = threadIdx.x;
        samples[me].gain = samples[me].gain * given.scale + fallback.gain;
        samples[me].colour.zx = samples[me].colour.xy + fallback.colour.w;
        samples[me].colour[me & 3] += given.bias;
        samples[me].pair += (short)given.steps[me & 1];
        samples[me].is_on = !samples[me].is_on;
    }"""
    kind = np.dtype([("tag", "u1"), ("gain", "f2"), ("colour", "f4", 4), ("pair", "i2", 2), ("is_on", "?")])
    index = np.arange(37)
    samples = np.zeros(len(index), kind)
    samples["tag"], samples["gain"], samples["is_on"] = index, index, index % 3
    samples["colour"], samples["pair"] = index[:, None] * [1, 2, 3, 4], index[:, None] * [5, -6]
    expected = samples.copy()
    expected["gain"] = index * 2 + 0.5
    expected["colour"][:, [2, 0]] = samples["colour"][:, :2] + 4
    expected["colour"][index, index & 3] -= 3
    expected["pair"] += np.where(index & 1, 20, 10).astype("i2")[:, None]
    expected["is_on"] = ~samples["is_on"]
    result = run_kernel(backend, source, 1, len(index), {"samples": samples, "given": (-3, 2, 10, 20)})
    assert result["samples"].tobytes() == expected.tobytes()


def test_doubles(backend):
    if backend == "metal":
        pytest.skip("Metal has no double")
    source = """
    #pragma pack(4)
    typedef struct { int count; double mean; } entry;
    kernel void halve(global entry *entries) { entries[get_global_id(0)].mean /= 2; }"""
    entries = np.array([(index, index / 3) for index in range(21)], [("count", "i4"), ("mean", "f8")])
    result = run_kernel(backend, source, 1, len(entries), {"entries": entries}, suffix=".cl")["entries"]
    assert result.tolist() == [(index, index / 6) for index in range(21)]


def test_members_references_and_pointers_inside(backend):
    source = """
    struct counter {
        int total;
        __device__ counter &add(int amount) { total += amount; return *this; }
    };
    struct __attribute__((packed)) wrapped { char tag; counter inner; short row[2][2]; };
    struct __attribute__((packed)) view { char tag; int *target; };
    __device__ void twice(int &value) { value *= 2; }
    __global__ void members(wrapped *items, int *out) {
        __shared__ int totals[8];
        int me = threadIdx.x;
        wrapped &item = items[me];
        int &total = item.inner.add(me).add(1).total;
        twice(total);
        auto bump = [&] { total++; };
        bump();
        short (*rows)[2] = item.row;
        rows[1][me & 1] = 7;
        for (short &each : item.row[0])
            each = -me;
        view views[2] = {{1, &totals[me]}, {2, totals + me}};
        *views[me & 1].target = total;
        short copied[2][2];
        memcpy(&copied, &item.row, sizeof copied);
        copied[0][0]--;
        memcpy(&item.row, &copied, sizeof copied);
        short (&named)[2][2] = item.row;
        named[0][1] = [=] { return named[0][0]; }() + 1;
        memcpy(&out[me], &item.inner.total, sizeof(int));
        out[me] += totals[me];
    }"""
    kind = np.dtype([("tag", "i1"), ("total", "i4"), ("row", "i2", 4)])
    items = np.array([(me, 100, [0] * 4) for me in range(8)], kind)
    expected = np.array(
        [(me, 203 + 2 * me, [-me - 1, -me, 7 * (~me & 1), 7 * (me & 1)]) for me in range(8)], kind
    )
    result = run_kernel(backend, source, 1, 8, {"items": items, "out": np.zeros(8, "i4")}, suffix=".cu")
    assert result["items"].tobytes() == expected.tobytes()
    assert result["out"].tolist() == (2 * expected["total"]).tolist()


def test_unions_and_nested_packing_in_initializers(backend):
    source = """
    #pragma pack(2)
    typedef struct { char tag; int count; } inner;
    #pragma pack()
    typedef union __attribute__((packed)) { char small; int values[2]; float3 point; } choice;
    typedef struct __attribute__((packed)) { char tag; inner nested[2]; choice either; } outer;
    const outer table[2] = {{1, {{2, 3}, {4, 5}}, {.values = {6, 7}}}, {8}};
    const inner plain[2] = {{1, 20}, {2, 30}};
    kernel void read(int *out, int one) {
        const outer own = {1, {{2, 10 * one}, plain[one]}, {.values = {one, 40}}};
        outer copies[2] = {own, table[one - 1]};
        int me = threadIdx.x;
        out[me] = copies[me].nested[0].count + copies[me].nested[one].count + copies[me].either.values[one];
    }"""
    assert run_kernel(backend, source, 1, 2, {"out": np.zeros(2, "i4"), "one": 1})["out"].tolist() == [80, 15]


def test_an_atomic_works_where_packing_moves_nothing(backend):
    source = """
    typedef struct __attribute__((packed)) { int first, second; } tally;
    kernel void count(tally *total) {
        shared char odd[3];
        shared tally own = {0};
        odd[threadIdx.x] = 2;
        atomic_add(&own.second, odd[threadIdx.x]);
        barrier();
        atomic_add(&total->second, own.second);
    }"""
    total = np.zeros(1, [("first", "i4"), ("second", "i4")])
    assert run_kernel(backend, source, 1, 3, {"total": total})["total"].tolist() == [(0, 18)]


@pytest.mark.parametrize("target", ["&h->length", "(uint *)h->values + 1"])
def test_an_atomic_on_a_moved_field_is_refused(target):
    source = (
        HEADER + f"void add(uint *p) {{ atomic_add(p, 1); }}\nkernel void k(header *h) {{ add({target}); }}"
    )
    errors = kcc("check", "-", stdin=source, status=1).stderr
    assert ":2:" in errors and "packed struct" in errors and "[unsupported]" in errors


def test_the_sanitizer_still_finds_a_misaligned_cast():
    source = HEADER + "kernel void k(header *h, uchar *raw) { h->length = *(uint *)(raw + 1); }"
    arguments = ["--sanitize", "--grid=1", "--block=1", "h=zeros:1", "raw=zeros:8"]
    errors = kcc("run", "-", *arguments, stdin=source, status=1).stderr
    assert errors.count("[misaligned]") == 1 and "raw[1]" in errors


@pytest.mark.parametrize(("neighbour", "verdict"), [("tag", "proved"), ("length", "refuted")])
def test_the_prover_tells_neighbouring_fields_apart(neighbour, verdict):
    require("z3")
    source = f"""{HEADER}
    const header table = {{1, 31}};
    [[block(32)]] kernel void k() {{
        shared header staged[32];
        header own = {{1, threadIdx.x}};
        staged[own.length].length = 1;
        staged[table.length - threadIdx.x].{neighbour} = 2;
    }}"""
    report = json.loads(kcc("verify", "-", "--diagnostics=json", stdin=source, status=None).stdout)
    assert report["kernels"][0]["verdict"] == verdict


def test_run_fills_and_prints_fields():
    source = HEADER + "kernel void k(header *h) { h[threadIdx.x].length += h[threadIdx.x].values[1]; }"
    printed = kcc("run", "-", "--sanitize", "--grid=1", "--block=2", "h=iota:2", stdin=source).stdout
    assert "(0 4 2 3) (4 12 6 7)" in printed


def test_metadata_gives_the_offsets():
    (layout,) = metadata("-", stdin=HEADER + "kernel void k(header *h) { h->tag = 1; }")["structs"]
    assert (layout["bytes"], layout["align"]) == (13, 1)
    assert [field["offset"] for field in layout["fields"]] == [0, 1, 5]


@pytest.mark.parametrize(("compiler", "language"), [("gcc", "c"), ("g++", "c++"), ("clang-19", "c")])
def test_the_host_header_asserts_the_same_layout(compiler, language, tmp_path):
    require("llvm", compiler)
    (tmp_path / "k.k").write_text(kernel_text(FIELDS, ".k") + "kernel void k(holder *h) { h->tag = 1; }")
    kcc("-c", "k.k", "--kernel=k", "-o", "k.o", "--header=k.h", cwd=tmp_path)
    command = [compiler, "-x", language, "-Wall", "-Wextra", "-fsyntax-only", f"-I{ROOT}/include", "-"]
    result = subprocess.run(
        command, input='#include "k.h"', cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert (result.returncode, result.stderr) == (0, "")


def test_emitted_code_makes_no_misaligned_access(tmp_path):
    """A CPU forgives what a GPU traps on, so the emitted CUDA runs under GCC's alignment checks."""
    require("g++")
    shims = """
    #define __global__
    #define __device__
    #define __constant__
    #define __forceinline__
    #define __shared__ static
    #define __align__(bytes) alignas(bytes)
    struct alignas(16) float4 { float x, y, z, w; };
    struct alignas(4) short2 { short x, y; };
    struct { unsigned x; } threadIdx;
    """
    main = f"""
    alignas(16) unsigned char bytes[{BYTES}];
    long long out[{BYTES}];
    int main() {{ for (; threadIdx.x < {THREADS}; threadIdx.x++) judged(bytes, out, 1); }}"""
    emitted = kcc("-target=cuda", "-", stdin=kernel_text(FIELDS, ".k")).stdout
    (tmp_path / "host.cpp").write_text(shims + emitted + main)
    subprocess.run(["g++", "-w", "-fsanitize=alignment", "host.cpp", "-o", "host"], cwd=tmp_path, check=True)
    result = subprocess.run([tmp_path / "host"], capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (0, "")


def test_nvcc_is_silent(tmp_path):
    require("nvcc")
    (tmp_path / "k.cu").write_text(kcc("-target=cuda", "-", stdin=kernel_text(FIELDS, ".k")).stdout)
    result = subprocess.run(
        ["nvcc", "-ptx", "k.cu"], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert (result.returncode, result.stderr) == (0, "")
