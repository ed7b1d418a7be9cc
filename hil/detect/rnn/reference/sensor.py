# cython: language_level=3, annotation_typing=False, infer_types=True, cdivision=True
"""What the mote knows of its own sensor, and how a reading differs from what was predicted."""

import cython

from hil.detect.rnn.reference.words import Words

if not cython.compiled:
    from hil.detect.rnn.reference.arithmetic import (
        ABSENT,
        FAST,
        FREEZING,
        MARGIN,
        MAX_THRESHOLD,
        PEAK,
        SETTLING,
        SLOW,
        SMOOTH,
        SUSPECT,
        TRUSTED,
        clamp,
        even,
        follow,
        is_valid,
        lg,
        negated_if,
        slow,
        up,
        whole,
    )


class Sensor:
    def __init__(self, learning: int, threshold: int) -> None:
        self.learning = learning
        self.T = min(max(threshold, 1), MAX_THRESHOLD)
        self.samples = self.missed = self.run = self.longest = self.age = 0
        self.previous = self.accepted = self.track = ABSENT
        self.jump = self.owed = self.base = self.was_faulty = self.mirrored = 0
        self.lowest = self.highest = 0
        self.mean = [0] * 18

    def exchange(self, words: Words) -> None:
        self.learning = words.unsigned_word(self.learning)
        self.T = words.word(self.T)
        self.samples = words.word(self.samples)
        self.missed = words.word(self.missed)
        self.run = words.word(self.run)
        self.longest = words.word(self.longest)
        self.age = words.word(self.age)
        self.previous = words.unsigned_word(self.previous)
        self.accepted = words.unsigned_word(self.accepted)
        self.track = words.unsigned_word(self.track)
        self.jump = words.word(self.jump)
        self.owed = words.word(self.owed)
        self.base = words.word(self.base)
        self.was_faulty = words.word(self.was_faulty)
        self.mirrored = words.word(self.mirrored)
        self.lowest = words.fine(self.lowest)
        self.highest = words.fine(self.highest)
        words.each_fine(self.mean, 18)

    def is_possible(self) -> bool:
        return self.T > 0 and min(self.samples, self.missed, self.run, self.longest, self.age) >= 0

    def begin(self, y: int) -> None:
        """Its part of step 1."""
        self.y = y
        self.in_learning = self.learning > 0
        self.learning -= self.in_learning
        self.small = self.T // MARGIN
        if self.previous == ABSENT and is_valid(y):
            self.previous = self.accepted = self.track = self.base = y
            self.lowest = self.highest = 65536 * y

    def compare(self, expected: int, estimate: int, health: int) -> None:
        """Step 6, up to the inputs. `estimate` is `estimates.middle`."""
        self.step = self.y - self.previous
        if self.step != 0 and not self.was_faulty:
            self.longest = max(self.longest, self.run)
        self.run = up(self.run) if self.step == 0 else 0
        self.miss = self.y - self.track
        self.residual = self.y - expected
        self.quick = self.y - estimate
        self.repaid = abs(self.miss + self.owed) < abs(self.owed) // MARGIN
        if not self.was_faulty and health != SUSPECT:
            self.mirrored = self.residual + self.quick < 0
        self.fit = self._fit(estimate) if self.base > FREEZING else 0

    def _fit(self, estimate: int) -> int:
        """How much better a gain than an offset accounts for the error's growth since its jump."""
        product = self.jump * (estimate - self.base)
        scaled = negated_if(product < 0, min(abs(product) // (self.base - FREEZING), 8191))
        growth = clamp(self.quick - self.jump, -8191, 8191)
        return abs(growth) - abs(growth - scaled)

    def outside(self, a: int) -> int:
        return a - clamp(a, whole(self.lowest), whole(self.highest))

    def size(self, a: int) -> int:
        return lg(abs(a) + 1) - lg(self.T)

    def note_leap(self, faulty: bool, estimate: int, health: int) -> None:
        """The end of step 8."""
        leapt = abs(self.miss) > self.T and not (faulty and self.was_faulty != 0)
        if self.repaid:
            self.owed = 0
        elif leapt and faulty:
            self.owed = self.miss
        if health == TRUSTED or (health != SUSPECT and leapt):
            self.jump, self.base, self.age = self.miss, estimate, 0
        else:
            self.age = up(self.age)

    def follow_means(self, x: list[int], air: int, faulty: bool) -> None:
        """The tables of step 10."""
        self.even_rate = even(self.samples)
        self.peak_rate = min(PEAK * self.even_rate, FAST)
        self._follow(0, air, SMOOTH)
        self._follow(1, air, SLOW)
        self._follow(2, air, 0)
        self._follow(3, self.residual, SLOW)
        self._follow(4, x[19], FAST)
        self._follow(5, x[23], SMOOTH)
        self._follow(6, x[23], FAST)
        if faulty:
            return
        self._follow(7, x[27], 0)
        self._follow(8, x[19], 0)
        self._follow_high(9, x[19])
        self._follow(10, x[20], 0)
        self._follow_high(11, x[20])
        self._follow_high(12, x[21])
        self._follow(13, x[23], 0)
        self._follow(14, x[24], 0)
        self._follow_high(15, x[27])
        self._follow_high(16, self.residual)
        self._follow_low(17, self.residual)

    def _follow(self, i: int, value: int, least: int) -> None:
        self.mean[i] = follow(self.mean[i], value, max(least, self.even_rate))

    def _follow_high(self, i: int, value: int) -> None:
        self._follow(i, value, self.peak_rate * (value > whole(self.mean[i])))

    def _follow_low(self, i: int, value: int) -> None:
        self._follow(i, value, self.peak_rate * (value < whole(self.mean[i])))

    def accept(self) -> None:
        """Its part of step 10, for a reading that is not faulty."""
        is_new = self.in_learning or self.samples < SETTLING
        pace = FAST if is_new else slow(self.samples, self.in_learning)
        if self.y < whole(self.lowest):
            self.lowest = follow(self.lowest, self.y, pace)
        if self.y > whole(self.highest):
            self.highest = follow(self.highest, self.y, pace)
        self.accepted = self.y
        self.samples = up(self.samples)

    def end(self, faulty: bool) -> None:
        self.previous = self.track = self.y
        self.was_faulty, self.missed = faulty, 0
