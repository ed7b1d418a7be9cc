"""Cells to readings in time order, and verdicts back to the file's own rows and columns."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hil.errors import InputError
from hil.tables._arrange import Arrangement, arrange_long, arrange_wide
from hil.tables._cells import read_cells, read_spellings
from hil.tables._columns import Columns, labels_of, pick, sort_columns
from hil.tables._layout import Layout
from hil.tables._numbers import NUMBER
from hil.tables._output import Cells, spell_numbers, spell_words, write_table
from hil.tables._roles import is_unit_column
from hil.tables._sensor_column import find_sensor_column
from hil.tables._time_columns import TimeColumns, find_time_columns

_ANY_VALUE = re.compile(r"(value|val|reading|measurement|data|result)s?", re.I)


@dataclass(frozen=True)
class Table:
    readings: pd.DataFrame
    """One float column a sensor, NaN where missing, indexed by time or sample number, in order."""
    headers: tuple[str, ...]
    """What the file says that each sensor measures: its column's name, and any unit under that."""
    roles: dict[str, str]
    """The columns that are copied, each with what it was taken for."""
    _arrangement: Arrangement
    _copied: dict[int, Cells]
    _layout: Layout

    def write_verdicts(self, verdicts: NDArray[np.int8], path: Path) -> None:
        """Writes the file's rows as CSV, with each reading's verdict (1, 0, or -1 for none)."""
        spelled = np.array(["0", "1", ""], dtype=object)
        scattered = self._arrangement.scatter(verdicts, np.int8(-1))
        with _naming(path):
            filled = {n: spelled[cells] for n, cells in scattered.items()}
            write_table(path, self._layout, self._copied | filled)

    def write_cleaned(self, faulty: NDArray[np.bool_], path: Path) -> None:
        """Writes the file's rows as CSV, with an empty cell for each faulty reading."""
        kept = np.where(faulty, np.nan, self.readings.to_numpy())
        scattered = self._arrangement.scatter(kept, np.float64("nan"))
        with _naming(path):
            filled = {n: spell_numbers(cells) for n, cells in scattered.items()}
            write_table(path, self._layout, self._copied | filled)


def read_readings(
    path: str | Path, columns: Sequence[str] | None = None, day_first: bool | None = None
) -> pd.DataFrame:
    """Reads a table of readings, as a logger or a spreadsheet saved it.

    Args:
        path: A text file or a workbook.
        columns: The sensors to take, each by its name or by a part of it. By default, all.
        day_first: Whether 01/02/2024 is in February. It is needed only if no date settles that.

    Returns:
        A frame with one float column for each sensor and NaN for a missing reading. Its index
        holds the times or the sample numbers, in order.

    Raises:
        InputError: The file cannot be read, or can be read in two ways. The message has the fix.
    """
    return read_table(path, columns, day_first).readings


def read_table(
    path: str | Path,
    columns: Sequence[str] | None = None,
    day_first: bool | None = None,
    *,
    missing: Sequence[str] = (),
    names_a_sensor: Callable[[str], bool] = lambda header: True,
) -> Table:
    """`columns` picks sensors by name, or by a part of it. `day_first` settles 01/02/2024.

    `missing` lists further spellings of a missing reading. A column that hardly changes is copied,
    unless `names_a_sensor` says so of its header.
    """
    with _naming(path):
        cells, layout = read_cells(Path(path))
        when = find_time_columns(cells, layout)
        times = when.times(cells, layout, day_first)
        cells, times = _drop_empty_rows(cells, times, when.all)

        others = [n for n in range(len(layout.names)) if n not in when.all]
        named = {n: cells[n].rename(layout.names[n] or f"column {n + 1}") for n in others}
        named = {n: cells for n, cells in named.items() if layout.names[n] or cells.notna().any()}
        sensor_column = find_sensor_column(named, times)
        sensors = None if sensor_column is None else labels_of(named.pop(sensor_column))
        picked, picked_sensors = pick(columns, named, sensors)
        values, roles = sort_columns(named, picked, layout, missing, names_a_sensor)
        roles = dict.fromkeys(when.all, "the time") | roles

        names, headers = [str(named[n].name) for n in values], list(map(layout.header, values))
        units = _units_by_sensor(named, sensors)
        if sensor_column is None or sensors is None:
            arrangement = arrange_wide(times, values, names)
            if len(names) == 1:
                headers = [headers[0] + units.get("", "")]
        else:
            arrangement = arrange_long(times, values, names, sensors, picked_sensors)
            roles[sensor_column] = "the sensor's name"
            headers = [
                f"{label} {header}{units.get(label, '')}"
                if _is_any_value(name, len(names))
                else header
                for name, header in zip(names, headers, strict=True)
                for label in arrangement.labels
            ]
        copied = {n: cells[n].fillna("").to_numpy() for n in when.all if n in layout.moment_columns}
        if rest := [n for n in roles if n not in copied]:
            spelled = read_spellings(Path(path), rest).loc[cells.index]
            copied |= {n: spell_words(spelled[n]) for n in rest}
        by_name = {layout.names[n] or f"column {n + 1}": roles[n] for n in sorted(roles)}
        return Table(arrangement.readings, tuple(headers), by_name, arrangement, copied, layout)


