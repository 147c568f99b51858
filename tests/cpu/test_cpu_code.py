"""What the CPU back end writes, and how it answers its options."""

import re
import shutil
import subprocess

import pytest
from harness import SAMPLES, kcc, require


@pytest.fixture(autouse=True)
def needs_llvm():
    require("llvm", "x86-64")


def emit(source, *flags):
    return kcc("-target=llvm", "-", *flags, stdin=source)


def kernel(body):
    return (
        f"kernel void k(const float *in, const int *at, float *out, int n) {{ uint i = globalIdx.x; {body} }}"
    )


@pytest.mark.parametrize("flags", [[], ["-O0", "-g"], ["-g", "-mcpu=x86-64-v4"]])
def test_the_verifier_accepts_the_text(flags):
    verifier = shutil.which("opt-19") or shutil.which("opt")
    require(verifier or "opt")
    text = kcc("-target=llvm", SAMPLES / "softmax.k", *flags).stdout
    assert ("!DILocation(line:" in text) == ("-g" in flags)
    result = subprocess.run(
        [verifier, "-passes=verify", "-disable-output"],
        input=text,
        text=True,
        capture_output=True,
        check=False,
    )
    assert (result.returncode, result.stderr) == (0, "")


def test_plain_indexing_needs_no_gather_and_no_mask():
    body = "int y = i / 16, x = i % 16; float sum[4] = {0}; for (int j = 0; j < 4; j++) sum[j] += in[y * n + x + j];"
    text = emit(kernel(body + "out[i] = sum[0] * sum[3];"), "--block=64").stdout
    assert "load <16 x float>" in text and "llvm.masked" not in text and "alloca" not in text


def test_a_fence_orders_accesses_between_cores():
    source = "__global__ void k(int *p) { p[0] = 1; __threadfence(); p[1] = 1; }"
    assert re.search(
        r"store .*\n *fence seq_cst\n(.*\n)? *store ", emit(source, "-x", "cuda", "--block=1").stdout
    )


def test_code_grows_linearly_with_conditional_barriers():
    def size(count):
        steps = "".join(f"if (n & {step}) {{ x += in[i + {step}]; barrier(); }}" for step in range(count))
        return len(emit(kernel(f"float x = 0; {steps} out[i] = x;"), "--block=64").stdout.splitlines())

    assert size(200) < 4.2 * size(50)


@pytest.mark.parametrize(
    "body, warning",
    [
        ("out[i] = in[at[i]];", "load becomes a gather: its address is not linear"),
        ("out[i] = in[(int)i * n];", "load becomes a gather: the distance .* only known at run time"),
        ("out[i * 9] = 1;", "store becomes a scatter: .* 36 bytes apart"),
        ("out[i] = tgamma(in[i]);", "'tgamma' runs lane by lane"),
        ("if (i < n) out[i] = exp(in[2 * i] + in[n - i] + in[min(i + 1, 99)]);", None),
    ],
)
def test_performance_warnings(body, warning):
    assert not emit(kernel(body), "--block=64").stderr
    found = re.findall(
        r":1:\d+: warning: (.*) \[performance\]", emit(kernel(body), "--block=64", "-Wperformance").stderr
    )
    assert len(found) == bool(warning) and all(re.search(warning, message) for message in found)


def test_processor_names():
    assert '"target-cpu"="znver3"' in emit(kernel("out[i] = 1;"), "-mcpu=znver3").stdout
    for name in ("zen", "i386", "haswell core-avx2"):
        assert (
            "unknown processor"
            in kcc("-target=llvm", "-", f"-mcpu={name}", stdin=kernel(""), status=None).stderr
        )


@pytest.mark.parametrize("library, message", [("absent.so", "cannot load"), ("libm.so.6", "lacks LLVM")])
def test_a_wrong_library_is_an_error(library, message):
    assert (
        message
        in kcc("-target=llvm", "-", stdin=kernel(""), status=1, env={"KCC_LLVM_LIBRARY": library}).stderr
    )
