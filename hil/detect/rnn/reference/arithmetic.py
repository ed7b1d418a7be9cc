# cython: language_level=3, annotation_typing=False, infer_types=True, cdivision=True
"""The page's constants, codes and functions."""

import cython

FREEZING = 3960
MAX_THRESHOLD = 2000
SENSITIVITY = 56
STRONG = 32
STALE = 3
SETTLING = 32
MEMORY = 4095
FAST = 16384
SMOOTH = 4096
SLOW = 256
PEAK = 32
PATIENCE = 4
MAX_STEP = 1000
MARGIN = 4
FLOOR = 16384
MAX_WEIGHT = 1024
SUDDEN = 896
SURE = 98304
WINDOW = 8
RADIUS = 24

SLOTS = 7
FULL_SCALE = 16383
ABSENT = 65535
GOOD, FAULTY = 1, 2
TRUSTED, SUSPECT, BROKEN = 0, 1, 2
RAISED, CONFIRMED, WITHDRAWN, CLEARED = 1, 2, 3, 4
OFFSET, GAIN, NOISE, STUCK, UNKNOWN = 1, 3, 5, 6, 7
DROPOUT, FIRST_NEW = 7, 8


if not cython.compiled:  # Compiled, these are the inline copies in arithmetic.pxd.

    def whole(x: int) -> int:
        return x >> 16

    def clamp(x: int, low: int, high: int) -> int:
        return min(max(x, low), high)

    def negated_if(condition: bool, x: int) -> int:
        return -x if condition else x


def is_valid(reading: int) -> bool:
    return 0 <= reading <= FULL_SCALE


def scale(x: int) -> int:
    return clamp(x, 0, FULL_SCALE)


def up(n: int) -> int:
    return min(n + 1, MEMORY)


def follow(x: int, value: int, rate: int) -> int:
    return x + (value - whole(x)) * rate


def even(n: int) -> int:
    return 65535 // (n + 1)


def slow(n: int, in_learning: bool) -> int:
    if in_learning or n < SETTLING:
        return even(n)
    return max(even(n) // PATIENCE, even(MEMORY))


def quarters(x: int) -> int:
    return 4 * min(abs(x), MAX_STEP)


def like(best: int, own: int) -> int:
    return 16 * (best + 4) // (own + 4)


def bounded(x: int, threshold: int) -> int:
    return clamp(x, -MARGIN * threshold, MARGIN * threshold)


def lg(x: int) -> int:
    """Looks it up. Only the top nine bits of x count, so halving a large x takes off just 256."""
    halvings = 0
    while x >= 8192:
        x >>= 1
        halvings += 1
    return _LG[x] + 256 * halvings


def _lg_by_definition(x: int) -> int:
    k = x.bit_length() - 1
    return 256 * (k - 1) + (256 * x >> k)


_LG = [0, *map(_lg_by_definition, range(1, 8192))]
