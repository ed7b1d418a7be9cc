"""The radio's schedule, with the deployment image, in what the field can do to it."""

import math
import re

import numpy as np
import pytest

from hil import Alarm, Offset, Reading
from hil.bench.rack_file import load_rack_file
from tests.application.field import (
    PERIOD_S,
    delivered,
    grid,
    latest_sample,
    line,
    microamperes,
    run_for,
    samples_until_in_step,
)

AM_PROBE, COMMON_TIME = 0x9E, 24


@pytest.fixture
def deployed(open_private, deployment_image):
    """Opens a rack of it, and lets the first samples pass."""

    def open_it(positions, **radio):
        rack = open_private(deployment_image, positions, **{"fading_db": 1, **radio}).rack
        rack.sleep(15)
        run_for(rack, 11)
        return rack

    return open_it


def delivers(rack, samples, ids=None):
    first = latest_sample(rack) + 1
    run_for(rack, samples + 6)
    return delivered(rack, first, samples, ids)


@pytest.mark.parametrize(
    ("layout", "mean", "busiest", "alarm_s"),
    [("3", 70, 120, 1), ("nine", 70, 120, 1), ("7", 150, 400, 3)],
)
def test_current_delivery_and_alarms(deployed, checkout, layout, mean, busiest, alarm_s):
    nine = [mote.position for mote in load_rack_file(checkout / "fixtures/racks/nine.toml").motes]
    rack = deployed(nine if layout == "nine" else grid(int(layout)))
    first = latest_sample(rack) + 1

    currents = microamperes(rack, 20)

    assert currents.mean() <= mean and currents.max() <= busiest
    assert delivered(rack, first, 20) == 1
    farthest = list(rack)[-1]
    farthest.set_environment(celsius=30)
    alarm = rack.root.expect(Alarm, origin=farthest.id, within=PERIOD_S)
    # Mote 1's turn begins 351 ticks after the sample is due.
    due = rack.root.received(Reading, origin=1, sample=alarm.sample)[0].received_at - 0.355
    assert 0.6 < alarm.received_at - due < alarm_s


def test_motes_overhear_as_much_as_with_a_radio_that_is_always_on(
    open_private, app_image, always_on_image
):
    """Of the motes in range. An always-on radio also hears others, as they are forwarded."""
    places = grid(3)

    def overheard(image):
        rack = open_private(image, places, fading_db=1).rack
        rack.sample_every(seconds=PERIOD_S)
        rack.wait_for_sample(15)
        return sum(
            math.dist(places[mote.id], places[id]) < 20
            for mote in rack.sensors
            for sample in mote.samples.values()
            for id in sample.neighbours
        )

    assert overheard(app_image) >= 0.95 * overheard(always_on_image) > 400


@pytest.mark.parametrize("period", [1, 4])
def test_motes_go_on_overhearing_while_the_root_is_off(open_private, app_image, period):
    """A mote that heard nobody would in time take its own fault for the weather."""
    rack = open_private(app_image, grid(3), fading_db=1).rack
    rack.sample_every(period, readings={id: [20] * 100 for id in range(1, 9)})
    rack.wait_until_trained()
    rack.root.power_off()
    rack[8].inject(Offset(celsius=4), at_sample=30)
    rack.wait_for_sample(100)

    samples = [rack[8].samples[number] for number in range(30, 100)]
    assert sum(len(sample.neighbours) >= 2 for sample in samples) > 0.9 * len(samples)
    assert all(sample.faulty for sample in samples)


def test_crystals_40_ppm_either_way_and_a_mote_that_swings_from_frost_to_heat(deployed):
    """The swing of a day is taken in an hour."""
    rack = deployed(grid(3))
    for mote in rack:
        mote.set_crystal(40 if mote.id % 2 else -40)
    rack[4].set_environment(
        celsius=lambda time: 20 + 30 * math.sin(time * math.tau / 3600), every=30
    )
    first = latest_sample(rack) + 1

    currents = microamperes(rack, 120)

    assert delivered(rack, first, 119) == 1 and currents.mean() < 90


def test_a_fifth_of_the_frames_is_lost(deployed):
    assert delivers(deployed(grid(3), frame_loss=0.2), 100) >= 0.99


def test_interference_beside_the_root(deployed):
    rack = deployed(grid(3))
    rack.air.interfere(position=(6, 6), dbm=0, busy=0.3)
    assert delivers(rack, 60) >= 0.99


def test_a_parent_dies(deployed):
    rack = deployed(grid(3))
    (parent,) = {frame.destination for frame in rack.air.frames(sender=5, am_type=0x71)[-3:]}
    rack[parent].power_off()
    assert delivers(rack, 20, [id for id in range(1, 9) if id != parent]) == 1


