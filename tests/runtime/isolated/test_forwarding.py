"""CTP's forwarding under a schedule, its memory of packets, and Trickle (RFC 6206)."""

import struct

import pytest

from tests.runtime.isolated.part import EBUSY, FAIL, SUCCESS
from tests.runtime.isolated.rounds import header

QUEUE = """enum { CLIENT = unique("CollectionSenderC") };
components new QueueC(message_t *, 6); Part.Queue -> QueueC;"""


@pytest.fixture
def ctp(isolate):
    answers = dict.fromkeys(("Route.isStarted", "Schedule.maySend", "Schedule.blamesLink"), True)
    answers |= {"Route.parent": 300, "Random.rand16": 0xFFFF, "Packet.maxPayloadLength": 20}
    part = isolate("CtpForwardingP", answers, unwired="Queue", beside=QUEUE)
    part.answers |= {"Intercept.forward": True, "Pool.get": 0x3000, "Pool.size": 2}
    return part


def arrives(part, **fields):
    """The packet, if it was taken to be sent on."""
    packet = part.hold(bytes(12) + header(**fields))
    return part("DataReceive.receive", packet, packet + 12, 8) != packet and packet


@pytest.mark.parametrize(
    ("uncontended", "pauses"), [(True, [3, 3, *[15] * 27]), (False, [19, 35, 35, *[67] * 26])]
)
def test_the_pauses_between_30_tries_widen(ctp, uncontended, pauses):
    ctp.answers["Schedule.isUncontended"] = uncontended
    packet = ctp.hold(bytes(44))
    assert [ctp("Send.send", 0, packet, 20) for _ in range(2)] == [SUCCESS, EBUSY]
    assert ctp.took("Acks", "Schedule")[1] == ("Schedule.sending", packet, 300)
    for pause in pauses:
        assert ctp.does("DataSend.sendDone", packet, SUCCESS) == [
            *(
                ("Route.sent", 300, False),
                ("Schedule.sent", packet, False),
                ("Pause.startOneShot", pause),
            )
        ]
    assert ctp("Schedule.hasPackets") and arrives(ctp, origin=9)
    assert ctp.does("DataSend.sendDone", packet, FAIL) == [
        *(
            ("Schedule.sent", packet, False),
            ("Send.sendDone", 0, packet, FAIL),
            ("Pause.startOneShot", 11),
        )
    ]


def test_a_packet_that_may_go_overtakes_those_that_may_not(ctp):
    ctp.answers["Schedule.maySend"] = False
    packets = [arrives(ctp, origin=origin) for origin in range(3)]
    assert not ctp("CtpCongestion.isCongested") and arrives(ctp, origin=3)
    assert ctp("CtpCongestion.isCongested") and ctp.took("Full") == [("Full.set", False)] * 4
    ctp.answers |= {
        "Schedule.maySend": lambda packet, _: packet == packets[1],
        "DataSend.send": FAIL,
    }
    assert ctp.does("Schedule.opened", only=("DataSend", "Pause")) == [
        *(("DataSend.send", 300, packets[1], 8), ("Pause.startOneShot", 64))
    ]
    ctp.answers |= {"Schedule.isPassedOn": lambda packet: packet == packets[1], "Pool.size": 1}
    assert ctp.does("Pause.fired") == [
        *(("Schedule.sent", packets[1], True), ("Pool.put", packets[1]), ("Full.set", True))
    ]


def test_a_copy_is_dropped_for_2_s_and_eight_wake_up_intervals(ctp):
    ctp.answers |= {"Route.parent": 0xFFFF, "Lpl.getDefaultRemoteWakeupInterval": 10_000}
    assert arrives(ctp, origin=300, thl=254) and not arrives(ctp, origin=300, thl=255)
    for now, is_new in ((82_047, False), (82_048, True)):
        ctp.answers["Pause.getNow"] = now
        assert bool(arrives(ctp, origin=300, thl=254)) == is_new
    assert arrives(ctp, origin=44, thl=254)
    packet = ctp.hold(bytes(20))
    assert ctp.does("DataSnoop.receive", packet, packet + 12, 8) == [("Schedule.heard", packet)]
    assert ctp.does("DataSnoop.receive", packet, packet + 12, 7) == []


def test_a_value_is_announced_in_intervals_that_double_to_1024_s(isolate):
    part = isolate("new DisseminatorP(uint16_t, 999)", {"Random.rand32": 2**32 - 1}, id=300)

    def hear(version, key=999, size=2):
        return part.does("Link.heard", struct.pack(">HIH", key, version, 7), size)

    hurry = [("Timer.startOneShot", 1023)]
    assert hear(0) == [] and part.does("Link.switched", True) == hurry
    for n in range(1, 13):
        (_, key, version, _, size), rest = part.does("Timer.fired")
        assert (key, version, size, rest) == (999, 0, 0, ("Timer.startOneShot", 1))
        assert part.does("Timer.fired") == [("Timer.startOneShot", (1024 << min(n, 10)) - 1)]
    assert hear(0xFFFF0001, key=998) == hear(0xFFFF0001, size=1) == []
    assert hear(0xFFFF0001) == [*hurry, ("Value.changed",)]
    part("Value.set", b"\1\1")
    assert part.word(part("Value.get")) == 7 << 8
    assert hear(0xFFFF0001) == [] and part.does("Timer.fired", only="Link") == []
    part.answers["Timer.isRunning"] = True
    assert [hear(0xFFFF0000), hear(0)] == [hurry, []]
    assert part.does("Update.change", b"\1\1") == [("Value.changed",)]
    assert part.does("Timer.fired")[0][2::2] == (1 << 16 | 300, 2)
    assert part.does("Link.switched", False) == [("Timer.stop",)]


def test_a_trickle_timer_is_started_once_and_a_stop_forgets_its_reset(isolate):
    part = isolate("new TrickleTimersP(1, 300, 1, 2)", {"Random.rand32": 512 * 300 + 5})
    assert part.does("TrickleTimer.reset", 1) == part.does("Timer.fired") == []
    for first in (512 + 5, 300 * 512 + 5):
        assert [part("TrickleTimer.start", 1) for _ in range(2)] == [SUCCESS, EBUSY]
        assert part.took() == [("Timer.startOneShot", 0)]
        assert part.does("Timer.fired") == [("Timer.startOneShotAt", 0, first)]
        part("TrickleTimer.stop", 1)
    part("TrickleTimer.start", 0), part("TrickleTimer.reset", 0)
    for now, fired, wait in ((516, 0, 1), (517, 1, 507), (9000, 0, 0)):
        part.answers["Timer.getNow"] = now
        calls = [("TrickleTimer.fired", 0)] * fired + [("Timer.startOneShotAt", now, wait)]
        assert part.does("Timer.fired", only=("Trickle", "Timer.startOneShotAt")) == calls
