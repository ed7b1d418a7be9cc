"""Scores a detector on healthy readings, by putting faults of a fixed recipe into them."""

import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hil.detect.rnn.model import FAULT_TYPES, Change, Verdict
from hil.detect.rnn.table import COLDEST, Played, closest_columns, to_counts
from hil.detect.rnn.training.dice import Dice, Series

Player = Callable[[NDArray[np.uint16], int], Played]
"""As `play_table`: from counts and the length of the learning phase."""

LASTS, APART = 300, 400
LEAST_JUDGED = LASTS + 50
RECIPE = {
    "offset": (2, 3, 5),
    "drift": (0.02, 0.05, 0.2),
    "spike": (2, 4, 10),
    "noise": (0.5, 1, 2),
    "stuck": (0, 0, 0),
    "gain": (0.1, 0.2, 0.4),
}
FLAGGED_KINDS = tuple(kind for kind in RECIPE if kind != "gain")
"""A wrong gain is there only to be named, since near 0 °C it changes nothing."""
STILL_AIR = 0.25
"""Degrees. If the air moves less during an alarm, a gain's error moves as little as noise does."""


class Score(NamedTuple):
    """Shares, from 0 to 1."""

    missed: float
    """Of the faulty readings: the mean of `missed_by_kind`."""
    flagged: float
    """Of the readings, with no fault put in."""
    named: float
    """Of the faults that got a name. In still air, a gain may be named an offset."""
    missed_by_kind: dict[str, float]
    unnamed: float
    """Of all faults: those for which no alarm was confirmed."""
    named_but_for_gains: float


def score(play: Player, celsius: Series, learning: int, each: int = 48, seed: int = 0) -> Score:
    """With `each` faults of every kind after the `learning` rows, in one mote at a time."""
    dice, counts = Dice(seed), to_counts(celsius)
    verdicts = play(counts, learning).verdict[learning:]
    flagged = (verdicts == Verdict.FAULTY).sum() / max((verdicts != Verdict.NONE).sum(), 1)
    sized = [(kind, s * size) for kind in RECIPE for size in RECIPE[kind] for s in (1, -1)]
    waiting = [sized[n % len(sized)] for n in dice.permutation(each * len(RECIPE))]
    neighbours, outcomes = closest_columns(counts[:learning]), []
    spare = min(len(celsius) - learning - LASTS, LASTS + APART)
    for mote in itertools.cycle(range(celsius.shape[1])):
        if not waiting:
            break
        table = celsius[:, [mote, *neighbours[mote]]]
        first = learning + int(dice.integers(spare))
        starts = range(first, len(table) - LASTS + 1, LASTS + APART)
        faults = [(start, waiting.pop()) for start in starts if waiting]
        due = [_spoil(dice, table[at : at + LASTS, 0], *fault) for at, fault in faults]
        played = play(to_counts(table[: faults[-1][0] + LASTS]), learning)
        for (start, (kind, _)), must in zip(faults, due, strict=True):
            misses = (must & (played.verdict[start : start + LASTS, 0] != Verdict.FAULTY)).sum()
            named = _named_rightly(played, celsius[:, mote], start, kind)
            outcomes.append((kind, misses, must.sum(), named))
    found = pd.DataFrame(outcomes, columns=["kind", "misses", "due", "named"])
    totals = found.groupby("kind").sum().loc[list(FLAGGED_KINDS)]
    missed = totals.misses / totals.due
    by_kind = {kind: float(missed[kind]) for kind in FLAGGED_KINDS}
    return Score(
        missed=float(missed.mean()),
        flagged=float(flagged),
        named=float(found.named.mean()),
        missed_by_kind=by_kind,
        unnamed=float(found.named.isna().mean()),
        named_but_for_gains=float(found.named[found.kind != "gain"].mean()),
    )


def _named_rightly(played: Played, true: Series, start: int, kind: str) -> float:
    """1 or 0 for the first name that the first mote gives to the fault, or NaN if it gives none."""
    changes = played.change[: start + LASTS, 0]
    confirmations = start + np.flatnonzero(changes[start:] == Change.CONFIRMED)
    if not len(confirmations):
        return np.nan
    confirmed = confirmations[0]
    name = FAULT_TYPES[played.fault_type[confirmed, 0]]
    if (kind, name) != ("gain", "offset"):
        return float(name == kind)
    air = true[np.flatnonzero(changes[:confirmed] == Change.RAISED)[-1] : confirmed + 1]
    return float(np.nanmax(air) - np.nanmin(air) < STILL_AIR)


def _spoil(dice: Dice, readings: Series, kind: str, size: float) -> NDArray[np.bool_]:
    """Puts the fault in, and says which readings must be flagged."""
    samples, due = np.arange(LASTS), np.isfinite(readings)
    match kind:
        case "offset":
            readings += size
        case "drift":
            readings += (size * (samples + 1)).clip(-8, 8)
            due &= abs(size) * (samples + 1) >= 2
        case "spike":
            readings[::25] += size
            due &= samples % 25 == 0
        case "noise":
            readings += dice.normal(0, abs(size), LASTS)
        case "stuck":
            readings[due] = readings[due.argmax()]
        case "gain":
            readings *= 1 + size
    readings.clip(COLDEST, out=readings)
    return due
