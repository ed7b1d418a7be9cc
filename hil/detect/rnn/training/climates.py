"""Air temperatures to train on, in degrees Celsius: made up, or a real site's made to vary."""

from typing import NamedTuple

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.special import expit

from hil.detect.rnn.training.dice import Dice, Series, each_lagged, lagged

HOUR_S = 3600


class Site(NamedTuple):
    """Healthy readings in degrees Celsius, with NaN for a missing one."""

    celsius: Series
    period_s: float


def outdoors(dice: Dice, rows: int, motes: int, period_s: float) -> Series:
    """Weather that all share, with sun, cold air and gusts that differ from place to place."""
    hour = HOUR_S / period_s
    day = 2 * np.pi * (np.arange(rows)[:, None] / hour / 24 + dice.random())
    clear = 2 * dice.wander(rows, 1, 30 * hour) + dice.normal(0.5, 1)
    clouds = dice.uniform(0.5, 2.5) * dice.wander(rows, 1, dice.scale(0.1, 1) * hour)
    sun = np.maximum(np.sin(day) + dice.uniform(-0.3, 0.3), 0) * expit(clear + clouds)
    calm = expit(clear + 2 * dice.swell(rows, 1, 3 * hour)) * expit(-6 * np.sin(day))

    air: Series = dice.uniform(3, 14) * lagged(sun, dice.uniform(0.7, 3) * hour)
    air += dice.uniform(1, 4) * (dice.swell(rows, 1, 50 * hour) - lagged(calm, 2 * hour))
    air += dice.scale(0.1, 0.7) * dice.wander(rows, 1, hour)
    air = each_lagged(air, dice.scale(0.02, 0.25) * hour * dice.spread(motes, 0.5))
    for _ in range(dice.poisson(rows / hour / 60)):
        arrival = dice.uniform(0, rows) + dice.normal(0, dice.scale(0.02, 0.3) * hour, motes)
        since = (np.arange(rows)[:, None] - arrival) / hour
        front = expit(since / dice.scale(0.05, 3)) * np.exp(-since.clip(0) / dice.scale(3, 200))
        air += dice.normal(-2, 5) * front * dice.spread(motes, 0.1)

    unlike = dice.scale(0.25, 2)
    air *= dice.spread(motes, 0.06 * unlike)
    shade = expit(dice.scale(1, 10) * (np.sin(day + dice.normal(0, 1, motes)) - 0.3))
    heated = lagged(sun * shade, dice.scale(0.05, 0.5) * hour) * dice.spread(motes, 0.6)
    air += unlike * dice.scale(0.5, 3) * heated
    air += unlike * lagged(calm, hour / 2) * dice.normal(0, dice.scale(0.3, 1.5), motes)
    winds = dice.swell(rows, 2, dice.scale(1, 12) * hour)
    air += unlike * winds @ dice.normal(0, dice.scale(0.1, 0.5), (2, motes))
    air += unlike * dice.scale(0.08, 0.35) * dice.wander(rows, motes, dice.scale(0.5, 8) * hour)
    stir = dice.uniform(0.2, 0.8) + 1.5 * sun + dice.uniform(0, 1) * calm
    air += dice.uniform(-5, 20) + dice.scale(0.05, 0.5) * stir * gusts(dice, air, hour)
    return air


def gusts(dice: Dice, air: Series, hour: float) -> Series:
    """Turbulence with a deviation of about 1, partly shared, that comes and goes."""
    rows, motes = air.shape
    span, shared = dice.scale(0.03, 0.3) * hour, dice.uniform(0, 0.7)
    eddies = dice.wander(rows, motes + 1, span)
    eddies = shared * eddies[:, :1] + (1 - shared**2) ** 0.5 * eddies[:, 1:]
    spells = dice.wander(rows, motes + 1, dice.scale(0.3, 3) * hour)
    eddies *= np.exp(dice.uniform(0.1, 0.45) * (spells[:, :1] + 0.7 * spells[:, 1:]))
    return lagged(eddies, dice.scale(0.002, 0.04) * hour) * dice.spread(motes, 0.25)


