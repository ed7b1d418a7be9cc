"""Offsets and drift: readings that leave the level expected of them, and do not fade back to it.

What to expect is learned from the readings accepted lately, again and again, so that it follows
the seasons and outgrows faults in training.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.ndimage import maximum_filter1d

from hil.detect.causes import Cause
from hil.detect.event_aware._clock import Clock
from hil.detect.event_aware._constants import Constants
from hil.detect.event_aware._departure import AHEAD, SHORTEST, Departure
from hil.detect.event_aware._drift import DriftWatch
from hil.detect.event_aware._history import History, blocks
from hil.detect.event_aware._jump import BEHIND
from hil.detect.event_aware._leaps import before_leaps
from hil.detect.event_aware._offsets import OffsetWatch
from hil.detect.event_aware._robust import consensus, median
from hil.detect.event_aware._sensor import NEARBY, Positions
from hil.detect.protocol import Causes, Flags, Readings, Values
from hil.detect.strays import find_outvoted, find_strays


@dataclass(frozen=True)
class Block:
    """Some of the rows at which one sensor has a reading."""

    table: Values
    rows: Positions
    hours: Values
    periods: Values
    consensus: Values
    day: int

    def readings(self, sensors: int | Positions) -> Values:
        return np.asarray(self.table[np.expand_dims(sensors, -1), self.rows])


class Expectation(Protocol):
    @property
    def doubt(self) -> float:
        """Log-odds against an offset, beyond the usual."""

    def departure(self, block: Block) -> Departure: ...


Learner = Callable[[History, Sequence[int], Constants], dict[int, Expectation]]
"""Learns what to expect of those sensors, or of the ones that it can."""


def find_level_faults(
    readings: Readings, flagged: Flags, learn: Learner, constants: Constants
) -> Causes:
    """Nothing is learned from readings that are `flagged` already, and no offset starts at one."""
    values, clock = np.ascontiguousarray(readings.values.T), Clock.of(readings)
    measurand, middle = readings.measurand(0), consensus(readings.values)
    causes = np.zeros(values.shape, np.uint8)
    unlearned = flagged.T.copy()
    expectations: dict[int, Expectation] = {}
    learned_from = np.zeros(len(values))
    drifts = [DriftWatch(clock.day) for _ in values]
    offsets = [OffsetWatch(clock.day) for _ in values]

    for past, present in blocks(clock, readings.train_rows):
        is_screened = present != past
        faulty = unlearned if is_screened else _doubted(readings, flagged, middle, clock).T
        history = History(values, faulty, past, clock, measurand, is_screened)
        # A sensor that has long been faulty or silent keeps what was learned before.
        ready = history.counts >= np.maximum(learned_from / 2, NEARBY)
        learned_from[ready] = history.counts[ready]
        expectations = {n: each for n, each in expectations.items() if not ready[n]}
        expectations |= learn(history, np.flatnonzero(ready).tolist(), constants)

        window = slice(max(present.start - BEHIND, 0), present.stop + AHEAD + NEARBY // 2)
        for sensor, expectation in expectations.items():
            rows = window.start + np.flatnonzero(np.isfinite(values[sensor, window]))
            start, stop = np.searchsorted(rows, [present.start, present.stop]).tolist()
            if start == stop or len(rows) < SHORTEST:
                continue
            block = Block(
                values, rows, clock.hours[rows], clock.periods[rows], middle[rows], clock.day
            )
            departure = expectation.departure(block)
            causes[sensor, rows[start:stop][departure.spikes()[start:stop]]] = Cause.SPIKE
            drifted, faded = drifts[sensor].scan(departure, start, stop)
            causes[sensor, rows[drifted]] = Cause.DRIFT

            # A fault that begins with a jump is an offset, though it is also too far off.
            barred = maximum_filter1d(flagged[rows, sensor], 3, origin=1)
            barred |= np.roll(causes[sensor, rows] > Cause.SPIKE, 1)
            drifted |= before_leaps(departure, expectation.doubt, start, stop)
            causes[sensor, rows[drifted]] = Cause.DRIFT
            odds = constants.offset_odds + expectation.doubt
            shifted = offsets[sensor].scan(departure, barred, odds, start, stop)
            causes[sensor, rows[shifted]] = Cause.OFFSET
            unlearned[sensor, rows[shifted | (drifted & ~faded)]] = True
    return causes.T


def _doubted(readings: Readings, flagged: Flags, middle: Values, clock: Clock) -> Flags:
    """What to leave out while the training rows are judged by themselves, lest it excuse itself."""
    training, measurand = readings.training, readings.measurand(0)
    rows = slice(0, len(training))
    doubted = flagged[rows] | find_strays(training)
    # Less than a day cannot tell a fault from the sun, nor two sensors outvote one another.
    can_vote = len(training) >= clock.day and training.shape[1] > 2
    if can_vote and Cause.DRIFT in measurand.quantity.faults:
        spans = History(training.T, doubted.T, rows, clock, measurand, is_screened=False).span
        doubted |= find_outvoted(training, middle[rows], float(median(spans)), clock.day)
    return doubted
