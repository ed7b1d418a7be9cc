"""Times the emulator, with `mspdebug sim` as the yardstick for MSPSim's published figures.

    python benchmarks/emulator.py [--images FOLDER] [-k WORD]

FOLDER holds stock TinyOS and Contiki images under the names in ROWS and RPL.
All times are CPU times.
"""

import argparse
import re
import resource
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from hil.firmware.build import build_program
from hil.firmware.image import load_image
from hil.firmware.project import build_project, load_project
from hil.tasks._emulation import on_grid, run

HERE = Path(__file__).parent
REPEATS = 3
# On the machine where mspdebug ran 38 million instructions a second.
MSPDEBUG_MIPS, MSPSIM_MIPS = 38, 61
# The eight neighbours can be received. A duty-cycled radio must also sense them, and so be closer.
EIGHT_NEIGHBOURS_M, EIGHT_SENSED_M = 12.5, 3.5
# Image, motes, metres apart (0: all in range), seconds, and MSPSim's simulated seconds a second.
ROWS = [
    ("Blink.exe", 1, 0, 10_000, 5800),
    ("MultihopOscilloscope.exe", 9, 0, 600, 172),
    ("MultihopOscilloscope.exe", 50, 0, 120, 9.4),
    ("MultihopOscilloscope.exe", 50, EIGHT_NEIGHBOURS_M, 120, 15.1),
    ("TestNetworkLpl.exe", 9, EIGHT_SENSED_M, 600, 73),
    ("example-collect.sky", 9, EIGHT_SENSED_M, 600, 87),
]
RPL = {1: "udp-sink.sky", 2: "udp-sender.sky"}


def emulate(images, spacing, seconds, seed=1):
    """Returns the CPU time and the instructions run."""
    network = on_grid(images, spacing, seed)
    started = time.process_time()
    result = run(network, seconds)
    return time.process_time() - started, sum(mote["instructions"] for mote in result["motes"])


def time_mspdebug(image):
    def children():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    commands = [f"prog {image.path}", "simio add hwmult m", "setbreak finished", "run"]
    commands.append(f"md {image.symbols['checksum']} 2")
    before = children()
    done = subprocess.run(
        ["mspdebug", "-n", "sim", *commands],
        capture_output=True,
        text=True,
        check=True,
        timeout=600,
    )
    checksum = re.findall(r": (\w\w \w\w) +\|", done.stdout)[-1]
    return children() - before, bytes.fromhex(checksum)


def cpu_bound():
    """Returns how fast this machine is, beside the one that MSPSim was timed on."""
    with tempfile.TemporaryDirectory() as folder:
        image = build_program(HERE / "emulator_workload.c", Path(folder))
        theirs, checksum = min(time_mspdebug(image) for _ in range(REPEATS))
    ours, instructions = min(emulate({0: image}, 0, 60) for _ in range(REPEATS))
    network = on_grid({0: image}, 0, seed=1)
    network.run(60)
    assert network.boards[0].peek(image.symbols["checksum"], 2) == checksum
    mips, their_mips = instructions / ours / 1e6, instructions / theirs / 1e6
    machine = their_mips / MSPDEBUG_MIPS
    print(
        f"mspdebug: {their_mips:.0f} million instructions/s, so MSPSim is scaled by {machine:.2f}"
    )
    print(
        f"CPU-bound: {mips:.0f} million instructions/s, {mips / their_mips:.1f} times mspdebug, "
        f"{mips / (MSPSIM_MIPS * machine):.1f} times MSPSim"
    )
    return machine


def time_network(label, images, spacing, seconds, mspsim=None):
    # The traffic differs by a tenth from seed to seed.
    runs = [emulate(images, spacing, seconds, seed) for seed in range(1, REPEATS + 1)]
    spent, count = map(statistics.mean, zip(*runs, strict=True))
    print(
        f"{label}: {seconds / spent:,.0f} simulated s/s, {count / spent / 1e6:.0f} million "
        "instructions/s" + (f", {seconds / spent / mspsim:.1f} times MSPSim" if mspsim else "")
    )


def stock_images(folder, machine, word):
    for name, motes, spacing, seconds, theirs in ROWS:
        if word in (label := f"{name}, {motes} motes {'on a grid' if spacing else 'in range'}"):
            images = dict.fromkeys(range(motes), load_image(folder / name))
            time_network(label, images, spacing, seconds, theirs * machine)
    if word in (label := "RPL collect, 2 motes"):
        images = {node_id: load_image(folder / name) for node_id, name in RPL.items()}
        time_network(label, images, EIGHT_SENSED_M, 1800)


def application(word):
    for name, defines in (("test", {}), ("deployment", {"DEPLOYMENT": True})):
        if word in (label := f"FaultDetect's {name} image, 9 motes in range"):
            image = build_project(load_project(HERE.parent), defines)
            time_network(label, dict.fromkeys(range(9), image), 0, 10_000)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--images", type=Path)
    parser.add_argument("-k", default="", help="only the networks' rows that hold this text")
    options = parser.parse_args()
    machine = cpu_bound()
    if options.images:
        stock_images(options.images, machine, options.k)
    application(options.k)


if __name__ == "__main__":
    main()
