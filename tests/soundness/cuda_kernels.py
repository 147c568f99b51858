"""Seeded CUDA kernels with full masks, exits, short warps and volatile flags.

Each barrier or warp operation has a line of its own, which can be taken out if the check rejects it. Every load
of a flag decides the barrier on its line, so a race on a flag shows that the check trusted a load in error.
"""

import random
from dataclasses import dataclass

BLOCKS = [(32, 1, 1), (64, 1, 1), (128, 1, 1), (64, 2, 1), (20, 1, 1), (70, 1, 1), (180, 1, 1), (48, 2, 1)]
BLOCKS += [(16, 16, 1), (20, 5, 1), (4, 8, 3), (16, 3, 2), (7, 5, 3), (48, 2, 2), (1, 48, 2)]
PRELUDE = """
#define NUMBER ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x)
#define WARP (NUMBER / 32)
#define LANE (NUMBER % 32)
#define HALF (0xffffu << (NUMBER & 16))
#define MARK(n) (*path = *path * 31 + (n))
#ifdef REPAIRED
#define IF_REPAIRED(statement) statement
#else
#define IF_REPAIRED(statement)
#endif
__shared__ unsigned counters[2];
__shared__ struct { unsigned cells[3], last; } notes;
"""
PARAMETERS = "const unsigned *data, unsigned m, unsigned *path, volatile unsigned *given"


