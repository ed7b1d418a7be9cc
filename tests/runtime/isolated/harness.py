"""Writes a nesC program around one component, with a stub for all that the component calls."""

import functools
import re
from typing import NamedTuple

from hil.firmware.toolchain import NESC

MOST_ARGUMENTS, VALUE_BYTES, SCRATCH_BYTES = 6, 16, 2048
SET_REGISTER = 255
"""Asked for in place of a function, since the host can write only to memory."""
_COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.S)
_COMPONENT = re.compile(r"(?:new )?(\w+)(?:\((.*)\))?")
_INCLUDE = re.compile(r"^#include .*", re.M)
_PORT = re.compile(
    r"\b(provides|uses)\b|interface (\w+)(?:<(.*?)>)?(?: as (\w+))?(?:\[(\w+) \w+\])?;"
)
_FUNCTION = re.compile(r"(async )?(command|event) ([^;(]+?)\b(\w+)\(([^;]*)\);")
_BARE_FUNCTION = re.compile(r"(provides|uses) ((?:async )?command [^;]*;)")
_OPPOSITE = {"provides": "uses", "uses": "provides"}

_MODULE = """{includes}
module BenchP {{ uses interface Boot as BenchBoot; {ports} }}
implementation {{
  typedef uint16_t value_t[{value_bytes} / 2];
  norace struct {{ volatile value_t number; value_t result, values[{most}]; }} asked, stub;
  norace volatile uint8_t scratch[{scratch_bytes}];

  void askHost(uint8_t number) __attribute__((noinline)) {{
    __asm__ volatile("" : : "r"(&stub) : "memory");
    *stub.number = number;
    while (*stub.number) continue;
    __asm__ volatile("" : : "r"(&stub) : "memory");
  }}
  /* The host zeroes the bytes that a value does not fill. */
  #define PUT(to, value) memcpy(to, &value, sizeof value)
  #define GET(to, from) memcpy((void *)&to, from, sizeof to)

  task void serve() {{
    uint8_t number = *asked.number;
    __asm__ volatile("" : : "r"(&asked) : "memory");
    {cases}
    if (number == {set_register}) {{
      uint16_t address = *asked.values[0], value = *asked.values[1];
      if (address < 0x100) REGISTER8(address) = value;
      else REGISTER16(address) = value;
    }}
    __asm__ volatile("" : : "r"(&asked) : "memory");
    if (number) *asked.number = 0;
    post serve();
  }}
  event void BenchBoot.booted() {{ scratch[*stub.number]++, post serve(); }}
  {stubs}
}}"""
_WIRING = """{includes}
configuration BenchC {{}}
implementation {{
  components MainC, BenchP, {component} as Part;
  BenchP.BenchBoot -> MainC;
  {wires}
}}"""


class Function(NamedTuple):
    name: str
    """As in "Timer.fired"."""
    kind: str
    """As in "async command"."""
    result: str
    parameters: list[str]
    """Their types. That of an interface's own parameter comes first."""
    is_indexed: bool
    is_stub: bool


@functools.cache
def _paths():
    return {path.name: path for path in NESC.rglob("*")}


def source_of(component):
    return _paths()[_COMPONENT.fullmatch(component)[1] + ".nc"]


def source_without_comments(name):
    return _COMMENT.sub("", _paths()[name].read_text(encoding="utf-8"))


def _specification(name):
    """Its parameters and its ports, as text."""
    formals, ports = re.search(
        rf"\b{name}\s*(?:\((.*?)\))?\s*{{(.*?)implementation",
        source_without_comments(f"{name}.nc"),
        re.S,
    ).groups()
    included = re.compile(r'#include "(.*)"')
    return formals, included.sub(lambda found: source_without_comments(found[1]), ports)


@functools.cache
def ports_of(name):
    """The type of each interface that it provides or uses, by name."""
    found = _PORT.findall(_specification(name)[1])
    return {alias or interface: interface for side, interface, _, alias, _ in found if not side}


def _substituted(text, names, values):
    pairs = dict(zip(names, values, strict=True))
    return re.sub(r"\w+", lambda word: pairs.get(word[0], word[0]), text)


def _items(text):
    return [each.strip() for each in (text or "").split(",") if each.strip()]


