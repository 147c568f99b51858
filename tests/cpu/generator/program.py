"""A whole kernel and its launch, from a seed."""

import numpy as np
from fenced import Part
from launches import Launch

from generator import control, idioms
from generator.expressions import index
from generator.scope import INPUTS, WORDS, Scope, World

BLOCK_COUNT = 3
OUTPUTS = 20  # words of `out` for each thread

PRELUDE = """#define PARAMETERS const uint *words, const uchar *bytes, const ulong *wide, const float *reals, uint *out, \\
    uint *totals, uint *work, uint *alias, uint n
#define PLACES const uint me = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x, \\
    self = blockIdx.x * THREADS + me, everyone = gridDim.x * THREADS;
typedef struct { uchar small; ulong large; uint pair[2]; } record;
constant short table[6] = {3, -1, 4, -1500, 9, 26};
shared uint s[THREADS];
shared uchar small[THREADS];
shared ulong large[THREADS];
uint peek(const uint *p, ulong i) { if (i >= 1500) return 7; return p[i]; }
"""

# A declaration, the word that it stands at, and its distance from the start.
WALKERS = {
    "at": ("int at = (int)me;", "words[at]", "at"),
    "place": ("uint place = threadIdx.x;", "words[place]", "place"),
    "offset": ("long offset = words[me] % 64u;", "words[offset]", "offset"),
    "cursor": ("const uint *cursor = words + me;", "*cursor", "(cursor - words)"),
}


def choose_makers(world):
    alone = [control.assignment, *world.draw(control.ALONE, 1, 3), *world.draw(idioms.ALONE, 1, 2)]
    together = [control.barrier, control.in_between, control.in_between]
    together += [*world.draw(control.TOGETHER, 1, 3) * 2, *world.draw(idioms.TOGETHER, 0, 2)]
    return {"alone": alone, "together": together}


def write_kernel(world):
    walkers = {name: WALKERS[name] for name in world.some(list(WALKERS), 1, 2)}
    scope = Scope(world, choose_makers(world), values=("a", "b", "c"), depth=2)
    scope = scope.plus(
        reals=world.some(["x"], 0, 1), walkers=[(name, word) for name, (_, word, _) in walkers.items()]
    )
    opening = [
        f"uint a = words[me], b = n, first = (uint){index(scope, 1)};",
        f"{world.pick('uint', 'uint', 'ulong', 'uchar', 'ushort', 'short', 'char')} c = bytes[me];",
        f"{world.pick('float', 'double')} x = reals[me];",
        *(declaration for declaration, _, _ in walkers.values()),
    ]
    scope = scope.plus(indices=["first"])
    body = ""
    if world.chance(0.7):
        body = control.statements(scope.but(block_jumps=world.pick((), (), ("return;",))), "together", 1, 2)
    body += control.statements(scope.but(jumps=("return;",)), "alone", 0 if body else 2, 1 if body else 3)
    distances = "".join(f" + (uint){distance}" for _, _, distance in walkers.values())
    closing = f"out[self] = a + 3u * b{distances};\nout[everyone + self] = (uint)c + (uint)(int)(x * 16.0f);"
    return f"""#define THREADS {world.threads}u
#define OWNED {world.owned}u
{PRELUDE}{"".join(world.helpers)}kernel void mixed(PARAMETERS, uint shift) {{ PLACES
#ifndef OVERLAPPING
alias = work + shift;
#endif
{chr(10).join(opening)}
{body}{closing}
}}
"""


def generate(seed):
    world, numbers = World(seed), np.random.default_rng(seed)
    everyone = BLOCK_COUNT * world.threads
    arguments = {
        "words": numbers.integers(0, 1 << 32, WORDS, np.uint32),
        "bytes": numbers.integers(0, 256, INPUTS, np.uint8),
        "wide": numbers.integers(0, 1 << 40, INPUTS, np.uint64),
        "reals": numbers.integers(-50, 50, INPUTS).astype(np.float32),
        "out": np.zeros(everyone * OUTPUTS, np.uint32),
        "totals": np.zeros(34, np.uint32),
        "work": numbers.integers(0, 1 << 32, everyone * world.owned, np.uint32),
        "alias": Part("work", world.shift),
        "n": world.pick(7, 11, 16, 37, 64),
        "shift": world.shift,
    }
    return Launch(write_kernel(world), BLOCK_COUNT, world.block, arguments)
