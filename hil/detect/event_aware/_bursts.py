"""Large spikes, at any density. They are set aside first, so that they spoil no other scale."""

import numpy as np
from scipy.ndimage import percentile_filter

from hil.detect.event_aware._burst_scan import scan_bursts
from hil.detect.event_aware._sensor import LEAST_TRAINING, NEARBY, Positions, resolution
from hil.detect.event_aware._trains import find_path, find_trains
from hil.detect.protocol import Values

_WIDEST = 12
_DENSE = 0.04
_ROWS_A_DAY = 16
"""With fewer, noons and storms are a train of spikes themselves."""
_JUMP_STEPS = 2.5
"""Large steps by which a reading must move, to have left the level."""


def find_bursts(
    column: Values, others: Values, train_rows: int, day: int, least_steps: float
) -> Positions:
    """The rows of spikes that nothing excuses, even if every sensor has one in the same row."""
    rows = np.flatnonzero(np.isfinite(column))
    if len(rows) < LEAST_TRAINING:
        return rows[:0]
    values, others = column[rows], others[rows]
    trained = max(int(np.searchsorted(rows, train_rows)), LEAST_TRAINING)
    large, calm = _steps(values, trained)
    if day >= _ROWS_A_DAY:
        large = min(large, _step_between_trains(values[:trained], large / 6, calm[:trained]))
    step = np.maximum(15 * calm, large)
    jump = _JUMP_STEPS * step

    # The table may open with a spike, so the scan starts from the level that most readings share.
    first = values[:LEAST_TRAINING]
    company = (np.abs(first[:, None] - first) < jump[:LEAST_TRAINING]).sum(axis=1)
    level = first[(company > 0.8 * company.max()).argmax()]
    values = np.append(level, values)
    heights = scan_bursts(values, np.append(jump[0], jump), np.append(np.nan, others), _WIDEST)
    spikes = np.append(False, heights[1:] > least_steps * step)
    rest = np.flatnonzero(~spikes)
    gaps = np.flatnonzero(np.diff(rest) > 1)
    spikes[rest] = find_trains(values[rest], large, np.append(calm[0], calm)[rest], gaps)
    return np.compress(spikes[1:], rows)


def _step_between_trains(training: Values, guess: float, calm: Values) -> float:
    """A bound on the large step, if spikes fill training and so pass for its large steps.

    Sound readings hold hardly any trains, even where the step is guessed far too small.
    """
    if find_trains(training, guess, calm, np.empty(0, np.intp)).mean() < _DENSE:
        return np.inf
    path = training[find_path(training, guess, calm)]
    return 1.5 * _steps(path, len(path))[0]


def _steps(values: Values, trained: int) -> tuple[float, Values]:
    """A large step in training, and a calm one near each reading, even if most are spikes."""
    steps = np.minimum(*(np.abs(values - np.pad(values, (n, 0), "edge")[:-n]) for n in (1, 2)))
    notch = resolution(values[:trained])
    calm, large = np.quantile(steps[:trained], [0.25, 0.95])
    usual = max(min(large, 20 * max(calm, notch)), notch)
    nearby = percentile_filter(steps, 10, 2 * NEARBY, origin=NEARBY // 2, mode="mirror")
    return usual, nearby
