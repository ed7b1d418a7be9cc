# cython: language_level=3, annotation_typing=False, infer_types=True, cdivision=True
# cython: auto_pickle=False
"""The constants and functions that the detector's parts share. A fine value is in 65536ths."""

ABSENT = 65535
FULL = 16383
SLOTS = 7
SETTLING = 32
MEMORY = 4095
FAST, SMOOTH, SLOW = 16384, 4096, 256
PATIENCE = 4
MARGIN = 4
MAX_STEP = 1000
ONE = 512
WINDOW = 8

TRUSTED, SUSPECT, BROKEN = 0, 1, 2
OFFSET, GAIN, NOISE, STUCK, UNKNOWN = 1, 3, 5, 6, 7


def clamp(x: int, low: int, high: int) -> int:
    return min(max(x, low), high)


def scale(x: int) -> int:
    """The nearest valid reading."""
    return clamp(x, 0, FULL)


def up(count: int) -> int:
    """The next count, which stops at MEMORY."""
    return min(count + 1, MEMORY)


def follow(fine: int, value: int, rate: int) -> int:
    """A fine mean, moved towards a value."""
    return fine + (value - (fine >> 16)) * rate


def even(count: int) -> int:
    """The rate that weighs a new value the same as each of those before it."""
    return 65535 // (count + 1)


def slow(count: int, in_learning: bool) -> int:
    """The rate for what a slow fault must not be able to teach."""
    rate = even(count)
    return rate if in_learning or count < SETTLING else max(rate // PATIENCE, even(MEMORY))


def like(best: int, own: int) -> int:
    """In 16ths, how near an error is to the least."""
    return 16 * (best + 4) // (own + 4)


def quarters(distance: int) -> int:
    """Its size in quarters of a count, as far as MAX_STEP."""
    return 4 * min(abs(distance), MAX_STEP)


def lg(x: int) -> int:
    """The logarithm to base 2 in 256ths, straight between powers of two, for x from 1 to 65535."""
    k = 8 * (x >= 256)
    k += 4 * (x >> k >= 16)
    k += 2 * (x >> k >= 4)
    k += x >> k >= 2
    return 256 * (k - 1) + (256 * x >> k)


class Rank:
    """The lowest, middle and highest of up to eight values."""

    def __init__(self) -> None:
        self.values = [0] * 8
        self.count = self.low = self.middle = self.high = 0

    def add(self, value: int) -> None:
        place = self.count
        while place > 0 and self.values[place - 1] > value:
            self.values[place] = self.values[place - 1]
            place -= 1
        self.values[place] = value
        self.count += 1

    def finish(self, towards: int) -> None:
        """Ranks the values added since the last time. `towards` settles what they leave open."""
        n = self.count
        self.count = 0
        if n == 0:
            self.low = self.middle = self.high = towards
        else:
            self.low = self.values[0]
            self.middle = clamp(towards, self.values[(n - 1) >> 1], self.values[n >> 1])
            self.high = self.values[n - 1]
