"""Faults and sound readings of the kinds that real networks' files hold."""

import numpy as np
import pandas as pd
import pytest

from hil.detect.causes import Cause
from hil.detect.event_aware import event_aware
from hil.detect.judging import find_faults
from hil.detect.methods import as_readings

pytestmark = pytest.mark.filterwarnings("error")


def causes_of(table, train_rows=288):
    return find_faults(event_aware, as_readings(table, train_rows)).causes


@pytest.mark.parametrize("code", [-88.8, -46.85, 85, 255])
def test_a_code_that_is_on_no_list(air, code):
    table = air(3)
    is_code = np.random.default_rng(0).random(table.shape) < 0.3
    np.testing.assert_array_equal(causes_of(table.mask(is_code, code)), is_code * Cause.CODE)


def test_a_machine_that_is_switched_off_gives_no_code(air):
    table = air(1) + 200
    table[np.arange(len(table)) % 100 < 10] = 0
    assert Cause.CODE not in causes_of(table)


@pytest.mark.parametrize("sensors", [1, 4])
def test_a_logger_that_repeats_its_last_row(air, sensors):
    table = air(sensors).rolling(9, min_periods=1).mean().mul(4).round().div(4)
    table.iloc[1000:1210] = table.iloc[1000]
    stuck = causes_of(table) == Cause.STUCK
    assert stuck[1000:1210].all() and not stuck[:990].any() and not stuck[1210:].any()


@pytest.mark.parametrize("convert", [lambda c: c, lambda c: 32 + 1.8 * c, lambda c: 273.15 + c])
def test_loggers_that_come_out_of_the_snow_at_once(air, convert):
    table = air(2)
    table.iloc[:720] /= 100
    assert (causes_of(convert(table).add_prefix("temp ")) > 0).mean() < 0.01


def hourly(air, sensors):
    table = air(sensors, rows=9000).iloc[::6]
    return table + np.random.default_rng(1).normal(0, 0.5, (len(table), 1)).cumsum(axis=0) / 2


def test_noise_that_hourly_weather_hides_shows_beside_the_neighbours(air):
    table = hourly(air, 5)
    table.iloc[800:1000, 0] += np.random.default_rng(2).normal(0, 0.5, 200)
    flags = causes_of(table) > 0
    assert flags[800:1000, 0].mean() > 0.7 and flags[:, 1:].mean() < 0.002


def test_a_runaway_among_loggers_that_were_started_indoors(air):
    table = air(4, rows=9000).iloc[::6]
    table -= table.to_numpy()[520:829].mean() + 3
    table.iloc[:520] = 20 + table.iloc[:520] / 50
    table.iloc[850:1050, 0] += np.linspace(0, 40, 200)
    assert causes_of(table, 100)[890:1050, 0].all()


def test_of_three_sensors_the_two_that_agree_are_sound(air):
    table = air(3)
    table.iloc[900:1400, 0] += np.linspace(0, 100, 500)
    causes = causes_of(table)
    assert causes[960:1400, 0].all() and not causes[:, 1:].any()


def test_a_sensors_own_steady_noise_is_no_fault():
    rng = np.random.default_rng(0)
    values = rng.normal(0, 0.1, (40_000, 1)) + rng.normal(0, 0.075, (40_000, 1)).cumsum(axis=0)
    table = pd.DataFrame(values, pd.date_range("2024", periods=len(values), freq="min"))
    assert np.mean(causes_of(table, 2000) == Cause.NOISE) < 0.001


def test_unnamed_sunshine_and_running_totals_are_kept(air):
    table = air(1)
    rng = np.random.default_rng(0)
    sun = np.maximum(np.sin(np.arange(len(table)) * np.pi / 72), 0) * rng.choice([200, 800], 2000)
    table["a"] = sun + rng.normal(-1, 0.3, 2000)
    table["b"] = np.cumsum(0.2 * rng.poisson(np.arange(2000) % 400 < 20))
    assert not causes_of(table).any()


@pytest.mark.parametrize("signs", [[1], [1, -1]])
def test_a_train_of_spikes_on_a_steep_daily_course(air, signs):
    table, rng = air(1, rows=6000).iloc[::3], np.random.default_rng(0)
    struck = np.zeros(len(table), dtype=bool)
    struck[1000:1400] = rng.random(400) < 0.5
    table.iloc[struck, 0] += rng.uniform(6, 12, struck.sum()) * rng.choice(signs, struck.sum())
    flags = causes_of(table)[:, 0] > 0
    assert flags[struck].mean() > 0.97 and flags[~struck].sum() < 5


