"""The bank's weights as matrices of real numbers."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hil.firmware.weights import Weights

INPUTS, UNITS, MEMORIES = 48, 31, 8
ONE, STEPS_IN_ONE, CONSTANT = 512, 64, 4
SHAPES = ((UNITS, INPUTS + MEMORIES), (2 * MEMORIES, UNITS + 1), (9, UNITS + 1 + MEMORIES))


def layers_of(weights: Weights) -> list[NDArray[np.float64]]:
    """The bank's three matrices."""
    parts = np.split(np.array(weights[4:]) / STEPS_IN_ONE, np.cumsum(np.prod(SHAPES, 1))[:-1])
    return [part.reshape(shape) for part, shape in zip(parts, SHAPES, strict=True)]


def whole(layers: Sequence[ArrayLike]) -> Weights:
    """As the mote holds them."""
    flat = np.concatenate([np.ravel(layer) for layer in layers])
    return tuple(np.rint(flat * STEPS_IN_ONE).astype(int).tolist())
