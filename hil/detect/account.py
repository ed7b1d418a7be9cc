"""What `detect` did to one table, in words: how it read each column, and what it flagged."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hil.detect.causes import Cause
from hil.detect.judging import Findings
from hil.detect.quantities import UNKNOWN, Measurand
from hil.tables import Table
from hil.wording import duration, plural, printable


@dataclass(frozen=True)
class SensorAccount:
    name: str
    read_as: str
    peers: int
    """How many other sensors measure the same thing."""
    readings: int
    counts: dict[Cause, int]
    unjudged: str

    @property
    def flagged(self) -> str:
        return percent(sum(self.counts.values()) / self.readings if self.readings else None)

    @property
    def by_cause(self) -> str:
        named = {cause: n for cause, n in self.counts.items() if cause is not Cause.UNNAMED}
        shown = self.counts if named else {}
        return ", ".join(
            f"{cause.label} {percent(n / self.readings)}" for cause, n in shown.items()
        )


@dataclass(frozen=True)
class Account:
    data: str
    method: str
    table: Table
    findings: Findings

    @property
    def sensors(self) -> list[SensorAccount]:
        readings = self.findings.readings
        present = np.isfinite(readings.values).sum(axis=0).tolist()
        groups = [[n for n in group if present[n]] for group in self.findings.groups]
        peers = {n: len(group) - 1 for group in groups for n in group}
        return [
            SensorAccount(
                name,
                _read_as(readings.measurand(n)),
                peers.get(n, 0),
                present[n],
                self.findings.counts(n),
                self.findings.unjudged.get(n, ""),
            )
            for n, name in enumerate(readings.names)
        ]

    @property
    def rows(self) -> str:
        readings, times = self.findings.readings, self.table.readings.index
        every = f", one every {duration(readings.period_s)}" if readings.period_s else ""
        return (
            f"{plural(len(times), 'row')} from {when(times[0])} to {when(times[-1])}{every}. "
            f"It learned from the first {readings.train_rows:,}."
        )

    @property
    def total(self) -> str:
        values = self.findings.readings.values
        return (
            f"{np.count_nonzero(self.findings.causes):,} of {np.isfinite(values).sum():,} readings "
            f"from {plural(values.shape[1], 'sensor')} are faulty by the {self.method} method."
        )

    @property
    def notes(self) -> list[str]:
        by_reason: dict[str, list[str]] = {}
        for n, reason in self.findings.unjudged.items():
            by_reason.setdefault(reason, []).append(self.findings.readings.names[n])
        notes = [
            f"Checked only for codes and impossible values ({reason}): {', '.join(names)}."
            for reason, names in by_reason.items()
        ]
        measurands = self.findings.readings.measurands
        if any(_lacks_limits(each) and not each.range for each in measurands):
            notes.append(
                "Where no unit is known, no range is checked. Give --unit, or --range LOW:HIGH."
            )
        return notes

    def __str__(self) -> str:
        rows = [("Column", "Read as", "Like sensors", "Readings", "Flagged", "By cause")]
        rows += [
            (name, f"{role}, copied", "", "", "", "") for name, role in self.table.roles.items()
        ]
        rows += [
            (s.name, s.read_as, str(s.peers), f"{s.readings:,}", s.flagged, s.by_cause)
            for s in self.sensors
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = [
            "  ".join(
                f"{cell:{side}{width}}"
                for cell, side, width in zip(row, "<<>>><", widths, strict=True)
            )
            for row in rows
        ]
        text = [
            f"{self.data}: {self.rows}",
            "",
            *map(str.rstrip, lines),
            "",
            *self.notes,
            self.total,
        ]
        return printable("\n".join(text))


def percent(share: float | None) -> str:
    if share is None:
        return "–"
    return "<0.01%" if 0 < share < 5e-5 else f"{share:.2%}"


def when(time: pd.Timestamp | float) -> str:
    return f"{time:%Y-%m-%d %H:%M}" if isinstance(time, pd.Timestamp) else f"{time:.15g}"


def _read_as(measurand: Measurand) -> str:
    low, high = measurand.limits
    if (_lacks_limits(measurand) and not measurand.range) or (low, high) == (-math.inf, math.inf):
        return str(measurand)
    return f"{measurand}, " + (f"from {low:g}" if high == math.inf else f"{low:g} to {high:g}")


def _lacks_limits(measurand: Measurand) -> bool:
    return measurand.quantity is UNKNOWN or (
        measurand.quantity.is_temperature and not measurand.unit
    )
