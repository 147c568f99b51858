"""Assignments and control flow. A statement is `alone` if a thread may run it by itself, and `together` if it needs
the whole block. Each maker takes a scope and returns text."""

from generator.expressions import condition, index, real, uniform, value
from generator.scope import WALK

# Every function takes these, and starts with PLACES.
BUFFERS = "words, bytes, wide, reals, out, totals, work, alias, n"


def statements(scope, kind, least=1, most=2):
    makers = scope.makers[kind]
    if scope.depth <= 0:
        makers = [maker for maker in makers if maker not in NESTING]
    return "".join(
        scope.world.random.choice(makers)(scope) + "\n"
        for _ in range(scope.world.random.randint(least, most))
    )


def alone(scope):
    return statements(scope, "alone")


def together(scope):
    return statements(scope, "together", 1, 3)


# ---- Changing variables ----


def assignment(scope):
    if scope.reals and scope.world.chance(0.3):
        return f"{scope.pick(*scope.reals)} = {real(scope)};"
    return f"{scope.pick(*scope.values)} {scope.pick('=', '+=', '+=', '^=')} {value(scope, scope.pick(0, 1, 1, 2))};"


def walk(scope):
    """Reads where an index or a pointer stands, and moves it on."""
    world, (name, word) = scope.world, scope.pick(*scope.walkers or [(None, None)])
    step, most = scope.pick(("1", 1), ("16", 16), ("3", 3), ("(int)(n & 7u)", 7), ("(int)threadIdx.y", 16))
    if not name or world.walked + most * scope.trips > WALK:
        return assignment(scope)
    world.walked += most * scope.trips
    steps = [f"{scope.pick(*scope.values)} += {word};", f"{name} += {step};"]
    return " ".join(world.random.sample(steps, 2))


def rotation(scope):
    """Each variable takes its neighbour's value, so their cells must be copied all at once."""
    names = scope.world.some(scope.values, 2, 3)
    moves = " ".join(f"{target} = {source};" for target, source in zip(names, [*names[1:], "held"]))
    return f"{{ uint held = (uint){names[0]}{scope.pick('', ' + 1u')}; {moves} }}"


def jump(scope):
    if not scope.jumps:
        return assignment(scope)
    return f"if ({condition(scope)}) {{ {scope.values[0]} += 9u; {scope.pick(*scope.jumps)} }}"


def many_jumps(scope):
    """More guards in a row than are nested."""
    tests = "".join(f"if ((seen & 31u) == {number}u) break; seen += {number}u;\n" for number in range(14))
    return f"{{ uint seen = {value(scope, 0)}; do {{\n{tests}}} while (0); {scope.pick(*scope.values)} += seen; }}"


# ---- Control that threads may part at ----


def branch(scope):
    otherwise = scope.pick("", lambda: f" else {{\n{alone(scope.inner())}}}")
    return f"if ({condition(scope)}) {{\n{alone(scope.inner())}}}{otherwise}"


def chosen_index(scope):
    """An index that one path changes, and that may stay linear on both."""
    name, test = (
        scope.world.name(),
        scope.pick(f"{uniform(scope)} & 1u", f"{uniform(scope)} & 1u", condition(scope, 0)),
    )
    change = scope.pick(f"{name} += {uniform(scope)};", f"{name} = {index(scope, 1)};")
    first = f"{scope.pick('uint', 'ulong')} {name} = {index(scope, 1)};"
    return f"{{ {first} if ({test}) {{ {change} {alone(scope.inner())} }}\n{alone(scope.inner().plus(indices=[name] * 6))}}}"


def switch(scope, selector, body):
    labels = scope.world.random.sample(["case 0:", "case 1: case 4:", "case 2:", "default:"], 3)
    cases = "".join(f"{label} {{ {body()} }} {scope.pick('break;', '')}\n" for label in labels)
    return f"switch ({selector} % 5u) {{\n{cases}}}"


def lone_switch(scope):
    return switch(
        scope, value(scope), lambda: statements(scope.inner().plus(jumps=["break;"]), "alone", 1, 1)
    )


def loop_form(scope, counter, first, end, step, body, is_plain=False):
    """However it is spelled, a `continue` does not skip the step."""
    forms = [
        f"for (uint {counter} = {first}; {counter} < {end}; {counter} += {step}) {{\n{body}}}",
        f"for (uint {counter} = {first}; {counter} < {end}; {counter} += {step}) {{\n{body}}}",
        f"{{ uint {counter} = {first}; do {{\n{body}}} while (({counter} += {step}) < {end}); }}",
        f"{{ uint {counter} = {first}; do {{ {counter} += {step};\n{body}}} while ({counter} < {end}); }}",
        f"{{ uint {counter} = {first}; for (;;) {{ if (({counter} += {step}) > {end}) break;\n{body}}} }}",
    ]
    return scope.pick(*forms[:2] if is_plain else forms)


