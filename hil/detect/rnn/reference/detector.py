# cython: language_level=3, annotation_typing=False, infer_types=True, cdivision=True
"""One mote's detector, which takes its parts through the steps of a sample."""

from collections.abc import Sequence

import cython

from hil.detect.rnn.reference.alarm import Alarm
from hil.detect.rnn.reference.bank import Bank
from hil.detect.rnn.reference.guards import Guards
from hil.detect.rnn.reference.neighbours import Neighbours
from hil.detect.rnn.reference.predictor import Predictor
from hil.detect.rnn.reference.sensor import Sensor
from hil.detect.rnn.reference.words import Words
from hil.errors import InputError

if not cython.compiled:
    from hil.detect.rnn.reference.arithmetic import ABSENT, FAULTY, GOOD, SLOTS, is_valid, scale, up


class Detector:
    """For each sample, call `begin`, then `hear` with each packet, then `judge`."""

    def __init__(
        self,
        learning: int,
        threshold: int,
        weights: Sequence[int],
        equal_confidence: bool = False,
        guarded: bool = True,
    ) -> None:
        self.neighbours = Neighbours()
        self.predictor = Predictor(weights[:4], equal_confidence)
        self.sensor = Sensor(learning, threshold)
        self.bank = Bank(weights[4:])
        self.guards = Guards(guarded)
        self.alarm = Alarm()
        self.words = Words()
        for j in range(SLOTS):
            self._give(j, ABSENT)
        self.prediction = ABSENT
        self.verdict = self.change = self.health = self.fault_type = self.score = 0

    def _give(self, j: int, mote: int) -> None:
        self.neighbours.give(j, mote)
        self.predictor.give(j)

    def begin(self) -> None:
        """The part of step 1 that hearing depends on. The rest waits for the reading."""
        self.neighbours.begin()

    def hear(self, mote: int, reading: int, rssi: int, health: int) -> None:
        if not is_valid(reading):
            return
        j = self.neighbours.slot_of(mote)
        if j < 0:
            j = self.neighbours.spare_slot()
            if j < 0:
                return
            self._give(j, mote)
        self.neighbours.hear(j, reading, rssi, health)

    def judge(self, reading: int) -> None:
        self.prediction, self.verdict = ABSENT, 0
        self.sensor.begin(reading)
        self.alarm.begin()
        self.neighbours.survey(self.sensor.accepted)
        self._predict()
        if is_valid(reading):
            self._assess()
            self._learn()
        else:
            self.sensor.missed = up(self.sensor.missed)
            if reading != ABSENT:
                self.verdict = FAULTY
                self.alarm.note_failure()
        self.change = self.alarm.change
        self.health, self.fault_type = self.alarm.health, self.alarm.fault_type

    def _predict(self) -> None:
        """Step 4."""
        change = self.predictor.predict_change(self.neighbours, self.sensor.small)
        if self.sensor.previous == ABSENT:
            return
        self.sensor.track = scale(self.sensor.track + change)
        if not self.sensor.in_learning:
            estimate = self.neighbours.estimates.middle
            self.prediction = estimate if self.sensor.was_faulty else self.sensor.track

    def _assess(self) -> None:
        """Steps 5 to 9."""
        estimate = self.neighbours.estimates.middle
        expected = self.predictor.predict_level(self.neighbours, self.sensor)
        self.sensor.compare(expected, estimate, self.alarm.health)
        self.bank.make_inputs(self.sensor, self.neighbours, expected, self.alarm.fault_type)
        if not self.sensor.in_learning:
            self.bank.run()
            self.score = self.bank.score
        self.guards.judge(self.sensor, self.neighbours, self.bank, self.alarm)
        faulty = self.guards.faulty
        if not self.sensor.in_learning:
            self.verdict = FAULTY if faulty else GOOD
        self.sensor.note_leap(faulty, estimate, self.alarm.health)
        name = self.guards.checked_name(self.sensor, self.bank.name)
        self.alarm.move_on(faulty, self.guards.event or self.bank.no_fault, self.sensor.quick, name)

    def _learn(self) -> None:
        """Step 10."""
        self.sensor.follow_means(self.bank.x, self.neighbours.air, self.guards.faulty)
        if not self.guards.faulty:
            if not self.guards.named:
                self.predictor.learn(self.sensor, self.neighbours.voters)
            self.neighbours.learn(self.sensor)
            self.sensor.accept()
        self.sensor.end(self.guards.faulty)

    def bank_value(self, i: int) -> int:
        """The last valid reading's 47 inputs, the constant, and then the 8 memories."""
        if not 0 <= i < 56:
            raise IndexError("The bank's values are numbered from 0 to 55.")
        return self.bank.x[i] if i < 48 else self.bank.h[i - 48]

    def _exchange(self) -> None:
        self.neighbours.exchange(self.words)
        self.predictor.exchange(self.words)
        self.sensor.exchange(self.words)
        self.bank.exchange(self.words)
        self.guards.exchange(self.words)
        self.alarm.exchange(self.words)

    def _save(self) -> None:
        self.words.start_saving()
        self._exchange()

    def state(self) -> list[int]:
        self._save()
        return list(self.words.words)

    def checksum(self) -> int:
        self._save()
        return self.words.checksum()

    def load(self, words: Sequence[int]) -> None:
        """Refuses a state from which it would divide by zero, or index past an array's end."""
        kept = self.state()
        self.words.start_loading(words)
        self._exchange()
        if not (
            self.neighbours.is_possible() and self.sensor.is_possible() and self.alarm.is_possible()
        ):
            self.load(kept)
            raise InputError(
                "The detector's state has a value that no detector can reach. "
                "Check whether other code on the mote writes over its memory."
            )
        self.health, self.fault_type = self.alarm.health, self.alarm.fault_type

    def change_weights(self) -> dict[int | str, tuple[float, float]]:
        w = [self.predictor.w[i] / 2.0**24 for i in range(16)]
        weights: dict[int | str, tuple[float, float]] = {"recurrent": (w[14], w[15])}
        for j in range(SLOTS):
            if self.neighbours.id[j] != ABSENT:
                weights[self.neighbours.id[j]] = w[j], w[7 + j]
        return weights
