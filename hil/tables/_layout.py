"""Works out from a file's first lines where its table starts and how it is spelled."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from hil.errors import InputError
from hil.tables._header import TIME_NAME, Row, cell_at, header_line, unique_names
from hil.tables._numbers import MISSING, NUMBER, decimal_mark
from hil.tables._times import MOMENT

SEPARATORS = "\t;,| "
_SINGLE_QUOTED = re.compile(rf"(^|[{SEPARATORS}])'[^']*'\s*($|[{SEPARATORS}])")
_TITLE_LINES = 10


@dataclass(frozen=True)
class Layout:
    separator: str
    decimal: str
    lines_above: int
    names: list[str]
    has_header: bool
    moment_columns: list[int]
    """The columns that hold a date, a time of day, or both."""
    quote: str
    units: list[str]
    """What stands under each name, where rows of units and the like follow the names."""
    has_details: bool
    """HOBOware lists the logger's details to the right of the first rows. They are left out."""

    def header(self, column: int) -> str:
        return f"{self.names[column]} {cell_at(self.units, column)}".strip()

    @property
    def csv_options(self) -> dict[str, Any]:
        """For pandas' `read_csv`, from the first row of data on. Each line makes a row."""
        return {
            "sep": r"\s+" if self.separator == " " else self.separator,
            "decimal": self.decimal,
            "quotechar": self.quote,
            "header": None,
            "names": range(len(self.names)),
            "usecols": range(len(self.names)) if self.has_details else None,
            "index_col": False,
            "na_values": MISSING,
            "keep_default_na": False,
            "skipinitialspace": True,
            "skip_blank_lines": False,
        }


def find_layout(lines: list[str]) -> Layout:
    # csv.Sniffer and CleverCSV both take decimal commas for separators, so the values decide.
    quote = (
        "'" if 2 * sum(bool(_SINGLE_QUOTED.search(line)) for line in lines) > len(lines) else '"'
    )
    splits = {each: [_split(line, each, quote) for line in lines] for each in SEPARATORS}
    separator = max(splits, key=lambda candidate: _fit(splits[candidate], candidate))
    rows = splits[separator]
    body = [row for row in rows if _is_data(row)]
    if not body:
        raise InputError(
            "no row holds both a time and a reading. "
            "Give a table with a time column and one column for each sensor."
        )
    width = max(map(len, body))
    body = body[len(body) // 4 :]  # Clear of any title rows that hold numbers.
    moments = _columns_like(MOMENT, body, width)
    pattern, key = (MOMENT, moments) if moments else (NUMBER, _columns_like(NUMBER, body, width))
    keyed = [any(pattern.fullmatch(cell_at(row, column)) for column in key[:1]) for row in rows]
    if not moments:  # A station's line may start with a number, as the rows do.
        for n, row in enumerate(rows[:_TITLE_LINES]):
            has_words = any(
                cell_at(row, column).isalpha() and row[column] not in MISSING for column in key
            )
            keyed[n] &= not (has_words and len(row) != len(body[-1]))
    width = max((len(row) for n, row in enumerate(rows) if keyed[n]), default=width)
    first = next(
        (n for n, row in enumerate(rows) if keyed[n] and _count_values(row) >= 2), len(rows)
    )
    while first and (keyed[first - 1] or not any(rows[first - 1])):
        first -= 1

    if has_details := first < len(rows) and "Details" in rows[first][2:] and _is_hoboware(rows):
        width = rows[first].index("Details")
        rows, body = [row[:width] for row in rows], [row[:width] for row in body]

    header = header_line(rows[:first], width)
    if header is None:
        names = [f"column {column + 1}" for column in range(width)]
    else:
        # A row of numbers below the names is data with a bad time, to be reported as such.
        first = next((n for n in range(header + 1, first) if _count_values(rows[n]) >= 2), first)
        if _lacks_row_name(rows[header], width, moments):
            rows[header].insert(0, "")
        names = unique_names(rows[header], rows[:header], width)
        _check_width(rows, first, len(rows[header]), separator)
    cells = [cell for row in body for cell in row]
    under = [] if header is None else rows[header + 1 : first]
    return Layout(
        separator,
        decimal_mark(cells, separator),
        first,
        names,
        header is not None,
        moments,
        quote,
        units=[" ".join(cell_at(row, column) for row in under).strip() for column in range(width)],
        has_details=has_details,
    )


def _is_hoboware(rows: list[Row]) -> bool:
    return any(cell.startswith("Series: ") for row in rows[:_TITLE_LINES] for cell in row)


def _lacks_row_name(header: Row, width: int, moments: list[int]) -> bool:
    """R writes no name over its row names, so the time's name stands one left of the times."""
    named = [n for n, name in enumerate(header) if TIME_NAME.search(name)]
    return len(header) == width - 1 and bool(named) and moments[:1] == [named[0] + 1]


def _split(line: str, separator: str, quote: str) -> Row:
    if separator == " ":
        line = line.replace("\t", " ").strip()
    try:
        cells = next(
            csv.reader([line], delimiter=separator, quotechar=quote, skipinitialspace=True), []
        )
    except csv.Error:
        return []
    return [_unquoted(cell.strip()) for cell in cells]


def _unquoted(cell: str) -> str:
    """Names may have the other kind of quote than readings."""
    return quoted[2] if (quoted := re.fullmatch(r"(['\"])([^\d'\"][^'\"]*)\1", cell)) else cell


def _count_values(row: Row) -> int:
    return sum(bool(NUMBER.fullmatch(cell) or MOMENT.fullmatch(cell)) for cell in row)


def _is_data(row: Row) -> bool:
    """Two values, or a time at which every reading is missing."""
    filled = [cell for cell in row if cell not in MISSING]
    return _count_values(row) >= 2 or (
        len(row) > len(filled) == 1 and bool(MOMENT.fullmatch(filled[0]))
    )


def _fit(rows: list[Row], separator: str) -> tuple[int, ...]:
    """How well a separator splits the rows: into values, and into equally many."""
    body = list(filter(_is_data, rows))
    if not body:
        return (0,)
    width = Counter(map(len, body)).most_common(1)[0][0]
    even = sum(len(row) == width for row in rows)
    return round(4 * len(body) / len(rows)), even, separator != " ", sum(map(_count_values, body))


def _columns_like(pattern: re.Pattern[str], rows: list[Row], width: int) -> list[int]:
    return [
        column
        for column in range(width)
        if 2 * sum(bool(pattern.fullmatch(cell_at(row, column))) for row in rows) > len(rows)
    ]


def _check_width(rows: list[Row], first: int, named: int, separator: str) -> None:
    for n, row in enumerate(rows[first:], start=first + 1):
        if any(row[named:]):
            raise InputError(
                f"line {n} has {len(row)} cells, but the header has {named}. Name every column, "
                f"and put quotes around any cell that holds a {separator!r}."
            )
