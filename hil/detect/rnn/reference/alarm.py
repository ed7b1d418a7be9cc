# cython: language_level=3, annotation_typing=False, infer_types=True, cdivision=True
"""Step 9: raises an alarm, and then confirms, withdraws or clears it."""

import cython

from hil.detect.rnn.reference.words import Words

if not cython.compiled:
    from hil.detect.rnn.reference.arithmetic import (
        BROKEN,
        CLEARED,
        CONFIRMED,
        DROPOUT,
        FIRST_NEW,
        RADIUS,
        RAISED,
        SUSPECT,
        TRUSTED,
        UNKNOWN,
        WINDOW,
        WITHDRAWN,
        negated_if,
    )


class Alarm:
    def __init__(self) -> None:
        self.health = self.fault_type = self.count = self.added = self.silent = 0
        self.errors = [0] * 8
        self.entries = [[0] * 8 for _ in range(4)]
        self.change = 0

    def exchange(self, words: Words) -> None:
        self.health = words.word(self.health)
        self.fault_type = words.word(self.fault_type)
        self.count = words.word(self.count)
        self.added = words.word(self.added)
        self.silent = words.word(self.silent)
        words.each_word(self.errors, WINDOW)
        for k in range(4):
            words.each_word(self.entries[k], WINDOW)

    def is_possible(self) -> bool:
        return self.added >= 0 and (self.health != SUSPECT or 0 <= self.count < WINDOW)

    def begin(self) -> None:
        """Its part of step 1."""
        self.change = 0
        if self.health == TRUSTED:
            self.fault_type = 0

    def note_failure(self) -> None:
        """Moves on after a failed reading."""
        self._raise_if(True)
        if self.health == SUSPECT:
            self.silent = 1
        self.move_on(True, False, 0, DROPOUT)

    def move_on(self, faulty: bool, is_explained: bool, quick: int, name: int) -> None:
        """`is_explained` is `event or no_fault`, and `name` is what it would be confirmed as."""
        self._raise_if(faulty)
        if self.health == SUSPECT:
            self.errors[self.count] = quick
            self.count += 1
            if not faulty and not self.silent and is_explained:
                self.health, self.change = TRUSTED, WITHDRAWN
            elif self.count == WINDOW:
                self._confirm(name)
        elif self.health == BROKEN:
            self.count = 0 if faulty else self.count + 1
            if self.count == WINDOW:
                self.health, self.change = TRUSTED, CLEARED

    def _raise_if(self, faulty: bool) -> None:
        if self.health == TRUSTED and faulty:
            self.health, self.count, self.silent, self.change = SUSPECT, 0, 0, RAISED

    def _confirm(self, name: int) -> None:
        if self.silent:
            self.fault_type = DROPOUT
        else:
            self.fault_type = name if name < UNKNOWN else self._new_entry()
        self.health, self.count, self.change = BROKEN, 0, CONFIRMED

    def _new_entry(self) -> int:
        self._scale_errors()
        nearest, least = -1, RADIUS + 1
        for k in range(min(self.added, 4)):
            distance = 0
            for i in range(WINDOW):
                distance += abs(self.errors[i] - self.entries[k][i])
            if distance < least:
                nearest, least = k, distance
        if nearest < 0:
            nearest = self.added % 4
            for i in range(WINDOW):
                self.entries[nearest][i] = self.errors[i]
            self.added = self.added + 1 if self.added < 7 else 4
        return FIRST_NEW + nearest

    def _scale_errors(self) -> None:
        """Leaves only their shape, with a peak that is positive and under 16."""
        peak = 1
        for i in range(WINDOW):
            if abs(self.errors[i]) > abs(peak):
                peak = self.errors[i]
        for i in range(WINDOW):
            scaled = abs(self.errors[i]) // ((abs(peak) >> 4) + 1)
            self.errors[i] = negated_if((self.errors[i] < 0) != (peak < 0), scaled)
