"""The sanitizer keeps a few stamps for a cell, and compressed clocks. Here it is held against an oracle that
forgets nothing: each thread has the set of all the accesses that happen before it, which is a vector clock
written out. Random programs are free of races up to their last step, so no race is found by way of another.
"""

from collections import defaultdict
from copy import copy
from random import Random
from typing import NamedTuple

import pytest
from harness import kcc

CLEAN, WARNING, ERROR = range(3)
THREAD, BLOCK, DEVICE = range(3)
SPACES = "sg"
THREADS = (0, 1, 2, 3, 32, 33)
GROUP = "group"
ACQUIRE, RELEASE = 1, 2


class Step(NamedTuple):
    action: str
    threads: tuple = THREADS
    cell: tuple = ("g", 0)  # a space and an index
    spaces: str = SPACES
    scope: int = DEVICE
    order: int = 0
    number: int = 0  # a byte, a batch, or how many batches to leave
    source: tuple = ("g", 0)
    is_used: bool = True  # the result of an atomic


class Access(NamedTuple):
    serial: int
    block: int
    thread: object
    cell: tuple
    bytes: frozenset
    writes: bool
    scope: object  # None unless it is atomic


def conflict(first, second):
    if first.cell != second.cell or not first.bytes & second.bytes or not (first.writes or second.writes):
        return False
    if first.block != second.block and first.cell[0] == "s":
        return False
    if first.scope is None or second.scope is None:
        return True
    return min(first.scope, second.scope) < (BLOCK if first.block == second.block else DEVICE)


