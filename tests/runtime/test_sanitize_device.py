"""KCC_DEVICE=sanitize: unchanged host programs, checked from launch to launch."""

import json
import re
import shutil

import pytest
from harness import SAMPLES, kcc, require
from installation import HERE, call

FINDING = 9
RADIX_SORT = SAMPLES / "radix_sort"
# The scenarios never free most of their buffers.
SANITIZE = {"KCC_DEVICE": "sanitize", "ASAN_OPTIONS": "detect_leaks=0"}


def findings(text):
    """Each error and warning, as (level, name, line)."""
    pattern = r"^(?:kcc|\S+?:(\d+):\d+): (error|warning): .* \[([\w-]+)\]$"
    return [(level, name, int(line or 0)) for line, level, name in re.findall(pattern, text, re.MULTILINE)]


def line_of(source, text):
    (number,) = [number for number, line in enumerate(source.splitlines(), 1) if text in line]
    return number


def marked(name):
    return line_of((HERE / "faulty.k").read_text(), f"// {name}") if name else 0


@pytest.fixture(scope="module")
def checked(installed, tmp_path_factory):
    """The sources are gone by the time that it runs."""
    require("llvm")
    folder = tmp_path_factory.mktemp("checked")
    copies = [shutil.copy(HERE / name, folder) for name in ("faulty.k", "faulty_step.h")]
    kcc("-c", "-g", "-target=llvm", "faulty.k", "--header=faulty.h", cwd=folder)
    for copy in copies:
        (folder / copy).unlink()
    return installed.link_checkable(folder / "checked", HERE / "checked.c", folder / "faulty.o")


CORRECT = [
    "written_by_everyone",
    "list_across_launches",
    "views",
    "one_based",
    "in_place",
    "overlapping_in_step",
    "threads_and_fork",
    "pointer_copied_by_words",
    "numbers_in_a_union",
    "many_small_buffers",
]


@pytest.mark.parametrize("device", ["sanitize", "cpu"])
@pytest.mark.parametrize("scenario", CORRECT)
def test_a_correct_program_is_clean(checked, scenario, device):
    result = call(checked, scenario, env={**SANITIZE, "KCC_DEVICE": device})
    assert (result.stdout, result.stderr) == ("", "")


@pytest.mark.parametrize(
    ("scenario", "name", "mark", "words"),
    [
        ("last_element_unwritten", "uninitialized-read", "shift", "'in[7]' before the host or any kernel"),
        ("freed_argument", "use-after-free", "shift", "reads 'in[0]' after the host has freed"),
        ("freed_then_read", "use-after-free", None, "the host reads a buffer"),
        ("view_overruns_into_neighbour", "out-of-bounds", "view", "'(buffer 1)[8]'"),
        ("view_of_freed_neighbour", "use-after-free", "view", "'(buffer 2)[0]'"),
        ("view_of_no_buffer", "out-of-bounds", "view", "kcc_wrap()"),
        ("one_based_at_zero", "out-of-bounds", "through", "[-1]"),
        ("address_as_integer", "out-of-bounds", "integer", "[8]"),
        ("freed_and_untouched", "use-after-free", "parameter", "has freed as 'out'"),
        ("slice_held_in_a_struct", "out-of-bounds", "held", "'out' has 7 elements"),
        ("view_overruns_overlapping_slice", "out-of-bounds", "view", "[8]"),
        ("stale_shared_pointer", "out-of-bounds", "stale", "of an earlier launch"),
        ("in_place_shifted", "race", "shift", "'out' and 'in' share memory"),
        ("overlapping_out_of_step", "race", "shift", "writes 'out[0]' while thread 1"),
        ("race_with_constant_argument", "race", "crossed", "writes 'in[0]' while thread 1"),
    ],
)
def test_a_fault_is_found_at_its_line(checked, scenario, name, mark, words):
    result = call(checked, scenario, env=SANITIZE)
    assert findings(result.stderr) == [("error", name, marked(mark))]
    assert words in result.stderr and result.stdout == f"status {FINDING}\n"


