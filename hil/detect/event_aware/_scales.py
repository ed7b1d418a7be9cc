"""A sensor's usual step and noise, which follow the seasons, and the noise's course over a day."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d, median_filter, minimum_filter1d

from hil.detect.event_aware._robust import median, quantiles
from hil.detect.protocol import Values

_LEAST_SPELL = 48
_SPELLS = 11
_DAYS = 7
_STIRRED = 1.7
"""An hour is stirred if it has this many times the noise of the day's calmest hours."""
_HOURS = 24


@dataclass(frozen=True)
class Spells:
    """A sensor's readings cut into spells: days, or several days where readings are few."""

    length: int
    count: int
    trained: int

    @classmethod
    def of(cls, day: int, count: int, trained: int) -> "Spells":
        return cls(day * -(-_LEAST_SPELL // day), count, trained)

    def split(self, figures: Values) -> Values:
        """A row for each whole spell."""
        return figures[: self.count // self.length * self.length].reshape(-1, self.length)

    def lately(self, by_spell: Values, at_first: float, spells: int = _SPELLS) -> Values:
        """For each reading, the median of the spells before its own."""
        earlier = np.concatenate([np.full(spells, at_first), by_spell])
        earlier[: spells + self.trained // self.length] = at_first
        return np.repeat(median(sliding_window_view(earlier, spells)), self.length)[: self.count]

    def so_far(self, by_spell: Values, spells: int, share: float) -> Values:
        """For each reading, a quantile of the spells before its own, or else of its own."""
        earlier = np.concatenate([np.full(spells - 1, np.nan), by_spell[:1], by_spell])
        [usual] = quantiles(sliding_window_view(earlier, spells), [share])
        return np.repeat(usual, self.length)[: self.count]

    def swing_so_far(self, values: Values) -> Values:
        """For each reading, the range of a spell's readings up to it, less any spikes."""
        smooth = median_filter(values, 7, mode="mirror")
        behind = {"size": self.length, "origin": (self.length - 1) // 2, "mode": "nearest"}
        return np.asarray(maximum_filter1d(smooth, **behind) - minimum_filter1d(smooth, **behind))


def daily_turbulence(noise: Values, periods: Values, day: int, trained: int) -> Values:
    """For each reading, the noise that its hour has lately had, if that hour is mostly stirred.

    Sun and wind stir the air at the same hours each day. A noisy sensor is noisy at all hours.
    """
    hours = (periods * (_HOURS / day)).astype(np.intp)
    # Days without a reading are left out, so that a wrong date makes no large table.
    days: NDArray[np.intp] = np.append(0, np.cumsum(np.diff(hours // _HOURS) > 0))
    cells, size = days * _HOURS + hours % _HOURS, (days[-1] + 1) * _HOURS
    with np.errstate(invalid="ignore"):
        table = np.bincount(cells, noise, size) / np.bincount(cells, minlength=size)
    table = table.reshape(-1, _HOURS)
    table *= table > _STIRRED * quantiles(table, [0.15])[0][:, None]
    earlier = np.vstack([np.full((_DAYS, _HOURS), np.nan), table[:-1]])
    [usual] = quantiles(sliding_window_view(earlier, _DAYS, axis=0), [0.6])
    if last := days[trained - 1]:
        usual[:last] = quantiles(table[:last].T, [0.6])[0]
    return np.asarray(np.nan_to_num(usual.ravel()[cells]))
