"""When the schedule lets a mote send its packets, its notices and its calls."""

import struct

import pytest

from tests.runtime.isolated.part import SUCCESS
from tests.runtime.isolated.rounds import (
    DRIFT,
    FORWARDING_TIME,
    IN_TURN,
    NOW,
    PERIOD,
    STAY_AWAKE,
    URGENT,
    at,
    header,
    pace,
)

PARENT, BROADCAST, RADIO_HEADER = 300, 0xFFFF, bytes(12)
TRIP = 24 + 2 * 32


@pytest.fixture
def sending(isolate):
    answers = {"Round.isScheduled": True, "Listening.isOn": True, "Timer.getNow": NOW}
    answers |= {"AMPacket.destination": PARENT, "AMPacket.source": PARENT, "Random.rand16": 0xFFFF}
    part = isolate(f"new SendingP({URGENT})", answers)
    part("Data.sent", RADIO_HEADER + header(2), True)
    part("Round.began")
    return part


def offer(part, time, parent=PARENT, **fields):
    """Whether the packet may go then, the options that it gets, and any wait that is set."""
    packet = part.hold(RADIO_HEADER + header(2, **fields))
    part.answers["Round.untilForwarding"] = -time
    part.took()
    may = part("Data.maySend", packet, parent)
    waits = [wait for _, wait in part.took("Timer")]
    return bool(may), part.board.peek(packet + 12, 1)[0], *waits


def test_a_packet_goes_in_its_origins_trip_and_an_alarm_in_the_common_time_too(sending):
    assert offer(sending, -1) == (False, 0)
    assert offer(sending, 0) == (False, 0, TRIP - 2)
    assert offer(sending, 0, thl=1) == (False, 0, TRIP + 6 - 2)
    assert offer(sending, TRIP - 3) == (False, 0, 1)
    assert offer(sending, TRIP - 2) == (False, 0, 2)
    assert offer(sending, TRIP) == offer(sending, TRIP + 122) == (True, 0)
    assert offer(sending, TRIP + 123) == (False, 0)
    assert offer(sending, 0, type=URGENT) == offer(sending, 20, type=URGENT) == (True, 0)
    assert offer(sending, 21, type=URGENT) == (False, 0, TRIP - 23)
    assert offer(sending, 20, parent=PARENT + 256) == (True, STAY_AWAKE)
    sending.answers["Listening.isOn"] = False
    assert offer(sending, TRIP) == offer(sending, TRIP - 1) == (False, 0)
    assert sending.does("Data.maySend", RADIO_HEADER + header(2), PARENT) == [("Awake.keep", 32)]
    assert sending.does("Listening.woke") == [("Data.opened",)]
    sending.answers["Round.isScheduled"] = False
    assert offer(sending, -1) == (True, 0) and not sending("Data.isUncontended")


def test_a_wait_does_not_put_off_a_sooner_one(sending):
    sending.answers |= {"Timer.isRunning": True, "Timer.gett0": NOW - 10, "Timer.getdt": 20}
    assert offer(sending, TRIP - 12) == (False, 0)
    assert offer(sending, TRIP - 11) == (False, 0, 9)


def test_only_the_motes_own_reading_goes_in_its_turn_and_only_once(sending):
    assert sending.does("Round.turnBegan", True) == [("Awake.keep", 6), ("Data.opened",)]
    assert offer(sending, -300) == (True, IN_TURN) and sending("Data.isUncontended")
    assert offer(sending, -300, thl=1) == offer(sending, -300, type=URGENT) == (False, 0)
    sending.answers["TurnIsTaken.get"] = True
    assert offer(sending, -300) == (False, 0)
    sending.answers["TurnIsTaken.get"] = False
    missed = sending.does("Data.sent", RADIO_HEADER + header(2, IN_TURN), False)
    assert missed == [("Awake.keep", 4), ("Children.expectLosses",)]
    assert offer(sending, -300) == (False, 0)
    assert sending.does("Round.turnBegan", False)[0] == ("Awake.keep", 0)
    sending("Round.turnBegan", True)
    assert at(sending, 0, "Round.forwardingBegan") == [("Timer.startOneShot", 8), ("Data.opened",)]
    assert offer(sending, TRIP) == (True, 0)
    assert at(sending, 7)[0] == ("Timer.startOneShot", 1)
    assert at(sending, 8) == [("Beacons.opened",), ("Data.opened",)]
    assert at(sending, 9) == [("Data.opened",)]


