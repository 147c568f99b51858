"""cuBLAS and cuRAND."""

import re
from pathlib import Path

import pytest
from harness import ROOT, kcc, require

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def cublas(build_program):
    require("cblas")
    return build_program(HERE / "cublas.cu", "-lcublasLt", "-lcublas")


@pytest.fixture(scope="module")
def curand(build_program):
    return build_program(HERE / "curand.cu", "-lcurand")


@pytest.mark.parametrize("device", ["cpu", "sanitize"])
def test_cublas_agrees_with_plain_loops(cublas, device):
    result = cublas(device=device, env={"OMP_NUM_THREADS": "3"})
    assert result.stdout == "passed\n"
    assert not re.search(r"\[[a-z-]+\]$", result.stderr, re.MULTILINE)
    assert "cublasSgemm: B has too small a leading dimension" in result.stderr


@pytest.mark.parametrize("misuse", ["host", "short"])
def test_cublas_leaves_alone_what_is_not_device_memory(cublas, misuse):
    result = cublas(misuse)
    assert result.stdout == "CUBLAS_STATUS_EXECUTION_FAILED\n"
    assert "cublasSgemm: 'B' is not all in device memory" in result.stderr


@pytest.mark.parametrize(
    ("misuse", "finding"),
    [("host", "address-space"), ("short", "out-of-bounds"), ("unwritten", "uninitialized-read")],
)
def test_the_sanitizer_finds_a_bad_operand(cublas, misuse, finding):
    assert re.search(rf"cublasSgemm .*\[{finding}\]", cublas(misuse, device="sanitize", status=None).stderr)


def table(text):
    rows = [line.split() for line in text.splitlines() if not line.startswith("#")]
    return {name: [float(value) for value in values] for name, *values in rows}


@pytest.mark.parametrize("device", ["cpu", "sanitize"])
def test_curand_gives_nvidias_numbers(curand, device):
    result = curand(device=device)
    found, expected = table(result.stdout), table((HERE / "curand.txt").read_text())
    assert found.pop("statuses") == [103, 0, 0]
    assert "generator type 141 is not supported" in result.stderr
    assert len(found) == 9
    for name, values in found.items():
        # Only the normals go through functions that may round differently. The tolerance is too small to hide a bit.
        assert values == pytest.approx(expected[re.sub("-host|-kernel", "", name)], rel=0, abs=1e-5), name


def test_each_leap_of_xorwow_follows_from_the_first():
    text = (ROOT / "hosts/cuda/include/curand_generators.h").read_text()
    rows = re.findall(r"\{((?:0x\w{8}(?:, )?){5})\}", text)
    low_terms, *leaps = (int("".join(word[2:] for word in reversed(row.split(", "))), 16) for row in rows)

    def times(a, b):
        product = 0
        for bit in f"{b:b}":
            product = product << 1 ^ (a if bit == "1" else 0)
            product ^= (1 << 160 | low_terms) * (product >> 160)
        return product

    leap = 0b10
    for _ in range(67):
        leap = times(leap, leap)
    assert len(leaps) == 75
    for index, found in enumerate(leaps):
        assert found == leap, index
        leap = times(leap, leaps[index - index % 15])


def test_kernels_are_refused_the_generators_that_we_lack():
    source = "__global__ void k(float *x) { curandStateSobol32 state; }"
    assert (
        "'curandStateSobol32' is not supported"
        in kcc("check", "-x", "cuda", "-", stdin=source, status=1).stderr
    )


def test_a_source_may_have_its_own_curand():
    source = """
        struct curandStateXORWOW { unsigned x; };
        typedef struct curandStateXORWOW curandState;
        __device__ unsigned curand(curandStateXORWOW *state) { return ++state->x; }
        __device__ float curand_uniform(curandState *state) { return curand(state); }
        __global__ void k(curandState *states, float *x) { *x = curand_uniform(states); }"""
    assert not kcc("check", "-x", "cuda", "-", stdin=source).stderr
