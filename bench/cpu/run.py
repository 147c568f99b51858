#!/usr/bin/env python3
"""Compares kcc's CPU target with the OpenCL CPU runtimes, on the same OpenCL source and inputs.

The runners take turns, round after round, and each keeps its best time. Every result is compared with kcc's.
"""

import argparse
import math
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from cases import CASES, Case
from runners import HERE, ROOT, Job, Kcc, Peer, agree, build_opencl_host, call


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernels", nargs="*", default=list(CASES), help="by default, all")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="kcc's build folder")
    parser.add_argument("--intel", metavar="VENDORS", help="the .icd folder of Intel's CPU runtime")
    parser.add_argument("--pocl", metavar="VENDORS", help="the .icd folder of a current PoCL")
    parser.add_argument(
        "--system", metavar="VENDORS", default="/etc/OpenCL/vendors", help="that of the distribution's PoCL"
    )
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--runs", type=int, default=5, help="timed launches in each round")
    parser.add_argument(
        "--measure",
        choices=["speed", "objects", "scaling", "cold", "change"],
        default="speed",
        help="against the peers; `kcc -c` against `kcc run`; all threads against one; source to first result;"
        " against --before",
    )
    parser.add_argument("--before", type=Path, help="the build folder of an earlier kcc")
    return parser.parse_args()


def find_peers(options: argparse.Namespace) -> list[Peer]:
    peers = []
    for name, vendors in (("Intel", options.intel), ("PoCL", options.pocl), ("system PoCL", options.system)):
        if vendors and any(Path(vendors).glob("*.icd")):
            peers.append(Peer(name, vendors, build_opencl_host(options.build)))
        else:
            print(f"{name} is absent.")
    return peers


def shrink(case: Case) -> None:
    """To one block, small buffers and small sizes, so that compiling is all that takes time."""
    case.grid = (1,)
    for name, value in case.arguments.items():
        if isinstance(value, np.ndarray):
            case.arguments[name] = np.resize(value, min(value.size, 1 << 16))
        elif isinstance(value, int):
            case.arguments[name] = min(value, 4 if name == "depth" else 64)


def jobs(names: Sequence[str], tiny: bool = False) -> Iterator[Job]:
    for name in names:
        case = CASES[name]()
        with tempfile.TemporaryDirectory() as folder:
            job = Job(HERE / "kernels" / f"{name}.cl", name, case, Path(folder))
            if tiny:
                shrink(case)
            job.write_inputs()
            yield job


def row(*cells: object) -> None:
    print(
        "| " + " | ".join([f"{cells[0]!s:<16}", *(f"{cell!s:>9}" for cell in cells[1:])]) + " |", flush=True
    )


def heading(*cells: str) -> None:
    print()
    row("kernel", *cells)
    row("---", *["---:"] * len(cells))


def measure_ceilings(build: Path) -> tuple[float, float]:
    program = build / "ceilings"
    call("cc", "-O3", "-march=native", "-ffp-contract=fast", "-fopenmp", HERE / "ceilings.c", "-o", program)
    bandwidth, peak = map(float, call(program).split())
    print(f"This machine reads {bandwidth / 1e9:.1f} GB/s and peaks at {peak / 1e9:.0f} GFLOP/s.")
    return bandwidth, peak


def share_of_ceiling(case: Case, milliseconds: float, ceilings: tuple[float, float]) -> str:
    if case.bound_by_memory:
        moved = sum(value.nbytes for value in case.arguments.values() if isinstance(value, np.ndarray))
        return f"{moved / milliseconds * 1e3 / ceilings[0]:.0%} of bandwidth"
    return f"{case.flops / milliseconds * 1e3 / ceilings[1]:.0%} of peak" if case.flops else ""


def summarize(title: str, ratios: dict[str, float]) -> None:
    print(f"\n{title}:")
    for name, ratio in ratios.items():
        print(f"  {name:<17}{'#' * min(round(ratio * 8), 72):<8} {ratio:.2f}")
    least = min(ratios, key=ratios.__getitem__)
    print(f"Geometric mean {geometric_mean(ratios.values()):.2f}; least {ratios[least]:.2f} ({least}).")


