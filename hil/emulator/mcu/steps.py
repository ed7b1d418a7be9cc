# compile: joined
"""A step is an instruction's kind, with what its operands tell of the quickest way to run it."""

import cython

from hil.emulator.bits import word_at
from hil.emulator.compiler.hints import Pointer, u8
from hil.emulator.mcu import decoder as isa
from hil.emulator.mcu.bus import is_plain_register
from hil.emulator.mcu.memory_map import in_ram, is_plain_memory

# The ways, one of which is added to a kind.
#   CHECKED  Its addresses are checked as it runs. One that is not plain memory makes it BY_BUS.
#   FIXED    Its addresses are absolute, and were found to be plain memory as it was decoded.
#   BY_BUS   It may reach a peripheral.
#   STACK    It pops a word, or adds to SP.
#   FROM_SR  Its source is SR, and its target a plain register.
#   INTO_SR  It sets or clears bits of SR.
#   POLLING  It is the jump that closes a polling loop.
#   IDLING   The same, where the steps before it are a whole turn of that loop.
WAY_STRIDE = 512
CHECKED, FIXED, BY_BUS, STACK, FROM_SR, INTO_SR, POLLING, IDLING, STEP_LIMIT = [
    way * WAY_STRIDE for way in range(9)
]

GO_TO, RETURN = isa.JUMP + isa.JMP, isa.BRANCH + isa.INCREMENT
POP = isa.TWO_OPERAND + (isa.MOV * isa.MODES + isa.INCREMENT) * 4
CALL_FIXED = isa.ONE_OPERAND + (isa.CALL * isa.MODES + isa.IMMEDIATE) * 2


@cython.cfunc
@cython.inline
def kind_of(step: int) -> int:
    return step & WAY_STRIDE - 1


@cython.cfunc
@cython.inline
def way_of(step: int) -> int:
    return step & -WAY_STRIDE


@cython.cfunc
@cython.inline
def source_is_in_memory(kind: int) -> bool:
    return kind >= isa.BRANCH and not isa.is_jump(kind) and isa.mode_of(kind) >= isa.INDEXED


@cython.cfunc
@cython.inline
def pushes(kind: int) -> bool:
    has_one_operand = kind >= isa.ONE_OPERAND and kind < isa.TWO_OPERAND
    return has_one_operand and isa.operation_of(kind) >= isa.PUSH


@cython.cfunc
@cython.inline
def writes_source(kind: int) -> bool:
    return kind >= isa.ONE_OPERAND and kind < isa.TWO_OPERAND and not pushes(kind)


@cython.cfunc
def always_jumps(kind: int) -> bool:
    is_call = pushes(kind) and isa.operation_of(kind) == isa.CALL
    return is_call or kind in (isa.RETI, GO_TO) or (kind >= isa.BRANCH and kind < isa.JUMP)


@cython.cfunc
@cython.inline
def may_use_bus(step: int) -> bool:
    return way_of(step) in (BY_BUS, INTO_SR)


@cython.cfunc
def unusual_step(kind: int, entry: Pointer[u8]) -> int:
    """For an instruction that uses PC, SP or SR as a register."""
    if kind < isa.TWO_OPERAND or isa.is_byte(kind) or isa.targets_memory(kind):
        return isa.UNUSUAL
    operation, mode = isa.operation_of(kind), isa.mode_of(kind)
    source, target = entry[isa.SOURCE], entry[isa.TARGET]
    if source in (isa.PC, isa.SR):
        return kind + FROM_SR if source == isa.SR and target > isa.CG else isa.UNUSUAL
    if target == isa.SP and operation in (isa.ADD, isa.SUB) and mode <= isa.IMMEDIATE:
        return kind + STACK
    return kind + INTO_SR if target == isa.SR and operation in (isa.BIC, isa.BIS) else isa.UNUSUAL


@cython.cfunc
def way_to_reach(register: int, address: int, byte: bool, writes: bool) -> int:
    if register != isa.ZERO or (address & 1 and not byte):
        return CHECKED
    if writes:
        return FIXED if in_ram(address) else BY_BUS
    return FIXED if is_plain_memory(address) or is_plain_register(address, byte) else BY_BUS


@cython.cfunc
def step_for(kind: int, entry: Pointer[u8]) -> int:
    """Takes what `decode` gave."""
    if isa.quickest_kind(kind, entry) == isa.UNUSUAL:
        return unusual_step(kind, entry)
    kind = isa.quickest_kind(kind, entry)
    from_memory, to_memory = source_is_in_memory(kind), isa.targets_memory(kind)
    if kind == isa.RETI or (from_memory and pushes(kind)):
        return kind + BY_BUS
    if not (from_memory or to_memory):
        return kind
    source, target = entry[isa.SOURCE], entry[isa.TARGET]
    byte = kind >= isa.ONE_OPERAND and isa.is_byte(kind)
    first: int = FIXED
    second: int = FIXED
    if from_memory and isa.mode_of(kind) == isa.INDEXED:
        first = way_to_reach(source, word_at(entry, isa.SOURCE_VALUE), byte, writes_source(kind))
    elif from_memory:
        first = CHECKED
        if isa.mode_of(kind) == isa.INCREMENT and to_memory and source == target:
            return kind + BY_BUS  # the target moves before it is used, so no check can foresee it
        if kind in (RETURN, POP) and source == isa.SP:
            return kind + STACK
    if to_memory:
        writes = isa.operation_of(kind) not in (isa.CMP, isa.BIT)
        second = way_to_reach(target, word_at(entry, isa.TARGET_VALUE), byte, writes)
    if first == BY_BUS or second == BY_BUS:
        return kind + BY_BUS
    return kind + (FIXED if first == FIXED and second == FIXED else CHECKED)
