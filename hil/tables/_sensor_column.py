"""Finds the column of a long table that says whose reading each row is."""

import re
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hil.tables._roles import is_unit_column

_SAMPLE_ROWS = 2_000
_SENSOR_NAME = re.compile(
    r"((?P<surely>mote|node)|sensor|station|site|device|probe|channel|logger|variable|name|)"
    r"[-_ ]?(?P<id>id|no|number|name)?",
    re.I,
)
_CALENDAR_NAME = re.compile(r"hour|min|sec|day|month|time|^hr?$", re.I)
_LONG_LAG = 100
_MOST_REPEATED = 0.1
_MOST_TURNOVER = 5
"""A network may in time have this many times the sensors that ever report together."""


def find_sensor_column(columns: dict[int, "pd.Series[Any]"], times: NDArray[Any]) -> int | None:
    """None if this is no long table.

    Of several that could be it, one that tells the rows of each time apart comes first. Readings
    in whole numbers may do that too, so words and names go before numbers, and few before many.
    """
    if len(columns) < 2:
        return None
    times_repeat = len(pd.unique(times)) < 0.75 * len(times)
    together = pd.Series(times).value_counts().max() if times_repeat else 1
    earliest = np.argsort(times, kind="stable")[:_SAMPLE_ROWS]
    ranks = {}
    for n, cells in columns.items():
        name = _SENSOR_NAME.fullmatch(str(cells.name))
        take_turns = _take_turns(n, columns, earliest) and not _is_clock(cells, times)
        if not (name or times_repeat or take_turns) or cells.isna().mean() > 0.5:
            continue
        labels = pd.Series(cells.dropna().unique())
        numbers = pd.to_numeric(labels.replace(",", ".", regex=True), errors="coerce")
        are_words = numbers.isna().mean() > 0.5
        if len(labels) > len(cells) / 2 or not (are_words or (numbers % 1 == 0).all()):
            continue
        is_named = name and (are_words or times_repeat or name["surely"] or name["id"])
        tells_apart = (
            times_repeat
            and (are_words or is_named or len(labels) <= _MOST_TURNOVER * together)
            and pd.MultiIndex.from_arrays([times, cells]).duplicated().mean() < _MOST_REPEATED
        )
        if take_turns or is_named or tells_apart:
            is_sure = take_turns or is_named or are_words
            doubt = is_unit_column(cells) if is_sure else len(labels)
            ranks[n] = (not (tells_apart and is_sure), not is_sure, int(doubt))
    return min(ranks, key=ranks.__getitem__, default=None)


def _take_turns(n: int, columns: dict[int, "pd.Series[Any]"], rows: NDArray[np.intp]) -> bool:
    """Motes that report at their own moments take turns, each with readings of its own."""
    labels = columns[n].iloc[rows]
    codes, distinct = pd.factorize(labels)
    if _CALENDAR_NAME.search(str(labels.name)):  # Hours come round in turn too.
        return False
    if not 1 < len(distinct) < len(rows) / 5 or (codes[1:] == codes[:-1]).mean() > 0.5:
        return False
    order = np.argsort(codes, kind="stable")
    same = np.diff(codes[order]) == 0
    in_order = np.median(np.diff(order)[same]) >= 0.8 * len(distinct)
    for other, cells in columns.items():
        if other != n and cells.dtype.kind in "iuf":
            readings = cells.iloc[rows].astype(float)
            own, mixed = readings.iloc[order].diff().iloc[1:][same].abs(), readings.diff().abs()
            if in_order and 3 * own.median() < mixed.median():
                return True
            # In no order, it could be a coarse copy of the other. But then that would not wander.
            longer = readings.groupby(codes).diff(_LONG_LAG).abs()
            wanders = 2 * own.where(longer.notna()).mean() < longer.mean()
            if wanders and 10 * own.mean() < mixed.mean():
                return True
    return False


def _is_clock(cells: "pd.Series[Any]", times: NDArray[Any]) -> bool:
    """A second clock, as of local time, comes round in just a day or an hour."""
    if times.dtype.kind != "M" or cells.dtype.kind not in "iuf":
        return False
    steps = np.unique(np.diff(times[:50])) / np.timedelta64(1, "m")
    return len(steps) == 1 and steps[0] * cells.nunique() in (60, 1440) and cells.min() == 0
