"""Noise that the day's course hides, where readings are far apart.

A fourth difference is all but blind to a smooth course, and so shows noise that makes no zigzag.
"""

from functools import cache

import numpy as np
from scipy.ndimage import correlate1d

from hil.detect.event_aware._clock import Clock
from hil.detect.event_aware._noise import window_sum
from hil.detect.event_aware._scales import Spells
from hil.detect.event_aware._sensor import Sensor
from hil.detect.event_aware._viterbi import likeliest_states
from hil.detect.protocol import Flags, Values

_FOURTH_DIFFERENCE = np.array([1, -4, 6, -4, 1]) / 70**0.5
"""White noise keeps its σ through it."""
_SIZES = np.arange(0.125, 16, 0.25)
"""Wiggles are rounded to these multiples of the usual one, so that scores are a table."""
_LEVELS = 2 * 1.5 ** np.arange(5)
"""The model's states, after the healthy one: the mean wiggle, in the same unit."""
_CHANGE, _WAIT = 12.0, 64
_SPELLS = 25


def find_hiss(sensor: Sensor, clock: Clock) -> Flags:
    wiggles = _wiggles(sensor.values, 1)
    spells = Spells.of(clock.day, len(wiggles), sensor.trained)
    if len(wiggles) < 2 * spells.length:
        return np.zeros(len(wiggles), dtype=bool)
    usual = _usual_wiggle(sensor, wiggles, spells)
    # Across a gap, even a smooth course wiggles.
    rows = np.pad(sensor.rows, 2, mode="edge")
    whole = rows[4:] - rows[:-4] == 4
    symbols = np.fmin(4 * wiggles / usual, len(_SIZES) - 1)
    symbols = np.where(whole, symbols, len(_SIZES)).astype(np.int32)
    states = likeliest_states(symbols, _scores(), _CHANGE, _WAIT, 8)
    found = states > 0
    if not found.any():
        return found
    level = usual * np.append(1, _LEVELS)[states]
    near, far = (np.fmin(each / level, 3) for each in (wiggles, _wiggles(sensor.values, 2)))
    # Weather wiggles more at a longer lag, and has calm moments. White noise does neither.
    white = window_sum(found * whole * (near - 0.8 * far)) > 2
    restless = window_sum(found * whole * (0.2 - (near < 0.25))) > 0
    return np.asarray(found & white & restless)


def _usual_wiggle(sensor: Sensor, wiggles: Values, spells: Spells) -> Values:
    """A sensor that swings far more than it did, as when its snow melts, may wiggle more too."""
    by_spell = np.maximum(spells.split(wiggles).mean(axis=1), sensor.resolution / 4)
    swing = np.maximum(spells.swing_so_far(sensor.values), sensor.resolution)
    per_swing = spells.so_far(by_spell / spells.split(swing)[:, -1], _SPELLS, share=0.6)
    return np.maximum(spells.so_far(by_spell, _SPELLS, share=0.6), per_swing * swing / 2)


def _wiggles(values: Values, lag: int) -> Values:
    weights = np.zeros(4 * lag + 1)
    weights[::lag] = _FOURTH_DIFFERENCE
    return np.asarray(np.abs(correlate1d(values, weights, mode="mirror")))


@cache
def _scores() -> Values:
    """Log-likelihood of each state's half-normal against the healthy state's long tail.

    The last row is for a wiggle that tells nothing.
    """
    sizes = _SIZES[:, None]
    noisy = 2 / np.pi / _LEVELS * np.exp(-np.square(sizes / _LEVELS) / np.pi)
    odds = 0.98 * noisy * (1 + sizes / 4) ** 5 + 0.02
    # Wiggles that overlap tell half as much as separate ones.
    return np.pad(np.log(odds) / 2, [(0, 1), (1, 0)])
