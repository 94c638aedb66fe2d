"""Plans a whole turn's moves with one set of strategy parameters."""

from typing import NamedTuple

from engine.games.desert_war.ai import garrisons
from engine.games.desert_war.ai.attack_planning import plan_attacks
from engine.games.desert_war.ai.evaluation import WIN_VALUE
from engine.games.desert_war.ai.move_planner import MovePlanner
from engine.games.desert_war.ai.move_planning import plan_moves
from engine.games.desert_war.ai.objectives import choose_objective
from engine.games.desert_war.ai.rear_supply import plan_rear_supply
from engine.games.desert_war.ai.strategy_parameters import StrategyParameters
from engine.games.desert_war.ai.support_planning import plan_support_moves
from engine.games.desert_war.orders import Move
from engine.games.desert_war.state import PublicState
from engine.hexgrid.terrain import GRID

_BASE_DEFENCE_OPTIONS = ((False, False), (False, True), (True, False), (True, True))
"""Pairs of `full_garrison` and `with_screen`, cheapest first."""


class TurnPlan(NamedTuple):
    moves: list[Move]
    public_state: PublicState
    """The state after `moves`."""
    gain: float
    """The expected gain of the planned attacks."""
    base_threat: float = 0
    """The best odds that the enemy could then achieve against the base."""


def plan_turn(public_state: PublicState, strategy: StrategyParameters) -> TurnPlan:
    """Return the plan with the cheapest safe base defence, or else the safest plan."""
    plans = []
    for full_garrison, with_screen in _BASE_DEFENCE_OPTIONS:
        plans.append(_build_plan(MovePlanner(public_state, strategy), full_garrison, with_screen))
        if plans[-1].base_threat < garrisons.SAFE_ODDS:
            break
    return min(plans, key=lambda candidate: candidate.base_threat)


def _build_plan(planner: MovePlanner, full_garrison: bool, with_screen: bool) -> TurnPlan:
    enemy_base = planner.public_state.scenario.bases[planner.side.enemy]
    for unit in planner.list_unassigned_formations():
        if planner.get_reach(unit) & GRID.to_mask(enemy_base):
            planner.assign_unit(unit, enemy_base)
            return TurnPlan(planner.moves, planner.public_state, WIN_VALUE)
    goal = planner.strategy.goal or choose_objective(planner.public_state, planner.strategy)
    if with_screen:
        garrisons.screen_base(planner)
    garrisons.garrison_base(planner, full_garrison)
    garrisons.garrison_victory_lines(planner)
    if planner.strategy.supplies_rear:
        plan_rear_supply(planner, goal)
    gain = plan_attacks(planner)
    plan_moves(planner, goal)
    plan_support_moves(planner, goal)
    return TurnPlan(
        planner.moves,
        planner.public_state,
        gain,
        garrisons.compute_base_threat(planner.public_state, planner.side),
    )
