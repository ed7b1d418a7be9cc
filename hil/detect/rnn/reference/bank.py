# cython: language_level=3, annotation_typing=False, infer_types=True, cdivision=True
"""The recurrent network that scores a reading and names its fault, and that network's inputs."""

from collections.abc import Sequence

import cython

from hil.detect.rnn.reference.neighbours import Neighbours, Rank
from hil.detect.rnn.reference.sensor import Sensor
from hil.detect.rnn.reference.words import Words

if not cython.compiled:
    from hil.detect.rnn.reference.arithmetic import MARGIN, NOISE, clamp, lg, negated_if, whole


def dot(row: list[int], z: list[int], count: int) -> int:
    total = 0
    for i in range(count):
        total += row[i] * z[i]
    return total


def _matrix(weights: Sequence[int], rows: int, columns: int) -> list[list[int]]:
    return [list(weights[i * columns : (i + 1) * columns]) for i in range(rows)]


class Bank:
    def __init__(self, weights: Sequence[int]) -> None:
        self.A = _matrix(weights, 31, 56)
        self.B = _matrix(weights[31 * 56 :], 16, 32)
        self.C = _matrix(weights[31 * 56 + 16 * 32 :], 9, 40)
        self.h = [0] * 8
        # Each has room after its constant for a copy of h, which makes it one of the page's z.
        self.x = [0] * 56
        self.u = [0] * 40
        self.x[47] = self.u[31] = 2048
        self.score = self.name = 0
        self.no_fault = False

    def exchange(self, words: Words) -> None:
        words.each_word(self.h, 8)

    def make_inputs(
        self, sensor: Sensor, neighbours: Neighbours, expected: int, fault_type: int
    ) -> None:
        """The table of step 6."""
        self.mirrored = sensor.mirrored != 0
        self.small = sensor.small
        self.lg_small = lg(sensor.small + 1)
        y, residual = sensor.y, sensor.residual

        self.x[0] = self._signed(sensor.miss)
        self.x[1] = self._signed(residual)
        self.x[2] = self._signed(sensor.outside(y))
        self.x[3] = self._signed(y - self._near(neighbours.votes))
        self.x[4] = self._signed(y - self._far(neighbours.votes))
        self.x[5] = self._signed(y - self._far(neighbours.estimates))
        self.x[6] = self._signed(residual - whole(sensor.mean[3]))
        self.x[7] = self._signed(sensor.outside(expected))
        self.x[8] = self._signed(neighbours.air - whole(sensor.mean[0]))
        self.x[9] = self._signed(sensor.owed)
        self.x[10] = self._signed(sensor.quick - sensor.jump)
        self.x[11] = self._plain(MARGIN * sensor.fit)
        self.x[12] = self._signed(whole(sensor.mean[17 if self.mirrored else 16]))
        self.x[13] = self._signed(whole(sensor.mean[16 if self.mirrored else 17]))
        self.x[14] = self._signed(sensor.step - self._near(neighbours.steps))
        self.x[15] = self._signed(sensor.step - self._far(neighbours.steps))
        self.x[16] = self._signed(residual - sensor.owed)
        self.x[17] = self._signed(expected - neighbours.air)
        self.x[18] = self._signed(sensor.jump)

        self.x[19] = sensor.size(sensor.miss)
        self.x[20] = sensor.size(residual)
        self.x[21] = sensor.size(sensor.quick)
        self.x[22] = sensor.size(sensor.miss + sensor.owed)
        self.x[23] = sensor.size(neighbours.motion)
        self.x[24] = sensor.size(neighbours.discord)
        self.x[25] = sensor.size(whole(sensor.highest) - whole(sensor.lowest))
        self.x[26] = sensor.size(sensor.step)

        self.x[27] = lg(sensor.run + 1)
        self.x[28] = lg(sensor.longest + 1)
        self.x[29] = lg(sensor.age + 1)
        self.x[30] = lg(sensor.samples + 1)
        self.x[31] = lg(sensor.missed + 1)
        self.x[32] = lg(neighbours.voters + 1)
        self.x[33] = lg(neighbours.distrusted + 1)
        self.x[34] = 512 if fault_type == NOISE else 0
        for i in range(12):
            self.x[35 + i] = whole(sensor.mean[4 + i])

    def _plain(self, a: int) -> int:
        return negated_if(a < 0, lg(abs(a) + self.small + 1) - self.lg_small)

    def _signed(self, a: int) -> int:
        return self._plain(negated_if(self.mirrored, a))

    def _near(self, rank: Rank) -> int:
        return rank.high if self.mirrored else rank.low

    def _far(self, rank: Rank) -> int:
        return rank.low if self.mirrored else rank.high

    def run(self) -> None:
        """Step 7."""
        for i in range(8):
            self.x[48 + i] = self.h[i]
        for i in range(31):
            self.u[i] = clamp(dot(self.A[i], self.x, 56) >> 6, 0, 8191)
        for i in range(8):
            gate = clamp((dot(self.B[2 * i], self.u, 32) >> 9) + 128, 0, 256)
            candidate = clamp(dot(self.B[2 * i + 1], self.u, 32) >> 6, -512, 512)
            self.h[i] += (gate * (candidate - self.h[i]) + 128) >> 8
            self.u[32 + i] = self.h[i]
        self.score = dot(self.C[0], self.u, 40)
        self.name, greatest = 1, dot(self.C[2], self.u, 40)
        for k in range(2, 8):
            support = dot(self.C[1 + k], self.u, 40)
            if support > greatest:
                self.name, greatest = k, support
        self.no_fault = dot(self.C[1], self.u, 40) >= greatest
