"""Deduction, partial ordering, partial specializations, aliases, packs, folds and dependent bases.

A type is a tree: a name, or a tuple of a shape and its parts. Patterns come from replacing parts of a type
with parameters, so that several of them match the same arguments and have to be ordered.
"""

from typing import NamedTuple

from .program import commas, mixed

SHAPES = {"*": "{} *", "const": "{} const", "&": "{} &", "&&": "{} &&"}
TRAITS = [
    "is_integral",
    "is_floating_point",
    "is_signed",
    "is_pointer",
    "is_enum",
    "is_const",
    "is_reference",
]


class Parameter(NamedTuple):
    kind: str
    number: int


def is_shape(tree):
    return isinstance(tree, tuple) and not isinstance(tree, Parameter)


def random_type(p, depth):
    if depth == 0 or p.chance(0.15):
        return p.choice(p.favourites)

    def part():
        tree = random_type(p, depth - 1)
        return ("const", tree) if p.chance(0.2) else tree

    return p.pick(
        lambda: ("*", part()),
        lambda: ("Box", p.pick(part, part, part, lambda: (p.pick("&", "&&"), part()))),
        lambda: ("Box", ("Array", part(), p.randint(1, 3))),
        lambda: ("Duo", part(), part()),
        lambda: ("Vec", part(), p.randint(1, 3)),
        lambda: ("List", *(part() for _ in p.times(0, 3))),
    )


def varied(p, tree):
    """A type that is like this one, and often the same."""
    if is_shape(tree):
        return (tree[0], *(varied(p, part) for part in tree[1:]))
    if p.chance(0.75):
        return tree
    return p.randint(1, 3) if isinstance(tree, int) else p.choice(p.favourites)


def generalized(p, tree, seen, is_top=True):
    """Replaces some parts with parameters. Equal parts may get the same one, through `seen`."""
    if isinstance(tree, Parameter):
        return tree
    if p.chance(0.5 if not is_shape(tree) else 0.1 if is_top else 0.25):
        if tree not in seen or p.chance(0.4):
            seen[tree] = Parameter("int" if isinstance(tree, int) else "class", p.number())
        return seen[tree]
    if not is_shape(tree):
        return tree
    shape, *parts = tree
    parts = [generalized(p, part, seen, False) for part in parts]
    if shape == "List" and p.chance(0.4):
        parts[p.randint(0, max(len(parts) - 1, 0)) :] = [Parameter("class...", p.number())]
    return (shape, *parts)


def spelled(tree, names):
    """`names` collects the parameters in order, so patterns that differ only in their names read the same."""
    if isinstance(tree, Parameter):
        return names.setdefault(tree, f"P{len(names)}") + ("..." if tree.kind == "class..." else "")
    if not is_shape(tree):
        return str(tree)
    shape, *parts = tree
    parts = commas(spelled(part, names) for part in parts)
    return SHAPES[shape].format(parts) if shape in SHAPES else f"{shape}<{parts}>"


def head(names):
    return commas(f"{parameter.kind} {name}" for parameter, name in names.items())


def deduced(p, names):
    shown = {"int": "{}", "class": "Code<{}>::value", "class...": "Code<List<{}...>>::value"}
    return mixed([p.number(), *(shown[parameter.kind].format(name) for parameter, name in names.items())])


def ordering(p):
    name, found = p.name("f"), {}
    trees = [random_type(p, p.randint(1, 2)) for _ in range(p.pick(1, 1, 2))]
    # A copy beside two kinds of reference can rank three functions in a circle, which g++ does not notice.
    forms = [p.pick(["", " const &"], ["", " const &"], ["", " &"], [" const &", " &", " &&"]) for _ in trees]
    for _ in p.times(2, 5):
        names, seen = {}, {}
        patterns = [spelled(generalized(p, tree, seen), names) for tree in trees]
        parameters = commas(pattern + p.choice(form) for pattern, form in zip(patterns, forms))
        result, classes = "int", [name for parameter, name in names.items() if parameter.kind == "class"]
        if classes and p.chance(0.2):
            result = (
                f"std::enable_if_t<{p.maybe('!')}std::{p.choice(TRAITS)}<{p.choice(classes)}>::value, int>"
            )
        template = f"template <{head(names)}> " if names else ""
        found[parameters] = (
            f"{template}__device__ {result} {name}({parameters}) {{ return {deduced(p, names)}; }}"
        )
    p.declare(*found.values())
    has_template = any(text.startswith("template") for text in found.values())
    for _ in p.times(3, 5):
        arguments = commas(p.in_any_category(p.operand(spelled(varied(p, tree), {}))) for tree in trees)
        explicit = p.maybe(f"<{p.pick('', p.choice(p.favourites))}>", 0.15) if has_template else ""
        p.ask(f"{name}{explicit}({arguments})")


