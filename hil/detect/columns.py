"""What each sensor of a table measures: by its header, by the user's word, or by its behaviour."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from hil.detect.protocol import Values
from hil.detect.quantities import (
    BURSTS,
    DIRECTION,
    TOTAL,
    UNKNOWN,
    Measurand,
    Quantity,
    measurand_of,
    measurands_named,
)
from hil.detect.screening import find_codes
from hil.detect.stated import Stated
from hil.tables import matching


def names_a_sensor(header: str) -> bool:
    return measurand_of(header).quantity is not UNKNOWN


def measurands_of(
    table: pd.DataFrame, headers: Sequence[str] = (), stated: Sequence[Stated] = ()
) -> tuple[Measurand, ...]:
    """A column's header is by default its name."""
    names = dict(enumerate(map(str, table.columns)))
    found = measurands_named(headers or [*names.values()])
    for n, header in enumerate(headers):
        if found[n].quantity is UNKNOWN and not header.startswith(names[n]):
            found[n] = replace(found[n], column=header)
    # What is said of all comes first, so that what is said of some can overrule it.
    for each in sorted(stated, key=lambda each: bool(each.part)):
        for n in matching(each.part, names) if each.part else names:
            found[n] = replace(found[n], range=each.range) if each.range else _told(found[n], each)
    return tuple(
        replace(each, quantity=_by_behaviour(column, table.index))
        if each.quantity is UNKNOWN
        else each
        for each, column in zip(found, table.to_numpy(np.float64).T, strict=True)
    )


def _told(found: Measurand, stated: Stated) -> Measurand:
    """A unit given for all sensors overrules no header."""
    told = stated.measurand
    if found.unit and not stated.part:
        return found
    if told.unit and told.unit in found.quantity.limits:
        return replace(found, unit=told.unit)
    return replace(told, range=found.range) if stated.part or found.quantity is UNKNOWN else found


def _by_behaviour(column: Values, times: "pd.Index[Any]") -> Quantity:
    is_known = np.isfinite(column) & ~find_codes(column)
    known = column[is_known]
    if _goes_round(known):
        return DIRECTION
    if _bursts(column) or _is_dark_each_night(known, times[is_known]):
        return BURSTS
    steps = np.diff(known)
    rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    only_rises = 10 < rises < 0.75 * len(steps) and 20 * falls < rises
    # A total starts from about 0, which a coarse sensor that warms all through the file does not.
    return TOTAL if only_rises and 0 <= known.min() < known.max() / 10 else UNKNOWN


def _goes_round(column: Values) -> bool:
    """It fills the compass, and passes through north."""
    if not len(column) or column.min() < 0 or column.max() > 360:
        return False
    octants = np.bincount((column // 45).astype(np.intp) % 8, minlength=8)
    passes = np.count_nonzero(np.abs(np.diff(column)) > 300)
    return bool(column.max() > 335 and octants.min() > len(column) / 100 and passes >= 5)


def _is_dark_each_night(column: Values, times: "pd.Index[Any]") -> bool:
    """A pyranometer reads a little off 0 in the dark."""
    if not isinstance(times, pd.DatetimeIndex) or not len(column):
        return False
    low, high = np.quantile(column, [0.01, 0.95])
    is_dark = np.abs(column) < high / 50
    if low < -high / 20 or is_dark.mean() < 0.2:
        return False
    by_day = pd.Series(is_dark).groupby(times.normalize()).mean()
    return bool(by_day.between(0.2, 0.9).mean() > 0.6)


def _bursts(column: Values) -> bool:
    """It is often 0 and never less, and small readings are common, as with rain and daylight."""
    is_zero = column == 0
    if np.count_nonzero(np.diff(is_zero)) < 4:
        return False
    column = column[np.isfinite(column) & ~find_codes(column)]
    zeros = is_zero.sum() / len(column)
    if not 0.25 < zeros < 1 or column.min() < 0:
        return False
    least, most = np.quantile(column[column > 0], [0.05, 0.95])
    return bool(least < most / 3 or zeros > 0.8)
