"""Trains the marshal's value network by self-play, from random weights."""

import os
from argparse import ArgumentParser
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

# Small matrices are faster on one thread, and the games already use every core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

from engine.games.rommels_war.ai.marshal.network import WEIGHTS_PATH
from training.marshal.dataset import Shard
from training.marshal.episodes import get_standard_state, play_episode
from training.marshal.optimiser import Optimiser, create_weights

GAMES_PER_ITERATION = 50
STEPS_PER_ITERATION = 320
SHARDS_PER_ITERATION = 24
WINDOW_SHARE = 0.6
"""The newest share of all iterations whose games are still trained on."""
# Each decays geometrically from the first iteration to the last.
LEARNING_RATES = 3e-3, 5e-4
TEACHER_WEIGHTS = 0.5, 0.05


def train_network(seed: int, iteration_count: int, output_path: Path) -> None:
    """Write the weights to `output_path`, and until then to a checkpoint beside it."""
    checkpoint_path = output_path.with_suffix(".checkpoint.npz")
    board, generator = get_standard_state().public_state.board, np.random.default_rng(seed)
    optimiser = Optimiser(board, create_weights(get_standard_state(), generator), generator)
    schedule = np.array(
        [np.geomspace(*ends, iteration_count) for ends in (LEARNING_RATES, TEACHER_WEIGHTS)]
    )
    window: list[Shard] = []
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        for iteration, (learning_rate, teacher_weight) in enumerate(schedule.T.tolist()):
            weights = optimiser.averaged_weights
            seeds = [f"training/{seed}/{iteration}/{game}" for game in range(GAMES_PER_ITERATION)]
            newest = Shard(board, list(pool.map(partial(play_episode, weights), seeds)))
            older = generator.permutation(len(window))[: SHARDS_PER_ITERATION - 1]
            shards = [newest, *(window[index] for index in older)]
            window = [*window, newest][-1 - int(WINDOW_SHARE * iteration) :]
            for shard in shards:
                shard.update_targets(weights)
            loss = optimiser.fit_shards(shards, STEPS_PER_ITERATION, learning_rate, teacher_weight)
            np.savez_compressed(checkpoint_path, allow_pickle=False, **optimiser.averaged_weights)
            print(f"iteration {iteration + 1}/{iteration_count}: loss {loss:.4f}", flush=True)
    checkpoint_path.replace(output_path)


def main() -> None:
    parser = ArgumentParser(prog="python -m training.marshal", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--iterations", type=int, default=170)
    parser.add_argument("--output", type=Path, default=WEIGHTS_PATH)
    options = parser.parse_args()
    train_network(options.seed, options.iterations, options.output)


if __name__ == "__main__":
    main()
