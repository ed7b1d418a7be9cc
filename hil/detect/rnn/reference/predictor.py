# cython: language_level=3, annotation_typing=False, infer_types=True, cdivision=True
"""The two linear networks, which predict the reading's change and its level."""

from collections.abc import Sequence

import cython

from hil.detect.rnn.reference.neighbours import Neighbours
from hil.detect.rnn.reference.sensor import Sensor
from hil.detect.rnn.reference.words import Words

if not cython.compiled:
    from hil.detect.rnn.reference.arithmetic import (
        FLOOR,
        MAX_STEP,
        MAX_WEIGHT,
        SLOTS,
        SLOW,
        bounded,
        clamp,
        even,
        like,
        negated_if,
        scale,
        slow,
        whole,
    )


def weighted_sum(weights: list[int], values: list[int], count: int) -> int:
    total = 128
    for i in range(count):
        total += whole(weights[i]) * values[i]
    return total >> 8


def train(weights: list[int], values: list[int], count: int, e: int, r: int) -> None:
    power = FLOOR
    for i in range(count):
        power += values[i] * values[i]
    gain = negated_if(e < 0, (65536 * abs(e) // power) * r >> 8)
    for i in range(count):
        t = weights[i] + gain * values[i]
        weights[i] = 65536 * clamp(whole(t), -MAX_WEIGHT, MAX_WEIGHT) + (t & 0xFFFF)


class Predictor:
    def __init__(self, weights: Sequence[int], equal_confidence: bool) -> None:
        self.rate, start_output, self.start_now, self.start_earlier = weights
        self.equal_confidence = equal_confidence
        self.w = [0] * 16
        self.w[14] = 262144 * start_output
        self.v = [0] * 10
        self.inputs = [0] * 7
        self.output = self.error = 0
        # The rest last for one sample.
        self.confidence = [0] * 7
        self.p = [0] * 16
        self.q = [0] * 10

    def exchange(self, words: Words) -> None:
        words.each_fine(self.w, 16)
        words.each_fine(self.v, 10)
        words.each_word(self.inputs, SLOTS)
        self.output = words.word(self.output)
        self.error = words.word(self.error)

    def give(self, j: int) -> None:
        self.w[j] = 262144 * self.start_now
        self.w[7 + j] = 262144 * self.start_earlier
        self.v[j] = self.inputs[j] = 0

    def predict_change(self, neighbours: Neighbours, small: int) -> int:
        """Step 4, as far as what is added to `track`."""
        unit_share = even(self._rate_movers(neighbours))
        reach = small + abs(neighbours.consensus)
        low = max(neighbours.consensus - reach, -MAX_STEP)
        high = min(neighbours.consensus + reach, MAX_STEP)
        for j in range(SLOTS):
            self.p[7 + j] = self.inputs[j]
            self.p[j] = 0
            if neighbours.is_mover[j]:
                share = self.confidence[j] * unit_share >> 8
                self.p[j] = clamp(neighbours.step[j], low, high) * share >> 4
            self.inputs[j] = self.p[j]
        self.p[14], self.p[15] = self.output, self.error
        self.output = clamp(weighted_sum(self.w, self.p, 16), 16 * low, 16 * high)
        self.error = 0
        return (self.output + 8) >> 4

    def _rate_movers(self, neighbours: Neighbours) -> int:
        """Sets each mover's confidence, and gives their sum."""
        least_mismatch = 65535
        for j in range(SLOTS):
            if neighbours.is_mover[j]:
                least_mismatch = min(least_mismatch, whole(neighbours.mismatch[j]))
        total = 0
        for j in range(SLOTS):
            if neighbours.is_mover[j]:
                a = like(least_mismatch, whole(neighbours.mismatch[j]))
                earned = max(whole(neighbours.link[j]) * a * a >> 8, 1)
                self.confidence[j] = 1 if self.equal_confidence else earned
                total += self.confidence[j]
        return total

    def predict_level(self, neighbours: Neighbours, sensor: Sensor) -> int:
        """Step 5, which gives `expected`."""
        air = neighbours.air
        if neighbours.voters == 0:
            return air
        for j in range(SLOTS):
            # `close` is 0 for a slot that has no vote.
            self.q[j] = (neighbours.vote[j] - air) * neighbours.close[j] >> 5
        for i in range(3):
            self.q[7 + i] = (air - whole(sensor.mean[i])) >> 2
        return scale(air + weighted_sum(self.v, self.q, 10))

    def learn(self, sensor: Sensor, voters: int) -> None:
        """Its part of step 10, for a reading that is neither faulty nor named."""
        if not sensor.was_faulty and sensor.missed == 0:
            change = 16 * clamp(sensor.step, -MAX_STEP, MAX_STEP)
            self.error = bounded(change - self.output, sensor.T)
            train(self.w, self.p, 16, self.error, self.rate * SLOW)
        if voters > 0:
            pace = min(slow(sensor.samples, sensor.in_learning), SLOW)
            train(self.v, self.q, 10, bounded(sensor.residual, sensor.T), self.rate * pace)
