"""Enforces a tournament's entry restrictions, and fills its free seats from the waiting list."""

from collections.abc import Collection, Sequence
from itertools import batched

from bot.models.match_metadata import TournamentNotification, TournamentNotificationType
from bot.services.errors import MissingRoleError
from bot.services.tournaments import edits
from bot.services.tournaments.repository import TournamentUnitOfWork
from bot.services.tournaments.starting import (
    MAX_PINGS_PER_POST,
    announce_absentees,
    read_displayed_ratings,
)
from bot.store import users
from bot.store.database import Database
from engine.competition import tournament as rules
from engine.competition.tournament import admission
from engine.core.errors import AuthorizationError


def require_eligible(
    unit_of_work: TournamentUnitOfWork, player: int, rating: int, role_ids: Collection[int]
) -> None:
    """Raise an `AuthorizationError` that names the first restriction that `player` fails."""
    state = unit_of_work.state
    if player in state.invited or player in state.entrants:
        return
    restrictions = unit_of_work.record.config.restrictions
    if restrictions.invitation_only:
        reason = "is by invitation only"
    elif restrictions.role_id is not None and restrictions.role_id not in role_ids:
        raise MissingRoleError(restrictions.role_id)
    elif (minimum := restrictions.min_rating) is not None and rating < minimum:
        reason = f"needs a rating of at least {minimum}, and yours is {rating}"
    elif (maximum := restrictions.max_rating) is not None and rating > maximum:
        reason = f"needs a rating of at most {maximum}, and yours is {rating}"
    else:
        return
    raise AuthorizationError(f"This tournament {reason}. Its organiser can invite you.")


async def update_waiting_list(unit_of_work: TournamentUnitOfWork, database: Database) -> None:
    """Fill each free seat in order, or close the list if entries have closed."""
    if not (waiting := unit_of_work.state.waiting):
        return
    users_by_id = await database.run_read(lambda tx: users.get_users(tx, waiting))
    erased = [player for player in waiting if users_by_id[player].is_forgotten]
    unit_of_work.apply_transition(admission.unlist_players(unit_of_work.state, erased))
    if rules.is_accepting_entries(unit_of_work.state):
        await _promote_players(
            unit_of_work, database, admission.list_promotions(unit_of_work.state)
        )
    else:
        _dismiss_players(unit_of_work, list(unit_of_work.state.waiting))


async def prepare_start(unit_of_work: TournamentUnitOfWork, database: Database) -> None:
    """Announce any last edit, and give waiting players the unclaimed and unconfirmed seats."""
    edits.announce_edits(unit_of_work)
    unit_of_work.apply_transition(admission.release_reserved_seats(unit_of_work.state))
    if unit_of_work.state.rules.check_in:
        unconfirmed = [
            player for player, checked_in in unit_of_work.state.waiting.items() if not checked_in
        ]
        _dismiss_players(unit_of_work, unconfirmed)
    await update_waiting_list(unit_of_work, database)
    entrants = rules.list_entrants(unit_of_work.state)
    promoted = admission.list_check_in_promotions(unit_of_work.state)
    await _promote_players(unit_of_work, database, promoted)
    announce_absentees(unit_of_work, entrants)


async def _promote_players(
    unit_of_work: TournamentUnitOfWork, database: Database, players: Sequence[int]
) -> None:
    if players:
        ratings = await read_displayed_ratings(database, unit_of_work, players)
        unit_of_work.apply_transition(admission.promote_players(unit_of_work.state, ratings))
        notify_players(unit_of_work, TournamentNotificationType.PROMOTED, players)


def _dismiss_players(unit_of_work: TournamentUnitOfWork, players: Sequence[int]) -> None:
    unit_of_work.apply_transition(admission.unlist_players(unit_of_work.state, players))
    if unit_of_work.state.phase is not rules.TournamentPhase.CANCELLED:
        notify_players(unit_of_work, TournamentNotificationType.LIST_CLOSED, players)


def notify_players(
    unit_of_work: TournamentUnitOfWork,
    notification_type: TournamentNotificationType,
    players: Sequence[int],
    by: int | None = None,
) -> None:
    """Queue posts that ping `players`."""
    unit_of_work.notifications += [
        TournamentNotification(notification_type=notification_type, by=by, players=batch)
        for batch in batched(players, MAX_PINGS_PER_POST, strict=False)
    ]
