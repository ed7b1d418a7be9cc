"""One run to train on: a climate, as imperfect sensors and radios give it, with faults put in."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hil.detect.rnn.model import DEFAULT_THRESHOLD, READING_FAILED
from hil.detect.rnn.table import COLDEST, FULL_SCALE, closest_columns, to_counts
from hil.detect.rnn.training import climates
from hil.detect.rnn.training.climates import Site
from hil.detect.rnn.training.dice import Dice, Series
from hil.detect.rnn.training.faults import NAMES, ODDS, dying_batteries, fault_errors

WINDOW = 64
"""The samples over which the gradient is followed back. A run judges a whole number of them."""
TWO_DAYS_S = 2 * 86_400
_MOTES = {1: 7, 2: 12, 3: 10, 4: 14, 5: 8, 6: 6, 7: 6, 8: 42}
_GRAINS = {0.01: 64, 0.02: 5, 0.04: 5, 0.0625: 6, 0.1: 14, 0.25: 6, 0.5: 8}


class Run(NamedTuple):
    """Tables with a row for each sample and a column for each mote."""

    counts: NDArray[np.uint16]
    unspoilt: NDArray[np.uint16]
    heard: NDArray[np.intp]
    """For each mote, the columns that it hears, of `counts` and `unspoilt` side by side."""
    lost: NDArray[np.uint8]
    learning: int
    threshold: int
    on_bench: bool
    crowded: bool
    """Every mote has faults, and hears few of the others'. So one run holds many lessons."""
    errors: Series
    """How far each reading is from the truth, in thresholds."""
    kinds: NDArray[np.int8]
    """Which of NAMES each reading suffers from."""
    ages: NDArray[np.int32]
    """For how many samples it has."""
    ahead: NDArray[np.bool_]
    """Where an event has reached a mote before the others, and so looks like a fault."""


class _Air(NamedTuple):
    celsius: Series
    learning: int
    noisy: bool = True
    """It has yet to be given a sensor's noise."""
    on_bench: bool = False


def make_run(dice: Dice, sites: Sequence[Site], real_share: float) -> Run:
    site = sites[int(dice.integers(len(sites)))] if sites and dice.chance(real_share) else None
    motes = dice.pick(_MOTES)
    air, learning, noisy, on_bench = _real(dice, site, motes) if site else _made_up(dice, motes)
    judged = len(air) - learning
    ahead = np.zeros(air.shape, bool)
    if eventful := air.shape[1] > 1 and dice.chance(0.35 if on_bench else 0.1):
        change, early = climates.event(
            dice, len(air), air.shape[1], learning + dice.count(2, judged - 12)
        )
        air, ahead = air + change, early > 0
    if dice.chance(0.2):
        air = 40 - air
    true = _as_read(dice, air, noisy, on_bench)
    crowded = not eventful and dice.chance(0.35 if on_bench else 0.6)
    errors, kinds, ages = _faults(dice, true, learning, on_bench, crowded)

    # Everything grows with the threshold, about the middle of the sensor's range.
    threshold = dice.count(25, 500) if dice.chance(0.15) else DEFAULT_THRESHOLD
    stretch = threshold / DEFAULT_THRESHOLD
    counts, unspoilt = (
        to_counts((20 + (read - 20) * stretch).clip(COLDEST, COLDEST + FULL_SCALE / 100))
        for read in (true + errors, true)
    )
    counts[np.isinf(errors)] = READING_FAILED
    errors = np.nan_to_num(errors, posinf=0) * 100 / DEFAULT_THRESHOLD
    heard = closest_columns(counts)
    heard += len(heard) * (dice.random(heard.shape) < 0.95 * crowded)
    lost = _losses(dice, counts, out_of_range=not eventful and dice.chance(0.4))
    settings = learning, threshold, on_bench, crowded
    return Run(counts, unspoilt, heard, lost, *settings, errors, kinds, ages, ahead)


def _period_s(dice: Dice) -> float:
    return dice.scale(25, 400) if dice.chance(0.6) else dice.scale(200, 1800)


def _lengths(dice: Dice, period_s: float) -> tuple[int, int]:
    """Of the learning phase, and of the whole run."""
    longest = int(np.clip(TWO_DAYS_S / period_s, 24, 5760))
    learning = longest if dice.chance(0.5) else dice.count(6, longest)
    return learning, learning + WINDOW * dice.count(8, 30) * (3 if dice.chance(0.15) else 1)


