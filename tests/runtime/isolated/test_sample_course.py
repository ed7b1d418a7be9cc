"""FaultDetect from a sample's reading to its alarm, and the commands that steer it."""

import pytest

from hil.faultdetect.harness import WIRE
from tests.runtime.isolated.part import EINVAL, FAIL, SUCCESS

ID, ABSENT, FAILED = 300, 0xFFFF, 0xFFFE


def keeps(part, name, size):
    """What the stub's first argument points to, at each call."""
    kept = []
    part.answers[name] = lambda at, *_: kept.append(part.board.peek(at, size))
    return kept


def paced(part, due=0, **pace):
    data = bytes(WIRE.pace(**pace))
    part.answers["Sampler.pace"] = lambda at: part.board.program(at, data) or due


@pytest.fixture
def app(isolate):
    part = isolate("FaultDetectP", {"BootStamp.get": 999, "Health.get": 2}, id=ID)
    paced(part, 70_000, run=1, sample=70_001)
    return part


def test_sampling_begins_5_s_after_boot_and_the_root_takes_no_reading(app):
    app.answers |= {"LocalTime.get": 70_000, "IsRoot.get": True}
    assert app.does("Boot.booted") == [
        ("Judge.restart", 9, 111),
        ("Sampler.start", 0, 0, 70_000 + 5 * 1024, 30 * 1024),
    ]
    assert app.does("Sampler.due") == app.does("Turns.ended") == []


@pytest.mark.parametrize(
    ("refusal", "done", "reading"),
    [
        (SUCCESS, (SUCCESS, 6000), 6000),
        (SUCCESS, (FAIL, 6000), FAILED),
        (FAIL, None, FAILED),
        (SUCCESS, (SUCCESS, ABSENT), ABSENT),
        (SUCCESS, None, ABSENT),
    ],
)
def test_each_sample_is_judged_once_and_offered_if_there_was_a_reading(app, refusal, done, reading):
    seen, app.answers["Read.read"] = [], refusal
    app.answers["Neighbours.report"] = lambda at: (
        seen.append(app.board.peek(at, 3)) or app.board.program(at + 2, b"\1")
    )
    for forgets in (1, 0):
        app("Sampler.due"), done and app("Read.readDone", *done)
        assert [name for name, *_ in app.took()] == [
            *["Neighbours.forget"] * forgets,
            *("Neighbours.begin", "Read.read"),
            *["Turns.ready"] * (reading != ABSENT),
        ]
        assert [call[2] for call in app.does("Turns.ended", only="Judge")] == [70_000]
        assert app.does("Read.readDone", SUCCESS, 1) == app.does("Turns.ended") == []
    assert seen == [reading.to_bytes(2) + b"\0"] * 2


@pytest.mark.parametrize(("run", "sample"), [(1, 70_001), (2, 70_001), (1, 70_001 + 65_536)])
def test_a_reading_is_sent_and_judged_only_while_its_sample_is_current(app, run, sample):
    frame = WIRE.reading_frame(
        reading={"origin": ID, "pace": {"run": 1, "sample": 70_001}, "reading": 600, "health": 2},
        boot=999,
    )
    sent, current = keeps(app, "Readings.put", len(bytes(frame))), (run, sample) == (1, 70_001)
    app("Sampler.due"), app("Read.readDone", SUCCESS, 600)
    paced(app, run=run, sample=sample)
    assert len(app.does("Turns.mine", only="Sharing")) == current
    assert sent == [bytes(frame)] * current
    assert len(app.does("Turns.ended", only="Judge")) == current


def test_a_change_goes_to_the_root_with_its_records_figures(app):
    common = {"run": 3, "sample": 70_000}
    judgement = {"prediction": 7000, "change": 2, "fault_type": 5}
    alarm = bytes(WIRE.alarm(origin=ID, reading=6000, **common, **judgement))
    sent = keeps(app, "Alarms.put", len(alarm))
    for change in (0, 2):
        record = WIRE.sample_record(
            **common, observation={"reading": 6000}, judgement=judgement | {"change": change}
        )
        app("Judge.judged", bytes(record))
    assert sent == [alarm]


def test_a_neighbour_is_overheard_in_all_three_ways_but_the_motes_own_reading_is_not(isolate):
    part = isolate("OverhearP", {"AMPacket.source": 301, "CC2420Packet.getRssi": -40}, id=ID)
    size = len(bytes(WIRE.reading_frame()))
    for way, result in (("Snoop.receive", 999), ("Sharing.heard", None), ("Intercept.forward", 1)):
        for origin, length, direct in (
            *((301, size, [True]), (301 - 256, size, [False]), (ID, size, [])),
            *((301, size - 1, []), (301, size + 1, [])),
        ):
            frame = part.hold(bytes(WIRE.reading_frame(reading={"origin": origin})))
            assert part(way, 999, frame, length, settle=0) == result
            assert part.took() == [("Overhear.heard", frame, each, -40) for each in direct]


