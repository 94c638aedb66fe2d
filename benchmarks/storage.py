"""Kilobytes of database for each finished match, over 700 daily matches of random orders.

They are played 100 at a time, so that their rows are interleaved as in real use. The size is that
of the whole file, including indexes and free pages, with no VACUUM.
"""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.unsaved_matches import simulate_match
from bot.models.entity_ref import EntityRef
from bot.services.matches.unit_of_work import MatchUnitOfWork
from bot.store import outbox
from bot.store.database import Database
from bot.store.transaction import Transaction
from tests.support.service_harness import open_service_harness

MATCH_COUNT, BATCH_SIZE = 700, 100


async def _save_match(database: Database, units_of_work: Sequence[MatchUnitOfWork]) -> None:
    for unit_of_work in units_of_work:

        async def save_and_deliver(
            tx: Transaction, unit_of_work: MatchUnitOfWork = unit_of_work
        ) -> None:
            await unit_of_work.save_changes(tx)
            for delivery in await outbox.list_pending(
                tx, EntityRef.for_match(unit_of_work.record.id)
            ):
                await outbox.remove_delivery(tx, delivery)

        await database.run_write(save_and_deliver)


async def _populate_database(path: Path) -> int:
    event_count = 0
    async with open_service_harness(path) as harness:
        for offset in range(0, MATCH_COUNT, BATCH_SIZE):
            games = [
                await simulate_match(harness, Random(f"storage {offset + index}"))
                for index in range(BATCH_SIZE)
            ]
            await asyncio.gather(
                *(_save_match(harness.services.match_repository.database, game) for game in games)
            )
            event_count += sum(1 for game in games for _ in game[-1].match.history.iter_events())
    return event_count


def run_benchmark() -> float:
    with TemporaryDirectory() as directory:
        event_count = asyncio.run(_populate_database(Path(directory) / "ours.db"))
        kilobytes = sum(file.stat().st_size for file in Path(directory).iterdir()) / 1000
    print(f"{MATCH_COUNT:,} matches, {event_count:,} events, {kilobytes:,.0f} kB")
    return kilobytes / MATCH_COUNT
