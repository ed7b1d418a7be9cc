"""Tests changed firmware, in a scratch copy of the checkout."""

import json
import os
import re
import resource
import shutil
import signal
import subprocess
import sys
from collections import Counter, defaultdict
from itertools import accumulate
from pathlib import Path
from typing import Literal

from mutation_operators import Mutant

from hil.firmware import toolchain

CHECKOUT = Path(__file__).resolve().parents[1]
COPIED = ["hil", "nesc", "tests", "fixtures", "docs", "motehil.toml", "pyproject.toml", "tasks.py"]
CPU_LIMIT_S, WALL_LIMIT_S = 600, 3000

TESTS = [
    "tests/rack",
    "tests/runtime",
    "tests/application",
    "tests/detect/rnn/test_firmware.py",
    *(
        f"tests/firmware/test_{name}.py"
        for name in ("c_library", "floating_point", "init", "makefile", "printf", "small_parts")
    ),
    *(
        f"tests/framework/test_{name}.py"
        for name in (
            *("air_on_boards", "delivery_at_scale", "inspection", "own_application"),
            *("own_messages", "rack", "sleeping_relay", "watched_sensor"),
        )
    ),
]
"""`flash test`, and the parts of `check` that test the firmware."""
UNSEEN = {
    "tos/libc/": "test_(arithmetic|c_library|floating_point|parts|printf)",
    "starter/": "test_(init|own_application)",
    "tos/compat/": "test_makefile",
    "apps/Sniffer/|Sniff.h": "test_air_on_boards",
    r"(apps|lib)/.*\.h$": "test_wire_format",
}
"""By path, tests of what the survey cannot see: assembly, headers, and other processes."""
READS_SOURCE = "tests/runtime/test_wiring.py"
"""It comes last, or it would seem to catch changes that do not even compile."""

Outcome = Literal["invalid", "unbuilt", "survived", "caught"]


class Survey:
    """What mutation_survey.py noted of each test, on the unchanged firmware."""

    def __init__(self, path: Path, most_seconds: float) -> None:
        self._most_seconds, self._own_seconds = most_seconds, dict[str, float]()
        self._lines: dict[str, dict[str, list[int]]] = {}
        self._seconds: dict[str, float] = Counter()
        self._built: dict[str, set[str]] = defaultdict(set)
        for entry in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            self._lines[entry["test"]] = entry["lines"]
            self._own_seconds[entry["test"]] = entry["seconds"]
            self._seconds[_file_of(entry["test"])] += entry["seconds"]
            self._built[_file_of(entry["test"])].update(entry["lines"])

    def tests_for(self, mutant: Mutant) -> list[str]:
        """Those that build its file: first those that run its line, and the quickest first."""
        unseen = [tests for path, tests in UNSEEN.items() if re.search(path, mutant.file)]
        ranks = {}
        for test, lines in self._lines.items():
            file = _file_of(test)
            if mutant.line in lines.get(mutant.file, ()):
                ranks[test] = 0
            elif any(re.search(pattern, file) for pattern in unseen):
                ranks[test] = 1
            elif lines.get(mutant.file):
                ranks[test] = 2
            # A test that starts no mote may look at one that a fixture of its file has run.
            elif mutant.file in (lines or self._built[file]):
                ranks[test] = 3
        tests = sorted(ranks, key=lambda t: (ranks[t], self._seconds[_file_of(t)], _file_of(t)))
        totals = accumulate(self._own_seconds[test] for test in tests)
        return [t for t, total in zip(tests, totals, strict=True) if total <= self._most_seconds]


class Scratch:
    """A copy of the checkout, with a compiler cache of its own."""

    def __init__(self, folder: Path) -> None:
        self.nesc, self._folder = folder / "nesc", folder
        for name in COPIED:
            copy = shutil.copytree if (CHECKOUT / name).is_dir() else shutil.copy
            copy(CHECKOUT / name, folder / name)
        shutil.copy(Path(__file__).with_name("mutation_survey.py"), folder)
        toolchain.nesc_compiler()
        if (fetched := toolchain.cache_folder() / "nescc").exists():
            shutil.copytree(fetched, folder / "cache/motehil/nescc")
        self._environment = {k: v for k, v in os.environ.items() if k != "MOTEHIL_RACK"}
        self._environment |= {
            "PYTHONPATH": str(folder),
            "XDG_CACHE_HOME": str(folder / "cache"),
            "MUTATION_SURVEY": str(folder / "survey.jsonl"),
        }

    def survey(self, most_seconds: float) -> Survey:
        """Runs every test, since one that fails anyway would seem to catch every mutant."""
        _require_a_pass(*self.pytest(["-pmutation_survey", *TESTS]))
        return Survey(self._folder / "survey.jsonl", most_seconds)

    def require_that_flash_test_passes(self) -> None:
        """As `survey`, for trials of that command alone."""
        _require_a_pass(*self.flash_test())

    def trial(self, mutant: Mutant, survey: Survey | None) -> tuple[Outcome, str]:
        """With the test that caught it. Without a survey, it meets `flash test` alone."""
        tests = survey.tests_for(mutant) if survey else []
        if survey and not tests:
            return "unbuilt", ""
        path = self.nesc / mutant.file
        sound = path.read_text(encoding="utf-8")
        path.write_text(mutant.applied_to(sound), encoding="utf-8")
        try:
            return self.pytest([*tests, READS_SOURCE]) if survey else self.flash_test()
        finally:
            path.write_text(sound, encoding="utf-8")
            shutil.rmtree(self._folder / "reports", ignore_errors=True)

    def pytest(self, words: list[str]) -> tuple[Outcome, str]:
        """Up to the first failure."""
        return self._outcome("-m", "pytest", "-q", f"--basetemp={self._folder / 'temp'}", *words)

    def flash_test(self) -> tuple[Outcome, str]:
        """Up to the first failure."""
        return self._outcome("tasks.py", "flash", "test", "--")

    def _outcome(self, *words: str) -> tuple[Outcome, str]:
        done = subprocess.run(
            [sys.executable, *words, "-x", "-rfE", "--tb=line", "-pno:cacheprovider"],
            cwd=self._folder,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=WALL_LIMIT_S,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (CPU_LIMIT_S, CPU_LIMIT_S)),
        )
        said = done.stdout + done.stderr
        if done.returncode in (-signal.SIGXCPU, -signal.SIGKILL):
            return "caught", f"the limit of {CPU_LIMIT_S} s"
        if not done.returncode:
            return "survived", ""
        test = re.search(r"^(?:failed +|(?:FAILED|ERROR) tests/)(.+)", said, re.M)
        if re.search("BuildError|does not (compile|link)|during collection|ERROR: not found", said):
            return "invalid", said[-500:]
        return "caught", test[1] if test else said[-500:]


def _file_of(test: str) -> str:
    return test.partition("::")[0]


def _require_a_pass(outcome: Outcome, detail: str) -> None:
    if outcome != "survived":
        sys.exit(f"The unchanged firmware fails: {detail}")
