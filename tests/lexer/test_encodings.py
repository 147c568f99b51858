"""Files as people save them give the same result as clean ones."""

import json
import subprocess

import numpy as np
import pytest
from harness import KCC, kcc, require, run_kernel

CLEAN = """// Größe
#define TWICE(x) \\
    ((x) + (x))
kernel void twice(int *a)
{
    printf("é\U0001d11e\\n");
    a[__LINE__] = TWICE(a[0]);
}
"""
LATIN = CLEAN.replace("é", "\\u00e9").replace("\U0001d11e", "\\U0001d11e")

SAVED = {
    "CRLF": CLEAN.replace("\n", "\r\n").encode(),
    "CR": CLEAN.replace("\n", "\r").encode(),
    "no last newline": CLEAN.rstrip().encode(),
    "DOS end mark": CLEAN.encode() + b"\x1a",
    "tabs": CLEAN.replace(" ", "\t").encode(),
    "no-break spaces": CLEAN.replace("\\\n", "\\ \n").replace(" ", "\u00a0").encode(),
    "zero-width spaces": CLEAN.replace(";", "\u200b;").encode(),
    "UTF-8 with a mark": CLEAN.encode("utf-8-sig"),
    "Latin-1": LATIN.replace(" ", "\u00a0").encode("latin-1"),
    "UTF-16 with CRLF": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-le"),
    "UTF-16, big-endian, without a mark": CLEAN.encode("utf-16-be"),
    "UTF-32": CLEAN.encode("utf-32"),
    "UTF-32, big-endian": ("\ufeff" + CLEAN).encode("utf-32-be"),
    "UTF-16, cut short": (CLEAN + "// end").encode("utf-16")[:-1],
    "UTF-32, cut short": (CLEAN + "// end").encode("utf-32")[:-1],
    "UTF-16, cut within a pair": (CLEAN + "// \U0001d11e").encode("utf-16")[:-1],
    "UTF-16 with lone surrogates": CLEAN.replace("öße", "\udc00\ud800").encode("utf-16", "surrogatepass"),
    "UTF-32 beyond Unicode": ("\ufeff" + CLEAN).encode("utf-32-le").replace(b"G\0\0\0", b"G\0\0\x7f"),
    "every byte in a comment": CLEAN.encode().replace(b"Gr", bytes(range(0x80, 0x100))),
    "stray bytes in skipped text": CLEAN.encode()
    + b"#if 0\n\xe9t\xe9 \x93\x81\n#endif\n#define UNUSED \xe9\n",
    "Latin-1 spaces after a backslash": CLEAN.encode().replace(b"\\\n", b"\\\xa0\n"),
}


@pytest.mark.parametrize("form", SAVED)
def test_same_output(form, tmp_path):
    path = tmp_path / "twice.k"
    path.write_bytes(CLEAN.encode())
    expected = kcc("-target=cuda", path).stdout
    path.write_bytes(SAVED[form])
    result = kcc("-target=cuda", path)
    assert (result.stdout, result.stderr) == (expected, "")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_curly_quotes_are_named(encoding, tmp_path):
    path = tmp_path / "quotes.k"
    path.write_bytes("kernel void k(void)\r\n{\r\n  printf(\u201chello\u201d);\r\n}".encode(encoding))
    assert "quotes.k:3:10: error: the left curly double quote" in kcc("check", path, status=1).stderr


def test_a_binary_file_is_refused(tmp_path):
    path = tmp_path / "binary.k"
    path.write_bytes(b"\x7fELF\x02\x01\x00\x00")
    assert "is not a text file" in kcc("check", path, status=1).stderr


def test_a_header_of_any_name(tmp_path):
    (tmp_path / "it's 核 x.h").write_bytes("saved".encode("utf-16"))
    assert kcc("-E", "-", stdin='#include "it\'s 核 x.h"', cwd=tmp_path).stdout == "saved\n"


