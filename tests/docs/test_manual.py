"""The manual's examples run as they stand, and its links lead somewhere."""

import os
import re
import shlex
import shutil

import pytest
from harness import ROOT, SAMPLES, build_flags, configured, kcc, require
from runtime.installation import Installation, call

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


EXAMPLES = [
    pytest.param(command, output, id=f"{page.name}: {command[:40]}")
    for page in PAGES
    for block in blocks(page, "console")
    for command, output in re.findall(r"^\$ kcc (.*samples/.*)\n((?:[^$].*\n|\n)*)", block, re.MULTILINE)
]


def assert_shown(shown, printed):
    """In a page, "..." stands for any text."""
    pattern = re.escape(shown.strip()).replace(re.escape("..."), ".*")
    assert re.fullmatch(pattern, printed.strip(), re.DOTALL), printed


@pytest.mark.parametrize("command, output", EXAMPLES)
def test_console_example(command, output):
    require("llvm", "z3")
    result = kcc(*shlex.split(command), status=None, cwd=ROOT)
    assert_shown(output, result.stderr + result.stdout)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{path}#{anchor}"


def test_the_paths_that_pages_name_exist():
    folders = "support|lexer|parser|ir|passes|codegen|checker|runtime|driver|include|tests|bench|samples|docs"
    pattern = rf"(?<![\w/-])(?:{folders})/[a-z0-9_/.-]*[a-z/](?![\w/])"
    paths = {path for page in PAGES for path in re.findall(pattern, page.read_text())}
    assert len(paths) > 50 and not [path for path in paths if not (ROOT / path).exists()]


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert not [page.name for page in PAGES[2:] if f"({page.relative_to(ROOT)})" not in readme]


def test_every_stage_is_listed_in_order():
    for table, page in (("driver/pipeline.c", "stages.md"), ("codegen/cpu/ssa/stages.c", "cpu.md")):
        stages = re.findall(r'^    \{"([\w-]+)",', (ROOT / table).read_text(), re.MULTILINE)
        text = (ROOT / "docs/internals" / page).read_text()
        assert stages and re.findall(r"^\| `([\w-]+)` \|", text, re.MULTILINE) == stages


def test_the_kernel_in_the_readme():
    source = blocks(ROOT / "README.md", "c")[0]
    assert kcc("check", "-", stdin=source).stderr == ""


# ---- Examples that need an installed kcc ----


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    require("llvm", "z3")
    return Installation(tmp_path_factory.mktemp("prefix"))


@pytest.mark.parametrize("source", blocks(ROOT / "docs/library.md", "c"), ids=["compile", "verify"])
def test_a_library_example_prints_its_comment(installed, tmp_path, source):
    (tmp_path / "main.c").write_text(source)
    program = installed.link(tmp_path / "main", tmp_path / "main.c", package="kcc-compiler")
    (comment,) = re.findall(r"/\* (.*) \*/", source)
    assert call(program, env={"KCC_DEVICE": "cpu"}).stdout == comment + "\n"


@pytest.fixture(scope="module")
def reader(installed):
    """The environment of a page's reader. Its `cc` adds what this build's libraries need."""
    words = [*configured("CC").split(), *build_flags()]
    libraries = []
    if not (installed.prefix / "lib/libkcc-compiler.so.1").exists():
        libraries = ["-Wl,-u,kcc_internal_checker", *installed.flags("--libs", "kcc-compiler")]
    compiler = installed.prefix / "bin/cc"
    compiler.write_text(
        f"#!/bin/sh\nPATH={shlex.quote(os.environ['PATH'])}\n"
        f'exec {shlex.join(words)} "$@" {shlex.join(libraries)}\n'
    )
    compiler.chmod(0o755)
    return {
        **installed.environment,
        "PATH": f"{compiler.parent}:{os.environ['PATH']}",
        "CC": "cc",
        "KCC_DEVICE": "cpu",
        "ASAN_OPTIONS": "detect_leaks=0",
    }


def changed(source, diff):
    before, after = (
        "".join(line[1:] for line in diff.splitlines(True) if line[0] != other) for other in "+-"
    )
    assert source.count(before) == 1, diff
    return source.replace(before, after)


def follow(page, kernel, environment):
    """Does as a reader would: saves each file, applies each change to `kernel` and runs each command."""
    folder = kernel.parent
    for language, text in re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(), re.DOTALL | re.MULTILINE):
        if language == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", text, re.MULTILINE):
                result = call("sh", "-c", f"exec 2>&1; {command}; true", env=environment, cwd=folder)
                assert_shown(shown, result.stdout)
        elif language == "sh":
            call("sh", "-ec", text, env=environment, cwd=folder)
        elif language == "diff":
            kernel.write_text(changed(kernel.read_text(), text))
        elif language == "make":
            assert set(text.splitlines()) <= set((folder / "Makefile").read_text().splitlines())
        elif language == "cmake":
            (folder / "CMakeLists.txt").write_text(text)
        elif language != "yaml":
            assert language == "c"
            (folder / "main.c" if "int main(" in text else kernel).write_text(text)


def test_the_tutorial(reader, tmp_path):
    follow(ROOT / "docs/tutorial.md", tmp_path / "transpose.k", reader)


def test_the_page_on_testing(reader, tmp_path):
    require("cmake")
    shutil.copytree(SAMPLES / "radix_sort", tmp_path, dirs_exist_ok=True, copy_function=shutil.copyfile)
    tmp_path.chmod(0o755)
    follow(ROOT / "docs/testing.md", tmp_path / "radix_sort.k", reader)
