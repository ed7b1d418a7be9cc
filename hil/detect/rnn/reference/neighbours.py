# cython: language_level=3, annotation_typing=False, infer_types=True, cdivision=True
"""The slots: what is heard from the neighbours, what they say together, and what is learnt."""

import cython

from hil.detect.rnn.reference.sensor import Sensor
from hil.detect.rnn.reference.words import Words

if not cython.compiled:
    from hil.detect.rnn.reference.arithmetic import (
        FAST,
        SENSITIVITY,
        SETTLING,
        SLOTS,
        SMOOTH,
        STALE,
        STRONG,
        SUSPECT,
        TRUSTED,
        bounded,
        clamp,
        even,
        follow,
        like,
        quarters,
        scale,
        slow,
        up,
        whole,
    )


class Rank:
    """The page's `rank`, of values that are added one by one."""

    def __init__(self) -> None:
        self.values = [0] * 8
        self.count = 0

    def add(self, value: int) -> None:
        for i in range(self.count):
            held = self.values[i]
            self.values[i] = min(held, value)
            value = max(held, value)
        self.values[self.count] = value
        self.count += 1

    def finish(self, towards: int) -> None:
        """Sets `low`, `middle` and `high`, and is then ready for new values."""
        if self.count == 0:
            self.add(towards)
        n, self.count = self.count, 0
        self.low, self.high = self.values[0], self.values[n - 1]
        self.middle = clamp(towards, self.values[(n - 1) >> 1], self.values[n >> 1])


