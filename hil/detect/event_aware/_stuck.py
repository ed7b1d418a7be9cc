"""CONSTANT faults: a value that stops dead. A soil that dries out comes to rest by degrees."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hil.detect.causes import Cause
from hil.detect.event_aware._sensor import LAG, Positions, Sensor
from hil.detect.protocol import Flags
from hil.detect.quantities import WIND, Quantity

_SHORTEST = 16
_WAIT = 144
_RECENT_RUNS = 32
_COARSE = 4
"""A sensor that pauses this long when healthy may be too coarse to show a slow change."""
_AT_REST, _LATELY, _LONG_AGO = 48, 360, 2000
_SUSPECT, _SURE, _SURE_THOUGH_STILL = 3, 8, 16
"""How many times longer than the sensor's longest recent pause a run of one value must be."""
_NOTCHES_MISSED, _NOTCHES_MISSED_IN_AIR = 20, 8
"""A suspect run is stuck if the neighbours' movement should have moved it this many notches."""
_LIVELY = 50
"""Notches that a sensor spans in training, if a like one beside it cannot be still throughout."""


def stuck_from_the_start(sensors: Mapping[int, Sensor], quantity: Quantity) -> dict[int, Positions]:
    """The first run's rows, of each sensor that never moved in training while most were lively."""
    lively = sum(sensor.spread > _LIVELY * sensor.resolution for sensor in sensors.values())
    return {
        column: sensor.rows[np.logical_and.accumulate(sensor.values == sensor.values[0])]
        for column, sensor in sensors.items()
        if 2 * lively >= len(sensors) and not np.ptp(sensor.values[: sensor.trained])
        if Cause.STUCK in quantity.faults and sensor.values[0] < quantity.saturated
    }


def find_stuck(
    sensor: Sensor, noisy: Flags, neighbours: Sequence[Sensor], quantity: Quantity, is_air: Flags
) -> Flags:
    runs = _Runs.of(sensor, neighbours)
    starts, lengths = runs.starts, runs.lengths

    # A leap to one far-off value, such as a logger's -9999, needs no wait.
    leaps = sensor.steps()[starts] > np.maximum(100 * sensor.step[starts], 10 * sensor.spread)
    middle = np.median(sensor.values[: sensor.trained])
    far_off = np.abs(sensor.values[starts] - middle) > 10 * sensor.spread
    stuck = np.repeat(leaps & far_off & (lengths > 3), lengths)

    # Noise too faint to be found would hide the pauses of a sensor that is given to them.
    healthy = np.flatnonzero(~noisy[starts] & (lengths >= min(runs.usual, 2)))
    faults = np.zeros(len(starts), dtype=bool)
    for run in np.flatnonzero(lengths >= max(_SHORTEST, runs.usual)).tolist():
        start, length = starts[run], lengths[run]
        if runs.rests_at_a_limit(run, quantity) or runs.flickers(run):
            continue
        # A fault excuses no later one.
        recent = healthy[: np.searchsorted(healthy, run)][-_RECENT_RUNS:]
        recent = recent[~faults[recent]]
        if max(runs.usual, lengths[recent].max(initial=0)) >= _COARSE:
            # Flicker between two notches fills the recent runs, so look further back.
            lately = np.arange(np.searchsorted(starts, start - _LATELY), run)
            recent = np.append(recent, lately[~faults[lately]])
        pause = max(runs.usual, lengths[recent].max(initial=0))
        notches = _NOTCHES_MISSED_IN_AIR if is_air[start] else _NOTCHES_MISSED
        may_be_rain = not (is_air[start] or quantity.is_temperature)
        waited = runs.wait_until_sure(run, pause, notches)
        if not waited and length > pause and runs.catches_up(run, recent):
            waited = length
        if not waited and length > _SUSPECT * pause and runs.resumes_its_course(run, may_be_rain):
            waited = length
        if waited:
            stuck[start + max(waited - _WAIT, 0) : start + length] = True
            faults[run] = pause < _COARSE or runs.leap(run) > 1.5 * runs.notch
    return stuck


