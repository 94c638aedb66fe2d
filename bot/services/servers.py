"""What happens to a server's matches and tournaments while the bot cannot reach the server."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress

from bot.services.damage.detection import DamagedMatchError
from bot.services.matches.clocks import pause_unreachable_match
from bot.services.matches.repository import MatchRepository
from bot.services.matches.unit_of_work import MatchUnitOfWork
from bot.services.tournaments.repository import (
    DamagedTournamentError,
    TournamentRepository,
    TournamentUnitOfWork,
)
from bot.store import hosting, matches, membership, tournaments

log = logging.getLogger(__name__)


class ServerAvailabilityService:
    def __init__(
        self, match_repository: MatchRepository, tournament_repository: TournamentRepository
    ) -> None:
        self._match_repository = match_repository
        self._database = match_repository.database
        self._tournament_repository = tournament_repository
        # Gateway events are handled in concurrent tasks, and must take effect in their order.
        self._lock = asyncio.Lock()

    async def list_active_servers(self, cached_ids: Sequence[int]) -> list[int]:
        """Return the stored servers and `cached_ids`, except known removals."""
        return await self._database.run_read(lambda tx: hosting.list_active_servers(tx, cached_ids))

    async def suspend_server(self, guild_id: int) -> None:
        """Stop every clock and deadline in `guild_id`, which has an outage."""
        async with self._lock:
            for id in await self._database.run_read(
                lambda tx: tournaments.list_running(tx, guild_id)
            ):
                with suppress(DamagedTournamentError):
                    async with self._tournament_repository.begin_unit_of_work(
                        id
                    ) as tournament_work:
                        if tournament_work.record.schedule.suspended_at is None:
                            tournament_work.update_schedule(
                                suspended_at=tournament_work.loaded_at.game_time
                            )
            for id in await self._database.run_read(lambda tx: matches.list_running(tx, guild_id)):
                with suppress(DamagedMatchError):
                    async with self._match_repository.begin_unit_of_work(id) as unit_of_work:
                        suspend_match(unit_of_work)

    async def resume_server(self, guild_id: int, name: str | None = None) -> None:
        """Resume the clocks in `guild_id`, which is available, and add back any outage's length."""
        async with self._lock:
            stored = await self._database.run_query(
                lambda tx: membership.find_membership(tx, guild_id)
            )
            if stored is None or stored.is_removed or stored.name != name:
                await self._database.run_write(
                    lambda tx: membership.mark_present(tx, guild_id, name)
                )
            if stored is None or stored.is_removed:
                log.info("Joined server %d", guild_id)
            await self._resume_all(guild_id)

    async def handle_removal(self, guild_id: int) -> None:
        """Pause the matches in `guild_id`, from which the bot has been removed."""
        async with self._lock:
            await self._resume_all(guild_id)
            for id in await self._database.run_read(lambda tx: matches.list_running(tx, guild_id)):
                with suppress(DamagedMatchError):
                    async with self._match_repository.begin_unit_of_work(id) as unit_of_work:
                        pause_unreachable_match(unit_of_work)
            # So that a restart does not pause again what the players have resumed.
            await self._database.run_write(lambda tx: membership.mark_removed(tx, guild_id))
            log.info("Left server %d", guild_id)

    async def _resume_all(self, guild_id: int) -> None:
        for id in await self._database.run_read(lambda tx: matches.list_suspended(tx, guild_id)):
            with suppress(DamagedMatchError):
                async with self._match_repository.begin_unit_of_work(id) as unit_of_work:
                    resume_match(unit_of_work)
        for id in await self._database.run_read(
            lambda tx: tournaments.list_suspended(tx, guild_id)
        ):
            with suppress(DamagedTournamentError):
                async with self._tournament_repository.begin_unit_of_work(id) as tournament_work:
                    _resume_tournament(tournament_work)


def suspend_match(unit_of_work: MatchUnitOfWork) -> None:
    if unit_of_work.record.finished or unit_of_work.metadata.suspended_at is not None:
        return
    unit_of_work.update_metadata(suspended_at=unit_of_work.now)
    for seat in range(len(unit_of_work.seats)):
        unit_of_work.schedule_timer_and_reminder(seat)


def resume_match(unit_of_work: MatchUnitOfWork) -> None:
    metadata = unit_of_work.metadata
    if metadata.suspended_at is None:
        return
    duration = unit_of_work.now - metadata.suspended_at
    unit_of_work.update_metadata(
        suspended_at=None,
        active_at=min(metadata.active_at + duration, unit_of_work.now),
        deadline=metadata.deadline and metadata.deadline + duration,
        reminder=metadata.reminder and metadata.reminder + duration,
        requests=tuple(
            request.with_changes(expires=request.expires + duration)
            for request in metadata.requests
        ),
    )
    for seat in range(len(unit_of_work.seats)):
        unit_of_work.schedule_timer_and_reminder(seat)


def _resume_tournament(unit_of_work: TournamentUnitOfWork) -> None:
    schedule, start_time = unit_of_work.record.schedule, unit_of_work.record.config.starts
    if schedule.suspended_at is None:
        return
    duration = unit_of_work.loaded_at.game_time - schedule.suspended_at
    next_batch = schedule.next_batch
    if start_time and schedule.check_in_open and not schedule.round:
        # Nobody could check in, so the start moves too.
        next_batch = max(
            next_batch,
            start_time - unit_of_work.loaded_at.wall_time + unit_of_work.loaded_at.game_time,
        )
    unit_of_work.update_schedule(
        suspended_at=None,
        last_day=schedule.last_day + duration,
        next_batch=next_batch + duration,
        break_end=schedule.break_end and schedule.break_end + duration,
    )
