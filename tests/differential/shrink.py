"""Cuts a failing program down, keeping each change after which it still fails.

Most cuts give a program that does not compile or is not well defined. The test that the caller gives must turn
those down, which the sanitizer does in a few milliseconds.
"""

from differential.tree import Sequence


def nearest(node, accepts):
    """The highest nodes under `node` that `accepts` takes."""
    for child in node.children:
        if accepts(child):
            yield child
        else:
            yield from nearest(child, accepts)


def is_sequence(node):
    return isinstance(node, Sequence)


class Shrinker:
    def __init__(self, program, still_fails):
        self.program, self.still_fails = program, still_fails
        self.source, self.refused = program.source(), set()

    def attempt(self, parent, children):
        """Gives `parent` these children, and takes them back unless the program gets shorter and still fails."""
        before, parent.children = parent.children, children
        source = self.program.source()
        if len(source) < len(self.source) and source not in self.refused and self.still_fails(source):
            self.source = source
            return True
        self.refused.add(source)
        parent.children = before
        return False

    def replace(self, parent, position, candidates):
        before, after = parent.children[:position], parent.children[position + 1 :]
        return any(self.attempt(parent, [*before, candidate, *after]) for candidate in candidates)

    def drop_statements(self, node):
        """From the end, so that uses go before their declarations."""
        run = len(node.children) if is_sequence(node) else 0
        while run > 0:
            for end in range(len(node.children), 0, -run):
                self.attempt(node, node.children[: max(end - run, 0)] + node.children[end:])
            run //= 2
        for position in reversed(range(len(node.children))):
            if is_sequence(node):
                bodies = nearest(node.children[position], is_sequence)
                self.replace(node, position, [self.program.braced(body) for body in bodies])
            self.drop_statements(node.children[position])

    def simplify_expressions(self, node):
        for position in range(len(node.children)):
            while of_type := node.children[position].type:
                operands = nearest(
                    node.children[position], lambda other, wanted=of_type: other.type == wanted
                )
                if not self.replace(node, position, [self.program.simplest(of_type), *operands]):
                    break
            self.simplify_expressions(node.children[position])


def shrink(program, still_fails):
    shrinker, before = Shrinker(program, still_fails), None
    while shrinker.source != before:
        before = shrinker.source
        shrinker.drop_statements(program.tree)
        shrinker.simplify_expressions(program.tree)
    return shrinker.source
