"""A text file or a workbook to a frame of cells, indexed by line number."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import chardet
import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook

from hil.errors import InputError
from hil.tables._layout import Layout, find_layout

MAX_BYTES = 1_000_000_000
MAX_COLUMNS = 2_000
_WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_SAMPLE_LINES = 300
_SAMPLE_CHARACTERS = 1 << 18


def read_cells(path: Path) -> tuple[pd.DataFrame, Layout]:
    """Columns are numbered from 0. Those of plain numbers come parsed."""
    _check_size(path.stat().st_size)
    with open_table(path) as (file, layout):
        if len(layout.names) > MAX_COLUMNS:
            raise InputError(f"it has over {MAX_COLUMNS:,} columns. Split it by sensor.")
        try:
            cells = pd.read_csv(
                file, dtype=dict.fromkeys(layout.moment_columns, object), **layout.csv_options
            )
        except pd.errors.ParserError as error:
            # pandas counts lines from 1 and rows from 0, both from the first row of data.
            cause = re.sub(
                r"(line|row) (\d+)",
                lambda at: f"line {int(at[2]) + (at[1] == 'row') + layout.lines_above}",
                str(error).split("C error: ")[-1].strip(),
            )
            raise InputError(f"{cause}. Mend that line's cells or quotes.") from error
    cells.index += layout.lines_above + 1
    return cells, layout


def read_spellings(path: Path, columns: list[int]) -> pd.DataFrame:
    """Those columns as they are written. In `read_cells`, 007, 1.50, TRUE and NA are not."""
    with open_table(path) as (file, layout):
        options = layout.csv_options
        options["na_values"] = {
            n: options["na_values"] for n in options["names"] if n not in columns
        }
        cells: pd.DataFrame = pd.read_csv(file, dtype=dict.fromkeys(columns, object), **options)
    cells.index += layout.lines_above + 1
    return cells[columns]


@contextmanager
def open_table(path: Path) -> Iterator[tuple[io.TextIOBase, Layout]]:
    """The file as text, at its first row of data."""
    with _open(path) as file:
        layout = find_layout(_first_lines(file))
        for _ in range(layout.lines_above):
            file.readline()
        yield file, layout


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"it holds {size / 1e6:,.0f} MB, and the limit is {MAX_BYTES / 1e6:,.0f} MB. "
            "Split it by time or by sensor."
        )


def _open(path: Path) -> io.TextIOBase:
    if path.suffix.lower() not in _WORKBOOKS:
        with path.open("rb") as file:
            found = chardet.detect(file.read(_SAMPLE_CHARACTERS), include_encodings=_ENCODINGS)
        return path.open(encoding=found["encoding"], errors="replace")
    try:
        with CalamineWorkbook.from_filelike(_unpacked(path)) as workbook:
            sheets = [
                workbook.get_sheet_by_name(name, load_merged_cells=False)
                for name in workbook.sheet_names
            ]
            rows = max(sheets, key=lambda sheet: sheet.height).to_python(skip_empty_area=False)
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise InputError(f"it is no readable workbook ({error}). Save it again.") from error
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
        [_spell(cell) for cell in row] for row in rows
    )
    text.seek(0)
    return text


def _unpacked(path: Path) -> io.BytesIO:
    """Some loggers' software writes a zip whose headers disagree, which calamine refuses."""
    if not zipfile.is_zipfile(path):
        return io.BytesIO(path.read_bytes())
    unpacked = io.BytesIO()
    with zipfile.ZipFile(path) as archive, zipfile.ZipFile(unpacked, "w") as copy:
        _check_size(sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            copy.writestr(name, archive.read(name))
    unpacked.seek(0)
    return unpacked


def _spell(cell: object) -> object:
    """Workbooks store mote 7 as 7.0, and may break a heading over lines."""
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    return " ".join(cell.split()) if isinstance(cell, str) else cell


def _first_lines(file: io.TextIOBase) -> list[str]:
    sample = file.read(_SAMPLE_CHARACTERS)
    file.seek(0)
    is_cut = len(sample) == _SAMPLE_CHARACTERS
    sample = sample.replace("\0 ", " ")  # As HOBOware writes in a rain gauge's name
    sample = re.sub("\0{8,}", "", sample)  # As a memory card is left when its power fails
    if "\0" in sample:
        raise InputError("it is not UTF-8, UTF-16 or Windows text. Save it as CSV or as .xlsx.")
    if not sample.strip():
        raise InputError("it is empty. Export it again.")
    lines = sample.split("\n")
    if is_cut:
        lines.pop()
    return lines[:_SAMPLE_LINES]
