"""Opens, reads and writes the database fixtures in this directory."""

import json
import shutil
import sqlite3
from contextlib import asynccontextmanager, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.service_harness import VirtualClock, open_service_harness

FIXTURE_DIRECTORY = Path(__file__).parent
START_TIME = 1_800_000_000
# Game time follows the test clock for as long as the gap between heartbeats is below this.
HEARTBEAT_INTERVAL_SECONDS = 10**9


@asynccontextmanager
async def open_services(fixture_name=None, *, output_name=None):
    """Yield services on a copy of the fixture `fixture_name`, or on an empty database.

    If `output_name` is given, the database is saved as that fixture on exit.
    """
    clock = VirtualClock()
    clock.time = START_TIME
    with TemporaryDirectory() as directory:
        path = Path(directory) / "sandtable.db"
        if fixture_name:
            shutil.copy(FIXTURE_DIRECTORY / fixture_name, path)
        async with open_service_harness(
            path, clock=clock, heartbeat_interval=HEARTBEAT_INTERVAL_SECONDS
        ) as harness:
            yield harness.services
            await harness.services.match_repository.uptime.record_heartbeat()
        if output_name:
            save_fixture(path, FIXTURE_DIRECTORY / output_name)


def save_fixture(source_path, output_path):
    """Write a compacted copy of a database. SQLite raises an error if `output_path` exists."""
    with closing(sqlite3.connect(source_path)) as connection:
        # Most tables and indexes fill only part of one page, so small pages shrink the file.
        connection.executescript("PRAGMA journal_mode=DELETE; PRAGMA page_size=512; VACUUM")
        connection.execute("VACUUM INTO ?", (str(output_path),))


async def fetch_rows(services, query, *parameters):
    rows = await services.match_repository.database.run_read(
        lambda tx: tx.fetch_all(query, parameters)
    )
    return list(map(tuple, rows))


async def delete_match_outbox_rows(services):
    """Delete the outbox rows of finished matches, as if they had been delivered."""
    query = "DELETE FROM outbox WHERE match IN (SELECT id FROM matches WHERE finished)"
    await services.match_repository.database.run_write(lambda tx: tx.execute(query))


async def fetch_encoded_lists(services):
    """Return `(game key or "tournament", codec name, JSON)` for each stored codec value."""
    game = "json_extract(terms, '$.game')"
    queries = [
        f"SELECT {game}, '{codec}', {column} FROM {table} JOIN matches ON matches.id = match"
        for codec, table, column in [
            ("orders", "log", "orders"),
            ("events", "log", "events"),
            ("orders", "seats", "draft"),
            ("standing orders", "seats", "standing"),
        ]
    ]
    queries.append("SELECT 'tournament', 'events', events FROM tournament_log")
    return await fetch_rows(services, " UNION ALL ".join(queries))


async def fetch_codec_tags(services):
    """Return `(game key or "tournament", codec name, tag)` for each tag in the database."""
    rows = await fetch_encoded_lists(services)
    return {(owner, codec, tag) for owner, codec, text in rows for tag, _ in json.loads(text)}
