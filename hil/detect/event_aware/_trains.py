"""Trains of spikes: the readings that the sensor's smoothest path passes by, again and again."""

import numpy as np
from scipy.ndimage import maximum_filter1d, median_filter, minimum_filter1d, uniform_filter1d

from hil.detect.event_aware._sensor import NEARBY, Positions
from hil.detect.event_aware._smooth_path import smoothest_path
from hil.detect.protocol import Flags, Values

_LEAST_SPIKES = 5
_LARGE_STEPS, _PATH_STEPS = 2, 6
"""A spike's least leap, out and back: in the sensor's large steps, and in the path's mean one."""
_WIDEST, _LEAP = 18, 50.0
_PASSING_OUTER, _PASSING_INNER = 1.2, 3.3
_LATELY = 1001


def find_trains(values: Values, large_step: float, calm_step: Values, known: Positions) -> Flags:
    """The first reading is taken to be good. `known` is where larger spikes were taken out."""
    spikes = np.zeros(len(values), dtype=bool)
    steps = np.abs(np.diff(values, prepend=values[0], append=values[-1]))
    if not _in_trains(np.flatnonzero(steps > _LARGE_STEPS * large_step), known).any():
        return spikes
    on_path = find_path(values, large_step, calm_step)
    path, last = values[on_path], np.cumsum(on_path) - 1

    # Noise and gusts leave a rough path behind, and the sun comes and goes by degrees.
    pace = uniform_filter1d(np.abs(np.diff(path, prepend=path[0])), NEARBY, origin=NEARBY // 3)
    least = np.maximum(_LARGE_STEPS * large_step, _PATH_STEPS * pace[last])
    edges = np.flatnonzero(np.diff(~on_path, prepend=False, append=False))
    firsts, ends = edges[::2], edges[1::2]
    leaps = np.minimum(steps[firsts], steps[ends]) > least[firsts]
    leaps[leaps] = _in_trains(firsts[leaps], known)
    spikes[~on_path] = np.repeat(leaps, ends - firsts)

    before, after = path[last], path.take(last + 1, mode="clip")
    off_path = np.maximum(values - np.maximum(before, after), np.minimum(before, after) - values)
    return np.asarray(spikes & (off_path > least / 2))


def find_path(values: Values, large_step: float, calm_step: Values) -> Flags:
    ordinary = np.maximum(large_step / 2, 3 * calm_step)
    return smoothest_path(values, ordinary, _passing_costs(values), _WIDEST, _LEAP).view(bool)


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
