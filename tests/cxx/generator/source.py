"""From seeds to a CUDA file whose one kernel runs their programs in turn."""

import functools

from . import (
    categories,
    constants,
    hierarchies,
    initializations,
    lambdas,
    lifetimes,
    lookup,
    overloads,
    sequencing,
    templates,
)
from .prelude import ROW, prelude_for
from .program import Program

# A seed's last digit picks its family.
FAMILIES = [
    overloads,
    lookup,
    hierarchies,
    initializations,
    lifetimes,
    templates,
    constants,
    lambdas,
    categories,
    sequencing,
]


def family_of(seed):
    return FAMILIES[seed % len(FAMILIES)].__name__.rpartition(".")[2]


@functools.lru_cache(maxsize=1000)
def generate(seed):
    program = Program(seed)
    FAMILIES[seed % len(FAMILIES)].write(program)
    return program.text()


def first_line(seed):
    """Where the program starts in a file of its own."""
    return prelude_for(generate(seed)).count("\n") + 2


def source(seeds):
    """In a batch, each program keeps the name and the line numbers of a file of its own."""
    programs = [generate(seed) for seed in seeds]
    lines = [prelude_for("\n".join(programs))]
    for seed, program in zip(seeds, programs):
        lines += [f'#line {first_line(seed)} "seed-{seed}.cu"', program] if len(seeds) > 1 else [program]
    lines += ['#line 1 "kernel.cu"'] if len(seeds) > 1 else []
    lines.append("__global__ void k(int *o, int z) {")
    lines += [f"    {{ Log log{{o + {n * ROW}}}; p{seed}::run(log, z); }}" for n, seed in enumerate(seeds)]
    return "\n".join([*lines, "}", ""])
