"""Pointers that are chosen only to be read, as C++'s references are: they become values, where that cannot be seen."""

import re

import numpy as np
import pytest
from harness import kcc, run_kernel

HELPERS = """
struct pair { int x, y; int more[2]; };
const int *by_select(const int *a, const int *b) { return *a < *b ? b : a; }
const int *by_returns(const int *a, const int *b) { if (*a < *b) return b; return a; }
const int *by_variable(const int *a, const int *b) {
    const int *chosen = a;
    if (*a < *b)
        chosen = b;
    return chosen;
}
bool less(const int *a, const int *b) { return *a < *b; }
const int *by_comparator(const int *a, const int *b) { return less(a, b) ? b : a; }
const int *of_three(const int *a, const int *b, const int *c) { return by_select(by_returns(a, b), c); }
const int *limit(const int *v, const int *low, const int *high) { return *v < *low ? low : *high < *v ? high : v; }
const int *either(bool first, const int *a, const int *b) { return first ? a : b; }
const int *forward(const int *p) { return p; }
int clear_then_read(int *cleared, const int *p) { *cleared = 0; return *p; }
const int *swap_then_choose(int *a, int *b) { int old = *a; *a = *b; *b = old; return *a < *b ? b : a; }
"""


def kernel(body):
    return f"""{HELPERS}
    [[block(8)]] kernel void k(const int *g, int *out) {{
        shared int s[8];
        shared struct pair pairs[8];
        int t = threadIdx.x, x = 4, r = 0;
        struct pair own = {{-1, -2, {{-3, -4}}}};
        s[t] = t;
        pairs[t] = (struct pair){{t, 2 * t, {{3 * t, 4 * t}}}};
        barrier();
        {body}
        out[t] = r;
    }}"""


GIVEN = [7, 0, 5, 1, 9, 2, 3, 6]

# Each is code that sets `r`, and what thread t should get.
BY_VALUE = {
    "select": ("r = *by_select(&s[t], &x);", lambda t: max(t, 4)),
    "returns": ("r = *by_returns(&s[t], &x);", lambda t: max(t, 4)),
    "variable": ("r = *by_variable(&s[t], &x);", lambda t: max(t, 4)),
    "comparator": ("r = *by_comparator(&s[t], &x);", lambda t: max(t, 4)),
    "nested": ("r = *by_select(by_variable(&s[t], &x), &g[t]);", lambda t: max(t, 4, GIVEN[t])),
    "nested_in_helper": ("r = *of_three(&s[t], &x, &g[t]);", lambda t: max(t, 4, GIVEN[t])),
    "limit": ("int low = 2; r = *limit(&s[t], &low, &x);", lambda t: min(max(t, 2), 4)),
    "limit_in_memory": ("r = *limit(&s[t], &x, &g[7]);", lambda t: min(max(t, 4), 6)),
    "result_as_limit": (
        "r = *limit(&s[t], &g[5], by_variable(&g[t], &x));",
        lambda t: min(max(t, 2), max(GIVEN[t], 4)),
    ),
    "forwarded": ("r = *forward(by_select(&s[t], &x));", lambda t: max(t, 4)),
    "named": ("const int *m = by_select(&s[t], &x); r = *m * *m;", lambda t: max(t, 4) ** 2),
    "read_in_a_branch": (
        "const int *m = by_select(&s[t], &x); if (t & 1) r = *m;",
        lambda t: t % 2 * max(t, 4),
    ),
    "call_in_an_arm": (
        "r = *(t & 1 ? by_select(&s[t], &x) : &g[t]);",
        lambda t: max(t, 4) if t & 1 else GIVEN[t],
    ),
    "accumulated": ("for (int i = 0; i <= t; i++) r = *by_select(&r, &g[i]);", lambda t: max(GIVEN[: t + 1])),
    "member": ("r = (t & 1 ? &pairs[t] : &own)->y;", lambda t: 2 * t if t & 1 else -2),
    "element": ("r = (t < 4 ? &pairs[t] : &own)->more[t & 1];", lambda t: (t if t < 4 else -1) * (3 + t % 2)),
    "helper_writes": ("r = *swap_then_choose(&s[t], &x) + x;", lambda t: max(t, 4) + t),
    "guarded": ("r = *either(t < 7, &s[t + 1], &x);", lambda t: t + 1 if t < 7 else 4),
}
# Loading any of these early would change the result, or read out of bounds.
BY_POINTER = {
    "written_after": ("const int *m = by_select(&s[t], &x); x = 9; r = *m;", lambda t: t if t >= 4 else 9),
    "written_by_callee": ("r = clear_then_read(&x, by_select(&s[t], &x));", lambda t: t if t >= 4 else 0),
    "written_in_loop": (
        "const int *m = by_select(&s[t], &x); for (int i = 0; i < 2; i++) { r += *m; x = 9; }",
        lambda t: 2 * t if t >= 4 else 13,
    ),
    "written_in_branch": (
        "const int *m = by_select(&s[t], &x); if (t == 1) x = 9; r = *m;",
        lambda t: 9 if t == 1 else max(t, 4),
    ),
    "across_barrier": (
        "const int *m = by_select(&s[t], &x); barrier(); s[7 - t] = t; barrier(); r = *m;",
        lambda t: 7 - t if t >= 4 else 4,
    ),
    "compared": ("const int *m = by_select(&s[t], &x); r = *m + (m == &x);", lambda t: t if t >= 4 else 5),
    "indexed": ("const int *m = either(t & 1, &s[0], g); r = *m + m[2];", lambda t: 2 if t & 1 else 12),
    "not_always_read": (
        "const int *m = either(t & 1, &s[t + 1], &x); if (t < 7) r = *m;",
        lambda t: 0 if t == 7 else t + 1 if t & 1 else 4,
    ),
    "left_early": (
        "do { const int *m = t & 1 ? &s[t + 1] : &x; if (t == 7) break; r = *m; } while (0);",
        lambda t: 0 if t == 7 else t + 1 if t & 1 else 4,
    ),
    "written_through": ("*(t & 1 ? &s[t] : &x) = 9; r = s[t] + x;", lambda t: 13 if t & 1 else t + 9),
}
CASES = BY_VALUE | BY_POINTER


