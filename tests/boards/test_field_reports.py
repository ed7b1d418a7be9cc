"""What has gone wrong in other people's racks, on the emulator's clock.

Tests elsewhere that are named `test_field_report*` cover ports, locks and meters.
"""

from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace
from unittest import SkipTest

import pytest
from msgspec import structs

from hil import Alarm, Drift, FirmwareError, InputError, Measure, RackError, Reading
from hil.bench.emulated.bench import EmulatedBench
from hil.bench.emulated.flash_store import FlashStore
from hil.bench.protocols import MissingMoteError
from hil.bench.rack_file import MoteEntry, RackFile
from hil.bench.served.cable import Cable
from hil.energy.estimate import DATASHEET, EstimatedMeter
from hil.events import AlarmReceived, LinkHealth
from hil.faultdetect.harness import WIRE
from hil.firmware.build import build
from hil.link.framing import Deframer, Packet, encode
from hil.plugin.application import Application
from hil.rack import estimates
from hil.rack.flashing import ATTEMPTS, flash

FOUR = RackFile(kind="emulated", motes=[MoteEntry(id=n) for n in range(4)])
STEADY = {id: [21 + n / 100 for n in range(100)] for id in (1, 2, 3)}


class Tap:
    """A port that can be made deaf, or given bytes that its mote did not send."""

    def __init__(self, port, clock):
        self.port, self.clock = port, clock
        self.deaf, self.added, self.written, self.heard = False, [], [], b""

    def __getattr__(self, name):
        return getattr(self.port, name)

    def write(self, data):
        self.written.append(data)
        if not self.deaf:
            self.port.write(data)

    def read(self):
        pieces, added, self.added = self.port.read(), self.added, []
        self.heard += b"".join(data for _, data in pieces)
        return [(self.clock.now(), data) for data in added] + ([] if self.deaf else pieces)


def tapped(contents, rack_file=FOUR):
    store = FlashStore(None)
    store.update(contents)
    bench = EmulatedBench(rack_file, {}, store)
    bench.slots = {id: replace(s, port=Tap(s.port, bench.clock)) for id, s in bench.slots.items()}
    return bench


def flashed(bench, image, force=False, rack_file=FOUR):
    return flash(bench, rack_file, dict.fromkeys(bench.slots, image), force, lambda *_: None)


def outcomes(results):
    return [each.outcome for each in results]


@pytest.fixture(scope="module")
def contents(app_image):
    bench = tapped({})
    assert outcomes(flashed(bench, app_image)) == ["written"] * 4
    return {id: board.flash for id, board in bench.network.boards.items()}


@pytest.fixture
def bench(contents):
    return tapped(contents)


def make_rack(bench, rack_file, images, *more):
    return Application().use(images.values()).make_rack(bench, rack_file, images, *more)


@pytest.fixture
def events():
    return []


@pytest.fixture
def clean(bench, app_image, events):
    """A rack as each test gets it, on a bench that lasts from test to test, as boards do."""

    def make():
        rack = make_rack(bench, FOUR, dict.fromkeys(bench.slots, app_image), events.append)
        rack.restart()
        return rack

    return make


def health(rack, events):
    rack.close()
    return {each.mote: each for each in events if isinstance(each, LinkHealth)}


def raise_an_alarm(rack):
    rack.sample_every(seconds=1, readings=STEADY, learning=5)
    rack.wait_until_trained()
    fault = rack[2].inject(Drift(celsius_per_sample=1.5))
    rack.wait_for_sample(fault.first_sample + 3)
    return fault


def test_field_report_1_a_mote_that_never_answers_is_named_and_the_rest_are_flashed(tiny_image):
    bench, switched = tapped({}), []
    bench.slots[2].port.deaf = True
    power = type("Power", (), {"switch": lambda _, on: switched.append(on)})()
    bench.slots[2] = replace(bench.slots[2], power=power)
    results = flashed(bench, tiny_image)
    assert outcomes(results) == ["unconfirmed", "unconfirmed", "failed", "unconfirmed"]
    assert results[2].attempts == ATTEMPTS and switched == [False, True]
    assert (
        "port 2, while entering the bootloader: the bootloader did not answer" in results[2].detail
    )
    assert "NAK" not in results[2].detail


