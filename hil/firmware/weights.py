"""The detector's weights: their file, the header that a build makes of it, and an image's copy."""

import contextlib
import functools
import re
import textwrap
from array import array
from collections.abc import Iterable
from pathlib import Path

from hil.errors import InputError
from hil.firmware.toolchain import NESC

Weights = tuple[int, ...]
"""In the order that docs/reference/detector-arithmetic.md gives."""

SHIPPED = NESC / "lib" / "detector" / "shipped.weights"
HEADER = "DetectorWeights.h"
COUNT = 2612
MARK = b"motehil2"
"""Begins the weights in a file and in an image. It changes if the arithmetic does."""
_LARGEST_FILE = 1_000_000
_COMMENT = re.compile(r"/\*[^*]*\*/")


@functools.cache
def shipped_weights() -> Weights:
    return read_weights(SHIPPED)


def or_shipped(weights: Weights | None) -> Weights:
    """A caller's weights, if they are such as a mote could hold, or the shipped ones for None."""
    if weights is None:
        return shipped_weights()
    with contextlib.suppress(TypeError, OverflowError):
        if _is_whole(found := tuple(array("b", weights))):
            return found
    raise InputError("Those are not the detector's weights. Give what `read_weights` returns.")


def _is_whole(weights: Weights) -> bool:
    return len(weights) == COUNT and weights[0] >= 0


def read_weights(path: str | Path) -> Weights:
    """Reads the detector's weights from a file that `motehil train` wrote.

    Raises:
        InputError: The file cannot be read, or is not a whole file of weights.
    """
    try:
        with Path(path).open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(_LARGEST_FILE)
    except OSError as error:
        raise InputError(f"Cannot read the weights in {path}: {error.strerror}.") from error
    try:
        numbers = array("b", map(int, _COMMENT.sub("", text).replace(",", " ").split()))
    except (ValueError, OverflowError):
        numbers = array("b")
    weights = tuple(numbers[len(MARK) :])
    if not numbers.tobytes().startswith(MARK) or not _is_whole(weights):
        raise InputError(
            f"{path} is not a whole file of the detector's weights. Make one with `motehil train`."
        )
    return weights


def weights_text(weights: Weights, note: str) -> str:
    """The file's text, which is also the inside of a C initialiser."""
    comment = textwrap.fill(re.sub(r"[^\w ,.;:()%/-]", "_", note), 96, subsequent_indent="   ")
    numbers = ", ".join(map(str, (*MARK, *weights)))
    return f"/* {comment} */\n{textwrap.fill(numbers, 100)}\n"


def write_header(source: Path, folder: Path) -> None:
    """Makes HEADER in that folder, with only what `source` has been found to hold."""
    text = weights_text(read_weights(source), "Made by the build. Change the weights file instead.")
    folder.mkdir(exist_ok=True)
    (folder / HEADER).write_text(text, encoding="utf-8")


def weights_in(segments: Iterable[tuple[int, bytes]]) -> Weights | None:
    """Those that an image was built with, if it has the detector."""
    for _, data in segments:
        found = data.partition(MARK)[2][:COUNT]
        if len(found) == COUNT:
            return tuple(array("b", found))
    return None
