"""What the end-to-end tests share: calling kcc, running one kernel on any back end, and skipping visibly.

KCC_BUILD names the build folder. With KCC_REQUIRE_TOOLS set, a missing consumer fails instead of skipping,
unless it is hardware.
"""

import functools
import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("KCC_BUILD", ROOT / "build")).resolve()
KCC = BUILD / "kcc"
SAMPLES = ROOT / "samples"


def configured(name):
    """Empty where the build folder holds only the command, as on a machine that it was copied to."""
    if not (BUILD / "Makefile").exists():
        return ""
    return re.search(rf"^{name} = ?(.*)$", (BUILD / "Makefile").read_text(), re.MULTILINE)[1]


def build_flags():
    """Only what a program must share with the libraries that it links."""
    return [flag for flag in configured("CFLAGS").split() if flag.startswith(("-fsanitize", "--coverage"))]


IS_SANITIZED = "-fsanitize=address" in configured("CFLAGS")
# The OpenCL drivers' leaks are not ours to judge, and their LLVM replaces the signal stack that ASan would free.
# Oclgrind is preloaded, which ASan must be told to allow.
BESIDE_DRIVERS = {"ASAN_OPTIONS": "detect_leaks=0:use_sigaltstack=0:verify_asan_link_order=0"}

# For each back end: what it needs, and the options that choose it.
BACKENDS = {
    "cpu": (["llvm"], []),
    "cpu-O0": (["llvm"], ["-O0"]),
    "cpu-baseline": (["llvm", "x86-64"], ["-mcpu=x86-64"]),
    "cpu-avx2": (["llvm", "avx2"], ["-mcpu=x86-64-v3"]),
    "cpu-avx512": (["llvm", "avx512"], ["-mcpu=x86-64-v4"]),
    "interpreter": ([], ["--sanitize"]),
    "opencl": (["opencl"], ["--device=opencl"]),
    "metal": (["clang"], []),
    "cuda": (["cuda"], ["--device=cuda"]),
}
CPU_FLAGS = {"x86-64": "sse2", "avx2": "avx2", "avx512": "avx512vl"}
HARDWARE = {"cuda", "xcrun", *CPU_FLAGS}


def kcc(*arguments, stdin=None, status=0, env=None, cwd=None, program=KCC, timeout=600):
    """Runs kcc, and asserts its exit status unless `status` is None. `env` adds to the environment."""
    environment = {**os.environ, "KCC_VALIDATE_IR": "1", **(env or {})}
    if "--device=opencl" in arguments or "devices" in arguments:
        environment |= BESIDE_DRIVERS
    command = [str(program), *map(str, arguments)]
    result = subprocess.run(
        command,
        input=stdin or "",
        capture_output=True,
        text=True,
        errors="replace",
        env=environment,
        cwd=cwd,
        timeout=timeout,
        check=False,
    )
    report = f"{' '.join(command)} exited with {result.returncode}:\n{result.stderr[-6000:]}"
    assert "[internal]" not in result.stderr and "Sanitizer" not in result.stderr, report
    assert "runtime error:" not in result.stderr, report
    assert status is None or result.returncode == status, report
    return result


def metadata(*arguments, **options):
    return json.loads(kcc("--dump-meta", *arguments, **options).stdout)


@functools.cache
def is_available(name):
    if name == "llvm" and not (BUILD / "config.h").exists():
        return is_available("cpu")
    if name in ("llvm", "z3", "cblas"):
        return f"#define HAVE_{name.upper()} 1" in (BUILD / "config.h").read_text()
    if name in ("cpu", "cuda", "opencl"):
        return any(
            line.startswith(name) and "unavailable" not in line for line in kcc("devices").stdout.splitlines()
        )
    if name in CPU_FLAGS:
        return CPU_FLAGS[name] in Path("/proc/cpuinfo").read_text().split()
    if name == "thrust":
        return Path("/usr/include/thrust/version.h").exists()
    if name == "clang":
        return any(shutil.which(f"clang{suffix}") for suffix in ("-19", ""))
    return shutil.which(name) is not None


def require(*names):
    for name in names:
        if is_available(name):
            continue
        import pytest  # the long searches run without it

        if os.environ.get("KCC_REQUIRE_TOOLS") and name not in HARDWARE:
            pytest.fail(f"{name} is missing, and KCC_REQUIRE_TOOLS is set")
        pytest.skip(f"this machine has no {name}")


def dimensions(value):
    return tuple(value) if isinstance(value, (tuple, list)) else (value,)


def joined(value):
    return ",".join(map(str, dimensions(value)))


def run_on_metal(path, grid, block, arguments, kernel, flags):
    from metal import standin

    text = kcc("-target=metal", path, *flags).stdout
    description = metadata("-", stdin=text)
    entry = description["kernels"][0]
    grid, block = ((*dimensions(size), 1, 1)[:3] for size in (grid, block or entry["block"]))
    return standin.run(text, description, entry["name"], grid, block, arguments)


def run_kernel(backend, source, grid, block, arguments, kernel=None, flags=(), suffix=".k", **how):
    """Launches a kernel once, and returns each array argument as the launch left it.

    `source` is text or a Path. `block` may be None if the kernel declares one. `arguments` maps names to
    NumPy arrays, numbers, tuples (for a vector or struct passed by value) and the counts of shared arrays.
    `how` goes to kcc().
    """
    needs, options = BACKENDS[backend]
    require(*needs)
    flags = [
        *flags,
        *([f"--block={joined(block)}"] if block else []),
        *([f"--kernel={kernel}"] if kernel else []),
    ]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        path = source if isinstance(source, Path) else folder / f"kernel{suffix}"
        if path is not source:
            path.write_text(source)
        if backend == "metal":
            return run_on_metal(path, grid, block, arguments, kernel, flags)
        arrays = {name: value for name, value in arguments.items() if isinstance(value, np.ndarray)}
        words = [f"{name}={joined(value).lower()}" for name, value in arguments.items() if name not in arrays]
        for name, array in arrays.items():
            np.save(folder / f"{name}.npy", array)
            words += [f"{name}={folder}/{name}.npy", f"--save={name}:{folder}/{name}.out.npy"]
        kcc("run", path, f"--grid={joined(grid)}", *options, *flags, *words, **how)
        return {name: like(np.load(folder / f"{name}.out.npy"), array) for name, array in arrays.items()}


def like(result, original):
    """Structs come back with flattened field names, or as rows of one type."""
    if original.dtype.names and result.nbytes == original.nbytes:
        return np.frombuffer(result.tobytes(), original.dtype).reshape(original.shape)
    return result