def specializations(p):
    """Each pattern generalizes the one before, because an ambiguous specialization cannot be asked about."""
    name, tree, found = p.name("S"), ("Duo", random_type(p, 2), random_type(p, 2)), {}
    p.declare(f"template <class> struct {name} {{ static constexpr int value = 0; }};")
    pattern = tree
    for _ in p.times(2, 4):
        names, pattern = {}, generalized(p, pattern, {})
        text = spelled(pattern, names)
        if is_shape(pattern):
            value = f"static constexpr int value = {deduced(p, names)};"
            found[text] = f"template <{head(names)}> struct {name}<{text}> {{ {value} }};"
    p.declare(*p.sample(list(found.values()), len(found)))
    alias = p.name("alias")
    p.declare(f"template <class T> constexpr int {alias} = {name}<Id<T>>::value;")
    for _ in p.times(3, 5):
        p.say(p.pick(f"{name}<{{}}>::value", f"{alias}<{{}}>").format(spelled(varied(p, tree), {})))


def forwarding(p):
    """What a parameter, an `auto` variable or a return type makes of an argument."""
    for _ in p.times(2, 4):
        name = p.name("f")
        kind = p.pick(spelled(random_type(p, 1), {}), p.scalar(), f"Array<{p.scalar()}, 2>")
        argument = p.in_any_category(p.operand(kind))
        form = p.pick("{}", "{} &", "{} &&", "{} &&", "const {} &", "const {} &&", "{} *", "const {} *")
        shown = p.pick("T", "decltype(a)", "decltype((a))", "decltype(std::forward<T>(a))", "T &", "const T")
        if "forward" in shown and form != "{} &&":
            shown = "std::decay_t<T>"
        p.declare(
            f"template <class T> __device__ int {name}({form.format('T')} a) {{ return Code<{shown}>::value; }}"
        )
        variable = f"{form.format('auto')} x = {argument}; return Code<decltype(x)>::value;"
        p.ask(f"{name}({argument})", p.maybe(variable, 0.4))


def folds(p):
    name, sign = p.name("f"), p.pick("+", "-", "-", "*", "^", "|", "&&", "||", ",", "<", "==")
    element = p.pick(
        "a", "(a + 1u)", "sizeof(T)", "unsigned(Code<T>::value)", "(a * sizeof...(T))", "(a + (0u + ... + a))"
    )
    start = f"{p.randint(0, 9)}u"
    fold = p.pick(
        f"(... {sign} {element})", f"({element} {sign} ...)",
        f"({start} {sign} ... {sign} {element})", f"({element} {sign} ... {sign} {start})",
    )  # fmt: skip
    body = p.pick(
        f"return int({fold});",
        f"return Code<decltype(({fold}))>::value;",
        f"int all[] = {{7, int({element})...}}, sum = 0; for (int x : all) sum = mix(sum, x); return sum;",
        f"int sum = 0; ((sum = mix(sum, int({element}))), ...); return sum;",
        f"return [=] {{ return int({fold}); }}();",
        f"return Code<List<{p.pick('T *', 'Box<const T>', 'Duo<T, List<T...>>', 'decltype(+a)')}...>>::value;",
    )
    p.declare(f"template <class... T> __device__ int {name}({p.pick('T', 'const T &')}... a) {{ {body} }}")
    kinds = ["int", "unsigned", "short", "unsigned char", "long", "bool"]
    for _ in p.times(1, 3):
        p.say(f"{name}({commas(p.literal(p.choice(kinds)) for _ in p.times(0 if start in fold else 1, 4))})")


def dependent_bases(p):
    base, derived, function = p.name("B"), p.name("D"), p.name("g")
    special, kinds = p.arithmetic(), list(dict.fromkeys(p.arithmetic() for _ in range(3)))

    def members():
        return f"static constexpr int {function}v = {p.number()}; __device__ int {function}(int) {{ return {p.number()}; }}"

    p.declare(
        f"constexpr int {function}v = {p.number()};",
        f"__device__ int {function}({kinds[0]}) {{ return {p.number()}; }}",
    )
    p.declare(
        f"template <class T> struct {base} {{ {members()} }};",
        f"template <> struct {base}<{special}> {{ {members()} }};",
    )
    parent = f"{base}<{p.pick('T', 'T', special)}>"
    uses = [
        p.pick("", "", "this->", f"{parent}::") + function + p.pick("v", "(T())", "(1)")
        for _ in p.times(2, 4)
    ]
    using = p.maybe(f"using {parent}::{function}{p.maybe('v')};", 0.3)
    p.record(
        f"template <class T> struct {derived} : {parent}",
        [using, f"__device__ int get() {{ return {mixed(uses)}; }}"],
    )
    p.declare(*(f"__device__ int {function}({kind}) {{ return {p.number()}; }}" for kind in kinds[1:]))
    for kind in (special, p.arithmetic()):
        p.say(f"{derived}<{kind}>().get()")


def write(p):
    for _ in p.times(2, 4):
        p.choice([ordering, ordering, ordering, specializations, forwarding, folds, dependent_bases])(p)
