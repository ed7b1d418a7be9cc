# compile: joined
"""Timer_A and Timer_B. Nothing counts: a count is worked out from its clock when it is needed."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import cython

from hil.emulator.bits import lowest_bit, with_bits
from hil.emulator.board import events
from hil.emulator.mcu import memory_map
from hil.emulator.mcu.clocks import Clock
from hil.emulator.timebase import NEVER

if TYPE_CHECKING:
    from hil.emulator.board.mote import Mote

TAIFG, TAIE, TACLR = 0x01, 0x02, 0x04
CCIFG, COV, CC_OUT, CCI, CCIE, OUTMOD, CAP, CLLD = 0x01, 0x02, 0x04, 0x08, 0x10, 0xE0, 0x100, 0x600
RISING, FALLING = 0x4000, 0x8000
HALT, UP, CONTINUOUS, UP_DOWN = range(4)
CONTROL_OFFSET, COUNT_OFFSET = 0x00, 0x10


@cython.final
@cython.cclass
class Timer:
    mote: Mote
    clock: Clock
    is_b: bool
    channels: int
    control: int
    cctl: Annotated[list[int], 7]
    ccr: Annotated[list[int], 7]
    comparing: int
    """A bit for each channel whose flag or output a count could change."""
    requesting: int
    """A bit for each channel that asks for an interrupt."""
    phase: int
    """How far through its period the timer was at `phase_tick`."""
    phase_tick: int
    period: int
    due_tick: int
    outputs: int
    pins: int
    aclk_channel: int
    """The channel whose input B is ACLK."""
    aclk_seen: int
    """The time up to which it has captured."""

    def __init__(self, mote: Mote, is_b: bool) -> None:
        self.mote, self.is_b = mote, is_b
        self.channels, self.aclk_channel = (7, 6) if is_b else (3, 2)

    @cython.cfunc
    def reset(self) -> None:
        self.control = self.phase = self.outputs = 0
        for channel in range(self.channels):
            self.ccr[channel] = 0
            self.set_cctl(channel, 0)
        self.restart(0, False)
        self.plan()

    @cython.cfunc
    def set_cctl(self, channel: int, cctl: int) -> None:
        self.cctl[channel] = cctl
        compares = not cctl & CAP and cctl & (CCIFG | OUTMOD) != CCIFG
        self.comparing = with_bits(self.comparing, 1 << channel, compares)
        requests = cctl & (CCIE | CCIFG) == CCIE | CCIFG
        self.requesting = with_bits(self.requesting, 1 << channel, requests)

    @cython.cfunc
    def mode(self) -> int:
        mode = self.control >> 4 & 3
        return HALT if mode & 1 and self.ccr[0] == 0 else mode

    @cython.cfunc
    @cython.inline
    def advance(self, time: int) -> None:
        if self.mode() != HALT:
            divider = self.control >> 6 & 3
            steps = max(self.clock.ticks(time) - self.phase_tick, 0) >> divider
            self.phase_tick += steps << divider
            self.phase += steps
            if self.phase >= self.period:
                self.phase %= self.period

    @cython.cfunc
    def count(self) -> int:
        if self.mode() == UP_DOWN and self.phase > self.ccr[0]:
            return self.period - self.phase
        return self.phase

    @cython.cfunc
    def restart(self, count: int, falling: bool) -> None:
        """Carries on from `count` after a change of clock, mode or period."""
        source, mode = self.control >> 8 & 3, self.mode()
        clocks = self.mote.clocks
        self.clock = (
            clocks.aclk if source == 1 else clocks.smclk if source == 2 else clocks.no_clock
        )
        self.phase_tick = self.clock.ticks(self.mote.now)
        length = self.control >> 11 & 3 if self.is_b else 0
        self.period = 0x10000 if length == 0 else 0x4000 >> 2 * length
        self.phase = count & self.period - 1
        if mode in (UP, UP_DOWN):
            self.period = self.ccr[0] + 1 if mode == UP else 2 * self.ccr[0]
            self.phase = min(count, self.ccr[0])
            if mode == UP_DOWN and falling and self.phase:
                self.phase = self.period - self.phase

    @cython.cfunc
    def steps_to(self, phase: int) -> int:
        steps = phase - self.phase
        return steps if steps > 0 else steps + self.period

    @cython.cfunc
    def plan(self) -> None:
        """Finds the next tick that changes a flag or an output, and asks for the interrupts due."""
        steps, mode = NEVER, self.mode()
        channels = 0 if mode == HALT else self.comparing
        while channels:
            channel = lowest_bit(channels)
            channels &= channels - 1
            cctl, value = self.cctl[channel], self.ccr[channel]
            if cctl & OUTMOD and self.ccr[0] < self.period:
                steps = min(steps, self.steps_to(self.ccr[0]))
            if value < self.period and (mode != UP_DOWN or value <= self.ccr[0]):
                steps = min(steps, self.steps_to(value))
                if mode == UP_DOWN and value:
                    steps = min(steps, self.steps_to(self.period - value))
        if mode != HALT and not self.control & TAIFG:
            steps = min(steps, self.steps_to(0))
        if steps != NEVER:
            steps = self.phase_tick + (steps << (self.control >> 6 & 3))
        self.due_tick = steps
        self.retime()
        vector = memory_map.TIMER_B1_VECTOR if self.is_b else memory_map.TIMER_A1_VECTOR
        others = self.requesting > 1 or self.control & (TAIE | TAIFG) == TAIE | TAIFG
        self.mote.set_requests(3 << vector, (others | (self.requesting & 1) << 1) << vector)

    @cython.cfunc
    def retime(self) -> None:
        due = self.clock.time_of(self.due_tick)
        if self.captures_aclk() and not self.cctl[self.aclk_channel] & CCIFG:
            due = min(due, self.aclk_edge(self.aclk_seen, True))
        self.mote.schedule(events.TIMER_A_EVENT + self.is_b, due)

    @cython.cfunc
    def fire(self) -> None:
        self.catch_up()
        if self.clock.ticks(self.mote.now) >= self.due_tick:
            count = self.count()
            if count == 0:
                self.control |= TAIFG
            for channel in range(self.channels):
                if self.comparing >> channel & 1:
                    self.compare(channel, count == self.ccr[channel], count == self.ccr[0])
        self.plan()

    @cython.cfunc
    def compare(self, channel: int, equal: bool, at_period: bool) -> None:
        if equal:
            self.flag(channel)
        output_mode = self.cctl[channel] >> 5 & 7
        level = self.outputs >> channel & 1 != 0
        if output_mode and equal:
            self.set_output(channel, output_mode in (1, 3) or (output_mode & 1 == 0 and not level))
        elif output_mode & 2 and at_period:
            self.set_output(channel, output_mode >= 6)

    @cython.cfunc
    def flag(self, channel: int) -> None:
        was_set = self.cctl[channel] & CCIFG
        self.set_cctl(channel, self.cctl[channel] | CCIFG)
        if channel in (0, 2) and not was_set and not self.cctl[channel] & CCIE:
            trigger = (7 if channel == 0 else 1) + self.is_b
            if self.mote.dma.trigger(trigger):
                self.set_cctl(channel, self.cctl[channel] & ~CCIFG)

    @cython.cfunc
    def set_output(self, channel: int, level: bool) -> None:
        rose = level and not self.outputs >> channel & 1
        self.outputs = with_bits(self.outputs, 1 << channel, level)
        if rose and (channel == 1 or (channel == 0 and self.is_b)):
            self.mote.adc.start_by(channel + 2 * self.is_b)

    @cython.cfunc
    def captures_aclk(self) -> bool:
        cctl = self.cctl[self.aclk_channel]
        return cctl & 0x3100 == 0x1100 and cctl & (RISING | FALLING) != 0

    @cython.cfunc
    def aclk_edge(self, time: int, after: bool) -> int:
        """The first edge that is captured after `time`, or else the last one up to it."""
        origin, period = self.mote.clocks.aclk.origin, self.mote.clocks.aclk.period
        if period == 0:
            return NEVER if after else 0
        edges = self.cctl[self.aclk_channel] & (RISING | FALLING)
        if edges == FALLING:
            origin -= period // 2
        elif edges != RISING:
            period //= 2
        return origin + (max(time - origin, 0) // period + after) * period

    @cython.cfunc
    def catch_up(self) -> None:
        """Contiki leaves ACLK's capture on for good, so edges over a set flag are not events."""
        if self.captures_aclk():
            self.capture_aclk()
        self.aclk_seen = self.mote.now
        self.advance(self.mote.now)

    @cython.cfunc
    def capture_aclk(self) -> None:
        edge = self.aclk_edge(self.mote.now, False)
        if edge > self.aclk_seen:
            self.advance(edge)
            self.capture(self.aclk_channel)

    @cython.cfunc
    def capture(self, channel: int) -> None:
        if self.cctl[channel] & CCIFG:
            self.cctl[channel] |= COV
        self.ccr[channel] = self.count()
        self.flag(channel)

    @cython.cfunc
    @cython.inline
    def input(self, channel: int) -> bool:
        select = self.cctl[channel] >> 12 & 3
        if select >= 2:
            return select == 3
        if select == 1 and channel == self.aclk_channel:
            origin, period = self.mote.clocks.aclk.origin, self.mote.clocks.aclk.period
            return period != 0 and (self.mote.now - origin) % period < period // 2
        return self.pins >> channel & 1 != 0

    @cython.cfunc
    def sense(self, channel: int, before: bool) -> None:
        level = self.input(channel)
        edge = RISING if level else FALLING
        if level != before and self.cctl[channel] & CAP and self.cctl[channel] & edge:
            self.capture(channel)

    @cython.cfunc
    def set_pin(self, channel: int, level: bool) -> None:
        if level != self.pins >> channel & 1:
            self.catch_up()
            before = self.input(channel)
            self.pins ^= 1 << channel
            self.sense(channel, before)
            self.plan()

    @cython.cfunc
    @cython.inline
    def read(self, offset: int) -> int:
        if offset == CONTROL_OFFSET:
            return self.control
        channel = (offset >> 1 & 7) - 1
        if channel < 0 or channel == self.aclk_channel:
            return self.read_changing(offset, channel)
        return self.read_channel(offset, channel)

    @cython.cfunc
    def read_changing(self, offset: int, channel: int) -> int:
        """The count, or the channel that can capture with no event."""
        self.mote.keep_time()
        self.catch_up()
        return self.count() if channel < 0 else self.read_channel(offset, channel)

    @cython.cfunc
    @cython.inline
    def read_channel(self, offset: int, channel: int) -> int:
        if offset > COUNT_OFFSET:
            return self.ccr[channel]
        return with_bits(self.cctl[channel], CCI, self.input(channel))

    @cython.cfunc
    def write(self, offset: int, value: int) -> None:
        self.catch_up()
        channel = (offset >> 1 & 7) - 1
        count = self.count()
        falling = count != self.phase
        if offset == CONTROL_OFFSET:
            changed = self.control ^ value
            self.control = value & ~TACLR
            if value & TACLR:
                self.restart(0, False)
            elif changed & ~(TAIE | TAIFG):
                self.restart(count, falling)
        elif offset == COUNT_OFFSET:
            self.restart(value, falling)
        elif offset > COUNT_OFFSET:
            self.ccr[channel] = value
            if channel == 0 and self.control & 0x10:
                self.restart(count, falling)
        elif self.is_b and value & CLLD:
            self.mote.stop(
                "Timer_B's delayed compare latch (0x{:04X}) is not modelled", 0x180 + offset
            )
        else:
            before = self.input(channel)
            self.set_cctl(channel, value & ~CCI)
            self.sense(channel, before)
            if not value & OUTMOD:
                self.set_output(channel, value & CC_OUT != 0)
        self.plan()

    @cython.cfunc
    def take_vector(self) -> int:
        """Any access to TAIV or TBIV clears the flag that it names."""
        if self.requesting > 1:
            channel = lowest_bit(self.requesting & ~1)
            self.clear_flag(channel)
            return 2 * channel
        if self.control & (TAIE | TAIFG) == TAIE | TAIFG:
            self.write(CONTROL_OFFSET, self.control & ~TAIFG)
            return 14 if self.is_b else 10
        return 0

    @cython.cfunc
    def clear_flag(self, channel: int) -> None:
        self.catch_up()
        self.set_cctl(channel, self.cctl[channel] & ~CCIFG)
        self.plan()
