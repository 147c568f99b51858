"""Random expressions. Integer arithmetic that might overflow is unsigned, and a floating product is exact, so that
fusing it changes nothing."""

from generator.scope import INPUTS, WORDS


def constant(scope):
    return f"{scope.pick(1, 1, 2, 3, 4, 5, 7, 8, 15, 16, 18, 31, 32, 63, 64, 100, 255)}u"


def uniform(scope):
    return scope.pick(constant(scope), constant(scope), "n", "(n - 8u)", "blockIdx.x", *scope.uniforms)


def index(scope, depth=2):
    """Unsigned arithmetic that is often linear in the thread's index, and often wraps within a gang."""
    if depth == 0:
        return scope.pick("me", "me", "threadIdx.x", "threadIdx.y", "globalIdx.x", *scope.indices)
    pick, inner, same = scope.pick, index(scope, depth - 1), uniform(scope)
    return pick(
        inner,
        lambda: f"({inner} {pick('+', '+', '-', '*', '&', '|', '^')} {same})",
        lambda: f"({inner} {pick('+', '+', '-', '*', '&', '|', '^')} {same})",
        f"({same} - {inner})",
        lambda: f"({inner} + {index(scope, depth - 1)})",
        lambda: f"({inner} {pick('/', '%')} {pick(constant(scope), f'({same} | 1u)', 'n')})",
        lambda: f"({inner} {pick('<<', '>>')} ({same} & 3u))",
        lambda: f"{pick('min', 'max')}((uint){inner}, (uint){same})",
        f"(uint)clamp((int)({inner} - {same}), 0, 200)",
        lambda: f"(uint)((int)({inner} - {same}) {pick('/ 4', '% 8', '>> 2', '/ 3', '% 5')})",
        lambda: (
            f"({pick(inner, uniform(scope))} {pick('<', '>=', '==')} {same} ? {pick(uniform(scope), f'{inner} + 2u')} : {inner})"
        ),
        lambda: f"((ulong){inner} - {pick(same, '4294967200ul')})",
        lambda: f"(ulong)(long)(int)({inner} + {pick('2147483640u', same)})",
        f"(uint)({inner} + 4294967280u)",
        lambda: (
            f"(uint)({pick('uchar', 'char', 'ushort', 'short')})({inner} + {pick('240u', '32760u', same)})"
        ),
        lambda: (
            f"(uint)(({pick('float', 'double')})({inner} & 1023u) * {pick('0.5f', '2.0f')} + {pick('0.5f', '1.0f', '4.0f')})"
        ),
    )


def real(scope):
    pick = scope.pick
    loaded = f"reals[{index(scope, 1)} % {INPUTS}u]"
    kept = pick(loaded, *scope.reals, *scope.reals)
    return pick(
        f"({kept} + 1.0f)",
        f"({kept} * 0.5f + {loaded})",
        f"({loaded} - {kept} * 0.25f)",
        f"(float)({index(scope, 1)} & 63u)",
    )


def guarded_load(scope):
    at = index(scope)
    load = scope.pick(
        f"words[{at}]",
        f"words[{at}]",
        f"bytes[{at}]",
        f"((const uint2 *)words)[{at}].y",
        f"(uint)wide[{at}]",
        f"((const ushort *)words)[{at}]",
        f"((const uint4 *)words)[{at}].{scope.pick(*'xyzw')}",
        f"((const uchar4 *)words)[{at}].z",
    )
    return f"({at} < {INPUTS}u ? {load} : 3u)"


def value(scope, depth=1):
    """A uint."""
    pick = scope.pick
    if depth == 0:
        walked = [word for _, word in scope.walkers]
        return f"(uint){pick(lambda: index(scope, 1), *scope.values, *scope.values, *walked)}"

    def inner():
        return value(scope, depth - 1)

    return pick(
        inner,
        inner,
        lambda: f"(uint){guarded_load(scope)}",
        lambda: f"(uint){guarded_load(scope)}",
        lambda: f"words[{index(scope)} % {pick(1024, WORDS, 'n')}]",
        lambda: f"words[{inner()} % {WORDS}u]",
        lambda: f"peek(words, {index(scope)})",
        lambda: f"({inner()} {pick('+', '-', '*', '^', '&', '>>')} {inner()})",
        lambda: f"({inner()} {pick('+', '-', '*', '^', '&', '>>')} {inner()})",
        lambda: f"({inner()} {pick('/', '%')} ({inner()} | 1u))",
        lambda: f"(uint)((int)({inner()} & 255u) {pick('/', '%')} {pick('7', '-3', '((int)n + 1)')})",
        lambda: f"({condition(scope, depth - 1)} ? {inner()} : {inner()})",
        lambda: f"(uint)table[{pick(constant(scope), inner)} % 6u]",
        lambda: f"(uint)(int){real(scope)}",
    )


def condition(scope, depth=1):
    pick = scope.pick

    def twice_loaded():
        first = pick("me", "threadIdx.x", "globalIdx.x")
        return f"(words[{first}] < 2000000000u {pick('||', '&&')} words[{pick(first, first, f'{first} + 1u')}] % 4u == 1u)"

    simple = [
        lambda: f"{index(scope, 1)} {pick('<', '<', '>=', '==', '!=', '<=', '>')} {uniform(scope)}",
        lambda: f"{index(scope, 1)} {pick('<', '>=')} {uniform(scope)}",
        lambda: f"threadIdx.x {pick('<', '<=', '==')} {uniform(scope)}",
        lambda: f"({value(scope, depth)} & 2u)",
        lambda: f"({uniform(scope)} & 1u)",
    ]
    if depth == 0:
        return pick(*simple)
    return pick(
        *simple,
        lambda: pick(twice_loaded, f"({condition(scope, 0)} {pick('&&', '||')} {condition(scope, 0)})"),
    )