def test_a_spike_that_all_sensors_share_is_no_weather(air):
    table = air(4, rows=6000).iloc[::3]
    table.iloc[500::100] += 10
    assert (causes_of(table)[500::100] == Cause.SPIKE).all()


def test_the_motes_second_a_drift_too_small_to_stand_by_itself(air):
    table = hourly(air, 5)
    table.iloc[900:1000, 0] += np.minimum(np.arange(100) / 10, 2.5)
    flags = causes_of(table) > 0
    assert flags[920:1000, 0].all() and flags[:, 1:].mean() < 0.002


def test_a_lone_sensors_drift_shows_when_it_leaps_back(air):
    table = air(1, rows=6000).iloc[::3]
    table.iloc[1200:1350, 0] += np.minimum(np.arange(150) / 8, 8)
    flags = causes_of(table)[:, 0] > 0
    assert flags[1260:1350].all() and not flags[:1200].any() and not flags[1350:].any()


def test_a_lone_sensor_that_pauses_often_was_stuck_if_it_leaps_back_on_course():
    table = pd.DataFrame({"room": (22 + np.arange(3000) / 1700).round(2)})
    table.iloc[2400:2510] = table.iloc[2400].item()
    stuck = causes_of(table, 1500)[:, 0] == Cause.STUCK
    assert stuck[2400:2510].all() and stuck.sum() < 130


@pytest.mark.parametrize("sensors", [1, 2, 4])
@pytest.mark.parametrize("start", [0, 200])
def test_a_plateau_in_a_third_of_training_with_no_unit(air, sensors, start):
    table = air(sensors)
    table.iloc[start : start + 200, 0] = np.random.default_rng(0).normal(110, 0.05, 200)
    flags = causes_of(table, 600) > 0
    assert flags[start : start + 200, 0].all() and flags[table < 100].mean() < 0.01


def test_a_drift_in_half_of_training(air):
    table = air(4, rows=4000)
    table.iloc[400:1000, 0] += np.linspace(0, 30, 600)
    flags = causes_of(table, 1300) > 0
    assert flags[500:1000, 0].all() and not flags[1010:].any() and not flags[:, 1:].any()


def test_spikes_all_through_the_training_of_a_lively_sensor(air):
    table, rng = air(1, rows=9000).iloc[::3], np.random.default_rng(0)
    table = (table + rng.normal(0, 0.25, table.shape)).round(1)
    struck = rng.random(table.shape) < 0.3
    table += struck * rng.uniform(8, 16, table.shape) * rng.choice([-1, 1], table.shape)
    flags = causes_of(table, 1000) > 0
    assert flags[struck].mean() > 0.9 and flags[~struck].mean() < 0.015


def test_a_sound_sensor_is_cleared_as_its_one_neighbour_runs_away(air):
    table = air(2, rows=4000)
    table.iloc[2000:2200] -= 14 * np.sin(np.linspace(0, np.pi, 200))[:, None]
    table.iloc[2000:, 0] += np.minimum(np.arange(2000) / 5, 60)
    flags = causes_of(table, 1300) > 0
    assert flags[2300:, 0].all() and not flags[2300:, 1].any()


def test_daily_readings_with_no_name_are_compared():
    rng = np.random.default_rng(0)
    weather = 15 + 5 * np.sin(np.arange(400) / 58) + rng.normal(0, 1.5, 400)
    days = pd.date_range("2024-01-01", periods=400)
    table = pd.DataFrame(weather[:, None] + rng.normal(0, 0.2, (400, 4)), days).add_prefix("s")
    table.iloc[200:300, 0] += np.linspace(0, 30, 100)
    flags = causes_of(table, 100) > 0
    assert flags[200:300, 0].mean() > 0.9 and not flags[:, 1:].any()


def steep_hourly(air):
    """A lone sensor under a clear sky: the day's course spans 20 °C."""
    table = air(1, rows=9000).iloc[::6]
    return table + 6 * np.sin(np.arange(len(table)) * np.pi / 12)[:, None]


def test_noise_that_a_lone_sensors_daily_course_hides(air):
    table = steep_hourly(air)
    assert not causes_of(table).any()
    table.iloc[800:1000, 0] += np.random.default_rng(2).normal(0, 1, 200)
    noisy = causes_of(table)[:, 0] == Cause.NOISE
    assert noisy[800:1000].mean() > 0.9 and not noisy[:780].any() and not noisy[1020:].any()


