"""Runs a program on the interpreter and on other back ends, and says how they differ."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from unittest.mock import patch

import numpy as np
from harness import BACKENDS, BESIDE_DRIVERS, BUILD, ROOT, build_flags, joined, kcc, run_kernel

from differential.program import Launch

FLAGS = ["-w", "-ffp-contract=off"]
RUNTIME = BUILD / ".libs/libruntime.a"
# Oclgrind is a second OpenCL, which builds in a tenth of PoCL's time and can settle which side is wrong.
# `kcc run` always knows the block size; an object file from `kcc -c` often does not.
NEEDS = {name: needs for name, (needs, _) in BACKENDS.items()} | {
    "oclgrind": ["opencl", "oclgrind"],
    "cpu-object": ["llvm", "cc"],
}


def oclgrind_environment():
    prefix = Path(shutil.which("oclgrind")).resolve().parent.parent
    return {
        "OCL_ICD_VENDORS": str(prefix / "lib/oclgrind/liboclgrind-rt-icd.so"),
        "OCLGRIND_BUILD_OPTIONS": "-cl-opt-disable",  # it lacks intrinsics that the optimiser brings in
    }


def run_program(folder, build, words, arrays):
    """Builds a host program and runs it. It finds each array in a file of that name, and leaves it there."""
    for name, array in arrays.items():
        array.tofile(Path(folder, name))
    for command in (build, ["./a.out", *words]):
        result = subprocess.run(
            command,
            cwd=folder,
            env=os.environ | BESIDE_DRIVERS if "opencl" in command else None,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        assert result.returncode == 0, f"{command[0]} exited with {result.returncode}:\n{result.stderr}"
    return {name: np.fromfile(Path(folder, name), array.dtype) for name, array in arrays.items()}


def host_word(name, value):
    if isinstance(value, np.ndarray):
        return name
    if name == "pool":
        return f"pool={value}"
    return str(np.array(value, np.float32 if isinstance(value, float) else np.int32).view(np.uint32))


def run_object(source, options, device, grid, block, arguments):
    arrays = {name: value for name, value in arguments.items() if isinstance(value, np.ndarray)}
    words = [device, joined(grid), joined(block), *map(host_word, arguments, arguments.values())]
    link = ["cc", f"-I{ROOT}/include", Path(__file__).with_name("host.c"), "program.o", RUNTIME]
    with tempfile.TemporaryDirectory() as folder:
        kcc("-c", "-", "-o", "program.o", *options, stdin=source, cwd=folder)
        return run_program(folder, [*link, "-fopenmp", "-ldl", "-lm", *build_flags()], words, arrays)


def attempt(backend, source):
    """The buffers after the launch, or the message of its failure."""
    if backend == "oclgrind":
        with patch.dict(os.environ, oclgrind_environment()):
            return attempt("opencl", source)
    launch = Launch.from_source(source)
    try:
        if backend == "cpu-object":
            return run_object(source, FLAGS, "cpu", launch.grid, launch.block, launch.arguments())
        return run_kernel(backend, source, launch.grid, launch.block, launch.arguments(), flags=FLAGS)
    except AssertionError as failure:
        return str(failure)


def kind_of(message):
    """What stays the same about a failure while its program shrinks."""
    error = re.search(r"error: (.*)", message)
    text = error[1] if error else re.sub(r"^.*(exited with \S+)", r"\1", message.strip().split("\n")[0])
    return re.sub(r"'[^']*'|[%@]?\w*\d+", "_", text)[:100]


def difference(outcome, expected):
    for name, array in expected.items():
        theirs, ours = (values.reshape(-1).view(f"u{array.itemsize}") for values in (outcome[name], array))
        wrong = np.flatnonzero(theirs != ours)
        if wrong.size:
            first = wrong[0]
            details = f"{name}[{first}] is {theirs[first]}, not {ours[first]}; {wrong.size} elements differ"
            return "wrong result", details
    return None


def fault(backend, source, expected):
    """The kind of the back end's fault and its details, or None. `expected` is the interpreter's attempt."""
    outcome = expected if backend == "interpreter" else attempt(backend, source)
    return (kind_of(outcome), outcome) if isinstance(outcome, str) else difference(outcome, expected)


def can_run(backend, source):
    return backend != "metal" or not Launch.from_source(source).is_wide


def faults(source, backends):
    """By back end, the fault or None. A program that the interpreter refuses goes no further."""
    expected = attempt("interpreter", source)
    tried = [] if isinstance(expected, str) else [backend for backend in backends if can_run(backend, source)]
    return {backend: fault(backend, source, expected) for backend in ["interpreter", *tried]}


def fails_alike(backend, kind):
    def test(source):
        found = faults(source, [backend]).get(backend)
        return found is not None and found[0] == kind

    return test
