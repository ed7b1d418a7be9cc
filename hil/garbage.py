"""How often Python looks for cyclic garbage, in the processes that motehil starts."""

import atexit
import gc

ALLOCATIONS = 50_000
"""Each sample and message is kept. At the default of 700, looking took a tenth of a run."""


def collect_less_often() -> None:
    gc.set_threshold(ALLOCATIONS)
    atexit.register(gc.freeze)  # a last search on the way out would take 0.3 s
