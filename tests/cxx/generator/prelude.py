"""The definitions that programs share. A file gets only those that it names, which keeps a failure short."""

import re

INTEGERS = [
    *("bool", "char", "signed char", "unsigned char", "short", "unsigned short", "int", "unsigned"),
    *("long", "unsigned long", "long long", "unsigned long long", "wchar_t", "char16_t", "char32_t"),
]
ARITHMETIC = [*INTEGERS, "float", "double"]
ENUMS = {
    "Plain": "enum Plain { plain0, plain1 };",
    "Large": "enum Large { large0, large1, large_end = 0x80000000u };",
    "Byte": "enum Byte : unsigned char { byte0, byte1 };",
    "Wide": "enum Wide : long { wide0, wide1 };",
    "Scoped": "enum class Scoped : short { zero, one };",
}
SCALARS = [*ARITHMETIC, *ENUMS]

# A program's row of the output holds a count, and then a source line and a value for each thing that it says.
ROW = 512

LOG = f"""\
struct Log {{
    int *row;
    __device__ void put(int line, int value) {{
        int n = row[0]++;
        if (n < {ROW // 2 - 1}) {{ row[2 * n + 1] = line; row[2 * n + 2] = value; }}
    }}
}};
#define SAY(...) log.put(__LINE__, static_cast<int>(__VA_ARGS__))"""

# An ASK is a function template over `e`, a struct of operands. It gives -1 if its question is ill-formed.
ASK_THEN = """\
#define ASK_THEN(name, question, ...) \\
    template <class E> __device__ static auto name(E &e, int) -> decltype(void(question), 0) { __VA_ARGS__ } \\
    template <class E> __device__ static int name(E &, long) { return -1; }"""
ASK = """\
#define ASK(name, ...) \\
    template <class E> __device__ static auto name(E &e, int) -> decltype(static_cast<int>(__VA_ARGS__)) { \\
        return static_cast<int>(__VA_ARGS__); \\
    } \\
    template <class E> __device__ static int name(E &, long) { return -1; }"""


def code(parameters, pattern, value):
    return f"template <{parameters}> struct Code<{pattern}> {{ static constexpr int value = ({value}) % 9973; }};"


WRAPPERS = ["T const", "T volatile", "T const volatile", "T *", "T &", "T &&", "Box<T>"]
CODE = [
    "template <class T> struct Code { static constexpr int value = T::id; };",
    *(code("", name, n) for n, name in enumerate([*SCALARS, "void", "decltype(nullptr)"], 1)),
    *(code("class T", shape, f"Code<T>::value * 31 + {n}") for n, shape in enumerate(WRAPPERS, 1)),
    *(
        code("class T, int N", f"T {cv}[N]", f"Code<T {cv}>::value * 37 + N")
        for cv in ("", "const", "volatile", "const volatile")
    ),
    code("class T, class U", "Duo<T, U>", "Code<T>::value * 41 + Code<U>::value * 3"),
    code("class T, int N", "Vec<T, N>", "Code<T>::value * 43 + N"),
    code("", "List<>", 99),
    code("class T, class... U", "List<T, U...>", "Code<List<U...>>::value * 47 + Code<T>::value"),
]

# A definition names only those above it.
DEFINITIONS = {
    "std": "#include <type_traits>\n#include <utility>",
    "Log": LOG,
    "ASK": ASK,
    "ASK_THEN": ASK_THEN,
    **ENUMS,
    "As": "template <class, class T> struct Second { using type = T; };\n"
    "template <class E, class T> using As = typename Second<E, T>::type; // T, but dependent",
    "Id": "template <class T> using Id = T;",
    "Array": "template <class T, int N> using Array = T[N];",
    "Box": "template <class T> struct Box {};",
    "Duo": "template <class T, class U> struct Duo {};",
    "Vec": "template <class T, int N> struct Vec {};",
    "List": "template <class... T> struct List {};",
    "Constant": "template <unsigned N> struct Constant { static constexpr unsigned value = N; };",
    "Code": "// A number for each type.\n" + "\n".join(CODE),
    "take": "template <class T> __device__ int take(T) { return 0; }",
    "constant": "template <class T> __device__ const T &constant(T &x) { return x; }",
    "mix": "__device__ constexpr int mix(int a, int b) { return (a % 99991 * 31 + b % 99991) % 99991; }",
    "offset": "template <class T, class U> __device__ int offset(const T &whole, const U &part) {\n"
    "    return int(reinterpret_cast<const char *>(&part) - reinterpret_cast<const char *>(&whole));\n}",
}


def prelude_for(text):
    needed, words = [], set(re.findall(r"\w+", text))
    for name, definition in reversed(DEFINITIONS.items()):
        if name in words:
            needed.append(definition)
            words.update(re.findall(r"\w+", definition))
    return "\n".join(reversed(needed))
