"""Cells to times."""

import re
import warnings
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hil.errors import InputError

_CLOCK = (
    r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap](?:m|\.m\.)?)?"
    r"(?: ?(?:Z|UTC|GMT|[-+]\d\d(?::?\d\d)?))?"
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = (
    r"(?:[a-z]{3,9},? )?(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?"
    rf"|(?:\d\d?[-/. ]*{_MONTH}|{_MONTH}[-/ ]*\d\d?)(?:[-/, ]+\d\d(?:\d\d)?)?)"
)
MOMENT = re.compile(rf"{_DATE}(?:[T ,_]+{_CLOCK}(?: \d{{4}})?)?|{_CLOCK}|\d{{8}}T\d{{4,6}}Z?", re.I)
_CLOCK_AND_YEAR = re.compile(rf"(?:^|[T ,_])({_CLOCK})( \d{{4}})?$", re.I)
_DAY_AND_MONTH = re.compile(r"(?:[a-z]+,? )?(\d\d?)([-/.])(\d\d?)[-/.]\d+", re.I)
SOME_DAY = "1970-01-01"


def parse_moments(cells: "pd.Series[str]", day_first: bool | None) -> NDArray[np.datetime64]:
    """Dates and times in any usual spelling, with NaT for the rest. Zones become UTC."""
    # Failing is slow, so a file whose first times are not ISO 8601 is spared the attempt.
    is_iso = not np.isnat(_to_datetimes(cells.iloc[:100], format="ISO8601")).all()
    times = (
        _to_datetimes(cells, format="ISO8601") if is_iso else np.full(len(cells), "NaT", "M8[us]")
    )
    others = np.isnat(times) & cells.notna().to_numpy()
    if others.any():
        times[others] = _parse_spelled(cells[others], day_first)
    return times


def numbers_as_times(numbers: NDArray[np.float64], name: str) -> NDArray[Any]:
    """Unix times, packed dates and spreadsheet serials become times. Sample numbers stay."""
    low, high = np.nanmin(numbers), np.nanmax(numbers)
    whole = not np.any(numbers % 1 > 0)
    for spelling in "%Y%m%d", "%Y%m%d%H", "%Y%m%d%H%M", "%Y%m%d%H%M%S":
        per_year = 10 ** (len(spelling) - 2)
        if whole and 1900 <= low / per_year <= high / per_year < 2100:
            times = _to_datetimes(pd.Series(numbers, dtype="Int64").astype(str), format=spelling)
            if np.array_equal(np.isnat(times), np.isnan(numbers)):
                return times
    for per_second in 1, 1e3, 1e6, 1e9:
        if 3e8 < low / per_second <= high / per_second < 5e9:
            return np.round(numbers * (1e6 / per_second)).astype("datetime64[us]")
    if 25_569 < low <= high < 73_051 and (not whole or "date" in name.lower()):
        return np.round((numbers - 25_569) * 86_400e3).astype("datetime64[ms]").astype("M8[us]")
    return numbers


def _to_datetimes(cells: "pd.Series[str]", **options: Any) -> NDArray[np.datetime64]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        times = pd.to_datetime(cells, errors="coerce", utc=True, cache=False, **options)
    parsed: NDArray[np.datetime64] = times.dt.tz_localize(None).to_numpy("M8[us]", copy=True)
    return parsed


def _parse_spelled(cells: "pd.Series[str]", day_first: bool | None) -> NDArray[np.datetime64]:
    # Days and times of day both repeat, so each is parsed once however long the file is.
    days_seen: dict[str, int] = {}
    clocks_seen: dict[str, int] = {}
    day_codes, clock_codes = [], []
    for cell in cells.tolist():
        cell = cell.strip()
        date, clock = cell, "0:00"
        if found := _CLOCK_AND_YEAR.search(cell, max(cell.find(":") - 3, 0)):
            date, clock = cell[: found.start()].rstrip(" ,") + (found[2] or ""), found[1]
        day_codes.append(days_seen.setdefault(date, len(days_seen)))
        clock_codes.append(clocks_seen.setdefault(clock, len(clocks_seen)))
    clocks = pd.Series([f"{SOME_DAY} {_padded(clock)}" for clock in clocks_seen])
    clocks = clocks.str.replace(f"{SOME_DAY} 24:", "1970-01-02 00:")  # The end of the day
    since_midnight = (_to_datetimes(clocks, format="mixed") - np.datetime64(SOME_DAY))[clock_codes]

    codes = np.array(day_codes)
    if (dateless := codes == days_seen.get("", -1)).mean() > 0.5:
        midnights = np.diff(since_midnight, prepend=since_midnight[0]) < np.timedelta64(-12, "h")
        days = np.where(dateless, np.cumsum(midnights).astype("M8[D]"), np.datetime64("NaT"))
        return np.asarray(days + since_midnight)

    first_lines = cells.index[np.unique(codes, return_index=True)[1]]
    dates = pd.Series(list(days_seen), first_lines, dtype=object)
    is_date = np.array([bool(re.fullmatch(_DATE, date, re.I)) for date in dates])
    days = np.full(len(dates), np.datetime64("NaT", "us"))
    days[is_date] = _parse_days(dates[is_date], day_first)
    return np.asarray(days[codes] + since_midnight)


def _padded(clock: str) -> str:
    """As ISO 8601 has it where that is enough, since pandas reads that far faster."""
    return ("0" if clock[1] == ":" else "") + clock.replace(",", ".")


def _parse_days(spellings: "pd.Series[str]", day_first: bool | None) -> NDArray[np.datetime64]:
    day_first = _is_day_first(spellings, day_first)
    year_first = spellings.str.match(r"\d{4}").to_numpy(dtype=bool)
    days = _to_datetimes(spellings, format="mixed", dayfirst=day_first)
    days[year_first] = _to_datetimes(spellings[year_first], format="mixed")
    if spellings.str.fullmatch(r"\d\d[-/.]\d\d[-/.]\d\d").all():
        # Read the wrong way round, the days of one month of 21.04.08 lie a year apart.
        turned = _to_datetimes(spellings.replace("[/.]", "-", regex=True), format="%y-%m-%d")
        if len(days) > 1 and 10 * (turned.max() - turned.min()) < days.max() - days.min():
            days = turned
    return days


def _is_day_first(dates: "pd.Series[str]", stated: bool | None) -> bool:
    proofs: dict[bool, str] = {}
    unclear = None
    for line, date in dates.items():
        if match := _DAY_AND_MONTH.fullmatch(date):
            first, second = int(match[1]), int(match[3])
            if max(first, second) > 12:
                proofs.setdefault(first > 12, f"line {line}: {date!r}")
            elif first != second and match[2] != ".":  # Nobody writes month.day.year.
                unclear = unclear or f"line {line}: {date!r}"
    if len(proofs) == 2:
        raise InputError(
            f"{proofs[True]} has the day first, but {proofs[False]} has the month first. "
            "Write all dates one way, such as 2024-01-31."
        )
    if stated is not None and (not stated) in proofs:
        raise InputError(
            f"{proofs[not stated]} cannot have the {'day' if stated else 'month'} first. "
            "Leave that option out."
        )
    if stated is None and unclear and not proofs:
        raise InputError(
            f"{unclear} could have the day or the month first, and no other date tells. "
            "Give --day-first or --month-first, or write dates as 2024-01-31."
        )
    return next(iter(proofs), stated is not False)
