"""kcc-nvcc and its toolkit in real builds: make, CMake, libraries, depfiles, failures and installation."""

import os
import re
import shlex
import shutil
import signal
import subprocess

import pytest
from harness import BUILD, ROOT, SAMPLES, build_flags, require
from runtime.installation import call

AREA = "area 1031542: no error\n"
RUNNING = {"KCC_DEVICE": "cpu", "LD_LIBRARY_PATH": "", "ASAN_OPTIONS": "detect_leaks=0"}


def install(target, root):
    call("make", "-C", BUILD, target, f"DESTDIR={root}", "prefix=/usr", "exec_prefix=/usr", "libdir=/usr/lib")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation that was staged, and then moved to a folder with a space in its name."""
    require("g++", "llvm")
    root = tmp_path_factory.mktemp("installed")
    install("install-toolkit", root)
    return (root / "usr").rename(root / "my tools")


@pytest.fixture
def environment(prefix):
    """The flags of our own build go to the links alone, which is all that its libraries need."""
    return {
        "PATH": f"{prefix}/bin:{os.environ['PATH']}",
        "CUDAHOSTCXX": "",
        "LDFLAGS": shlex.join(build_flags()),
    }


@pytest.fixture
def project(tmp_path):
    folder = shutil.copytree(
        SAMPLES / "programs/project", tmp_path / "project", copy_function=shutil.copyfile
    )
    folder.chmod(0o755)
    return folder


def test_every_header_is_installed_and_uninstalled(prefix, tmp_path):
    def headers(folder):
        return {
            path.relative_to(folder)
            for path in folder.rglob("*")
            if path.name not in ("local.mk", ".clang-format")
        }

    assert headers(prefix / "lib/kcc/cuda/include") == headers(ROOT / "hosts/cuda/include")
    shutil.copytree(prefix, tmp_path / "usr", symlinks=True, copy_function=os.link)
    install("uninstall-toolkit", tmp_path)
    assert not [path for path in tmp_path.rglob("*") if path.is_symlink() or path.is_file()]


def test_the_runtime_exports_none_of_the_compiler():
    symbols = call("nm", "-D", "--defined-only", BUILD / "toolkit/lib64/libkcc-cudart.so.1").stdout
    names = re.findall(r" [TD] (\w+)", symbols)
    assert "cudaMalloc" in names and not [name for name in names if not name.startswith(("cu", "nvtx", "_"))]


def test_make_and_then_each_way_of_linking(nvcc, prefix, environment, project):
    (project / "nvcc").symlink_to(prefix / "bin/kcc-nvcc")
    call("make", "NVCC=./nvcc", "main.o", "total.o", "circle.o", cwd=project)
    assert (project / "total.d").read_text() == "total.o: total.cu \\\n  shapes.h\nshapes.h:\n"

    def run(*arguments, **how):
        return nvcc(*arguments, program=project / "nvcc", cwd=project, env=RUNNING, **how)

    run("-lib", "total.o", "circle.o", "-o", "libshapes.a")
    assert run("-L.", "-lshapes", "main.o", "-run").stdout == AREA
    for goal in ("-link", "-dlink"):
        assert "circle_area" in run(goal, "main.o", "total.o", status=1).stderr
    assert not (project / "a.out").exists() and not (project / "a_dlink.o").exists()

    run("-dlink", "total.o", "circle.o")
    toolkit = call("kcc-nvcc", "--print-toolkit", env=environment).stdout.strip()
    objects = ["main.o", "total.o", "circle.o", "a_dlink.o"]
    call(
        "g++", *build_flags(), *objects, f"-L{toolkit}/lib64", "-lcudart", "-lcuda", "-o", "app", cwd=project
    )
    assert call(project / "app", env=RUNNING).stdout == AREA


def test_cmake(environment, project):
    require("cmake", "ninja")
    with (project / "CMakeLists.txt").open("a") as file:
        file.write("target_link_libraries(areas PRIVATE CUDA::cublas CUDA::curand CUDA::cudart_static)\n")
    call("cmake", "-Bbuild", "-GNinja", "-DCMAKE_CUDA_COMPILER=kcc-nvcc", cwd=project, env=environment)
    call("cmake", "--build", "build", cwd=project, env=environment)
    assert call(project / "build/areas", env=RUNNING).stdout == AREA
    assert "no work to do" in call("cmake", "--build", "build", cwd=project, env=environment).stdout


def test_a_shared_library_beside_c(nvcc, tmp_path):
    (tmp_path / "part.cu").write_text(
        '__global__ void show() { printf("%d %s\\n", __CUDA_ARCH__, WORD); }\n'
        'extern "C" int part() { show<<<1, 1>>>(); return cudaDeviceSynchronize(); }\n'
    )
    (tmp_path / "main.c").write_text(
        "int part(void);\nint main(void) { int class = part(); return class; }\n"
    )
    options = ["-arch=sm_86", '-DWORD="a, b"', "-include", "stdio.h", "-Xcompiler", "-fPIC,-g3"]
    nvcc("-shared", *options, "part.cu", "-o", "libpart.so", cwd=tmp_path)
    result = nvcc("main.c", tmp_path / "libpart.so", "-run", cwd=tmp_path, env=RUNNING)
    assert result.stdout == "860 a, b\n"


def test_dependencies_cover_both_halves(nvcc, tmp_path):
    for name in ("host $.h", "device #.h"):
        (tmp_path / name).touch()
    (tmp_path / "a.cu").write_text(
        '#ifdef __CUDA_ARCH__\n#include "device #.h"\n#else\n#include "host $.h"\n#endif\n'
    )
    rule = nvcc("-MM", "-MT", "$(OBJECT)", "a.cu", cwd=tmp_path).stdout
    assert rule == "$(OBJECT): a.cu \\\n  host\\ $$.h \\\n  device\\ \\#.h\n"


@pytest.mark.parametrize("space", ["__host__", "__global__"])
def test_a_failure_names_the_line_and_leaves_nothing(nvcc, tmp_path, space):
    (tmp_path / "a.cu").write_text(f"\n{space} void f() {{ absent(); }}\n")
    (tmp_path / "a.o").write_text("stale")
    result = nvcc("-c", "a.cu", status=1, cwd=tmp_path, env={"TMPDIR": str(tmp_path)})
    assert re.search(r"^a.cu:2:\d+: error: .*absent", result.stderr, re.MULTILINE)
    assert os.listdir(tmp_path) == ["a.cu"]


def test_an_interrupt_leaves_nothing(tmp_path):
    compiler = tmp_path / "interrupting++"
    compiler.write_text("#!/bin/sh\ntouch a.o; kill $PPID; exec sleep 60\n")
    compiler.chmod(0o755)
    command = [BUILD / "kcc-nvcc", "-ccbin", compiler, "-c", "a.cu"]
    result = subprocess.run(command, cwd=tmp_path, env={**os.environ, "TMPDIR": str(tmp_path)}, check=False)
    assert result.returncode == -signal.SIGTERM and list(tmp_path.iterdir()) == [compiler]


def test_another_toolkit_is_never_mixed_in(nvcc, tmp_path):
    other = tmp_path / "cuda"
    other.mkdir()
    for name in ("cuda_runtime.h", "cuda_runtime_api.h", "driver_types.h", "libcudart.so", "libcufft.so"):
        (other / name).write_text("#error the other toolkit\n")
    (other / "only_theirs.h").write_text("/* Stands for a header of NVIDIA Corporation. */\n")
    (other / "neighbour.h").touch()
    (tmp_path / "a.c").write_text(
        "#include <cuda_runtime_api.h>\n#include HEADER\n"
        "int cufftPlan1d(void);\nint main(void) { return cudaFree(0) + CALL; }\n"
    )

    def build(header, expression, status):
        options = [
            f"-DHEADER=<{header}>,CALL={expression}",
            "-Icuda",
            "-Lcuda",
            "-lcufft",
            "cuda/libcudart.so",
        ]
        return nvcc("a.c", *options, status=status, cwd=tmp_path, env={"CPATH": str(other)}).stderr

    assert build("neighbour.h", "0", 0) == ""
    assert "<only_theirs.h>, which kcc lacks" in build("only_theirs.h", "0", 1)
    assert re.search("undefined .*cufftPlan1d", build("neighbour.h", "cufftPlan1d()", 1))


def test_the_program_of_the_demo(build_program):
    faulty = build_program(SAMPLES / "programs/smooth.cu", "-DFORGET_BARRIER")
    assert "[race]" in faulty(device="sanitize", status=1).stderr
