"""Matches and their seats."""

import json
import sqlite3
from collections.abc import Sequence
from itertools import zip_longest

from bot.models.entity_ref import EntityRef
from bot.models.match_config import NO_SERVER, MatchChannel, MatchConfig
from bot.models.match_metadata import SeatClock
from bot.models.match_record import MatchRecord, SeatRecord
from bot.models.user import User
from bot.store import users
from bot.store.transaction import Transaction
from engine.competition.time_controls import Timer
from engine.core.errors import InvalidStateError


async def add_match(
    tx: Transaction,
    config: MatchConfig,
    pack_id: int,
    rules_version: int,
    seed: bytes,
    match_channel: MatchChannel,
    players: Sequence[User],
) -> int:
    row_id = await tx.insert_row(
        "INSERT INTO matches (terms, pack, rules_version, seed, guild, channel, anchor, thread) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (config.to_json(), pack_id, rules_version, seed, *match_channel),
    )
    match_id = row_id
    await _add_seats(tx, match_id, config, list(enumerate(players)))
    return match_id


async def _add_seats(
    tx: Transaction, match_id: int, config: MatchConfig, seats: Sequence[tuple[int, User]]
) -> None:
    clock = SeatClock(timer=Timer(config.pace.reserve)).to_json()
    await tx.execute_many(
        "INSERT INTO seats (match, seat, person, asks, clock) VALUES (?, ?, ?, ?, ?)",
        [(match_id, seat, user.id, not config.adjutant, clock) for seat, user in seats],
    )


def build_match_channel(row: sqlite3.Row) -> MatchChannel:
    return MatchChannel(
        guild_id=row["guild"],
        channel_id=row["channel"],
        starter_message_id=row["anchor"],
        thread_id=row["thread"],
    )


async def save_match(
    tx: Transaction, match: MatchRecord, before: MatchRecord, due: int | None, message_count: int
) -> None:
    """Store what differs from `before`, and `due`, the game time of the match's next timer.

    `message_count` is the number of rows that `outbox.insert_messages` has just inserted.
    """
    key = EntityRef.for_match(match.id)
    await tx.execute_deferred(
        key,
        "UPDATE matches SET posted = ?, conduct = ?, due = ?, deliveries = deliveries + ? "
        "WHERE id = ?",
        [(match.posted_entry_count, match.metadata.to_json(), due, message_count, match.id)],
    )
    if len(match.seats) > len(before.seats):
        new_seats = match.seats[len(before.seats) :]
        for new_seat in new_seats:
            await _require_not_forgotten(tx, new_seat.user.id)
        users_by_seat = enumerate((seat.user for seat in new_seats), len(before.seats))
        await _add_seats(tx, match.id, match.config, list(users_by_seat))
    # These columns are indexed and rarely change, and writing even an unchanged value has a cost.
    if match.finished != before.finished:
        await tx.execute("UPDATE matches SET finished = ? WHERE id = ?", (match.finished, match.id))
        await tx.execute(
            "UPDATE seats SET finished = ? WHERE match = ?", (match.finished, match.id)
        )
    seat_rows = []
    for seat, (new, old) in enumerate(zip_longest(match.seats, before.seats)):
        if new is old:
            continue
        if old and new.user is not old.user and new.user.id != old.user.id:
            await _require_not_forgotten(tx, new.user.id)
            query = "UPDATE seats SET person = ? WHERE match = ? AND seat = ?"
            await tx.execute(query, (new.user.id, match.id, seat))
        seat_rows.append(_build_seat_row(match.id, seat, new))
    await tx.execute_deferred(
        key,
        "UPDATE seats SET revision = ?, awaiting = ?, draft = ?, heard = ?, asks = ?, "
        "standing = ?, clock = ?, staff_plan = ? WHERE match = ? AND seat = ?",
        seat_rows,
    )


def _build_seat_row(match_id: int, seat_index: int, seat: SeatRecord) -> tuple[object, ...]:
    return (
        seat.revision,
        seat.awaiting,
        seat.draft,
        seat.notified_entry_count,
        int(seat.is_manual),
        seat.standing,
        seat.clock.to_json(),
        seat.staff_plan,
        match_id,
        seat_index,
    )


async def _require_not_forgotten(tx: Transaction, user_id: int) -> None:
    """Reject a user who was erased after the caller read them, before this transaction."""
    if (await users.get_user(tx, user_id)).is_forgotten:
        raise InvalidStateError(users.FORGOTTEN_MESSAGE)


async def list_due(tx: Transaction, now: int) -> list[int]:
    query = "SELECT id FROM matches WHERE due <= ? AND NOT damaged ORDER BY due"
    return await tx.fetch_column(query, (now,))


