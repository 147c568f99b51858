"""An installed kcc, and programs built against it with the flags that it was itself built with."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from harness import BUILD, build_flags, configured, require

HERE = Path(__file__).resolve().parent
STRICT = ["-Wall", "-Wextra", "-pedantic", "-Wshadow", "-Werror"]


def call(*command, env=None, cwd=None, status=0):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("MAKE", "MFLAGS"))}
    command = list(map(str, command))
    result = subprocess.run(
        command,
        capture_output=True,
        text=True,
        env={**inherited, **(env or {})},
        cwd=cwd,
        timeout=900,
        check=False,
    )
    assert result.returncode == status, (
        f"{shlex.join(command)}:\n{result.stdout[-3000:]}{result.stderr[-3000:]}"
    )
    return result


def cuda_headers():
    require("nvcc")
    return Path(shutil.which("nvcc")).resolve().parent.parent / "include"


class Installation:
    def __init__(self, prefix):
        self.prefix = prefix
        self.environment = {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
        folders = {"prefix": prefix, "exec_prefix": prefix, "libdir": prefix / "lib", "DESTDIR": ""}
        call("make", "-C", BUILD, "install", *(f"{name}={value}" for name, value in folders.items()))

    def flags(self, *query):
        return call("pkg-config", *query, env=self.environment).stdout.split()

    def link(self, output, *inputs, package="kcc"):
        compiler = [
            *configured("CC").split(),
            *build_flags(),
            "-std=gnu11",
            *STRICT,
            "-pthread",
            f"-I{output.parent}",
        ]
        call(*compiler, "-o", output, *inputs, *self.flags("--cflags", "--libs", package))
        return output

    def link_checkable(self, output, *inputs):
        """With no shared libraries, the sanitize device has no compiler to load unless it is linked in."""
        if (self.prefix / "lib/libkcc-compiler.so.1").exists():
            return self.link(output, *inputs)
        return self.link(output, *inputs, "-Wl,-u,kcc_internal_checker", package="kcc-compiler")