def test_a_pointer_that_an_earlier_launch_left_is_known_to_be_freed(checked):
    result = call(checked, "list_freed", env=SANITIZE)
    assert ("error", "use-after-free", marked("walk")) in findings(result.stderr)
    assert "in launch 2 of the program: kernel 'walk', grid 1, block 1" in result.stderr


@pytest.mark.parametrize(
    ("scenario", "level", "name", "mark"),
    [
        ("host_reads_unwritten", "warning", "uninitialized-read", None),
        ("same_value", "warning", "race", "flag"),
        ("freed_twice", "error", "use-after-free", None),
    ],
)
def test_findings_that_no_status_carries_are_printed(checked, scenario, level, name, mark):
    result = call(checked, scenario, env=SANITIZE)
    assert findings(result.stderr) == [(level, name, marked(mark))] and result.stdout == ""


def test_a_closed_device_is_refused(checked):
    assert call(checked, "closed_device", env=SANITIZE).stderr == ""


def test_the_step_limit_can_be_set(checked):
    result = call(checked, "endless", env={**SANITIZE, "KCC_MAX_STEPS": "1000"})
    assert findings(result.stderr) == [("error", "step-limit", marked("spin"))]
    assert "1000 steps" in result.stderr and "KCC_MAX_STEPS=N" in result.stderr


# ---- Where findings go ----


def test_a_repeated_finding_is_printed_once_and_fails_every_launch(checked):
    result = call(checked, "repeated", env=SANITIZE)
    assert [line for *_, line in findings(result.stderr)] == [marked("shift"), marked("fill")]
    assert result.stdout == f"status {FINDING}\n" * 4


@pytest.mark.parametrize("form", ["text", "json", "sarif"])
def test_the_last_error_has_the_whole_diagnostics(checked, form):
    result = call(checked, "last_error", env={**SANITIZE, "KCC_DIAGNOSTICS": form})
    assert result.stdout == result.stderr and "in[8]" in result.stdout
    assert form == "text" or json.loads(result.stdout)


def test_a_file_gets_one_document_for_the_whole_program(checked, tmp_path):
    def run(scenario, form):
        result = call(checked, scenario, env={**SANITIZE, "KCC_DIAGNOSTICS": f"{form}:{tmp_path}/a:b"})
        return (tmp_path / "a:b").read_text(), findings(result.stderr)

    lines = [marked("shift"), marked("fill")]
    text, printed = run("repeated", "json")
    assert [item["line"] for item in json.loads(text)["diagnostics"]] == lines and len(printed) == 2
    text, _ = run("repeated", "sarif")
    assert [item["ruleId"] for item in json.loads(text)["runs"][0]["results"]] == ["out-of-bounds"] * 2
    text, printed = run("repeated", "text")
    assert [line for *_, line in findings(text)] == lines and not printed
    assert json.loads(run("views", "json")[0]) == {"diagnostics": []}


def test_a_forked_child_has_a_document_of_its_own(checked, tmp_path):
    call(checked, "child_has_a_finding", env={**SANITIZE, "KCC_DIAGNOSTICS": f"json:{tmp_path}/log"})
    documents = [json.loads(path.read_text())["diagnostics"] for path in sorted(tmp_path.glob("log*"))]
    assert [[item["line"] for item in items] for items in documents] == [[marked("fill")], [marked("shift")]]


@pytest.mark.parametrize(
    ("name", "value"),
    [("KCC_DIAGNOSTICS", "xml"), ("KCC_DIAGNOSTICS", "json:/no/such/folder"), ("KCC_MAX_STEPS", "many")],
)
def test_a_wrong_setting_is_named(checked, name, value):
    assert name in call(checked, "views", env={**SANITIZE, name: value}, status=2).stdout


# ---- Choosing the device ----


@pytest.mark.parametrize("named", ["cpu", "cuda:3", "opencl"])
def test_a_program_that_names_its_device_is_checked_too(checked, named):
    assert findings(call(checked, "freed_argument", named, env=SANITIZE).stderr)