def test_a_full_uplink_drops_its_oldest_and_keeps_what_was_refused(isolate):
    queue = "components new QueueC(uint16_t, 2); Part.Queue -> QueueC;"
    part, sent = isolate("new UplinkP(uint16_t)", unwired="Queue", beside=queue), []
    payload = part.answers["Send.getPayload"] = part.hold(bytes(2))
    part.answers["Send.send"] = FAIL
    for value in (1, 2):
        part("Uplink.put", bytes([value, 0]))
    assert not part("IsBusy.get")
    part.answers["Send.send"] = lambda *_: sent.append(part.word(payload))
    for value in (3, 4):
        part("Uplink.put", bytes([value, 0]))
    assert sent == [2] and part("IsBusy.get")
    for _ in range(3):
        part("Send.sendDone", 0, SUCCESS)
    assert sent == [2, 3, 4] and not part("IsBusy.get")


def test_frames_are_counted_by_kind_and_each_of_its_own_packets_once(isolate):
    part = isolate("FrameCountP", id=ID)
    alarm = part.answers["Packet.getPayload"] = part.hold(bytes(WIRE.alarm_frame()))
    routing, data, notice, call, relayed = 0x70, 0x71, 0x9D, 0x9F, 0xA3

    def counted(type, collection=0, number=0, origin=ID, thl=0, change=0, result=SUCCESS):
        part.board.program(alarm, bytes(WIRE.alarm_frame(number=change)))
        fields = {"Type": collection, "SequenceNumber": number, "Origin": origin, "Thl": thl}
        part.answers |= {f"CtpPacket.get{name}": value for name, value in fields.items()}
        part.board.program(counts := part("Get.get", settle=0), bytes(24))
        part("AMSend.sendDone", type, 0, result, settle=0)
        return part.board.peek(counts, 24)

    def one(*kinds):
        return bytes(WIRE.frame_counts(**dict.fromkeys(kinds, 1)))

    assert counted(routing, result=FAIL) == counted(relayed) == counted(call) == one()
    assert [counted(type) for type in (routing, notice, WIRE.AM_ALARM, 6)] == [
        *map(one, ("beacons", "notices", "alarms", "others"))
    ]
    reading, new = (data, WIRE.AM_READING), one("readings", "originated")
    assert [counted(*reading, number) for number in (255, 255, 0)] == [new, one("readings"), new]
    assert counted(*reading, 1, origin=ID - 256) == counted(*reading, 1, thl=1) == one("readings")
    assert [counted(data, WIRE.AM_ALARM, 5 + n, change=255) for n in range(2)] == [
        *(one("alarms", "originated"), one("alarms"))
    ]
    assert (counted(*reading, 0), counted(data, 6, thl=1)) == (one("readings"), one("others"))


def test_supplied_readings_are_forgotten_at_a_gap_a_step_back_or_another_run(isolate):
    part, base = isolate("SupplyP", {"Sensor.read": FAIL}), 70_000

    def supply(first, run=1):
        readings = [1000 + first + n for n in range(16)]
        order = WIRE.supply(run=run, first_sample=base + first, readings=readings)
        assert part("Supply.run", bytes(order), 0) == SUCCESS

    def holds(first, last, run=1):
        for sample in (first - 1, first, last, last + 1):
            paced(part, run=run, sample=base + sample)
            assert part("Read.read", settle=0.0005) == SUCCESS
        right = (ABSENT, 1000 + first, 1000 + last, ABSENT)
        return part.took("Read") == [("Read.readDone", SUCCESS, each) for each in right]

    paced(part, run=0)
    assert part("Read.read") == FAIL
    for first, span in (
        *((0, (0, 15)), (16, (0, 31)), (0, (0, 31)), (32, (0, 47)), (48, (0, 63))),
        *((49, (1, 64)), (66, (66, 81)), (65, (65, 80))),
    ):
        supply(first)
        assert holds(*span)
    supply(70, run=2)
    assert holds(70, 85, run=2)


