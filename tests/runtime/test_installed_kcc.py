"""What `make install` gives to other projects."""

import json
import os
import re
import shutil
import sys

import pytest
from harness import SAMPLES, build_flags, configured, kcc, require
from installation import STRICT, call

FIND_MODULE = "import importlib.util, sys; print(bool(importlib.util.find_spec(sys.argv[1])))"


def copy_of_sample(name, folder):
    require("llvm")
    return shutil.copytree(SAMPLES / "integration" / name, folder / name, copy_function=shutil.copyfile)


def project_environment(**variables):
    flags = " ".join(build_flags())
    return {"KCC_DEVICE": "cpu", "CC": configured("CC"), "CFLAGS": flags, "LDFLAGS": flags, **variables}


def edit(path, old, new):
    """Ages everything else instead of waiting for the clock."""
    for other in path.parent.rglob("*"):
        times = other.stat()
        if other.name.endswith((".k", ".h", ".c", ".o")) and other.parent == path.parent:
            os.utime(other, ns=(times.st_atime_ns, times.st_mtime_ns - 5 * 10**9))
    path.write_text(path.read_text().replace(old, new))


def test_make_project_follows_an_included_file(installed, tmp_path):
    folder = copy_of_sample("make", tmp_path)
    folder.chmod(0o755)
    environment = project_environment(**installed.environment)
    assert "right on cpu" in call("make", "check", cwd=folder, env=environment).stdout
    call("make", "-q", cwd=folder, env=environment)
    edit(folder / "bins.h", "256", "64")
    assert "right on cpu" in call("make", "check", cwd=folder, env=environment).stdout
    assert "64x1x1" in (folder / "image.h").read_text()
    call("make", "clean", cwd=folder, env=environment)
    left = set(os.listdir(folder)) - {"main.gcda", "main.gcno"}  # of a build with --coverage
    assert left == set(os.listdir(SAMPLES / "integration/make"))


@pytest.mark.parametrize(("generator", "static"), [("Ninja", "OFF"), ("Unix Makefiles", "ON")])
def test_cmake_project_follows_an_included_file(installed, tmp_path, generator, static):
    require("cmake", "ninja", "c++")
    folder = copy_of_sample("cmake", tmp_path / "with space")
    build = tmp_path / "built here"
    environment = project_environment(CMAKE_PREFIX_PATH=str(installed.prefix))
    call(
        "cmake",
        "-S",
        folder,
        "-B",
        build,
        "-G",
        generator,
        f"-DKCC_USE_STATIC_LIBS={static}",
        env=environment,
    )
    call("cmake", "--build", build, env=environment)
    assert "100% tests passed" in call("ctest", "--test-dir", build, env=environment).stdout
    assert "Compiling kernels" not in call("cmake", "--build", build, env=environment).stdout
    edit(folder / "levels.h", "float offset;", "float offset;\n#error followed")
    result = call("sh", "-c", '! cmake --build "$0" 2>&1', build, env=environment)
    assert "followed" in result.stdout


SIZED = "kernel void size(int *out) { if (threadIdx.x == 0) out[0] = blockDim.x; }\n"
# Returns the block size that the kernel sees, if the header gives the same.
ASKS_SIZE = """
#include "NAME.h"
int ask_NAME(void)
{
    kcc_device *device;
    kcc_buffer *out;
    int size = 0;
    kcc_open("cpu", &device);
    kcc_upload(device, &size, sizeof size, &out);
    NAME_size(device, (kcc_launch){.grid = {1}}, out);
    kcc_download(out, &size, sizeof size);
    kcc_free(out);
    kcc_close(device);
    return size == KCC_BLOCK_X_NAME_size ? size : -1;
}
"""


def write_sized_project(folder, **sizes):
    """Writes sized.k, a NAME.c for each name, and a main.c that succeeds if each reports its size."""
    require("llvm")
    (folder / "sized.k").write_text(SIZED)
    for name in sizes:
        (folder / f"ask_{name}.c").write_text(ASKS_SIZE.replace("NAME", name))
    prototypes = "".join(f"int ask_{name}(void);\n" for name in sizes)
    faults = " || ".join(f"ask_{name}() != {size}" for name, size in sizes.items())
    (folder / "main.c").write_text(f"{prototypes}int main(void) {{ return {faults}; }}\n")


