"""Objects that say when they are made, copied, moved, assigned and destroyed, in random statements.

No call has two arguments that say anything, and no function returns a local by name, since C++ leaves the
order of the one and the elision of the other open. Parameters die with the caller's temporaries, as the Itanium
ABI has it.
"""

from .program import commas


def declare_traced(p, name):
    members = [
        "Log &log;",
        "int id;",
        f"__device__ {name}(Log &to, int n) : log(to), id(n) {{ SAY(id); }}",
        f"__device__ {name}(const {name} &o) : log(o.log), id((o.id * 3 + 1) % 9973) {{ SAY(id); }}",
        f"__device__ {name} &operator=(const {name} &o) {{ SAY(id); id = o.id + 1; return *this; }}",
    ]
    if p.chance(0.7):
        members.append(
            f"__device__ {name}({name} &&o) : log(o.log), id(o.id + 2) {{ o.id += 100; SAY(id); }}"
        )
    if p.chance(0.5):
        members.append(f"__device__ {name} &operator=({name} &&o) {{ SAY(id); id = o.id++; return *this; }}")
    if p.chance(0.9):
        members.append(f"__device__ ~{name}() {{ SAY(id); }}")
    p.record(f"struct {name}", [*members, "__device__ int get() const { return id; }"])


class Lifetimes:
    def __init__(self, p):
        self.p = p
        self.parts = {}  # For each aggregate, the types of its base and members; for other classes, none.
        self.with_base = set()
        self.members = []  # (class, member's name, member's type)
        self.functions = []  # (name, parameter's class, result's class)
        self.variables = []  # (name, class, whether it may be assigned)
        for _ in p.times(1, 2):
            name = p.name("T")
            declare_traced(p, name)
            self.parts[name] = []
        for _ in p.times(1, 2):
            self.declare_holder()
        for _ in p.times(1, 3):
            self.declare_function()

    def kind(self):
        return self.p.choice(list(self.parts))

    def declare_holder(self):
        p, name = self.p, self.p.name("H")
        bases = [self.kind()] if p.chance(0.4) else []
        fields = {p.name("m"): self.kind() for _ in p.times(1, 2)}
        members = [f"{kind} {field};" for field, kind in fields.items()]
        members.append(f"__device__ int get() const {{ return {next(iter(fields))}.get(); }}")
        self.members += [(name, field, kind) for field, kind in fields.items()]
        if p.chance(0.5):
            initializers = [f"{field}({self.fresh(kind, 0)})" for field, kind in fields.items()]
            initializers += [base + self.braces(base, 0) for base in bases]
            p.shuffle(initializers)
            members.append(f"__device__ {name}(Log &log, int n) : {commas(initializers)} {{ SAY(n); }}")
            members.append(
                f"__device__ {name}(Log &log) : {name}(log, {self.fresh(self.kind(), 0)}.get()) {{ SAY(0); }}"
            )
            self.parts[name] = []
        else:
            self.parts[name] = [*bases, *fields.values()]
            self.with_base.update([name] if bases else [])
        p.record(f"struct {name}{''.join(f' : {base}' for base in bases)}", members)

    def declare_function(self):
        p, name, parameter, result = self.p, self.p.name("f"), self.kind(), self.kind()
        reference = p.pick("", "", " const &")
        self.variables = [("a", parameter, not reference)]
        body = self.block(1, lambda: f"return {self.fresh(result, 1)};")
        last = "a" if parameter == result and p.chance(0.6) else self.fresh(result, 1)
        p.declare(f"__device__ {result} {name}(Log &log, int z, {parameter}{reference} a) {{")
        p.declare(*body[:-1], f"    return {last};", "}")
        self.functions.append((name, parameter, result))
        self.variables = []

    def condition(self):
        return self.p.pick("z", "!z")

    def fresh(self, kind, depth):
        """A prvalue."""
        p = self.p
        if depth > 0 and p.chance(0.55):
            calls = [
                lambda name=name, parameter=parameter: f"{name}(log, z, {self.value(parameter, depth - 1)})"
                for name, parameter, result in self.functions
                if result == kind
            ]
            return p.pick(
                *calls * 2,
                lambda: f"static_cast<{kind}>({self.value(kind, depth - 1)})",
                lambda: (
                    f"({self.condition()} ? {self.fresh(kind, depth - 1)} : {self.fresh(kind, depth - 1)})"
                ),
                lambda: f"({self.value(self.kind(), depth - 1)}.get(), {self.fresh(kind, depth - 1)})",
            )
        if not self.parts[kind] and p.chance(0.4):
            return f"{kind}(log, {p.number()})"
        return kind + self.braces(kind, depth)

    def braces(self, kind, depth):
        """A base gets braces too: g++ and clang++ differ on whether a prvalue is moved into one."""
        if not self.parts[kind]:
            return "{log}" if kind.startswith("H") and self.p.chance(0.3) else f"{{log, {self.p.number()}}}"
        makers = [self.braces if kind in self.with_base else self.value, self.value, self.value]
        return f"{{{commas(make(part, depth - 1) for make, part in zip(makers, self.parts[kind]))}}}"

    def value(self, kind, depth):
        """An expression of any category, which may refer to a temporary."""
        p = self.p
        choices = [lambda: self.fresh(kind, depth)] * 2
        for name, _, is_mutable in [variable for variable in self.variables if variable[1] == kind][-2:]:
            choices += [name, f"std::move({name})"]
            if is_mutable and depth > 0:
                choices.append(lambda name=name: f"({name} = {self.value(kind, depth - 1)})")
        if depth > 0:
            choices += [
                lambda owner=owner, field=field: f"{self.value(owner, depth - 1)}.{field}"
                for owner, field, member in self.members
                if member == kind and owner in self.parts
            ]
            choices.append(lambda: f"({self.condition()} ? {self.value(kind, 0)} : {self.value(kind, 0)})")
        return p.pick(*choices)

    def declaration(self):
        p, name, kind = self.p, self.p.name("v"), self.kind()
        if p.chance(0.15):
            owner, field, kind = p.choice(self.members)
            text = f"{p.pick('auto &&', f'const {kind} &')}{name} = {self.fresh(owner, 0)}.{field};"
        else:
            text = p.pick(
                lambda: f"{kind} {name} = {self.value(kind, 2)};",
                lambda: f"auto {name}({self.value(kind, 2)});",
                lambda: f"const {kind} &{name} = {self.fresh(kind, 2)};",
                lambda: f"{kind} &&{name} = {self.fresh(kind, 1)};",
            )
        self.variables.append((name, kind, not text.startswith("const")))
        return text

    def statement(self, depth, leave):
        p, kind = self.p, self.kind()
        choices = [
            *[lambda: [self.declaration()]] * 3,
            lambda: [f"SAY({self.value(kind, 2)}.get());"],
            lambda: [f"SAY({self.condition()} {p.pick('&&', '||')} {self.value(kind, 1)}.get());"],
            lambda: [f"{kind} {p.name('v')}[] = {{{self.value(kind, 1)}, {self.value(kind, 0)}}};"],
            lambda: [f"auto {p.name('v')} = [held = {self.value(kind, 1)}] {{ return held.get(); }};"],
            lambda: [f"if ({self.condition()}) {leave()}"],
        ]
        if depth > 1:
            loop = f"for (int i = 0; i < 2; {self.fresh(kind, 0)}.get(), i++) {{"
            choices += [
                lambda: ["{", *self.block(depth - 1, leave)],
                lambda: [f"if ({self.value(kind, 1)}.get() % 2) {{", *self.block(depth - 1, leave)],
                lambda: [
                    f"if (auto held = {self.value(kind, 1)}; {self.condition()}) {{",
                    *self.block(depth - 1, leave),
                ],
                lambda: [loop, *self.block(depth - 1, lambda: p.pick("break;", "continue;"))],
                lambda: ["switch (z) case 0: {", *self.block(depth - 1, lambda: "break;")],
            ]
        return p.pick(*choices)

    def block(self, depth, leave):
        """Statements and a closing brace. `leave` gives a statement that jumps out of them."""
        outer = list(self.variables)
        lines = [f"    {line}" for _ in self.p.times(1, 1 + depth) for line in self.statement(depth, leave)]
        self.variables = outer
        return [*lines, "}"]


def write(p):
    lifetimes = Lifetimes(p)
    for _ in p.times(1, 2):
        p.body += ["do {", *lifetimes.block(3, lambda: "break;"), "while (false);"]
    p.say(f"{lifetimes.fresh(lifetimes.kind(), 1)}.get()")
