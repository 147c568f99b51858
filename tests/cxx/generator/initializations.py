"""Every form of initialization, applied to aggregates, unions and classes with competing constructors.

Each class initializes all that `state()` reads, unless it is plain; a plain one is never default-initialized.
"""

from .prelude import ARITHMETIC
from .program import commas, mixed


class Classes:
    def __init__(self, p):
        self.p = p
        self.shapes = {}  # For each class, the lists of types that it is meant to be initialized from.
        self.aggregates, self.with_constructors = [], []

    def finish(self, head, name, members, shown):
        members.append(f"__device__ int state() const {{ return {mixed([self.p.number(), *shown])}; }}")
        self.p.record(head, members)

    def aggregate(self):
        p, name, earlier = self.p, self.p.name("A"), list(self.shapes)
        bases = [kind for kind in earlier if not kind.startswith("U") and p.chance(0.2)][:1]
        members, shape, shown, previous = [], list(bases), [f"{base}::state()" for base in bases], "1"
        for _ in p.times(1, 3):
            field, kind = p.name("m"), p.pick(p.arithmetic, p.arithmetic, p.choice(earlier or ["int"]))
            reader = "int({})" if kind in ARITHMETIC else "{}.state()"
            if p.chance(0.2):
                members.append(f"{kind} {field}[2];")
                shape.append((kind, kind))
                shown += [reader.format(f"{field}[{index}]") for index in (0, 1)]
                continue
            default = (
                p.pick(p.literal(kind), f"static_cast<{kind}>({previous})") if kind in ARITHMETIC else None
            )
            members.append(f"{kind} {field}{p.maybe(f' = {default}', 0.4) if default else ''};")
            previous = field if default else previous
            shape.append(kind)
            shown.append(reader.format(field))
        self.finish(f"struct {name}{''.join(f' : {base}' for base in bases)}", name, members, shown)
        self.shapes[name] = [shape]
        self.aggregates.append(name)

    def union(self):
        """The members share their first field, so `state()` may read it whichever is active."""
        p, name, kind = self.p, self.p.name("U"), self.p.arithmetic()
        p.declare(f"struct {name}a {{ {kind} v; }};", f"struct {name}b {{ {kind} v; {p.arithmetic()} w; }};")
        members = [f"{name}a first;", f"{name}b second{p.maybe(f' = {{{p.literal(kind)}, 1}}')};"]
        self.finish(f"union {name}", name, members, ["int(first.v)"])
        self.shapes[name] = [[(kind,)]]
        self.aggregates.append(name)

    def constructed(self):
        p, name = self.p, self.p.name("K")
        base = p.choice(self.with_constructors) if self.with_constructors and p.chance(0.5) else None
        members = [
            f"int how = {p.number()};",
            f"{p.arithmetic()} v = {p.randint(1, 99)};",
            "int w = how + 1;",
        ]
        shapes, inherited = [()], self.shapes[base] if base and p.chance(0.7) else []
        members.append(p.pick(f"{name}() = default;", f"__device__ {name}() : how({p.number()}) {{}}"))
        for _ in p.times(1, 4):
            shape = tuple(p.pick(*[p.arithmetic] * 4, p.choice([*self.shapes, "int"])) for _ in p.times(1, 2))
            # clang++ prefers a class's own constructor to any inherited one that matches as well.
            if rivals := [other for other in inherited if len(other) == len(shape)]:
                shape = p.choice(rivals) if len(rivals) == 1 else ()
            if shape in shapes or shape[0] == base:
                continue
            parameters = commas(f"{kind} a{n}" for n, kind in enumerate(shape))
            value = "a0" if shape[0] in ARITHMETIC else "a0.state() % 100"
            if p.chance(0.25):
                arguments = commas(
                    p.literal(kind) if kind in ARITHMETIC else f"{kind}{{}}" for kind in p.choice(shapes)
                )
                rest = f"{name}({arguments}) {{ how += {p.number() * 100}; }}"
            else:
                initializers = [f"how({p.number()})", *([f"v({value})"] if p.chance(0.7) else [])]
                rest = commas(p.sample(initializers, len(initializers))) + " {}"
            members.append(f"__device__ {p.maybe('explicit ', 0.3)}{name}({parameters}) : {rest}")
            shapes.append(shape)
        if p.chance(0.3):
            members.append(f"__device__ {name}(const {name} &o) : how(o.how + 1000), v(o.v) {{}}")
        if inherited:
            members.append(f"using {base}::{base};")
            shapes += [shape for shape in inherited if shape not in shapes]
        shown = ["how", "int(v)", "w", *([f"{base}::state()"] if base else [])]
        self.finish(f"struct {name}" + (f" : {base}" if base else ""), name, members, shown)
        self.shapes[name] = shapes
        self.with_constructors.append(name)

    def clauses(self, shape, is_exact=False):
        """Initializers that are near to the shape: some are left out, and some lose their braces."""
        p, found = self.p, []
        for kind in shape[: len(shape) if p.chance(0.7) else p.randint(0, len(shape))]:
            if kind in ARITHMETIC:
                source = kind if is_exact or p.chance(0.75) else p.arithmetic()
                found.append(p.literal(source) if p.chance(0.6) else p.operand(source))
            elif kind in self.shapes and p.chance(0.25):
                found.append(p.in_any_category(p.operand(kind)))
            else:
                # Only g++ refuses to narrow the argument of a converting constructor inside braces.
                is_elided = p.chance(0.3)
                inner_shape = p.choice(self.shapes[kind]) if kind in self.shapes else kind
                inner = self.clauses(inner_shape, is_exact or is_elided)
                found += inner if is_elided else [f"{{{commas(inner)}}}"]
        return found

    def ask(self):
        p, name = self.p, self.p.choice(list(self.shapes))
        clauses = self.clauses(p.choice(self.shapes[name]) if p.chance(0.85) else [name])
        kind, items = f"As<E, {name}>", commas(clauses)
        direct, copy = f"{kind}{{{items}}}", f"take<{kind}>({{{items}}})"
        forms = [
            (f"{direct}.state()", None),
            (direct, f"{kind} x{{{items}}}; return x.state();"),
            (copy, f"{kind} x = {{{items}}}; return x.state();"),
            (copy, f"const {kind} &x = {{{items}}}; return x.state();"),
            (copy, f"auto make = [&]() -> {kind} {{ return {{{items}}}; }}; return make().state();"),
            (copy, f"{kind} x[2] = {{{{{items}}}}}; return mix(x[0].state(), x[1].state());"),
        ]
        takes_parentheses = name in self.with_constructors and not items.startswith("{{")
        if name in self.with_constructors and not clauses:
            forms += [(f"{kind}()", f"{kind} x; return x.state();")] * 2
        if takes_parentheses or not clauses:
            forms += [(f"{kind}({items}).state()", None)] * 2
        if takes_parentheses and clauses:
            forms.append((f"{kind}({items})", f"{kind} x({items}); return x.state();"))
        if len(clauses) == 1 and not items.startswith("{"):
            forms.append((f"static_cast<{kind}>({items}).state()", None))
            forms += [(f"take<{kind}>({items})", f"{kind} x = {items}; return x.state();")] * 2
        p.ask(*p.choice(forms))


def template_against_copy(p):
    """A constructor template competes with the copy and move constructors, declared or implicit."""
    name = p.name("G")
    members = ["int how = 1;", f"{name}() = default;"]
    for reference in p.sample([f"const {name} &", f"{name} &&", "int"], p.randint(0, 2)):
        members.append(f"__device__ {name}({reference}) : how({p.number() + 1}) {{}}")
    template = f"template <class T> __device__ {p.maybe('explicit ', 0.3)}"
    members.append(f"{template}{name}({p.pick('T &&', 'T &', 'const T &')}) : how({p.number() + 1}) {{}}")
    p.record(f"struct {name}", members)
    for _ in p.times(2, 3):
        kind, source = f"As<E, {name}>", p.in_any_category(p.operand(p.pick(name, name, "int")))
        copy = (f"take<{kind}>({source})", f"{kind} x = {source}; return x.how;")
        p.ask(*p.pick(copy, [f"static_cast<{kind}>({source}).how"]))


def write(p):
    classes = Classes(p)
    for _ in p.times(2, 4):
        p.pick(*[classes.aggregate, classes.constructed] * 3, classes.union)
    for _ in p.times(8, 12):
        classes.ask()
    if p.chance(0.25):
        template_against_copy(p)
