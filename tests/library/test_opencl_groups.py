"""OpenCL C's subgroup and work-group functions, against what NumPy makes of each group's values."""

import operator

import numpy as np
import pytest
from harness import kcc, metadata, run_kernel

BACKENDS = ["interpreter", "cpu", "opencl"]
TYPES = {
    "char": np.int8,
    "ushort": np.uint16,
    "int": np.int32,
    "uint": np.uint32,
    "long": np.int64,
    "half": np.float16,
    "float": np.float32,
    "double": np.float64,
}
COMBINERS = {
    "add": np.add,
    "min": np.minimum,
    "max": np.maximum,
    "mul": np.multiply,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
}
# The last subgroup is short in each, and a block of 7 x 10 cuts its rows.
SHAPES = [(32, (7, 10)), (16, 45), (8, 37)]
LAUNCHES = [(backend, *shape) for backend in ("interpreter", "cpu") for shape in SHAPES] + [
    ("opencl", 16, 45)
]


def values_of(name, count):
    """Integers span their type, so that sums wrap. Floating values are small, so that sums are exact."""
    random, dtype = np.random.default_rng(count), TYPES[name]
    if np.issubdtype(dtype, np.floating):
        return random.integers(-9, 10, count).astype(dtype)
    return random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, count, dtype)


def identity(combiner, dtype):
    is_floating = np.issubdtype(dtype, np.floating)
    low, high = (-np.inf, np.inf) if is_floating else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    return np.array({"min": high, "max": low, "mul": 1, "and": -1}.get(combiner, 0)).astype(dtype)


def collectives(prefix, combiners):
    """Each call, and a function from a group's values to its results."""

    def scan(name, x):
        return COMBINERS[name].accumulate(x, dtype=x.dtype)

    calls = {}
    for name in combiners:
        calls[f"{prefix}_reduce_{name}(x)"] = lambda x, _, name=name: scan(name, x)[-1]
        calls[f"{prefix}_scan_inclusive_{name}(x)"] = lambda x, _, name=name: scan(name, x)
        calls[f"{prefix}_scan_exclusive_{name}(x)"] = lambda x, _, name=name: np.insert(
            scan(name, x)[:-1], 0, identity(name, x.dtype)
        )
    return calls


def check(backend, name, calls, size, block, group=None, active=None):
    """Runs each call in two blocks. Its model takes the values and local ids of a group's active members."""
    threads, group = int(np.prod(block)), group or size
    values = values_of(name, 2 * threads)
    active = np.ones(len(values), np.int32) if active is None else active(len(values)).astype(np.int32)
    lines = "".join(f"out[{row * len(values)} + at] = {call};\n" for row, call in enumerate(calls))
    source = f"""
        void work({name} x, global {name} *out, uint at) {{ uint id = get_sub_group_local_id(); {lines} }}
        __attribute__((intel_reqd_sub_group_size({size})))
        kernel void k(global {name} *in, global int *active, global {name} *out) {{
            uint at = get_group_id(0) * {threads} + get_local_linear_id();
            if ({"1" if active.all() else "active[at]"}) work(in[at], out, at);
        }}"""
    expected = np.zeros((len(calls), len(values)), values.dtype)
    arguments = {"in": values, "active": active, "out": expected.ravel().copy()}
    out = run_kernel(backend, source, 2, block, arguments, suffix=".cl")["out"].reshape(expected.shape)
    for row, (call, model) in enumerate(calls.items()):
        for start in (0, threads):
            for first in range(start, start + threads, group):
                ids = np.flatnonzero(active[first : min(first + group, start + threads)])
                if len(ids):
                    expected[row, first + ids] = model(values[first + ids], ids)
        np.testing.assert_array_equal(out[row], expected[row], call)


def bits(ids):
    return sum(1 << int(each) for each in ids)


@pytest.mark.parametrize("name", TYPES)
def test_reductions_and_scans_of_each_type(name):
    calls = collectives("sub_group", ["add", "min", "max"])
    calls["sub_group_broadcast(x, 2)"] = lambda x, _: x[2]
    check("interpreter", name, calls, 32, 45)
    calls = collectives("work_group", ["add", "min", "max"])
    calls["work_group_broadcast(x, 40)"] = lambda x, _: x[40]
    check("interpreter", name, calls, 32, 45, group=45)


