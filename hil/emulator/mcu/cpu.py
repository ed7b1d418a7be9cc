# compile: joined
"""The MSP430's processor."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import cython

from hil.emulator.bits import is_within, set_word, word_at
from hil.emulator.compiler.hints import Pointer, u8
from hil.emulator.mcu import decoder as isa
from hil.emulator.mcu import steps as ways
from hil.emulator.mcu.alu import Alu
from hil.emulator.mcu.decoded_flash import Coverage, DecodedFlash
from hil.emulator.mcu.memory_map import (
    FLASH_START,
    INFO_START,
    MEMORY_SIZE,
    MIRROR_END,
    MIRROR_START,
    RAM_END,
    RAM_START,
    ROM_START,
    VECTORS,
    in_ram,
    is_plain_memory,
)
from hil.emulator.records import STACK_OVERFLOW

if TYPE_CHECKING:
    from hil.emulator.board.mote import Mote
    from hil.emulator.mcu.bus import Bus
    from hil.emulator.mcu.probe import Probe

SLEEP_BITS = isa.CPUOFF | isa.OSCOFF | isa.SCG0 | isa.SCG1
INTERRUPT_CYCLES = 6


@cython.cfunc
@cython.inline
def aligned(address: int, way: int) -> int:
    """SP is always even, and so is the address of a FIXED word."""
    return address if way in (ways.FIXED, ways.STACK) else address & 0xFFFE


@cython.final
@cython.cclass
class Cpu(Alu):
    limit: int
    """No instruction starts at or after this cycle. Zero makes `execute` return."""
    fuelled_to: int
    """The limit as the handlers last saw it."""
    control: int
    """SR, less its flags."""
    stack_floor: int
    stack_size: int
    """With `stack_floor`, the RAM that the stack has used."""
    r: Annotated[list[int], isa.REGISTERS]
    pc: int
    cycles: int
    """With `pc`, as at the start of the instruction while a peripheral is being accessed."""
    instructions: int
    requests: int
    """A bit for each vector."""
    enabled_at: int
    """The cycle at which GIE was set. One more instruction runs before any interrupt."""
    poll_pc: int
    poll_cycle: int
    """When this turn will end, or -1 if it has read something that changes with no event."""
    lowest_sp: int
    data_end: int
    own_stack: bool
    """SP was pointed into the data on purpose, as a thread library does."""
    jumped_from: int
    """The last call, return or branch, which is to blame if it led where there is no code.

    It is zero until the first since a reset.
    """
    start: int
    awake_since: int
    mote: Mote
    bus: Bus
    probe: Probe
    """With one, instructions run through it, one by one."""
    coverage: Coverage
    decoded: DecodedFlash
    scratch: Annotated[list[u8], isa.ENTRY_SIZE]
    memory: Annotated[list[u8], MEMORY_SIZE]

    def __init__(self, mote: Mote) -> None:
        self.mote = mote
        self.set_lowest_sp(RAM_END)
        for index, constant in enumerate(isa.GENERATED):
            self.r[isa.ZERO + index] = constant

    @cython.cfunc
    def begin_at(self, address: int) -> None:
        self.pc = self.start = address
        self.own_stack, self.jumped_from, self.awake_since = True, 0, self.mote.now
        if self.decoded is not None:
            self.decoded.forget(address)  # so that `step` sees a jump back to it
        if self.probe is not None:
            self.probe.note_boot()

    @cython.cfunc
    def step(self) -> None:
        """Runs any one instruction, with no use of what was decoded before."""
        pc = self.pc
        if not self.can_fetch(pc):
            return
        if cython.unlikely(pc == self.start and self.jumped_from != 0):
            self.note_restart()
        mirrored = RAM_START - MIRROR_START if pc < MIRROR_END else 0
        # With many motes, their shared copy is the one that is in the host's cache.
        memory: Pointer[u8] = self.memory
        if self.decoded is not None and self.decoded.is_shared(pc, pc + isa.LONGEST_INSTRUCTION):
            memory = self.decoded.image
        kind = isa.decode(memory, pc + mirrored, self.scratch)
        if kind == isa.ILLEGAL:
            self.mote.stop("illegal instruction 0x{:04X}", word_at(self.memory, pc + mirrored))
            return
        changed: int = isa.ZERO
        if kind >= isa.TWO_OPERAND:
            if not isa.targets_memory(kind):
                changed = self.scratch[isa.TARGET]
        elif kind >= isa.ONE_OPERAND and isa.mode_of(kind) == isa.REGISTER:
            changed = self.scratch[isa.SOURCE] if isa.operation_of(kind) < isa.PUSH else isa.ZERO
        before = self.r[changed]
        self.r[isa.PC] = pc + (isa.length_of(kind) if changed == isa.PC else 2) & 0xFFFF
        self.r[isa.SR] = self.status()
        next_pc = self.perform(kind + ways.BY_BUS, self.scratch, 0, pc, self.cycles) & 0xFFFF
        cycles = isa.cycles_of(kind)
        if kind >= isa.TWO_OPERAND and isa.operation_of(kind) in (isa.CMP, isa.BIT):
            pass
        elif changed == isa.PC:
            next_pc, self.jumped_from = self.r[isa.PC] & 0xFFFE, pc
            cycles = isa.cycles_of(isa.BRANCH + isa.mode_of(kind))
        elif changed == isa.SP:
            moved = kind >= isa.TWO_OPERAND and isa.operation_of(kind) == isa.MOV
            self.move_stack(before, moved and not self.allocates(pc + mirrored))
        elif changed == isa.SR:
            self.set_status(self.r[isa.SR], self.cycles + cycles)
        elif changed == isa.CG or changed >= isa.ZERO:
            self.r[changed] = before
        self.pc = next_pc
        self.cycles += cycles

    @cython.cfunc
    def note_restart(self) -> None:
        self.mote.keep_time()
        cause = "a restart, since it jumped to the reset address 0x{:04X}"
        self.mote.finding_log.report(cause, self.start, True)
        self.begin_at(self.start)

    @cython.cfunc
    def allocates(self, address: int) -> bool:
        """An array of variable length is made by `sub rN, rM` and then `mov rM, sp`."""
        return word_at(self.memory, address - 2) & 0xF0FF == 0x8000 | self.scratch[isa.SOURCE]

    @cython.cfunc
    def can_fetch(self, pc: int) -> bool:
        if pc >= FLASH_START or (pc >= INFO_START and pc < RAM_END):
            return True
        if pc >= MIRROR_START and pc < MIRROR_END:
            return True
        if pc >= ROM_START and pc < INFO_START:
            self.mote.stop("a call into the bootloader's ROM at 0x{:04X} is not modelled", pc)
        else:
            self.mote.stop("a jump to unmapped memory at 0x{:04X}", pc)
        return False

    @cython.cfunc
    @cython.inline
    def stays_in_memory(self, step: int, table: Pointer[u8], at: int) -> bool:
        """Whether a CHECKED or STACK step would touch only plain memory, and no new stack."""
        kind, sp = ways.kind_of(step), self.r[isa.SP]
        if ways.pushes(kind):
            return is_within(sp - 2, self.stack_floor, self.stack_size)
        if ways.way_of(step) == ways.STACK:
            if isa.mode_of(kind) == isa.INCREMENT:
                return in_ram(sp)
            change = self.source_of(step, table, at)
            sp = (sp + change if isa.operation_of(kind) == isa.ADD else sp - change) & 0xFFFF
            return is_within(sp, self.stack_floor, self.stack_size) and not sp & 1
        if cython.unlikely(
            isa.targets_memory(kind) and not in_ram(self.target_address(step, table, at))
        ):
            return False
        if not ways.source_is_in_memory(kind):
            return True
        address = self.source_of(step, table, at)
        return in_ram(address) if ways.writes_source(kind) else is_plain_memory(address)

    @cython.cfunc
    @cython.inline
    def source_of(self, step: int, table: Pointer[u8], at: int) -> int:
        """The source's address if it is in memory, or else its value."""
        mode, way = isa.mode_of(ways.kind_of(step)), ways.way_of(step)
        if mode == isa.IMMEDIATE or (mode == isa.INDEXED and way == ways.FIXED):
            return word_at(table, at + isa.SOURCE_VALUE)
        if mode == isa.INDEXED:
            return self.r[table[at + isa.SOURCE]] + word_at(table, at + isa.SOURCE_VALUE) & 0xFFFF
        if way == ways.FROM_SR:
            return self.status()
        pops = mode == isa.INCREMENT and way == ways.STACK
        return self.r[isa.SP if pops else table[at + isa.SOURCE]]

    @cython.cfunc
    @cython.inline
    def target_address(self, step: int, table: Pointer[u8], at: int) -> int:
        index = word_at(table, at + isa.TARGET_VALUE)
        if ways.way_of(step) == ways.FIXED:
            return index
        return self.r[table[at + isa.TARGET]] + index & 0xFFFF

    @cython.cfunc
    @cython.inline
    def perform(self, step: int, table: Pointer[u8], at: int, pc: int, cycles: int) -> int:
        """Returns the address of the next instruction."""
        kind, way = ways.kind_of(step), ways.way_of(step)
        following = pc + isa.length_of(kind)
        if kind < isa.BRANCH:
            return self.perform_control(kind, table, at, pc, cycles)
        if isa.is_jump(kind):
            return (
                word_at(table, at + isa.SOURCE_VALUE) if self.holds(kind - isa.JUMP) else following
            )
        mode, operation = isa.mode_of(kind), isa.operation_of(kind)
        byte = kind >= isa.ONE_OPERAND and isa.is_byte(kind)
        # SP moves before the operand is found: mspgcc's `call 2+x(sp)` counts on that.
        top: int = self.grow_stack(2, way, pc, cycles) if ways.pushes(kind) else 0
        source: int = isa.SP if way == ways.STACK else table[at + isa.SOURCE]
        address = value = self.source_of(step, table, at)
        if mode == isa.IMMEDIATE:
            address = pc + 2 & 0xFFFF
        elif mode != isa.REGISTER:
            if mode == isa.INCREMENT:
                self.r[source] = address + (1 if byte and source != isa.SP else 2) & 0xFFFF
            value = self.load(address, byte, way, pc, cycles)
        if byte:
            value &= 0xFF

        if kind < isa.JUMP:
            self.jumped_from = pc
            return value & 0xFFFE
        if way == ways.INTO_SR:
            status = self.combine(operation, value, self.status(), False)
            self.set_status(status, cycles + isa.cycles_of(kind))
        elif kind >= isa.TWO_OPERAND:
            target = table[at + isa.TARGET]
            old = self.r[target]
            if isa.targets_memory(kind):
                address = self.target_address(step, table, at)
                if operation != isa.MOV:
                    old = self.load(address, byte, way, pc, cycles)
            value = self.combine(operation, value, old & 0xFF if byte else old, byte)
            if operation not in (isa.CMP, isa.BIT):
                if isa.targets_memory(kind):
                    self.store(address, value, byte, way, pc, cycles)
                else:
                    self.r[target] = value
        elif operation >= isa.PUSH:
            if mode == isa.INCREMENT:
                top = self.r[isa.SP]
            self.store(top, following if operation == isa.CALL else value, byte, way, pc, cycles)
            if operation == isa.CALL:
                self.jumped_from = pc
                return value & 0xFFFE
        elif mode == isa.REGISTER:
            self.r[source] = self.transform(operation, value, byte)
        else:
            self.store(address, self.transform(operation, value, byte), byte, way, pc, cycles)
        return following

    @cython.cfunc
    @cython.inline
    def perform_control(self, kind: int, table: Pointer[u8], at: int, pc: int, cycles: int) -> int:
        if kind == isa.CLRC:
            self.carries = 0
        elif kind == isa.DINT:
            self.control &= ~isa.GIE
        elif kind == isa.EINT:
            self.set_control(self.control | isa.GIE, cycles + 1)
        elif kind == isa.READ_SR:
            self.r[table[at + isa.TARGET]] = self.status()
        elif kind == isa.WRITE_SR:
            self.set_status(self.r[table[at + isa.SOURCE]], cycles + 1)
        elif kind == isa.RETI:
            sp = self.r[isa.SP]
            self.set_status(self.load(sp, False, ways.BY_BUS, pc, cycles), -1)
            self.r[isa.SP], self.jumped_from = sp + 4 & 0xFFFF, pc
            return self.load(sp + 2 & 0xFFFF, False, ways.BY_BUS, pc, cycles) & 0xFFFE
        return pc + 2

    @cython.cfunc
    @cython.inline
    def load(self, address: int, byte: bool, way: int, pc: int, cycles: int) -> int:
        if not ways.may_use_bus(way) or is_plain_memory(address):
            return self.memory[address] if byte else word_at(self.memory, aligned(address, way))
        self.pc, self.cycles = pc, cycles
        return self.bus.read(address, byte)

    @cython.cfunc
    @cython.inline
    def store(self, address: int, value: int, byte: bool, way: int, pc: int, cycles: int) -> None:
        if way == ways.BY_BUS and not in_ram(address):
            self.pc, self.cycles = pc, cycles
            self.bus.write(address, value, byte)
        elif byte:
            self.memory[address] = value
        else:
            set_word(self.memory, aligned(address, way), value)

    @cython.cfunc
    @cython.inline
    def grow_stack(self, size: int, way: int, pc: int, cycles: int) -> int:
        """Returns the new SP."""
        self.r[isa.SP] = self.r[isa.SP] - size & 0xFFFF
        if cython.unlikely(way == ways.BY_BUS and self.r[isa.SP] < self.lowest_sp):
            self.pc, self.cycles = pc, cycles
            self.move_stack(self.r[isa.SP] + size, False)
        return self.r[isa.SP]

    @cython.cfunc
    def move_stack(self, before: int, pointed: bool) -> None:
        sp = self.r[isa.SP] = self.r[isa.SP] & 0xFFFE
        if pointed:
            self.own_stack = sp < self.data_end or sp <= RAM_START
        # A frame that is larger than the RAM takes SP round through zero.
        has_wrapped = sp >= FLASH_START and self.data_end != 0 and not pointed
        top = sp - MEMORY_SIZE if has_wrapped else sp
        if top < self.lowest_sp and not self.own_stack:
            if top < self.data_end and self.lowest_sp >= self.data_end:
                self.r[isa.SP] = before  # a backtrace starts from before the instruction
                self.mote.report(STACK_OVERFLOW, self.data_end)
                self.r[isa.SP] = sp
            self.set_lowest_sp(top)

    @cython.cfunc
    def set_lowest_sp(self, address: int) -> None:
        self.lowest_sp, self.stack_floor = address, max(address, RAM_START)
        self.stack_size = RAM_END - self.stack_floor

    @cython.cfunc
    @cython.inline
    def status(self) -> int:
        return self.control | self.flags()

    @cython.cfunc
    @cython.inline
    def set_status(self, value: int, end_cycle: int) -> None:
        self.set_flags(value)
        self.set_control(value & (isa.GIE | SLEEP_BITS), end_cycle)

    @cython.cfunc
    @cython.inline
    def set_control(self, control: int, end_cycle: int) -> None:
        changed = control ^ self.control
        self.control = control
        if changed & control & isa.GIE:
            self.enabled_at = end_cycle
            if self.requests:
                self.limit = 0
        if changed & SLEEP_BITS:
            self.limit = 0

    @cython.cfunc
    def enter_interrupt(self, vector: int) -> None:
        handler = word_at(self.memory, VECTORS + 2 * vector)
        if handler == 0xFFFF:
            self.mote.stop("the interrupt at vector 0x{:04X} has no handler", VECTORS + 2 * vector)
            return
        was_asleep = self.control & isa.CPUOFF != 0
        if was_asleep and self.cycles == self.mote.epoch_cycles:
            self.awake_since = self.mote.epoch
        pc, cycles = self.pc, self.cycles
        sp = self.grow_stack(4, ways.BY_BUS, pc, cycles)
        self.store(sp + 2 & 0xFFFF, pc, False, ways.BY_BUS, pc, cycles)
        self.store(sp, self.status(), False, ways.BY_BUS, pc, cycles)
        self.set_status(self.control & isa.SCG0, -1)
        self.pc = handler & 0xFFFE
        self.cycles += INTERRUPT_CYCLES
        if self.probe is not None:
            self.probe.note_interrupt(INTERRUPT_CYCLES, was_asleep)
