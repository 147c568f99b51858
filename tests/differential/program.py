"""A whole random program, and the launch that goes with it.

Starting a process and a vendor's compiler costs more than a small kernel does, so several kernels can be merged
into one: blockIdx.z picks among their bodies, and they have types, helpers and shared arrays in common.
"""

import re
from dataclasses import dataclass
from math import prod
from random import Random

import numpy as np

from differential.expressions import constant, digest, initializer, load, simplest
from differential.scope import Common, Helper, Place, Scope, World
from differential.statements import atomic_types, leaving, statements
from differential.tree import (
    FLOAT,
    HALF,
    INT,
    UCHAR,
    UINT,
    USHORT,
    Array,
    Node,
    Record,
    Scalar,
    Sequence,
    Vector,
    declarator,
    indented,
)

INPUT_COUNT = 320
BLOCKS = [
    (1, 1, 1),
    (3, 1, 1),
    (7, 1, 1),
    (16, 1, 1),
    (17, 1, 1),
    (33, 1, 1),
    (50, 1, 1),
    (100, 1, 1),
    (2, 9, 1),
]
BLOCKS += [
    (4, 6, 1),
    (1, 12, 1),
    (5, 5, 1),
    (8, 3, 1),
    (12, 3, 1),
    (20, 2, 1),
    (3, 2, 4),
    (2, 2, 2),
    (4, 3, 2),
    (130, 1, 1),
]
WARP_BLOCKS = [(32, 1, 1), (64, 1, 1), (96, 1, 1), (128, 1, 1), (8, 8, 1), (16, 4, 1), (4, 8, 1), (2, 16, 1)]
WARP_BLOCKS += [(32, 2, 1), (24, 4, 1), (4, 4, 4), (8, 2, 2), (256, 1, 1), (16, 16, 1)]
THREAD_NUMBER = "const uint t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;"
DIGESTS = [
    "uint bits_of_long(ulong x) { return (uint)x ^ (uint)(x >> 32) * 3; }",
    "uint bits_of_float(float x) { return x != x ? 1 : as_uint(x); }",
    "uint bits_of_double(double x) { return x != x ? 1 : bits_of_long(as_ulong(x)); }",
]
KERNEL = """kernel void generated(uint *restrict out, ushort *marks, int *boards, uint4 *quads, uint *totals,
const uint *words, const uchar *restrict bytes, const float *reals,
uint five, int negative, float scale, shared uint *pool)
{
$0
const uint block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
const uint id = block * blockDim.x * blockDim.y * blockDim.z + t;
int *board = boards + (id - t);
uint4 *quad = quads + (id - t);
uint sum = id;
$1$2{}
out[id] = sum;
}"""


@dataclass
class Launch:
    grid: tuple
    block: tuple
    is_wide: bool  # uses what Metal lacks

    def header(self):
        sizes = [",".join(map(str, sizes)) for sizes in (self.grid, self.block)]
        return f"// grid={sizes[0]} block={sizes[1]}{' wide' * self.is_wide}\n"

    @staticmethod
    def from_source(source):
        grid, block, wide = re.search(r"^// grid=(\S+) block=(\S+)( wide)?$", source, re.MULTILINE).groups()
        return Launch(tuple(map(int, grid.split(","))), tuple(map(int, block.split(","))), bool(wide))

    def arguments(self):
        total = prod(self.grid) * prod(self.block)
        words = np.arange(1, INPUT_COUNT + 1, dtype=np.uint64) ** 3 * 2654435761 % 2**32
        words[::3] %= 11
        reals = (words % 4001 - 2000.0) / 16
        reals[5::37], reals[7::41], reals[11::43], reals[13::47] = np.inf, np.nan, -0.0, 1e-40
        return {
            "out": np.zeros(total, np.uint32),
            "marks": np.arange(total).astype(np.uint16),
            "boards": np.arange(total, dtype=np.int32),
            "quads": np.arange(4 * total, dtype=np.uint32).reshape(total, 4),
            "totals": np.full(8 * self.grid[2], 0x5A5A5A5A, np.uint32),
            "words": words.astype(np.uint32),
            "bytes": (words >> 3).astype(np.uint8),
            "reals": reals.astype(np.float32),
            "five": 5,
            "negative": -3,
            "scale": 0.75,
            "pool": prod(self.block) + 2,
        }


