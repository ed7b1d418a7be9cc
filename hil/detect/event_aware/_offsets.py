"""OFFSET faults: a jump to another level, which the sensor keeps until it jumps back."""

from dataclasses import dataclass

import numpy as np

from hil.detect.event_aware._departure import AHEAD, LEAST_JUMP_SPANS, SHORTEST, Departure
from hil.detect.event_aware._jump import BEHIND, JUMP, Jump
from hil.detect.event_aware._robust import median
from hil.detect.event_aware._sensor import NEARBY
from hil.detect.protocol import Flags, Values

_LEAP = 9.0
"""The surprise of a jump that not even rain explains, if another undoes it."""
_PLAIN_RETURN = 6.0
"""The surprise of a jump back that ends an offset, whatever the level then is."""
_FADING = 6.0
"""The log-odds against an offset ending without a jump."""
_PLAIN_DEVIATIONS = 4
"""An offset this large can be seen to stand, so it is followed for as long as it does."""


@dataclass
class OffsetWatch:
    """Follows one sensor from block to block."""

    day: int
    size: float = 0
    """Of the offset that stands, if one does."""
    doubt: float = 0
    """The log-odds that it has lost since it was last at its likeliest."""
    left: float = 0
    """Readings until it is taken for the sensor's new level."""
    unreturned: float = 0
    """The size of the last offset, if that ended without a jump. The jump may yet come."""
    ended: float = 0
    """When, in periods."""

    def scan(
        self, departure: Departure, barred: Flags, least_odds: float, start: int, stop: int
    ) -> Flags:
        """Flags readings from `start` to `stop`. No offset starts at a `barred` one."""
        flags = np.zeros(len(barred), dtype=bool)
        if departure.is_smooth and not self.size:
            return flags
        large = np.abs(departure.jumps) > LEAST_JUMP_SPANS * departure.habits.span
        if not (self.size or large.any()):
            return flags
        onsets = large & (departure.surprise > JUMP) & ~barred
        now = start
        for onset in [*np.flatnonzero(onsets[:stop]).tolist(), stop]:
            while self.size and now < stop:
                then, now = now, self._follow(departure, now, stop)
                flags[then:now] = True
                now += not self.size  # The jump back starts nothing.
            if now <= onset < stop and self._starts(departure, onset, least_odds):
                now = onset
        return flags

    def _starts(self, departure: Departure, at: int, least_odds: float) -> bool:
        size = float(departure.jumps[at])
        margin = _odds(departure, at) - least_odds
        if not margin > 0:
            return False
        if -1.3 < self.unreturned / size < -0.7 and departure.periods[at] < self.ended + BEHIND:
            self.unreturned = 0
            return False
        errors = departure.error[at : at + NEARBY] * np.sign(size)
        is_plain = min(abs(size), median(errors)) > _PLAIN_DEVIATIONS * departure.deviation[at]
        self.size, self.doubt = size, 0
        # The larger the jump back would be, the surer that it has not been missed.
        waits = np.clip(abs(size) / (5 * departure.habits.step), 1, 1 + margin)
        self.left = min(
            np.inf if is_plain else AHEAD * waits, max(departure.habits.patience, AHEAD)
        )
        return True

    def _follow(self, departure: Departure, now: int, stop: int) -> int:
        """The reading up to which the offset is certain to last."""
        ahead = slice(now, now + AHEAD)
        deviation = departure.deviation[ahead]
        each = self.size * (departure.error[ahead] - self.size / 2) / np.square(deviation)
        # An error lingers, so that many readings tell no more than one.
        lingers = np.clip(4 * np.square(deviation / departure.habits.step), 4, self.day / 4 + 4)
        level = np.append(0, np.cumsum(np.clip(np.nan_to_num(each), -12, 6) / lingers))
        returns = departure.returns(self.size, now)
        odds = level[:-1] + np.where(returns > JUMP, returns - JUMP, self.doubt - _FADING)

        # The season may hold the level where it was, but cannot explain a plain jump back.
        odds[returns > _PLAIN_RETURN] = np.inf
        end, stride = int(odds.argmax()), min(AHEAD // 4, stop - now)
        if self.left <= 0 or (end < stride and odds[end] > level[-1]):
            end *= self.left > 0
            self.size, self.unreturned = 0, self.size * (returns[end] <= JUMP)
            self.ended = departure.periods[now + end]
            return now + end
        self.doubt = max(self.doubt - level[stride], 0)
        self.left -= stride
        return now + stride


def _odds(departure: Departure, at: int) -> float:
    """The log-odds that an offset starts here, but for a constant."""
    jump = Jump(departure, at)
    back = float(jump.returns.max())
    if at == 0 or len(jump.after) < (SHORTEST if back > JUMP else AHEAD // 4):
        return -np.inf
    if _is_event(departure, at, jump.after - jump.before[0], back) or _is_recovery(departure, at):
        return -np.inf
    odds = jump.odds_of_a_start()
    return odds if odds > jump.odds_of_an_end() else -np.inf


def _is_recovery(departure: Departure, at: int) -> bool:
    """It jumps back to its neighbours, or comes to life after sticking or after lying in snow."""
    apart = departure.apart[max(at - SHORTEST, 0) : at + SHORTEST] / departure.jumps[at]
    rejoins = median(apart[:-SHORTEST]) < -0.7 and abs(median(apart[-SHORTEST:])) < 0.3
    if not departure.habits.by_itself:
        rejoins |= median(np.abs(departure.apart[at : at + NEARBY] / departure.jumps[at])) < 0.25
    was_stuck = not departure.own_steps[max(at - AHEAD // 2, 0) : at].any()
    return bool(rejoins or was_stuck or departure.comes_to_life(at))


def _is_event(departure: Departure, at: int, kept: Values, back: float) -> bool:
    """Rain or a warm hand may raise a sensor in one step, but it then comes down by degrees."""
    size, habits = abs(departure.jumps[at]), departure.habits
    wanders = 3 * habits.step * np.arange(1, len(kept) + 1) ** 0.7 / size
    if back < _LEAP and ((kept < 0.5) & (wanders < 0.5)).any():
        return True
    # With nothing to check it against, a small step may be a gap in the record, or a shared front.
    is_shared = abs(departure.apart[at] - departure.apart[at - 1]) < size / 2
    if habits.by_itself and back < _LEAP and size < habits.span * (0.5 if is_shared else 0.16):
        return True
    is_rigid = size > habits.span and np.nanmax(np.abs(kept - 1), initial=0) < 0.1
    # Warm rain fades within days, but meltwater keeps on chilling for weeks.
    least_kept = 0.5 if departure.jumps[at] > 0 else 0.9
    stays = habits.is_temperature and not is_shared and median(kept[-NEARBY:]) > least_kept
    is_unnatural = is_rigid or stays or back > _LEAP
    return not (habits.swings or (departure.surprise[at] > _LEAP and is_unnatural))
