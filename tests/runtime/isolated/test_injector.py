"""The injector's commands, and readings that it must leave as they are."""

import pytest

from hil.faultdetect.harness import WIRE
from tests.runtime.isolated.part import EINVAL, FAIL, SUCCESS

NOW, CEILING = 70_000, 1000


@pytest.fixture
def injector(isolate):
    return isolate(f"new FaultInjectorP({CEILING})", {"Sample.get": NOW})


def inject(part, kind, **fields):
    """The result, and the first sample."""
    value = part.hold(bytes(4))
    result = part("Inject.run", bytes(WIRE.inject(kind=kind, **fields)), value)
    return result, int.from_bytes(part.board.peek(value, 4), "little")


def read(part, *done, meanwhile=lambda: None):
    part.answers["Sample.get"] += 1
    part("Read.read"), meanwhile()
    return part.does("Sensor.readDone", *done)[0][1:]


def test_a_fault_begins_no_sooner_than_the_next_sample_and_a_repeat_changes_nothing(injector):
    assert inject(injector, WIRE.INJECT_DROPOUT + 1) == (EINVAL, 0)
    assert inject(injector, WIRE.INJECT_OFFSET, first_sample=NOW) == (EINVAL, 0)
    for first_sample in (NOW + 1, 0):
        injector.answers["Sample.get"] = NOW
        drift = {"amount": 256, "first_sample": first_sample}
        for reading in (501, 502):
            assert inject(injector, WIRE.INJECT_DRIFT, **drift) == (SUCCESS, NOW + 1)
            assert read(injector, SUCCESS, 500) == (SUCCESS, reading)


def test_a_read_keeps_its_fault_and_an_unsound_reading_is_not_spoilt(injector):
    def drop_out():
        inject(injector, WIRE.INJECT_DROPOUT)

    inject(injector, WIRE.INJECT_OFFSET, amount=-300 * 256)
    for unsound in ((FAIL, 500), (SUCCESS, CEILING + 1)):
        assert read(injector, *unsound) == unsound
    assert read(injector, SUCCESS, CEILING, meanwhile=drop_out) == (SUCCESS, 700)
    assert read(injector, SUCCESS, 500) == (FAIL, 0)
