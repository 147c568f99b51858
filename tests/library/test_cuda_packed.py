"""CUDA's SIMD intrinsics, against their definitions lane by lane."""

import operator

import numpy as np
from harness import run_kernel

BYTES = [0x00, 0x01, 0x7F, 0x80, 0x81, 0xFE, 0xFF, 0x35]
WORDS = [
    *(int.from_bytes(bytes(BYTES[(first + 3 * n) % 8] for n in range(4))) for first in range(8)),
    *(0, 0x7FFF8000, 0x80007FFF, 0xFFFF0001),
]


def definitions(top):
    """Each name less its width: whether its lanes are signed, and what it does to them."""
    table = {
        "abs": (True, lambda x, y: abs(x)),
        "absss": (True, lambda x, y: min(abs(x), top)),
        "neg": (True, lambda x, y: -x),
        "negss": (True, lambda x, y: min(-x, top)),
        "haddu": (False, lambda x, y: (x + y) // 2),
    }
    for name, act in ("add", operator.add), ("sub", operator.sub):
        table[name] = False, act
        table[name + "ss"] = True, lambda x, y, act=act: np.clip(act(x, y), -top - 1, top)
        table[name + "us"] = False, lambda x, y, act=act: np.clip(act(x, y), 0, 2 * top + 1)
    both = {
        "avg": lambda x, y: np.sign(x + y) * ((abs(x + y) + 1) // 2),
        "max": max,
        "min": min,
        "absdiff": lambda x, y: abs(x - y),
        "sad": lambda x, y: abs(x - y),
    }
    for name in "eq", "ne", "lt", "le", "gt", "ge":
        holds = getattr(operator, name)
        pair = {"set" + name: holds, "cmp" + name: lambda x, y, holds=holds: -holds(x, y)}
        if name in ("eq", "ne"):
            table |= {key: (False, act) for key, act in pair.items()}
        else:
            both |= pair
    return table | {name + sign: (sign == "s", act) for name, act in both.items() for sign in "su"}


def test_simd_intrinsics(backend):
    words = np.array([(a, b) for a in WORDS for b in WORDS], "u4").T.copy()
    count, expected = words.shape[1], {}
    for lanes, size in (2, 2), (4, 1):
        for name, (is_signed, act) in definitions(2 ** (8 * size - 1) - 1).items():
            x, y = words.view(f"{'i' if is_signed else 'u'}{size}").tolist()
            results = np.array(list(map(act, x, y)), "i8")
            operands = "a" if name in ("abs", "absss", "neg", "negss") else "a, b"
            expected[f"__v{name}{lanes}({operands})"] = (
                results.reshape(-1, lanes).sum(1)
                if name.startswith("sad")
                else results.astype(f"u{size}").view("u4")
            )
    assert len(expected) == 82
    stores = "".join(f"out[{row * count} + i] = {call};\n" for row, call in enumerate(expected))
    source = f"""__global__ void k(const unsigned *in, unsigned *out) {{
        unsigned i = threadIdx.x, a = in[i], b = in[{count} + i];
        {stores}}}"""
    buffers = {"in": words.ravel(), "out": np.zeros(82 * count, "u4")}
    out = run_kernel(backend, source, 1, count, buffers, suffix=".cu")["out"].reshape(82, count)
    for (call, wanted), got in zip(expected.items(), out, strict=True):
        assert got.tolist() == wanted.tolist(), call
