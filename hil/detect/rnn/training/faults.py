"""The faults that the bank is shown."""

import numpy as np

from hil.detect.rnn.training.dice import Dice, Series

NAMES = ("none", "offset", "drift", "gain", "spike", "noise", "stuck", "unknown")
"""The bank's outputs."""
ODDS = {
    "offset": 20,
    "drift": 27,
    "gain": 7,
    "spike": 13,
    "noise": 12,
    "stuck": 14,
    "unknown": 5,
    "dropout": 2,
}


def fault_errors(dice: Dice, kind: str, true: Series, quick: bool) -> Series:
    """What a fault adds to each of these readings, in degrees. A failed read is infinite."""
    rows, sign = len(true), dice.sign()
    samples = np.arange(1, rows + 1)
    size = sign * (dice.scale(1.2, 6) if dice.chance(0.7) else dice.scale(0.4, 40))
    match kind:
        case "offset":
            if rows < 60 or dice.chance(0.9):
                return np.full(rows, size)
            # A knock, a wetting or a patch of sun starts like an offset, and must be let go.
            holds = dice.count(10, 600) if dice.chance(0.3) else 0
            return np.asarray(size * np.exp(-(samples - holds).clip(0) / dice.scale(15, 150)))
        case "drift":
            rate = dice.scale(max(0.004, 2 / rows), max(2.5, 4 / rows))
            rate = dice.scale(0.01, 0.3) if rows > 100 and dice.chance(0.5) else rate
            rate = dice.scale(0.7, 1.6) if quick and dice.chance(0.4) else rate
            furthest = dice.scale(2.5, 12) if rate < 0.3 else dice.scale(6, 100)
            return np.asarray(sign * np.minimum(rate * samples, furthest))
        case "gain":
            return sign * dice.scale(0.07, 0.6) * true
        case "spike":
            regular = samples % dice.count(9, 60) == 1
            at = regular if dice.chance(0.5) else dice.random(rows) < dice.scale(0.01, 0.1)
            sizes = dice.spread(rows, 0.4) * dice.choice([-1, 1], rows) if dice.chance(0.5) else 1
            return np.asarray((at | (samples == 1)) * size * sizes)
        case "noise":
            return dice.normal(0, dice.scale(0.17, 2.5 if dice.chance(0.8) else 10), rows)
        case "stuck":
            held = true[np.isfinite(true).argmax()]
            return np.asarray(held + dice.chance(0.25) * sign * dice.scale(1.2, 40) - true)
        case "dropout":
            return np.full(rows, np.inf)
    return sign * dice.scale(2.5, 12) * _strange_shape(dice, rows)


def _strange_shape(dice: Dice, rows: int) -> Series:
    """None of the named kinds, so that the bank learns to say that it does not know."""
    samples = np.arange(rows)
    match dice.pick({0: 3, 1: 2, 2: 4, 3: 2}):
        case 0:
            return np.asarray(dice.uniform(0.6, 0.93) ** samples)
        case 1:
            waves: Series = np.cos(samples * dice.uniform(0.3, 1.2))
            return waves * dice.uniform(0.85, 1) ** samples
        case 2:
            period = dice.integers(2, 7)
            return np.where(samples % period < dice.integers(1, period), 1, dice.uniform(-1, 0.4))
    corners = dice.uniform(0.3, 1.5, rows) * np.where(dice.random(rows) < 0.2, -1, 1)
    return np.repeat(corners, dice.integers(2, 5))[:rows]


def dying_batteries(dice: Dice, rows: int, motes: int) -> Series:
    """Errors for several motes, which creep off one after another and then run away."""
    creep = dice.scale(rows / 30, rows / 2)
    starts = dice.uniform(0, dice.scale(0.001, 0.6) * rows, motes)
    since = (np.arange(rows)[:, None] - starts).clip(0)
    errors = dice.scale(1, 12) * (since / creep) ** dice.uniform(1, 2)
    errors += dice.scale(0.02, 2) * dice.spread(motes, 0.3) * (since - creep).clip(0)
    errors[:, dice.permutation(motes)[: dice.integers(1, 2 * motes // 3 + 1)]] = 0
    return np.asarray(errors if dice.chance(0.8) else -errors)
