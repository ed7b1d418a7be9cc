"""Why a pytest session ended otherwise than by running its tests."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

import pytest

from hil.errors import INTERRUPTED, FirmwareError, InputError
from hil.events import Stopped

_REASONS: dict[int, str] = {
    pytest.ExitCode.NO_TESTS_COLLECTED: "No test was selected. Check -k and the test files.",
    pytest.ExitCode.USAGE_ERROR: "pytest refused its options, as shown above.",
    pytest.ExitCode.INTERNAL_ERROR: "pytest failed, as shown above.",
}
_DISAGREEMENT = (
    "The workers found different tests. Give each test's parameters the same names and order "
    "every time, or run without workers."
)


@contextmanager
def no_silent_exit() -> Iterator[None]:
    """`os._exit(0)` would end an unfinished run with the code of a pass. Forks may still use it."""
    exit_at_once, pid = os._exit, os.getpid()

    def guarded(status: int) -> NoReturn:
        if os.getpid() == pid and not status % 256:
            pytest.exit("it called os._exit")
        exit_at_once(status)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "_exit", guarded)
        yield


class EndingPlugin:
    """Watches a session, so that the run's record never says less than pytest's own status."""

    def __init__(self) -> None:
        self._why_uncollected = ""
        self._a_test_failed = False
        self.error: BaseException | None = None
        """What cut the session short."""

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            disagree = report.longreprtext.startswith("Different tests were collected")
            self._why_uncollected = _DISAGREEMENT if disagree else f"Cannot load {report.nodeid}."

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._a_test_failed |= report.failed

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.error = excinfo.value

    def stop(self, status: int) -> Stopped | None:
        """None if the tests' own results say it all."""
        code = InputError.exit_code
        if type(self.error) is KeyboardInterrupt:  # -x and `shouldstop` raise subclasses
            reason, code = "The run was interrupted.", INTERRUPTED
        elif self._why_uncollected:
            reason = self._why_uncollected
        elif status in _REASONS:
            reason = _REASONS[status]
        elif self._a_test_failed and not isinstance(self.error, pytest.exit.Exception):
            return None
        elif self.error:
            reason = f"A test, hook or plug-in stopped pytest: {self.error}"
        elif status:
            reason, code = f"pytest ended with the status {int(status)}.", FirmwareError.exit_code
        else:
            return None
        return Stopped(reason=reason, exit_code=code)
