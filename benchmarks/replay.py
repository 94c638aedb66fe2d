"""Events per second from the database to a playable state, versus `eventsourcing`'s replay.

Both hold the events of the same whole games, one stream per match, and neither has a cache or a
snapshot. Sandtable validates and applies each event. The baseline only counts them.
"""

import asyncio
from pathlib import Path
from time import perf_counter

from benchmarks.seeding import create_rng
from benchmarks.storage_baseline import CountingAggregate, compare_rates, open_baseline
from benchmarks.unsaved_matches import simulate_match
from bot.services.matches.repository import MatchRepository
from tests.support.service_harness import open_service_harness

ROUND_COUNT, MATCHES_PER_ROUND = 9, 15


async def _measure_rates(directory: Path) -> list[tuple[float, float]]:
    baseline, rates = open_baseline(directory / "peer.db"), []
    async with open_service_harness(directory / "ours.db") as harness:
        repository = harness.services.match_repository
        for round_index in range(ROUND_COUNT):
            saved = []
            for match_index in range(MATCHES_PER_ROUND):
                units_of_work, stream = (
                    await simulate_match(
                        harness, create_rng(f"replay {round_index} {match_index}")
                    ),
                    CountingAggregate(),
                )
                await asyncio.gather(
                    *(
                        repository.database.run_write(unit_of_work.save_changes)
                        for unit_of_work in units_of_work
                    )
                )
                match = units_of_work[-1].match
                for event in match.history.iter_events():
                    stream.append_payload(match.game.events.encode_items([event]))
                baseline.save(stream)
                saved.append((match, stream))
            # A new repository has no cached history.
            repository = MatchRepository(
                repository.database, repository.catalogue, repository.uptime
            )
            start_time = perf_counter()
            loaded = [await repository.load_match(match.record.id) for match, _ in saved]
            split_time = perf_counter()
            event_count = sum(baseline.repository.get(stream.id).event_count for _, stream in saved)
            rates.append(
                (
                    event_count / (split_time - start_time),
                    event_count / (perf_counter() - split_time),
                )
            )
            assert [item.history.state for item in loaded] == [
                item.history.state for item, _ in saved
            ]
    baseline.close()
    return rates


def run_benchmark() -> float:
    return compare_rates(_measure_rates, "events/s", "events/s")
