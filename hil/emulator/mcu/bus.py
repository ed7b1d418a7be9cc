# compile: joined
"""Everything that the CPU addresses, other than RAM and the reading of main flash."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from hil.emulator.bits import set_word, signed_word, word_at
from hil.emulator.compiler.hints import Pointer, u8
from hil.emulator.mcu import memory_map
from hil.emulator.mcu.clocks import BCSCTL2, DCOCTL, OSCILLATOR_FAULT
from hil.emulator.mcu.memory_map import in_flash, in_ram
from hil.emulator.mcu.usart import URXBUF, USART0_BASE, UTXBUF
from hil.emulator.mcu.watchdog import WDTCTL

if TYPE_CHECKING:
    from hil.emulator.board.mote import Mote

MPY, MPYS, MAC, MACS, OP2, RESLO, RESHI, SUMEXT = range(0x130, 0x140, 2)
TBIV, TAIV, SVSCTL, CACTL1, CAPD = 0x11E, 0x12E, 0x55, 0x59, 0x5B
NOTHING, PLAIN, SFR, PORT, CLOCK, USART, TIMER_A, TIMER_B, TIMER_VECTOR = range(9)
WATCHDOG, FLASH_CONTROL, ADC12, DMA, ANALOGUE = range(9, 14)


@cython.cfunc
@cython.inline
def owner_of(address: int) -> int:
    if address < 0x100:
        if address <= memory_map.ME2:
            return SFR
        if address >= 0x70:
            return USART if address < 0x80 else PLAIN if address < 0x90 else NOTHING
        if address >= 0x18 and address < 0x38:
            return NOTHING if address in (0x27, 0x2F) else PORT
        if address >= DCOCTL and address <= BCSCTL2:
            return CLOCK
        if address in (SVSCTL, CACTL1):
            return ANALOGUE
        is_i2c = address >= 0x50 and address <= 0x52
        return PLAIN if is_i2c or (address > CACTL1 and address <= CAPD) else NOTHING
    if address >= 0x160 and address < 0x1A0:
        return TIMER_B if address >= 0x180 else TIMER_A if address & 15 < 8 else NOTHING
    if address in (TAIV, TBIV):
        return TIMER_VECTOR
    if address == WDTCTL:
        return WATCHDOG
    if address in (0x128, 0x12A, 0x12C):
        return FLASH_CONTROL
    if (address >= 0x140 and address < 0x160) or (address >= 0x1A0 and address <= 0x1A8):
        return ADC12
    if address in (0x122, 0x124) or (address >= 0x1E0 and address < 0x1F8):
        return DMA
    if address in (0x1C0, 0x1C2):
        return ANALOGUE
    return PLAIN if address in (0x118, 0x11A, 0x11C, 0x1C8, 0x1CA) else NOTHING


@cython.cfunc
def is_plain_register(address: int, byte: bool) -> bool:
    """Whether reading it only gives what its place in memory holds."""
    if address >= OP2 and address <= SUMEXT + 1:
        return True
    return byte and address < 0x100 and owner_of(address) not in (USART, NOTHING)


@cython.final
@cython.cclass
class Bus:
    mote: Mote
    memory: Pointer[u8]
    multiply_mode: int
    factor: int

    def __init__(self, mote: Mote) -> None:
        self.mote, self.memory = mote, mote.memory

    @cython.cfunc
    @cython.inline
    def read(self, address: int, byte: bool) -> int:
        return self.read_byte(address) if byte else self.read_word(address & 0xFFFE)

    @cython.cfunc
    def read_byte(self, address: int) -> int:
        if address >= 0x100:
            return self.read_word(address & 0xFFFE) >> 8 * (address & 1) & 0xFF
        owner = owner_of(address)
        if owner == USART and address & 7 == URXBUF:
            self.mote.keep_time()
            self.mote.cpu.poll_cycle = -1
            return self.mote.usart1.take_byte() if address & 8 else self.mote.usart0.take_byte()
        if owner == NOTHING:
            self.mote.report("a read of unmapped memory at 0x{:04X}", address)
        return self.memory[address]

    @cython.cfunc
    def read_word(self, address: int) -> int:
        if address >= 0x160 and address < 0x1A0:  # most reads are of the timers
            self.mote.cpu.poll_cycle = -1
            if owner_of(address) == TIMER_B:
                return self.mote.timer_b.read(address & 0x1F)
            if owner_of(address) == TIMER_A:
                return self.mote.timer_a.read(address & 0x1F)
        if address & 0xFFF0 == MPY:
            return self.factor if address < OP2 else word_at(self.memory, address)
        return self.read_byte(address) if address < 0x100 else self.read_wide(address)

    @cython.cfunc
    def read_wide(self, address: int) -> int:
        self.mote.keep_time()
        self.mote.cpu.poll_cycle = -1
        owner = owner_of(address)
        if owner == TIMER_VECTOR:
            return self.take_timer_vector(address)
        if owner == WATCHDOG:
            return self.mote.watchdog.read()
        if owner == ADC12:
            return self.mote.adc.read(address)
        if address >= memory_map.MIRROR_START and address < memory_map.MIRROR_END:
            address += memory_map.RAM_START - memory_map.MIRROR_START
        elif owner == NOTHING and not self.is_memory(address):
            self.mote.report("a read of unmapped memory at 0x{:04X}", address)
        return word_at(self.memory, address)

    @cython.cfunc
    def is_memory(self, address: int) -> bool:
        return address >= memory_map.ROM_START and (
            address < memory_map.RAM_END or in_flash(address)
        )

    @cython.cfunc
    def take_timer_vector(self, address: int) -> int:
        if address == TAIV:
            return self.mote.timer_a.take_vector()
        return self.mote.timer_b.take_vector()

    @cython.cfunc
    @cython.inline
    def write(self, address: int, value: int, byte: bool) -> None:
        """The two commonest cases come first, each in a function that has little else to do."""
        if byte and address == USART0_BASE + UTXBUF:
            self.mote.usart0.transmit(value & 0xFF)
        elif not byte and address & 0xFFF0 == MPY:
            self.write_multiplier(address & 0xFFFE, value)
        else:
            self.write_other(address if byte else address & 0xFFFE, value, byte)

    @cython.cfunc
    def write_other(self, address: int, value: int, byte: bool) -> None:
        self.mote.keep_time()
        if address < 0x100:
            self.write_narrow(address, value & 0xFF)
        elif address & 0xFFF0 == MPY:
            self.write_multiplier(address & 0xFFFE, value)
        elif address < memory_map.MIRROR_START:
            self.write_wide(address & 0xFFFE, value)
        elif in_flash(address):
            self.mote.flash.write(address, value, byte)
        elif address < memory_map.MIRROR_END or in_ram(address):
            if address < memory_map.MIRROR_END:
                address += memory_map.RAM_START - memory_map.MIRROR_START
            self.memory[address] = value & 0xFF
            if not byte:
                self.memory[address + 1] = value >> 8
        else:
            self.mote.report("a write to unmapped memory at 0x{:04X}", address)

    @cython.cfunc
    def write_narrow(self, address: int, value: int) -> None:
        owner = owner_of(address)
        if owner == PORT:
            self.mote.ports.write(address, value)
        elif owner == USART and address & 8:
            self.mote.usart1.write(address & 7, value)
        elif owner == USART:
            self.mote.usart0.write(address & 7, value)
        elif owner == CLOCK:
            self.mote.clocks.write(address, value)
        elif owner == NOTHING:
            self.mote.report("a write to unmapped memory at 0x{:04X}", address)
        else:
            raised = value & ~self.memory[address]
            self.memory[address] = value
            if owner == SFR:
                self.mote.update_requests()
            if address == memory_map.IFG1:
                self.mote.usart0.see_flags(raised)
            elif address == memory_map.IFG2:
                self.mote.usart1.see_flags(raised)
            elif address in (memory_map.ME1, memory_map.ME2):
                self.mote.usart0.send_next()
                self.mote.usart1.send_next()
            elif (
                address == memory_map.IE1
                and value & self.memory[memory_map.IFG1] & OSCILLATOR_FAULT
            ):
                self.mote.stop(
                    "the oscillator fault NMI (IE1 at 0x{:04X}) is not modelled", address
                )
            elif address == SVSCTL and value >> 4:
                self.mote.stop(
                    "the supply supervisor (SVSCTL at 0x{:04X}) is not modelled", address
                )
            elif address == CACTL1 and value & 0x0A:
                self.mote.stop("Comparator_A (CACTL1 at 0x{:04X}) is not modelled", address)

    @cython.cfunc
    def write_wide(self, address: int, value: int) -> None:
        owner = owner_of(address)
        if owner == TIMER_B:
            self.mote.timer_b.write(address & 0x1F, value)
        elif owner == TIMER_A:
            self.mote.timer_a.write(address & 0x1F, value)
        elif owner == TIMER_VECTOR:
            self.take_timer_vector(address)
        elif owner == WATCHDOG:
            self.mote.watchdog.write(value)
        elif owner == FLASH_CONTROL:
            self.mote.flash.write_control(address, value)
        elif owner == ADC12:
            self.mote.adc.write(address, value)
        elif owner == DMA:
            self.mote.dma.write(address, value)
        elif owner == NOTHING:
            self.mote.report("a write to unmapped memory at 0x{:04X}", address)
        elif owner == ANALOGUE and value & 0xE0:
            self.mote.stop("DAC12 (DAC12_xCTL at 0x{:04X}) is not modelled", address)
        else:
            set_word(self.memory, address, value)

    @cython.cfunc
    def write_multiplier(self, address: int, value: int) -> None:
        if address < OP2:
            self.multiply_mode, self.factor = address, value
            return
        if address != SUMEXT:
            set_word(self.memory, address, value)
        if address == OP2:
            signed = self.multiply_mode & 2
            total = signed_word(self.factor) * signed_word(value) if signed else self.factor * value
            if self.multiply_mode >= MAC:
                total += word_at(self.memory, RESLO) | word_at(self.memory, RESHI) << 16
            set_word(self.memory, RESLO, total)
            set_word(self.memory, RESHI, total >> 16)
            set_word(self.memory, SUMEXT, -(total >> 31 & 1) if signed else total >> 32)
