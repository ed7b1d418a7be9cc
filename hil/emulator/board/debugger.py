# compile: joined
"""What a debugger can do to one board. Looking and stopping change nothing in its run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping

import cython

from hil.emulator.board.findings import snapshot_of
from hil.emulator.board.mote import Mote
from hil.emulator.board.supply import ACTIVE_AMPERES_PER_HZ
from hil.emulator.mcu import decoder as isa
from hil.emulator.mcu.access import NOWHERE
from hil.emulator.mcu.decoded_flash import Coverage
from hil.emulator.mcu.memory_map import MEMORY_SIZE, RAM_END, in_flash, in_ram
from hil.emulator.mcu.overruns import OverrunCheck
from hil.emulator.mcu.probe import BREAKPOINT, ENTRY, INSIDE, ON_READ, ON_WRITE, TASK_START, Probe
from hil.emulator.mcu.profile import Profile
from hil.emulator.mcu.races import RaceCheck
from hil.emulator.records import Bounds, FunctionCost, FunctionNames, Snapshot
from hil.errors import InputError
from hil.tmote_sky import SUPPLY_VOLTS

STOPS = {"run": BREAKPOINT, "enter": ENTRY, "inside": INSIDE, "read": ON_READ, "write": ON_WRITE}


@cython.final
@cython.cclass
class Debugger:
    """A board is several times slower while it has a stop, a profile or the checks."""

    mote: Mote

    def __init__(self, mote: Mote) -> None:
        self.mote = mote

    @cython.cfunc
    def probe(self) -> Probe:
        if self.mote.cpu.probe is None:
            self.mote.cpu.probe = Probe(self.mote)
        return self.mote.cpu.probe

    def name_functions(
        self, functions: Iterable[tuple[int, int, str]], data_end: int | None
    ) -> None:
        """Takes (address, size, name) for findings and profiles, and the stack's lowest bound."""
        self.mote.finding_log.names = FunctionNames(functions)
        self.mote.cpu.data_end = data_end or 0
        self.mote.cpu.set_lowest_sp(RAM_END)

    def peek(self, address: int, size: int) -> bytes:
        """Reads memory, with no effect on the mote."""
        if not (0 <= address <= MEMORY_SIZE and 0 <= size <= MEMORY_SIZE - address):
            raise InputError(f"{size} bytes at 0x{address:X} are outside the mote's memory.")
        return bytes(self.mote.memory[address : address + size])

    def poke(self, address: int, data: bytes) -> None:
        """Writes RAM or flash, which needs no erasing first."""
        place: int
        for place in range(address, address + len(data)):
            if not (in_ram(place) or (in_flash(place) and place < MEMORY_SIZE)):
                raise InputError(f"0x{place:04X} is in neither the mote's RAM nor its flash.")
        for place in range(address, address + len(data)):
            self.mote.flash.put(place, data[place - address])

    def snapshot(self) -> Snapshot:
        return snapshot_of(self.mote)

    def set_register(self, number: int, value: int) -> None:
        mote, cpu = self.mote, self.mote.cpu
        if number == isa.PC:
            cpu.pc, cpu.jumped_from = value & 0xFFFE, 0
        elif number == isa.SR:
            cpu.set_status(value & 0xFFFF, -1)
            if mote.running and not mote.awake:  # it falls asleep again if it should
                mote.awake, mote.epoch_cycles = True, cpu.cycles
                mote.epoch = max(mote.now, mote.network.time)
                mote.network.scheduler.requeue(mote)
        elif number != isa.CG and 0 < number < isa.ZERO:
            cpu.r[number] = value & (0xFFFE if number == isa.SP else 0xFFFF)

    def stop_on(self, event: str, addresses: Iterable[int], on: bool = True) -> None:
        """Has the network's run end at an event, or with `on` false no longer.

        The CPU is then about to "run" one of the addresses, or has just done a "read" or a "write"
        of one. To "enter" one is to run it, coming from an address that is not marked "inside".
        """
        probe = self.probe()
        mark: int = STOPS[event]
        address: int
        for address in addresses:
            marks = probe.marks[address & 0xFFFF]
            probe.mark(address & 0xFFFF, marks | mark if on else marks & ~mark)
        if probe.is_idle():
            self.mote.cpu.probe = None  # type: ignore[assignment]

    def stop_after_one(self, on: bool = True) -> None:
        """Has the network's run end after the next instruction, or the entry to an interrupt."""
        self.probe().single_step = on

    def take_stop(self) -> int | None:
        """The address that was read, written or reached, if a run has ended for that."""
        probe = self.mote.cpu.probe
        if probe is None or not probe.has_hit:
            return None
        address = self.mote.cpu.pc if probe.watched == NOWHERE else probe.watched
        probe.has_hit, probe.watched = False, NOWHERE
        if probe.is_idle():
            self.mote.cpu.probe = None  # type: ignore[assignment]
        return address

    def cover(self, shared: Coverage | None = None) -> Coverage:
        """Notes what runs from now on: in `shared`, if that came from a board with this image."""
        mote, coverage = self.mote, Coverage() if shared is None else shared
        mote.network.release_decoded_flash(mote)
        mote.cpu.coverage = coverage
        if mote.running:
            mote.cpu.decoded = mote.network.decoded_flash_for(mote)
            mote.cpu.decoded.forget(mote.cpu.start)
        return coverage

    def sanitize(
        self,
        pointers: Mapping[int, Bounds],
        task_starts: Iterable[int],
        name_at: Callable[[int], str],
    ) -> None:
        """Makes findings of overruns and races from now on.

        `pointers` are by the address of the word in flash that makes each, and `name_at` names the
        variable at an address.
        """
        probe = self.probe()
        probe.overruns = OverrunCheck(self.mote, pointers)
        probe.races = RaceCheck(self.mote, name_at)
        for address in task_starts:
            probe.mark(address & 0xFFFF, probe.marks[address & 0xFFFF] | TASK_START)

    def path_from(self, address: int) -> tuple[list[int], list[int]]:
        """The addresses and steps that an idiom could take in, for choosing the idioms."""
        decoded = self.mote.cpu.decoded
        count = 0 if decoded is None else decoded.follow(address & 0xFFFE)
        return [decoded.addresses[n] for n in range(count)], [
            decoded.steps[n] for n in range(count)
        ]

    def start_profile(self) -> None:
        """Counts cycles by function from now on."""
        self.probe().profile = Profile()

    def profile(self) -> list[FunctionCost]:
        """The costliest function comes first."""
        cycles: Counter[str] = Counter()
        probe, names = self.mote.cpu.probe, self.mote.finding_log.names
        if probe is not None and probe.profile is not None:
            for word in range(MEMORY_SIZE // 2):
                if probe.profile.cycles[word]:
                    cycles[names.at(2 * word)] += probe.profile.cycles[word]
        joules = ACTIVE_AMPERES_PER_HZ * SUPPLY_VOLTS
        return [FunctionCost(name, count, count * joules) for name, count in cycles.most_common()]
