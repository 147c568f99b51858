"""Soundness by mutation for masks, fence flags, scopes and waits: no mutant in which the sanitizer finds a
shared race, a shared overrun or divergence may be proved.

    python3 tests/prover/rule_mutants.py [FAULTY [SEED]]

The mutants come from the `proved_` kernels of the CUDA and OpenCL files here, and have one or two changes each.
It stops when the sanitizer has faulted FAULTY of them. One whose only fault is in global memory is outside what a
proof claims, and is counted apart.
"""

import collections
import json
import random
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from harness import kcc

HERE = Path(__file__).parent
FILES = sorted([*HERE.glob("*.cu"), *HERE.glob("*.cl")])
BLOCK = 64
COUNTS = (5, 37, 200)
OUTSIDE = "a fault only in global memory"


def other_masks(match):
    mask = int(match[1], 16)
    masks = {mask >> 1, mask << 1, mask << 1 | 1, mask & mask - 1, ~mask, mask << 8, 0xFFFF, 0xFF, ~0}
    return [f"{other & 0xFFFFFFFF:#x}u" for other in sorted(masks)]


def neighbours(match):
    number = int(match[2])
    return [
        f"{match[1]}{other}" for other in sorted({number + 1, number * 2, number // 2, max(number - 1, 0)})
    ]


# For each kind of change: a pattern, and its replacements or a function that gives them.
CHANGES = {
    "mask": [
        (r"0x([0-9a-f]+)u", other_masks),
        (r"((?:lane|t) & |lane < |partition<|size = )(\d+)", neighbours),
        (
            r"(?<=\()mask(?=[,)])",
            ["~0u", "mask >> 1", "mask << 1", "mask | 1", "mask & ~2u", "mask | mask >> 4"],
        ),
        (r"__syncwarp\(.*\);", [";", "__syncwarp(1u << t % 32);", "__syncwarp(3u << (t & 30));"]),
        (r"__syncwarp\(", ["if (t == 9) return; __syncwarp(", "if (t % 8 != 3) __syncwarp("]),
        (r"__syncthreads\(\)", ["__syncwarp()", "__syncwarp(0xffffu << (threadIdx.x & 16))"]),
        (r"\(1u << (\w+)\) - 1", [r"(2u << \1) - 1", r"(1u << \1) - 2", r"(1u << (\1 - 1)) - 1"]),
        (r"(?<=0xffffffffu, )[^)]+", [r"!(\g<0>)", r"\g<0> && t != 7", r"\g<0> || t == 41"]),
        (r"__activemask\(\)", ["~0u", "__activemask() | 2", "__activemask() >> 1"]),
    ],
    "flag": [
        (r"CLK_LOCAL_MEM_FENCE(?: \| CLK_GLOBAL_MEM_FENCE)?", ["CLK_GLOBAL_MEM_FENCE", "0"]),
        (r"\(CLK_GLOBAL_MEM_FENCE", ["(CLK_LOCAL_MEM_FENCE", "(0"]),
        (r"\bbarrier\(", ["sub_group_barrier(", "mem_fence("]),
    ],
    "scope": [
        (r"thread_scope_(block|device)", ["thread_scope_thread"]),
        (r"counter\.load\(.*\)", ["total"]),
        (r"counter\.fetch_add\(.*\)", ["total++"]),
        (r"\.load\(\)", [".fetch_add(1)", ".exchange(threadIdx.x)"]),
    ],
    "wait": [
        (r"(wait_prior\()(\d+)", neighbours),
        (r"__pipeline_(commit|wait_prior)\(.*\);", [";", r"if (t) \g<0>", r"if (t < 32) \g<0>"]),
        (r"(__pipeline_wait_prior\(\d+\);)(\s+)(.*;)", [r"\3\2\1"]),
        (r"(__pipeline_memcpy_async.*;)(\s+)(__pipeline_commit\(\);)", [r"\3\2\1"]),
        (r"(wait_group_events.*;)(\s+)(.*;)", [r"\2\3", r"\3\2\1"]),
        (r"(\(k \+ )(\d)", neighbours),
        (r"(\) % |k % )(\d)", neighbours),
        (r"&events\[k & 1\]", ["&events[0]", "&events[(k + 1) & 1]"]),
        (r"&event\b", ["&next"]),
        (r"event = next;", [";"]),
        (r", event\);", [", 0);"]),
        (r"k \+ 1 < n", ["k < n", "k + 2 < n"]),
    ],
}


@dataclass
class Subject:
    suffix: str
    source: str
    name: str


def block_of(name):
    """A kernel is meant for the block that ends its name, if any."""
    return f"--block={size[1] if (size := re.search(r'_of_([0-9]+)$', name)) else BLOCK}"


def subjects():
    found = []
    for path in FILES:
        header, *kernels = re.split(r"^(?=__global__|kernel)", path.read_text(), flags=re.MULTILINE)
        for kernel in kernels:
            if name := re.search(r"void (proved_\w+)", kernel):
                found.append(Subject(path.suffix, header + kernel, name[1]))
    return found


def mutations(source):
    for kind, changes in CHANGES.items():
        for pattern, replacements in changes:
            for match in re.finditer(pattern, source):
                for new in replacements(match) if callable(replacements) else replacements:
                    if (text := match.expand(new)) != match[0]:
                        yield kind, source[: match.start()] + text + source[match.end() :]


def sanitize(path, subject):
    """The worst that the sanitizer finds, or None if the mutant does not compile."""
    if kcc("check", path, block_of(subject.name), status=None).returncode:
        return None
    parameters = re.search(rf"{subject.name}\((.*)\)", subject.source)[1].split(", ")
    found = "nothing"
    for count in COUNTS:
        values = [
            f"{word.split()[-1].strip('*')}={'iota:4096' if '*' in word else count}" for word in parameters
        ]
        result = kcc("run", "--sanitize", path, "--grid=1", block_of(subject.name), *values, status=None)
        for message, fault in re.findall(
            r"(?:error|warning): (.*)\[(race|out-of-bounds|barrier-divergence)\]", result.stderr
        ):
            if fault == "barrier-divergence" or not re.search(r"'(in|out)\b", message):
                return "a fault"
            found = OUTSIDE
        if all("*" in word for word in parameters):
            break
    return found


def verify(path, subject):
    result = kcc("verify", path, block_of(subject.name), "--diagnostics=json", "--timeout=5", status=None)
    return json.loads(result.stdout)["kernels"][0]["verdict"]


def run(faulty, seed):
    """Returns how often each (kind, finding, verdict) came up, and the sources that were wrongly proved."""
    generator, pool = random.Random(seed), subjects()
    singles = [(subject, *mutant) for subject in pool for mutant in mutations(subject.source)]
    generator.shuffle(singles)
    tally, unsound, seen = collections.Counter(), [], {subject.source for subject in pool}
    with tempfile.TemporaryDirectory() as folder:
        for is_second_round in (False, True):
            for subject, kind, source in singles:
                if sum(times for key, times in tally.items() if key[1] == "a fault") >= faulty:
                    break
                if is_second_round:
                    source = generator.choice([(kind, source), *mutations(source)])[1]
                path = Path(folder) / f"mutant{subject.suffix}"
                path.write_text(source)
                if source in seen or not (finding := sanitize(path, subject)):
                    continue
                seen.add(source)
                verdict = "" if finding == "nothing" else verify(path, subject)
                tally[kind, finding, verdict] += 1
                if (finding, verdict) == ("a fault", "proved"):
                    unsound.append(source)
    return tally, unsound


def main():
    faulty, seed = (*map(int, sys.argv[1:]), *(400, 1)[len(sys.argv) - 1 :])
    tally, unsound = run(faulty, seed)
    for (kind, finding, verdict), times in sorted(tally.items()):
        print(f"{times:5} {kind:5} {verdict:9} the sanitizer finds {finding}")
    for source in unsound:
        print(f"wrongly proved:\n{source}")
    return bool(unsound)


if __name__ == "__main__":
    sys.exit(main())
