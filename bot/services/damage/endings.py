"""Ends a damaged match without loading it."""

from bot.models.match_metadata import NotificationType, ResultCorrection
from bot.models.match_record import MatchRecord
from bot.models.result import Ladder, MatchResult
from bot.services import ratings
from bot.services.damage.detection import queue_notifications
from bot.services.errors import CannotResignError
from bot.services.matches import lifecycle_log
from bot.services.matches.modes.selection import select_mode
from bot.services.matches.repository import MatchRepository
from bot.services.matches.transitions import EndReason
from bot.store import damage, results, tournaments
from bot.store.transaction import Transaction
from engine.core.game import Seat


def find_seat(record: MatchRecord, user_id: int) -> Seat | None:
    seats = enumerate(record.seats)
    return next(
        (index for index, seat in seats if seat.user.id == user_id and not seat.user.is_forgotten),
        None,
    )


def _is_two_player(repository: MatchRepository, record: MatchRecord) -> bool:
    game = repository.catalogue.games.get(record.config.game)
    if len(record.seats) != 2:
        return False
    if game is None:
        # The mode is unknown, but a campaign is never in a tournament or a DM.
        return bool(record.config.tournament) or record.match_channel.is_dm
    return select_mode(game, record.config.options).find_opponent_seat(0) is not None


def _has_two_humans(repository: MatchRepository, record: MatchRecord) -> bool:
    person_ids = {seat.user.id for seat in record.seats if not seat.user.computer}
    return len(person_ids) == 2 and _is_two_player(repository, record)


async def is_result_rated(
    tx: Transaction, repository: MatchRepository, record: MatchRecord
) -> bool:
    """Apply an intact match's conditions, so that damage does not avoid a rated loss."""
    return (
        bool(record.config.game)
        and record.config.rated
        and not record.metadata.unrated
        and _has_two_humans(repository, record)
        and await damage.has_orders_from_both_seats(tx, record.id)
    )


async def is_resignation_rated(repository: MatchRepository, record: MatchRecord) -> bool:
    return await repository.database.run_read(lambda tx: is_result_rated(tx, repository, record))


async def store_ending(
    tx: Transaction, repository: MatchRepository, match_id: int, correction: ResultCorrection
) -> None:
    """Store `correction` as the match's result. A replaced result keeps its `rated` flag."""
    record, wall_time = (
        await damage.read_partial_record(tx, match_id),
        repository.uptime.read_time().wall_time,
    )
    assert record is not None
    await damage.mark_finished(
        tx, match_id, record.metadata.with_changes(correction=correction, requests=())
    )
    if not record.finished:
        lifecycle_log.log_end(tx, match_id, "damaged")
    await queue_notifications(tx, record, NotificationType.DAMAGED_ENDED, wall_time)
    if record.config.tournament:
        await tournaments.mark_due(tx, record.config.tournament)
    if not _has_two_humans(repository, record):
        return
    person_ids = [seat.user.id for seat in record.seats]
    winner, loser = person_ids[::-1] if correction.winner else person_ids
    ladder = Ladder(record.match_channel.guild_id, record.config.game)
    is_rated = await is_result_rated(tx, repository, record)
    result = MatchResult(
        match_id, wall_time, winner, loser, None, None, correction.ending, rated=is_rated
    )
    if stored := await results.find_result(tx, match_id):
        ladder, old = stored
        sides = {old.winner: old.winner_side, old.loser: old.loser_side}
        result = result._replace(
            winner_side=sides.get(winner), loser_side=sides.get(loser), rated=old.rated
        )
    if ladder.game:
        await ratings.replace_result(tx, ladder, result, is_void=correction.winner is None)


async def end_damaged_match(
    repository: MatchRepository, match_id: int, correction: ResultCorrection
) -> bool:
    """End the match if it is still running, and return whether it was."""

    async def end_if_running(tx: Transaction) -> bool:
        record = await damage.read_partial_record(tx, match_id)
        if record is None or record.finished:
            return False
        await store_ending(tx, repository, match_id, correction)
        return True

    was_running = await repository.database.run_write(end_if_running)
    repository.notify_listeners(match_id)
    return was_running


def can_resign(repository: MatchRepository, record: MatchRecord, user_id: int) -> bool:
    """One member of a team cannot end a campaign, and leaving one needs its log."""
    is_seated = find_seat(record, user_id) is not None
    return is_seated and not record.finished and _is_two_player(repository, record)


async def resign_damaged_match(
    repository: MatchRepository, record: MatchRecord, user_id: int
) -> bool:
    """Resign for `user_id`, and return whether the match was still running."""
    seat = find_seat(record, user_id)
    if seat is None or not can_resign(repository, record, user_id):
        raise CannotResignError(f"You cannot resign match {record.id}.")
    correction = ResultCorrection(winner=1 - seat, ending=EndReason.RESIGNATION.value)
    return await end_damaged_match(repository, record.id, correction)
