"""A whole program that a test has built."""

from dataclasses import dataclass
from pathlib import Path

from harness import kcc


@dataclass
class Program:
    path: Path
    messages: str  # what the build printed

    def __call__(self, *arguments, device="cpu", env=None, **how):
        """Runs it. `how` goes to harness.kcc(), which asserts that the status is 0 unless told otherwise."""
        # The leaks of a test's program are not the runtime's, and some are the very thing under test.
        environment = {"KCC_DEVICE": device, "ASAN_OPTIONS": "detect_leaks=0", **(env or {})}
        return kcc(*arguments, program=self.path, env=environment, **{"cwd": self.path.parent, **how})
