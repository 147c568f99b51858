"""What is known, at a point in a generated kernel, of the lanes that are there together."""

from dataclasses import dataclass, field, replace
from itertools import count
from random import Random

from differential.warps.code import collective

FULL = "0xffffffffu"
WORD_COUNT = 256  # in the input buffer
MOST_STAGES = 3


@dataclass
class World:
    """What the kernels of one program have in common."""

    random: Random
    threads: int
    chunk: int  # the words in one asynchronous copy
    weights: dict  # of each kind of statement
    budget: int = 0  # the statements that the current kernel may still have
    definitions: list = field(default_factory=list)
    portable_helpers: list = field(default_factory=list)  # the names of those that are right under any mask
    numbers: count = field(default_factory=count)

    def name(self, stem):
        return f"{stem}{next(self.numbers)}"


@dataclass(frozen=True)
class Scope:
    """A thread's group is the lanes that its `mask` names, less those that are leaving or do not exist. All of
    a group are here, with one mask. Other groups of the warp may be here too."""

    world: World
    mask: str = FULL  # a literal or a variable
    is_exact: bool = False  # the mask names the group and no other lane
    solid: int = 1  # the group is made of whole, aligned tiles of this many lanes
    is_block: bool = False  # the whole block is here, so it may have a barrier
    may_return: bool = False  # a thread may leave the kernel here
    may_copy: bool = False  # no copy is in flight, and the staging array is at hand
    jumps: tuple = ()  # the statements that may skip the rest of this block of statements
    tile: tuple = ()  # the name and the size of a cooperative group
    counters: tuple = ()
    depth: int = 0

    @property
    def random(self):
        return self.world.random

    def chance(self, probability):
        return self.random.random() < probability

    def nested(self, **changes):
        return replace(self, **{"jumps": (), "depth": self.depth + 1, **changes})

    def narrowed(self, mask, is_exact=True, solid=1, **changes):
        """For a part of the group. A mask does not stay exact where its lanes may return."""
        is_exact = is_exact and not self.may_return
        solid = min(solid, self.solid)
        return self.nested(mask=mask, is_exact=is_exact, solid=solid, is_block=False, **changes)

    def group(self):
        """An exact mask."""
        return self.mask if self.is_exact else collective("ballot_sync", self.mask, 1)

    def has_tile(self):
        return bool(self.tile) and self.tile[1] <= self.solid
