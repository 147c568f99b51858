"""Runs a batch of programs under g++ and under kcc, and finds the ones on which they differ."""

import re
import shutil
import subprocess
import tempfile
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

import numpy as np
from harness import BACKENDS, kcc

from .prelude import ROW
from .source import source

CLANG = shutil.which("clang++-19") or "clang++"
MAIN = """
extern "C" long write(int, const void *, unsigned long);
static int rows[{}];
int main() {{ k(rows, 0); return write(1, rows, sizeof rows) != sizeof rows; }}
"""
BLAMED = re.compile(
    r"^seed-(\d+)\.cu:\d+:\d+: +(?:.*error: |required from here(?=\n.*error: )|note: in instantiation).*",
    re.MULTILINE,
)


class Outcome(NamedTuple):
    seed: int
    verdict: (
        str  # agreed, wrong, refused, disputed (clang++ is not on g++'s side) or invalid (g++ rejects it)
    )
    detail: str = ""

    @property
    def is_failure(self):
        return self.verdict in ("wrong", "refused")


def said(seeds, numbers):
    """For each seed, the (line, value) pairs in its row. The count comes last, in case the row overflowed."""
    rows = zip(seeds, numbers.reshape(-1, ROW).tolist())
    return {seed: [*zip(row[1::2], row[2::2])][: row[0]] + [("the end", row[0])] for seed, row in rows}


def run_on_host(compiler, seeds, folder):
    """For each seed, what it says, or the compiler's complaint as a string."""
    if not seeds:
        return {}
    path, program = folder / "host.cpp", folder / "host"
    path.write_text(source(seeds) + MAIN.format(len(seeds) * ROW))
    flags = [
        "-std=c++17",
        "-O0",
        "-pedantic-errors",
        "-fno-exceptions",
        "-pipe",
        "-D__device__=",
        "-D__global__=",
    ]
    flags += ["-fno-diagnostics-show-caret"] if compiler == "g++" else ["-ferror-limit=0", "-w"]
    built = subprocess.run(
        [compiler, *flags, path, "-o", program], capture_output=True, text=True, check=False
    )
    if built.returncode == 0:
        ran = subprocess.run([program], capture_output=True, check=False, timeout=60)
        if ran.returncode == 0:
            return said(seeds, np.frombuffer(ran.stdout, np.int32))
    if len(seeds) == 1:
        return {seeds[0]: next(iter(re.findall("error: .*", built.stderr)), "it crashed")}
    rejected = {int(match[1]): match[0] for match in BLAMED.finditer(built.stderr)}
    rest = [seed for seed in seeds if seed not in rejected]
    for part in [rest] if rejected else [rest[::2], rest[1::2]]:
        rejected |= run_on_host(compiler, part, folder)
    return rejected


def run_with_kcc(backend, seeds, folder):
    """As run_on_host(), but one complaint stands for the whole batch."""
    path, saved = folder / "batch.cu", folder / "o.npy"
    path.write_text(source(seeds))
    arguments = ["--grid=1", "--block=1", f"o=zeros:{len(seeds) * ROW}", "z=0", f"--save=o:{saved}"]
    try:
        result = kcc("run", path, "-w", *BACKENDS[backend][1], *arguments, status=None, timeout=120)
    except (AssertionError, subprocess.TimeoutExpired) as fault:
        return dict.fromkeys(seeds, str(fault))
    if result.returncode == 0:
        return said(seeds, np.load(saved))
    complaint = next(
        iter(re.findall(r"\d+:\d+: error: .*", result.stderr)), f"exit status {result.returncode}"
    )
    return dict.fromkeys(seeds, complaint)


def failure(seed, expected, found, place=""):
    if isinstance(found, str):
        return Outcome(seed, "refused", found + place)
    want, got = next(pair for pair in zip_longest(expected, found) if pair[0] != pair[1])
    return Outcome(seed, "wrong", f"(line, value) is {got}, but {want} under g++{place}")


def faults_of_kcc(backend, expected, folder):
    """Runs the programs together, and then each one that differs alone."""
    seeds = list(expected)
    together = run_with_kcc(backend, seeds, folder)
    differing = [seed for seed in seeds if together[seed] != expected[seed]]
    alone = {seed: run_with_kcc(backend, [seed], folder)[seed] for seed in differing}
    culprits = [seed for seed in differing if alone[seed] != expected[seed]]
    opinions = run_on_host(CLANG, culprits, folder) if shutil.which(CLANG) else expected
    for seed in differing:
        if seed not in culprits:
            # One refused program stops its whole batch, which says nothing about the others.
            if not (culprits and isinstance(together[seed], str)):
                yield failure(seed, expected[seed], together[seed], f", only beside {seeds}")
        elif isinstance(opinions[seed], str) or opinions[seed] == alone[seed]:
            # Where g++ and clang++ differ, one is wrong or the standard is unclear. kcc may follow either.
            yield Outcome(seed, "disputed")
        else:
            yield failure(seed, expected[seed], alone[seed])


def faults_of_clang(expected, folder):
    found = run_on_host(CLANG, list(expected), folder)
    return [failure(seed, expected[seed], found[seed]) for seed in expected if found[seed] != expected[seed]]


def try_seeds(seeds, backend="interpreter"):
    """An outcome for each seed. `backend` may also be "clang", which tests the generator in place of kcc."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        results = run_on_host("g++", list(seeds), folder)
        others = [Outcome(seed, "invalid", why) for seed, why in results.items() if isinstance(why, str)]
        expected = {seed: results[seed] for seed in seeds if not isinstance(results[seed], str)}
        if backend == "clang":
            others += faults_of_clang(expected, folder)
        elif expected:
            others += faults_of_kcc(backend, expected, folder)
    outcomes = {outcome.seed: outcome for outcome in others}
    return [outcomes.get(seed, Outcome(seed, "agreed")) for seed in seeds]