class Oracle:
    def __init__(self):
        self.accesses, self.serial, self.block, self.level = [], 0, -1, CLEAN
        self.flags, self.last_observer = {}, {}
        self.reached_device = set()
        self.rivals = self.races = 0  # how many pairs have needed an order, and how many lacked it
        self.next_block(None)

    def next_block(self, _):
        self.block += 1
        # By thread, space and one of: "seen", ("fenced", scope) and ("read", scope).
        self.sets = defaultdict(frozenset)
        self.flights, self.batches = [], defaultdict(int)
        for flag in self.flags.values():
            for space in SPACES:
                flag.pop((space, BLOCK), None)

    def new_access(self, thread, cell, writes, scope=None, part=range(4)):
        self.serial += 1
        return Access(self.serial, self.block, thread, cell, frozenset(part), writes, scope)

    def check(self, access):
        thread, space = access.thread, access.cell[0]
        seen = self.sets[thread, space, "seen"]
        within_reach = self.sets[thread, space, ("read", BLOCK)] | self.sets[thread, space, ("read", DEVICE)]
        for earlier in self.accesses:
            if not conflict(earlier, access):
                continue
            self.rivals += (earlier.block, earlier.thread) != (access.block, thread)
            if earlier.serial in seen:
                continue
            is_reset = earlier.scope is not None and earlier.writes and access.scope is None and access.writes
            is_in_scope = earlier.block == access.block or access.cell in self.reached_device
            if is_reset and is_in_scope and earlier.serial <= self.last_observer.get(access.cell, 0) in seen:
                continue
            self.races += 1
            self.level = max(self.level, WARNING if earlier.serial in within_reach else ERROR)
        if any(conflict(flight, access) for flight, _ in self.flights):
            self.level = ERROR

    def remember(self, access):
        self.accesses.append(access)
        for thread in (*THREADS, GROUP) if access.thread == GROUP else [access.thread]:
            self.sets[thread, access.cell[0], "seen"] |= {access.serial}
        if access.writes and access.scope is None and access.cell in self.flags and 0 in access.bytes:
            self.flags[access.cell].clear()

    def plain(self, step):
        for thread in step.threads:
            part = [step.number] if "byte" in step.action else range(4)
            access = self.new_access(thread, step.cell, "write" in step.action, part=part)
            self.check(access)
            self.remember(access)

    read = write = read_byte = write_byte = plain

    def join(self, threads, spaces):
        names = ["seen", *[(name, scope) for name in ("fenced", "read") for scope in (BLOCK, DEVICE)]]
        for space in spaces:
            for name in names:
                pooled = frozenset().union(*(self.sets[thread, space, name] for thread in threads))
                for thread in threads:
                    self.sets[thread, space, name] = pooled

    def barrier(self, step):
        self.join((*THREADS, GROUP), step.spaces)

    def warp_barrier(self, step):
        self.join(step.threads, step.spaces)

    masked_barrier = warp_barrier

    def fence(self, step):
        for thread in step.threads:
            for space in step.spaces:
                for scope in range(BLOCK, step.scope + 1) if step.order & ACQUIRE else []:
                    self.sets[thread, space, "seen"] |= self.sets[thread, space, ("read", scope)]
                for scope in range(BLOCK, step.scope + 1) if step.order & RELEASE else []:
                    self.sets[thread, space, ("fenced", scope)] |= self.sets[thread, space, "seen"] | {0}

    def atomic(self, step):
        (thread,) = step.threads
        access = self.new_access(thread, step.cell, step.action != "load", step.scope)
        self.check(access)
        self.remember(access)
        is_observed = step.cell in self.last_observer
        for space in SPACES:
            for scope in range(BLOCK, min(step.scope, DEVICE if step.cell[0] == "g" else BLOCK) + 1):
                found = self.flags.get(step.cell, {}).get((space, scope), frozenset())
                if step.is_used:
                    self.sets[thread, space, "seen" if step.order & ACQUIRE else ("read", scope)] |= found
                elif is_observed and step.order & ACQUIRE:
                    self.sets[thread, space, "seen"] |= self.sets[thread, space, ("read", scope)]
            for scope in range(BLOCK, min(step.scope, DEVICE if step.cell[0] == "g" else BLOCK) + 1):
                given = self.sets[thread, space, ("fenced", scope)]
                if step.order & RELEASE:
                    given |= self.sets[thread, space, "seen"] | {0}
                if given and step.action == "update":
                    flag = self.flags.setdefault(step.cell, {})
                    flag[space, scope] = flag.get((space, scope), frozenset()) | given
                    if (space, scope) == ("g", DEVICE):
                        self.reached_device.add(step.cell)
        if step.is_used and step.cell in self.flags:
            self.last_observer[step.cell] = access.serial

    load = update = failed_swap = atomic

    def copy(self, step):
        thread = GROUP if step.action == "group_copy" else step.threads[0]
        for access in self.new_access(thread, step.source, False), self.new_access(thread, step.cell, True):
            self.check(access)
            self.flights.append((access, step.number if thread == GROUP else None))

    group_copy = copy

    def commit(self, step):
        for thread in step.threads:
            self.batches[thread] += 1
        self.flights = [
            (
                access,
                self.batches[access.thread] if batch is None and access.thread in step.threads else batch,
            )
            for access, batch in self.flights
        ]

    def wait(self, step):
        for access, batch in list(self.flights):
            if access.thread == GROUP:
                is_done = batch == step.number
            else:
                is_done = batch and access.thread in step.threads
                is_done = is_done and batch <= self.batches[access.thread] - step.number
            if is_done:
                self.flights.remove((access, batch))
                self.remember(access)

    group_wait = wait

    def after(self, steps):
        oracle = copy(self)
        vars(oracle).update({name: copy(value) for name, value in vars(self).items()})
        oracle.flags = {cell: dict(flag) for cell, flag in self.flags.items()}
        for step in steps:
            getattr(oracle, step.action)(step)
        return oracle


# ---- Source text ----

