"""Ending a tournament game at its deadline, and the reminders that precede it."""

from bot.models.match_metadata import Notification, NotificationType
from bot.services.matches.transitions import EndReason, terminate_match
from bot.services.matches.unit_of_work import MatchUnitOfWork
from bot.store import tournaments
from bot.store.transaction import Transaction
from engine.core.game import Seat


async def load_attendance(tx: Transaction, unit_of_work: MatchUnitOfWork) -> None:
    """Confirm the attendance of each player who attended their pairing's other game."""
    for seat, record in enumerate(unit_of_work.seats):
        if record.clock.unconfirmed and await tournaments.has_attended_pairing(
            tx, unit_of_work.record.id, record.user.id
        ):
            unit_of_work.confirm_attendance(seat)


def enforce_deadline(unit_of_work: MatchUnitOfWork) -> bool:
    """End the game if a clock or the round has run out, and return whether it did."""
    round_end = unit_of_work.metadata.round_timer.deadline
    until = unit_of_work.now if round_end is None else min(unit_of_work.now, round_end)
    seats_in_time = [
        seat
        for seat, record in enumerate(unit_of_work.seats)
        if not record.clock.timer.is_expired(until)
    ]
    if len(seats_in_time) < len(unit_of_work.seats):
        _award_game(unit_of_work, seats_in_time[0] if seats_in_time else None, EndReason.TIME)
    elif until == round_end:
        slower_seat = unit_of_work.match.get_slower_seat(until)
        _award_game(
            unit_of_work, None if slower_seat is None else 1 - slower_seat, EndReason.ROUND_ENDED
        )
    return unit_of_work.record.finished


def _award_game(unit_of_work: MatchUnitOfWork, winner: Seat | None, ending: EndReason) -> None:
    if winner is not None and unit_of_work.seats[winner].clock.unconfirmed:
        winner, ending = None, EndReason.NO_SHOW
    terminate_match(unit_of_work, winner, ending)


def send_round_reminders(unit_of_work: MatchUnitOfWork) -> None:
    """Remind both players, because the one who is not awaited can lose on time used."""
    for seat, record in enumerate(unit_of_work.seats):
        if (due := record.clock.round_reminder) is not None and unit_of_work.now >= due:
            unit_of_work.update_clock(seat, round_reminder=None, round_reminded=True)
            unit_of_work.notify_seat(
                seat, Notification(notification_type=NotificationType.ROUND_ENDING, seat=seat)
            )


def send_attendance_reminders(unit_of_work: MatchUnitOfWork) -> None:
    for seat, record in enumerate(unit_of_work.seats):
        if record.clock.unconfirmed and record.awaiting is None:
            unit_of_work.notify_seat(
                seat, Notification(notification_type=NotificationType.UNCONFIRMED, seat=seat)
            )
