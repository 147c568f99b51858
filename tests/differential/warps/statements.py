"""Random statements that are legal, free of races and deterministic by construction.

Every construct that splits a group first works out the masks of its parts. A thread writes only its own element
of an array, and each exchange ends with a sync, so that the next may begin under any mask.
"""

from dataclasses import replace

from differential.tree import BOOL, Sequence
from differential.warps.code import (
    Code,
    alike,
    assign,
    branch,
    bundle,
    collective,
    counted,
    let,
    member,
    negation,
    perform,
    select,
    unsigned,
    wrapped,
)
from differential.warps.expressions import (
    SHUFFLES,
    WIDTHS,
    combined,
    condition,
    distance,
    few,
    group_number,
    helper_call,
    joint_number,
    number,
    shuffled,
    wide_number,
)
from differential.warps.scope import FULL, MOST_STAGES, WORD_COUNT, Scope

DEEPEST = 3
THREAD_NUMBERS = Code(
    "const unsigned t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x, lane = t % 32;",
    "t, lane = me.number, me.lane",
)


def keep(scope, value):
    """Every value reaches the output through `sum`."""
    if scope.chance(0.5):
        return assign("sum", wrapped("sum * 31 + $0", value))
    name = scope.random.choice("ab")
    return bundle(assign(name, value), assign("sum", wrapped(f"sum * 31 + {name}")))


def save():
    return assign("out[id]", "sum")


def leave():
    return bundle(save(), perform("return"))


def ballot(scope, test):
    return collective("ballot_sync", scope.mask, test)


# ---- Statements with no others inside ----


def computation(scope):
    return assign("wide", wide_number(scope)) if scope.chance(0.3) else keep(scope, number(scope))


def joint_computation(scope):
    return keep(scope, joint_number(scope))


def open_shuffle(scope):
    """The source lane may be absent. Its value is computed with, perhaps shuffled again, and then dropped."""
    name, width = scope.random.choice(SHUFFLES), scope.random.choice([32, 32, 32, *WIDTHS])
    step, source, group, got = map(scope.world.name, ["step", "source", "group", "got"])
    last = f"(lane | {width - 1})"
    sources = {
        "shfl": f"lane - lane % {width} + {step} % {width}",
        "shfl_up": select(f"lane % {width} >= {step}", f"lane - {step}", "lane"),
        "shfl_down": select(f"lane + {step} <= {last}", f"lane + {step}", "lane"),
        "shfl_xor": select(f"(lane ^ {step}) <= {last}", f"lane ^ {step}", "lane"),
    }
    value = wrapped("$0 * 3 + $1", shuffled(scope, name, step, *[width][: width < 32]), number(scope, 1))
    if scope.chance(0.2):
        value = collective("shfl_sync", scope.mask, value, "lane")
    return bundle(
        let(step, distance(scope, scope.random.choice([4, 32]))),
        let(source, sources[name]),
        let(group, scope.group()),
        let(got, value),
        keep(scope, select(f"({group} >> {source} & 1)", got, number(scope, 1))),
    )


def match_all(scope):
    same, lanes = scope.world.name("same"), scope.world.name("lanes")
    key = scope.random.choice([few(scope, 2), alike("(t >> 4)"), alike("(t >> 5)"), wide_number(scope)])
    call = Code(
        f"int {same};\nconst unsigned {lanes} = __match_all_sync({scope.mask}, $0, &{same});",
        f"{lanes}, {same} = yield from me.match_all_sync({scope.mask}, $0)",
        key,
    )
    return bundle(call, keep(scope, wrapped(f"{lanes} * 3 + ({same} != 0)")))


def meeting(scope):
    """A sync, the statements that pick a thread which it joins to this one, and that thread's number."""
    wanted, peer = scope.world.name("wanted"), scope.world.name("peer")
    if scope.is_block and scope.chance(0.4):
        return perform(collective("syncthreads")), let(peer, few(scope, scope.world.threads)), peer
    if scope.has_tile() and scope.chance(0.7):
        tile, size = scope.tile
        choice = let(peer, alike(f"t - t % {size} + $0", few(scope, size)))
        return perform(member(tile, "sync")), choice, peer
    is_there = alike(f"($0 >> {wanted} & 1)", scope.group())
    choice = bundle(let(wanted, few(scope, 32)), let(peer, select(is_there, f"t - lane + {wanted}", "t")))
    masks = [] if scope.mask == FULL and scope.chance(0.5) else [scope.mask]
    return perform(collective("syncwarp", *masks)), choice, peer


