"""Each handler does what the same instructions do when they are decoded and run one by one."""

import random
import struct

import pytest

from hil.emulator import Network
from hil.emulator.mcu import decoder as isa
from hil.emulator.mcu import steps as ways
from hil.emulator.mcu.plans import HANDLER_STEPS, NAME_OF_STEP

START, RESET_VECTOR = 0x4000, 0xFFFE
CONTROL = {
    isa.RETI: 0x1300,
    isa.NOP: 0x4303,
    isa.CLRC: 0xC312,
    isa.DINT: 0xC232,
    isa.EINT: 0xD232,
    isa.READ_SR: 0x4204,
    isa.WRITE_SR: 0x4402,
}
EDGES = (0, 1, 0x7F, 0x80, 0xFF, 0x7FFF, 0x8000, 0xFFFF, 0x10FF, 0x1100, 0x38FE, 0x3900)
OP2 = 0x138


def number(dice):
    return dice.choice(
        [dice.choice(EDGES), dice.randrange(0x10000), *dice.sample(range(0x1200, 0x2000), 3)]
    )


def assemble(step, address, dice):
    """Jumps and calls lead to the next instruction. Few registers are used, so that some meet."""
    kind, way = ways.kind_of(step), ways.way_of(step)
    if kind < isa.BRANCH:
        return [CONTROL[kind]]
    if isa.is_jump(kind):
        return [0x2000 | kind - isa.JUMP << 10 | (0x3FF if way >= ways.POLLING else 0)]
    absolute = {ways.FIXED: dice.randrange(0x1200, 0x1208, 2), ways.BY_BUS: OP2 - 8}.get(way)
    mode, operation = isa.mode_of(kind), isa.operation_of(kind)
    source, target, words = dice.randrange(4, 7), dice.randrange(4, 7), []
    if mode == isa.IMMEDIATE:
        value = (
            address + 4
            if kind == ways.CALL_FIXED
            else dice.randrange(0, 20, 2)
            if way == ways.STACK
            else number(dice)
        )
        source, words = isa.PC, [value]
    elif mode == isa.INDEXED:
        source, words = (isa.SR, [absolute]) if absolute else (source, [dice.randrange(8)])
    if way == ways.STACK:
        source, target = (isa.SP, target) if mode == isa.INCREMENT else (source, isa.SP)
    source, target = (
        isa.SR if way == ways.FROM_SR else source,
        isa.SR if way == ways.INTO_SR else target,
    )
    bits = (0, 3, 1, 2, 3)[mode] << 4
    if kind < isa.JUMP:
        return [0x4000 | source << 8 | bits, *words]
    bits |= isa.is_byte(kind) << 6
    if kind < isa.TWO_OPERAND:
        return [0x1000 | operation << 7 | bits | source, *words]
    if isa.targets_memory(kind):
        target, index = (isa.SR, absolute + 8) if absolute else (target, dice.randrange(8))
        bits, words = bits | 0x80, [*words, index]
    return [operation + 4 << 12 | source << 8 | bits | target, *words]


def looping(steps, dice):
    """Sets the stack, the flags and the registers, takes the steps, and begins again."""
    words = [
        0x4303,
        0x4031,
        0x3000,
        0x5031,
        dice.choice([2, 40]),
        0x4032,
        dice.getrandbits(9) & 0x107,
    ]
    for register in range(4, 7):
        words += [0x4030 | register, number(dice)]
    for step in steps:
        words += assemble(step, START + 2 * len(words), dice)
    return [*words, 0x4030, START + 2]


def load(board, words):
    code = struct.pack(f"<{len(words)}H", *words)
    board.load([(START, code), (RESET_VECTOR, struct.pack("<H", START))])


def states(network, words, pauses):
    board = network.boards[0]
    load(board, words)
    board.name_functions([], None)
    for pause in pauses:
        network.run(network.now + pause)
        yield (
            board.debugger.snapshot(),
            board.counters,
            board.peek(0, 0x3900),
            network.take_findings(),
        )


@pytest.mark.parametrize("seed", range(8))
def test_each_handler_agrees_with_single_steps_wherever_it_is_paused(seed):
    dice = random.Random(seed)
    fast, plain = (Network({0: (0, 0)}, seed=1, shortcuts=on) for on in (True, False))
    for steps in HANDLER_STEPS[isa.UNUSUAL + 1 :]:
        words, pauses = looping(steps, dice), [dice.uniform(0, 6e-5) for _ in range(4)]
        names = [NAME_OF_STEP[step] for step in steps]
        assert [*states(fast, words, pauses)] == [*states(plain, words, pauses)], names


