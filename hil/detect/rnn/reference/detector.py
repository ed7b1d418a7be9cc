# cython: language_level=3, annotation_typing=False, infer_types=True, cdivision=True
# cython: auto_pickle=False
"""Takes a sample through the detector's parts, in the order of the ten steps."""

from collections.abc import Sequence

import cython

from hil.detect.rnn.reference.alarm import Alarm
from hil.detect.rnn.reference.bank import Bank
from hil.detect.rnn.reference.guards import Guards
from hil.detect.rnn.reference.neighbours import Neighbours
from hil.detect.rnn.reference.predictor import Predictor
from hil.detect.rnn.reference.sensor import Sensor
from hil.detect.rnn.reference.words import Words

if not cython.compiled:
    from hil.detect.rnn.reference.arithmetic import ABSENT, FULL, SLOTS, scale, up

GOOD, FAULTY = 1, 2


class Detector:
    """One mote's detector, just restarted. For each sample, call `begin`, `hear` and `judge`."""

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
        self.alarm = Alarm()
        self.guards = Guards(self.sensor, self.neighbours, self.bank, self.alarm, guarded)
        self.words = Words()
        self.prediction = ABSENT
        self.verdict = self.change = self.health = self.fault_type = self.score = 0

    def begin(self) -> None:
        """Starts a sample."""
        self.alarm.begin()
        self.neighbours.begin()

    def hear(self, mote: int, reading: int, rssi: int, health: int) -> None:
        """Takes in one packet of the sample."""
        if reading > FULL:
            return
        j = self.neighbours.find(mote)
        if j < 0:
            j = self.neighbours.admit(mote)
            if j < 0:
                return
            self.predictor.reset_slot(j)
        self.neighbours.hear(j, reading, rssi, health)

    def judge(self, reading: int) -> None:
        """Completes the sample with the mote's own reading, and sets the judgement's fields."""
        self.sensor.begin(reading)
        self.neighbours.survey_steps()
        self.neighbours.survey_levels(self.sensor.accepted)
        self.predict()
        self.verdict = 0
        if reading <= FULL:
            self.give_verdict()
            self.learn()
        else:
            self.sensor.missed = up(self.sensor.missed)
            if reading != ABSENT:
                self.verdict = FAULTY
                self.alarm.advance(True, True, False, 0, 0, self.bank)
        self.change = self.alarm.change
        self.health = self.alarm.health
        self.fault_type = self.alarm.fault_type

    def predict(self) -> None:
        change = self.predictor.predict_change(self.neighbours, self.sensor.threshold)
        self.prediction = ABSENT
        if self.sensor.previous != ABSENT:
            self.sensor.track = scale(self.sensor.track + change)
            if not self.sensor.in_learning:
                estimate = self.neighbours.estimates.middle
                self.prediction = estimate if self.sensor.was_faulty else self.sensor.track

    def give_verdict(self) -> None:
        """Steps 5 to 9."""
        expected = self.predictor.predict_level(self.neighbours, self.sensor)
        self.sensor.compare(expected, self.neighbours, self.alarm.health)
        self.bank.take_inputs(self.sensor, self.neighbours, self.alarm.fault_type)
        if not self.sensor.in_learning:
            self.bank.run()
            self.score = self.bank.score
        self.guards.judge()
        faulty = self.guards.faulty
        if not self.sensor.in_learning:
            self.verdict = FAULTY if faulty else GOOD
        estimate = self.neighbours.estimates.middle
        self.sensor.note_jump(faulty, self.alarm.health, estimate)
        level = self.guards.level_name()
        self.alarm.advance(faulty, False, self.guards.event, self.sensor.quick, level, self.bank)

    def learn(self) -> None:
        self.sensor.learn_means(self.neighbours.air, self.bank.x, self.guards.faulty)
        if not self.guards.faulty:
            if not self.guards.named:
                self.predictor.learn(self.sensor, self.neighbours.voters)
            self.neighbours.learn(
                self.sensor.y, self.sensor.step, self.sensor.threshold, self.sensor.in_learning
            )
        self.sensor.end(self.guards.faulty)

    def bank_value(self, i: int) -> int:
        """For training: the bank's 47 last inputs, then its constant, then its 8 memories."""
        return self.bank.x[i]

    def exchange(self, loading: bool) -> None:
        self.words.position = 0
        self.words.loading = loading
        self.neighbours.exchange(self.words)
        self.predictor.exchange(self.words)
        self.sensor.exchange(self.words)
        self.bank.exchange(self.words)
        self.guards.exchange(self.words)
        self.alarm.exchange(self.words)

    def state(self) -> list[int]:
        """All that it remembers, as 16-bit words."""
        self.exchange(False)
        return list(self.words.values)

    def load(self, words: Sequence[int]) -> None:
        """Puts back a `state`."""
        self.words.values = list(words)
        self.exchange(True)

    def checksum(self) -> int:
        """Of the `state`."""
        self.exchange(False)
        return self.words.checksum()

    def change_weights(self) -> dict[int | str, tuple[float, float]]:
        """The predictor's two weights for each neighbour, by id, and its two `recurrent` ones."""
        w = [self.predictor.w[i] / 16777216.0 for i in range(16)]
        pairs: dict[int | str, tuple[float, float]] = {"recurrent": (w[14], w[15])}
        for j in range(SLOTS):
            if self.neighbours.id[j] != ABSENT:
                pairs[self.neighbours.id[j]] = (w[j], w[SLOTS + j])
        return pairs
