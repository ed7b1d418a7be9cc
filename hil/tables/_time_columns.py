"""Which columns say when each row was read, and the times that they spell."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hil.errors import InputError
from hil.tables._calendar import clock_parts, date_parts, days_of, time_of_day
from hil.tables._header import TIME_NAME
from hil.tables._layout import Layout
from hil.tables._times import SOME_DAY, numbers_as_times, parse_moments


@dataclass(frozen=True)
class TimeColumns:
    spelled: list[int]
    """One column, or a date column and a time-of-day column, or none."""
    date: dict[str, int] = field(default_factory=dict)
    clock: dict[str, int] = field(default_factory=dict)
    """Columns that hold one part of the date or of the time of day each, such as the hour."""

    @property
    def all(self) -> list[int]:
        return sorted([*self.spelled, *self.date.values(), *self.clock.values()])

    def times(self, cells: pd.DataFrame, layout: Layout, day_first: bool | None) -> NDArray[Any]:
        """NaT or NaN where a row has none."""
        if not self.date:
            times = _spelled_times(cells, self.spelled, layout, day_first)
        elif self.spelled:
            clocks = parse_moments(f"{SOME_DAY} " + cells[self.spelled[0]].str.strip(), None)
            times = days_of(cells, self.date) + (clocks - np.datetime64(SOME_DAY))
        else:
            times = days_of(cells, self.date)
        return np.asarray(times + time_of_day(cells, self.clock) if self.clock else times)


def find_time_columns(cells: pd.DataFrame, layout: Layout) -> TimeColumns:
    first = {n: str(cells[n].dropna().iloc[0]).strip() for n in layout.moment_columns}
    dates = [n for n in first if ":" not in first[n]]
    clocks = [n for n in first if re.match(r"\d+:", first[n])]
    if len(clocks) == len(first) and (parts := date_parts(cells, layout)):
        clock = {} if clocks else clock_parts(cells, layout, parts.values())
        return TimeColumns(clocks[:1], parts, clock)

    clocks += [n for n in dates[1:] if re.fullmatch("time|zeit|ora", layout.names[n], re.I)]
    if dates and clocks:
        return TimeColumns([dates[0], clocks[0]])
    column = layout.moment_columns[0] if first else _numbered_column(cells, layout)
    sample = cells[column].dropna().iloc[:100].astype(str)
    if column in dates or sample.str.fullmatch(r"(19|20)\d\d[01]\d[0-3]\d(\.0)?").all():
        # A date by itself may open a column of times, as a spreadsheet shows midnight.
        is_bare = not sample.str.contains("[:T]").any()
        return TimeColumns([column], clock=clock_parts(cells, layout, [column]) if is_bare else {})
    return TimeColumns([column])


def _mostly_rises(cells: "pd.Series[Any]") -> bool:
    steps = pd.to_numeric(cells, errors="coerce").dropna().diff().dropna()
    return bool((steps > 0).any() and (steps >= 0).mean() > 0.95)


def _is_unix_time(cells: "pd.Series[Any]") -> bool:
    """In seconds or milliseconds, from 2001 to 2065."""
    return cells.dtype.kind in "iuf" and any(
        scale <= cells.min() and cells.max() < 3 * scale for scale in (1e9, 1e12)
    )


def _numbered_column(cells: pd.DataFrame, layout: Layout) -> int:
    named = [n for n, name in enumerate(layout.names) if TIME_NAME.search(name)]
    # "t" may as well be a temperature, so a longer name goes before it.
    for n in sorted(named, key=lambda n: not re.search("time|date", layout.names[n], re.I)):
        if re.search("time|date|epoch|^sample", layout.names[n], re.I) or _mostly_rises(cells[n]):
            return n
    # A row's number may stand before a Unix time, and a station's before a date such as 20240131.
    first = range(min(3, len(cells.columns)))
    for n in [n for n in first if _is_unix_time(cells[n])] + list(first):
        if _mostly_rises(cells[n]) and (
            n == 0 or (cells[n].dtype.kind in "iuf" and cells[n].min() > 19e6)
        ):
            return n
    raise InputError("no column holds times or rising sample numbers. Add one, and name it 'time'.")


def _spelled_times(
    cells: pd.DataFrame, columns: list[int], layout: Layout, day_first: bool | None
) -> NDArray[Any]:
    spelled = cells[columns[0]]
    if len(columns) == 2:
        clocks = cells[columns[1]]
        if ":" not in clocks.dropna().iloc[0]:  # 18.00.00
            clocks = clocks.str.replace(".", ":")
        spelled = spelled + " " + clocks
    if columns[0] in layout.moment_columns:
        return parse_moments(spelled, day_first)
    if spelled.dtype.kind not in "iuf":
        spelled = spelled.astype(object).replace(",", ".", regex=True)
    numbers = pd.to_numeric(spelled, errors="coerce").to_numpy(np.float64)
    if not np.isfinite(numbers).any():
        return np.full(len(numbers), np.nan)
    finite = np.where(np.isfinite(numbers), numbers, np.nan)
    return numbers_as_times(finite, layout.names[columns[0]])