@pytest.mark.parametrize("who", [3, 2, 0], ids=["leaf", "relay", "root"])
def test_a_restart(deployed, who):
    rack = deployed(line(4))
    rack.sleep(7)
    rack[who].reset()
    assert samples_until_in_step(rack, [1, 2, 3]) <= 3
    assert delivers(rack, 10) == 1
    assert microamperes(rack, 10).max() < 120


def test_a_round_that_straddles_the_end_of_a_wait_counts_as_in_step(deployed):
    rack = deployed(line(4))
    first = rack.root.received(Reading, origin=1)[-1]
    rack.sleep((first.received_at + 0.1 - rack.now) % PERIOD_S)
    assert samples_until_in_step(rack, [1, 2, 3], most=3) == 2


def test_motes_that_are_switched_on_at_different_times(open_private, deployment_image):
    """The far ones come first, so they have stopped listening, and have counted more samples."""
    rack = open_private(deployment_image, line(4)).rack
    for mote in rack:
        mote.power_off()
    for id, samples in ((3, 17.3), (2, 12.6), (0, 9.1), (1, 0)):
        rack[id].power_on()
        run_for(rack, samples)
    assert samples_until_in_step(rack, [1, 2, 3]) <= 10
    assert delivers(rack, 10) == 1


@pytest.mark.parametrize("ppm", [-1000, 1000], ids=["behind", "ahead"])
def test_a_partition_heals(deployed, ppm):
    """Those crystals drift as far in half an hour as 40 ppm would in half a day."""
    rack = deployed(line(5))
    rack.air.partition({0, 1, 2}, {3, 4})
    for samples, error in ((60, ppm), (0, 0)):
        for id in (3, 4):
            rack[id].set_crystal(error)
        run_for(rack, samples)
    rack.air.mend()
    assert samples_until_in_step(rack, [1, 2, 3, 4]) <= 10
    assert delivers(rack, 10) == 1


def test_a_mote_that_hears_nobody_draws_under_200_ua_and_still_joins(deployed):
    rack = deployed([*line(2), (500, 0)])
    assert microamperes(rack, 30, [rack[2]]) < 200
    rack[2].move_to(30, 0)
    assert samples_until_in_step(rack, [1, 2]) <= 10
    run_for(rack, 6)
    assert microamperes(rack, 10, [rack[2]]) < 70


def test_probes_are_no_further_apart_than_the_common_time_is_long(deployed):
    rack = deployed([*line(2), (500, 0)])
    since = rack.now
    run_for(rack, 6)
    probes = rack.air.frames(since=since, sender=2, am_type=AM_PROBE)
    gaps = np.diff([probe.time for probe in probes]) * 1024
    # The few longer gaps are the mote's own turn and common time, and the rounds between searches.
    assert len(gaps) > 1000 and np.sum(gaps.round() > COMMON_TIME) <= 5


def test_a_mote_that_is_ahead_is_followed_after_one_search(open_private, deployment_image):
    """It comes at any time of its search. Its notice must then reach the others' common time."""
    for trial in range(24):
        rack = open_private(deployment_image, [*line(2), (500, 0)], seed=trial).rack
        for id in (0, 1):
            rack[id].power_off()
        rack.sleep(61 + 1.1 * trial)
        for id in (0, 1):
            rack[id].power_on()
        rack.sleep(120 + 7.5 * trial)
        rack[2].move_to(30, 0)
        assert samples_until_in_step(rack, [1, 2]) <= 10, trial


@pytest.mark.parametrize("period", [0.5, 3, 600, 3600])
def test_periods_from_half_a_second_to_an_hour(open_private, app_image, period):
    rack = open_private(app_image, grid(3), fading_db=1).rack
    for mote in rack:
        mote.set_crystal(40 if mote.id % 2 else -40)
    rack.sample_every(period, readings={id: [20] * 20 for id in range(1, 9)}, learning=3)
    fault = rack[8].inject(Offset(celsius=5), at_sample=12)
    rack.wait_for_sample(6)
    with rack[8].metered() as capture:
        rack.wait_for_sample(10)

    assert rack.time_detection(fault).delivery_ms < 1000 + 0.1 * period
    assert rack.delivery_ratio() == 1
    assert np.mean([len(rack[4].samples[n].neighbours) for n in range(3, 12)]) > 0.9 * 7
    assert capture.duty_cycle < 0.002 + 0.07 / period or period < 3


def test_another_application_wires_it_in_as_the_manual_says(checkout, motehil, tmp_path):
    assert motehil("init", ".", cwd=tmp_path).returncode == 0
    page = (checkout / "docs/how-to/sleeping-radio.md").read_text("utf-8")
    for name, text in re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)^```", page, re.M | re.S):
        (tmp_path / name).write_text(text)
    done = motehil("flash", "test", "-k", "batteries", cwd=tmp_path)
    assert done.returncode == 0 and "warning" not in done.stderr, done.stdout + done.stderr
