"""The rules of docs/architecture.md that a compiler can check."""

import subprocess

from harness import BUILD, ROOT, configured, require

FOLDERS = ["support", "ir", "lexer", "parser", "passes", "codegen", "checker", "runtime", "driver", "include"]


def compile_c(*words, stdin=None):
    folders = [f"-I{folder}" for folder in (ROOT, ROOT / "include", BUILD)]
    flags = ["-std=c11", "-D_GNU_SOURCE", *folders, *configured("LLVM_CPPFLAGS").split()]
    result = subprocess.run(["cc", *flags, *words], input=stdin, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr[:3000]
    return result.stdout


def test_no_two_headers_define_one_name():
    require("cc", "llvm", "z3")
    headers = [path for folder in FOLDERS for path in sorted((ROOT / folder).rglob("*.h"))]
    own = [path for path in headers if ROOT / "parser/library/include" not in path.parents]
    assert len(own) > 100
    compile_c("-fsyntax-only", "-Werror", "-xc", "-", stdin="".join(f'#include "{path}"\n' for path in own))


def test_the_command_includes_no_header_of_the_checker():
    require("cc")
    headers = compile_c("-MM", *(ROOT / "driver/command").glob("*.c"))
    assert "driver/analyses.h" in headers and f"{ROOT}/checker/" not in headers
