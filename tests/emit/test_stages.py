"""Every stage of the pipeline can be dumped, and its result is validated, since the harness sets KCC_VALIDATE_IR."""

import re
from functools import cache
from pathlib import Path

import pytest
from harness import kcc

HERE = Path(__file__).resolve().parent
SOURCES = sorted([*HERE.parent.parent.glob("samples/*.k"), *HERE.glob("kernels/*.k")])
EMPTY = "kernel void k() {}"

COMMON = """parse expansion pointer-values host-variables address-spaces packing full-masks barriers spin-locks zeroing
            footprint memory-model warp-masks"""
STAGES = {
    "cuda": f"""{COMMON} refusals warps scratch count-parameters argument-slots entry-names lower limits
        restrict hoist-shared dynamic-area counts temporaries control-flow unused-helpers packed-fields vectors
        arithmetic copies initializers""".split(),
    "opencl": f"""{COMMON} refusals warps votes scratch count-parameters argument-slots entry-names lower limits
        restrict hoist-shared counts temporaries control-flow unused-helpers packed-fields vectors arithmetic
        index-casts struct-arguments copies padded-vectors initializers""".split(),
    "metal": f"""{COMMON} refusals warps votes scratch count-parameters argument-slots entry-names lower limits
        restrict hoist-shared counts temporaries control-flow unused-helpers packed-fields vectors arithmetic
        value-arguments index-arguments copies initializers""".split(),
    "llvm": f"{COMMON} rounds uniform-barriers lower limits".split(),
}


def dumps(target, *arguments, **options):
    """The text after each stage, in order. The CPU's own stages come once for each kernel."""
    text = kcc(f"-target={target}", "-w", "-fdouble=float", *arguments, **options).stdout
    parts = re.split(r"^// after (.*)\n", text, flags=re.MULTILINE)
    return list(zip(parts[1::2], parts[2::2], strict=True))


@cache
def stage_names():
    message = kcc("check", "-", "--dump-ir=nothing", stdin=EMPTY, status=2).stderr
    return re.search(r"--dump-ir takes all\|(\S+), not 'nothing'", message)[1].split("|")


@pytest.mark.parametrize("target", STAGES)
@pytest.mark.parametrize("source", SOURCES, ids=lambda path: path.stem)
def test_all_shows_every_stage_in_order(source, target):
    shown = dumps(target, source, "--dump-ir=all")
    names = [name for name, _ in shown]
    assert names[: len(STAGES[target])] == STAGES[target]
    of_thread_program = set(stage_names()) - set().union(*STAGES.values()) - {"rewrites"}
    assert set(names[len(STAGES[target]) :]) == (of_thread_program if target == "llvm" else set())
    assert all(text.strip() for _, text in shown)


@pytest.mark.parametrize("target", STAGES)
def test_each_stage_alone_gives_its_part_of_all(target):
    source = HERE / "kernels" / "warps.k"
    for name, text in dumps(target, source, "--dump-ir=all")[: len(STAGES[target])]:
        assert dumps(target, source, f"--dump-ir={name}") == [(name, text)]
    assert dumps(target, source, "--dump-ir") == dumps(target, source, "--dump-ir=lower")


def test_no_two_stages_share_a_name():
    assert len(set(stage_names())) == len(stage_names())


@pytest.mark.parametrize(
    ("target", "stage", "owners"),
    [
        ("cuda", "votes", "opencl|metal"),
        ("opencl", "dynamic-area", "cuda"),
        ("llvm", "temporaries", "cuda|opencl|metal"),
        ("metal", "uniform-barriers", "llvm"),
        ("metal", "rewrites", "llvm"),
    ],
)
def test_a_stage_that_the_target_does_not_run_is_a_usage_error(target, stage, owners):
    result = kcc(f"-target={target}", "-", f"--dump-ir={stage}", stdin=EMPTY, status=2)
    assert f"only -target={owners} has the stage '{stage}'" in result.stderr and not result.stdout


PACKED = "typedef struct __attribute__((packed)) { char c; int i; } P;"
UNION = "typedef union { int i; float f; } U;"

# The target, the stage, a source, and text that the stage is the first to put in the dump.
CHANGES = [
    ("opencl", "warps", "kernel void k(int *x) { x[0] = warp_sum(x[1]); }", "warp_scratch"),
    ("metal", "votes", "kernel void k(int *x) { x[0] = barrier_count(x[1]); }", "block_votes"),
    ("cuda", "count-parameters", "kernel void k(shared int *a, shared int *b) { a[0] = b[0]; }", "a_count"),
    ("cuda", "entry-names", "kernel void norm() {}", "entry(norm_k)"),
    (
        "cuda",
        "dynamic-area",
        "kernel void k(shared int *a, shared int *b) { a[0] = b[0]; }",
        "dynamic_shared",
    ),
    ("cuda", "temporaries", "kernel void k(int *x, int i) { x[i++] = 0; x[i] = 1; }", "i#1++"),
    ("cuda", "packed-fields", PACKED + "kernel void k(P *p) { p->i = 1; }", ".bytes:i"),
    (
        "cuda",
        "packed-fields",
        PACKED + "const P t[1] = {{1, 258}}; kernel void k(P *p, int i) { *p = t[i]; }",
        "bytes<int>(02010000)",
    ),
    ("metal", "vectors", "kernel void k(float4 *v, float s) { *v *= s; }", "implicit_splat<float4>(s#1)"),
    (
        "cuda",
        "arithmetic",
        "kernel void k(long *x, int n) { *x <<= n; }",
        "implicit_convert<long>((n#1 & 63))",
    ),
    ("cuda", "arithmetic", "kernel void k(int *x) { int n = 3; *x <<= n; }", "always 3"),
    ("opencl", "arithmetic", "kernel void k(uint *x) { *x = threadIdx.x; }", "threadIdx.x:ulong"),
    ("opencl", "index-casts", "kernel void k(uint *x) { *x = threadIdx.x; }", "implicit_convert<uint>"),
    ("opencl", "struct-arguments", PACKED + "kernel void k(P p, P *q) { p.c++; *q = p; }", "p_argument"),
    ("metal", "value-arguments", "kernel void k(int *x, int n) { *x = n; }", "as reference"),
    ("metal", "index-arguments", "kernel void k(uint *x) { *x = blockIdx.y; }", "as blockIdx"),
    (
        "cuda",
        "copies",
        UNION + "const U t[1] = {{.f = 1.0f}}; kernel void k(U *p, int i) { *p = t[i]; }",
        "(0000803f)",
    ),
    (
        "opencl",
        "padded-vectors",
        "kernel void k(float3 *v, int i) { float3 a[2] = {v[0], v[1]}; *v = a[i]; }",
        "same_float3",
    ),
]


@pytest.mark.parametrize(("target", "stage", "source", "text"), CHANGES, ids=[row[1] for row in CHANGES])
def test_a_dump_shows_what_its_stage_did(target, stage, source, text):
    showing = [name for name, dump in dumps(target, "-", "--dump-ir=all", stdin=source) if text in dump]
    assert showing[:1] == [stage]
