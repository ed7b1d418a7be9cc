"""The times and packets that the tests of the schedule share."""

import struct

PERIOD, READ_TIME, FORWARDING, FORWARDING_TIME = 30 * 1024, 345, 350, 2543 - 695
DRIFT = 5
"""What crystals 120 ppm apart drift in a period, rounded up, and one more."""
URGENT, STAY_AWAKE, IN_TURN = 5, 1, 2
NOW, LATER = 2**32 - 100, 2**31


def header(origin, options=0, thl=0, type=6, sequence=0, etx=10):
    return struct.pack(">BBHHBB", options, thl, etx, origin, sequence, type)


def pace(run, sample, period=PERIOD, age=0):
    return struct.pack(">BIIH", run, sample, period, age)


def at(part, time, name="Timer.fired", *arguments, only=()):
    """`time` is from the start of forwarding."""
    part.answers["Round.untilForwarding"] = -time
    return part.does(name, *arguments, only=only)
