"""Which column is the time, which names the sensor, and which are no readings."""

import numpy as np
import pandas as pd
import pytest

from hil.tables import read_table

TIMES = pd.date_range("2024-01-20", periods=600, freq="h")


@pytest.fixture
def read(tmp_path):
    def through_a_file(table, **options):
        table.to_csv(tmp_path / "data.csv", **{"index": False, **options})
        return read_table(tmp_path / "data.csv")

    return through_a_file


def wander(count, step, seed=0):
    return np.random.default_rng(seed).normal(0, step, count).cumsum().round(3)


@pytest.mark.parametrize("labels", [["north", "south", "west"], [1, 2, 3]])
def test_readings_in_whole_numbers_are_not_taken_for_the_sensors_names(read, labels):
    pascals = 101_000 + np.tile(wander(600, 3).round(), 3) + np.repeat([0, 20, 40], 600)
    long = {"time": np.tile(TIMES, 3), "pascals": pascals, "mast": np.repeat(labels, 600)}
    assert list(read(pd.DataFrame(long)).readings) == list(map(str, labels))


def test_a_site_that_all_rows_share_is_not_the_sensors_name(read):
    long = {"time": np.tile(TIMES, 2), "site": "bog", "sensor": np.repeat(["a", "b"], 600)}
    assert list(read(pd.DataFrame(long).assign(temp=wander(1200, 1))).readings) == ["a", "b"]


def test_motes_that_report_in_no_order_to_a_file_with_no_header(read):
    mote = np.random.default_rng(0).choice(4, 2000, p=[0.4, 0.2, 0.2, 0.2])
    stamps = 1_700_000_000_000 + 500 * np.arange(2000)
    columns = [np.arange(2000), stamps, mote, 20 + mote + wander(2000, 0.005)]
    columns.append(50 - 2 * mote + wander(2000, 0.01, seed=1))
    table = read(pd.DataFrame(dict(enumerate(columns))), header=False)
    assert table.roles["column 2"] == "the time"
    assert table.roles["column 3"] == "the sensor's name"
    assert set(table.headers) == {"column 4", "column 5"}


def test_a_coarse_copy_of_a_reading_names_no_sensor(read):
    fine = np.random.default_rng(0).uniform(0, 30, 600).round(2)
    table = read(pd.DataFrame({"time": TIMES, "fine": fine, "coarse": fine.round()}))
    assert list(table.readings) == ["fine", "coarse"]


def test_row_names_as_r_writes_them_with_no_name_above(read):
    table = pd.DataFrame({"date": TIMES, "a": wander(600, 1)})
    readings = read(table, index=True, index_label=False).readings
    pd.testing.assert_series_equal(readings["a"], table.set_index(readings.index)["a"])
    assert list(readings) == ["a"] and list(readings.index) == list(TIMES)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("month_num", TIMES.month),
        ("Week of year", TIMES.isocalendar().week.to_numpy()),
        ("download", "202105_94204420"),
        ("rom", "28FF4A1B"),
    ],
)
def test_parts_of_dates_and_labels_with_digits_are_copied(read, name, cells):
    table = read(pd.DataFrame({"time": TIMES, name: cells, "a": wander(600, 1)}))
    assert list(table.readings) == ["a"] and name in table.roles


def test_hobowares_details_stand_beside_the_first_rows(tmp_path):
    details = [",Details", ",Series: Temp\0 (1.0), °F", ",Max: 1,234.50", "", ""]
    rows = [f"{n},2024-01-20 0{n}:00,7{n}.5{more}" for n, more in enumerate(details)]
    (tmp_path / "a.csv").write_text("\n".join(["#,Date Time,Temp", *rows]), encoding="utf-8")
    assert read_table(tmp_path / "a.csv").readings["Temp"].tolist() == [70.5 + n for n in range(5)]


def test_a_column_of_units_completes_the_headers(read):
    ibutton = pd.DataFrame({"Date/Time": TIMES, "Unit": "C", "Value": wander(600, 1)})
    assert read(ibutton).headers == ("Value (°C)",)
    long = pd.concat([ibutton.assign(sensor="a"), ibutton.assign(sensor="b", Unit="%")])
    assert read(long).headers == ("a Value (°C)", "b Value (%)")


def test_a_counter_of_any_name_is_copied(tmp_path):
    table = pd.DataFrame({"time": TIMES, "Scan": np.arange(85, 685), "temp": wander(600, 1)})
    table.to_csv(tmp_path / "a.csv", index=False)
    found = read_table(tmp_path / "a.csv", names_a_sensor=lambda header: header == "temp")
    assert found.roles["Scan"] == "a counter"


def test_humidity_in_whole_numbers_names_no_sensor_for_going_with_the_fog(read):
    times, rng = pd.date_range("2024-01-20", periods=2000, freq="h"), np.random.default_rng(0)
    humidity = (85 + 25 * np.sin(times.hour * np.pi / 12) + rng.normal(0, 5, 2000)).to_numpy()
    sight = np.where(humidity < 99.5, 20_000, rng.integers(100, 900, 2000))
    table = pd.DataFrame({"time": times, "rh": humidity.clip(0, 100).round(), "sight": sight})
    assert list(read(table).readings) == ["rh", "sight"]


@pytest.mark.parametrize("halves", [("a", "p"), ("a.m.", "p.m.")])
def test_the_half_of_the_day_may_be_spelled_in_other_ways(read, halves):
    clocks = TIMES.strftime("%I:%M ") + np.take(halves, TIMES.hour // 12)
    table = pd.DataFrame({"Date": TIMES.date, "Time": clocks, "temp": wander(600, 1)})
    assert list(read(table).readings.index) == list(TIMES)


def test_copied_cells_keep_their_spelling(read, tmp_path):
    copied = {
        "id": ["007"],
        "note": ["NA", "None", "-", "ok"],
        "door": ["TRUE", "FALSE"],
        "error_code": ["+1", "n/a", "0"],
        "peak at": ["2024-01-20 03:00", "2024-01-21 04:00", "=1+1"],
    }
    columns = {name: np.resize(cells, 600) for name, cells in copied.items()}
    table = read(pd.DataFrame({"time": TIMES, "temp": wander(600, 1), **columns}))
    table.write_cleaned(np.zeros((600, 1), dtype=bool), tmp_path / "clean.csv")
    expected = (tmp_path / "data.csv").read_text().replace("=1+1", "'=1+1")
    assert (tmp_path / "clean.csv").read_text() == expected.replace(".0,", ",")


def test_a_memory_cards_padding_is_no_row(read, tmp_path):
    whole = read(pd.DataFrame({"time": TIMES, "temp": wander(600, 1)})).readings
    with (tmp_path / "data.csv").open("ab") as file:
        file.write(bytes(300))
    assert read_table(tmp_path / "data.csv").readings.equals(whole)


def test_double_spaced_rows_that_stop_short_of_the_last_name(tmp_path):
    rows = "".join(f"{n},2{n}.5\r\r\n" for n in range(6))
    (tmp_path / "data.csv").write_text(f"n,temp,qc\n{rows}")
    assert read_table(tmp_path / "data.csv").readings["temp"].tolist()[-1] == 25.5
