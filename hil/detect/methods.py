"""Detectors by name, ours and users' own."""

import pkgutil
import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from hil.detect.classic import llse, noise, short
from hil.detect.columns import measurands_of
from hil.detect.event_aware import LEAST_TRAINING, event_aware
from hil.detect.motes import judged_by_motes
from hil.detect.protocol import Detector, Flags, Readings
from hil.detect.quantities import Measurand
from hil.detect.rnn import DEFAULT_THRESHOLD, Weights
from hil.errors import InputError

_LEAST_RNN_TRAINING = 4
_MONTH_S = 30 * 86_400


def rnn(
    readings: Readings, threshold: int = DEFAULT_THRESHOLD, weights: Weights | None = None
) -> Flags:
    readings.require_training("the RNN", _LEAST_RNN_TRAINING, of_each=False)
    return judged_by_motes(readings, threshold, weights)


METHODS: dict[str, Detector] = {
    "event-aware": event_aware,
    "rnn": rnn,
    "short": short,
    "noise": noise,
    "llse": llse,
}


def find_method(name: str) -> Detector:
    """One of `METHODS`, or a user's function as `file.py:function` or `module:function`."""
    if method := METHODS.get(name.lower().replace("_", "-")):
        return method
    source, _, function = name.rpartition(":")
    if not source:
        raise InputError(
            f"there is no method {name!r}. "
            f"Choose from {', '.join(METHODS)}, or give your own as file.py:function."
        )
    if source.endswith(".py"):
        if not Path(source).is_file():
            raise InputError(f"there is no file {source}. Check the path in {name!r}.")
        found = runpy.run_path(source).get(function)
    else:
        try:
            found = pkgutil.resolve_name(name)
        except (ImportError, AttributeError, ValueError) as error:
            raise InputError(f"cannot load {name}: {error}. Try file.py:function.") from error
    if not callable(found):
        raise InputError(f"{source} has no function {function!r}. Check the name.")
    detector: Detector = found
    return detector


def judge(detector: Detector, readings: Readings) -> Flags:
    """Runs a detector, which can neither change a reading nor flag a missing one."""
    values = readings.values.view()
    values.flags.writeable = False
    flags = np.asarray(detector(replace(readings, values=values)))
    if flags.shape != values.shape or flags.dtype != bool:
        raise InputError(
            f"the detector returned {flags.dtype} in the shape {flags.shape}. "
            f"Return True or False for each reading, in the shape {values.shape}."
        )
    return np.asarray(flags & np.isfinite(values))


def as_readings(
    table: pd.DataFrame, train_rows: int | None = None, measurands: tuple[Measurand, ...] = ()
) -> Readings:
    """From what `hil.tables.read_readings` gives. By default, the names say what is measured."""
    names, times, period = tuple(map(str, table)), table.index.to_numpy(), period_s(table.index)
    seconds = (times - times[0]) / np.timedelta64(1, "s") if period else None
    rows = default_train_rows(table) if train_rows is None else train_rows
    values = table.to_numpy(np.float64)
    return Readings(values, rows, period, names, measurands or measurands_of(table), seconds)


def default_train_rows(table: pd.DataFrame) -> int:
    """A month, or a third of the table if that is less. But enough to learn from."""
    period = period_s(table.index)
    rows = min(round(_MONTH_S / period) if period else len(table), len(table) // 3)
    counts = table.notna().cumsum().max(axis=1).to_numpy()
    enough = int(np.searchsorted(counts, LEAST_TRAINING)) + 1
    return max(rows, enough if enough <= len(table) else 1)


def period_s(times: "pd.Index[float] | pd.DatetimeIndex") -> float | None:
    if not isinstance(times, pd.DatetimeIndex):
        return None
    steps = np.diff(times.to_numpy()) / np.timedelta64(1, "s")
    return float(np.median(steps[steps > 0])) if steps.any() else None
