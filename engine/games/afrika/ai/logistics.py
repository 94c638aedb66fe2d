"""Proposes the trucking and shipping that feed the army where it is, and then stock its depots."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from engine.games.afrika.ai.distances import get_distance
from engine.games.afrika.ai.drafting import apply_orders
from engine.games.afrika.board import MP, OFF_MAP
from engine.games.afrika.events import DecisionType
from engine.games.afrika.orders import Order, Ship, Truck
from engine.games.afrika.rules import odds, supply, transport
from engine.games.afrika.rules.supply import UNITS_PER_SUPPLY_POINT, SupplyPlan
from engine.games.afrika.rules.zones import get_impassable_locations, get_zones
from engine.games.afrika.state import PublicState
from engine.games.afrika.views import View
from engine.hexgrid.coordinates import Hex

RESERVE_TURN_COUNT = 2
"""How many turns' consumption is stocked near the army."""
_MAX_TRIAL_COUNT = 6
"""How many deliveries are checked against the supply plan for each supply point."""


class Delivery(NamedTuple):
    """The transport of one supply point: by sea to `port`, and then by truck to `destination`."""

    origin: Hex
    port: Hex
    """Equal to `origin` if the point is not shipped."""
    destination: Hex
    truck_cost: int

    def to_orders(self) -> list[Order]:
        legs: list[Ship | Truck] = [
            Ship(self.origin, self.port, 1),
            Truck(self.port, self.destination, 1),
        ]
        return [leg for leg in legs if leg.origin != leg.to]


def plan_logistics(view: View) -> list[Order]:
    """Return draftable `Ship` and `Truck` orders, or none outside the side's movement phase."""
    if view.decision_type is not DecisionType.MOVE:
        return []
    feeding_orders, state = plan_feeding(view.public_state)
    return merge_orders(feeding_orders + plan_forwarding(state))


def plan_feeding(state: PublicState) -> tuple[list[Order], PublicState]:
    """Return the orders that feed more of the active side's units, and the state after them."""
    orders: list[Order] = []
    plan = supply.compute_supply_plan(state, state.active_side)
    while _count_unfed_demand(state, plan):
        for delivery in _rank_feeding_deliveries(state, plan)[:_MAX_TRIAL_COUNT]:
            next_state = apply_orders(state, delivery.to_orders())
            next_plan = supply.compute_supply_plan(next_state, state.active_side)
            is_better = _count_unfed_demand(state, next_plan) < _count_unfed_demand(state, plan)
            if is_better and len(next_plan.boxes) >= len(plan.boxes):
                orders += delivery.to_orders()
                state, plan = next_state, next_plan
                break
        else:
            break
    return orders, state


def plan_forwarding(state: PublicState) -> list[Order]:
    """Return the orders that move surplus supply to safe depots nearer the strongest stack."""
    side, board = state.active_side, state.scenario.board
    stacks = {at: ids for at, ids in state.get_stacks(side).items() if at not in OFF_MAP}
    turns_left = state.scenario.max_last_turn - state.turn
    if not (stacks and turns_left):
        return []
    front = max(stacks, key=lambda at: sum(odds.get_attack(state, it) for it in stacks[at]))
    near_distance = state.get_allowances(side).supply_range * MP
    depots, plan = _list_safe_depots(state), supply.compute_supply_plan(state, side)
    reserve = min(RESERVE_TURN_COUNT, turns_left) * max(1, len(plan.feedings))

    def get_remoteness(location: Hex) -> int:
        """Return 0 within supply range of `front`, so that supply is not trucked needlessly."""
        return max(0, get_distance(board, front, location) - near_distance)

    orders: list[Order] = []
    while True:
        surplus = _count_surplus(state, plan)
        if sum(points for at, points in surplus.items() if not get_remoteness(at)) >= reserve:
            return orders
        # A dump that feeds a detachment keeps a point for the next turn, unless it is refilled.
        retained = {it.dump for it in plan.feedings} - {state.scenario.bases[side]}
        deliveries = [
            Delivery(origin, port, depot, costs[depot])
            for origin, port, costs in iter_routes(state)
            if surplus[origin] > (origin in retained)
            for depot in depots
            if depot in costs and get_remoteness(depot) < get_remoteness(origin)
        ]
        if not deliveries:
            return orders
        delivery = min(deliveries, key=lambda it: (get_remoteness(it.destination), it.truck_cost))
        state = apply_orders(state, delivery.to_orders())
        next_plan = supply.compute_supply_plan(state, side)
        if not set(next_plan.unfed_ids) <= set(plan.unfed_ids):
            return orders
        orders += delivery.to_orders()
        plan = next_plan