CUDA = """#include <cuda/atomic>
#include <cuda_pipeline.h>
__global__ void play(int *g) {{
    __shared__ int s[4];
    const int t = threadIdx.x, b = blockIdx.x;
    int x = 0, unused;
    if (t < 4) s[t] = 0;
    __syncthreads();
{}
    if (x == -7) g[0] = 0;
}}
"""
OPENCL = """kernel void play(global int *g) {{
    local int s[4];
    const int t = get_local_id(0), b = get_group_id(0);
    event_t e[2] = {{0, 0}};
    int x = 0, unused;
    if (t < 4) s[t] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
{}
    if (x == -7) g[0] = 0;
}}
"""


def statement(step, serial, is_cuda):
    space, index = step.cell
    cell, source = f"{space}[{index}]", "{}[{}]".format(*step.source)
    qualifier = "" if is_cuda else {"s": "local ", "g": "global "}[space]
    byte = f"(({qualifier}char *)&{cell})[{step.number}]"
    order = "memory_order_" + ["relaxed", "acquire", "release", "acq_rel"][step.order]
    flags = " | ".join(
        {"s": "CLK_LOCAL_MEM_FENCE", "g": "CLK_GLOBAL_MEM_FENCE"}[name] for name in step.spaces
    )
    scope = "cuda::thread_scope_" + ["thread", "block", "device"][step.scope]
    result = "x" if step.is_used else "unused"
    atomic = f"cuda::atomic_ref<int, {scope}> flag({cell}); {result} = flag"
    common = {
        "read": f"x = {cell}",
        "write": f"{cell} = {serial * 0x1010101}",
        "read_byte": f"x = {byte}",
        "write_byte": f"{byte} = {serial}",
    }
    cuda = {
        "barrier": "__syncthreads()",
        "warp_barrier": "__syncwarp()",
        "masked_barrier": f"__syncwarp({sum(1 << thread % 32 for thread in step.threads)}u)",
        "fence": f"cuda::atomic_thread_fence(cuda::{order}, {scope})",
        "load": f"{{ {atomic}.load(cuda::{order}); }}",
        "update": f"{{ {atomic}.fetch_or(0, cuda::{order}); }}",
        "failed_swap": f"{result} = atomicCAS{'_block' * (step.scope == BLOCK)}(&{cell}, -1, 0)",
        "copy": f"__pipeline_memcpy_async(&{cell}, &{source}, 4)",
        "commit": "__pipeline_commit()",
        "wait": f"__pipeline_wait_prior({step.number})",
    }
    event = f"e[{step.number % 2}]"
    opencl = {
        "barrier": f"barrier({flags})",
        "fence": f"atomic_work_item_fence({flags}, {order}, "
        f"memory_scope_{'device' if step.scope == DEVICE else 'work_group'})",
        "update": f"{result} = atomic_or(&{cell}, 0)",
        "failed_swap": f"{result} = atomic_cmpxchg(&{cell}, -1, 0)",
        "group_copy": f"{event} = async_work_group_copy(&{cell}, &{source}, 1, {event})",
        "group_wait": f"{{ wait_group_events(1, &{event}); {event} = 0; }}",
    }
    return (common | (cuda if is_cuda else opencl))[step.action]


def source_text(script, is_cuda):
    lines, block = [], 0
    for serial, step in enumerate(script, 1):
        if step.action == "next_block":
            block += 1
            continue
        who = " || ".join(f"t == {thread}" for thread in step.threads)
        if step.action == "warp_barrier":
            who = f"t / 32 == {step.threads[0] // 32}"
        elif step.threads == THREADS and step.action != "read":
            who = "1"
        lines.append(f"    if (b == {block} && ({who})) {statement(step, serial, is_cuda)};")
    return (CUDA if is_cuda else OPENCL).format("\n".join(lines))


# ---- Random programs ----


