"""How kcc-nvcc reads nvcc's command line. -dryrun shows the steps, so few of these run a compiler."""

import re
import shlex
import subprocess

import pytest
from harness import kcc, require


@pytest.fixture
def steps(nvcc, tmp_path):
    """The commands of a dry run, each as its words with | between them."""

    def run(line, **how):
        printed = nvcc("-dryrun", *shlex.split(line), cwd=tmp_path, **how).stderr
        lines = re.findall(r"^#\$ (?![A-Z_]+=)(.*)", printed, re.MULTILINE)
        return ["|".join(["", *shlex.split(line), ""]) for line in lines]

    return run


PREPROCESS, SPLIT, COMPILE, LINK = range(4)


@pytest.mark.parametrize(
    ("options", "step", "words"),
    [
        ("-DA=1,B -D C --define-macro=D -UA", PREPROCESS, "-D|A=1|-D|B|-D|C|-D|D|-U|A"),
        (r"""'-DA="x,y"' '-DB=f(1\,2)' '-DC=* ;'""", SPLIT, '-D|A="x,y"|-D|B=f(1,2)|-D|C=* ;'),
        ("-isystem=late -I 'a b',c", SPLIT, "-I|a b|-I|c|-I|late"),
        ("--pre-include first.h", SPLIT, "-include|first.h"),
        (
            """-Xcompiler '-Wall -pipe,"-Wa,-g"' --compiler-options=,-fPIC""",
            COMPILE,
            "-Wall|-pipe|-Wa,-g|-fPIC",
        ),
        ("-Xcompiler -DA=1,-Ib", SPLIT, "-D|A=1|-I|b"),
        ("-Xcompiler -fopenmp", SPLIT, "_OPENMP=201511"),
        ("-Xcompiler -flto", COMPILE, "-fno-lto"),
        ("--std c++20", SPLIT, "__cplusplus=202002L"),
        ("-std=c++14", COMPILE, "-std=c++14"),
        ("--optimize 2 -g", COMPILE, "-g1|-O2|-g"),
        ("", SPLIT, "__CUDA_ARCH__=750"),
        ("-arch sm_90a", SPLIT, "__CUDA_ARCH__=900"),
        ("-arch=native", SPLIT, "__CUDA_ARCH__=800"),
        ("-arch=all-major", PREPROCESS, "-D__CUDA_ARCH_LIST__=500,600,700,800,900"),
        (
            "-gencode arch=compute_120,code=sm_120 -gencode=arch=compute_60,code=[sm_60]",
            SPLIT,
            "__CUDA_ARCH__=600",
        ),
        ("--fmad=false -G -w", SPLIT, "-ffp-contract=off|-g|-O0|-w"),
        ("-Werror all-warnings", SPLIT, "-Werror"),
        ("-rdc true", PREPROCESS, "-D__CUDACC_RDC__"),
        ("--default-stream per-thread", PREPROCESS, "CUDA_API_PER_THREAD_DEFAULT_STREAM=1"),
        ("-march=native -Werror=vla -forward-unknown-to-host-compiler", COMPILE, "-march=native|-Werror=vla"),
        ("-ccbin clang++", LINK, "clang++"),
        ("-lm,z -L x -Xlinker -z,now -lineinfo -t4", LINK, "-lm|-lz|-Lx|-Xlinker|-z|-Xlinker|now"),
        ("-forward-unknown-opts -Wl,-a x.a -Wl,-b", LINK, "-Wl,-a|x.a|-Wl,-b"),
        ("-cudart shared", LINK, "-lcudart"),
        ("-lib -odir out", LINK, "ar|qcs|out/a.a"),
    ],
)
def test_an_option_reaches_its_step(steps, options, step, words):
    assert f"|{words}|" in steps(f"a.cu {options}")[step]


def test_options_come_from_files_and_variables(steps, tmp_path):
    (tmp_path / "options").write_text('-D"B=x y"\n-DC=\\"s\\"')
    variables = {"NVCC_PREPEND_FLAGS": "-DA", "NVCC_APPEND_FLAGS": "-DD -ccbin c++"}
    step = steps("-c a.cu --options-file options", env=variables)[PREPROCESS]
    assert step.startswith("|c++|") and '|-D|A|-D|B=x y|-D|C="s"|-D|D|' in step


def test_each_source_goes_its_own_way(steps):
    c, cplusplus = steps("-c -std=c++17 sub/a.c b.cc -odir out")
    assert "|-x|c|sub/a.c|" in c and "|out/a.o|" in c and "-std" not in c
    assert "|-x|c++|b.cc|" in cplusplus and "|-D__NVCC__|" in cplusplus and "|-D__CUDACC__|" not in cplusplus
    assert "|-D__CUDACC__|" in steps("-c -x cu b.cc")[PREPROCESS]


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("", 2, "no input files"),
        ("a.cu -fPIC", 2, "unknown option '-fPIC'"),
        ("a.cu -arch=gfx90a", 2, "'gfx90a' is not a GPU architecture"),
        ("a.cu -rdc=maybe", 2, "-rdc takes true|false, not 'maybe'"),
        ("-c a.cu b.cu -o a.o", 2, "-o names one file"),
        ("a.cu -o b.cu", 2, "looks like a source"),
        ("a.txt", 2, "the language of 'a.txt' is unknown"),
        ("-optf loop", 2, "does 'loop' name itself?"),
        ("a.cu -ptx", 1, "'-ptx' is not supported"),
        ("a.cubin", 1, "'a.cubin' is GPU code"),
        ("a.cu -ccbin absent-compiler", 1, "cannot run 'absent-compiler'"),
        ("a.cu -dryrun --resource-usage", 0, "'--resource-usage' has no effect"),
        ("a.cu -dryrun -ftz=true", 0, "subnormal numbers are kept"),
    ],
)
def test_what_cannot_be_honoured_is_named(nvcc, tmp_path, line, status, message):
    (tmp_path / "loop").write_text("-optf loop")
    assert message in nvcc(*line.split(), status=status, cwd=tmp_path).stderr


def test_every_option_of_nvcc_is_known(nvcc):
    require("nvcc")
    text = subprocess.run(["nvcc", "--help"], capture_output=True, text=True, check=True).stdout
    rows = re.findall(r"^(--[\w-]+).*\((-[\w-]+)\)", text, re.MULTILINE)
    assert len(rows) > 100
    for names in rows:
        for name in names:
            assert "unknown option" not in nvcc("--version", name, "reorder", status=None).stderr, name


def test_kcc_points_to_kcc_nvcc():
    assert "use kcc-nvcc" in kcc("app.cu", "io.cpp", "-o", "app", status=2).stderr
