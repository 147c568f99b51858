"""Which kernel each --block is for."""

import pytest
from harness import kcc, metadata

KERNELS = """
kernel void a(int *out) { shared int tile[blockDim.x]; tile[threadIdx.x] = 1; out[0] = tile[threadIdx.x]; }
kernel void b(int *out) { out[0] = blockDim.x; }
[[block(32)]] kernel void fixed(int *out) { out[0] = blockDim.x; }
"""
TEMPLATE = """
template <int N> __global__ void fill(int *out) { out[0] = N; }
template __global__ void fill<1>(int *);
template __global__ void fill<2>(int *);
__global__ void other(int *out) { out[0] = 0; }
"""


def blocks(options, source):
    kernels = metadata("-", *options.split(), stdin=source)["kernels"]
    return {kernel["name"]: kernel["block"] and kernel["block"][0] for kernel in kernels}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--kernel=a --block=64 --kernel=b --block=256", {"a": 64, "b": 256}),
        ("--kernel b --block 256 -O1 --kernel a -DX --block 64", {"a": 64, "b": 256}),
        ("--block=64 --kernel=a --kernel=b", {"a": 64, "b": 64}),
        ("--kernel=a --block=64 --kernel=b", {"a": 64, "b": 64}),
        ("--kernel=a --kernel=b --block=64", {"a": 64, "b": 64}),
        ("--kernel=a --kernel=b --block=64 --block=64,1", {"a": 64, "b": 64}),
        ("--block=64 --block=32", {"a": 32, "b": 32, "fixed": 32}),
        ("--block=64 --kernel=a --block=128", {"a": 128}),
        ("--kernel=a --block=64 --block=128", {"a": 128}),
        ("--block=64 --kernel=a --kernel=b --block=256", {"a": 64, "b": 256}),
        ("--kernel=small=a --block=64 --kernel=large=a --block=256", {"small": 64, "large": 256}),
        ("--kernel=a --block=8 --kernel=x=a --block=16 --kernel=a", {"a": 8, "x": 16}),
        ("--kernel=a --block=64 --kernel=b --block=256 --kernel=fixed", {"a": 64, "b": 256, "fixed": 32}),
        ("--kernel=a --block=64 --kernel=b --block=64,1 --kernel=c=b", {"a": 64, "b": 64, "c": 64}),
        ("--block=64 --kernel=a --block=64 --kernel=b", {"a": 64, "b": 64}),
    ],
)
def test_plain_orders(options, expected):
    assert blocks(f"-Werror {options}", KERNELS) == expected


@pytest.mark.parametrize(
    ("options", "expected", "warning"),
    [
        ("--kernel=a --kernel=b --block=64 --block=256", {"a": 256, "b": 256}, "--block=64 is overridden"),
        ("--kernel=a --block=64 --kernel=a --block=256", {"a": 256}, "rename one"),
        ("--block=64 --kernel=a --block=256 --kernel=b", {"a": 256, "b": 64}, "--kernel=b takes the default"),
        (
            "--kernel=b --kernel=a --block=64 --kernel=fixed --block=32",
            {"a": 64, "b": None, "fixed": 32},
            "'b' gets no block size",
        ),
        (
            "--kernel=a --block=64 --kernel=b --block=256 --kernel=c=b",
            {"a": 64, "b": 256, "c": None},
            "'c' gets no block size",
        ),
    ],
)
def test_doubtful_orders_warn(options, expected, warning):
    assert blocks(options, KERNELS) == expected
    assert kcc("check", "-", *options.split(), stdin=KERNELS).stderr.count(warning) == 1


def test_a_block_is_for_every_instance_that_its_kernel_option_selects():
    options = "-xcuda --kernel=fill --block=64 --kernel=other --block=8 --kernel=third=fill<3> --block=16"
    assert blocks(options, TEMPLATE) == {"fill_1": 64, "fill_2": 64, "other": 8, "third": 16}


def test_a_kernels_own_block_must_equal_its_attribute():
    options = ["--kernel=a", "--block=32", "--kernel=fixed", "--block=64"]
    assert "'fixed' declares a block of 32" in kcc("check", "-", *options, stdin=KERNELS, status=1).stderr
