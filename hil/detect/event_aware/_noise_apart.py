"""Where readings are far apart, the weather's steps hide noise or pass for it. Neighbours tell."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from scipy.ndimage import percentile_filter, uniform_filter1d

from hil.detect.event_aware._clock import Clock
from hil.detect.event_aware._noise import find_noise, roughness
from hil.detect.event_aware._robust import median
from hil.detect.event_aware._sensor import NEARBY, Neighbourhood, Sensor
from hil.detect.protocol import Flags, Values

_LEAST_WITNESSES = 3
"""Of fewer, one noisy neighbour would spoil the median."""
_LOUDER = 2.5
"""Times the neighbours' noise at the same moment, since a sunny day parts them all."""
_EVEN = 0.35
"""The 30th percentile of the bends over their mean, which is 0.48 for white noise."""
MOST_ROWS_A_DAY = 50
"""Where readings are closer, a sensor's own steps are small enough to show its noise."""


def find_noise_apart(
    sensors: Mapping[int, Sensor], around: Neighbourhood, clock: Clock, train_rows: int
) -> dict[int, Flags]:
    """For each sensor, a flag for each of its readings."""
    found = {column: np.zeros(len(sensor.rows), dtype=bool) for column, sensor in sensors.items()}
    if clock.day > MOST_ROWS_A_DAY:
        return found
    apart = dict(sensors)
    for column, sensor in sensors.items():
        if len(others := around.of(column)) >= _LEAST_WITNESSES:
            series = np.full(len(clock.periods), np.nan)
            series[sensor.rows] = _less_shared_steps(sensor, [sensors[n] for n in others])
            apart[column] = Sensor.learn(series, train_rows, clock) or sensor
    rough = around.share({column: roughness(sensor) for column, sensor in apart.items()})
    theirs = around.share({column: (sensor.rows, sensor.noise) for column, sensor in apart.items()})
    for column, sensor in apart.items():
        loud = sensor.noise > _LOUDER * theirs[column].most(sensor.rows)
        if sensor is not sensors[column] and loud.any():
            found[column] = loud & _is_even(sensor) & find_noise(sensor, rough[column], clock)
    return found


def less_weather(noisy: Flags, sensor: Sensor, neighbours: list[Sensor], clock: Clock) -> Flags:
    """Without the zigzags that the neighbours follow step by step, as from one day to the next."""
    if clock.day > MOST_ROWS_A_DAY or not (neighbours and noisy.any()):
        return noisy
    apart = replace(sensor, values=_less_shared_steps(sensor, neighbours))
    return np.asarray(noisy & (apart.noise > sensor.noise / 2))


def _is_even(sensor: Sensor) -> Flags:
    """Noise bends most readings alike. The sun parts a sensor from the others in a few of them."""
    bends, size = sensor.bends(1), 2 * NEARBY - 1
    return np.asarray(percentile_filter(bends, 30, size) > _EVEN * uniform_filter1d(bends, size))


def _less_shared_steps(sensor: Sensor, neighbours: list[Sensor]) -> Values:
    theirs = np.column_stack(
        [np.interp(sensor.rows, each.rows, each.values) for each in neighbours]
    )
    return np.asarray(
        sensor.values - np.cumsum(median(np.diff(theirs, axis=0, prepend=theirs[:1])))
    )
