# cython: language_level=3, annotation_typing=False, infer_types=True, cdivision=True
# cython: auto_pickle=False
"""The alarm, and the entries that it keeps for unknown faults: step 9."""

import cython

from hil.detect.rnn.reference.bank import Bank
from hil.detect.rnn.reference.words import Words

if not cython.compiled:
    from hil.detect.rnn.reference.arithmetic import (
        BROKEN,
        GAIN,
        OFFSET,
        SUSPECT,
        TRUSTED,
        UNKNOWN,
        WINDOW,
    )

ENTRIES = 4
RADIUS = 24
DROPOUT, FIRST_ENTRY = 7, 8
RAISED, CONFIRMED, WITHDRAWN, CLEARED = 1, 2, 3, 4


class Alarm:
    """A sensor's health, and the `change` that this sample made to it."""

    def __init__(self) -> None:
        self.health = self.fault_type = self.count = self.added = self.silent = self.change = 0
        self.errors = [0 for _ in range(WINDOW)]
        self.entries = [[0] * WINDOW for _ in range(ENTRIES)]

    def exchange(self, words: Words) -> None:
        self.health = words.unsigned_word(self.health)
        self.fault_type = words.unsigned_word(self.fault_type)
        self.count = words.unsigned_word(self.count)
        self.added = words.unsigned_word(self.added)
        self.silent = words.unsigned_word(self.silent)
        for i in range(WINDOW):
            self.errors[i] = words.signed_word(self.errors[i])
        for k in range(ENTRIES):
            for i in range(WINDOW):
                self.entries[k][i] = words.signed_word(self.entries[k][i])

    def begin(self) -> None:
        self.change = 0
        if self.health == TRUSTED:
            self.fault_type = 0

    def advance(
        self, faulty: bool, failed: bool, event: bool, quick: int, level: int, bank: Bank
    ) -> None:
        if self.health == TRUSTED and faulty:
            self.health = SUSPECT
            self.count = self.silent = 0
            self.change = RAISED
        if self.health == SUSPECT:
            if failed:
                self.silent = 1
            self.errors[self.count % WINDOW] = quick  # in bounds even if a loaded state is corrupt
            self.count += 1
            bank.choose_name()
            if not faulty and not self.silent and (event or bank.no_fault):
                self.health = TRUSTED
                self.change = WITHDRAWN
            elif self.count == WINDOW:
                self.fault_type = DROPOUT if self.silent else self.classify(bank.name, level)
                self.health = BROKEN
                self.count = 0
                self.change = CONFIRMED
        elif self.health == BROKEN:
            self.count = 0 if faulty else self.count + 1
            if self.count == WINDOW:
                self.health = TRUSTED
                self.change = CLEARED

    def classify(self, name: int, level: int) -> int:
        """The type of a confirmed fault, from the bank's name for it."""
        if level and name in (OFFSET, GAIN):
            return level
        if name != UNKNOWN:
            return name
        self.normalise_errors()
        return FIRST_ENTRY + self.find_or_add_entry()

    def normalise_errors(self) -> None:
        """Leaves only their shape, with its peak upwards."""
        peak = 1
        for i in range(WINDOW):
            if abs(self.errors[i]) > abs(peak):
                peak = self.errors[i]
        for i in range(WINDOW):
            height = abs(self.errors[i]) // ((abs(peak) >> 4) + 1)
            self.errors[i] = -height if (self.errors[i] < 0) != (peak < 0) else height

    def find_or_add_entry(self) -> int:
        """The nearest entry within RADIUS of the errors, or a new one in place of the oldest."""
        nearest = -1
        least = RADIUS + 1
        for k in range(min(self.added, ENTRIES)):
            distance = 0
            for i in range(WINDOW):
                distance += abs(self.errors[i] - self.entries[k][i])
            if distance < least:
                nearest = k
                least = distance
        if nearest < 0:
            nearest = self.added % ENTRIES
            for i in range(WINDOW):
                self.entries[nearest][i] = self.errors[i]
            self.added = self.added + 1 if self.added + 1 < 2 * ENTRIES else ENTRIES
        return nearest
