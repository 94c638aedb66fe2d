"""Movement and stacking. Costs are in quarter movement points."""

from engine.core.errors import IllegalOrderError
from engine.core.sides import Side
from engine.games.afrika.board import MP, OFF_MAP, ZONE_COST, find_paths, format_movement_points
from engine.games.afrika.event_recorder import AfrikaRecorder
from engine.games.afrika.events import Moved, Phase
from engine.games.afrika.orders import Move
from engine.games.afrika.rules.leaders import list_led_units
from engine.games.afrika.rules.unit_lookup import format_unit_names, require_location, require_stack
from engine.games.afrika.rules.zones import get_impassable_locations, get_zones
from engine.games.afrika.scenario import STACKING_LIMIT
from engine.games.afrika.state import PublicState
from engine.games.afrika.units import UnitIds
from engine.hexgrid.coordinates import Hex
from engine.hexgrid.weighted_paths import PathTree

MOVING_PHASES = (Phase.MOVEMENT, Phase.REACTION, Phase.EXPLOITATION)


def get_remaining_movement(state: PublicState, unit_ids: UnitIds) -> int:
    """Return the least movement that any of `unit_ids` has left in this phase."""
    scenario = state.scenario
    is_halved = scenario.is_interactive and state.phase is not Phase.MOVEMENT
    return max(
        0,
        min(
            (scenario.units[unit].movement * MP >> is_halved + (unit in state.unsupplied_ids))
            - state.phase_log.spent.get(unit, 0)
            for unit in unit_ids
        ),
    )


def explain_immobility(state: PublicState, unit_id: str, *, is_led: bool) -> str | None:
    """Return why the unit cannot move now, to follow its name, or None if it can."""
    unit, phase_log = state.scenario.units[unit_id], state.phase_log
    if state.phase not in MOVING_PHASES or unit.side is not state.moving_side:
        return "cannot move in this phase"
    if not unit.movement:
        return "never moves"
    if unit_id in phase_log.finished_ids:
        return "has stopped after its overrun"
    if not get_remaining_movement(state, (unit_id,)):
        return "has no movement points left"
    if state.phase is Phase.MOVEMENT:
        return None
    if unit_id in state.unsupplied_ids:
        return "is out of supply, so it moves only in the movement phase"
    if not (is_led or unit.is_exploit_capable):
        return "is neither armoured nor fast, so it needs a leader to move in this phase"
    if not is_led and unit_id in phase_log.engaged_ids:
        return "began the phase in an enemy zone, so it needs a leader to move"
    return None


def list_movable_stacks(state: PublicState) -> dict[Hex, UnitIds]:
    """Return the units that can move now, by location. Some may need to keep their leader."""
    stacks = {}
    for location, stack in state.get_stacks(state.moving_side).items():
        movable = tuple(it for it in stack if not explain_immobility(state, it, is_led=True))
        led_ids = list_led_units(state, movable)
        if movable := tuple(
            it for it in movable if it in led_ids or not explain_immobility(state, it, is_led=False)
        ):
            stacks[location] = movable
    return stacks


def find_move_error(state: PublicState, unit_ids: UnitIds) -> str | None:
    """Return why `unit_ids`, which share a location, cannot move together, or None."""
    led_ids = list_led_units(state, unit_ids)
    for unit_id in unit_ids:
        if reason := explain_immobility(state, unit_id, is_led=unit_id in led_ids):
            if led_ids and not explain_immobility(state, unit_id, is_led=True):
                reason = "did not begin the phase in the leader's stack, so he cannot lead it"
            return f"{state.scenario.units[unit_id].name} {reason}."
    return None


def compute_paths(state: PublicState, side: Side, start: Hex, budget: int) -> PathTree:
    """Return the moves from `start` within `budget`, for either side and in any phase.

    A path ends at an enemy dump.
    """
    return find_paths(
        state.scenario.board,
        start,
        budget,
        get_impassable_locations(state, side),
        frozenset(state.get_dumps(side.enemy)),
        get_zones(state, side.enemy),
    )


def compute_reach(state: PublicState, unit_ids: UnitIds) -> PathTree:
    """Return the paths that `unit_ids`, which share a location, can take now.

    `costs` includes their own location, which is its only key if they cannot move.
    """
    side, start = state.scenario.units[unit_ids[0]].side, state.positions[unit_ids[0]]
    if find_move_error(state, unit_ids):
        return PathTree({start: 0}, {})
    paths = compute_paths(state, side, start, get_remaining_movement(state, unit_ids))
    if any(state.phase_log.spent.get(unit) for unit in unit_ids):
        return paths
    # A unit that has not moved may always take one step, whatever it costs.
    impassable, zones = get_impassable_locations(state, side), get_zones(state, side.enemy)
    steps = {
        neighbour: cost + ZONE_COST * (neighbour in zones)
        for neighbour, cost in state.scenario.board.step_costs[start].items()
        if neighbour not in paths.costs and neighbour not in impassable
    }
    if not steps:
        return paths
    return PathTree({**paths.costs, **steps}, {**paths.predecessors, **dict.fromkeys(steps, start)})


def build_move(state: PublicState, unit_ids: UnitIds, destination: Hex) -> Move:
    """Return the order, with `enters_dump` set if it must be."""
    return Move(unit_ids, destination, destination in state.get_dumps(state.moving_side.enemy))


def require_path(state: PublicState, unit_ids: UnitIds, destination: Hex) -> Moved:
    """Return the move of `unit_ids` to `destination`, or raise a `UserError`."""
    side = state.moving_side
    require_stack(state, side, unit_ids)
    name = require_location(state, destination)
    if error := find_move_error(state, unit_ids):
        raise IllegalOrderError(error)
    if destination in get_impassable_locations(state, side):
        raise IllegalOrderError(f"{name} is held by the enemy.")
    reach = compute_reach(state, unit_ids)
    if destination not in reach.costs:
        remaining = format_movement_points(get_remaining_movement(state, unit_ids))
        raise IllegalOrderError(
            f"{format_unit_names(state, unit_ids)} cannot reach {name} with {remaining} MP."
        )
    return Moved(side, unit_ids, reach.get_path(destination), "march", reach.costs[destination])


def execute_move(recorder: AfrikaRecorder, order: Move) -> None:
    state = recorder.state
    move, name = require_path(state, order.units, order.to), require_location(state, order.to)
    if len(move.path) == 1:
        raise IllegalOrderError(f"They are already at {name}.")
    if order != build_move(state, order.units, order.to):
        raise IllegalOrderError(
            f"There is no enemy dump at {name}."
            if order.enters_dump
            else f"{name} holds an enemy dump. Confirm the move, since its die cannot be undone."
        )
    recorder.move_units(move)


def list_excess_units(state: PublicState, side: Side) -> dict[Hex, UnitIds]:
    """Return the units that overstacking would eliminate, by hex. They are the weakest."""

    def get_value(unit_id: str) -> tuple[int, int]:
        unit = state.scenario.units[unit_id]
        return state.steps[unit_id], unit.attack + unit.defence

    return {
        location: tuple(sorted(stack, key=get_value)[:-STACKING_LIMIT])
        for location, stack in state.get_stacks(side).items()
        if len(stack) > STACKING_LIMIT and location not in OFF_MAP
    }
