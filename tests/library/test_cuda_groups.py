"""CUDA's warp functions and cooperative groups, against a model in which a group is a list of threads."""

import functools
import operator
import re

import numpy as np
import pytest
from harness import kcc, run_kernel

SHAPE = (12, 7)
THREADS = 84  # The last warp has 20 lanes.
VALUES = [(thread * 37 + 11) % 101 for thread in range(THREADS)]
UNTOUCHED = -7
PRELUDE = """#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
namespace cg = cooperative_groups;
struct Triple { short low; double middle; int high; };
template <class Group> __device__ int agreement(Group g, int value)
{
    int agree;
    unsigned peers = g.match_all(value, agree);
    return __popc(peers) + 100 * agree;
}
__device__ long long all_match(unsigned mask, double value)
{
    int agree;
    long long peers = __match_all_sync(mask, value, &agree);
    return 2 * peers + agree;
}
__device__ int from_next(const cg::thread_group &g, int *cell, int value)
{
    *cell = value;
    g.sync();
    int next = g.thread_rank() + 1 < g.size() ? cell[1] : -1;
    g.sync();
    return next;
}
"""


def bits(flags):
    return sum(1 << index for index, flag in enumerate(flags) if flag)


def lanes_of(threads):
    return sum(1 << thread % 32 for thread in threads)


def values_of(threads):
    return [VALUES[thread] for thread in threads]


def grouped(threads, key):
    return [[t for t in threads if key(t) == label] for label in dict.fromkeys(map(key, threads))]


def cut(groups, size):
    return [group[first : first + size] for group in groups for first in range(0, len(group), size)]


# Each model takes the group's threads, their values and the caller's rank.
WARP_FUNCTIONS = {
    "__ballot_sync(mask, a & 1)": lambda g, v, r: lanes_of(t for t in g if VALUES[t] & 1),
    "__any_sync(mask, a > 95) + 2 * __all_sync(mask, a > 5)": lambda g, v, r: (max(v) > 95) + 2 * (min(v) > 5),
    "__uni_sync(mask, a > 95)": lambda g, v, r: (max(v) > 95) == (min(v) > 95),
    "__reduce_add_sync(mask, a - 60)": lambda g, v, r: sum(v) - 60 * len(v),
    "__reduce_min_sync(mask, a - 60)": lambda g, v, r: min(v) - 60,
    "__reduce_max_sync(mask, a - 60u)": lambda g, v, r: max((x - 60) % 2**32 for x in v),
    "__reduce_and_sync(mask, ~(1u << a % 32))": lambda g, v, r: 2**32 - 1 - sum({1 << x % 32 for x in v}),
    "__reduce_or_sync(mask, 1u << a % 32)": lambda g, v, r: sum({1 << x % 32 for x in v}),
    "__reduce_xor_sync(mask, (unsigned)a)": lambda g, v, r: functools.reduce(operator.xor, v),
    "__match_any_sync(mask, a % 3 * (1LL << 40))": lambda g, v, r: lanes_of(
        t for t in g if VALUES[t] % 3 == v[r] % 3
    ),
    "__match_any_sync(mask, a & 1 ? 0.0f : -0.0f)": lambda g, v, r: lanes_of(
        t for t in g if VALUES[t] % 2 == v[r] % 2
    ),
    "all_match(mask, a > 98)": lambda g, v, r: (2 * lanes_of(g) + 1) * ((max(v) > 98) == (min(v) > 98)),
    "(float)__shfl_sync(mask, __nv_bfloat16((float)a), __ffs(mask) - 1)": lambda g, v, r: v[0],
}

GROUP_FUNCTIONS = {
    "g.thread_rank() + 100 * g.size()": lambda g, v, r: r + 100 * len(g),
    "g.ballot(a & 1)": lambda g, v, r: bits(x & 1 for x in v),
    "g.any(a > 90) + 2 * g.all(a > 20)": lambda g, v, r: (max(v) > 90) + 2 * (min(v) > 20),
    "g.match_any(a % 3)": lambda g, v, r: bits(x % 3 == v[r] % 3 for x in v),
    "agreement(g, a > 90)": lambda g, v, r: (len(g) + 100) * ((max(v) > 90) == (min(v) > 90)),
    "g.shfl(Triple{1, 2.0 * a, 3}, g.size() - 1).middle": lambda g, v, r: 2 * v[-1],
    "(float)g.shfl_up(__float2half(a), 2)": lambda g, v, r: v[r - 2 if r >= 2 else r],
    "g.shfl_down((char)a, 3)": lambda g, v, r: v[r + 3 if r + 3 < len(g) else r],
    "cg::reduce(g, (float)a, cg::plus<float>())": lambda g, v, r: sum(v),
    "cg::reduce(g, a - 50, cg::less<int>())": lambda g, v, r: min(v) - 50,
    "cg::reduce(g, a, [](int x, int y) { return x > y ? x : y; })": lambda g, v, r: max(v),
    "cg::inclusive_scan(g, a, cg::less<int>())": lambda g, v, r: min(v[: r + 1]),
    "cg::exclusive_scan(g, a)": lambda g, v, r: sum(v[:r]),
    "cg::invoke_one_broadcast(g, [](int x) { return x; }, (int)g.size())": lambda g, v, r: len(g),
}

