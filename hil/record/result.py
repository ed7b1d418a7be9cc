"""What a run record says, sorted by test."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec

from hil.errors import INTERRUPTED, FirmwareError, InputError, RackError
from hil.events import (
    Event,
    Flashed,
    ImageKept,
    ImageUsed,
    Measured,
    NightJudged,
    NightPlanned,
    RackOpened,
    Resumed,
    Stopped,
    TestFinished,
    TestsChosen,
    TestStarted,
)
from hil.record.parts import CutShortError, DamagedError, read_part
from hil.wording import describe, first_line, plural

Kind = TypeVar("Kind", bound=Event)
Outcome = Literal["passed", "failed", "error", "skipped"]
OF_THE_RUN = (
    RackOpened,
    ImageUsed,
    ImageKept,
    Flashed,
    Stopped,
    NightPlanned,
    NightJudged,
    Resumed,
    TestsChosen,
)


class Header(msgspec.Struct, frozen=True, kw_only=True):
    """run.json: all that differs between two runs of one emulated test, but for wall times."""

    format: int
    motehil: str
    started: datetime
    command: list[str]
    kind: str = "test"
    commit: str | None = None
    dirty: bool = False
    checkout: bool = False
    """Whether the project is run with ./invoke."""


class Events:
    def __init__(self) -> None:
        self._by_kind: dict[type[Event], list[Any]] = defaultdict(list)

    def add(self, event: Event) -> None:
        self._by_kind[type(event)].append(event)

    def of(self, kind: type[Kind]) -> list[Kind]:
        return self._by_kind.get(kind, [])


class Case(Events):
    """One test, with the events that came while it ran."""

    def __init__(self, started: TestStarted) -> None:
        super().__init__()
        self.name = started.test
        self.node_id = started.node_id or started.test
        self.started = started
        self.finished = False
        self.end = TestFinished(
            test=started.test,
            time=started.time,
            outcome="error",
            wall_seconds=0,
            message="The run stopped before this test finished.",
            rack_trouble=True,
        )

    def finish(self, end: TestFinished) -> None:
        """A test that broke a limit has failed, whatever else it did."""
        broken = [each.name for each in self.of(Measured) if not each.passed]
        if broken and end.outcome in ("passed", "skipped"):
            message = f"{broken[0]} is outside its limits."
            end = msgspec.structs.replace(end, outcome="failed", message=message)
        self.end, self.finished = end, True

    @property
    def outcome(self) -> Outcome:
        return self.end.outcome

    @property
    def went_wrong(self) -> bool:
        return self.outcome in ("failed", "error")

    @property
    def is_settled(self) -> bool:
        """Whether a resumed night has no reason to run it again."""
        return not self.end.rack_trouble and self.outcome != "skipped"

    @property
    def seconds(self) -> float:
        """On the rack's clock."""
        return max(self.end.time - self.started.time, 0)


