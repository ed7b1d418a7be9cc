"""The real temperatures that the detector is trained and scored on, with known faults cut out.

The stretches below are model-labelled: they were chosen from plots, and small faults may remain.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

TWO_DAYS_S = 2 * 86_400
# The other sources are under the GPL or share-alike terms: they only score.
TRAINING_SOURCES = ("intel", "library", "telosb", "office", "bern", "boreal", "bennett", "hubbard")


class Site(NamedTuple):
    name: str
    source: str
    celsius: NDArray[np.float64]
    period_s: float

    @property
    def learning(self) -> int:
        """Two days, or the first third of a shorter table."""
        two_days = round(TWO_DAYS_S / self.period_s)
        return two_days if len(self.celsius) >= 2 * two_days else len(self.celsius) // 3


def sites(data: Path) -> Iterator[Site]:
    """Every site in the folder of data sets."""

    def air(name: str) -> pd.DataFrame:
        return _read(data / "air_temperature" / f"{name}.csv")

    intel = _read(data / "intel_lab/temperatures.csv")
    intel.loc["2004-03-06 23:14":"2004-03-06 23:17", intel.columns[1]] = np.nan
    yield _site("intel", "intel", intel)
    yield _site("library", "library", _read(data / "ulb_tmote_library/temperatures.csv"))
    yield from _telosb(data / "suthaharan_telosb")
    office = air("office_sdh").drop(columns="room419")
    yield _site("office", "office", office.mask(office > 28))
    bern = air("city_bern")
    bern.loc["2018-08-08 07:10":, "log4"] = bern.loc["2018-08-05", "log22"] = np.nan
    yield _site("bern", "bern", bern)
    yield _site("boreal", "boreal", air("boreal_tiilikka").drop(columns="site26")["2020-05-22":])
    yield _site("bennett", "bennett", air("mountain_bennett")[:"2023-02-18"])
    yield _site("flat", "flat", air("flat_fraunhofer"))
    yield _site("greenhouse 1", "veneto", air("greenhouse_veneto1")["2021-12-16":"2022-02-02"])
    yield _site("greenhouse 2", "veneto", air("greenhouse_veneto2")["2021-11-19":"2021-12-20"])
    yield _site("meadow hobo", "fenton", air("meadow_fenton_hobo")["2017-05-31":"2017-06-20"])
    emu = air("meadow_fenton_emu").drop(columns=["woods3", "meadow1", "meadow4"])
    yield _site("meadow emu", "fenton", emu["2017-05-31":"2017-06-17"])
    yield _site("soil", "hubbard", _soil_temperatures(data / "hubbard_brook/loggers"))


def _read(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path, index_col=0, parse_dates=True).tz_localize(None)
    return table.mask(table < -39)


def _site(name: str, source: str, table: pd.DataFrame) -> Site:
    period_s = pd.Series(table.index).diff().median().total_seconds()
    return Site(name, source, table.to_numpy(float), period_s)


def _telosb(folder: Path) -> Iterator[Site]:
    """Pairs of motes, up to the event that their authors made."""
    for pair in ("singlehop_indoor", "singlehop_outdoor", "multihop_indoor", "multihop_outdoor"):
        paths = sorted(folder.glob(f"{pair}_*.txt"))
        columns = [np.loadtxt(path, skiprows=1, usecols=3, max_rows=2300) for path in paths]
        yield Site(pair.replace("_", " "), "telosb", np.column_stack(columns), 5)


def _soil_temperatures(folder: Path) -> pd.DataFrame:
    columns = {}
    for path in sorted(folder.glob("HBw9*.csv")):
        table = pd.read_csv(path, skiprows=2, index_col=0, parse_dates=True)
        column = table.filter(like="Soil Temperature").iloc[:, 0]
        columns[path.stem] = column[~column.index.duplicated()]
    return pd.DataFrame(columns).resample("h").first()["2023-07-27":"2024-10-20"].round(2)