ANY_GROUP_FUNCTIONS = {
    "g.thread_rank() + 100 * g.size()": lambda g, v, r: r + 100 * len(g),
    "from_next(g, cells + i, a)": lambda g, v, r: [*v, -1][r + 1],
}


def meta_functions(parents, groups):
    """The rank of a group among those of its parent, which come in the order of `groups`."""

    def model(group, values, rank):
        parent = next(parent for parent in parents if group[0] in parent)
        siblings = [other for other in groups if other[0] in parent]
        return siblings.index(group) + 100 * len(siblings)

    return {"g.meta_group_rank() + 100 * g.meta_group_size()": model}


def partition(setup, parents, groups):
    return setup, groups, GROUP_FUNCTIONS | meta_functions(parents, groups)


BLOCK = [list(range(THREADS))]
WARPS = cut(BLOCK, 32)
CHOSEN = [[t for t in warp if VALUES[t] % 4] for warp in WARPS]
LABELED = [group for warp in CHOSEN for group in grouped(warp, lambda t: VALUES[t] % 3)]
SIDES = [[t for t in tile if VALUES[t] % 2 == side] for tile in cut(BLOCK, 4) for side in (0, 1)]
COALESCED = "if (a % 4 == 0) return; auto active = cg::coalesced_threads();"

# The statements that set the scene, the groups that then act, and what they do.
SCENES = {
    "short_warp": ("const unsigned mask = 0xffffffff;", WARPS, WARP_FUNCTIONS),
    "exited_lanes": (
        "if (i % 32 >= 13) return; const unsigned mask = 0xffffffff;",
        [warp[:13] for warp in WARPS],
        WARP_FUNCTIONS,
    ),
    "three_masks": (
        "unsigned mask = 0x49249249u << i % 32 % 3;",
        [group for warp in WARPS for group in grouped(warp, lambda t: t % 32 % 3)],
        WARP_FUNCTIONS,
    ),
    "guard": ("unsigned mask = __ballot_sync(~0u, a % 4); if (a % 4)", CHOSEN, WARP_FUNCTIONS),
    "warp_tiles": (
        "cg::thread_block_tile<32> g = cg::tiled_partition<32>(block); if (i < 64)",
        WARPS[:2],
        GROUP_FUNCTIONS | meta_functions(BLOCK, WARPS),
    ),
    "some_tiles": (
        "auto g = cg::tiled_partition<8>(block); if (g.meta_group_rank() % 3 == 0)",
        cut(BLOCK, 8)[::3],
        GROUP_FUNCTIONS | meta_functions(BLOCK, cut(BLOCK, 8)),
    ),
    "nested_tiles": partition(
        "cg::thread_block_tile<4> g = cg::tiled_partition<4>(cg::tiled_partition<16>(block)); if (i < 80)",
        cut(BLOCK, 16)[:5],
        cut(BLOCK, 4)[:20],
    ),
    "short_tile": (
        "auto g = cg::tiled_partition<8>(block);",
        cut(BLOCK, 8),
        {
            "g.thread_rank() + 100 * g.size()": lambda g, v, r: r + 800,
            "(g.sync(), g.ballot(true))": lambda g, v, r: 2 ** len(g) - 1,
            "cg::inclusive_scan(g, a)": lambda g, v, r: sum(v[: r + 1]),
            "cg::reduce(g, a, cg::plus<int>())": lambda g, v, r: sum(v),
            "g.shfl_xor(a, 3)": lambda g, v, r: v[r ^ 3],
        },
    ),
    "one_thread": ("auto g = cg::this_thread();", cut(BLOCK, 1), GROUP_FUNCTIONS),
    "coalesced_warps": partition("auto g = cg::coalesced_threads();", WARPS, WARPS),
    "coalesced": partition(COALESCED + "auto g = active;", CHOSEN, CHOSEN),
    "coalesced_tiles": partition(COALESCED + "auto g = cg::tiled_partition(active, 4);", CHOSEN, cut(CHOSEN, 4)),
    "labeled": partition(COALESCED + "auto g = cg::labeled_partition(active, a % 3);", CHOSEN, LABELED),
    "binary": partition(
        "auto g = cg::binary_partition(cg::tiled_partition<4>(block), a & 1);",
        cut(BLOCK, 4),
        [side for side in SIDES if side],
    ),
    "block_as_group": ("cg::thread_group &g = block;", BLOCK, ANY_GROUP_FUNCTIONS),
    "tile_as_group": (
        "cg::thread_group g = cg::tiled_partition<4>(block); if (i & 4)",
        cut(BLOCK, 4)[1::2],
        ANY_GROUP_FUNCTIONS,
    ),
    "run_time_size": (
        "cg::thread_group g = cg::tiled_partition(cg::tiled_partition(block, in[0] + 5), 8);",
        cut(BLOCK, 8),
        ANY_GROUP_FUNCTIONS,
    ),
}


