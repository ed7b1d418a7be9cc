"""Which sensors measure the same thing, and so may be compared."""

import warnings

import numpy as np

from hil.detect.protocol import Readings
from hil.detect.quantities import UNKNOWN, Measurand
from hil.detect.strays import find_strays

_MOST_RATIO = 5


def like_sensors(readings: Readings) -> list[list[int]]:
    """Those of one quantity and unit. Of an unknown quantity, those of like size in training."""
    groups: dict[Measurand, list[int]] = {}
    for column in range(readings.values.shape[1]):
        groups.setdefault(readings.measurand(column), []).append(column)
    return [
        part
        for measurand, group in groups.items()
        for part in (_by_size(readings, group) if measurand.quantity is UNKNOWN else [group])
    ]


def _by_size(readings: Readings, group: list[int]) -> list[list[int]]:
    """In order of size, the sensors are parted wherever one dwarfs the one before it."""
    training = readings.training[:, group]
    training = np.where(find_strays(training), np.nan, training)
    with warnings.catch_warnings(action="ignore"):  # of sensors that start late
        low, high = np.nanquantile(training, [0.1, 0.9], axis=0)
    sizes = np.maximum(-low, high)
    # One that has not moved yet tells nothing of its size, and goes with the most.
    known = np.flatnonzero(high > low)
    order = known[np.argsort(sizes[known], kind="stable")]
    dwarfs = sizes[order[1:]] > _MOST_RATIO * sizes[order[:-1]]
    parts = [part.tolist() for part in np.split(order, 1 + np.flatnonzero(dwarfs))]
    max(parts, key=len).extend(np.flatnonzero(~(high > low)).tolist())
    return [sorted(group[n] for n in part) for part in parts]
