"""One mote's detector, sample by sample, with its state in the firmware's layout."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple, Self

from hil.detect.rnn.reference.detector import Detector
from hil.errors import InputError
from hil.firmware.weights import Weights, or_shipped

READING_ABSENT = 0xFFFF
READING_FAILED = 0xFFFE
MAX_HEARD = 7
DEFAULT_LEARNING = 9
DEFAULT_THRESHOLD = 111
FAULT_TYPES = (
    *("none", "offset", "drift", "gain", "spike", "noise", "stuck", "dropout"),
    *("new 1", "new 2", "new 3", "new 4"),
)


class Verdict(IntEnum):
    NONE, GOOD, FAULTY = range(3)


class Change(IntEnum):
    NONE, RAISED, CONFIRMED, WITHDRAWN, CLEARED = range(5)


class Heard(NamedTuple):
    id: int
    reading: int
    rssi: int = 0
    health: int = 0


class Judgement(NamedTuple):
    prediction: int
    verdict: int
    change: int
    health: int
    fault_type: int


def check_settings(learning: int, threshold: int) -> None:
    """Refuses those that no mote could be given."""
    if learning < 0 or learning % 1:
        raise InputError(f"The learning phase is {learning}. Give a number of samples, 0 or more.")
    if threshold < 0 or threshold % 1:
        raise InputError(
            f"The threshold is {threshold}. Give it in hundredths of a degree Celsius, "
            "as 150 for 1.5 °C."
        )


class Model:
    """The reference model. `threshold` is in counts of 0.01 degrees Celsius.

    `weights` are a lab's own, from `read_weights`. No mote has `equal_confidence`: it is there to
    measure what the confidence factors gain.
    """

    def __init__(
        self,
        learning: int = DEFAULT_LEARNING,
        threshold: int = DEFAULT_THRESHOLD,
        *,
        weights: Weights | None = None,
        equal_confidence: bool = False,
    ) -> None:
        check_settings(learning, threshold)
        self._detector = Detector(learning, threshold, or_shipped(weights), equal_confidence)

    def step(self, reading: int, heard: Sequence[Heard] = ()) -> Judgement:
        """Judges one sample, and learns from it."""
        detector = self._detector
        detector.begin()
        for neighbour in heard[:MAX_HEARD]:
            detector.hear(*neighbour)
        detector.judge(reading)
        return Judgement(
            detector.prediction,
            detector.verdict,
            detector.change,
            detector.health,
            detector.fault_type,
        )

    @property
    def weights(self) -> dict[int | str, tuple[float, float]]:
        """What it has learnt of changes: a neighbour's two, by id, and the two `recurrent` ones."""
        return self._detector.change_weights()

    def state(self) -> list[int]:
        """All that it remembers, as the 16-bit words that a mote sends."""
        return self._detector.state()

    @classmethod
    def from_state(cls, words: Sequence[int], weights: Weights | None = None) -> Self:
        """Goes on from a `state`."""
        model = cls(weights=weights)
        if len(words) != (expected := len(model.state())):
            raise InputError(
                f"The detector's state has {expected} words, not {len(words)}. "
                "Flash the firmware that belongs to this version of motehil."
            )
        model._detector.load(words)
        return model

    def checksum(self) -> int:
        """Of the `state`, as a mote gives it with each sample."""
        return self._detector.checksum()
