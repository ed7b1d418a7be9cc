import inspect
import runpy
import sys
from functools import partial
from importlib.machinery import FileFinder, SourceFileLoader
from unittest import mock

import numpy as np
import pandas as pd
import pytest

from hil.detect.rnn import Heard, Model, Verdict, judge_table
from hil.detect.rnn.table import play_table, to_counts
from hil.detect.rnn.training.scoring import score
from hil.errors import InputError
from hil.firmware.weights import shipped_weights


@pytest.fixture
def interpreted(checkout, monkeypatch):
    """`Model`, from the Python source of the modules that are otherwise compiled."""
    folder = checkout / "hil" / "detect" / "rnn"
    sources = FileFinder(str(folder / "reference"), (SourceFileLoader, [".py"]))
    monkeypatch.setitem(sys.path_importer_cache, sources.path, sources)
    with mock.patch.dict(sys.modules):
        for name in [name for name in sys.modules if name.startswith("hil.detect.rnn.reference")]:
            del sys.modules[name]
        names = runpy.run_path(str(folder / "model.py"))
    assert inspect.isfunction(names["Detector"].judge)
    return names["Model"]


@pytest.mark.parametrize("seed", range(6))
def test_the_state_is_all_that_the_model_remembers(hostile, seed):
    learning, threshold, rows = hostile(seed, 300)
    model = Model(learning, threshold)
    for row in rows:
        copy = Model.from_state(model.state())
        assert copy.step(*row) == model.step(*row)
        assert copy.state() == model.state()


def test_the_checksum_sees_a_change_in_any_word():
    words, checksum = Model().state(), Model().checksum()
    for index in range(len(words)):
        changed = [*words[:index], words[index] ^ 1, *words[index + 1 :]]
        assert Model.from_state(changed).checksum() != checksum


@pytest.mark.parametrize("seed", range(3))
def test_it_is_the_same_when_interpreted(interpreted, hostile, odd_weights, seed):
    for weights in (shipped_weights(), odd_weights(seed)):
        learning, threshold, rows = hostile(seed, 250)
        compiled = Model(learning, threshold, weights=weights)
        plain = interpreted(learning, threshold, weights=weights)
        for row in rows:
            assert plain.step(*row) == compiled.step(*row)
            assert plain.checksum() == compiled.checksum()
        assert interpreted.from_state(compiled.state()).state() == plain.state()


def test_the_learnt_weights_keep_their_fractions():
    model = Model()
    for n in range(50):
        model.step(6000 + 10 * n, [Heard(2, 6000 + 20 * n)])
    w = np.array(model.state()[105:137], "<u2").view("<i4") / 2**24  # after the seven slots
    assert model.weights == {2: (w[0], w[7]), "recurrent": (w[14], w[15])}
    assert 0 < w[0] < 1


def test_a_state_that_no_detector_can_reach_is_refused():
    with pytest.raises(InputError, match="writes over its memory"):
        Model.from_state([0x8000] * len(Model().state()))


def test_a_state_of_another_size_is_refused():
    with pytest.raises(InputError, match="not 3"):
        Model.from_state([1, 2, 3])


@pytest.mark.parametrize(
    "worse",
    [
        lambda n, true: Heard(2, true, -45),
        lambda n, true: Heard(2, true, -20) if n % 10 > 5 else Heard(2, 0xFFFF),
        lambda n, true: Heard(2, true + 9 * (n % 2), -20),
    ],
    ids=["weak", "seldom heard", "disagreeing"],
)
def test_a_worse_neighbour_gets_less_confidence(worse):
    """So that when the two neighbours part, the prediction follows the better one."""

    def lean(model):
        for n in range(100):
            model.step(6000 + n, [Heard(1, 6000 + n, -20 + 5 * (-1) ** n), worse(n, 6000 + n)])
        other = worse(99, 6099)
        heard = [Heard(1, 6099 + 50, -20), other._replace(reading=other.reading - 50)]
        return model.step(6100, heard).prediction - 6099

    # The predictor takes in a change of up to a quarter of the threshold.
    assert lean(Model(9, 200)) > lean(Model(9, 200, equal_confidence=True)) + 4


