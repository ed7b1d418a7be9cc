# cython: language_level=3, annotation_typing=False, infer_types=True, cdivision=True
# cython: auto_pickle=False
"""Predicts the reading's change and its level: steps 4 and 5, and their training in step 10."""

from collections.abc import Sequence

import cython

from hil.detect.rnn.reference.neighbours import Neighbours
from hil.detect.rnn.reference.sensor import Sensor
from hil.detect.rnn.reference.words import Words

if not cython.compiled:
    from hil.detect.rnn.reference.arithmetic import (
        MARGIN,
        MAX_STEP,
        SLOTS,
        SLOW,
        clamp,
        even,
        like,
        scale,
        slow,
    )

FLOOR = 16384
MAX_WEIGHT = 1024


def weighted_sum(weights: list[int], values: list[int], count: int) -> int:
    total = 128
    for i in range(count):
        total += (weights[i] >> 16) * values[i]
    return total >> 8


def train(weights: list[int], values: list[int], count: int, error: int, rate: int) -> None:
    """One step of normalised least mean squares."""
    power = FLOOR
    for i in range(count):
        power += values[i] * values[i]
    gain = (65536 * abs(error) // power) * rate >> 8
    if error < 0:
        gain = -gain
    for i in range(count):
        moved = weights[i] + gain * values[i]
        weights[i] = 65536 * min(max(moved >> 16, -MAX_WEIGHT), MAX_WEIGHT) + (moved & 0xFFFF)


class Predictor:
    """The weights `w` make the change from the values `p`, and `v` the level from `q`."""

    def __init__(self, weights: Sequence[int], equal_confidence: bool) -> None:
        self.rate, start_output, self.start_now, self.start_earlier = weights
        self.equal_confidence = equal_confidence
        self.w = [0] * 16
        self.v = [0] * 10
        self.inputs = [0 for _ in range(SLOTS)]
        self.output = self.error = 0
        for j in range(SLOTS):
            self.reset_slot(j)
        self.w[14] = 262144 * start_output
        # The rest last for one sample.
        self.confidence = [0 for _ in range(SLOTS)]
        self.p = [0] * 16
        self.q = [0] * 10

    def exchange(self, words: Words) -> None:
        for i in range(16):
            self.w[i] = words.signed_fine(self.w[i])
        for i in range(10):
            self.v[i] = words.signed_fine(self.v[i])
        for j in range(SLOTS):
            self.inputs[j] = words.signed_word(self.inputs[j])
        self.output = words.signed_word(self.output)
        self.error = words.signed_word(self.error)

    def reset_slot(self, j: int) -> None:
        self.w[j] = 262144 * self.start_now
        self.w[SLOTS + j] = 262144 * self.start_earlier
        self.v[j] = self.inputs[j] = 0

    def rate_movers(self, neighbours: Neighbours) -> int:
        """Sets each mover's confidence, and gives their sum."""
        least = 1 << 30
        for j in range(SLOTS):
            if neighbours.mover[j]:
                least = min(least, neighbours.mismatch[j] >> 16)
        total = 0
        for j in range(SLOTS):
            if neighbours.mover[j]:
                agreement = like(least, neighbours.mismatch[j] >> 16)
                confidence = (neighbours.link[j] >> 16) * agreement * agreement >> 8
                self.confidence[j] = 1 if self.equal_confidence else max(confidence, 1)
                total += self.confidence[j]
        return total

    def predict_change(self, neighbours: Neighbours, threshold: int) -> int:
        """Gives the change in counts, and keeps it in 16ths as `output`."""
        unit = even(self.rate_movers(neighbours))
        reach = threshold // MARGIN + abs(neighbours.consensus)
        low = max(neighbours.consensus - reach, -MAX_STEP)
        high = min(neighbours.consensus + reach, MAX_STEP)
        for j in range(SLOTS):
            self.p[SLOTS + j] = self.inputs[j]
            self.p[j] = 0
            if neighbours.mover[j]:
                share = self.confidence[j] * unit >> 8
                self.p[j] = clamp(neighbours.step[j], low, high) * share >> 4
            self.inputs[j] = self.p[j]
        self.p[14] = self.output
        self.p[15] = self.error
        self.output = clamp(weighted_sum(self.w, self.p, 16), 16 * low, 16 * high)
        self.error = 0
        return (self.output + 8) >> 4

    def predict_level(self, neighbours: Neighbours, sensor: Sensor) -> int:
        air = neighbours.air
        if neighbours.voters == 0:
            return air
        for j in range(SLOTS):
            self.q[j] = 0
            if neighbours.voter[j]:
                self.q[j] = (neighbours.vote[j] - air) * neighbours.close[j] >> 5
        self.q[7] = (air - (sensor.mean[0] >> 16)) >> 2
        self.q[8] = (air - (sensor.mean[1] >> 16)) >> 2
        self.q[9] = (air - (sensor.mean[2] >> 16)) >> 2
        return scale(air + weighted_sum(self.v, self.q, 10))

    def learn(self, sensor: Sensor, voters: int) -> None:
        """From a reading that is neither faulty nor named."""
        limit = MARGIN * sensor.threshold
        if not sensor.was_faulty and sensor.missed == 0:
            step = clamp(sensor.step, -MAX_STEP, MAX_STEP)
            self.error = clamp(16 * step - self.output, -limit, limit)
            train(self.w, self.p, 16, self.error, SLOW * self.rate)
        if voters > 0:
            rate = self.rate * min(slow(sensor.samples, sensor.in_learning), SLOW)
            train(self.v, self.q, 10, clamp(sensor.residual, -limit, limit), rate)