def measure_speed(options: argparse.Namespace, kcc: Kcc) -> int:
    peers, ceilings = find_peers(options), measure_ceilings(options.build)
    runners: list[Kcc | Peer] = [kcc, *peers]
    ratios, wrong = {}, []
    heading(*(f"{runner.name} ms" for runner in runners), "ratio", "kcc reaches")
    for job in jobs(options.kernels):
        times = [math.inf] * len(runners)
        for _ in range(options.rounds):
            times = [min(best, runner.run(job, options.runs)) for best, runner in zip(times, runners)]
        wrong += [
            f"{job.kernel}: kcc and {peer.name} disagree"
            for peer in peers
            if not agree(kcc.result(job), peer.result(job), job.case.wrong_share)
        ]
        ratios[job.kernel] = min(times[1:], default=math.nan) / times[0]
        row(
            job.kernel,
            *(f"{value:.1f}" for value in times),
            f"{ratios[job.kernel]:.2f}",
            share_of_ceiling(job.case, times[0], ceilings),
        )
    if peers:
        summarize("Times as fast as the fastest peer", ratios)
        print("Peers: " + "; ".join(f"{peer.name} {peer.version}" for peer in peers) + ".")
    print("\n".join(wrong) or ("Every result agrees." if peers else "With no peer, no result was checked."))
    return 1 if wrong else 0


def measure_objects(options: argparse.Namespace, kcc: Kcc) -> int:
    declared, free = {}, {}
    heading("run ms", "declared", "free")
    for job in jobs(options.kernels):
        rounds = [
            (
                kcc.run(job, options.runs),
                kcc.run_object(job, options.runs, True),
                kcc.run_object(job, options.runs, False),
            )
            for _ in range(options.rounds)
        ]
        times = [min(column) for column in zip(*rounds)]
        declared[job.kernel], free[job.kernel] = times[0] / times[1], times[0] / times[2]
        row(job.kernel, *(f"{value:.1f}" for value in times))
    summarize("Speed of an object with a declared block, against kcc run", declared)
    summarize("Speed of an object without one", free)
    return 0


def measure_scaling(options: argparse.Namespace, kcc: Kcc) -> int:
    ratios = {}
    for job in jobs(options.kernels):
        rounds = [
            (kcc.run(job, options.runs, OMP_NUM_THREADS="1"), kcc.run(job, options.runs))
            for _ in range(options.rounds)
        ]
        alone, together = (min(column) for column in zip(*rounds))
        ratios[job.kernel] = alone / together
    summarize("Speed-up of all threads over one", ratios)
    return 0


def measure_change(options: argparse.Namespace, kcc: Kcc) -> int:
    if not options.before:
        sys.exit("--measure change needs --before")
    runners, ratios = (Kcc(options.before.resolve()), kcc), {}
    heading("before ms", "now ms")
    for job in jobs(options.kernels):
        rounds = [[runner.run(job, options.runs) for runner in runners] for _ in range(options.rounds)]
        before, now = (min(column) for column in zip(*rounds))
        ratios[job.kernel] = before / now
        row(job.kernel, f"{before:.2f}", f"{now:.2f}")
    summarize("Times as fast as before", ratios)
    return 0


def cold_start(runner: Kcc | Peer, job: Job) -> float:
    with tempfile.TemporaryDirectory() as cache:
        start = time.perf_counter()
        runner.run(job, 0, POCL_CACHE_DIR=cache, XDG_CACHE_HOME=cache)
        return (time.perf_counter() - start) * 1e3


def measure_cold(options: argparse.Namespace, kcc: Kcc) -> int:
    runners: list[Kcc | Peer] = [kcc, *find_peers(options)]
    ratios = {}
    heading(*(f"{runner.name} ms" for runner in runners))
    for job in jobs(options.kernels, tiny=True):
        rounds = [[cold_start(runner, job) for runner in runners] for _ in range(options.rounds)]
        times = [min(column) for column in zip(*rounds)]
        ratios[job.kernel] = min(times[1:], default=math.nan) / times[0]
        row(job.kernel, *(f"{value:.0f}" for value in times))
    if len(runners) > 1:
        summarize("Whole process with empty caches, times as fast as the quickest peer", ratios)
    return 0


def main() -> int:
    options = read_options()
    measures = {
        "speed": measure_speed,
        "objects": measure_objects,
        "scaling": measure_scaling,
        "cold": measure_cold,
        "change": measure_change,
    }
    return measures[options.measure](options, Kcc(options.build.resolve()))


if __name__ == "__main__":
    sys.exit(main())
