"""The default detector, which holds a suspicious reading until it is clear whether it was an event.

It sets large spikes aside, and then looks for the shapes that the world does not make: a jump out
and straight back, a lasting white zigzag, and a value that stops dead. Last, it compares each
sensor's level with its neighbours', and with its own past.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from hil.detect.causes import Cause
from hil.detect.event_aware._bursts import find_bursts
from hil.detect.event_aware._clock import Clock
from hil.detect.event_aware._constants import SHIPPED, Constants
from hil.detect.event_aware._levels import find_level_faults
from hil.detect.event_aware._neighbours import learn_neighbours
from hil.detect.event_aware._own_past import learn_own_past
from hil.detect.event_aware._robust import consensus
from hil.detect.event_aware._sensor import LEAST_TRAINING
from hil.detect.event_aware._shapes import find_shape_faults
from hil.detect.grouping import like_sensors
from hil.detect.motes import judged_by_motes
from hil.detect.protocol import Causes, Flags, Readings

__all__ = [
    "HOLD",
    "LEAST_TRAINING",
    "SHIPPED",
    "Constants",
    "event_aware",
    "find_causes",
    "require_training",
]

HOLD = 160
"""No verdict depends on anything more than this many readings later."""
_MOTES_PERIOD_S = 300
"""Where readings are closer, a fault's own steps give it away, and the motes add nothing."""


def event_aware(readings: Readings) -> Flags:
    """True for each faulty reading."""
    require_training(readings)
    return np.asarray(find_causes(readings) != Cause.NONE)


def require_training(readings: Readings) -> None:
    readings.require_training("the event-aware method", LEAST_TRAINING, of_each=False)


def find_causes(readings: Readings, constants: Constants = SHIPPED) -> Causes:
    """As `event_aware`, but it says why."""
    causes = np.zeros(readings.values.shape, np.uint8)
    for group in like_sensors(readings):
        if readings.measurand(group[0]).quantity.faults:
            causes[:, group] = _judge_alike(readings.of(group), constants)
    return causes


@np.errstate(over="ignore", invalid="ignore")  # Readings may be of any size, or missing.
def _judge_alike(readings: Readings, constants: Constants) -> Causes:
    faults = readings.measurand(0).quantity.faults
    values = readings.values.copy(order="F")
    bursts = np.zeros(values.shape, dtype=bool)
    if Cause.SPIKE in faults:
        others, day = consensus(readings.values), Clock.of(readings).day
        for n, column in enumerate(values.T):
            found = find_bursts(column, others, readings.train_rows, day, constants.burst_steps)
            bursts[found, n] = True
    values[bursts] = np.nan
    calm = replace(readings, values=values)

    causes = find_shape_faults(calm)
    if Cause.OFFSET in faults:
        if values.shape[1] > 1:
            learn = partial(learn_neighbours, alarms=_motes_alarms(readings))
            causes = np.where(causes, causes, find_level_faults(calm, causes > 0, learn, constants))
        own = find_level_faults(calm, causes > 0, learn_own_past, constants)
        causes = np.where(causes, causes, own)
    causes[bursts] = Cause.SPIKE
    return causes


def _motes_alarms(readings: Readings) -> Flags:
    """It knows air, and needs enough sensors to outvote a faulty one."""
    is_air = Cause.DRIFT in readings.measurand(0).quantity.faults
    sensors = np.isfinite(readings.training).any(axis=0).sum()
    if is_air and sensors > 2 and (readings.period_s or 0) >= _MOTES_PERIOD_S:
        return judged_by_motes(readings)
    return np.zeros(readings.values.shape, dtype=bool)
