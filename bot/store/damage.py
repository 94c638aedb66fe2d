"""Queries for a damaged match. None of them depends on its stored JSON being valid."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

from msgspec import DecodeError

from bot.models.log_entry import EntrySource
from bot.models.match_config import MatchConfig
from bot.models.match_metadata import MatchMetadata, SeatClock
from bot.models.match_record import MatchRecord, SeatRecord
from bot.models.stored_struct import StoredStruct
from bot.store import matches, users
from bot.store.names import label_people, read_labels
from bot.store.transaction import Transaction

_UNKNOWN_TERMS = MatchConfig(game="", pack_name="")


def _decode_or_default[Value: StoredStruct](content: bytes, default: Value) -> Value:
    try:
        return default.from_json(content.decode())
    except DecodeError, UnicodeDecodeError:
        return default


async def read_partial_record(tx: Transaction, match_id: int) -> MatchRecord | None:
    """Return the match's public fields, with a default for each that cannot be decoded.

    Unreadable terms have an empty `game`. The record must never be saved.
    """
    return next(iter(await read_partial_records(tx, [match_id])), None)


async def read_partial_records(tx: Transaction, match_ids: Sequence[int]) -> list[MatchRecord]:
    """Return `read_partial_record` of each of `match_ids` that exists, with one query."""
    rows = await tx.fetch_all(
        "SELECT matches.id AS match_id, "
        "CAST(terms AS BLOB) AS terms, CAST(conduct AS BLOB) AS conduct, tournament, pack, "
        "matches.finished, damaged, guild, channel, anchor, thread, "
        f"CAST(clock AS BLOB) AS clock, {users.COLUMNS} FROM matches "
        "LEFT JOIN tournament_games ON tournament_games.match = matches.id "
        "LEFT JOIN seats ON seats.match = matches.id LEFT JOIN people ON people.id = person "
        "WHERE matches.id IN (SELECT value FROM json_each(?)) ORDER BY matches.id, seat",
        (json.dumps(list(match_ids)),),
    )
    records = {
        match_id: _build_partial_record(list(seat_rows))
        for match_id, seat_rows in groupby(rows, itemgetter("match_id"))
    }
    return [records[match_id] for match_id in match_ids if match_id in records]


def _build_partial_record(rows: Sequence[sqlite3.Row]) -> MatchRecord:
    row = rows[0]
    config = _decode_or_default(row["terms"], _UNKNOWN_TERMS)
    return MatchRecord(
        id=row["match_id"],
        config=config.with_changes(tournament=row["tournament"]),
        pack_id=row["pack"],
        rules_version=0,
        seed=b"",
        match_channel=matches.build_match_channel(row),
        seats=tuple(
            SeatRecord(users.build_user(seat), clock=_decode_or_default(seat["clock"], SeatClock()))
            for seat in rows
            if seat["id"] is not None
        ),
        finished=bool(row["finished"]),
        metadata=_decode_or_default(row["conduct"], MatchMetadata()),
        damaged=bool(row["damaged"]),
    )


async def read_labelled_record(tx: Transaction, match_id: int) -> MatchRecord | None:
    """Return the partial record for display, with namesakes numbered."""
    if (record := await read_partial_record(tx, match_id)) is None:
        return None
    players = [seat.user for seat in record.seats]
    if record.match_channel.is_dm:
        labels = label_people(players)
    else:
        labels = await read_labels(tx, record.match_channel.guild_id, players)
    seats = tuple(seat._replace(user=labels[seat.user.id]) for seat in record.seats)
    return replace(record, seats=seats)


async def has_orders_from_both_seats(tx: Transaction, match_id: int) -> bool:
    """Return whether the players in seats 0 and 1 each have a log entry."""
    query = "SELECT count(DISTINCT seat) FROM log WHERE match = ? AND source = ? AND seat IN (0, 1)"
    return int(await tx.fetch_value(query, (match_id, EntrySource.PLAYER.value))) == 2


async def mark_damaged(tx: Transaction, match_id: int, game_time: int) -> None:
    # The column holds the detection time plus 1, because 0 is a valid game time.
    await tx.execute(
        "UPDATE matches SET damaged = ?, due = NULL WHERE id = ?", (game_time + 1, match_id)
    )


async def clear_damaged(tx: Transaction, match_id: int) -> None:
    await tx.execute("UPDATE matches SET damaged = 0 WHERE id = ?", (match_id,))


async def list_damaged(tx: Transaction) -> dict[int, int]:
    """Return the game time at which each damaged match was detected, by match id."""
    rows = await tx.fetch_all("SELECT id, damaged FROM matches WHERE damaged")
    return {row["id"]: row["damaged"] - 1 for row in rows}


async def mark_finished(tx: Transaction, match_id: int, metadata: MatchMetadata) -> None:
    """End the match without a log entry, and delete its outbox rows."""
    query = "UPDATE matches SET finished = 1, due = NULL, conduct = ? WHERE id = ?"
    await tx.execute(query, (metadata.to_json(), match_id))
    await tx.execute("UPDATE seats SET finished = 1, awaiting = NULL WHERE match = ?", (match_id,))
    await tx.execute("DELETE FROM outbox WHERE match = ?", (match_id,))


async def close_tournament(
    tx: Transaction, tournament_id: int, events: str, timestamp: int
) -> None:
    """Append the final `events` without reading the log, and delete the pending posts."""
    await tx.execute(
        "INSERT INTO tournament_log SELECT ?1, ifnull(max(sequence), -1) + 1, ?2, ?3 "
        "FROM tournament_log WHERE tournament = ?1",
        (tournament_id, timestamp, events),
    )
    await tx.execute("UPDATE tournaments SET over = 1, due = NULL WHERE id = ?", (tournament_id,))
    await tx.execute("DELETE FROM tournament_outbox WHERE tournament = ?", (tournament_id,))
