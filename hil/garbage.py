"""How often Python looks for cyclic garbage, in the processes that motehil starts."""

import gc

ALLOCATIONS = 50_000
"""Each sample and message is kept. At the default of 700, looking took a tenth of a run."""


def collect_less_often() -> None:
    gc.set_threshold(ALLOCATIONS)