@pytest.mark.parametrize(("backend", "size", "block"), LAUNCHES)
def test_whole_subgroups(backend, size, block):
    threads = int(np.prod(block))
    calls = collectives("sub_group", ["add"]) | {
        "id": lambda _, ids: ids,
        "get_sub_group_size()": lambda x, _: len(x),
        "get_max_sub_group_size()": lambda *_: size,
        "get_num_sub_groups()": lambda *_: -(-threads // size),
        f"get_local_linear_id() - get_sub_group_id() * {size}": lambda _, ids: ids,
        "sub_group_any(x > 7)": lambda x, _: (x > 7).any(),
        "sub_group_all(x > -8)": lambda x, _: (x > -8).all(),
        "sub_group_reduce_add(x > 0)": lambda x, _: (x > 0).sum(),
        "sub_group_broadcast((half2)(0, x), 3).y": lambda x, _: x[3],
        "sub_group_shuffle(x, get_sub_group_size() - 1 - id)": lambda x, _: x[::-1],
    }
    check(backend, "float", calls, size, block)


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("size", [16, 32])
def test_relative_shuffles(backend, size):
    calls = {
        "sub_group_shuffle_xor(x, 5)": lambda x, ids: x[ids ^ 5],
        "intel_sub_group_shuffle_xor((int3)(0, 1, x), 1).z": lambda x, ids: x[ids ^ 1],
        "select(0, sub_group_shuffle_up(x, 3), id >= 3)": lambda x, _: np.r_[0, 0, 0, x[:-3]],
        "select(0, sub_group_shuffle_down(x, 1), id + 1 < get_sub_group_size())": lambda x, _: np.r_[
            x[1:], 0
        ],
        "intel_sub_group_shuffle_down(x, ~x, id % 7)": lambda x, ids: np.r_[x, ~x][ids + ids % 7],
        "intel_sub_group_shuffle_up(~x, x, 5)": lambda x, ids: np.r_[~x, x][size + ids - 5],
        "intel_sub_group_shuffle(x, id / 2)": lambda x, ids: x[ids // 2],
        "sub_group_non_uniform_broadcast(x, 9)": lambda x, _: x[9],
        "sub_group_rotate(x, -3)": lambda x, _: np.roll(x, 3),
        "sub_group_clustered_rotate(x, 1, 4)": lambda x, _: np.roll(x.reshape(-1, 4), -1, 1).ravel(),
    }
    check(backend, "int", calls, size, 64)


@pytest.mark.parametrize(("backend", "size", "block"), LAUNCHES)
def test_functions_that_some_work_items_skip(backend, size, block):
    odd = "sub_group_ballot(x & 1)"
    calls = collectives("sub_group_non_uniform", COMBINERS if backend == "interpreter" else ["add"]) | {
        "sub_group_elect()": lambda _, ids: ids == ids[0],
        "sub_group_broadcast_first(x)": lambda x, _: x[0],
        "sub_group_non_uniform_all(x % 9)": lambda x, _: (x % 9).all(),
        "sub_group_non_uniform_any(x % 9 == 0)": lambda x, _: not (x % 9).all(),
        "sub_group_non_uniform_all_equal(id / 14)": lambda _, ids: len(set(ids // 14)) == 1,
        "sub_group_non_uniform_reduce_logical_xor(x & 6)": lambda x, _: np.count_nonzero(x & 6) % 2,
        "sub_group_clustered_reduce_max(x, 4)": lambda x, ids: [x[ids // 4 == i // 4].max() for i in ids],
        f"{odd}.x": lambda x, ids: bits(ids[x & 1 == 1]),
        f"sub_group_inverse_ballot({odd})": lambda x, _: x & 1,
        f"sub_group_ballot_bit_extract({odd}, id)": lambda x, _: x & 1,
        f"sub_group_ballot_inclusive_scan({odd})": lambda x, _: np.cumsum(x & 1),
        f"sub_group_ballot_exclusive_scan({odd})": lambda x, _: np.cumsum(x & 1) - (x & 1),
        "sub_group_ballot_bit_count((uint4)(-1))": lambda *_: size,
        "sub_group_ballot_find_lsb(sub_group_ballot(1))": lambda _, ids: ids[0],
        "sub_group_ballot_find_msb(sub_group_ballot(1))": lambda _, ids: ids[-1],
    }
    for name in ("eq", "ge", "gt", "le", "lt"):
        calls[f"get_sub_group_{name}_mask().x"] = lambda _, ids, name=name: [
            bits(np.flatnonzero(getattr(operator, name)(np.arange(size), i))) for i in ids
        ]
    if backend == "opencl":
        # Each call costs barriers there, and a driver's time to build grows steeply with their number.
        calls = dict(list(calls.items())[:4:3])
    check(
        backend, "uint", calls, size, block, active=lambda count: np.random.default_rng(1).random(count) < 0.6
    )


@pytest.mark.parametrize(
    ("backend", "block"), [(each, (5, 3, 5)) for each in (*BACKENDS, "metal")] + [("cpu", 1)]
)
def test_work_groups(backend, block):
    threads = int(np.prod(block))
    calls = collectives("work_group", ["add"]) | {
        "work_group_any(x % 50 == 0)": lambda x, _: (x % 50 == 0).any(),
        "work_group_all(x % 50 != 0)": lambda x, _: (x % 50 != 0).all(),
    }
    if threads > 1:
        calls["work_group_broadcast(x, 4, 1, 3)"] = lambda x, _: x.reshape(5, 3, 5)[3, 1, 4]
    check(backend, "long", calls, 8, block, group=threads)


def test_block_reads_and_writes():
    source = """__attribute__((intel_reqd_sub_group_size(8)))
        kernel void k(global uint *in, global uint *rows, global uint4 *columns) {
            uint4 column = intel_sub_group_block_read4(in + 32 * get_sub_group_id());
            columns[get_local_id(0)] = column;
            intel_sub_group_block_write2(rows + 16 * get_sub_group_id(), column.wy);
        }"""
    data = np.arange(64, dtype=np.uint32)
    arguments = {"in": data, "rows": np.zeros(32, np.uint32), "columns": np.zeros((16, 4), np.uint32)}
    out = run_kernel("interpreter", source, 1, 16, arguments, suffix=".cl")
    np.testing.assert_array_equal(out["columns"].ravel(), data.reshape(2, 4, 8).transpose(0, 2, 1).ravel())
    np.testing.assert_array_equal(out["rows"], data.reshape(2, 4, 8)[:, [3, 1]].ravel())


def test_a_helper_has_the_size_of_each_kernel_that_calls_it():
    source = """uint inner(void) { return sub_group_reduce_add(1u); }
        uint outer(void) { return inner(); }
        __attribute__((intel_reqd_sub_group_size(8))) kernel void eight(global uint *o) { o[get_local_id(0)] = outer(); }
        kernel void plain(global uint *o) { o[get_local_id(0)] = outer(); }"""
    emitted = kcc("-x", "opencl", "-target=cuda", "-", stdin=source).stdout
    assert "distance < 8" in emitted and "distance < 32" in emitted
    assert "__shfl_down_sync(0xffffffff" in emitted


def test_subgroups_may_part_ways():
    source = """kernel void k(global int *o) {
            int turns = 0;
            if (get_sub_group_id() == 1)
                while (sub_group_reduce_add(turns) < 100) turns++;
            if (get_local_id(0) / get_max_sub_group_size() == 0) turns = sub_group_scan_inclusive_add(1);
            while (work_group_reduce_max(turns) < 40) { turns++; barrier(CLK_LOCAL_MEM_FENCE); }
            o[get_local_id(0)] = turns;
        }"""
    kcc("check", "-x", "opencl", "-", stdin=source)
    out = run_kernel("interpreter", source, 1, 52, {"o": np.zeros(52, np.int32)}, suffix=".cl")["o"]
    assert list(out) == [*range(9, 41), *[13] * 20]


@pytest.mark.parametrize("block", [[], ["--block=7,10"], ["--block=48,2"]])
def test_what_a_subgroup_agrees_on_is_no_divergence(block):
    agreed = [
        "get_sub_group_id()",
        "get_sub_group_size() > 9",
        "sub_group_any(x)",
        "sub_group_ballot(x).x",
        "sub_group_broadcast(x, n)",
        "sub_group_broadcast_first(x)",
        "sub_group_non_uniform_reduce_add(x)",
    ]
    body = "".join(f"if ({value}) sub_group_barrier(CLK_LOCAL_MEM_FENCE);\n" for value in agreed)
    source = f"kernel void k(global int *in, uint n) {{ int x = in[get_local_linear_id()];\n{body} }}"
    assert not kcc("check", "-x", "opencl", "-", *block, stdin=source).stderr


def test_the_scratch_is_in_the_footprint():
    source = "kernel void k(global float *o) { o[get_global_id(0)] = work_group_scan_inclusive_add(1.0f); }"
    assert "work_group_scratch" in str(metadata("-x", "opencl", "-", stdin=source))


def test_a_source_may_define_these_names_itself():
    source = """typedef enum { memory_order_relaxed = 7 } memory_order;
        typedef struct { int value; } atomic_int;
        int sub_group_reduce_add(int x) { return x + 1; }
        float work_group_reduce_add(float x, local float *scratch) { return 2 * x; }
        kernel void k(global int *o) {
            local float s[1];
            atomic_int memory_scope = {memory_order_relaxed};
            o[0] = sub_group_reduce_add((short)memory_scope.value) + work_group_reduce_add(10, s);
        }"""
    assert run_kernel("interpreter", source, 1, 1, {"o": np.zeros(1, np.int32)}, suffix=".cl")["o"][0] == 28
