"""A lab's tables: the rows to train on, and the last ones, which are held out for a score."""

import functools
import warnings
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hil.detect.grouping import like_sensors
from hil.detect.motes import as_celsius
from hil.detect.protocol import Readings
from hil.detect.quantities import Measurand
from hil.detect.rnn.model import Verdict
from hil.detect.rnn.table import FULL_SCALE, play_table, to_counts
from hil.detect.rnn.training.climates import Site
from hil.detect.rnn.training.dice import Series
from hil.detect.rnn.training.runs import TWO_DAYS_S
from hil.detect.rnn.training.scoring import LEAST_JUDGED, Score, score
from hil.detect.screening import screen
from hil.errors import InputError
from hil.firmware.weights import Weights

LEAST_ROWS = LEAST_JUDGED + 150
_MOST_SCORED_ROWS, _MOST_LEARNT_ROWS = 10_000, 5760
_UNKNOWN_PERIOD_S = 60
_FURTHEST_FROM_THE_REST = 30
_SUSPECT_SHARE = 0.05


class Split(NamedTuple):
    training: Site
    scored: Series
    """The held-out rows, after `learning` earlier ones for the motes' learning phase."""
    learning: int
    names: tuple[str, ...]
    measurand: Measurand

    def score(self, weights: Weights) -> Score:
        return score(functools.partial(play_table, weights=weights), self.scored, self.learning)

    def suspects(self, weights: Weights) -> dict[str, float]:
        """The sensors that these weights often flag, each with the share of its readings."""
        celsius = np.concatenate([self.training.celsius, self.scored[self.learning :]])
        verdicts = play_table(to_counts(celsius), self.learning, weights=weights).verdict
        judged = np.maximum((verdicts != Verdict.NONE).sum(axis=0), 1)
        shares = zip(self.names, (verdicts == Verdict.FAULTY).sum(axis=0) / judged, strict=True)
        return {name: float(share) for name, share in shares if share > _SUSPECT_SHARE}


def split(name: str, readings: Readings) -> Split:
    """Holds out the last third, of the readings as `detect --method rnn` would give them."""
    values = np.where(screen(readings), np.nan, readings.values)
    _require_rows(name, values)
    live = np.flatnonzero(np.isfinite(values).any(axis=0)).tolist()
    sound = replace(readings, values=values).of(live)
    if len(groups := like_sensors(sound)) > 1:
        one, other = (sound.names[group[0]] for group in groups[:2])
        raise InputError(
            f"{name} has sensors of different kinds, such as {one!r} and {other!r}. "
            "Pick those of one kind with --columns."
        )
    if not np.isfinite(sound.training).any():
        raise InputError(f"{name} has no reading in its first rows. Cut those rows off.")
    celsius = as_celsius(sound)
    with warnings.catch_warnings(action="ignore"):  # of rows that have no reading
        middle = np.nanmedian(celsius, axis=1, keepdims=True)
    is_wild = np.abs(celsius - middle) > _FURTHEST_FROM_THE_REST
    celsius[is_wild | (to_counts(celsius) > FULL_SCALE)] = np.nan
    _require_rows(name, celsius)
    kept = np.flatnonzero(np.isfinite(celsius).any(axis=0))
    celsius = celsius[np.isfinite(celsius).any(axis=1)][:, kept]
    period = readings.period_s or _UNKNOWN_PERIOD_S
    first = len(celsius) - int(np.clip(len(celsius) // 3, LEAST_JUDGED, _MOST_SCORED_ROWS))
    learning = min(first, int(np.clip(TWO_DAYS_S / period, 24, _MOST_LEARNT_ROWS)))
    training, scored = Site(celsius[:first], period), celsius[first - learning :]
    names = tuple(sound.names[column] for column in kept)
    return Split(training, scored, learning, names, sound.measurand(0))


def _require_rows(name: str, values: Series) -> None:
    if (rows := np.isfinite(values).any(axis=1).sum()) < LEAST_ROWS:
        raise InputError(
            f"{name} has {rows:,} rows that a sensor could have read, and training needs "
            f"{LEAST_ROWS}. Give a longer table, or check its --unit."
        )
