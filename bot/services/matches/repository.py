"""Loads and stores matches. Replayed logs are cached, but the database is authoritative."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from typing import Protocol
from weakref import WeakValueDictionary

from cachetools import LRUCache

from bot import logs
from bot.models.entity_ref import EntityRef
from bot.models.errors import StoreError
from bot.services import log_context
from bot.services.catalogue import Catalogue, get_initial_state
from bot.services.damage.detection import DamagedMatchError, check_integrity, isolate_match
from bot.services.errors import MatchNotFoundError
from bot.services.matches.match import LogEntry, Match, MatchHistory
from bot.services.matches.modes.selection import select_mode
from bot.services.matches.unit_of_work import MatchUnitOfWork
from bot.services.uptime import UptimeClock
from bot.store import damage, matches, users
from bot.store.database import Database
from bot.store.errors import is_transient
from bot.store.match_snapshots import MatchSnapshot, read_snapshot
from bot.store.transaction import Operation, Transaction
from engine.core.game import Seat, get_start_options
from engine.core.random_source import RandomSource, SeededRandomSource

MATCH_CACHE_SIZE = 100

logger = logging.getLogger(__name__)


class _QueryRunner(Protocol):
    def __call__[Result](self, operation: Operation[Result], /) -> Awaitable[Result]: ...


class _UnlockedMatchError(Exception):
    """The user got another seat after their matches were listed and locked."""


class MatchRepository:
    def __init__(
        self,
        database: Database,
        catalogue: Catalogue,
        uptime: UptimeClock,
        random_source_factory: Callable[[bytes], RandomSource] = SeededRandomSource,
    ) -> None:
        self.database = database
        self.catalogue = catalogue
        self.uptime = uptime
        self.clock = uptime.clock
        self.listeners: list[Callable[[EntityRef], None]] = []
        """Each is called with a match or tournament once a change to it is on disk."""
        self._random_source_factory = random_source_factory
        self._reported_ids: set[int] = set()
        self._history_cache: LRUCache[int, MatchHistory] = LRUCache(MATCH_CACHE_SIZE)
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def load_match(self, match_id: int) -> Match:
        """Return the match, or isolate it and raise `DamagedMatchError`."""
        log_context.record_match_id(match_id)
        # Taken before the query, so that it cannot be newer than the query's snapshot.
        cached_history = self._history_cache.get(match_id)
        try:
            match = await self._read_match(
                self.database.run_query, self.database.run_read, match_id, cached_history
            )
        except DamagedMatchError as error:
            if not error.record.damaged:
                await self.report_damage(match_id, error)
            raise
        self._cache_history(match)
        return match

    async def report_damage(self, match_id: int, error: Exception) -> None:
        """Log `error` once, stop the match and notify its players."""
        if match_id not in self._reported_ids:
            self._reported_ids.add(match_id)
            # Formatted here, because `restore` runs without the redacting log formatter.
            logger.error("Match %d is damaged\n%s", match_id, logs.format_traceback(error))
        self._history_cache.pop(match_id, None)
        now = self.uptime.read_time()
        # After a `StoreError`, the next failure retries the write.
        with suppress(StoreError), self.publish_after_write([EntityRef.for_match(match_id)]):
            await self.database.run_write(
                lambda tx: isolate_match(tx, match_id, now.game_time, now.wall_time)
            )

    async def read_match(
        self, tx: Transaction, match_id: int, cached_history: MatchHistory | None = None
    ) -> Match:
        """Return the match as `tx` sees it, applying only the entries after `cached_history`."""

        async def run_operation[Result](operation: Operation[Result]) -> Result:
            return await operation(tx)

        return await self._read_match(run_operation, run_operation, match_id, cached_history)

    async def _read_match(
        self,
        run_query: _QueryRunner,
        run_read: _QueryRunner,
        match_id: int,
        cached_history: MatchHistory | None,
    ) -> Match:
        cause = None
        cached_length = None if cached_history is None else len(cached_history.entries)
        try:
            snapshot = await run_query(lambda tx: read_snapshot(tx, match_id, cached_length))
            if snapshot and not snapshot.record.damaged:
                match = self._fold_log(snapshot, cached_history)
                check_integrity(match, simulate_drafts=cached_history is None)
                return match
        except Exception as error:
            if is_transient(error):
                raise
            cause = error
        if partial_record := await run_read(lambda tx: damage.read_labelled_record(tx, match_id)):
            raise DamagedMatchError(partial_record) from cause
        raise MatchNotFoundError("That match is not in this bot's records.")

    def _fold_log(self, snapshot: MatchSnapshot, cached_history: MatchHistory | None) -> Match:
        record = snapshot.record
        game = self.catalogue.games[record.config.game]
        history = cached_history or self._create_empty_history(snapshot)
        entries = [
            LogEntry(
                row.seat,
                row.source,
                game.orders.decode_items(row.orders),
                game.events.decode_items(row.events),
            )
            for row in snapshot.log_rows
        ]
        random_source, now = self._random_source_factory(record.seed), self.uptime.read_time()
        former, namesakes = snapshot.former_holders, snapshot.namesakes
        return Match(
            record,
            game,
            select_mode(game, record.config.options),
            history.with_entries(game, entries),
            random_source,
            now,
            former,
            namesakes,
        )

    @asynccontextmanager
    async def begin_unit_of_work(
        self, match_id: int, extra_operation: Operation[None] | None = None
    ) -> AsyncIterator[MatchUnitOfWork]:
        """Yield a unit of work under the match's lock, and store it unless the block raises."""
        async with self._get_lock(match_id):
            unit_of_work = MatchUnitOfWork(await self.load_match(match_id))
            yield unit_of_work

            async def run_transaction(tx: Transaction) -> None:
                if extra_operation:
                    await extra_operation(tx)
                await unit_of_work.save_changes(tx)

            if extra_operation or not unit_of_work.is_empty:
                with self.publish_after_write([EntityRef.for_match(match_id)]):
                    await self.database.run_write(run_transaction)
                    self._cache_history(unit_of_work.match)

    async def update_user_matches[Result](
        self,
        discord_id: int,
        operation: Operation[Result],
        update_match: Callable[[MatchUnitOfWork, Seat], None],
    ) -> Result:
        """In one transaction, run `operation`, then `update_match` on each running match of the
        user.
        """
        while True:
            with suppress(_UnlockedMatchError):
                return await self._try_update_user_matches(discord_id, operation, update_match)

    async def _try_update_user_matches[Result](
        self,
        discord_id: int,
        operation: Operation[Result],
        update_match: Callable[[MatchUnitOfWork, Seat], None],
    ) -> Result:
        async def list_running(tx: Transaction) -> list[int]:
            return await matches.list_by_player(
                tx, await users.get_user_id(tx, discord_id), finished=False
            )

        match_ids = await self.database.run_read(list_running)

        async def run_transaction(tx: Transaction) -> Result:
            # Resolved in the transaction, because `operation` can register or erase the user.
            user_id = await users.get_user_id(tx, discord_id)
            if not set(await matches.list_by_player(tx, user_id, finished=False)) <= set(match_ids):
                raise _UnlockedMatchError
            user_seats = [
                (
                    match_id,
                    (await self.read_match(tx, match_id, histories[match_id])).find_seat(user_id),
                )
                for match_id in histories
            ]
            result = await operation(tx)
            for match_id, seat in user_seats:
                unit_of_work = MatchUnitOfWork(
                    await self.read_match(tx, match_id, histories[match_id])
                )
                if seat is not None and not unit_of_work.record.finished:
                    update_match(unit_of_work, seat)
                    await unit_of_work.save_changes(tx)
            return result

        async with AsyncExitStack() as locks:
            for match_id in sorted(match_ids):
                await locks.enter_async_context(self._get_lock(match_id))
            histories: dict[int, MatchHistory] = {}
            for match_id in match_ids:
                with suppress(DamagedMatchError):
                    histories[match_id] = (await self.load_match(match_id)).history
            with self.publish_after_write(map(EntityRef.for_match, match_ids)):
                return await self.database.run_write(run_transaction)

    @contextmanager
    def publish_after_write(self, entities: Iterable[EntityRef]) -> Iterator[None]:
        """Publish `entities` when the block's `run_write` returns or is cancelled.

        A cancelled `run_write` has finished, and may have committed.
        """
        try:
            yield
        except asyncio.CancelledError:
            for entity in entities:
                self.publish_change(entity)
            raise
        for entity in entities:
            self.publish_change(entity)

    def _get_lock(self, match_id: int) -> asyncio.Lock:
        return self._locks.setdefault(match_id, asyncio.Lock())

    def notify_listeners(self, match_id: int) -> None:
        self.publish_change(EntityRef.for_match(match_id))

    def publish_change(self, entity: EntityRef) -> None:
        for listener in self.listeners:
            listener(entity)

    def _create_empty_history(self, snapshot: MatchSnapshot) -> MatchHistory:
        record = snapshot.record
        assert snapshot.pack_source is not None
        game = self.catalogue.games[record.config.game]
        options = get_start_options(game, record.config.options, record.rules_version)
        state = get_initial_state(game, snapshot.pack_source, options)
        return MatchHistory(state, (), state)

    def _cache_history(self, match: Match) -> None:
        """Cache the match's history, unless a concurrent load or write has cached a newer one."""
        cached_history = self._history_cache.get(match.record.id)
        if cached_history is None or len(cached_history.entries) <= len(match.history.entries):
            self._history_cache[match.record.id] = match.history
