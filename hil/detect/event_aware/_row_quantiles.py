# cython: language_level=3, annotation_typing=False, boundscheck=False, wraparound=False
"""Quantiles of each row of a table, passing over what is not a finite number."""

import numpy as np
from numpy.typing import NDArray


def row_quantiles(table: NDArray[np.float64], shares: NDArray[np.float64]) -> NDArray[np.float64]:
    """A row for each share. It sorts by insertion, so wide rows should come sorted."""
    rows, width = table.shape[0], table.shape[1]
    found = np.full((shares.shape[0], rows), np.nan)
    ordered = np.empty(width + 1)
    for row in range(rows):
        count = 0
        for column in range(width):
            value, slot = table[row, column], count
            if value - value == 0:
                while slot > 0 and ordered[slot - 1] > value:
                    ordered[slot] = ordered[slot - 1]
                    slot -= 1
                ordered[slot] = value
                count += 1
        for n in range(shares.shape[0] if count else 0):
            place = shares[n] * (count - 1)
            slot = int(place)
            low, high = ordered[slot], ordered[min(slot + 1, count - 1)]
            found[n, row] = low + (high - low) * (place - slot)
    return np.asarray(found)
