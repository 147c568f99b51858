"""Program text in two languages at once: CUDA for the compilers, and Python for the oracle.

Only a Sequence's statements may be dropped, and only a node with a type may be replaced. So whatever keeps a
kernel legal, such as a guard and the ballot that gives its mask, goes into one bundle of untyped nodes.
"""

import re

from differential.tree import BOOL, UINT, ULONG, Node, Sequence, holes

SPELLINGS = {UINT: "unsigned", ULONG: "unsigned long long", BOOL: "bool"}


class Code(Node):
    """`meaning` is the template in Python, where a line `end` closes a block. A child may be plain text that
    reads the same in both languages, but for the suffixes of its literals."""

    def __init__(self, template, meaning, *children, of_type=None):
        nodes = [child if isinstance(child, Node) else Node(str(child)) for child in children]
        super().__init__(template, *nodes, of_type=of_type)
        self.meaning = meaning


def meaning_of(node):
    texts = [meaning_of(child) for child in node.children]
    if isinstance(node, Sequence):
        return "".join(f"{text}\n" for text in texts)
    template = node.meaning if isinstance(node, Code) else node.template
    return re.sub(r"\$(\d+)", lambda hole: texts[int(hole[1])], template)


def python_of(node):
    text = re.sub(r"\b(0x[0-9a-f]+|\d+)u(ll)?\b", r"\1", meaning_of(node))
    depth, lines = 0, []
    for line in filter(None, text.splitlines()):
        depth -= line in ("end", "else:")
        if line != "end":
            lines.append(" " * depth + line)
        if line.endswith(":"):
            depth += 1
            lines.append(" " * depth + "pass")
    return "\n".join(lines)


# ---- Expressions ----


def alike(template, *children, of_type=None):
    return Code(template, template, *children, of_type=of_type)


def wrapped(template, *children, bits=32, of_type=None):
    """Unsigned arithmetic that may overflow."""
    return Code(f"({template})", f"(({template}) & {2**bits - 1:#x})", *children, of_type=of_type)


def negation(condition):
    return Code("!$0", "(not $0)", condition)


def select(condition, chosen, other, of_type=None):
    return Code("($0 ? $1 : $2)", "($1 if $0 else $2)", condition, chosen, other, of_type=of_type)


def signed(value):
    return Code("(int)$0", "signed($0)", value)


def unsigned(value, of_type=None):
    return Code("(unsigned)$0", "($0 & 0xffffffff)", value, of_type=of_type)


def collective(name, *arguments, of_type=None):
    """A call of `__name`, which is a method of the oracle's Thread."""
    listed = holes(len(arguments))
    return Code(f"__{name}({listed})", f"(yield from me.{name}({listed}))", *arguments, of_type=of_type)


def member(group, name, *arguments, of_type=None):
    """A call of a cooperative group's member function."""
    call = f"{group}.{name}({holes(len(arguments))})"
    is_local = name in ("thread_rank", "size")
    return Code(call, call if is_local else f"(yield from {call})", *arguments, of_type=of_type)


# ---- Statements ----


def let(name, value, of_type=UINT, qualifier="const "):
    return Code(f"{qualifier}{SPELLINGS[of_type]} {name} = $0;", f"{name} = $0", value)


def assign(place, value):
    return Code("$0 = $1;", "$0 = $1", place, value)


def perform(action):
    return Code("$0;", "$0", action)


def bundle(*statements):
    return alike("\n".join(f"${index}" for index in range(len(statements))), *statements)


def braced(body):
    return Code("{\n$0\n}", "$0", body)


def branch(condition, body, otherwise=None):
    if otherwise is None:
        return Code("if ($0) {\n$1\n}", "if $0:\n$1\nend", condition, body)
    return Code("if ($0) {\n$1\n} else {\n$2\n}", "if $0:\n$1\nelse:\n$2\nend", condition, body, otherwise)


def counted(counter, count, body):
    header = f"for (unsigned {counter} = 0; {counter} < $0; {counter}++)"
    return Code(header + " {\n$1\n}", f"for {counter} in range($0):\n$1\nend", count, body)
