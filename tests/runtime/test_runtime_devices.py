"""The runtime, through host programs: one binary on every device."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import BESIDE_DRIVERS, KCC, ROOT, configured, kcc, require
from installation import HERE, call, cuda_headers

EVERYWHERE = [
    "buffers",
    "shapes",
    "shared_arrays",
    "values",
    "wrong_shapes",
    "wrong_arguments",
    "threads",
    "forks",
]


def on(device):
    require(*([] if device == "cpu" else [device]))
    return {"KCC_DEVICE": device, **({} if device == "cpu" else BESIDE_DRIVERS)}


@pytest.mark.parametrize("device", ["cpu", "opencl", "cuda"])
def test_one_binary_is_right_and_silent(program, device):
    result = call(program("host"), *EVERYWHERE, env=on(device))
    assert result.stdout + result.stderr == ""


@pytest.mark.parametrize("workers", ["1", "5"])
def test_any_number_of_workers_runs_each_block_once(program, workers):
    environment = {**on("cpu"), "OMP_NUM_THREADS": workers}
    call(program("host"), "shapes", "shared_arrays", "wrapped_host_memory", "forks", env=environment)
    assert f"{workers} " in kcc("devices", env=environment).stdout


def test_many_launches_leave_memory_flat(program):
    assert "100000 launches" in call(program("host"), "flat_memory", env=on("cpu")).stdout


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_printf_prints_and_assert_fails_the_launch(program, device):
    assert (
        call(program("host"), "assertion", env=on(device)).stdout
        == "[   -7|ff  |1099511627776|0.50|text|k|100%]\n"
    )


def test_the_default_device_is_never_opencl_on_the_cpu(program, tmp_path):
    environment = {"KCC_DEVICE": "", "CUDA_VISIBLE_DEVICES": "", **BESIDE_DRIVERS}
    assert call(program("host"), "name", env=environment).stdout == "cpu\n"
    absent = {
        **environment,
        "KCC_DEVICE": "opencl",
        "OCL_ICD_VENDORS": str(tmp_path),
        "OCL_ICD_FILENAMES": "",
    }
    assert "which KCC_DEVICE names" in call(program("host"), env=absent, status=1).stderr


def test_damaged_images_are_refused(program):
    assert call(program("images", f"-I{ROOT}")).stderr == ""


def test_a_callers_opencl_queue_and_buffer(program):
    environment = on("opencl")
    assert call(program("interop_opencl", "-lOpenCL"), env=environment).stderr == ""


def test_thread_sanitizer_finds_nothing(kernels, tmp_path):
    sources = [HERE / "host.c", *(ROOT / "runtime").rglob("*.c"), kernels]
    includes = [f"-I{folder}" for folder in (ROOT, ROOT / "include", kernels.parent)]
    flags = ["-D_GNU_SOURCE", "-fsanitize=thread", configured("OPENMP_CFLAGS"), *includes]
    call(*configured("CC").split(), *flags, *sources, "-ldl", "-lm", "-o", tmp_path / "host")
    assert call("setarch", "-R", tmp_path / "host", "threads", "shapes", env=on("cpu")).stderr == ""


@pytest.mark.parametrize(("api", "header"), [("opencl_api.h", "CL/cl.h"), ("cuda_api.h", "cuda.h")])
def test_constants_are_the_vendors(api, header, tmp_path):
    require("opencl")
    constants = re.findall(r"^    (C[A-Z_]+) = (\S+),$", (ROOT / "runtime" / api).read_text(), re.MULTILINE)
    assert len(constants) > 10
    lines = [
        f"#include <{header}>",
        *(f'_Static_assert({name} == {value}, "");' for name, value in constants),
    ]
    (tmp_path / "constants.c").write_text("\n".join(lines))
    folders = [f"-I{cuda_headers()}"] if header == "cuda.h" else []
    call(*configured("CC").split(), "-fsyntax-only", *folders, tmp_path / "constants.c")


# ---- CUDA, with the real NVRTC and a stand-in for the driver ----

STAGED = """
kernel void staged(uint *out, shared uchar *bytes, uint marker)
{
    shared uint fixed[256];
    alignas(64) shared uint words[];
    fixed[threadIdx.x] = words[threadIdx.x] = bytes[threadIdx.x] = marker;
    barrier();
    out[threadIdx.x] = fixed[0] + words[0] + bytes[0];
}
"""


@pytest.fixture(scope="session")
def mock(tmp_path_factory):
    folder = tmp_path_factory.mktemp("driver")
    flags = ["-shared", "-fPIC", "-Wl,-soname,libcuda.so.1", f"-I{cuda_headers()}"]
    call(*configured("CC").split(), *flags, HERE / "mock_cuda.c", "-o", folder / "libcuda.so.1")
    return {
        "LD_LIBRARY_PATH": str(folder),
        "KCC_DEVICE": "",
        "CUDA_HOME": str(cuda_headers().parent),
        **BESIDE_DRIVERS,
    }


def run_staged(environment, *words, status=0, device="cuda"):
    fixed = ["run", "-", f"--device={device}", "--grid=3,2", "--block=32", "out=zeros:32", "marker=77"]
    return kcc(*fixed, *words, stdin=STAGED, env=environment, status=status)


def test_cuda_is_preferred_and_moves_data(program, mock):
    result = call(program("host"), "name", "buffers", "wrong_shapes", "wrong_arguments", env=mock)
    assert result.stdout == "cuda:0\nload cubin\n"


def test_the_opt_in_counts_static_bytes_and_padding(mock):
    assert "staged<<<3x2x1, 32x1x1, 49152>>>(_, 77)" in run_staged(mock, "words=12281", "bytes=16").stdout
    assert "101376>>>" in run_staged(mock, "words=25340", "bytes=16", "--time=1").stdout
    refusal = run_staged(mock, "words=25341", "bytes=16", status=None).stderr
    assert "needs 102416 bytes of shared memory, and the device has 102400: 1024 static" in refusal


def test_a_gpu_newer_than_nvrtc_gets_ptx(mock):
    assert "load ptx" in run_staged({**mock, "MOCK_MINOR": "3"}).stdout


def test_nvrtc_is_found_off_the_library_path(mock, tmp_path):
    require("x86-64")
    (library,) = {path.parent.resolve() for path in cuda_headers().parent.glob("lib*/libnvrtc.so.*")}
    (tmp_path / "lib").symlink_to(library)
    (tmp_path / "staged.k").write_text(STAGED)
    loader = ["/lib64/ld-linux-x86-64.so.2", "--inhibit-cache"]
    words = ["run", tmp_path / "staged.k", "--device=cuda", "--grid=1", "--block=32", "out=0:32", "marker=1"]
    environment = {**mock, "CUDA_HOME": str(tmp_path), "KCC_CACHE_DIR": ""}
    assert "load cubin" in call(*loader, KCC, *words, env=environment).stdout


@pytest.mark.parametrize("driver", ["mock", "real"])
def test_a_callers_cuda_stream_and_pointer(program, mock, driver):
    environment = mock if driver == "mock" else on("cuda")
    binary = program("interop_cuda", "-isystem", cuda_headers(), f"{mock['LD_LIBRARY_PATH']}/libcuda.so.1")
    output = call(binary, env=environment).stdout
    assert "add<<<1x1x1, 1x1x1, 0, stream>>>(_, 2)" in output if driver == "mock" else output == "42\n"


# ---- The disk cache ----


def snapshot(folder):
    return {path.name: path.stat().st_ino for path in folder.iterdir()}


@pytest.mark.parametrize("device", ["cuda", "opencl"])
def test_the_cache_is_used_and_repaired(device, request, tmp_path):
    folder = tmp_path / "new" / "cache"
    driver = request.getfixturevalue("mock") if device == "cuda" else on("opencl")
    environment = {**driver, "KCC_CACHE_DIR": str(folder)}
    expected = run_staged(environment, device=device).stdout
    written = snapshot(folder)
    (entry,) = folder.iterdir()
    assert run_staged(environment, device=device).stdout == expected
    assert snapshot(folder) == written

    sound = entry.read_bytes()
    for damaged in (sound[:100], sound[:40] + bytes([sound[40] ^ 1]) + sound[41:]):
        entry.write_bytes(damaged)
        assert run_staged(environment, device=device).stdout == expected
        assert entry.read_bytes() != damaged
    assert (
        run_staged({**environment, "KCC_CACHE_DIR": str(entry / "below-a-file")}, device=device).stdout
        == expected
    )


def test_the_cache_takes_concurrent_writers_and_tells_devices_apart(mock, tmp_path):
    environments = [{**mock, "KCC_CACHE_DIR": str(tmp_path), "MOCK_MINOR": minor} for minor in "6669"]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(run_staged, environments))
    written = snapshot(tmp_path)
    assert len(written) == 2
    run_staged(environments[0])
    assert snapshot(tmp_path) == written
