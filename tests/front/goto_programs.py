"""Random programs with `goto`, run by kcc and by the C compiler. For a long search:

    python3 tests/front/goto_programs.py FIRST_SEED COUNT [BACKEND]

A program is a tree of tuples. Every step that it takes goes into a hash, and it returns when its fuel runs
out. Its flow graph is built here too, and reduced by another method than kcc's, to judge each refusal.
"""

import collections
import ctypes
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parent.parent))
from harness import kcc, run_kernel

THREADS = 32
BATCH = 25
DECLARATIONS = [
    ("const unsigned v# = hash >> 3;", "v#"),
    ("unsigned v# = hash >> 5;", "v#++"),
    ("unsigned v#; v# = hash;", "v#++"),
    ("unsigned v#[2] = {1, hash};", "v#[hash & 1]++"),
    ("unsigned v# = hash, *const p# = &v#;", "++*p#"),
    ("const unsigned v#[2] = {hash, 2}, *p# = v#;", "p#[hash & 1]"),
]
LOOPS = {"for": "for (; {0}; hash += 7) {1}", "while": "while ({0}) {1}", "do": "do {1} while ({0});"}
FUEL = ("code", "hash = hash * 69069u + 1; if (--fuel < 0) return hash;")


class Generator:
    """A `goto` gets its label last: mostly one that keeps the flow reducible, or few large programs would be."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.labels, self.gotos, self.variables = [], [], 0
        depth, self.width, length = self.random.choice(
            [(1, 4, 12), (1, 8, 20), (2, 3, 8), (2, 5, 12), (3, 3, 8), (4, 2, 8), (1, 2, 150)]
        )
        self.body = self.block(depth, set(), [], length)
        self.body.append(self.label())
        for jump in self.gotos:
            jump[1] = self.labels[-1]
        is_reckless = self.random.random() < 0.25
        for jump in self.gotos:
            for _ in range(4):
                jump[1] = self.random.choice(self.labels)
                if is_reckless or is_reducible(self.body):
                    break
                jump[1] = self.labels[-1]

    def label(self):
        self.labels.append(f"label{len(self.labels)}")
        return ("label", self.labels[-1])

    def condition(self, constants):
        if self.random.random() < constants:
            return self.random.choice("01")
        return f"(hash >> {self.random.randrange(8, 28)} & 3) < {self.random.randint(1, 3)}"

    def jump(self, exits):
        kind = self.random.choice(
            ["goto"] * 6 + sorted(exits) * 2 + ["return"] * (self.random.random() < 0.3)
        )
        if kind != "goto":
            return (kind,)
        self.gotos.append(["goto", None])
        return self.gotos[-1]

    def step(self, variables):
        """A path may have skipped a declaration, so a bit of `known` says whether the variable has a value."""
        text = f"hash = hash * 1664525u + {self.random.randrange(1 << 30)}u;"
        if variables:
            use, bit = self.random.choice(variables)
            text += f" if (known >> {bit} & 1) hash ^= {use};"
        return ("code", text)

    def declaration(self, variables):
        if self.variables == 64:
            return self.step(variables)
        bit, self.variables = self.variables, self.variables + 1
        text, use = self.random.choice(DECLARATIONS)
        variables.append((use.replace("#", str(bit)), bit))
        return ("declare", f"{text.replace('#', str(bit))} known |= 1ul << {bit};", bit)

    def block(self, depth, exits, variables, width=None):
        variables, items = list(variables), []
        for _ in range(self.random.randint(1, width or self.width)):
            kinds = ["step"] * 3 + ["label"] * 2 + ["test"] * 2 + ["declare"]
            kind = self.random.choice(kinds + ["if", "if", "loop", "loop", "switch", "block"] * (depth > 0))
            items.append(self.statement(kind, depth - 1, exits, variables))
        if not width and self.random.random() < 0.3:
            items.append(self.jump(exits))
        elif self.random.random() < 0.3:
            items.insert(self.random.randrange(len(items)), self.jump(exits))
            items.insert(self.random.randrange(len(items)), self.label())
        return items

    def statement(self, kind, depth, exits, variables):
        def inner(*more):
            return self.block(depth, exits | set(more), variables)

        if kind == "step":
            return self.step(variables)
        if kind == "label":
            return self.label()
        if kind == "declare":
            return self.declaration(variables)
        if kind == "test":
            return ("if", self.condition(0), [self.jump(exits)], [])
        if kind == "if":
            return ("if", self.condition(0.05), inner(), inner() if self.random.random() < 0.6 else [])
        if kind == "loop":
            form = self.random.choice(list(LOOPS))
            return (form, self.condition(0.2), inner("break", "continue"))
        if kind == "switch":
            heads = self.random.sample(["case 0", "case 1", "case 2", "default"], self.random.randint(1, 3))
            ending = [[], [("break",)]]
            return ("switch", [(head, inner("break") + self.random.choice(ending)) for head in heads])
        return ("block", inner())


class Flow:
    """The edges between numbered points. Each method takes the point before it, and returns the one after."""

    def __init__(self, body):
        self.edges, self.count, self.idle = collections.defaultdict(set), 0, set()
        self.block(body, 0, {})
        for point, targets in self.edges.items():
            self.edges[point] = {self.destination(target) for target in targets}

    def destination(self, point):
        """Passes over labels and the places where paths join, since nothing is done there."""
        passed = set()
        while point in self.idle and point not in passed and self.edges.get(point):
            passed.add(point)
            (point,) = self.edges[point]
        return point

    def point(self, *sources):
        self.count += 1
        for source in sources:
            self.edges[source].add(self.count)
        return self.count

    def join(self, *sources):
        self.idle.add(self.point(*sources))
        return self.count

    def branch(self, condition, test):
        return self.join(*[test] * (condition != "0")), self.join(*[test] * (condition != "1"))

    def block(self, items, at, exits):
        for kind, *parts in items:
            at = self.statement(kind, parts, at, exits)
        return at

    def statement(self, kind, parts, at, exits):
        if kind in ("label", "goto"):
            self.idle.add(parts[0])
            self.edges[at].add(parts[0])
            return parts[0] if kind == "label" else self.join()
        if kind in ("break", "continue", "return"):
            self.edges[at].add(exits.get(kind, "exit"))
            return self.join()
        if kind in LOOPS:
            test = self.point()
            latch = self.point() if kind == "for" else self.join()
            body, end = self.branch(parts[0], test)
            self.edges[at].add(body if kind == "do" else test)
            self.edges[self.block(parts[1], body, {"break": end, "continue": latch})].add(latch)
            self.edges[latch].add(test)
            return end
        at = self.point(at)
        if kind == "if":
            holds, fails = self.branch(parts[0], at)
            return self.join(self.block(parts[1], holds, exits), self.block(parts[2], fails, exits))
        if kind == "switch":
            end, previous = self.join(*[at] * ("default" not in dict(parts[0]))), self.join()
            for _, body in parts[0]:
                previous = self.block(body, self.point(at, previous), exits | {"break": end})
            self.edges[previous].add(end)
            return end
        return self.block(parts[0], at, exits) if kind == "block" else at


def is_reducible(body):
    """By Hecht and Ullman's two rules: drop an edge from a point to itself, and merge a point into its only
    predecessor. A reducible graph comes down to its entry."""
    edges = Flow(body).edges
    sources, work = {0: set()}, [0]
    for point in work:
        for target in edges[point]:
            if target not in sources:
                work.append(target)
            sources.setdefault(target, set()).add(point)
    while work:
        point = work.pop()
        if point == 0 or point not in sources or len(sources[point] - {point}) != 1:
            continue
        (only,) = sources.pop(point) - {point}
        edges[only].discard(point)
        for target in edges.pop(point) - {point}:
            sources[target] = sources[target] - {point} | {only}
            edges[only].add(target)
            work.append(target)
    return len(sources) == 1


class Bookkeeper:
    """Adds the fuel and the upkeep of `known`. It makes two walks, since each `goto` and its label depend on
    where the other is."""

    def __init__(self, body):
        self.scopes, self.heads = {}, set()
        for _ in range(2):
            self.passed = set()
            self.body = self.block(body, 0)

    def block(self, items, outer):
        own = sum(1 << item[2] for item in items if item[0] == "declare")
        return forget(own) + [made for item in items for made in self.statement(outer | own, *item)]

    def statement(self, scope, kind, *parts):
        if kind == "label":
            self.scopes[parts[0]] = scope
            self.passed.add(parts[0])
            return [(kind, *parts)] + [FUEL] * (parts[0] in self.heads)
        if kind == "goto":
            self.heads |= self.passed & {parts[0]}
            return [*forget(self.scopes.get(parts[0], 0) & ~scope), (kind, *parts)]
        if kind == "switch":
            return [(kind, [(head, self.block(body, scope)) for head, body in parts[0]])]
        start = [FUEL] * (kind in LOOPS)
        return [
            (kind, *(start + self.block(part, scope) if isinstance(part, list) else part for part in parts))
        ]


def forget(bits):
    """Entering a block, by any way, forgets the values of its variables."""
    return [("code", f"known &= ~{bits}ul;")] * bool(bits)


def write_block(items):
    return "\n".join(["{", *(write(*item) for item in items), "}"])


def write(kind, *parts):
    if kind == "block":
        return write_block(parts[0])
    if kind == "if":
        return f"if ({parts[0]}) " + " else ".join(write_block(arm) for arm in parts[1:] if arm)
    if kind == "switch":
        cases = "\n".join(f"{head}: {write_block(body)}" for head, body in parts[0])
        return f"switch (hash >> 20 & 3) {{\n{cases}\n}}"
    if kind in LOOPS:
        return LOOPS[kind].format(parts[0], write_block(parts[1]))
    forms = {"label": "{}: ;", "goto": "goto {};", "return": "return ~hash;", "code": "{}", "declare": "{}"}
    return forms.get(kind, f"{kind};").format(*parts)


def function(seed, body):
    start = "unsigned long known = 0; int fuel = 40;"
    return f"unsigned f{seed}(unsigned hash) {{ {start}\n{write_block(body)}\nreturn hash + 1; }}\n"


def kernel(functions):
    calls = "".join(f"out[{row * THREADS} + me] = f{seed}(in[me]);\n" for row, seed in enumerate(functions))
    head = "kernel void run(global const uint *in, global uint *out) { size_t me = get_global_id(0);"
    return f"{''.join(functions.values())}{head}\n{calls}}}\n"


def expected(functions, inputs):
    with tempfile.TemporaryDirectory() as folder:
        library = f"{folder}/programs.so"
        command = ["gcc", "-w", "-shared", "-fPIC", "-x", "c", "-", "-o", library]
        subprocess.run(command, input="".join(functions.values()), text=True, check=True)
        programs = ctypes.CDLL(library)
        return [[programs[f"f{seed}"](int(value)) & 0xFFFFFFFF for value in inputs] for seed in functions]


def is_refused(seed, text):
    source = kernel({seed: text})
    result = kcc("check", "-x", "opencl", "-", "-w", "--diagnostics=json", stdin=source, status=None)
    errors = json.loads(result.stderr)["diagnostics"]
    for error in errors:
        assert error["name"] == "unsupported" and "irreducible" in error["message"], (seed, error)
        assert source.split("\n")[error["line"] - 1][error["column"] - 1 :].startswith("goto"), (seed, error)
    return bool(errors)


def compare(seeds, backend):
    """Returns how many programs agreed, and how many were rightly refused."""
    functions = {}
    for seed in seeds:
        body = Bookkeeper(Generator(seed).body).body
        text = function(seed, body)
        if is_reducible(body) or not is_refused(seed, text):
            functions[seed] = text
    inputs = np.random.default_rng(seeds[0]).integers(0, 1 << 32, THREADS, np.uint32)
    arguments = {"in": inputs, "out": np.zeros((len(functions), THREADS), np.uint32)}
    if functions:
        out = run_kernel(backend, kernel(functions), 1, THREADS, arguments, flags=["-w"], suffix=".cl")["out"]
        rows = zip(functions, out.reshape(-1, THREADS).tolist(), expected(functions, inputs), strict=True)
        wrong = [seed for seed, found, wanted in rows if found != wanted]
        assert not wrong, f"these seeds give wrong results: {wrong}"
    return len(functions), len(seeds) - len(functions)


def search(seeds, backend):
    counts = [compare(seeds[start : start + BATCH], backend) for start in range(0, len(seeds), BATCH)]
    return np.sum(counts, axis=0)


def main(first, count, backend="interpreter"):
    agreed, refused = search(range(int(first), int(first) + int(count)), backend)
    print(f"{agreed} agreed, and {refused} were refused as irreducible")


if __name__ == "__main__":
    main(*sys.argv[1:])
