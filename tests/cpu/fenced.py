"""Calls the code in an object as the runtime would, with an unreadable page against each piece of memory."""

import ctypes
import mmap
import multiprocessing
import os
import subprocess
import tempfile
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
from harness import dimensions, kcc, metadata

PAGE = mmap.PAGESIZE
MARGIN = 4096
GARBAGE = 0xA5
POINTER, COUNT = ctypes.c_void_p, ctypes.c_uint64
PRINT, FAIL = ctypes.CFUNCTYPE(None, POINTER, POINTER, POINTER), ctypes.CFUNCTYPE(None, POINTER, POINTER)


class Launch(ctypes.Structure):
    _fields_ = (
        ("grid", ctypes.c_uint32 * 3),
        ("block", ctypes.c_uint32 * 3),
        ("arguments", POINTER),
        ("shared_offsets", POINTER),
        ("shared_counts", POINTER),
        ("print", PRINT),
        ("fail", FAIL),
        ("uncached_buffers", COUNT),
    )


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


def round_up(size, multiple):
    return -(-size // multiple) * multiple


def fenced(size):
    """Whole pages of garbage between two unreadable ones. The parent process sees them too."""
    whole = np.frombuffer(mmap.mmap(-1, round_up(size, PAGE) + 2 * PAGE), np.uint8)
    for fence in (whole[:PAGE], whole[-PAGE:]):
        assert ctypes.CDLL(None).mprotect(POINTER(fence.ctypes.data), COUNT(PAGE), 0) == 0
    whole[PAGE:-PAGE] = GARBAGE
    return whole[PAGE:-PAGE]


def fenced_copy(array, at_end):
    """A copy that touches one fence, and the bytes between it and the other."""
    pages = fenced(array.nbytes)
    start = (len(pages) - array.nbytes) * at_end
    copy = pages[start:][: array.nbytes].view(array.dtype)
    copy[:] = array
    return copy, pages[:start] if at_end else pages[array.nbytes :]


def slot(value):
    """An argument as 64 bits. A floating one must be a NumPy scalar, which knows its width."""
    if isinstance(value, np.ndarray):
        return value.ctypes.data
    return value % (1 << 64) if isinstance(value, int) else int.from_bytes(value.tobytes(), "little")


def shared_count(array, block, values):
    """A dynamic array's first dimension. Its formula must be one that Python can read."""
    if "formula" not in array:
        return values.get(array["name"], int(np.prod(block)))
    names = {**values, "blockDim": SimpleNamespace(x=block[0], y=block[1], z=block[2])}
    return eval(array["formula"].replace("/", "//"), names)


def lay_out_shared(shared, block, values):
    """The launch's tables of offsets and counts, and where the last array ends."""
    offsets, counts, end = [], [], shared["static_bytes"]
    for array in shared["arrays"]:
        offsets.append(round_up(end, array["align"]) if array["dynamic"] else array["offset"])
        counts.append(shared_count(array, block, values) if array["dynamic"] else array["count"])
        end = max(end, offsets[-1] + counts[-1] * array["element_bytes"])
    return np.array(offsets, np.uint32), np.array(counts, np.uint32), end


def call(library, find_kernel, description, grid, block, values):
    kernel = find_kernel(ctypes.CDLL(library))
    grid, block = ((*dimensions(size), 1, 1)[:3] for size in (grid, block))
    slots = np.array(
        [
            slot(0 if parameter["kind"] == "shared" else values[parameter["name"]])
            for parameter in description["params"]
        ],
        np.uint64,
    )
    addresses = slots.ctypes.data + 8 * np.arange(len(slots), dtype=np.uint64)
    offsets, counts, shared_end = lay_out_shared(description["shared"], block, values)
    tables = (table.ctypes.data for table in (addresses, offsets, counts))
    # Bypassing the cache is only a hint, so it must be right for every buffer.
    launch = Launch(grid, block, *tables, PRINT(lambda *_: None), FAIL(lambda *_: os.abort()), -1)
    shared = fenced(shared_end + 2 * MARGIN)[MARGIN:]
    scratch = fenced(kernel.scratch_bytes(ctypes.byref(launch)))
    # A worker's range of blocks may be empty, and may start or end in the middle of a row.
    blocks = int(np.prod(grid))
    for first, end in ((0, 0), (0, blocks // 2), (blocks // 2, blocks)):
        kernel.run(ctypes.byref(launch), first, end, shared.ctypes.data, scratch.ctypes.data)


def build_object(folder, flags, how):
    """Writes fenced.o, and returns what finds its kernel in the linked library."""
    kcc("-c", "-target=llvm", "-mcpu=native", "-w", "fenced.k", "-o", "fenced.o", *flags, cwd=folder, **how)
    listing = subprocess.check_output(["nm", "-g", "--defined-only", folder / "fenced.o"], text=True)
    return lambda library: Image.in_dll(library, listing.split()[-1]).kernels[0]


def run_fenced(source, grid, block_sizes, arguments, flags=(), build=build_object, **how):
    """Builds one object, and yields the arrays after each launch: for each block, fenced below and then above."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "fenced.k").write_text(source)
        find_kernel = build(folder, flags, how)
        subprocess.run(["cc", "-shared", "fenced.o", "-lm", "-o", "fenced.so"], cwd=folder, check=True)
        description = metadata("-w", "fenced.k", *flags, cwd=folder, **how)["kernels"][0]
        for block, at_end in ((block, at_end) for block in block_sizes for at_end in (False, True)):
            values, neighbours = dict(arguments), {}
            for key, array in arguments.items():
                if isinstance(array, np.ndarray):
                    values[key], neighbours[key] = fenced_copy(array, at_end)
            for key, part in arguments.items():
                if isinstance(part, Part):
                    values[key] = values[part.whole][part.start :]
            child = multiprocessing.get_context("fork").Process(
                target=call,
                args=(folder / "fenced.so", find_kernel, description, grid, block, values),
            )
            child.start()
            child.join(how.get("timeout"))
            child.kill()
            assert child.exitcode == 0, f"a block of {block} exited with {child.exitcode}"
            for key, neighbour in neighbours.items():
                assert (neighbour == GARBAGE).all(), f"a block of {block} wrote outside {key}"
            yield block, values