def indoors(dice: Dice, rows: int, motes: int, period_s: float) -> Series:
    """Rooms with heating on a clock, thermostats, sunny windows and people."""
    hour = HOUR_S / period_s
    days = np.arange(rows)[:, None] / hour / 24 + dice.random()
    unlike, today = dice.scale(0.15, 1.5), days.astype(int)

    def daily(columns: int, odds: float) -> Series:
        shape = (today.max() + 1, columns)
        each_day = dice.uniform(0.4, 1.3, shape) * (dice.random(shape) < odds)
        return np.asarray(each_day[today[:, 0]])

    heating = daily(1, 0.8) * (days % 1 < dice.uniform(0.3, 0.6))
    spans = dice.scale(0.1, 2) * hour * dice.spread(motes, 0.5 * unlike)
    heating = each_lagged(heating, spans) + lagged(heating, 5 * hour)
    air = dice.scale(0.3, 4) * heating * dice.spread(motes, 0.2 * unlike)
    air += dice.scale(0.3, 2) * dice.swell(rows, 1, 30 * hour) * dice.spread(motes, 0.25 * unlike)
    window = np.abs(days % 1 - dice.uniform(0.1, 0.5) - dice.normal(0, 0.04, motes))
    sunny = dice.random(motes) < dice.uniform(0, 0.6)
    sun = daily(1, 0.7) * np.maximum(1 - window / dice.scale(0.03, 0.25), 0)
    sun *= expit(2 + 2 * dice.wander(rows, 1, 0.4 * hour))
    air += 2 * unlike * sunny * dice.spread(motes, 0.5) * lagged(sun, dice.scale(0.05, 0.5) * hour)
    rooms = dice.integers(dice.integers(1, motes + 1), size=motes)
    people = (dice.wander(rows, motes, 2 * hour) > dice.uniform(0.5, 2)) * (days % 1 < 0.5)
    air += unlike * dice.scale(0.2, 1.5) * lagged(people.astype(float), hour / 2)[:, rooms]
    if dice.chance(0.3):
        cycles = np.sin(days * 150 / dice.scale(0.3, 2) * dice.spread(motes, 0.2)) > 0
        air += (
            dice.scale(0.1, 1.5)
            * lagged(cycles.astype(float), dice.scale(0.05, 0.5) * hour)[:, rooms]
        )
    air += unlike * dice.scale(0.1, 0.5) * dice.swell(rows, motes, dice.scale(2, 30) * hour)
    if dice.chance(0.4):  # vents, which blow on some days and not on others
        vents = daily(motes, 0.5) * (dice.wander(rows, motes, 3 * hour) > 0.3) * heating
        vents = lagged(vents, dice.scale(0.1, 0.6) * hour)
        air += vents * dice.normal(0, unlike * dice.scale(0.7, 2.5), motes)
    stir = dice.uniform(0.1, 1) + heating / 2
    if dice.chance(0.5):  # a fan, which most of the motes feel
        fan = dice.wander(rows, 1, 3 * hour) > 1.2
        air += fan * dice.scale(0.03, 0.35) * dice.standard_normal(air.shape) * dice.random(motes)
    for _ in range(dice.poisson(rows / 700)):  # a draught, which is over too soon to be noise
        spell = air[dice.integers(rows) :][: dice.count(4, 40)]
        puffs = dice.standard_normal(spell.shape) * (dice.random(spell.shape) < dice.scale(0.2, 1))
        spell += dice.scale(0.05, 0.5) * dice.random(motes) ** 2 * puffs
    return air + dice.uniform(15, 25) + dice.scale(0.005, 0.1) * stir * gusts(dice, air, hour)


def sheltered(dice: Dice, rows: int, motes: int, period_s: float) -> Series:
    """Soil, water or a cellar: the weather comes late and damped, and the seasons part them."""
    hour = HOUR_S / period_s
    days = np.arange(rows)[:, None] / hour / 24 + dice.uniform(0, 365)
    air = dice.uniform(4, 12) * np.sin(2 * np.pi * days / 365)
    air += dice.uniform(1, 4) * dice.wander(rows, 1, dice.scale(40, 150) * hour)
    air += dice.uniform(1, 5) * np.sin(2 * np.pi * days)
    unlike = dice.scale(0.3, 1.5)
    air = air * dice.spread(motes, 0.1 * unlike)
    if dice.chance(0.7):  # frost holds each nearly still, until it thaws there
        frozen = np.quantile(air, dice.uniform(0.1, 0.6)) + dice.normal(0, unlike, motes)
        give = dice.scale(0.01, 0.15) * dice.spread(motes, 1).clip(0, 4)
        air = frozen + np.maximum(air - frozen, give * (air - frozen))
    air = each_lagged(air, dice.scale(3, 40) * hour * dice.spread(motes, 0.8))
    air += 0.4 * unlike * dice.swell(rows, motes, dice.scale(100, 1500) * hour)
    grain = dice.pick({0.01: 1, 0.0625: 1, 0.1: 2})
    return np.asarray(np.round((air + dice.uniform(3, 12)) / grain) * grain)


