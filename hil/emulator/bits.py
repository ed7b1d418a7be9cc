# compile: joined
"""Words in memory, and the bits of a value."""

import cython

from hil.emulator.compiler.hints import Pointer, u8, u64

DE_BRUIJN, DE_BRUIJN_PLACES = 0x09AF, 0xCD7EA84FB6935210 - 2**64


@cython.cfunc
@cython.inline
def word_at(memory: Pointer[u8], address: int) -> int:
    """Takes the host to be little-endian, as the mote is."""
    word: int = cython.cast(cython.p_ushort, cython.address(memory[address]))[0]
    return word


@cython.cfunc
@cython.inline
def set_word(memory: Pointer[u8], address: int, value: int) -> None:
    cython.cast(cython.p_ushort, cython.address(memory[address]))[0] = value & 0xFFFF


@cython.cfunc
def signed_byte(value: int) -> int:
    return (value & 0xFF ^ 0x80) - 0x80


@cython.cfunc
def signed_word(value: int) -> int:
    return (value & 0xFFFF ^ 0x8000) - 0x8000


@cython.cfunc
@cython.inline
def lowest_bit(bits: int) -> int:
    """Its number, for up to 16 bits, by a de Bruijn sequence."""
    return DE_BRUIJN_PLACES >> ((bits & -bits) * DE_BRUIJN >> 10 & 0x3C) & 15


@cython.cfunc
@cython.inline
def is_within(address: u64, start: u64, size: u64) -> bool:
    """With one comparison, since an address below the start wraps round."""
    return address - start < size


@cython.cfunc
def count_bits(bits: int) -> int:
    count: int = 0
    while bits:
        bits, count = bits & bits - 1, count + 1
    return count


@cython.cfunc
def with_bits(value: int, bits: int, on: bool) -> int:
    return value | bits if on else value & ~bits
