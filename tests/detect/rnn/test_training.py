"""`motehil train`, and the parts of it that need no learning library."""

import subprocess
import sys
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from invoke import Context

from hil.detect import methods
from hil.detect.methods import as_readings
from hil.detect.rnn import FAULT_TYPES, Verdict, read_weights
from hil.detect.rnn.table import play_table, to_counts
from hil.detect.rnn.training.climates import Site
from hil.detect.rnn.training.dice import Dice
from hil.detect.rnn.training.layers import INPUTS, ONE, layers_of
from hil.detect.rnn.training.lessons import Lessons, lessons_from
from hil.detect.rnn.training.naming import with_better_names
from hil.detect.rnn.training.own_data import Split, split
from hil.detect.rnn.training.runs import make_run
from hil.detect.rnn.training.scoring import Score, score
from hil.errors import InputError
from hil.firmware.weights import shipped_weights
from hil.tasks.train import train

NO_EXTRA = "the `train` extra is not installed"


@pytest.fixture
def site(tmp_path, monkeypatch, room):
    """Also as a.csv and b.csv in the current folder."""
    monkeypatch.chdir(tmp_path)
    times = pd.date_range("2024-01-01", periods=560, freq="min", name="time")
    table = pd.DataFrame(room(np.sin(np.arange(560) / 40), 2).round(2), times, ["x", "y"])
    table.to_csv("a.csv")
    (table[["x"]] + 5).to_csv("b.csv")
    return table


def test_train_from_the_command_line(site, motehil, tmp_path):
    pytest.importorskip("jax", reason=NO_EXTRA)
    done = motehil("train", "--data", "a.csv", "b.csv", "--steps", "8", cwd=tmp_path)

    assert done.returncode == 0, done.stderr
    assert "Step 8 of 8" in done.stderr
    assert done.stdout.count("held out") == done.stdout.count("faulty readings missed") == 2
    changes = np.subtract(read_weights("site.weights"), shipped_weights())
    assert changes.any()
    assert np.abs(changes).mean() < 2


def test_the_network_that_is_trained_is_the_one_that_the_mote_runs(room):
    pytest.importorskip("jax", reason=NO_EXTRA)
    from hil.detect.rnn.training.network import outputs

    celsius = room(np.sin(np.arange(164) / 9), 4)
    celsius[120:140, 0] += 3
    traces = play_table(to_counts(celsius), 9, traced_rows=65).traces
    judged = np.ones((4, 64), bool)
    lessons = Lessons(traces[:, 0, INPUTS:-1], traces[:, 1:, :INPUTS], judged, None, None, None)

    floating = np.asarray(outputs(layers_of(shipped_weights()), lessons))[..., 0].T
    assert np.ptp(floating) > 10
    assert np.abs(floating - traces[:, 1:, -1] / ONE).max() < 0.3


def test_runs_are_seeded_and_teach_both_verdicts(site):
    def lessons(seed):
        dice, sites = Dice(seed), [Site(site.to_numpy(), 60)]
        runs = [make_run(dice, sites, real_share=0.1) for _ in range(30)]
        return np.concatenate([lessons_from(dice, run, shipped_weights()).cost for run in runs])

    costs = lessons(1)
    assert np.isfinite(costs).all()
    assert (costs > 0).any() and (costs < 0).any()
    assert np.array_equal(costs, lessons(1))


def test_names_that_were_mixed_up_are_learnt_again_and_no_other_weight_changes(figures):
    shipped, rows = shipped_weights(), np.reshape(shipped_weights()[-320:], (8, 40))
    rows[[1, 4]] = rows[[4, 1]]  # offset and spike
    mixed = (*shipped[:-320], *rows.ravel().tolist())

    def named_rightly(weights):
        play = partial(play_table, weights=weights)
        found = figures.names(play, figures.thermostat_room, 64, each=10)
        return (found.kind == found.named)[found.kind.isin(["offset", "spike"])].mean()

    mended = with_better_names(Dice(0), [], mixed, runs=300)
    assert mended[:-320] == shipped[:-320]
    assert named_rightly(mixed) < 0.2
    assert named_rightly(mended) > 0.8


def test_held_out_rows_and_wild_readings_are_not_trained_on(site):
    site["z"] = site.x + 1
    site.iloc[5, 0], site.iloc[6, 1] = -9999, 110
    found = split("a.csv", as_readings(site))

    assert np.argwhere(np.isnan(found.training.celsius)).tolist() == [[5, 0], [6, 1]]
    assert len(found.training.celsius) + len(found.scored) - found.learning == len(site)


