# compile: joined
"""The USARTs, as UARTs or SPI masters. The first is the radio's bus, and the second goes to USB."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from hil.emulator.bits import count_bits
from hil.emulator.board.events import USART0_EVENT
from hil.emulator.compiler.hints import Pointer, u8
from hil.emulator.mcu.clocks import Clock
from hil.emulator.mcu.memory_map import IE1, IFG1, ME1
from hil.emulator.timebase import NEVER

if TYPE_CHECKING:
    from hil.emulator.board.mote import Mote

USART0_BASE = 0x70
UCTL, UTCTL, URCTL, UMCTL, UBR0, UBR1, URXBUF, UTXBUF = range(8)
SWRST, MASTER, SYNC, LISTEN, CHAR, TWO_STOP_BITS, PEV, PENA = [1 << n for n in range(8)]
I2C_MODE = 0x20 | SYNC
TXEPT, URXSE, CKPL, CKPH = 0x01, 0x08, 0x40, 0x80
RXERR, URXEIE, OVERRUN, FRAMING_ERROR = 0x01, 0x08, 0x20, 0x80
NO_PARITY, EVEN_PARITY, ODD_PARITY = range(3)


@cython.final
@cython.cclass
class Usart:
    mote: Mote
    clock: Clock
    index: int
    registers: Pointer[u8]
    receive_bit: int
    """In IFGx, IEx and MEx. The next bit up is the transmitter's."""
    shifting: int
    buffered: bool
    due_tick: int
    start_edge: bool

    def __init__(self, mote: Mote, index: int) -> None:
        self.mote, self.index = mote, index
        self.registers = cython.address(mote.memory[USART0_BASE + 8 * index])  # type: ignore[assignment]
        self.receive_bit = 0x10 if index else 0x40

    @cython.cfunc
    def reset(self) -> None:
        self.registers[UCTL] = 0
        self.write(UCTL, SWRST)
        self.write(UTCTL, 0)

    @cython.cfunc
    @cython.inline
    def take_byte(self) -> int:
        self.registers[URCTL] &= 0x0C
        self.mote.set_flag(IFG1 + self.index, self.receive_bit, False)
        return self.registers[URXBUF]

    @cython.cfunc
    def transmit(self, byte: int) -> None:
        self.mote.keep_time()
        self.registers[UTXBUF] = byte
        if not self.registers[UCTL] & SWRST:
            self.buffered = True
            self.send_next()
            if self.buffered:
                self.mote.set_flag(IFG1 + self.index, self.receive_bit << 1, False)

    @cython.cfunc
    def write(self, offset: int, value: int) -> None:
        before = self.registers[offset]
        if offset == UTCTL:
            clocks, source = self.mote.clocks, value >> 4 & 3
            self.clock = clocks.smclk if source > 1 else clocks.aclk if source else clocks.no_clock
            value = value & ~TXEPT | before & TXEPT
            if (value ^ before) & 0x30 and not before & TXEPT:
                self.due_tick = self.clock.ticks(self.mote.now) + 1
                self.retime()
        if offset != URXBUF:
            self.registers[offset] = value
        if offset == UTXBUF:
            self.transmit(value)
        elif offset == UCTL and value & I2C_MODE == I2C_MODE and self.index == 0:
            if value & 1:
                self.mote.stop("USART0's I2C mode (U0CTL at 0x{:04X}) is not modelled", USART0_BASE)
        elif offset == UCTL and value & SWRST and not before & SWRST:
            self.buffered, self.start_edge, self.due_tick = False, False, NEVER
            self.registers[UTCTL] |= TXEPT
            self.registers[URCTL] &= 0x0C
            self.mote.memory[IE1 + self.index] &= ~(3 * self.receive_bit)
            self.mote.memory[IFG1 + self.index] &= ~self.receive_bit
            self.mote.set_flag(IFG1 + self.index, self.receive_bit << 1, True)
            self.retime()

    @cython.cfunc
    def divisor(self) -> int:
        return max(self.registers[UBR0] | self.registers[UBR1] << 8, 2)

    @cython.cfunc
    def parity(self) -> int:
        control = self.registers[UCTL]
        return NO_PARITY if not control & PENA else EVEN_PARITY if control & PEV else ODD_PARITY

    @cython.cfunc
    def frame_bits(self) -> int:
        control = self.registers[UCTL]
        return 9 + (control & CHAR != 0) + (control & PENA != 0) + (control & TWO_STOP_BITS != 0)

    @cython.cfunc
    def frame_ticks(self) -> int:
        bits = self.frame_bits()
        stretched = self.registers[UMCTL] * 0x101 & (1 << bits) - 1
        return bits * self.divisor() + count_bits(stretched)

    @cython.cfunc
    def bit_time(self) -> int:
        return self.frame_ticks() * self.clock.period // self.frame_bits()

    @cython.cfunc
    @cython.inline
    def send_next(self) -> None:
        control = self.registers[UCTL]
        enable = self.receive_bit if control & SYNC else self.receive_bit << 1
        idle = self.registers[UTCTL] & TXEPT
        if not (self.buffered and idle and self.mote.memory[ME1 + self.index] & enable):
            return
        self.buffered = False
        self.shifting = self.registers[UTXBUF] & (0xFF if control & CHAR else 0x7F)
        self.registers[UTCTL] &= ~TXEPT
        self.due_tick = self.clock.ticks(self.mote.now)
        address = USART0_BASE + 8 * self.index
        if control & (SYNC | MASTER) == MASTER:
            self.mote.stop("a UART's address bit (UxCTL at 0x{:04X}) is not modelled", address)
        elif not control & SYNC:
            self.due_tick += self.frame_ticks()
            if self.index == 1 and self.mote.ports.selected(3, 6):
                self.mote.bridge.take_from_uart(self.shifting)
        elif control & MASTER:
            self.due_tick += self.divisor() * (8 if control & CHAR else 7) + 1
        else:
            self.mote.stop("an SPI slave (UxCTL at 0x{:04X}) is not modelled", address)
        self.retime()
        self.signal(True)

    @cython.cfunc
    @cython.inline
    def retime(self) -> None:
        stalled = self.due_tick != NEVER and self.clock.period == 0 and self.mote.running
        if stalled and not self.registers[UCTL] & SYNC:
            self.mote.report("UART{}'s clock stopped in the middle of a byte", self.index)
        self.mote.schedule(USART0_EVENT + self.index, self.clock.time_of(self.due_tick))

    @cython.cfunc
    def fire(self) -> None:
        self.due_tick = NEVER
        self.registers[UTCTL] |= TXEPT
        if self.registers[UCTL] & LISTEN:
            self.receive(self.shifting, False)
        elif self.registers[UCTL] & SYNC:
            on_bus = self.index == 0 and self.mote.ports.selected(3, 3)
            if on_bus and self.registers[UTCTL] & (CKPH | CKPL) not in (CKPH, CKPL):
                cause = "SPI data changed on the edge at which the chips read it (U0TCTL 0x{:02X})"
                self.mote.report(cause, self.registers[UTCTL])
            self.receive(self.mote.ports.exchange(self.shifting) if on_bus else 0, False)
        if self.buffered:
            self.send_next()

    @cython.cfunc
    def is_listening(self) -> bool:
        enabled = self.mote.memory[ME1 + self.index] & self.receive_bit != 0
        return enabled and not self.registers[UCTL] & (SWRST | SYNC)

    @cython.cfunc
    def see_start_edge(self) -> None:
        if self.is_listening() and self.registers[UTCTL] & URXSE:
            self.start_edge = True
            self.mote.update_requests()

    @cython.cfunc
    def serve(self, sent: bool) -> None:
        """Taking an interrupt clears its flag."""
        if self.start_edge and not sent:
            self.start_edge = False
            self.mote.update_requests()
        else:
            self.mote.set_flag(IFG1 + self.index, self.receive_bit << sent, False)

    @cython.cfunc
    def receive(self, byte: int, damaged: bool) -> None:
        if damaged:
            self.registers[URCTL] |= FRAMING_ERROR | RXERR
            if not self.registers[URCTL] & URXEIE:
                return
        if self.mote.memory[IFG1 + self.index] & self.receive_bit:
            self.registers[URCTL] |= OVERRUN | RXERR
        self.registers[URXBUF] = byte
        self.signal(False)

    @cython.cfunc
    def see_flags(self, raised: int) -> None:
        """A flag that software sets triggers DMA too, which is how a driver starts a block."""
        for sent in range(2):
            if raised & self.receive_bit << sent:
                self.signal(sent == 1)

    @cython.cfunc
    @cython.inline
    def signal(self, sent: bool) -> None:
        bit = self.receive_bit << sent
        self.mote.set_flag(IFG1 + self.index, bit, True)
        if self.mote.dma.armed and not self.mote.memory[IE1 + self.index] & bit:
            self.mote.dma.trigger(3 + 6 * self.index + sent)
