"""The figures of docs/explanation/detector.md that the recipe does not give, each for any detector.

`play` is as `play_table`, and `celsius` a healthy site whose first `learning` rows are learnt.
"""

import numpy as np
import pandas as pd

from hil.detect.rnn import FAULT_TYPES, READING_FAILED, Change, Verdict
from hil.detect.rnn.table import COLDEST, to_counts

RATES = [sign * rate for sign in (1, -1) for rate in (0.01, 0.02, 0.05, 0.1, 0.2, 0.5)]
LONGEST, TOP = 1200, 122.15
SIZES = {
    "offset": (1.5, 12),
    "drift": (0.01, 2),
    "gain": (0.08, 0.6),
    "spike": (0.1, 2),
    "noise": (0.15, 5),
    "stuck": (2, 20),
    "dropout": (1, 1),
}


def flags(play, celsius, learning):
    return play(to_counts(celsius.clip(COLDEST, TOP)), learning).verdict == Verdict.FAULTY


def delays(play, celsius, learning, faults, motes=8):
    """For each fault, the samples until it is flagged, from a random start in random motes."""
    rng = np.random.default_rng(1)
    last_start = max(len(celsius) - LONGEST, (learning + len(celsius)) // 2)
    for fault in faults:
        start = rng.integers(learning, last_start)
        table = celsius[: start + LONGEST, rng.permutation(celsius.shape[1])[:motes]]
        table[start:, 0] = fault(table[start:, 0], rng)
        flagged = flags(play, table, learning)[start:, 0]
        yield flagged.argmax() + 1 if flagged.any() else np.inf


def drift_sizes(play, celsius, learning, rounds, motes=8):
    """In degrees, when first flagged."""
    rates = RATES * rounds
    drifts = [lambda true, _, r=r: true + r * np.arange(1, len(true) + 1) for r in rates]
    return np.abs(rates) * list(delays(play, celsius, learning, drifts, motes))


def stuck(true, rng):
    return 0 * true + true[np.isfinite(true)][0]


def noisy(true, rng):
    return true + rng.normal(0, 0.25, len(true))


def held(play, celsius, learning, errors):
    """The share flagged of a lasting error's readings at its full size, in each mote in turn."""
    rng, shares = np.random.default_rng(2), []
    for mote in range(celsius.shape[1]):
        start = rng.integers(learning, len(celsius) - len(errors))
        table = celsius[: start + len(errors)].copy()
        table[start:, mote] += errors * (-1) ** mote
        due = (errors == errors[-1]) & np.isfinite(table[start:, mote])
        shares.append(flags(play, table, learning)[start:, mote][due].mean())
    return np.mean(shares)


def flagged_among_few(play, celsius, learning, motes, sets):
    """The share of clean readings flagged, in each of some random sets of motes."""
    rng = np.random.default_rng(3)
    chosen = [rng.permutation(celsius.shape[1])[:motes] for _ in range(sets)]
    return [flags(play, celsius[:, each], learning)[learning:].mean() for each in chosen]


def dying_together(play, celsius, learning, day, rounds):
    """The shares flagged of readings past 40 °C, and of the healthy motes' readings."""
    rng, hot, healthy = np.random.default_rng(4), [], []
    rows, motes = celsius.shape
    for _ in range(rounds):
        dying = rng.permutation(motes) < rng.integers(motes // 2 + 1, motes)
        starts = rng.uniform(learning, learning + rng.uniform(0.05, 2) * day, motes)
        since = (np.arange(rows)[:, None] - starts).clip(0) / day
        creep = rng.uniform(1, 10, motes) * since ** rng.uniform(1, 2)
        table = celsius + dying * (creep + rng.uniform(200, 2000) * (since - 1).clip(0))
        flagged = flags(play, table, learning)
        hot.append(flagged[table > 40])
        healthy.append(flagged[learning:, ~dying].ravel())
    return np.concatenate(hot).mean(), np.concatenate(healthy).mean()


def pinned_together(play, celsius, learning, rounds):
    """The share flagged of 300 readings, where all or most motes jump to an end of the range."""
    rng, shares = np.random.default_rng(7), []
    for end in (TOP, COLDEST) * rounds:
        start, motes = rng.integers(learning, len(celsius) - 300), celsius.shape[1]
        pinned = rng.permutation(motes) < rng.integers(motes // 2 + 1, motes + 1)
        table = celsius[: start + 300].copy()
        table[start:, pinned] = end
        shares.append(flags(play, table, learning)[start:, pinned].mean())
    return np.mean(shares)


def events_withdrawn(play, runs):
    """The share of sharp events, which reach the motes in turn, that leave no alarm confirmed."""
    rng, clear = np.random.default_rng(5), []
    for _ in range(runs):
        motes, learning = rng.choice([2, 4, 8]), rng.choice([9, 60])
        lags = rng.permutation(np.linspace(0, 3, motes).round())
        lags[lags.argmax()] += 2 * rng.integers(2) * (motes > 2)
        since = (np.arange(learning + 60)[:, None] - learning - 10 - lags).clip(0)
        progress = [since > 0, np.minimum(since / 3, 1), 1 - 0.6**since][rng.integers(3)]
        room = rng.uniform(20, 24, motes) + rng.normal(0, 0.015, since.shape)
        played = play(to_counts(room - rng.uniform(3.5, 5, motes) * progress), learning)
        clear.append(not (played.change == Change.CONFIRMED).any())
    return np.mean(clear)


def thermostat_room(rng, rows=700, motes=5):
    swing, period = rng.uniform(0.5, 3), rng.uniform(30, 90)
    air = swing * np.sin(2 * np.pi * (np.arange(rows) / period + rng.random()))
    room = rng.uniform(19, 25, motes) + np.outer(air, rng.uniform(0.97, 1.03, motes))
    return room + rng.normal(0, rng.uniform(0.005, 0.02), room.shape)


def spoil(true, kind, rng):
    """`true` with a fault of any size from its first value on. A failed read is NaN."""
    size = np.exp(rng.uniform(*np.log(SIZES[kind]))) * rng.choice([-1, 1])
    samples = np.arange(1, len(true) + 1)
    errors = {
        "offset": size,
        "drift": size * samples,
        "gain": size * true,
        "spike": size * true * (samples == 1),
        "noise": rng.normal(0, abs(size), len(true)),
        "stuck": true[0] + size * rng.integers(2) - true,
        "dropout": np.nan,
    }
    return true + errors[kind]


def names(play, room, learning, each):
    """What each of some faults of all sizes was, and its name. A miss is named "none"."""
    rng, found = np.random.default_rng(6), []
    for kind in [*SIZES] * each:
        table = room(rng).copy()
        start = rng.choice(np.flatnonzero(np.isfinite(table[learning:-400, 0]))) + learning
        table = table[: start + LONGEST]
        table[start:, 0] = spoil(table[start:, 0], kind, rng)
        counts = to_counts(table.clip(COLDEST, TOP))
        if kind == "dropout":
            counts[start:, 0] = READING_FAILED
        played = play(counts, learning)
        given = played.fault_type[start:, 0][played.change[start:, 0] == Change.CONFIRMED]
        found.append((kind, FAULT_TYPES[given[0] if len(given) else 0]))
    return pd.DataFrame(found, columns=["kind", "named"])


def figures(play, library, intel, effort=5):
    """By name. `effort` sets how many faults each rests on."""
    found = {}
    for name, site in {"library": (library, 240), "Intel": (intel, 2880)}.items():
        celsius, learning = site
        sizes = drift_sizes(play, *site, 2 * effort)
        lasting = min(len(celsius) // 2, 2880)
        creep = 0.02 * np.arange(lasting)
        start = celsius[: learning + 2880]
        named = names(play, lambda rng, t=start: rng.permutation(t, axis=1), learning, 5 * effort)
        right = named.kind == named.named
        each = {
            "clean flagged, %": 100 * flags(play, *site)[learning:].mean(),
            "drift when flagged, median °C": np.median(sizes),
            "drift when flagged, worst °C": sizes.max(),
            "the same with one neighbour, median": np.median(drift_sizes(play, *site, effort, 2)),
            "samples to flag sticking": np.median([*delays(play, *site, [stuck] * 5 * effort)]),
            "samples to flag noise": np.median([*delays(play, *site, [noisy] * 5 * effort)]),
            **{
                f"offset of {c} °C, %": 100 * held(play, *site, np.full(lasting, c)) for c in (2, 3)
            },
            **{f"drift to {c} °C, %": 100 * held(play, *site, creep.clip(0, c)) for c in (3, 5)},
            "named rightly, %": 100 * right.mean(),
            "the same but for gain, %": 100 * right[named.kind != "gain"].mean(),
        }
        found |= {f"{name}: {what}": value for what, value in each.items()}
    for motes in (1, 2, 3, 4, 6):
        shares = flagged_among_few(play, intel, 2880, motes, 2 * effort)
        found[f"Intel: clean flagged among {motes}, mean %"] = 100 * np.mean(shares)
        found[f"Intel: clean flagged among {motes}, worst %"] = 100 * np.max(shares)
    hot, healthy = dying_together(play, intel, 2880, 2880, 2 * effort)
    named = names(play, thermostat_room, 64, 5 * effort)
    return found | {
        "dying together: past 40 °C flagged, %": 100 * hot,
        "dying together: healthy flagged, %": 100 * healthy,
        "pinned together: flagged, %": 100 * pinned_together(play, intel, 2880, 2 * effort),
        "events withdrawn, %": 100 * events_withdrawn(play, 50 * effort),
        "thermostat: named rightly, %": 100 * (named.kind == named.named).mean(),
    }