def test_field_reports_2_and_5_only_a_change_or_force_writes_again(bench, app_image, tiny_image):
    assert outcomes(flashed(bench, app_image)) == ["unchanged"] * 4
    assert not any(b"\x80" in slot.port.written for slot in bench.slots.values())
    moved = structs.replace(FOUR, channel=15)
    assert outcomes(flashed(bench, app_image, rack_file=moved)) == ["written"] * 4
    assert outcomes(flashed(bench, app_image, True, moved)) == ["written"] * 4
    for _ in range(2):
        assert outcomes(flashed(bench, tiny_image)) == ["unconfirmed"] * 4


def test_nine_motes_flash_in_the_time_of_one(app_image):
    seconds = []
    for count in (1, 9):
        rack_file = RackFile(kind="emulated", motes=[MoteEntry(id=n) for n in range(count)])
        results = flashed(tapped({}, rack_file), app_image, rack_file=rack_file)
        seconds.append(max(each.seconds for each in results))
    assert seconds[1] <= 1.2 * seconds[0]


def test_field_report_3_a_test_that_needs_an_unflashed_mote_fails_with_the_cause(bench, app_image):
    images, aside = dict.fromkeys(bench.slots, app_image), {2: RackError("It refused (NAK).")}
    rack = make_rack(bench, FOUR, images, lambda event: None, aside)
    with pytest.raises(RackError, match=r"Mote 2 was set aside\. It refused"):
        rack[2].expect(Reading, within=600)
    assert rack.now == 0 and len(rack) == 3


def test_field_report_6_an_overflow_gives_its_region_and_size_and_erases_nothing(project):
    (project.folder / "BigC.nc").write_text(
        "configuration BigC {} implementation { components MainC, BigP; BigP.Boot -> MainC; }"
    )
    (project.folder / "BigP.nc").write_text(
        "module BigP { uses interface Boot; } implementation {"
        " volatile uint8_t big[19000]; event void Boot.booted() { big[big[0]] = 1; } }"
    )
    (project.folder / "motehil.toml").write_text('[firmware]\napp = "BigC.nc"\n')
    project.emulate("")
    assert "RAM by 8,7" in project.run("flash", status=2)
    assert not list(project.folder.glob("build/racks/*"))


def test_an_image_linked_above_a_missing_tosboot_erases_nothing(project):
    project.emulate("")
    (image := project.folder / "main.hex").write_text(
        ":024A0000FF3F76\n:02FFFE000040C1\n:00000001FF\n"
    )
    assert "starts at 0x4000, where it has no code" in project.run(
        "flash", "--image", image, status=2
    )
    assert not list(project.folder.glob("build/racks/*"))


def test_field_report_7_motes_whose_cables_are_swapped_are_caught(bench, clean, app_image):
    bench.slots[1], bench.slots[2] = bench.slots[2], bench.slots[1]
    with pytest.raises(InputError, match="calls mote 1 says that it is mote 2"):
        clean()
    assert outcomes(flashed(bench, app_image)) == ["unchanged", "written", "written", "unchanged"]
    rack = clean()
    rack.sample_every(seconds=1, readings=STEADY)
    rack.wait_for_sample(3)
    assert rack[1].samples[3].neighbours == (2, 3)


def test_field_report_12_workers_have_a_rack_each_and_one_report(project):
    project.emulate("", "")
    project.write_tests("""
        import os, pytest

        @pytest.mark.parametrize("n", range(4))
        def test_alone(rack, measure, n):
            assert rack[1].status().run == 0
            rack.sample_every(seconds=4)
            measure("process", os.getpid(), "count")
    """)
    project.run("flash", "test", "--", "-n", "2")
    assert project.summary["tests"]["passed"] == 4
    assert len({each["value"] for each in project.summary["measurements"]}) == 2


@pytest.mark.parametrize("can_reset", [True, False])
def test_field_report_16_nothing_of_one_test_reaches_the_next(bench, clean, can_reset):
    for id, slot in bench.slots.items():
        slot.port.has_control_lines = can_reset
        bench.slots[id] = replace(slot, power=None)
    with closing(clean()) as first:
        raise_an_alarm(first)
        alarm = bytes(first.root.received(Alarm)[0])
    bench.slots[0].port.added.append(encode(Packet(WIRE.AM_ALARM, alarm)))
    second = clean()
    second.sample_every(seconds=1, readings=STEADY, learning=5)
    with pytest.raises(FirmwareError, match="did not send Alarm"):
        second.root.expect(Alarm, within=20)


