# cython: language_level=3, annotation_typing=False, infer_types=True, cdivision=True
"""Step 8: turns the bank's score into a verdict, by rules that hold whatever the weights."""

import cython

from hil.detect.rnn.reference.alarm import Alarm
from hil.detect.rnn.reference.bank import Bank
from hil.detect.rnn.reference.neighbours import Neighbours
from hil.detect.rnn.reference.sensor import Sensor
from hil.detect.rnn.reference.words import Words

if not cython.compiled:
    from hil.detect.rnn.reference.arithmetic import (
        BROKEN,
        FULL_SCALE,
        GAIN,
        MARGIN,
        MAX_STEP,
        MEMORY,
        NOISE,
        OFFSET,
        PATIENCE,
        SETTLING,
        STUCK,
        SUDDEN,
        SURE,
        SUSPECT,
        TRUSTED,
        WINDOW,
        bounded,
        quarters,
        whole,
    )


class Guards:
    def __init__(self, guarded: bool) -> None:
        self.guarded = guarded
        self.before = self.stir = self.hold = 0

    def exchange(self, words: Words) -> None:
        self.before = words.word(self.before)
        self.stir = words.word(self.stir)
        self.hold = words.word(self.hold)

    def judge(self, sensor: Sensor, neighbours: Neighbours, bank: Bank, alarm: Alarm) -> None:
        """Sets `faulty`, `named` and `event`."""
        self.faulty = self.named = self.event = False
        if sensor.in_learning:
            return
        self.faulty = bank.score > (-SURE if self.guarded and alarm.fault_type == NOISE else 0)
        self.named = alarm.health == SUSPECT
        self.smooth = whole(sensor.mean[9]) < -SUDDEN
        if not sensor.was_faulty:
            self._begin_fault(sensor, neighbours, bank, alarm)
        elif self.guarded:
            self._hold_offset(sensor, neighbours.voters, bank.score, alarm.fault_type)
        if self.guarded:
            self._allow_event(sensor, neighbours.motion, bank, alarm.health)
            self.faulty = self.faulty or self._is_pinned(sensor)

    def _begin_fault(
        self, sensor: Sensor, neighbours: Neighbours, bank: Bank, alarm: Alarm
    ) -> None:
        self.hold = 0
        turns = (sensor.miss < 0) != (sensor.jump < 0)
        span = abs(sensor.miss)
        if alarm.health == TRUSTED and span > sensor.small and not turns:
            span += abs(sensor.jump)
        allowance = MARGIN * max(min(abs(neighbours.consensus), MAX_STEP) - sensor.small, 0)
        allowance += min(sensor.missed, SETTLING) * sensor.small
        leaps = span > sensor.T + allowance
        young = sensor.samples < SETTLING
        dissent = abs(sensor.y - neighbours.votes.middle)
        slight = max(span, abs(sensor.residual), abs(sensor.quick), dissent) <= sensor.T
        alone = neighbours.voters + neighbours.distrusted == 0
        if self.guarded and (young or alone or self._crept(sensor)):
            slight = not leaps

        if self.guarded and not leaps and alarm.fault_type != NOISE:
            split = sensor.step != 0 and neighbours.discord > sensor.small and self.smooth
            if bank.score <= SURE and (split or (slight and sensor.run < SETTLING + WINDOW)):
                self.faulty = False
            if slight and sensor.step != 0 and whole(sensor.mean[7]) > SUDDEN:
                self.faulty = False
        if self.faulty and slight:
            self.faulty = bank.name == STUCK if sensor.step == 0 else bank.name == NOISE and turns
            self.named = True

        if young:
            unrest = whole(sensor.mean[8]) + SUDDEN // MARGIN
        else:
            unrest = max(whole(sensor.mean[4]), whole(sensor.mean[9])) + SUDDEN
        if self.guarded and leaps and sensor.missed == 0 and bank.x[19] > unrest:
            self.faulty = True

    def _crept(self, sensor: Sensor) -> bool:
        return (
            abs(sensor.residual - whole(sensor.mean[3])) <= sensor.T
            and abs(sensor.outside(sensor.y)) <= sensor.T
            and bounded(sensor.residual, sensor.T) == sensor.residual
            and whole(sensor.mean[11]) > -(SUDDEN // MARGIN)
        )

    def _hold_offset(self, sensor: Sensor, voters: int, score: int, fault_type: int) -> None:
        shifted = fault_type in (OFFSET, GAIN) and sensor.owed != 0 and not sensor.repaid
        if not shifted or voters == 0 or whole(sensor.mean[11]) <= -SUDDEN:
            self.hold = 0
        elif self.faulty:
            self.hold = min(self.hold + PATIENCE * (score > SURE or self.smooth), MEMORY)
        elif self.hold > 0:
            self.hold, self.faulty = self.hold - 1, True

    def _allow_event(self, sensor: Sensor, motion: int, bank: Bank, health: int) -> None:
        if self.stir > 0:
            self.stir -= 1
        elif health == TRUSTED:
            self.before = sensor.accepted
        if motion > quarters(sensor.small) and bank.x[23] > whole(sensor.mean[13]) + SUDDEN:
            self.stir = WINDOW
        moved = abs(sensor.y - self.before) > max(sensor.T, 2 * abs(sensor.quick))
        self.event = self.stir > 0 and health != BROKEN and moved
        if self.event:
            self.faulty = False

    def _is_pinned(self, sensor: Sensor) -> bool:
        """Real air does reach the bottom of the range, so there only a plunge counts."""
        excess = 0
        if sensor.y > FULL_SCALE - MAX_STEP:
            excess = sensor.y - whole(sensor.highest)
        if sensor.y < MAX_STEP // MARGIN:
            excess = sensor.accepted - sensor.y
        return excess > max(sensor.T, MAX_STEP)

    def checked_name(self, sensor: Sensor, name: int) -> int:
        """From step 9: where `fit` is clear, it decides between an offset and a gain."""
        is_shift = name in (OFFSET, GAIN)
        if self.guarded and is_shift and sensor.size(sensor.fit) > whole(sensor.mean[9]):
            return GAIN if sensor.fit > 0 else OFFSET
        return name
