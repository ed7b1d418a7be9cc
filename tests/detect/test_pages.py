"""The pages of `detect` and `acid`, used in Chromium as a reader would use them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from invoke import Context

from hil.tasks.detect import detect

HOSTILE = "</script><img src=x onerror=document.title='run'>"
DRAWN = """Bokeh.documents.flatMap((each) => each.get_model_by_name(%r)?.get_length() ?? [])"""


@pytest.fixture
def page_of(tmp_path, browser):
    def open(table):
        table.to_csv(tmp_path / "field.csv")
        detect(Context(), data=str(tmp_path / "field.csv"), report=str(tmp_path / "page.html"))
        return browser.open((tmp_path / "page.html").read_text(encoding="utf-8"))

    return open


def test_each_sensor_is_drawn_with_its_flags_and_their_reasons(air, page_of):
    table = air(3).rename(columns={"mote2": HOSTILE})
    table.iloc[900:1100, 0] += 10
    table.iloc[[1500, 1600], 0] = -9999
    page = page_of(table)

    assert page.text("header b").startswith("202 of 6,000 readings from 3 sensors are faulty")
    assert page.texts("section:has(figure) h2") == ["mote0", "mote1", HOSTILE]
    assert page.text(".key") == "Readings Code Offset"
    assert page.texts("figcaption")[0].startswith("Readings of -9999 are off the scale")
    assert page.run(DRAWN % "offset")[0] == 200
    assert page.run(DRAWN % "code")[0] == 2
    assert page.choose_every_view() >= 4
    assert page.problems() == []
    page.view(width=390, dark=True)
    assert page.problems() == []


def test_many_sensors_share_one_plot_with_the_worst_first(air, page_of):
    table = air(14, rows=600)
    table.iloc[400, 9] += 30
    page = page_of(table)

    assert page.run("$$('figure.chart').length") == 1
    assert page.run("$('select').selectedOptions[0].text") == "mote9: all readings"
    assert page.run(DRAWN % "spike") == [1]
    assert page.choose_every_view() == 15
    assert page.problems() == []


def test_the_acid_tests_page(soil, motehil, tmp_path, browser):
    values, rain = soil(1100, 3)
    times = pd.date_range("2024-01-01", periods=len(values), freq="h", name="time")
    pd.DataFrame(values, times, ["a", "b", HOSTILE]).to_csv(tmp_path / "soil.csv")
    pd.Series(rain * 400, times, name="mm").to_csv(tmp_path / "rain.csv")
    motehil("acid", "--data", "soil.csv", "--events", "rain.csv", cwd=tmp_path)
    [path] = {each.resolve() for each in Path(tmp_path).rglob("*.html")}
    page = browser.open(path.read_text(encoding="utf-8"))

    assert "event-aware" in page.text("header")
    assert np.all(page.run("$$('figure.chart').map((each) => 'drawn' in each.dataset)"))
    assert page.choose_every_view() > 2
    assert page.problems() == []
    page.view(width=390, dark=True)
    assert page.problems() == []