def _real(dice: Dice, site: Site, motes: int) -> _Air:
    period_s = site.period_s if dice.chance(0.6) else _period_s(dice)
    learning, rows = _lengths(dice, period_s)
    if period_s == site.period_s and dice.chance(0.4):  # just as its motes met it
        learning = min(learning // dice.pick({1: 2, 2: 1}), len(site.celsius) // 3)
        windows = min((len(site.celsius) - learning) // WINDOW, dice.count(30, 100))
        columns = dice.permutation(site.celsius.shape[1])[:motes]
        return _Air(site.celsius[: learning + WINDOW * windows, columns], learning, noisy=False)
    air = climates.retold(dice, site, rows, motes, period_s)
    return _Air(air, learning, noisy=period_s < site.period_s)


def _made_up(dice: Dice, motes: int) -> _Air:
    if dice.chance(0.88):
        learning = 9 if dice.chance(0.5) else dice.count(3, 300)
        rows = learning + WINDOW * dice.pick({1: 12, 2: 3, 6: 1.5, 16: 0.3})
        return _Air(climates.bench(dice, rows, motes), learning, on_bench=True)
    if dice.chance(0.1):
        period_s = dice.scale(900, 3600)
        learning = int(TWO_DAYS_S / period_s)
        air = climates.sheltered(dice, learning + WINDOW * dice.count(20, 120), motes, period_s)
        return _Air(air, learning, noisy=dice.chance(0.3))
    period_s = _period_s(dice)
    learning, rows = _lengths(dice, period_s)
    climate = climates.outdoors if dice.chance(0.6) else climates.indoors
    return _Air(climate(dice, rows, motes, period_s), learning)


def _as_read(dice: Dice, air: Series, noisy: bool, on_bench: bool) -> Series:
    rows, motes = air.shape
    read = air + np.round(dice.normal(0, 1, motes), 2)
    if noisy:
        noise = dice.scale(0.004, 0.04) * dice.chance(0.97) * dice.spread(motes, 0.2)
        read += noise * dice.standard_normal(air.shape)
    grain = dice.pick(_GRAINS) if dice.chance(0.3 if on_bench or not noisy else 1) else 0.01
    read = np.round(read / grain) * grain
    if dice.chance(0.05):  # air so still that nothing moves
        start = dice.integers(rows)
        read[start : start + dice.count(20, 1000)] = read[start]
    if dice.chance(0.4):
        gaps = dice.random(air.shape) < dice.scale(0.005, 0.25) * dice.spread(motes, 0.5)
        if not on_bench and dice.chance(0.3):  # a logger that repeats itself instead
            latest = np.maximum.accumulate(np.arange(rows)[:, None] * ~gaps)
            read = np.take_along_axis(read, latest, axis=0)
        else:
            read[gaps] = np.nan
    for _ in range(dice.poisson(0.25 if on_bench else 1)):
        start, who = dice.integers(rows), dice.random(motes) < dice.scale(0.1, 1.5)
        read[start : start + dice.count(3, rows // 3), who] = np.nan
    return np.asarray(read)


def _faults(
    dice: Dice, true: Series, learning: int, on_bench: bool, crowded: bool
) -> tuple[Series, NDArray[np.int8], NDArray[np.int32]]:
    rows, motes = true.shape
    errors = np.zeros(true.shape)
    kinds, ages = np.zeros(true.shape, np.int8), np.zeros(true.shape, np.int32)
    if motes > 2 and rows - learning > 300 and not crowded and dice.chance(0.2):
        errors[learning:] = dying_batteries(dice, rows - learning, motes)
        errors[learning + int((rows - learning) * dice.uniform(0.8, 1.5)) :] = 0
        kinds[errors != 0] = NAMES.index("drift")
        return errors, kinds, (errors != 0).cumsum(axis=0, dtype=np.int32)
    short = on_bench and rows - learning < 400
    spoilt = motes if crowded else dice.integers(int(dice.chance(0.4)), (motes + 3) // 2)
    for mote in dice.permutation(motes)[:spoilt]:
        start = learning + (dice.count(2, 40) if short else dice.count(10, 700))
        while start < rows:
            kind = dice.pick(ODDS | {"gain": 18, "unknown": 26} if short else ODDS)
            length = dice.count(8, 150) if short else dice.count(100, 600)
            length = dice.pick({dice.count(2, 100): 1.5, dice.count(600, 6000): 1.5} | {length: 8})
            length = min(length, 40) if kind in ("unknown", "dropout") else length
            spell = slice(start, start + length)
            errors[spell, mote] = fault_errors(dice, kind, true[spell, mote], quick=short)
            kinds[spell, mote] = NAMES.index(kind) if kind in NAMES else 0
            ages[spell, mote] = np.arange(len(ages[spell]))
            start += length + (dice.count(18, 100) if short else dice.count(150, 900))
    if learning > 100 and dice.chance(0.08):
        errors[:learning] = (dice.random((learning, motes)) < 0.01) * dice.normal(0, 15)
    return errors, kinds, ages


def _losses(dice: Dice, counts: NDArray[np.uint16], out_of_range: bool) -> NDArray[np.uint8]:
    """A bit for each packet that a mote does not hear."""
    lost = np.zeros(counts.shape, np.uint8)
    if dice.chance(0.3):
        lost |= 255
        for _ in range(dice.integers(2, 6)):
            lost &= dice.integers(256, size=counts.shape, dtype=np.uint8)
    if out_of_range:
        for _ in range(dice.integers(1, 3)):
            lost |= dice.integers(256, size=counts.shape[1], dtype=np.uint8)
    return lost
