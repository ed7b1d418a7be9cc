"""How many one-line changes to nesc/ the tests catch.

    .venv/bin/python benchmarks/mutations.py --seed 4 --count 100
    .venv/bin/python benchmarks/mutations.py --known

A change that does not compile is drawn again. One in a file that no test builds is "unbuilt",
and counts as missed. A missed change that mutations.toml lists as equivalent, with the reason why
it changes no behaviour, is counted apart. Those judgements are model-labelled, so the rate is given
without them too.
"""

import argparse
import math
import os
import re
import sys
import tempfile
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from mutation_operators import Mutant, draw
from mutation_trials import Scratch, Survey

LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def known_bugs(nesc: Path) -> Iterator[Mutant]:
    """Those of mutations.toml, each of which `flash test` alone must catch."""
    for bug in LISTS["known"]:
        lines = (nesc / bug["file"]).read_text(encoding="utf-8").split("\n")
        places = [n for n, line in enumerate(lines) if bug["before"] in line]
        if len(places) != 1:
            sys.exit(f"{bug['file']} has {len(places)} places for {bug['what']!r}. Mend its entry.")
        line = lines[places[0]]
        yield Mutant(bug["file"], places[0] + 1, line, line.replace(bug["before"], bug["after"]))


def equivalence(mutant: Mutant) -> Any:
    """The reason why it changes no behaviour, if one is listed."""
    key = mutant.file, mutant.before.strip(), mutant.after.strip()
    listed = LISTS.get("equivalent", [])
    return next((e["why"] for e in listed if (e["file"], e["before"], e["after"]) == key), None)


def run_trials(
    scratch: Scratch, mutants: Iterable[Mutant], count: int, survey: Survey | None
) -> dict[str, Counter[str]]:
    """The outcomes by folder."""
    tally: dict[str, Counter[str]] = defaultdict(Counter)
    done = 0
    for mutant in mutants:
        outcome, detail = scratch.trial(mutant, survey)
        if outcome == "invalid" and survey:
            continue
        why = equivalence(mutant) if outcome != "caught" else None
        word = "equivalent" if why else outcome
        tally[str(Path(mutant.file).parent)][word] += 1
        done += 1
        print(f"{done:3} {word} {mutant}\n    {why or detail}".rstrip(), flush=True)
        if done == count:
            break
    return tally


def print_rates(tally: dict[str, Counter[str]]) -> None:
    """A table by folder, and the shares that were caught."""
    total, columns = (
        sum(tally.values(), Counter()),
        ["caught", "survived", "equivalent", "unbuilt"],
    )
    print(f"\n{'':20}", *(f"{column:>10}" for column in columns))
    for folder, counts in [*sorted(tally.items()), ("all", total)]:
        print(f"{folder:20}", *(f"{counts[column]:10}" for column in columns))
    caught, changed = total["caught"], total.total() - total["equivalent"]
    for what, among in [
        ("changes", total.total()),
        ("that change behaviour (model-labelled)", changed),
    ]:
        print(f"Of the {among} {what}, {caught} were caught: {caught / max(among, 1):.1%}.")
    print(
        f"It took {(os.times().children_user + os.times().children_system) / 60:.0f} CPU minutes."
    )


def main() -> None:
    """Exits with 1 if one of the known bugs is not caught."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--seed", type=int, default=4)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--files", default="", help="change only files whose path matches this")
    parser.add_argument("--known", action="store_true", help="put in the known bugs instead")
    parser.add_argument(
        "--seconds",
        type=float,
        default=math.inf,
        help="give each change only this much CPU time of tests, so that fewer may be caught",
    )
    options = parser.parse_args()
    if options.count < 1:
        parser.error("--count is at least 1")
    with tempfile.TemporaryDirectory(prefix="motehil-mutations-") as folder:
        scratch = Scratch(Path(folder).resolve())
        if options.known:
            scratch.require_that_flash_test_passes()
            bugs = list(known_bugs(scratch.nesc))
            outcomes = sum(run_trials(scratch, bugs, len(bugs), None).values(), Counter())
            print(f"\n`flash test` caught {outcomes['caught']} of {len(bugs)} known bugs.")
            sys.exit(outcomes["caught"] < len(bugs))
        drawn = (m for m in draw(scratch.nesc, options.seed) if re.search(options.files, m.file))
        print_rates(run_trials(scratch, drawn, options.count, scratch.survey(options.seconds)))


if __name__ == "__main__":
    main()
