"""A scripted Allied opponent for The Desert War's standard campaign.

It retreats to the El Alamein line, stays there, and attacks Matruh on the last turn, when the
Axis cannot reply. If the Axis breaks the line, the colonel plays until it is restored.
"""

from engine.games.desert_war.ai import garrisons
from engine.games.desert_war.ai.battle_orders import choose_battle_order
from engine.games.desert_war.ai.evaluation import compute_distances_to, count_remaining_turns
from engine.games.desert_war.ai.levels import choose_orders
from engine.games.desert_war.ai.move_planner import MovePlanner
from engine.games.desert_war.ai.move_planning import plan_moves
from engine.games.desert_war.ai.strategy_parameters import StrategyParameters
from engine.games.desert_war.ai.support_planning import plan_support_moves
from engine.games.desert_war.events import DecisionType
from engine.games.desert_war.orders import Order
from engine.games.desert_war.scenario import STACKING_LIMIT
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import Side
from engine.games.desert_war.views import View
from engine.hexgrid.terrain import GRID

SCRIPT_PLAYER = "script"
_EL_ALAMEIN = 6815
_LINE_HEXES = (6817, _EL_ALAMEIN, 6816)
_RESERVE_HEX = 7015
_RETREAT_STRATEGY = StrategyParameters(progress_weight=0.2)


def choose_scripted_orders(view: View, seed: str) -> list[Order]:
    public_state = view.public_state
    if view.side is not Side.ALLIED:
        raise ValueError(f"The script plays only the Allies, but view.side is {view.side}")
    if (
        view.decision_type is not DecisionType.TURN
        or public_state.attacks
        or not count_remaining_turns(public_state)
        or _is_line_broken(public_state)
    ):
        return choose_orders(view, "colonel", seed)
    planner = MovePlanner(public_state, _RETREAT_STRATEGY)
    _fill_line(planner)
    garrisons.garrison_base(planner, full_garrison=False)
    plan_moves(planner, _RESERVE_HEX)
    plan_support_moves(planner, _EL_ALAMEIN)
    return [*planner.moves, choose_battle_order(planner.public_state)]


def _is_line_broken(public_state: PublicState) -> bool:
    scenario = public_state.scenario
    distances = compute_distances_to(scenario.terrain, scenario.bases[Side.ALLIED])
    return public_state.control[_EL_ALAMEIN] is Side.AXIS or any(
        distances[public_state.positions[unit.id]] <= distances[_EL_ALAMEIN]
        for unit in public_state.list_formations(Side.AXIS)
    )


def _fill_line(planner: MovePlanner) -> None:
    """Assign each formation in reach, strongest first, to the weakest line hex with capacity."""
    base_mask = GRID.to_mask(planner.public_state.scenario.bases[Side.ALLIED])
    units = sorted(planner.list_unassigned_formations(), key=lambda unit: -unit.defence)
    base_guard = next(
        (unit for unit in reversed(units) if planner.get_reach(unit) & base_mask), None
    )
    for unit in units:
        if unit is base_guard:
            continue
        reach = planner.get_reach(unit) & ~planner.compute_full_hexes([unit])
        stacks = {
            hex_id: [other for other in planner.assigned.get(hex_id, []) if other.is_formation]
            for hex_id in _LINE_HEXES
            if GRID.to_mask(hex_id) & reach
        }
        defences = {
            hex_id: sum(other.defence for other in stack)
            for hex_id, stack in stacks.items()
            if len(stack) < STACKING_LIMIT
        }
        if defences:
            planner.assign_unit(unit, min(defences, key=defences.__getitem__))
