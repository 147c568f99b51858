"""Classes with several bases: their layout, which member a name finds, who may use it, and slicing."""

from .program import commas, mixed

FIELDS = ["a", "b", "c", "d"]
FIELD_TYPES = ["char", "char", "short", "int", "long long", "float", "double", "unsigned char"]
WIDTHS = {"unsigned char": 8, "signed char": 8, "short": 16, "int": 32, "unsigned": 32, "unsigned long": 64}


class Hierarchy:
    def __init__(self, p):
        self.p = p
        self.is_open = p.chance(0.5)
        self.has_friend = not self.is_open and p.chance(0.6)
        # A private base hides its own name too, so closed hierarchies name classes through the namespace.
        self.prefix = "" if self.is_open else f"{p.namespace}::"
        self.ancestors, self.fields, self.empty = {}, {}, []

    def access(self, of_base=False):
        # g++ and clang++ differ on which friends may reach a protected base.
        protected = "private" if of_base and self.has_friend else "protected"
        return "public" if self.is_open else self.p.pick("public", "public", "public", protected, "private")

    def declare_class(self):
        p, name, earlier = self.p, self.p.name("C"), list(self.ancestors)
        bases = p.sample(earlier, min(len(earlier), p.pick(0, 1, 1, 2, 2, 3)))
        bases = [base for base in bases if not any(base in self.ancestors[other] for other in bases)]
        self.ancestors[name] = [*bases, *(far for base in bases for far in self.ancestors[base])]
        members, initializers = [], []
        shown = [f"{self.prefix}{base}::state()" for base in bases]
        style = p.pick("plain", "defaults", "constructor")
        if self.empty and p.chance(0.25):
            members.append(f"{self.prefix}{p.choice(self.empty)} tag;")
            initializers.append("tag()")
        self.fields[name] = p.sample(FIELDS, p.pick(0, 0, 1, 2, 2, 3))
        for field in self.fields[name]:
            if p.chance(0.2):
                kind = p.choice(list(WIDTHS))
                declarator = f"{kind} {field} : {p.randint(2, WIDTHS[kind])}"
            else:
                declarator = f"{p.maybe('alignas(8) ', 0.05)}{p.choice(FIELD_TYPES)} {field}"
                declarator += f" = {p.randint(1, 99)}" if style == "defaults" else ""
            members.append(f"{self.access()}: {declarator};")
            initializers.append(f"{field}({p.randint(1, 99)})")
            shown.append(f"int({field})")
        if not members and all(base in self.empty for base in bases):
            self.empty.append(name)
        if style == "constructor":
            initializers[:0] = (f"{self.prefix}{base}()" for base in bases)
            members.append(
                f"public: __device__ {name}(){' : ' * bool(initializers)}{commas(initializers)} {{}}"
            )
        for signature in dict.fromkeys(
            f"f({p.pick('int', 'long', 'float')}){p.maybe(' const')}" for _ in p.times(0, 2)
        ):
            members.append(
                f"{self.access()}: __device__ int {signature} {{ return mix({p.number()}, state()); }}"
            )
            self.fields[name] = [*self.fields[name], "f"]
        with_methods = [base for base in bases if "f" in self.fields[base]]
        if self.is_open and with_methods and p.chance(0.4):
            members.append(f"using {p.choice(with_methods)}::f;")
        members.append(f"public: __device__ int state() const {{ return {mixed([p.number(), *shown])}; }}")
        members += ["friend struct Friend;"] if self.has_friend and p.chance(0.6) else []
        heritage = " : " * bool(bases) + commas(f"{self.access(of_base=True)} {base}" for base in bases)
        p.record(f"struct {p.maybe('alignas(16) ', 0.05)}{name}{heritage}", members)

    def question(self):
        p = self.p
        name = p.choice(list(self.ancestors)[1:])
        whole, base = p.operand(name), p.choice(self.ancestors[name] or [name])
        nearby = [field for owner in (name, base) for field in self.fields[owner] if field != "f"]
        field = p.choice(nearby or FIELDS)
        # A compiler may reject a missing or inaccessible qualified name before it knows the object.
        declared = self.fields[base] if self.is_open else []
        base = self.prefix + base
        part = f"static_cast<As<E, {base}> &>({whole})"
        ways = [f"{whole}.", f"{whole}.", f"(&{whole})->", f"{part}."]
        member, method = (p.pick(*ways, *[f"{whole}.{base}::"] * 2 * (n in declared)) for n in (field, "f"))
        return p.pick(
            f"{member}{field}",
            f"({member}{field} = {p.operand('int')}, {whole}.state())",
            f"{method}f({p.pick('1', '1L', '1.f', '1.0')})",
            f"constant({whole}).f({p.pick('1', '1L', '1.f')})",
            f"offset({whole}, {part})",
            f"offset({whole}, *&{member}{field})",
            f"As<E, {base}>({whole}).state()",
            f"({part} = As<E, {base}>(), {whole}.state())",
            f"static_cast<{self.prefix}{name} *>(&{part})->state()",
        )


def bit_fields(p):
    """Fills a struct's bytes with a pattern, so that each field's value shows where its bits are."""
    name, members, fields = p.name("Bits"), [], []
    for _ in p.times(2, 7):
        kind, field = p.choice(list(WIDTHS)), p.name("b")
        if fields and p.chance(0.2):
            members.append(f"{kind} : {p.pick(0, p.randint(1, WIDTHS[kind]))};")
        else:
            width = f" : {p.randint(1, WIDTHS[kind])}"
            members.append(
                f"{kind} {field}{width};" if p.chance(0.8) else f"{p.choice(list(WIDTHS))} {field};"
            )
            fields.append(f"bits.{field}")
    p.record(f"struct {name}", members)
    p.say(f"sizeof({name}) * 100 + alignof({name})")
    p.body += [
        f"{name} bits;",
        "for (unsigned i = 0; i < sizeof bits; i++)",
        f"    reinterpret_cast<unsigned char *>(&bits)[i] = (i + z) * {p.randrange(37, 255, 2)} + {p.number()};",
    ]
    for field in fields:
        p.say(field)
    for _ in p.times(1, 3):
        p.say(f"{p.choice(fields)} {p.pick('=', '^=', '|=', '&=')} {p.randint(0, 999)}")
    p.say(mixed([f"int({field})" for field in fields]))


def write(p):
    hierarchy = Hierarchy(p)
    p.declare("struct Friend;")
    for _ in p.times(3, 6):
        hierarchy.declare_class()
    for name in hierarchy.ancestors:
        p.say(f"sizeof({name}) * 100 + alignof({name})")
    for _ in p.times(6, 9):
        p.ask(hierarchy.question())
    if hierarchy.has_friend:
        p.record("struct Friend", [p.question(hierarchy.question(), scope="Friend::") for _ in p.times(2, 4)])
    if p.chance(0.4):
        bit_fields(p)
