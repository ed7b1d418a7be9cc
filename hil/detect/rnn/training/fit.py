"""The training loop: the newest weights judge fresh runs, and learn from a pool of recent ones."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hil.detect.rnn.training.climates import Site
from hil.detect.rnn.training.dice import Dice
from hil.detect.rnn.training.lessons import Lessons, lessons_from
from hil.detect.rnn.training.network import Learner, random_weights
from hil.detect.rnn.training.runs import make_run
from hil.firmware.weights import Weights

BATCH, ROUND_STEPS, REUSE, POOL_ROUNDS = 96, 50, 12, 80
FRESH_RATE, FURTHER_RATE = 0.004, 0.002
FURTHER_STEPS = 12_000
REAL_SHARE = 0.1
"""Of the runs. They are longer than most made-up ones, and give about half of the samples."""


def fit(
    sites: Sequence[Site],
    steps: int,
    seed: int,
    start: Weights | None = None,
    progress: Callable[[int, float], None] = lambda step, loss: None,
) -> Weights:
    """Improves `start`, or else random weights. `progress` is told the steps done and the loss."""
    dice = Dice(seed)
    weights = start or random_weights(dice)
    each_round = BATCH * ROUND_STEPS // REUSE
    rounds = -(-steps // ROUND_STEPS)
    head_start = min(rounds // 10 + 1, 6)
    first = _gather(dice, sites, weights, head_start * each_round)
    pool: list[NDArray[Any]] = [
        np.resize(part, (POOL_ROUNDS * each_round, *part.shape[1:])) for part in first
    ]
    learner = Learner(weights, first, steps, FURTHER_RATE if start else FRESH_RATE)
    for number in range(rounds):
        filled = min(head_start + number, POOL_ROUNDS) * each_round
        picks = dice.integers(filled, size=(min(ROUND_STEPS, steps - number * ROUND_STEPS), BATCH))
        losses = [learner.learn(Lessons(*(part[pick] for part in pool))) for pick in picks]
        place = (head_start + number) % POOL_ROUNDS * each_round
        for part, fresh in zip(pool, _gather(dice, sites, weights, each_round), strict=True):
            part[place : place + each_round] = fresh
        weights = learner.weights()
        progress(number * ROUND_STEPS + len(picks), float(np.mean(losses)))
    return weights


def _gather(dice: Dice, sites: Sequence[Site], weights: Weights, windows: int) -> Lessons:
    found: list[Lessons] = []
    while sum(len(lessons.cost) for lessons in found) < windows:
        found.append(lessons_from(dice, make_run(dice, sites, REAL_SHARE), weights))
    return Lessons(*(np.concatenate(parts)[:windows] for parts in zip(*found, strict=True)))
