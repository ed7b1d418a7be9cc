"""nesC says nothing of a missing wire if only events, defaults or an Init would cross it."""

import re

from hil.firmware.toolchain import NESC
from tests.runtime.isolated.harness import ports_of, source_without_comments

COMPONENTS = {
    path.stem: text
    for path in NESC.rglob("*.nc")
    if re.search(r"\b(module|configuration) \w+", text := source_without_comments(path.name))
}
OPTIONAL = [
    r".*ControlPowerManagerC's Manager\.Timer",  # only a deferred one waits
    r"Split.*'s Manager\.StdControl|Std.*'s Manager\.SplitControl",  # a device has one of the two
    r"Simple.*\.ResourceDefaultOwner",
    r"Msp430Timer(32khz|Micro)C's Channel\.Capture",
    r"HplMsp430Usart0C's Registers\.Control|HplMsp430Usart1C's Registers\.Loan",
    r"RealMainP\.PlatformInit",  # the application's
    r"CC2420SpiClientsP\.(Register|Strobe)|Port[12]P\.Pin",  # wired by macros
]
_NAMED = re.compile(r"(new )?(\w+)(?:\(\))?(?: as (\w+))?")
_WIRE = re.compile(r"(\w+)(?:\.(\w+))? (->|<-|=) (\w+)(?:\.(\w+))?;")


def without_arguments(text):
    while (shorter := re.sub(r"\([^()]*\)|\[[^][]*\]", "", text)) != text:
        text = shorter
    return text


def loose_ends():
    """The interfaces of private components that no configuration wires."""
    wanted, wired = set(), set()
    for name, text in COMPONENTS.items():
        if not re.search(r"\bconfiguration \w+", text):
            continue
        body, inside = without_arguments(text.partition("implementation")[2]), {}
        for listed in re.findall(r"\bcomponents ([^;]*);", body):
            for is_new, kind, alias in _NAMED.findall(listed):
                label = f"{name}'s {alias or kind}" if is_new else kind
                inside.setdefault(alias or kind, []).append((label, ports_of(kind)))
                if kind.endswith("P"):
                    wanted |= {f"{label}.{port}" for port in ports_of(kind)}

        def ends(component, port, name=name, inside=inside):
            if component not in inside:
                return [(None, ports_of(name)[component][1])]
            return [
                (f"{label}.{each}", kind)
                for label, ports in inside[component]
                for each, (_, kind) in ports.items()
                if port in ("", each)
            ]

        for left, left_port, _, right, right_port in _WIRE.findall(body):
            if left in inside or left in ports_of(name):
                for one, kind in ends(left, left_port):
                    wired |= {one} if left_port else set()
                    for other, other_kind in ends(right, right_port):
                        wired |= {one, other} if kind == other_kind else set()
    return wanted - wired


def test_each_interface_of_a_private_component_is_wired_unless_it_is_optional():
    assert [end for end in sorted(loose_ends()) if not re.fullmatch("|".join(OPTIONAL), end)] == []
