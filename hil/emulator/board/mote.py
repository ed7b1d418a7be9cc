# compile: joined
"""One board's chips, and the loop that takes them through time together."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import cython

from hil.emulator.bits import lowest_bit, with_bits
from hil.emulator.board import events
from hil.emulator.board import supply as power
from hil.emulator.board.activity import Activity
from hil.emulator.board.climate import Climate
from hil.emulator.board.ds2411 import Ds2411
from hil.emulator.board.environment import Environment
from hil.emulator.board.events import EVENTS
from hil.emulator.board.findings import FindingLog
from hil.emulator.board.m25p80 import M25p80
from hil.emulator.board.sht11 import Sht11
from hil.emulator.board.supply import Supply
from hil.emulator.board.usb_bridge import UsbBridge
from hil.emulator.compiler.hints import Pointer, u8, u64
from hil.emulator.mcu import memory_map
from hil.emulator.mcu.adc import Adc
from hil.emulator.mcu.bus import Bus
from hil.emulator.mcu.clocks import OSCILLATOR_FAULT, Clock, Clocks
from hil.emulator.mcu.cpu import SLEEP_BITS, Cpu
from hil.emulator.mcu.decoder import CPUOFF, GIE, SCG1
from hil.emulator.mcu.dma import Dma
from hil.emulator.mcu.flash import Flash
from hil.emulator.mcu.handlers import execute
from hil.emulator.mcu.memory_map import IE1, IE2, IFG1, IFG2
from hil.emulator.mcu.ports import Ports
from hil.emulator.mcu.timer import Timer
from hil.emulator.mcu.usart import Usart
from hil.emulator.mcu.watchdog import WDTIFG, WDTTMSEL, Watchdog
from hil.emulator.radio.cc2420 import Radio
from hil.emulator.radio.receiver import Receiver
from hil.emulator.radio.spi import RadioSpi
from hil.emulator.seeded_random import derived_key
from hil.emulator.timebase import MICROSECOND, NEVER, periods_in

if TYPE_CHECKING:
    from hil.emulator.network.network import Network

RESET_CYCLES, DCO_START_TIME = 4, 6 * MICROSECOND
SFR_VECTORS = (
    1 << memory_map.WATCHDOG_VECTOR
    | 3 << memory_map.USART0_TX_VECTOR
    | 3 << memory_map.USART1_TX_VECTOR
)


@cython.final
@cython.cclass
class Mote:
    now: int
    awake: bool
    running: bool
    executing: bool
    powered: bool
    epoch: int
    """The time of the CPU's cycle number `epoch_cycles`."""
    epoch_cycles: int
    cycle_time: int
    next_event: int
    next_slot: int
    waiting: int
    """A bit for each event that is due at some time."""
    due: Annotated[list[int], EVENTS]
    place: int
    """In the scheduler's heap."""
    id: int
    x: float
    y: float
    nearby_from: Annotated[list[int], 3]
    nearby_to: Annotated[list[int], 3]
    key: u64
    entry: int
    memory: Pointer[u8]
    network: Network
    cpu: Cpu
    bus: Bus
    clocks: Clocks
    supply: Supply
    ports: Ports
    timer_a: Timer
    timer_b: Timer
    usart0: Usart
    usart1: Usart
    watchdog: Watchdog
    flash: Flash
    dma: Dma
    adc: Adc
    radio: Radio
    receiver: Receiver
    radio_spi: RadioSpi
    sht11: Sht11
    ds2411: Ds2411
    m25p80: M25p80
    bridge: UsbBridge
    finding_log: FindingLog
    climate: Climate
    environment: Environment
    activity: Activity

    def __init__(self, network: Network, node_id: int, x: float, y: float) -> None:
        self.network, self.id, self.x, self.y = network, node_id, x, y
        self.key = derived_key(network.key, node_id)
        self.finding_log, self.climate = FindingLog(self), Climate(self)
        self.next_event, self.place = NEVER, -1
        self.environment, self.activity = Environment(self), Activity(self)
        for slot in range(EVENTS):
            self.due[slot] = NEVER
        self.cpu = Cpu(self)
        self.memory = self.cpu.memory
        self.bus = self.cpu.bus = Bus(self)
        self.supply, self.clocks, self.ports = Supply(self), Clocks(self), Ports(self)
        self.timer_a, self.timer_b = Timer(self, False), Timer(self, True)
        self.usart0, self.usart1, self.bridge = Usart(self, 0), Usart(self, 1), UsbBridge(self)
        self.watchdog, self.flash = Watchdog(self), Flash(self)
        self.dma, self.adc, self.radio = Dma(self), Adc(self), Radio(self)
        self.receiver = self.radio.receiver = Receiver(self, self.radio)
        self.radio_spi = RadioSpi(self, self.radio)
        self.sht11, self.ds2411, self.m25p80 = Sht11(self), Ds2411(self), M25p80(self)

    @cython.cfunc
    def set_power(self, on: bool) -> None:
        self.powered = on
        self.halt()
        self.m25p80.power_cycle()
        self.memory[IFG1] = 0
        # RAM wakes holding noise, so firmware that relies on zeros fails here too.
        for address in range(memory_map.RAM_START, memory_map.RAM_END):
            self.memory[address] = derived_key(self.key, address) & 0xFF

    @cython.cfunc
    def halt(self) -> None:
        """Resets the MCU, and holds it there."""
        self.running = self.awake = False
        self.bridge.loader = None
        self.clocks.reset()
        self.timer_a.reset()
        self.timer_b.reset()
        self.watchdog.reset()
        for address in (IE1, IE2, IFG2, memory_map.ME1, memory_map.ME2):
            self.memory[address] = 0
        self.memory[IFG1] = self.memory[IFG1] & WDTIFG | OSCILLATOR_FAULT
        self.dma.reset()
        self.usart0.reset()
        self.usart1.reset()
        self.adc.reset()
        self.flash.reset()
        self.ports.reset()
        for slot in (events.WATCHDOG_EVENT, events.DMA_EVENT, events.RESET_EVENT):
            self.schedule(slot, NEVER)
        amperes = self.clocks.active_amperes if self.powered else 0.0
        self.supply.draw(power.MCU, power.MCU_HALTED if self.powered else power.UNPOWERED, amperes)

    @cython.cfunc
    def boot(self, address: int) -> None:
        """Starts at `address`, unless it is zero."""
        self.halt()
        if address == 0 or not self.powered:
            return
        cpu = self.cpu
        if cpu.decoded is None and self.network.shortcuts:
            cpu.decoded = self.network.decoded_flash_for(self)
        self.running = self.awake = True
        self.epoch, self.epoch_cycles = self.now, cpu.cycles
        cpu.begin_at(address)
        cpu.cycles += RESET_CYCLES
        cpu.set_status(0, -1)
        self.clocks.apply(0)
        self.watchdog.retime()
        self.activity.note_boot()

    @cython.cfunc
    @cython.inline
    def cpu_time(self) -> int:
        return self.epoch + (self.cpu.cycles - self.epoch_cycles) * self.cycle_time

    @cython.cfunc
    @cython.inline
    def cycle_at(self, time: int) -> int:
        span = max(time - self.epoch, 0) + self.cycle_time - 1
        return self.epoch_cycles + periods_in(span, self.cycle_time)

    @cython.cfunc
    @cython.inline
    def keep_time(self) -> None:
        if self.executing:
            self.now = self.cpu_time()

    @cython.cfunc
    def set_cycle_time(self, cycle_time: int) -> None:
        self.epoch, self.epoch_cycles = self.cpu_time(), self.cpu.cycles
        self.cycle_time, self.cpu.limit = cycle_time, 0

    @cython.cfunc
    def hold_cpu(self, duration: int) -> None:
        self.epoch += duration
        self.cpu.limit = 0

    @cython.cfunc
    def next_activity(self) -> int:
        return min(self.cpu_time(), self.next_event) if self.awake else self.next_event

    @cython.cfunc
    def run(self, last: int) -> int:
        """Does what comes before `last` and the horizon. Returns a measure of the work."""
        cpu, scheduler = self.cpu, self.network.scheduler
        work: int = -cpu.cycles
        while True:
            stop = min(last, scheduler.radio_horizon if self.radio.is_on else scheduler.horizon)
            time = self.cpu_time() if self.awake else NEVER
            if min(time, self.next_event) >= stop:
                return work + cpu.cycles
            work += 50
            if self.next_event <= time:
                self.fire()
                continue
            self.now = time
            if cpu.control & SLEEP_BITS != self.clocks.sleep_bits:
                self.clocks.apply(cpu.control & SLEEP_BITS)
            interrupted = cpu.requests != 0 and cpu.control & GIE != 0
            if interrupted and (cpu.cycles != cpu.enabled_at or cpu.control & CPUOFF):
                self.interrupt()
            elif cpu.control & CPUOFF:
                self.awake = False
            else:
                self.executing = True
                cpu.limit = (
                    cpu.cycles + 1 if interrupted else self.cycle_at(min(stop, self.next_event))
                )
                if cpu.decoded is None or cpu.probe is not None:
                    self.step_through()
                else:
                    execute(cpu)
                self.executing = False

    @cython.cfunc
    def step_through(self) -> None:
        cpu = self.cpu
        while cpu.cycles < cpu.limit:
            if cpu.probe is None:
                cpu.step()
            else:
                cpu.probe.step()
            cpu.instructions += 1

    @cython.cfunc
    @cython.inline
    def schedule(self, slot: int, time: int) -> None:
        self.due[slot] = time
        self.waiting = with_bits(self.waiting, 1 << slot, time != NEVER)
        if time < self.next_event or (time == self.next_event and slot < self.next_slot):
            self.next_event, self.next_slot = time, slot
            if self.executing:
                self.cpu.limit = min(self.cpu.limit, self.cycle_at(time))
        elif slot == self.next_slot and time != self.next_event:
            self.find_next_event()

    @cython.cfunc
    def find_next_event(self) -> None:
        soonest: int = 0
        time, waiting = NEVER, self.waiting
        while waiting:
            slot = lowest_bit(waiting)
            waiting &= waiting - 1
            soonest = slot if self.due[slot] < time else soonest
            time = min(time, self.due[slot])
        self.next_event, self.next_slot = time, soonest

    @cython.cfunc
    def fire(self) -> None:
        slot, self.now = self.next_slot, self.next_event
        self.schedule(slot, NEVER)
        if slot == events.USART0_EVENT:
            self.usart0.fire()
        elif slot == events.USART1_EVENT:
            self.usart1.fire()
        elif slot == events.TIMER_A_EVENT:
            self.timer_a.fire()
        elif slot == events.TIMER_B_EVENT:
            self.timer_b.fire()
        elif slot == events.RADIO_EVENT:
            self.radio.fire()
        elif slot == events.AIR_EVENT:
            self.receiver.fire()
        elif slot == events.BRIDGE_EVENT:
            self.bridge.fire()
        elif slot == events.WATCHDOG_EVENT:
            self.watchdog.fire()
        elif slot == events.ADC_EVENT:
            self.adc.fire()
        elif slot == events.DMA_EVENT:
            self.dma.fire()
        elif slot == events.SHT11_EVENT:
            self.sht11.fire()
        elif slot == events.DS2411_EVENT:
            self.ds2411.fire()
        elif slot == events.M25P80_EVENT:
            self.m25p80.fire()
        elif slot == events.ENVIRONMENT_EVENT:
            self.environment.fire()
        else:
            self.boot(self.flash.start_address(self.entry) if self.running else 0)

    @cython.cfunc
    def retime(self, clock: Clock) -> None:
        """A clock has stopped, started or changed its rate."""
        if self.timer_a.clock is clock:
            self.timer_a.retime()
        if self.timer_b.clock is clock:
            self.timer_b.retime()
        if self.watchdog.clock is clock and self.watchdog.due_tick != NEVER:
            self.watchdog.retime()
        if self.usart0.clock is clock and self.usart0.due_tick != NEVER:
            self.usart0.retime()
        if self.usart1.clock is clock and self.usart1.due_tick != NEVER:
            self.usart1.retime()

    @cython.cfunc
    @cython.inline
    def request(self, vector: int, on: bool) -> None:
        self.set_requests(1 << vector, on << vector)

    @cython.cfunc
    @cython.inline
    def set_requests(self, mask: int, vectors: int) -> None:
        self.cpu.requests = self.cpu.requests & ~mask | vectors
        if vectors and self.cpu.control & GIE:
            self.cpu.limit = 0
            if self.running and not self.awake:
                self.awake, self.epoch_cycles = True, self.cpu.cycles
                self.epoch = self.now + (DCO_START_TIME if self.cpu.control & SCG1 else 0)

    @cython.cfunc
    @cython.inline
    def set_flag(self, address: int, bits: int, on: bool) -> None:
        self.memory[address] = with_bits(self.memory[address], bits, on)
        if self.memory[address - IFG1 + IE1] & bits:
            self.update_requests()

    @cython.cfunc
    def update_requests(self) -> None:
        """For the interrupts whose flags are in the special function registers."""
        first = (self.memory[IFG1] | self.usart0.start_edge << 6) & self.memory[IE1]
        second = (self.memory[IFG2] | self.usart1.start_edge << 4) & self.memory[IE2]
        vectors = (first >> 7 & 1 | first >> 5 & 2) << memory_map.USART0_TX_VECTOR
        vectors |= (second >> 5 & 1 | second >> 3 & 2) << memory_map.USART1_TX_VECTOR
        if self.watchdog.control & WDTTMSEL:
            vectors |= (first & WDTIFG) << memory_map.WATCHDOG_VECTOR
        self.set_requests(SFR_VECTORS, vectors)

    @cython.cfunc
    def interrupt(self) -> None:
        vector: int = memory_map.TIMER_B0_VECTOR
        while not self.cpu.requests >> vector & 1:
            vector -= 1
        if vector == memory_map.TIMER_B0_VECTOR:
            self.timer_b.clear_flag(0)
        elif vector == memory_map.TIMER_A0_VECTOR:
            self.timer_a.clear_flag(0)
        elif vector == memory_map.WATCHDOG_VECTOR:
            self.set_flag(IFG1, WDTIFG, False)
        elif vector in (memory_map.USART0_TX_VECTOR, memory_map.USART0_RX_VECTOR):
            self.usart0.serve(vector == memory_map.USART0_TX_VECTOR)
        elif vector in (memory_map.USART1_TX_VECTOR, memory_map.USART1_RX_VECTOR):
            self.usart1.serve(vector == memory_map.USART1_TX_VECTOR)
        self.cpu.enter_interrupt(vector)
        if self.cpu.control & SLEEP_BITS != self.clocks.sleep_bits:
            self.clocks.apply(self.cpu.control & SLEEP_BITS)

    @cython.cfunc
    def report(self, cause: str, value: int) -> None:
        """`cause` has a place for `value`."""
        self.keep_time()
        self.finding_log.report(cause, value, False)

    @cython.cfunc
    def reset_for(self, cause: str, value: int) -> None:
        self.keep_time()
        self.finding_log.report(cause, value, self.running)
        self.cpu.limit = 0
        self.schedule(events.RESET_EVENT, self.now)

    @cython.cfunc
    def stop(self, cause: str, value: int) -> None:
        self.running = False
        self.reset_for(cause, value)
