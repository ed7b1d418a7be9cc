"""DRIFT faults: a departure that grows too large, and stays or ends in a leap. An event fades."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hil.detect.event_aware._departure import AHEAD, SHORTEST_DRIFT, SUDDEN, Departure
from hil.detect.event_aware._sensor import Positions
from hil.detect.protocol import Flags, Values

_LEAST_DEVIATIONS, _LEAST_SPANS = 1.5, 0.04
"""A smaller error is no departure."""
_ABSURD_SPANS = 5
"""No event goes this far."""


@dataclass
class DriftWatch:
    """Follows one sensor from block to block."""

    day: int
    side: float = 0
    """Of the drift that stands: 1 above what is expected, -1 below, and 0 if none stands."""

    def scan(self, departure: Departure, start: int, stop: int) -> tuple[Flags, Flags]:
        """Which readings from `start` to `stop` have drifted, and which came back unaided."""
        flags, faded = np.zeros((2, len(departure.error)), dtype=bool)
        standing, self.side = self.side, 0
        habits = departure.habits
        # Sound probes in soil or water part for a season, but none leaves its own range by far.
        may_drift = habits.swings or (habits.by_itself and habits.is_temperature)
        if not (standing or (may_drift and departure.too_far.any())):
            return flags, faded
        course = _Course(departure)
        firsts, ends = course.stretches()
        goes_on = (firsts <= start) & (course.side[firsts] == standing)
        chosen = goes_on | (
            np.logical_or.reduceat(departure.too_far, firsts) & (ends - firsts >= SHORTEST_DRIFT)
        )
        chosen &= (course.side[firsts] != 0) & (ends > start) & (firsts < stop)
        for first, end, is_old in zip(firsts[chosen], ends[chosen], goes_on[chosen], strict=True):
            since = start if is_old else self._faulty_since(course, first, end)
            unaided = end < len(flags) and not course.jumps_back[end]
            unaided &= not course.is_absurd(first, end)
            if course.may_be_a_season(first) and (fade := course.fade(since, end)) < end:
                end, unaided = fade, True
            flags[max(since, start) : min(end, stop)] = True
            faded[first:end] = unaided and end <= stop
            if since < stop and (stop < end or end == len(flags)):
                self.side = course.side[first]
        return flags, faded

    def _faulty_since(self, course: "_Course", first: int, end: int) -> int:
        """The stretch's first faulty reading, or its `end` if it is all event."""
        if course.ends_a_still_season(first) and not course.is_absurd(first, first + AHEAD):
            return end
        is_season, too_far = course.may_be_a_season(first), course.departure.too_far
        while too_far[first:end].any():
            proven = first + int(too_far[first:end].argmax())
            slight = np.flatnonzero(course.sizes[first:proven] < course.sizes[proven] / 6)
            first += slight.max(initial=-1) + 1
            since = max(first, proven - AHEAD // 2)
            until = min(since + AHEAD, proven + max(self.day * 3 // 4, 12))
            if end < min(until, len(course.sizes)):
                until = end + (not course.jumps_back[end])
            first = course.fade(proven, until)
            if first >= min(until, len(course.sizes)):
                return since
            if is_season:
                break
            if course.is_absurd(proven, until):
                return since
        return end


@dataclass(frozen=True)
class _Course:
    departure: Departure

    @cached_property
    def _error(self) -> Values:
        """Where there was nothing to go by, the last error stands."""
        known = np.isfinite(self.departure.error)
        last_known = np.maximum.accumulate(known * np.arange(len(known)))
        return np.asarray(np.nan_to_num(self.departure.error)[last_known])

    @cached_property
    def sizes(self) -> Values:
        return np.abs(self._error)

    @cached_property
    def _least(self) -> Values:
        least = _LEAST_SPANS * self.departure.habits.span
        return np.maximum(_LEAST_DEVIATIONS * self.departure.deviation, least)

    @cached_property
    def side(self) -> Values:
        return np.asarray(np.sign(self._error) * (self.sizes > self._least))

    @cached_property
    def jumps_back(self) -> Flags:
        surprise = self.departure.surprise
        # What a plain leap leaves of the error may be a season that was not learned meanwhile.
        factor = np.where(surprise[1:] > 2 * SUDDEN, 1.5, 2.5)
        shrinks = np.append(False, factor * self.sizes[1:] < self.sizes[:-1])
        return np.asarray(shrinks & (surprise > SUDDEN))

    @cached_property
    def _jumps_out(self) -> Flags:
        grows = np.append(False, self.sizes[1:] > 2.5 * self.sizes[:-1])
        return np.asarray(grows & (self.departure.surprise > SUDDEN))

    def stretches(self) -> tuple[Positions, Positions]:
        """Where each stretch on one side starts and ends. A jump out or back ends one too."""
        jumps = self.jumps_back | self._jumps_out
        firsts = np.flatnonzero((np.diff(self.side, prepend=np.nan) != 0) | jumps)
        return firsts, np.append(firsts[1:], len(jumps))

    def fade(self, start: int, stop: int) -> int:
        """The first reading at which the error is down to half its peak, or `stop`."""
        sizes = self.sizes[start:stop]
        fades = sizes < np.maximum.accumulate(sizes) / 2
        return start + int(fades.argmax()) if fades.any() else stop

    def may_be_a_season(self, first: int) -> bool:
        """A season comes on by degrees, and then rises and falls with the days."""
        return self.departure.habits.by_itself and not self._jumps_out[first]

    def ends_a_still_season(self, first: int) -> bool:
        """It jumps out and starts to move, as a logger does that is dug out or taken outdoors."""
        departure = self.departure
        return (
            departure.habits.by_itself and self._jumps_out[first] and departure.comes_to_life(first)
        )

    def is_absurd(self, start: int, stop: int) -> bool:
        return bool(self.sizes[start:stop].max() > _ABSURD_SPANS * self.departure.habits.span)
