"""Restores a backup, and carries over the erasures and endings that happened since."""

from dataclasses import dataclass, field
from functools import partial, reduce
from pathlib import Path

from bot.models.errors import StoreError
from bot.services.catalogue import Catalogue
from bot.services.clock import SystemClock
from bot.services.matches.repository import MatchRepository
from bot.services.matches.transitions import EndReason, resign_seat, terminate_match
from bot.services.matches.unit_of_work import MatchUnitOfWork
from bot.services.uptime import UptimeClock
from bot.store import carry_over, damage, erasure, files, invitations, results, tournaments, users
from bot.store.database import open_database
from bot.store.transaction import Transaction
from engine.competition import ratings
from engine.competition import tournament as rules
from engine.competition.tournament.events import Cancelled
from engine.core.game import DRAW


@dataclass
class RestoreReport:
    replaced_path: Path | None = None
    skip_reason: str | None = None
    """Why nothing was carried over from the replaced database."""
    erasure_count: int = 0
    ambiguous_erasure_count: int = 0
    """Erasures not applied, because the user's id belongs to another user in the backup."""
    copied_match_ids: list[int] = field(default_factory=list)
    cancelled_match_ids: list[int] = field(default_factory=list)
    """Matches that had ended, but whose final log could not be copied."""
    copied_tournament_ids: list[int] = field(default_factory=list)
    cancelled_tournament_ids: list[int] = field(default_factory=list)
    """Tournaments that had ended, but whose final log could not be copied."""


async def restore_backup(backup: Path, database_path: Path, catalogue: Catalogue) -> RestoreReport:
    """Replace `database_path` with `backup`. If this raises, the database is unchanged."""
    report = RestoreReport()
    with files.stage_backup(backup, database_path) as staged_path:
        async with open_database(staged_path) as staged:
            repository = MatchRepository(staged, catalogue, UptimeClock(staged, SystemClock()))
            await repository.uptime.load_heartbeat()
            report.skip_reason = await _carry_over_changes(
                repository, database_path, backup, report
            )
            # An earlier restore of an older backup may have dropped what this backup needs.
            for path in files.list_replaced(database_path):
                await _carry_over_changes(repository, path, backup, report)
            await _resign_forgotten_seats(repository)
            await staged.run_write(erasure.clear_dm_channels)
            await staged.run_write(tournaments.mark_all_due)
            if not await staged.purge_erased_data(erasure.IDENTIFYING_TABLES):
                raise StoreError(f"Cannot checkpoint {staged_path}. Check the free disk space.")
        report.replaced_path = files.replace_database(database_path, staged_path)
    return report


async def _carry_over_changes(
    repository: MatchRepository, source_path: Path, backup: Path, report: RestoreReport
) -> str | None:
    """Apply the erasures and endings in `source_path`, or return why that is impossible."""
    database = repository.database
    try:
        async with (
            files.open_snapshot(source_path, allow_newer=True) as source,
            files.open_snapshot(backup) as original,
        ):
            if not await carry_over.have_common_history(source, original):
                return f"{source_path} is unrelated to the backup."
            differences = await database.run_read(partial(carry_over.find_differences, source))
    except StoreError as error:
        return str(error)

    user_ids = [id for id in differences.forgotten_ids if id < differences.first_conflicting_id]
    report.erasure_count += len(user_ids)
    report.ambiguous_erasure_count += len(differences.forgotten_ids) - len(user_ids)
    await database.run_write(partial(_erase_users, user_ids))
    for match_id in differences.ended_match_ids:
        copy = partial(
            _copy_ending, repository, source_path, differences.first_conflicting_id, match_id
        )
        try:
            await database.run_write(copy)
            report.copied_match_ids.append(match_id)
        except Exception:
            # Whatever is wrong with the final log, the seed is public, so play must not resume.
            await _cancel_match(repository, match_id)
            report.cancelled_match_ids.append(match_id)
    for id in differences.ended_tournament_ids:
        copy = partial(
            _copy_tournament, repository, source_path, differences.first_conflicting_id, id
        )
        try:
            await database.run_write(copy)
            report.copied_tournament_ids.append(id)
        except Exception:
            await database.run_write(
                partial(_cancel_tournament, id, repository.uptime.read_time().wall_time)
            )
            report.cancelled_tournament_ids.append(id)
    return None


