"""The deployment image on private racks, for the tests of its schedule and for the benchmark."""

from contextlib import ExitStack

import numpy as np

from hil import Reading

PERIOD_S = 30
ARRIVES_WITHIN_S = 3


def grid(side):
    return [(12 * (n % side), 12 * (n // side)) for n in range(side * side)]


def line(motes):
    return [(15 * n, 0) for n in range(motes)]


def run_for(rack, samples):
    rack.sleep(samples * PERIOD_S)


def microamperes(rack, samples, motes=None):
    """Each mote's mean current over that many samples, but for the root's."""
    with ExitStack() as meters:
        captures = [meters.enter_context(mote.metered()) for mote in motes or list(rack)[1:]]
        run_for(rack, samples)
    return np.array([1e6 * capture.trace.mean_amperes for capture in captures])


def latest_sample(rack):
    return max(reading.sample for reading in rack.root.received(Reading)[-len(rack) * 6 :])


def delivered(rack, first, samples, ids=None):
    """The share of those samples' readings that reached the root. A copy is an error."""
    ids = ids or [mote.id for mote in rack][1:]
    readings = rack.root.received(Reading, sample=lambda n: first <= n < first + samples)
    keys = [(reading.origin, reading.sample) for reading in readings if reading.origin in ids]
    assert len(keys) == len(set(keys))
    return len(keys) / (samples * len(ids))


def samples_until_in_step(rack, ids, most=30):
    """Runs until the readings of all those motes arrive with mote 1's of the same sample."""
    began = rack.now
    for waited in range(1, most + 1):
        # A round's readings may come on either side of the last wait's end.
        since = max(began, rack.now - ARRIVES_WITHIN_S)
        run_for(rack, 1)
        readings = rack.root.received(Reading, received_at=lambda time, since=since: time > since)
        for sample in {r.sample for r in readings if r.origin == 1}:
            if {r.origin for r in readings if r.sample == sample} >= set(ids):
                return waited
    return None