@dataclass
class Kernel:
    source: str
    block: tuple
    multiple: int
    uses_flags: bool


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.block = self.pick(*BLOCKS)
        self.uses_flags = self.chance(0.35)
        self.variety = self.pick(0.05, 0.2) if self.uses_flags else self.pick(0.3, 0.6, 0.9)
        self.helpers, self.counters = [], []

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, *choices):
        return self.random.choice(choices)

    def index(self):
        coordinate = f"threadIdx.{self.pick(*'xxxyz')}"
        return self.pick(
            *["NUMBER", "WARP", coordinate] * 2,
            "LANE",
            "(NUMBER - LANE)",
            f"(NUMBER {self.pick('-', '+')} {coordinate})",
            f"({self.pick('NUMBER', 'WARP', 'LANE')} * blockDim.{self.pick(*'xyz')})",
        )

    def value(self):
        if self.chance(self.variety):
            index = self.index()
            return self.pick(
                index, index, f"{index} / {self.pick(2, 16, 32, 48, 64)}", f"data[{index} % 16] % 64"
            )
        return self.pick("m", "blockIdx.x", "data[blockIdx.x] % 64", *self.counters * 2)

    def condition(self):
        bound = self.pick(0, 1, 2, 4, 16, 32, 48, 64, 96, "m", "m * 32", *self.counters)
        return self.pick(
            f"{self.value()} {self.pick('<', '<', '>=', '==', '!=')} {bound}", f"({self.value()}) % 2"
        )

    def cell(self):
        """A place that only thread 0 writes."""
        index = self.pick(0, 1, 2, "m % 3", *(f"{counter} % 3" for counter in self.counters))
        return self.pick(f"&notes.cells[{index}]", f"&notes.cells[{index}]", "&notes.last", "given")

    def flag_access(self):
        counter = f"&counters[{self.pick(0, 1, 'm % 2')}]"
        chosen = self.pick(self.cell(), self.cell(), f"{self.condition()} ? {self.cell()} : {self.cell()}")
        return self.pick(
            f"if (NUMBER == 0) *(volatile unsigned *)({chosen}) = {self.value()};",
            f"if ({self.condition()}) atomicAdd({counter}, 1u);",
            *[f"if (*(volatile unsigned *)({self.pick(chosen, counter)}) % 2) __syncthreads();"] * 2,
            *["__syncthreads();"] * 3,
        )

    def warp_operation(self):
        vote = self.condition()
        return self.pick(
            "__syncwarp();",
            "__syncwarp();",
            f"MARK(__{self.pick('ballot', 'any', 'all')}_sync(~0u, {vote}));",
            "MARK(__shfl_sync(~0u, NUMBER, LANE));",
            f"MARK(__reduce_add_sync(~0u, (unsigned)({self.value()})));",
            f"IF_REPAIRED({self.pick(f'MARK(__ballot_sync(HALF, {vote}))', '__syncwarp(HALF)')});",
            self.pick("__syncthreads();", "MARK(__activemask());"),
        )

    def scope(self, depth, jumps):
        lines = [self.statement(depth - 1, jumps) for _ in range(self.pick(1, 1, 2, 3))]
        if self.chance(0.1 if self.uses_flags else 0.25):
            lines.append(self.pick(*jumps))
        return "\n".join(["{", *lines, "}"])

    def loop(self, depth):
        counter = f"i{len(self.counters)}"
        start, bound, step = self.pick(
            ("0", self.pick(2, 3, f"({self.value()}) % 3"), 1),
            ("0", 3, 1),
            ("NUMBER", self.pick(40, 64, 256), self.pick(64, 128)),
            ("WARP", self.pick(3, 4, 8), self.pick(2, 4)),
            ("LANE", self.pick(48, 64), 32),
        )
        self.counters.append(counter)
        body = self.scope(depth, ["return;", "break;", "continue;"])
        self.counters.pop()
        if self.chance(0.15):
            return f"{{ unsigned {counter} = 0; do {body} while ({self.pick(0, f'++{counter} < {bound} % 4')}); }}"
        return f"for (unsigned {counter} = {start}; {counter} < {bound}; {counter} += {step}) {body}"

    def switch(self, depth, jumps):
        labels = self.random.sample(["case 0:", "case 1:", "default:"], self.pick(1, 2, 3))
        cases = [
            f"{label} {self.scope(depth, [*jumps, 'break;'])} {self.pick('break;', '')}" for label in labels
        ]
        return f"switch (({self.value()}) % 3) {{ {' '.join(cases)} }}"

    def statement(self, depth, jumps):
        forms = [
            (5, self.flag_access if self.uses_flags else self.warp_operation),
            (1, lambda: f"MARK({self.random.randrange(99)});"),
            (1, lambda: f"if ({self.condition()}) {self.pick(*jumps)}"),
            (2 * bool(self.helpers), lambda: f"{self.pick(*self.helpers)}(data, m, path, {self.cell()});"),
            (3 * (depth > 0), lambda: f"if ({self.condition()}) {self.scope(depth, jumps)}"),
            (
                2 * (depth > 0),
                lambda: f"if ({self.condition()}) {self.scope(depth, jumps)} else {self.scope(depth, jumps)}",
            ),
            (2 * (depth > 0), lambda: self.loop(depth)),
            (depth > 0, lambda: self.switch(depth, jumps)),
        ]
        return self.random.choices([form for _, form in forms], [weight for weight, _ in forms])[0]()

    def body(self, length):
        return "\n".join(self.statement(self.pick(1, 2, 3), ["return;"]) for _ in range(length))

    def kernel(self):
        source = PRELUDE
        for number in range(self.pick(0, 0, 1, 2)):
            source += f"__device__ void f{number}({PARAMETERS}) {{\n{self.body(self.pick(1, 2))}\n}}\n"
            self.helpers.append(f"f{number}")
        source += f"""
__global__ void subject(const unsigned *data, unsigned m, unsigned *out) {{
unsigned *path = &out[blockIdx.x * blockDim.x * blockDim.y * blockDim.z + NUMBER];
volatile unsigned *given = &notes.cells[1];
if (NUMBER == 0) {{ notes = {{{{1, 0, 1}}, 1}}; counters[0] = counters[1] = 0; }}
__syncthreads();
{self.body(self.pick(4, 8) if self.uses_flags else self.pick(1, 2, 3))}
}}
"""
        return Kernel(source, self.block, self.pick(0, 1, 2, 3, 20, 33), self.uses_flags)


def generate(seed):
    return Generator(seed).kernel()