@pytest.mark.parametrize("name", [b'"gr\xf6\xdfe.h"', b"<gr\xf6\xdfe.h>"])
def test_a_latin_1_source_finds_a_header_named_in_utf_8(name, tmp_path):
    (tmp_path / "größe.h").write_text("found")
    (tmp_path / "main.k").write_bytes(b"#include " + name)
    assert kcc("-E", "-I.", "main.k", cwd=tmp_path).stdout == "found\n"


def raw_kcc(*arguments, source):
    return subprocess.run([KCC, *arguments, "-"], input=source, capture_output=True, timeout=600, check=False)


# Latin-1, Windows-1252, a byte that neither has, UTF-8, a sequence that is cut short, and one beyond Unicode.
BYTES = b"\xe9 \x93\xa0\x81 \xc3\xa9 \xe2\x82 \xf4\x90\x80\x80"
PRINTS = b'kernel void k(void) { printf("%s|%%s\\n", "%s"); }\n' % (BYTES, BYTES)


def test_literals_keep_their_bytes(backend, tmp_path):
    path = tmp_path / "bytes.cu"
    path.write_bytes(b"""
        #define QUOTE(text) #text
        __global__ void k(int *out)
        {
            out[0] = sizeof "\xe9", out[1] = "\xe9\x93"[1], out[2] = '\xe9', out[3] = L'\xe9';
            out[4] = sizeof R"(\xe9)", out[5] = QUOTE(\xe9)[0], out[6] = sizeof "\xc3\xa9", out[7] = L'\xc3\xa9';
        }""")
    out = run_kernel(backend, path, 1, 1, {"out": np.zeros(8, np.int32)})["out"]
    assert list(out) == [2, 0x93 - 256, 0xE9 - 256, 0xE9, 2, 0xE9 - 256, 3, 0xE9]


@pytest.mark.parametrize("device", ["--device=cpu", "--sanitize"])
def test_printf_prints_the_bytes(device):
    require("llvm")
    result = raw_kcc("run", device, "--grid=1", "--block=1", source=PRINTS)
    assert result.stdout.startswith(BYTES + b"|" + BYTES + b"\n")


@pytest.mark.parametrize("target", ["cuda", "opencl"])
def test_emitted_text_escapes_the_bytes(target):
    escaped = "".join(f"\\{byte:03o}" if byte >= 0x80 else chr(byte) for byte in BYTES)
    assert raw_kcc(f"-target={target}", source=PRINTS).stdout.decode("ascii").count(escaped) == 2


def test_preprocessed_text_keeps_the_bytes():
    assert raw_kcc("-E", source=PRINTS).stdout == PRINTS


def test_reports_are_utf_8_and_count_a_stray_byte_as_a_column():
    source = b"#warning caf\xe9 \xc3\xa9\nkernel void k(void) { /* %s */ missing; }" % BYTES
    shown = "kernel void k(void) { /* é “\u00a0\ufffd é â\u201a ô\ufffd€€ */ missing; }"
    column = shown.index("missing") + 1
    text = raw_kcc("check", source=source).stderr.decode()
    assert "café é" in text
    assert f"| {shown}\n      | {'^':>{column}}~~~~~~\n" in text

    warning, error = json.loads(raw_kcc("check", "--diagnostics=json", source=source).stderr)["diagnostics"]
    assert "café é" in warning["message"]
    assert error["column"] == column

    (run,) = json.loads(raw_kcc("check", "--diagnostics=sarif", source=source).stderr)["runs"]
    assert "café é" in run["results"][0]["message"]["text"]
    assert run["results"][1]["locations"][0]["physicalLocation"]["region"]["startColumn"] == column


def test_a_profile_is_utf_8():
    source = b"kernel void k(int *a) { a[0] = 1; /* \xe9 */ }"
    result = raw_kcc("run", "--profile", "--grid=1", "--block=1", "a=zeros:1", source=source)
    assert "/* é */" in (result.stdout + result.stderr).decode()
