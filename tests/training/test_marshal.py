from functools import cache

import numpy as np
import pytest

from engine.games.rommels_war.ai.marshal.network import load_weights
from training.marshal.dataset import Shard
from training.marshal.episodes import get_standard_state, play_episode
from training.marshal.optimiser import Optimiser, create_weights

BOARD = get_standard_state().public_state.board


@cache
def get_episode():
    return play_episode(load_weights(), "test")


def test_last_turn_has_the_result_as_its_target():
    shard = Shard(BOARD, [get_episode()] * 2)
    shard.update_targets(load_weights())
    first_targets, second_targets = np.split(shard.targets, 2)
    assert first_targets[-1] == get_episode().has_last_mover_won
    assert first_targets == pytest.approx(second_targets, abs=1e-5)


def test_fitting_lowers_the_loss_of_new_weights_shaped_like_the_shipped_ones():
    generator, shard = np.random.default_rng(0), Shard(BOARD, [get_episode()])
    shard.update_targets(load_weights())
    weights = create_weights(get_standard_state(), generator)
    assert {name: array.shape for name, array in weights.items()} == {
        name: array.shape for name, array in load_weights().items()
    }
    optimiser = Optimiser(BOARD, weights, generator)
    first_loss, _, last_loss = (optimiser.fit_shards([shard], 10, 0.01, 0.1) for _ in range(3))
    assert last_loss < first_loss - 0.02
