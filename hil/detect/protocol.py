"""What a detector is: any function from `Readings` to a flag for each reading."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from hil.detect.quantities import UNSTATED, Measurand
from hil.errors import InputError

Values = NDArray[np.float64]
Flags = NDArray[np.bool_]
Causes = NDArray[np.uint8]
"""A `Cause` for each reading."""


@dataclass(frozen=True)
class Readings:
    """What a detector is given: a table of readings, and how many of its rows to learn from."""

    values: Values
    """Rows in time order, one column a sensor, NaN where a reading is missing."""
    train_rows: int
    """The rows to learn from come first. They may hold a few faults."""
    period_s: float | None = None
    """The usual time between rows, or None if the table has only sample numbers."""
    names: tuple[str, ...] = ()
    """The sensors' names, in the order of the columns."""
    measurands: tuple[Measurand, ...] = ()
    """Each sensor's quantity and unit, as far as they are known."""
    seconds: Values | None = None
    """Each row's time, from the first row's. None if the table has only sample numbers."""

    def __post_init__(self) -> None:
        if not 0 < self.train_rows <= len(self.values):
            raise InputError(
                f"--train-rows is {self.train_rows:,}, but the table has {len(self.values):,} "
                "rows. Give a number from 1 to that."
            )

    @property
    def training(self) -> Values:
        """The first `train_rows` rows of `values`."""
        return self.values[: self.train_rows]

    def measurand(self, column: int) -> Measurand:
        """The quantity and unit of the sensor in that column."""
        return self.measurands[column] if self.measurands else UNSTATED

    def of(self, columns: Sequence[int]) -> "Readings":
        """Just those sensors."""
        if list(columns) == list(range(self.values.shape[1])):
            return self
        return replace(
            self,
            values=self.values[:, columns],
            names=self.names and tuple(self.names[n] for n in columns),
            measurands=tuple(map(self.measurand, columns)),
        )

    def require_training(self, method: str, least: int, *, of_each: bool) -> None:
        """Of each sensor that has any reading, or else of one sensor at least."""
        counts = np.isfinite(self.training).sum(axis=0)
        short = (counts < least) & np.isfinite(self.values).any(axis=0)
        if counts.max() >= least and not (of_each and short.any()):
            return
        column = int(short.argmax() if counts.max() >= least else counts.argmax())
        name = repr(self.names[column]) if self.names else f"sensor {column + 1}"
        totals = np.isfinite(self.values).sum(axis=0)
        has = (
            f"{totals[column]} in all. Give a longer table"
            if totals.max() < least
            else f"{counts[column]} in the first {self.train_rows:,} rows. Raise --train-rows"
        )
        raise InputError(
            f"too little training data: {method} needs {least} readings, and {name} has {has}, "
            "or pick other sensors with --columns."
        )


class Detector(Protocol):
    """Any function that judges readings, such as one given to `--method` or `--detector`."""

    def __call__(self, readings: Readings, /) -> Flags:
        """True for each faulty reading, in the shape of `readings.values`."""
