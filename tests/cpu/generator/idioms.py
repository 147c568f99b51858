"""The shapes that the rewrites look for, each with random changes that take it to either side of a precondition.

A thread writes only its own elements of a buffer. Whatever uses the shared arrays leaves them free behind a barrier.
"""

from generator.expressions import condition, constant, index, uniform, value
from generator.scope import WORDS


def target(scope):
    return scope.pick(*scope.values)


def perhaps_guarded(scope, text):
    return scope.pick(text, text, lambda: f"if ({condition(scope)}) {{ {text} }}")


def in_some_order(scope, items):
    return scope.world.random.sample(items, len(items)) if scope.world.chance(0.25) else items


# ---- Alone ----


def store(scope):
    """Each part of `out` has its own way of giving a thread its elements."""
    stored = value(scope, 0)
    return perhaps_guarded(
        scope,
        scope.pick(
            f"out[everyone * 2u + self] {scope.pick('=', '+=')} {stored};",
            f"(out + everyone * 3u)[everyone - 1u - self] = {stored};",
            f"(out + everyone * 4u)[(self * 7u + 3u) % everyone] = {stored};",
            f"((uchar *)(out + everyone * 5u))[(self * 11u) % everyone] = (uchar){stored};",
            f"((ushort *)(out + everyone * 6u))[self] = (ushort){stored};",
            f"((uchar4 *)(out + everyone * 7u))[self] = (uchar4){{1, (uchar){stored}, 3, (uchar)me}};",
            f"((uint4 *)(out + everyone * 8u))[self] = (uint4){{{stored}, me, 2u, n}};",
            f"((uint4 *)(out + everyone * 12u))[(int)self * 2] = ((const uint4 *)words)[{stored} % 1024u].wzyx;",
        ),
    )


def neighbours(scope):
    """Loads whose columns are consecutive. Their rows may be too, or only look it."""
    pick, name, sum_name = scope.pick, scope.world.name(), target(scope)
    count = pick(2, 3, 4, 4, 4)
    if scope.world.chance(0.5):
        first = f"{pick('int', 'int', 'uint', 'ulong')} {name} = (int)({index(scope, 1)} % 128u) * {pick(count, count, 9)};"
        places = [f"{name} + {column}" for column in range(count)]
    else:
        real, whole, pitch = (
            pick("double", "double", "float"),
            pick("long", "long", "int"),
            pick(4, 64, 1024, 1024),
        )
        first = f"{real} {name} = ({real})(words[me] % 3u) + 0.25;"
        places = [
            f"({whole})({name}{pick('', ' + 1.0', ' + 2.0', ' + 4.0')}) * {pitch} + {column}"
            for column in range(4)
        ]
    loads = "".join(
        f"{sum_name} = (uint){sum_name} * 3u + words[{place}]; " for place in in_some_order(scope, places)
    )
    return f"{{ {first} {loads}}}"


def overlapping(scope):
    """Runs of loads and stores in one buffer, with accesses of another between that may be of the same words."""
    world, sum_name = scope.world, target(scope)
    first = f"{scope.pick('(int)', '(ulong)', '')}self * {world.owned}"

    def access(buffer, column, is_store):
        place = f"{buffer}[{first} + {column}]"
        return (
            f"{place} = (uint){sum_name} + {column}u;"
            if is_store
            else f"{sum_name} = (uint){sum_name} * 3u + {place};"
        )

    accesses = []
    for is_store in world.some([False, True], 1, 2):
        accesses += in_some_order(
            scope, [access("work", column, is_store) for column in range(min(world.owned, 4))]
        )
    for _ in range(scope.pick(0, 0, 1, 2)):
        stray = access("alias", world.random.randrange(world.owned - world.shift), world.chance(0.5))
        accesses.insert(world.random.randint(0, len(accesses)), stray)
    return perhaps_guarded(scope, " ".join(accesses))


def private_memory(scope):
    pick, count = scope.pick, scope.pick(4, 6, 6, 300)
    kind = pick("uint", "uint", "uchar", "ushort", "ulong") if count < 300 else "uint"

    def element():
        return f"array[{pick(constant(scope), lambda: value(scope, 0), lambda: uniform(scope))} % {count}u]"

    steps = [
        f"{element()} += ({kind}){value(scope, 0)};",
        "for (int i = 0; i < 3; i++) array[i + 1] += array[i];",
        f"{{ record other = item; other.pair[{pick('1', 'me')} & 1u] = {value(scope, 0)}; if ({condition(scope, 0)}) item = other; }}",
        f"{{ uint *chosen = {pick('item.pair', '&item.pair[me & 1u]')}; for (uint i = 0; i < n % 3u; i++) *chosen += me; }}",
    ]
    total = f"(uint)({element()} + array[3] + item.small + item.large + item.pair[0] * 3u + item.pair[1])"
    body = "\n".join(scope.world.some(steps, 1, 3))
    return f"{{ {kind} array[{count}] = {{1, ({kind})me}}; record item = {{3, n}};\n{body}\n{target(scope)} += {total}; }}"


