"""Loads and stores tournaments. A tournament's only secret is the seed of its random draws."""

import asyncio
import logging
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from copy import replace
from functools import reduce
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from cachetools import LRUCache

from bot.models.admission import PostLocation
from bot.models.entity_ref import EntityRef
from bot.models.match_metadata import Notification, NotificationType, TournamentNotification
from bot.models.outbox_message import MessageKind, OutboxMessage
from bot.models.tournament import TournamentConfig, TournamentRecord
from bot.models.user import User
from bot.services.catalogue import parse_pack
from bot.services.matches.repository import MatchRepository
from bot.services.tournaments import deadlines
from bot.services.uptime import ClockReading
from bot.store import entrants, outbox, packs, tournaments, users
from bot.store.errors import is_transient
from bot.store.names import read_labels
from bot.store.transaction import Operation, Transaction
from engine.competition import tournament as rules
from engine.competition.tournament import Tournament, TournamentPhase
from engine.core.errors import InvalidInputError, InvalidStateError
from engine.core.features import HasTurnLimit

TOURNAMENT_CACHE_SIZE = 50

log = logging.getLogger(__name__)


class DamagedTournamentError(InvalidStateError):
    def __init__(self, tournament_id: int, *, is_over: bool) -> None:
        status = (
            "It is over."
            if is_over
            else "Its open games can still be played, but no round begins until the bot's host has "
            "repaired it."
        )
        super().__init__(
            f"Tournament {tournament_id} is damaged: I cannot read its stored data. {status}"
        )
        self.tournament_id = tournament_id
        self.is_over = is_over


class TournamentView(NamedTuple):
    """The public view of a tournament."""

    id: int
    guild_id: int
    channel_id: int
    config: TournamentConfig
    state: Tournament
    users_by_id: Mapping[int, User]
    check_in_open: bool
    round_end: int
    """The Unix time at which the current round ends."""
    now: int
    post: PostLocation | None = None
    is_game_withdrawn: bool = False


class TournamentSnapshot(NamedTuple):
    """A tournament without its entrants' names, which are slow to read for a large field."""

    record: TournamentRecord
    state: Tournament


class TournamentUnitOfWork:
    """Collects the changes to one tournament in memory, and stores them in one transaction."""

    def __init__(
        self, record: TournamentRecord, state: Tournament, log_length: int, now: ClockReading
    ) -> None:
        self.record, self.state, self.log_length, self.loaded_at = record, state, log_length, now
        self._loaded_record = record
        self.events: list[rules.Event] = []
        self.notifications: list[TournamentNotification] = []
        self.direct_notifications: list[Notification] = []
        self.operations: list[Operation[None]] = []
        self.due: int | None = 0
        """The game time at which the scheduler next processes it. After a user's action, at once.
        """

    def apply_transition(self, transition: rules.TournamentTransition) -> None:
        self.events += transition.events
        self.state = transition.state

    @property
    def round_end(self) -> int | None:
        """The game time at which unfinished games are decided, if rounds have a fixed length."""
        return self.record.schedule.last_day if self.record.config.fixed_rounds else None

    def update_schedule(self, **fields: Any) -> None:
        self.record = self.record._replace(schedule=self.record.schedule.with_changes(**fields))

    def notify_user(self, user_id: int, announcement: TournamentNotification) -> None:
        """Queue `announcement` as a DM to `user_id`."""
        self.direct_notifications.append(
            Notification(
                notification_type=NotificationType.TOURNAMENT,
                tournament_notification=announcement,
                recipient=user_id,
            )
        )

    def mark_saved(self) -> None:
        """Clear what `save_changes` has stored as part of a match's transaction."""
        self.log_length += bool(self.events)
        self.events, self.notifications, self.operations = [], [], []
        self.direct_notifications = []

    def _is_post_outdated(self) -> bool:
        """Return whether the changes can affect the entry post, which shows no results."""
        before, after = self._loaded_record, self.record
        return after.schedule.post is not None and (
            before.config != after.config
            or before.schedule.check_in_open != after.schedule.check_in_open
            or not all(isinstance(event, rules.Reported | rules.Corrected) for event in self.events)
        )

    async def save_changes(self, tx: Transaction) -> None:
        tournament_id, wall_time = self.record.id, self.loaded_at.wall_time
        if self.events:
            await tournaments.append_log_entry(
                tx,
                tournament_id,
                self.log_length,
                rules.EVENTS.encode_items(self.events),
                wall_time,
            )
        is_over = self.state.phase in (TournamentPhase.FINISHED, TournamentPhase.CANCELLED)
        await tournaments.save_tournament(tx, self.record, self.due, is_over=is_over)
        for operation in self.operations:
            await operation(tx)
        log_length = self.log_length + bool(self.events)
        notifications = (
            Notification(
                notification_type=NotificationType.TOURNAMENT, tournament_notification=announcement
            )
            for announcement in self.notifications
        )
        messages = [
            OutboxMessage(
                MessageKind.NOTIFICATION, None, log_length, log_length, notification=notification
            )
            for notification in notifications
        ]
        # The same `seat` puts them in one queue, so that DMs are opened one at a time.
        messages += (
            OutboxMessage(MessageKind.NOTIFICATION, 0, log_length, log_length, False, notification)
            for notification in self.direct_notifications
        )
        if self._is_post_outdated():
            messages.append(OutboxMessage(MessageKind.POST_UPDATE, None, log_length, log_length))
        await outbox.add_messages(tx, EntityRef.for_tournament(tournament_id), messages, wall_time)


