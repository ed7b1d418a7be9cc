"""The layers between the CC2420 and Active Messages (TEPs 105, 126 and 127)."""

import struct

import pytest

from tests.runtime.isolated.part import EALREADY, EBUSY, EOFF, ERETRY, ESIZE, FAIL, SUCCESS

ME, BROADCAST, DATA, ACK_REQUEST, METADATA = 300, 0xFFFF, 0x8841, 0x20, 12 + 28
ACK_FLAG = METADATA + 3


def frame(fcf=DATA, dsn=0, pan=0x22, dest=ME, src=9, type=6, length=13):
    return struct.pack("<BHBHHHBB", length, fcf, dsn, pan, dest, src, 0x3F, type) + bytes(48)


def alarm(part):
    return part.does("Alarm.fired")


@pytest.fixture
def csma(isolate):
    answers = {"amAddress": ME, "Random.rand16": 0xFFFF, "Settings.channel": 15}
    answers |= dict.fromkeys(("Chip.transmit", "Settings.acknowledges"), True)
    part = isolate("CsmaP", answers | {"Settings.admits": lambda _, addressed: addressed})
    assert part("Init.init") == SUCCESS
    assert (part("SplitControl.stop"), part("Frames.mayTake")) == (EALREADY, EOFF)
    assert part.does("SplitControl.start") == [("Chip.powerOn",), ("Alarm.start", 33)]
    assert (part("SplitControl.start"), part("SplitControl.stop")) == (SUCCESS, EBUSY)
    assert alarm(part) == [("Chip.startOscillator",), ("Alarm.start", 33)]
    assert not part("Turn.isPowered")
    return part


@pytest.fixture
def radio(csma):
    csma.answers["Chip.configure"] = True
    assert alarm(csma) == [("Chip.listen", 15), ("SplitControl.startDone", SUCCESS)]
    assert csma("Turn.isPowered") and csma("SplitControl.start") == EALREADY
    return csma


def receive(part, *frames):
    """How many are delivered, and how many acknowledged."""
    waiting, delivered, acknowledged = list(frames), [], []
    part.answers |= {
        "Chip.hasFrame": lambda: bool(waiting),
        "Chip.readFrame": lambda at: part.board.program(at, waiting.pop(0)[:12]) or True,
        "Chip.acknowledge": lambda: acknowledged.append(True),
        "Frames.received": lambda at: delivered.append(at) or at,
    }
    part.took()
    part("Fifop.fired")
    return len(delivered), len(acknowledged)


def test_a_chip_whose_oscillator_never_starts_is_given_up_after_100_tries(csma):
    assert [alarm(csma) for _ in range(99)] == [[("Alarm.start", 33)]] * 99
    assert alarm(csma) == [("Alarm.stop",), ("Chip.powerOff",), ("SplitControl.startDone", FAIL)]


def test_a_frame_backs_off_for_a_busy_channel_and_is_given_up_after_100_tries(radio):
    packet = radio.hold(frame())
    radio.answers["Chip.transmit"] = False
    assert radio.does("Frames.send", packet) == [
        *((name, packet) for name in ("Chip.load", "Stamps.loaded", "Backoff.requestCca")),
        ("Backoff.requestInitialBackoff", packet),
        ("Alarm.start", 8 + 255),
        ("Turn.offered",),
    ]
    assert radio("Frames.mayTake") == EBUSY
    again = [("Backoff.requestCongestionBackoff", packet), ("Alarm.start", 263)]
    assert [alarm(radio) for _ in range(99)] == [again] * 99
    assert alarm(radio) == [("Alarm.stop",), ("Frames.sent", packet, ERETRY)]
    assert radio("Frames.mayTake") == SUCCESS


