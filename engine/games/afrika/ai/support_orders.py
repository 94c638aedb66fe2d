"""Replacements, early arrivals, Malta, leaders and boxes."""

from engine.games.afrika import orders as o
from engine.games.afrika.ai.drafting import apply_orders
from engine.games.afrika.ai.evaluation import compute_hex_values
from engine.games.afrika.ai.move_planner import MovePlanner
from engine.games.afrika.ai.strategy_parameters import StrategyParameters
from engine.games.afrika.events import Phase
from engine.games.afrika.rules import leaders, odds, reinforcements, supply
from engine.games.afrika.rules.zones import get_occupied_hexes
from engine.games.afrika.state import PublicState

_MALTA_AIR = 2
_MIN_AXIS_STOCK = 7
"""With fewer supply points than this, the Axis raids Malta."""


def plan_reinforcements(state: PublicState) -> list[o.Order]:
    """Return the turn's replacements, an early arrival for each spare one, and a Malta raid."""
    orders: list[o.Order] = []

    def rank_replacement(unit_id: str) -> tuple[bool, int]:
        unit = state.scenario.units[unit_id]
        return unit_id in state.positions, 2 * unit.attack + unit.defence

    while True:
        order: o.Order
        if options := reinforcements.list_replacement_options(state):
            order = o.Replace(max(options, key=rank_replacement))
        elif state.turn_log.replacements and (early := reinforcements.list_call_up_options(state)):
            order = o.CallUp(early[0])
        else:
            break
        orders.append(order)
        state = apply_orders(state, [order])
    is_short = sum(state.get_dumps(state.active_side).values()) < _MIN_AXIS_STOCK
    if is_short and reinforcements.get_max_malta_air(state) > _MALTA_AIR:
        orders.append(o.RaidMalta(_MALTA_AIR))
    return orders


def plan_leader_assignments(state: PublicState, strategy: StrategyParameters) -> list[o.Order]:
    """Return the jump of each leader to the strongest stack next to the most valuable target."""
    side, neighbours = state.moving_side, state.scenario.board.neighbours
    targets = get_occupied_hexes(state, side.enemy)
    values = compute_hex_values(state, side, strategy)

    def rank_escort(unit_id: str) -> tuple[float, float, float]:
        location = state.positions[unit_id]
        adjacent_values = (values.get(at, 0) for at in targets.intersection(neighbours[location]))
        strength = sum(odds.get_attack(state, it) for it in state.get_stack(location))
        return max(adjacent_values, default=-1), strength, odds.get_attack(state, unit_id)

    orders: list[o.Order] = []
    for leader, escort in state.escorts.items():
        options = leaders.list_escort_options(state, leader)
        if escort and options and state.scenario.leaders[leader].side is side:
            best = max((escort, *options), key=rank_escort)
            if best != escort:
                orders.append(o.AssignLeader(leader, best))
    return orders


def plan_boxes(state: PublicState, planner: MovePlanner) -> list[o.Order]:
    """Return an order for a box on the most valuable threatened place, if a point is spare."""
    if state.phase is not Phase.EXPLOITATION or state.turn_log.supply_instructions.boxes:
        return []
    side = state.active_side
    sites = [
        site
        for site in supply.list_box_sites(state)
        if site in planner.hex_values and planner.get_threat(site)
    ]
    for site in sorted(sites, key=lambda it: -planner.hex_values[it]):
        order = o.PlanSupply(boxes=(site,))
        plan = supply.compute_supply_plan(supply.with_instructions(state, order), side)
        if plan.boxes and not plan.unfed_ids and sum(state.get_dumps(side).values()) > plan.cost:
            return [order]
    return []
