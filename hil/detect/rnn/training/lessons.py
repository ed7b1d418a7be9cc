"""Plays runs through the reference model, and cuts what its bank saw into labelled windows."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hil.detect.rnn.model import Change, Verdict
from hil.detect.rnn.table import FULL_SCALE, Played, play_table
from hil.detect.rnn.training.dice import Dice, Series
from hil.detect.rnn.training.faults import NAMES
from hil.detect.rnn.training.layers import INPUTS, ONE
from hil.detect.rnn.training.runs import WINDOW, Run
from hil.firmware.weights import Weights

SETTLING = 32
_OFFSET, _DRIFT, _GAIN, _SPIKE, _NOISE, _STUCK, _UNKNOWN = range(1, len(NAMES))

# What a wrong verdict costs, beside 2.5 for one missed reading of a lasting fault.
FALSE_ALARM, STILL_FLAGGED, MISSED_ONSET = 40, 16, 36
LET_GO, PLAIN_DRIFT = 12, 10
CROWDED = 0.4
"""Where every mote has faults, each counts for less, or the bank would come to expect them."""
BENCH = 4
"""An experiment's air is plain, so there a mistake counts for more."""


class Lessons(NamedTuple):
    """Each has a row for each window, and all but `memory` a column for each of its samples."""

    memory: NDArray[np.int16]
    inputs: NDArray[np.int16]
    judged: NDArray[np.bool_]
    cost: NDArray[np.float32]
    """Of a wrong verdict: positive for a faulty reading, and negative for a good one."""
    name: NDArray[np.int8]
    name_cost: NDArray[np.float32]


def lessons_from(dice: Dice, run: Run, weights: Weights) -> Lessons:
    """Most windows teach little. Few of those are kept, and they count for the rest."""
    motes = run.counts.shape[1]
    played = play_run(run, weights, guarded=False)  # or the rules would hide the bank's mistakes
    judged = (run.counts <= FULL_SCALE)[run.learning :]
    cost = _verdict_costs(run, played) * judged
    name, name_cost = _names(run, played, cost)
    if run.crowded:
        rarity = np.where(run.kinds[run.learning :] > 0, CROWDED, 1)
        cost, name_cost = cost * rarity, name_cost * rarity

    def windows(table: NDArray[Any]) -> NDArray[Any]:
        return table.T.reshape(-1, WINDOW)

    scores = played.traces[:, 1:, -1].T / ONE
    loss = np.abs(cost) * np.logaddexp(0, -np.sign(cost) * scores) + 0.1 * name_cost * judged
    odds = np.clip(np.sqrt(windows(loss).sum(axis=1) / 100), 0.06, 1)
    kept = np.flatnonzero(dice.random(len(odds)) < odds)
    mote, first = kept // (len(odds) // motes), kept % (len(odds) // motes) * WINDOW
    worth = (1 / odds[kept, None]).astype(np.float32)
    return Lessons(
        played.traces[mote, first, INPUTS:-1],
        played.traces[mote[:, None], first[:, None] + np.arange(1, WINDOW + 1), :INPUTS],
        windows(judged)[kept].astype(bool),
        windows(cost)[kept].astype(np.float32) * worth,
        windows(name)[kept].astype(np.int8),
        windows(name_cost * judged)[kept].astype(np.float32) * worth,
    )


def play_run(run: Run, weights: Weights, guarded: bool) -> Played:
    """The traces begin at the last sample of the learning phase."""
    return play_table(
        np.hstack([run.counts, run.unspoilt]),
        *(run.learning, run.threshold, weights),
        heard=run.heard,
        lost=run.lost,
        traced_rows=len(run.counts) - run.learning + 1,
        guarded=guarded,
    )


def when_raised(change: NDArray[np.uint16]) -> NDArray[np.intp]:
    """For each sample, the row of its mote's latest alarm."""
    return np.maximum.accumulate(np.arange(len(change))[:, None] * (change == Change.RAISED))