def test_a_table_is_judged_as_the_motes_would(run_motes, library):
    celsius = library[:700].copy()
    celsius[300:, 2] += 0.03 * np.arange(400)
    celsius[400, 5] += 4
    expected = np.where(np.isnan(celsius), -1, run_motes(celsius, 240).verdict == Verdict.FAULTY)
    assert (judge_table(celsius, 240) == expected).all()
    assert (expected == 1).sum() > 300


@pytest.mark.parametrize("motes", [1, 3, 20])
@pytest.mark.parametrize(("scale", "zero"), [(1, 0), (0.01, 0.1), (300, 0), (1, 1000), (-1e6, 0)])
def test_any_unit_and_any_number_of_columns(room, motes, scale, zero):
    celsius = room(4 * np.sin(np.arange(500) / 30), motes)
    celsius[400, 0] += 6
    celsius[410, -1] = np.nan
    flags = judge_table(celsius * scale + zero, 250, unit="other")

    assert np.argwhere(flags == 1).tolist() == [[400, 0]]
    assert np.argwhere(flags == -1).tolist() == [[410, motes - 1]]
    sooner = judge_table(celsius[:405] * scale + zero, 250, unit="other")
    assert (sooner == flags[:405]).all(), "it looks ahead"


@pytest.mark.parametrize(("unit", "scale", "zero"), [("°F", 1.8, 32), ("Kelvin", 1, 273.15)])
def test_a_temperature_scale_does_not_change_the_verdicts(room, unit, scale, zero):
    celsius = room(4 * np.sin(np.arange(500) / 30), 3).round(2)
    celsius[400:, 0] += 1.5
    flags = judge_table(celsius, 250)
    assert flags[400:, 0].all()
    assert (judge_table(celsius * scale + zero, 250, unit=unit) == flags).all()


@pytest.mark.parametrize("level", [-30, 0.2, 49, 52, 90])
def test_values_are_celsius_at_any_level(level):
    values = np.full((40, 3), float(level))
    values[25, 0] += 1.1
    values[38, 1] += 1.12
    assert np.argwhere(judge_table(values, 20)).tolist() == [[38, 1]]


def test_an_unknown_unit_is_refused():
    with pytest.raises(InputError, match="celsius, fahrenheit, kelvin or other"):
        judge_table(np.zeros((20, 2)), 9, unit="lux")


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"values": np.zeros(20)}, "a column for each sensor"),
        ({"train_rows": -1}, "number of samples"),
        ({"threshold": 1.5}, "hundredths of a degree"),
        ({"threshold": -111}, "hundredths of a degree"),
        ({"weights": "site.weights"}, "read_weights"),
        ({"weights": ()}, "read_weights"),
        ({"weights": (1,) * 5000}, "read_weights"),
        ({"weights": (300,) * len(shipped_weights())}, "read_weights"),
    ],
)
def test_what_no_mote_could_be_given_is_refused(wrong, cause):
    with pytest.raises(InputError, match=cause):
        judge_table(**{"values": np.zeros((20, 2)), "train_rows": 9} | wrong)
    if wrong.keys() <= {"threshold", "weights"}:
        with pytest.raises(InputError, match=cause):
            Model(**wrong)


@pytest.mark.parametrize("threshold", [60, 300, 1000, 2000])
@pytest.mark.parametrize("motes", [1, 2, 8])
@pytest.mark.parametrize("size", [-1.1, -0.9, 0.9, 1.1])
def test_a_leap_is_a_fault_only_past_the_threshold(room, threshold, motes, size):
    celsius = room(0.2 * np.sin(np.arange(340) / 50), motes)
    celsius[300:, 0] += size * threshold / 100
    flags = judge_table(celsius, 240, threshold)
    assert flags[300, 0] == flags.any() == (abs(size) > 1)


@pytest.mark.parametrize("impossible", [-9999, -100, -39.7, 124.3, 754, np.inf])
def test_a_value_that_the_sensor_cannot_give_is_always_a_fault(room, impossible):
    """In the learning phase too, and when every mote gives it."""
    celsius = room(np.sin(np.arange(900) / 50), 4)
    celsius[:30, 0] = celsius[100:110, 1] = celsius[500:600] = impossible
    assert (judge_table(celsius, 300) == (celsius == impossible)).all()


