"""Trucks and coastal shipping, which work in the active side's movement phase."""

from engine.core.errors import IllegalOrderError, InvalidInputError
from engine.core.text import format_count
from engine.games.afrika import events as e
from engine.games.afrika.board import find_paths, format_movement_points
from engine.games.afrika.event_recorder import AfrikaRecorder
from engine.games.afrika.orders import Ship, Truck
from engine.games.afrika.rules.unit_lookup import require_location, require_stack
from engine.games.afrika.rules.zones import get_supply_barriers
from engine.games.afrika.state import PublicState
from engine.games.afrika.units import UnitIds
from engine.hexgrid.coordinates import Hex
from engine.hexgrid.weighted_paths import PathTree


def compute_truck_reach(state: PublicState, origin: Hex, points: int = 1) -> PathTree:
    """Return where the remaining trucks can take `points` from `origin`, and each point's cost.

    Trucks pass through a place that the enemy controls, but cannot unload there.
    """
    side = state.active_side
    barriers = get_supply_barriers(state, side).union(state.get_dumps(side.enemy))
    budget = 0 if origin in barriers else state.turn_log.trucks // points
    costs, predecessors = find_paths(state.scenario.board, origin, budget, barriers)
    enemy_places = {place for place, owner in state.control.items() if owner is not side}
    return PathTree({at: it for at, it in costs.items() if at not in enemy_places}, predecessors)


def execute_truck(recorder: AfrikaRecorder, order: Truck) -> None:
    recorder.record_event(build_truck_event(recorder.state, order))


def build_truck_event(state: PublicState, order: Truck) -> e.Trucked:
    """Return the event of `order`, or raise a `UserError`."""
    _require_supply_points(state, order.origin, order.points, minimum=1)
    name = require_location(state, order.to)
    reach = compute_truck_reach(state, order.origin, order.points)
    if order.to == order.origin:
        raise IllegalOrderError(f"The supply is already at {name}.")
    if order.to not in reach.costs:
        distance = format_movement_points(state.turn_log.trucks // order.points)
        raise IllegalOrderError(
            f"Trucks cannot take {order.points} SP to {name}. They can carry that load {distance} "
            "MP more, avoiding enemy zones, and cannot unload in an enemy place."
        )
    cost = reach.costs[order.to] * order.points
    return e.Trucked(state.active_side, reach.get_path(order.to), order.points, cost)


def list_ship_destinations(state: PublicState, origin: Hex) -> dict[Hex, int | None]:
    """Return each port that `origin` can ship to, with the largest load, or None if unlimited."""
    capacities, shipping = state.turn_log.port_capacities, state.turn_log.shipping
    if origin not in capacities:
        return {}
    limits = {
        port: min((it for it in (capacity, shipping) if it is not None), default=None)
        for port, capacity in capacities.items()
        if port != origin
    }
    return {port: limit for port, limit in limits.items() if limit != 0}


def list_shippable_units(state: PublicState, port: Hex) -> UnitIds:
    """Return the active side's mobile units at `port` that have not overrun."""
    return tuple(
        unit
        for unit in state.get_stacks(state.active_side).get(port, ())
        if state.scenario.units[unit].movement and unit not in state.phase_log.finished_ids
    )


def execute_shipment(recorder: AfrikaRecorder, order: Ship) -> None:
    state, side = recorder.state, recorder.state.active_side
    _require_supply_points(state, order.origin, order.points, minimum=0 if order.units else 1)
    origin_name, name = require_location(state, order.origin), require_location(state, order.to)
    if order.units:
        require_stack(state, side, order.units)
    if not set(order.units) <= set(list_shippable_units(state, order.origin)):
        raise IllegalOrderError(f"Only units at {origin_name} that can move may sail from it.")
    if order.origin == order.to or {order.origin, order.to} - set(state.turn_log.port_capacities):
        raise IllegalOrderError("Ships sail between two ports that you held when the turn began.")
    limit = list_ship_destinations(state, order.origin).get(order.to, 0)
    if limit is not None and order.points + len(order.units) > limit:
        raise IllegalOrderError(
            f"Your shipping and the port allow {format_count(limit, 'more arrival')} at {name} "
            "this turn. Each unit or supply point is one."
        )
    recorder.record_event(e.Shipped(side, order.origin, order.to, order.points, order.units))


def _require_supply_points(state: PublicState, origin: Hex, points: int, minimum: int) -> None:
    name, stock = require_location(state, origin), state.get_dumps(state.active_side).get(origin, 0)
    if points < minimum:
        raise InvalidInputError(f"Send at least {minimum} SP, not {points}.")
    if points > stock:
        raise IllegalOrderError(f"You have {stock} SP at {name}, not {points}.")