def test_only_its_own_acknowledgement_ends_a_frames_wait(radio):
    packet = radio.hold(frame(DATA | ACK_REQUEST, length=40))
    radio("Frames.send", packet)
    number = radio.byte(packet + 3)
    receive(radio, frame(2, number))
    assert alarm(radio) == [("Alarm.start", 13 + 42 + 128), ("Stamps.transmitting", packet)]
    assert receive(radio, frame(2, number ^ 1)) == (0, 0) and not radio.byte(packet + ACK_FLAG)
    assert alarm(radio)[-1] == ("Frames.sent", packet, SUCCESS)
    copy = radio.does("Frames.repeat", packet, True, only=("Chip", "Alarm"))
    assert copy == [("Alarm.start", 8 + 31)] and radio.byte(packet + 3) == number
    assert alarm(radio)[0] == ("Alarm.start", 13 + 42 + 56)
    alarm(radio), radio("Frames.repeat", packet, True)
    receive(radio, frame(2, number))
    assert (
        radio.took()[-1] == ("Frames.sent", packet, SUCCESS) and radio.byte(packet + ACK_FLAG) == 1
    )
    radio("Frames.send", packet)
    assert (radio.byte(packet + 3), radio.byte(packet + ACK_FLAG)) == ((number + 1) % 256, 0)


def test_a_stop_and_a_new_channel_wait_for_the_frame_that_is_on_the_air(radio):
    packet = radio.hold(frame())
    radio("Frames.send", packet)
    assert alarm(radio)[0] == ("Alarm.start", 13 + 13)
    assert [radio(f"SplitControl.{each}") for each in ("stop", "stop", "start")] == [0, 0, EBUSY]
    assert radio.does("Settings.changed") == [("Turn.offered",)] and radio("Frames.mayTake") == EOFF
    radio.answers["Chip.isTransmitting"] = True
    assert [alarm(radio) for _ in range(99)] == [[("Alarm.start", 8)]] * 99
    assert [name for name, *_ in alarm(radio)] == [
        *("Alarm.stop", "Chip.listen", "Alarm.stop", "Chip.powerOff"),
        *("Frames.sent", "Settings.applied", "SplitControl.stopDone"),
    ]


def test_a_frame_is_acknowledged_only_if_it_is_for_this_mote_and_has_room(radio):
    asks = DATA | ACK_REQUEST
    assert receive(radio, frame(), frame(asks, dest=BROADCAST)) == (2, 0)
    assert len(radio.took("Stamps.received")) == 2
    assert receive(radio, frame(asks, dest=ME - 256), frame(asks | 8), frame(length=12)) == (0, 0)
    assert receive(radio, *[frame(asks)] * 5) == (3, 3)
    radio("CollectionIsFull.set", True)
    assert receive(radio, frame(asks, type=0x71)) == (0, 0)
    assert receive(radio, frame(asks), frame(dest=BROADCAST, type=0x71)) == (2, 1)
    radio.answers["Settings.acknowledges"] = False
    assert receive(radio, frame(asks)) == (1, 0)
    assert (radio("Turn.hold"), radio("Turn.hold")) == (True, False)
    assert receive(radio, frame()) == (0, 0)
    assert len(radio.does("Turn.release", only="Stamps")) == 1
    assert radio.does("Turn.request") == [("Turn.offered",)]


@pytest.mark.parametrize("defined", [False, True])
def test_the_chips_settings_start_from_the_builds_defines(isolate, defined):
    names = "NO_ADDRESS_RECOGNITION HW_ADDRESS_RECOGNITION NO_ACKNOWLEDGEMENTS HW_ACKNOWLEDGEMENTS"
    part = isolate("CC2420ControlP", **{f"CC2420_{name}": defined for name in names.split()})
    queries = (
        "AddressRecognitionEnabled HwAddressRecognitionDefault AutoAckEnabled HwAutoAckDefault"
    )
    assert [part(f"Config.is{name}") for name in queries.split()] == [not defined, defined] * 2
    part("Config.setAddressRecognition", True, True), part("Config.setAutoAck", False, not defined)
    assert [part(f"Config.is{name}") for name in queries.split()] == [1, 1, 0, not defined]
    part("Config.setPanAddr", 0x1234)
    for pan, addressed, admitted in ((0x1234, 1, 1), (0xFFFF, 1, 1), (0x34, 1, 0), (0x1234, 0, 0)):
        assert part("Settings.admits", frame(pan=pan), addressed) == admitted
    channels = [
        (part("Config.setChannel", n), part("Config.getChannel"))[1] for n in (11, 10, 26, 27)
    ]
    assert channels == [11, 11, 26, 26] and part("Config.getPanAddr") == 0x1234
    assert part.does("Config.setShortAddr", 300) == [("setAmAddress", 300)]