def _interface(name, types):
    text = source_without_comments(f"{name}.nc")
    return _substituted(text, _items(re.search(r"interface \w+(?:<(.*?)>)?", text)[1]), types)


def _functions(text, prefix, index, is_used):
    for is_async, kind, result, name, parameters in _FUNCTION.findall(text):
        kinds = [re.sub(r"\w+$", "", each).strip() for each in _items(parameters)]
        yield Function(
            prefix + name,
            is_async + kind,
            result.strip(),
            [index] * bool(index) + kinds,
            bool(index),
            is_stub=is_used == (kind == "command"),
        )


def _applied(function, words):
    index = f"[{words[0]}]" if function.is_indexed else ""
    return f"{function.name}{index}({', '.join(words[function.is_indexed :])})"


def _case(number, function):
    names = [f"a{n}" for n in range(len(function.parameters))]
    text = "".join(f"{kind} a{n}; " for n, kind in enumerate(function.parameters))
    text += f"{function.result} result; " * (function.result != "void")
    text += "".join(f"GET({name}, asked.values[{n}]); " for n, name in enumerate(names))
    call = f"{'call' if 'command' in function.kind else 'signal'} {_applied(function, names)};"
    text += call if function.result == "void" else f"result = {call} PUT(asked.result, result);"
    return f"if (number == {number}) {{ {text} }}"


def _stub(number, function):
    declared = [f"{kind} a{n}" for n, kind in enumerate(function.parameters)]
    text = "".join(f"PUT(stub.values[{n}], a{n}); " for n in range(len(declared)))
    text += f"askHost({number});"
    if function.result != "void":
        text = f"{function.result} result; {text} GET(result, stub.result); return result;"
    body = f"atomic {{ {text} }}"
    return f"{function.kind} {function.result} {_applied(function, declared)} {{ {body} }}"


def _wire(name, side):
    return f"BenchP.{name} {'<-' if side == 'uses' else '->'} Part.{name};"


def write_harness(folder, component, unwired=(), beside=""):
    """Gives the functions, which the program numbers from 1.

    `component` is as in "new QueueC(uint8_t, 3)". `beside` is more wiring, to which it is `Part`.
    """
    name, arguments = _COMPONENT.fullmatch(component).groups()
    text = source_without_comments(f"{name}.nc")
    formals, ports = _specification(name)
    formals = [re.findall(r"\w+", each.partition("@")[0])[-1] for each in _items(formals)]
    includes = _INCLUDE.findall(text.partition("{")[0])
    functions, mirrored, wires = [], [], [beside]
    for side, declaration in _BARE_FUNCTION.findall(ports):
        (function,) = _functions(declaration, "", "", side == "uses")
        functions.append(function)
        mirrored.append(f"{_OPPOSITE[side]} {declaration}")
        wires.append(_wire(function.name, side))
    for word, interface, types, alias, index in _PORT.findall(ports):
        types = _substituted(types, formals, _items(arguments))
        if word:
            side = word
        elif (alias := alias or interface) not in unwired:
            includes += _INCLUDE.findall(text := _interface(interface, _items(types)))
            functions += _functions(text, f"{alias}.", index, side == "uses")
            mirrored.append(
                f"{_OPPOSITE[side]} interface {interface}"
                f"{types and f'<{types}>'} as {alias}{index and f'[{index} id]'};"
            )
            wires.append(_wire(alias, side))
    numbered = list(enumerate(functions, 1))
    includes = "\n".join(['#include "AM.h"', '#include "Timer.h"', *includes])
    module = _MODULE.format(
        includes=includes,
        most=MOST_ARGUMENTS,
        set_register=SET_REGISTER,
        scratch_bytes=SCRATCH_BYTES,
        value_bytes=VALUE_BYTES,
        ports="\n".join(mirrored),
        cases="\n".join(_case(n, each) for n, each in numbered if not each.is_stub),
        stubs="\n".join(_stub(n, each) for n, each in numbered if each.is_stub),
    )
    (folder / "BenchP.nc").write_text(module)
    wiring = _WIRING.format(includes=includes, component=component, wires="\n".join(wires))
    (folder / "BenchC.nc").write_text(wiring)
    return functions
