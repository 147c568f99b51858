"""Holds one launch on the CPU back end against the interpreter, and against its own thread program."""

import subprocess
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from fenced import Part, run_fenced
from harness import BACKENDS, BUILD, is_available, joined, kcc, run_kernel
from retargeted import build_retargeted

# The options of each way to run a kernel. "object" is `kcc -c` with no --block.
WAYS = {name: BACKENDS[name][1] for name in ("cpu-baseline", "cpu-avx2", "cpu-avx512", "cpu-O0")} | {
    "object": ["-frepair-barriers"]
}


@dataclass
class Tools:
    """The programs under test, which are mutants' in safety_conditions.py."""

    folder: Path = BUILD
    env: dict = field(default_factory=dict)
    timeout: int = 600

    def use(self, name):
        return {"program": self.folder / name, "env": self.env, "timeout": self.timeout}


@dataclass
class Launch:
    """With a Part among its arguments, the source must make that pointer itself unless OVERLAPPING is defined,
    since only an object can be given buffers that overlap."""

    source: str
    grid: object
    block: object
    arguments: dict
    flags: tuple = ()

    def run(self, backend, **how):
        arguments = {
            name: self.arguments[value.whole][:1] if isinstance(value, Part) else value
            for name, value in self.arguments.items()
        }
        return run_kernel(
            backend, self.source, self.grid, self.block, arguments, flags=["-w", *self.flags], **how
        )

    def run_fenced(self, *flags, **how):
        flags = ["-frepair-barriers", "-DOVERLAPPING", *flags, *self.flags]
        runs = run_fenced(self.source, self.grid, [self.block], self.arguments, flags, **how)
        return [arrays for _, arrays in runs]

    def outcomes(self, way, tools):
        if way == "object":
            return self.run_fenced(**tools.use("kcc"))
        if way == "cpu-avx512" and not is_available("avx512"):
            return self.run_fenced(
                f"--block={joined(self.block)}", build=build_retargeted, **tools.use("kcc")
            )
        return [self.run(way, **tools.use("kcc"))]

    def difference(self, found, expected):
        for name, array in self.arguments.items():
            if isinstance(array, np.ndarray) and found[name].tobytes() != expected[name].tobytes():
                theirs, ours = (
                    side[name].reshape(-1).view(f"u{array.itemsize}") for side in (found, expected)
                )
                first = np.flatnonzero(theirs != ours)[0]
                return f"{name}[{first}] is {found[name].flat[first]}, not {expected[name].flat[first]}"
        return None

    def fault(self, ways, tools=None, evaluates=True):
        """What goes wrong first, or None. If it is in the thread program, the message names the stage."""
        tools, way = tools or Tools(), "stages" if evaluates else "interpreter"
        try:
            if evaluates:
                expected = self.run("cpu-O0" if ways == ["cpu-O0"] else "cpu", **tools.use("kcc-stages"))
            else:
                # The profiler interprets as the sanitizer does, but lets signed arithmetic wrap.
                expected = replace(self, flags=("--profile", *self.flags)).run("cpu")
            for way in ways:
                for found in self.outcomes(way, tools):
                    if wrong := self.difference(found, expected):
                        return f"{way}: {wrong}"
        except (AssertionError, subprocess.TimeoutExpired) as failure:
            return f"{way}: {str(failure).rpartition('exited with')[2].strip()}"
        return None

    def compiled(self, way, tools, *options):
        """What -target=llvm writes for the code that this way runs."""
        block = (
            ["-DOVERLAPPING"] if way == "object" else [f"--block={joined(self.block)}"] if self.block else []
        )
        words = ["-target=llvm", "-", "-w", "-mcpu=native", *WAYS[way], *block, *self.flags, *options]
        return kcc(*words, stdin=self.source, **(tools or Tools()).use("kcc")).stdout

    def rewrites(self, way, tools=None):
        lines = self.compiled(way, tools, "--dump-ir=rewrites").splitlines()
        return Counter({name: int(count) for name, count in map(str.split, lines[1:])})


def usable_ways():
    return [way for way in WAYS if is_available("avx2") or "avx" not in way]