def test_a_copy_is_dropped_for_4_s_and_an_interval_from_each_of_four_senders(isolate):
    passed = []
    answers = {"Lpl.getLocalWakeupInterval": 65_000, "Frames.received": passed.append}
    part = isolate("UniqueFramesP", answers)
    packet = part.hold(frame())

    def is_new(src, dsn=0, after=0):
        part.answers["Time.get"] = part.answers.get("Time.get", 0) + after
        part.board.program(packet, frame(src=src, dsn=dsn))
        passed.clear(), part("Below.received", packet)
        return bool(passed)

    assert [is_new(src) for src in (0, 256, 2, 3, 0, 256, 2, 3, 4, 256, 0)] == [1] * 4 + [0] * 4 + [
        1,
        0,
        1,
    ]
    assert [is_new(0, 1, after) for after in (0, 69_096, 69_097)] == [True, False, True]


def test_a_packet_link_retries_after_its_delay_and_tells_how_often(isolate):
    part = isolate("PacketLinkP", PACKET_LINK=1)
    packet = part.hold(frame())
    part("Link.setRetries", packet, 300), part("Link.setRetryDelay", packet, 999)
    assert (part("Link.getRetries", packet), part("Link.getRetryDelay", packet)) == (300, 999)
    assert part.does("Frames.send", packet) == [("Below.send", packet)]
    assert part.word(packet + 1) == DATA | ACK_REQUEST and part("Frames.mayTake") == EBUSY
    assert part.does("Below.sent", packet, SUCCESS) == [
        ("Below.mayTake",),
        ("Delay.startOneShot", 999),
    ]
    assert part.does("Delay.fired")[-1] == ("Below.repeat", packet, False)
    part.answers["Below.mayTake"] = EOFF
    assert part.does("Below.sent", packet, SUCCESS)[-1] == ("Delay.startOneShot", 0)
    assert part.does("Delay.fired")[-1] == ("Frames.sent", packet, EOFF)
    assert (part("Link.getRetries", packet), part("Link.wasDelivered", packet)) == (2, False)
    part("Link.setRetries", packet, 1)
    assert part("Link.getRetries", packet) == 1
    part("Frames.send", everyone := part.hold(frame(dest=BROADCAST)))
    assert part.does("Below.sent", everyone, FAIL) == [("Frames.sent", everyone, FAIL)]


@pytest.fixture
def listener(isolate):
    part = isolate(
        "LplListenerP", {"Random.rand16": 1003, "Wake.getNow": 9}, LPL_DEF_LOCAL_WAKEUP=500
    )
    assert part("SplitControl.stop") == EALREADY
    assert part.does("SplitControl.start") == [("Wake.stop",), ("Radio.start",)]
    assert (part("SplitControl.start"), part("SplitControl.stop")) == (SUCCESS, EBUSY)
    return part


def test_a_listener_checks_for_7_ms_and_looks_twice_more_at_a_busy_channel(listener):
    part = listener
    assert part.does("Radio.startDone", SUCCESS) == [
        ("Stay.startOneShot", 7),
        ("Wake.startPeriodicAt", 6, 500),
        ("SplitControl.startDone", SUCCESS),
        ("Radio.stop",),
    ]
    assert part("SplitControl.start") == EALREADY and part.does("Cycle.linger", 99) == []
    assert part.does("Radio.stopDone", SUCCESS) == [("Stay.stop",)]
    for _ in range(2):
        assert part.does("Wake.fired") == [("Radio.start",)]
        part.answers |= {"Stay.isRunning": True, "Chip.wasBusy": True, "Stay.getdt": 7}
        assert part.does("Radio.startDone", SUCCESS) == [("Stay.startOneShot", 7)]
        part.answers["Stay.getdt"] = 300
        assert part.does("Cycle.linger", 299) == part.does("Wake.fired") == []
        assert part.does("Cycle.linger", 300) == [("Stay.startOneShot", 300)]
        part.answers["Stay.isRunning"] = False
        looks = [part.does("Stay.fired") for _ in range(3)]
        assert looks == [[("Stay.startOneShot", 14)]] * 2 + [[("Radio.stop",)]]
        part("Radio.stopDone", SUCCESS)
    assert part.does("Cycle.setInterval", 500) == []
    assert part.does("Cycle.acquire") == [("Radio.start",)]
    assert ("Cycle.acquired", FAIL) in part.does("Radio.startDone", FAIL)
    assert part.does("Radio.startDone", SUCCESS)[-1] == ("Cycle.acquired", SUCCESS)
    assert part.does("Cycle.setInterval", 0) == [("Wake.stop",), ("Stay.startOneShot", 7)]
    assert part.does("Cycle.release") == []
    assert part.does("SplitControl.stop") == [("Wake.stop",), ("Radio.stop",)]
    assert part.does("Radio.stopDone", SUCCESS)[-1] == ("SplitControl.stopDone", SUCCESS)