def test_a_program_that_opens_the_device_itself_prints_nothing(checked):
    result = call(checked, "freed_argument", "sanitize", env={**SANITIZE, "KCC_DEVICE": ""})
    assert (result.stdout, result.stderr) == (f"status {FINDING}\n", "")


def test_the_profile_device_prints_each_launch(checked):
    result = call(checked, "in_place", env={**SANITIZE, "KCC_DEVICE": "profile"})
    assert re.findall(r"^profile of (\w+): ", result.stderr, re.MULTILINE) == ["fill", "shift"]


@pytest.mark.parametrize("how", [{"env": SANITIZE}, {"words": ["--device=sanitize"]}])
def test_kcc_run_takes_the_device(how):
    words = [
        "run",
        SAMPLES / "vector_add.k",
        "--grid=1",
        "--block=4",
        "a=iota:3",
        "b=iota:4",
        "sum=zeros:4",
        "n=4",
    ]
    result = kcc(*words, *how.get("words", []), env=how.get("env", {}), status=1)
    assert "'a[3]'" in result.stderr


# ---- CUDA, in two launches of which the second checks the first ----

TWO_STEPS = """
#include "expect.h"
#include "steps.h"
int main(void)
{
    kcc_device *device;
    kcc_buffer *between, *out;
    const kcc_launch launch = {.grid = {1}, .block = {4}};
    int results[4];
    SUCCEEDS(kcc_open(NULL, &device));
    SUCCEEDS(kcc_allocate(device, 256, &between));
    SUCCEEDS(kcc_allocate(device, sizeof results, &out));
    SUCCEEDS(steps_first(device, launch, between));
    SUCCEEDS(steps_second(device, launch, between, out));
    SUCCEEDS(kcc_download(out, results, sizeof results));
    printf("%d %d %d %d", results[0], results[1], results[2], results[3]);
    return 0;
}
"""
TYPES = """
#define T threadIdx.x
struct padded { char tag; double value; };
struct __attribute__((packed)) tight { char tag; char *to; };
struct bits { unsigned low : 3, high : 9; };
__device__ const int table[4] = {0, 1, 2, 3};
"""


@pytest.mark.parametrize(
    ("first", "second", "fault"),
    [
        (
            "padded p; p.tag = 1; p.value = T; memcpy(m + 16 * T, &p, 16);",
            "padded p; memcpy(&p, m + 16 * T, 16); out[T] = p.value;",
            None,
        ),
        ("((bits *)m)[T].high = T;", "out[T] = ((bits *)m)[T].high;", None),
        ("((const int **)m)[T] = table + T;", "out[T] = *((const int **)m)[T];", None),
        ("if (T) ((int *)m)[T] = T;", "memcpy(out + T, m + 4 * T, 4);", "uninitialized-read"),
        ("((const int **)m)[T] = table + T;", "out[T] = ((const int **)m)[T][1];", "out-of-bounds"),
        ("m[T] = T;", "size_t far = (size_t)m - 40000; out[T] = ((char *)far)[40000 + T];", None),
        ("m[T] = T;", "size_t gap = (size_t)out - (size_t)m; ((int *)((size_t)m + gap))[T] = m[T];", None),
        (
            "padded *p = (padded *)m + 2 * T; p->tag = 1; p->value = T; memcpy(p + 1, p, sizeof *p);",
            "out[T] = ((padded *)m)[2 * T + 1].value;",
            None,
        ),
        (
            "m[128 + T] = T; tight t; t.tag = 1; t.to = m + 128 + T; memcpy(m + 16 * T, &t, sizeof t);",
            "out[T] = *((tight *)(m + 16 * T))->to;",
            None,
        ),
        (
            "m[T] = T;",
            "size_t row = (size_t)m; row += (char *)out - m; ((int *)row)[T] = 1;",
            "out-of-bounds",
        ),
        ("m[T] = 1;", "assert(m[T] == 2);", "assertion"),
    ],
)
def test_what_one_launch_leaves_for_the_next(installed, tmp_path, first, second, fault):
    require("llvm")
    kernels = f"__global__ void first(char *m) {{ {first} }}\n__global__ void second(char *m, int *out) {{ {second} }}"
    (tmp_path / "steps.cu").write_text(TYPES + kernels)
    (tmp_path / "main.c").write_text(TWO_STEPS)
    kcc("-c", "-g", "-target=llvm", "-mcpu=native", "steps.cu", "--header=steps.h", cwd=tmp_path)
    program = installed.link_checkable(
        tmp_path / "main", tmp_path / "main.c", tmp_path / "steps.o", f"-I{HERE}"
    )
    result = call(program, env=SANITIZE, status=1 if fault else 0)
    assert {name for _, name, _ in findings(result.stderr)} == ({fault} if fault else set())
    assert fault or result.stdout == "0 1 2 3" == call(program, env={**SANITIZE, "KCC_DEVICE": "cpu"}).stdout


