# cython: language_level=3, annotation_typing=False, infer_types=True, cdivision=True
# cython: auto_pickle=False
"""The recurrent network that scores a reading and names its fault: steps 6 and 7."""

from collections.abc import Sequence

import cython

from hil.detect.rnn.reference.neighbours import Neighbours
from hil.detect.rnn.reference.sensor import Sensor
from hil.detect.rnn.reference.words import Words

if not cython.compiled:
    from hil.detect.rnn.reference.arithmetic import MARGIN, NOISE, ONE, lg


def dot(weights: Sequence[int], start: int, values: list[int], count: int) -> int:
    """The row of a matrix that begins at `start`, times the values."""
    total = 0
    for k in range(count):
        total += weights[start + k] * values[k]
    return total


class Bank:
    """`x` is the 47 inputs, a constant and the memory h. `u` is the 31 units, the same and h."""

    def __init__(self, weights: Sequence[int]) -> None:
        self.a = weights[: 31 * 56]
        self.b = weights[31 * 56 : -9 * 40]
        self.c = weights[-9 * 40 :]
        self.x = [0] * 56
        self.u = [0] * 40
        self.x[47] = self.u[31] = 4 * ONE
        self.score = self.name = 0
        self.no_fault = False
        # How this sample's inputs are scaled.
        self.knee = self.lg_knee = self.lg_threshold = 0
        self.sign = 1

    def exchange(self, words: Words) -> None:
        for i in range(48, 56):
            self.x[i] = words.signed_word(self.x[i])

    def plain(self, difference: int) -> int:
        length = lg(abs(difference) + self.knee) - self.lg_knee
        return -length if difference < 0 else length

    def mirror(self, difference: int) -> int:
        """The page's `signed`: a fault downwards looks the same as one upwards."""
        return self.sign * self.plain(difference)

    def size(self, difference: int) -> int:
        return lg(abs(difference) + 1) - self.lg_threshold

    def take_inputs(self, sensor: Sensor, neighbours: Neighbours, fault_type: int) -> None:
        self.knee = sensor.threshold // MARGIN + 1
        self.lg_knee = lg(self.knee)
        self.lg_threshold = lg(sensor.threshold)
        self.sign = -1 if sensor.mirrored else 1
        self.take_differences(sensor, neighbours)
        self.x[19] = self.size(sensor.miss)
        self.x[20] = self.size(sensor.residual)
        self.x[21] = self.size(sensor.quick)
        self.x[22] = self.size(sensor.miss + sensor.owed)
        self.x[23] = self.size(neighbours.motion)
        self.x[24] = self.size(neighbours.discord)
        self.x[25] = self.size((sensor.highest >> 16) - (sensor.lowest >> 16))
        self.x[26] = self.size(sensor.step)
        self.x[27] = lg(sensor.run + 1)
        self.x[28] = lg(sensor.longest + 1)
        self.x[29] = lg(sensor.age + 1)
        self.x[30] = lg(sensor.samples + 1)
        self.x[31] = lg(sensor.missed + 1)
        self.x[32] = lg(neighbours.voters + 1)
        self.x[33] = lg(neighbours.distrusted + 1)
        self.x[34] = ONE if fault_type == NOISE else 0
        for i in range(4, 16):
            self.x[31 + i] = sensor.mean[i] >> 16

    def take_differences(self, sensor: Sensor, neighbours: Neighbours) -> None:
        y = sensor.y
        swap = 1 if sensor.mirrored else 0  # of the near and the far end of a rank
        self.x[0] = self.mirror(sensor.miss)
        self.x[1] = self.mirror(sensor.residual)
        self.x[2] = self.mirror(sensor.outside(y))
        self.x[3 + swap] = self.mirror(y - neighbours.votes.low)
        self.x[4 - swap] = self.mirror(y - neighbours.votes.high)
        far = neighbours.estimates.low if swap else neighbours.estimates.high
        self.x[5] = self.mirror(y - far)
        self.x[6] = self.mirror(sensor.residual - (sensor.mean[3] >> 16))
        self.x[7] = self.mirror(sensor.outside(sensor.expected))
        self.x[8] = self.mirror(neighbours.air - (sensor.mean[0] >> 16))
        self.x[9] = self.mirror(sensor.owed)
        self.x[10] = self.mirror(sensor.quick - sensor.jump)
        self.x[11] = self.plain(MARGIN * sensor.fit)
        self.x[12 + swap] = self.mirror(sensor.mean[16] >> 16)
        self.x[13 - swap] = self.mirror(sensor.mean[17] >> 16)
        self.x[14 + swap] = self.mirror(sensor.step - neighbours.steps.low)
        self.x[15 - swap] = self.mirror(sensor.step - neighbours.steps.high)
        self.x[16] = self.mirror(sensor.residual - sensor.owed)
        self.x[17] = self.mirror(sensor.expected - neighbours.air)
        self.x[18] = self.mirror(sensor.jump)

    def run(self) -> None:
        """Moves the memory on, and sets the `score`."""
        for i in range(31):
            self.u[i] = min(max(dot(self.a, 56 * i, self.x, 56) >> 6, 0), 8191)
        for i in range(8):
            gate = min(max((dot(self.b, 64 * i, self.u, 32) >> 9) + 128, 0), 256)
            candidate = min(max(dot(self.b, 64 * i + 32, self.u, 32) >> 6, -ONE), ONE)
            self.x[48 + i] += (gate * (candidate - self.x[48 + i]) + 128) >> 8
            self.u[32 + i] = self.x[48 + i]
        self.score = dot(self.c, 0, self.u, 40)

    def choose_name(self) -> None:
        """Sets `name` and `no_fault` for the last `run`. Few samples need them."""
        self.name = 1
        best = dot(self.c, 2 * 40, self.u, 40)
        for name in range(2, 8):
            support = dot(self.c, (1 + name) * 40, self.u, 40)
            if support > best:
                self.name = name
                best = support
        self.no_fault = dot(self.c, 40, self.u, 40) >= best