@dataclass(frozen=True)
class _Runs:
    """A sensor's readings as runs of one value."""

    sensor: Sensor
    neighbours: Sequence[Sensor]
    starts: Positions
    lengths: Positions
    usual: float
    """The length of a long pause in training."""
    notch: float
    """The step between values that it rests on: more than its resolution if it averages."""

    @classmethod
    def of(cls, sensor: Sensor, neighbours: Sequence[Sensor]) -> "_Runs":
        starts = np.flatnonzero(np.diff(sensor.values, prepend=np.nan) != 0)
        lengths = np.diff(starts, append=len(sensor.values))
        in_training = np.minimum(lengths, sensor.trained - starts)[starts < sensor.trained]
        resting = np.flatnonzero(in_training > 2)
        # Rests with many values between them are the day's top and bottom, not adjacent notches.
        steps = np.abs(np.diff(sensor.values[starts[resting]]))[np.diff(resting) <= 4]
        notch = sensor.resolution
        if steps.any() and len(resting) * 50 > sensor.trained:
            notch = max(notch, float(np.quantile(steps[steps > 0], 0.25)))
        return cls(sensor, neighbours, starts, lengths, np.quantile(in_training, 0.95), notch)

    def wait_until_sure(self, run: int, pause: float, notches: float) -> int:
        """The readings after which the run is too long to be a pause, or 0 if it never is."""
        start, times = self.starts[run], _SUSPECT
        if pause >= _COARSE and self._seems_still(run):
            if pause >= _SHORTEST:
                return 0
            times = _SURE_THOUGH_STILL
        waited = int(max(_SHORTEST, times * pause))
        while waited <= self.lengths[run]:
            moves = sorted(
                move / other.spread if move > 1.5 * other.resolution else 0
                for other in self.neighbours
                if np.isfinite(move := self._move(other, start, start + waited - 1))
            )
            all_still = moves and not any(moves) and pause >= _COARSE
            missed = moves[(len(moves) - 1) // 2] * self.sensor.spread / self.notch if moves else 0
            # Neighbours that stopped dead with it may share its logger, and are no witnesses.
            late = start + waited // 4, start + waited - 1
            if 2 * sum(self._move(other, *late) > 0 for other in self.neighbours) <= len(moves):
                missed = max(missed, self._calm_move(start, waited) / self.notch)
            if missed > notches or (waited >= _SURE * pause and not all_still):
                return waited
            waited += waited // 10
        return 0

    def catches_up(self, run: int, pauses: Positions) -> bool:
        """It ends in one leap, to make up for a change that most neighbours went through earlier.

        A sensor that was only still moves on by one notch, or else rises with its neighbours.
        """
        start, last = self.starts[run], self.starts[run] + self.lengths[run] - 1
        after = np.abs(np.diff(self.sensor.values[last + 1 : last + 2 + LAG])).max(initial=0)
        if self.leap(run) <= 1.5 * max(self.notch, after):
            return False
        longest = pauses[np.argsort(self.lengths[pauses])[-_RECENT_RUNS:]]
        ends = self.starts[longest] + self.lengths[longest] - 1
        votes = 0
        for other in self.neighbours:
            slept = [
                self._move(other, a, b) for a, b in zip(self.starts[longest], ends, strict=True)
            ]
            lately = 2 * self._move(other, last - LAG, last + LAG)
            excused = np.nanmax([0, lately, *slept]) + other.resolution
            votes += self._move(other, start, last - LAG) > excused
        return 2 * votes > len(self.neighbours)

    def resumes_its_course(self, run: int, may_be_rain: bool) -> bool:
        """It ends in one leap. Rain does that too, but goes further than the earlier pace would."""
        values, start, length = self.sensor.values, self.starts[run], self.lengths[run]
        after = values[start + length : start + length + 2 * LAG]
        pace = np.ptp(values[max(start - length, 0) : start + 1]) if may_be_rain else np.inf
        if len(after) <= LAG:
            return False
        return bool(4 * max(self.notch, float(np.ptp(after))) < self.leap(run) < 2 * pace)

    def rests_at_a_limit(self, run: int, quantity: Quantity) -> bool:
        """It came by degrees to where fog, a calm, melting snow or a full soil would hold it."""
        sensor, start = self.sensor, self.starts[run]
        value, earlier = sensor.values[start], sensor.values[max(start - _LONG_AGO, 0) : start]
        if value >= quantity.saturated:
            return True
        steps = np.abs(np.diff(earlier))
        if not len(steps):
            return False
        gentle = 2 * np.quantile(steps, 0.98) + max(sensor.resolution, sensor.spread / 20)
        leaves = self.leap(run) if self.lengths[run] < _WAIT else 0
        if max(abs(value - earlier[-1]), leaves) > gentle:
            return False
        is_top = not quantity.is_temperature and value >= np.quantile(earlier, 0.998)
        # A long first stay at the top may be a sensor that stuck in a flood.
        is_top &= self.lengths[run] < _WAIT or value == 100 or np.sum(earlier == value) > _SHORTEST
        is_calm = quantity is WIND and value <= max(earlier.min(), 0)
        settles_at_zero = np.abs([*earlier[-LAG:], value]).max() < sensor.spread / 15
        return bool(is_top or is_calm or settles_at_zero)

    def flickers(self, run: int) -> bool:
        """It stirs a little, just before or after, and rests again. A stuck sensor does not."""
        if self.usual >= _COARSE:
            return False
        lately = self.sensor.values[max(self.starts[run] - _WAIT, 0) : self.starts[run] + 1]
        if np.mean(lately == lately[-1]) > 0.5 and np.ptp(lately) < self.sensor.spread / 10:
            return len(lately) > _SHORTEST
        for way in (-1, 1) if self.lengths[run] < _WAIT - _SHORTEST else (-1,):
            if 0 <= (other := run + 2 * way) < len(self.starts):
                here, stirred, there = self.sensor.values[self.starts[[run, run + way, other]]]
                rests = here == there and self.lengths[other] >= _SHORTEST // 2
                if rests and abs(stirred - here) < self.sensor.spread / 20:
                    return True
        return False

    def leap(self, run: int) -> float:
        """To the next value, or 0 from the last."""
        return float(np.ptp(self.sensor.values[self.starts[run : run + 2]]))

    def _seems_still(self, run: int) -> bool:
        """It had all but stopped already, or was slow and soon goes on from where it stood."""
        start = self.starts[run]
        notches = np.ptp(self.sensor.values[max(start - _AT_REST, 0) : start + 1]) / self.notch
        goes_on = self.lengths[run] < _WAIT and 0 < self.leap(run) < 1.5 * self.notch
        goes_on &= self._calm_move(start, _SHORTEST) < _NOTCHES_MISSED_IN_AIR * self.notch
        return bool(notches < (_LIVELY if goes_on else 3.5))

    def _calm_move(self, start: int, readings: int) -> float:
        """How far the sensor used to move in so many readings, at its calmer times."""
        earlier = self.sensor.values[max(start - _LONG_AGO, 0) : start]
        if len(earlier) < 3 * readings:
            return 0
        moves = np.ptp(sliding_window_view(earlier, readings)[:: readings // 4], axis=1)
        return float(np.quantile(moves, 0.25))

    def _move(self, other: Sensor, first: int, last: int) -> float:
        """How far a neighbour moved between two of this sensor's readings. NaN if it was silent."""
        start, end = self.sensor.rows.take([first, last], mode="clip")
        seen = other.values[slice(*np.searchsorted(other.rows, [start, end + 1]))]
        return float(seen.max() - seen.min()) if len(seen) else np.nan
