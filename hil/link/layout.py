"""Where the fields of a message lie. Offsets and sizes are in bits."""

import math
import operator
import struct
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal


@dataclass(frozen=True)
class Integer:
    bits: int
    signed: bool = False
    order: Literal["big", "little"] = "big"

    @cached_property
    def lowest(self) -> int:
        return -(1 << (self.bits - 1)) if self.signed else 0

    @cached_property
    def highest(self) -> int:
        return self.lowest + (1 << self.bits) - 1

    @cached_property
    def code(self) -> str | None:
        """The `struct` module's, for one of whole bytes in network order."""
        code = {8: "B", 16: "H", 32: "I", 64: "Q"}.get(self.bits)
        if not code or (self.order == "little" and self.bits > 8):
            return None
        return code.lower() if self.signed else code

    def _place(self, offset: int) -> tuple[slice, int]:
        """The bytes that hold it, and how far up their value it lies."""
        end = offset + self.bits
        return slice(offset // 8, (end + 7) // 8), -end % 8 if self.order == "big" else offset % 8

    def read(self, data: bytes | bytearray, offset: int) -> int:
        if not (offset | self.bits) & 7:
            whole = data[offset >> 3 : (offset + self.bits) >> 3]
            return int.from_bytes(whole, self.order, signed=self.signed)
        span, shift = self._place(offset)
        value = int.from_bytes(data[span], self.order) >> shift & ((1 << self.bits) - 1)
        return value - (1 << self.bits) if self.signed and value >> (self.bits - 1) else value

    def write(self, data: bytearray, offset: int, value: Any, name: str) -> None:
        lowest, highest = self.lowest, self.highest
        if not hasattr(value, "__index__") or not lowest <= value <= highest:
            raise ValueError(f"{name} is {value!r}, but holds integers from {lowest} to {highest}")
        if not (offset | self.bits) & 7:
            whole = operator.index(value).to_bytes(self.bits >> 3, self.order, signed=self.signed)
            data[offset >> 3 : (offset + self.bits) >> 3] = whole
            return
        span, shift = self._place(offset)
        mask = ((1 << self.bits) - 1) << shift
        merged = int.from_bytes(data[span], self.order) & ~mask
        merged |= (operator.index(value) << shift) & mask
        data[span] = merged.to_bytes(span.stop - span.start, self.order)


@dataclass(frozen=True)
class Float:
    """On the MSP430, TinyOS sends `nx_float` in the chip's own order."""

    format: str = "<f"

    @cached_property
    def bits(self) -> int:
        return 8 * struct.calcsize(self.format)

    def rounded(self, value: float) -> float:
        try:
            return self.read(struct.pack(self.format, value), 0)
        except OverflowError:
            return math.copysign(math.inf, value)

    def read(self, data: bytes | bytearray, offset: int) -> float:
        return float(*struct.unpack_from(self.format, data, offset // 8))

    def write(self, data: bytearray, offset: int, value: Any, name: str) -> None:
        try:
            struct.pack_into(self.format, data, offset // 8, value)
        except (struct.error, OverflowError) as error:
            raise ValueError(f"{name} is {value!r}, but holds a {self.bits}-bit float") from error


@dataclass(frozen=True)
class Array:
    item: "Layout"
    length: int
    """Zero for an array that takes the rest of the message."""

    @cached_property
    def bits(self) -> int:
        return self.item.bits * self.length


@dataclass(frozen=True)
class Struct:
    """A union too, whose fields overlap."""

    fields: Mapping[str, "tuple[int, Layout]"]
    bits: int

    def __deepcopy__(self, _: object) -> "Struct":
        return self

    @cached_property
    def shared(self) -> frozenset[str]:
        """The fields that have bits in common with another field, or among their own items."""
        found: set[str] = set()
        furthest, owner = 0.0, ""
        for name, (at, kind) in sorted(self.fields.items(), key=lambda field: field[1][0]):
            if at < furthest:
                found |= {name, owner}
            if isinstance(kind, Array) and reach(kind.item) > kind.item.bits:
                found.add(name)
            furthest, owner = max((furthest, owner), (at + reach(kind), name))
        return frozenset(found)

    @cached_property
    def plan(self) -> tuple[struct.Struct, list[str], "list[tuple[str, int, Layout]]"]:
        """What unpacks most of its numbers in one call, their names, and the other fields."""
        codes, end, names, others = ">", 0, list[str](), []
        for name, (at, kind) in self.fields.items():
            if name in self.shared:
                continue
            if isinstance(kind, Integer) and kind.code and at >= end and not at % 8:
                codes, end = f"{codes}{(at - end) // 8}x{kind.code}", at + kind.bits
                names.append(name)
            else:
                others.append((name, at, kind))
        return struct.Struct(codes), names, others

    @cached_property
    def reach(self) -> float:
        return max([self.bits, *(at + reach(kind) for at, kind in self.fields.values())])


Layout = Integer | Float | Array | Struct


def reach(kind: Layout) -> float:
    """How far its fields go, which for an array with no length is without end."""
    if isinstance(kind, Array):
        return kind.bits - kind.item.bits + reach(kind.item) if kind.length else math.inf
    return kind.reach if isinstance(kind, Struct) else kind.bits