def test_gaps_in_a_steep_daily_course_are_no_noise(air):
    table = steep_hourly(air)
    table.iloc[800 + np.flatnonzero(np.random.default_rng(0).random(300) < 0.3)] = np.nan
    assert Cause.NOISE not in causes_of(table)


def test_yesterdays_noise_does_not_excuse_todays(air):
    table, rng = air(1), np.random.default_rng(0)
    for start in 160, 304:
        table.iloc[start : start + 70, 0] += rng.normal(0, 2, 70)
    assert causes_of(table, 150)[310:368].all()  # A stretch's very edges are uncertain.


def test_spikes_in_a_third_of_hourly_training(air):
    table, rng = hourly(air, 1), np.random.default_rng(0)
    struck = rng.random(table.shape) < 1 / 3
    table += struck * rng.uniform(7, 13, table.shape) * rng.choice([-1, 1], table.shape)
    flags = causes_of(table, 500) > 0
    assert flags[struck].mean() > 0.95 and flags[~struck].mean() < 0.015


@pytest.mark.parametrize("start", range(900, 924, 4))
def test_a_lone_hourly_offset_at_any_hour_of_a_steep_day(air, start):
    table = steep_hourly(air)
    table.iloc[start : start + 200] += 10
    assert np.flatnonzero(causes_of(table)).tolist() == list(range(start, start + 200))


def test_a_lake_that_warms_after_two_days_of_training(air):
    table = air(1, rows=9000).iloc[::3] / 15
    table += np.interp(np.arange(3000), [0, 100, 220, 3000], [6, 6, 11, 23])[:, None]
    assert not causes_of(table, 100).any()


def test_a_lone_sensor_that_runs_away_towards_zero(air):
    table = air(1) / 10 + 24
    table.iloc[1200:, 0] -= np.minimum(np.arange(800) / 5, 30)
    flags = causes_of(table)[:, 0] > 0
    assert flags[1260:].all() and not flags[:1200].any()


def test_a_long_offset_in_a_soil_thermometer(air):
    table = (air(1) / 4 + 8).add_prefix("soil temp ")
    table.iloc[900:1300] += 3
    assert np.flatnonzero(causes_of(table)).tolist() == list(range(900, 1300))


def test_a_thermometer_in_whole_degrees_that_sticks_for_a_day(air):
    table = (1.5 * air(1, rows=9000).iloc[::6]).round().add_prefix("temp ")
    table.iloc[1000:1030] = table.iloc[1000].item()
    stuck = causes_of(table)[:, 0] == Cause.STUCK
    assert stuck[1000:1030].all() and stuck.sum() < 36


@pytest.mark.parametrize("name", ["air temp (°C)", "soil temp (°C)", "water temp (°C)"])
def test_a_runaway_is_flagged_before_it_becomes_impossible(air, name):
    table = air(1).set_axis([name], axis=1)
    table.iloc[900:1100, 0] += 200 * np.linspace(0, 1, 200) ** 2
    flags = causes_of(table)[:, 0] > 0
    assert flags[960:1100].all() and not flags[:900].any() and not flags[1100:].any()


def test_an_hourly_logger_that_comes_out_of_the_snow(air):
    table = air(1, rows=9000).iloc[::6].add_prefix("temp ")
    table += np.random.default_rng(0).normal(0, 0.15, table.shape)
    table.iloc[:400] = (table.iloc[:400] / 100).round(1)
    assert (causes_of(table, 336) > 0).mean() < 0.02


def test_a_season_that_passes_in_a_gap(air):
    table = air(1, rows=9000).iloc[::6].add_prefix("temp ")
    later = np.arange(len(table)) >= 900
    table.index += pd.to_timedelta(120 * later, unit="D")
    table[later] += 15
    assert not causes_of(table).any()


@pytest.mark.parametrize("name", ["soil temp ", "water temp "])
@pytest.mark.parametrize("sensors", [1, 3])
@pytest.mark.parametrize(("step", "hours"), [(-3, 12), (-2.5, 48), (-2, 200), (3, 12), (3, 48)])
def test_rain_and_melt_in_a_thermometer(air, name, sensors, step, hours):
    table = (air(sensors, rows=9000).iloc[::6] / 10 + 8).add_prefix(name)
    table.iloc[900:] += step * np.exp(-np.arange(600) / hours)[:, None]
    assert not causes_of(table).any()