def narrow_pair(scope):
    """Operands that C promotes, of one type or of two."""
    types = ["uchar", "char", "ushort", "short"]
    first = scope.pick(*types)
    left, right = (
        f"({name})words[{index(scope, 1)} % 1024u]" for name in (first, scope.pick(first, first, *types))
    )
    return scope.pick(
        f"(uint)({left} {scope.pick('<', '>=')} {right})",
        f"(uint){scope.pick('min', 'max')}((int){left}, (int){right})",
    )


def rounded_function(scope):
    """Each of these few results is far enough from an integer for every approximation to round alike."""
    name = scope.pick("exp", "log", "sin", "cos", "exp2", "tanh", "fast_rsqrt", "fast_rsqrt", "sqrt")
    return f"(uint)({name}((float)({value(scope, 0)} & 7u) * 0.5f + 0.5f) * 8.0f + 16.37f)"


def extremum(scope):
    left, right = target(scope), scope.pick(*scope.values, "n")
    arms = scope.pick(f"{left} : {right}", f"{right} : {left}")
    return f"(uint)({left} {scope.pick('<', '<=', '>', '>=')} {right} ? {arms})"


def arithmetic(scope):
    terms = (maker(scope) for maker in scope.world.some([narrow_pair, rounded_function, extremum], 1, 3))
    return f"{target(scope)} += {' + '.join(terms)};"


def atomic(scope):
    """Each total takes one commutative operation. What a ticket adds to its sum does not depend on the order."""
    operation = scope.world.random.randrange(4)
    place = f"&totals[{operation * 8}u + {scope.pick('0u', 'blockIdx.x', lambda: index(scope, 1))} % 8u]"
    ticket = "old = atomic_add(&totals[32], taken); atomic_add(&totals[33], (2u * old + taken) * taken);"
    return scope.pick(
        f"atomic_{('add', 'xor', 'max', 'or')[operation]}({place}, {value(scope)});",
        f"{{ uint taken = {value(scope, 0)}, {ticket} }}",
    )


def row_walk(scope):
    pick, sum_name = scope.pick, target(scope)
    kind, first, end = (
        pick("int", "int", "uint"),
        pick("0", "1", "(int)(n % 5u)"),
        pick("(int)n", "(int)n - 9", "(int)(n % 8u)"),
    )
    extra = pick(
        "",
        "",
        "end -= j == 2;",
        "kept = (uint)j;",
        f"if ({sum_name} & 1u) kept++;",
        "work[self * OWNED] += 1u;",
    )
    return (
        f"{{ {kind} j, end = max({end}, 0); uint kept = 0u; for (j = {first}; j {pick('<', '<', '<', '<=')} end; j++) {{\n"
        f"{sum_name} = (uint){sum_name} * 3u + words[(int)threadIdx.x % 100 * (int)n + j]; {extra} }}\n{sum_name} += j + kept; }}"
    )


def grid_stride(scope):
    pick, sum_name, kind = scope.pick, target(scope), scope.pick("int", "uint", "ulong")
    extra = pick(
        "",
        "",
        "last = (uint)i;",
        "if (words[i] & 1u) last++;",
        "if (words[i] % 64u == 1u) break;",
        "out[everyone * 2u + self] += 1u;",
    )
    return (
        f"{{ uint last = 0u; {kind} i, end = ({kind})(n * 13u); for (i = {pick('me', 'globalIdx.x')}; i < end; i += {pick('64', '96', '(int)everyone + 64')}) {{\n"
        f"{sum_name} += words[i]; {extra} }}\n{sum_name} += last + (uint)i; }}"
    )