def ir_after(stage, source):
    return kcc("check", "-", f"--dump-ir={stage}", stdin=source).stdout.split("\n", 1)[1]


@pytest.mark.parametrize("cases", [BY_VALUE, BY_POINTER], ids=["by-value", "by-pointer"])
def test_results(backend, cases):
    reset = "x = 4; r = 0; barrier(); s[t] = t; barrier();"
    body = "\n".join(
        f"{{ {code} }} out[{8 * n + 8} + t] = r; {reset}" for n, (code, _) in enumerate(cases.values())
    )
    arguments = {"g": np.array(GIVEN, np.int32), "out": np.zeros(8 * len(cases) + 8, np.int32)}
    rows = run_kernel(backend, kernel(body), 1, None, arguments)["out"].reshape(-1, 8)[1:].tolist()
    assert dict(zip(cases, rows, strict=True)) == {
        name: [expected(t) for t in range(8)] for name, (_, expected) in cases.items()
    }


@pytest.mark.parametrize("name", CASES)
def test_a_mixed_pointer_is_left_only_where_it_is_needed(name):
    text = ir_after("address-spaces", kernel(CASES[name][0]))
    assert ("mixed_pointer" in text) == (name in BY_POINTER)


@pytest.mark.parametrize("name", ["select", "returns", "variable", "nested", "nested_in_helper", "limit"])
def test_no_address_is_left(name):
    assert "&" not in ir_after("pointer-values", kernel(BY_VALUE[name][0]))


@pytest.mark.parametrize(
    "body",
    [
        "r = *forward(&s[t]);",
        "r = less(&s[t], &x);",
        "const int *p = s; r = *p; p = g; r += *p;",
        "r = (t & 1 ? g : out)[t];",
        "volatile int *p = t & 1 ? out : out + 1; r = *p;",
    ],
)
def test_other_code_is_left_alone(body):
    assert ir_after("pointer-values", kernel(body)) == ir_after("expansion", kernel(body))


def test_deep_choices_stay_small():
    index = "t"
    for _ in range(40):
        index = f"(t & 1 ? &pairs[0] : &pairs[1])->more[{index} & 1]"
    assert len(re.findall("more", ir_after("pointer-values", kernel(f"r = {index};")))) < 500
