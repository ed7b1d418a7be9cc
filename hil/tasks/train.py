"""The task that fits the detector's bank to a lab's own readings."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from invoke.context import Context
from invoke.tasks import task

from hil.errors import InputError
from hil.tasks._table_options import (
    TABLE_HELP,
    column_names,
    is_day_first,
    listed,
    required,
    whole_number,
)

if TYPE_CHECKING:
    from hil.detect.rnn.training.own_data import Split
    from hil.firmware.weights import Weights


@task(
    auto_shortflags=False,
    iterable=["data", "unit"],
    help={
        **TABLE_HELP,
        "data": "Tables of readings from healthy sensors, one for each site.",
        "out": "The weights file to write. Default: site.weights.",
        "steps": "How long to train. The default takes about two minutes.",
        "seed": "For the runs that are made from the tables.",
        "unit": "As for detect, where a header gives none: °C, or NAME=°F. May be repeated.",
        "weights": "Start from this weights file, in place of the shipped one.",
    },
)
def train(
    c: Context,
    data: list[str],
    out: str = "site.weights",
    steps: str | None = None,
    seed: str = "0",
    unit: list[str] | str | None = None,
    weights: str | None = None,
    columns: str | None = None,
    day_first: bool = False,
    month_first: bool = False,
) -> None:
    """Fit the detector's bank to your own sites, and write weights for `build` and `detect`."""
    required("data", "".join(data))

    from hil import files
    from hil.detect.columns import measurands_of, names_a_sensor
    from hil.detect.methods import as_readings
    from hil.detect.rnn.training.own_data import split
    from hil.detect.stated import parse_unit
    from hil.firmware.weights import SHIPPED, read_weights, weights_text
    from hil.tables import read_table

    start, target, dice = read_weights(weights or SHIPPED), Path(out), whole_number("seed", seed)
    count = whole_number("steps", steps) if steps else None
    if count == 0:
        raise InputError("--steps is 0. Give 1 or more.")
    _check_target(target)
    order, names = is_day_first(day_first, month_first), column_names(columns)
    stated, splits = [*map(parse_unit, listed(unit))], {}
    for name in data:
        table = read_table(name, names, order, names_a_sensor=names_a_sensor)
        measurands = measurands_of(table.readings, table.headers, stated)
        splits[name] = split(name, as_readings(table.readings, measurands=measurands))
        _describe(name, splits[name], start)

    found = _fit(list(splits.values()), count, dice, start)
    origin = ", ".join(Path(name).name for name in data)
    files.save(target, weights_text(found, f"Made by motehil train from {origin}, seed {dice}."))
    for name, each in splits.items():
        _show_scores(name, each, start, found)
    print(f"The weights are in {target}. `build` and `detect` take them as --weights.")


def _check_target(target: Path) -> None:
    import tempfile

    from hil.firmware.weights import read_weights

    refusal = InputError(f"--out is {target}. Name a file in a folder that you can write to.")
    try:
        tempfile.TemporaryFile(dir=target.parent).close()
        if target.exists() and not target.is_file():
            raise refusal
    except OSError as error:
        raise refusal from error
    try:
        if target.exists():
            read_weights(target)
    except InputError as error:
        raise InputError(f"--out is {target}, which holds no weights. Name a new file.") from error


def _describe(name: str, split: "Split", start: "Weights") -> None:
    """Before the training, so that a wrong unit or a faulty sensor is seen in time."""
    rows = len(split.training.celsius)
    said = [f"{name}: {rows:,} rows to train on, read as {split.measurand}."]
    if not split.measurand.unit:
        said.append("No unit is known. If it is °F or K, give --unit, or the scale will be wrong.")
    if suspects := split.suspects(start):
        shares = ", ".join(f"{share:.0%} of {sensor!r}" for sensor, share in suspects.items())
        said.append(f"The old weights flag {shares}. If those are faults, cut them out first.")
    print(*said, sep="\n  ", file=sys.stderr)


def _fit(splits: "list[Split]", steps: int | None, seed: int, start: "Weights") -> "Weights":
    import time

    try:
        from hil.detect.rnn.training.fit import FURTHER_STEPS, fit
    except ModuleNotFoundError as error:
        raise InputError(
            f"Training needs {error.name}. Install motehil with its `train` extra: in its folder, "
            "run `pip install '.[train]'`."
        ) from error
    total, began, shown = steps or FURTHER_STEPS, time.monotonic(), 0

    def show(step: int, loss: float) -> None:
        nonlocal shown
        if 20 * step // total > shown:
            shown, left = 20 * step // total, (time.monotonic() - began) * (total / step - 1)
            print(
                f"Step {step:,} of {total:,}: loss {loss:.3f}, {left:.0f} s left", file=sys.stderr
            )

    return fit([each.training for each in splits], total, seed, start, show)


def _show_scores(name: str, split: "Split", start: "Weights", found: "Weights") -> None:
    before, after = split.score(start), split.score(found)
    print(f"On the last {len(split.scored) - split.learning:,} rows of {name}, held out:")
    print(f"  {'':24}{'before':>8}{'after':>8}")
    print(f"  {'faulty readings missed':24}{before.missed:8.1%}{after.missed:8.1%}")
    print(f"  {'clean readings flagged':24}{before.flagged:8.2%}{after.flagged:8.2%}")
    print(f"  {'faults named rightly':24}{before.named:8.1%}{after.named:8.1%}")
    if after.missed >= before.missed and after.flagged >= before.flagged:
        print("  The new weights are no better on these rows. Keep the old ones.")
    elif after.missed > before.missed:
        print("  The new weights flag fewer clean readings, but miss more faulty ones.")
    elif after.flagged > before.flagged:
        print("  The new weights miss fewer faulty readings, but flag more clean ones.")
