"""The numbers and layouts by which motes that were flashed earlier are still understood."""

import pytest

from hil import Messages
from hil.faultdetect.harness import WIRE
from hil.firmware.toolchain import NESC

FIRST_AM_TYPE = 0x9D
AM_TYPES = [
    "PACE_NOTICE",
    "PROBE",
    "RELAY_CALL",
    "REPLY",
    "IDENTIFY",
    "IDENTITY",
    "RELAYED",
    "INJECT",
    "READ_TIMES",
    "STATE_TIMES",
    "READ_CHECKSUM",
    "READ_ROUTE",
    "ROUTE",
    "READ_MEMORY",
    "MEMORY",
    "WRITE_MEMORY",
    "LINK_FAULT",
    "SNIFF",
    "SNIFFED",
    "READING",
    "ALARM",
    "ALARM_UPDATE",
    "START",
    "STOP",
    "SUPPLY",
    "SAMPLE_RECORD",
    "READ_STATE",
    "STATE_PART",
    "READ_STATUS",
    "STATUS",
    "LOAD_ROW",
    "GO_QUIET",
    "PAUSE_RADIO",
]
PACE = {"run": 1, "sample": 4, "period": 4, "age": 2}
SETTINGS = {"learning": 2, "threshold": 2}
COUNTS = dict.fromkeys(("beacons", "readings", "alarms", "others", "originated", "notices"), 4)
TIMES = "total mcu_active mcu_lpm1 mcu_lpm3 radio_listening radio_sending sensor_measuring"
READING = {"hops": 1, "origin": 2, "pace": PACE, "reading": 2, "health": 1}
ALARM = {"hops": 1, "origin": 2, "run": 1, "sample": 4, "reading": 2, "prediction": 2}
ALARM |= {"change": 1, "fault_type": 1}
RUN = {"first_due": 4, "period": 4, "detector": SETTINGS}
LAYOUTS = {
    "reading_frame": {"reading": READING, "boot": 2},
    "echo": {"frame": {"alarm": ALARM, "boot": 2, "number": 1}, "to": 2},
    "pace_notice": {"sender": {"listens_in": 4}, "in_turn": 1, "pace": PACE, "age_high": 2},
    "shared_reading": {"reading": 2, "health": 1},
    "reply": {"token": 1, "result": 1, "now": 4, "value": 4},
    "identity": {
        "id": 2,
        "image": [1] * 8,
        "site": {"root": 2, "channel": 1},
        "harness": 1,
        "booted": 1,
    },
    "start": {"token": 1, "run": 1, **RUN, "skipped": 4},
    "go_quiet": {"token": 1, "run": 1, "rows": 1, **RUN},
    "supply": {"token": 1, "run": 1, "first_sample": 4, "readings": [2] * 16},
    "state_part": {"step": 4, "offset": 2, "total": 2, "words": [2] * 30},
    "status": {"run": 1, "sample": 4, "parent": 2, "neighbour_count": 1, "neighbours": [2] * 16}
    | {"frames": COUNTS},
    "pause_radio": {"token": 1, "duration": 4},
    "inject": {"token": 1, "kind": 1, "first_sample": 4, "samples": 2, "amount": 4, "pivot": 2},
    "state_times": dict.fromkeys(TIMES.split(), 4),
    "sniffed_batch": {"sent": 4},
    "sniffed_frame": {"number": 2, "ended": 4, "size": 1, "offset": 1},
    "sample_record": {"run": 1, "sample": 4, "due": 4, "step": 4, **SETTINGS, "parent": 2},
}
"""The bytes of each field, in order. A record's other fields are the detector's."""


@pytest.fixture(scope="module")
def named():
    paths = ("command/AllCommands.h", "schedule/Schedule.h", "watch/Watch.h")
    headers = [WIRE, *(Messages(NESC / "lib" / path) for path in paths)]
    return lambda name: next(getattr(each, name) for each in headers if hasattr(each, name))


def filled(layout, data):
    """Values that use every byte of their fields, which are added to `data`."""
    if isinstance(layout, dict):
        return {name: filled(each, data) for name, each in layout.items()}
    if isinstance(layout, list):
        return [filled(each, data) for each in layout]
    data += range(len(data) + 1, len(data) + 1 + layout)
    return int.from_bytes(data[-layout:])


def test_am_types_and_the_kinds_of_fault_keep_their_numbers(named):
    assert [named(f"AM_{name}") - FIRST_AM_TYPE for name in AM_TYPES] == list(range(len(AM_TYPES)))
    assert named("AM_SHARED_READING") == 0xA7
    kinds = ("NOTHING", "OFFSET", "DRIFT", "GAIN", "NOISE", "STUCK", "DROPOUT")
    assert [named(f"INJECT_{kind}") for kind in kinds] == list(range(7))


@pytest.mark.parametrize("name", LAYOUTS)
def test_each_field_keeps_its_place_and_its_width(named, name):
    right = []
    message = bytes(named(name)(**filled(LAYOUTS[name], right)))
    assert list(message[: len(right)] if name == "sample_record" else message) == right