def test_a_listener_whose_radio_does_not_start_says_so(listener):
    assert listener.does("Radio.startDone", FAIL) == [("SplitControl.startDone", FAIL)]
    assert listener("SplitControl.stop") == EALREADY


def test_a_train_lasts_an_interval_and_20_ms_from_its_first_copy(isolate):
    answers = {"System.getDefaultRemoteWakeupInterval": 65_530, "System.getDelayAfterReceive": 300}
    part = isolate("LplSenderP", answers, LOW_POWER_LISTENING=1)
    packet, end = part.hold(frame()), [("Cycle.linger", 300), ("Cycle.release",)]
    assert part("Frames.mayTake") == EOFF
    part.answers["Cycle.isStarted"] = True
    assert part.does("Frames.send", packet) == [("Cycle.acquire",)]
    assert part("Frames.mayTake") == EBUSY and part.word(packet + 1) == DATA | ACK_REQUEST
    assert part.does("Cycle.acquired", SUCCESS) == [("Below.send", packet)]
    for time, error in ((1, ERETRY), (70_000, SUCCESS), (80_000, SUCCESS), (135_549, ERETRY)):
        part.answers["Time.get"] = time
        assert part.does("Below.sent", packet, error)[-1] == ("Below.repeat", packet, True)
    part.answers["Time.get"] += 1
    assert part.does("Below.sent", packet, ERETRY) == [*end, ("Frames.sent", packet, SUCCESS)]
    part("Lpl.setRemoteWakeupInterval", packet, 0), part("Frames.repeat", packet, False)
    assert part.does("Cycle.acquired", SUCCESS) == [("Below.repeat", packet, False)]
    assert part.does("Below.sent", packet, ERETRY) == [*end, ("Frames.sent", packet, ERETRY)]
    part("Frames.send", packet)
    assert part.does("Cycle.acquired", FAIL) == [*end, ("Frames.sent", packet, FAIL)]
    assert part.does("Below.received", packet) == end[:1]


def test_the_chips_registers_are_for_one_client_at_a_time(isolate):
    sent, replies = [], iter([0x40, 0x12, 0x34, 0x41, 0, 0, 0x42])
    answers = {
        "Queue.isEmpty": True,
        "Spi.exchange": lambda byte: sent.append(byte) or next(replies),
    }
    part = isolate("CC2420SpiClientsP", answers)
    assert (part("Resource.immediateRequest", 1), part("Strobe.strobe", 3)) == (FAIL, 0)
    part.answers |= {"Turn.hold": True, "Spi.isOn": True}
    assert part.does("Turn.offered") == [] and part("Resource.immediateRequest", 1) == SUCCESS
    assert [part("Resource.isOwner", 1), part("Resource.release", 0)] == [True, FAIL]
    value = part.hold(bytes(2))
    statuses = part("Register.read", 0x15, value), part("Register.write", 0x15, 0xA0FF)
    assert (*statuses, part("Strobe.strobe", 3), part.word(value)) == (0x40, 0x41, 0x42, 0x1234)
    assert sent == [0x55, 0, 0, 0x15, 0xA0, 0xFF, 3]
    assert part.does("Resource.request", 2) == [("Turn.request",), ("Queue.enqueue", 2)]
    part.answers |= {"Queue.isEmpty": False, "Queue.dequeue": 2}
    assert part.does("Resource.release", 1) == [("Turn.release",), ("Turn.request",)]
    assert (part("Resource.isOwner", 1), part("Resource.immediateRequest", 1)) == (False, FAIL)
    assert part.does("Turn.offered") == [("Resource.granted", 2)]


