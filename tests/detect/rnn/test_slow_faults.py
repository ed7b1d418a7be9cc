"""Faults that never pass the threshold in one step."""

import numpy as np
import pytest

from hil.detect.rnn import Change, Verdict, judge_table
from hil.detect.rnn.table import play_table

RATES = [sign * rate for sign in (1, -1) for rate in (0.01, 0.02, 0.05, 0.1, 0.2, 0.5)]


@pytest.mark.parametrize(
    ("data", "training", "median"), [("library", 240, 1.5), ("intel", 2880, 3.3)]
)
def test_drift_in_real_data(request, data, training, median):
    clean = request.getfixturevalue(data)
    assert (judge_table(clean, training)[training:] == 1).mean() <= 0.002

    rng, sizes = np.random.default_rng(7), []
    for rate in RATES * 8:
        start, mote = rng.integers(training, len(clean) - 1000), rng.integers(8)
        drift = rate * np.arange(1, 10 / abs(rate))
        celsius = clean[: start + len(drift)].copy()
        celsius[start:, mote] += drift
        flags = judge_table(celsius, training) == 1
        assert flags[start:, mote].any(), "a drift got past 10 degrees"
        sizes.append(abs(drift[flags[start:, mote].argmax()]))
    assert np.median(sizes) < median


@pytest.mark.parametrize("overlap", [60, 1000], ids=["close together", "far apart"])
def test_half_the_batteries_die_one_after_another(intel, overlap):
    celsius = intel.copy()
    error = np.zeros_like(celsius)
    for turn, mote in enumerate([1, 6, 3, 4]):
        error[:, mote] = 0.03 * np.maximum(np.arange(len(celsius)) - 4900 - overlap * turn, 0)
    error[12_000:] = 0
    flags = judge_table(np.minimum(celsius + error, 122.15), 2880) == 1

    assert flags[error > 10].all()
    assert flags[2880:][error[2880:] == 0].mean() <= 0.002
    assert not flags[12_010:14_000].any()


def test_most_motes_creep_up_for_a_day_and_then_run_away(figures, intel):
    past_40, healthy = figures.dying_together(play_table, intel, 2880, 2880, rounds=4)
    assert past_40 >= 0.99
    assert healthy < 0.005


@pytest.mark.parametrize("motes", [2, 3, 8])
def test_one_alarm_for_as_long_as_the_sensor_is_wrong(run_motes, room, motes):
    celsius = room(np.sin(np.arange(1200) / 100), motes)
    celsius[100:1100, 0] = np.minimum(celsius[100:1100, 0] + 0.2 * np.arange(1000), 120)
    run = run_motes(celsius, 60, loss=0.05)

    assert run.change[run.change > 0].tolist() == [Change.RAISED, Change.CONFIRMED, Change.CLEARED]
    assert (run.verdict[150:1100, 0] == Verdict.FAULTY).all()
    assert not (run.verdict[1100:] == Verdict.FAULTY).any()


@pytest.mark.parametrize("mote", range(8))
@pytest.mark.parametrize("kind", ["stuck", "noisy"])
def test_stuck_and_noisy_sensors_are_caught_inside_the_threshold(library, kind, mote):
    celsius, spell = library.copy(), slice(300 + 100 * mote, 450 + 100 * mote)
    true = celsius[spell, mote].copy()
    noise = np.random.default_rng(mote).normal(0, 0.2, len(true))
    wrong = true + noise if kind == "noisy" else true * 0 + true[~np.isnan(true)][0]
    celsius[spell, mote] = wrong
    flags = judge_table(celsius, 240)

    assert np.nanmax(np.abs(wrong - true)) < 1.11
    assert (flags[spell, mote][70:] != 0).mean() > 0.9
    flags[spell.start : spell.stop + 20, mote] = 0
    assert not (flags == 1).any()


def test_still_air_is_not_a_stuck_sensor(run_motes, room):
    celsius = room(np.zeros(300), 4)
    celsius[50:] = celsius[50]
    assert not run_motes(celsius).change.any()