async def list_awaiting_computer(tx: Transaction) -> list[int]:
    return await tx.fetch_column(
        "SELECT match FROM seats INDEXED BY seats_awaited WHERE awaiting IS NOT NULL "
        "AND person IN (SELECT id FROM people WHERE computer > '')"
    )


async def list_awaiting_user(tx: Transaction, user_id: int) -> list[int]:
    """Return the ids of the undamaged matches that await the user. The index has no other seats."""
    return await tx.fetch_column(
        "SELECT DISTINCT match FROM seats INDEXED BY seats_awaited "
        "CROSS JOIN matches ON matches.id = match "
        "WHERE person = ? AND awaiting IS NOT NULL AND NOT damaged",
        (user_id,),
    )


async def list_running(tx: Transaction, guild_id: int, limit: int = -1) -> list[int]:
    """Return the ids of the server's running matches, newest first."""
    return await tx.fetch_column(
        "SELECT id FROM matches WHERE guild = ? AND NOT finished ORDER BY id DESC LIMIT ?",
        (guild_id, limit),
    )


async def list_running_by_game(tx: Transaction, guild_id: int, games: Sequence[str]) -> list[int]:
    return await tx.fetch_column(
        "SELECT id FROM matches WHERE guild = ? AND NOT finished "
        "AND iif(json_valid(terms), json_extract(terms, '$.game'), NULL) "
        "IN (SELECT value FROM json_each(?))",
        (guild_id, json.dumps(list(games))),
    )


async def list_suspended(tx: Transaction, guild_id: int) -> list[int]:
    """Return the running matches with no due time, which only a server outage causes."""
    query = "SELECT id FROM matches WHERE guild = ? AND NOT finished AND due IS NULL"
    return await tx.fetch_column(query, (guild_id,))


async def set_match_channel(tx: Transaction, match_id: int, match_channel: MatchChannel) -> None:
    await tx.execute(
        "UPDATE matches SET guild = ?, channel = ?, anchor = ?, thread = ? WHERE id = ?",
        (*match_channel, match_id),
    )


async def replace_match_channel(
    tx: Transaction, match_id: int, expected_channel: MatchChannel, new_channel: MatchChannel
) -> bool:
    """Store `new_channel` if `expected_channel` is stored, and return whether it was."""
    rows = await tx.fetch_all(
        "UPDATE matches SET guild = ?, channel = ?, anchor = ?, thread = ? "
        "WHERE id = ? AND (guild, channel, anchor, thread) IS (?, ?, ?, ?) RETURNING id",
        (*new_channel, match_id, *expected_channel),
    )
    return bool(rows)


async def find_by_thread(tx: Transaction, thread_id: int) -> int | None:
    """Return the id of the newest match in the thread."""
    match_id = await tx.fetch_value("SELECT max(id) FROM matches WHERE thread = ?", (thread_id,))
    return None if match_id is None else int(match_id)


async def find_in_dm(tx: Transaction, user_id: int) -> int | None:
    """Return the id of the newest running match in the user's DM."""
    match_id = await tx.fetch_value(
        "SELECT max(match) FROM seats CROSS JOIN matches ON matches.id = match "
        "WHERE person = ? AND seats.finished = 0 "
        "AND guild = ?",
        (user_id, NO_SERVER),
    )
    return None if match_id is None else int(match_id)


async def search_by_player(
    tx: Transaction, user_id: int, *, finished: bool, games: Sequence[str], name_part: str | None
) -> list[int]:
    """Like `list_by_player`, but only matches of `games` or with `name_part` in a `name_key`."""
    return await tx.fetch_column(
        "SELECT DISTINCT own.match FROM seats AS own CROSS JOIN matches ON matches.id = own.match "
        "WHERE own.person = ?1 AND own.finished = ?2 AND ("
        "iif(json_valid(terms), json_extract(terms, '$.game'), NULL) "
        "IN (SELECT value FROM json_each(?3)) OR (?4 NOTNULL AND EXISTS ("
        "SELECT 1 FROM seats CROSS JOIN people ON people.id = seats.person "
        "WHERE seats.match = own.match AND people.id != ?1 AND instr(name_key, ?4)"
        "))) ORDER BY own.match DESC",
        (user_id, finished, json.dumps(list(games)), name_part),
    )


async def list_by_player(
    tx: Transaction, user_id: int, *, finished: bool, limit: int = -1
) -> list[int]:
    """Return the ids of the user's running or finished matches, newest first."""
    return await tx.fetch_column(
        "SELECT DISTINCT match FROM seats "
        "WHERE person = ? AND finished = ? "
        "ORDER BY match DESC LIMIT ?",
        (user_id, finished, limit),
    )