def test_field_report_17_damage_is_counted_for_its_mote_and_spares_its_neighbours(
    bench, clean, events
):
    rack, good = clean(), encode(Packet(100, b"ok"))
    stream = good + good[:6] + good[:9] + bytes([good[9] ^ 0x80]) + good[10:] + good
    for cut in range(len(stream)):
        bench.slots[1].port.added += [stream[:cut], stream[cut:]]
    rack.sleep(0.1)
    assert rack[1].printed == "ok" * 2 * len(stream)
    assert [each.damaged_frames for each in health(rack, events).values()] == [
        0,
        2 * len(stream),
        0,
        0,
    ]


def test_field_report_18_flags_and_escapes_survive_and_retries_end(bench, clean):
    rack, port = clean(), bench.slots[1].port
    for _ in range(600):  # Each value comes up as sequence number, as token, and in a CRC.
        rack[1].status()
    for stream in (b"".join(port.written), port.heard):
        assert b"\x7d\x5e\x7e" in stream or b"\x7d\x5d\x7e" in stream
        assert stream.count(b"\x7d\x5e") > 2 and stream.count(b"\x7d\x5d") > 2
    assert len(port.written) < 610
    port.deaf, port.written = True, []
    with pytest.raises(RackError, match="in 8 tries"):
        rack[1].status()
    assert len(port.written) == 8


def test_field_report_19_an_alarm_delivered_twice_counts_once(bench, clean, events):
    rack, port = clean(), bench.slots[0].port
    fault = raise_an_alarm(rack)
    frames = [each for each in Deframer().feed(port.heard) if isinstance(each, Packet)]
    alarm = next(each for each in frames if each.am_type == WIRE.AM_ALARM)
    rack.sleep(4)
    port.added.append(encode(alarm))
    rack.sleep(1)
    assert rack.time_detection(fault).delivery_ms < 1000
    assert len(rack.root.received(Alarm)) == sum(isinstance(e, AlarmReceived) for e in events) == 1
    assert health(rack, events)[0].duplicates >= 1


def test_field_report_20_unicast_is_overheard_only_with_address_recognition_off(
    checkout, clean, tmp_path
):
    def neighbours(rack):
        rack.sample_every(seconds=1, readings=STEADY)
        rack.wait_for_sample(3)
        return rack[1].samples[3].neighbours

    assert neighbours(clean()) == (2, 3)
    app = checkout / "nesc/apps/FaultDetect/FaultDetectAppC.nc"
    defines = {"TOSH_DATA_LENGTH": 78, "ALWAYS_ON": 1}  # the schedule would turn it off itself
    deaf, bench = build(app, tmp_path, defines=defines), tapped({})
    flashed(bench, deaf)
    rack = make_rack(bench, FOUR, dict.fromkeys(bench.slots, deaf), lambda event: None)
    rack.restart()
    assert neighbours(rack) == ()


def test_field_report_21_a_mote_that_falls_silent_is_no_missed_detection(bench, clean, events):
    rack = clean()
    rack.sample_every(seconds=1, readings=STEADY, learning=5)
    rack.wait_until_trained()
    faults = [
        rack[id].inject(Drift(celsius_per_sample=1.5), at_sample=n) for id, n in ((2, 12), (3, 30))
    ]
    bench.network.boards[2].switch(False)
    silenced = rack.now
    with pytest.raises(RackError, match=r"Mote 2 .*last heard"):
        rack.time_detection(faults[0])
    assert rack.time_detection(faults[1]).latency_samples <= 2
    assert health(rack, events)[2].last_heard == pytest.approx(silenced, abs=1)


def test_field_report_23_one_leaky_mote_fails_its_budget_by_name(clean):
    rack = clean()
    measure, sound = Measure(rack, lambda event: None), {}
    for mote in rack.sensors:
        run = rack.quiet_run(mote, {mote.id: STEADY[1][:4]}, learning=2)
        sound[mote.id] = 1e6 * run.idle_amperes
        leaky = replace(run.trace, amperes=run.trace.amperes + (600e-6 if mote.id == 2 else 0))
        idle = replace(run, trace=leaky).idle_amperes
        measure("idle_current", 1e6 * idle, "uA", mote=mote.id, at_most=250)
    (failure,) = measure.take_failures()
    assert failure.startswith(f"idle_current of mote 2 is {600 + sound[2]:g} uA")


