"""Secret orders (rule C.1): drafting, sending and the deadline."""

from engine.core.errors import IllegalOrderError, InvalidInputError
from engine.core.game import Seat
from engine.core.text import join_words
from engine.games.gazala import events as e
from engine.games.gazala import orders as o
from engine.games.gazala.event_recorder import GazalaRecorder
from engine.games.gazala.forces import HOLD_PLAN, MarchPlan, Side
from engine.games.gazala.rules import movement, resolution
from engine.games.gazala.state import PublicState
from engine.games.gazala.views import View, get_view


def list_pending_seats(public_state: PublicState) -> list[Seat]:
    """Return the seats that must give orders this turn and have not sent any."""
    sides = [side for side in Side if not movement.is_fixed(public_state, side)]
    return sorted(
        seat
        for side in sides
        for seat in public_state.list_commanders(side)
        if seat not in public_state.sent_seats
    )


def draft_march(recorder: GazalaRecorder, seat: Seat, order: o.March) -> None:
    view, zone_map = get_view(recorder.state, seat), recorder.public_state.map
    start = None if order.start is None else zone_map.resolve_zone(order.start)
    recorder.record_event(
        e.Drafted(seat, _validate_march(view, seat, start, zone_map.resolve_zone(order.to)))
    )


def draft_hold(recorder: GazalaRecorder, seat: Seat, order: o.Hold) -> None:
    recorder.record_event(e.Drafted(seat, HOLD_PLAN))


def send_draft(recorder: GazalaRecorder, seat: Seat, order: o.Send) -> None:
    view = get_view(recorder.state, seat)
    assert view.side is not None
    if view.draft is None and seat in view.orders:
        raise IllegalOrderError(
            "Your orders are already sent. To change them, choose a march or hold first."
        )
    plan = view.draft or HOLD_PLAN
    if plan.start and plan.to:
        _validate_march(view, seat, plan.start, plan.to)
        if error := movement.get_march_error(view, seat, plan.start, plan.to):
            raise IllegalOrderError(f"{error} {_format_march_hint(view, plan.start, plan.to)}")
    recorder.record_event(e.Ordered(seat, view.side, plan))
    if seat not in recorder.public_state.sent_seats:
        recorder.record_event(e.Readied(seat))
    resolve_if_all_sent(recorder)


def resolve_at_deadline(recorder: GazalaRecorder, seat: Seat, order: o.TimeUp) -> None:
    resolution.resolve_turn(recorder, list_pending_seats(recorder.public_state))


def resolve_if_all_sent(recorder: GazalaRecorder) -> None:
    if not list_pending_seats(recorder.public_state):
        resolution.resolve_turn(recorder, [])


def _validate_march(view: View, seat: Seat, start: str | None, destination: str) -> MarchPlan:
    """Return the plan for a march to `destination`, or raise a `UserError`.

    Teammates' orders are checked only on sending, so that they never invalidate a stored draft.
    """
    public_state, get_zone_name, view_without_orders = (
        view.public_state,
        view.public_state.map.get_zone_name,
        view._replace(orders={}),
    )
    start_zones = movement.list_start_zones(public_state, seat)
    if start is not None and start not in start_zones:
        choices = join_words(map(get_zone_name, start_zones), "or")
        hint = f"It can start from {choices}." if start_zones else "It can only hold."
        raise IllegalOrderError(f"Your force cannot start from {get_zone_name(start)}. {hint}")
    candidate_starts = [zone for zone in start_zones if start in (None, zone)]
    adjacent_starts = [
        zone
        for zone in candidate_starts
        if zone == destination or destination in public_state.map.exits[zone]
    ]
    legal_starts = [
        zone
        for zone in adjacent_starts
        if not movement.get_march_error(view_without_orders, seat, zone, destination)
    ]
    current_zone = public_state.get_force(seat).at
    if legal_starts and not (start is None and destination == current_zone):
        if current_zone in legal_starts or destination in legal_starts or len(legal_starts) == 1:
            return MarchPlan(
                current_zone
                if current_zone in legal_starts
                else destination
                if destination in legal_starts
                else legal_starts[0],
                destination,
            )
        raise InvalidInputError(
            f"Say where the march starts: {join_words(map(get_zone_name, legal_starts), 'or')}."
        )
    errors = (
        movement.get_march_error(view_without_orders, seat, zone, destination)
        for zone in adjacent_starts or candidate_starts
    )
    error = next(errors, None) or "Your force has nowhere to start from."
    raise IllegalOrderError(f"{error} {_format_march_hint(view, start, destination)}")


def _format_march_hint(view: View, start: str | None, destination: str) -> str:
    """Return a hint naming other starts for `destination`, or else the marches from `start`."""
    get_zone_name, options = view.public_state.map.get_zone_name, movement.list_march_options(view)
    alternative_starts = [
        get_zone_name(option.start) for option in options if option.destination == destination
    ]
    if alternative_starts and start not in (None, destination):
        return (
            f"To get to {get_zone_name(destination)}, start from "
            f"{join_words(alternative_starts, 'or')}."
        )
    reachable_names = dict.fromkeys(
        get_zone_name(march.destination)
        for march in options
        if start in (None, march.start) and march.destination != destination
    )
    if reachable_names:
        return f"You can hold, or go to {join_words(reachable_names, 'or')}."
    if start_names := dict.fromkeys(get_zone_name(option.start) for option in options):
        return f"You can hold, or start from {join_words(start_names, 'or')}."
    return "You can only hold."
