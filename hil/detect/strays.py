"""Gross faults in the training rows, which must be set aside before anything is learned there."""

import numpy as np
import pandas as pd
from scipy.ndimage import binary_propagation

from hil.detect.protocol import Flags, Values

_MOST_ROWS = 1500
"""Longer training is thinned to this, to be searched for lasting departures."""


def find_strays(training: Values) -> Flags:
    """Each sensor's readings, up to half of them, that a wide gap parts from its others."""
    strays = np.zeros(training.shape, dtype=bool)
    for column, found in zip(training.T, strays.T, strict=True):
        found |= _above_a_gap(column) | _above_a_gap(-column)
    return strays


def _above_a_gap(column: Values) -> Flags:
    ordered = np.sort(column[np.isfinite(column)])
    count = len(ordered)
    if count < 3:
        return np.zeros(len(column), dtype=bool)
    upper = np.arange(count // 2 + 1, count)
    lower_width = 2 * (ordered[upper - 1] - ordered[count // 4])
    # A sensor that mostly rests has no width below its first step, but much above.
    upper_width = ordered[(upper + count) // 2] - ordered[upper]
    least = np.maximum(np.maximum(lower_width, upper_width), abs(ordered[count // 2]) / 3)
    beyond = upper[ordered[upper] - ordered[upper - 1] > least]
    return np.asarray(column >= ordered[beyond].min(initial=np.inf))


def find_outvoted(training: Values, consensus: Values, span: float, day: int) -> Flags:
    """Where a sensor is far from its usual place among the others, for longer than the sun lasts.

    `span` is the width of such a sensor's usual range, and `day` is the rows in a day.
    """
    stride = -(-len(training) // _MOST_ROWS)
    apart = pd.DataFrame(training[::stride] - consensus[::stride, None])
    window = max(min(day // stride, len(apart) // 4), 5)
    lasting = apart.rolling(window, center=True, min_periods=window // 2).median()
    sizes = (lasting - lasting.median()).abs()
    far = np.maximum(span / 3, 10 * sizes.quantile(0.3))
    along_time = [[0, 1, 0]] * 3
    outvoted = binary_propagation(sizes > far, along_time, mask=sizes > far / 5)
    return np.asarray(np.repeat(outvoted, stride, axis=0)[: len(training)])
