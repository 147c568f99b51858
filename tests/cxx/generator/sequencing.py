"""Stores through every kind of lvalue, and C++17's order of evaluation.

Both operands of an operator have effects only where the standard orders them. The arithmetic is unsigned.
"""

from .program import commas

HELPERS = """\
__device__ unsigned seen(Log &log, unsigned x) { SAY(x); return x; }
template <class T> __device__ T &via(Log &log, int mark, T &x) { SAY(mark); return x; }
struct Cell {
    unsigned v;
    __device__ Cell &add(unsigned x) { v = v * 3 + x; return *this; }
    __device__ Cell &operator<<(unsigned x) { v = v * 5 + x; return *this; }
    __device__ Cell &operator+=(unsigned x) { v = v * 7 + x; return *this; }
    __device__ Cell &operator*=(const unsigned &x) { v += x; v *= x; return *this; }
    __device__ unsigned &operator[](unsigned x) { v += x; return v; }
};
struct Both { unsigned x, y; __device__ unsigned get() const { return x * 3 + y; } };
struct Built { unsigned v; __device__ Built(unsigned x, unsigned y) : v(x * 3 + y) {} };"""


class Expressions:
    def __init__(self, p):
        self.p = p

    def cell(self, depth):
        p, below = self.p, depth - 1
        if depth <= 0:
            return p.pick("s", "t")
        return p.pick(
            lambda: f"via(log, {p.number()}, {self.cell(below)})",
            lambda: f"({self.value(below)} % 2 ? {self.cell(below)} : {self.cell(below)})",
            lambda: f"{self.cell(below)}.add({self.value(below)})",
            lambda: f"({self.cell(below)} {p.pick('<<', '+=')} {self.value(below)})",
            lambda: f"({self.cell(below)} *= {self.place(below)})",
            lambda: f"({self.cell(below)} = {self.cell(below)})",
        )

    def place(self, depth):
        p, below = self.p, depth - 1
        if depth <= 0:
            return p.pick("a", "b", "a", "b", "s.v", "items[1]", "(*at)")
        return p.pick(
            lambda: f"via(log, {p.number()}, {self.place(below)})",
            lambda: f"items[{self.value(below)} % 4]",
            lambda: f"via(log, {p.number()}, items)[{self.value(below)} % 4]",
            lambda: f"({self.value(below)} % 2 ? {self.place(below)} : {self.place(below)})",
            lambda: f"({self.value(below)}, {self.place(below)})",
            lambda: f"({self.place(below)} = {self.value(below)})",
            lambda: f"({self.place(0)} {p.pick('+=', '-=', '^=', '*=')} {self.value(below)})",
            # g++ 12 may evaluate this right side too late, unless it has an effect.
            lambda: f"({self.place(below)} {p.pick('+=', '-=', '*=')} seen(log, {self.value(below)}))",
            lambda: f"({p.pick('++', '--')}{self.place(below)})",
            lambda: f"(*(at = &{self.place(below)}))",
            lambda: f"{p.pick('static_cast', 'const_cast')}<unsigned &>({self.place(below)})",
            lambda: f"{self.cell(below)}.v",
            lambda: f"{self.cell(below)}[{self.value(below)}]",
        )

    def value(self, depth):
        p, below = self.p, depth - 1
        if depth <= 0:
            return p.pick(
                f"{p.randint(1, 99)}u", lambda: self.place(0), lambda: f"seen(log, {self.place(0)})"
            )

        def two():
            return commas(self.value(below) for _ in range(2))

        return p.pick(
            *[lambda: self.place(depth)] * 3,
            lambda: f"seen(log, {self.value(below)})",
            lambda: f"({self.place(below)}{p.pick('++', '--')})",
            lambda: f"({self.value(below)} {p.choice('+*^')} {p.randint(1, 9)}u)",
            lambda: f"({self.value(below)} {p.pick('<<', '>>')} {self.value(below)} % 4)",
            lambda: f"unsigned({self.value(below)} % 2 {p.pick('&&', '||')} {self.value(below)} % 2)",
            lambda: f"({self.value(below)} % 2 ? {self.value(below)} : {self.value(below)})",
            lambda: p.pick("Both{{{}}}.get()", "Built{{{}}}.v").format(two()),
        )


def write(p):
    expressions = Expressions(p)
    p.declare(HELPERS)
    p.body += [
        f"unsigned a = z + {p.randint(1, 99)}, b = {p.randint(1, 99)}, items[4] = {{2, 3, 5, 7}}, *at = items;",
        f"Cell s{{{p.randint(1, 99)}}}, t{{{p.randint(1, 99)}}};",
    ]
    for _ in p.times(4, 8):
        p.say(expressions.value(p.randint(1, 3)))
        p.say("a + 3 * b + 5 * s.v + 7 * t.v + 11 * items[0] + 13 * items[1] + 17 * items[2] + 19 * items[3]")
