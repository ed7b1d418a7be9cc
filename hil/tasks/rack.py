"""The main job: `flash` and `test`."""

import os
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from invoke.context import Context
from invoke.tasks import task

from hil.errors import FirmwareError, InputError, RackError
from hil.project_folder import PROJECT_FILE
from hil.tasks._command import command
from hil.tasks.report import show

MOST_WORKERS = 8
_SAID = {
    "written": "Flashed and confirmed",
    "unconfirmed": "Flashed, but unconfirmed, since the image takes no commands",
    "unchanged": "Nothing written, since they already hold the image",
}


@task(auto_shortflags=False, help={"force": "Write even to motes that already hold the image."})
def flash(c: Context, force: bool = False) -> None:
    """Build the firmware if it has changed, and flash it to every mote of the rack."""
    from rich.console import Console
    from rich.progress import Progress

    current = command(c)
    reservation, out = current.reservation, sys.stderr if current.stdout_is_taken else sys.stdout
    for image in {image.digest: image for image in reservation.images.values()}.values():
        ram = "" if image.ram_bytes is None else f" and {image.ram_bytes:,} of RAM"
        print(
            f"{image.name} ({image.digest[:16]}): {image.rom_bytes:,} bytes of ROM{ram}", file=out
        )
        for warning in image.warnings:
            print(warning, file=sys.stderr)
        if not image.has_node_id:
            print(f"{image.name} has no node id to set, and is flashed as it is.", file=out)
    screen = Console(stderr=True)
    with Progress(console=screen, transient=True, disable=not screen.is_terminal) as progress:
        bars = {id: progress.add_task(f"Flashing mote {id}", total=1) for id in reservation.images}
        quarters = dict.fromkeys(bars, 0)

        def advance(id: int, share: float) -> None:
            progress.update(bars[id], completed=share)
            # Boards take half a minute, and a log has no bars.
            if (
                not (screen.is_terminal or not current.target.is_physical)
                and quarters[id] < int(4 * share) < 4
            ):
                quarters[id] = int(4 * share)
                print(f"Flashing mote {id}: {quarters[id] / 4:.0%}", file=sys.stderr)

        results = reservation.flash(force, advance)
    for outcome, words in _SAID.items():
        if motes := [str(r.mote) for r in results if r.outcome == outcome and not r.detail]:
            print(f"{words}: {reservation.rack_file.kind} rack, motes {', '.join(motes)}", file=out)
    failed = [each for each in results if each.outcome == "failed"]
    trouble = "\n".join(f"Mote {each.mote} was not flashed. {each.detail}" for each in failed)
    # A task that follows goes on with the other motes, and reports these.
    if failed and (current.task_names[-1] == "flash" or len(failed) == len(results)):
        raise RackError(trouble)
    if failed:
        print(trouble, file=sys.stderr)
    stuck = {each.mote: each.detail for each in results if each.detail and each not in failed}
    if stuck and current.task_names[-1] == "flash":  # or else each test says so
        from hil.rack.diagnosis import not_started

        raise FirmwareError(not_started(stuck))
    out.flush()


@task(
    auto_shortflags=False,
    help={
        "k": "Run only the tests that match, as in pytest.",
        "trace": "A table of temperatures to play through the motes.",
        "day_first": "Its dates are as in 31/12/2026.",
        "month_first": "Its dates are as in 12/31/2026.",
        "coverage": "Write the lines of the firmware that ran to reports/latest/coverage.lcov.",
        "sanitize": "Fail a test for an array overrun or a race in the firmware.",
        "json": "Write summary.json, and nothing else, to standard output.",
    },
)
def test(
    c: Context,
    k: str = "",
    trace: str | None = None,
    day_first: bool = False,
    month_first: bool = False,
    coverage: bool = False,
    sanitize: bool = False,
    json: bool = False,
) -> None:
    """Run the rack tests, and write reports/latest. Words after -- go to pytest."""
    from hil.events import TraceUsed
    from hil.plugin.in_process import folder_options, run_pytest
    from hil.report import Run

    current = command(c)
    args = (["-k", k] if k else []) + ["--coverage"] * coverage + ["--sanitize"] * sanitize
    if (current.folder / PROJECT_FILE).exists():
        tests = current.target.project.tests
        if not tests.exists():
            raise InputError(f"There is no {tests}. Set `tests` in {PROJECT_FILE} to their folder.")
        args += folder_options(tests)
        # A few chosen tests are done sooner than workers start, and `-s` and `--pdb` need none.
        if current.target.project.parallel and not (k or current.pytest_args):
            args += _worker_options()
    order = day_first if day_first or month_first else None
    if trace is not None:
        from hil.rack.trace import read_trace

        if not trace:
            raise InputError("--trace is empty. Name a file, or leave the option out.")
        read_trace(Path(trace), order)  # a bad file is refused before any test runs
        args.append(f"--readings={Path(trace).absolute()}")
        args += [] if order is None else ["--day-first" if order else "--month-first"]
    if Path.cwd() != current.folder:  # pytest is run in the project's folder
        args += [_absolute_if_a_path(word) for word in current.pytest_args]
    else:
        args += current.pytest_args
    if not current.reservation.flashed:
        current.reservation.check()
    if current.only_lists:
        with tempfile.TemporaryDirectory(prefix="motehil-") as scratch:
            run_pytest(
                current.reservation, Run.create(Path(scratch), command=[], project=Path()), args
            )
        return
    run = current.run
    if trace:
        with run.recorder("command") as record:
            path = Path(trace)
            record(TraceUsed(name=path.name, contents=path.read_bytes(), day_first=order))
    application = run_pytest(current.reservation, run, args, stdout_is_taken=json)
    with _uninterrupted():
        result, current.has_reported = run.finish(application.sections), True
    show(result, json)
    if result.exit_code:
        sys.exit(result.exit_code)


def _worker_options() -> list[str]:
    workers = min(len(os.sched_getaffinity(0)), MOST_WORKERS)
    return [f"--numprocesses={workers}", "--dist=worksteal"] * (workers > 1)


def _absolute_if_a_path(word: str) -> str:
    is_path = word and os.path.exists(word.partition("::")[0])  # noqa: PTH110 - any word at all
    return str(Path(word).absolute()) if is_path else word


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """A second Ctrl-C would lose the report of the run that the first one ended."""
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
