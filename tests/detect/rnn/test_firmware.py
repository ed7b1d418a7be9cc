"""DetectorC on the MSP430's own instruction set, against the model."""

import struct
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from hil.detect.rnn import FAULT_TYPES, Change, Heard, Judgement, Model, Verdict
from hil.detect.rnn.table import to_counts
from hil.emulator import Network
from hil.energy.trace import MARKER_BUSY, MARKER_TRAINING
from hil.firmware.build import build, build_with
from hil.firmware.options import BuildOptions
from hil.firmware.weights import weights_in, weights_text

# As in bench/DetectorBenchP.nc.
SCRIPT, OUTCOME, MAX_ROWS = 0x8000, 0x1800, 700
ROW = struct.Struct(">H4BH")
HZ = 4_194_304
JOULES_A_CYCLE = 3 * 1.8e-3 / HZ
SCHEDULING = 2500  # cycles between a sample's tasks, where the marker pin is low
APP = Path(__file__).parent / "bench" / "DetectorBenchAppC.nc"
NO_DETECTOR = """
module DetectorC { provides interface Detector; }
implementation {
  command void Detector.restart(uint16_t learning, uint16_t threshold) {}
  task void work() { signal Detector.judged((judgement_t *)0x200); signal Detector.done(); }
  command error_t Detector.judge(const observation_t *observation) { return post work(); }
  command const uint16_t *Detector.state() { return (uint16_t *)0x200; }
  command uint16_t Detector.stateWords() { return 277; }
  command uint16_t Detector.checksum() { return 0; }
}
"""


class Outcome(NamedTuple):
    judgements: list[Judgement]
    task_cycles: np.ndarray
    training: np.ndarray


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    return build(APP, tmp_path_factory.mktemp("bench"))


def script(learning, threshold, rows):
    parts = [struct.pack(">3H", learning, threshold, len(rows))]
    for reading, heard in rows:
        neighbours = b"".join(struct.pack(">HHbB", *neighbour) for neighbour in heard)
        parts.append(struct.pack(">HB42s", reading, len(heard), neighbours))
    return b"".join(parts)


def check(image, learning, threshold, rows):
    """Holds every judgement and checksum, and the last state, against the model's."""
    network = Network({0: (0, 0)}, seed=1)
    board = network.boards[0]
    board.load([*image.segments, (SCRIPT, script(learning, threshold, rows))], image.entry)
    network.run(0.001)
    board.start_meter()
    network.run(1 + 0.025 * len(rows))
    edges, _, markers = board.stop_meter()
    assert network.take_findings() == []
    assert board.peek(OUTCOME, 2) == struct.pack(">H", len(rows))

    model, judgements = Model(learning, threshold, weights=weights_in(image.segments)), []
    found = ROW.iter_unpack(board.peek(OUTCOME + 2, ROW.size * len(rows)))
    for number, (row, (*judgement, checksum)) in enumerate(zip(rows, found, strict=True), 1):
        judgements.append(model.step(*row))
        assert Judgement(*judgement) == judgements[-1], f"sample {number}"
        assert checksum == model.checksum(), f"sample {number}"
    words = len(model.state())
    state = board.peek(OUTCOME + 2 + ROW.size * MAX_ROWS, 2 * words)
    assert list(struct.unpack(f">{words}H", state)) == model.state()

    flips = np.flatnonzero(np.diff(markers & MARKER_BUSY, prepend=0))
    starts, ends = flips[::2], flips[1::2]
    training = np.maximum.reduceat(markers, starts) & MARKER_TRAINING > 0
    return Outcome(judgements, (edges[ends] - edges[starts]) * HZ, training)


def rows_of(counts):
    return [(own, [Heard(*pair) for pair in enumerate(rest)]) for own, *rest in counts.tolist()]


def sample_cycles(outcome):
    """For each sample that a valid reading follows. The tasks that learn come last."""
    begins = np.diff(outcome.training, prepend=True) & ~outcome.training
    return np.add.reduceat(outcome.task_cycles, np.flatnonzero(begins))