def _verdict_costs(run: Run, played: Played) -> Series:
    size, kinds, ages = np.abs(run.errors), run.kinds, run.ages
    flagged = _before(played.verdict == Verdict.FAULTY)
    # The threshold says what a fault is. Near it, either verdict will do.
    faulty, good = size > 1, size < np.where(kinds == _DRIFT, 0.7, 0.95)
    faulty |= (kinds == _NOISE) & (ages > 1) | (kinds == _STUCK) & (ages > 8)
    good &= ~faulty & ~run.ahead
    good &= ~((kinds == _NOISE) & (flagged | (size > 0.5)))
    good &= ~((kinds == _UNKNOWN) & flagged & (size > 0.5))
    # With nobody to ask, a lasting step may as well be the air, and is accepted in time.
    ever_heard = np.bitwise_or.reduce(~run.lost) & (1 << run.counts.shape[1] - 1) - 1
    neighbours = np.bitwise_count(ever_heard)
    alone = neighbours == 0
    accepted = alone & np.isin(kinds, (_OFFSET, _DRIFT, _GAIN)) & (size < 0.5 + ages / 12)
    accepted &= (size < 16) & (ages > 8)
    # So may a gentle drift, and also before the motes have had time to learn how they differ.
    leap = np.abs(run.errors - _before(run.errors))
    gentle = (kinds == _DRIFT) & (leap < 0.5) & ~flagged
    accepted |= gentle & (alone | (np.arange(len(size))[:, None] < SETTLING))
    faulty, good = faulty & ~accepted, good | accepted

    roughness, wander = _honest_differences(run)
    # Inside the threshold, noise and sticking do little harm, so the bank may wait to be sure.
    patience = np.minimum((ages / 24) ** 2 + 0.1 * roughness**2, 3)
    missed = np.where(flagged | (size > 1) | (kinds < _NOISE), 2.5, patience)
    # Past what honest differences could give, the threshold means what it says.
    drifted = np.where(
        (size > 2 * wander) & (neighbours > 2), PLAIN_DRIFT, np.clip(size - 1, 0.3, 3)
    )
    missed = np.where(kinds == _DRIFT, drifted, missed)
    # An offset that is let go is seldom caught again, and noise should be flagged without a break.
    missed[flagged & np.isin(kinds, (_OFFSET, _NOISE))] = LET_GO
    onset = ~_before(faulty) | (kinds == _DRIFT) & ~flagged
    missed[(leap > 0.5) & (size > 1) & onset] = MISSED_ONSET
    wronged = np.where(flagged, STILL_FLAGGED, FALSE_ALARM) / (1 + roughness)
    # With few to ask, the wrong mote is easily blamed.
    wronged *= np.select([neighbours == 1, neighbours == 2], [2 if run.on_bench else 8, 1.5], 1)
    wronged *= np.where((size > 0.4) & ~alone, 0.2, 1)
    wronged[_before(faulty & (kinds != _NOISE)) & (size == 0)] = MISSED_ONSET
    cost = (faulty * missed - good * wronged) * (BENCH if run.on_bench else 1)
    return np.asarray(cost[run.learning :])


def _honest_differences(run: Run) -> tuple[float, Series]:
    """How roughly sound sensors part in one step, and how far each strays, in thresholds.

    Where they are rough, a bank that raised no false alarm would miss half of the faults. Where
    they are smooth, a false alarm lasts.
    """
    read = np.where(run.unspoilt <= FULL_SCALE, run.unspoilt / run.threshold, np.nan)
    apart = read - np.roll(read, 1, axis=1)
    partings = np.nan_to_num(np.abs(np.diff(apart, axis=0))).clip(0, 1).mean()
    wander = (np.fmax.reduce(apart) - np.fmin.reduce(apart)) / 2
    return 1 if run.on_bench else min(30 * float(partings), 5), wander


def _names(run: Run, played: Played, cost: Series) -> tuple[NDArray[np.int8], Series]:
    """While an alarm is open, it should get the name of whatever raised it."""
    change, kinds = played.change[run.learning :], run.kinds[run.learning :]
    kinds = np.where((cost > 0) | (kinds == _DRIFT) | (kinds >= _NOISE), kinds, 0)
    is_open = (played.health[run.learning :] == 1) | np.isin(
        change, (Change.CONFIRMED, Change.WITHDRAWN)
    )
    name = np.where(is_open, np.take_along_axis(kinds, when_raised(change), axis=0), kinds)
    name_cost = np.where(is_open, np.where(change == Change.CONFIRMED, 40, 3), 0.05 * (kinds > 0))
    name_cost *= np.where(run.ahead.any() & (name == 0), 3, 1)
    return name, name_cost * (BENCH if run.on_bench else 1)


def _before(table: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([table[:1], table[:-1]])