def lone_loop(scope):
    counter = scope.world.name()
    first, end, step, trips = scope.pick(
        ("0u", "3u", "1u", 3),
        ("0u", "n % 4u", "1u", 3),
        ("0u", f"{value(scope, 0)} % 4u", "1u", 3),
        (
            f"(uint)({index(scope, 1)} % 64u)",
            scope.pick("70u", "n + 20u"),
            scope.pick("16u", "32u", "(n + 9u)"),
            6,
        ),
        ("threadIdx.x", "70u", "32u", 3),
    )
    returns = tuple(jump for jump in scope.jumps if jump.startswith("return"))
    inner = (
        scope.inner()
        .but(jumps=("break;", "continue;", *returns), trips=scope.trips * trips)
        .plus(indices=[counter] * 2)
    )
    return scope.pick(
        *[lambda: loop_form(scope, counter, first, end, step, alone(inner))] * 6,
        lambda: f"{{ const uint {counter} = me; do {{\n{alone(inner)}}} while (0); }}",
        lambda: (
            f"for (uint {counter} = threadIdx.x % 8u; {counter} > 0u; {counter} >>= 1) {{\n{alone(inner)}}}"
        ),
    )


# ---- Control that the block takes as one ----


def barrier(scope):
    return "barrier();"


def in_between(scope):
    return statements(scope, "alone", 1, 1)


def block_jump(scope):
    return (
        f"if ({uniform(scope)} % 3u == 2u) {scope.pick(*scope.block_jumps)}"
        if scope.block_jumps
        else "barrier();"
    )


def block_branch(scope):
    otherwise = scope.pick("", lambda: f" else {{\n{together(scope.inner())}}}")
    return f"if ({uniform(scope)} & 1u) {{\n{together(scope.inner())}}}{otherwise}"


def block_switch(scope):
    return switch(scope, uniform(scope), lambda: statements(scope.inner(), "together", 1, 1))


def block_loop(scope, core=None):
    """`core` makes a statement that the body must hold."""
    counter = scope.world.name()
    returns = tuple(jump for jump in scope.block_jumps if jump.startswith("return"))
    inner = (
        scope.inner()
        .but(block_jumps=("break;", "continue;", *returns), trips=scope.trips * 4)
        .plus(uniforms=[counter])
    )
    parts = [statements(inner, "together", 0 if core else 1, 1 if core else 3), "barrier();\n"]
    parts.append(core(inner) + "\n" if core else "")
    scope.world.random.shuffle(parts)
    # After a varying `continue`, the divergence check only trusts a counter that the `for` itself steps.
    some_continue = scope.world.chance(0.15)
    if some_continue:
        parts.append(f"if ({condition(inner)}) continue; {assignment(inner)}\n")
    end = scope.pick("2u", "n % 3u + 2u", "n % 3u + 2u", "(n + blockIdx.x) % 4u")
    return loop_form(scope, counter, "0u", end, "1u", "".join(parts), some_continue)


def handed_back(scope):
    """A variable's next value is made in a loop, which still sees the old one, and takes its place afterwards."""
    name, target = scope.world.name(), scope.pick(*scope.values)
    others = tuple(other for other in scope.values if other != target)
    inner = scope.but(values=others * 2).plus(indices=[f"(uint){target}"])
    loop = block_loop(inner, lambda body: f"{name} = (uint){target} * 3u + {value(body, 0)};")
    return f"{{ uint {name} = 5u; {loop}\n{target} = {name}; }}"


def loop_nest(scope):
    """Two loops, with a variable that only the inner one changes."""
    if scope.world.chance(0.4):
        return block_loop(scope, handed_back)
    return block_loop(scope, lambda inner: block_loop(inner, walk))


def call(scope):
    """Of a new helper, which may hold barriers, return from loops, and store through a pointer."""
    name, kept = scope.world.name(), scope.world.name()
    inner = scope.inner().but(
        values=("a", "(*given)"),
        reals=(),
        uniforms=("same",),
        indices=(),
        walkers=(),
        block_jumps=("return a + 1u;",),
    )
    last = statements(inner.but(jumps=("return a ^ 5u;",)), "alone", 0, 1)
    scope.world.helpers.append(
        f"uint {name}(PARAMETERS, uint a, uint *given, uint same) {{ PLACES\n{together(inner)}{last}return a; }}\n"
    )
    first, second = scope.pick(*scope.values), scope.pick(*scope.values)
    result = f"{name}({BUFFERS}, {value(scope, 0)}, &{kept}, {uniform(scope)})"
    return f"{{ uint {kept} = (uint){first}; {second} += {result}; {first} ^= {kept}; }}"


# With how often each is drawn.
ALONE = {
    walk: 4,
    rotation: 1,
    jump: 3,
    branch: 3,
    chosen_index: 2,
    lone_switch: 1,
    lone_loop: 3,
    many_jumps: 1,
}
TOGETHER = {
    block_jump: 1,
    block_branch: 1,
    block_switch: 1,
    block_loop: 3,
    handed_back: 1,
    loop_nest: 3,
    call: 1,
}
NESTING = {branch, chosen_index, lone_switch, lone_loop, *TOGETHER} - {block_jump}
