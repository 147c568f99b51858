"""Runs a CUDA program on each back end, and says how the results differ from the oracle's."""

import os
import subprocess
import tempfile
from pathlib import Path
from unittest.mock import patch

import numpy as np
from harness import BACKENDS, is_available, joined, kcc, run_kernel, run_on_metal

from differential.compare import RUNTIME, difference, kind_of, oclgrind_environment, run_object, run_program
from differential.warps.oracle import IllegalKernelError

# `nvcc` runs the original source with no part of kcc, as a check of the oracle. `opencl-reread` gives the
# emitted OpenCL back to kcc to run, which is far quicker than any driver.
NEEDS = {name: needs for name, (needs, _) in BACKENDS.items()} | {
    "cpu-debug": ["llvm"],
    "opencl-reread": ["llvm"],
    "oclgrind": ["opencl", "oclgrind"],
    "nvcc": ["cuda", "nvcc"],
}
USUAL = ["interpreter", "cpu", "cpu-debug", "opencl-reread", "oclgrind", "metal", "cuda", "nvcc"]
# PoCL's time grows steeply with the number of barriers. Even so set, it needs --merge=1.
QUICK_POCL = {"POCL_WORK_GROUP_METHOD": "loops", "POCL_EXTRA_BUILD_FLAGS": "-cl-opt-disable"}
PATIENCE = 120  # seconds, after which a kernel is taken to hang
# `kcc run` always declares the block size, so these run from an object file when it is to be unknown. Such a
# file always has CPU code too, which the options keep cheap.
OBJECT_OPTIONS = {
    "cpu": ["-target=llvm", "-mcpu=native"],
    "opencl": ["-target=opencl", "-mcpu=native", "-O0"],
    "cuda": ["-target=cuda", "-mcpu=native", "-O0"],
}


def run_original(path, program):
    arguments = program.arguments()
    host = Path(__file__).with_name("host.cu")
    sizes = [f"-DGRID=dim3{program.grid}", f"-DBLOCK=dim3{program.block}"]
    build = [
        "nvcc",
        "-w",
        "-arch=native",
        f"-I{path.parent}",
        host,
        *(size.replace(",", r"\,") for size in sizes),
    ]
    return run_program(path.parent, build, list(arguments), arguments)


def launch(backend, path, program):
    grid, block, arguments = program.grid, program.block, program.arguments()
    if backend == "nvcc":
        return run_original(path, program)
    if backend == "oclgrind":
        with patch.dict(os.environ, oclgrind_environment()):
            return launch("opencl", path, program)
    if backend == "opencl-reread":
        emitted = path.with_suffix(".cl")
        kcc("-target=opencl", path, "-o", emitted, *[f"--block={joined(block)}"] * program.is_declared)
        return run_kernel("cpu", emitted, grid, block, arguments, flags=["-g", "-O0"], timeout=PATIENCE)
    if not program.is_declared and backend == "metal":
        return run_on_metal(path, grid, block, arguments, None, [])
    if not program.is_declared and backend in OBJECT_OPTIONS and RUNTIME.exists() and is_available("cc"):
        options = ["-x", "cuda", *OBJECT_OPTIONS[backend]]
        return run_object(path.read_text(), options, backend, grid, block, arguments)
    flags = {"interpreter": ["-Werror"], "cpu-debug": ["-g", "-O0"]}.get(backend, [])
    return run_kernel(
        backend.removesuffix("-debug"), path, grid, block, arguments, flags=flags, timeout=PATIENCE
    )


def fault(backend, program, expected):
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, QUICK_POCL):
        path = Path(folder, "program.cu")
        path.write_text(program.source())
        try:
            return difference(launch(backend, path, program), expected)
        except AssertionError as failure:
            return kind_of(str(failure)), str(failure)
        except subprocess.TimeoutExpired as failure:
            return "no end", str(failure)


def faults(program, backends):
    """By back end, the kind of its fault and the details, or None."""
    expected = program.expected()
    return {backend: fault(backend, program, expected) for backend in backends}


def fails_alike(program, backend, kind):
    """A test of the program as the shrinker has just cut it. A cut may take away a declaration or a loop that
    the rest needs, and then the oracle cannot run it."""

    def test(_):
        try:
            found = faults(program, [backend])[backend]
        except (IllegalKernelError, NameError, SyntaxError):
            return False
        return found is not None and found[0] == kind

    return test


def write_case(program, path):
    """Puts the buffers beside the source at `path`, and returns the command that runs it against them."""
    words = [f"kcc run {path.name} --grid={joined(program.grid)} --block={joined(program.block)}"]
    for name, array in program.expected().items():
        file = path.with_suffix(f".{name}.npy")
        np.save(file, array)
        is_input = name == "words"
        words.append(
            f"{name}={file.name}" if is_input else f"{name}=zeros:{array.size} --expect={name}:{file.name}"
        )
    return " ".join(words)
