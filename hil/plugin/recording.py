"""Keeps the run record of one pytest process, and finishes the run where pytest began it."""

import shutil
import sys
import time
from collections.abc import Generator
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest
from rich.console import Console

from hil.errors import RackError
from hil.events import TestFinished, TestsChosen, TestStarted
from hil.plugin.application import Application
from hil.plugin.ending import EndingPlugin, no_silent_exit
from hil.record.parts import Writer
from hil.record.result import Outcome
from hil.report import Result, Run
from hil.report.terminal import print_result


class RecordingPlugin:
    def __init__(self, config: pytest.Config, folder: Path) -> None:
        self.now = 0.0
        """On the rack's clock, when the current test began or, once it has, when it ended."""
        self._config, self._folder = config, folder
        self._worker: dict[str, Any] = getattr(config, "workerinput", {})
        self._given_run = config.option.motehil_run or self._worker.get("motehil_run")
        self._held = ExitStack()
        self._held.enter_context(no_silent_exit())
        self._has_begun = bool(self._given_run)
        self._result: Result | None = None
        self._reports: list[pytest.TestReport] = []
        self.application = Application(config.pluginmanager)
        self._ending = EndingPlugin()
        config.pluginmanager.register(self._ending)

    @cached_property
    def run(self) -> Run:
        if self._given_run:
            return Run(self._given_run)
        reports = self._config.option.reports or self._folder / "reports"
        return Run.create(reports, command=sys.argv, project=self._folder)

    @cached_property
    def record(self) -> Writer:
        return self._held.enter_context(self.run.recorder(self._worker.get("workerid", "main")))

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        if session.items and not self._only_lists:
            with suppress(RackError):  # a full disk ends the run after its first test
                self.record(TestsChosen(node_ids=[item.nodeid for item in session.items]))
            self.pytest_runtest_logstart()

    @property
    def _only_lists(self) -> bool:
        option = self._config.option
        return bool(option.collectonly or option.showfixtures or option.show_fixtures_per_test)

    def pytest_runtest_logstart(self) -> None:
        """Only now does pytest-xdist's controller know whether any worker wants a rack."""
        if not self._has_begun and self.run.parts:
            self._has_begun = True
            self.run.begin()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        self._reports = []
        with suppress(RackError):
            self.record(TestStarted(test=item.name, time=self.now, node_id=item.nodeid))
        began = time.perf_counter()
        try:
            ran = yield
        except pytest.exit.Exception as error:
            self._finish(item, began, "error", f"pytest was stopped: {error}", rack_trouble=False)
            raise
        self._finish(item, began, *_outcome(self._reports))
        if self.record.failed:
            item.session.shouldfail = "the run record cannot be written: is the disk full?"
        return ran

    def _finish(
        self, item: pytest.Item, began: float, outcome: Outcome, message: str, rack_trouble: bool
    ) -> None:
        with suppress(RackError):
            self.record(
                TestFinished(
                    test=item.name,
                    time=self.now,
                    outcome=outcome,
                    wall_seconds=time.perf_counter() - began,
                    message=message,
                    rack_trouble=rack_trouble,
                )
            )

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._reports.append(report)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        if not self._given_run:
            node.workerinput["motehil_run"] = str(self.run.folder)

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None, None, None]:
        try:
            yield
        except pytest.exit.Exception as error:
            self._ending.error = error
        finally:
            with self._held:
                if self._worker and self._ending.error:
                    self._explain_stop(session.exitstatus)
        if self._given_run or "run" not in vars(self):
            return
        if not self.run.parts:
            shutil.rmtree(self.run.folder)  # it was made for workers, and none used a rack
            return
        if stop := self._ending.stop(session.exitstatus):
            with suppress(RackError), self.run.recorder("command") as record:
                record(stop)
        self._result = self.run.finish(self.application.sections)
        if self._result.exit_code and not session.exitstatus:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def _explain_stop(self, status: int) -> None:
        """Of a worker, which the controller would take for a crash or a failed test."""
        # With any other status, pytest-xdist fails an assertion over the tests that are left.
        vars(self._config)["workeroutput"]["exitstatus"] = int(pytest.ExitCode.INTERRUPTED)
        if stop := self._ending.stop(status):
            with suppress(RackError):
                self.record(stop)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._result:
            console = Console(force_terminal=terminalreporter.hasmarkup or None)
            with console.capture() as table:
                print_result(self._result, console)
            terminalreporter.write(table.get())


def _outcome(reports: list[pytest.TestReport]) -> tuple[Outcome, str, bool]:
    if failed := [report for report in reports if report.failed]:
        rack_trouble = any(getattr(report, "rack_trouble", False) for report in failed)
        is_failure = failed[0].when == "call" and not rack_trouble
        message = "\n".join(report.longreprtext for report in failed)
        return "failed" if is_failure else "error", message, rack_trouble
    for report in reports:
        if report.skipped:
            reason = (
                report.longrepr[2] if isinstance(report.longrepr, tuple) else "expected to fail"
            )
            return "skipped", reason.removeprefix("Skipped: "), False
    if not any(report.when == "call" for report in reports):
        return "skipped", "pytest did not call it", False
    return "passed", "", False
