"""Works out what a generated kernel computes, from CUDA's and PTX's definitions and with no part of kcc.

Each thread is a Python generator. At a warp operation it yields its mask and its value, and it is resumed with
the values of all who took part, once every lane in the mask has come or has exited. A kernel that deadlocks or
uses an unset value raises an exception.
"""

import operator
from collections import defaultdict
from functools import reduce

BLOCK = -1  # in place of a mask
OPERATORS = {
    "plus": lambda left, right: (left + right) & 0xFFFFFFFF,
    "less": min,
    "greater": max,
    "bit_and": operator.and_,
    "bit_or": operator.or_,
    "bit_xor": operator.xor,
}


class IllegalKernelError(Exception):
    pass


class Unset:
    """What an absent lane gives, and what memory holds until a copy into it has been waited for."""

    def spread(self, _):
        return self

    def refuse(self, *_):
        raise IllegalKernelError("an unset value is used")

    __add__ = __radd__ = __mul__ = __rmul__ = __and__ = __mod__ = spread
    __bool__ = __index__ = __int__ = __eq__ = __hash__ = refuse


UNSET = Unset()


def mask_of(lanes):
    return sum(1 << lane for lane in lanes)


def reduction(combine):
    def method(self, mask, value):
        return reduce(combine, (yield "reduce", mask, value).values())

    return method


