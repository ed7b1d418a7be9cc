"""Pins, LEDs, switches and containers, against what their interfaces promise."""

from itertools import count

import pytest

from tests.runtime.isolated.part import EBUSY, FAIL, SUCCESS

P2IN, P2OUT, P2DIR, P2IFG, P2IES, P2IE, P2SEL, P5OUT = *range(0x28, 0x2F), 0x31


@pytest.mark.parametrize("others", [0x00, 0x43])
def test_a_pins_commands_change_only_its_own_bit(isolate, others):
    part = isolate(f"new HplMsp430GeneralIOP({P2IN}, {P2SEL}, 8)")
    for register, on, off, is_on, is_off in (
        (P2SEL, "selectModuleFunc", "selectIOFunc", "isModuleFunc", "isIOFunc"),
        (P2DIR, "makeOutput", "makeInput", "isOutput", "isInput"),
        (P2OUT, "set", "clr", None, None),
    ):
        part.set_register(register, others)
        for name in (on, on, off, off):
            part(f"Pin.{name}")
            assert part.byte(register) == others | 8 * (name == on)
            assert not is_on or (part(f"Pin.{is_on}"), part(f"Pin.{is_off}")) == (
                name == on,
                name == off,
            )
    part("Pin.makeOutput")
    for level in (True, False):
        part("Pin.toggle")
        assert (part("Pin.get"), part("Pin.getRaw"), part.byte(P2OUT)) == (
            level,
            8 * level,
            others | 8 * level,
        )


def test_a_pins_interrupt_changes_only_its_own_bits(isolate):
    part = isolate(f"new Msp430PinInterruptP({P2IN}, 8)")
    part.set_register(P2IES, 0x41)
    for rising in (False, False, True, True):
        part("Pin.edge", rising)
        assert part.byte(P2IES) == 0x41 | 8 * (not rising)
    part.set_register(P2IFG, 0x09), part("Pin.clear")
    assert part.byte(P2IFG) == 1
    for name in ("enable", "enable", "disable", "disable"):
        part(f"Pin.{name}")
        assert part.byte(P2IE) == 8 * (name == "enable")
    part.set_register(P2DIR, 0x09)
    for levels in (1, 8):
        part.set_register(P2OUT, levels)
        assert part("Pin.getValue") == (levels == 8)


def test_a_portable_interrupt_clears_the_flag_after_choosing_its_edge(isolate):
    part, clear = isolate("new Msp430InterruptC()"), ("HplInterrupt.clear",)
    for edge in ("Rising", "Falling"):
        assert part(f"Interrupt.enable{edge}Edge") == SUCCESS
        assert part.took() == [
            ("HplInterrupt.edge", edge == "Rising"),
            clear,
            ("HplInterrupt.enable",),
        ]
    assert part("Interrupt.disable") == SUCCESS and part.took() == [
        ("HplInterrupt.disable",),
        clear,
    ]
    assert part.does("HplInterrupt.fired") == [clear, ("Interrupt.fired",)]


def test_a_switch_reports_a_bounce_and_nothing_once_disabled(isolate):
    part = isolate("new SwitchToggleC()")
    rising, falling = ((f"GpioInterrupt.enable{edge}Edge",) for edge in ("Rising", "Falling"))
    assert part.does("Notify.enable") == [("GeneralIO.makeInput",), rising]
    assert part("Notify.enable") == SUCCESS and part.took() == []
    assert part.does("GpioInterrupt.fired") == [
        *(
            ("GpioInterrupt.disable",),
            falling,
            ("Notify.notify", True),
            rising,
            ("Notify.notify", False),
        )
    ]
    assert (
        part.does("Notify.disable")
        == part.does("GpioInterrupt.fired")
        == [("GpioInterrupt.disable",)]
    )


def test_each_led_has_its_own_pin(isolate):
    part = isolate("PlatformLedsC", unwired="Init")
    for led in range(3):
        part(f"Led{led}.clr")
        assert part.byte(P5OUT) & 0x70 == 0x70 - (0x10 << led)
        part(f"Led{led}.set")


def test_numbered_leds_leave_the_others_as_they_are(isolate):
    part = isolate("NumberedLedsP", {"Leds.get": 5})
    for name, lit in (("on", [5, 7, 5, 5]), ("off", [4, 5, 1, 5]), ("toggle", [4, 7, 1, 5])):
        assert [part.does(f"Led.{name}", led)[0][1] for led in range(4)] == lit
    assert part.does("Led.set", 1, True) == [("Leds.set", 7)]


def test_a_state_can_be_forced(isolate):
    part = isolate("new StateC()")
    assert part("State.isIdle") and part("State.forceState", 3) is None
    assert [part("State.isState", 3), part("State.isIdle"), part("State.requestState", 4)] == [
        1,
        0,
        FAIL,
    ]
    part("State.toIdle")
    assert part("State.getState") == 0


def test_a_bit_vector_holds_more_than_256(isolate):
    part = isolate("new BitVectorC(297)")
    part("BitVector.setAll"), part("BitVector.clear", 296), part("BitVector.clear", 296)
    assert [part("BitVector.get", bit) for bit in (40, 295, 296)] == [True, True, False]
    assert part("Init.init") == SUCCESS
    part("BitVector.assign", 296, True), part("BitVector.set", 296)
    assert [part("BitVector.get", bit) for bit in (40, 295, 296)] == [False, False, True]


