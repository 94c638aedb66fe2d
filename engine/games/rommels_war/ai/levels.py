"""The computer's difficulty levels, and its entry point `choose_orders`."""

from collections.abc import Mapping
from random import Random

from engine.games.rommels_war.ai import attacks, battle_decisions, opening, search
from engine.games.rommels_war.ai.beliefs import build_beliefs, sample_states
from engine.games.rommels_war.ai.planner import PlannerConfig, TurnPlanner, count_moves_left
from engine.games.rommels_war.ai.simulation import choose_default_battle_order
from engine.games.rommels_war.orders import EndTurn, Order
from engine.games.rommels_war.state import Question
from engine.games.rommels_war.views import View

# Only a worker process pays for numpy's import and memory.
lazy from engine.games.rommels_war.ai.marshal import search as marshal_search  # isort: skip

LEVELS: Mapping[str, str] = {
    "recruit": "Gentle: sees one move at a time, and overlooks things",
    "colonel": "Sound: plans its turn, and weighs your threats",
    "general": "Strong: tries many plans before it picks one",
    "marshal": "Strongest: judges positions from thousands of games of experience",
}

DEFAULT_EFFORTS: Mapping[str, int] = {"general": 800, "marshal": 150}
"""The simulation count for a turn's first decision, for each level that simulates."""

_PLANNER_CONFIGS = {
    "recruit": PlannerConfig(beam_width=1, threat_weight=0.3, noise_stddev=0.04),
    "colonel": PlannerConfig(beam_width=1),
}
_MIN_TURN_SAMPLE_COUNT = 8
_MIN_BATTLE_SAMPLE_COUNT = 3


def choose_orders(view: View, level: str, seed: str, effort: int | None = None) -> list[Order]:
    """Return the awaited seat's next orders, up to and including the first that commits."""
    if level not in LEVELS:
        raise ValueError(f"no level is named {level!r}")
    rng = Random(seed)
    default_effort = DEFAULT_EFFORTS.get(level, 0)
    effort = default_effort and max(1, default_effort if effort is None else effort)
    match view.question:
        case None:
            raise ValueError("the view's seat is not being asked a question")
        case Question.BID:
            return [opening.choose_bid(rng)]
        case Question.MULLIGAN:
            return [opening.choose_mulligan(view)]
        # A rollout cannot start while the enemy is placing too.
        case Question.PLACE if level != "marshal" or len(view.public_state.pending_decisions) > 1:
            return [opening.choose_placement(view)]
        case _ if level == "marshal":
            return _choose_marshal_orders(view, effort, rng)
        case Question.TURN:
            return _choose_turn_orders(view, level, effort, rng)
        case _:
            return [_choose_battle_order(view, level, effort, rng)]


def _choose_marshal_orders(view: View, effort: int, rng: Random) -> list[Order]:
    if view.question is not Question.TURN:
        effort //= 5
    elif not view.public_state.assaults and not count_moves_left(view):
        return [EndTurn()]
    elif view.public_state.turn_log.battles:
        effort //= 3
    return list(marshal_search.choose_orders(view, marshal_search.scale_effort(view, effort), rng))


def _choose_turn_orders(view: View, level: str, effort: int, rng: Random) -> list[Order]:
    if not view.public_state.assaults and not count_moves_left(view):
        return [EndTurn()]
    sampled_states = sample_states(view, _MIN_TURN_SAMPLE_COUNT + effort // 2, rng)
    beliefs = build_beliefs(sampled_states, view.side.enemy)
    if view.public_state.assaults:
        return [attacks.build_waiting_attack(view, beliefs.stacks)]
    if level in _PLANNER_CONFIGS:
        return list(
            TurnPlanner(sampled_states[0], beliefs, _PLANNER_CONFIGS[level], rng)
            .find_best_plans()[0]
            .orders
        )
    # Most simulations go to the turn's first decision, which constrains the rest.
    simulation_count = effort // 3 if view.public_state.turn_log.moves else effort
    return list(
        search.find_best_plan(sampled_states, beliefs, max(1, simulation_count), rng).orders
    )


def _choose_battle_order(view: View, level: str, effort: int, rng: Random) -> Order:
    if level == "recruit":
        return choose_default_battle_order(view)
    candidates = battle_decisions.list_candidate_orders(view)
    if len(candidates) == 1:
        return candidates[0]
    sampled_states = sample_states(
        view, _MIN_BATTLE_SAMPLE_COUNT + effort // 5 // len(candidates), rng
    )
    return battle_decisions.choose_best_order(view, candidates, sampled_states, rng)
