"""Spikes, noise and stuck values: the faults that are known by their shape."""

import numpy as np

from hil.detect.causes import Cause
from hil.detect.event_aware._clock import Clock
from hil.detect.event_aware._hiss import find_hiss
from hil.detect.event_aware._history import always_moving
from hil.detect.event_aware._noise import find_noise, roughness
from hil.detect.event_aware._noise_apart import MOST_ROWS_A_DAY, find_noise_apart, less_weather
from hil.detect.event_aware._sensor import Neighbourhood, Sensor
from hil.detect.event_aware._signature import Signature
from hil.detect.event_aware._spikes import (
    confirm_spikes,
    find_faint_spikes,
    find_lone_peaks,
    find_suspects,
)
from hil.detect.event_aware._stuck import find_stuck, stuck_from_the_start
from hil.detect.protocol import Causes, Readings


def find_shape_faults(readings: Readings) -> Causes:
    quantity, clock = readings.measurand(0).quantity, Clock.of(readings)
    rows, count = readings.values.shape
    causes = np.zeros((count, rows), np.uint8)
    sensors = {
        column: sensor
        for column in range(count)
        if (sensor := Sensor.learn(readings.values[:, column], readings.train_rows, clock))
    }
    if not sensors:
        return causes.T
    signature = Signature.learn(sensors.values())
    dead = stuck_from_the_start(sensors, quantity)
    for column, first_run in dead.items():  # If it comes to life, it is a sensor that starts late.
        later = readings.values[:, column].copy()
        causes[column, first_run], later[first_run] = Cause.STUCK, np.nan
        del sensors[column]
        if revived := Sensor.learn(later, readings.train_rows, clock):
            sensors[column] = revived

    suspects = {column: find_suspects(sensor) for column, sensor in sensors.items()}
    calm = {column: sensor.without(suspects[column].at) for column, sensor in sensors.items()}
    around = Neighbourhood(calm, rows, readings.train_rows)

    rough = around.share({column: roughness(sensor) for column, sensor in calm.items()})
    noisy = {column: find_noise(sensor, rough[column], clock) for column, sensor in calm.items()}
    jumps = around.share({column: sensors[column].jumps(s.at) for column, s in suspects.items()})
    moves = around.share({column: sensor.moves(noisy[column]) for column, sensor in calm.items()})
    bulges = around.share({column: s.bulges() for column, s in sensors.items()}, absent=np.nan)

    apart = find_noise_apart(calm, around, clock, readings.train_rows)
    swings = always_moving(readings, clock)

    for column, sensor in sensors.items():
        spikes = confirm_spikes(sensor, suspects[column], signature, jumps[column], moves[column])
        neighbours = [calm[n] for n in around.of(column)]
        is_air = swings[column, calm[column].rows]
        stuck = find_stuck(calm[column], noisy[column], neighbours, quantity, is_air)
        noise = noisy[column]
        if clock.day <= MOST_ROWS_A_DAY and is_air.any():  # Soil wiggles in each storm.
            noise = noise | (is_air & find_hiss(calm[column], clock))
        noise = less_weather(noise, calm[column], neighbours, clock) | apart[column]
        # A suspect that noise surrounds is part of it, though it was set aside.
        in_noise = np.interp(sensor.rows, calm[column].rows, noise) == 1
        for cause, found in (
            (Cause.NOISE, sensor.rows[in_noise]),
            (Cause.SPIKE, sensor.rows[spikes]),
            (Cause.SPIKE, sensor.rows[find_lone_peaks(sensor, bulges[column])]),
            (Cause.SPIKE, sensor.rows[find_faint_spikes(sensor, moves[column], jumps[column])]),
            (Cause.NOISE, calm[column].rows[noise]),
            (Cause.STUCK, calm[column].rows[stuck]),
        ):
            if cause in quantity.faults:
                causes[column, found] = cause
    return causes.T
