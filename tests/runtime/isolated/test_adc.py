"""The ADC's clients, and the registers that they set."""

import struct

import pytest

from tests.runtime.isolated.part import EBUSY, EINVAL, ERESERVE, ESIZE, FAIL, STEP_S, SUCCESS

ADC12CTL0, ADC12CTL1, ADC12MCTL0, P6DIR, P6SEL = 0x1A0, 0x1A2, 0x80, 0x36, 0x37
REFON, REF2_5V = 0x20, 0x40
TACLK, ACLK, SMCLK = range(3)
ACTIVE, LPM1, LPM3 = 0, 2, 4


def config(inch=3, sref=1, high=0, clock=0, divider=0, sht=0, pacer=SMCLK, pacer_divider=0):
    first = inch | sref << 4 | high << 7 | clock << 8 | divider << 10
    return struct.pack("<HH", first, sht | pacer << 4 | pacer_divider << 6)


@pytest.fixture
def channels(isolate):
    return isolate("AdcChannelsP", {"isOwner": lambda client: client == 2})


def test_a_configuration_is_refused_for_its_own_reason(channels):
    part, buffer, others = channels, 0x2000, bytes(16)
    assert (part("Single.getData", 2), part("Single.getData", 1)) == (EINVAL, FAIL)
    assert part("Single.configureSingle", 1, config()) == ERESERVE
    assert part("Single.configureSingle", 2, 0) == EINVAL
    assert part("Single.configureSingleRepeat", 2, config(pacer=TACLK), 1) == EINVAL
    assert part("Single.configureSingleRepeat", 2, config(pacer=TACLK), 0) == SUCCESS
    for into, size, result in ((0, 1, EINVAL), (buffer, 0, EINVAL), (buffer, 256, SUCCESS)):
        assert part("Single.configureMultiple", 2, config(), into, size, 0) == result
    for inputs, count, size in ((0, 1, 2), (others, 0, 2), (others, 16, 17), (others, 2, 4)):
        assert part("Multi.configure", 2, config(), inputs, count, buffer, size, 0) == EINVAL
    assert part("Multi.configure", 1, config(), others, 15, buffer, 16, 0) == ERESERVE
    assert part("Multi.configure", 2, config(), others, 15, buffer, 16, 0) == SUCCESS
    part.answers |= {"isOwner": True}
    assert part("Single.getData", 1) == EINVAL
    part.answers["AdcSamples.isRunning"] = True
    assert (part("Single.configureSingle", 2, config()), part("Multi.getData", 2)) == (EBUSY, EBUSY)


@pytest.mark.parametrize(("pacer", "period"), [(SMCLK, 40_000 * 8), (ACLK, 40_000 * 8 * 32)])
def test_repeated_readings_go_on_until_their_client_declines(channels, pacer, period):
    channels("Single.configureSingleRepeat", 2, config(pacer=pacer, pacer_divider=3), 40_000)
    assert channels.does("Single.getData", 2)[0][2] == period
    ready = ("Single.singleDataReady", 2, 4000)
    assert channels.does("AdcSamples.sampled", 4000) == [ready]
    assert channels.does("AdcSamples.late") == [("Overflow.conversionTimeOverflow", 2)]
    channels.answers["Single.singleDataReady"] = FAIL
    assert channels.does("AdcSamples.sampled", 4000) == [ready, ("AdcSamples.stop",)]
    channels("Single.configureSingle", 2, config())
    assert channels.does("Single.getData", 2)[0][2] == 0
    assert channels.does("AdcSamples.sampled", 4000) == [("AdcSamples.stop",), ready]


def test_buffers_are_filled_in_turn_and_inputs_go_round(channels):
    part, stop = channels, ("AdcSamples.stop",)
    first, second = part.hold(bytes(12)), part.hold(bytes(4))
    part.answers["Single.multipleDataReady"] = lambda _, full, count: second * (full == first)
    part("Single.configureMultipleRepeat", 2, config(), first, 2, 0)
    part("Single.getData", 2)
    assert [part.does("AdcSamples.sampled", 1000 + n) for n in range(4)] == [[], [], [], [stop]]
    assert [part.word(at) for at in (first, first + 2, second, second + 2)] == [*range(1000, 1004)]
    part("Multi.configure", 2, config(), bytes([0x04, 0x25]), 2, first, 6, 0)
    for _ in range(2):
        part.does("Multi.getData", 2), part.took()
        for n in range(6):
            part("AdcSamples.sampled", n)
        selected = [("AdcSamples.select", *each) for each in ((4, 0), (5, 2), (3, 1))]
        assert part.took() == [*selected * 2, stop, ("Multi.dataReady", 2, first, 6)]