@pytest.mark.parametrize(
    ("theirs", "heard"), [(FOUR.only([0, 2, 3]), True), (FOUR.only([2, 3]), False)]
)
def test_strangers_on_the_channel_are_counted_and_another_channel_has_none(
    bench, app_image, events, theirs, heard
):
    slots = bench.slots

    def sampling(rack_file, record):
        bench.slots = {mote.id: slots[mote.id] for mote in rack_file.motes}
        flashed(bench, app_image, rack_file=rack_file)
        rack = make_rack(bench, rack_file, dict.fromkeys(bench.slots, app_image), record)
        rack.restart()
        rack.sample_every(seconds=4)
        return rack

    sampling(theirs, lambda event: None).close()
    ours = sampling(FOUR.only([0, 1]), events.append)
    ours.sleep(30)
    assert {reading.origin for reading in ours.root.received(Reading)} == {1}
    assert (health(ours, events)[0].stranger_frames > 0) == heard


@pytest.mark.parametrize("way", ["drop", "flip"])
def test_a_line_that_damages_one_byte_in_2000_is_flashed_at_the_first_attempt(app_image, way):
    bench = tapped({}, one := FOUR.only([0]))
    cable = Cable(bench.slots[0], seed=1, has_supply=False)
    setattr(cable, way, 0.0005)
    port = Tap(bench.slots[0].port, bench.clock)
    port.write, port.read = cable.write, lambda: [(bench.clock.now(), cable.read())]
    bench.slots[0] = replace(bench.slots[0], port=port)
    (result,) = flashed(bench, app_image, rack_file=one)
    assert (result.outcome, result.attempts) == ("written", 1)


def test_an_unplugged_metered_mote_is_confirmed_over_the_radio(bench, app_image):
    def configure(baud, parity):
        raise MissingMoteError("No such device.")

    relayed = structs.replace(FOUR, motes=[*FOUR.motes[:3], MoteEntry(id=3, via=0)])
    bench.slots[3].port.configure, bench.slots[3].port.deaf = configure, True
    bench.slots[3] = replace(bench.slots[3], unplug=lambda: None)
    assert outcomes(flashed(bench, app_image, rack_file=relayed)) == ["unchanged"] * 4
    bench.network.boards[3].switch(False)
    assert (
        "No such device. Over the radio" in flashed(bench, app_image, rack_file=relayed)[3].detail
    )


@pytest.mark.parametrize("gain", [1, 1.2])
@pytest.mark.parametrize("radio_on", [True, False])
def test_estimates_agree_with_the_emulator_and_a_meter_fits_them_to_another_board(
    bench, clean, radio_on, gain
):
    """With a gain, the boards draw that much more than the published currents."""
    for id, slot in bench.slots.items():
        bench.slots[id] = replace(slot, meter=amplified(slot.meter, gain))
    true_meter = bench.slots[2].meter
    bench.slots[2] = replace(bench.slots[2], meter=None)
    rack = clean()
    amperes = estimates.calibrate(rack, {})
    meters = [
        EstimatedMeter(rack[2].state_times, lambda: rack.now, a) for a in (amperes, DATASHEET)
    ]
    rack.sample_every(seconds=4, learning=2)
    if not radio_on:
        rack[2].pause_radio(30)
    rack.sleep(1)
    for meter in (*meters, true_meter):
        meter.start()
    rack.sleep(20)
    true, fitted, plain = (meter.stop() for meter in (true_meter, *meters))
    assert fitted.source == "estimated"
    assert plain.mean_amperes == pytest.approx(true.mean_amperes / gain, rel=0.02)
    # The sensor and the active MCU are not calibrated. With the radio off they draw a fifth.
    uncalibrated = 0 if radio_on else (gain - 1) / 5
    assert fitted.mean_amperes == pytest.approx(true.mean_amperes, rel=0.02 + uncalibrated)


def amplified(meter, gain):
    def stop():
        trace = meter.stop()
        return replace(trace, amperes=gain * trace.amperes)

    return SimpleNamespace(start=meter.start, stop=stop)


def test_firmware_that_keeps_no_state_times_skips_a_test_of_current(bench, clean):
    port = bench.slots[1].port
    bench.slots[1] = replace(bench.slots[1], meter=None)
    estimates.fit(rack := clean(), DATASHEET)
    port.write = lambda data: bytes([0, WIRE.AM_READ_TIMES]) in data or port.port.write(data)
    with pytest.raises(SkipTest, match="keeps no state times"), rack[1].metered():
        pass


def test_an_estimate_across_a_reboot_is_incomplete(clean):
    rack = clean()
    meter = EstimatedMeter(rack[1].state_times, lambda: rack.now)
    meter.start()
    rack.sleep(1)
    rack[1].reset()
    assert not meter.stop().complete