def test_the_state_goes_in_parts_of_one_step_and_starts_again_after_a_sample(isolate):
    part = isolate("RecordP", {"Judge.step": 70_000, "CtpInfo.getParent": FAIL})
    words = list(range(300, 362))
    part.answers["Detector.state"] = part.hold(b"".join(n.to_bytes(2, "little") for n in words))
    parts = keeps(part, "Parts.put", 68)

    def offsets(total, times):
        parts.clear()
        part.answers["Detector.stateWords"] = total
        for _ in range(times):
            part("OutboxEvents.emptied")
        found, padded = [int.from_bytes(each[4:6]) for each in parts], words[:total] + [0] * 29
        assert parts == [
            bytes(WIRE.state_part(step=70_000, offset=at, total=total, words=padded[at : at + 30]))
            for at in found
        ]
        return found

    assert offsets(61, 1) == [] and part("ReadState.run", 0, 0) == SUCCESS
    assert offsets(61, 1) == [0]
    part.answers |= {"Judge.isBusy": True, "Detector.checksum": 999}
    assert offsets(61, 1) == []
    record = part.hold(blank := bytes(WIRE.sample_record()))
    for is_held in (False, True):
        part.answers |= {"Judge.isBusy": False, "Hold.keep": is_held}
        assert len(part.does("Judge.done", record, only="Records")) == (not is_held)
    filled = WIRE.sample_record(parent=0xFFFF, checksum=999)
    assert part.board.peek(record, len(blank)) == bytes(filled)
    assert offsets(61, 4) == [0, 30, 60]
    part("ReadState.run", 0, 0)
    assert offsets(60, 3) == [0, 30]


def test_quiet_mode_judges_each_row_when_it_is_due_and_reports_after_the_pause(isolate):
    part, first, period = isolate("QuietP", {"Timer.getNow": 1000}), 71_000, 80_000
    settings = {"learning": 300, "threshold": 400}
    order = part.hold(
        bytes(WIRE.go_quiet(run=5, rows=2, first_due=first, period=period, detector=settings))
    )
    rows = [{"observation": {"reading": 600 + row, "count": 7}} for row in range(2)]
    results = [{"judgement": {"prediction": 700 + row}, "checksum": 800 + row} for row in range(2)]
    records = [part.hold(bytes(WIRE.sample_record(**result))) for result in results]
    reported = keeps(part, "Records.put", len(bytes(WIRE.sample_record())))
    for number, row in enumerate(rows):
        assert part("LoadRow.run", bytes(WIRE.load_row(row=number, **row)), 0) == SUCCESS
    assert part("LoadRow.run", bytes(WIRE.load_row(observation={"count": 8})), 0) == EINVAL
    assert part.does("GoQuiet.run", order, 0) == [("Sampler.stop",), ("Judge.restart", 300, 400)]
    assert not part("Hold.keep", records[0]) and part.does("RadioPause.ended") == []
    assert part.does("OutboxEvents.emptied") == [
        ("Serial.stop",),
        ("RadioPause.until", first + 2 * period),
        ("Timer.startOneShot", first - 1000),
    ]
    assert part.does("GoQuiet.run", order, 0) == part.does("OutboxEvents.emptied") == []
    paces, part.answers["Timer.getNow"] = keeps(part, "Judge.submit", 5), first + period + 1
    for row, then in enumerate(([("Timer.startOneShot", 0)], [])):
        assert part.does("Timer.fired")[0][2] == first + row * period
        assert part("Hold.keep", records[row]) and part.took() == then
    assert paces == [b"\5\0\0\0\1", b"\5\0\0\0\2"]
    assert part.does("RadioPause.ended") == [("Serial.start",)]
    assert [len(part.does("OutboxEvents.emptied")) for _ in range(4)] == [1, 1, 0, 0]
    assert reported == [
        bytes(
            WIRE.sample_record(
                **{"run": 5, "sample": row + 1, "step": row + 1, "due": first + row * period},
                **{"parent": 0xFFFF, **settings, **rows[row], **results[row]},
            )
        )
        for row in range(2)
    ]


def test_a_start_that_the_host_repeats_does_not_begin_its_run_again(isolate):
    part, settings = isolate("ControlP"), {"learning": 300, "threshold": 400}
    times = {"skipped": 70_000, "first_due": 80_000, "period": 90_000}
    for run, begins in ((1, True), (1, False), (2, True)):
        order = WIRE.start(run=run, detector=settings, **times)
        assert part("Start.run", bytes(order), 0) == SUCCESS
        steps = [("Judge.restart", 300, 400), ("Sampler.start", run, *times.values())]
        assert part.took() == steps * begins
    assert part("Stop.run", 0, 0) == SUCCESS and part.took() == [("Sampler.stop",)]
