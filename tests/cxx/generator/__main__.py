"""Compares random C++17 programs under kcc with the same programs under g++.

python3 tests/cxx/generator FIRST END    the seeds from FIRST up to END
python3 tests/cxx/generator SEED         prints that program
"""

import argparse
import functools
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parents[2])

from harness import BUILD

from cxx.generator.batch import try_seeds
from cxx.generator.prelude import ROW
from cxx.generator.source import FAMILIES, family_of, source

BATCH = 50


def parse_options():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("first", type=int)
    parser.add_argument("end", type=int, nargs="?")
    parser.add_argument("--family", choices=[family_of(seed) for seed in range(len(FAMILIES))])
    parser.add_argument(
        "--backend",
        choices=["interpreter", "cpu", "cpu-O0", "opencl", "cuda", "clang"],
        default="interpreter",
        help="clang tests the generator: it runs clang++ in place of kcc",
    )
    parser.add_argument("--save", type=Path, default=BUILD / "cxx-failures", help="the folder for failures")
    return parser.parse_args()


def save(outcome, folder):
    """The note goes last, so that the lines keep their numbers."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"seed-{outcome.seed}.cu"
    command = f"kcc run {path.name} --sanitize --grid=1 --block=1 o=zeros:{ROW} z=0 --print=o"
    notes = [*outcome.detail.splitlines(), command]
    path.write_text(source([outcome.seed]) + "".join(f"// {note}\n" for note in notes))
    return path


def main(options):
    if options.end is None:
        print(source([options.first]), end="")
        return 0
    seeds = [seed for seed in range(options.first, options.end) if options.family in (None, family_of(seed))]
    batches = [seeds[start : start + BATCH] for start in range(0, len(seeds), BATCH)]
    families, failed = {}, 0
    with ProcessPoolExecutor() as pool:
        for outcomes in pool.map(functools.partial(try_seeds, backend=options.backend), batches):
            for outcome in outcomes:
                family = family_of(outcome.seed)
                families.setdefault(family, Counter())[outcome.verdict] += 1
                if outcome.is_failure:
                    failed += 1
                    path = save(outcome, options.save)
                    print(
                        f"seed {outcome.seed}, {family}, {outcome.verdict}: {outcome.detail} ({path})",
                        flush=True,
                    )
    for family, verdicts in [*families.items(), ("all", sum(families.values(), Counter()))]:
        print(f"{family:16}" + ", ".join(f"{count} {verdict}" for verdict, count in sorted(verdicts.items())))
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main(parse_options()))
