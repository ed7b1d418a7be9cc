"""What a sensor's neighbours lead one to expect: each estimates its reading, by a straight line."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import maximum_filter1d, median_filter, minimum_filter1d

from hil.detect.event_aware._constants import Constants
from hil.detect.event_aware._departure import Departure, Habits
from hil.detect.event_aware._history import DailyCycle, History
from hil.detect.event_aware._levels import Block, Expectation
from hil.detect.event_aware._robust import median, quantiles
from hil.detect.event_aware._sensor import NEARBY, Positions
from hil.detect.likeness import most_alike
from hil.detect.protocol import Flags, Values

_CANDIDATES, _MOST = 8, 5
_LEAST_SPANS, _LEAST_STEADY_SPANS = 0.2, 0.06
"""However closely sensors have agreed, a smaller difference is no drift."""
_SECONDED_DEVIATIONS = 2


@dataclass(frozen=True)
class Lines:
    """A sensor's reading as `gain * theirs + offset`, for each of its neighbours."""

    neighbours: Positions
    gains: Values
    offsets: Values


@dataclass(frozen=True)
class Neighbours:
    sensor: int
    habits: Habits
    lines: Lines
    bias: DailyCycle
    """The lines' usual error at each hour, as where the sun reaches one sensor first."""
    deviation: DailyCycle
    large_error: float
    range: tuple[float, float]
    drift_deviations: float
    alarms: Flags
    """By row, where the motes' detector finds it faulty."""
    doubt: float = 0

    def departure(self, block: Block) -> Departure:
        own, theirs = block.readings(self.sensor), block.readings(self.lines.neighbours).T
        estimates = theirs * self.lines.gains + self.lines.offsets
        estimates += self.bias.at(block.hours)[:, None]
        low, expected, high = quantiles(estimates, [0.2, 0.5, 0.8])
        # Two cannot outvote a faulty one, so agreeing with either, or with most sensors, will do.
        heard = np.isfinite(theirs).sum(axis=1)
        widening = (heard == 2) * (high - low) / 3
        low, high = low - widening, high + widening
        error, apart = own - expected, own - median(theirs)
        is_middling = (heard <= 2) & (np.abs(own - block.consensus) < np.abs(apart))
        apart = np.where(is_middling, own - block.consensus, apart)
        own_steps = np.diff(own, prepend=own[0])
        their_steps = median(np.diff(estimates, axis=0, prepend=estimates[:1]))

        # The lines hold less well in weather that they have not met.
        novelty = np.fmax(self._outside(expected), 0)  # 0 where every neighbour is silent
        deviation = self.deviation.at(block.hours) + novelty / 4
        allowed = self.drift_deviations * np.maximum(deviation, self.large_error / 3)
        beyond = np.maximum(own - high, low - own)
        too_far = beyond > np.maximum(allowed, _LEAST_SPANS * self.habits.span) + novelty
        # A smaller error will do if it is steady for a day, as no weather's is.
        bar = np.maximum(allowed / 2, _LEAST_STEADY_SPANS * self.habits.span) + novelty
        day = max(block.day, 2 * NEARBY)
        if 2 * np.count_nonzero(beyond > np.fmin.reduce(bar)) >= day:
            least, most = _extremes_lately(beyond, day)
            too_far |= (least > bar) & (most < 2 * least)
        # And so will one that the motes' detector, which follows each step, finds faulty too.
        seconded = (
            self.alarms[block.rows] & (heard > 1) & (beyond > _SECONDED_DEVIATIONS * deviation)
        )
        too_far |= seconded & (beyond > _LEAST_SPANS / 2 * self.habits.span)
        # Of two sensors, the one to blame is the one that has left its range.
        has_left = self._outside(own) > np.maximum(beyond / 3, self.habits.span / 4)
        too_far &= (heard > 1) | has_left
        # A sensor that was at fault while it learned may only now be right.
        too_far &= np.abs(apart) > np.abs(error) / 2
        # A neighbour's fault must not keep a sound sensor's error standing.
        disagreement = np.maximum(allowed / 2, _LEAST_SPANS * self.habits.span)
        is_split = (heard == 2) & (high - low > disagreement)
        nearer = np.where(error > 0, own - high, own - low)
        error = np.where(is_split, nearer, error)
        they_stray = novelty > self.habits.span / 2 + 2 * np.maximum(self._outside(own), 0)
        error[they_stray], seconded[they_stray] = 0, False
        steps = own_steps - np.nan_to_num(their_steps)
        return Departure(
            self.habits, block.periods, own_steps, steps, error, deviation, apart, too_far, seconded
        )

    def _outside(self, values: Values) -> Values:
        return np.maximum(values - self.range[1], self.range[0] - values)


