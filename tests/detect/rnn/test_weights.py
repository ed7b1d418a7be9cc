"""The weights file, and its way into an image, a test and `detect`."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from invoke import Context

from hil.errors import InputError
from hil.firmware.build import build_with
from hil.firmware.options import BuildOptions
from hil.firmware.weights import (
    SHIPPED,
    read_weights,
    shipped_weights,
    weights_in,
    weights_text,
)
from hil.tasks.detect import detect

BENCH = Path(__file__).parent / "bench" / "DetectorBenchAppC.nc"
RACK_TEST = """
from hil import Offset

def test_a_mote_with_other_weights(rack):
    rack.sample_every(seconds=0.5, readings={1: [20] * 30, 2: [21] * 30})
    rack[1].inject(Offset(5), at_sample=15)
    rack.wait_for_sample(25)
    rack.stop()
    assert [s.number for s in rack[1].samples.values() if s.faulty] == [15]
    assert rack[1].model().weights["recurrent"] == (0, 0)
    assert rack.model_check.compared > 40
"""


@settings(max_examples=20)
@given(st.integers(0, 100), st.text())
def test_weights_come_back_whatever_the_note_says(tmp_path_factory, odd_weights, seed, note):
    path = tmp_path_factory.getbasetemp() / "any.weights"
    path.write_text(weights_text(odd_weights(seed), note + "*/ 1, /*"), encoding="utf-8")
    assert read_weights(path) == odd_weights(seed)


def test_a_file_that_windows_has_saved_is_the_same(tmp_path):
    (tmp_path / "w").write_text(SHIPPED.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert read_weights(tmp_path / "w") == shipped_weights()


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: "",
        lambda text: text[: len(text) // 2],
        lambda text: text + ", 1",
        lambda text: text.replace("108, 50,", "108, 49,", 1),
        lambda text: re.sub(r"\d+\n$", "128", text.replace("-", "")),
        lambda text: text + "};",
        lambda text: "time,a\n1,2\n",
    ],
)
def test_a_spoilt_file_is_refused(tmp_path, spoil):
    (tmp_path / "w").write_text(spoil(SHIPPED.read_text()))
    with pytest.raises(InputError, match="motehil train"):
        read_weights(tmp_path / "w")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.weights: No such file"):
        build_with(BuildOptions(app=BENCH, weights=tmp_path / "gone.weights"), tmp_path)


def test_a_change_to_the_file_alone_rebuilds_the_image(tmp_path, odd_weights):
    path = tmp_path / "mine.weights"
    for weights in (odd_weights(0), odd_weights(1)):
        path.write_text(weights_text(weights, "mine"))
        assert (
            weights_in(build_with(BuildOptions(app=BENCH, weights=path), tmp_path).segments)
            == weights
        )


def test_the_model_follows_a_mote_that_has_a_labs_weights(checkout, tmp_path, motehil, unknowing):
    text = (checkout / "motehil.toml").read_text().replace("fixtures/racks/nine", "rack")
    text = text.replace('app = "', f'weights = "lab.weights"\napp = "{checkout}/')
    (tmp_path / "motehil.toml").write_text(text)
    (tmp_path / "rack.toml").write_text('kind = "emulated"\nmotes = [{id = 0}, {id = 1}, {id = 2}]')
    (tmp_path / "lab.weights").write_text(weights_text(unknowing, "lab"))
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests" / "test_mine.py").write_text(RACK_TEST)

    done = motehil("flash", "test", cwd=tmp_path)

    assert done.returncode == 0, done.stdout + done.stderr


def test_detect_takes_weights_and_a_unit(tmp_path, monkeypatch, room, unknowing):
    monkeypatch.chdir(tmp_path)
    kelvin = room(np.zeros(100), 3) + 273.15
    kelvin[60:, 0] += 3
    pd.DataFrame(kelvin, columns=[*"abc"]).to_csv("in.csv", index_label="sample")
    Path("lab.weights").write_text(weights_text(unknowing, "lab"))

    def flagged(**options):
        detect(Context(), data="in.csv", train_rows="40", out="out.csv", **options)
        return pd.read_csv("out.csv", index_col=0).to_numpy().sum()

    assert flagged(method="rnn", unit="K") == 40
    assert flagged(method="rnn", unit="K", weights="lab.weights") == 1
    with pytest.raises(InputError, match="Add --method rnn"):
        flagged(weights="lab.weights")


def test_the_arithmetic_has_at_most_20_constants(checkout):
    page = (checkout / "docs/reference/detector-arithmetic.md").read_text(encoding="utf-8")
    defined = set(re.findall(r"^\| ([A-Z_]{3,}) \| \d+ \|", page, re.M))
    used = set(re.findall(r"\b[A-Z_]{3,}\b", "".join(re.findall("```.*?```", page, re.S))))
    assert used <= defined
    assert len(defined) <= 20
