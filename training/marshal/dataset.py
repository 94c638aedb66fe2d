"""The features of recorded games, their temporal-difference targets, and random batches of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.games.rommels_war.ai.marshal import encoding
from engine.games.rommels_war.ai.marshal.encoding import Array
from engine.games.rommels_war.ai.marshal.features import compute_features, get_geometry
from engine.games.rommels_war.ai.marshal.network import (
    Weights,
    compute_logits,
    convert_to_probabilities,
)
from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.board import Board
from training.marshal.episodes import SIBLING_COUNT, Episode

TRACE_DECAY = 0.5
"""The λ of TD(λ): the share of a target that comes from beyond the next turn."""
SHARDS_PER_BATCH = 4
TURNS_PER_SHARD = 20
SIBLING_GROUPS_PER_SHARD = 2
_CHUNK_SIZE = 256


class StoredFeatures(NamedTuple):
    """With the position's index first, so that a random batch is read quickly."""

    by_location: NDArray[np.float16]
    overall: Array

    def select_rows(self, rows: NDArray[np.intp]) -> StoredFeatures:
        return StoredFeatures(self.by_location[rows], self.overall[rows])


class Batch(NamedTuple):
    """The features are those of the turns, and then those of the groups of siblings."""

    by_location: Array
    overall: Array
    targets: Array
    teacher_logits: Array


class SideExamples(NamedTuple):
    turns: StoredFeatures
    """Each turn appears twice: first all as they were, then all as their mover saw them."""
    turn_indexes: NDArray[np.intp]
    siblings: StoredFeatures
    teacher_logits: Array


class Shard:
    """The examples from one iteration's episodes."""

    def __init__(self, board: Board, episodes: Sequence[Episode]) -> None:
        self._board = board
        turns = [turn for episode in episodes for turn in episode.turns]
        ends = np.cumsum([len(episode.turns) for episode in episodes]) - 1
        self._results = {
            end: episode.has_last_mover_won
            for end, episode in zip(ends.tolist(), episodes, strict=True)
        }
        self._is_reply_planned = np.concatenate([episode.is_reply_planned for episode in episodes])
        self._is_final = np.array([not turn.context[encoding.TURNS_LEFT] for turn in turns])
        self.is_usable = self._is_reply_planned & ~self._is_final
        self.targets = np.zeros(len(turns), np.float32)
        self.examples: dict[Side, SideExamples] = {}
        for side in Side:
            indexes = [i for i, turn in enumerate(turns) if _get_mover(turn.context) is side]
            own_turns = [turns[index] for index in indexes]
            positions = [turn.position for turn in own_turns]
            positions += [np.stack([turn.position[0], turn.expected_enemy]) for turn in own_turns]
            groups = [g for e in episodes for g in e.siblings if _get_mover(g.context) is side]
            self.examples[side] = SideExamples(
                self._store_features(side, positions, [turn.context for turn in own_turns] * 2),
                np.array(indexes * 2),
                self._store_features(
                    side,
                    [position for group in groups for position in group.positions],
                    [group.context for group in groups for _ in group.positions],
                ),
                np.array([group.teacher_logits for group in groups]),
            )

    def _store_features(
        self, side: Side, positions: Sequence[Array], contexts: Sequence[Array]
    ) -> StoredFeatures:
        features = compute_features(self._board, side, np.array(positions), np.array(contexts))
        return StoredFeatures(
            features.by_location.transpose(2, 0, 1).astype(np.float16, order="C"),
            features.overall.T.copy(),
        )

    def update_targets(self, weights: Weights) -> None:
        """Recompute each turn's λ-return with `weights`."""
        values = self.compute_values(weights).tolist()
        is_planned, is_final = self._is_reply_planned.tolist(), self._is_final.tolist()
        next_return = 0.0
        for index in reversed(range(len(values))):
            target = float(self._results.get(index, 1 - next_return))
            self.targets[index] = target
            # A reply that explored says nothing about this position, so its estimate stands.
            share = 1 if is_final[index] else TRACE_DECAY * is_planned[index]
            next_return = share * target + (1 - share) * values[index]

    def compute_values(self, weights: Weights) -> Array:
        """Return the mover's win probability at the end of each turn, with nothing hidden."""
        values = np.empty(len(self.targets), np.float32)
        for side, (turns, indexes, _, _) in self.examples.items():
            turn_count = len(indexes) // 2
            for rows in np.array_split(np.arange(turn_count), 1 + turn_count // _CHUNK_SIZE):
                inputs = _convert_to_inputs([turns.select_rows(rows)])
                logits = compute_logits(weights, get_geometry(self._board, side), *inputs)
                values[indexes[rows]] = convert_to_probabilities(logits)
        return values


def sample_batch(shards: Sequence[Shard], side: Side, generator: np.random.Generator) -> Batch:
    turns, targets, siblings, teacher_logits = [], [], [], []
    for shard_index in generator.integers(len(shards), size=SHARDS_PER_BATCH).tolist():
        shard = shards[shard_index]
        examples = shard.examples[side]
        [usable_rows] = shard.is_usable[examples.turn_indexes].nonzero()
        rows = usable_rows[generator.integers(len(usable_rows), size=TURNS_PER_SHARD)]
        turns.append(examples.turns.select_rows(rows))
        targets.append(shard.targets[examples.turn_indexes[rows]])
        groups = generator.integers(len(examples.teacher_logits), size=SIBLING_GROUPS_PER_SHARD)
        rows = (SIBLING_COUNT * groups[:, None] + np.arange(SIBLING_COUNT)).ravel()
        siblings.append(examples.siblings.select_rows(rows))
        teacher_logits.append(examples.teacher_logits[groups])
    return Batch(
        *_convert_to_inputs(turns + siblings),
        np.concatenate(targets),
        np.concatenate(teacher_logits),
    )


def _get_mover(context: Array) -> Side:
    return Side.AXIS if context[encoding.IS_AXIS] else Side.ALLIED


def _convert_to_inputs(parts: Sequence[StoredFeatures]) -> tuple[Array, Array]:
    """Return `parts` joined, in the network's layout."""
    by_location = np.concatenate([part.by_location for part in parts])
    overall = np.concatenate([part.overall for part in parts])
    return by_location.transpose(1, 2, 0).astype(np.float32, order="C"), overall.T
