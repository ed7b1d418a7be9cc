# cython: language_level=3, annotation_typing=False, infer_types=True, cdivision=True
# cython: auto_pickle=False
"""What a mote knows of its own sensor, and how far a reading is from what it expects."""

import cython

from hil.detect.rnn.reference.neighbours import Neighbours
from hil.detect.rnn.reference.words import Words

if not cython.compiled:
    from hil.detect.rnn.reference.arithmetic import (
        ABSENT,
        FAST,
        FULL,
        MARGIN,
        SETTLING,
        SLOW,
        SMOOTH,
        SUSPECT,
        TRUSTED,
        clamp,
        even,
        follow,
        slow,
        up,
    )

MAX_THRESHOLD = 2000
FREEZING = 3960
PEAK = 32


class Sensor:
    """The sensor's part of the state. `threshold` is the page's T."""

    def __init__(self, learning: int, threshold: int) -> None:
        self.learning = learning
        self.threshold = clamp(threshold, 1, MAX_THRESHOLD)
        self.samples = self.missed = self.run = self.longest = self.age = 0
        self.previous = self.accepted = self.track = ABSENT
        self.jump = self.owed = self.base = self.was_faulty = self.mirrored = 0
        self.lowest = self.highest = 0
        self.mean = [0] * 18
        # The rest last for one sample.
        self.in_learning = self.repaid = False
        self.y = self.expected = self.step = self.miss = self.residual = self.quick = self.fit = 0

    def exchange(self, words: Words) -> None:
        self.learning = words.unsigned_word(self.learning)
        self.threshold = words.unsigned_word(self.threshold)
        self.samples = words.unsigned_word(self.samples)
        self.missed = words.unsigned_word(self.missed)
        self.run = words.unsigned_word(self.run)
        self.longest = words.unsigned_word(self.longest)
        self.age = words.unsigned_word(self.age)
        self.previous = words.unsigned_word(self.previous)
        self.accepted = words.unsigned_word(self.accepted)
        self.track = words.unsigned_word(self.track)
        self.jump = words.signed_word(self.jump)
        self.owed = words.signed_word(self.owed)
        self.base = words.unsigned_word(self.base)
        self.was_faulty = words.unsigned_word(self.was_faulty)
        self.mirrored = words.unsigned_word(self.mirrored)
        self.lowest = words.signed_fine(self.lowest)
        self.highest = words.signed_fine(self.highest)
        for i in range(18):
            self.mean[i] = words.signed_fine(self.mean[i])

    def begin(self, y: int) -> None:
        self.y = y
        self.in_learning = self.learning > 0
        self.learning -= self.in_learning
        if self.previous == ABSENT and y <= FULL:
            self.previous = self.accepted = self.track = self.base = y
            self.lowest = self.highest = 65536 * y

    def outside(self, level: int) -> int:
        """How far a level is beyond the range of the good readings."""
        return level - clamp(level, self.lowest >> 16, self.highest >> 16)

    def compare(self, expected: int, neighbours: Neighbours, health: int) -> None:
        """The start of step 6: sets a valid reading against each of its predictions."""
        self.expected = expected
        self.step = self.y - self.previous
        if self.step == 0:
            self.run = up(self.run)
        else:
            if not self.was_faulty:
                self.longest = max(self.longest, self.run)
            self.run = 0
        self.miss = self.y - self.track
        self.residual = self.y - expected
        self.quick = self.y - neighbours.estimates.middle
        if not self.was_faulty and health != SUSPECT:
            self.mirrored = self.residual + self.quick < 0
        self.repaid = abs(self.miss + self.owed) < abs(self.owed) // MARGIN
        self.fit = self.gain_fit(neighbours.estimates.middle)

    def gain_fit(self, estimate: int) -> int:
        """How much better a wrong gain than an offset explains the growth since the jump."""
        if self.base <= FREEZING:
            return 0
        product = self.jump * (estimate - self.base)
        scaled = min(abs(product) // (self.base - FREEZING), 8191)
        growth = clamp(self.quick - self.jump, -8191, 8191)
        return abs(growth) - abs(growth - (-scaled if product < 0 else scaled))

    def note_jump(self, faulty: bool, health: int, estimate: int) -> None:
        """The end of step 8: remembers the leap that a fault began with."""
        leapt = abs(self.miss) > self.threshold and not (faulty and self.was_faulty)
        if self.repaid:
            self.owed = 0
        elif leapt and faulty:
            self.owed = self.miss
        if health == TRUSTED or (health != SUSPECT and leapt):
            self.jump = self.miss
            self.base = estimate
            self.age = 0
        else:
            self.age = up(self.age)

    def learn_means(self, air: int, x: list[int], faulty: bool) -> None:
        """The start of step 10, where `x` is the bank's inputs."""
        rate = even(self.samples)
        self.follow_mean(0, air, max(SMOOTH, rate))
        self.follow_mean(1, air, max(SLOW, rate))
        self.follow_mean(2, air, rate)
        self.follow_mean(3, self.residual, max(SLOW, rate))
        self.follow_mean(4, x[19], max(FAST, rate))
        self.follow_mean(5, x[23], max(SMOOTH, rate))
        self.follow_mean(6, x[23], max(FAST, rate))
        if not faulty:
            self.follow_mean(7, x[27], rate)
            self.follow_mean(8, x[19], rate)
            self.follow_peak(9, x[19], rate, 1)
            self.follow_mean(10, x[20], rate)
            self.follow_peak(11, x[20], rate, 1)
            self.follow_peak(12, x[21], rate, 1)
            self.follow_mean(13, x[23], rate)
            self.follow_mean(14, x[24], rate)
            self.follow_peak(15, x[27], rate, 1)
            self.follow_peak(16, self.residual, rate, 1)
            self.follow_peak(17, self.residual, rate, -1)

    def follow_mean(self, i: int, value: int, rate: int) -> None:
        self.mean[i] = follow(self.mean[i], value, rate)

    def follow_peak(self, i: int, value: int, rate: int, way: int) -> None:
        if way * (value - (self.mean[i] >> 16)) > 0:
            rate = max(min(PEAK * rate, FAST), rate)
        self.follow_mean(i, value, rate)

    def end(self, faulty: bool) -> None:
        """The end of step 10."""
        if not faulty:
            settling = self.in_learning or self.samples < SETTLING
            pace = FAST if settling else slow(self.samples, self.in_learning)
            if self.y < self.lowest >> 16:
                self.lowest = follow(self.lowest, self.y, pace)
            if self.y > self.highest >> 16:
                self.highest = follow(self.highest, self.y, pace)
            self.accepted = self.y
            self.samples = up(self.samples)
        self.previous = self.track = self.y
        self.was_faulty = faulty
        self.missed = 0
