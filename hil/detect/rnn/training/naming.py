"""Fits the bank's names again, to the moment at which an alarm is confirmed and gets its name.

The bank learns mostly from short experiments, and so expects the faults that they have most of.
Only the rows of its last layer that give names change here, so its scores stay as they were.
"""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from hil.detect.rnn.model import Change
from hil.detect.rnn.table import FULL_SCALE
from hil.detect.rnn.training.climates import Site
from hil.detect.rnn.training.dice import Dice, Series
from hil.detect.rnn.training.faults import NAMES
from hil.detect.rnn.training.layers import (
    CONSTANT,
    INPUTS,
    ONE,
    STEPS_IN_ONE,
    layers_of,
    whole,
)
from hil.detect.rnn.training.lessons import play_run, when_raised
from hil.detect.rnn.training.runs import Run, make_run
from hil.firmware.weights import Weights

REAL_SHARE = 0.3
"""Of the runs: more than in the other stages, since it is in real air that names go wrong."""
WORTH, UNKNOWN_WORTH = 5, 1
"""Of a fault's first alarm. The runs have many more unknown faults than a site has."""
REPEATED = 0.1
"""One fault may raise many more alarms, and must not outweigh the others."""
STILL = 0.2
"""In thresholds. In air that moves less, a gain is just like an offset, and is taught as one."""
KEPT_SHARE, KEPT_WORTH = 0.1, 0.4
"""Other samples should keep their old names, by which an alarm is raised or withdrawn."""
RESTRAINT = 20
"""The cost of a change, so that a few alarms change little."""


def with_better_names(dice: Dice, sites: Sequence[Site], weights: Weights, runs: int) -> Weights:
    """A multinomial regression from what the last layer sees, over that many fresh runs."""
    found = [_examples(dice, make_run(dice, sites, REAL_SHARE), weights) for _ in range(runs)]
    seen, wanted = (np.concatenate(parts) for parts in zip(*found, strict=True))
    names, worth = layers_of(weights)[2][1:], wanted.sum(axis=1, keepdims=True)
    # The units are much alike. The search is far quicker in a basis where they are not.
    sizes, axes = np.linalg.eigh((seen * worth).T @ seen)
    basis = axes / np.sqrt(sizes + RESTRAINT)
    before, turned = seen @ names.T, seen @ basis

    def loss(flat: Series) -> tuple[float, Series]:
        turn = flat.reshape(-1, len(NAMES))
        odds, change = log_softmax(before + turned @ turn, axis=1), basis @ turn
        slope = turned.T @ (np.exp(odds) * worth - wanted) + RESTRAINT * basis.T @ change
        return RESTRAINT * (change**2).sum() / 2 - (wanted * odds).sum(), slope.ravel()

    best = minimize(loss, np.zeros(names.size), jac=True, method="L-BFGS-B").x
    names += (basis @ best.reshape(-1, len(NAMES))).T
    names -= (names.max(axis=0) + names.min(axis=0)) / 2  # only the rows' differences count
    return weights[: -names.size] + whole([names.clip(-2, 127 / STEPS_IN_ONE)])


def _examples(dice: Dice, run: Run, weights: Weights) -> tuple[Series, Series]:
    """What the last layer saw at some samples, and what each name would be worth there."""
    played = play_run(run, weights, guarded=True)
    judged = slice(run.learning, None)
    change, true = played.change[judged], run.unspoilt[judged].astype(int)
    raised = when_raised(change)
    kinds = np.take_along_axis(run.kinds[judged], raised, axis=0)
    still = np.abs(true - np.take_along_axis(true, raised, axis=0)) < STILL * run.threshold
    kinds[still & (kinds == NAMES.index("gain"))] = NAMES.index("offset")
    taught = (change == Change.CONFIRMED) & (kinds > 0)
    latest = np.maximum.accumulate(np.where(taught, raised, -1))
    began = raised - np.take_along_axis(run.ages[judged], raised, axis=0)
    share = np.where(np.roll(latest, 1, axis=0) >= began, REPEATED, 1)
    suspect = (played.health[judged] == 1) | (change == Change.WITHDRAWN)
    doubted = (played.health[judged] == 0) & (played.traces[:, 1:, -1].T > 0)
    kept = (suspect | doubted) & (dice.random(change.shape) < KEPT_SHARE)
    rows, motes = np.nonzero((taught | kept) & (run.counts[judged] <= FULL_SCALE))

    first, _, last = layers_of(weights)
    earlier, now = (played.traces[motes, rows + n, :-1] / ONE for n in (0, 1))
    units = (np.hstack([now[:, :INPUTS], earlier[:, INPUTS:]]) @ first.T).clip(0, 8191 / ONE)
    seen = np.hstack([units, np.full((len(rows), 1), CONSTANT), now[:, INPUTS:]])
    worths = np.diag([UNKNOWN_WORTH if name == "unknown" else WORTH for name in NAMES])
    right = worths[kinds[rows, motes]]
    old = KEPT_WORTH * softmax(seen @ last[1:].T, axis=1)
    return seen, np.where(taught[rows, motes, None], right * share[rows, motes, None], old)