@pytest.mark.parametrize("operand", [0x0002, 0x0076, 0x1200, 0x1201, 0x4000])
def test_every_instruction_is_a_step_that_the_build_knows(operand):
    board = Network({0: (0, 0)}, seed=1).boards[0]
    for block in range(0, 0x10000, 0x1000):
        firsts = range(block, block + 0x1000)
        load(board, [0x4303, *[word for first in firsts for word in (first, operand, operand)]])
        debugger = board.debugger
        steps = {debugger.path_from(START + 2 + 6 * n)[1][0] for n in range(0x1000)}
        assert steps <= {isa.UNUSUAL, *NAME_OF_STEP}


def test_a_change_to_code_reaches_an_idiom_that_calls_it_from_afar():
    call, return_, count_up, count_down, padding = 0x12B0, 0x4130, 0x5314, 0x8314, [0x4303] * 100
    words = [
        0x4031,
        0x3000,
        0x4304,
        call,
        START + 212,
        0x3FFD,
        *padding,
        0x1205,
        0x4135,
        count_up,
        return_,
    ]
    network = Network({0: (0, 0)}, seed=1)
    debugger = network.boards[0].debugger
    load(network.boards[0], words)
    network.run(0.002)
    counted = debugger.snapshot().registers[4]
    debugger.poke(START + 212, struct.pack("<2H", count_down, return_))
    network.run(0.003)
    assert counted > 50 and debugger.snapshot().registers[4] < counted - 30


def leads_on(step):
    """Whether, as `assemble` writes it, the next instruction is sure to follow."""
    kind, way = ways.kind_of(step), ways.way_of(step)
    if way >= ways.POLLING or way in (ways.STACK, ways.INTO_SR) or kind == isa.WRITE_SR:
        return False
    return step == ways.CALL_FIXED or not NAME_OF_STEP[step].startswith(("ret", "br", "call"))


STRAIGHT_IDIOMS = [steps for steps in HANDLER_STEPS if len(steps) > 1 and all(map(leads_on, steps))]


def disturbed(dice):
    """Idioms in a loop, while a timer interrupts, and they and DMA write to unlocked flash."""
    dma_target = dice.choice([0x1202, OP2, START + 2 * dice.randrange(80, 200)])
    settings = {
        **{0x120: 0x5A80, 0x12C: 0xA500, 0x128: 0xA540},  # no watchdog, and flash may be written
        **{0x172: dice.randrange(60, 300), 0x176: 20, 0x162: 0x10, 0x160: 0x210},  # Timer_A
        **{0x122: 1, 0x1E2: 0x170, 0x1E4: dma_target, 0x1E6: 1, 0x1E0: 0x4010},  # DMA of its count
    }
    words = [word for address, value in settings.items() for word in (0x40B2, value, address)]
    top = START + 2 * len(words)
    for steps in dice.choices(STRAIGHT_IDIOMS, k=25):
        words += [0x4031, 0x3000, CONTROL[isa.EINT]]
        for register in range(4, 7):
            just_ahead = START + 2 * len(words) + dice.randrange(40)
            words += [0x4030 | register, just_ahead if dice.random() < 0.1 else number(dice)]
        for step in steps:
            words += assemble(step, START + 2 * len(words), dice)
    words += [0x4030, top]
    sum_up_interruptions = [0x5192, 2, 0x1300, 0x5482, 0x1302, CONTROL[isa.RETI]]
    parts = {START: words, 0x8000: sum_up_interruptions, 0xFFE0: [0x8000] * 15 + [START]}
    return [(at, struct.pack(f"<{len(part)}H", *part)) for at, part in parts.items()]


def test_interrupts_rewritten_code_and_coverage_find_idioms_as_they_find_single_steps():
    def outcome(seed, covers, steps_singly):
        network, coverage = Network({0: (0, 0), 1: (1, 0)}, seed=seed), None
        boards = network.boards.values()
        for board in boards:
            board.load(disturbed(random.Random(seed)))
            coverage = board.debugger.cover(coverage) if covers else None
            if steps_singly:
                board.debugger.start_profile()
        network.run(0.02)
        ends = [(each.debugger.snapshot(), each.counters, each.peek(0, 0x4800)) for each in boards]
        covered = coverage and [address for address in coverage.addresses() if address >= START]
        return (ends, network.take_findings()), covered

    for seed in range(60):
        state, covered = outcome(seed, covers=True, steps_singly=True)
        assert outcome(seed, covers=True, steps_singly=False) == (state, covered), seed
        assert outcome(seed, covers=False, steps_singly=False) == (state, None), seed