def configure_cmake(installed, folder, text, *options, status=0):
    require("cmake", "ninja")
    start = "cmake_minimum_required(VERSION 3.20)\nproject(sized C)\nfind_package(kcc REQUIRED)\n"
    (folder / "CMakeLists.txt").write_text(start + text)
    environment = project_environment(CMAKE_PREFIX_PATH=str(installed.prefix))
    return call("cmake", "-Bbuild", "-GNinja", *options, cwd=folder, env=environment, status=status)


@pytest.mark.parametrize(
    ("configuration", "has_debug_information"),
    [("", False), ("Release", False), ("Debug", True), ("RelWithDebInfo", True)],
)
def test_cmake_takes_one_file_several_times(installed, tmp_path, configuration, has_debug_information):
    write_sized_project(tmp_path, sized=8, small=16, large=32)
    project = """
        add_library(part STATIC ask_large.c)
        kcc_add_kernels(part sized.k OPTIONS --block=32 OUTPUT_NAME large)
        add_executable(app main.c ask_sized.c ask_small.c)
        kcc_add_kernels(app sized.k OPTIONS --block=8)
        kcc_add_kernels(app sized.k OPTIONS --block=8)
        kcc_add_kernels(app sized.k OUTPUT_NAME small OPTIONS --block=16)
        target_link_libraries(app PRIVATE part)
        add_library(apart STATIC ask_sized.c)
        kcc_add_kernels(apart sized.k OPTIONS --block=64)
    """
    configure_cmake(installed, tmp_path, project, f"-DCMAKE_BUILD_TYPE={configuration}")
    call("cmake", "--build", tmp_path / "build")
    call(tmp_path / "build/app")
    sections = call("readelf", "-S", tmp_path / "build/app.kcc/small.o").stdout
    assert (".debug_line" in sections) == has_debug_information


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("kcc_add_kernels(app sized.k OPTIONS --block=16)", "give these an OUTPUT_NAME"),
        ("kcc_add_kernels(part sized.k OPTIONS --block=16)", "named 'sized' from app and from part"),
        ("kcc_add_kernels(app sized.k other.k OUTPUT_NAME both)", "for one kernel file"),
        ("kcc_add_kernels(app sized.k OUTPUT_NAME)", "takes a name"),
    ],
)
def test_cmake_refuses_one_name_for_different_kernels(installed, tmp_path, line, message):
    write_sized_project(tmp_path, sized=8)
    project = """
        add_library(part STATIC ask_sized.c)
        add_executable(app main.c)
        target_link_libraries(app PRIVATE part)
        kcc_add_kernels(app sized.k OPTIONS --block=8)
    """
    assert message in " ".join(configure_cmake(installed, tmp_path, project + line, status=1).stderr.split())


