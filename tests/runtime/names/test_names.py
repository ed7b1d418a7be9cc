"""The runtime's public constants and layouts, as an application's build works them out."""

import pytest

from hil.emulator import Network
from hil.firmware.build import build
from tests.runtime.names import msp430, tinyos

HEADERS = [
    "msp430",
    "AM",
    "CC2420",
    "CC2420TimeSyncMessage",
    "Ctp",
    "CtpDebugMsg",
    "Drip",
    "Ieee154",
    "Leds",
    "Lpl",
    "Msp430Adc12",
    "Msp430Timer",
    "msp430usart",
    "PlatformLed",
    "SensirionSht11",
    "Serial",
    "Stm25p",
    "TimeSyncMsg",
    "UserButton",
    "limits",
    "stdbool",
]
PROGRAM = """{includes}
#define FILLED(type, name) ({{ union {{ type fields; uint64_t bits; }} both; \\
    both.bits = 0, both.fields.name = -1; both.bits; }})
module NamesP {{ uses interface Boot; }}
implementation {{
  volatile uint64_t results[{count}];
  uint16_t taken;
  void put(uint64_t value) __attribute__((noinline)) {{ results[taken++] = value; }}
  event void Boot.booted() {{ {body} }}
}}"""
WIRING = (
    "configuration NamesC {} implementation { components MainC, NamesP; NamesP -> MainC.Boot; }"
)


def fields(layout):
    """The name, offset and size of each."""
    offset = 0
    for name, _, size in (word.partition(":") for word in layout.split()):
        yield name, offset, int(size or 1)
        offset += int(size or 1)


def placed(kind, layout):
    return {
        f"offsetof({kind}, {name}) << 8 | sizeof((({kind} *)0)->{name})": offset << 8 | size
        for name, offset, size in fields(layout)
    }


def limits(stem, bits, unsigned):
    half = 1 << bits - 1
    return {f"{stem}_MIN": -half, f"{stem}_MAX": half - 1, f"{unsigned}_MAX": 2 * half - 1}


def pin(name, number):
    """Each function changes only its own bit, which is put back."""
    port, bit = f"P{number // 10}", 1 << number % 10
    pairs = [
        ("OUT", f"TOSH_CLR_{name}_PIN", f"TOSH_SET_{name}_PIN"),
        ("SEL", f"TOSH_SEL_{name}_IOFUNC", f"TOSH_SEL_{name}_MODFUNC"),
    ]
    if name == "GIO2":  # the one that nothing else on the board drives
        pairs += [("DIR", "TOSH_MAKE_GIO2_INPUT", "TOSH_MAKE_GIO2_OUTPUT")]
        pairs += [("OUT", "TOSH_CLR_GIO2_PIN", "TOSH_TOGGLE_GIO2_PIN")]
    return {
        f"({{ uint8_t was = {port}{register}, low, high; {clear}(), low = {port}{register}; "
        f"{set}(), high = {port}{register}; {port}{register} = was; high - low; }})": bit
        for register, clear, set in pairs
    }


GROUPS = {
    "registers": {
        f"(uint32_t)(uint16_t)&{name} << 8 | sizeof({name})": address << 8 | size
        for name, (address, size) in msp430.REGISTERS.items()
    },
    "bits": {f"(uint16_t){name}": value for name, value in msp430.BITS.items()},
    "vectors": {f"{name}_VECTOR": slot for name, slot in msp430.VECTORS.items()},
    "constants": tinyos.CONSTANTS | tinyos.RATES,
    "sizes": {f"sizeof({name})": size for name, size in tinyos.SIZES.items()},
    "layouts": msp430.merged(
        *map(placed, tinyos.LAYOUTS, tinyos.LAYOUTS.values()),
        *(placed("CollectionDebugMsg", layout) for layout in tinyos.UNION_MEMBERS),
        {
            f"sizeof({kind})": sum(size for *_, size in fields(layout))
            for kind, layout in tinyos.LAYOUTS.items()
        },
    ),
    "bit fields": {
        f"FILLED({kind}, {name})": (1 << width) - 1 << lowest
        for kind, layout in tinyos.BIT_FIELDS.items()
        for name, lowest, width in fields(layout)
        if name != "-"
    },
    "pins": msp430.merged(*map(pin, tinyos.PINS, tinyos.PINS.values())),
    "limits of C": msp430.merged(
        *(limits(f"INT{bits}", bits, f"UINT{bits}") for bits in (8, 16, 32, 64)),
        *map(limits, ("CHAR", "SHRT", "INT"), (8, 16, 16), ("UCHAR", "USHRT", "UINT")),
        *map(limits, ("SCHAR", "LONG", "LLONG"), (8, 32, 64), ("UCHAR", "ULONG", "ULLONG")),
        {"CHAR_BIT": 8, "SIZE_MAX": 65535, "RAND_MAX": 32767, "true": 1, "false": 0},
    ),
}


@pytest.fixture(scope="module")
def value_of(tmp_path_factory):
    folder = tmp_path_factory.mktemp("names")
    asked = [expression for group in GROUPS.values() for expression in group]
    text = PROGRAM.format(
        includes="".join(f'#include "{name}.h"\n' for name in HEADERS),
        count=len(asked),
        body="\n".join(f"put({expression});" for expression in asked),
    )
    (folder / "NamesP.nc").write_text(text)
    (folder / "NamesC.nc").write_text(WIRING)
    defines = {"MOTEHIL_TIMESTAMPS": 1, "PACKET_LINK": 1}
    image = build(folder / "NamesC.nc", folder / "out", defines=defines)
    network = Network({0: (0, 0)}, seed=1)
    network.boards[0].load(image.segments)
    network.run(1)
    results = network.boards[0].peek(image.symbols["NamesP__results"], 8 * len(asked))
    return dict(zip(asked, memoryview(results).cast("Q"), strict=True))


@pytest.mark.parametrize("group", GROUPS)
def test_each_name_has_its_published_value(value_of, group):
    right = GROUPS[group]
    assert {each: value_of[each] for each in right} == {
        each: value % 2**64 for each, value in right.items()
    }
