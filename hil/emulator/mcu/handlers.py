# compile: joined
"""Runs decoded flash. Each handler ends by calling the next, which compiles to a jump.

The host predicts those jumps better than the one jump of a loop, since each has few targets.

Handlers pass on their `fuel`. Its high bits are the cycles left before the CPU's limit, less one,
and its low bits count the instructions down. So one subtraction keeps both counts, and its sign
tells when to pause.
"""

import cython

from hil.emulator.bits import word_at
from hil.emulator.compiler.hints import Pointer, specialised, u8, unrolled
from hil.emulator.mcu import decoder as isa
from hil.emulator.mcu import steps as ways
from hil.emulator.mcu.cpu import Cpu
from hil.emulator.mcu.decoded_flash import ENTRY_STRIDE
from hil.emulator.mcu.plans import CYCLE_FUEL, FUEL_SHIFT, HANDLERS, NO_HANDLER, PLANS
from hil.emulator.timebase import periods_in

# Their instructions fit in the fuel's low bits. This also bounds the host's stack, should a C
# compiler not turn the calls into jumps.
MOST_CYCLES_AT_ONCE = 20_000


@cython.cfunc
@cython.inline
def execute(cpu: Cpu) -> None:
    """Runs the instructions that start before the CPU's limit, or as many as it can at once."""
    cpu.limit = cpu.fuelled_to = min(cpu.limit, cpu.cycles + MOST_CYCLES_AT_ONCE)
    cpu.poll_cycle = -1
    cpu.pc = run_from(cpu, cpu.decoded.table, cpu.pc, (cpu.limit - cpu.cycles) * CYCLE_FUEL - 1)


@cython.cfunc
@cython.inline
def run_from(cpu: Cpu, table: Pointer[u8], pc: int, fuel: int) -> int:
    """Returns the address at which it paused."""
    if cython.unlikely(fuel < 0):
        return pause(cpu, table, pc, fuel)
    return handle(word_at(table, pc * ENTRY_STRIDE + isa.HANDLER), cpu, table, pc, fuel)


@specialised(range(HANDLERS))
@cython.cfunc
def handle(number: int, cpu: Cpu, table: Pointer[u8], pc: int, fuel: int) -> int:
    # The names of this loop are constants, so each copy holds only the branches that it needs.
    for place, step, fallback, condition, cost, moves_limit in unrolled(PLANS[number]):
        if place > 0 and cython.unlikely(fuel < 0):
            return pause(cpu, table, pc, fuel)
        if fallback != NO_HANDLER and cython.unlikely(fails_check(step, cpu, table, pc)):
            return handle(fallback, cpu, table, pc, fuel)
        if step == isa.UNDECODED:
            cpu.decoded.learn(pc)
        elif step == isa.UNUSUAL:
            fuel = step_slowly(cpu, pc, fuel)
            pc = cpu.pc
        elif step >= ways.POLLING:
            fuel -= cost
            if cpu.holds(condition):
                return repeat(step >= ways.IDLING, cpu, table, pc, fuel)
            pc += 2
        elif condition != isa.JMP:  # an idiom goes on only if the jump is not taken
            fuel -= cost
            if cpu.holds(condition):
                return run_from(cpu, table, destination(table, pc), fuel)
            pc += 2
        else:
            pc = take(step, cpu, table, pc, fuel)
            fuel -= cost
            if moves_limit:  # so an interrupt, or a write to flash, ends an idiom here
                fuel = refuel(cpu, fuel)
    return run_from(cpu, table, pc, fuel)


@specialised(range(ways.STEP_LIMIT))
@cython.cfunc
@cython.inline
def fails_check(step: int, cpu: Cpu, table: Pointer[u8], pc: int) -> bool:
    return not cpu.stays_in_memory(step, table, pc * ENTRY_STRIDE)


@specialised(range(ways.STEP_LIMIT))
@cython.cfunc
@cython.inline
def take(step: int, cpu: Cpu, table: Pointer[u8], pc: int, fuel: int) -> int:
    return cpu.perform(step, table, pc * ENTRY_STRIDE, pc, cycles_at(cpu, fuel))


@cython.cfunc
@cython.inline
def cycles_at(cpu: Cpu, fuel: int) -> int:
    return cpu.fuelled_to + ~(fuel >> FUEL_SHIFT)


@cython.cfunc
@cython.inline
def refuel(cpu: Cpu, fuel: int) -> int:
    """Takes up any change of the limit."""
    fuel += (cpu.limit - cpu.fuelled_to) * CYCLE_FUEL
    cpu.fuelled_to = cpu.limit
    return fuel


@cython.cfunc
def pause(cpu: Cpu, table: Pointer[u8], pc: int, fuel: int) -> int:
    cpu.cycles = cycles_at(cpu, fuel)
    cpu.instructions += ~fuel & CYCLE_FUEL - 1
    return pc


@cython.cfunc
def step_slowly(cpu: Cpu, pc: int, fuel: int) -> int:
    """Returns the fuel that is left."""
    cycles = cycles_at(cpu, fuel)
    cpu.pc, cpu.cycles = pc, cycles
    cpu.step()
    return refuel(cpu, fuel - (cpu.cycles - cycles) * CYCLE_FUEL - 1)


@cython.cfunc
@cython.inline
def destination(table: Pointer[u8], pc: int) -> int:
    return word_at(table, pc * ENTRY_STRIDE + isa.SOURCE_VALUE)


@cython.cfunc
@cython.inline
def repeat(is_idle: bool, cpu: Cpu, table: Pointer[u8], pc: int, fuel: int) -> int:
    """Goes back round a polling loop. Once a whole turn has been seen, it skips those to come."""
    length, cycles = table[pc * ENTRY_STRIDE + isa.TURN_CYCLES], cycles_at(cpu, fuel)
    if fuel >= 0 and (is_idle or (pc == cpu.poll_pc and cycles == cpu.poll_cycle)):
        turn = length * CYCLE_FUEL + table[pc * ENTRY_STRIDE + isa.TURN_SIZE]
        fuel -= periods_in(cpu.fuelled_to - cycles, length) * turn
    else:
        cpu.poll_pc, cpu.poll_cycle = pc, cycles + length
    return run_from(cpu, table, destination(table, pc), fuel)
