"""Calls the code in an object as the runtime would, with an unreadable page against each piece of memory."""

import ctypes
import mmap
import multiprocessing
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from harness import dimensions, kcc

PAGE = mmap.PAGESIZE
MARGIN = 4096
SHARED_BYTES = 1 << 15
POINTER, COUNT = ctypes.c_void_p, ctypes.c_uint64


class Launch(ctypes.Structure):
    _fields_ = (("grid", ctypes.c_uint32 * 3), ("block", ctypes.c_uint32 * 3), ("pointers", POINTER * 5))


class Kernel(ctypes.Structure):
    _fields_ = (
        ("scratch_bytes", ctypes.CFUNCTYPE(COUNT, POINTER)),
        ("run", ctypes.CFUNCTYPE(None, POINTER, COUNT, COUNT, POINTER, POINTER)),
    )


class Image(ctypes.Structure):
    _fields_ = (("header", COUNT * 3), ("kernels", ctypes.POINTER(Kernel)))


class Part(NamedTuple):
    """An argument that points into another one's buffer."""

    whole: str
    start: int


def fenced(size, at_end):
    """Bytes that the parent process sees too."""
    room = -(-size // PAGE) * PAGE
    whole = np.frombuffer(mmap.mmap(-1, room + 2 * PAGE), np.uint8)
    for fence in (whole[:PAGE], whole[-PAGE:]):
        assert ctypes.CDLL(None).mprotect(POINTER(fence.ctypes.data), COUNT(PAGE), 0) == 0
    return whole[PAGE + (room - size) * at_end :][:size]


def slot(value):
    """An argument as 64 bits. A floating one must be a NumPy scalar, which knows its width."""
    if isinstance(value, np.ndarray):
        return value.ctypes.data
    return value % (1 << 64) if isinstance(value, int) else int.from_bytes(value.tobytes(), "little")


def call(library, symbol, grid, block, values):
    kernel = Image.in_dll(ctypes.CDLL(library), symbol).kernels[0]
    slots = np.array([slot(value) for value in values], np.uint64)
    addresses = slots.ctypes.data + 8 * np.arange(len(slots), dtype=np.uint64)
    launch = Launch((*dimensions(grid), 1, 1)[:3], (*dimensions(block), 1, 1)[:3], (addresses.ctypes.data,))
    shared = fenced(SHARED_BYTES + 2 * MARGIN, False)[MARGIN:]
    scratch = fenced(kernel.scratch_bytes(ctypes.byref(launch)), False)
    shared[:] = scratch[:] = 0xA5
    kernel.run(ctypes.byref(launch), 0, int(np.prod(grid)), shared.ctypes.data, scratch.ctypes.data)


def run_fenced(source, grid, block_sizes, arguments, flags=(), **how):
    """Builds one object, and yields the arrays after each launch: for each block, fenced below and then above."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "fenced.k").write_text(source)
        kcc(
            "-c",
            "-target=llvm",
            "-mcpu=native",
            "-w",
            "fenced.k",
            "-o",
            "fenced.o",
            *flags,
            cwd=folder,
            **how,
        )
        subprocess.run(["cc", "-shared", "fenced.o", "-lm", "-o", "fenced.so"], cwd=folder, check=True)
        listing = subprocess.check_output(["nm", "-g", "--defined-only", folder / "fenced.o"], text=True)
        for block, at_end in ((block, at_end) for block in block_sizes for at_end in (False, True)):
            values = dict(arguments)
            for key, array in arguments.items():
                if isinstance(array, np.ndarray):
                    values[key] = fenced(array.nbytes, at_end).view(array.dtype)
                    values[key][:] = array
            for key, part in arguments.items():
                if isinstance(part, Part):
                    values[key] = values[part.whole][part.start :]
            child = multiprocessing.get_context("fork").Process(
                target=call,
                args=(folder / "fenced.so", listing.split()[-1], grid, block, [*values.values()]),
            )
            child.start()
            child.join(how.get("timeout"))
            child.kill()
            assert child.exitcode == 0, f"a block of {block} exited with {child.exitcode}"
            yield block, values
