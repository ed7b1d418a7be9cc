"""A message's fields as Python values: numbers, lists, and objects with attributes.

A field is a plain value, which is packed when the message is. A field that shares its bytes with
another, as in a union, has no value of its own: it reads and writes the bytes, as it does in C.
"""

import copy
import math
import struct
from collections.abc import Mapping
from functools import partialmethod
from typing import Any, Self

from hil.errors import FirmwareError, InputError
from hil.link.layout import Array, Float, Integer, Layout, Struct, reach

_NUMBERS = Integer, Float
_LIST_CHANGES = (
    "append clear extend insert pop remove reverse sort __setitem__ __delitem__ __iadd__"
)


class ShortMessageError(FirmwareError):
    """The message ended before the field that was read."""


class Payload(bytearray):
    """The bytes of one message, which may stop short of its last fields."""

    __slots__ = ("full_bits", "name")
    name: str
    full_bits: int


Place = tuple[Payload, int, Any, bool]
"""Where a struct or an array lies, its layout, and whether other fields share those bytes."""


class Fields:
    """A struct or a union, whose fields are attributes."""

    __slots__ = ("__dict__", "_place")
    _place: Place

    def _load(self, payload: Payload, offset: int, layout: Struct, is_shared: bool) -> Self:
        _set_place(self, (payload, offset, layout, is_shared))
        if is_shared:
            return self
        values, (numbers, names, others) = self.__dict__, layout.plan
        if offset + layout.bits <= 8 * len(payload):
            values.update(zip(names, numbers.unpack_from(payload, offset >> 3)))  # noqa: B905
            for name, at, kind in others:
                values[name] = _read_whole(payload, offset + at, kind)
            return self
        for name, (at, kind) in layout.fields.items():
            value = None if name in layout.shared else _read(payload, offset + at, kind)
            if value is not None:
                values[name] = value
        return self

    def __getattr__(self, name: str) -> Any:
        if name == "_place":
            raise AttributeError(name)
        payload, offset, layout, _ = self._place
        if name not in layout.fields:
            raise AttributeError(_no_field(self._title, name, layout))
        at, kind = layout.fields[name]
        if (value := _read(payload, offset + at, kind, is_shared=True)) is None:
            raise ShortMessageError(
                f"A {payload.name} came with {len(payload)} bytes, which end before its field "
                f"{name}. Its header gives it {payload.full_bits // 8}. If the mote sends it "
                "whole, was the image built from that header?"
            )
        return value

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("_place", "received_at") or name not in self._place[2].fields:
            return object.__setattr__(self, name, value)  # if misspelt, packing will say so
        payload, offset, layout, is_shared = self._place
        if not is_shared and name not in layout.shared:
            return object.__setattr__(self, name, value)
        at, kind = layout.fields[name]
        _assign(payload, offset + at, kind, value, name)

    def __bytes__(self) -> bytes:
        payload, offset, layout, is_shared = self._place
        shared = layout.fields if is_shared else layout.shared
        open_ended = any(reach(layout.fields[name][1]) == math.inf for name in shared)
        data = payload[offset // 8 : None if open_ended else (offset + layout.bits) // 8]
        title = self._title
        try:
            for name, value in vars(self).items():
                at, kind = _field(layout, name, title)
                _replace(data, at, kind, value, f"{title}.{name}")
        except (ValueError, TypeError) as error:
            raise refusal(payload.name, error) from error
        return bytes(data)

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and _present(self) == _present(other)

    def __copy__(self) -> Self:
        return copy.deepcopy(self)  # or the two would have one union

    def __repr__(self) -> str:
        listed = [f"{name}={value!r}" for name, value in _present(self).items()]
        payload, offset, layout, _ = self._place
        return f"({', '.join(listed + ['...'] * (8 * len(payload) < offset + layout.bits))})"

    @property
    def _title(self) -> str:
        return f"a part of {self._place[0].name}"


_set_place = vars(Fields)["_place"].__set__


class _SharedItems(list[Any]):
    """An array within a union. Each change goes to the union's bytes."""

    place: Place

    def _change(self, method: str, /, *arguments: Any, **options: Any) -> Any:
        payload, offset, array, _ = self.place
        items = _read(copy.copy(payload), offset, array)[: len(self)]
        result = getattr(items, method)(*arguments, **options)
        _assign(payload, offset, array, items, "an array")
        super().__setitem__(slice(None), _read(payload, offset, array, True)[: len(items)])
        return self if result is items else result

    def __reduce_ex__(self, _: Any) -> Any:
        return list, (list(self),)


for _method in _LIST_CHANGES.split():
    setattr(_SharedItems, _method, partialmethod(_SharedItems._change, _method))


def refusal(message_name: str, error: Exception) -> InputError:
    return InputError(f"Cannot make the message {message_name}: {error}.")


def write(data: bytearray, offset: int, kind: Layout, value: Any, name: str) -> None:
    """Writes what `value` gives, and leaves the rest. `data` grows to hold it."""
    if isinstance(kind, _NUMBERS):
        _extend(data, offset + kind.bits)
        kind.write(data, offset, value, name)
    elif isinstance(kind, Array):
        items = list(value)
        if kind.length and len(items) > kind.length:
            raise ValueError(f"{name} has {len(items)} items, but holds {kind.length}")
        for n, item in enumerate(items):
            write(data, offset + n * kind.item.bits, kind.item, item, f"{name}[{n}]")
    elif isinstance(value, Fields) and value._place[2] == kind:
        packed = bytes(value)
        _extend(data, offset + 8 * len(packed))
        data[offset // 8 : offset // 8 + len(packed)] = packed
    else:
        given = value if isinstance(value, Mapping) else _present(value)
        _extend(data, offset + kind.bits)
        for field, item in given.items():
            at, inner = _field(kind, field, name)
            write(data, offset + at, inner, item, f"{name}.{field}")
        for field in filter(kind.shared.__contains__, given):
            at, inner = kind.fields[field]
            write(again := bytearray(data), offset + at, inner, given[field], name)
            if again != data:
                raise ValueError(
                    f"{name}.{field} shares its bytes with another field that is given"
                )


def _replace(data: bytearray, offset: int, kind: Layout, value: Any, name: str) -> None:
    """As `write`, but what `value` leaves out becomes zero."""
    if not isinstance(kind, _NUMBERS):
        endless = isinstance(kind, Array) and not kind.length
        span = slice(offset // 8, None if endless else (offset + kind.bits) // 8)
        data[span] = bytes(len(data[span]))
    write(data, offset, kind, value, name)


def _assign(payload: Payload, offset: int, kind: Layout, value: Any, name: str) -> None:
    """Through a copy, since `value` may be refused, or be read from these very bytes."""
    data = bytearray(payload)
    if reach(kind) == math.inf:
        del data[max(offset + kind.bits, payload.full_bits) // 8 :]
    try:
        _replace(data, offset, kind, value, name)
    except (ValueError, TypeError) as error:
        raise refusal(payload.name, error) from error
    payload[:] = data


def _read_whole(payload: Payload, offset: int, kind: Layout) -> Any:
    """As `_read`, where the message is known to hold it. Most of a test's decoding is this."""
    if type(kind) is Struct and kind.bits:
        return Fields()._load(payload, offset, kind, False)
    if type(kind) is Array and kind.bits and type(item := kind.item) is Struct:
        starts = range(offset, offset + kind.bits, item.bits)
        return [Fields()._load(payload, at, item, False) for at in starts]
    return _read(payload, offset, kind)


def _read(payload: Payload, offset: int, kind: Layout, is_shared: bool = False) -> Any:
    """None if the message ends before it. An array has the items that came."""
    left = 8 * len(payload) - offset
    if isinstance(kind, _NUMBERS):
        return kind.read(payload, offset) if kind.bits <= left else None
    if left < min(kind.bits, 1) and (left < 0 or isinstance(kind, Struct)):
        return None
    if isinstance(kind, Struct):
        return Fields()._load(payload, offset, kind, is_shared)
    item, step = kind.item, kind.item.bits or 1
    starts = range(offset, offset + (min(kind.bits, left) if kind.length else left), step)
    if isinstance(item, Integer) and item.code:
        codes = f">{min(len(starts), left // step)}{item.code}"
        items = list(struct.unpack_from(codes, payload, offset // 8))
    elif isinstance(item, _NUMBERS):
        items = [item.read(payload, at) for at in starts[: left // step]]
    else:
        items = [_read(payload, at, item, is_shared) for at in starts]
    if is_shared:
        items = _SharedItems(items)
        items.place = payload, offset, kind, True
    return items


def _present(value: Any) -> dict[str, Any]:
    if not isinstance(value, Fields):
        return dict(vars(value))
    payload, offset, layout, _ = value._place
    found = {
        name: vars(value)[name] if name in vars(value) else _read(payload, offset + at, kind, True)
        for name, (at, kind) in layout.fields.items()
    }
    return {name: each for name, each in found.items() if each is not None}


def _field(layout: Struct, name: str, owner: str) -> tuple[int, Layout]:
    if name not in layout.fields:
        raise ValueError(_no_field(owner, name, layout))
    return layout.fields[name]


def _no_field(owner: str, name: str, layout: Struct) -> str:
    return f"{owner} has no field {name}, only {', '.join(layout.fields)}"


def _extend(data: bytearray, bits: int) -> None:
    if bits > 8 * len(data):
        data += bytes((bits + 7) // 8 - len(data))
