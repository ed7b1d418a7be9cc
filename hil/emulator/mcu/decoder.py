# compile: joined
"""Turns an instruction into an entry that says all there is to know about running it."""

import cython

from hil.emulator.bits import set_word, signed_word, word_at
from hil.emulator.compiler.hints import Pointer, u8

# An entry's fields, by offset. Its handler's number and its two values are words.
HANDLER, SOURCE, TARGET, SOURCE_VALUE, TARGET_VALUE, ENTRY_SIZE = 0, 2, 3, 4, 6, 8
# The jump that closes a polling loop holds the cycles and the instructions of a turn.
TURN_CYCLES, TURN_SIZE = TARGET_VALUE, TARGET_VALUE + 1
LONGEST_INSTRUCTION = 6

# The generated constants 0, 1, 2, -1, 4 and 8 are read-only registers after the sixteen real ones.
PC, SP, SR, CG, ZERO, REGISTERS = 0, 1, 2, 3, 16, 22
GENERATED = (0, 1, 2, 0xFFFF, 4, 8)
CARRY, ZERO_FLAG, NEGATIVE, GIE, CPUOFF, OSCOFF, SCG0, SCG1, OVERFLOW = [1 << n for n in range(9)]

# Absolute and symbolic operands are indexed from ZERO.
REGISTER, IMMEDIATE, INDEXED, INDIRECT, INCREMENT, MODES = range(6)
MOV, ADD, ADDC, SUBC, SUB, CMP, DADD, BIT, BIC, BIS, XOR, AND = range(12)
RRC, SWPB, RRA, SXT, PUSH, CALL = range(6)
JNE, JEQ, JNC, JC, JN, JGE, JL, JMP = range(8)

# Kinds. An UNUSUAL instruction is decoded each time it runs. Those from NOP to BRANCH are the
# commonest uses of PC, SP and SR, which would otherwise be unusual.
UNDECODED, UNUSUAL, ILLEGAL, RETI, NOP, CLRC, DINT, EINT, READ_SR, WRITE_SR, BRANCH = range(11)
JUMP = BRANCH + MODES
ONE_OPERAND = JUMP + 8
TWO_OPERAND = ONE_OPERAND + 6 * MODES * 2
KINDS = TWO_OPERAND + 12 * MODES * 4


@cython.cfunc
@cython.inline
def operation_of(kind: int) -> int:
    if kind >= TWO_OPERAND:
        return (kind - TWO_OPERAND) // (MODES * 4)
    return (kind - ONE_OPERAND) // (MODES * 2)


@cython.cfunc
@cython.inline
def mode_of(kind: int) -> int:
    if kind >= TWO_OPERAND:
        return (kind - TWO_OPERAND) // 4 % MODES
    return (kind - ONE_OPERAND) // 2 % MODES if kind >= ONE_OPERAND else kind - BRANCH


@cython.cfunc
@cython.inline
def is_jump(kind: int) -> bool:
    return kind >= JUMP and kind < ONE_OPERAND


@cython.cfunc
@cython.inline
def is_byte(kind: int) -> bool:
    return (kind - ONE_OPERAND) & 1 != 0


@cython.cfunc
@cython.inline
def targets_memory(kind: int) -> bool:
    return kind >= TWO_OPERAND and (kind - TWO_OPERAND) & 2 != 0


@cython.cfunc
@cython.inline
def length_of(kind: int) -> int:
    if kind < BRANCH or is_jump(kind):
        return 2
    mode = mode_of(kind)
    return 2 + 2 * (mode in (IMMEDIATE, INDEXED)) + 2 * targets_memory(kind)


@cython.cfunc
@cython.inline
def cycles_of(kind: int) -> int:
    """By the cycle tables in the MSP430 user's guides."""
    if kind < BRANCH:
        return 5 if kind == RETI else 1
    if is_jump(kind):
        return 2
    mode = mode_of(kind)
    if kind < JUMP:
        return 2 if mode in (REGISTER, INDIRECT) else 3
    fetch = 0 if mode == REGISTER else 2 if mode == INDEXED else 1
    if kind >= TWO_OPERAND:
        return fetch + (4 if targets_memory(kind) else 1)
    if operation_of(kind) == CALL:
        return 4 if mode in (REGISTER, INDIRECT) else 5
    if operation_of(kind) == PUSH:
        return 5 if mode == INCREMENT else 3 + fetch
    return 1 if mode == REGISTER else 2 + fetch


