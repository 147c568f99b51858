"""Runs random kernels on every back end, and shrinks the programs that give a wrong result.

    python3 tests/differential --seeds=0:1000 --backends=cpu,opencl --jobs=8
    python3 tests/differential --language=cuda --seeds=0:1000

Kernels in `.k` are judged by the interpreter. Those in CUDA have masks, partial warps and asynchronous copies,
and are judged by an oracle in Python. Each seed gives one program of --merge kernels.
"""

import argparse
import os
import sys
import time
from collections import Counter, namedtuple
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parent.parent)

from harness import is_available

from differential import compare, program
from differential.shrink import shrink
from differential.warps import compare as warps_compare
from differential.warps import program as warps_program

MOST_KEPT = 20  # programs, for each kind of fault on each back end

Language = namedtuple("Language", "suffix generate needs usual faults fails_alike write_case")
LANGUAGES = {
    "k": Language(
        ".k",
        program.generate,
        compare.NEEDS,
        [name for name in compare.NEEDS if name not in ("interpreter", "cpu")],
        lambda made, backends: compare.faults(made.source(), backends),
        lambda _, backend, kind: compare.fails_alike(backend, kind),
        lambda _made, _path: "",
    ),
    "cuda": Language(
        ".cu",
        warps_program.generate,
        warps_compare.NEEDS,
        warps_compare.USUAL,
        warps_compare.faults,
        warps_compare.fails_alike,
        warps_compare.write_case,
    ),
}


def parse_options():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--language", choices=LANGUAGES, default="k")
    parser.add_argument("--seeds", default="0:100", help="FIRST:END")
    parser.add_argument("--merge", type=int, default=4, help="kernels in each program")
    parser.add_argument("--backends", help="NAME/N takes every Nth seed; default: those that can run here")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument(
        "--seconds", type=float, default=float("inf"), help="start nothing new after this long"
    )
    parser.add_argument("--shrink", type=int, default=1, help="how many faults of each kind to shrink")
    parser.add_argument(
        "--failures", type=Path, default=Path("differential-failures"), help="where to leave them"
    )
    options = parser.parse_args()
    options.deadline = time.time() + options.seconds
    options.seeds = range(*map(int, options.seeds.split(":")))
    language = LANGUAGES[options.language]

    def is_usable(name):
        return name in language.needs and all(map(is_available, language.needs[name]))

    if options.backends is None:
        options.backends = ",".join(filter(is_usable, language.usual))
    choices = [choice.partition("/") for choice in filter(None, options.backends.split(","))]
    options.backends = [(name, int(period or 1)) for name, _, period in choices]
    for name, _ in options.backends:
        if not is_usable(name):
            parser.error(f"the back end '{name}' is not available")
    return options


def examine(options, seed):
    if time.time() > options.deadline:
        return {}
    due = [name for turn, (name, period) in enumerate(options.backends) if (seed + turn) % period == 0]
    language = LANGUAGES[options.language]
    return language.faults(language.generate(seed, options.merge), due)


def record(options, failure):
    seed, backend, (kind, details), is_shrunk = failure
    language = LANGUAGES[options.language]
    made = language.generate(seed, options.merge)
    if is_shrunk and time.time() < options.deadline:
        still_fails = language.fails_alike(made, backend, kind)
        shrink(made, lambda text: time.time() < options.deadline and still_fails(text))
        details = (language.faults(made, [backend]).get(backend) or (kind, details))[1]
    path = options.failures / f"{backend}-{seed}{language.suffix}"
    options.failures.mkdir(parents=True, exist_ok=True)
    path.write_text(made.source())
    path.with_suffix(".txt").write_text(f"{details}\n{language.write_case(made, path)}".strip() + "\n")
    return f"{path}: {kind}"


def main():
    options = parse_options()
    os.environ.update(
        KCC_CACHE_DIR="", POCL_KERNEL_CACHE="0", CUDA_CACHE_DISABLE="1"
    )  # no program comes twice
    if options.jobs > 1:  # idle threads that spin would take the other jobs' cores
        os.environ.update(OMP_NUM_THREADS="2", OMP_WAIT_POLICY="passive", POCL_MAX_PTHREAD_COUNT="2")
    programs, failed, kinds, failures = Counter(), Counter(), Counter(), []
    with ProcessPoolExecutor(options.jobs) as pool:
        for seed, outcomes in zip(
            options.seeds, pool.map(partial(examine, options), options.seeds), strict=True
        ):
            programs.update(outcomes.keys())
            for backend, found in outcomes.items():
                if found:
                    failed[backend] += 1
                    kinds[backend, found[0]] += 1
                    rank = kinds[backend, found[0]]
                    failures.append(((seed, backend, found, rank <= options.shrink), rank))
        print(f"{'back end':14}{'kernels':>9}{'programs':>10}{'failed':>8}")
        for backend, count in programs.items():
            print(f"{backend:14}{count * options.merge:9}{count:10}{failed[backend]:8}", flush=True)
        for (backend, kind), count in kinds.items():
            print(f"{count} on {backend}: {kind}", flush=True)
        kept = [failure for failure, rank in failures if rank <= MOST_KEPT]
        for line in pool.map(partial(record, options), kept):
            print(line, flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
