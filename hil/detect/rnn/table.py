"""Plays a table through the model: each column is a mote that hears the others."""

import warnings
from typing import Literal, NamedTuple, cast, get_args

import numpy as np
from numpy.typing import NDArray

from hil.detect.rnn.model import (
    DEFAULT_THRESHOLD,
    MAX_HEARD,
    READING_ABSENT,
    READING_FAILED,
    Verdict,
    check_settings,
)
from hil.detect.rnn.play import play
from hil.detect.rnn.reference.detector import Detector
from hil.errors import InputError
from hil.firmware.weights import Weights, or_shipped

Unit = Literal["celsius", "fahrenheit", "kelvin", "other"]
Words = NDArray[np.uint16]

FULL_SCALE = 16383
COLDEST = -39.6
TRACE_WIDTH = 57
# A mote distrusts the ends of its sensor's range, which mean nothing for another quantity.
_CLEAR_OF_THE_ENDS = (250, FULL_SCALE - 1000)
# The value that is 0 counts, and the counts to a degree.
_SCALES = {
    "celsius": (COLDEST, 100),
    "fahrenheit": (32 + 1.8 * COLDEST, 100 / 1.8),
    "kelvin": (273.15 + COLDEST, 100),
}


class Played(NamedTuple):
    """A table for each field of a Judgement, and the `traces` that `play` describes."""

    prediction: Words
    verdict: Words
    change: Words
    health: Words
    fault_type: Words
    traces: NDArray[np.int16]


def judge_table(
    values: NDArray[np.float64],
    train_rows: int,
    threshold: int = DEFAULT_THRESHOLD,
    *,
    unit: str = "celsius",
    weights: Weights | None = None,
) -> NDArray[np.int8]:
    """Judges a table as the motes would, each column being a mote that hears the others.

    Args:
        values: A row for each sample and a column for each sensor, with NaN for a missing reading.
        train_rows: The length of the learning phase.
        threshold: In hundredths of a degree Celsius.
        unit: celsius, fahrenheit or kelvin. With other, the training rows set the scale.
        weights: A lab's own, from `read_weights`, in place of the shipped ones.

    Returns:
        1 for a faulty reading, 0 for a good one and -1 for a missing one.

    Raises:
        InputError: The values are no table, or another argument is not as above.
    """
    values = np.asarray(values, float)
    if values.ndim != 2:
        raise InputError(
            f"The values have the shape {values.shape}. Give a row for each sample and a column "
            "for each sensor."
        )
    check_settings(train_rows, threshold)
    counts = to_counts(values, train_rows, unit_named(unit))
    verdicts = play_table(counts, train_rows, threshold, weights).verdict
    flags: NDArray[np.int8] = (verdicts == Verdict.FAULTY).astype(np.int8)
    flags[np.isnan(values)] = -1
    return flags


def unit_named(text: str) -> Unit:
    """From its name or its symbol, in any case."""
    for unit in get_args(Unit):
        if text.strip().lstrip("°").lower() in (unit, unit[0]):
            return cast(Unit, unit)
    raise InputError(f"The unit is {text!r}. Give {', '.join(_SCALES)} or other.")


def play_table(
    counts: NDArray[np.uint16],
    train_rows: int,
    threshold: int = DEFAULT_THRESHOLD,
    weights: Weights | None = None,
    *,
    heard: NDArray[np.intp] | None = None,
    lost: NDArray[np.uint8] | None = None,
    traced_rows: int = 0,
    guarded: bool = True,
) -> Played:
    """What the motes would say if every signal were strong, and no packet lost.

    Training gives its own `heard` and `lost`, which `play` describes, and goes without being
    `guarded`.
    """
    heard = closest_columns(counts[:train_rows]) if heard is None else heard
    sensors = len(heard)
    weights = or_shipped(weights)
    motes = [Detector(train_rows, threshold, weights, guarded=guarded) for _ in range(sensors)]
    judgements = np.zeros((5, *counts.shape), np.uint16)
    traces = np.empty((sensors, traced_rows, TRACE_WIDTH), np.int16)
    lost = np.broadcast_to(np.uint8(0), counts.shape) if lost is None else lost
    play(counts, heard, lost, motes, judgements, traces)
    prediction, verdict, change, health, fault_type = judgements[:, :, :sensors]
    return Played(prediction, verdict, change, health, fault_type, traces)


@np.errstate(over="ignore")
def to_counts(
    values: NDArray[np.float64], train_rows: int = 0, unit: Unit = "celsius"
) -> NDArray[np.uint16]:
    """Values as the SHT11 counts them. One that it could not give becomes a failed read."""
    if unit == "other":
        origin, per_unit = _scale(values[:train_rows])
        counts = np.rint((values - origin) * per_unit).clip(*_CLEAR_OF_THE_ENDS)
        counts[np.isinf(values)] = READING_FAILED
    else:
        origin, per_unit = _SCALES[unit]
        counts = np.rint((values - origin) * per_unit)
        counts[(counts < 0) | (counts > FULL_SCALE)] = READING_FAILED
    return np.asarray(np.nan_to_num(counts, copy=False, nan=READING_ABSENT), np.uint16)


def _scale(training: NDArray[np.float64]) -> tuple[float | NDArray[np.float64], float]:
    """For values of no known unit: the value that is 0 counts, and the counts to a unit."""
    training = np.where(np.isfinite(training), training, np.nan)
    if np.isnan(training).all():
        return _SCALES["celsius"]
    with warnings.catch_warnings(action="ignore"):  # of columns that have no reading yet
        low, middle, high = np.nanpercentile(training, [2, 50, 98], axis=0)
    size = max(-np.nanmin(low), np.nanmax(high))
    steps = np.abs(np.diff(training, axis=0))
    grain = np.quantile(steps[steps > 0], 0.1) if (steps > 0).any() else 0
    per_unit = 1000 / (max(np.nanmax(high - low), size / 20, 200 * grain) or 1)
    centres = np.nan_to_num(middle, nan=np.nanmedian(middle))
    return centres - FULL_SCALE // 2 / per_unit, per_unit


def closest_columns(training: NDArray[np.uint16]) -> NDArray[np.intp]:
    """For each column the others, or the seven whose difference from it has varied least."""
    sensors = training.shape[1]
    unlike = np.zeros((sensors, sensors))
    if sensors > MAX_HEARD + 1:
        rows = training[:: len(training) // 2000 + 1]
        present = (rows <= FULL_SCALE).astype(float)
        x = rows * present
        shared = present.T @ present
        sums, squares = x.T @ present, (x * x).T @ present
        mean = (sums - sums.T) / np.maximum(shared, 1)
        unlike = (squares + squares.T - 2 * x.T @ x) / np.maximum(shared, 1) - mean**2
        unlike[2 * shared <= shared.diagonal()[:, None]] += FULL_SCALE**2
    np.fill_diagonal(unlike, np.inf)
    return np.sort(np.argsort(unlike, kind="stable")[:, : min(sensors - 1, MAX_HEARD)])
