"""Runs the code that kcc writes for AVX-512 on a machine without it, by having LLVM carry it out with AVX2."""

import re
import subprocess
from pathlib import Path

from fenced import Kernel
from harness import configured, kcc

AVX2, AVX512 = '"target-cpu"="x86-64-v3"', '"target-cpu"="x86-64-v4"'
MATHS_FUNCTION = re.compile(r"^declare <(\d+) x (\w+)> @_ZGVeN\d+(v+)_(\w+)\(.*", re.MULTILINE)


def shuffle(kind, left, right, lanes):
    indices = ", ".join(f"i32 {lane}" for lane in lanes)
    return f"shufflevector {kind} {left}, {kind} {right}, <{len(lanes)} x i32> <{indices}>"


def in_halves(declaration):
    """Defines one of the C library's AVX-512 maths functions by two calls of its AVX2 twin."""
    lanes, (scalar, letters, name) = int(declaration[1]), declaration.groups()[1:]
    whole, half, operands = f"<{lanes} x {scalar}>", f"<{lanes // 2} x {scalar}>", range(len(letters))
    twin = f"{half} @_ZGVdN{lanes // 2}{letters}_{name}"
    parameters = ", ".join(f"{whole} %in{operand}" for operand in operands)
    lines = [
        f"declare {twin}({', '.join(half for _ in operands)})",
        f"define internal {whole} @_ZGVeN{lanes}{letters}_{name}({parameters}) {AVX2} {{",
    ]
    for part, span in (("%low", range(lanes // 2)), ("%high", range(lanes // 2, lanes))):
        lines += [
            f"{part}{operand} = {shuffle(whole, f'%in{operand}', 'poison', span)}" for operand in operands
        ]
        lines += [f"{part} = call {twin}({', '.join(f'{half} {part}{operand}' for operand in operands)})"]
    return "\n".join(
        [*lines, f"%out = {shuffle(half, '%low', '%high', range(lanes))}", f"ret {whole} %out", "}"]
    )


def build_retargeted(folder, flags, how):
    """As build_object() in fenced.py."""
    text = kcc("-target=llvm", "-mcpu=x86-64-v4", "-w", "fenced.k", *flags, cwd=folder, **how).stdout
    text = MATHS_FUNCTION.sub(in_halves, text.replace(AVX512, AVX2))
    tools = Path(subprocess.check_output([configured("LLVM_CONFIG"), "--bindir"], text=True).strip())
    options = ["-O1", "-filetype=obj", "-relocation-model=pic", "-o", "fenced.o"]
    subprocess.run([tools / "llc", *options], input=text, text=True, cwd=folder, check=True)
    return lambda library: Kernel.in_dll(library, "kcc_cpu_kernels")
