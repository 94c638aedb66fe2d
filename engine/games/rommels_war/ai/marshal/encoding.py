"""Encodes stacks and the rest of a state as arrays.

A stack's row is the sum of its blocks' rows, so a move subtracts and adds one vector.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.games.rommels_war.ai.victory_estimate import (
    count_arrivals,
    count_future_arrivals,
    get_next_turn,
)
from engine.games.rommels_war.blocks import TROOP_KINDS, Block, BlockKind, Face, Side
from engine.games.rommels_war.board import Board
from engine.games.rommels_war.rules.turn import count_draws
from engine.games.rommels_war.state import State

type Array = NDArray[np.float32]

# The columns of a stack's row. The strengths count only blocks that could attack.
(
    SIZE,
    DEFENCE,
    TROOP_STRENGTH,
    TROOP_COUNT,
    FAST_STRENGTH,
    AIR_STRENGTH,
    DISORGANIZED_STRENGTH,
    FORT_COUNT,
    FACE_UP_COUNT,
    INFANTRY_COUNT,
    RECON_COUNT,
    SPARE_STEP_COUNT,
    DEFENCE_STDDEV,
) = range(13)
COLUMN_COUNT = 13

# The columns of a context. Each pair is the mover's value and then the enemy's.
IS_AXIS, TURNS_LEFT = 0, 1
NEXT_ARRIVALS, FUTURE_ARRIVALS = slice(2, 4), slice(4, 6)
MEAN_CARDS, CARD_PROBABILITIES, BASE_FORTS = slice(6, 8), slice(8, 10), slice(10, 12)


@lru_cache(maxsize=64)
def get_location_indexes(board: Board) -> dict[str, int]:
    return {location: index for index, location in enumerate(board.locations)}


@lru_cache(maxsize=1024)
def encode_face(face: Face, is_disorganized: bool, is_face_up: bool) -> Array:
    row = np.zeros(COLUMN_COUNT, np.float32)
    row[SIZE], row[DEFENCE] = 1, face.defence or face.strength
    if face.kind is BlockKind.FORT:
        row[FORT_COUNT], row[FACE_UP_COUNT] = 1, is_face_up
    elif is_disorganized:
        row[DISORGANIZED_STRENGTH] = face.strength
    elif face.kind in TROOP_KINDS:
        row[TROOP_STRENGTH], row[TROOP_COUNT] = face.strength, 1
        row[FAST_STRENGTH] = face.strength * (face.speed > 1)
    else:
        row[AIR_STRENGTH] = face.strength
    row[INFANTRY_COUNT] = face.kind is BlockKind.INFANTRY
    row[RECON_COUNT] = face.kind is BlockKind.RECON
    row[SPARE_STEP_COUNT] = face.reduced > 0
    return row


def encode_group(blocks: Iterable[Block], disorganized_ids: Collection[str]) -> Array:
    """Return the row of `blocks`, counting only those in `disorganized_ids` as disorganized."""
    return _encode_faces(tuple([(b.face, b.id in disorganized_ids, b.face_up) for b in blocks]))


@lru_cache(maxsize=8192)
def _encode_faces(faces: tuple[tuple[Face, bool, bool], ...]) -> Array:
    return sum([encode_face(*face) for face in faces], np.zeros(COLUMN_COUNT, np.float32))


def encode_army(state: State, side: Side, mover: Side) -> Array:
    """Return the stacks of `side` by location, as they will be when the turn of `mover` ends."""
    army, indexes = state.armies[side], get_location_indexes(state.public_state.board)
    is_recovering = side is mover and mover is state.public_state.mover
    stacks: dict[str, list[tuple[Face, bool, bool]]] = {}
    for block in army.blocks.values():
        is_disorganized = (
            block.id in army.newly_disorganized if is_recovering else block.disorganized
        )
        stacks.setdefault(block.at, []).append((block.face, is_disorganized, block.face_up))
    rows = np.zeros((len(indexes), COLUMN_COUNT), np.float32)
    for location, faces in stacks.items():
        rows[indexes[location]] = _encode_faces(tuple(faces))
    return rows


def encode_position(state: State) -> Array:
    """Return the mover's stacks and then the enemy's, with the shape (2, location, column)."""
    mover = state.public_state.mover
    return np.stack([encode_army(state, side, mover) for side in (mover, mover.enemy)])


def encode_expected_army(sampled_states: Sequence[State], side: Side) -> Array:
    """Return the mean stacks of `side` in `sampled_states`, with their defences' deviations."""
    samples = np.stack([encode_army(state, side, side.enemy) for state in sampled_states])
    rows: Array = samples.mean(axis=0)
    rows[:, DEFENCE_STDDEV] = samples[:, :, DEFENCE].std(axis=0)
    return rows


def count_turns_left(state: State) -> int:
    """Return how many turns follow the current one, counting each side's separately."""
    public_state = state.public_state
    full_turn_count = len(public_state.scenario.turns) - public_state.turn
    return 2 * full_turn_count + (public_state.mover is Side.AXIS)


def encode_context(state: State) -> Array:
    """Return what the mover's orders in this turn cannot change."""
    mover = state.public_state.mover
    sides = mover, mover.enemy
    decks = [state.reserves[side].deck or (0,) for side in sides]
    return np.array(
        [
            mover is Side.AXIS,
            count_turns_left(state),
            *(count_arrivals(state, side, get_next_turn(state, side)) for side in sides),
            *(count_future_arrivals(state, side) for side in sides),
            *(sum(deck) / len(deck) for deck in decks),
            *(1 - deck.count(0) / len(deck) for deck in decks),
            *(state.public_state.scenario.base_forts[side] for side in sides),
        ],
        np.float32,
    )


def encode_previous_turn_end(state: State) -> tuple[Array, Array]:
    """Return the position and context in which the turn before `state`, a turn's start, ended."""
    mover, board = state.public_state.mover, state.public_state.board
    army = state.armies[mover]
    arrivals = [b for b in army.get_blocks_at(board.bases[mover]) if b.id in army.arrivals]
    if state.public_state.turn == 1 and not count_draws(state.public_state, mover, 1):
        arrivals = []  # `army.arrivals` still holds the opening blocks.
    position = np.stack([encode_army(state, side, side.enemy) for side in (mover.enemy, mover)])
    position[1, get_location_indexes(board)[board.bases[mover]]] -= encode_group(arrivals, ())
    context = encode_context(state)
    context[NEXT_ARRIVALS][0] = len(arrivals)
    context[FUTURE_ARRIVALS][0] += len(arrivals)
    for pair in (NEXT_ARRIVALS, FUTURE_ARRIVALS, MEAN_CARDS, CARD_PROBABILITIES, BASE_FORTS):
        context[pair] = context[pair][::-1]
    context[IS_AXIS], context[TURNS_LEFT] = mover is Side.ALLIED, context[TURNS_LEFT] + 1
    return position, context
