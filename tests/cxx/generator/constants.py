"""Constexpr functions over structs and arrays, each evaluated both by the compiler and at run time.

The arithmetic is unsigned, and a statement changes one thing, so nothing is undefined.
"""

from .program import commas

UNSIGNED = ["unsigned", "unsigned", "unsigned char", "unsigned short", "unsigned long"]


class Functions:
    def __init__(self, p):
        self.p = p
        self.functions = []
        p.record(
            "struct Inner",
            [
                f"{p.choice(UNSIGNED)} x;",
                f"{p.choice(UNSIGNED)} y{p.maybe(f' = {p.number()}')};",
                f"__device__ constexpr unsigned sum() const {{ return x * {p.number()}u + y; }}",
                "__device__ constexpr Inner &operator+=(const Inner &o) { x += o.y; y += o.x; return *this; }",
            ],
        )
        p.record(
            "struct Outer",
            [
                f"{p.choice(UNSIGNED)} items[3];",
                "Inner one, two[2];",
                "__device__ constexpr Inner &operator[](unsigned i) { return i % 3 ? two[i % 2] : one; }",
            ],
        )

    def inner(self, depth):
        p = self.p
        if depth <= 0:
            return p.pick("s.one", "s.two[0]", "t.two[1]", "t.one")
        return p.pick(
            lambda: self.inner(0),
            lambda: f"{p.pick('s', 't')}[{self.value(depth - 1)}]",
            lambda: f"({self.value(depth - 1)} % 2 ? {self.inner(0)} : {self.inner(0)})",
            lambda: f"(s.two + {self.value(depth - 1)} % 2)[0]",
        )

    def place(self, depth):
        p = self.p
        index = f"{self.value(depth - 1)} % 3" if depth > 0 else p.randint(0, 2)
        return p.pick(
            "n", f"{p.pick('s', 't')}.items[{index}]", lambda: f"{self.inner(depth)}.{p.pick('x', 'y')}"
        )

    def value(self, depth):
        p = self.p
        if depth <= 0:
            return p.pick(f"{p.randint(0, 300)}u", lambda: f"unsigned({self.place(0)})")
        return p.pick(
            lambda: f"unsigned({self.place(depth)})",
            lambda: f"({self.value(depth - 1)} {p.choice('+-*^|&')} {self.value(depth - 1)})",
            lambda: f"({self.value(depth - 1)} {p.pick('/', '%', '<<', '>>')} {p.randint(1, 9)})",
            lambda: f"{self.inner(depth - 1)}.sum()",
        )

    def outer(self, seed):
        p = self.p

        def numbers(most):
            return commas(p.randint(1, 99) for _ in p.times(0, most))

        parts = [f"{{{numbers(3)}}}", f"{{{numbers(2)}}}", f"{{{{{numbers(2)}}}, {{{numbers(2)}}}}}"]
        calls = [f"{name}({seed})" for name in self.functions[-1:]]
        return p.pick(f"Outer{{{commas(parts[: p.randint(0, 3)])}}}", *calls)

    def statement(self, depth):
        p = self.p
        choices = [
            lambda: f"{self.place(1)} {p.pick('=', '+=', '^=', '-=', '*=')} {self.value(2)};",
            lambda: f"{self.inner(1)} {p.pick('=', '+=')} {self.inner(1)};",
            lambda: f"{p.pick('++', '--')}{self.place(1)};",
            lambda: f"{{ auto {p.maybe('&')}[x, y] = {self.inner(1)}; x += {self.value(1)}; n += x + y; }}",
            lambda: f"{{ auto *at = &{self.place(1)}; *at += {self.value(1)}; }}",
            lambda: (
                f"for (auto {p.maybe('&')}item : {p.pick('s', 't')}.items) {{ item += {self.value(1)}; n ^= item; }}"
            ),
            lambda: p.pick("s = t;", "t = s;", "s.one = {};"),
        ]
        if depth > 0:

            def inner():
                return self.statement(depth - 1)

            choices += [
                lambda: f"if ({self.value(1)} < {self.value(1)}) {{ {inner()} }} else {{ {inner()} }}",
                lambda: (
                    f"for (int i = 0; i < {p.randint(1, 4)}; i++) {{ {inner()} if (n % 3 == 0) {p.pick('break', 'continue')}; n++; }}"
                ),
                lambda: (
                    f"switch ({self.value(1)} % 3) {{ case 0: {inner()} {p.maybe('break;')} case 1: {inner()} }}"
                ),
            ]
        return p.pick(*choices)

    def declare(self):
        p, name = self.p, self.p.name("f")
        p.declare(
            f"__device__ constexpr Outer {name}(unsigned n) {{",
            f"    Outer s = {self.outer('n + 1')}, t = {self.outer('n * 3')};",
            *(f"    {self.statement(2)}" for _ in p.times(2, 5)),
            "    s.one += t.one;",
            "    s.items[0] += n;",
            "    return s;",
            "}",
        )
        self.functions.append(name)
        argument, result = p.randint(0, 99), p.name("c")
        p.body.append(f"constexpr Outer {result} = {name}({argument});")
        for part in ("items[0]", "one.sum()", p.pick("items[1]", "items[2]", "two[0].x", "two[1].sum()")):
            p.say(f"Constant<unsigned({result}.{part})>::value")
        p.say(f"{name}({argument} + z).one.sum()")
        p.say(f"{result}.items[z]")


def write(p):
    functions = Functions(p)
    for _ in p.times(1, 3):
        functions.declare()
