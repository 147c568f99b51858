"""A whole random CUDA program, its launch, and the results that it must give.

As for `.k`, several kernels are merged into one to save starting compilers: blockIdx.y picks among their bodies.
A body has three parts: statements with barriers among them, statements with early returns, and an ending.
"""

from dataclasses import dataclass, replace
from math import gcd, prod
from random import Random

import numpy as np

from differential.tree import Node, Sequence, indented
from differential.warps import oracle
from differential.warps.code import Code, braced, branch, bundle, python_of
from differential.warps.expressions import simplest
from differential.warps.scope import MOST_STAGES, WORD_COUNT, Scope, World
from differential.warps.statements import (
    COMPOUND,
    SIMPLE,
    THREAD_NUMBERS,
    early_return,
    ending,
    joint_computation,
    statement,
    statements,
)

BLOCKS = [(size,) for size in (1, 2, 7, 16, 24, 31, 32, 32, 33, 40, 48, 64, 64, 80, 96, 128, 180, 257)]
BLOCKS += [(20, 5), (6, 6), (17, 19), (8, 8), (16, 16), (32, 3), (1, 32), (12, 8), (3, 5, 3), (4, 4, 4)]
STATEMENTS = 7  # in a kernel, roughly
# Each header, and the text that calls for it.
HEADERS = {
    "cuda_pipeline.h": "__pipeline",
    "cooperative_groups.h": "cg::",
    "cooperative_groups/reduce.h": "<unsigned>()",
    "cooperative_groups/scan.h": "_scan(",
}
KERNEL = """extern "C" __global__ void generated(unsigned *out, unsigned *boards, const unsigned *words)
{{
__shared__ unsigned cells[{threads}];
__shared__ __align__(16) unsigned staged[{staged}];
$0
const unsigned block = blockIdx.y * gridDim.x + blockIdx.x, id = block * {threads} + t;
unsigned *board = boards + block * ({threads} + 1);
unsigned a = words[id % {words}], b = words[(id * 7 + 3) % {words}], sum = id;
unsigned long long wide = a * 0x10001ull;
$1
}}"""
KERNEL_MEANING = """def generated(me, block, row, out, board, words, cells, staged):
yield from ()
$0
id = block * {threads} + t
a, b, sum = words[id % {words}], words[(id * 7 + 3) % {words}], id
wide = a * 0x10001
$1
end"""


@dataclass
class Program:
    grid: tuple
    block: tuple
    is_declared: bool  # the compiler is told the block size, where there is a choice
    staged_count: int
    tree: Node

    braced, simplest = staticmethod(braced), staticmethod(simplest)

    def source(self):
        text = indented(str(self.tree))
        sizes = [",".join(map(str, sizes)) for sizes in (self.grid, self.block)]
        lines = [f"// grid={sizes[0]} block={sizes[1]}{' undeclared' * (not self.is_declared)}"]
        lines += [f"#include <{header}>" for header, sign in HEADERS.items() if sign in text]
        lines += ["namespace cg = cooperative_groups;"] * ("cg::" in text)
        return "\n".join([*lines, text])

    def arguments(self):
        """A block's board has an element for each thread, and then a total."""
        blocks, threads = prod(self.grid), prod(self.block)
        words = np.arange(1, WORD_COUNT + 1, dtype=np.uint64) ** 3 * 2654435761 // 128 % 2**32
        return {
            "out": np.zeros(blocks * threads, np.uint32),
            "boards": np.zeros(blocks * (threads + 1), np.uint32),
            "words": words.astype(np.uint32),
        }

    def expected(self):
        buffers = {name: array.tolist() for name, array in self.arguments().items()}
        oracle.run(python_of(self.tree), self.grid, prod(self.block), self.staged_count, buffers)
        return {name: np.array(list(map(int, values)), np.uint32) for name, values in buffers.items()}


def body(world):
    world.budget = STATEMENTS
    solid = gcd(world.threads, 32)
    scope = Scope(world, is_exact=solid == 32, solid=solid, is_block=True, may_copy=True)
    has_returns, made = scope.chance(0.35), []
    while world.budget > 3 * has_returns:
        made.append(statement(scope))
    if has_returns:
        scope = replace(scope, is_exact=False, solid=1, is_block=False, may_return=True)
        world.budget = 3
        made += [early_return(scope), *statements(scope).children]
    return Sequence([*made, ending(scope)])


def generate(seed, merge=1):
    """Each program leaves out some kinds of statement, so that the others meet more often, and so that what a
    compiler does only in their absence is tried too."""
    random = Random(seed)
    block = random.choice(BLOCKS) if random.random() < 0.8 else (random.randint(1, 70), random.randint(1, 3))
    share = random.choice([0.3, 0.7, 1])
    weights = {
        kind: weight
        for kind, weight in (SIMPLE | COMPOUND).items()
        if kind is joint_computation or random.random() < share
    }
    world = World(random, prod(block), random.choice([1, 2, 4]), weights)
    bodies = body(world)
    for row in range(1, merge):
        bodies = branch(Code(f"blockIdx.y == {row}", f"row == {row}"), body(world), bodies)
    sizes = {
        "threads": world.threads,
        "staged": MOST_STAGES * world.threads * world.chunk,
        "words": WORD_COUNT,
    }
    kernel = Code(KERNEL.format(**sizes), KERNEL_MEANING.format(**sizes), THREAD_NUMBERS, Sequence([bodies]))
    grid = (random.randint(1, 2) if world.threads < 100 else 1, merge, 1)
    tree = bundle(Sequence(world.definitions), kernel)
    return Program(grid, (*block, 1, 1)[:3], random.random() < 0.6, sizes["staged"], tree)
