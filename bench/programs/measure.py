"""Times whole programs: how long kcc-nvcc and nvcc take to build one, and how fast kcc's runs beside OpenMP.

Usage: python3 bench/programs/measure.py [KCC_NVCC]
"""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
ROOT = FOLDER.parent.parent
ROUNDS = 7


def build_seconds(compiler: str, source: Path, program: Path, *options: str) -> float:
    start = time.perf_counter()
    subprocess.run([compiler, *options, source, "-o", program], check=True)
    return time.perf_counter() - start


def main() -> None:
    ours = sys.argv[1] if len(sys.argv) > 1 else str(ROOT / "build" / "kcc-nvcc")
    compilers = [ours, *filter(None, [shutil.which("nvcc")])]
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "program"
        for source in [*sorted((ROOT / "samples" / "programs").glob("*.cu")), FOLDER / "workloads.cu"]:
            for compiler in compilers:
                best = min(
                    build_seconds(compiler, source, program, "-O2", "--extended-lambda")
                    for _ in range(ROUNDS)
                )
                print(f"{source.name}: {Path(compiler).name} builds it in {best:.2f} s")

        host_options = "-Xcompiler=-march=native,-fopenmp,-fno-math-errno"
        build_seconds(ours, FOLDER / "workloads.cu", program, "-O3", "--extended-lambda", host_options)
        print("\n| Program | First run, ms | kcc, ms | OpenMP, ms |\n|---|---:|---:|---:|")
        for line in subprocess.run(
            [program], check=True, stdout=subprocess.PIPE, text=True
        ).stdout.splitlines():
            print("|", " | ".join(line.split()), "|")


if __name__ == "__main__":
    main()
