# compile: joined
"""What each handler does: one step, or the steps of an idiom. The build works this out.

A step is written as in assembly. `r` is any register or generated constant, `#n` any other
constant, and `&m` a FIXED address. A final `!` marks BY_BUS, `?` POLLING and `*` IDLING.
"""

from hil.emulator.mcu import decoder as isa
from hil.emulator.mcu import steps as ways
from hil.emulator.mcu.disassembler import JUMP_NAMES, ONE_OPERAND_NAMES, TWO_OPERAND_NAMES
from hil.emulator.mcu.idioms import IDIOMS
from hil.emulator.mcu.steps import kind_of, pushes, source_is_in_memory, way_of

NO_HANDLER, FUEL_SHIFT = -1, 15
CYCLE_FUEL = 1 << FUEL_SHIFT
CONTROL_NAMES = ("reti", "nop", "clrc", "dint", "eint", "mov sr,r", "mov r,sr")


def _name_of(step: int) -> str:
    kind, way = kind_of(step), way_of(step)
    mark = {ways.BY_BUS: "!", ways.POLLING: "?", ways.IDLING: "*"}.get(way, "")
    if kind < isa.BRANCH:
        return CONTROL_NAMES[kind - isa.RETI] + mark
    if isa.is_jump(kind):
        return JUMP_NAMES[kind - isa.JUMP] + mark
    indexed = "&m" if way == ways.FIXED else "x(r)"
    source = ("r", "#n", indexed, "@r", "@sp+" if way == ways.STACK else "@r+")[isa.mode_of(kind)]
    if kind < isa.JUMP:
        return "ret" if step == ways.RETURN + ways.STACK else f"br {source}{mark}"
    operation, width = isa.operation_of(kind), ".b" if isa.is_byte(kind) else ""
    if kind < isa.TWO_OPERAND:
        return f"{ONE_OPERAND_NAMES[operation]}{width} {source}{mark}"
    if step == ways.POP + ways.STACK:
        return "pop r"
    target = indexed if isa.targets_memory(kind) else "r"
    target = {ways.STACK: "sp", ways.INTO_SR: "sr"}.get(way, target)
    source = "sr" if way == ways.FROM_SR else source
    return f"{TWO_OPERAND_NAMES[operation]}{width} {source},{target}{mark}"


def _can_occur(step: int) -> bool:
    kind, way = kind_of(step), way_of(step)
    if kind >= isa.KINDS or kind == isa.ILLEGAL:
        return False
    if isa.is_jump(kind):
        return way in (ways.CHECKED, ways.POLLING, ways.IDLING)
    if kind < isa.BRANCH:
        return way == (ways.BY_BUS if kind == isa.RETI else ways.CHECKED)
    operation, mode = isa.operation_of(kind), isa.mode_of(kind)
    to_register = kind >= isa.TWO_OPERAND and not (isa.is_byte(kind) or isa.targets_memory(kind))
    uses_memory = source_is_in_memory(kind) or isa.targets_memory(kind)
    is_sum = to_register and operation in (isa.ADD, isa.SUB) and mode <= isa.IMMEDIATE
    return {
        ways.CHECKED: not (pushes(kind) and uses_memory),
        ways.FIXED: uses_memory and mode <= isa.INDEXED,
        ways.BY_BUS: uses_memory or pushes(kind),
        ways.STACK: is_sum or kind in (ways.POP, ways.RETURN),
        ways.FROM_SR: to_register and mode == isa.REGISTER and operation != isa.MOV,
        ways.INTO_SR: to_register and operation in (isa.BIC, isa.BIS),
    }.get(way, False)


def _is_worth_a_handler(step: int) -> bool:
    """Of its own. A step that is not falls to a slower and more general one."""
    kind, way = kind_of(step), way_of(step)
    if kind < isa.TWO_OPERAND:
        return way != ways.IDLING and (way == ways.CHECKED or not ways.writes_source(kind))
    if way not in (ways.FIXED, ways.BY_BUS):
        return True
    operation = isa.operation_of(kind)
    is_rare = isa.mode_of(kind) > isa.INDEXED and isa.targets_memory(kind)
    return operation == isa.MOV or not (is_rare or operation == isa.DADD)


def _handler_of(step: int) -> int:
    """The handler that runs just that step."""
    while (step,) not in HANDLER_OF_STEPS:
        if way_of(step) == ways.IDLING:
            step = kind_of(step) + ways.POLLING
        else:
            step = kind_of(step) if way_of(step) == ways.FIXED else isa.UNUSUAL
    return HANDLER_OF_STEPS[step,]


def _fallback_of(step: int) -> int:
    """The handler to use if the step's addresses fail their check."""
    kind, way = kind_of(step), way_of(step)
    uses_memory = source_is_in_memory(kind) or isa.targets_memory(kind) or pushes(kind)
    is_checked = way == ways.STACK or (way == ways.CHECKED and uses_memory)
    return _handler_of(kind + ways.BY_BUS) if is_checked else NO_HANDLER


def _plan_of(place: int, step: int) -> tuple[int, ...]:
    """The constants that `handle` takes for one step.

    Its condition is JMP unless it is a conditional jump, and its cost is in fuel.
    """
    kind = kind_of(step)
    condition = kind - isa.JUMP if isa.is_jump(kind) else isa.JMP
    cost = isa.cycles_of(kind) * CYCLE_FUEL + 1
    moves_limit = step in (isa.EINT, isa.WRITE_SR) or ways.may_use_bus(step)
    return place, step, _fallback_of(step), condition, cost, moves_limit


def _tree_of(handlers: tuple[tuple[int, ...], ...]) -> tuple[dict[int, int], list[int]]:
    """A branch for each start of an idiom, by its parent and last step, and each one's handler."""
    starts = sorted({steps[:count] for steps in handlers for count in range(len(steps) + 1)})
    numbers = {start: number for number, start in enumerate(starts)}
    branches = {
        numbers[start[:-1]] * ways.STEP_LIMIT + start[-1]: numbers[start] for start in starts[1:]
    }
    return branches, [HANDLER_OF_STEPS.get(start, NO_HANDLER) for start in starts]


ALL_STEPS = [step for step in range(ways.STEP_LIMIT) if _can_occur(step)]
NAME_OF_STEP = {step: _name_of(step) for step in ALL_STEPS if step > isa.ILLEGAL}
STEP_OF_NAME = {name: step for step, name in reversed(NAME_OF_STEP.items())}
# UNDECODED and UNUSUAL are their own handlers' numbers.
HANDLER_STEPS = (
    *[(step,) for step in ALL_STEPS if _is_worth_a_handler(step)],
    *[
        tuple(map(STEP_OF_NAME.__getitem__, line.split("; ")))
        for line in IDIOMS.strip().split("\n")
    ],
)
HANDLER_OF_STEPS = {steps: number for number, steps in enumerate(HANDLER_STEPS)}
HANDLER_OF_STEP = {step: _handler_of(step) for step in ALL_STEPS}
BRANCHES, HANDLER_OF_BRANCH = _tree_of(HANDLER_STEPS)
HANDLERS, MOST_STEPS = len(HANDLER_STEPS), 8
PLANS = [tuple(map(_plan_of, range(MOST_STEPS), steps)) for steps in HANDLER_STEPS]
