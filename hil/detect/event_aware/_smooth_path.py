# cython: language_level=3, annotation_typing=False, boundscheck=False, wraparound=False
"""The smoothest path through a sensor's readings, which may pass some of them by."""

import numpy as np
from numpy.typing import NDArray


def smoothest_path(
    values: NDArray[np.float64],
    step: NDArray[np.float64],
    passing: NDArray[np.float64],
    widest: int,
    leap: float,
    inertia: float,
) -> NDArray[np.uint8]:
    """1 for each reading on the path, which starts at the first and passes up to `widest` in a row.

    Passing a reading costs its `passing`. The path is expected to keep a share of its slope,
    `inertia`. A move from that course costs its square in `step`s, over the readings that it takes,
    but `leap` at most. A reading is settled `widest` + 8 readings later at most.
    """
    count = len(values)
    on_path = np.zeros(count, np.uint8)
    came_from = np.zeros(count, np.intp)
    total, slope, passed = np.zeros(count), np.zeros(count), np.cumsum(passing)
    for now in range(1, count):
        total[now] = total[now - 1] + 2 * leap
        best = now
        for then in range(now - 1, max(now - widest - 2, -1), -1):
            move = (values[now] - values[then] - slope[then] * min(now - then, 3)) / step[now]
            cost = total[then] + passed[now - 1] - passed[then]
            cost += min(leap, move * move / (now - then))
            if cost < total[now]:
                total[now], came_from[now] = cost, then
        then = came_from[now]
        move = (values[now] - values[then]) / (now - then)
        slope[now] = inertia * min(max(move, -2 * step[now]), 2 * step[now])
        if now % 8 == 0 or now == count - 1:
            for then in range(now - 1, max(now - widest - 1, -1), -1):
                if total[then] - passed[then] < total[best] - passed[best]:
                    best = then
            for then in range(now, max(now - widest - 8, -1), -1):
                on_path[then] = then == best
                if then == best:
                    best = came_from[best]
    on_path[0] = 1
    return np.asarray(on_path)
