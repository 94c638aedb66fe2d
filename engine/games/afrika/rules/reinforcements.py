"""The reinforcement phase. Its choices are orders of the movement phase, before any battle."""

from engine.core.errors import IllegalOrderError
from engine.core.sides import Side
from engine.games.afrika import events as e
from engine.games.afrika.event_recorder import AfrikaRecorder
from engine.games.afrika.orders import CallUp, RaidMalta, Replace
from engine.games.afrika.rules.leaders import find_nearest_escort, has_left_game
from engine.games.afrika.rules.supply import compute_supply_area
from engine.games.afrika.rules.unit_lookup import require_own_unit
from engine.games.afrika.state import PublicState
from engine.games.afrika.units import Unit, UnitIds

MAX_MALTA_AIR = 4
"""In one turn. Meyer gives no yield for more."""

_TOO_LATE = "must be ordered before the turn's first overrun"


def set_up_forces(recorder: AfrikaRecorder) -> None:
    for side in Side:
        _deploy_units(recorder, side, _list_due_units(recorder.state, side, 0), "set-up")
        _deploy_leaders(recorder, side, 0)


def run_reinforcement_phase(recorder: AfrikaRecorder) -> None:
    state, side = recorder.state, recorder.state.active_side
    due_ids = _list_due_units(state, side, state.turn)
    if _holds_base(state, side):
        points = state.get_allowances(side).supply
        recorder.record_event(e.SupplyArrived(side, state.scenario.bases[side], points))
        _deploy_units(recorder, side, due_ids, "scheduled")
    else:
        recorder.record_event(e.BaseBlocked(side, due_ids))
    _deploy_leaders(recorder, side, state.turn)
    for leader_id in recorder.state.escorts:
        leader = state.scenario.leaders[leader_id]
        if leader.side is side and not has_left_game(state, leader_id):
            dice = recorder.roll_two_dice(f"leader/{leader_id}", state.turn)
            is_absent = sum(dice) <= leader.max_absence_roll
            recorder.record_event(e.LeaderRolled(leader_id, dice, is_absent))


def _holds_base(state: PublicState, side: Side) -> bool:
    return state.control[state.scenario.bases[side]] is side


def _list_due_units(state: PublicState, side: Side, turn: int) -> UnitIds:
    return tuple(
        unit.id
        for unit in state.scenario.units.values()
        if unit.side is side
        and unit.id not in state.steps
        and state.scenario.deployments[unit.id].turn <= turn
    )


def _deploy_units(
    recorder: AfrikaRecorder, side: Side, unit_ids: UnitIds, cause: e.ArrivalCause
) -> None:
    deployments = recorder.state.scenario.deployments
    for location in dict.fromkeys(deployments[unit].location for unit in unit_ids):
        steps = tuple(
            (it, deployments[it].steps) for it in unit_ids if deployments[it].location == location
        )
        recorder.record_event(e.Arrived(side, location, steps, cause))


def _deploy_leaders(recorder: AfrikaRecorder, side: Side, turn: int) -> None:
    """Assign each leader who is due, or who was left without a unit."""
    state = recorder.state
    for leader in state.scenario.leaders.values():
        deployment = state.scenario.deployments[leader.id]
        if leader.side is not side or deployment.turn > turn or state.escorts.get(leader.id):
            continue
        escort = find_nearest_escort(state, leader.id, deployment.location)
        if escort and not has_left_game(state, leader.id):
            recorder.record_event(e.LeaderAssigned(leader.id, escort, "arrived"))


def is_reinforcement_open(state: PublicState) -> bool:
    return state.phase is e.Phase.MOVEMENT and not state.phase_log.battles


def explain_no_replacement(state: PublicState, unit: Unit) -> str | None:
    """Return why `unit`, of the active side, cannot receive a step now, or None if it can."""
    if not is_reinforcement_open(state):
        return f"A replacement {_TOO_LATE}."
    if not state.turn_log.replacements:
        return "You have no replacement step left this turn."
    if state.steps.get(unit.id, unit.max_steps) == unit.max_steps:
        return f"{unit.name} has lost no step."
    if unit.id not in state.positions:
        if not unit.movement:
            return "A garrison cannot be rebuilt."
        return None if _holds_base(state, unit.side) else "The enemy holds your base."
    if unit.id in state.unsupplied_ids:
        return f"{unit.name} is out of supply."
    if unit.id in state.phase_log.origins:
        return f"{unit.name} has moved. Give it the step before it moves."
    if state.scenario.is_interactive:
        ports = [port for port in state.scenario.ports if state.control[port] is unit.side]
        if not any(
            state.positions[unit.id] in compute_supply_area(state, unit.side, source)
            for source in (*state.get_dumps(unit.side), *ports)
        ):
            return f"{unit.name} has no supply point or friendly port in range."
    return None


def list_replacement_options(state: PublicState) -> UnitIds:
    """Return the units that can receive a step now, including eliminated ones."""
    return tuple(
        unit.id
        for unit in state.scenario.units.values()
        if unit.side is state.active_side and explain_no_replacement(state, unit) is None
    )


def execute_replacement(recorder: AfrikaRecorder, order: Replace) -> None:
    state, side = recorder.state, recorder.state.active_side
    if error := explain_no_replacement(state, require_own_unit(state, side, order.unit)):
        raise IllegalOrderError(error)
    recorder.record_event(
        e.Replaced(side, order.unit)
        if order.unit in state.positions
        else e.Arrived(side, state.scenario.bases[side], ((order.unit, 1),), "rebuilt")
    )


def list_call_up_options(state: PublicState) -> UnitIds:
    """Return the reinforcements that may come now, early and one step down."""
    side, scenario = state.active_side, state.scenario
    if not (is_reinforcement_open(state) and _holds_base(state, side)):
        return ()
    waiting_ids = _list_due_units(state, side, scenario.max_last_turn)
    return tuple(unit for unit in waiting_ids if scenario.deployments[unit].may_come_early)


def execute_call_up(recorder: AfrikaRecorder, order: CallUp) -> None:
    state = recorder.state
    unit = require_own_unit(state, state.active_side, order.unit)
    if unit.id not in list_call_up_options(state):
        raise IllegalOrderError(
            f"{unit.name} cannot come early. Only some reinforcements can, and that {_TOO_LATE}."
        )
    location, _, steps, _ = state.scenario.deployments[unit.id]
    recorder.record_event(e.Arrived(unit.side, location, ((unit.id, steps - 1),), "early"))


def get_max_malta_air(state: PublicState) -> int:
    """Return how many air points can be sent against Malta now."""
    is_open = state.active_side is Side.AXIS and is_reinforcement_open(state)
    can_raid = state.scenario.has_malta and is_open and _holds_base(state, Side.AXIS)
    air = state.air[Side.AXIS]
    # Before the turn's first battle, only raids can have spent air points.
    spent_air = max(0, state.get_allowances(Side.AXIS).air - air)
    return min(air, MAX_MALTA_AIR - spent_air) if can_raid else 0


def execute_malta_raid(recorder: AfrikaRecorder, order: RaidMalta) -> None:
    state = recorder.state
    if not (max_air := get_max_malta_air(state)):
        raise IllegalOrderError(
            f"A raid needs the Malta option and Axis air, at most {MAX_MALTA_AIR} points a turn, "
            f"and {_TOO_LATE}."
        )
    if not 1 <= order.air <= max_air:
        raise IllegalOrderError(f"Send from 1 to {max_air} air points, not {order.air}.")
    points, remainder = divmod(order.air + state.has_half_point, 2)
    recorder.record_event(e.MaltaRaided(order.air, points, bool(remainder)))
