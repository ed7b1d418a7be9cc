"""The MCU's counters (SLAU049), and the flash's share of the radio's bus."""

import pytest

P4OUT = 0x1D
TACTL, TAR = 0x3000, 0x3010
"""In RAM, where no count runs and each bit stays as it is written."""


def test_a_counters_commands_change_only_their_own_field(isolate):
    part = isolate(f"new Msp430CountP({TACTL})")
    part.set_register(TACTL, 0)
    for name, value, control in (
        *(("setInputDivider", 3, 0xC0), ("setClockSource", 3, 0x3C0), ("setMode", 3, 0x3F0)),
        *(("setInputDivider", 1, 0x370), ("setMode", 0, 0x340), ("setClockSource", 2, 0x240)),
        ("setInputDivider", 2, 0x280),
    ):
        part(f"Timer.{name}", value)
        assert (part.word(TACTL), part("Timer.getMode")) == (control, control >> 4 & 3)
    for name, control in (("enable", 0x282), ("disable", 0x280)):
        part(f"Timer.{name}Events")
        assert part.word(TACTL) == control
    part.set_register(TACTL, 0x201), part.set_register(TAR, 999)
    assert (part("Timer.get"), part("Timer.isOverflowPending")) == (999, True)
    part("Timer.clearOverflow"), part("Timer.clear")
    assert (part("Timer.get"), part("Timer.isOverflowPending"), part.word(TACTL)) == (999, 0, 0x204)
    assert part.does("Wrap.fired") == [("Timer.overflow",)]


@pytest.mark.parametrize("radio", [0, 0x20], ids=["radio off", "radio on"])
def test_the_flash_has_the_bus_for_six_bytes_at_a_time_and_is_held_in_between(isolate, radio):
    part, bursts, selected, held, idle = isolate("FlashBusP"), [], 0x80, 0, 0x90
    part.set_register(P4OUT, idle | radio)
    part.answers["Spi.write"] = part.answers["Spi.read"] = lambda at, size: bursts.append(
        (part.board.peek(at, size), part.byte(P4OUT) ^ radio)
    )
    assert part.does("FlashBus.beginAt", 3, 0x0A0B0C)[0] == ("Spi.on",)
    assert part.byte(P4OUT) ^ radio == held
    part.answers["Spi.isOn"], data = True, part.hold(b"abcdef" * 44)
    part("FlashBus.read", data, 259), part("FlashBus.write", data, 2), part("FlashBus.begin", 6)
    assert [name for name, *_ in part.took()] == ["Spi.read"] * 44 + ["Spi.write"] * 2
    right = [b"\3\x0a\x0b\x0c", *[b"abcdef"] * 43, b"a", b"ab", b"\6"]
    assert bursts == [(each, selected) for each in right]
    for _ in range(2):
        part("FlashBus.end")
        assert part.byte(P4OUT) ^ radio == idle
    assert part.does("FlashBus.rest") == [("Spi.off",)] * (not radio)


def test_each_sensor_gives_the_width_of_its_datasheet(isolate):
    """The SHT11 has 14 bits of temperature and 12 of humidity, and the ADC has 12."""
    sht11 = isolate("new SensirionSht11C()")
    widths = [sht11(f"{kind}Metadata.getSignificantBits") for kind in ("Temperature", "Humidity")]
    for diode in ("S1087Par", "S10871Tsr"):
        widths.append(isolate(f"new Hamamatsu{diode}C()")("DeviceMetadata.getSignificantBits"))
    assert widths == [14, 12, 12, 12]
