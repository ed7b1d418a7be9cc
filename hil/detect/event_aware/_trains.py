"""Trains of spikes: the readings that the sensor's smoothest path passes by, again and again."""

import numpy as np
from scipy.ndimage import (
    correlate1d,
    maximum_filter1d,
    median_filter,
    minimum_filter1d,
    uniform_filter1d,
)

from hil.detect.event_aware._sensor import NEARBY, Positions
from hil.detect.event_aware._smooth_path import smoothest_path
from hil.detect.protocol import Flags, Values

_LEAST_SPIKES = 5
_LARGE_STEPS, _PATH_BENDS = 1.5, 7
"""A spike's least height: in the sensor's large steps, and in the path's own roughness."""
_NEARLY = 0.8
"""The share of that height by which it must leap out and back."""
_WIDEST, _LEAP, _INERTIA = 18, 50.0, 0.8
_PASSING_OUTER, _PASSING_INNER = 4.5, 7.0
_LATELY = 1001


def find_trains(values: Values, large_step: float, calm_step: Values, known: Positions) -> Flags:
    """The first reading is taken to be good. `known` is where larger spikes were taken out."""
    spikes = np.zeros(len(values), dtype=bool)
    steps = np.abs(np.diff(values, prepend=values[0], append=values[-1]))
    if not _in_trains(np.flatnonzero(steps > _LARGE_STEPS * large_step), known).any():
        return spikes
    on_path = find_path(values, large_step, calm_step)
    path = np.flatnonzero(on_path)
    if len(path) < 3 or on_path.all():
        return spikes
    heights = np.abs(values - np.interp(np.arange(len(values)), path, values[path]))

    # Noise and gusts leave a rough path behind, and the sun comes and goes by degrees.
    roughness = _roughness(path, values[path])[np.cumsum(on_path) - 1]
    doubt = np.clip(3 * roughness / large_step, 1, 2)  # where it is rougher than a sound sensor
    least = np.maximum(_LARGE_STEPS * large_step, _PATH_BENDS * doubt * roughness)
    edges = np.flatnonzero(np.diff(~on_path, prepend=False, append=False))
    firsts, ends = edges[::2], edges[1::2]
    leaps = np.minimum(steps[firsts], steps[ends]) > _NEARLY * least[firsts]
    leaps &= np.logical_or.reduceat(heights > least, firsts)
    # Noise is passed by too, but at every height. Spikes stand apart from the readings between.
    votes = np.where(heights > least, 1.0, -2.0) * ~on_path
    leaps &= correlate1d(votes, np.ones(2 * NEARBY), origin=2 * NEARBY // 3)[firsts] > 0
    leaps[leaps] = _in_trains(firsts[leaps], known)
    spikes[~on_path] = np.repeat(leaps, ends - firsts)
    return np.asarray(spikes & (heights > _NEARLY * least))


def find_path(values: Values, large_step: float, calm_step: Values) -> Flags:
    ordinary = np.maximum(large_step / 2, 3 * calm_step)
    passing = _passing_costs(values)
    return smoothest_path(values, ordinary, passing, _WIDEST, _LEAP, _INERTIA).view(bool)


def _roughness(places: Positions, path: Values) -> Values:
    """How far the path's readings lie from the line between those beside them, moment by moment."""
    share = (places[1:-1] - places[:-2]) / (places[2:] - places[:-2])
    bends = np.abs(path[1:-1] - path[:-2] - share * (path[2:] - path[:-2]))
    return np.asarray(uniform_filter1d(np.pad(bends, 1, "edge"), NEARBY, origin=NEARBY // 3))


def _in_trains(starts: Positions, known: Positions) -> Flags:
    every = np.union1d(starts, known)
    later = np.searchsorted(every, starts + NEARBY // 4)
    return np.asarray(later - np.searchsorted(every, starts - 2 * NEARBY) >= _LEAST_SPIKES)


def _passing_costs(values: Values) -> Values:
    """Where spikes are as many and as smooth as the rest, those far from the usual level go."""
    earlier = np.append(np.full(_LATELY, values[0]), values)
    far = np.abs(values - median_filter(earlier, _LATELY, origin=_LATELY // 2)[_LATELY:])
    middle = (maximum_filter1d(far, NEARBY // 2) + minimum_filter1d(far, NEARBY // 2)) / 2
    return np.where(far > middle, _PASSING_OUTER, _PASSING_INNER)
