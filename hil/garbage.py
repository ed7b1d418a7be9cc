"""How often Python looks for cyclic garbage, in the processes that motehil starts."""

import gc

ALLOCATIONS = 50_000
"""A run keeps each sample and message. At the default of 700, going over them took a tenth of it."""


def collect_less_often() -> None:
    gc.set_threshold(ALLOCATIONS)