@cython.cfunc
def decode_source(memory: Pointer[u8], pc: int, register: int, entry: Pointer[u8]) -> int:
    bits = memory[pc] >> 4 & 3
    value = word_at(memory, pc + 2 & 0xFFFF)
    mode = REGISTER if bits == 0 else bits + 1
    if register == CG:
        register, mode = ZERO + bits, REGISTER
    elif register == SR and bits >= 2:
        register, mode = ZERO + 2 + bits, REGISTER
    elif mode == INDEXED and register in (PC, SR):
        value += pc + 2 if register == PC else 0
        register = ZERO
    elif mode == INCREMENT and register == PC:
        register, mode = ZERO, IMMEDIATE
    entry[SOURCE] = register
    set_word(entry, SOURCE_VALUE, value)
    return mode


@cython.cfunc
def decode(memory: Pointer[u8], pc: int, entry: Pointer[u8]) -> int:
    """Fills in the entry's operands, and returns its kind."""
    word = word_at(memory, pc)
    byte = word >> 6 & 1
    entry[SOURCE] = entry[TARGET] = ZERO
    if word >= 0x4000:
        mode = decode_source(memory, pc, word >> 8 & 15, entry)
        kind = TWO_OPERAND + (((word >> 12) - 4) * MODES + mode) * 4 + (word >> 6 & 3)
        entry[TARGET] = word & 15
        if targets_memory(kind):
            last = pc + length_of(kind) - 2 & 0xFFFF
            set_word(entry, TARGET_VALUE, word_at(memory, last) + (last if word & 15 == PC else 0))
            if entry[TARGET] in (PC, SR, CG):
                entry[TARGET] = ZERO
        return kind
    if word >= 0x2000:
        set_word(entry, SOURCE_VALUE, pc + 2 + (signed_word(word << 6) >> 5))
        return JUMP + (word >> 10 & 7)
    if word == 0x1300:
        return RETI
    operation = word >> 7 & 7
    if word < 0x1000 or word > 0x1300 or operation > CALL or (byte and operation & 1):
        return ILLEGAL
    return (
        ONE_OPERAND + (operation * MODES + decode_source(memory, pc, word & 15, entry)) * 2 + byte
    )


@cython.cfunc
def quickest_kind(kind: int, entry: Pointer[u8]) -> int:
    """The kind to keep for an instruction, since PC and SR are not held as plain registers."""
    if kind < ONE_OPERAND:
        return UNUSUAL if kind == ILLEGAL else kind
    operation, mode, source, target = (
        operation_of(kind),
        mode_of(kind),
        entry[SOURCE],
        entry[TARGET],
    )
    if kind < TWO_OPERAND:
        in_place = operation < PUSH and mode in (REGISTER, IMMEDIATE)
        unusual = source in (PC, SR) or (in_place and (source == SP or source >= ZERO))
        return UNUSUAL if unusual else kind
    word_move = operation == MOV and not is_byte(kind)
    if source in (PC, SR):
        to_plain_register = target > CG and not targets_memory(kind)
        return READ_SR if word_move and source == SR and to_plain_register else UNUSUAL
    if targets_memory(kind) or target > CG:
        return kind
    if target == PC and word_move:
        return BRANCH + mode
    if mode != REGISTER or is_byte(kind):
        return UNUSUAL
    if target == CG and word_move:
        return NOP
    if target == SR:
        if operation == BIC and source in (ZERO + 1, ZERO + 5):
            return CLRC if source == ZERO + 1 else DINT
        if operation == BIS and source == ZERO + 5:
            return EINT
        if word_move:
            return WRITE_SR
    return UNUSUAL
