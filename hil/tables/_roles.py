"""The columns of numbers that are no sensors: ids, places, dates, counters and status codes."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hil.tables._calendar import is_calendar_name

_COUNTER = re.compile(
    r"#|(record|rec|sample|row|seq(uence)?|epoch|index|no\.?)[ _]?(no|nr|num|number|#)?", re.I
)
_PLACE = re.compile(r"(station )?(lat|latitude|lon|long|lng|longitude|elev|elevation)( deg\w*| m)?")
_DATE_PART = re.compile(
    r"(iso ?)?(year|quarter|month|week|weekday|day|hour|minute)( ?(num\w*|no|nr|(of|in) .*))?"
)
_ID = re.compile(
    r"\b(\w*(mote|node|station|sensor|site|device|logger))?id\b|\b(serial|version|wban\w*|wmo)\b"
    r"|^(station|site|device|logger|mote|node|plot)( no| nr| number)?$"
)
_STATUS = re.compile(
    r"\b(\w*flags?|\w*status|state|err|\w*errors?|codes?|qc|qa|qf|qflg|quality|valid|alarms?|label"
    r"|source|type|mode)\b(?<!air quality)"
)
_LEAST_ROWS = 48
_COUNTED_ROWS = 1000
_MOST_STATES = 4


def header_words(header: str) -> str:
    """`AirTemp_Avg(2)` as `air temp avg 2`."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z][A-Za-z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})", " ", header)
    return " ".join(re.findall(r"[^\W\d_]+|\d+", parted)).lower()


def is_unit_column(cells: "pd.Series[Any]") -> bool:
    return str(cells.name).casefold() in ("unit", "units")


def role_by_name(cells: "pd.Series[Any]") -> str:
    """What the column is, if it is no sensor. A name alone does not decide, but for a place's."""
    name = str(cells.name)
    words = header_words(name)
    if _COUNTER.fullmatch(name) or (name == "column 1" and _counts_rows(cells)):
        return "a counter"
    if _PLACE.fullmatch(words):
        return "a place"
    is_calendar = is_calendar_name(name) or re.search("time|date", name, re.I)
    is_calendar = is_calendar or _DATE_PART.fullmatch(words)
    roles = {"a date": is_calendar, "an id": _ID.search(words), "a status": _STATUS.search(words)}
    if not (role := next((role for role in roles if roles[role]), "")):
        return ""
    numbers = pd.to_numeric(cells, errors="coerce")
    if role == "a date":  # "min" and "mm" may be readings, which do not count up in equal steps.
        is_fixed = numbers.nunique() == 1 and words not in ("mm", "min")
        only_rises = numbers.dropna().is_monotonic_increasing and words != "mm"
        return (
            role
            if is_fixed or (only_rises and numbers.nunique() > 1) or _counts_up(numbers)
            else ""
        )
    return role if numbers.nunique() <= 1 or not (numbers % 1 > 0).any() else ""


def role_by_values(
    name: str,
    values: NDArray[np.float64],
    others: Mapping[str, NDArray[np.float64]],
    is_sensor: Callable[[], bool],
) -> str:
    """As `role_by_name`, for a column with no name that counts, or an odd one that stands still."""
    known = values[np.isfinite(values)]
    stem = _stem(name)
    if len(known) < _LEAST_ROWS:
        return ""
    if stem == "column" and not (known % 1).any() and _counts_up(pd.Series(known)):
        return "a date or a counter"
    if np.mean(np.diff(known[:_COUNTED_ROWS]) == 1) > 0.95 and not is_sensor():
        return "a counter"
    if len(np.unique(known[:_LEAST_ROWS])) > _MOST_STATES:
        return ""
    states = np.unique(known)
    if len(states) > _MOST_STATES or (len(states) > 1 and (states % 1).any()):
        return ""
    if re.fullmatch(r"-?9[9.]+0*", f"{states[0]:g}") or is_sensor():
        return ""
    if stem != "column" and any(_stem(other) == stem for other in others):
        return ""
    if states[0] % 1 and _is_in_every_range(states[0], others.values()):
        return ""  # A sensor that stuck before the file began, among others of its kind.
    return "a constant" if len(states) == 1 else "a status"


def _is_in_every_range(value: float, columns: Iterable[NDArray[np.float64]]) -> bool:
    """Of the columns that vary, if there are two or more."""
    ranges = [(np.fmin.reduce(column), np.fmax.reduce(column)) for column in columns]
    holds = [low <= value <= high for low, high in ranges if low < high]
    return len(holds) > 1 and all(holds)


def _stem(name: str) -> str:
    """What `mote7`, `mote 8` and `Mote B` share."""
    return next((word for word in header_words(name).split() if word.isalpha() and word[1:]), "")


def _counts_up(numbers: "pd.Series[Any]") -> bool:
    """Nearly all of its steps are of one size, and upwards."""
    steps = numbers.diff().round(2)
    shares = steps[steps.abs() > 0].value_counts(normalize=True)
    return len(shares) > 0 and bool(shares.index[0] > 0 and shares.iloc[0] > 0.7)


def _counts_rows(cells: "pd.Series[Any]") -> bool:
    return cells.dtype.kind in "iuf" and bool((cells.diff().dropna() == 1).all())
