"""The type and value category of random expressions, asked through decltype. Nothing here is evaluated."""

from .prelude import SCALARS

CLASSES = """\
struct Base { static constexpr int id = 101; int m; const short c = 1; mutable char u; int a[2]; };
struct Derived : Base { static constexpr int id = 102; };"""
CLASS_NAMES = ["Base", "Derived"]
BINARY = ["+", "-", "*", "/", "%", "<<", "&", "<", "==", "&&", ",", ",", "=", "=", "+=", "|="]


def kind_of(p, topic):
    if topic == "scalar":
        return p.scalar()
    if topic in CLASS_NAMES:
        return topic
    return p.pick("int", "int", "Base", "Derived", "void") + p.maybe(" const", 0.3) + " *"


def expression(p, topic, depth):
    """The topic is "scalar", "pointer" or the name of a class."""
    if depth == 0:
        kind = kind_of(p, topic)
        if p.chance(0.2):
            return f"As<E, {kind}>()"
        return (
            p.in_any_category(p.operand(kind)) if kind in SCALARS or topic in CLASS_NAMES else p.operand(kind)
        )

    def part(sort=topic):
        return expression(p, sort, p.randint(0, depth - 1))

    def cast():
        target = f"As<E, {kind_of(p, topic)}{p.maybe(' const', 0.3)}{p.pick('', '', ' &', ' &&')}>"
        return f"{p.pick('static_cast', 'static_cast', 'static_cast', 'const_cast')}<{target}>({part()})"

    choices = [
        *[lambda: f"({p.operand('bool')} ? {part()} : {part()})"] * 3,
        lambda: f"({part('scalar')}, {part()})",
        lambda: f"({part()} = {part()})",
        cast,
    ]
    if topic == "scalar":
        choices += [
            *[lambda: f"({part()} {p.choice(BINARY)} {part()})"] * 3,
            lambda: f"({p.choice('+-~!')}{part()})",
            # g++ 12 gives a hard error where ++ meets some operators' prvalues.
            lambda: f"({p.pick('++', '--')}{expression(p, topic, 0)})",
            lambda: f"({expression(p, topic, 0)}++)",
            lambda: f"{part(p.choice(CLASS_NAMES))}.{p.pick('m', 'c', 'u')}",
            lambda: f"({part('pointer')} {p.pick('-', '==', '<')} {part('pointer')})",
        ]
    elif topic == "Base":
        # Only lvalues mix the classes: g++ and clang++ differ on a base beside a derived rvalue.
        mixture = p.sample([p.operand("Base"), p.operand("Derived")], 2)
        choices.append(f"({p.operand('bool')} ? {mixture[0]} : {mixture[1]})")
        choices.append(
            lambda: f"static_cast<As<E, Base{p.maybe(' const')}{p.pick('', ' &', ' &&')}>>({part('Derived')})"
        )
    elif topic == "pointer":
        choices += [lambda: f"(&{part(p.choice(CLASS_NAMES))})", lambda: f"({part()} + {part('scalar')})"]
    return p.pick(*choices)


def write(p):
    p.declare(CLASSES)
    for _ in p.times(10, 14):
        text = expression(p, p.pick(*["scalar"] * 4, *CLASS_NAMES, "pointer", "pointer"), p.randint(1, 2))
        p.ask(f"Code<decltype(({text}))>::value")
