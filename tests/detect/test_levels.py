"""The default method on air temperatures: every kind of fault, and the weather kept."""

import numpy as np
import pytest

from hil.detect.causes import Cause
from hil.detect.event_aware import HOLD, find_causes
from hil.detect.methods import as_readings
from hil.tables import read_readings

pytestmark = pytest.mark.filterwarnings("error")
FAULT = slice(900, 1100)
RAMP = np.linspace(0, 1, 200)[:, None]


def causes_of(table, train_rows=288):
    return find_causes(as_readings(table, train_rows))


def shares(table, sensors):
    """Of the readings that were spoilt, and of the rest."""
    flags, spoilt = causes_of(table) > 0, np.zeros(table.shape, dtype=bool)
    spoilt[FAULT, sensors] = True
    return flags[spoilt].mean(), flags[~spoilt].mean()


@pytest.mark.parametrize("sensors", [1, 2, 4])
@pytest.mark.parametrize("offset", [-3, 90])
def test_an_offset_is_flagged_from_jump_to_jump(air, sensors, offset):
    table = air(sensors)
    table.iloc[FAULT, 0] += offset
    assert shares(table, 0) == (1, 0)
    assert (causes_of(table)[FAULT, 0] == Cause.OFFSET).all()


def test_an_offset_ends_though_every_neighbour_fell_silent_during_it(air):
    table = air(4)
    table.iloc[FAULT, 0] += 10
    table.iloc[950:953, 1:] = np.nan
    assert shares(table, 0) == (1, 0)


@pytest.mark.parametrize("sensors", [2, 4])
def test_a_drift_is_flagged_for_as_long_as_it_lasts(air, sensors):
    table = air(sensors)
    table.iloc[900:, 0] += np.linspace(0, 30, 1100)
    causes = causes_of(table)
    assert (causes[1100:, 0] == Cause.DRIFT).all()
    assert not causes[:900].any() and not causes[:, 1:].any()


@pytest.mark.parametrize(
    ("spoil", "least"),
    [
        (lambda values: values + 15, 1),
        (lambda values: values * 0, 1),
        (lambda values: values * 0 + values[0], 1),
        (lambda values: np.minimum(values + 400 * RAMP**2, 122.15), 0.85),
    ],
)
def test_a_fault_that_strikes_all_sensors_at_once(air, spoil, least):
    table = air(4)
    table.iloc[FAULT] = spoil(table.to_numpy()[FAULT])
    found, others = shares(table, slice(None))
    assert found >= least and others < 0.005


@pytest.mark.parametrize("sensors", [1, 4])
@pytest.mark.parametrize("density", [0.02, 0.2, 0.55])
def test_spikes_at_any_density_and_not_the_readings_between(air, sensors, density):
    table, rng = air(sensors), np.random.default_rng(1)
    struck = np.zeros(len(table), dtype=bool)
    struck[100:1500] = rng.random(1400) < density
    table.iloc[struck, 0] += rng.uniform(20, 40, struck.sum())
    flags = causes_of(table)[:, 0] > 0
    assert flags[struck].mean() > 0.99 and flags[~struck].mean() < 0.01


@pytest.mark.parametrize("sensors", [1, 4])
def test_a_warm_spell_at_one_sensor_is_kept_if_it_fades(air, sensors):
    table = air(sensors)
    table.iloc[FAULT, 0] += 12 * np.exp(-np.arange(200) / 12)
    assert not causes_of(table).any()


@pytest.mark.parametrize("name", ["soil temp", "water temp"])
def test_probes_at_different_depths_may_part_for_a_season(air, name):
    table = air(4).add_suffix(f" {name}")
    table.iloc[900:, 0] += np.linspace(0, 8, 1100)
    table.iloc[500:600, 1] += 20
    assert np.argwhere(causes_of(table)).tolist() == [[row, 1] for row in range(500, 600)]


def test_a_sensor_that_was_wrong_all_through_training_is_right_once_it_rejoins(air):
    table = air(4)
    table.iloc[:500, 0] += 40
    assert not causes_of(table)[500:].any()


def test_a_fault_in_training_is_flagged_and_hides_no_later_one(air):
    table = air(4)
    table.iloc[100:140, 0] += 40
    table.iloc[FAULT, 0] += 3
    assert np.flatnonzero(causes_of(table)[:, 0]).tolist() == [*range(100, 140), *range(900, 1100)]


@pytest.mark.parametrize("snow", [slice(0, 600), slice(1400, None)])
def test_a_season_under_snow(air, snow):
    table = air(1) - 12
    depth = np.zeros(len(table))
    depth[snow] = 1
    depth = np.convolve(np.pad(depth, 20, "edge"), np.ones(41) / 41, "valid")[:, None]
    flicker = np.random.default_rng(0).random(table.shape) < 0.03
    assert (causes_of((table * (1 - depth) + depth * 0.1 * flicker).round(2)) > 0).mean() < 0.02


@pytest.mark.parametrize("name", ["RH", "unnamed"])
def test_fog_is_not_a_stuck_hygrometer(air, name):
    humidity = (160 - 4.5 * air(1)).clip(upper=100).set_axis([name], axis=1)
    assert (humidity == 100).mean().item() > 0.2
    assert not causes_of(humidity).any()


def test_a_verdict_on_a_level_is_final_after_the_hold(air):
    table = air(4)
    table.iloc[500:800, 0] += 3
    table.iloc[FAULT, 1:2] += 20 * RAMP
    table.iloc[1300:1700, 2] += np.linspace(0, 10, 400)
    whole = causes_of(table) > 0
    for end in range(450, len(table), 97):
        assert ((causes_of(table.iloc[:end]) > 0) == whole[:end])[: end - HOLD].all()


def test_real_faults_in_a_city(shared_data):
    table = read_readings(shared_data / "air_temperature/city_bern.csv")
    flags = (table * 0 + causes_of(table)) > 0
    assert flags.loc["2018-08-08 07:10":, "log4"].all()
    assert flags.loc["2018-08-05 13:00":"2018-08-05 15:30", "log22"].all()
    assert flags.drop(columns=["log4", "log22"]).mean().max() < 0.005


def test_a_drift_that_ends_just_as_the_level_is_learned_again_is_over(air):
    table = air(4)
    table.iloc[700:, 0] += np.minimum(np.arange(1300) / 100, 0.8)
    table.iloc[872:972, 0] += np.linspace(0, 60, 100)
    flags = causes_of(table)[:, 0] > 0
    assert flags[900:972].all() and not flags[972:].any()
