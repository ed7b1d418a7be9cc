"""The bank in floating point, for JAX to differentiate, and the steps that improve it."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from hil.detect.rnn.training.dice import Dice
from hil.detect.rnn.training.layers import (
    CONSTANT,
    INPUTS,
    MEMORIES,
    ONE,
    SHAPES,
    STEPS_IN_ONE,
    UNITS,
    layers_of,
    whole,
)
from hil.detect.rnn.training.lessons import Lessons
from hil.firmware.weights import Weights

Layers = list[jax.Array]
PREDICTOR = (32, 16, 32, 16)


def random_weights(dice: Dice) -> Weights:
    layers = [dice.normal(0, 0.5 / columns**0.5, (rows, columns)) for rows, columns in SHAPES]
    layers[1][::2, UNITS] = np.linspace(-0.45, 0.3, MEMORIES)  # memories from long to short
    layers[2][0, UNITS] = -1
    return PREDICTOR + whole(layers)


class Learner:
    """Holds the weights as they improve. The predictor's four pass through unchanged."""

    def __init__(self, start: Weights, sample: Lessons, steps: int, rate: float) -> None:
        self._predictor = start[:4]
        layers = layers_of(start)
        # Many inputs are much alike. Learning in a basis where they are not is far quicker.
        seen = sample.inputs[sample.judged][::7] / ONE
        sizes, axes = np.linalg.eigh(seen.T @ seen / len(seen))
        basis = np.eye(INPUTS + MEMORIES)
        basis[:INPUTS, :INPUTS] = axes / np.sqrt(sizes + 0.1) @ axes.T
        layers[0] = layers[0] @ np.linalg.inv(basis)
        self._basis = jnp.asarray(basis, jnp.float32)
        self._layers = [jnp.asarray(layer, jnp.float32) for layer in layers]
        schedule = optax.warmup_cosine_decay_schedule(0, rate, steps // 50, steps, rate / 100)
        self._optimiser = optax.chain(
            optax.clip_by_global_norm(8), optax.contrib.muon(schedule, weight_decay=0.02)
        )
        self._state = self._optimiser.init(self._layers)
        self._step: Callable[..., Any] = jax.jit(self._improved)

    def learn(self, batch: Lessons) -> jax.Array:
        """Takes one step, and gives the loss before it."""
        self._layers, self._state, loss = self._step(self._layers, self._state, batch)
        return jnp.asarray(loss)

    def weights(self) -> Weights:
        return self._predictor + whole(self._rounded(self._layers))

    def _rounded(self, layers: Layers) -> Layers:
        """As the mote holds them. The gradient passes as if they had not been rounded."""
        exact = [
            jnp.clip(w, -2, 127 / STEPS_IN_ONE) for w in (layers[0] @ self._basis, *layers[1:])
        ]
        return [
            w + jax.lax.stop_gradient(jnp.round(w * STEPS_IN_ONE) / STEPS_IN_ONE - w) for w in exact
        ]

    def _improved(
        self, layers: Layers, state: Any, batch: Lessons
    ) -> tuple[Layers, Any, jax.Array]:
        loss, slope = jax.value_and_grad(lambda w: _loss(self._rounded(w), batch))(layers)
        updates, state = self._optimiser.update(slope, state, layers)
        return optax.apply_updates(layers, updates), state, loss


def outputs(layers: Layers, lessons: Lessons) -> jax.Array:
    """By sample and window: the score, and then one output for each name."""
    first, second, third = layers

    def sample(memory: jax.Array, now: Any) -> tuple[jax.Array, Any]:
        driven, judged = now
        units = jax.nn.relu(driven + memory @ first[:, INPUTS:].T)
        gate = units @ second[::2, :UNITS].T + CONSTANT * second[::2, UNITS]
        candidate = units @ second[1::2, :UNITS].T + CONSTANT * second[1::2, UNITS]
        gate = jnp.clip(gate / 4 + 0.5, 0, 1) * judged[:, None]
        memory += gate * (jnp.clip(candidate, -1, 1) - memory)
        return memory, (units, memory)

    driven = (lessons.inputs.swapaxes(0, 1) / ONE) @ first[:, :INPUTS].T
    memory = jnp.asarray(lessons.memory) / ONE
    _, (units, memories) = jax.lax.scan(sample, memory, (driven, lessons.judged.T))
    found = units @ third[:, :UNITS].T + memories @ third[:, UNITS + 1 :].T
    return jnp.asarray(found + CONSTANT * third[:, UNITS])


def _loss(layers: Layers, batch: Lessons) -> jax.Array:
    found, cost = outputs(layers, batch), batch.cost.T
    verdicts = jnp.abs(cost) * jax.nn.softplus(-jnp.sign(cost) * found[..., 0])
    names = optax.softmax_cross_entropy(found[..., 1:], jax.nn.one_hot(batch.name.T, 8))
    return jnp.mean(verdicts + names * batch.name_cost.T)
