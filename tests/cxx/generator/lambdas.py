"""Nested lambdas with every kind of capture, in a function or in a method.

`touch` changes a variable only if it is not const, and `call` runs a closure only if it can be called. So the
generator need not know what a capture does to a name's type.
"""

from .program import commas

HELPERS = """\
__device__ int touch(int &x) { return x += 7; }
__device__ int touch(const int &x) { return -x; }
struct Pair { int a[2]; };
__device__ int touch(Pair &x) { return x.a[1] += x.a[0]; }
__device__ int touch(const Pair &x) { return -x.a[1]; }
template <class F> __device__ auto call(F &f, int n, int) -> decltype(f(n)) { return f(n); }
template <class F> __device__ int call(F &, int, long) { return -1; }"""


def captures(p, variables, closures, has_this, is_outermost):
    """A capture list, and the variables, closures and `this` that the body can then name."""
    default = p.pick("", "=", "&")
    items, visible = [default] if default else [], []
    for name in [*variables, *closures]:
        if p.chance(0.3 if default else 0.6):
            items.append({"=": "&", "&": ""}.get(default, p.maybe("&")) + name)
            visible.append(name)
        elif default:
            visible.append(name)
    # g++ and clang++ differ on what is const once an inner lambda copies the object.
    if has_this and is_outermost and p.chance(0.5):
        items.append("*this")
    elif has_this and default != "=" and p.chance(0.5):
        items.append("this")
    else:
        has_this = has_this and bool(default)
    inner = [name for name in visible if name in variables]
    for _ in p.times(0, 1) if variables else ():
        name, source = p.name("c"), p.choice(variables)
        items.append(p.pick(f"{name} = {source}", f"&{name} = {source}", f"{name} = touch({source})"))
        inner.append(name)
    items += [] if default == "&" else ["&log"]
    return commas(items), inner, [name for name in visible if name in closures], has_this


def block(p, depth, variables, closures, has_this):
    lines, variables, closures = [], list(variables), list(closures)

    def touched():
        return p.choice([*variables, *["field", "this->field"] * has_this])

    for _ in p.times(2, 2 + 2 * depth):
        roll = p.random()
        if roll < 0.2 or not variables:
            name, start = p.name("v"), f"touch({touched()})" if variables else p.number()
            lines.append(
                p.pick(
                    f"int {name} = {start};",
                    f"const int {name} = {start} + touch(Pair{{{{1, 2}}}});",
                    f"Pair {name} = {{{{{p.number()}, {start}}}}};",
                    *([f"auto &{name} = {touched()};"] if variables else []),
                )
            )
            variables.append(name)
        elif roll < 0.55 and depth > 0:
            name, parameter = p.name("f"), p.name("n")
            items, *scope = captures(p, variables, closures, has_this, depth == 2)
            kind = p.pick("int", "int", "auto", "const int &", "auto &&")
            scope[0].append(parameter)
            lines.append(
                f"auto {name} = [{items}]({kind} {parameter}){p.maybe(' mutable')}{p.maybe(' -> int')} {{"
            )
            lines += [f"    {line}" for line in block(p, depth - 1, *scope)]
            lines += [f"    return touch({p.choice(scope[0])});", "};"]
            lines += [f"SAY(touch({touched()}));"] if p.chance(0.5) else []
            lines.append(f"SAY({name}({p.number()}));")
            closures.append(name)
        elif roll < 0.65 and closures:
            name = p.name("f")
            lines.append(f"{p.maybe('const ', 0.3)}auto {name} = {p.choice(closures)};")
            closures.append(name)
        elif roll < 0.85 and closures:
            lines.append(f"SAY(call({p.choice(closures)}, {p.number()}, 0));")
        else:
            lines.append(f"SAY({'which()' if has_this and p.chance(0.3) else f'touch({touched()})'});")
    return lines + [f"SAY(touch({name}));" for name in variables[-3:] if depth == 2]


def write(p):
    p.declare(HELPERS)
    if p.chance(0.5):
        p.body += block(p, 2, ["z"], [], False)
        return
    p.record(
        "struct Owner",
        [
            "int field;",
            "__device__ int which() { return ++field; }",
            "__device__ int which() const { return -field; }",
            f"__device__ void method(Log &log, int z){p.maybe(' const', 0.25)} {{",
            *(f"    {line}" for line in block(p, 2, ["z"], [], True)),
            "}",
        ],
    )
    p.body += [f"Owner owner{{{p.number()}}};", "owner.method(log, z);", "SAY(owner.field);"]
