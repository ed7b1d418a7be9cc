"""What a sensor's own past leads one to expect. It holds when all sensors fail at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hil.detect.event_aware._constants import Constants
from hil.detect.event_aware._departure import Departure, Habits
from hil.detect.event_aware._history import DailyCycle, History
from hil.detect.event_aware._levels import Block, Expectation
from hil.detect.event_aware._robust import median, quantiles

_ODDS_IN_COMPANY = 2
"""Further log-odds against an offset that the comparison with neighbours did not find."""


@dataclass(frozen=True)
class OwnPast:
    sensor: int
    habits: Habits
    doubt: float
    level: DailyCycle
    pace: DailyCycle
    """Its usual step at each hour."""
    days: float
    """That it was learned from."""
    deviation: float
    range: tuple[float, float]
    runaway_spans: float
    middle: float
    apart: float
    """Its usual reading, and that less its neighbours'."""

    def departure(self, block: Block) -> Departure:
        own = block.readings(self.sensor)
        steps = np.diff(own, prepend=own[0])
        apart = own - block.consensus
        beyond = np.maximum(self.range[0] - own, own - self.range[1]) / self.habits.span
        # A season may move it as far again in as many days as it took to cover its range.
        left = np.maximum.accumulate(np.where(beyond > 0, block.periods[0], block.periods))
        too_far = beyond > self.runaway_spans + (block.periods - left) / block.day / self.days
        # It may have been at fault all through training. Its neighbours tell if it has recovered,
        # and without them, faults more often lie far from zero than near it.
        recovered = np.abs(own) < 0.75 * abs(self.middle)
        recovered &= np.logical_or.accumulate(recovered & (np.abs(steps) > self.habits.span / 2))
        if abs(self.apart) > self.habits.span:
            recovered |= np.abs(apart) < abs(self.apart) / 2
        return Departure(
            self.habits,
            block.periods,
            own_steps=steps,
            steps=steps - self.pace.at(block.hours),
            error=own - self.level.at(block.hours),
            deviation=np.full(len(own), self.deviation),
            apart=apart,
            too_far=too_far & ~recovered,
            seconded=np.zeros(len(own), dtype=bool),
        )


def learn_own_past(
    history: History, sensors: Sequence[int], constants: Constants
) -> dict[int, Expectation]:
    doubt = _ODDS_IN_COMPANY * (len(history.values) > 2)
    [large_steps] = quantiles(np.abs(history.steps), [0.9])
    apart = history.middle - median(history.middle)
    learned: dict[int, Expectation] = {}
    for n in sensors:
        if span := history.span[n]:
            level = history.by_hour(n, history.bounded[n])
            [error] = quantiles(np.abs(history.bounded[n] - level.at(history.hours)), [0.7])
            most = 2 * np.fmax(large_steps[n], span / 1000)
            pace = history.by_hour(n, history.steps[n].clip(-most, most))
            [unexpected] = quantiles(np.abs(history.steps[n] - pace.at(history.hours)), [0.9])
            step = float(np.fmax(unexpected, span / 1000))
            habits = Habits(
                span,
                step,
                history.swings[n],
                patience=history.counts[n],
                by_itself=True,
                is_temperature=history.quantity.is_temperature,
            )
            learned[n] = OwnPast(
                n,
                habits,
                doubt,
                level,
                pace,
                max(history.days[n], 1),
                max(float(error), span / 13),
                (history.low[n], history.high[n]),
                constants.runaway_spans,
                history.middle[n],
                apart[n],
            )
    return learned
