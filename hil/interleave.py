"""Runs coroutines side by side in one thread, on a rack's clock, which may be virtual."""

from collections.abc import Callable, Coroutine, Generator, Mapping
from types import coroutine
from typing import Any, TypeVar, cast

from hil.bench.protocols import Clock
from hil.errors import MotehilError

Key = TypeVar("Key")
Result = TypeVar("Result")
Job = Coroutine[Any, Any, Result]


def poll(clock: Clock, ready: Callable[[], Result | None], seconds: float) -> Job[Result | None]:
    """The first answer of `ready` that is not None, or None once the time is up."""
    return cast("Job[Result | None]", _poll(clock, ready, seconds))


@coroutine
def _poll(clock: Clock, ready: Callable[[], object], seconds: float) -> Generator[float, None, Any]:
    deadline = clock.now() + seconds
    while (result := ready()) is None and clock.now() < deadline:
        yield deadline
    return result


async def sleep(clock: Clock, seconds: float) -> None:
    await poll(clock, lambda: None, seconds)


def run_together(
    wait: Callable[[float], None], jobs: Mapping[Key, Job[Result]]
) -> dict[Key, Result | MotehilError]:
    """Each job's result or error: one that fails does not stop the others.

    `wait` is `Clock.wait`, or something that calls it and then drains the ports.
    """
    outcomes: dict[Key, Result | MotehilError] = {}
    running = dict(jobs)
    try:
        while running:
            deadlines = []
            for key, job in list(running.items()):
                try:
                    deadlines.append(job.send(None))
                    continue
                except StopIteration as finished:
                    outcomes[key] = finished.value
                except MotehilError as error:
                    outcomes[key] = error
                del running[key]
            if deadlines:
                wait(min(deadlines))
    finally:
        for job in running.values():
            job.close()
    return {key: outcomes[key] for key in jobs}
