"""Tries the kernel of one seed. The seed also picks the way in which it is run."""

from dataclasses import dataclass

from launches import WAYS, usable_ways

from generator.program import generate


@dataclass
class Outcome:
    seed: int
    way: str
    fault: str | None
    rewrites: dict


def try_seed(seed):
    way = list(WAYS)[seed % len(WAYS)]
    way = way if way in usable_ways() else "cpu-baseline"
    launch = generate(seed)
    fault = launch.fault([way])
    return Outcome(seed, way, fault, {} if fault else launch.rewrites(way))
