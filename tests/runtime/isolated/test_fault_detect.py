"""FaultDetect's limits, as docs/explanation/firmware.md gives them."""

import struct

import pytest

from hil.faultdetect.harness import WIRE
from tests.runtime.isolated.part import EALREADY, EBUSY, FAIL, SUCCESS

TACTL, TAR = 0x160, 0x170


@pytest.fixture
def root(isolate):
    part = isolate("RootP", {"Memory.get": 0x3000})
    part.frame = part.hold(bytes(WIRE.reading_frame()))
    return part


def passes(root, origin, number=0):
    root.answers |= {"CtpPacket.getOrigin": origin, "CtpPacket.getSequenceNumber": number}
    return bool(root.does("Readings.receive", 0, root.frame, len(bytes(WIRE.reading_frame()))))


def test_the_root_remembers_112_origins(root):
    origins = range(256, 256 + 112)
    assert all(passes(root, id) for id in origins) and not any(passes(root, id) for id in origins)
    assert [passes(root, id) for id in (0, 1, 258, 257, 0, 1, 259, 258)] == [1, 1, 0, 1, 0, 0, 0, 1]


def test_the_root_remembers_which_of_the_last_16_readings_it_has_passed_on(root):
    numbers = {
        250: 1,
        9: 1,
        250 + 256: 0,
        251: 1,
        249: 0,
        202: 0,
        201: 1,
        200: 1,
        217: 1,
        202 + 256: 1,
    }
    assert [passes(root, 9, number % 256) for number in numbers] == list(numbers.values())


def test_an_origin_sends_again_after_1_to_2_s_and_doubles_that_to_16_to_32(isolate):
    part = isolate("AlarmSenderP", {"Memory.get": 0x3000, "Random.rand16": 0xFFFF})
    frame = part.answers["Send.getPayload"] = part.hold(bytes(28))
    part.answers["Send.send"] = FAIL
    assert part.does("Uplink.put", bytes(WIRE.alarm()))[1:] == [("Timer.startOneShot", 1024)]
    part.answers["Send.send"] = SUCCESS
    for _ in range(2):
        part("Uplink.put", bytes(WIRE.alarm()))
        waits = [part.does("Send.sendDone", 0, SUCCESS)[0][1] for _ in range(6)]
        assert waits == [1024 * seconds - 1 for seconds in (2, 4, 8, 16, 32, 32)]
        assert part.does("Echo.returned", frame) == [("Timer.stop",)]
        assert [name for name, *_ in part.does("Send.sendDone", 0, SUCCESS)] == ["Send.send"]


def test_an_echo_is_tried_eight_times_down_one_of_16_trails(isolate):
    queue = "components new QueueC(echo_t, 2); Part.Queue -> QueueC;"
    part = isolate("AlarmEchoP", {"Random.rand16": 0xFFFF}, unwired="Queue", beside=queue)
    part.answers |= {"AMSend.getPayload": 0x3000, "AMSend.send": FAIL, "Acks.wasAcked": True}

    def frame(origin):
        return bytes(WIRE.alarm_frame(alarm={"origin": origin}))

    def echoed_to(origin):
        calls = part.does("Receive.receive", 0, frame(origin), len(frame(0)), only="AMPacket")
        return [call[2] for call in calls]

    for origin in (300, 301, 301, *range(302, 317)):
        part.answers["AMPacket.source"] = origin + 100
        assert part("Upward.forward", 0, frame(origin), 0)
    assert (echoed_to(300), echoed_to(301)) == ([], [401])
    assert [part.does("Pause.fired")[-1][1] for _ in range(7)] == [31] * 6 + [0]
    assert part.does("Pause.fired") == echoed_to(301) == []
    part("Echo.awaitOutbox")
    assert part.does("Echo.send", frame(9), 300, only="AMSend") == []
    assert len(part.does("OutboxEvents.emptied", only="AMSend")) == 1
    assert part.does("RadioBackoff.requestInitialBackoff", 0) == [
        ("RadioBackoff.setInitialBackoff", 0)
    ]