# ---- The radix sort ----


def build_radix_sort(installed, folder, source, *flags, link=None):
    require("llvm")
    (folder / "radix_sort.k").write_text(source)
    kcc("-c", *flags, "-target=llvm", "-mcpu=native", "radix_sort.k", "--header=radix_sort.h", cwd=folder)
    return (link or installed.link_checkable)(folder / "main", RADIX_SORT / "main.c", folder / "radix_sort.o")


def test_the_radix_sort_is_clean(installed, tmp_path):
    program = build_radix_sort(installed, tmp_path, (RADIX_SORT / "radix_sort.k").read_text(), "-g")
    for device in ("cpu", "sanitize"):
        result = call(program, env={"KCC_DEVICE": device})
        assert (result.stdout, result.stderr) == (f"1000 keys on {device}: sorted\n", "")


@pytest.mark.parametrize(
    ("right", "planted", "name", "culprit"),
    [
        ("= digit;\n    barrier();", "= digit;", "race", "rank += digits"),
        ("+ rank] = key", "+ rank + 1] = key", "out-of-bounds", "sorted[starts"),
        (
            "        if (index < length)\n",
            "        if (index + 1 < length)\n",
            "uninitialized-read",
            "sorted[starts",
        ),
        ("uint rank = 0;", "uint rank;", "uninitialized-read", "rank += digits"),
    ],
)
def test_a_fault_planted_in_a_later_kernel(installed, tmp_path, right, planted, name, culprit):
    source = (RADIX_SORT / "radix_sort.k").read_text()
    assert source.count(right) == 1
    source = source.replace(right, planted)
    program = build_radix_sort(installed, tmp_path, source, "-g")
    result = call(program, env=SANITIZE, status=1)
    assert ("error", name, line_of(source, culprit)) in findings(result.stderr), result.stderr


def test_an_object_without_sources_says_how_to_rebuild_it(installed, tmp_path):
    program = build_radix_sort(installed, tmp_path, (RADIX_SORT / "radix_sort.k").read_text())
    assert "rebuild it with 'kcc -c -g'" in call(program, env=SANITIZE, status=1).stderr


def test_a_missing_compiler_library_is_named(installed, tmp_path):
    source = (RADIX_SORT / "radix_sort.k").read_text()
    program = build_radix_sort(installed, tmp_path, source, "-g", link=installed.link)
    (tmp_path / "alone").mkdir()
    for library in installed.prefix.glob("lib/libkcc.so.1"):
        shutil.copy(library, tmp_path / "alone")
    alone = {"LD_LIBRARY_PATH": str(tmp_path / "alone")}
    assert "sorted" in call(program, env={**alone, "KCC_DEVICE": "cpu"}).stdout
    message = call(program, env={**alone, **SANITIZE}, status=1).stderr
    assert "needs kcc's compiler library, libkcc-compiler.so.1" in message


def test_the_library_does_what_the_command_does(installed, tmp_path):
    require("z3")
    program = installed.link(tmp_path / "analyses", HERE / "analyses.c", package="kcc-compiler")
    result = call(program, env={"KCC_DEVICE": ""})
    assert (result.stdout, result.stderr) == ("", "")
