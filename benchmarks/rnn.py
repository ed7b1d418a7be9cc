"""How well and how fast the motes' detector judges, beside the rules of the last release.

    .venv/bin/python benchmarks/rnn.py DATA [sites] [scatter] [figures] [speed]

DATA is the folder of data sets that docs/explanation/detector.md credits.

sites    Each site is judged with weights that its source took no part in. Fitting those needs the
         train extra, and takes about six minutes, once.
         Then the same with each of the two networks taken out, and without the guards.
scatter  The means of `sites` for this detector, with other faults drawn.
figures  The other figures of docs/explanation/detector.md, with the shipped weights.
speed    Prediction errors, and CPU time.
"""

import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from rnn_figures import figures
from rnn_released import released_table
from rnn_sites import TRAINING_SOURCES, sites

from hil.detect.rnn import Verdict, judge_table
from hil.detect.rnn.rivals import llse_predictions
from hil.detect.rnn.table import FULL_SCALE, play_table, to_counts
from hil.detect.rnn.training.scoring import score
from hil.firmware.weights import shipped_weights


def player(weights):
    return partial(play_table, weights=weights)


def by_site(data):
    from rnn_weights import leaving_out

    rows, rules = [], released_table().play_table
    for site in sites(data):
        weights = leaving_out(site.source, data)
        detectors = {
            "rules": rules,
            "learned": player(weights),
            "no bank": player((*weights[:4], *[0] * len(weights[4:]))),
            "no predictor": player((0, 0, 0, 0, *weights[4:])),
            "no guards": partial(play_table, weights=weights, guarded=False),
        }
        for name, play in detectors.items():
            rows.append(scored(site, name, play))
    table = by_source(rows)
    for figure in ("missed", "flagged", "named"):
        print(f"\n{figure}, %\n{table[figure].unstack(sort=False).round(2).to_string()}")
    show_means(table)


def scatter(data):
    from rnn_weights import leaving_out

    rows = [
        scored(site, f"seed {seed}", player(leaving_out(site.source, data)), seed)
        for site in sites(data)
        for seed in range(1, 5)
    ]
    show_means(by_source(rows))


def scored(site, name, play, seed=0):
    found = score(play, site.celsius, site.learning, each=24, seed=seed)._asdict()
    by_kind = found.pop("missed_by_kind")
    return {"source": site.source, "detector": name} | found | by_kind


def by_source(rows):
    return 100 * pd.DataFrame(rows).groupby(["source", "detector"], sort=False).mean()


def show_means(table):
    unseen = table.drop(index=list(TRAINING_SOURCES))
    for name, part in {"all sources": table, "those that only score": unseen}.items():
        means = part.groupby("detector", sort=False).mean()
        print(f"\nmean over {name}, %\n{means.round(2).to_string()}")


def indoor_tables(data):
    folders = ("ulb_tmote_library", "intel_lab")
    return [pd.read_csv(data / f / "temperatures.csv", index_col=0).to_numpy() for f in folders]


def other_figures(data):
    detectors = {"rules": released_table().play_table, "learned": play_table}
    found = {name: figures(play, *indoor_tables(data)) for name, play in detectors.items()}
    print(pd.DataFrame(found).round(3).to_string())


def prediction_errors(play, counts, learning):
    """Root mean square, in degrees, where the reading and the one before it were good."""
    played = play(counts, learning)
    true = pd.DataFrame(counts, dtype=float).where(counts <= FULL_SCALE)
    good = pd.DataFrame(played.verdict == Verdict.GOOD)
    good &= good.shift(fill_value=False)
    llse = llse_predictions(true, learning)
    rivals = {"predictor": played.prediction, "last reading": true.shift(), "LLSE": llse}
    return {name: np.sqrt(np.nanmean((true - p)[good] ** 2)) / 100 for name, p in rivals.items()}


def speed(data):
    released = released_table()
    for values, learning in zip(indoor_tables(data), (240, 2880), strict=True):
        for name, play, judge in (
            ("rules", released.play_table, released.judge_table),
            ("learned", player(shipped_weights()), judge_table),
        ):
            errors = prediction_errors(play, to_counts(values), learning)
            print(f"{name}:", ", ".join(f"{what} {error:.4f} °C" for what, error in errors.items()))
            for readings in (1_000_000, 10_000_000):
                there_and_back = np.concatenate([values, values[::-1]])
                table = np.resize(there_and_back, (readings // values.shape[1], values.shape[1]))
                began = time.process_time()
                judge(table, learning)
                print(f"  {readings:,} readings: {time.process_time() - began:.2f} s of CPU")


if __name__ == "__main__":
    parts = {"sites": by_site, "scatter": scatter, "figures": other_figures, "speed": speed}
    for part in sys.argv[2:] or parts:
        parts[part](Path(sys.argv[1]))