@pytest.mark.parametrize("how", ["acknowledged", "overheard"])
def test_a_parent_that_stays_awake_takes_packets_after_their_trips(sending, how):
    packet = RADIO_HEADER + header(2, STAY_AWAKE, type=URGENT)
    if how == "acknowledged":
        assert [name for name, *_ in sending.does("Data.sent", packet, True)] == [
            *("Awake.keep", "Children.stayAwake", "Listening.acknowledged", "Children.expectAnswer")
        ]
    else:
        heard = sending.does("Data.heard", packet)
        assert heard == [("Listening.heard", PARENT), ("Children.stayAwake",)]
    assert offer(sending, TRIP + 500) == (True, 0) and not sending("Data.isUncontended")
    assert sending.does("Backoff.requestInitialBackoff", packet) == []
    assert sending.does("Backoff.requestCongestionBackoff", packet) == []
    for since, time, may in ((1017, 1, True), (1018, -6, True), (1018, -5, False)):
        sending.answers["Timer.getNow"] = NOW + since
        assert offer(sending, FORWARDING_TIME + time) == (may, 0)
    blamed = [(sending("Data.sent", packet, 0), sending("Data.blamesLink"))[1] for _ in range(16)]
    assert blamed == ([False] * 6 + [True, False]) * 2
    sending("Round.began")
    assert offer(sending, TRIP + 500) == (False, 0) and sending("Data.blamesLink")


def test_a_mote_asks_its_parent_to_stay_awake_when_it_has_more_than_a_trip_can_take(sending):
    packet = sending.hold(RADIO_HEADER + header(2))
    options = [(sending("Data.sent", packet, False), offer(sending, TRIP)[1])[1] for _ in range(5)]
    assert options == [0, 0, 0, 0, STAY_AWAKE]
    for reason in ("Data.hasPackets", "Children.haveAskedToStayAwake"):
        for answer in (True, False):
            sending.answers[reason] = answer
            sending("Round.began")
            assert offer(sending, TRIP)[1] == answer
    for parent, asks in ((PARENT, False), (PARENT + 1, True)):
        sending.answers["AMPacket.destination"] = parent
        assert sending.does("Data.sent", packet, True)[0] == ("Awake.keep", 0)
        assert offer(sending, TRIP, parent)[1] == asks


def test_rounds_with_packets_left_count_until_the_parent_is_heard(sending):
    sending.answers["Data.hasPackets"] = True
    for source, etx, rounds in ((PARENT + 1, 10, 1), (PARENT, 200, 2), (PARENT, 199, 0)):
        sending("Round.began")
        sending.answers["AMPacket.source"] = source
        sending("Data.heard", RADIO_HEADER + header(2, etx=etx))
        assert sending("RoundsUnheard.get") == rounds


def test_hearing_the_parent_send_a_packet_on_counts_as_an_acknowledgement(sending):
    packet = sending.hold(RADIO_HEADER + header(2, sequence=9))
    for source, origin, sequence, passed in (
        (PARENT, 2, 9, True),
        (PARENT + 1, 2, 9, False),
        (PARENT, 3, 9, False),
        (PARENT, 2, 8, False),
    ):
        sending("Data.sending", packet, PARENT)
        sending.answers["AMPacket.source"] = source
        sending("Data.heard", RADIO_HEADER + header(origin, sequence=sequence))
        assert sending("Data.isPassedOn", packet) == passed
        assert not sending("Data.isPassedOn", RADIO_HEADER + header(4))
    sending.answers["AMPacket.isForMe"] = True
    child = sending.hold(RADIO_HEADER + header(7, IN_TURN))
    assert sending.does("Data.heard", child) == [
        ("Round.turnHeard", PARENT),
        ("Listening.heard", PARENT),
        ("Children.received", child + 12),
    ]
    assert sending.does("Beacons.heard", 400) == [("Listening.heard", 400)]


def test_a_frame_that_has_the_channel_to_itself_backs_off_briefly(sending):
    offer(sending, TRIP)
    sending.answers["Round.backoffInTurn"] = 99
    for kind, options, ticks in (
        ("Initial", 0, 15),
        ("Initial", IN_TURN, 99),
        ("Congestion", 0, 71),
    ):
        asked = sending.does(f"Backoff.request{kind}Backoff", RADIO_HEADER + header(2, options))
        assert asked == [(f"Backoff.set{kind}Backoff", ticks)]


@pytest.fixture
def notices(isolate):
    answers = dict.fromkeys(("Phase.isRunning", "Listening.isOn", "Round.isScheduled"), True)
    answers |= {"Round.period": PERIOD, "Round.untilForwarding": 70, "Random.rand16": 0xFFFF}
    part = isolate("NoticesP", answers | {"AMPacket.source": 300, "Timer.getNow": 0x30005})
    part.payload = part.answers["AMSend.getPayload"] = part.hold(bytes(28))
    return part


def notice(listens_in=0, in_turn=0, age=0):
    return (
        struct.pack(">IB", listens_in, in_turn)
        + pace(1, 1, age=age % 65536)
        + (age >> 16).to_bytes(2)
    )


