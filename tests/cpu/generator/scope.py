"""What a statement may use where it stands, and the choices that hold for a whole kernel."""

import math
import random
from dataclasses import dataclass, field, replace

WORDS = 8192  # elements in the buffer `words`
INPUTS = 1500  # in the other inputs
WALK = 4096  # how far the walking indices and pointers may advance in all
BLOCKS = [
    (1,),
    (37,),
    (100,),
    (16,),
    (32,),
    (64,),
    (64,),
    (128,),
    (8, 8),
    (16, 4),
    (16, 8),
    (12, 3),
    (12, 8),
    (48, 2),
    (2, 16),
    (32, 2),
    (4, 4, 4),
    (5, 3, 2),
]


class World:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.block = self.pick(*BLOCKS)
        self.threads = math.prod(self.block)
        self.owned = self.pick(2, 3, 4, 4, 8, 8)  # words of `work` for each thread
        self.shift = self.random.randint(0, max(self.owned - 4, 0))  # from `work` to `alias`
        self.names = self.walked = 0
        self.helpers = []

    def pick(self, *choices):
        """A choice that is a function is only called if it is chosen."""
        choice = self.random.choice(choices)
        return choice() if callable(choice) else choice

    def chance(self, share):
        return self.random.random() < share

    def some(self, choices, least, most):
        return self.random.sample(choices, self.random.randint(least, min(most, len(choices))))

    def draw(self, weights, least, most):
        return self.random.choices(list(weights), weights.values(), k=self.random.randint(least, most))

    def name(self):
        self.names += 1
        return f"v{self.names}"


@dataclass(frozen=True)
class Scope:
    world: World
    makers: dict = field(default_factory=dict)  # "alone" and "together" -> the kinds of statement in use
    values: tuple = ()  # variables that take any uint
    reals: tuple = ()  # floating variables
    uniforms: tuple = ()  # small, and the same in the whole block
    indices: tuple = ()  # that may be read but not assigned
    walkers: tuple = ()  # (variable, the word that it stands at): indices and pointers into `words`
    jumps: tuple = ()  # that a thread may make by itself
    block_jumps: tuple = ()  # that the whole block may make
    trips: int = 1  # how often this place may be reached
    depth: int = 0  # how much further statements may nest

    def but(self, **changes):
        return replace(self, **changes)

    def plus(self, **additions):
        return self.but(**{name: (*getattr(self, name), *more) for name, more in additions.items()})

    def inner(self):
        return self.but(depth=self.depth - 1)

    def pick(self, *choices):
        return self.world.pick(*choices)