@pytest.mark.parametrize(
    ("period", "micros", "reported"), [(65_535, 65_535, 65_535), (65_536, 65 * 1024, 65_000)]
)
def test_a_stream_counts_long_periods_in_binary_milliseconds(isolate, period, micros, reported):
    part = isolate("new AdcReadStreamP()")
    buffer = part.hold(bytes(4))
    results = [part("ReadStream.postBuffer", buffer, count) for count in (1, 2, 2)]
    assert results == [ESIZE, SUCCESS, EBUSY]
    assert (part("ReadStream.read", period), part("ReadStream.read", 5)) == (SUCCESS, EBUSY)
    assert part.does("Resource.granted") == [("AdcSamples.start", 0, micros)]
    assert part("ReadStream.postBuffer", buffer, 2) == EBUSY
    part("AdcSamples.sampled", 7)
    assert part.does("AdcSamples.sampled", 4000) == [
        ("AdcSamples.stop",),
        ("ReadStream.bufferDone", SUCCESS, buffer, 2),
        ("Resource.release",),
        ("ReadStream.readDone", SUCCESS, reported),
    ]
    part("ReadStream.read", 0)
    assert part.does("Resource.granted")[-1] == ("ReadStream.readDone", SUCCESS, 0)
    for period, late, actual in ((0, 0, 70_000), (9, 1, 70_000), (9, 0, 9)):
        part("ReadStream.postBuffer", buffer, 2), part("ReadStream.read", period)
        part("Resource.granted")
        part.answers["LocalTime.get"] = part.answers.get("LocalTime.get", 0) + 140_000
        if late:
            part("AdcSamples.late")
        part("AdcSamples.sampled", 1)
        assert part.does("AdcSamples.sampled", 2)[-1] == ("ReadStream.readDone", SUCCESS, actual)


@pytest.mark.parametrize("tinyos_clocks", [False, True])
def test_a_configuration_reaches_the_registers_with_its_sampling_time_kept(isolate, tinyos_clocks):
    beside = 'enum { SLOW = unique("TinyosClocks") };' * tinyos_clocks
    part, cycles = isolate("AdcSamplesP", beside=beside), [4, 8, 16, 32, 64, 96, 128, 192, 256]
    cycles += [384, 512, 768, 1024]
    part.set_register(P6DIR, 0xFF)
    for sht, clock in [*((sht, 3) for sht in range(13)), (2, 2), (2, 0)]:
        part("AdcSamples.start", 1, config(7, 0, 0, clock, 1, sht), 70_000, settle=0.004)
        wanted = min(cycles[sht] * (4 if clock == 3 and not tinyos_clocks else 1), 1024)
        assert cycles[part.word(ADC12CTL0) >> 8] == wanted
        assert part.word(ADC12CTL1) & ~1 == 0x200 | 1 << 5 | clock << 3
        assert part.took()[-1] == ("Alarm.startAt", 0, 70_000)
        assert part("AdcSamples.isRunning", 1)
        assert part.does("AdcSamples.stop", 1) == [("Alarm.stop",)]
        assert part.word(ADC12CTL0) & 0xFF == 0 and part("McuPowerOverride.lowestState") == LPM3
    assert (part.byte(ADC12MCTL0), part.byte(P6DIR), part.byte(P6SEL)) == (7, 0x7F, 0x80)
    part("AdcSamples.select", 1, 8, 5)
    assert (part.byte(ADC12MCTL0), part.byte(P6DIR), part.byte(P6SEL)) == (0x58, 0x7F, 0x80)


def test_a_grant_waits_for_the_reference_which_then_lingers(isolate):
    part = isolate("AdcTurnsP", {"Turn.isOwner": True, "ArbiterInfo.userId": 2})
    for settings, bits in (
        (config(sref=0), None),
        (config(), REFON),
        (config(sref=5, high=1), 0x60),
    ):
        part.answers["AdcConfigure.getConfiguration"] = part.hold(settings)
        assert part("Resource.immediateRequest", 2) == (FAIL if bits else SUCCESS)
        if bits:
            assert part.does("Turn.granted", 2) == [("Timer.startOneShot", 19)]
            assert part.word(ADC12CTL0) == bits and not part("Resource.isOwner", 2)
            assert (part("Resource.request", 2), part("Resource.release", 2)) == (EBUSY, FAIL)
            assert part.does("Timer.fired") == [("Resource.granted", 2)]
        assert part.does("Turn.granted", 2) == [("Resource.granted", 2)]
        lingers = [("Timer.startOneShot", 20)] * bool(bits)
        assert part.does("Resource.release", 2) == [
            ("AdcSamples.stop",),
            ("Turn.release", 2),
            *lingers,
        ]
    for in_use, bits in ((True, REFON | REF2_5V), (False, 0)):
        part.answers["ArbiterInfo.inUse"] = in_use
        assert part.does("Timer.fired") == [] and part.word(ADC12CTL0) == bits
    assert part.does("Resource.release", 2, only="Timer") == []