def sent(part, name, *arguments):
    """The payloads of the notices that follow from it."""
    payloads, calls = [], part.does(name, *arguments, only="AMSend")
    while calls:
        ((_, to, message, length),) = calls
        assert to == BROADCAST and len(payloads) < 9
        payloads.append(part.board.peek(part.payload, length))
        calls = part.does("AMSend.sendDone", message, SUCCESS, only="AMSend")
    return payloads


def test_a_turn_with_no_reading_or_no_route_is_taken_by_a_notice(notices):
    plain = struct.pack(">IB11xH", 70, True, 3)
    assert sent(notices, "Round.turnBegan", False) == [plain] and notices("HasTakenTurn.get")
    assert sent(notices, "Round.turnBegan", True) == [] and not notices("HasTakenTurn.get")
    assert sent(notices, "Sharing.offer", b"abc", 3, False) == []
    assert sent(notices, "Sharing.offer", b"abc", 3, True) == [plain + b"abc"]
    notices.answers["CtpInfo.getParent"] = 1
    assert sent(notices, "Round.turnBegan", True) == [plain]
    assert sent(notices, "Sharing.offer", b"de", 2, False) == [plain + b"de"]
    notices.answers |= {"CtpInfo.getParent": 0, "Round.isScheduled": False}
    assert sent(notices, "Sharing.offer", b"abc", 3, True) == []
    notices.answers |= {"Listening.isOn": False, "Listening.isConstant": True}
    assert notices.does("Round.turnBegan", False) == [("Awake.keep", 32)]
    notices.answers["Listening.isOn"] = True
    assert sent(notices, "Listening.woke") == [struct.pack(">IB11xH", 0, False, 3)]
    notices.answers["Phase.isRunning"] = False
    assert notices.does("Round.turnBegan", False) == [("Awake.keep", 0)]


def test_a_mote_that_is_out_of_step_is_told_when_it_listens(notices):
    def hear(behind, **fields):
        notices.answers["Phase.follow"] = behind
        return notices.does("Notices.receive", 0, notice(**fields), 18, only="Timer")

    tolerance = 2 * (6 + DRIFT)
    assert hear(tolerance, listens_in=70_000) == []
    assert hear(tolerance + 1, listens_in=70_000) == [("Timer.startOneShot", 70_003)]
    assert len(sent(notices, "Timer.fired")) == 2
    assert hear(70_000) == [("Timer.startOneShot", 127)]
    assert len(sent(notices, "Timer.fired")) == 1
    assert hear(0) == [("Timer.stop",)]
    notices.answers["Timer.isRunning"] = True
    assert hear(99) == []
    assert notices.does("Phase.restarted") == [("Timer.startOneShot", 127)]
    assert notices.does("Phase.restarted") == hear(0) == []
    notices.answers["Timer.isRunning"] = False
    for length, visits in ((3, 0), (4, 1), (5, 0)):
        probed = notices.does("Probes.receive", 0, (500).to_bytes(4), length)
        assert probed == [("Timer.startOneShot", 503)] * visits
    assert notices.does("Backoff.requestInitialBackoff", 0) == [("Backoff.setInitialBackoff", 127)]


def test_a_notice_gives_its_senders_age_turn_and_reading(notices):
    ages, payload = [], notices.hold(notice(in_turn=1, age=0x20003) + b"ab")
    notices.answers["Phase.follow"] = lambda _, age: ages.append(age)
    heard = [
        ("Round.turnHeard", 300),
        ("Listening.heard", 300),
        ("Sharing.heard", 8, payload + 18, 2),
    ]
    for length, calls in ((17, 0), (18, 2), (20, 3)):
        assert notices.does("Notices.receive", 8, payload, length) == heard[:calls]
    assert ages == [0x20003] * 2
    assert notices.does("Notices.receive", 8, notice(), 18) == heard[1:2]


@pytest.mark.parametrize(("until", "wait"), [(9, 9), (0, 1), (-7, 1), (-8, PERIOD - 8)])
def test_a_mote_that_moves_tells_its_old_neighbours_at_their_common_time(notices, until, wait):
    notices.answers |= {"Round.untilForwardingAfter": until, "Round.untilForwarding": until}
    assert notices("NextCommonTime.get") == (until if until > 0 else until + PERIOD)
    assert notices.does("Phase.moved", 22, 0) == []
    for constant, neighbours, after in ((0, 0, wait + 3), (1, 1, wait + 3), (1, 0, 127)):
        notices.answers |= {"Listening.isConstant": constant, "CtpInfo.numNeighbors": neighbours}
        assert notices.does("Phase.moved", 23, 0) == [("Timer.startOneShot", after)]


