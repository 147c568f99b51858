"""The headers that host code includes, and Thrust."""

from pathlib import Path

import pytest
from harness import require

HERE = Path(__file__).parent


def test_host_code_has_cudas_mathematics_and_types(build_program):
    program = build_program(HERE / "host_headers.cu")
    assert program().stdout == "done\n"


@pytest.fixture(scope="module")
def thrust(build_program):
    require("thrust")
    # Thrust itself binds references to null pointers.
    return build_program(HERE / "thrust.cu", "--extended-lambda", "-Xcompiler=-fno-sanitize=null")


@pytest.mark.parametrize("device", ["cpu", "sanitize"])
def test_thrust_works_on_device_memory(thrust, device):
    assert thrust(device=device).stdout == "done\n"


def test_the_host_may_not_touch_a_device_vector(thrust):
    assert "[host-access]" in thrust("host", device="sanitize", status=1).stderr


def test_an_algorithm_is_ordered_in_its_own_stream(thrust):
    findings = thrust("race", device="sanitize", status=1).stderr
    assert "[race]" in findings
    assert "thrust::transform in stream" in findings
