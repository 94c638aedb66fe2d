"""The value network: the probability that the side whose turn is ending wins the game.

Two layers are shared by all locations, and the second also sees each location's neighbours. Their
outputs are pooled over the board, and a dense layer follows.
"""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numpy as np

from assets import ASSETS_DIRECTORY
from engine.games.rommels_war.ai.marshal import encoding
from engine.games.rommels_war.ai.marshal.encoding import Array
from engine.games.rommels_war.ai.marshal.features import Geometry, compute_features, get_geometry
from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.board import Board

WEIGHTS_PATH = ASSETS_DIRECTORY / "models" / "rommels-war.npz"

type Weights = Mapping[str, Array]
type Evaluator = Callable[[Board, Side, Array, Array], Array]
"""The signature of `evaluate_positions`."""


@cache
def load_weights() -> Weights:
    with np.load(WEIGHTS_PATH) as archive:
        return dict(archive)


def compute_logits(weights: Weights, geometry: Geometry, by_location: Array, overall: Array) -> Any:
    """Return each position's log-odds. It uses only operators, so training can differentiate it."""

    def apply_shared_layer(name: str, inputs: Any) -> Any:
        outputs = weights[name] @ inputs.reshape(len(inputs), -1)
        return outputs.reshape(-1, *inputs.shape[1:])

    def apply_relu(values: Any) -> Any:
        return values * (values > 0)

    conditioning = weights["conditioning"] @ overall + weights["first_bias"]
    first = apply_relu(apply_shared_layer("first", by_location) + conditioning[:, None])
    second = apply_relu(
        apply_shared_layer("second", first)
        + apply_shared_layer("neighbours", geometry.adjacency @ first)
        + weights["second_bias"][:, None]
    )
    pooled = (geometry.pooling @ second).reshape(-1, overall.shape[1])
    # A norm stands for the one location that matters most, such as that of the worst threat.
    norms = ((second * second).sum(axis=1) + np.float32(0.01)) ** 0.5
    summary = weights["pooled"] @ pooled + weights["norms"] @ norms + weights["overall"] @ overall
    third = apply_relu(summary + weights["third_bias"])
    logits = weights["output"] @ third + weights["overall_output"] @ overall
    return logits.reshape(-1)


def convert_to_probabilities(logits: Array) -> Array:
    probabilities: Array = 0.5 + 0.5 * np.tanh(logits / 2)
    return probabilities


def evaluate_positions(
    board: Board, side: Side, positions: Array, context: Array, weights: Weights | None = None
) -> Array:
    """Return the probability that `side` wins if it ends its turn in each of `positions`.

    The default `weights` are the shipped ones.
    """
    features = compute_features(board, side, positions, context[None])
    if not context[encoding.TURNS_LEFT]:
        return features.final_value
    geometry = get_geometry(board, side)
    return convert_to_probabilities(
        compute_logits(weights or load_weights(), geometry, features.by_location, features.overall)
    )
