"""Remakes the shipped weights. It needs the train extra.

    taskset -c 0 .venv/bin/python benchmarks/rnn_weights.py DATA

DATA is the folder of data sets that docs/explanation/detector.md credits.
"""

import shutil
import sys
from pathlib import Path

from rnn_sites import TRAINING_SOURCES, sites

from hil.detect.rnn.training.climates import Site
from hil.detect.rnn.training.dice import Dice
from hil.detect.rnn.training.fit import fit
from hil.detect.rnn.training.naming import with_better_names
from hil.firmware.weights import SHIPPED, read_weights, weights_text

MADE_UP_STEPS, REAL_STEPS, FOLD_STEPS = 30_000, 20_000, 4000
NAMING_RUNS = 2500
KEPT = Path(__file__).resolve().parents[1] / "build" / "detector-weights"
NOTE = (
    "The weights of the detector, as docs/reference/detector-arithmetic.md lays them out. "
    "docs/how-to/training.md gives the command that made them."
)


def show(step, loss):
    if step % 1000 == 0:
        print(f"Step {step:,}: loss {loss:.3f}", file=sys.stderr)


def kept(name, make):
    """Weights that are fitted once, and kept until the shipped ones are remade."""
    path = KEPT / f"{name}.weights"
    if not path.exists():
        KEPT.mkdir(parents=True, exist_ok=True)
        path.write_text(weights_text(make(), name))
    return read_weights(path)


def on_made_up_runs():
    """The first stage, which sees no real reading, and so serves every fold."""
    return fit([], MADE_UP_STEPS, 0, None, show)


def training_sites(data, without=None):
    """The four pairs of TelosB motes are small, so the last stands for them."""
    chosen = {
        site.source: Site(site.celsius, site.period_s)
        for site in sites(data)
        if site.source in TRAINING_SOURCES and site.source != without
    }
    return list(chosen.values())


def on_real_sites(real, steps):
    """The second stage."""
    return fit(real, steps, 1, kept("made-up", on_made_up_runs), show)


def with_names(real, start):
    """The last stage."""
    return with_better_names(Dice(2), real, start, NAMING_RUNS)


def leaving_out(source, data):
    """Weights that no reading of that source has touched."""
    if source not in TRAINING_SOURCES:
        return read_weights(SHIPPED)

    def make():
        real = training_sites(data, without=source)
        return with_names(real, kept(f"without-{source}", lambda: on_real_sites(real, FOLD_STEPS)))

    return kept(f"named-without-{source}", make)


if __name__ == "__main__":
    real = training_sites(Path(sys.argv[1]))
    shutil.rmtree(KEPT, ignore_errors=True)
    SHIPPED.write_text(weights_text(with_names(real, on_real_sites(real, REAL_STEPS)), NOTE))