def test_hostile_inputs_take_every_path_and_never_differ(image, hostile):
    outcomes = [check(image, *hostile(seed, MAX_ROWS)) for seed in range(14)]

    judgements = [judgement for outcome in outcomes for judgement in outcome.judgements]
    assert {judgement.change for judgement in judgements} == set(range(5))
    assert len({judgement.fault_type for judgement in judgements}) >= 9
    assert max(outcome.task_cycles.max() for outcome in outcomes) < 0.002 * HZ


@pytest.mark.parametrize("seed", range(3))
def test_any_weights_give_the_models_results(tmp_path, hostile, odd_weights, seed):
    (tmp_path / "odd.weights").write_text(weights_text(odd_weights(seed), "odd"))
    image = build_with(BuildOptions(app=APP, weights=tmp_path / "odd.weights"), tmp_path)

    assert weights_in(image.segments) == odd_weights(seed)
    for inputs in (seed + 2, seed + 5):
        check(image, *hostile(inputs, 300))


def test_a_full_bank_replaces_its_oldest_new_entry(tmp_path, unknowing):
    """With weights that know no fault. Each of these errors has a shape of its own."""
    weights = list(unknowing)
    weights[4 + 21] = weights[-360] = 64  # the score is how far `quick` is past the threshold
    (tmp_path / "unknowing.weights").write_text(weights_text(weights, "unknowing"))
    image = build_with(BuildOptions(app=APP, weights=tmp_path / "unknowing.weights"), tmp_path)
    rows = [6000] * 60
    for peak in [1, 2, 3, 4, 5, 2, 5]:
        rows += [6000 + 400 * (n in (0, peak)) for n in range(8)]
        rows += [6000] * 45
    judgements = check(image, 60, 111, [(row, [Heard(1, 6000)]) for row in rows]).judgements

    names = [FAULT_TYPES[j.fault_type] for j in judgements if j.change == Change.CONFIRMED]
    assert names == ["new 1", "new 2", "new 3", "new 4", "new 1", "new 2", "new 1"]


@pytest.mark.parametrize(
    ("usual", "sound", "pinned", "threshold"),
    [
        (6000, 15383, 15384, 111),
        (6000, 250, 249, 111),
        (15000, 16000, 16001, 111),
        (1200, 200, 199, 111),
        (14000, 15500, 15501, 1500),
    ],
)
def test_where_the_ends_of_the_range_begin(image, usual, sound, pinned, threshold):
    def verdict(reading):
        counts = np.repeat([[usual] * 4, [reading] * 4], [60, 1], axis=0)
        return check(image, 40, threshold, rows_of(counts)).judgements[-1].verdict

    assert (verdict(sound), verdict(pinned)) == (Verdict.GOOD, Verdict.FAULTY)


def test_no_sample_costs_a_tenth_of_a_millijoule(image, room):
    """With seven neighbours, through faults of which one is new to the bank, and an event."""
    celsius = room(2 * np.sin(np.arange(300) / 10), 8)
    celsius[60:80, 0] += 3 * 0.8 ** np.arange(20)
    celsius[120:150, 0] += np.random.default_rng(0).normal(0, 0.3, 30)
    celsius[[180, 220], 0] += 5
    celsius[260:, 0] -= 4
    celsius[262:, 1:] -= 4
    outcome = check(image, 9, 111, rows_of(to_counts(celsius)))

    assert {judgement.change for judgement in outcome.judgements} == set(range(5))
    assert len(sample_cycles(outcome)) == len(celsius)
    assert sample_cycles(outcome)[:10].sum() < 0.5 * HZ
    assert (sample_cycles(outcome).max() + SCHEDULING) * JOULES_A_CYCLE < 1e-4


def test_size(image, tmp_path):
    """Against the same bench around a detector that only signals, so that its handlers stay."""
    (tmp_path / "DetectorC.nc").write_text(NO_DETECTOR)
    bare = build(APP, tmp_path / "out", include=[tmp_path])
    assert image.rom_bytes - bare.rom_bytes < 10_000
    assert image.ram_bytes - bare.ram_bytes < 1200
