"""Durable submissions stored per second in 200 concurrent matches, versus `eventsourcing`.

Sandtable stores everything for a submission of orders: its events, both seats and their clocks, the
next timer, the outbox rows and any result. The baseline saves one event that holds the same orders.
Each match waits for its own commit before it submits again.
"""

import asyncio
from pathlib import Path
from time import perf_counter

from benchmarks.seeding import create_rng
from benchmarks.storage_baseline import CountingAggregate, compare_rates, open_baseline
from benchmarks.unsaved_matches import simulate_match
from bot.services.matches.unit_of_work import MatchUnitOfWork
from tests.support.service_harness import open_service_harness

MATCH_COUNT = 200
ROUND_COUNT, SUBMISSIONS_PER_ROUND = 7, 3


async def _measure_rates(directory: Path) -> list[tuple[float, float]]:
    baseline, streams, rates = (
        open_baseline(directory / "peer.db"),
        [CountingAggregate() for _ in range(MATCH_COUNT)],
        [],
    )
    baseline.save(*streams)
    async with open_service_harness(directory / "ours.db") as harness:
        database = harness.services.match_repository.database
        games = [
            await simulate_match(harness, create_rng(f"append {index}"))
            for index in range(MATCH_COUNT)
        ]

        async def save_all(units_of_work: list[MatchUnitOfWork]) -> None:
            for unit_of_work in units_of_work:
                await database.run_write(unit_of_work.save_changes)

        for offset in range(0, ROUND_COUNT * SUBMISSIONS_PER_ROUND, SUBMISSIONS_PER_ROUND):
            batches = [game[offset : offset + SUBMISSIONS_PER_ROUND] for game in games]
            saves = [
                (
                    stream,
                    unit_of_work.match.game.orders.encode_items(
                        unit_of_work.match.history.entries[unit_of_work.initial_log_length].orders
                    ),
                )
                for stream, batch in zip(streams, batches, strict=True)
                for unit_of_work in batch
            ]
            start_time = perf_counter()
            await asyncio.gather(*map(save_all, batches))
            split_time = perf_counter()
            for stream, payload in saves:
                stream.append_payload(payload)
                baseline.save(stream)
            rates.append(
                (len(saves) / (split_time - start_time), len(saves) / (perf_counter() - split_time))
            )
        for game in games:
            last_match = game[: ROUND_COUNT * SUBMISSIONS_PER_ROUND][-1].match
            stored_match = await harness.services.match_repository.load_match(last_match.record.id)
            assert stored_match.history.state == last_match.history.state, "an order was not stored"
        [synchronous] = await database.run_write(lambda tx: tx.fetch_one("PRAGMA synchronous"))
        assert synchronous == 2, "Sandtable's database is not using synchronous=FULL"
    baseline.close()
    return rates


def run_benchmark() -> float:
    return compare_rates(_measure_rates, "orders/s", "saves/s")
