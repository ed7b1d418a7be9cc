# compile: joined
"""Decoded flash, which the motes that hold nearly the same image share."""

from typing import Annotated

import cython

from hil.emulator.bits import set_word, word_at
from hil.emulator.compiler.hints import Pointer, u8
from hil.emulator.mcu import decoder as isa
from hil.emulator.mcu import steps as ways
from hil.emulator.mcu.memory_map import FLASH_START, MEMORY_SIZE, VECTORS
from hil.emulator.mcu.plans import (
    BRANCHES,
    HANDLER_OF_BRANCH,
    HANDLER_OF_STEP,
    MOST_STEPS,
    NO_HANDLER,
)
from hil.emulator.mcu.polling import LONGEST_POLLING_LOOP, polling_turn

ENTRY_STRIDE = isa.ENTRY_SIZE // 2
TABLE_SIZE = MEMORY_SIZE * ENTRY_STRIDE
MOST_DIFFERING_WORDS = 32


@cython.final
@cython.cclass
class Coverage:
    """Which instructions have run, on any of the motes that share it."""

    has_run: Annotated[list[u8], MEMORY_SIZE // 2]
    """By the instruction's address, halved."""

    def addresses(self) -> list[int]:
        return [2 * word for word in range(MEMORY_SIZE // 2) if self.has_run[word]]


@cython.final
@cython.cclass
class DecodedFlash:
    """Nothing is kept of a word that differs between the motes, such as a node id."""

    table: Annotated[list[u8], TABLE_SIZE]
    """The entry for each address, from ENTRY_STRIDE times that address."""
    image: Annotated[list[u8], MEMORY_SIZE]
    varies: Annotated[list[u8], MEMORY_SIZE // 2]
    is_decoded: Annotated[list[u8], MEMORY_SIZE // 2]
    """Whether some entry may rest on the word."""
    addresses: Annotated[list[int], MOST_STEPS]
    steps: Annotated[list[int], MOST_STEPS]
    """With `addresses`, what `follow` last found."""
    users: int
    coverage: Coverage | None
    """An instruction is decoded as it first runs, so noting it then costs next to nothing."""

    @cython.cfunc
    def copy(self, memory: Pointer[u8], coverage: Coverage | None) -> None:
        self.coverage = coverage
        for address in range(FLASH_START, MEMORY_SIZE):
            self.image[address] = memory[address]

    @cython.cfunc
    def admit(self, memory: Pointer[u8], coverage: Coverage | None) -> bool:
        if coverage is not self.coverage:
            return False
        differing = 0
        for address in range(FLASH_START, MEMORY_SIZE, 2):
            differing += word_at(memory, address) != word_at(self.image, address)
            if differing > MOST_DIFFERING_WORDS:
                return False
        for address in range(FLASH_START, MEMORY_SIZE, 2):
            if word_at(memory, address) != word_at(self.image, address):
                self.forget(address)
        return True

    @cython.cfunc
    def forget(self, address: int) -> None:
        if address < FLASH_START:
            return
        self.varies[address >> 1] = True
        if self.is_decoded[address >> 1]:  # an idiom may have jumped there from anywhere
            self.unlearn(FLASH_START, VECTORS)
            for word in range(MEMORY_SIZE // 2):
                self.is_decoded[word] = False

    @cython.cfunc
    def unlearn(self, start: int, end: int) -> None:
        for address in range(start, end, 2):
            set_word(self.table, address * ENTRY_STRIDE + isa.HANDLER, isa.UNDECODED)

    @cython.cfunc
    def learn(self, pc: int) -> None:
        """Gives an address the handler of the longest idiom that starts there, or else its own."""
        if self.coverage is not None and pc >= FLASH_START and not self.coverage.has_run[pc >> 1]:
            self.coverage.has_run[pc >> 1] = True
            # Idioms could not take it in until now.
            self.unlearn(pc - MOST_STEPS * isa.LONGEST_INSTRUCTION, pc)
        count = self.follow(pc)
        handler: int = HANDLER_OF_STEP[self.steps[0]]
        branch: int = 0
        for place in range(count):
            branch = BRANCHES.get(branch * ways.STEP_LIMIT + self.steps[place], 0)
            if branch == 0:
                break
            if HANDLER_OF_BRANCH[branch] != NO_HANDLER:
                handler = HANDLER_OF_BRANCH[branch]
        set_word(self.table, pc * ENTRY_STRIDE + isa.HANDLER, handler)

    @cython.cfunc
    def follow(self, pc: int) -> int:
        """Finds and counts the steps that an idiom could take, if no conditional jump is taken."""
        count: int = 0
        while count < MOST_STEPS:
            step = self.decode_at(pc)
            kind = ways.kind_of(step)
            destination = word_at(self.table, pc * ENTRY_STRIDE + isa.SOURCE_VALUE)
            self.addresses[count], self.steps[count] = pc, step
            if ways.way_of(step) == ways.POLLING and self.has_whole_turn(destination, count):
                self.steps[count] = kind + ways.IDLING
            count += 1
            if step in (ways.GO_TO, ways.CALL_FIXED):
                pc = destination & 0xFFFE
            elif kind == isa.UNUSUAL or ways.always_jumps(kind):
                break
            else:
                pc += isa.length_of(kind)
            if self.coverage is not None and not self.coverage.has_run[pc >> 1]:
                break
        return count

    @cython.cfunc
    def has_whole_turn(self, start: int, place: int) -> bool:
        """Whether the steps up to that place pass through `start`, and use no peripheral after."""
        while place >= 0 and not ways.may_use_bus(self.steps[place]):
            if self.addresses[place] == start:
                return True
            place -= 1
        return False

    @cython.cfunc
    def decode_at(self, pc: int) -> int:
        """Keeps one instruction's operands, and returns its step."""
        if not self.rely_on(pc, pc + isa.LONGEST_INSTRUCTION):
            return isa.UNUSUAL
        entry: Pointer[u8] = cython.address(self.table[pc * ENTRY_STRIDE])  # type: ignore[assignment]
        step = ways.step_for(isa.decode(self.image, pc, entry), entry)
        return step + ways.POLLING if isa.is_jump(step) and self.polls(pc, entry) else step

    @cython.cfunc
    def polls(self, pc: int, entry: Pointer[u8]) -> bool:
        """Whether a jump closes a polling loop. If so, its entry is given the length of a turn."""
        start = word_at(entry, isa.SOURCE_VALUE)
        if start > pc or start < pc - LONGEST_POLLING_LOOP or not self.rely_on(start, pc):
            return False
        turn = polling_turn(self.image, start, pc)
        set_word(entry, isa.TARGET_VALUE, turn)
        return turn != 0

    @cython.cfunc
    def rely_on(self, start: int, end: int) -> bool:
        """Whether an entry may rest on those words."""
        if not self.is_shared(start, end):
            return False
        for word in range(start >> 1, end >> 1):
            self.is_decoded[word] = True
        return True

    @cython.cfunc
    def is_shared(self, start: int, end: int) -> bool:
        if start < FLASH_START or end > VECTORS:
            return False
        while start < end and not self.varies[start >> 1]:
            start += 2
        return start >= end
