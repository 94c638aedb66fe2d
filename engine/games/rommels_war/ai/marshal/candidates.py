"""The orders that the marshal considers for a decision, each with a prior estimate of its value."""

from collections.abc import Iterator
from itertools import combinations, islice

from engine.games.rommels_war.ai import attacks, battle_decisions, move_generation, opening
from engine.games.rommels_war.ai.marshal.network import evaluate_positions
from engine.games.rommels_war.ai.marshal.planner import BeamConfig, BeamPlanner, Knowledge
from engine.games.rommels_war.ai.planner import TurnPlan
from engine.games.rommels_war.ai.simulation import get_awaited_view, simulate_orders
from engine.games.rommels_war.orders import Order, Place
from engine.games.rommels_war.rules import turn
from engine.games.rommels_war.state import Question, State

PRUNING_MARGIN = 0.15
"""A plan is not simulated if its win probability is this far below the best plan's."""
MAX_JOINING_MOVE_COUNT = 3
MAX_SWAP_COUNT = 6


def list_candidates(state: State, knowledge: Knowledge | None, max_count: int) -> list[TurnPlan]:
    """Return the awaited seat's candidates. Only the differences between their values matter.

    `knowledge` is that seat's if it is the mover. `max_count` limits only the plans for a turn.
    """
    view = get_awaited_view(state)
    if view.question is Question.PLACE:
        return [TurnPlan(0, (order,)) for order in _iter_placements(opening.choose_placement(view))]
    if view.question is not Question.TURN:
        return [
            TurnPlan(battle_decisions.compute_secrecy_bonus(view, order) / 2, (order,))
            for order in battle_decisions.list_candidate_orders(view)
        ]
    assert knowledge is not None
    if view.public_state.assaults:
        return [TurnPlan(0, orders) for orders in _iter_waiting_attacks(state, knowledge)]
    width = 2 + max_count // 2
    config = BeamConfig(move_width=width, attack_width=width, is_wide=True)
    plans = BeamPlanner(evaluate_positions, state, knowledge, config).find_best_plans(max_count)
    return [plan for plan in plans if plan.value > plans[0].value - PRUNING_MARGIN]


def _iter_placements(placement: Place) -> Iterator[Place]:
    """Yield `placement`, and then its variants with two blocks swapped."""
    yield placement
    for first, second in islice(combinations(range(len(placement.blocks)), 2), MAX_SWAP_COUNT):
        blocks = list(placement.blocks)
        blocks[first], blocks[second] = blocks[second], blocks[first]
        yield Place(tuple(blocks))


def _iter_waiting_attacks(state: State, knowledge: Knowledge) -> Iterator[tuple[Order, ...]]:
    """Yield the ways to resolve a battle that a player's draft has entered."""
    view = get_awaited_view(state)
    joining_moves = move_generation.find_attacking_moves(
        view, move_generation.get_movable_stacks(view)
    )
    for location in view.public_state.unresolved_battles:
        belief = knowledge.beliefs.stacks.get(location, attacks.EMPTY_STACK_BELIEF)
        strongest_moves = sorted(
            joining_moves.get(location, ()),
            key=lambda move: -attacks.sum_attack_strength(move.group),
        )
        for moves in ((), *((move.order,) for move in strongest_moves[:MAX_JOINING_MOVE_COUNT])):
            moved_view = get_awaited_view(simulate_orders(state, moves))
            for uses_card in dict.fromkeys((False, turn.get_playable_card(moved_view) > 0)):
                yield *moves, attacks.build_attack_order(moved_view, location, uses_card, belief)
