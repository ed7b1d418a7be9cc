"""Runs pytest inside a command that already holds the rack, with a progress bar."""

import glob
import os
import shlex
import sys
from collections.abc import Sequence
from contextlib import chdir, redirect_stdout
from pathlib import Path
from typing import Any

import pytest
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from hil.plugin.application import Application
from hil.plugin.ending import EndingPlugin, no_silent_exit
from hil.plugin.lending import HELD_RACK
from hil.rack.reservation import Reservation
from hil.report import Run
from hil.wording import printable

_QUIET = ("-q", "-rN", "--no-header", "--tb=short", "-Wignore::pytest.PytestAssertRewriteWarning")
_STYLES = {"passed": "green", "failed": "red", "skipped": "yellow"}


def run_pytest(
    reservation: Reservation, run: Run, args: Sequence[str], *, stdout_is_taken: bool = False
) -> Application:
    """All that happens, pytest's own troubles included, goes in `run`, which is left unfinished."""
    target = reservation.target
    options = [f"--rootdir={target.folder}", f"--motehil-run={run.folder}", *_QUIET]
    # For workers, which are processes of their own.
    chosen = {"rack": target.named_rack, "image": target.image, "only": target.only}
    options += [f"--{name}={value}" for name, value in chosen.items() if value is not None]
    serial = ["--numprocesses=0"] * target.is_physical
    holder, ending, status = _Holder(reservation), EndingPlugin(), 0
    # pytest takes over the standard streams while a test runs, so the bar has its own copy.
    with (
        os.fdopen(os.dup(sys.stderr.fileno()), "w", errors="replace") as screen,
        redirect_stdout(sys.stderr if stdout_is_taken else sys.stdout),
        chdir(target.folder),  # from anywhere else, pytest would collect what it finds there
        no_silent_exit(),
    ):
        progress = _ProgressPlugin(Console(file=screen, highlight=False))
        try:
            status = pytest.main([*options, *args, *serial], [holder, ending, progress])
        except (SystemExit, pytest.exit.Exception) as error:
            ending.error = error
    if stop := ending.stop(status):
        with run.recorder("command") as record:
            record(stop)
    return Application(holder.plugins)


def folder_options(folder: Path) -> list[str]:
    """pytest's options to look there for tests, and for conftest.py, unless it is given paths."""
    return ["-o", f"testpaths={shlex.quote(glob.escape(str(folder)))}"] if folder.exists() else []


class _Holder:
    def __init__(self, reservation: Reservation) -> None:
        self._reservation = reservation
        self.plugins: pytest.PytestPluginManager | None = None

    def pytest_configure(self, config: pytest.Config) -> None:
        config.stash[HELD_RACK] = self._reservation
        self.plugins = config.pluginmanager

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_setupnodes(self) -> None:
        """Workers must find the tests in one order, even where parameters come from a set."""
        os.environ.setdefault("PYTHONHASHSEED", "0")


class _ProgressPlugin:
    def __init__(self, console: Console) -> None:
        self._progress = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            MofNCompleteColumn(),
            TimeElapsedColumn(),
            console=console,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
            refresh_per_second=4,
        )
        self._task = self._progress.add_task("Collecting", total=None)

    @pytest.hookimpl(trylast=True)
    def pytest_sessionstart(self) -> None:
        self._progress.start()

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._progress.update(self._task, total=len(session.items))

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: list[str]) -> None:
        self._progress.update(self._task, total=len(ids))

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._progress.update(self._task, description=nodeid.rpartition("::")[2])

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call" or not report.passed:
            line = f"{report.outcome:8}{report.nodeid.rpartition('::')[2]}"
            if report.skipped and isinstance(report.longrepr, tuple):
                line += f": {printable(report.longrepr[2].removeprefix('Skipped: '))}"
            style = _STYLES.get(report.outcome)
            self._progress.console.print(line, style=style, markup=False, soft_wrap=True)
        if report.when == "teardown":
            self._progress.advance(self._task)

    @pytest.hookimpl(wrapper=True)
    def pytest_report_teststatus(self) -> Any:
        """No dots: each test has its line."""
        category, _, _ = yield
        return category, "", ""

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self) -> None:
        self._progress.stop()
