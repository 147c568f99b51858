"""Runs one text as a kernel in each dialect and as a host program under gcc, which says what is right.

The text defines `KERNEL judged(GLOBAL uchar *bytes, GLOBAL long *out, int one)`, whose threads do not meet.
Under HOST it also defines `fill(bytes)`, so that the kernel starts from memory that gcc laid out. Each SHOW()
records a value and its line.
"""

import ctypes
import functools
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from harness import require, run_kernel

THREADS, BYTES, SHOWN = 19, 1 << 14, 256
COMMON = f"""
#define THREADS {THREADS}
#define PACKED __attribute__((packed))
#define ALIGNED(bytes) __attribute__((aligned(bytes)))
#define SHOW(...) (out[THREAD * {2 * SHOWN} + shown++] = __LINE__, \\
                   out[THREAD * {2 * SHOWN} + shown++] = (long)(__VA_ARGS__))
"""
UNSIGNED = "".join(f"typedef unsigned {name} u{name};\n" for name in ("char", "short", "int", "long"))
MACROS = ("KERNEL", "HELPER", "GLOBAL", "SHARED", "TABLE", "THREAD")
DIALECTS = {
    ".k": ("kernel void", "", "", "shared", "const", "threadIdx.x"),
    ".cl": ("kernel void", "", "global", "local", "constant", "get_local_id(0)"),
    ".cu": ("__global__ void", "__device__", "", "__shared__", "__constant__ const", "threadIdx.x"),
}
HOST = ('extern "C" void', "static", "", "static", "static const", "thread")
HOST_TYPES = """
#define HOST
struct ALIGNED(16) float4 { float x, y, z, w; };
struct ALIGNED(4) short2 { short x, y; };
unsigned thread;
"""


def with_prelude(meanings, extra, path):
    macros = "".join(f"#define {name} {meaning}\n" for name, meaning in zip(MACROS, meanings, strict=True))
    return f'{COMMON}{macros}{extra}#include "{path}"\n'


@functools.cache
def by_gcc(path):
    """The bytes before the launch, the bytes after it, and what was shown."""
    require("g++")
    with tempfile.TemporaryDirectory() as folder:
        command = ["g++", "-w", "-O0", "-shared", "-fPIC", "-x", "c++", "-", "-o", f"{folder}/host.so"]
        subprocess.run(command, input=with_prelude(HOST, UNSIGNED + HOST_TYPES, path), text=True, check=True)
        host = ctypes.CDLL(str(Path(folder) / "host.so"))
    memory, out = np.full(BYTES, 0xA5, np.uint8), np.zeros(THREADS * 2 * SHOWN, np.int64)
    host.fill(memory.ctypes)
    before = memory.copy()
    for thread in range(THREADS):
        ctypes.c_uint.in_dll(host, "thread").value = thread
        host.judged(memory.ctypes, out.ctypes, 1)
    return before, memory, out


def kernel_text(path, suffix):
    return with_prelude(DIALECTS[suffix], UNSIGNED if suffix == ".cu" else "", path)


def assert_agrees_with_gcc(backend, path, suffix):
    before, after, out = by_gcc(path)
    arguments = {"bytes": before, "out": np.zeros_like(out), "one": 1}
    result = run_kernel(backend, kernel_text(path, suffix), 1, THREADS, arguments, "judged", suffix=suffix)
    wrong = {int(out[index & ~1]) for index in np.flatnonzero(result["out"] != out)}
    assert out.any() and not wrong, f"{path.name} shows other values at lines {sorted(wrong)}"
    assert np.flatnonzero(result["bytes"] != after).tolist() == []