class _FoldedLog(NamedTuple):
    state: Tournament
    log_length: int


class TournamentRepository:
    def __init__(self, match_repository: MatchRepository) -> None:
        self.match_repository = match_repository
        self.database = match_repository.database
        self._reported_ids: set[int] = set()
        self._state_cache: LRUCache[int, _FoldedLog] = LRUCache(TOURNAMENT_CACHE_SIZE)
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def begin_unit_of_work(self, tournament_id: int) -> AsyncIterator[TournamentUnitOfWork]:
        async with self._locks.setdefault(tournament_id, asyncio.Lock()):
            unit_of_work = await self._load_unit_of_work(tournament_id)
            yield unit_of_work
            entity = EntityRef.for_tournament(tournament_id)
            with self.match_repository.publish_after_write([entity]):
                await self.database.run_write(unit_of_work.save_changes)

    async def get_view(self, tournament_id: int, until: int | None = None) -> TournamentView:
        """Return the current view, or the view when the log had `until` entries."""
        unit_of_work = await self._load_unit_of_work(tournament_id)
        record, state, config = unit_of_work.record, unit_of_work.state, unit_of_work.record.config
        if until is not None and until < unit_of_work.log_length:
            entries = await self.database.run_query(
                lambda tx: tournaments.read_log(tx, tournament_id, 0, until)
            )
            state = _apply_entries(rules.create_tournament(config.rules), entries)
        players = (*state.entrants, *state.barred, *state.waiting, *state.invited)
        user_ids = filter(None, (*players, config.organiser, config.deputy))

        async def read_users(tx: Transaction) -> dict[int, User]:
            users_by_id = await users.get_users(tx, user_ids)
            return await read_labels(tx, record.guild_id, users_by_id.values())

        suspended_at = record.schedule.suspended_at
        outage = 0 if suspended_at is None else unit_of_work.loaded_at.game_time - suspended_at
        return TournamentView(
            tournament_id,
            record.guild_id,
            record.channel_id,
            config,
            state,
            await self.database.run_read(read_users),
            record.schedule.check_in_open,
            unit_of_work.loaded_at.to_wall_time(record.schedule.last_day + outage),
            unit_of_work.loaded_at.wall_time,
            post=record.schedule.post,
            is_game_withdrawn=record.schedule.is_game_withdrawn,
        )

    async def get_snapshot(self, tournament_id: int) -> TournamentSnapshot:
        unit_of_work = await self._load_unit_of_work(tournament_id)
        return TournamentSnapshot(unit_of_work.record, unit_of_work.state)

    async def list_entered(self, user_id: int) -> list[TournamentSnapshot]:
        """Return the unfinished, undamaged tournaments that the user has joined and not left."""
        snapshots = []
        for tournament_id in await self.database.run_query(
            lambda tx: entrants.list_entered_tournaments(tx, user_id)
        ):
            with suppress(DamagedTournamentError):
                snapshot = await self.get_snapshot(tournament_id)
                if rules.is_active(snapshot.state, user_id):
                    snapshots.append(snapshot)
        return snapshots

    def report_damage(self, tournament_id: int, error: Exception) -> None:
        """Log `error`, unless this process has already logged one for the tournament."""
        if tournament_id not in self._reported_ids:
            self._reported_ids.add(tournament_id)
            log.error("Tournament %d is damaged", tournament_id, exc_info=error)

    async def _load_unit_of_work(self, tournament_id: int) -> TournamentUnitOfWork:
        # Taken before the read, so that it cannot be newer than the read's snapshot.
        cached = self._state_cache.get(tournament_id)

        async def read_rows(tx: Transaction) -> tuple[TournamentRecord | None, list[str]]:
            if (record := await tournaments.get_tournament(tx, tournament_id)) is None:
                return None, []
            if record.config.fixed_rounds is None:
                record = record._replace(config=await self._upgrade_config(tx, record))
            since = cached.log_length if cached else 0
            return record, await tournaments.read_log(tx, tournament_id, since)

        try:
            record, entries = await self.database.run_read(read_rows)
            if record:
                state, log_length = self._fold_log(record, cached, entries)
                now = self.match_repository.uptime.read_time()
                return TournamentUnitOfWork(record, state, log_length, now)
        except Exception as error:
            if is_transient(error):
                raise
            self.report_damage(tournament_id, error)
            is_over = await self.database.run_read(
                lambda tx: tournaments.is_over(tx, tournament_id)
            )
            raise DamagedTournamentError(tournament_id, is_over=is_over) from error
        raise InvalidInputError("That tournament is not in this bot's records.")

    def _fold_log(
        self, record: TournamentRecord, cached: _FoldedLog | None, entries: list[str]
    ) -> _FoldedLog:
        """Apply `entries` to `cached`, and cache the result unless a newer one is cached."""
        start = cached or _FoldedLog(rules.create_tournament(record.config.rules), 0)
        # An unchanged state keeps its identity, by which its ranking is cached.
        state = start.state
        if state.rules != record.config.rules:
            state = replace(state, rules=record.config.rules)
        folded = _FoldedLog(_apply_entries(state, entries), start.log_length + len(entries))
        if self._state_cache.get(record.id, folded).log_length <= folded.log_length:
            self._state_cache[record.id] = folded
        return folded

    async def _upgrade_config(self, tx: Transaction, record: TournamentRecord) -> TournamentConfig:
        config, match_config = record.config, record.config.match_config
        game = self.match_repository.catalogue.games[match_config.game]
        pack = parse_pack(game, await packs.get_pack_source(tx, record.pack_id))
        assert isinstance(game, HasTurnLimit)
        turn_count = game.count_turns(pack, frozenset(match_config.options))
        if not deadlines.has_format_1_default_length(config, turn_count):
            return config.with_changes(fixed_rounds=True)
        round_length = deadlines.get_default_round_length(match_config.pace, turn_count)
        return config.with_changes(fixed_rounds=False, round_length=round_length)


def _apply_entries(state: Tournament, entries: list[str]) -> Tournament:
    return reduce(
        rules.apply_event,
        (event for entry in entries for event in rules.EVENTS.decode_items(entry)),
        state,
    )