def iter_routes(state: PublicState) -> Iterator[tuple[Hex, Hex, Mapping[Hex, int]]]:
    """Yield each dump, each location where its trucking can start, and the truck costs from it."""
    costs_by_port: dict[Hex, Mapping[Hex, int]] = {}
    for origin in sorted(state.get_dumps(state.active_side)):
        for port in (origin, *transport.list_ship_destinations(state, origin)):
            if port not in costs_by_port:
                costs_by_port[port] = transport.compute_truck_reach(state, port).costs
            yield origin, port, costs_by_port[port]


def merge_orders(orders: list[Order]) -> list[Order]:
    """Return the one-point `orders` with those for the same leg combined, where that is legal.

    Shipments are independent of trucks unless a point is trucked to a port and shipped from it.
    """
    truck_destinations = {order.to for order in orders if isinstance(order, Truck)}
    if not any(isinstance(it, Ship) and it.origin in truck_destinations for it in orders):
        orders = sorted(orders, key=lambda order: isinstance(order, Truck))
    merged: list[Order] = []
    for _, group in groupby(orders, key=type):
        legs = [leg for leg in group if isinstance(leg, Ship | Truck)]
        if {leg.to for leg in legs}.isdisjoint(leg.origin for leg in legs):
            merged += [leg._replace(points=count) for leg, count in Counter(legs).items()]
        else:
            merged += legs
    return merged


def _count_unfed_demand(state: PublicState, plan: SupplyPlan) -> int:
    return sum(state.scenario.units[unit].supply_demand for unit in _list_unfed_ids(state, plan))


def _list_unfed_ids(state: PublicState, plan: SupplyPlan) -> list[str]:
    """Return the unfed units, except those from which the player withholds supply."""
    return [it for it in plan.unfed_ids if it not in state.turn_log.supply_instructions.unfed]


def _count_surplus(state: PublicState, plan: SupplyPlan) -> Counter[Hex]:
    """Return the points that each dump has left after `plan`."""
    spent = Counter([it.dump for it in plan.feedings] + [it.dump for it in plan.boxes])
    return Counter(state.get_dumps(state.active_side)) - spent


def _rank_feeding_deliveries(state: PublicState, plan: SupplyPlan) -> list[Delivery]:
    """Return the best delivery on each route, those that should feed most first."""
    side, surplus = state.active_side, _count_surplus(state, plan)
    stacks, spared = state.get_stacks(side), state.turn_log.supply_instructions.spared_dumps

    def count_demand(unit_ids: list[str] | tuple[str, ...]) -> int:
        return sum(state.scenario.units[unit].supply_demand for unit in unit_ids)

    def map_demand(unit_ids: list[str] | tuple[str, ...]) -> Counter[Hex]:
        """Return how much of the demand of `unit_ids` a point at each location reaches."""
        demands = Counter[Hex]()
        for location, stack in state.group_by_location(unit_ids).items():
            area = supply.compute_supply_area(state, side, location)
            demands.update(dict.fromkeys(area, count_demand(stack)))
        return demands

    unfed_demands = map_demand(_list_unfed_ids(state, plan))
    ranked = []
    for origin, port, costs in iter_routes(state):
        # Without a surplus, the units that the point feeds now must be fed from its new location.
        feedings = [it.units for it in plan.feedings if it.dump == origin and not surplus[origin]]
        displaced_ids = min(feedings, key=count_demand, default=())
        displaced_demands, loss = map_demand(displaced_ids), count_demand(displaced_ids)
        candidates = [
            (
                loss - min(UNITS_PER_SUPPLY_POINT, demand + displaced_demands.get(at, 0)),
                # Any surplus that is delivered later is then guarded, and the order reads better.
                costs[at] + MP * (at not in stacks),
                at,
            )
            for at, demand in unfed_demands.items()
            if at in costs and at != origin and at not in spared
        ]
        if candidates and (best := min(candidates))[0] < 0:
            rank = (best[0], best[1] + (port != origin), -surplus[origin])
            ranked.append((rank, Delivery(origin, port, best[2], costs[best[2]])))
    return [delivery for _, delivery in sorted(ranked)]


def _list_safe_depots(state: PublicState) -> list[Hex]:
    """Return the guarded hexes out of contact or fortified, and ports that no enemy can reach."""
    side, scenario = state.active_side, state.scenario
    zones, stacks = get_zones(state, side.enemy), state.get_stacks(side)
    guarded = [at for at in stacks if at not in zones or odds.list_multipliers(state, at)]
    enemy_ranges = [
        (state.positions[unit.id], unit.movement * MP * (1 + unit.is_exploit_capable))
        for unit in state.list_units(side.enemy)
    ]
    remote = [
        port
        for port in state.turn_log.port_capacities
        if all(get_distance(scenario.board, port, at) > reach for at, reach in enemy_ranges)
    ]
    return sorted({*guarded, *remote, *(OFF_MAP - get_impassable_locations(state, side))})
