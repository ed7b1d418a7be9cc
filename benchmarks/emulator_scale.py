"""How the emulator's time and memory grow, with motehil's own firmware on a grid.

    python benchmarks/emulator_scale.py [--image FILE] [MOTESxSECONDS ...]

Each case has a process of its own. The motes sample every 30 s, as they do from boot. A deeper tree
forwards more, so compare the rate of instructions, or give an image whose traffic stays local.
"""

import argparse
import multiprocessing
import resource
import time
from pathlib import Path

from hil.firmware.image import load_image
from hil.firmware.project import build_project, load_project
from hil.tasks._emulation import on_grid, run

CASES = ("50x3000", "500x300", "5000x30")
EIGHT_NEIGHBOURS_M = 12.5


def measure(image, motes, seconds):
    network = on_grid(dict.fromkeys(range(motes), image), EIGHT_NEIGHBOURS_M, seed=1)
    started = time.process_time()
    result = run(network, seconds)
    spent = time.process_time() - started
    instructions = sum(mote["instructions"] for mote in result["motes"])
    print(
        f"{motes} motes for {seconds} s: {spent:.1f} s of CPU, {seconds / spent:.1f} times real "
        f"time, {instructions / 1e6:,.0f} million instructions at {instructions / spent / 1e6:.0f} "
        f"million/s, {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB, "
        f"{len(result['findings'])} findings"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--image")
    parser.add_argument("cases", nargs="*", default=CASES)
    options = parser.parse_args()
    project = load_project(Path(__file__).parents[1])
    image = load_image(options.image) if options.image else build_project(project)
    for case in options.cases:
        process = multiprocessing.Process(target=measure, args=(image, *map(int, case.split("x"))))
        process.start()
        process.join()