class Writer:
    """Makes short runs of steps, of the kinds that its features allow."""

    def __init__(self, random, is_cuda, features):
        self.random, self.is_cuda, self.features = random, is_cuda, features
        self.cells = random.choice([[("g", 0)], [("g", 0)], [("s", 0)], [("g", 0), ("s", 0), ("g", 1)]])
        if "copies" in features:
            self.cells = [("g", 0), ("s", 0), ("s", 1)]
        self.flags = random.choice([[("g", 2), ("g", 3)], [("g", 2), ("s", 2)], [("s", 2), ("g", 2)]])
        self.threads = random.choice([THREADS, THREADS[:4] if "masks" in features else (0, 1, 32)])
        self.holder = 0  # the thread that last acquired, and so is likely to act

    def mostly(self, usual, *others):
        return self.random.choice(others) if self.random.random() < 0.2 else usual

    def one(self):
        anyone = self.random.choice(self.threads)
        return (self.mostly(self.holder, anyone) if "hand-offs" in self.features else anyone,)

    def some(self):
        return tuple(sorted(self.random.sample(self.threads, self.random.randint(2, 3))))

    def spaces(self):
        return SPACES if self.is_cuda else self.random.choice([SPACES, SPACES, "s", "g"])

    def atomic(self, threads, cell, order=0):
        has_scopes = self.is_cuda and "scopes" in self.features
        scope = self.random.choice([DEVICE, DEVICE, BLOCK]) if has_scopes else DEVICE
        action = self.mostly("update", "failed_swap") if not order else "update"
        if self.is_cuda and not order & RELEASE and self.random.random() < 0.3:
            action = "load"
        return Step(action, threads, cell, scope=scope, order=order, is_used=self.mostly(True, False))

    def access(self):
        cell = self.random.choice(self.cells)
        if "hand-offs" in self.features and self.random.random() < 0.1:
            return [Step(self.random.choice(["read", "write"]), self.one(), self.random.choice(self.flags))]
        if self.random.random() < (0.6 if "scopes" in self.features else 0.1):
            return [self.atomic(self.one(), cell)]
        action = self.random.choice(["read"] * 5 + ["write"] * 3 + ["read_byte", "write_byte"])
        threads = self.mostly(self.one(), self.some()) if action == "read" else self.one()
        return [Step(action, threads, cell, number=self.random.randrange(2))]

    def barrier(self):
        if "masks" in self.features and self.random.random() < 0.85:
            lanes = tuple(sorted(self.random.sample(THREADS[:4], self.random.randint(2, 3))))
            return [self.mostly(Step("masked_barrier", lanes), Step("warp_barrier", THREADS[:4]))]
        if self.is_cuda and self.random.random() < 0.3:
            return [Step("warp_barrier", self.random.choice([THREADS[:4], THREADS[4:]]))]
        return [Step("barrier", spaces=self.spaces())]

    def half_of_a_hand_off(self, order):
        if "hand-offs" not in self.features:
            return []
        if order == ACQUIRE:
            self.holder = self.random.choice(self.threads)
        thread, flag = self.one(), self.mostly(*self.flags)
        if self.is_cuda and self.random.random() < 0.3:
            return [self.atomic(thread, flag, self.mostly(order, ACQUIRE | RELEASE))]
        fence = Step(
            "fence",
            self.mostly(thread, THREADS, self.some()),
            spaces=self.spaces(),
            scope=self.mostly(DEVICE, BLOCK),
            order=self.mostly(ACQUIRE | RELEASE, ACQUIRE, RELEASE),
        )
        steps = [*self.mostly([], self.barrier()), self.atomic(thread, flag)]
        steps = self.mostly([*self.random.choice([[], self.barrier()]), fence, *steps], steps)
        return steps if order == RELEASE else steps[::-1]

    def copying(self):
        target, source = self.random.choice([("s", 0), ("s", 1)]), ("g", 0)
        number = self.random.randrange(2)
        if not self.is_cuda:
            target, source = self.random.sample([target, source], 2)
            start = Step("group_copy", cell=target, source=source, number=number)
            wait = Step("group_wait", number=number)
            return self.random.choice([[start], [wait], [start, wait]])
        thread = self.one()
        steps = [
            Step("copy", thread, target, source=source),
            Step("commit", self.mostly(thread, THREADS)),
            Step("wait", self.mostly(thread, THREADS), number=self.mostly(0, 1)),
        ]
        return steps[self.mostly(0, 1, 2) : self.random.randint(1, 4)]

    def settle(self):
        if "copies" not in self.features:
            return []
        if self.is_cuda:
            return [Step("commit"), Step("wait")]
        return [Step("group_wait", number=0), Step("group_wait", number=1)]

    def run(self):
        choices = [self.access] * 4 + [self.barrier] * (3 if "masks" in self.features else 1)
        if "hand-offs" in self.features:
            choices += [lambda: self.half_of_a_hand_off(RELEASE) + self.half_of_a_hand_off(ACQUIRE)] * 2
        if "copies" in self.features:
            choices += [self.copying] * 3
        return self.random.choice(choices)()