@dataclass
class Program:
    launch: Launch
    tree: Node

    simplest = staticmethod(simplest)

    @staticmethod
    def braced(body):
        return Node("{\n$0}", body)

    def source(self):
        return self.launch.header() + indented(str(self.tree))


def record_definition(world):
    name = world.name("record")
    if world.chance(0.2):
        fields = (("whole", UINT), ("halves", Array(USHORT, 2)), ("quarters", Array(UCHAR, 4)))
    else:
        types = [world.stored_type() for _ in range(world.pick(1, 2, 3))]
        fields = tuple(
            (f"field{number}", Array(kind, 2) if world.chance(0.2) else kind)
            for number, kind in enumerate(types)
        )
    record = Record(name, fields, is_union=fields[0][0] == "whole")
    world.records.append(record)
    members = "".join(f"{declarator(kind, field)};\n" for field, kind in fields)
    return Node(f"typedef {'union' if record.is_union else 'struct'} {{\n{members}}} {name};")


def table_definition(world):
    name, of_type = world.name("table"), Array(world.number_type(), world.pick(4, 5, 9))
    values = ", ".join(str(constant(world, of_type.element)) for _ in range(of_type.count))
    place = Place(of_type, (name,), is_uniform=True, is_private=False)
    return Node(f"constant {declarator(of_type, name)} = {{{values}}};"), place


def filling(scope, common):
    value = initializer(scope.declare(Place(UINT, ("slot",))), common.element, 1)
    text = f"for (uint slot = t; slot < {common.count}; slot += {scope.world.threads}) {{\n"
    return Node(text + f"{common.element.name} first = $0;\n{common.at('slot')} = first;\n}}", value)