def exchange(scope):
    array = scope.random.choice(["cells", "cells", "board"])
    sync, choice, peer = meeting(scope)
    return bundle(choice, assign(f"{array}[t]", number(scope)), sync, keep(scope, f"{array}[{peer}]"), sync)


def barrier(scope):
    if not scope.is_block:
        return None
    name = scope.random.choice(["", "", "_count", "_and", "_or"])
    if not name:
        return perform(collective("syncthreads"))
    votes = collective(f"syncthreads{name}", condition(scope))
    return keep(scope, unsigned(votes if name == "_count" else alike("($0 != 0)", votes)))


def aggregation(scope):
    """Whichever lanes happen to be together add up their values, and one of them adds that to a total. The
    oracle takes each lane alone."""
    lanes, own, total = map(scope.world.name, ["active", "own", "total"])
    if scope.chance(0.5):
        start = Code(f"const unsigned {lanes} = __activemask();", f"{lanes} = 1 << lane")
        sums = [collective("reduce_add_sync", lanes, own), alike(f"7u * __popc({lanes})")]
        is_leader, echo = f"lane + 1 == __ffs({lanes})", collective("shfl_sync", lanes, own, "lane")
    else:
        start = Code(
            f"cg::coalesced_group {lanes} = cg::coalesced_threads();", f"{lanes} = Group(me, 1 << lane)"
        )
        sums = [Code(f"cg::reduce({lanes}, {own}, cg::plus<unsigned>())", own), alike(f"7u * {lanes}.size()")]
        is_leader, echo = f"{lanes}.thread_rank() == 0", member(lanes, "shfl", own, f"{lanes}.thread_rank()")
    place = f"board[{scope.world.threads}]"
    add = Code(f"atomicAdd(&{place}, {total});", f"{place} = ({place} + {total}) & 0xffffffff")
    steps = [let(own, number(scope)), start, let(total, scope.random.choice(sums)), keep(scope, echo)]
    whole = bundle(*steps, branch(is_leader, add))
    return branch(condition(scope), whole) if scope.chance(0.7) else whole


def partition(scope):
    """A coalesced group whose lanes the program chooses."""
    if not scope.has_tile():
        return None
    part = scope.world.name("part")
    kind, label = ("binary", condition(scope)) if scope.chance(0.5) else ("labeled", few(scope, 3))
    start = Code(
        f"cg::coalesced_group {part} = cg::{kind}_partition({scope.tile[0]}, $0);",
        f"{part} = yield from {scope.tile[0]}.partition($0)",
        label,
    )
    value = combined(scope, part, ["reduce"]) if scope.chance(0.2) else group_number(scope, part)
    return bundle(start, keep(scope, value))


def run_time_tile(scope):
    if not scope.is_block or scope.solid < 2:
        return None
    tile, size = scope.world.name("tile"), scope.world.name("size")
    start = Code(
        f"cg::thread_group {tile} = cg::tiled_partition(cg::this_thread_block(), {size});",
        f"{tile} = me.tile({size})",
    )
    sync = perform(member(tile, "sync"))
    mirror = f"cells[t + {tile}.size() - 1 - 2 * {tile}.thread_rank()]"
    sized = let(size, f"{scope.solid}u >> words[{scope.random.randrange(WORD_COUNT)}] % 2")
    return bundle(sized, start, assign("cells[t]", number(scope)), sync, keep(scope, mirror), sync)


# ---- Groups that split ----


def within(scope, lanes, solid):
    """The statement that names the group's share of the constant `lanes`, and the scope under that mask."""
    if scope.mask.startswith("0x"):
        mask = f"{int(scope.mask[:-1], 16) & lanes:#010x}u"
        return bundle(), scope.narrowed(mask, scope.is_exact, solid)
    mask = scope.world.name("mask")
    return let(mask, f"{scope.mask} & {lanes:#010x}u"), scope.narrowed(mask, scope.is_exact, solid)


