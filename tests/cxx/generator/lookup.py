"""Name lookup: namespaces, using, argument-dependent lookup, hidden friends and the two phases of a template.

Questions stand among the declarations, so that some functions come after a question, where only its arguments
can find them.
"""

from .program import commas


def inside(path, text):
    return "".join(f"namespace {name} {{ " for name in path) + text + " }" * len(path)


def write(p):
    paths = [()]
    for _ in p.times(2, 4):
        outer, name = p.choice(paths), p.name("n")
        p.declare(inside(outer, f"{p.maybe('inline ', 0.15)}namespace {name} {{}}"))
        paths.append((*outer, name))

    def scope(path):
        return "".join(f"::{name}" for name in (p.namespace, *path)) + "::"

    sign = p.pick("+", "*", "<", "|")
    names = ["f", "f", f"operator{sign}"]
    seconds = ["int", "long", "short", "double", "unsigned", "char"]
    classes, kinds = [], []
    for _ in p.times(2, 4):
        path, name = p.choice(paths), p.name("S")
        if p.chance(0.25):
            p.declare(inside(path, f"enum {name} {{ {p.name('first')} }};"))
        elif kinds and p.chance(0.25):
            p.declare(inside(path, f"template <class> struct {name} {{}};"))
            name += f"<{p.choice(kinds)}>"
        else:
            base = f" : {p.choice(classes)}" if classes and p.chance(0.6) else ""
            friend = f"friend __device__ int {p.choice(names)}({name}, {p.choice(seconds)})"
            p.declare(
                inside(
                    path, f"struct {name}{base} {{ {p.maybe(f'{friend} {{ return {p.number()}; }}', 0.3)} }};"
                )
            )
            classes.append(scope(path) + name)
        kinds.append(scope(path) + name)

    # No two functions have one signature, so no using-declaration can conflict with anything.
    signatures, declared = set(), []

    def function(path, name):
        first, second = p.pick(*(f"{kind} const &" for kind in kinds), "T const &"), p.choice(seconds)
        if (name, first, second) not in signatures:
            signatures.add((name, first, second))
            head = "template <class T> " if first == "T const &" else ""
            p.declare(
                inside(path, f"{head}__device__ int {name}({first}, {second}) {{ return {p.number()}; }}")
            )
            declared.append((path, name))

    def using(path):
        source, name = p.choice(declared)
        if p.chance(0.5):
            p.declare(inside(path, f"using namespace {scope(source)[:-2]};"))
        elif source != path:
            p.declare(inside(path, f"using {scope(source)}{name};"))

    def ask(path):
        left, right = p.operand(p.choice(kinds)), p.operand(p.choice(seconds))
        owner = p.choice([source for source, name in declared if name == "f"])
        callee = p.pick("f", "f", "f", "(f)", f"{scope(owner)}f")
        call = p.pick(*[f"{callee}({commas([left, right])})"] * 2, f"{left} {sign} {right}")
        p.declare(inside(path, p.question(call, scope=scope(path))))

    function((), "f")
    for step in range(p.randint(20, 30)):
        path = p.choice(paths)
        if p.chance(0.15):
            using(path)
        elif step > 4 and p.chance(0.5):
            ask(path)
        else:
            function(path, p.choice(names))
    ask(())