def test_senders_take_turns_and_each_hears_of_its_own_failure(isolate):
    part = isolate("new AMQueueP(3)")
    assert (part("Send.send", 0, 100, 29), part("Send.cancel", 0, 100)) == (ESIZE, FAIL)
    assert [part("Send.send", client, 100 + client, 28) for client in (1, 0, 2)] == [SUCCESS] * 3
    assert [call[3] for call in part.took("AMSend")] == [101]
    assert part.does("AMSend.sendDone", 0, 999, SUCCESS) == []
    part.answers["AMSend.send"] = EOFF
    assert part.does("AMSend.sendDone", 0, 101, SUCCESS, only="Send") == [
        ("Send.sendDone", client, 100 + client, result)
        for client, result in ((1, 0), (2, EOFF), (0, EOFF))
    ]
    assert part("Send.send", 0, 100, 1) == EOFF
    part.answers["AMSend.send"] = EBUSY
    assert part("Send.send", 0, 100, 1) == SUCCESS
    assert part.does("AMSend.sendDone", 0, 999, SUCCESS) == [("AMSend.send", 0, 0, 100, 0)]


@pytest.mark.parametrize("sender", ["LplAMSenderC", "DirectAMSenderC"])
def test_tinyoss_other_senders_reach_the_link(isolate, sender):
    part = isolate(f"new {sender}(6)")
    packet = part.hold(frame())
    assert part("AMSend.send", 9, packet, 29) == ESIZE
    assert part("AMSend.send", 9, packet, 2) == EOFF
    assert (part("AMPacket.type", packet), part("Packet.maxPayloadLength")) == (6, 28)


def test_a_reading_of_the_channels_strength_waits_for_the_receiver(isolate):
    part = isolate("CC2420RssiP", {"Turn.isPowered": True})
    assert part.does("Turn.offered") == [] and part.does("Read.read") == [("Turn.request",)]
    assert part("Read.read") == EBUSY and part.does("Turn.offered") == [("Turn.request",)]
    part.answers["Turn.hold"] = True
    assert part.does("Turn.offered") == [("Turn.release",), ("Turn.request",)]
    part.answers["Chip.readRssi"] = lambda at: part.board.program(at, b"\xce") or True
    assert part.does("Turn.offered")[1:] == [("Read.readDone", SUCCESS, -50 - 45 + 172)]
    part.answers["Turn.isPowered"] = False
    assert part("Read.read") == SUCCESS and part.does("Turn.offered") == [
        ("Read.readDone", FAIL, 0)
    ]


def test_carrier_sense_is_left_out_for_one_frame_at_a_time(radio):
    packet, sensed = radio.hold(frame()), []
    radio.answers["Chip.transmit"] = lambda if_clear: sensed.append(if_clear) or True
    for wanted in (False, None):
        radio("Frames.send", packet)
        if wanted is not None:
            radio("Backoff.setCca", wanted)
        alarm(radio), alarm(radio)
    assert sensed == [False, True]


def test_a_link_that_the_host_has_cut_loses_frames_and_acknowledgements(radio):
    radio.answers["isLost"] = lambda sender, type: (sender, type) == (400, 6)
    assert receive(radio, frame(DATA | ACK_REQUEST, src=400), frame(src=400, type=7)) == (1, 0)
    for to, acknowledged in ((400, False), (401, True)):
        packet = radio.hold(frame(DATA | ACK_REQUEST, dest=to))
        radio("Frames.send", packet), alarm(radio)
        receive(radio, frame(2, radio.byte(packet + 3))), alarm(radio)
        assert radio.byte(packet + ACK_FLAG) == acknowledged


def test_a_frames_buffer_is_swapped_for_the_one_that_its_receiver_gives_back(radio):
    spare, waiting, used = radio.hold(bytes(44)), [], []
    radio.answers |= {
        "Chip.hasFrame": lambda: bool(waiting),
        "Chip.readFrame": lambda at: radio.board.program(at, waiting.pop()[:12]) or True,
        "Frames.received": lambda at: used.append(at) or (at if used[1:] else spare),
    }
    for _ in range(9):
        waiting.append(frame())
        radio("Fifop.fired")
    assert used[4] == used[8] == spare and used[5:8] == used[1:4] and len(set(used)) == 5
