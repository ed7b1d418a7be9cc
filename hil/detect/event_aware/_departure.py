"""How far one sensor's readings lie from what was expected of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.ndimage import correlate1d, minimum_filter1d

from hil.detect.event_aware._sensor import NEARBY
from hil.detect.protocol import Flags, Values

AHEAD = 120
"""Readings for which a departure is watched before it is called a fault."""
SHORTEST = 4
"""A shorter departure is a spike, or nothing."""
SHORTEST_DRIFT = 8
"""A probe that sees an event a little late departs for fewer readings."""
SUDDEN = 4.0
"""The surprise of a jump that starts or ends a departure."""
LEAST_JUMP_SPANS = 0.08
_LIVELIER = 8
_INERTIA = 0.6


@dataclass(frozen=True)
class Habits:
    """Of one sensor, in its history."""

    span: float
    """The width of its usual range."""
    step: float
    """A large one of its unexpected steps."""
    swings: bool
    """It goes up and down as air does. Soil rests between storms, and each probe in its own way."""
    patience: float = np.inf
    """Readings after which an offset is taken for its new level."""
    by_itself: bool = False
    """It is judged with no neighbour, so a new season may look like a drift."""
    is_temperature: bool = False
    """Rain may leave a soil wetter for weeks, but a sudden chill or warmth fades in days."""


@dataclass(frozen=True)
class Departure:
    """Each array has a figure for each reading, in the sensor's own units."""

    habits: Habits
    periods: Values
    own_steps: Values
    steps: Values
    """The step from the last reading, less the expected step."""
    error: Values
    """The reading less the expected one. NaN where there was nothing to go by."""
    deviation: Values
    """The usual size of the error."""
    apart: Values
    """The reading less what like sensors read, whatever was learned. NaN if there are none."""
    too_far: Flags
    """Where the error is too large for a sound sensor, unless it fades."""
    seconded: Flags
    """Where the error is well above the usual, and the motes' detector finds a fault."""

    def spikes(self) -> Flags:
        """Seconded readings that the sensor jumped to and from, within too few for a drift."""
        if not (self.habits.swings and self.seconded.any()):
            return np.zeros_like(self.seconded)
        edges = np.flatnonzero(np.diff(self.seconded, prepend=False, append=False))
        firsts, ends = edges[::2], edges[1::2]
        steps = np.append(self.own_steps, 0)
        jumps = np.minimum(steps[firsts] / self.error[firsts], -steps[ends] / self.error[ends - 1])
        flags = self.seconded.copy()
        flags[flags] = np.repeat((ends - firsts < SHORTEST) & (jumps > 0.4), ends - firsts)
        return flags

    def comes_to_life(self, at: int) -> bool:
        """Its steps are far larger from here on, as when snow goes. An offset leaves them alone."""
        before = np.abs(self.own_steps[max(at - AHEAD // 2, 0) : at])
        after = np.abs(self.own_steps[at + 1 : at + AHEAD // 2])
        if min(len(before), len(after)) < NEARBY:
            return False
        return bool(np.median(after) > _LIVELIER * before.mean())

    def returns(self, size: float, start: int, stop: int | None = None) -> Values:
        """The surprise of each jump from `start` on, so far as it would undo one of this size."""
        ahead = slice(start, start + AHEAD if stop is None else stop)
        back = -self.jumps[ahead] / size
        match = np.minimum(1, 1.3 * np.minimum(back, 1 / np.maximum(back, 1)))
        return np.asarray(self.surprise[ahead] * match * (back > 0.5))

    @cached_property
    def is_smooth(self) -> bool:
        """No step could be a fault's jump, which spares most blocks the search for one."""
        return bool(np.abs(self.steps).max() < LEAST_JUMP_SPANS * self.habits.span / 2)

    @cached_property
    def jumps(self) -> Values:
        """The unforeseen part of each step, and not much more than the sensor itself took."""
        most = 1.5 * np.abs(self.own_steps) + 3 * self._ordinary
        return np.asarray(np.clip(self._unforeseen, -most, most))

    @cached_property
    def surprise(self) -> Values:
        """The log-odds against each jump, by a Student's t as wide as the steps around it."""
        gaps = np.maximum(np.diff(self.periods, prepend=-np.inf), 1)
        scale = self._ordinary + _mean_around(np.abs(self.steps), 2) / 2
        # Over a short gap the weather stays near its range. A long one may hide a season.
        furthest = self.habits.span / 4 * np.sqrt(np.maximum(gaps / AHEAD, 1))
        scale = np.maximum(scale, np.minimum(scale * gaps, furthest))
        return np.asarray(2 * np.log1p(np.square(self.jumps / scale) / 3))

    @cached_property
    def _unforeseen(self) -> Values:
        """Weather has inertia, so the steps on both sides foretell much of a step."""
        return self.steps - _INERTIA * _mean_around(self.steps, 1)

    @cached_property
    def _ordinary(self) -> Values:
        span, usual = self.habits.span, self.habits.step
        sizes = np.abs(self.own_steps)
        sizes[sizes < 1e-9 * span] = np.inf
        notch = minimum_filter1d(sizes, 4 * NEARBY + 1, origin=3 * NEARBY // 2 + 1)
        nearby = _mean_around(np.abs(self._unforeseen), NEARBY // 2) / 2
        # A calm spell counts for only so much in a sensor that is given to large steps.
        least = np.maximum(np.nan_to_num(notch, posinf=0) / 2, span / 1000)
        return np.asarray(np.maximum(nearby + usual / 5, least))


def _mean_around(figures: Values, reach: int) -> Values:
    """Of so many on each side of each figure, without itself."""
    weights = np.full(2 * reach + 1, 0.5 / reach)
    weights[reach] = 0
    return np.asarray(correlate1d(figures, weights, mode="mirror"))
