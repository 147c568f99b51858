"""Compares random kernels with the interpreter, and counts in how many of them each rewrite is made.

python3 tests/cpu/generator FIRST END    the seeds from FIRST up to END
python3 tests/cpu/generator SEED         prints that kernel
"""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.path[:1] = map(str, Path(__file__).resolve().parents[1:3])

from generator.batch import try_seed
from generator.program import generate


def main(first, end=None):
    if end is None:
        launch = generate(first)
        print(f"// block={launch.block}, n={launch.arguments['n']}\n{launch.source}")
        return 0
    ways, rewrites, failed = Counter(), Counter(), 0
    with ProcessPoolExecutor() as pool:
        for outcome in pool.map(try_seed, range(first, end), chunksize=5):
            ways[outcome.way] += 1
            rewrites.update({name: int(count > 0) for name, count in outcome.rewrites.items()})
            if outcome.fault:
                failed += 1
                print(f"seed {outcome.seed}, {outcome.fault}", flush=True)
    for name, count in rewrites.most_common():
        print(f"{count:7} {name}")
    print(
        f"{failed} of {ways.total()} kernels failed; "
        + ", ".join(f"{count} {way}" for way, count in ways.items())
    )
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
