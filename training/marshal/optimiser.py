"""Initialises the network, and fits it by AdamW."""

from collections.abc import Sequence
from typing import Any

import autograd
import autograd.numpy as anp
import numpy as np

from engine.games.rommels_war.ai.marshal.encoding import Array, encode_context, encode_position
from engine.games.rommels_war.ai.marshal.features import Geometry, compute_features, get_geometry
from engine.games.rommels_war.ai.marshal.network import Weights, compute_logits
from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.board import Board
from engine.games.rommels_war.state import State
from training.marshal.dataset import Batch, Shard, sample_batch

LAYER_SIZES = 40, 32, 48
WEIGHT_DECAY = 0.1
AVERAGING_RATE = 0.005
"""How far each step moves the averaged weights, which are the ones that play."""


def create_weights(state: State, generator: np.random.Generator) -> dict[str, Array]:
    """Return random weights, with the input sizes of the features of `state`."""
    board, side = state.public_state.board, state.public_state.mover
    features = compute_features(
        board, side, encode_position(state)[None], encode_context(state)[None]
    )
    first, second, third = LAYER_SIZES
    overall = len(features.overall)
    shapes = {
        "first": (first, len(features.by_location)),
        "conditioning": (first, overall),
        "second": (second, first),
        "neighbours": (second, first),
        "pooled": (third, second * len(get_geometry(board, side).pooling)),
        "norms": (third, second),
        "overall": (third, overall),
        "output": (1, third),
        "overall_output": (1, overall),
    }
    weights = {
        name: generator.normal(0, 0.5 / shape[1] ** 0.5, shape) for name, shape in shapes.items()
    }
    weights["output"] *= 0.3
    weights["overall_output"] *= 0
    for name, size in zip(("first", "second", "third"), LAYER_SIZES, strict=True):
        weights[f"{name}_bias"] = np.zeros((size, 1))
    return {name: array.astype(np.float32) for name, array in weights.items()}


def compute_loss(weights: Weights, geometry: Geometry, batch: Batch, teacher_weight: float) -> Any:
    """Return the cross-entropy against the targets, plus the weighted error against the teacher."""
    logits = compute_logits(weights, geometry, batch.by_location, batch.overall)
    turn_logits, sibling_logits = logits[: len(batch.targets)], logits[len(batch.targets) :]
    entropies = anp.logaddexp(np.float32(0), turn_logits) - batch.targets * turn_logits
    errors = sibling_logits.reshape(batch.teacher_logits.shape) - batch.teacher_logits
    # Only the differences between siblings are taught, and a large error counts linearly.
    errors = errors - errors.sum(axis=1, keepdims=True) * np.float32(1 / errors.shape[1])
    penalties = (errors * errors + np.float32(0.1)) ** 0.5
    return entropies.sum() * np.float32(1 / entropies.size) + penalties.sum() * np.float32(
        teacher_weight / penalties.size
    )


class Optimiser:
    def __init__(self, board: Board, weights: Weights, generator: np.random.Generator) -> None:
        self._board, self._generator, self._step_count = board, generator, 0
        self._weights = {name: array.copy() for name, array in weights.items()}
        self._means = {name: np.zeros_like(array) for name, array in weights.items()}
        self._squares = {name: np.zeros_like(array) for name, array in weights.items()}
        self.averaged_weights = {name: array.copy() for name, array in weights.items()}

    def fit_shards(
        self, shards: Sequence[Shard], step_count: int, learning_rate: float, teacher_weight: float
    ) -> float:
        """Take `step_count` steps on batches from `shards`, and return the mean loss."""
        compute_gradients, total_loss = autograd.value_and_grad(compute_loss), 0.0
        for step in range(step_count):
            side = list(Side)[step % 2]
            batch = sample_batch(shards, side, self._generator)
            loss, gradients = compute_gradients(
                self._weights, get_geometry(self._board, side), batch, teacher_weight
            )
            self._apply_gradients(gradients, learning_rate)
            total_loss += float(loss)
        return total_loss / step_count

    def _apply_gradients(self, gradients: Weights, learning_rate: float) -> None:
        self._step_count += 1
        correction = (1 - 0.999**self._step_count) ** 0.5 / (1 - 0.9**self._step_count)
        for name, weights in self._weights.items():
            mean, square = self._means[name], self._squares[name]
            mean += 0.1 * (gradients[name] - mean)
            square += 0.001 * (gradients[name] ** 2 - square)
            weights -= learning_rate * (
                correction * mean / (np.sqrt(square) + 1e-8) + WEIGHT_DECAY * weights
            )
            self.averaged_weights[name] += AVERAGING_RATE * (weights - self.averaged_weights[name])
