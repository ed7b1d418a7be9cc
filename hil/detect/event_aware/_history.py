"""What a group of sensors has read lately, less its faults, and when that is learned anew."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hil.detect.causes import Cause
from hil.detect.event_aware._clock import Clock
from hil.detect.event_aware._robust import median, quantiles
from hil.detect.event_aware._sensor import Positions
from hil.detect.protocol import Flags, Readings, Values
from hil.detect.quantities import UNKNOWN, Measurand

_HOURS = 24
_MEMORY_DAYS = 30
_MOST_ROWS = 1500
"""A longer history is thinned to about this."""
_LEAST_SPAN_KELVINS = 8


def blocks(clock: Clock, train_rows: int) -> Iterator[tuple[slice, slice]]:
    """The rows to learn from, and the rows to judge by them: first training, by itself."""
    yield slice(0, train_rows), slice(0, train_rows)
    start, memory = train_rows, max(_MEMORY_DAYS * clock.day, _MOST_ROWS, train_rows)
    while start < len(clock.periods):
        stop = min(start + max(min(start, memory) // 2, 64), len(clock.periods))
        yield slice(max(start - memory, 0), start), slice(start, stop)
        start = stop


def always_moving(readings: Readings, clock: Clock) -> Flags:
    """By sensor and row, whether it has mostly swung as air does. One dry month is no proof."""
    values, measurand = readings.values.T, readings.measurand(0)
    moving, faulty = np.zeros((2, *values.shape), dtype=bool)
    votes = np.zeros(len(values))
    for past, present in blocks(clock, readings.train_rows):
        swings = History(values, faulty, past, clock, measurand, is_screened=False).swings
        votes += np.where(swings, 1, -1)
        moving[:, present] = (swings & (votes > 0))[:, None]
    return np.asarray(moving)


class History:
    """Each array has a row for each sensor, and NaN for a reading that is missing or faulty."""

    def __init__(
        self,
        values: Values,
        faulty: Flags,
        rows: slice,
        clock: Clock,
        measurand: Measurand,
        is_screened: bool,
    ) -> None:
        self._values, self._faulty, self._clock = values, faulty, clock
        self._least_span = _LEAST_SPAN_KELVINS * measurand.per_kelvin
        self.quantity = measurand.quantity
        length = rows.stop - rows.start
        self._rows = np.linspace(rows.start, rows.stop - 1, min(length, _MOST_ROWS)).astype(np.intp)
        self.values = self._at(self._rows)
        self.steps = self.values - self._at(self._rows - 1)
        self.hours = clock.hours[self._rows]
        present = np.isfinite(self.values)
        self.counts = present.sum(axis=1) * length / len(self._rows)
        self.days = self.counts / clock.day
        self.low, lower, self.middle, upper, self.high = quantiles(
            self.values, [0.01, 0.25, 0.5, 0.75, 0.99]
        )
        self._quartile_range = upper - lower
        if not is_screened:
            fence = 3 * np.maximum(upper - lower, self._least_span or np.abs(self.middle) / 10)
            self.low, self.high = (
                np.fmax(self.low, lower - fence),
                np.fmin(self.high, upper + fence),
            )

    @cached_property
    def bounded(self) -> Values:
        return np.clip(self.values, self.low[:, None], self.high[:, None])

    @cached_property
    def span(self) -> Values:
        """Each sensor's range, or what a still room's would be if a window were opened."""
        size = self._least_span or np.abs(self.middle) / 3
        spans = np.fmax(self.high - self.low, size)
        return np.fmax(spans, median(spans) / 2)

    @cached_property
    def swings(self) -> Flags:
        """Whether each sensor is always on the move, as air is. Soil rests between storms."""
        if self.quantity is not UNKNOWN:
            return np.full(len(self.values), Cause.DRIFT in self.quantity.faults)
        lag = min(max(self._clock.day // 8, 1), (self._rows[-1] - self._rows[0]) // 8 + 1)
        changes = self.values - self._at(self._rows - lag)
        usual = median(np.abs(changes))
        fall, dip, lift, rise = quantiles(changes, [0.005, 0.05, 0.95, 0.995])
        # A lake's days are small beside its seasons too, but it warms as gently as it cools.
        is_even = (np.maximum(rise, -fall) < 4 * np.minimum(lift, -dip)) & (rise < -2 * fall)
        rests = (usual <= self._quartile_range / 30) & ~is_even
        has_storms = rise > np.maximum(15 * usual, -1.5 * fall)
        if self._clock.day < 8:  # No step is small then, but a soil's falls are many and slight.
            falls, rises = (changes < 0).sum(axis=1), (changes > 0).sum(axis=1)
            has_storms = (falls > 1.25 * rises) | (rise > -1.5 * fall)
        # Before its first storm a soil may pass for air, but not if it is given as a fraction.
        is_fraction = np.maximum(-self.low, self.high) <= 1
        # Air rests too, indoors or under snow. But no soil's water lies well on both sides of 0.
        crosses_zero = np.minimum(-self.low, self.high) > (self.high - self.low) / 10
        return np.asarray((crosses_zero | ~(rests | has_storms)) & ~is_fraction)

    def by_hour(self, sensor: int, figures: Values) -> "DailyCycle":
        """The mean of `figures` at each hour, drawn to their overall mean where days are few."""
        known = np.isfinite(figures)
        times, figures = self.hours[known], figures[known]
        hours = times.astype(np.intp)
        mean = figures.mean() if len(figures) else np.nan
        counts = np.bincount(hours, minlength=_HOURS)
        above = np.bincount(hours, figures - mean, _HOURS) / np.maximum(counts, 1)
        days = max(self.days[sensor] - 1, 0)
        past_the_hour = (times - hours).mean() if len(times) else 0
        return DailyCycle(mean + above * days / (days + 1), past_the_hour)

    def _at(self, rows: Positions) -> Values:
        rows = np.maximum(rows, 0)
        return np.where(self._faulty[:, rows], np.nan, self._values[:, rows])


@dataclass(frozen=True)
class DailyCycle:
    hourly: Values
    past_the_hour: float
    """Where in its hour each figure belongs."""

    def at(self, hours: Values) -> Values:
        around = np.concatenate([self.hourly[-1:], self.hourly, self.hourly[:1]])
        return np.asarray(np.interp(hours, np.arange(-1, _HOURS + 1) + self.past_the_hour, around))
