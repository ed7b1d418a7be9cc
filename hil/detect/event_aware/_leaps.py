"""A fault that came on unseen shows itself when it ends, by a leap back to the expected level."""

import numpy as np

from hil.detect.event_aware._departure import (
    AHEAD,
    LEAST_JUMP_SPANS,
    SHORTEST_DRIFT,
    SUDDEN,
    Departure,
)
from hil.detect.event_aware._jump import JUMP, Jump
from hil.detect.event_aware._robust import median
from hil.detect.event_aware._sensor import NEARBY
from hil.detect.protocol import Flags

_LEAST_ODDS = 8.5


def before_leaps(departure: Departure, doubt: float, start: int, stop: int) -> Flags:
    """The readings that lead up to each such leap, back to where they left the expected level.

    Only those from `start` to `stop` are flagged.
    """
    flags = np.zeros(len(departure.error), dtype=bool)
    if departure.is_smooth or not (departure.habits.swings or departure.habits.is_temperature):
        return flags
    large = np.abs(departure.jumps) > LEAST_JUMP_SPANS * departure.habits.span
    for at in np.flatnonzero(large & (departure.surprise > JUMP)).tolist():
        leap = Jump(departure, at)
        if (
            max(start, SHORTEST_DRIFT) < at < stop + AHEAD
            and leap.odds_of_an_end() > _LEAST_ODDS + doubt
        ):
            flags[max(at - _faulty_readings(leap), start) : min(at, stop)] = True
    return flags


def _faulty_readings(leap: Jump) -> int:
    """How many there are just before it."""
    departure, at = leap.departure, leap.at
    steps = departure.own_steps
    after, errors = -departure.error[at] / leap.size, -leap.before
    is_stuck = not (steps[max(at - NEARBY, 0) : at].any() and steps[at + 1 :][:8].any())
    leaves_the_others = abs(departure.apart[at]) > abs(departure.apart[at - 1]) + abs(leap.size) / 4
    if is_stuck or leaves_the_others or not errors[0] > abs(after):
        return 0

    # The season may have moved on, and with it the error of a sound reading.
    errors = errors - 0.5 * after + 0.4 * leap.season
    scatter = 1.5 * departure.deviation[at] / abs(leap.size)
    least = np.clip(scatter, 1 / 6, 1 / 3)
    count = int(np.cumsum(np.nan_to_num(errors - least).clip(-least, least)).argmax()) + 1
    if leap.undone.max() > SUDDEN:
        count = len(errors)
    return count if count >= SHORTEST_DRIFT and median(errors[:count]) > max(0.5, scatter) else 0
