"""Changes a seat's draft, and tracks which of its orders came from a staff plan."""

from collections.abc import Sequence
from typing import Any

from bot.services.matches.match import Match
from bot.services.matches.unit_of_work import MatchUnitOfWork
from engine.core.errors import InvalidStateError, UserError
from engine.core.game import Seat


class StaleRevisionError(InvalidStateError):
    """The order was made for a position that has since changed."""

    def __init__(self) -> None:
        super().__init__("That panel was out of date, so nothing was done. This one is current.")


def require_seat_at_revision(match: Match, user_id: int, revision: int) -> Seat:
    seat = match.find_seat(user_id)
    if seat is not None and revision != match.get_revision(seat):
        raise StaleRevisionError
    return match.require_active_seat(user_id)


def replace_draft(
    unit_of_work: MatchUnitOfWork,
    seat: Seat,
    orders: Sequence[Any],
    planned_orders: Sequence[Any] = (),
) -> None:
    """Store `orders` as the draft. `planned_orders` are those that a staff plan has just added."""
    match = unit_of_work.match
    kept_orders = [order for order in match.get_planned_orders(seat) if order in orders]
    unit_of_work.update_seat(
        seat,
        draft=match.game.orders.encode_items(orders),
        staff_plan=match.game.orders.encode_items([*kept_orders, *planned_orders]),
        revision=unit_of_work.seats[seat].revision + 1,
    )
    unit_of_work.confirm_attendance(seat)


def remove_orders(unit_of_work: MatchUnitOfWork, seat: Seat, orders: Sequence[Any]) -> list[Any]:
    """Remove `orders` from the draft, with any order that is illegal without them.

    Return the events that those dependent orders had caused.
    """
    match = unit_of_work.match
    match.mode.check_undo_allowed()
    draft = match.get_draft(seat)
    if not any(order in draft for order in orders):
        raise InvalidStateError("There is nothing to undo. Only unsent moves can be taken back.")
    kept_orders: list[Any] = []
    lost_events: list[Any] = []
    old_state = new_state = match.history.state
    for order in draft:
        events, old_state = match.game.execute_order(old_state, seat, order, match.random_source)
        if order not in orders:
            try:
                _, new_state = match.game.execute_order(new_state, seat, order, match.random_source)
                kept_orders.append(order)
            except UserError:
                lost_events += events
    replace_draft(unit_of_work, seat, kept_orders)
    return lost_events
