"""Lends the rack to each test, and fails the test for what it did not ask about."""

import pickle
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any
from unittest import SkipTest

import pytest

from hil.errors import BuildError, FirmwareError, InputError, MotehilError, RackError
from hil.events import ImageChosen, Stopped
from hil.firmware.image import Image
from hil.plugin import failures
from hil.plugin.application import Application
from hil.plugin.firmware import MarkedImages
from hil.plugin.measuring import Measure
from hil.plugin.recording import RecordingPlugin
from hil.rack.connection import SilentMoteError
from hil.rack.instruments import Instruments
from hil.rack.rack import Rack
from hil.rack.reservation import Reservation
from hil.rack.target import Target

HELD_RACK = pytest.StashKey[Reservation]()
"""Set where pytest runs inside a command that already holds the rack."""
_ENDINGS = (AssertionError, RackError, SkipTest, pytest.skip.Exception, pytest.fail.Exception)


class LendingPlugin:
    def __init__(self, config: pytest.Config, folder: Path, recording: RecordingPlugin) -> None:
        option = config.option
        self._config, self._recording = config, recording
        self._target = Target(folder, option.rack, option.image, option.only, option.wait)
        self._held = ExitStack()
        self._rack: Rack | None = None
        self._verify: Callable[[], None] = lambda: None
        self._measure: Measure | None = None
        self._advised: pytest.Item | None = None
        self._marked: MarkedImages | None = None
        self._instruments = Instruments(
            lambda event: recording.record(event), option.coverage, option.sanitize
        )

    @cached_property
    def _reservation(self) -> Reservation | MotehilError:
        record = self._recording.record
        try:
            reservation = self._config.stash.get(HELD_RACK, None) or self._open_reservation()
            _refuse_instruments(self._instruments, reservation)
        except MotehilError as error:
            record(Stopped(reason=str(error), exit_code=error.exit_code))
            return error
        application = self._recording.application.use(reservation.images.values())
        self._marked = MarkedImages(reservation.target)
        self._instruments.kept |= {image.digest for image in reservation.images.values()}
        reservation.bench.save_captures_in(self._recording.run.folder / "captures")
        with suppress(RackError):  # a full disk ends the run after this test
            reservation.describe(record, application.installed)
            for id, trouble in reservation.lost_motes.items():
                record(Stopped(reason=f"Mote {id} was set aside. {trouble}"))
        return reservation

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        """Workers test the command's own images. Their builds would race, and could differ."""
        held = self._config.stash.get(HELD_RACK, None)
        if held and node.gateway.spec.popen:
            node.workerinput["motehil_images"] = pickle.dumps(held.images)

    def _open_reservation(self) -> Reservation:
        """Boards are flashed only when their user says `flash`."""
        worker = getattr(self._config, "workerinput", {})
        if worker and self._target.is_physical:
            raise RackError("Workers cannot share a rack of boards. Run without -n.")
        if images := worker.get("motehil_images"):
            vars(self._target)["images"] = pickle.loads(images)  # as if it had built them
        reservation = self._held.enter_context(Reservation(self._target, private=bool(worker)))
        if self._target.is_physical:
            reservation.check()
        else:
            reservation.flash()
        return reservation

    @contextmanager
    def clean_rack(self, item: pytest.Item) -> Iterator[Rack]:
        __tracebackhide__ = True
        if isinstance(self._reservation, MotehilError):
            raise self._reservation
        seed, radio = item.get_closest_marker("seed"), item.get_closest_marker("radio")
        changes = seed.args[0] if seed else None, radio.kwargs if radio else {}
        accept, record = _accepted(item), self._recording.record
        own, application = self._own_images(item, self._reservation)
        with self._reservation.clean_rack(record, application.make_rack, *changes, own) as rack:
            self._rack, self._verify = rack, lambda: rack.verify(accept)
            try:
                yield rack
                self._verify()  # other fixtures may have used the rack as they were torn down
            finally:
                self._rack, self._verify, self._recording.now = None, lambda: None, rack.now

    def _own_images(
        self, item: pytest.Item, reservation: Reservation
    ) -> tuple[dict[int, Image], Application]:
        """Those that the test's mark gives it, and the application that goes with them."""
        assert self._marked
        recorded, application = reservation.recorded_images, self._recording.application
        own = recorded.get(item.nodeid) or recorded.get(item.name) or self._marked.of(item)
        if own:
            image = next(iter(own.values()))
            application = application.for_images({**reservation.images, **own}.values())
            self._instruments.keep(image, application.installed)
            self._recording.record(ImageChosen(name=image.name, digest=image.digest, motes=[*own]))
        return own, application

    def measure_for(self, rack: Rack) -> Measure:
        self._measure = Measure(rack, self._recording.record)
        return self._measure

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        reservation = self._reservation if "rack" in getattr(item, "fixturenames", ()) else None
        self._recording.now = (
            reservation.bench.next_test_time if isinstance(reservation, Reservation) else 0.0
        )
        self._measure = None
        with self._instruments.in_use():
            ran = yield
        if isinstance(reservation, MotehilError):
            item.session.shouldfail = "the rack could not be made ready"
        return ran

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        __tracebackhide__ = True
        try:
            yield
        except _ENDINGS as error:
            if isinstance(error, SilentMoteError):
                for mote in self._rack or ():
                    if mote.powered and mote.slot.debugger:
                        mote.probe()  # so that it is asked whether the firmware is to blame
            self._verify()  # a chip's misuse or a lost mote is the likelier cause
            raise
        else:
            self._verify()
        finally:
            for mote in self._rack or ():
                item.add_report_section("call", f"printf of mote {mote.id}", mote.printed)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """It comes after pytest's own, since neither a skip nor `xfail` excuses these."""
        report = yield
        error = call.excinfo and call.excinfo.value
        rack_trouble = vars(report)["rack_trouble"] = isinstance(error, RackError)
        texts = []
        if call.excinfo and isinstance(error, MotehilError) and (report.failed or rack_trouble):
            texts.append(failures.error_text(item, error))
        is_just_beginning = report.when == "setup" and report.passed
        if self._measure and not is_just_beginning and (broken := self._measure.take_failures()):
            texts = [*(texts or [report.longreprtext] * report.failed), *broken]
        if texts:
            report.outcome, report.longrepr = "failed", "\n".join(texts)
            vars(report).pop("wasxfail", None)
        if report.failed and not rack_trouble and not isinstance(error, InputError | BuildError):
            failures.add_to(report, self._diagnose(item, isinstance(error, FirmwareError)))
        return report

    def _diagnose(self, item: pytest.Item, blames_firmware: bool) -> list[str]:
        reservation = vars(self).get("_reservation")
        if not (isinstance(reservation, Reservation) and (self._rack or blames_firmware)):
            return []
        texts = self._rack.diagnose() if self._rack else []
        if _has_debugger(reservation) and not (self._instruments.sanitize or self._advised is item):
            self._advised = item
            run = self._recording.run
            texts.append(failures.sanitizer_advice(item, run, reservation.target.folder))
        return texts

    def pytest_sessionfinish(self) -> None:
        with self._held:
            if isinstance(reservation := vars(self).get("_reservation"), Reservation):
                for id, trouble in reservation.flash_back().items():
                    reason = f"Mote {id} still lacks its usual image. {trouble} Run `flash`."
                    self._recording.record(Stopped(reason=reason))


def _has_debugger(reservation: Reservation) -> bool:
    return any(slot.debugger for slot in reservation.bench.slots.values())


def _refuse_instruments(wanted: Instruments, reservation: Reservation) -> None:
    if (wanted.coverage or wanted.sanitize) and not _has_debugger(reservation):
        option = "--coverage" if wanted.coverage else "--sanitize"
        raise InputError(f"{option} needs an emulated rack. Name one with --rack.")


def _accepted(item: pytest.Item) -> list[str]:
    marks = list(item.iter_markers("accept"))
    texts = [text for mark in marks for text in mark.args]
    is_text = all(isinstance(text, str) and text.strip() for text in texts)
    if not is_text or any(mark.kwargs or not mark.args for mark in marks):
        raise InputError('`accept` takes words of the finding, as in `accept("RXFIFO")`.')
    return texts
