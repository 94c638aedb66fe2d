"""Estimates of each enemy stack's contents, aggregated from sampled states."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from engine.games.rommels_war.ai.stack_stats import (
    StackStats,
    StatsByLocation,
    average_stats,
    compute_stack_stats,
    group_by_location,
)
from engine.games.rommels_war.blocks import Block, Side
from engine.games.rommels_war.intel.knowledge import build_intel
from engine.games.rommels_war.intel.sampling import sample_state
from engine.games.rommels_war.state import State, TurnLog
from engine.games.rommels_war.views import View


class StackBelief(NamedTuple):
    samples: Sequence[tuple[Block, ...]]
    """Weakest first."""
    stats: StackStats
    against_armour: Sequence[int]
    """Each sample's defence. `against_infantry` counts anti-tank at its lower value."""
    against_infantry: Sequence[int]


def build_stack_belief(samples: Sequence[tuple[Block, ...]]) -> StackBelief:
    samples = sorted(samples, key=lambda sample: compute_stack_stats(sample).defence)
    forces = [compute_stack_stats(sample) for sample in samples]
    return StackBelief(
        samples,
        average_stats(forces) if len(forces) > 1 else forces[0],
        [round(force.defence) for force in forces],
        [sum(block.face.strength for block in sample) for sample in samples],
    )


@lru_cache(maxsize=2048)
def _build_exact_belief(blocks: tuple[Block, ...]) -> StackBelief:
    return build_stack_belief([blocks])


class Beliefs(NamedTuple):
    """Valid for the rest of a turn, except for stacks changed by a battle or retreat."""

    enemy: Side
    stacks: Mapping[str, StackBelief]
    turn_log: TurnLog

    def get_stack_beliefs(self, state: State) -> dict[str, StackBelief]:
        trail = state.public_state.turn_log
        changed = {
            *trail.battles[len(self.turn_log.battles) :],
            *(march.to for march in trail.retreats[len(self.turn_log.retreats) :]),
        }
        return {
            location: self.stacks[location]
            if location in self.stacks and location not in changed
            else _build_exact_belief(blocks)
            for location, blocks in group_by_location(
                state.armies[self.enemy].blocks.values()
            ).items()
        }

    def get_stack_stats(self, state: State) -> StatsByLocation:
        return {
            location: belief.stats for location, belief in self.get_stack_beliefs(state).items()
        }


def sample_states(view: View, count: int, rng: Random) -> list[State]:
    intel = build_intel(view)
    return [sample_state(intel, rng) for _ in range(count)]


def build_beliefs(sampled_states: Sequence[State], enemy: Side) -> Beliefs:
    armies = [
        group_by_location(sampled_state.armies[enemy].blocks.values())
        for sampled_state in sampled_states
    ]
    stacks = {
        location: build_stack_belief([army[location] for army in armies]) for location in armies[0]
    }
    return Beliefs(enemy, stacks, sampled_states[0].public_state.turn_log)


def build_exact_beliefs(state: State) -> Beliefs:
    """Return the beliefs of a mover with perfect information."""
    return Beliefs(state.public_state.mover.enemy, {}, state.public_state.turn_log)


def replace_stack(state: State, side: Side, sample: tuple[Block, ...]) -> State:
    """Return `state` with one stack of `side` replaced by `sample`."""
    army, location = state.armies[side], sample[0].at
    blocks = {block_id: block for block_id, block in army.blocks.items() if block.at != location}
    # The sample may use ids that `state` has in other locations.
    blocks |= {f"{b.id}@{location}": b._replace(id=f"{b.id}@{location}") for b in sample}
    return state._replace(armies={**state.armies, side: army._replace(blocks=blocks)})