@dataclass
class Result:
    """All that a run's record holds, as `Run.read` and the report's hook give it.

    Attributes:
        folder: The run's folder.
        cases: Its tests. Each has a `name`, an `outcome`, and `of` for its own events.
    """

    folder: Path
    header: Header
    cases: list[Case] = field(default_factory=list)
    outside: Events = field(default_factory=Events)
    """What came between tests."""
    damage: list[DamagedError] = field(default_factory=list)
    unwritten: list[str] = field(default_factory=list)
    """Why the reports are not all there."""

    @classmethod
    def read(
        cls, folder: Path, header: Header, parts: Iterable[Path], serial: bool | Container[str]
    ) -> "Result":
        result = cls(folder, header)
        outside: dict[str, list[Event]] = {}
        damage = {}
        for part in parts:
            try:
                result._take(read_part(part, serial), outside.setdefault(part.name, []))
            except DamagedError as error:
                damage[part.name] = error
        resumptions = (e for events in outside.values() for e in events if isinstance(e, Resumed))
        forgiven = {name for resumed in resumptions for name in resumed.parts}
        result.damage = [
            error
            for name, error in damage.items()
            if not (name in forgiven and isinstance(error, CutShortError))
        ]
        for name, events in outside.items():
            for event in events:
                if not (name in forgiven and _ends_an_attempt(event)):
                    result.outside.add(event)
        if forgiven:
            # A case that was run again counts once, by its last go that settled it.
            ranked = sorted(result.cases, key=lambda case: case.is_settled)
            result.cases = list({case.node_id: case for case in ranked}.values())
        if result.plan:
            places = {case.name: place for place, case in enumerate(result.plan.cases)}
            result.cases.sort(key=lambda case: places.get(case.name, -1))
        elif len(chosen := result.outside.of(TestsChosen)) > 1:  # one from each worker
            places = {id: place for place, id in enumerate(chosen[0].node_ids)}
            result.cases.sort(key=lambda case: places.get(case.node_id, len(places)))
        return result

    def _take(self, events: Iterator[Event], outside: list[Event]) -> None:
        case = None
        for event in events:
            if type(event) is TestStarted:
                self.cases.append(case := Case(event))
            elif type(event) is TestFinished:
                if case is None:
                    self.cases.append(case := Case(TestStarted(test=event.test, time=event.time)))
                case.finish(event)
                case = None
            elif case is None or type(event) in OF_THE_RUN:
                outside.append(event)
            else:
                case.add(event)

    @property
    def name(self) -> str:
        """The name of the run's folder, which is the time at which it started."""
        return self.folder.name

    def of(self, kind: type[Kind]) -> list[Kind]:
        """Returns the run's events of one class of `hil.events`, such as `Measured`."""
        return [event for each in (self.outside, *self.cases) for event in each.of(kind)]

    @property
    def rack(self) -> RackOpened | None:
        return next(iter(self.outside.of(RackOpened)), None)

    @property
    def plan(self) -> NightPlanned | None:
        return next(iter(self.outside.of(NightPlanned)), None)

    @property
    def judgement(self) -> NightJudged | None:
        return next(iter(self.outside.of(NightJudged)), None)

    @cached_property
    def images(self) -> list[ImageUsed]:
        """Each once, the one on the most motes first."""
        images = {image.digest: image for image in self.outside.of(ImageUsed)}
        return sorted(images.values(), key=lambda image: -len(image.motes))

    @property
    def measurements(self) -> list[tuple[str, Measured]]:
        """Each `Measured` event, in a pair after its test's name."""
        found = [(case.name, each) for case in self.cases for each in case.of(Measured)]
        return [("", each) for each in self.outside.of(Measured)] + found

    def count(self, outcome: Outcome) -> int:
        """Returns how many tests ended in that way, such as `"failed"`."""
        return sum(case.outcome == outcome for case in self.cases)

    @property
    def tally(self) -> str:
        errors = "error" if self.count("error") == 1 else "errors"
        words: dict[Outcome, str] = {
            "failed": "failed",
            "error": errors,
            "passed": "passed",
            "skipped": "skipped",
        }
        counts = [f"{self.count(key)} {word}" for key, word in words.items() if self.count(key)]
        tally = ", ".join(counts) or "no tests ran"
        return (
            f"{plural(len(self.regressions), 'regression')}; {tally}" if self.regressions else tally
        )

    @property
    def trouble(self) -> list[str]:
        """What keeps the run from passing, outside any test."""
        return list(self._trouble_codes())

    def _trouble_codes(self) -> dict[str, int]:
        """Each reason, with the exit code that it calls for."""
        reasons = [
            f"Mote {each.mote} was not flashed: {each.detail}"
            for each in self.outside.of(Flashed)
            if each.outcome == "failed"
        ]
        stops = {stop.reason: stop.exit_code for stop in self.outside.of(Stopped)}
        found = dict.fromkeys(reasons, RackError.exit_code) | stops
        reasons = self.judgement.shortfalls if self.judgement else []
        if self.is_damaged or INTERRUPTED not in stops.values():  # Ctrl-C cuts workers short too
            reasons = [*map(str, self.damage), *reasons]
        found |= dict.fromkeys(reasons + self.unwritten[:1], RackError.exit_code)
        for each in self.outside.of(Measured):
            if not each.passed:
                found[f"{each.name} is outside its limits."] = FirmwareError.exit_code
        failed = any(case.went_wrong for case in self.cases)
        if left := self.not_run:
            reason = f"{plural(len(left), 'chosen test')} did not run, the first being {left[0]}."
            found[reason] = FirmwareError.exit_code if failed else InputError.exit_code
        if found or failed:
            return found
        if not self.cases:
            return {"No test ran.": InputError.exit_code}
        if not self.count("passed"):
            why = first_line(self.cases[0].end.message)
            reason = f"Every test was skipped, so nothing was tested. The first reason: {why}"
            return {reason: InputError.exit_code}
        if self.is_unfinished_night:
            return {"The night ended before it was judged.": RackError.exit_code}
        return {}

    @property
    def not_run(self) -> list[str]:
        """The node ids of tests that were chosen, and never started."""
        started = {case.node_id for case in self.cases}
        chosen = (id for each in self.outside.of(TestsChosen) for id in each.node_ids)
        return [id for id in dict.fromkeys(chosen) if id not in started]

    @cached_property
    def regressions(self) -> list[tuple[str, str]]:
        """A night's figures that got worse and its broken budgets, each with a replay command."""
        if self.judgement is None:
            return []
        found = [(describe(c), c.test) for c in self.judgement.changes if c.status == "worse"]
        found += [(breach.description, breach.test) for breach in self.judgement.broken_budgets]
        commands = {
            case.node_id: self.replay_command(case)
            for case in self.cases
            if any(case.node_id == test for _, test in found)
        }
        return [(description, commands.get(test, "")) for description, test in found]

    @property
    def is_unfinished_night(self) -> bool:
        return self.header.kind == "night" and self.judgement is None and bool(self.cases)

    @property
    def is_damaged(self) -> bool:
        return not all(isinstance(error, CutShortError) for error in self.damage)

    @property
    def exit_code(self) -> int:
        """The run's exit code. Rack trouble comes first, since it puts all else in doubt."""
        codes = list(self._trouble_codes().values())
        for case in self.cases:
            if case.end.rack_trouble:
                codes.append(RackError.exit_code)
            elif case.went_wrong:
                codes.append(FirmwareError.exit_code)
        if self.regressions:
            codes.append(FirmwareError.exit_code)
        return max(codes, default=0)

    @property
    def figures_are_sound(self) -> bool:
        """Whether nothing but the firmware went wrong while the figures were taken."""
        late = {stop.reason for stop in self.outside.of(Stopped) if stop.after_verdict}
        codes = [code for reason, code in self._trouble_codes().items() if reason not in late]
        in_doubt = any(case.end.rack_trouble for case in self.cases)
        return not in_doubt and max(codes, default=0) <= FirmwareError.exit_code

    @property
    def verdict(self) -> str:
        """The exit code in words: passed, failed, rack trouble or stopped."""
        return verdict_of(self.exit_code)

    @cached_property
    def _named(self) -> Counter[str]:
        return Counter(case.name for case in self.cases)

    def replay_command(self, case: Case) -> str:
        """To be typed in the project's folder. A replay has none: it was just typed."""
        if self.header.kind == "replay":
            return ""
        program = "./invoke" if self.header.checkout else "motehil"
        return shlex.join([program, "replay", self.name, "--test", self.unique_name(case)])

    def unique_name(self, case: Case) -> str:
        """Its name, or its node id if another test has that name."""
        return case.name if self._named[case.name] == 1 else case.node_id


def verdict_of(exit_code: int) -> str:
    return {0: "passed", 1: "failed", 3: "rack trouble"}.get(exit_code, "stopped")


def _ends_an_attempt(event: Event) -> bool:
    failed_flash = isinstance(event, Flashed) and event.outcome == "failed"
    return failed_flash or isinstance(event, Stopped | NightJudged | TestsChosen)
