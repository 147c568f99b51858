"""Overload sets over scalars, pointers, references and classes that convert to and from each other."""

from .prelude import INTEGERS, SCALARS
from .program import commas, mixed

REFERENCES = ["", "", "", " &", " const &", " const &", " &&", " const &&"]
TEMPLATE_PARAMETERS = ["T", "T", "T &", "T const &", "T &&", "T *", "T const *"]


def declare_classes(p, may_be_explicit):
    """Returns the classes' names. The member `v` tells which constructor or conversion made an object."""
    ancestors = {}
    for _ in p.times(2, 4):
        name, earlier = p.name("K"), list(ancestors)
        base = p.choice(earlier) if earlier and p.chance(0.6) else None
        ancestors[name] = [base, *ancestors[base]] if base else []
        strangers = [other for other in earlier if other not in ancestors[name]]
        members = [
            f"static constexpr int id = {100 + p.number()};",
            "int v;",
            f"__device__ {name}() : v({p.number()}) {{}}",
        ]
        sources = [
            p.pick(p.scalar, p.scalar, f"{p.scalar()}, {p.scalar()}", *(f"{k} const &" for k in strangers))
            for _ in p.times(0, 2)
        ]
        for source in dict.fromkeys(sources):
            explicit = p.maybe("explicit ", 0.4) if may_be_explicit else ""
            members.append(f"__device__ {explicit}{name}({source}) : v({p.number()}) {{}}")
        targets = [p.pick(p.scalar, p.scalar, p.scalar, "int const *", *strangers) for _ in p.times(0, 2)]
        for target in dict.fromkeys(targets):
            if target in strangers:
                body = f"{target} made; made.v = {p.number()}; return made;"
            else:
                body = f"return {p.literal(target) if target in SCALARS else '&v'};"
            explicit = p.maybe("explicit ", 0.2)
            for qualifier in p.pick(["const"], ["const"], [""], ["", "const"], ["const &"], ["&&"]):
                members.append(f"__device__ {explicit}operator {target}() {qualifier} {{ {body} }}")
        p.record(f"struct {name}" + (f" : {base}" if base else ""), members)
    return list(ancestors)