@pytest.mark.parametrize(
    ("header", "scale", "zero"), [("{} °F", 1.8, 32), ("humidity {}", 9, -150), ("{}", 300, 0)]
)
def test_it_trains_on_the_scale_that_detect_judges(site, header, scale, zero):
    readings = as_readings((site * scale + zero).rename(columns=header.format))
    learnt = split("a.csv", readings).training.celsius

    with mock.patch("hil.detect.rnn.table.to_counts", wraps=to_counts) as converted:
        methods.rnn(readings)
    assert np.array_equal(learnt, converted.call_args.args[0][: len(learnt)])
    assert learnt.min() > -20 and learnt.max() < 60


def test_sensors_of_two_kinds_are_not_trained_as_neighbours(site):
    with pytest.raises(InputError, match="--columns"):
        split("a.csv", as_readings(site.set_axis(["temperature", "humidity"], axis=1)))


def test_the_score_counts_what_a_detector_flags(site):
    def always(verdict):
        def play(counts, learning):
            played = play_table(counts, learning)
            return played._replace(verdict=np.full(counts.shape, verdict))

        return score(play, site.to_numpy(), 100, each=6)[:2]

    assert always(Verdict.GOOD) == (1, 0)
    assert always(Verdict.FAULTY) == (0, 1)


@pytest.mark.parametrize(("pace", "right"), [(0, 2), (0.02, 2), (0.2, 1)])
def test_a_gain_may_be_named_an_offset_only_in_still_air(room, pace, right):
    def always_an_offset(counts, learning):
        played = play_table(counts, learning)
        change = np.resize([1, 0, 0, 0, 0, 0, 0, 2], counts.T.shape[1])[:, None]
        offset = np.full(counts.shape, FAULT_TYPES.index("offset"))
        return played._replace(change=change, fault_type=offset)

    found = score(always_an_offset, room(pace * np.arange(450), 2), 100, each=6)
    assert (found.named, found.named_but_for_gains) == pytest.approx((right / 6, 1 / 5))


@pytest.fixture
def said(site, capsys):
    """What `train` prints, with the fitting left out, if it gives these two scores."""

    def run(after=(0.1, 0.01), **options):
        scores = [Score(*shares, 0.9, {}, 0, 0.9) for shares in ((0.1, 0.01), after)]
        with (
            mock.patch("hil.tasks.train._fit", return_value=shipped_weights()),
            mock.patch.object(Split, "score", side_effect=scores),
        ):
            train(Context(), ["a.csv"], **options)
        return "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize(
    ("after", "remark"),
    [
        ((0.05, 0.01), None),
        ((0.1, 0.01), "no better"),
        ((0.09, 0.2), "but flag more"),
        ((0.6, 0), "but miss more"),
    ],
)
def test_it_says_if_either_score_is_worse(said, after, remark):
    text = said(after)
    assert remark in text if remark else "The new weights" not in text


def test_it_says_how_it_read_the_table(said):
    assert "No unit is known" in said()
    assert "read as temperature in °C.\n" in said(unit="°C")


def test_it_points_to_a_sensor_that_looks_faulty(site, said):
    assert "The old weights flag" not in said()
    site.insert(0, "dead", np.nan)
    site["z"] = site.x + 4 * (np.arange(len(site)) >= 400)
    site.to_csv("a.csv")
    assert "flag 46% of 'z'." in said()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"data": []}, "--data is missing"),
        ({"out": "b.csv"}, "holds no weights"),
        ({"out": "nowhere/w"}, "a folder that you can write to"),
        ({"out": "b.csv/w"}, "a folder that you can write to"),
        ({"out": "."}, "a folder that you can write to"),
        ({"out": "w" * 300}, "a folder that you can write to"),
        ({"steps": "0"}, "1 or more"),
        ({"unit": "kelvin"}, "has 0 rows"),
        ({"weights": "a.csv"}, "not a whole file"),
    ],
)
def test_bad_input_is_refused_before_any_training(site, options, cause):
    before = Path("b.csv").read_bytes()
    with pytest.raises(InputError, match=cause):
        train(Context(), **{"data": ["a.csv"]} | options)
    assert Path("b.csv").read_bytes() == before


def test_only_train_needs_the_learning_library(site):
    program = """
import sys
sys.modules["jax"] = sys.modules["optax"] = None
import hil.faultdetect.plugin
from hil.tasks import main
main()
"""
    words = "detect --data a.csv --train-rows 99 --out f.csv --method rnn train --data a.csv"
    command = [sys.executable, "-c", program, *words.split()]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)

    assert Path("f.csv").exists()
    assert (done.returncode, "with its `train` extra" in done.stderr) == (2, True)