def test_a_reading_at_once_needs_the_resource_and_an_idle_adc(isolate):
    part = isolate("new AdcReadNowP(2)")
    assert part("ReadNow.read") == ERESERVE
    part.answers["isOwner"] = True
    assert part.does("ReadNow.read") == [("AdcSamples.start", 0, 0)]
    part.answers["AdcSamples.isRunning"] = True
    assert part("ReadNow.read") == EBUSY


@pytest.mark.parametrize("client", ["C", "AutoDMAC", "AutoDMA_RVGC"])
def test_each_full_client_converts(isolate, client):
    part = isolate(f"new Msp430Adc12Client{client}()")
    part.board.set_analogue(3, 0.75)
    assert part.does("Resource.request") == [("Resource.granted",)]
    assert part("Msp430Adc12SingleChannel.configureSingle", config(sref=0, sht=9)) == SUCCESS
    ((_, value),) = part.does("Msp430Adc12SingleChannel.getData")
    assert value == pytest.approx(4096 * 0.75 / 3, abs=3)


@pytest.mark.parametrize("sensor", ["Msp430InternalVoltageC", "DemoSensorNowC"])
def test_the_supply_can_be_read_at_once(isolate, sensor):
    part = isolate(f"new {sensor}()")
    part("Resource.request", settle=0.025)
    ((_, result, value),) = part.does("ReadNow.read")
    assert (result, value) == (SUCCESS, pytest.approx(4095, abs=3))


@pytest.mark.parametrize("sensor", ["VoltageStreamC", "DemoSensorStreamC"])
def test_the_supply_can_be_streamed(isolate, sensor):
    part = isolate(f"new {sensor}()")
    part("ReadStream.postBuffer", buffer := part.hold(bytes(6)), 3)
    part("ReadStream.read", 1000, settle=0.03)
    assert part.took()[-1] == ("ReadStream.readDone", SUCCESS, 1000)
    assert part.word(buffer + 4) == pytest.approx(4095, abs=3)


def test_the_boards_sensors_share_one_settling_of_the_reference(isolate):
    beside = 'enum { A = unique("AdcReaderP"), B = unique("AdcReaderP") };'
    part = isolate("AdcP", {"Input.get": lambda reader: 7 + 3 * reader}, beside=beside)
    assert [part("Read.read", reader) for reader in (0, 1, 0)] == [SUCCESS, SUCCESS, EBUSY]
    assert part.took() == [("Timer.startOneShot", 19)]
    part.run(0.018, step=0.002)
    served = [call[:3] for call in part.does("Timer.fired")]
    assert served == [("Read.readDone", 1, 0), ("Read.readDone", 0, 0), ("Timer.startOneShot", 20)]
    assert (part.word(ADC12CTL0), part.byte(P6DIR), part.byte(P6SEL)) == (0x930, 0x7F, 0x80)
    assert [call[0] for call in part.does("Read.read", 1)] == [
        *("Timer.stop", "Read.readDone", "Timer.startOneShot")
    ]
    assert part.does("Timer.fired") == [] and part.word(ADC12CTL0) == 0
    assert part.does("Read.read", 1) == [("Timer.startOneShot", 19)]


@pytest.mark.parametrize("tinyos_clocks", [False, True])
def test_readings_under_512_us_apart_are_paced_by_timer_a(isolate, tinyos_clocks):
    beside = 'enum { SLOW = unique("TinyosClocks") };' * tinyos_clocks
    part = isolate("AdcSamplesP", beside=beside)
    part("AdcSamples.start", 0, config(sref=0), 511, settle=0)
    part.run(0.02, step=STEP_S / 5)
    assert 39 <= len(part.took("AdcSamples.sampled")) <= 70 and part("TimerAMustRun.getNow")
    assert part.does("AdcSamples.stop", 0, only="Alarm") == [] and not part("TimerAMustRun.getNow")
    part("AdcSamples.start", 0, config(sref=0), 512)
    assert part.took("Alarm") == [("Alarm.startAt", 0, 512)]
    part.answers["Alarm.getNow"] = 1024
    assert ("AdcSamples.late", 0) in part.does("Alarm.fired")


@pytest.mark.parametrize(("clock", "lowest"), [(0, LPM3), (1, LPM3), (2, ACTIVE), (3, LPM1)])
def test_the_mcu_keeps_the_converters_clock_running_only_during_a_conversion(
    isolate, clock, lowest
):
    part = isolate("AdcSamplesP")
    part("AdcSamples.start", 0, config(sref=0, clock=clock, divider=7, sht=8), 70_000, settle=0)
    assert part("McuPowerOverride.lowestState") == lowest
    part.run(0.1, step=0.002)
    assert part.took("AdcSamples") and part("McuPowerOverride.lowestState") == LPM3
