"""The Flooding Time Synchronization Protocol, its line through the pairs, and TEP 133's packets."""

import random
import statistics
import struct

import pytest

from tests.runtime.isolated.part import EBUSY, ESIZE, FAIL, SUCCESS

UNIT, ME, NO_ROOT = 2**32, 300, 0xFFFF
P4OUT, P4DIR, TBCCTL1, TBR, TBCCR1 = 0x1D, 0x1E, 0x184, 0x190, 0x194
WITH_FIT = "components new ClockFitP(); Part.Fit -> ClockFitP;"


@pytest.fixture
def sync(isolate):
    answers = {"Random.rand16": 0xFFFF, "Timer.isRunning": True}
    part = isolate("new TimeSyncP(T32khz, 0)", answers, unwired="Fit", beside=WITH_FIT, id=ME)
    assert part.does("Boot.booted") == [("Radio.start",), ("Timer.startOneShot", 11_510)]
    part.now = 0
    part.answers["Time.get"] = part.answers["TickTime.get"] = lambda: part.now
    return part


def hear(part, root, round, offset=70_000):
    """A beacon, 10 s after the last. Gives whether it was taken."""
    part.now += 327_680
    beacon = struct.pack(">HHBI", root, 9, round, part.now + offset)
    return bool(part.does("heard", beacon, part.now, only="Notify"))


def period(part):
    """The root and round of the beacon that ends it, if any."""
    for _, to, packet, length, _ in part.does("Timer.fired", only="Send"):
        assert part.does("Send.sendDone", packet, SUCCESS) == [("Notify.msg_sent",)]
        root, sender, round, _ = struct.unpack(">HHBI", part.board.peek(packet + 12, length))
        assert (to, sender) == (0xFFFF, ME)
        return root, round
    return None


def converted(part, how, time):
    place = part.hold(struct.pack("<I", time))
    return part(f"GlobalTime.{how}", place), *struct.unpack("<I", part.board.peek(place, 4))


def test_a_mote_trusts_four_pairs_and_sends_from_three_or_at_once(sync):
    for count in range(1, 10):
        assert hear(sync, 5, (250 + count) % 256) and not hear(sync, 5, (250 + count) % 256)
        assert (period(sync), period(sync)) == (
            (5, (250 + count) % 256),
            None if count < 3 else (5, (250 + count) % 256),
        )
        assert converted(sync, "local2Global", 5) == (FAIL if count < 4 else SUCCESS, 70_005)
        assert sync("Info.getNumEntries") == min(count, 8)
    assert converted(sync, "global2Local", 70_005) == (SUCCESS, 5)
    assert converted(sync, "getGlobalTime", 0) == (SUCCESS, sync.now + 70_000)
    names = ("Offset", "RootID", "SeqNum", "HeartBeats", "SyncPoint", "Skew")
    assert [sync(f"Info.get{name}") for name in names] == [70_000, 5, 3, 2, sync.now - 327_680, 0]
    assert not hear(sync, 6, 4) and not hear(sync, NO_ROOT, 4)


def test_two_stray_beacons_are_ignored_and_a_third_starts_the_fit_again(sync):
    for round in range(1, 5):
        hear(sync, 5, round)
    for round, error, pairs in ((5, 9000, 4), (6, 0, 5), (7, -9000, 5), (8, 9000, 5), (9, 9000, 1)):
        hear(sync, 5, round, 70_000 + error)
        assert sync("Info.getNumEntries") == pairs
    for round in range(10, 13):
        hear(sync, 5, round, 79_000)
    for root, error, pairs in ((4, 0, 5), (3, 9, 1)):
        assert hear(sync, root, 0, 79_000 + error) and sync("Info.getNumEntries") == pairs


def test_a_mote_becomes_root_after_five_silent_periods_and_is_deaf_to_the_old_one_for_ten(sync):
    hear(sync, 5, 40)
    assert [period(sync) for _ in range(5)] == [(5, 40), None, None, None, (ME, 41)]
    assert converted(sync, "local2Global", 5) == (SUCCESS, 70_005)
    assert [(period(sync), hear(sync, 5, 40))[1] for _ in range(10)] == [False] * 9 + [True]


def test_a_root_that_hears_of_itself_learns_its_time_before_it_sends(sync):
    assert hear(sync, ME, 40)
    for round in (None, None):
        assert not hear(sync, ME, 40) and period(sync) == round and hear(sync, ME, 40)
    assert period(sync) == (ME, 41)


def test_in_user_mode_beacons_go_only_on_request(sync):
    assert (sync("Mode.send"), sync("Init.init")) == (FAIL, SUCCESS)
    assert sync.does("Mode.setMode", 1) == [("Timer.stop",)] and sync("Mode.getMode") == 1
    assert [sync("Mode.send") for _ in range(7)] == [SUCCESS] * 7 and len(sync.took("Send")) == 1
    assert sync.does("StdControl.stop") == [("Timer.stop",)]
    assert (sync("StdControl.start"), sync("Info.getHeartBeats")) == (SUCCESS, 0)


