"""Pins, LEDs, switches and containers, against what their interfaces promise."""

import pytest

from tests.runtime.isolated.part import FAIL, SUCCESS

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


def test_the_shift_registers_32_bits_are_its_next_two_numbers(isolate):
    part, sequences = isolate("RandomLfsrC", id=300), []
    for name, draws in (("rand16", 2), ("rand32", 1)):
        assert part("Init.init") == SUCCESS
        sequences.append([part(f"Random.{name}") for _ in range(draws)])
    (high, low), (both,) = sequences
    assert both == high << 16 | low and high