def test_a_dead_sensor_stays_flagged_when_its_neighbours_have_gone(room):
    celsius = room(np.zeros(50_000), 3)
    celsius[100:, 0], celsius[200:, 1:] = 122.15, np.nan
    assert (judge_table(celsius, 60)[100:, 0] == 1).all()


@pytest.mark.parametrize("grain", [0.1, 0.25, 0.5])
def test_a_coarse_sensor_that_flickers_is_neither_noisy_nor_stuck(library, grain):
    assert not (judge_table(np.round(library / grain) * grain, 240) == 1).any()


@pytest.mark.parametrize("offset", [-3, 3])
def test_an_offset_stays_flagged_through_days_of_honest_wander(intel, offset):
    """The lab's motes stray from one another by as much, each morning."""
    for mote in range(8):
        celsius = intel.copy()
        celsius[5800:11_500, mote] += offset
        flags = judge_table(celsius, 2880)[:, mote]
        assert flags[5800:11_500].all()
        assert not flags[11_500:14_000].any()


def test_an_offset_that_fades_is_cleared(room):
    celsius = room(np.sin(np.arange(1500) / 100), 4)
    celsius[300:, 0] += np.interp(np.arange(1200), [400, 700], [3, 0])
    flags = judge_table(celsius, 240)[:, 0]
    assert flags[300:850].all()
    assert not flags[1050:].any()


@pytest.mark.parametrize("offset", [-1.5, 1.5])
def test_the_end_of_an_offset_that_was_accepted_is_no_lasting_fault(intel, offset):
    for mote in range(8):
        celsius = intel[:14_000].copy()
        celsius[4300:9000, mote] += offset
        assert (judge_table(celsius, 2880)[9000:, mote] == 1).mean() < 0.05


@pytest.mark.parametrize("rate", [-0.02, 0.2])
def test_with_one_neighbour_the_mote_that_leaves_its_range_is_the_one(room, rate):
    celsius = room(0.5 * np.sin(np.arange(800) / 30), 2)
    drift = rate * np.maximum(np.arange(800) - 300, 0)
    celsius[:, 0] += drift
    flags = judge_table(celsius, 240)
    assert flags[np.abs(drift) > 4, 0].all()
    assert not flags[:, 1].any()


def test_two_neighbours_that_agree_by_chance_do_not_outvote_a_mote(intel):
    assert (judge_table(intel[:, :3], 2880)[2880:] == 1).mean() <= 0.002


def test_a_stuck_sensor_is_caught_as_soon_as_the_air_has_moved_by_the_threshold(room):
    celsius = room(0.1 * np.arange(40), 4)
    celsius[12:, 0] = celsius[11, 0]
    assert judge_table(celsius, 9)[26:, 0].all()


@pytest.mark.parametrize("half", [3, 4])
def test_half_the_motes_drift_together(run_motes, room, half):
    celsius = room(np.sin(np.arange(500) / 30), 2 * half)
    celsius[300:, :half] += 0.1 * np.arange(200)[:, None]
    run = run_motes(celsius, 240)
    assert (run.verdict[400:, :half] == Verdict.FAULTY).all()
    assert not run.change[400:].any()
    assert not run.change[:, half:].any()


def test_a_surge_that_dies_away_is_not_held_as_an_offset(room):
    celsius = room(np.zeros(400), 4)
    celsius[300:, 0] += 3 * 0.9 ** np.arange(100)
    flags = judge_table(celsius, 240)[:, 0]
    assert flags[300:310].all()
    assert not flags[320:].any()


@pytest.mark.parametrize(("jump", "within"), [(0, 8), (5, 80)])
def test_recovery_from_a_drift_that_one_neighbour_could_not_show(room, jump, within):
    celsius = room(np.zeros(900), 2)
    celsius[300:400, 0] += np.minimum(0.04 * np.arange(100), 2.5)
    celsius[370:400, 0] += jump
    assert not judge_table(celsius, 240)[400 + within :].any()
