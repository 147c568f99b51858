"""Random values. Each is set, whatever its operands are, and none overflows a signed type."""

from differential.tree import BOOL, UINT, ULONG
from differential.warps.code import Code, alike, collective, member, select, signed, unsigned, wrapped
from differential.warps.scope import WORD_COUNT

VARIABLES = ["a", "b", "sum"]
WIDTHS = [1, 2, 4, 8, 16, 32]
SHUFFLES = ["shfl", "shfl_up", "shfl_down", "shfl_xor"]


def simplest(of_type):
    return alike({UINT: "t", ULONG: "wide", BOOL: "(t < 1)"}[of_type], of_type=of_type)


def number(scope, depth=2):
    """An unsigned value that a thread computes alone."""
    random = scope.random
    if depth == 0 or scope.chance(0.3):
        leaves = [*VARIABLES, *VARIABLES, *scope.counters, "t", "lane", f"{random.randrange(40)}u"]
        return alike(random.choice(leaves), of_type=UINT)
    left, right = number(scope, depth - 1), number(scope, depth - 1)
    kind = random.randrange(6)
    if kind == 0:
        return alike(f"words[$0 % {WORD_COUNT}]", left, of_type=UINT)
    if kind == 1:
        return alike(f"($0 >> {random.randrange(1, 12)})", left, of_type=UINT)
    if kind == 2:
        return select(condition(scope, depth - 1), left, right, UINT)
    return wrapped(f"$0 {random.choice('++-*^')} $1", left, right, of_type=UINT)


def wide_number(scope):
    """Its halves differ independently, and are often equal between lanes."""
    if scope.chance(0.5):
        return wrapped("wide * 0x9e3779b97f4a7c15ull + $0", number(scope, 1), bits=64, of_type=ULONG)
    halves = few(scope, 2), few(scope, 2)
    return Code("((unsigned long long)$0 << 32 | $1)", "($0 << 32 | $1)", *halves, of_type=ULONG)


def few(scope, count):
    return alike(f"($0 % {count})", number(scope, 1))


def condition(scope, depth=1):
    random = scope.random
    kind = random.randrange(5)
    if kind == 0:
        return alike(
            f"(t {random.choice(['<', '>='])} {random.randint(1, scope.world.threads)})", of_type=BOOL
        )
    if kind == 1:
        return alike(f"(lane {random.choice(['<', '>', '!='])} {random.randrange(1, 31)})", of_type=BOOL)
    test = random.choice(["% 2 == 0", "% 3 == 1", "% 5 != 0", "% 37 != 0", "% 29 == 0"])
    return alike(f"($0 {test})", number(scope, depth), of_type=BOOL)


def folded(wide):
    return unsigned(alike("($0 % 0xfffffffbull)", wide), UINT)


# ---- Values that the group computes together ----


def operand(scope):
    return joint_number(scope) if scope.chance(0.12) else number(scope)


def distance(scope, limit):
    return few(scope, limit) if scope.chance(0.3) else scope.random.randrange(limit)


def shuffled(scope, name, *arguments):
    """A value of some type goes through the shuffle, and comes out as an unsigned one."""

    def call(value):
        return collective(f"{name}_sync", scope.mask, value, *arguments)

    kind = scope.random.randrange(6)
    if kind < 2:
        return unsigned(alike("($0 % 0xfffffffbull)", call(wide_number(scope))))
    if kind == 2:
        return unsigned(call(signed(operand(scope))))
    if kind == 3:
        return unsigned(call(Code("(float)($0 % 4096)", "($0 % 4096)", operand(scope))))
    return call(operand(scope))


def whole_shuffle(scope):
    """One whose source lane is in the group."""
    random = scope.random
    if scope.solid == 1 or scope.chance(0.2):
        leader = random.choice(["(__ffs($0) - 1)", "(31 - __clz($0))"])
        call = shuffled(scope, "shfl", alike(leader, scope.group()))
    else:
        name = random.choice(SHUFFLES)
        width = random.choice([scope.solid, random.choice(WIDTHS[1 : WIDTHS.index(scope.solid) + 1])])
        limit = {"shfl": 70, "shfl_xor": width}.get(name, min(width + 2, 32))
        call = shuffled(scope, name, distance(scope, limit), *[width][: width < 32 or scope.chance(0.3)])
    return alike("$0", call, of_type=UINT)


def vote(scope):
    name = scope.random.choice(["ballot", "ballot", "any", "all", "uni"])
    return unsigned(collective(f"{name}_sync", scope.mask, condition(scope)), UINT)


def reduction(scope):
    name = scope.random.choice(["add", "add", "min", "max", "and", "or", "xor"])
    value = operand(scope)
    if name in ("add", "min", "max") and scope.chance(0.4):
        value = alike("($0 - 500)", signed(alike("($0 % 1000)", value))) if name == "add" else signed(value)
    return unsigned(collective(f"reduce_{name}_sync", scope.mask, value), UINT)


def match(scope):
    key = wide_number(scope) if scope.chance(0.3) else few(scope, scope.random.choice([2, 3, 7]))
    return collective("match_any_sync", scope.mask, key, of_type=UINT)


def combined(scope, group, algorithms=("reduce", "reduce", "inclusive_scan")):
    algorithm = scope.random.choice(algorithms)
    operator = scope.random.choice(["plus", "plus", "less", "greater", "bit_and", "bit_or", "bit_xor"])
    return Code(
        f"cg::{algorithm}({group}, $0, cg::{operator}<unsigned>())",
        f"(yield from {group}.{algorithm}($0, '{operator}'))",
        number(scope),
        of_type=UINT,
    )


def group_number(scope, group, size=None):
    """From a tile of `size` lanes, or from a coalesced group, which has no shfl_xor."""
    random = scope.random
    kind = random.randrange(7)
    if kind < 3:
        name = random.choice(SHUFFLES if size else SHUFFLES[:3])
        source = distance(scope, size or 4)
        if name == "shfl" and not size:
            source = alike("($0 % $1)", number(scope, 1), unsigned(member(group, "size")))
        if scope.chance(0.3):
            return folded(member(group, name, wide_number(scope), source))
        return member(group, name, number(scope), source, of_type=UINT)
    if kind == 3:
        return unsigned(member(group, random.choice(["any", "all", "ballot"]), condition(scope)), UINT)
    if kind == 4:
        return member(group, "match_any", few(scope, 3), of_type=UINT)
    if kind == 5:
        return unsigned(member(group, random.choice(["thread_rank", "size"])), UINT)
    return combined(scope, group)


def helper_call(scope, name):
    arguments = f"{scope.mask}, $0, $1, cells, board, words"
    operands = number(scope, 1), number(scope, 1)
    return Code(f"{name}({arguments})", f"(yield from {name}(me, {arguments}))", *operands)


def joint_number(scope):
    if scope.has_tile() and scope.chance(0.6):
        return group_number(scope, *scope.tile)
    return scope.random.choice([whole_shuffle, whole_shuffle, vote, reduction, match])(scope)
