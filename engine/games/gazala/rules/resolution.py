"""Executes all of a turn's orders simultaneously (rules C.2 and D.3)."""

from collections.abc import Collection, Mapping, Sequence

from engine.core.game import Seat
from engine.games.gazala import events as e
from engine.games.gazala.event_recorder import GazalaRecorder
from engine.games.gazala.forces import MarchPlan, Side
from engine.games.gazala.rules import aftermath, briefing, movement, supply
from engine.games.gazala.state import AttritionRoll, Movement, Position, PublicState, TurnRecord
from engine.games.gazala.zones import Route, RouteKind


def resolve_turn(recorder: GazalaRecorder, missing_seats: Sequence[Seat]) -> None:
    turn_start_state = recorder.public_state
    # Sorted by seat, so that the result does not reveal when orders were sent or changed.
    plans = {seat: plan for seat, plan in sorted(recorder.state.orders.items()) if plan.to}
    axis_plans = _filter_unblocked_plans(turn_start_state, Side.AXIS, plans, intercepted_seats=())
    reversed_axis_plans = {MarchPlan(plan.to, plan.start) for plan in axis_plans.values()}
    allied_plans = _filter_unblocked_plans(
        turn_start_state, Side.ALLIED, plans, intercepted_seats=()
    )
    intercepted_seats = [seat for seat, plan in allied_plans.items() if plan in reversed_axis_plans]
    active_plans = {
        **axis_plans,
        **_filter_unblocked_plans(turn_start_state, Side.ALLIED, allied_plans, intercepted_seats),
    }
    axis_zones = {
        active_plans[seat].to if seat in active_plans else turn_start_state.get_force(seat).at
        for seat in turn_start_state.list_players(Side.AXIS)
    }
    movements = tuple(
        _resolve_march(
            recorder, seat, plan, seat not in active_plans, seat in intercepted_seats, axis_zones
        )
        for seat, plan in plans.items()
    )
    contact_position = _apply_movements(turn_start_state, movements)
    recorder.record_event(
        e.Resolved(
            TurnRecord(turn_start_state.turn, movements, tuple(missing_seats), contact_position)
        )
    )
    briefing.create_battles(recorder, turn_start_state)
    aftermath.end_turn_if_settled(recorder)


def _filter_unblocked_plans(
    public_state: PublicState,
    side: Side,
    plans: Mapping[Seat, MarchPlan],
    intercepted_seats: Collection[Seat],
) -> dict[Seat, MarchPlan]:
    """Return the `plans` of `side` that no teammate blocks. A blocked force can block others."""
    players = public_state.list_players(side)
    active_plans = {seat: plan for seat, plan in plans.items() if seat in players}
    while True:
        holding_zones = {
            public_state.get_force(seat).at for seat in players if seat not in active_plans
        }
        intercepted_zones = {
            active_plans[seat].start for seat in intercepted_seats if seat in active_plans
        }
        blocked_seats = [
            seat
            for seat, plan in active_plans.items()
            if plan.start in holding_zones
            or (seat not in intercepted_seats and plan.to in holding_zones | intercepted_zones)
        ]
        if not blocked_seats:
            return active_plans
        active_plans = {
            seat: plan for seat, plan in active_plans.items() if seat not in blocked_seats
        }


def _resolve_march(
    recorder: GazalaRecorder,
    seat: Seat,
    plan: MarchPlan,
    is_blocked: bool,
    is_intercepted: bool,
    axis_zones: Collection[str | None],
) -> Movement:
    public_state = recorder.public_state
    side, current_zone = public_state.participants[seat].side, public_state.get_force(seat).at
    assert side and plan.start and plan.to  # noqa: PT018
    if is_blocked:
        return Movement(seat, side, current_zone, plan, current_zone, blocked=True)
    route = movement.find_route(public_state, plan.start, plan.to)
    if is_intercepted or route is None:
        return Movement(seat, side, current_zone, plan, plan.start, met=is_intercepted)
    modifier = 0 if plan.start in supply.find_supplied_zones(public_state, side) else -1
    enters_enemy_zone = public_state.position.held[plan.to] is not side
    return Movement(
        seat,
        side,
        current_zone,
        plan,
        plan.to,
        rolls=_roll_attrition(recorder, seat, route, modifier),
        breach=route.key if side is Side.AXIS and supply.is_mined(public_state, route) else None,
        took=enters_enemy_zone and side is Side.ALLIED and plan.to not in axis_zones,
    )


def _roll_attrition(
    recorder: GazalaRecorder, seat: Seat, route: Route, modifier: int
) -> tuple[AttritionRoll, ...]:
    tables, rolls = recorder.public_state.pack.attrition, []
    hazards = [False] * (route.kind is RouteKind.TRACK) + [True] * route.minefields
    for counter, is_minefield in enumerate(hazards):
        losses = tables.minefield if is_minefield else tables.track
        die = recorder.roll_die(f"attrition/{seat}", counter)
        modified_roll = max(1, die + modifier)
        loss = losses[modified_roll - 1] if modified_roll <= len(losses) else None
        rolls.append(AttritionRoll(is_minefield, die, modifier, loss))
    return tuple(rolls)


def _apply_movements(public_state: PublicState, movements: Sequence[Movement]) -> Position:
    forces, holders = dict(public_state.position.forces), dict(public_state.position.held)
    for move in movements:
        force = public_state.get_force(move.seat)
        losses = (*force.losses, *(roll.loss for roll in move.rolls if roll.loss))
        forces[move.seat] = force._replace(at=move.to, losses=losses)
        if move.took and move.to:
            holders[move.to] = move.side
    breaches = dict.fromkeys(move.breach for move in movements if move.breach)
    return Position(forces, holders, (*public_state.position.breached, *breaches))
