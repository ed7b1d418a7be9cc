"""The motes' detector, on a table of any quantity."""

import warnings

import numpy as np

from hil.detect.protocol import Flags, Readings, Values
from hil.detect.quantities import UNKNOWN
from hil.detect.rnn import DEFAULT_THRESHOLD, Weights, judge_table

_TO_CELSIUS = {"°C": (1, 0), "°F": (1 / 1.8, -32 / 1.8), "K": (1, -273.15)}
_LEVELS = (0, 30)
_SPREADS = (2, 30)
_OTHER_SPREAD = 10
"""All in °C: where the mote is at home, and what it sees of a quantity that is no temperature."""


def judged_by_motes(
    readings: Readings, threshold: int = DEFAULT_THRESHOLD, weights: Weights | None = None
) -> Flags:
    """Each sensor is a mote that hears the others. One at least must have a reading in training."""
    flags = judge_table(as_celsius(readings), readings.train_rows, threshold, weights=weights)
    return np.asarray(flags == 1)


def as_celsius(readings: Readings) -> Values:
    """No unit is guessed. Readings are moved and stretched only as far as the mote needs."""
    measurand = readings.measurand(0)
    gain, offset = _TO_CELSIUS.get(measurand.unit, (1, 0))
    values = gain * readings.values + offset
    with warnings.catch_warnings(action="ignore"):  # of sensors that start late
        by_sensor = np.nanquantile(values[: readings.train_rows], [0.05, 0.5, 0.95], axis=0)
    level = np.nanmedian(by_sensor[1])
    stretch = 1.0
    if measurand.unit not in _TO_CELSIUS:
        spread = max(np.nanmedian(by_sensor[2] - by_sensor[0]), abs(level) / 10) or 1
        if measurand.quantity.is_temperature:
            stretch = min(_SPREADS[1] / spread, 1)
        else:
            is_unknown = measurand.quantity is UNKNOWN
            stretch = (np.clip(spread, *_SPREADS) if is_unknown else _OTHER_SPREAD) / spread
    return np.asarray((values - level) * stretch + np.clip(level, *_LEVELS))