def bench(dice: Dice, rows: int, motes: int) -> Series:
    """An experiment of minutes: still or cycling air, in rooms that are warmed and cooled."""
    samples = np.arange(rows)[:, None]
    air = np.zeros((rows, motes)) + dice.uniform(15, 28)
    if dice.chance(0.45):
        span = dice.scale(4, 60)
        swing = min(dice.scale(0.4, 4), 0.4 * span) * np.sin(samples / span + dice.uniform(0, 7))
        air += swing * dice.spread(motes, dice.scale(0.002, 0.04))
    elif dice.chance(0.25):
        air += dice.scale(0.05, 1.5) * dice.swell(rows, 1, dice.scale(10, 50))
    for _ in range(dice.integers(4)):
        early = dice.chance(0.6)
        start = dice.integers(-5, 15) if early else dice.integers(rows)
        ramp = dice.sign() * (samples - start).clip(0, dice.count(10, 60))
        room = dice.random(motes) < dice.uniform(0.3, 0.9)
        if dice.chance(0.3):
            air += ramp * dice.scale(0.02, 0.5) * dice.spread(motes, 0.02)
        elif early:  # before the motes know one another, their air may part quickly
            air += ramp.clip(-20, 20) * dice.uniform(0.1, 0.4) * dice.uniform(0.15, 1, motes) * room
        elif room.sum() > 2:
            air += ramp * dice.uniform(0.3, 2.5) / max(np.ptp(ramp), 20) * room
    air = air[0] + (air - air[0]) / max(np.abs(np.diff(air, axis=0)).max() / 0.52, 1)
    return np.asarray(air + dice.scale(0.001, 0.01) * dice.standard_normal(air.shape).cumsum(0))


def event(dice: Dice, rows: int, motes: int, start: int) -> tuple[Series, Series]:
    """A sharp change that reaches all of the motes, or most, within a few samples.

    Also gives a 1 for each reading of a mote that it has reached, while it has yet to reach others.
    """
    lags = dice.integers(dice.pick({1: 1, 2: 1, 3: 1, 4: 3, 5: 1}), size=motes)
    lags[dice.integers(motes)] += dice.integers(3) * dice.chance(0.5)
    since = (np.arange(rows)[:, None] - start - lags).clip(0)
    ramp, settling = np.minimum(since / dice.count(1, 4), 1), 1 - dice.uniform(0.3, 0.8) ** since
    depths = dice.sign() * dice.scale(1.5, 7) * dice.spread(motes, dice.uniform(0.02, 0.25))
    if motes > 4 and dice.chance(0.25):
        depths[dice.permutation(motes)[: dice.integers(motes // 2 - 1) + 1]] = 0
    elif dice.chance(0.25):
        lags[:] = 0
        depths[dice.integers(motes)] *= dice.uniform(1.3, 2.3)
    ahead = (since > 0) & (since.min(axis=1, keepdims=True) == 0)
    return (ramp if dice.chance(0.65) else settling) * depths, 1.0 * ahead


def retold(dice: Dice, site: Site, rows: int, motes: int, period_s: float) -> Series:
    """A stretch of a real site at about that period, played forwards and back to fill the rows."""
    pace = period_s / site.period_s
    pace = min(round(pace), len(site.celsius) // 300 + 1) if pace > 0.7 else pace
    needed, cycle = int(rows * pace) + 2, 2 * len(site.celsius) - 2
    there = (dice.integers(max(len(site.celsius) - needed, cycle // 4)) + np.arange(needed)) % cycle
    columns = dice.permutation(site.celsius.shape[1])[:motes]
    air = site.celsius[:, columns][np.minimum(there, cycle - there)]
    missing, known = np.isnan(air), np.arange(needed)
    for column, gaps in zip(air.T, missing.T, strict=True):
        column[:] = 0 if gaps.all() else np.interp(known, known[~gaps], column[~gaps])
    times = np.arange(rows) * pace
    if pace >= 1:
        air = air[times.astype(int)]
    else:  # what happened between its samples is made up, as rough as they are
        bends = np.abs(np.diff(air, 2, axis=0, prepend=air[:1], append=air[-1:]))
        rough = lagged(bends.clip(0, 2), 4)[times.astype(int)]
        air = CubicSpline(known, air)(times)
        air += dice.scale(0.15, 0.6) * rough * gusts(dice, air, HOUR_S / period_s)
    if dice.chance(0.6) and not missing.all(axis=0).any():
        shared = air.mean(axis=1, keepdims=True)
        own = air - shared - (air - shared).mean(axis=0)
        factor = dice.scale(0.4, min(1 / (own.std() + 1e-9), 2.5) + 0.4)
        air = shared.mean() + (shared - shared.mean()) * dice.scale(0.6, 1.5) + own * factor
    return np.where(missing[times.astype(int)], np.nan, air)