class Calls:
    def __init__(self, p):
        self.p = p
        # g++ and clang++ differ on whether an argument in braces sees explicit constructors.
        self.has_braces = p.chance(0.5)
        self.classes = declare_classes(p, may_be_explicit=not self.has_braces)
        self.pointees = [p.scalar(), *self.classes]
        self.wanted = []  # The types that the latest set's parameters name.

    def want(self, kind):
        self.wanted.append(kind)
        return kind

    def likely(self, kinds):
        """One of the types, and usually one that some overload takes."""
        wanted = [kind for kind in self.wanted if kind in kinds]
        return self.p.choice(wanted if wanted and self.p.chance(0.6) else kinds)

    def topic(self):
        """What one position of a set is mostly about. Unrelated parameters would seldom compete."""
        return self.p.pick("scalar", "scalar", "class", "class", "pointer", "reference")

    def parameter(self, topic, name):
        """A type, and an expression that shows what a parameter of that type received."""
        p = self.p
        topic = topic if p.chance(0.8) else self.topic()
        if p.chance(0.15):
            return p.choice(TEMPLATE_PARAMETERS), f"Code<decltype({name})>::value"
        if topic == "class":
            return self.want(p.choice(self.classes)) + p.choice(REFERENCES), f"{name}.v"
        if topic == "reference":
            return self.pointees[0] + p.pick(*REFERENCES, " volatile &", " const volatile &"), f"int({name})"
        if topic == "scalar":
            return self.want(p.scalar()) + p.maybe(p.choice(REFERENCES), 0.3), f"int({name})"
        pointee = self.want(p.pick(*self.pointees, self.pointees[0], "void"))
        pointer = pointee + p.pick("", "", " const", " const", " volatile") + " *"
        kind = p.pick(*[pointer] * 5, f"{pointer} const &", f"{pointer} const *", "bool", "decltype(nullptr)")
        if kind == pointer and pointee in self.classes:
            return kind, f"({name} ? {name}->v : 0)"
        return kind, f"int(bool({name}))"

    def argument(self, topic):
        p = self.p
        topic = topic if p.chance(0.9) else self.topic()
        if topic == "pointer":
            pointee = self.likely(self.pointees)
            return p.pick(
                *[lambda: f"&{p.operand(pointee)}"] * 3,
                lambda: f"&constant({p.operand(pointee)})",
                lambda: p.operand(f"Array<{pointee}, 2>"),
                lambda: p.maybe("&") + p.operand(f"{pointee} *"),
                p.pick("nullptr", "0"),
            )
        if topic == "class":
            kind = self.likely(self.classes)
            return f"{kind}()" if p.chance(0.2) else p.in_any_category(p.operand(kind))
        kind = self.pointees[0] if topic == "reference" else self.likely(SCALARS)
        return p.literal(kind) if p.chance(0.3) else p.in_any_category(p.operand(kind))

    def argument_or_braces(self, topic):
        p = self.p
        if not self.has_braces or p.chance(0.75):
            return self.argument(topic)
        return p.pick(
            "{}", *[lambda: f"{{{commas(p.literal(p.choice(INTEGERS)) for _ in p.times(1, 2))}}}"] * 3
        )

    def overloads(self, name, topics, qualifiers=("",), has_defaults=True, first=None):
        """Definitions of `name` that differ in their parameters. `first` gives the first parameter's type."""
        p, found = self.p, {}
        self.wanted = []
        for _ in p.times(2, 5):
            kinds, shown = map(list, zip(*(self.parameter(topic, f"a{n}") for n, topic in enumerate(topics))))
            parameters = [f"{kind} a{n}" for n, kind in enumerate(kinds)]
            if first:
                kinds.insert(0, first())
                parameters.insert(0, kinds[0])
            if has_defaults and p.chance(0.15):
                kinds.append("long")
                parameters.append(f"long extra = {p.number()}")
                shown.append("int(extra)")
            head = "template <class T> " if any(kind in TEMPLATE_PARAMETERS for kind in kinds) else ""
            qualifier = p.choice(qualifiers)
            body = "= delete;" if p.chance(0.05) else f"{{ return {mixed([p.number(), *shown])}; }}"
            found[*kinds, qualifier] = f"{head}__device__ int {name}({commas(parameters)}) {qualifier} {body}"
        return list(found.values())

    def qualifiers(self):
        return self.p.pick(["", "const"], ["&", "const &", "&&"])

    def functions(self):
        p, name = self.p, self.p.name("f")
        topics = [self.topic() for _ in range(p.pick(1, 1, 2))]
        p.declare(*self.overloads(name, topics, first=lambda: "int"))
        # The first argument makes the call dependent, even if the others are literals.
        for _ in p.times(3, 5):
            p.ask(f"{name}({p.operand('int')}, {commas(map(self.argument_or_braces, topics))})")

    def methods(self):
        p, name, topic = self.p, self.p.name("M"), self.topic()
        method, call = p.pick(("m", ".m({})"), ("operator()", "({})"))
        p.record(f"struct {name}", self.overloads(method, [topic], self.qualifiers()))
        for _ in p.times(3, 5):
            p.ask(p.in_any_category(p.operand(name)) + call.format(self.argument_or_braces(topic)))

    def operators(self):
        """Members, free functions and the built-in operator compete."""
        p, name, topic = self.p, self.p.name("M"), self.topic()
        sign = p.pick("+", "*", "==", "<", "/", "-", "+=")
        members = self.overloads(f"operator{sign}", [topic], ["", "const"], False)[: p.randint(0, 2)]
        if p.chance(0.5):
            kind = p.arithmetic()
            members.append(f"__device__ operator {kind}() const {{ return {p.literal(kind)}; }}")
        p.record(f"struct {name}", members)
        # A copy beside two kinds of reference can rank three functions in a circle, which g++ does not notice.
        references = [reference for reference in REFERENCES if reference or not members]
        free = self.overloads(f"operator{sign}", [topic], [""], False, lambda: name + p.choice(references))
        p.declare(*free[: p.randint(0, 3)])
        for _ in p.times(3, 5):
            right = self.argument(topic if topic != "pointer" else "scalar")
            p.ask(f"{p.in_any_category(p.operand(name))} {sign} {right}")

    def conversions(self):
        p = self.p
        for _ in p.times(3, 5):
            source, target = self.argument("class"), p.arithmetic()
            p.ask(
                *p.pick(
                    [f"static_cast<As<E, {target}>>({source})"],
                    [f"take<As<E, {target}>>({source})", f"As<E, {target}> x = {source}; return int(x);"],
                    [f"{p.operand(p.choice(self.classes))} ? 1 : 2"],
                    [f"!{p.operand(p.choice(self.classes))}"],
                )
            )


def write(p):
    calls = Calls(p)
    for _ in p.times(2, 3):
        p.pick(
            calls.functions,
            calls.functions,
            calls.functions,
            calls.methods,
            calls.operators,
            calls.conversions,
        )
