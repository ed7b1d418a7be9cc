"""A fault that came on unseen shows itself when it ends, by a leap back to the expected level."""

import numpy as np

from hil.detect.event_aware._departure import AHEAD, SHORTEST, SUDDEN, Departure
from hil.detect.event_aware._robust import median
from hil.detect.event_aware._sensor import NEARBY
from hil.detect.protocol import Flags

BEHIND = 5 * AHEAD
"""Readings before a leap that tell what the error was before the fault."""
_LEAST_SPANS = 0.1
_LEAP = 4.0
"""The least surprise of a leap as large as the sensor's range. A smaller one needs more."""


def before_leaps(departure: Departure, doubt: float) -> Flags:
    """The readings that lead up to each such leap, back to where they left the expected level."""
    flags = np.zeros(len(departure.error), dtype=bool)
    if departure.is_smooth or not departure.habits.swings:
        return flags
    spans = np.abs(departure.jumps) / departure.habits.span
    for at in np.flatnonzero(spans > _LEAST_SPANS).tolist():
        if at >= SHORTEST and departure.surprise[at] + 2 * np.log(spans[at]) > _LEAP + doubt:
            flags[at - _faulty_readings(departure, at) : at] = True
    return flags


def _faulty_readings(departure: Departure, at: int) -> int:
    """How many there are just before this jump."""
    jump, steps = float(departure.jumps[at]), departure.own_steps
    first = max(at - AHEAD, 0)
    # Errors are in units of the jump, and latest first.
    after, errors = departure.error[at] / -jump, departure.error[first:at][::-1] / -jump
    is_stuck = not (steps[max(at - NEARBY // 2, 0) : at].any() and steps[at + 1 :][:8].any())
    stays = np.cumsum(steps[at : at + SHORTEST] / jump).min() > 0.6
    if is_stuck or not stays or not errors[0] > abs(after):
        return 0

    # The season may have moved on, and with it the error of a sound reading.
    earlier = np.nan_to_num(median(departure.error[max(at - BEHIND, 0) : first + 1])) / -jump
    errors = errors - 0.5 * after - 0.4 * earlier
    least = np.clip(1.5 * departure.deviation[at] / abs(jump), 1 / 6, 1 / 3)
    count = int(np.cumsum(np.nan_to_num(errors - least).clip(-least, least)).argmax()) + 1
    jumps_out = departure.returns(jump, first)[: at - first][::-1] > SUDDEN
    if jumps_out[:count].any():
        count = int(jumps_out.argmax()) + 1
    return (
        count
        if count >= SHORTEST
        and median(errors[:count]) > max(0.5, 1.5 * departure.deviation[at] / abs(jump))
        else 0
    )
