"""Chooses the emulator's idioms from what some images run, and writes them into mcu/idioms.py.

    python benchmarks/emulator_idioms.py IMAGE...

Each image runs on nine motes, and one of them is followed for a while. Idioms are then added one
by one, each time the one that saves the most handlers for the code that it takes.
"""

import argparse
import heapq
from collections import Counter, defaultdict
from pathlib import Path

from hil.emulator.mcu import decoder as isa
from hil.emulator.mcu import idioms, plans
from hil.emulator.mcu import steps as ways
from hil.firmware.image import load_image
from hil.tasks._emulation import on_grid, run

MOTES, SPACING_M, FOLLOWED = 9, 3.5, 4
# A network runs other code while it builds its tree or learns, and most of its life comes after.
SETTLING_S, LONGEST_S = 6000, 8000
INSTRUCTIONS = 400_000
# Each adds about 4 ms to the build.
STEPS_IN_ALL = 1500
# Under 1, it favours a run that is found in many places over one that is busy in one.
WEIGHT_POWER = 0.7
LONGEST_LINE = 100


def follow(image):
    """The addresses that one mote runs, and for each the steps that an idiom could take in."""
    network = on_grid(dict.fromkeys(range(MOTES), image), SPACING_M, seed=1)
    run(network, SETTLING_S)
    debugger, addresses = network.boards[FOLLOWED].debugger, []
    while len(addresses) < INSTRUCTIONS and network.now < LONGEST_S:
        debugger.stop_after_one()
        network.run(LONGEST_S)
        if (address := debugger.take_stop()) is not None:
            addresses.append(address)
    return addresses, {address: debugger.path_from(address) for address in set(addresses)}


def stretches(image):
    """The weight of each stretch between two jumps that no idiom can follow."""
    addresses, paths = follow(image)
    counts, stretch, previous = Counter(), [], ()
    for address in addresses:
        if stretch and paths[stretch[-1]][0][1:2] != [address]:
            polls = paths[stretch[-1]][1][0] >= ways.POLLING
            counts[tuple(stretch)] += not (polls and address in previous)  # idle turns are skipped
            previous, stretch = stretch if polls else (), []
        stretch.append(address)
    total = sum(len(each) * count**WEIGHT_POWER for each, count in counts.items())
    return [
        ([tuple(paths[address][1]) for address in each], count**WEIGHT_POWER / total)
        for each, count in counts.items()
    ]


def handlers_run(stretch, chosen):
    place = count = 0
    while place < len(stretch):
        steps = stretch[place]
        place += next((n for n in range(len(steps), 1, -1) if steps[:n] in chosen), 1)
        count += 1
    return count


def text_of(idiom):
    return "; ".join(plans.NAME_OF_STEP[step] for step in idiom)


def choose(weighted):
    users = defaultdict(set)
    for number, (stretch, _) in enumerate(weighted):
        for place, steps in enumerate(stretch):
            for length in range(2, min(len(steps), len(stretch) - place) + 1):
                if (
                    isa.UNUSUAL not in steps[:length]
                    and len(text_of(steps[:length])) <= LONGEST_LINE
                ):
                    users[steps[:length]].add(number)
    chosen = set()
    runs = [len(stretch) for stretch, _ in weighted]

    def cost(idiom):
        """Negative: the handlers that it saves, for each step that it adds."""
        chosen.add(idiom)
        change = sum(
            (handlers_run(weighted[n][0], chosen) - runs[n]) * weighted[n][1] for n in users[idiom]
        )
        chosen.remove(idiom)
        return change / (len(idiom) + 2)

    queue = []
    while sum(map(len, chosen)) < STEPS_IN_ALL:
        if len(chosen) % 100 == 0:  # a choice can also make another idiom worth more
            queue = sorted((cost(idiom), idiom) for idiom in users.keys() - chosen)
        idiom = heapq.heappop(queue)[1]
        while (best := heapq.heappushpop(queue, (cost(idiom), idiom))[1]) != idiom:
            idiom = best
        chosen.add(idiom)
        for number in users[idiom]:
            runs[number] = handlers_run(weighted[number][0], chosen)
    return chosen


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("images", type=Path, nargs="+")
    by_image = {path: stretches(load_image(path)) for path in parser.parse_args().images}
    chosen = choose([each for weighted in by_image.values() for each in weighted])
    for path, weighted in by_image.items():
        share = sum(handlers_run(stretch, chosen) * weight for stretch, weight in weighted)
        print(f"{path.name}: {1 / share:.1f} instructions for each handler")
    module = Path(idioms.__file__)
    lines = "".join(f"\n{text}" for text in sorted(map(text_of, chosen)))
    module.write_text(module.read_text().replace(idioms.IDIOMS, lines + "\n"))


if __name__ == "__main__":
    main()
