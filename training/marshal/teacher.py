"""Scores encoded positions with the general's hand-written evaluator.

Self-play alone gives too few results to rank positions that differ by one move. The network is
therefore also fitted to this evaluator's differences between them, with a weight that decays.
"""

import numpy as np

from engine.games.rommels_war.ai.evaluation import PositionEvaluator
from engine.games.rommels_war.ai.marshal import encoding as e
from engine.games.rommels_war.ai.marshal.encoding import Array
from engine.games.rommels_war.ai.stack_stats import (
    BLOCK_BASE_VALUE,
    DISORGANIZED_STRENGTH_FACTOR,
    StackStats,
    StatsByLocation,
)
from engine.games.rommels_war.rules.movement import MAX_GROUP_SIZE
from engine.games.rommels_war.state import State

LOGIT_SCALE = 3.0
"""Converts the evaluator's utility, through its inverse tanh, to log-odds."""
MAX_UTILITY = 0.95


def compute_teacher_logits(state: State, positions: Array) -> Array:
    """Return the log-odds of the mover of `state` if its turn ends in each of `positions`."""
    evaluator = PositionEvaluator(state, state.public_state.mover)
    names = state.public_state.board.locations

    def decode_army(rows: list[list[float]]) -> StatsByLocation:
        stacks = zip(names, rows, strict=True)
        return {name: _approximate_stats(row) for name, row in stacks if row[e.SIZE] > 0.5}

    utilities = [
        evaluator.evaluate_position(decode_army(own_rows), decode_army(enemy_rows))
        for own_rows, enemy_rows in positions.tolist()
    ]
    logits: Array = np.arctanh(np.array(utilities, np.float32).clip(-MAX_UTILITY, MAX_UTILITY))
    return LOGIT_SCALE * logits


def _approximate_stats(row: list[float]) -> StackStats:
    """Return the statistics of a typical stack with the totals in `row`."""
    size, defence, troops = row[e.SIZE], row[e.DEFENCE], row[e.TROOP_STRENGTH]
    value = BLOCK_BASE_VALUE * size + 0.76 * defence + 1.5 * row[e.SPARE_STEP_COUNT]
    assault = troops * min(1, (MAX_GROUP_SIZE + 0.5) / max(1, row[e.TROOP_COUNT]))
    loss_cost = 2.8 if row[e.RECON_COUNT] + row[e.SPARE_STEP_COUNT] > 0.5 else value / size
    if not row[e.INFANTRY_COUNT] + row[e.FORT_COUNT]:
        is_scout = row[e.FAST_STRENGTH] <= row[e.RECON_COUNT] and not row[e.DISORGANIZED_STRENGTH]
        loss_cost *= 0.2 if is_scout else 0.85
    return StackStats(
        size=round(size),
        value=value,
        loss_cost=loss_cost,
        defence=defence,
        front_strength=defence - (1 - DISORGANIZED_STRENGTH_FACTOR) * row[e.DISORGANIZED_STRENGTH],
        assault_strength=assault,
        fast_strength=min(assault, row[e.FAST_STRENGTH]),
        support_strength=max(row[e.AIR_STRENGTH], troops - assault),
        fort_probability=min(1, row[e.FORT_COUNT]) * (size > 1.5),
        defence_stddev=row[e.DEFENCE_STDDEV],
    )