def clean_script(writer):
    random, oracle, script = writer.random, Oracle(), []
    for block in range(random.choice([1, 1, 2, 3] if "masks" in writer.features else [1, 2, 2, 3])):
        turn = [*writer.settle(), Step("next_block")]
        runs = [writer.half_of_a_hand_off(RELEASE), turn, writer.half_of_a_hand_off(ACQUIRE)] if block else []
        for steps in runs + [writer.run() for _ in range(random.randint(0 if block else 3, 8))]:
            if (longer := oracle.after(steps)).level == CLEAN:
                oracle, script = longer, script + steps
    return oracle, script


def random_script(random, is_cuda, features, wanted):
    """Its last access is a close call: of the accesses that could race with it, at most one does."""
    while True:
        writer = Writer(random, is_cuda, features)
        oracle, script = clean_script(writer)
        for _ in range(6):
            last = writer.copying()[:1] if "copies" in features and random.random() < 0.3 else writer.access()
            ending = last + writer.mostly(writer.settle(), [])
            ended = oracle.after(ending)
            is_close = oracle.flights or ended.rivals - oracle.rivals >= random.randint(1, 3)
            if is_close and ended.races <= 1 and (ERROR if ended.flights else ended.level) == wanted:
                return script + ending, any("copy" in step.action for step in last)


@pytest.mark.parametrize(
    ("language", "features", "trials"),
    [
        ("cuda", "", 40),
        ("cuda", "masks", 80),
        ("cuda", "scopes", 40),
        ("cuda", "copies masks", 50),
        ("cuda", "hand-offs", 80),
        ("cuda", "hand-offs masks scopes copies", 60),
        ("opencl", "", 40),
        ("opencl", "copies", 50),
        ("opencl", "hand-offs copies", 60),
    ],
)
def test_a_race_is_found_exactly_when_there_is_one(language, features, trials, tmp_path):
    random, is_cuda = Random(features), language == "cuda"
    path = tmp_path / ("play.cu" if is_cuda else "play.cl")
    levels = [CLEAN, ERROR, ERROR, *[WARNING] * ("hand-offs" in features)]
    for trial in range(trials):
        level = levels[trial % len(levels)]
        script, ends_in_copy = random_script(random, is_cuda, features.split(), level)
        path.write_text(source_text(script, is_cuda))
        options = ["--grid=3", "--block=34", "g=zeros:4"]
        result = kcc("run", path, "--sanitize", *options, status=None)
        found = ERROR if result.returncode else WARNING if "[race]" in result.stderr else CLEAN
        assert ("[race]" in result.stderr) == (found != CLEAN), result.stderr
        # A copy may happen to write the value that is there, which is only a warning.
        is_right = found == level or (ends_in_copy and (found, level) == (WARNING, ERROR))
        assert is_right, f"{found} for {level}:\n{path.read_text()}\n{result.stderr}"