def read_periods(path: str | Path, day_first: bool | None = None) -> pd.DataFrame | None:
    """A list of periods, as the columns `start` and `end`. None for any other table."""
    with _naming(path):
        cells, layout = read_cells(Path(path))
        bounds = [
            n
            for pattern in ("start|begin|from|first", "end|stop|until|to|last")
            for n, name in enumerate(layout.names)
            if re.search(rf"(\b|_)({pattern})(\b|_|time|date)", name, re.I)
        ]
        if len(bounds) != 2:
            if (
                len(layout.moment_columns) != 2
                or len(find_time_columns(cells, layout).spelled) == 2
            ):
                return None
            bounds = layout.moment_columns
        # Read as one column, so that a date in either settles day and month for both.
        both = pd.concat([cells[n] for n in bounds]).to_frame(bounds[0])
        times = TimeColumns(bounds[:1]).times(both, layout, day_first).reshape(2, -1)
        start, end = (
            _drop_empty_rows(cells, column, [], shown=n)[1]
            for n, column in zip(bounds, times, strict=True)
        )
        if (end < start).any():
            line = cells.dropna(how="all").index[int((end < start).argmax())]
            raise InputError(f"line {line} ends before it starts. Correct its times.")
        return pd.DataFrame({"start": start, "end": end})


def _units_by_sensor(columns: Columns, sensors: "pd.Series[str] | None") -> dict[str, str]:
    """From a column of units, as iButtons write: " (°C)" for each sensor that keeps to one."""
    for cells in columns.values():
        if is_unit_column(cells):
            by_sensor = cells.dropna().groupby((lambda _: "") if sensors is None else sensors)
            return {
                str(sensor): f" ({re.sub('^(?=[CF]$)', '°', str(units[0]).strip())})"
                for sensor, units in by_sensor.unique().items()
                if len(units) == 1
            }
    return {}


def _is_any_value(name: str, columns: int) -> bool:
    """A long table's column may hold any quantity, which the sensor's name then tells."""
    return bool(_ANY_VALUE.fullmatch(name) or (columns == 1 and name.startswith("column ")))


@contextmanager
def _naming(path: str | Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}. Check the path.") from error


def _drop_empty_rows(
    cells: pd.DataFrame,
    times: NDArray[Any],
    time_columns: list[int],
    shown: int = -1,
) -> tuple[pd.DataFrame, NDArray[Any]]:
    """Rows without a time are dropped if they hold nothing else, and refused if they do."""
    timeless = pd.isna(times)
    if not timeless.any():
        return cells, times
    rest = cells[timeless].drop(columns=time_columns).dropna(how="all")
    for line, *row in rest.itertuples():
        filled = [str(cell).strip() for cell in row if pd.notna(cell)]
        if any(filled) and (shown >= 0 or any(map(NUMBER.fullmatch, filled))):
            cell = [
                str(cells[n][line]) for n in time_columns or [shown] if pd.notna(cells[n][line])
            ]
            raise InputError(
                f"line {line}: {' '.join(cell)[:40]!r} is not a time. "
                "Write it as 2024-01-31 14:00, or delete the row if it holds totals or notes."
            )
    if timeless.all():
        raise InputError("no time in it can be read. Write times as 2024-01-31 14:00.")
    return cells[~timeless], times[~timeless]