def test_the_sensor_rests_for_3_5_s_and_a_reading_has_14_bits(isolate):
    part = isolate("ThermometerP")
    read, skipped = [("Sht11.read",)], [("Read.readDone", SUCCESS, WIRE.READING_ABSENT)]
    for now, right in ((0, read), (3583, skipped), (3584, read), (3584 + 65_536, read)):
        part.answers["LocalTime.get"] = now
        assert part.does("Read.read") == right
    for value, result in ((0x3FFF, SUCCESS), (0x4000, FAIL)):
        assert part.does("Sht11.readDone", SUCCESS, value) == [("Read.readDone", result, value)]


def test_a_pause_of_the_radio_ends_even_if_the_radio_is_busy(isolate):
    stops = iter([EBUSY, EALREADY, SUCCESS])
    part = isolate("RadioPauseP", {"Timer.getNow": 99, "Radio.stop": lambda: next(stops)})
    assert part.does("PauseRadio.run", struct.pack(">BI", 0, 70_000), 0) == []
    assert part.does("OutboxEvents.emptied") == [
        *(("Routing.stop",), ("Timer.startOneShot", 70_000), ("Radio.stop",), ("Radio.stop",))
    ]
    assert part.does("OutboxEvents.emptied") == []
    assert part.does("RadioPause.until", 98, only="Timer") == [("Timer.startOneShot", 0)]
    ended = [("Routing.start",), ("RadioPause.ended",)]
    for result, then in ((EBUSY, [("Timer.startOneShot", 1)]), (EALREADY, ended), (SUCCESS, [])):
        part.answers["Radio.start"] = result
        assert part.does("Timer.fired") == [("Radio.start",), *then]


def test_a_radio_that_fails_to_start_is_started_again(isolate):
    part = isolate("NetworkP")
    assert part.does("Radio.startDone", FAIL) == [("Radio.start",)]


def test_a_sample_is_refused_while_the_detector_is_at_work(isolate):
    part = isolate("JudgeP")

    def submit():
        return part("Judge.submit", bytes(WIRE.pace()), 0, bytes(WIRE.observation()))

    assert (submit(), submit(), part("Judge.isBusy"), part("Judge.step")) == (SUCCESS, EBUSY, 1, 1)
    part("Judge.restart", 5, 300)
    part.answers["Detector.judge"] = FAIL
    assert (part("Judge.step"), submit(), part("Judge.isBusy")) == (0, FAIL, False)


def test_the_boot_stamp_depends_on_the_dcos_count_at_boot_and_at_its_first_use(isolate):
    """Timer_A is stopped, so that the test can set its count."""

    def stamp(*counts):
        part = isolate("BootStampP")
        part.set_register(TACTL, 0), part.set_register(TAR, counts[0])
        part("Init.init")
        part.set_register(TAR, counts[1])
        first = part("Get.get")
        part.set_register(TAR, 999)
        assert part("Get.get") == first
        return first

    counts = [(0, 0), (0, 7), (1, 0), (0x4000, 0), (0, 0x100)]
    assert len({stamp(*each) for each in counts}) == len(counts)


def test_the_root_echoes_a_change_only_once_the_outbox_has_taken_it(root):
    root.answers |= {"CtpPacket.getThl": 3, "AMPacket.source": 300}
    size = len(bytes(WIRE.alarm_frame()))
    frame = root.hold(bytes(size))

    def heard(number, boot=300, length=size):
        root.board.program(frame, bytes(WIRE.alarm_frame(boot=boot, number=number)))
        root.took()
        assert root("Alarms.receive", 999, frame, length) == 999
        return [name for name, *_ in root.took()]

    root.answers["Outbox.put"] = FAIL
    assert (heard(0, length=size - 1), heard(0)) == ([], ["Outbox.put"])
    root.answers["Outbox.put"] = SUCCESS
    new, copy = ["Outbox.put", "Echo.awaitOutbox", "Echo.send"], ["Echo.send"]
    assert heard(0) == new and root.byte(frame) == 3
    assert [heard(0), heard(256 - 64), heard(256 - 65)] == [copy, copy, new]
    assert [heard(256 - 65, boot) for boot in (300, 300 - 256)] == [copy, new]
