"""Stores a new match with its opening, and limits the matches that one user has running."""

from collections.abc import Callable, Sequence

from bot.models.log_entry import EntrySource
from bot.models.match_config import MatchChannel, MatchConfig
from bot.models.match_metadata import Notification, NotificationType
from bot.models.user import User
from bot.services.matches.match import LogEntry
from bot.services.matches.repository import MatchRepository
from bot.services.matches.transitions import EndReason, apply_entry, terminate_match
from bot.services.matches.unit_of_work import MatchUnitOfWork
from bot.store import matches, users
from bot.store.transaction import Transaction
from engine.core.errors import InvalidStateError, RateLimitError

MAX_RUNNING_MATCHES = 25


async def start_match(
    tx: Transaction,
    repository: MatchRepository,
    config: MatchConfig,
    pack_id: int,
    seed: bytes,
    match_channel: MatchChannel,
    players: Sequence[User],
    prepare: Callable[[MatchUnitOfWork], None] | None = None,
) -> int:
    game = repository.catalogue.games[config.game]
    match_id = await matches.add_match(
        tx, config, pack_id, game.rules_version, seed, match_channel, players
    )
    unit_of_work = MatchUnitOfWork(await repository.read_match(tx, match_id))
    if prepare:
        prepare(unit_of_work)
    events, state = game.start_game(
        unit_of_work.match.history.state, unit_of_work.match.random_source
    )
    apply_entry(unit_of_work, LogEntry(None, EntrySource.UMPIRE, (), events), state)
    remaining_seats = [
        seat for seat, record in enumerate(unit_of_work.seats) if not record.user.is_forgotten
    ]
    if len(remaining_seats) < len(unit_of_work.seats):
        # A tournament pairs its players before the transaction that opens their match.
        terminate_match(
            unit_of_work, remaining_seats[0] if remaining_seats else None, EndReason.DROPPED
        )
    for seat, record in enumerate(unit_of_work.seats):
        # In a casual match both players have just interacted with the bot. In a tournament neither
        # has.
        if config.tournament and record.awaiting is None and not unit_of_work.record.finished:
            unit_of_work.notify_seat(seat, Notification(notification_type=NotificationType.PAIRED))
    await unit_of_work.save_changes(tx)
    return match_id


async def require_match_capacity(tx: Transaction, user: User, subject: str) -> User:
    """Return `user`, or raise a `UserError` if they cannot join another match."""
    if user.computer:
        return user
    # `user` may have been read before an erasure.
    if user.discord_id is None or (await users.get_user(tx, user.id)).is_forgotten:
        raise InvalidStateError(users.FORGOTTEN_MESSAGE)
    if len(await matches.list_by_player(tx, user.id, finished=False)) >= MAX_RUNNING_MATCHES:
        raise RateLimitError(
            f"{subject} {MAX_RUNNING_MATCHES} matches running, which is the limit. One must end "
            "first."
        )
    return user