def kernel_of(scene):
    setup, _, functions = SCENES[scene]
    stores = "".join(f"        out[{row * THREADS} + i] = {text};\n" for row, text in enumerate(functions))
    return f"""__global__ void {scene}(const int *in, long long *out)
{{
    __shared__ int cells[{THREADS}];
    cg::thread_block block = cg::this_thread_block();
    int i = block.thread_rank(), a = in[i];
    {setup}
    {{
{stores}    }}
}}
"""


def expected_of(scene):
    _, groups, functions = SCENES[scene]
    expected = np.full((len(functions), THREADS), UNTOUCHED, "i8")
    for row, model in enumerate(functions.values()):
        for group in groups:
            expected[row, group] = [model(group, values_of(group), rank) for rank in range(len(group))]
    return expected


@pytest.mark.parametrize("backend", ["interpreter", "cpu"])
@pytest.mark.parametrize("scene", SCENES)
def test_scene(backend, scene):
    expected = expected_of(scene)
    arguments = {"in": np.array(VALUES, "i4"), "out": np.full(expected.size, UNTOUCHED, "i8")}
    out = run_kernel(backend, PRELUDE + kernel_of(scene), 1, SHAPE, arguments, suffix=".cu")["out"]
    for text, got, wanted in zip(SCENES[scene][2], out.reshape(expected.shape), expected, strict=True):
        assert got.tolist() == wanted.tolist(), text


def check(body, *command, status):
    source = f"""namespace cg = cooperative_groups;
        __device__ void meet(cg::thread_group g) {{ g.sync(); }}
        __global__ void k(int *out) {{ cg::thread_block block = cg::this_thread_block();
        {body} }}"""
    return kcc(*command, "-x", "cuda", "-", stdin=source, status=status)


@pytest.mark.parametrize(
    "call",
    [
        "cg::reduce(cg::tiled_partition<32>(block), 1, cg::plus<int>())",
        "cg::tiled_partition<32>(block).shfl(make_float2(1, 2), 0).x",
        "__match_any_sync(~0u, 1)",
        "__reduce_and_sync(0xffffffff, 1)",
    ],
)
def test_a_full_mask_is_checked_at_the_users_line(call):
    errors = check(f"int v = 0; if (threadIdx.x < 5) v = {call}; out[threadIdx.x] = v;", "check", status=1)
    assert re.match(r"<stdin>:4:\d+: error: .*\[barrier-divergence\]", errors.stderr)


def test_a_block_as_a_group_is_still_a_barrier():
    assert "[barrier-divergence]" in check("if (threadIdx.x < 16) meet(block);", "check", status=1).stderr
    check("if (threadIdx.x < 16) meet(cg::tiled_partition<16>(block));", "check", status=0)


def test_a_size_that_is_no_power_of_two_traps():
    body = "out[0] = cg::tiled_partition(block, 3 + out[0]).size();"
    errors = check(body, "run", "--sanitize", "--grid=1", "--block=1", "out=zeros:1", status=1)
    assert re.match(r"<stdin>:4:\d+: error: .*__trap", errors.stderr)


def test_only_a_whole_warp_reduces_64_bits():
    check("out[0] = __reduce_add_sync(~0u, 1LL << 40) >> 40;", "check", status=0)
    assert "a 32-bit integer" in check("__reduce_add_sync(0xffff, 1LL);", "check", status=1).stderr