class Thread:
    """CUDA's functions, without their leading underscores."""

    def __init__(self, number):
        self.number, self.lane = number, number % 32
        self.open_copies, self.batches = [], []

    def read_lane(self, mask, value, source):
        return (yield "shuffle", mask, value).get(source, UNSET)

    def shfl_sync(self, mask, value, source, width=32):
        return self.read_lane(mask, value, self.lane - self.lane % width + source % width)

    def shfl_up_sync(self, mask, value, delta, width=32):
        return self.read_lane(mask, value, self.lane - delta if self.lane % width >= delta else self.lane)

    def shfl_down_sync(self, mask, value, delta, width=32):
        return self.read_lane(
            mask, value, self.lane + delta if self.lane % width + delta < width else self.lane
        )

    def shfl_xor_sync(self, mask, value, bits, width=32):
        """A lane may read from an earlier segment, but not from a later one."""
        source = self.lane ^ bits
        return self.read_lane(mask, value, source if source // width <= self.lane // width else self.lane)

    def ballot_sync(self, mask, test):
        return sum((yield "ballot", mask, bool(test) << self.lane).values())

    def any_sync(self, mask, test):
        return any((yield "any", mask, test).values())

    def all_sync(self, mask, test):
        return all((yield "all", mask, test).values())

    def uni_sync(self, mask, test):
        return len(set((yield "uni", mask, bool(test)).values())) == 1

    def match_any_sync(self, mask, key):
        keys = yield "match_any", mask, key
        return mask_of(lane for lane, other in keys.items() if other == key)

    def match_all_sync(self, mask, key):
        keys = yield "match_all", mask, key
        return (mask_of(keys), 1) if len(set(keys.values())) == 1 else (0, 0)

    reduce_add_sync = reduction(operator.add)
    reduce_min_sync, reduce_max_sync = reduction(min), reduction(max)
    reduce_and_sync, reduce_or_sync = reduction(operator.and_), reduction(operator.or_)
    reduce_xor_sync = reduction(operator.xor)

    def syncwarp(self, mask=0xFFFFFFFF):
        yield "syncwarp", mask, None

    def syncthreads(self):
        yield "syncthreads", BLOCK, None

    def syncthreads_count(self, test):
        return sum((yield "count", BLOCK, bool(test)).values())

    def syncthreads_and(self, test):
        return all((yield "and", BLOCK, test).values())

    def syncthreads_or(self, test):
        return any((yield "or", BLOCK, test).values())

    def memcpy_async(self, target, to, source, start, size, zeros=0):
        words = source[start : start + (size - zeros) // 4] + [0] * (zeros // 4)
        target[to : to + len(words)] = [UNSET] * len(words)
        self.open_copies.append((target, to, words))

    def commit(self):
        self.batches.append(self.open_copies)
        self.open_copies = []

    def wait_prior(self, pending):
        while len(self.batches) > pending:
            for target, to, words in self.batches.pop(0):
                target[to : to + len(words)] = words

    def tile(self, size):
        return Group(self, (2**size - 1) << (self.lane - self.lane % size))


class Group:
    """A tile or a coalesced group, which numbers its lanes from 0."""

    def __init__(self, thread, mask):
        self.thread, self.mask = thread, mask
        self.lanes = [lane for lane in range(32) if mask >> lane & 1]
        self.rank = self.lanes.index(thread.lane)

    def thread_rank(self):
        return self.rank

    def size(self):
        return len(self.lanes)

    def gather(self, value):
        values = yield "group", self.mask, value
        return [values[lane] for lane in self.lanes]

    def sync(self):
        return self.gather(None)

    def shfl(self, value, rank):
        return (yield from self.gather(value))[rank if 0 <= rank < self.size() else self.rank]

    def shfl_up(self, value, delta):
        return self.shfl(value, self.rank - delta)

    def shfl_down(self, value, delta):
        return self.shfl(value, self.rank + delta)

    def shfl_xor(self, value, bits):
        return self.shfl(value, self.rank ^ bits)

    def any(self, test):
        return any((yield from self.gather(test)))

    def all(self, test):
        return all((yield from self.gather(test)))

    def ballot(self, test):
        return sum((yield from self.gather(bool(test) << self.rank)))

    def match_any(self, key):
        keys = yield from self.gather(key)
        return mask_of(rank for rank, other in enumerate(keys) if other == key)

    def reduce(self, value, name):
        return reduce(OPERATORS[name], (yield from self.gather(value)))

    def inclusive_scan(self, value, name):
        return reduce(OPERATORS[name], (yield from self.gather(value))[: self.rank + 1])

    def partition(self, label):
        return Group(self.thread, (yield from self.thread.match_any_sync(self.mask, label)))


LIBRARY = {
    "Group": Group,
    "signed": lambda value: value - (value >> 31 << 32),
    "__ffs": lambda value: (value & -value).bit_length(),
    "__clz": lambda value: 32 - value.bit_length(),
    "__popc": lambda value: value.bit_count(),
}


def run_warp(threads, replies):
    """Resumes each lane with its reply, and runs until all have exited or are at a barrier. Removes from
    `threads` those that exit, and returns what the others bring to the barrier."""
    meetings = defaultdict(dict)
    while replies:
        for lane, reply in replies.items():
            try:
                name, mask, value = threads[lane].send(reply)
            except StopIteration:
                del threads[lane]
                continue
            if not mask >> lane & 1:
                raise IllegalKernelError("a lane is not in its own mask")
            meetings[name, mask][lane] = value
        replies, living = {}, mask_of(threads)
        for (name, mask), values in list(meetings.items()):
            if mask != BLOCK and mask & living == mask_of(values):
                replies |= dict.fromkeys(values, meetings.pop((name, mask)))
    if any(mask != BLOCK for _, mask in meetings):
        raise IllegalKernelError("a lane waits for one that never comes")
    return {lane: value for values in meetings.values() for lane, value in values.items()}


def run_block(threads):
    warps = [dict(enumerate(threads[first : first + 32])) for first in range(0, len(threads), 32)]
    votes = None
    while any(warps):
        arrivals = [run_warp(warp, dict.fromkeys(warp, votes)) for warp in warps]
        votes = dict(enumerate(value for values in arrivals for value in values.values()))
        if len(votes) not in (0, len(threads)):
            raise IllegalKernelError("a thread misses a barrier")


def run(text, grid, thread_count, staged_count, buffers):
    """Runs the function `generated` that the Python `text` defines, and changes the lists in `buffers`."""
    names = dict(LIBRARY)
    exec(text, names)  # noqa: S102, since the generator wrote the text
    out, boards, words = buffers["out"], buffers["boards"], buffers["words"]
    for block in range(grid[0] * grid[1]):
        own = slice(block * (thread_count + 1), (block + 1) * (thread_count + 1))
        arrays = out, boards[own], words, [UNSET] * thread_count, [UNSET] * staged_count
        place = block, block // grid[0]
        run_block([names["generated"](Thread(number), *place, *arrays) for number in range(thread_count)])
        boards[own] = arrays[1]