def shared_array(scope):
    """The declaration and first filling of a shared array, and its description. A barrier must follow."""
    world = scope.world
    name, (width, height, _), threads = world.name("tile"), world.block, world.threads
    element = world.pick(*atomic_types(world)) if world.chance(0.4) else world.stored_type()
    if not isinstance(element, Scalar) and (threads > 40 or not scope.in_kernel):  # to stay within 32 KiB
        element = world.pick(Vector(FLOAT, 2), Vector(UCHAR, 4), HALF)
    of_type = Array(element, threads * world.pick(1, 1, 2) + world.pick(0, 2))
    if height > 1 and world.chance(0.5):
        of_type = Array(Array(element, width + world.pick(0, 1)), threads // width)
    declared = declarator(of_type, name)
    if scope.in_kernel and world.chance(0.3):
        size = world.pick("", "blockDim.x * blockDim.y * blockDim.z + five")
        of_type, declared = Array(element, threads + 5 * bool(size)), f"{element.name} {name}[{size}]"
    common = Common(name, of_type)
    prefix = world.pick("", "", "", "alignas(64) ")
    if world.chance(0.25):
        return Node(f"{prefix}shared {declared} = {{0}};"), common
    return Node(f"{prefix}shared {declared};\n$0", filling(scope, common)), common


def with_commons(scope, commons):
    return scope.but(commons=scope.commons + tuple(commons)).declare(*(common.place() for common in commons))


def helper_definition(outer):
    world = outer.world
    name, result, has_barriers = world.name("helper"), world.stored_type(), world.chance(0.35)
    result = FLOAT if result == HALF else result
    parameters, declarations = [], []
    scope = outer.but(in_kernel=False, is_convergent=has_barriers, jumps=("return",), result=result, depth=1)
    for _ in range(world.pick(1, 2, 3)):
        passing, variable = world.pick("value", "value", "pointer", "array"), world.name("given")
        of_type = (
            world.pick(UINT, FLOAT, INT)
            if passing != "value"
            else world.pick(world.value_type(), *world.records[:1])
        )
        declaration, place = {
            "value": (f"{of_type.name} {variable}", Place(of_type, (variable,), True)),
            "pointer": (
                f"{of_type.name} *{variable}",
                Place(of_type, (f"(*{variable})",), True, is_private=False),
            ),
            "array": (
                f"const {of_type.name} *{variable}",
                Place(Array(of_type, 4), (variable,), is_private=False),
            ),
        }[passing]
        parameters.append((of_type, passing))
        declarations.append(declaration)
        scope = scope.declare(place)
    scope = scope.declare(Place(UINT, ("sum",), True))
    opening = Sequence()
    if has_barriers and world.chance(0.7):
        declaration, common = shared_array(scope)
        opening = Sequence([Node("barrier();\n$0\nbarrier();", declaration)])
        scope = with_commons(scope, [common])
    made, scope = statements(scope, world.pick(1, 2, 3))
    template = (
        f"{result.name} {name}({', '.join(declarations)})\n{{\n{THREAD_NUMBER}\nuint sum = t;\n$0$1$2\n}}"
    )
    node = Node(template, opening, made, leaving(scope))
    world.helpers.append(Helper(name, result, tuple(parameters), has_barriers))
    return node


def input_places():
    def buffer(name, element, count=INPUT_COUNT):
        return Place(Array(element, count), (name,), is_uniform=True, is_private=False)

    return [
        buffer("words", UINT),
        buffer("bytes", UCHAR),
        buffer("reals", FLOAT),
        buffer("((const float4 *)reals)", Vector(FLOAT, 4), INPUT_COUNT // 4),
        buffer("((const ushort *)bytes)", USHORT, INPUT_COUNT // 2),
        Place(UINT, ("five",), is_uniform=True),
        Place(INT, ("negative",), is_uniform=True),
        Place(FLOAT, ("scale",), is_uniform=True),
    ]


def kernel_body(scope, number):
    """Barriers come first. In the rest, threads may return one by one."""
    world = scope.world
    head, scope = statements(scope.but(jumps=("return",) * world.chance(0.2)), world.random.randint(2, 5))
    tail, scope = statements(
        scope.but(is_convergent=False, jumps=("return",), depth=1), world.random.randint(0, 2)
    )
    common = world.pick(*scope.commons).place().parts()[-1]
    last = Sequence([Node("sum += $0;", digest(load(scope, common, -2)))])
    return Node(f"if (blockIdx.z == {number}) {{\n$0$1$2}} else", head, tail, last)


def generate(seed, kernel_count):
    random = Random(seed)
    has_whole_warps = random.random() < 0.5
    block = random.choice(WARP_BLOCKS if has_whole_warps else BLOCKS)
    world = World(random, block, has_whole_warps and random.random() < 0.5, is_wide=random.random() < 0.25)
    world.favourites = [UINT, INT, world.value_type(), world.value_type()]
    definitions = [Node(text) for text in DIGESTS[: 2 + world.is_wide]]
    definitions += [record_definition(world) for _ in range(world.pick(0, 1, 2))]
    table, table_place = table_definition(world)
    scope = Scope(world).declare(table_place)
    definitions += [table, *(helper_definition(scope) for _ in range(world.pick(1, 2, 3)))]

    scope = scope.declare(*input_places())
    pool = Common("pool", Array(UINT, world.threads + 2))
    arrays = [shared_array(scope) for _ in range(world.pick(1, 2))] + [(filling(scope, pool), pool)]
    scope = scope.declare(Place(UINT, ("sum",), True), Place(USHORT, ("marks[id]",), True, is_private=False))
    slices = [
        Common("board", Array(INT, world.threads)),
        Common("quad", Array(Vector(UINT, 4), world.threads)),
    ]
    scope = with_commons(scope, [common for _, common in arrays] + slices)
    opening = Sequence([*(declaration for declaration, _ in arrays), Node("barrier();")])
    bodies = Sequence([kernel_body(scope, number) for number in range(kernel_count)])
    attribute = f"[[block{block}]]\n" * world.chance(0.5)
    tree = Node(
        "$0" + attribute + "$1", Sequence(definitions), Node(KERNEL, Node(THREAD_NUMBER), opening, bodies)
    )
    return Program(
        Launch((world.pick(1, 2, 3), world.pick(1, 1, 2), kernel_count), block, world.is_wide), tree
    )
