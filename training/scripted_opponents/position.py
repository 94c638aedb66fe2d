"""A script's model of the board: its own stacks, and typical contents for the enemy's."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from random import Random
from typing import NamedTuple

from engine.games.rommels_war.ai.stack_stats import (
    StackStats,
    StatsByLocation,
    average_stats,
    compute_stack_stats,
)
from engine.games.rommels_war.blocks import Block, BlockKind, Face, Side
from engine.games.rommels_war.board import Board, compute_distances
from engine.games.rommels_war.rules import supply
from engine.games.rommels_war.state import PublicState, Reserve, Stack, State
from engine.games.rommels_war.views import EMPTY_ARMY, View

SAMPLE_COUNT = 24


class Position(NamedTuple):
    board: Board
    side: Side
    is_last_turn: bool
    stacks: StatsByLocation
    enemy_stacks: StatsByLocation


def build_surrogate_state(view: View) -> State:
    """Return a state with no enemy blocks, whose reserves are those of the pack.

    It serves to execute quiet moves and to count future arrivals.
    """
    public_state = view.public_state
    armies = {view.side: view.army, view.side.enemy: EMPTY_ARMY}
    return State(public_state, armies, {s: _build_reserve(public_state, s) for s in Side}, {})


def _build_reserve(public_state: PublicState, side: Side) -> Reserve:
    forces = public_state.scenario.forces[side]
    last_turn = public_state.turn - (side is Side.ALLIED and public_state.mover is Side.AXIS)
    return Reserve(
        pool=tuple([Block("", face) for face, turn in forces if turn is None]),
        due=tuple([(Block("", face), turn) for face, turn in forces if turn and turn > last_turn]),
        deck=public_state.scenario.decks[side],
    )


def estimate_enemy_stack(view: View, stack: Stack) -> StackStats:
    return _estimate_stack(view.public_state.scenario.forces[view.side.enemy], stack)


@lru_cache(maxsize=1024)
def _estimate_stack(forces: tuple[tuple[Face, int | None], ...], stack: Stack) -> StackStats:
    """Return the mean statistics of `stack`, with its hidden blocks sampled from `forces`."""
    forts = [Face(BlockKind.FORT, strength) for strength in stack.forts]
    faces = list((Counter(face for face, _ in forces) - Counter(forts)).elements())
    rng, samples = Random(0), []
    for _ in range(SAMPLE_COUNT):
        sample = rng.sample(faces, stack.size - len(forts)) + forts
        blocks = (
            Block("", face, disorganized=index < stack.disorganized)
            for index, face in enumerate(sample)
        )
        samples.append(compute_stack_stats(tuple(blocks)))
    return average_stats(samples)


@lru_cache(maxsize=256)
def get_distances(board: Board, target: str) -> Mapping[str, int]:
    return compute_distances(board.links, target)


def count_unsupplied_enemies(position: Position, *extra_locations: str) -> float:
    """Return how many enemy blocks lack supply if the side also occupies `extra_locations`."""
    board, enemy = position.board, position.side.enemy
    occupied = frozenset((*position.stacks, board.bases[position.side], *extra_locations))
    cut_off = (
        position.enemy_stacks.keys()
        - supply.compute_land_line(board, enemy, occupied)
        - supply.compute_port_supply(board, enemy, occupied)
    )
    return sum([position.enemy_stacks[location].size for location in cut_off])
