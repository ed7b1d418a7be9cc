"""A table's own rows and columns, written as CSV with something else in place of the readings."""

import csv
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hil.files import replacing
from hil.tables._layout import Layout
from hil.tables._numbers import NUMBER

Cells = NDArray[np.object_]


def write_table(path: Path, layout: Layout, columns: Mapping[int, Cells]) -> None:
    """`columns` goes by the file's column numbers."""
    order = sorted(columns)
    with _draft(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        if layout.has_header:
            writer.writerow(_as_text(layout.names[n]) for n in order)
        writer.writerows(zip(*(columns[n] for n in order), strict=True))


def spell_numbers(values: NDArray[np.float64]) -> Cells:
    """With a decimal point, and as many digits as a file can have held. NaN is an empty cell."""
    codes, distinct = pd.factorize(values)
    return np.array([*(f"{value:.15g}" for value in distinct.tolist()), ""], object)[codes]


def spell_words(cells: "pd.Series[Any]") -> Cells:
    codes, distinct = pd.factorize(cells)
    return np.array([*map(_as_text, distinct.tolist()), ""], object)[codes]


@contextmanager
def _draft(path: Path) -> Iterator[Path]:
    """A file is written whole or not at all. A pipe or a device is written to as it is."""
    if path.exists() and not path.is_file():
        yield path
    else:
        with replacing(path.resolve()) as draft:
            yield draft


def _as_text(cell: str) -> str:
    """Keeps a spreadsheet from running a user's words as a formula."""
    is_formula = cell.startswith(("=", "+", "-", "@")) and not NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula and cell.strip("-") else cell