def test_the_random_generator_by_its_own_name_is_park_and_millers(isolate):
    part = isolate("RandomMlcgC", id=4)
    assert (part("Init.init"), part("Random.rand32")) == (SUCCESS, 5 * 16807)
    part("SeedInit.init", 0)
    assert [part("Random.rand32") for _ in range(3)] == [16807, 282475249, 1622650073]


def test_a_pin_that_is_not_there_is_nothing(isolate):
    part = isolate("new NoPinC()")
    assert [part(f"GeneralIO.{name}") for name in ("get", "isInput", "isOutput")] == [False] * 3


def test_a_silent_sht11_is_powered_off_before_the_next_reader_is_served(isolate):
    part = isolate("Sht11P", beside='enum { A = unique("SensirionSht11C") };')
    part.board.corrupt_sensor_crc(True)
    assert [part("Read.read", reader) for reader in (1, 0, 0)] == [SUCCESS, SUCCESS, EBUSY]
    assert part.took() == [("Timer.startOneShot", 13)]
    part.run(0.012, step=0.004)
    (_, sensor, on), deadline = part.does("Timer.fired")
    assert on and deadline == ("Timer.startOneShot", 400)
    assert part.does("Timer.fired") == [
        ("PowerEvents.switched", sensor, False),
        ("Timer.stop",),
        ("Timer.startOneShot", 13),
        ("Read.readDone", 1, FAIL, 0),
    ]
    assert part.byte(0x21) & 0x80 == 0 and part.does("Ready.fired", only="Read") == []
    assert part.does("Timer.fired") == [("Timer.startOneShot", 13)] and part.byte(0x21) & 0x80


@pytest.fixture
def flash(isolate):
    """The M25P80's driver, with one job. The chip's status and each of its bytes can be set."""
    jobs = [3]
    part = isolate("FlashP", {"Jobs.isEmpty": lambda: not jobs, "Jobs.dequeue": jobs.pop})
    part.status, part.stored, part.jobs = 2, 0, jobs
    part.answers["Bus.read"] = lambda at, size: part.board.program(
        at, bytes([part.status] if size == 1 else [part.stored] * size)
    )
    return part


def instructions(part):
    return [call[1] for call in part.took("Bus.begin", "FlashJob.done")]


def test_a_flash_that_does_not_wake_fails_its_job_after_5_s(flash):
    times = iter([0, 6, 7, 5000, 5001])
    flash.status, flash.answers["Timer.getNow"] = 0, lambda: next(times, 0)
    assert flash.does("FlashJob.start", 3, only="Timer") == [("Timer.startOneShot", 16)]
    flash("Timer.fired")
    assert instructions(flash) == [0xAB, 0x06, 0x05, 0x04]
    ended = flash.does("Timer.fired", only=("FlashJob", "Bus.begin", "Bus.rest"))[-3:]
    assert ended == [("FlashJob.done", 3, FAIL), ("Bus.begin", 0xB9), ("Bus.rest",)]


@pytest.mark.parametrize(
    ("status", "stored", "result"), [(0x9C, 0x05, SUCCESS), (0, 0x15, FAIL), (2, 0x05, FAIL)]
)
def test_a_program_fails_if_the_flash_is_protected_or_does_not_keep_it(
    flash, status, stored, result
):
    times = iter([0])
    flash.status, flash.answers["Timer.getNow"] = 0, lambda: next(times, 100)
    flash("FlashJob.start", 3)
    flash("Flash.program", 2, 250, b"\x0f" * 40, 40)
    flash.status, flash.stored, flash.answers["FlashJob.step"] = status, stored, True
    calls = flash.does("Timer.fired", only=("Bus.beginAt", "FlashJob"))
    assert calls[-1] == ("FlashJob.done", 3, result)
    pages = [("Bus.beginAt", 3, 0x200FA), ("Bus.beginAt", 2, 0x20100), ("Bus.beginAt", 3, 0x20100)]
    assert result or calls[:-1] == pages


def test_a_client_that_is_not_wired_is_refused(isolate):
    part = isolate("new ArbitratedReadC(uint16_t)", unwired="Service Resource")
    assert part("Read.read", 1) == FAIL
    part = isolate("new ArbitratedReadStreamC(2, uint16_t)", unwired="Service Resource")
    assert (part("ReadStream.read", 1, 9), part("ReadStream.postBuffer", 1, 0, 9)) == (FAIL, FAIL)


@pytest.mark.parametrize(("status", "wakings"), [(0, 0), (2, 1)], ids=["erased", "protected"])
def test_the_flash_is_woken_again_only_after_a_job_that_failed(flash, status, wakings):
    times = count(0, 100)
    flash.jobs.append(4)
    flash.status, flash.answers["Timer.getNow"] = 0, times.__next__
    flash("FlashJob.start", 4)
    flash("Flash.erase", 2)
    flash.status, flash.answers["FlashJob.step"] = status, True
    woken = flash.does("Timer.fired").count(("Bus.begin", 0xAB))
    assert woken == wakings
