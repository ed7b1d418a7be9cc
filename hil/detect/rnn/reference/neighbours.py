# cython: language_level=3, annotation_typing=False, infer_types=True, cdivision=True
# cython: auto_pickle=False
"""What a mote knows of its neighbours: steps 2 and 3, and their share of step 10."""

import cython

from hil.detect.rnn.reference.arithmetic import Rank
from hil.detect.rnn.reference.words import Words

if not cython.compiled:
    from hil.detect.rnn.reference.arithmetic import (
        ABSENT,
        FAST,
        MARGIN,
        SETTLING,
        SLOTS,
        SMOOTH,
        SUSPECT,
        TRUSTED,
        clamp,
        even,
        follow,
        like,
        quarters,
        scale,
        slow,
        up,
    )

STALE = 3
SENSITIVITY = 56
STRONG = 32
LONGEST_SILENCE = 255


class Neighbours:
    """The slots, with an array for each field, and this sample's survey of them."""

    def __init__(self) -> None:
        self.id = [ABSENT for _ in range(SLOTS)]
        self.reading = [0 for _ in range(SLOTS)]
        self.health = [0 for _ in range(SLOTS)]
        self.silence = [LONGEST_SILENCE for _ in range(SLOTS)]
        self.shared = [0 for _ in range(SLOTS)]
        self.link = [0 for _ in range(SLOTS)]
        self.mismatch = [0 for _ in range(SLOTS)]
        self.gap = [0 for _ in range(SLOTS)]
        self.offset = [0 for _ in range(SLOTS)]
        self.spread = [0 for _ in range(SLOTS)]
        # The rest last for one sample.
        self.paired = [False for _ in range(SLOTS)]
        self.mover = [False for _ in range(SLOTS)]
        self.voter = [False for _ in range(SLOTS)]
        self.step = [0 for _ in range(SLOTS)]
        self.strength = [0 for _ in range(SLOTS)]
        self.vote = [0 for _ in range(SLOTS)]
        self.doubt = [0 for _ in range(SLOTS)]
        self.close = [0 for _ in range(SLOTS)]
        self.steps, self.estimates, self.votes = Rank(), Rank(), Rank()
        self.consensus = self.motion = self.voters = self.distrusted = self.air = self.discord = 0

    def exchange(self, words: Words) -> None:
        for j in range(SLOTS):
            self.id[j] = words.unsigned_word(self.id[j])
            self.reading[j] = words.unsigned_word(self.reading[j])
            self.health[j] = words.unsigned_word(self.health[j])
            self.silence[j] = words.unsigned_word(self.silence[j])
            self.shared[j] = words.unsigned_word(self.shared[j])
            self.link[j] = words.unsigned_fine(self.link[j])
            self.mismatch[j] = words.unsigned_fine(self.mismatch[j])
            self.gap[j] = words.signed_fine(self.gap[j])
            self.offset[j] = words.signed_fine(self.offset[j])
            self.spread[j] = words.unsigned_fine(self.spread[j])

    def begin(self) -> None:
        for j in range(SLOTS):
            self.silence[j] = min(self.silence[j] + 1, LONGEST_SILENCE)
            self.paired[j] = False
            self.strength[j] = 0

    def find(self, mote: int) -> int:
        """That mote's slot, or -1."""
        for j in range(SLOTS):
            if self.id[j] == mote:
                return j
        return -1

    def admit(self, mote: int) -> int:
        """Gives that mote the slot that has been silent longest. It is -1 if all are in use."""
        j = 0
        for other in range(1, SLOTS):
            if self.silence[other] > self.silence[j]:
                j = other
        if self.silence[j] < SETTLING:
            return -1
        self.id[j] = mote
        self.silence[j] = LONGEST_SILENCE
        self.reading[j] = self.health[j] = self.shared[j] = 0
        self.link[j] = self.mismatch[j] = self.gap[j] = self.offset[j] = self.spread[j] = 0
        return j

    def hear(self, j: int, reading: int, rssi: int, health: int) -> None:
        if self.silence[j] > 0:
            self.paired[j] = self.silence[j] == 1 and max(self.health[j], health) <= SUSPECT
            self.step[j] = reading - self.reading[j]
            self.strength[j] = 4 * clamp(rssi + SENSITIVITY, 0, STRONG)
            self.reading[j] = reading
            self.health[j] = health
            self.silence[j] = 0

    def survey_steps(self) -> None:
        """Finds the movers, their `consensus`, and the `motion`."""
        pairs = travel = 0
        self.steps.add(0)
        for j in range(SLOTS):
            self.link[j] = follow(self.link[j], self.strength[j], SMOOTH)
            self.mover[j] = self.paired[j] and self.health[j] == TRUSTED
            if self.mover[j]:
                self.steps.add(self.step[j])
            if self.paired[j]:
                pairs += 1
                travel += quarters(self.step[j])
        self.steps.finish(0)
        self.consensus = self.steps.middle
        self.motion = travel // max(pairs, 1)

    def survey_levels(self, accepted: int) -> None:
        """Finds the voters, and what the neighbours take this mote's reading to be."""
        self.voters = self.distrusted = 0
        for j in range(SLOTS):
            known = self.silence[j] <= STALE and self.shared[j] > 0
            self.voter[j] = known and self.health[j] == TRUSTED
            if known and self.health[j] <= SUSPECT:
                self.estimates.add(scale(self.reading[j] + (self.gap[j] >> 16)))
            if self.voter[j]:
                self.voters += 1
                self.vote[j] = scale(self.reading[j] + (self.offset[j] >> 16))
                self.doubt[j] = (self.spread[j] >> 16) + 4 * max(SETTLING - self.shared[j], 0)
                self.votes.add(self.vote[j])
            elif known:
                self.distrusted += 1
        self.estimates.finish(accepted)
        self.votes.finish(accepted)
        self.air = accepted
        self.discord = 0
        if self.voters > 0:
            self.weigh_votes()

    def weigh_votes(self) -> None:
        least = 1 << 30
        for j in range(SLOTS):
            if self.voter[j]:
                least = min(least, self.doubt[j])
        weight = level = distance = 0
        for j in range(SLOTS):
            self.close[j] = max(like(least, self.doubt[j]), 1) if self.voter[j] else 0
            weight += self.close[j] * self.close[j]
            level += self.close[j] * self.close[j] * self.vote[j]
        self.air = level // weight
        for j in range(SLOTS):
            distance += self.close[j] * self.close[j] * abs(self.vote[j] - self.air)
        self.discord = distance // weight

    def learn(self, y: int, step: int, threshold: int, in_learning: bool) -> None:
        """From a good reading, and its step from the one before."""
        for j in range(SLOTS):
            if self.silence[j] != 0 or self.health[j] != TRUSTED:
                continue
            shared = self.shared[j]
            rate = even(shared)
            difference = y - self.reading[j]
            if shared > 0:
                gap = self.gap[j] >> 16
                difference = clamp(difference, gap - MARGIN * threshold, gap + MARGIN * threshold)
            self.gap[j] = follow(self.gap[j], difference, max(rate, FAST))
            self.offset[j] = follow(self.offset[j], difference, slow(shared, in_learning))
            spread = quarters(difference - (self.offset[j] >> 16))
            self.spread[j] = follow(self.spread[j], spread, rate)
            if self.paired[j]:
                mismatch = quarters(step - self.step[j])
                self.mismatch[j] = follow(self.mismatch[j], mismatch, SMOOTH)
            self.shared[j] = up(shared)
