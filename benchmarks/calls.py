"""Times the calls that a test makes, and shows what a run of days holds in memory.

    python benchmarks/calls.py [--days N]

The motes run the starter's application, 12 m apart on a grid. All times are CPU time.
"""

import argparse
import math
import resource
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import pandas

from hil.bench.emulated.bench import EmulatedBench
from hil.bench.emulated.flash_store import FlashStore
from hil.bench.rack_file import MoteEntry, RackFile
from hil.firmware.build import build
from hil.firmware.toolchain import NESC
from hil.link.messages import Messages
from hil.rack.identity import personalised
from hil.rack.rack import Rack

SPACING_M, DAY_S = 12, 86_400
APP = Messages(NESC / "starter" / "src" / "Thermometer.h")
RACKS = {
    "9 motes, after 10 s": (9, 10),
    "9, after 6 hours": (9, 21_600),
    "400, after 10 s": (400, 10),
}


def open_rack(image, count):
    row = math.ceil(math.sqrt(count))
    places = [(n % row * SPACING_M, n // row * SPACING_M) for n in range(count)]
    motes = [MoteEntry(id=id, position=place) for id, place in enumerate(places)]
    rack_file, images = RackFile(kind="emulated", motes=motes), dict.fromkeys(range(count), image)
    bench = EmulatedBench(rack_file, images, FlashStore(None))
    for id, board in bench.network.boards.items():
        board.load(personalised(image, id, rack_file).segments)
    rack = Rack(bench, rack_file, images, lambda event: None)
    rack.restart()
    return rack


def timed(call):
    began = time.process_time()
    call()
    return time.process_time() - began


def swing(seconds):
    return 20 + 10 * math.sin(2 * math.pi * seconds / DAY_S)


def calls(image, count, seconds):
    """The milliseconds of each, by name. A call's first use in a process pays for its imports."""
    rack = open_rack(image, count)
    air, mote, half = rack.air, rack[1], count // 2
    with mote.metered() as capture:
        rack.sleep(seconds)
    named = {
        "air.frames()": air.frames,
        "air.frames(sender=1)": lambda: air.frames(sender=1),
        "air.collection()": air.collection,
        "root.received()": lambda: rack.root.received(APP.temperature_report),
        "capture.battery_days": lambda: capture.battery_days,
        "capture.duty_cycle": lambda: capture.duty_cycle,
        "mote.read()": lambda: mote.read("ThermometerC.taken"),
        "mote.write()": lambda: mote.write("ThermometerC.taken", 1),
        "mote.backtrace()": mote.backtrace,
        "mote.run_until()": lambda: mote.run_until("ThermometerC.Timer.fired"),
        "mote.leds": lambda: mote.leds,
        "mote.press_button()": mote.press_button,
        "mote.status()": mote.status,
        "mote.move_to()": lambda: (mote.move_to(5, 5), rack.sleep(1e-9)),
        "mote.set_environment()": lambda: mote.set_environment(celsius=swing, volts=2.9),
        "air.cut()": lambda: air.cut(0, 1),
        "air.degrade()": lambda: air.degrade(1, 2),
        "air.partition()": lambda: air.partition(range(half), range(half, count)),
        "air.interfere()": lambda: air.interfere((6, 6)),
        "air.mend()": air.mend,
        "the end of the test": rack.close,
    }
    return {name: 1000 * timed(call) for name, call in named.items()}


def long_run(image, days):
    rack = open_rack(image, 4)
    rack.root.journal.watchers.append(lambda packet: False)  # keeps its reports out of memory
    rack[3].set_environment(celsius=swing)
    with ExitStack() as meters:
        captures = [meters.enter_context(mote.metered()) for mote in rack]
        for day in range(1, days + 1):
            spent = timed(lambda: rack.sleep(DAY_S))
            megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
            print(f"Day {day}: {spent:.1f} s, at most {megabytes} MB", flush=True)
    print(f"collection: {1000 * timed(rack.air.collection):.0f} ms\n{rack.air.collection()}")
    print(f"Battery life: {captures[3].battery_days:.2f} days")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        starter = build(NESC / "starter" / "src" / "ThermometerAppC.nc", Path(scratch))
    if options.days:
        long_run(starter, options.days)
    else:
        columns = {title: calls(starter, *size) for title, size in RACKS.items()}
        print("In milliseconds:", pandas.DataFrame(columns).round(2).to_string(), sep="\n")