def split(scope):
    """The statements that split the group in two, the test that tells the parts apart, and their scopes."""
    random = scope.random
    if scope.chance(0.35):
        edge, bit = random.choice([1, 5, 8, 16, 16, 24, 31]), random.choice(WIDTHS[:-1])
        test, solid = random.choice([(f"lane < {edge}", edge & -edge), (f"(lane & {bit}) != 0", bit)])
        lanes = sum(1 << lane for lane in range(32) if (lane < edge if "<" in test else lane & bit))
        (first, taken), (second, other) = (
            within(scope, lanes, solid),
            within(scope, lanes ^ 0xFFFFFFFF, solid),
        )
        return bundle(first, second), f"({test})", taken, other
    test, mask, rest = map(scope.world.name, ["test", "mask", "mask"])
    start = let(test, condition(scope), BOOL)
    if scope.chance(0.25):
        masks = let(mask, collective("match_any_sync", scope.mask, unsigned(test)))
        return bundle(start, masks), test, scope.narrowed(mask), scope.narrowed(mask)
    is_voted = scope.chance(0.5)
    others = ballot(scope, negation(test)) if is_voted else f"{scope.mask} & ~{mask}"
    masks = bundle(start, let(mask, ballot(scope, test)), let(rest, others))
    return masks, test, scope.narrowed(mask), scope.narrowed(rest, is_voted or scope.is_exact)


def choice(scope):
    masks, test, taken, other = split(scope)
    return bundle(masks, branch(test, statements(taken), statements(other) if scope.chance(0.6) else None))


def regroup(scope):
    """The statements that split the group by a key from 0 to 3, the key, and the scope of each part."""
    key, mask = scope.world.name("key"), scope.world.name("mask")
    if scope.chance(0.5):
        masks = let(mask, collective("match_any_sync", scope.mask, key))
        return bundle(let(key, few(scope, scope.random.randint(2, 4))), masks), key, scope.narrowed(mask)
    size = scope.tile[1] if scope.has_tile() else scope.random.choice(WIDTHS[1:])
    keys = let(key, f"words[(t - t % {size} + {scope.random.randrange(99)}) % {WORD_COUNT}] % 4")
    masks = let(mask, f"{scope.mask} & {2**size - 1:#x}u << (lane & {32 - size})")
    return bundle(keys, masks), key, scope.narrowed(mask, scope.is_exact, size)


def side_by_side(scope):
    masks, _, part = regroup(scope)
    return bundle(masks, statements(part))


def switch(scope):
    masks, key, part = regroup(scope)
    labels = scope.random.sample(range(4), 3)
    template, meaning, arms, arriving = f"switch ({key}) {{\n", "", [], []
    for label in labels:
        is_default = label == labels[-1] and scope.chance(0.5)
        arriving += set(range(4)) - set(labels[:-1]) if is_default else [label]
        template += f"{'default' if is_default else f'case {label}'}: {{\n${len(arms)}\n}}\n"
        meaning += f"if {key} in {arriving}:\n${len(arms)}\nend\n"
        arms.append(statements(part, most=1))
        if scope.chance(0.75):
            template, arriving = template + "break;\n", []
    return bundle(masks, Code(template + "}", meaning, *arms))


def tiled(scope):
    if not scope.is_block or scope.solid < 2:
        return None
    tile, size = scope.world.name("tile"), scope.random.choice(WIDTHS[1 : WIDTHS.index(scope.solid) + 1])
    start = Code(
        f"cg::thread_block_tile<{size}> {tile} = cg::tiled_partition<{size}>(cg::this_thread_block());",
        f"{tile} = me.tile({size})",
    )
    return bundle(start, statements(replace(scope, tile=(tile, size), jumps=()), least=2))


# ---- Loops and jumps ----


def even_loop(scope):
    """The whole group goes round equally often."""
    counter, rounds = scope.world.name("i"), scope.world.name("rounds")
    count, inner = scope.random.choice(["2u", "3u", "words[7] % 2 + 1"]), scope.nested()
    if scope.chance(0.3):
        count, inner = collective("reduce_max_sync", scope.mask, few(scope, 3)), scope.nested(is_block=False)
    body = statements(replace(inner, counters=(*scope.counters, counter)))
    return bundle(let(rounds, count), counted(counter, rounds, body))


