"""NOISE faults: a lasting zigzag, well above the sensor's own noise, and as white as noise is.

A hidden Markov model finds where a zigzag starts and ends. It sees the smaller of the steps into
and out of each reading, and whether the reading is a turn. A rise or a decay has no turns, however
steep it is. Turbulence has, so each stretch that is found must then pass three checks.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import median_filter, minimum_filter1d, uniform_filter1d

from hil.detect.event_aware._clock import Clock
from hil.detect.event_aware._scales import daily_turbulence
from hil.detect.event_aware._sensor import NEARBY, Measure, Sensor, Witnesses
from hil.detect.event_aware._viterbi import likeliest_states
from hil.detect.protocol import Flags, Values

_SIZES = 2 ** np.arange(-3, 20, 0.25)
"""Sizes are rounded to these multiples of the sensor's usual noise, so that scores are a table."""
_LEVELS = 1.05 * 2.0 ** np.arange(19)
"""The model's states, after the healthy one: σ of the noise, in the same unit."""
_CHANGE = 10.0
"""The log-odds against any one reading starting or ending a fault."""
_WAIT = 48
"""Readings after which the model settles a state."""
_BEHIND, _AHEAD = 96, 72
"""Readings around each one, over which a stretch is checked."""
_MOST_NORMAL = 4
"""Neither the neighbours nor the recent past excuse more than this many times the usual noise."""
_MOST_STIRRED = 6
"""Nor does the hour excuse more than this, since a fault may have struck at it yesterday."""
_LOUD = 4
"""From this state up, noise needs less proof that it is white."""
_BY_CHANCE = 2
"""Mean bends by which a stretch of a sensor's steady noise may pass for a rise in it."""
_MEAN_BEND = 1.95
"""Of white noise, in σ."""


def roughness(sensor: Sensor) -> Measure:
    return sensor.rows, sensor.noise / np.maximum(sensor.usual_noise, 0.8 * sensor.resolution)


def find_noise(sensor: Sensor, neighbours: Witnesses, clock: Clock) -> Flags:
    stirred = np.zeros(len(sensor.rows))
    if clock.hours.any():
        periods = clock.periods[sensor.rows]
        stirred = daily_turbulence(sensor.noise, periods, clock.day, sensor.trained)
    states = likeliest_states(_symbols(sensor, neighbours, stirred), _scores(), _CHANGE, _WAIT, 8)
    healthy = states == 0
    if healthy.all():
        return np.zeros(len(states), dtype=bool)
    weight = np.append(0, 1 / (_MEAN_BEND * _LEVELS))[states] / sensor.usual_noise

    def capped(sizes: Values, most: float) -> Values:
        """In a stretch, as a multiple of its mean bend. Outside, 0."""
        return np.asarray(np.minimum(weight * sizes, most))

    bends = capped(sensor.bends(1), 4)
    # White noise bends alike at every lag. Anything that has inertia bends more at longer ones.
    white = window_sum(1.4 * bends - capped(sensor.bends(3), 4)) > np.where(states < _LOUD, 6, 0)
    drowns_signal = window_sum(4 * bends - capped(sensor.bends(12), 12)) > 0
    lately = np.append(sensor.usual_noise[0], sensor.noise[healthy])
    lately = median_filter(lately, _BEHIND + 1, origin=_BEHIND // 2, mode="nearest")
    # A calm spell comes by chance too, and does not make the usual noise after it sudden.
    lately = lately[np.cumsum(healthy)].clip(sensor.usual_noise, _MOST_NORMAL * sensor.usual_noise)
    sudden = window_sum(bends - 1.5 * capped(_MEAN_BEND * lately, 4)) > _BY_CHANCE
    return np.asarray(~healthy & white & drowns_signal & sudden)


def _symbols(sensor: Sensor, neighbours: Witnesses, stirred: Values) -> NDArray[np.int32]:
    """For each reading, its row of `_scores`."""
    steps = np.diff(sensor.values, prepend=sensor.values[0], append=sensor.values[-1])
    turns = np.sign(steps[:-1]) * np.sign(steps[1:]) < 0
    steps = np.abs(steps)
    zigzag = _size(np.minimum(steps[:-1], steps[1:]) / sensor.usual_noise)

    # More zigzag is normal where rounding makes a still sensor flicker, or neighbours share it.
    steps[steps < 1e-6 * sensor.resolution] = np.inf
    flicker = np.minimum(minimum_filter1d(steps[:-1], NEARBY), 2 * sensor.resolution)
    shared = np.clip(0.7 * neighbours.most(sensor.rows), 1, _MOST_NORMAL)
    stirred = np.minimum(stirred, _MOST_STIRRED * np.maximum(sensor.usual_noise, sensor.resolution))
    normal = _size(np.maximum(shared, np.maximum(flicker, stirred) / sensor.usual_noise))
    return np.asarray((turns * len(_SIZES) + zigzag) * len(_SIZES) + normal, np.int32)


def _size(multiples: Values) -> NDArray[np.int32]:
    octaves = np.log2(np.clip(multiples, _SIZES[0], _SIZES[-1]) / _SIZES[0])
    return np.asarray(np.rint(4 * octaves), np.int32)


@cache
def _scores() -> Values:
    """Log-likelihood of each state against the healthy one, by turn, zigzag and normal zigzag."""
    zigzag, normal, level = np.meshgrid(_SIZES, _SIZES, _LEVELS, indexing="ij", sparse=True)
    odds = _density(zigzag, level, outliers=0.02) / _density(zigzag, 1.1 * normal, outliers=0.2)
    # Noise turns more often than a healthy signal. The cap keeps a few peaks from making a case.
    at_turn = np.minimum(np.log(odds) + 0.6, 2.5)
    # Noise seldom takes a step that is small for its level, and hardly ever repeats a value.
    smallest = np.where(zigzag == _SIZES[0], 0.15 * normal, 2 * np.maximum(zigzag, normal))
    no_turn = np.minimum(np.log(smallest / level), -0.4)
    scores = np.stack([no_turn, at_turn])
    scores = np.where(level < 2 * normal, np.minimum(scores, 0) - 0.2, scores)
    return np.pad(scores.reshape(-1, len(_LEVELS)), [(0, 0), (1, 0)])


def _density(size: Values, scale: Values, outliers: float) -> Values:
    """A half-normal, with a share of outliers that fall off as a power."""
    z = size / scale
    normal = np.sqrt(2 / np.pi) * np.exp(-z * z / 2)
    return np.asarray(((1 - outliers) * normal + outliers / (1 + z / 2) ** 3) / scale)


def window_sum(evidence: Values) -> Values:
    size, origin = _BEHIND + _AHEAD + 1, (_BEHIND - _AHEAD) // 2
    return np.asarray(size * uniform_filter1d(evidence, size, mode="constant", origin=origin))
