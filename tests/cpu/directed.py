"""Reads the kernels in rewrites/, each of which was written to break one rewrite.

rewrites/ssa/rows.k is about codegen/cpu/ssa/rows.c, and so on. These comments stand above a kernel:

    // launch: grid=2, block=(16, 4), src=random(99, "i4"), out=zeros(128, "f4"), n=5, scale=np.float32(2)
    // flags: -ffp-contract=off
    // fires: rows-in-fours merge-loads
    // spares: lockstep
    // emits: load volatile
    // needs: counts.loops || <<<counts.stores>>> || => false

There may be several launches, in Python, with the arguments in the kernel's order. Every one must agree with the
interpreter in every way of running it. `fires` names rewrites that are made at some vector width, and `spares`
those that are made at none. `emits` is a pattern in the LLVM text, for what no result shows, such as the order of
accesses between cores. `needs` quotes a safety condition of the source file with enough around it to be unique,
and gives the expression that takes it out, or `nothing` for a statement: see safety_conditions.py.
A quotation from another source file starts with its path: `in support/range.c: `.
A kernel that relies on signed overflow, which the evaluator refuses, says `// overflows: why`.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from launches import Launch, usable_ways

FOLDER = Path(__file__).with_name("rewrites")
KERNEL = re.compile(r"((?:^//.*\n)+)(?:^\[\[.*\]\]\s*)?kernel void (\w+)", re.MULTILINE)
WORDS = re.compile(
    r"^// (launch|flags|fires|spares|emits|needs|overflows): (.*(?:\n//     .*)*)", re.MULTILINE
)
VOCABULARY = {
    "np": np,
    "zeros": np.zeros,
    "iota": lambda count, dtype: np.arange(count).astype(dtype),
    "random": lambda count, dtype, low=-99, high=99: (
        np.random.default_rng(count).integers(low, high, count).astype(dtype)
    ),
}


@dataclass
class Kernel:
    path: Path
    name: str
    words: dict

    @property
    def title(self):
        return f"{self.path.parent.name}/{self.path.stem}:{self.name}"

    def listed(self, word):
        return " ".join(self.words[word]).split()

    def launches(self):
        for text in self.words["launch"]:
            arguments = eval(f"dict({text})", dict(VOCABULARY))
            grid, block = arguments.pop("grid"), arguments.pop("block")
            yield Launch(
                self.path.read_text(),
                grid,
                block,
                arguments,
                (f"--kernel={self.name}", *self.listed("flags")),
            )

    def wrong_result(self, tools=None):
        faults = (
            launch.fault(usable_ways(), tools, not self.words["overflows"]) for launch in self.launches()
        )
        return next(filter(None, faults), None)

    def wrong_rewrites(self, tools=None):
        if not self.words["fires"] and not self.words["spares"]:
            return None
        # Code for any processor can be written on this one.
        ways = ("cpu-baseline", "cpu-avx2", "cpu-avx512")
        made = sum((launch.rewrites(way, tools) for launch in self.launches() for way in ways), Counter())
        wrong = [f"{name} is not made" for name in self.listed("fires") if not made[name]]
        return ", ".join(wrong + [f"{name} is made" for name in self.listed("spares") if made[name]]) or None

    def wrong_text(self, tools=None):
        text = next(self.launches()).compiled("cpu-avx2", tools) if self.words["emits"] else ""
        return (
            ", ".join(f"no {pattern}" for pattern in self.words["emits"] if not re.search(pattern, text))
            or None
        )


def read_kernels(path):
    for comments, name in KERNEL.findall(path.read_text()):
        words = defaultdict(list)
        for word, text in WORDS.findall(comments):
            words[word].append(text.replace("\n//", ""))
        yield Kernel(path, name, words)


FILES = sorted(FOLDER.glob("*/*.k"))
KERNELS = [kernel for path in FILES for kernel in read_kernels(path)]