def loop_body(scope, mask, counter):
    """A break takes lanes out of `mask`, so nothing is known of the tiles in a loop that may have one."""
    jumps = ("break", "continue") if scope.chance(0.6) else ()
    solid = 1 if jumps else scope.solid
    return statements(
        replace(scope, mask=mask, solid=solid, jumps=jumps, counters=(*scope.counters, counter))
    )


def grouped_loop(scope):
    """Each part of the group has its own number of rounds."""
    masks, rounds, part = regroup(scope)
    counter, mask = scope.world.name("i"), scope.world.name("looping")
    start = let(mask, part.mask, qualifier="")
    return bundle(masks, start, counted(counter, rounds, loop_body(part, mask, counter)))


def ragged_loop(scope):
    """Each lane has its own number of rounds, and a ballot says who goes on."""
    counter, rounds, mask = map(scope.world.name, ["i", "rounds", "looping"])
    test = f"{counter} < {rounds}"
    loop = Code(
        f"for (unsigned {counter} = 0; {test}; {counter}++, {mask} = $0) {{\n$1\n}}",
        f"for {counter} in range({rounds} + 1):\nif {counter}:\n{mask} = $0\nend\nif not {test}:\nbreak\nend\n$1\nend",
        collective("ballot_sync", mask, test),
        loop_body(scope.narrowed(mask), mask, counter),
    )
    return bundle(let(rounds, few(scope, 4)), let(mask, ballot(scope, f"0 < {rounds}"), qualifier=""), loop)


def jump(scope):
    """Some lanes jump, and the rest of the block of statements is for the others. No break may follow a
    continue, since the lanes that skipped it would not learn of it."""
    word = scope.random.choice(scope.jumps)
    masks, test, going, staying = split(scope)
    jumps = scope.jumps if word != "continue" else ("continue",)
    staying = replace(staying, jumps=jumps, depth=scope.depth)
    steps = [masks, branch(test, bundle(statements(going, least=0, most=1), perform(word)))]
    if word == "break":
        steps.append(assign(scope.mask, staying.mask))
        staying = replace(staying, mask=scope.mask)
    return bundle(*steps, statements(staying))


def early_return(scope):
    """The lanes that stay keep their mask."""
    if not scope.may_return:
        return None
    if scope.chance(0.7):
        return branch(condition(scope), leave())
    masks, test, going, _ = split(scope)
    return bundle(masks, branch(test, bundle(statements(going, most=1), leave())))


def ending(scope):
    """A guard or a ragged loop under the group's own mask, which is right only as the end of the kernel."""
    thinned = scope.narrowed(scope.mask, is_exact=False)
    kind = scope.random.randrange(4) if scope.depth < 2 else None
    if kind == 0:
        return bundle(save(), branch(condition(scope), bundle(statements(thinned), ending(thinned))))
    if kind == 1:
        masks, test, taken, _ = split(scope)
        arms = bundle(statements(taken), ending(taken)), bundle(statements(thinned), ending(thinned))
        return bundle(
            masks, branch(test, *arms) if scope.chance(0.5) else branch(negation(test), *arms[::-1])
        )
    if kind == 2:
        counter, rounds = scope.world.name("i"), scope.world.name("rounds")
        body = [statements(replace(thinned, counters=(*scope.counters, counter))), save()]
        if scope.chance(0.3):
            body.append(branch(condition(scope), perform("break")))
        return bundle(save(), let(rounds, few(scope, 4)), counted(counter, rounds, bundle(*body)))
    return save()


# ---- Asynchronous copies and helpers ----