@pytest.mark.parametrize(
    ("ppm", "fitted"), [(100, 100), (-100, -100), (900, 488.3), (-900, -488.3)]
)
def test_the_line_follows_a_drift_of_up_to_488_ppm_across_the_wrap(isolate, ppm, fitted):
    part, step = isolate("new ClockFitP()"), 300_000
    for n in range(10):
        local = (UNIT - 4 * step + n * step) * UNIT
        part("Fit.add", local, local + 7 * UNIT + n * step * ppm * UNIT // 10**6)
    ahead = [part("Fit.toGlobal", time * UNIT) - time * UNIT for time in (10**7, 11 * 10**6)]
    assert (ahead[1] - ahead[0]) % UNIT**2 / UNIT == pytest.approx(fitted % UNIT, abs=0.1)
    there = part("Fit.toGlobal", 10**8 * UNIT)
    assert part("Fit.toLocal", there) / UNIT == pytest.approx(10**8, abs=0.1)
    for now, pairs in ((2**29 - 2 * step, 8), (2**29 - 2 * step + 1, 7), (2**30, 0)):
        part("Fit.advance", now)
        assert (part("Fit.count"), part("Fit.toGlobal", 10**8 * UNIT)) == (pairs, there)


def test_an_events_time_rides_in_a_footer(isolate):
    part, delivered = isolate("TimeSyncMessageP", MOTEHIL_TIMESTAMPS=1), []
    packet = part.hold(bytes(60))
    part.answers["LinkPacket.setPayloadLength"] = lambda at, n: part.board.program(
        at, bytes([13 + n])
    )
    part.answers["LinkPacket.payloadLength"] = lambda at: part.byte(at) - 13
    assert (part("AMPacket.type", packet), part("Packet.maxPayloadLength")) == (0, 23)
    for kind, time, ticks in (("Ticks", 70_000, 70_000), ("Millis", 70_000, 70_000 * 32 + 16)) * 2:
        send = f"Send{kind}"
        results = [part(f"{send}.send", 9, 300, packet, size, time) for size in (24, 23, 23)]
        assert results == [ESIZE, SUCCESS, EBUSY]
        assert part.took("LinkSend") == [("LinkSend.send", 300, packet, 28)]
        assert part.board.peek(packet + 35, 5) == struct.pack(">BI", 9, ticks) and part.byte(
            packet + 45
        )
        assert part.does("LinkSend.sendDone", packet, FAIL) == [
            (f"{send}.sendDone", 9, packet, FAIL)
        ]
        assert [part(f"{send}.getPayload", 9, packet, n) for n in (23, 24)] == [packet + 12, 0]
        assert (part(f"{send}.cancel", 9, packet), part.byte(packet + 45)) == (FAIL, False)
    part("AMPacket.setType", packet, 8)
    assert (part("AMPacket.type", packet), part("Packet.payloadLength", packet)) == (8, 23)
    for name in ("Receive", "Snoop"):
        part.answers[f"{name}.receive"] = lambda *arguments: delivered.append(arguments) or 2
        assert [part(f"Link{name}.receive", packet, 4, size) for size in (4, 5)] == [packet, 2]
    assert delivered == [(8, packet, 4, 0)] * 2
    part.answers |= {"Stamp.timestamp": 3200, "MilliTime.get": 2**27 + 70_000}
    assert (part("Millis.eventTime", packet), part("Millis.isValid", packet)) == (2**27 + 70_100, 0)
    part.answers["Stamp.isValid"] = True
    assert part("Millis.isValid", packet)
    part.board.program(packet + 36, (2**31).to_bytes(4))
    assert not part("Millis.isValid", packet)
    for name, value in (("Destination", 300), ("Source", 301), ("Group", 9)):
        assert part.does(f"AMPacket.set{name}", packet, value) == [
            (f"Link.set{name}", packet, value)
        ]
    assert part.does("Packet.clear", packet) == [("LinkPacket.clear", packet)]
    part.answers["LinkSend.send"] = FAIL
    assert [part("SendMillis.send", 9, 1, packet, 1, 1) for _ in range(2)] == [FAIL, FAIL]
    assert not part.byte(packet + 45)


@pytest.mark.parametrize("name", ["CC2420TimeSyncMessageC", "CC2420RadioC"])
def test_the_radio_starts_by_tinyoss_other_names_for_it(isolate, name):
    part = isolate(name, MOTEHIL_TIMESTAMPS=1)
    part("SplitControl.start", settle=0.005)
    assert part.took() == [("SplitControl.startDone", SUCCESS)]


def test_a_frame_with_no_capture_has_no_time_and_an_event_time_starts_as_invalid(isolate):
    part, written = isolate("SfdCaptureP", MOTEHIL_TIMESTAMPS=1), []
    part.answers["Chip.overwrite"] = lambda at, data, n: written.append(
        (at, part.board.peek(data, n))
    )
    packet = part.hold(bytes([20]) + bytes(59))
    for name, has_event in (("loaded", 0), ("loaded", 1), ("transmitting", 1), ("received", 1)):
        part.board.program(packet + 45, bytes([has_event]))
        part("Millis.set", packet, 70_000)
        assert (part("Millis.isValid", packet), part("Ticks.timestamp", packet)) == (
            True,
            70_000 * 32 + 16,
        )
        assert part("Millis.timestamp", packet) == 70_000
        part(f"Stamps.{name}", packet)
        assert (part("Millis.isValid", packet), part("Ticks.timestamp", packet)) == (False, 2**31)
    assert written == [(15, (2**31).to_bytes(4))] and part.board.peek(packet + 44, 2) == b"\1\0"
    part("Ticks.set", packet, 9), part("Millis.clear", packet)
    assert not part("Ticks.isValid", packet)


def test_after_a_long_silence_a_beacon_may_be_out_by_244_ppm_of_it(sync):
    for round in range(1, 5):
        hear(sync, 5, round)
    sync.now += 2**28
    for round, error, pairs in ((5, 500 + 2**16 + 400, 4), (6, 500 + 2**16, 5)):
        hear(sync, 5, round, 70_000 + error)
        assert sync("Info.getNumEntries") == pairs


@pytest.mark.parametrize(("error", "pairs"), [(7, 5), (8, 5), (9, 1), (-7, 5), (-10, 1)])
def test_a_new_root_whose_time_is_within_8_ticks_continues_the_fit(sync, error, pairs):
    for round in range(1, 5):
        hear(sync, 5, round)
    assert hear(sync, 4, 0, 70_000 + error) and sync("Info.getNumEntries") == pairs


@pytest.mark.parametrize("step", [900, 300_000, 60_000_000])
def test_the_line_is_the_least_squares_fit_of_the_last_eight_pairs(isolate, step):
    part, dice = isolate("new ClockFitP()"), random.Random(step)
    times = [70_000 + n * step + dice.randrange(step // 2) for n in range(11)]
    offsets = [80_000 + time * 1e-4 + dice.uniform(-1, 1) * step * 1e-5 for time in times]
    for count, (time, offset) in enumerate(zip(times, offsets, strict=True), 1):
        part("Fit.add", time * UNIT, time * UNIT + round(offset * UNIT), settle=0)
        if count > 1:
            line = statistics.linear_regression(times[:count][-8:], offsets[:count][-8:])
            ahead = part("Fit.toGlobal", (later := time + step) * UNIT, settle=0) / UNIT - later
            assert ahead == pytest.approx(line.intercept + line.slope * later, abs=step * 1e-7)


def test_a_beacon_gives_the_global_time_and_the_tick_at_which_that_was_so(sync):
    hear(sync, 5, 1)
    assert sync.took() == [] and sync("GlobalTime.getLocalTime") == sync.now
    sync.now += 1000
    ((*_, packet, length, ticks),) = sync.does("Timer.fired", only="Send")
    assert (sync.board.peek(packet + 12, length), ticks) == (
        struct.pack(">HHBI", 5, ME, 1, sync.now + 70_000),
        sync.now,
    )


def test_a_mote_that_is_unsure_of_its_drift_relays_within_255_ms_unless_it_is_stopped(sync):
    def relays(round):
        sync.now += 327_680
        beacon = struct.pack(">HHBI", 5, 9, round, sync.now)
        return sync.does("heard", beacon, sync.now, only="Timer")

    assert relays(1) == [("Timer.startOneShot", 255)]
    sync.answers["Timer.isRunning"] = False
    assert relays(2) == []
    sync.answers["Timer.isRunning"] = True
    assert relays(3) == []


def test_a_mote_with_a_lower_id_than_the_roots_takes_over_though_it_hears_the_root(sync):
    roots = [hear(sync, ME + 1, round) and period(sync)[0] for round in range(1, 6)]
    assert roots == [ME + 1] * 4 + [ME] and not hear(sync, ME + 1, 9)


@pytest.mark.parametrize(("ticks", "in_time"), [(26, True), (34, False)])
def test_an_events_time_is_written_only_while_its_bytes_are_still_to_be_sent(
    isolate, ticks, in_time
):
    """They start to leave 36 bytes after the delimiter, which is 38 ticks, and writing takes 4."""
    part, written = isolate("SfdCaptureP", {"TickTime.get": 2000}, MOTEHIL_TIMESTAMPS=1), []
    packet = part.hold(bytes([41]) + bytes(35) + (70_000).to_bytes(4) + bytes(5) + b"\1" + bytes(9))
    sfd_high, captured = {P4OUT: 0xDF, P4DIR: 0xFF}, {TBCCR1: 1010, TBCCTL1: 1, TBR: 1000}
    for register, value in (sfd_high | captured).items():
        part.set_register(register, value)
    until = part.network.now + (10 + ticks) / 32768
    part.answers |= {
        "Chip.isTransmitting": lambda: (part.network.run(until), True)[1],
        "Chip.overwrite": lambda at, data, n: written.append((at, part.board.peek(data, n))),
    }
    part("Stamps.transmitting", packet)
    assert part("Ticks.timestamp", packet) == 1010
    assert written == [(36, (70_000 - 1010).to_bytes(4))] * in_time
