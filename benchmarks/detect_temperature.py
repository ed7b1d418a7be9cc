"""The default method on real temperatures, with each site scored by constants chosen without it.

    python benchmarks/detect_temperature.py DATA_FOLDER [--saqc PYTHON] [--quick | --others]
        [--celsius]

detect_sites.py has the sites and their faults. For each source of data, the constants are chosen
on all the other sources with the faults of CHOOSING_SEEDS, and the source is then scored with the
faults of SCORING_SEEDS. The columns keep their own names, so the method knows no unit, unless
--celsius is given.
"""

import argparse
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from detect_sites import CLEAN, KINDS, SOURCES, cases, other_cases

from hil.detect.event_aware import SHIPPED, Constants, find_causes
from hil.detect.methods import as_readings
from hil.detect.screening import screen

CHOOSING_SEEDS, SCORING_SEEDS = (0,), (200, 201)
MOST_CLEAN_FLAGGED = 1.5
TRIALS = ("as it came", "together", "hourly", "alone")
START = Constants(burst_steps=10, offset_odds=8, drift_deviations=6, runaway_spans=2)
CHOICES = {
    "burst_steps": (7, 14),
    "offset_odds": (7, 9, 10),
    "drift_deviations": (4.5, 8),
    "runaway_spans": (1, 1.5, 3),
}
"""Each is tried by itself in place of START's."""


def ours(case, **options):
    readings = as_readings(case.table, case.train_rows)
    screened = screen(readings) > 0
    sound = replace(readings, values=np.where(screened, np.nan, readings.values))
    return screened | (find_causes(sound, **options) > 0)


def saqc_flags(python, chosen):
    with tempfile.TemporaryDirectory() as folder:
        paths = [
            (Path(folder, f"{n}.csv"), Path(folder, f"{n}-flags.csv")) for n in range(len(chosen))
        ]
        for case, (source, _) in zip(chosen, paths, strict=True):
            case.table.to_csv(source)
        script = Path(__file__).with_name("detect_saqc.py")
        subprocess.run([python, script, *(path for pair in paths for path in pair)], check=True)
        return [pd.read_csv(target, index_col=0).to_numpy() == 1 for _, target in paths]


def count(chosen, flags):
    """By source, site and trial: the readings of each label after training, and those flagged."""
    rows = []
    for case, flagged in zip(chosen, flags, strict=True):
        labels, flagged = case.labels[case.train_rows :], flagged[case.train_rows :]
        row = {"source": case.source, "site": case.site, "trial": case.trial}
        for label, kind in enumerate(("clean", *KINDS), start=CLEAN):
            row |= {
                kind: np.sum(labels == label),
                f"{kind} flagged": flagged[labels == label].sum(),
            }
        rows.append(row)
    return pd.DataFrame(rows).groupby(["source", "site", "trial"]).sum()


def figures(counts):
    """In percent. A site with under 20 faulty readings has no F1."""
    faulty, found = counts[list(KINDS)].sum(axis=1), counts.filter(like="flagged").sum(axis=1)
    f1 = 200 * (found - counts["clean flagged"]) / (found + faulty)
    shares = {kind: 100 * counts[f"{kind} flagged"] / counts[kind] for kind in ("clean", *KINDS)}
    return pd.DataFrame({"F1": f1.where(faulty >= 20), **shares})


def choose(tried, without=None):
    """For each constant, the best mean F1, less what any site has flagged beyond the limit."""

    def merit(constants):
        scores = tried[constants].drop(without or [], level="source")
        return scores["F1"].mean() - (scores["clean"] - MOST_CLEAN_FLAGGED).clip(0).sum()

    best = {
        name: getattr(max([START, *(replace(START, **{name: v}) for v in values)], key=merit), name)
        for name, values in CHOICES.items()
    }
    return Constants(**best)


def left_out(data, scored):
    choosing = [case for seed in CHOOSING_SEEDS for case in cases(data, seed)]
    others = [replace(START, **{name: v}) for name, values in CHOICES.items() for v in values]
    tried = {
        each: figures(count(choosing, [ours(case, constants=each) for case in choosing]))
        for each in [START, *others]
    }
    print(f"Chosen on all sources: {choose(tried)}\nShipped: {SHIPPED}")
    without = {source: choose(tried, source) for source in SOURCES}
    for source, constants in without.items():
        print(f"Without {source}: {constants}")
    return [ours(case, constants=without[case.source]) for case in scored]


def report(name, scores):
    by_trial = scores.groupby("trial")
    summary = (
        by_trial.mean().assign(**{"clean, worst site": by_trial["clean"].max()}).reindex(TRIALS)
    )
    by_site = scores[["F1", "clean"]].droplevel("source").unstack().reindex(TRIALS, axis=1, level=1)
    print(f"\n{name}: mean F1 {scores['F1'].mean():.1f}. Percent of each label flagged:")
    print(
        summary.round(2).to_string(na_rep=""),
        by_site.round(2).to_string(na_rep=""),
        sep="\n",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--saqc", help="The Python of an environment that has SaQC.")
    parser.add_argument("--quick", action="store_true", help="Take the shipped constants.")
    parser.add_argument(
        "--others", action="store_true", help="Score any folder of sound tables, as --quick does."
    )
    parser.add_argument("--celsius", action="store_true", help="Name the unit in each column.")
    options = parser.parse_args()
    if options.celsius and not (options.quick or options.others):
        parser.error("--celsius goes with --quick or --others.")
    read = other_cases if options.others else cases
    scored = [case for seed in SCORING_SEEDS for case in read(options.data, seed)]
    if options.celsius:
        scored = [replace(case, table=case.table.add_suffix(" temp (°C)")) for case in scored]

    is_quick = options.quick or options.others
    flags = list(map(ours, scored)) if is_quick else left_out(options.data, scored)
    report("event-aware", figures(count(scored, flags)))
    if options.saqc:
        report("SaQC", figures(count(scored, saqc_flags(options.saqc, scored))))


if __name__ == "__main__":
    main()
