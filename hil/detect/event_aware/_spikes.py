"""SHORT faults: a few readings that jump out and come straight back. An event lingers."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import correlate1d

from hil.detect.event_aware._sensor import BEND, LAG, NEARBY, Positions, Sensor, Witnesses
from hil.detect.event_aware._signature import Signature
from hil.detect.protocol import Values

_WIDTHS = (1, 2, 3)
_STEPS = 3.5
"""How many ordinary steps high a spike is, at the least."""
_FLANKS = np.array([-5, -4, -3, -2, -1, 1, 2, 3, 4, 5])
_FAINT_STEPS, _FAINT_SCATTERS = 2.8, 7
"""A faint spike's least height: in ordinary steps, and in its flanks' scatter about their curve."""


@dataclass(frozen=True)
class Excursions:
    width: int
    starts: Positions
    height: Values
    allowed: Values
    """The height that the readings around it would explain."""

    def positions(self) -> Positions:
        return self.starts[:, None] + np.arange(self.width)


@dataclass(frozen=True)
class Suspects:
    excursions: list[Excursions]

    @property
    def at(self) -> Positions:
        return np.unique(np.concatenate([found.positions().ravel() for found in self.excursions]))


def find_suspects(sensor: Sensor) -> Suspects:
    return Suspects([_excursions(sensor, width) for width in _WIDTHS])


def confirm_spikes(
    sensor: Sensor, suspects: Suspects, signature: Signature, jumps: Witnesses, moves: Witnesses
) -> Positions:
    """The suspects that fit no event's signature, and that the neighbours did not see."""
    confirmed = []
    for found in suspects.excursions:
        positions, rows = found.positions(), sensor.rows[found.starts]
        step = sensor.step[found.starts]
        expected = signature.expect(sensor, found.starts, found.width)
        unexplained = np.abs(sensor.values[positions] - expected).min(axis=1)
        shared = moves.most(rows, LAG) / 2
        if len(jumps.each) > 1:  # One neighbour's spike in the same row may be chance.
            shared += 5 * jumps.most(rows)
        # No event goes across most of the sensor's range and back at once, whoever saw it.
        allowed = found.allowed + np.minimum(step * shared, np.maximum(sensor.spread / 3, 6 * step))
        confirmed.append(positions[np.minimum(found.height, unexplained) > allowed].ravel())
    return np.concatenate(confirmed)


def find_lone_peaks(sensor: Sensor, bulges: Witnesses) -> Positions:
    """Spikes no higher than an ordinary step, where neighbours take all the ordinary steps too."""
    if len(bulges.each) < 2:
        return np.empty(0, np.intp)
    theirs = np.sort(np.column_stack([each[sensor.rows] for each in bulges.each]))  # NaN last
    heard, each = np.isfinite(theirs).sum(axis=1), np.arange(len(theirs))
    median = (theirs[each, (heard - 1) // 2] + theirs[each, heard // 2]) / 2
    errors = np.abs(sensor.bulges()[1] - np.nan_to_num(median)) * sensor.bulge
    usual = max(np.quantile(errors[: sensor.trained], 0.75), 0.7 * sensor.resolution)

    before, held, after = sensor.values[:-2], sensor.values[1:-1], sensor.values[2:]
    heights = np.abs(held - (before + after) / 2) - 1.5 * np.abs(after - before)
    at = 1 + np.flatnonzero((heights > _STEPS * usual) & (heard[1:-1] >= 2))
    nearby = errors.take(at[:, None] + np.arange(NEARBY) - NEARBY // 2, mode="clip")
    lagged = np.nan_to_num(median.take(at[:, None] + np.arange(-LAG, LAG + 1), mode="clip"))
    lagged = np.abs(lagged).max(axis=1)
    allowed = (
        _STEPS * np.maximum(np.median(nearby, axis=1), usual)
        + sensor.bulge * np.maximum(2 * np.nanmax(np.abs(theirs[at]), axis=1), lagged)
        + nearby[:, [NEARBY // 2 - 2, NEARBY // 2 + 2]].sum(axis=1)
    )
    return np.compress(heights[at - 1] > allowed, at)


def find_faint_spikes(sensor: Sensor, moves: Witnesses, jumps: Witnesses) -> Positions:
    """Spikes of only a few steps, where the readings on both sides lie on one smooth curve."""
    curve = np.vander(_FLANKS, 3)
    fit = np.linalg.pinv(curve)
    expected = correlate1d(sensor.values, np.insert(fit[-1], len(_FLANKS) // 2, 0))
    heights = np.abs(sensor.values - expected)
    at = np.flatnonzero(heights > _FAINT_STEPS * sensor.step)
    at = at[(at >= _FLANKS.max()) & (at < len(heights) - _FLANKS.max())]
    flanks = sensor.around(at, _FLANKS)
    scatter = np.sqrt(np.square(flanks - flanks @ (curve @ fit)).sum(axis=1) / (len(_FLANKS) - 3))
    rows = sensor.rows[at]
    # Where one row spans a whole storm, the neighbours rise in the same row, if by less.
    moved = np.maximum(moves.most(rows, LAG), 3 * moves.most(rows))
    theirs = sensor.step[at] * (moved + 5 * (len(jumps.each) > 1) * jumps.most(rows))
    lingers = 3 * np.abs(sensor.values[at + 1] - sensor.values[at - 1])
    return np.compress(
        heights[at] > np.max([_FAINT_SCATTERS * scatter, theirs, lingers], axis=0), at
    )


def _excursions(sensor: Sensor, width: int) -> Excursions:
    count = len(sensor.values) - width
    before = np.append(sensor.values[width], sensor.values[: count - 1])
    after = sensor.values[width:]
    low, high = np.minimum(before, after), np.maximum(before, after)
    height = np.full(count, np.inf)
    for offset in range(width):
        held = sensor.values[offset : offset + count]
        np.minimum(height, np.maximum(held - high, low - held), out=height)
    starts = np.flatnonzero(height > _STEPS * sensor.step[:count])

    nearby = sensor.around(starts, np.arange(NEARBY + 1) - NEARBY // 2)
    step = np.maximum(np.median(np.abs(np.diff(nearby, 2)), axis=1) / BEND, sensor.step[starts])
    # The smaller of two steps each side, since another spike may be close by.
    lead_in = np.abs(sensor.around(starts, np.array([-3, -2])) - before[starts, None]).min(axis=1)
    tail = np.abs(sensor.around(starts, width + np.array([1, 2])) - after[starts, None]).min(axis=1)
    allowed = (_STEPS * step + ((high - low)[starts] + lead_in) / 4 + tail) * (width + 1) / 2
    stands_out = height[starts] > allowed
    return Excursions(width, starts[stands_out], height[starts][stands_out], allowed[stands_out])
