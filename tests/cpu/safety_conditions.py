"""Takes each safety condition of the CPU back end out in turn, and lists those whose kernel does not notice.

    python3 tests/cpu/safety_conditions.py [ssa/rows vector/linear:KERNEL ...]

The conditions are the `needs` comments that directed.py describes. A source file is compiled once, with each of its
conditions behind a test of KCC_MUTANT, and linked with the rest of a finished `make check` build.
"""

import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from directed import FOLDER, KERNELS
from harness import BUILD, ROOT, build_flags, configured
from launches import Tools

HANG_SECONDS = 10
OTHER_SOURCE = re.compile(r"^in (\S+\.c): ")


def source_of(path, need):
    """The file that a condition in the kernels at `path` is quoted from."""
    named = OTHER_SOURCE.match(need)
    return ROOT / named[1] if named else ROOT / "codegen/cpu" / path.relative_to(FOLDER).with_suffix(".c")


def locate(need, source):
    """Where the condition starts and ends in the source, and what takes its place."""
    quotation, replacement = OTHER_SOURCE.sub("", need).rsplit(" => ", 1)
    parts = [
        r"\s*".join(map(re.escape, "".join(part.split()))) for part in re.split("<<<|>>>(?!>)", quotation)
    ]
    found = list(re.finditer(r"{}\s*({})\s*{}".format(*parts), source))
    assert len(found) == 1, f"{len(found)} places match: {need}"
    return *found[0].span(1), replacement.strip()


def mutated(source, needs):
    insertions = []
    for number, need in enumerate(needs):
        start, end, replacement = locate(need, source)
        choice = "(void)0 : (void)" if replacement == "nothing" else f"({replacement}) : "
        # Of two conditions that start together, the longer must open first.
        insertions += [
            (start, -end, f'(atoi(getenv("KCC_MUTANT")) == {number} ? {choice}('),
            (end, -start, "))"),
        ]
    for place, _, text in sorted(insertions, reverse=True):
        source = source[:place] + text + source[place:]
    return "#include <stdlib.h>\n" + source


def build_mutants(folder, source):
    (folder / "mutated.c").write_text(source)
    includes = [f"-I{BUILD}", f"-I{ROOT}", f"-I{ROOT}/include", *configured("LLVM_CPPFLAGS").split()]
    subprocess.run(["cc", "-D_GNU_SOURCE", "-w", *includes, "-c", "mutated.c"], cwd=folder, check=True)
    command = [path for path in BUILD.glob("driver/command/*.o") if path.stem != "run_device"]
    devices = {
        "kcc": [BUILD / "driver/command/run_device.o"],
        "kcc-stages": BUILD.glob("tests/cpu/evaluator/*.o"),
    }
    libraries = [
        BUILD / ".libs/libstages.a",
        BUILD / ".libs/libruntime.a",
        *configured("JANSSON_LIBS").split(),
    ]
    for name, device in devices.items():
        link = ["cc", "-s", "-o", name, "mutated.o", *command, *device, *libraries, "-fopenmp", "-ldl", "-lm"]
        subprocess.run([*link, *build_flags()], cwd=folder, check=True)


def try_file(source, mutants):
    """A verdict and a line for each of these pairs of a kernel and a condition in one source file."""
    kernels = {kernel.title: kernel for kernel, _ in mutants}.values()
    verdicts = []
    with tempfile.TemporaryDirectory() as name:
        build_mutants(Path(name), mutated(source.read_text(), [need for _, need in mutants]))
        for kernel in kernels:
            if (
                fault := kernel.wrong_result(Tools(Path(name), {"KCC_MUTANT": "-1"}))
                or kernel.wrong_rewrites()
                or kernel.wrong_text()
            ):
                return [("FAILS AS IT IS", f"{kernel.title}: {fault}")]
        for number, (kernel, need) in enumerate(mutants):
            tools = Tools(Path(name), {"KCC_MUTANT": str(number)}, HANG_SECONDS)
            if fault := kernel.wrong_result(tools):
                verdict = "wrong result or crash"
            elif fault := kernel.wrong_rewrites(tools):
                verdict = "forbidden rewrite"
            else:
                fault = kernel.wrong_text(tools)
                verdict = "missing instruction" if fault else "UNNOTICED"
            verdicts.append(
                (verdict, f"{kernel.title}: {need}\n    {(fault or '').replace(chr(10), ' ')[:150]}")
            )
    return verdicts


def main(prefixes):
    chosen = [kernel for kernel in KERNELS if kernel.title.startswith(prefixes or "")]
    if not any(kernel.words["needs"] for kernel in chosen):
        return "no kernel of that name quotes a condition"
    by_file = defaultdict(list)
    for kernel in chosen:
        for need in kernel.words["needs"]:
            by_file[source_of(kernel.path, need)].append((kernel, need))
    totals = Counter()
    with ProcessPoolExecutor() as pool:
        for verdicts in pool.map(try_file, by_file, by_file.values()):
            for verdict, line in verdicts:
                totals[verdict] += 1
                if verdict.isupper() or prefixes:
                    print(f"{verdict}: {line}", flush=True)
    print(
        f"{totals.total()} conditions: "
        + ", ".join(f"{count} {verdict}" for verdict, count in totals.items())
    )
    return any(verdict.isupper() for verdict in totals)


if __name__ == "__main__":
    sys.exit(main(tuple(sys.argv[1:])))
