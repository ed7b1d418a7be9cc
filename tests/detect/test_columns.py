"""What `detect` does around any method: quantities, units, codes and impossible values."""

import numpy as np
import pandas as pd
import pytest
from invoke import Context

from hil.detect.causes import Cause
from hil.detect.columns import measurands_of
from hil.detect.judging import find_faults
from hil.detect.methods import METHODS, as_readings
from hil.detect.quantities import measurand_of
from hil.detect.stated import parse_unit
from hil.errors import InputError
from hil.tasks.detect import detect

BOTH = pytest.mark.parametrize("method", ["event-aware", "rnn"])


def causes_of(table, method="event-aware"):
    causes = find_faults(METHODS[method], as_readings(table, 288)).causes
    return pd.DataFrame(causes, columns=table.columns)


@pytest.mark.parametrize(
    ("header", "read_as"),
    [
        ("Temp °C", "temperature in °C"),
        ("temp_f", "temperature in °F"),
        ("AirTC_Avg Deg C", "temperature in °C"),
        ("T (K)", "temperature in K"),
        ("Sun room °F", "temperature in °F"),
        ("Port 1 °C Soil Temperature", "soil temperature in °C"),
        ("Port 1 m³/m³ Water Content", "soil moisture in m³/m³"),
        ("Tdew (degC)", "dew point in °C"),
        ("rh (%)", "humidity in %"),
        ("Rain_mm_Tot", "rain in mm"),
        ("temp_rainforest", "temperature"),
        ("vwc_rain_shelter", "soil moisture"),
        ("moisture windward", "soil moisture"),
        ("wind_dir", "direction"),
        ("Windrichtung", "direction"),
        ("Tdewpoint", "dew point"),
        ("Press_mm_hg", "pressure in mmHg"),
        ("WSPD m/s", "wind speed in m/s"),
        ("mV Battery Voltage", "voltage in mV"),
        *((name, "unknown quantity") for name in ["c", "f", "mote7", "window", "terrain", "park"]),
    ],
)
def test_what_a_header_says(header, read_as):
    assert str(measurand_of(header)) == read_as


@pytest.mark.parametrize(
    ("names", "units"),
    [
        ("temp_a temp_c temp_f temp_k", ["", "", "", ""]),
        ("TempA TempC", ["", ""]),
        ("temp_a_C temp_f_C", ["°C", "°C"]),
        ("temp_c temp_f", ["°C", "°F"]),
    ],
)
def test_a_letter_that_names_a_sensor_is_no_unit(air, names, units):
    table = air(len(units)).set_axis(names.split(), axis=1)
    assert [each.unit for each in measurands_of(table)] == units


def test_a_wind_vane_with_no_name_is_kept(air):
    bearing = np.random.default_rng(0).normal(0, 25, 2000).cumsum().round() % 360
    assert not causes_of(air(1).assign(DD=bearing))["DD"].any()


def test_a_table_that_is_too_short_is_not_told_to_train_on_more(air):
    with pytest.raises(InputError, match=r"has 20 in all\. Give a longer table"):
        find_faults(METHODS["event-aware"], as_readings(air(2, rows=20)))


def test_a_unit_for_all_sensors_overrules_no_header(air):
    table = air(5).set_axis(["a", "temp", "b °F", "rh", "gauge"], axis=1)
    found = measurands_of(table, stated=[parse_unit("gauge=rain"), parse_unit("C")])
    celsius = "temperature in °C"
    assert list(map(str, found)) == [celsius, celsius, "temperature in °F", "humidity", "rain"]


@BOTH
@pytest.mark.parametrize("name", ["lux", "d"])
def test_a_column_of_light_changes_no_temperatures_verdict(air, method, name):
    table = air(3)
    table.iloc[900:1000, 0] += 40
    alone = causes_of(table, method)
    beside = causes_of(table.assign(**{name: (air(1).iloc[:, 0] - 12).clip(0) * 9000}), method)
    assert alone.iloc[900:1000, 0].all()
    assert beside.drop(columns=name).equals(alone)
    assert not beside[name].any()


@BOTH
def test_no_unit_is_guessed_from_a_level(air, method):
    table = air(4) * 3
    table.iloc[900:1000, 0] += 8
    assert causes_of(table, method).equals(causes_of(table + 20, method))


@BOTH
def test_fahrenheit_is_judged_as_celsius_is(air, method):
    table = air(4)
    table.iloc[900:1000, 0] += 6
    celsius = causes_of(table.add_suffix(" °C"), method).to_numpy()
    assert celsius[900:1000, 0].all()
    assert (causes_of((table * 1.8 + 32).add_suffix(" °F"), method) == celsius).all(axis=None)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("code", [-9999, -99.9, 6999, 9.9e37])
def test_every_code_is_flagged_in_training_too(air, method, code):
    table = air(5)
    table.iloc[:600, 0] = table.iloc[:, 1] = table.iloc[700, 2] = code
    assert ((causes_of(table, method) == Cause.CODE).to_numpy() == (table == code)).all(axis=None)


def test_a_number_is_no_code_where_it_is_an_ordinary_reading(air):
    pressure = (985 + air(1).iloc[:, 0]).round()
    table = pd.DataFrame({"pressure": pressure, "wind_dir": pressure.where(pressure == 999, 90)})
    codes = (causes_of(table) == Cause.CODE).sum()
    assert codes.to_dict() == {"pressure": 0, "wind_dir": (pressure == 999).sum()}
    assert codes.any()


@BOTH
def test_an_impossible_value_is_flagged_though_every_sensor_has_it(air, method):
    table = air(3).add_suffix(" °C") + 100
    assert (causes_of(table, method) == Cause.IMPOSSIBLE).all(axis=None)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", ["rain_mm", "gauge"])
def test_rain_is_kept(air, method, name):
    rng = np.random.default_rng(0)
    rain = (rng.random(2000) < 0.04) * rng.exponential(3, 2000).round(1)
    assert not causes_of(pd.DataFrame({name: rain}, air(1).index), method).any(axis=None)


@pytest.mark.parametrize(
    ("name", "train_rows", "flagged"),
    [
        ("impossible-plateau", "336", lambda table: table > 100),
        ("dense-spikes", "1440", lambda table: table > 30),
        ("code-in-training", "336", lambda table: table == -9999),
        ("mixed-units", "336", lambda table: (table > 40) & (table.columns != "lux")),
        ("rain-gauge", "336", lambda table: table < 0),
    ],
)
def test_the_reported_cases(shared_data, tmp_path, name, train_rows, flagged):
    path = shared_data.parent / f"cases/tables/{name}.csv"
    detect(Context(), data=str(path), train_rows=train_rows, out=str(tmp_path / "out.csv"))
    expected = flagged(pd.read_csv(path, index_col=0)).astype(int)
    assert pd.read_csv(tmp_path / "out.csv", index_col=0).equals(expected)


def test_the_reported_case_of_training_under_snow(shared_data, tmp_path):
    path = shared_data.parent / "cases/tables/snow-then-air.csv"
    detect(Context(), data=str(path), train_rows="336", out=str(tmp_path / "out.csv"))
    assert pd.read_csv(tmp_path / "out.csv", index_col=0).mean(axis=None) < 0.02