async def _copy_tournament(
    repository: MatchRepository,
    source_path: Path,
    first_conflicting_id: float,
    id: int,
    tx: Transaction,
) -> None:
    async with files.open_snapshot(source_path, allow_newer=True) as source:
        for match_id in await carry_over.list_missing_games(source, tx, id):
            await _copy_ending(repository, source_path, first_conflicting_id, match_id, tx)
        await carry_over.copy_tournament(source, tx, id, first_conflicting_id)
    record = await tournaments.get_tournament(tx, id)
    assert record is not None
    events = (
        event
        for row in await tournaments.read_log(tx, id, 0)
        for event in rules.EVENTS.decode_items(row)
    )
    state = reduce(rules.apply_event, events, rules.create_tournament(record.config.rules))
    if state.phase not in (rules.TournamentPhase.FINISHED, rules.TournamentPhase.CANCELLED):
        raise StoreError(f"The log of tournament {id} has no ending.")


async def _cancel_tournament(id: int, timestamp: int, tx: Transaction) -> None:
    sequence = len(await tournaments.read_log(tx, id, 0))
    await tournaments.append_log_entry(
        tx, id, sequence, rules.EVENTS.encode_items([Cancelled()]), timestamp
    )
    await carry_over.mark_tournament_over(tx, id)


async def _erase_users(user_ids: list[int], tx: Transaction) -> None:
    for user_id in user_ids:
        await invitations.withdraw_all(tx, user_id)
        await users.erase_user(tx, user_id)


async def _copy_ending(
    repository: MatchRepository,
    source_path: Path,
    first_conflicting_id: float,
    match_id: int,
    tx: Transaction,
) -> None:
    async with files.open_snapshot(source_path, allow_newer=True) as source:
        if await carry_over.get_max_user_id(source, match_id) >= first_conflicting_id:
            raise StoreError(f"A user id in match {match_id} differs between the databases.")
        await carry_over.copy_match(source, tx, match_id)
        stored_result = await results.find_result(source, match_id)
    if match_id not in await damage.list_damaged(tx):
        await repository.read_match(
            tx, match_id
        )  # Raises if the copied log is unreadable or has no result.
    if stored_result is None:
        return
    ladder, result = stored_result
    await results.upsert_result(tx, ladder, result)
    if result.rated:
        # The source's ratings also count matches that began after the backup, so recompute them.
        user_ids = result.winner, result.loser
        before = [await results.get_rating(tx, ladder, user_id) for user_id in user_ids]
        await results.save_prior_ratings(tx, match_id, *before)
        after = ratings.update_ratings(*before, drawn=result.level == DRAW)
        await results.save_ratings(tx, ladder, dict(zip(user_ids, after, strict=True)))


async def _cancel_match(repository: MatchRepository, match_id: int) -> None:
    try:
        async with repository.begin_unit_of_work(match_id) as unit_of_work:
            terminate_match(unit_of_work, None, EndReason.CANCELLED)
    except Exception:
        await repository.database.run_write(lambda tx: carry_over.mark_finished(tx, match_id))


async def _resign_forgotten_seats(repository: MatchRepository) -> None:
    for match_id, seat in await repository.database.run_read(carry_over.list_forgotten_seats):
        try:
            unit_of_work = MatchUnitOfWork(await repository.load_match(match_id))
        except Exception:
            continue  # A damaged match cannot be played, and must not prevent the restore.
        if not unit_of_work.record.finished:
            resign_seat(unit_of_work, seat)
            await repository.database.run_write(unit_of_work.save_changes)
