# compile: joined
"""The CPU's arithmetic, and the flags that it leaves."""

import cython

from hil.emulator.bits import signed_byte
from hil.emulator.mcu import decoder as isa

# The second stands for N where Z is set too, which only a write to SR can do.
NEGATIVE_BITS = 1 << 15 | 1 << 17


@cython.cfunc
def decimal_sum(first: int, second: int, carry: int, digits: int) -> int:
    """The carry out is the bit above the last digit."""
    total: int = 0
    for shift in range(0, 4 * digits, 4):
        digit = (first >> shift & 15) + (second >> shift & 15) + carry
        carry = digit > 9
        total |= (digit + 6 * carry & 15) << shift
    return total | carry << 4 * digits


@cython.cclass
class Alu:
    """Most flags are never read, so it keeps what they can be worked out from.

    A byte is kept in the high half of a word.
    """

    result: int
    """Z is set if its low word is 0, and N if it has one of the NEGATIVE_BITS."""
    carries: int
    """C is its bit 16."""
    first: int
    second: int
    """V is set if both of these differ from `result` in bit 15."""

    @cython.cfunc
    @cython.inline
    def combine(self, operation: int, source: int, target: int, byte: bool) -> int:
        mask: int = 0xFF if byte else 0xFFFF
        shift: int = 8 if byte else 0
        if operation == isa.MOV:
            return source
        if operation == isa.BIC:
            return target & ~source
        if operation == isa.BIS:
            return target | source
        if operation in (isa.AND, isa.BIT):
            return self.logical(source & target, shift)
        if operation == isa.DADD:
            total = decimal_sum(source, target, self.carry(), 2 if byte else 4)
            self.result = self.carries = self.first = total << shift
            return total & mask
        if operation == isa.XOR:
            total = self.logical(source ^ target, shift)
        else:
            if operation >= isa.SUBC:
                source ^= mask
            total = source + target
            if operation != isa.ADD:
                total += 1 if operation >= isa.SUB else self.carry()
            self.result = self.carries = total << shift
        self.first, self.second = source << shift, target << shift
        return total & mask

    @cython.cfunc
    @cython.inline
    def logical(self, value: int, shift: int) -> int:
        """C is set unless the value is zero."""
        self.result = self.first = value << shift
        self.carries = value + 0xFFFF
        return value

    @cython.cfunc
    @cython.inline
    def transform(self, operation: int, value: int, byte: bool) -> int:
        if operation == isa.SWPB:
            return value >> 8 | (value & 0xFF) << 8
        if operation == isa.SXT:
            return self.logical(signed_byte(value) & 0xFFFF, 0)
        top = 7 if byte else 15
        shifted = value >> 1 | (self.carry() << top if operation == isa.RRC else value & 1 << top)
        self.result = self.first = shifted << 15 - top
        self.carries = value << 16
        return shifted

    @cython.cfunc
    @cython.inline
    def carry(self) -> int:
        return self.carries >> 16 & 1

    @cython.cfunc
    @cython.inline
    def overflow(self) -> int:
        return ((self.first ^ self.result) & (self.second ^ self.result)) >> 15 & 1

    @cython.cfunc
    @cython.inline
    def flags(self) -> int:
        """In their places in SR."""
        zero, negative = self.result & 0xFFFF == 0, self.result & NEGATIVE_BITS != 0
        return self.carry() + 2 * zero + 4 * negative + isa.OVERFLOW * self.overflow()

    @cython.cfunc
    @cython.inline
    def set_flags(self, status: int) -> None:
        result = (status & isa.NEGATIVE) << 15 | ~status & isa.ZERO_FLAG
        self.result, self.carries = result, status << 16
        self.first = self.second = status << 7

    @cython.cfunc
    @cython.inline
    def holds(self, condition: int) -> bool:
        if condition in (isa.JNE, isa.JEQ):
            return (self.result & 0xFFFF == 0) == (condition == isa.JEQ)
        if condition in (isa.JNC, isa.JC):
            return (self.carry() != 0) == (condition == isa.JC)
        negative = self.result & NEGATIVE_BITS != 0
        if condition == isa.JN:
            return negative
        return condition == isa.JMP or (negative != self.overflow()) == (condition == isa.JL)
