"""One sudden step, and the odds that a fault starts or ends with it.

The weights are those of logistic regressions on injected faults, rounded.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hil.detect.event_aware._departure import AHEAD, SHORTEST, Departure
from hil.detect.event_aware._robust import median
from hil.detect.event_aware._sensor import NEARBY
from hil.detect.protocol import Values

BEHIND = 5 * AHEAD
"""Readings before a jump that tell what the error was before any fault."""
JUMP = 2.5
"""The least surprise of a jump."""


@dataclass(frozen=True)
class Jump:
    """Errors are in units of the jump, so that it always goes up by 1."""

    departure: Departure
    at: int

    @cached_property
    def size(self) -> float:
        return float(self.departure.jumps[self.at])

    @cached_property
    def returns(self) -> Values:
        """The surprise of each later jump, so far as it would undo this one."""
        return self.departure.returns(self.size, self.at)

    @cached_property
    def undone(self) -> Values:
        """The same for each earlier jump, latest first."""
        first = max(self.at - AHEAD, 0)
        return self.departure.returns(self.size, first)[: self.at - first][::-1]

    @cached_property
    def after(self) -> Values:
        """The errors from the jump on, until any jump back."""
        count = self.returns.argmax() if self.returns.max() > JUMP else AHEAD
        return self.departure.error[self.at : self.at + count] / self.size

    @cached_property
    def before(self) -> Values:
        """The errors before it, latest first, as far as any jump that it undoes."""
        count = self.undone.argmax() + 1 if self.undone.max() > JUMP else len(self.undone)
        return self.departure.error[self.at - count : self.at][::-1] / self.size

    @cached_property
    def season(self) -> float:
        """A sound reading's error of late. A sensor's own past lags behind the season."""
        earlier = self.departure.error[max(self.at - BEHIND, 0) : max(self.at - AHEAD, 0)]
        if not (self.departure.habits.by_itself and len(earlier)):
            return 0
        return float(np.nan_to_num(median(earlier))) / self.size

    def odds_of_a_start(self) -> float:
        """Log-odds, but for a constant."""
        level = float(median(self.after))
        # It may be the jump back from a fault that was missed.
        undone = self.departure.returns(self.size, max(self.at - BEHIND + AHEAD, 0), self.at)
        return float(
            self.departure.surprise[self.at]
            + 0.8 * min(self.returns.max(), 10)
            + 0.8 * np.log(len(self.after) / AHEAD)
            - 0.4 * min(undone.max(), 10)
            + 0.85 * self._too_high(level - self.season)
            - self._doubt(level - float(median(self.before)))
        )

    def odds_of_an_end(self) -> float:
        """Likewise. It looks only a little ahead, since what it would flag has been held long."""
        level = float(median(self.before[:NEARBY]))
        later = float(median(self.departure.error[self.at : self.at + NEARBY])) / self.size
        return float(
            min(self.departure.surprise[self.at], 12)
            + 0.5 * min(self.undone.max(), 10)
            + np.log(len(self.before) / AHEAD)
            + 0.9 * self._too_high(self.season / 2 - level)
            - self._doubt(later - level)
        )

    def _too_high(self, error: float) -> float:
        """The log-odds that this error is a sound one plus the jump, by a Student's t."""
        spread = 3 * np.square(self.departure.deviation[self.at] / self.size)
        return float(2 * np.log((spread + error**2) / (spread + (error - 1) ** 2)))

    def _doubt(self, lasting_rise: float) -> float:
        """A fault's jump stays, both for the next few readings and in the long run."""
        rises = np.cumsum(self.departure.steps[self.at : self.at + SHORTEST]) / self.size
        return float(2 * min(abs(rises.min() - 1), 2) + min(abs(lasting_rise - 1), 2))
