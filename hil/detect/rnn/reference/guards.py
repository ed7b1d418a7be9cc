# cython: language_level=3, annotation_typing=False, infer_types=True, cdivision=True
# cython: auto_pickle=False
"""The rules that turn the bank's score into a verdict: step 8."""

import cython

from hil.detect.rnn.reference.alarm import Alarm
from hil.detect.rnn.reference.bank import Bank
from hil.detect.rnn.reference.neighbours import Neighbours
from hil.detect.rnn.reference.sensor import Sensor
from hil.detect.rnn.reference.words import Words

if not cython.compiled:
    from hil.detect.rnn.reference.arithmetic import (
        BROKEN,
        GAIN,
        MARGIN,
        MAX_STEP,
        MEMORY,
        NOISE,
        OFFSET,
        PATIENCE,
        SETTLING,
        STUCK,
        SUSPECT,
        TRUSTED,
        WINDOW,
    )

SUDDEN = 896
SURE = 98304


class Guards:
    """Says whether a reading is `faulty`, is `named`, and is part of an `event`."""

    def __init__(
        self, sensor: Sensor, neighbours: Neighbours, bank: Bank, alarm: Alarm, guarded: bool
    ) -> None:
        self.sensor, self.neighbours, self.bank, self.alarm = sensor, neighbours, bank, alarm
        self.guarded = guarded
        self.before = self.stir = self.hold = 0
        # The rest last for one sample.
        self.faulty = self.named = self.event = False

    def exchange(self, words: Words) -> None:
        self.before = words.unsigned_word(self.before)
        self.stir = words.unsigned_word(self.stir)
        self.hold = words.unsigned_word(self.hold)

    def judge(self) -> None:
        self.faulty = self.named = self.event = False
        if self.sensor.in_learning:
            return
        self.faulty = self.bank.score > (
            -SURE if self.guarded and self.alarm.fault_type == NOISE else 0
        )
        self.named = self.alarm.health == SUSPECT
        if not self.sensor.was_faulty:
            self.fault_begins()
        elif self.guarded:
            self.fault_lasts()
        if self.guarded:
            self.excuse_event()

    def fault_begins(self) -> None:
        threshold = self.sensor.threshold
        small = threshold // MARGIN
        self.hold = 0
        turns = (self.sensor.miss < 0) != (self.sensor.jump < 0)
        span = abs(self.sensor.miss)
        if self.alarm.health == TRUSTED and span > small and not turns:
            span += abs(self.sensor.jump)
        allowance = MARGIN * max(min(abs(self.neighbours.consensus), MAX_STEP) - small, 0)
        leaps = span > threshold + allowance + min(self.sensor.missed, SETTLING) * small
        young = self.sensor.samples < SETTLING
        slight = max(span, self.level_error()) <= threshold
        if self.guarded and (young or self.neighbours.voters + self.neighbours.distrusted == 0):
            slight = not leaps
        elif self.guarded and not leaps and self.has_crept():
            slight = True
        if self.guarded and not leaps and self.alarm.fault_type != NOISE:
            self.doubt(slight)
        if self.faulty and slight:
            self.bank.choose_name()
            self.named = True
            if self.sensor.step == 0:
                self.faulty = self.bank.name == STUCK
            else:
                self.faulty = self.bank.name == NOISE and turns
        unrest = (max(self.sensor.mean[4], self.sensor.mean[9]) >> 16) + SUDDEN
        if young:
            unrest = (self.sensor.mean[8] >> 16) + SUDDEN // MARGIN
        if self.guarded and leaps and self.sensor.missed == 0 and self.bank.x[19] > unrest:
            self.faulty = True

    def doubt(self, slight: bool) -> None:
        moves = self.sensor.step != 0
        split = moves and self.is_smooth()
        split = split and self.neighbours.discord > self.sensor.threshold // MARGIN
        if self.bank.score <= SURE and (split or (slight and self.sensor.run < SETTLING + WINDOW)):
            self.faulty = False
        if slight and moves and self.sensor.mean[7] >> 16 > SUDDEN:
            self.faulty = False

    def is_smooth(self) -> bool:
        return self.sensor.mean[9] >> 16 < -SUDDEN

    def has_crept(self) -> bool:
        threshold, residual = self.sensor.threshold, self.sensor.residual
        lately = abs(residual - (self.sensor.mean[3] >> 16))
        return (
            max(lately, abs(self.sensor.outside(self.sensor.y))) <= threshold
            and abs(residual) <= MARGIN * threshold
            and self.sensor.mean[11] >> 16 > -(SUDDEN // MARGIN)
        )

    def level_error(self) -> int:
        from_votes = self.sensor.y - self.neighbours.votes.middle
        return max(abs(self.sensor.residual), abs(self.sensor.quick), abs(from_votes))

    def fault_lasts(self) -> None:
        shifted = self.alarm.fault_type in (OFFSET, GAIN) and self.sensor.owed != 0
        hidden = self.neighbours.voters > 0 and self.sensor.mean[11] >> 16 > -SUDDEN
        if self.sensor.repaid or not (shifted and hidden):
            self.hold = 0
        elif self.faulty:
            if self.bank.score > SURE or self.is_smooth():
                self.hold = min(self.hold + PATIENCE, MEMORY)
        elif self.hold > 0:
            self.hold -= 1
            self.faulty = True

    def level_name(self) -> int:
        """A gain or an offset, if the fit tells them apart, and otherwise 0."""
        if not self.guarded or self.bank.size(self.sensor.fit) <= self.sensor.mean[9] >> 16:
            return 0
        return GAIN if self.sensor.fit > 0 else OFFSET

    def excuse_event(self) -> None:
        threshold = self.sensor.threshold
        if self.stir > 0:
            self.stir -= 1
        elif self.alarm.health == TRUSTED:
            self.before = self.sensor.accepted
        sudden = self.bank.x[23] > (self.sensor.mean[13] >> 16) + SUDDEN
        if self.neighbours.motion > 4 * (threshold // MARGIN) and sudden:
            self.stir = WINDOW
        move = abs(self.sensor.y - self.before)
        shared = move > max(threshold, 2 * abs(self.sensor.quick))
        self.event = self.stir > 0 and self.alarm.health != BROKEN and shared
        if self.event:
            self.faulty = False
