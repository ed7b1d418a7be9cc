"""nesC says nothing of a missing wire if only events, defaults or an Init would cross it."""

import re
from collections import defaultdict

from hil.firmware.toolchain import NESC
from tests.runtime.isolated.harness import ports_of, source_without_comments

OPTIONAL = [
    r".*ControlPowerManagerC's Manager\.Timer",  # only a deferred one waits
    r"Split.*'s Manager\.StdControl|Std.*'s Manager\.SplitControl",  # a device has one of the two
    r"Simple.*\.ResourceDefaultOwner",
    r"Msp430Timer(32khz|Micro)C's Channel\.Capture",
    r"HplMsp430Usart0C's Registers\.Control|HplMsp430Usart1C's Registers\.Loan",
    r"RealMainP\.PlatformInit",  # the application's
    r"CC2420SpiClientsP\.(Register|Strobe)|Port[12]P\.Pin",  # wired by macros
]
_COMPONENT = re.compile(r"(new )?(\w+)(?: as (\w+))?")
_WIRE = re.compile(r"(\w+)(?:\.(\w+))? (?:->|<-|=) (\w+)(?:\.(\w+))?;")


def without_arguments(text):
    while (shorter := re.sub(r"\([^()]*\)|\[[^][]*\]", "", text)) != text:
        text = shorter
    return text


def ends_in(configuration, body):
    """The interfaces of its private components, and those that it wires."""
    # By the name that a wire uses: each interface's full name, its own name, and its type.
    ends = defaultdict(list, {port: [("", "", t)] for port, t in ports_of(configuration).items()})
    private, wired = set(), set()
    for listed in re.findall(r"\bcomponents ([^;]*);", body):
        for is_new, kind, alias in _COMPONENT.findall(listed):
            label = f"{configuration}'s {alias or kind}" if is_new else kind
            ports = [(f"{label}.{port}", port, type) for port, type in ports_of(kind).items()]
            ends[alias or kind] += ports
            private |= {name for name, *_ in ports if kind.endswith("P")}
    for left, left_port, right, right_port in _WIRE.findall(body):
        ours = [(name, type) for name, port, type in ends[left] if left_port in ("", port)]
        theirs = [(name, type) for name, port, type in ends[right] if right_port in ("", port)]
        wired |= {name for name, type in ours if left_port or type in dict(theirs).values()}
        wired |= {name for name, type in theirs if type in dict(ours).values()}
    return private, wired


def test_each_interface_of_a_private_component_is_wired_unless_it_is_optional():
    private, wired = set(), set()
    for path in NESC.rglob("*.nc"):
        head, _, body = source_without_comments(path.name).partition("implementation")
        if re.search(r"\bconfiguration \w+", head):
            found = ends_in(path.stem, without_arguments(body))
            private, wired = private | found[0], wired | found[1]
    assert "CsmaP.Init" in private
    assert sorted(end for end in private - wired if not re.fullmatch("|".join(OPTIONAL), end)) == []