def _extremes_lately(errors: Values, readings: int) -> tuple[Values, Values]:
    smooth = median_filter(np.nan_to_num(errors), 5, origin=2)
    behind = {"size": readings, "origin": (readings - 1) // 2, "mode": "constant"}
    return minimum_filter1d(smooth, **behind), maximum_filter1d(smooth, **behind)


def learn_neighbours(
    history: History, sensors: Sequence[int], constants: Constants, alarms: Flags
) -> dict[int, Expectation]:
    alike = most_alike(history.bounded.T, _CANDIDATES)
    return {
        n: _learn(history, n, lines, constants, alarms[:, n])
        for n in sensors
        if history.span[n] and (lines := _best_lines(history, n, alike[n]))
    }


def _best_lines(history: History, n: int, others: Positions) -> Lines | None:
    """Fitted by quantiles, so that faults which were missed do little harm."""
    both = np.isfinite(history.values[others] + history.values[n])
    enough = both.sum(axis=1) >= max(NEARBY, np.isfinite(history.values[n]).sum() / 3)
    others, both = others[enough], both[enough]
    x, y = (np.where(both, history.values[each], np.nan) for each in (others, n))
    own, theirs = np.subtract(*quantiles(np.stack([y, x]), [0.85, 0.15]))
    # Like sensors move alike, so where little has moved yet, the gain is taken to be near 1.
    gains = (own + history.span[n] / 10) / (theirs + history.span[n] / 10)
    errors = y - gains[:, None] * x
    offsets = median(errors)
    [misses] = quantiles(np.abs(errors - offsets[:, None]), [0.7])
    best = np.argsort(misses, kind="stable")[:_MOST]
    follows = misses[best] < np.maximum(own[best] / 2, history.span[n] / 50)
    best = best[follows & (np.abs(np.log(gains[best])) < 1.2)]
    return Lines(others[best], gains[best], offsets[best]) if len(best) else None


def _learn(
    history: History, n: int, lines: Lines, constants: Constants, alarms: Flags
) -> Neighbours:
    theirs, span = lines.neighbours, history.span[n]
    errors = history.values[n] - median(history.values[theirs].T * lines.gains + lines.offsets)
    usual, large = quantiles(np.abs(errors), [0.7, 0.99])
    errors = np.clip(errors, -(most := min(large, 10 * usual)), most)
    bias = history.by_hour(n, errors)
    sizes = np.abs(errors - bias.at(history.hours))
    steps = history.steps[n] - median(history.steps[theirs].T * lines.gains)
    step = float(np.fmax(quantiles(np.abs(steps), [0.9])[0], span / 1000))
    return Neighbours(
        n,
        Habits(
            span,
            step,
            swings=history.swings[theirs].mean() > 0.5,
            is_temperature=history.quantity.is_temperature,
        ),
        lines,
        bias,
        deviation=history.by_hour(n, np.maximum(1.4 * sizes, span / 100)),
        large_error=float(quantiles(sizes, [0.99])[0]),
        range=(history.low[n], history.high[n]),
        drift_deviations=constants.drift_deviations,
        alarms=alarms,
    )
