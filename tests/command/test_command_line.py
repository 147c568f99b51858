"""Options, exit statuses and the forms of diagnostics."""

import json
import os
import pty
import re
import subprocess

import pytest
from harness import KCC, ROOT, SAMPLES, kcc, metadata, require

GOOD = "kernel void k(int *out) { out[globalIdx.x] = 1; }\n"
DIVERGENT = "kernel void k(int n) {\n    if (threadIdx.x < n)\n        barrier();\n}\n"
WARNS = "#warning mind the gap\n" + GOOD
SAMPLE = str(SAMPLES / "reduction.k")


@pytest.mark.parametrize(
    "words, message",
    [
        ([], "no input file"),
        ([SAMPLE], "say what to make"),
        (["-target=vulkan", SAMPLE], "takes llvm|cuda|opencl|metal"),
        (["-target"], "needs a value"),
        (["check", SAMPLE, "--blok=4"], "did you mean '--block'"),
        (["chekc", SAMPLE], "did you mean 'check'"),
        (["check", SAMPLE, "--block=0"], "each from 1 to 1024"),
        (["check", SAMPLE, "--block=1,2,3,4"], "X[,Y[,Z]]"),
        (["check", SAMPLE, "--block=64,64"], "at most 1024"),
        (["check", SAMPLE, "--grid=4"], "no meaning with 'check'"),
        (["check", SAMPLE, "--arch=sm_1"], "sm_90"),
        (["check", SAMPLE, "--max-shared=-1"], "whole number"),
        (["check", SAMPLE, "-O9"], "0|1|2|3"),
        (["check", SAMPLE, "--dump-ir=nothing"], "address-spaces"),
        (["-E", "-c", SAMPLE], "cannot be combined"),
        (["-target=cuda", SAMPLE, SAMPLE], "takes one file"),
        (["-target=cuda", SAMPLE, "-MD"], "-MD needs -o"),
        (["-c", "-"], "-c needs -o"),
        (["-c", "-target=metal", SAMPLE], "no Metal device"),
        (["devices", SAMPLE], "takes no file"),
    ],
)
def test_wrong_call(words, message):
    result = kcc(*words, status=2)
    assert message in result.stderr and result.stderr.endswith("[usage]\n") and not result.stdout


def test_help_and_manual_name_every_option():
    tables = (ROOT / "driver/options.c").read_text() + (ROOT / "driver/command/command_line.c").read_text()
    options = set(re.findall(r'\{"(-[-\w]+)", FORM_', tables)) - {"--target", "-h"}
    assert len(options) > 40
    for text in (kcc("--help").stdout, (ROOT / "docs/command.md").read_text()):
        assert not [option for option in options if option not in text]


def test_manual_names_every_diagnostic():
    names = re.findall(
        r'^DIAGNOSTIC\(\w+, +"(.*?)"', (ROOT / "support/diagnostics.def").read_text(), re.MULTILINE
    )
    manual = (ROOT / "docs/command.md").read_text()
    assert names and not [name for name in names if f"`{name}`" not in manual]


def test_version_and_devices():
    assert re.fullmatch(r"kcc \d+\.\d+\.\d+\n", kcc("--version").stdout)
    listed = kcc("devices").stdout
    assert all(re.search(rf"^{kind}", listed, re.MULTILINE) for kind in ("cpu", "cuda", "opencl"))


def test_target_spellings_agree_and_output_is_deterministic():
    outputs = {
        kcc(*words, SAMPLE).stdout
        for words in (["-target=cuda"], ["-target", "cuda"], ["--target=cuda", "-fPIC", "-O2"])
    }
    assert len(outputs) == 1 and "__syncthreads" in outputs.pop()


@pytest.mark.parametrize("target", ["cuda", "opencl", "metal", "llvm"])
def test_metadata_is_the_same_from_source_and_output(target, tmp_path):
    require("llvm")
    kcc(f"-target={target}", SAMPLE, "-o", tmp_path / "output")
    assert metadata(tmp_path / "output") == metadata(SAMPLE, f"-target={target}")
    assert metadata(tmp_path / "output")["target"] == target


def test_preprocessor_options(tmp_path):
    (tmp_path / "found.h").write_text("from_header\n")
    (tmp_path / "forced.h").write_text("from_forced\n")
    source = "#include <found.h>\nA B __KCC_METAL__\n"
    words = ["-DA=5", "-D", "B", "-UB", "-I", tmp_path, "-include", tmp_path / "forced.h", "-target=metal"]
    assert [
        word
        for line in kcc("-E", "-", *words, stdin=source).stdout.splitlines()
        if not line.startswith("#")
        for word in line.split()
    ] == ["from_forced", "from_header", "5", "B", "1"]


@pytest.mark.parametrize("name", ["upper.CL", "plain.cl", "with space 'and' \"quotes\" ядро.cl"])
def test_dialect_follows_the_extension(name, tmp_path):
    (tmp_path / name).write_text("__kernel void k(__global int *shared) { shared[get_global_id(0)] = 1; }")
    assert kcc("check", tmp_path / name).stderr == ""
    kcc("check", tmp_path / name, "-x", "k", status=1)


def test_block_option_beside_the_attribute():
    assert metadata(SAMPLE, "--block=256")["kernels"][0]["block"] == [256, 1, 1]
    assert "[block-size]" in kcc("check", SAMPLE, "--block=128", status=1).stderr


