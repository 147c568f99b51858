"""One program while a family writes it: a namespace of declarations, and a function that says values."""

from random import Random

from .prelude import ARITHMETIC, SCALARS

SUFFIXES = {"int": "", "unsigned": "u", "long": "L", "long long": "LL", "float": ".f", "double": ".0"}


def commas(items):
    return ", ".join(map(str, items))


def mixed(values):
    """An expression that depends on each of the values, and on their order."""
    result, *rest = values
    for value in rest:
        result = f"mix({result}, {value})"
    return str(result)


class Program(Random):
    def __init__(self, seed):
        super().__init__(seed)
        self.namespace = f"p{seed}"
        self.declarations, self.body, self.operands = [], [], {}
        self.count = 0
        # Overloads compete only if their types are alike, so each program favours a few.
        self.favourites = ["int", *self.sample(SCALARS, 3)]

    def chance(self, probability):
        return self.random() < probability

    def maybe(self, text, probability=0.5):
        return text if self.chance(probability) else ""

    def pick(self, *choices):
        """One of the choices. Those that are functions are called only if chosen."""
        choice = self.choice(choices)
        return choice() if callable(choice) else choice

    def times(self, least, most):
        return range(self.randint(least, most))

    def number(self):
        """A number that this program has not used yet."""
        self.count += 1
        return self.count

    def name(self, prefix):
        return f"{prefix}{self.number()}"

    def scalar(self):
        return self.choice(self.favourites if self.chance(0.8) else SCALARS)

    def arithmetic(self):
        kind = self.scalar()
        return kind if kind in ARITHMETIC else self.choice(ARITHMETIC)

    def literal(self, kind):
        """A value that every arithmetic type but bool can hold, so that no conversion is undefined."""
        value = self.randint(1, 99) if kind in ARITHMETIC else 1
        return f"{value}{SUFFIXES[kind]}" if kind in SUFFIXES else f"static_cast<{kind}>({value})"

    def operand(self, kind, initializer=None):
        """An lvalue of this type for a question. It is a member of `e`, and so dependent."""
        if kind not in self.operands:
            if initializer is None:
                initializer = self.literal(kind) if kind in SCALARS else ""
            self.operands[kind] = (self.name("x"), initializer)
        return f"e.{self.operands[kind][0]}"

    def in_any_category(self, lvalue):
        return self.pick(
            lvalue, lvalue, lvalue, f"constant({lvalue})", f"std::move({lvalue})",
            self.pick(f"std::move({lvalue})", f"std::move(constant({lvalue}))"),
        )  # fmt: skip

    def declare(self, *lines):
        self.declarations += lines

    def record(self, head, members):
        self.declare(f"{head} {{", *(f"    {member}" for member in members), "};")

    def say(self, expression):
        self.body.append(f"SAY({expression});")

    def question(self, expression, then=None, scope=""):
        """Says the expression's value, or what `then` returns, or -1 if the expression is ill-formed.

        Returns the declaration, which the caller must put in `scope`.
        """
        name = self.name("q")
        self.say(f"{scope}{name}(e, 0)")
        return f"ASK_THEN({name}, ({expression}), {then})" if then else f"ASK({name}, {expression})"

    def ask(self, expression, then=None):
        self.declare(self.question(expression, then))

    def text(self):
        operands = [f"    {kind} {name}{{{value}}};" for kind, (name, value) in self.operands.items()]
        has_questions = any("(e, 0)" in line for line in self.body)
        lines = [
            f"namespace {self.namespace} {{",
            *self.declarations,
            *(["struct Operands {", *operands, "};"] if has_questions else []),
            "__device__ void run(Log &log, int z) {",
            *(["    Operands e;"] if has_questions else []),
            *(f"    {line}" for line in self.body),
            "}",
            "}",
        ]
        return "\n".join(lines)
