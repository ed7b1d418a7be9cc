"""Real temperature tables with a label for each reading, for detect_temperature.py.

The real faults are model-labelled: their periods were seen in plots, and `real_labels` sorts the
readings within them. The other faults are injected.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from hil.detect.methods import period_s
from hil.tables import read_readings

UNSCORED, CLEAN, REAL = -1, 0, 1
KINDS = ("real", "spikes", "noise", "constant", "offset", "drift", "runaway")
"""A faulty reading's label is its kind's place here, from 1."""

SOURCES = {
    "Tiilikka": ["air_temperature/boreal_tiilikka"],
    "Bern": ["air_temperature/city_bern"],
    "Fraunhofer": ["air_temperature/flat_fraunhofer"],
    "Veneto": ["air_temperature/greenhouse_veneto1", "air_temperature/greenhouse_veneto2"],
    "Fenton": ["air_temperature/meadow_fenton_emu", "air_temperature/meadow_fenton_hobo"],
    "Bennett": ["air_temperature/mountain_bennett"],
    "SDH": ["air_temperature/office_sdh"],
    "Intel": ["intel_lab/temperatures"],
    "Library": ["ulb_tmote_library/temperatures"],
}
REAL_FAULTS = {
    "city_bern": [("log22", "2018-08-05", "2018-08-05")],
    "greenhouse_veneto1": [
        ("L2_ch1", "2021-11-05", "2021-11-18"),
        ("L2_ch1", "2022-03-25", "2022-04-01"),
        ("L2_ch1", "2022-05-19", "2022-05-24"),
        ("L1_ch4|L2_ch3", "2022-03-25", "2022-05-09"),
        ("L1_ch4", "2022-06-12", "2022-06-21"),
    ],
    "greenhouse_veneto2": [
        ("L1_ch2", "2021-11-13", "2021-11-18"),
        ("L1_ch2", "2022-03-02", "2022-03-05"),
        ("L2", "2021-12-21", "2021-12-31"),
        ("L2_ch1", "2022-03-05", None),
    ],
    "mountain_bennett": [("ben4", "2023-02-19", None)],
    "office_sdh": [("room419|room446", None, None)],
    "intel_lab": [("mote8", "2004-03-06 23:15", "2004-03-06 23:16")],
}
STUCK = {"city_bern": ("log4", "2018-08-08 07:10")}
_FAULTY_SHARE = 0.1
_LEAST_READINGS = 300
"""Fewer leave no room for the faults."""
_LEAST_ERROR = 2
"""In °C. A drift or a runaway is not scored until it is this far off."""


@dataclass(frozen=True)
class Case:
    source: str
    site: str
    trial: str
    table: pd.DataFrame
    labels: np.ndarray
    train_rows: int


def cases(folder, seed):
    for source, files in SOURCES.items():
        for file in files:
            site = file.removeprefix("air_temperature/").removesuffix("/temperatures")
            table = read_readings(folder / f"{file}.csv")
            yield from _trials(source, site, table, real_labels(site, table), seed)


def other_cases(folder, seed):
    """Of each CSV file in the folder. All of its own readings count as clean."""
    for path in sorted(folder.glob("*.csv")):
        table = read_readings(path)
        yield from _trials(path.stem, path.stem, table, np.full(table.shape, CLEAN), seed)


def _trials(source, site, table, labels, seed):
    """A site as it came, then with faults put in: whole, its sensors alone, and hourly."""
    yield _case(source, site, "as it came", table, labels)
    rng = np.random.default_rng([seed, *site.encode()])
    sound = table.where(labels == CLEAN)
    sound = sound.loc[:, sound.count() > 0.6 * table.count()]
    sound = sound.loc[:, sound.count() >= _LEAST_READINGS]
    if sound.shape[1] > 1:
        yield _case(source, site, "together", *with_faults(sound, rng))
    for name in rng.choice(sound.columns, 4, replace=sound.shape[1] < 4):
        yield _case(source, site, "alone", *with_faults(sound[[name]], rng))
    stride = round(3600 / period_s(sound.index))
    if stride > 1 and len(hourly := sound.iloc[::stride]) >= 500:
        yield _case(source, site, "hourly", *with_faults(hourly, rng))


def _case(source, site, trial, table, labels):
    """Training is two days, but 100 rows at least and a third of the table at most."""
    rows = min(max(round(2 * 86_400 / period_s(table.index)), 100), len(table) // 3)
    return Case(source, site, trial, table, np.where(table.isna(), UNSCORED, labels), rows)


def real_labels(site, table):
    """In a listed period, a reading 5 °C from the others is faulty, and one within 2 is clean."""
    absurd = (table < -35) | (table > 53)
    doubted = pd.DataFrame(False, table.index, table.columns)
    for sensors, start, end in REAL_FAULTS.get(site, []):
        doubted.loc[start:end, table.columns.str.match(sensors)] = True
    errors = table.sub(table.mask(absurd | doubted).median(axis=1), axis=0).abs()
    faulty = absurd | (doubted & (errors > 5))
    if site in STUCK:
        faulty.loc[STUCK[site][1] :, STUCK[site][0]] = True
    return np.select([faulty, doubted & ~(errors < 2)], [REAL, UNSCORED], CLEAN)


def with_faults(table, rng):
    """Faults of 30 to 500 readings strike each sensor at its own times, in training too."""
    values, labels = table.to_numpy(copy=True), np.full(table.shape, CLEAN)
    for column, label in zip(values.T, labels.T, strict=True):
        rows = np.flatnonzero(np.isfinite(column))
        longest = min(500, len(rows) // 8)
        count = max(round(_FAULTY_SHARE * len(rows) * np.log(longest / 30) / (longest - 30)), 2)
        kinds = np.resize(rng.permutation(KINDS[1:]), count)
        for kind, part in zip(kinds, np.array_split(rows[24:], count), strict=True):
            length = round(np.exp(rng.uniform(np.log(30), np.log(longest))))
            run = part[rng.integers(len(part) - length) :][:length]
            sound = column[run]
            column[run] = _spoil(kind, sound, rng).round(2)
            errors = np.abs(column[run] - sound)
            label[run] = KINDS.index(kind) + 1
            if kind == "spikes":
                label[run[errors < 1]] = CLEAN
            elif kind in ("drift", "runaway"):
                label[run[errors < _LEAST_ERROR]] = UNSCORED
    return pd.DataFrame(values, table.index, table.columns), labels


def _spoil(kind, run, rng):
    count, sign = len(run), rng.choice([-1, 1])
    progress = np.arange(1, count + 1) / count
    match kind:
        case "spikes":
            struck = rng.random(count) < rng.choice([0.04, 0.2, 0.5])
            return run + struck * sign * rng.choice([4, 10, 30]) * rng.uniform(0.7, 1.3, count)
        case "noise":
            return run + rng.normal(0, rng.choice([0.5, 1, 2, 4]), count)
        case "constant":
            return np.full(count, rng.choice([run[0], run[0], run[0] + 5 * sign, 0]))
        case "offset":
            return run + sign * rng.choice([2, 3, 5, 10, 20])
        case "drift":
            return run + sign * rng.choice([8, 15, 30]) * np.minimum(progress * 1.5, 1)
        case "runaway":
            return np.minimum(run + 400 * progress**2, 122.15)
