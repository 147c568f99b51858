"""Holds the divergence check and the repair against the interpreter, on generated kernels.

    python3 tests/soundness/soundness.py [--cuda] FIRST_SEED COUNT [BACKEND...]

A kernel that the check accepts must run clean under the sanitizer, and so must a rejected one once repaired.
The repair must not change what any thread does. Each BACKEND (cpu, opencl, cuda) must agree with the
interpreter. With a COUNT of 0, the kernel of FIRST_SEED is printed. The kernels are in .k, or with --cuda in
CUDA, where they have masks, exits, short warps and volatile flags.
"""

import collections
import json
import math
import sys
import tempfile
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import cuda_kernels
from barrier_kernels import GRID, generate
from harness import BACKENDS, joined, kcc


def launch(kernel, folder, *options, name="subject.k"):
    """Returns the results, and whether the check found a divergence."""
    result = kcc(
        "run",
        folder / name,
        f"--grid={GRID}",
        f"--block={joined(kernel.block)}",
        "data=random:16",
        f"m={kernel.multiple}",
        f"out=zeros:{GRID * math.prod(kernel.block)}",
        f"--save=out:{folder}/out.npy",
        *options,
    )
    return np.load(folder / "out.npy").tolist(), "[barrier-divergence]" in result.stderr


def without_rejected_lines(source, *options):
    report = kcc("check", "-", "--diagnostics=json", *options, stdin=source, status=None).stderr
    rejected = {
        item["line"] for item in json.loads(report)["diagnostics"] if item["name"] == "barrier-divergence"
    }
    return "\n".join("" if number in rejected else line for number, line in enumerate(source.split("\n"), 1))


def judge(seed, backends=()):
    """Asserts all of the above for one kernel, and returns what became of it."""
    kernel = generate(seed)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if kernel.is_probing:
            options = [f"--block={joined(kernel.block)}"] if seed % 3 > 0 or kernel.uses_warps else []
            (folder / "subject.k").write_text(without_rejected_lines(kernel.source, *options))
            launch(kernel, folder, "--sanitize")
        else:
            (folder / "subject.k").write_text(kernel.source)
        results, was_repaired = launch(kernel, folder, "--sanitize", "-frepair-barriers")
        if was_repaired and kernel.is_solitary:
            assert launch(kernel, folder, "--sanitize", "-DALONE")[0] == results, (
                "the repair changed a result"
            )
        if (
            was_repaired
            and not kernel.uses_warps
            and kcc("check", folder / "subject.k", status=None).returncode == 0
        ):
            # Accepted for any block size, so it must not diverge at this one.
            launch(kernel, folder, "--sanitize")
        for backend in backends:
            assert launch(kernel, folder, "-frepair-barriers", *BACKENDS[backend][1])[0] == results, (
                f"{backend} differs"
            )
    return "repaired" if was_repaired else "accepted"


def judge_cuda(seed, backends=()):
    """The same for a CUDA kernel. What is left of it once the rejected lines are out must run clean too."""
    kernel = cuda_kernels.generate(seed)
    accepted, longer = kernel.source, None
    while accepted != longer:
        longer = accepted
        accepted = without_rejected_lines(longer, "-x", "cuda", f"--block={joined(kernel.block)}")
    runs = [(accepted, [])]
    if not kernel.uses_flags:  # a repair does not cure a race on a flag
        runs.append((kernel.source, ["-frepair-barriers", "-DREPAIRED"]))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for source, options in runs:
            (folder / "subject.cu").write_text(source)
            results = launch(kernel, folder, "--sanitize", *options, name="subject.cu")[0]
            for backend in backends:
                theirs = launch(kernel, folder, *options, *BACKENDS[backend][1], name="subject.cu")[0]
                assert theirs == results, f"{backend} differs"
    return "accepted" if accepted == kernel.source else "repaired"


def main(*arguments):
    is_cuda = arguments[0] == "--cuda"
    first, count, *backends = arguments[is_cuda:]
    if int(count) == 0:
        kernel = (cuda_kernels.generate if is_cuda else generate)(int(first))
        print(f"// --block={joined(kernel.block)} m={kernel.multiple}{kernel.source}")
        return 0
    outcomes = collections.Counter()
    for seed in range(int(first), int(first) + int(count)):
        try:
            outcomes[(judge_cuda if is_cuda else judge)(seed, backends)] += 1
        except AssertionError as failure:
            outcomes["failed"] += 1
            lines = str(failure).splitlines()
            print(f"seed {seed}: {next((line for line in lines if 'error' in line), lines[0])}", flush=True)
    print(", ".join(f"{outcomes[outcome]} {outcome}" for outcome in ("accepted", "repaired", "failed")))
    return 1 if outcomes["failed"] else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 2 else __doc__)
