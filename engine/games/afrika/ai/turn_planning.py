"""Plans the orders of a phase in which units move, up to the first that commits the draft."""

from engine.games.afrika.ai import battle_orders, logistics, support_orders
from engine.games.afrika.ai.attack_planning import plan_attacks
from engine.games.afrika.ai.drafting import apply_orders
from engine.games.afrika.ai.move_planner import MovePlanner
from engine.games.afrika.ai.move_planning import assign_garrisons, assign_marches
from engine.games.afrika.ai.strategy_parameters import StrategyParameters
from engine.games.afrika.board import TRIPOLI
from engine.games.afrika.events import Phase
from engine.games.afrika.order_dispatch import commits_draft
from engine.games.afrika.orders import EndPhase, Order
from engine.games.afrika.rules import supply
from engine.games.afrika.state import PublicState


def plan_movement_phase(state: PublicState, strategy: StrategyParameters) -> list[Order]:
    """Return reinforcements, moves and transport. Overruns follow, from where the moves end."""
    orders: list[Order] = []
    if not state.phase_log.battles:
        orders = support_orders.plan_reinforcements(state)
        state = apply_orders(state, orders)
        planner = MovePlanner(state, strategy)
        assign_garrisons(planner, strategy.garrison_cost)
        plan_attacks(planner)
        assign_garrisons(planner, strategy.garrison_cost / 4)
        assign_marches(planner, planner.suppliable)
        _recall_unfed_units(planner)
        moves, dump_entry = _split_moves(planner)
        orders += moves
        if dump_entry:
            return [*orders, *logistics.plan_feeding(apply_orders(state, moves))[0], dump_entry]
        state = apply_orders(state, moves)
    feeding_orders, fed_state = logistics.plan_feeding(state)
    other_orders = logistics.merge_orders(feeding_orders + logistics.plan_forwarding(fed_state))
    other_orders += support_orders.plan_leader_assignments(state, strategy)
    overrun = battle_orders.choose_overrun(apply_orders(state, other_orders), strategy)
    return [*orders, *other_orders, overrun or EndPhase()]


def plan_mobile_phase(state: PublicState, strategy: StrategyParameters) -> list[Order]:
    """Return the orders of an exploitation or reaction phase: overruns, and then moves."""
    if not strategy.uses_mobility:
        return [EndPhase()]
    if overrun := battle_orders.choose_overrun(state, strategy):
        return [overrun]
    planner = MovePlanner(state, strategy)
    assign_garrisons(planner, strategy.garrison_cost / 4)
    assign_marches(planner, planner.suppliable)
    _recall_unfed_units(planner)
    moves, dump_entry = _split_moves(planner)
    if dump_entry:
        return [*moves, dump_entry]
    return [*moves, *support_orders.plan_boxes(apply_orders(state, moves), planner), EndPhase()]


def _split_moves(planner: MovePlanner) -> tuple[list[Order], Order | None]:
    """Return the draftable moves, and the first into an enemy dump. The rest are planned again."""
    orders = planner.build_orders()
    moves = [order for order in orders if not commits_draft(order)]
    return moves, next(filter(commits_draft, orders), None)


def _recall_unfed_units(planner: MovePlanner) -> None:
    """Assign again the units that the transport would fail to feed, unless they hold a place."""
    if planner.strategy.ignores_supply:
        return
    side = planner.side
    state = planner.build_planned_state()
    if state.phase is Phase.MOVEMENT:
        state = logistics.plan_feeding(state)[1]
    plan = supply.compute_supply_plan(state, side)
    recalled_ids = [
        unit
        for unit in plan.unfed_ids
        if unit in planner.reaches
        and not (
            state.positions[unit] in planner.hex_values
            and planner.stacks[state.positions[unit]][0] == unit
        )
    ]
    if not recalled_ids:
        return
    for unit in recalled_ids:
        planner.unassign_unit(unit)
    areas = (supply.compute_supply_area(state, side, dump) for dump in state.get_dumps(side))
    assign_marches(planner, {TRIPOLI}.union(*areas))
