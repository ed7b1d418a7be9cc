"""Remakes the shipped weights. It needs the train extra.

    taskset -c 0 .venv/bin/python benchmarks/rnn_weights.py DATA

DATA is the folder of data sets that docs/explanation/detector.md credits.
"""

import shutil
import sys
from pathlib import Path

from rnn_sites import TRAINING_SOURCES, sites

from hil.detect.rnn.training.climates import Site
from hil.detect.rnn.training.fit import fit
from hil.firmware.weights import SHIPPED, read_weights, weights_text

MADE_UP_STEPS, REAL_STEPS, FOLD_STEPS = 30_000, 20_000, 4000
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


def on_real_sites(data, start, steps, without=None):
    """The second stage. The four pairs of TelosB motes are small, so the last stands for them."""
    chosen = {
        site.source: Site(site.celsius, site.period_s)
        for site in sites(data)
        if site.source in TRAINING_SOURCES and site.source != without
    }
    return fit(list(chosen.values()), steps, 1, start, show)


def leaving_out(source, data):
    """Weights that no reading of that source has touched."""
    if source not in TRAINING_SOURCES:
        return read_weights(SHIPPED)
    start = kept("made-up", on_made_up_runs)
    return kept(f"without-{source}", lambda: on_real_sites(data, start, FOLD_STEPS, source))


if __name__ == "__main__":
    data = Path(sys.argv[1])
    list(sites(data))  # so that a missing table is found before the first stage, and not after
    shutil.rmtree(KEPT, ignore_errors=True)
    shipped = on_real_sites(data, kept("made-up", on_made_up_runs), REAL_STEPS)
    SHIPPED.write_text(weights_text(shipped, NOTE))