def test_a_lost_mote_probes_in_one_round_of_six(isolate):
    part = isolate("ProbesP", {"Random.rand16": 0x1234})

    def searches(unheard):
        part.answers["RoundsUnheard.get"] = unheard
        part("Round.began")
        return part.does("Listening.slept", 25) == [("Timer.startOneShot", 19)]

    assert [searches(n) for n in (2, *[3] * 8, 0, 3)] == [0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 1]
    assert part.does("Listening.slept", 24) == [("Timer.stop",)]
    part.answers["Random.rand16"] = 0xFF
    assert part.does("Listening.slept", 70_000) == [("Timer.startOneShot", 18)]


@pytest.mark.parametrize("starts", [True, False])
def test_a_probe_powers_the_chip_up_and_down_and_says_when_its_sender_listens(isolate, starts):
    answers = {"Random.rand16": 9, "AMPacket.address": 300, "NextCommonTime.get": 70_000}
    part, frames = isolate("ProbesP", answers | {"Config.getChannel": 15}), []
    part.answers["Chip.load"] = lambda at: frames.append(part.board.peek(at, 16))
    assert part.does("Timer.fired") == [("Chip.powerOn",), ("Timer.startOneShot", 2)]
    assert part.does("Timer.fired") == [("Chip.startOscillator",), ("Timer.startOneShot", 1)]
    for _ in range(0 if starts else 8):
        assert part.does("Timer.fired") == [("Timer.startOneShot", 1)]
    assert part("IsProbing.get")
    part.answers["Chip.configure"] = starts
    *sending, off, awake = part.does("Timer.fired")
    assert (off, awake) == (("Chip.powerOff",), ("Awake.keep", 0)) and not part("IsProbing.get")
    assert sending[1:2] == [("Chip.listen", 15)] * starts
    frame = struct.pack("<BHBHHHBB", 17, 0x8841, 9, 0x22, BROADCAST, 300, 0x3F, 0x9E)
    assert frames == [frame + (70_000).to_bytes(4)] * starts


def test_a_mote_with_no_serial_link_calls_out_every_4_s(isolate):
    part = isolate("RelayCallsP")
    assert part.does("Boot.booted") == [("Timer.startPeriodic", 4000)]
    assert part.does("Timer.fired") == [("ForCalls.extend", 14)]
    ((name, to, message, length),) = part.does("Listening.woke")
    assert (name, to, length) == ("AMSend.send", BROADCAST, 0) and not part.does("Listening.woke")
    assert part.does("AMSend.sendDone", message, SUCCESS) == [("ForCalls.keep", 7)]
    assert part.does("Receive.receive", 0, 0, 0) == [("ForCalls.keep", 1024)]
    assert part.does("Relay.received") == [("ForCalls.keep", 24)]
    assert part.does("Relay.sending") == [("ForRelay.keep", 256)]
    assert part.does("Backoff.requestInitialBackoff", 0) == [("Backoff.setInitialBackoff", 0)]
    part.answers["Listening.isOn"] = True
    assert len(part.does("Timer.fired", only="AMSend")) == 1
    for reason in ("HasSerialHost.get", "Listening.isConstant"):
        part.answers |= {"HasSerialHost.get": False, reason: True}
        assert part.does("Timer.fired") == []


def test_a_gateway_answers_the_last_four_motes_that_it_failed_to_reach(isolate):
    part = isolate("RelayCallsP", {"AMPacket.destination": BROADCAST})
    part("Boot.booted")

    def answered():
        for id in (0, *range(300, 305)):
            part.answers["AMPacket.source"] = id
            part("Receive.receive", 0, 0, 0)
        return [call[1] for call in part.took("AMSend")]

    assert answered() == []
    assert [part("Relay.carrying", id) for id in (300, 300, *range(301, 305))] == [0, 1, 0, 0, 0, 0]
    assert part.took() == [("ForCalls.keep", 8000)] * 6
    assert part.does("AMSend.sendDone", 0, SUCCESS) == []
    assert part.does("Relay.sent", 301, False) == part.does("Relay.sent", 302, True)
    assert answered() == [301, 303, 304]
    assert part.does("Relay.sent", 9, True) == [("ForRelay.keep", 24)]


@pytest.mark.parametrize(("period", "ends"), [(512, 448), (70_000, 720)])
def test_random_turns_end_at_720_or_seven_eighths_of_the_period(isolate, period, ends):
    part = isolate("RandomTurnsP", {"Random.rand16": 0xFFFF})
    part.answers["Sampler.pace"] = lambda at: part.board.program(at, pace(1, 1, period)) or NOW
    assert part.does("Sampler.due") == [("EndTimer.startOneShotAt", NOW, ends)]
    assert part.does("Turns.ready") == [("SendTimer.startOneShot", 255)]