def many_sums(scope):
    rows, columns = scope.pick((3, 4), (4, 4), (3, 5))
    extra = scope.pick("", "", "sums[1] ^= sums[COUNT - 1];", "work[self * OWNED] += sums[0];")
    update = f"sums[i * {columns} + j] += words[k * 4 + i] * words[k * 64 + 8 * j + (int)threadIdx.x];"
    return (
        f"{{ enum {{ COUNT = {rows * columns} }}; uint sums[COUNT] = {{me}}, total = 0u; for (int k = 0; k < (int)(n % 5u); k++) {{\n"
        f"for (int i = 0; i < {rows}; i++) for (int j = 0; j < {columns}; j++) {update} {extra} }}\n"
        f"for (int i = 0; i < COUNT; i++) total = total * 3u + sums[i]; {target(scope)} += total; }}"
    )


def pointer_chase(scope):
    name = target(scope)
    return f"for (uint i = 0u, end = words[me] % 5u; i < end; i++) {name} += words[words[(uint){name} & {WORDS - 1}u] & {WORDS - 1}u];"


# ---- Together ----


def other_thread(scope):
    threads = scope.world.threads
    return scope.pick(
        f"{threads - 1}u - me",
        f"(me + {uniform(scope)}) % {threads}u",
        lambda: f"{index(scope)} % {threads}u",
        lambda: f"{value(scope, 0)} % {threads}u",
    )


def exchange(scope):
    array, kind = scope.pick(*[("s", "uint"), ("small", "uchar")] * 2, ("large", "ulong"))
    write = f"{array}[me] = ({kind}){value(scope)};"
    again = scope.pick("", "", lambda: f"if ({condition(scope)}) {array}[me] = ({kind}){value(scope, 0)};")
    read = perhaps_guarded(scope, f"{target(scope)} += (uint){array}[{other_thread(scope)}];")
    return f"{write} {again} barrier(); {read} barrier();"


def tile(scope):
    return f"s[me] = words[globalIdx.y * 256u + globalIdx.x]; barrier(); {target(scope)} += s[{other_thread(scope)}]; barrier();"


def tree(scope):
    """Fewer threads work in each round."""
    first = 1 << max(scope.world.threads.bit_length() - 2, 0)
    who = "threadIdx.x" if len(scope.world.block) == 1 else "me"
    test = scope.pick(
        f"{who} < half",
        f"half > {who}",
        f"!({who} >= half)",
        f"{who} <= half - 1u",
        f"{who} < half && (me & 1u)",
    )
    body = f"s[me] += s[(me + half) % {scope.world.threads}u]; {scope.pick('', f'{target(scope)} += s[me];')}"
    rounds = f"for (uint half = {first}u >> (n & 1u); half > 0u; half /= 2u) {{ if ({test}) {{ {body} }} barrier(); }}"
    return f"s[me] = {value(scope, 0)}; barrier(); {rounds} {target(scope)} += s[0]; barrier();"


def butterfly(scope):
    threads, name = scope.world.threads, target(scope)
    loop, distance = scope.pick(
        ("uint d = 1u; d < 32u + n % 2u; d *= 2u", "d"), ("uint d = 0u; d < 4u + n % 2u; d++", "(1u << d)")
    )
    partner = scope.pick(
        f"me ^ {distance}", f"me - (me & ({distance} - 1u))", f"me / {distance} * {distance}"
    )
    read = f"if (({partner}) < {threads}u) {name} = (uint){name} * 3u + s[{partner}];"
    return f"for ({loop}) {{ s[me] = (uint){name}; barrier(); {read} barrier(); }}"


def vote(scope):
    return f"{target(scope)} += (uint)barrier_{scope.pick('count', 'any', 'all')}({condition(scope)});"


def warp(scope):
    if scope.world.threads % 32:
        return vote(scope)
    pick, operand = scope.pick, value(scope, 0)
    # The divergence check sees that this is a whole warp only if the row's length is a power of two.
    first_warp = "if (me < 32u)" if scope.world.block[0].bit_count() == 1 else ""
    return pick(
        f"{target(scope)} += warp_shuffle{pick('', '_up', '_down', '_xor')}({operand}, (uint)({pick(constant(scope), other_thread(scope))}));",
        f"{pick('', first_warp)} {target(scope)} += warp_{pick('sum', 'max')}({operand}) + warp_ballot(words[me] & 1u) + laneIdx;",
    )


# With how often each is drawn.
ALONE = {store: 4, neighbours: 4, overlapping: 2, private_memory: 3, arithmetic: 4, atomic: 1}
ALONE |= {row_walk: 1, grid_stride: 1, many_sums: 1, pointer_chase: 1}
TOGETHER = {exchange: 5, tile: 1, tree: 2, butterfly: 1, vote: 1, warp: 4, grid_stride: 1}