@pytest.mark.parametrize("end", [-39.6, -38.4, 120, 122.15, 124.23])
@pytest.mark.parametrize(("pinned", "motes"), [(8, 8), (6, 8), (2, 2), (1, 1)])
def test_motes_that_jump_to_an_end_of_the_range_are_faulty_until_they_return(
    room, pinned, motes, end
):
    celsius = room(np.sin(np.arange(1500) / 50), motes)
    celsius[400:1200, :pinned] = end
    flags = judge_table(celsius, 300)
    assert flags[400:1200, :pinned].all()
    assert flags[:, pinned:].sum() <= motes - pinned
    assert not flags[1210:].any()


def test_motes_that_all_run_away_alike_are_faulty_at_the_top(room):
    celsius = room(np.interp(np.arange(900), [400, 500], [0, 110]), 4).clip(max=122.15)
    assert judge_table(celsius, 300)[500:].all()


@pytest.mark.parametrize(
    ("before", "after", "samples"),
    [(22, 80, 1), (22, -33, 1), (22, 105, 60), (22, -38, 60), (-30, -38, 1), (116, 119, 1)],
    ids=["sauna", "freezer", "oven", "deep cold", "polar front", "learnt in an oven"],
)
def test_real_heat_and_cold_are_no_fault(room, before, after, samples):
    celsius = room(np.interp(np.arange(700), [400, 400 + samples], [before, after]), 4)
    celsius += before - celsius[0]
    assert not judge_table(celsius, 300).any()


@pytest.mark.parametrize("change", [-500, 500])
def test_another_quantity_has_no_end_to_its_range(room, change):
    values = room(np.sin(np.arange(500) / 50), 4)
    values[400:] += change
    assert not judge_table(values, 300, unit="other")[400:420].any()


def test_a_wide_table_listens_to_the_columns_that_are_alike(room):
    air = np.sin(np.arange(600) / 20)
    celsius = np.hstack([room(3 * air, 8), room(-3 * air, 8)])[:, np.arange(16) * 7 % 16]
    celsius[300:, 0] += 0.05 * np.arange(300)
    flags = judge_table(celsius, 250)
    assert flags[340:, 0].all()
    assert not flags[:, 1:].any()


def test_spikes_in_the_training_rows_do_not_blunt_it(room):
    celsius = room(np.sin(np.arange(2000) / 50), 4)
    spiked = np.random.default_rng(0).random(celsius.shape) < 0.015
    spiked[0, 0] = True
    flags = judge_table(celsius + 30 * spiked, 1000)
    assert (flags[1010:] == spiked[1010:]).all()


def test_a_sensor_that_was_always_noisy_is_not_faulty():
    values = np.random.default_rng(0).normal(50, 0.7, (2000, 4))
    assert (judge_table(values, 500) == 1).mean() <= 0.002


def test_columns_without_training_readings_and_infinities(room):
    values = room(np.zeros(100), 3)
    values[:50, 1], values[70, 2] = np.nan, np.inf
    assert np.argwhere(judge_table(values, 40) == 1).tolist() == [[70, 2]]


def test_the_predictor_learns_each_motes_share_of_a_change(room):
    celsius = room(3 * np.sin(np.arange(1500) / 20), 8) * np.linspace(0.6, 1.4, 8)
    counts = to_counts(celsius)
    true = counts[500:].astype(float)
    errors = true - play_table(counts, 500).prediction[500:]
    assert (errors.std(axis=0) < 0.35 * np.diff(true, axis=0).std(axis=0)).all()


def test_both_networks_matter(checkout, shared_data):
    """By the published recipe, over all sources that the shipped weights never saw."""
    data = runpy.run_path(str(checkout / "benchmarks/rnn_sites.py"))
    unseen = [s for s in data["sites"](shared_data) if s.source not in data["TRAINING_SOURCES"]]
    shipped = shipped_weights()

    def means(weights, sites=unseen):
        play = partial(play_table, weights=weights)
        scores = pd.DataFrame(score(play, s.celsius, s.learning, each=24) for s in sites)
        return scores[["missed", "flagged"]].groupby([s.source for s in sites]).mean().mean()

    whole = means(shipped)
    assert whole.missed < 0.2
    assert whole.flagged <= 0.006
    assert means((0, 0, 0, 0, *shipped[4:])).missed > 1.2 * whole.missed
    assert means((*shipped[:4], *[0] * len(shipped[4:])), unseen[:1]).missed > 0.8