def test_check_goes_on_to_the_next_file(tmp_path):
    (tmp_path / "one.k").write_text("kernel void k() { nothing; }")
    (tmp_path / "two.k").write_text(DIVERGENT)
    result = kcc("check", "one.k", "absent.k", "two.k", SAMPLE, "--diagnostics=json", status=1, cwd=tmp_path)
    assert [item["name"] for item in json.loads(result.stderr)["diagnostics"]] == [
        "undeclared",
        "file",
        "barrier-divergence",
    ]


@pytest.mark.parametrize(
    "flags, status, label",
    [
        ([], 0, "warning"),
        (["-Wall", "-Wextra"], 0, "warning"),
        (["-w"], 0, None),
        (["-Wno-warning-directive"], 0, None),
        (["-Werror"], 1, "error"),
        (["-Werror=warning-directive"], 1, "error"),
        (["-Werror", "-Wno-error=warning-directive"], 0, "warning"),
        (["-Werror=spin-lock"], 0, "warning"),
    ],
)
def test_warning_options(flags, status, label):
    stderr = kcc("check", "-", *flags, stdin=WARNS, status=status).stderr
    assert re.findall(r": (warning|error): ", stderr) == ([label] if label else [])


def test_errors_cannot_be_silenced_and_misspelt_warnings_are_named():
    assert (
        "[barrier-divergence]"
        in kcc("check", "-", "-w", "-Wno-barrier-divergence", stdin=DIVERGENT, status=1).stderr
    )
    assert "did you mean '-Wno-spin-lock'" in kcc("check", SAMPLE, "-Wno-spinlock").stderr


def test_text_shows_includes_macros_carets_and_fixes(tmp_path):
    (tmp_path / "inner.h").write_text(
        "#define FIRST(p) p[missing]\nint f(int *count) {\n\treturn /* é */ cuont[0] + FIRST(count);\n}\n"
    )
    (tmp_path / "main.k").write_text('#include "inner.h"\n' + GOOD)
    lines = kcc("check", "main.k", status=1, cwd=tmp_path).stderr.splitlines()
    assert lines[0] == "In file included from main.k:1:"
    assert re.fullmatch(r"inner.h:3:17: error: .*'cuont'.*'count'.* \[undeclared\]", lines[1])
    assert lines[2].index("cuont") == lines[3].index("^~~~~") == lines[4].index("count")
    assert "inner.h:1:20: note: expanded from macro 'FIRST'" in lines


def test_long_lines_and_control_characters_are_tamed():
    stderr = kcc(
        "check",
        "-",
        stdin="kernel void k() { /*" + "x" * 5000 + "\x1b[2J*/ nothing; }" + " " * 5000,
        status=1,
    ).stderr
    assert "\x1b" not in stderr and "nothing;" in stderr and max(map(len, stderr.splitlines())) < 200


def test_colour_only_on_a_terminal():
    reader, writer = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": ""}
    subprocess.run([KCC, "check", "-"], input=WARNS, text=True, stderr=writer, env=environment, check=True)
    assert b"\x1b[1;35mwarning" in os.read(reader, 4096)
    assert "\x1b" not in kcc("check", "-", stdin=WARNS, env={"TERM": "xterm"}).stderr


def test_json_and_sarif(tmp_path):
    name = 'odd "name" \udce9.k'
    (tmp_path / name).write_text(DIVERGENT + "kernel void other() { int a = 1 }")
    (item,) = json.loads(kcc("check", name, "--diagnostics=json", status=1, cwd=tmp_path).stderr)[
        "diagnostics"
    ]
    assert (item["file"], item["severity"], item["fix"]["replacement"]) == ('odd "name" é.k', "error", ";")

    (tmp_path / "a b.k").write_text(DIVERGENT)
    kcc("check", "a b.k", "--diagnostics=sarif", "--diagnostics-file=out.sarif", status=1, cwd=tmp_path)
    log = json.loads((tmp_path / "out.sarif").read_text())
    (result,) = log["runs"][0]["results"]
    place = result["locations"][0]["physicalLocation"]
    assert log["version"] == "2.1.0" and result["relatedLocations"]
    assert (
        log["runs"][0]["tool"]["driver"]["rules"][result["ruleIndex"]]["id"]
        == result["ruleId"]
        == "barrier-divergence"
    )
    assert (
        place["artifactLocation"]["uri"],
        place["region"]["startLine"],
        place["region"]["startColumn"],
    ) == ("a%20b.k", 3, 9)
    assert json.loads(kcc("check", SAMPLE, "--diagnostics=json").stderr) == {"diagnostics": []}


def test_dump_ir_shows_each_pass():
    source = """
        constant int table[2] = {1, 2};
        struct pair { int a; float b; };
        int first(const int *p) { return p ? *p : -1; }
        kernel void k(float4 *out, int n) {
            alignas(64) shared int s[] = {0};
            struct pair p = {n};
            for (int i = 0; i < n; i++) {
                switch (i) { case 1: continue; default: break; }
                do { printf("%d\\n", first(s + 1)); } while (out + i - out > 4);
                if (p.a) break; else out[i] = (out[i] * as_float(table[i])).wzyx;
            }
        }"""
    parsed, final = (
        kcc("check", "-", f"--dump-ir={stage}", stdin=source).stdout for stage in ("parse", "zeroing")
    )
    assert "BARRIER" not in parsed and "const int *" in parsed
    for piece in (
        "BARRIER()",
        "const shared int *",
        "count(s#",
        "align 64",
        "case 1",
        "once, then while",
        "distance(",
        "bitcast<float>",
        ".s3210",
        "select(",
    ):
        assert piece in final