@pytest.mark.parametrize(
    ("kind", "link", "block", "status", "message"),
    [
        (
            "STATIC",
            "second",
            16,
            1,
            "app would link different kernels named 'sized' from first and from second",
        ),
        ("SHARED", "second", 16, 1, "app would link"),
        ("STATIC", "$<BUILD_INTERFACE:parts::second>", 16, 1, "app would link"),
        ("STATIC", "$<$<CONFIG:Debug>:parts::second>", 16, 0, "app may link"),
        ("STATIC", "second", 8, 0, None),
        ("STATIC", "m", 16, 0, None),
    ],
)
def test_cmake_follows_private_links(installed, tmp_path, kind, link, block, status, message):
    write_sized_project(tmp_path, sized=8)
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner/CMakeLists.txt").write_text(f"""
        add_library(second {kind} ../ask_sized.c)
        add_library(parts::second ALIAS second)
        kcc_add_kernels(second ../sized.k OPTIONS --block={block})
        add_executable(app ../main.c)
        add_executable(apart ../main.c)
        target_link_libraries(apart PRIVATE second)
    """)
    project = f"""
        add_library(first {kind} ask_sized.c)
        kcc_add_kernels(first sized.k OPTIONS --block=8)
        add_subdirectory(inner)
        add_library(middle {kind} main.c)
        target_link_libraries(middle PRIVATE {link})
        target_link_libraries(app PRIVATE first middle)
    """
    errors = " ".join(configure_cmake(installed, tmp_path, project, status=status).stderr.split())
    assert message in errors and "apart" not in errors if message else errors == ""


def test_make_takes_one_file_twice(installed, tmp_path):
    write_sized_project(tmp_path, sized=8, small=16)
    (tmp_path / "small.k").write_text('#include "sized.k"\n')
    (tmp_path / "Makefile").write_text(
        "include $(shell pkg-config --variable=makefile kcc)\n"
        "CPPFLAGS += $(KCC_CFLAGS)\n"
        "LDLIBS += $(KCC_LIBS)\n"
        "main: main.o ask_sized.o ask_small.o sized.o small.o\n"
        "ask_sized.o: sized.h\n"
        "ask_small.o: small.h\n"
        "sized.o sized.h: KCCFLAGS += --block=8\n"
        "small.o small.h: KCCFLAGS += --block=16\n"
    )
    call("make", cwd=tmp_path, env=project_environment(**installed.environment))
    call(tmp_path / "main")


def test_autotools_project_builds_out_of_tree(installed, tmp_path):
    require("autoreconf")
    folder = copy_of_sample("autotools", tmp_path)
    folder.chmod(0o755)
    environment = project_environment(
        ACLOCAL_PATH=str(installed.prefix / "share/aclocal"), PKG_CONFIG_PATH=""
    )
    call("autoreconf", "-i", cwd=folder, env=environment)
    call(folder / "configure", cwd=tmp_path, env=environment)
    assert "PASS: reverse" in call("make", "check", cwd=tmp_path, env=environment).stdout
    call("make", "clean", cwd=tmp_path, env=environment)
    assert not list(tmp_path.glob("rows.*"))


def test_libraries_export_only_what_their_headers_declare(installed):
    for library, header in (("libkcc", "runtime.h"), ("libkcc-compiler", "compiler.h")):
        text = (installed.prefix / "include/kcc" / header).read_text()
        declared = set(re.findall(r"^\w[^(\n]*\b(kcc_\w+)\(", text, re.MULTILINE))
        files = [*installed.prefix.glob(f"lib/{library}.a"), *installed.prefix.glob(f"lib/{library}.so.1")]
        assert files
        for path in files:
            symbols = call("nm", "--defined-only", "-g" if path.suffix == ".a" else "-D", path).stdout
            assert set(re.findall(r"^\w+ \w (\w+)$", symbols, re.MULTILINE)) == declared


def test_a_host_program_links_no_compiler_and_no_driver(program):
    assert not re.search(
        "LLVM|cuda|nvrtc|OpenCL|jansson|z3", call("ldd", program("host")).stdout.replace("/cuda", "")
    )


AWKWARD = """
union either { int whole; float parts[2][3]; };
struct first { bool new; alignas(32) char this; union either either; half2 pair; uchar16 bytes; };
void helper(int *out) { shared int tile[]; tile[0] = 1; *out = tile[0]; }
kernel void first(struct first *records, int device, int launch, int N, int class, int class_, uint8 arguments)
{
    helper(&records->either.whole);
}
kernel void bare() {}
"""


def test_headers_are_clean_and_objects_share_a_library(installed, kernels, tmp_path):
    require("c++")
    kcc("-c", "-", "-o", "2nd-file.o", "--header=awkward.h", stdin=AWKWARD, cwd=tmp_path)
    includes = '#define N 4\n#include "awkward.h"\n#include "kernels.h"\n#include "awkward.h"\n#include <kcc/compiler.h>\n'
    (prefix,) = re.findall(r"kcc_image kcc_image_(\w+);", (tmp_path / "awkward.h").read_text())
    body = (
        "kcc_status both(kcc_launch launch) { kernels_nothing(0, launch); return PREFIX_bare(0, launch); }\n"
    )
    (tmp_path / "user.c").write_text(includes + body.replace("PREFIX", prefix))
    flags = [*STRICT, "-Wconversion", f"-I{kernels.parent}", *installed.flags("--cflags", "kcc")]
    for compiler in ("cc", *filter(shutil.which, ["clang-19"])):
        for language in (["-std=c99"], ["-xc++", "-std=c++17", "-Wold-style-cast"]):
            call(compiler, *language, *flags, "-fsyntax-only", tmp_path / "user.c")
    objects = [tmp_path / "user.c", tmp_path / "2nd-file.o", kernels]
    installed.link(tmp_path / "both.so", "-shared", "-fPIC", "-Wl,--fatal-warnings,-z,text", *flags, *objects)


def test_the_header_gives_block_sizes_as_constants(installed, tmp_path):
    require("llvm", "c++")
    source = "[[block(8, 4, 2)]] kernel void tile() {} kernel void tile_block_x() {} kernel void any() {}"
    kcc("-c", "-", "-o", "shapes.o", "--header=shapes.h", stdin=source, cwd=tmp_path)
    (tmp_path / "user.c").write_text("""
        #include "shapes.h"
        #if KCC_BLOCK_THREADS_shapes_tile != 64 || defined KCC_BLOCK_X_shapes_any
        #error wrong constants
        #endif
        typedef char sizes[KCC_BLOCK_X_shapes_tile == 8 && KCC_BLOCK_Y_shapes_tile == 4 ? 1 : -1];
        typedef char depth[KCC_BLOCK_Z_shapes_tile == 2 ? 1 : -1];
        kcc_launch launch = {{1, 1, 1}, {KCC_BLOCK_X_shapes_tile, KCC_BLOCK_Y_shapes_tile, 2}, 0};
    """)
    flags = [*STRICT, "-Wconversion", *installed.flags("--cflags", "kcc"), "-fsyntax-only"]
    for language in (["-std=c99"], ["-xc++", "-std=c++17"]):
        call("cc", *language, *flags, tmp_path / "user.c")


def test_the_library_gives_each_kernel_its_block(installed, tmp_path):
    (tmp_path / "emit.c").write_text(r"""
        #include <kcc/compiler.h>
        #include <stdio.h>
        int main(void)
        {
            static const char source[] = "kernel void a() {} kernel void b() {}";
            const char *options[] = {"-target=cuda", "--kernel=a", "--block=64", "--kernel=b", "--block=256", 0};
            kcc_program *program;
            if (kcc_emit("two.k", source, sizeof source - 1, options, &program) == KCC_OK)
                puts(kcc_program_metadata(program));
            kcc_program_free(program);
        }
    """)
    output = call(installed.link(tmp_path / "emit", tmp_path / "emit.c", package="kcc-compiler")).stdout
    assert [kernel["block"] for kernel in json.loads(output)["kernels"]] == [[64, 1, 1], [256, 1, 1]]


def test_the_manual_page_names_every_option(installed):
    page = (installed.prefix / "share/man/man1/kcc.1").read_text().replace("\\-", "-")
    options = set(re.findall(r"(?<![\w-])(--?[A-Za-z][a-z-]*)", kcc("--help").stdout))
    assert {option for option in options if option not in page} == set()


@pytest.mark.parametrize(
    ("words", "expected"), [("ver", "verify"), ("run --san", "--sanitize"), ("run --device = o", "opencl")]
)
def test_bash_completion(installed, words, expected, tmp_path):
    script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _kcc "$1"; echo "${COMPREPLY[@]}"'
    files = [installed.prefix / "share/bash-completion/completions/kcc", installed.prefix / "bin/kcc"]
    assert call("bash", "-c", script, *files, *words.split(), cwd=tmp_path).stdout == expected + "\n"


def can_import(python, module):
    return shutil.which(python) and call(python, "-c", FIND_MODULE, module).stdout == "True\n"


@pytest.mark.parametrize(("module", "target"), [("pyopencl", "opencl"), ("cupy", "cuda")])
def test_python_hosts(module, target, tmp_path):
    require(target)
    pythons = [python for python in (sys.executable, "/usr/bin/python3") if can_import(python, module)]
    if not pythons:
        require(module)
    kcc(f"-target={target}", SAMPLES / "hosts/sums.k", "-o", "source", cwd=tmp_path)
    (tmp_path / "metadata").write_text(kcc("--dump-meta", "source", cwd=tmp_path).stdout)
    assert (
        call(pythons[0], SAMPLES / f"hosts/with_{module}.py", "source", "metadata", cwd=tmp_path).stdout
        == "right\n"
    )