class Neighbours:
    """The page's `n.reading` is `reading[j]` here, and so on."""

    def __init__(self) -> None:
        self.id = [0] * 7
        self.reading = [0] * 7
        self.health = [0] * 7
        self.silence = [0] * 7
        self.shared = [0] * 7
        self.link = [0] * 7
        self.mismatch = [0] * 7
        self.gap = [0] * 7
        self.offset = [0] * 7
        self.spread = [0] * 7
        # The rest last for one sample.
        self.paired = [0] * 7
        self.step = [0] * 7
        self.strength = [0] * 7
        self.is_mover = [0] * 7
        self.is_voter = [0] * 7
        self.vote = [0] * 7
        self.doubt = [0] * 7
        self.close = [0] * 7
        self.steps, self.estimates, self.votes = Rank(), Rank(), Rank()

    def exchange(self, words: Words) -> None:
        for j in range(SLOTS):
            self.id[j] = words.unsigned_word(self.id[j])
            self.reading[j] = words.word(self.reading[j])
            self.health[j] = words.word(self.health[j])
            self.silence[j] = words.word(self.silence[j])
            self.shared[j] = words.word(self.shared[j])
            self.link[j] = words.fine(self.link[j])
            self.mismatch[j] = words.fine(self.mismatch[j])
            self.gap[j] = words.fine(self.gap[j])
            self.offset[j] = words.fine(self.offset[j])
            self.spread[j] = words.fine(self.spread[j])

    def is_possible(self) -> bool:
        least = 0
        for j in range(SLOTS):
            least = min(least, self.silence[j], self.shared[j], self.mismatch[j], self.spread[j])
        return least == 0

    def give(self, j: int, mote: int) -> None:
        self.id[j], self.silence[j] = mote, 255
        self.reading[j] = self.health[j] = self.shared[j] = 0
        self.link[j] = self.mismatch[j] = self.gap[j] = self.offset[j] = self.spread[j] = 0

    def begin(self) -> None:
        """Their part of step 1."""
        for j in range(SLOTS):
            self.silence[j] = min(self.silence[j] + 1, 255)
            self.paired[j], self.strength[j] = False, 0

    def slot_of(self, mote: int) -> int:
        """Gives -1 if it has none."""
        for j in range(SLOTS):
            if self.id[j] == mote:
                return j
        return -1

    def spare_slot(self) -> int:
        """Gives -1 if none has been silent for long enough."""
        quietest = 0
        for j in range(1, SLOTS):
            if self.silence[j] > self.silence[quietest]:
                quietest = j
        return quietest if self.silence[quietest] >= SETTLING else -1

    def hear(self, j: int, reading: int, rssi: int, health: int) -> None:
        """Step 2, once the packet has a slot."""
        if self.silence[j] > 0:
            self.paired[j] = self.silence[j] == 1 and max(self.health[j], health) <= SUSPECT
            self.step[j] = reading - self.reading[j]
            self.strength[j] = 4 * clamp(rssi + SENSITIVITY, 0, STRONG)
            self.reading[j], self.health[j], self.silence[j] = reading, health, 0

    def survey(self, accepted: int) -> None:
        """Step 3."""
        self._survey_steps()
        self._survey_levels(accepted)
        self.air, self.discord = accepted, 0
        if self.voters > 0:
            self._weigh_votes()

    def _survey_steps(self) -> None:
        pairs = moved = 0
        self.steps.add(0)
        for j in range(SLOTS):
            self.link[j] = follow(self.link[j], self.strength[j], SMOOTH)
            self.is_mover[j] = self.paired[j] and self.health[j] == TRUSTED
            if self.is_mover[j]:
                self.steps.add(self.step[j])
            if self.paired[j]:
                pairs += 1
                moved += quarters(self.step[j])
        self.steps.finish(0)
        self.consensus = self.steps.middle
        self.motion = moved // max(pairs, 1)

    def _survey_levels(self, accepted: int) -> None:
        self.voters = self.distrusted = 0
        for j in range(SLOTS):
            is_known = self.silence[j] <= STALE and self.shared[j] > 0
            if is_known and self.health[j] <= SUSPECT:
                self.estimates.add(scale(self.reading[j] + whole(self.gap[j])))
            self.is_voter[j] = is_known and self.health[j] == TRUSTED
            if self.is_voter[j]:
                self.vote[j] = scale(self.reading[j] + whole(self.offset[j]))
                self.doubt[j] = whole(self.spread[j]) + 4 * max(SETTLING - self.shared[j], 0)
                self.votes.add(self.vote[j])
                self.voters += 1
            elif is_known:
                self.distrusted += 1
        self.estimates.finish(accepted)
        self.votes.finish(accepted)

    def _weigh_votes(self) -> None:
        least_doubt = 65535
        for j in range(SLOTS):
            if self.is_voter[j]:
                least_doubt = min(least_doubt, self.doubt[j])
        weight = level = distance = 0
        for j in range(SLOTS):
            self.close[j] = max(like(least_doubt, self.doubt[j]), 1) if self.is_voter[j] else 0
            weight += self.close[j] * self.close[j]
            level += self.close[j] * self.close[j] * self.vote[j]
        self.air = level // weight
        for j in range(SLOTS):
            distance += self.close[j] * self.close[j] * abs(self.vote[j] - self.air)
        self.discord = distance // weight

    def learn(self, sensor: Sensor) -> None:
        """Their part of step 10, for a reading that is not faulty."""
        for j in range(SLOTS):
            if self.silence[j] != 0 or self.health[j] != TRUSTED:
                continue
            shared, gap = self.shared[j], whole(self.gap[j])
            d = sensor.y - self.reading[j]
            if shared > 0:
                d = gap + bounded(d - gap, sensor.T)
            rate = even(shared)
            self.gap[j] = follow(self.gap[j], d, max(rate, FAST))
            self.offset[j] = follow(self.offset[j], d, slow(shared, sensor.in_learning))
            self.spread[j] = follow(self.spread[j], quarters(d - whole(self.offset[j])), rate)
            if self.paired[j]:
                difference = quarters(sensor.step - self.step[j])
                self.mismatch[j] = follow(self.mismatch[j], difference, SMOOTH)
            self.shared[j] = up(shared)