def pipeline(scope):
    """Copies run some rounds ahead of their use. A round with nothing left to copy commits an empty batch."""
    if not scope.may_copy:
        return None
    world, random = scope.world, scope.random
    stages, rounds, chunk = random.randint(1, MOST_STAGES), random.randint(1, 4), world.chunk
    first, ahead, counter = map(world.name, ["first", "i", "i"])
    zeros = f", {4 * random.randrange(chunk + 1)}" if scope.chance(0.2) else ""

    def slot(round_, thread):
        return f"({round_} % {stages} * {world.threads} + {thread}) * {chunk}"

    def fetch(round_):
        target, source = slot(round_, "t"), f"({first} + {round_}) % {WORD_COUNT // chunk} * {chunk}"
        copy = Code(
            f"__pipeline_memcpy_async(&staged[{target}], &words[{source}], {4 * chunk}{zeros});",
            f"me.memcpy_async(staged, {target}, words, {source}, {4 * chunk}{zeros})",
        )
        return bundle(branch(f"{round_} < {rounds}", copy), Code("__pipeline_commit();", "me.commit()"))

    sync, choice_of_peer, peer = meeting(scope) if scope.chance(0.7) else (bundle(), bundle(), "t")
    inner = scope.nested(may_copy=False, may_return=False, counters=(*scope.counters, counter))
    body = bundle(
        fetch(f"({counter} + {stages - 1})"),
        statements(inner, least=0, most=1),
        Code(f"__pipeline_wait_prior({stages - 1});", f"me.wait_prior({stages - 1})"),
        choice_of_peer,
        sync,
        keep(scope, alike(f"staged[{slot(counter, peer)} + $0]", few(scope, chunk))),
        sync,
    )
    prologue = counted(ahead, stages - 1, fetch(ahead)) if stages > 1 else bundle()
    return bundle(let(first, few(scope, WORD_COUNT)), prologue, counted(counter, rounds, body))


def define_helper(scope):
    """A portable helper knows only its mask. Any other is for this one call, and knows what the caller does."""
    world, name = scope.world, scope.world.name("helper")
    is_portable = scope.chance(0.6)
    inner = Scope(world, "mask", depth=max(scope.depth, 1) + 1)
    if not is_portable:
        mask = scope.mask if scope.mask.startswith("0x") else "mask"
        inner = replace(inner, mask=mask, is_exact=scope.is_exact, solid=scope.solid, is_block=scope.is_block)
    parameters = (
        "unsigned mask, unsigned a, unsigned b, unsigned *cells, unsigned *board, const unsigned *words"
    )
    definition = Code(
        f"__device__ unsigned {name}({parameters})\n{{\n$0\nunsigned sum = a;\nunsigned long long wide = b;\n"
        "$1\nreturn sum;\n}",
        f"def {name}(me, mask, a, b, cells, board, words):\nyield from ()\n$0\nsum, wide = a, b\n$1\nreturn sum\nend",
        THREAD_NUMBERS,
        statements(replace(inner, jumps=("return sum",))),
    )
    world.definitions.append(definition)
    if is_portable:
        world.portable_helpers.append(name)
    return name


def call(scope):
    known = scope.world.portable_helpers
    name = scope.random.choice(known) if known and scope.chance(0.5) else define_helper(scope)
    result = scope.world.name("result")
    return bundle(let(result, helper_call(scope, name)), keep(scope, result))


# ---- Blocks of statements ----

SIMPLE = {computation: 1, joint_computation: 7, open_shuffle: 3, match_all: 0.7, exchange: 3, barrier: 2}
SIMPLE |= {aggregation: 1, partition: 3, run_time_tile: 1, early_return: 4}
COMPOUND = {choice: 4, side_by_side: 1.5, switch: 1.5, tiled: 4, even_loop: 1.5, grouped_loop: 2}
COMPOUND |= {ragged_loop: 2, pipeline: 2, call: 3}


def statement(scope):
    weights = scope.world.weights
    may_nest = scope.depth < DEEPEST and scope.world.budget > 0
    kinds = [kind for kind in weights if may_nest or kind in SIMPLE]
    scope.world.budget -= 1
    while True:
        if made := scope.random.choices(kinds, [weights[kind] for kind in kinds])[0](scope):
            return made


def statements(scope, least=1, most=3):
    count = scope.random.randint(least, most if scope.world.budget > 0 else least)
    made = [statement(scope) for _ in range(count)]
    if scope.jumps and scope.world.budget > -4 and scope.chance(0.6):
        scope.world.budget -= 1
        made.append(jump(scope))
    return Sequence(made)
