"""Users: their Discord identities, settings and absences."""

import json
import sqlite3
from collections.abc import Iterable, Mapping
from typing import Any

from bot.models.user import UNKNOWN_USER_ID, DiscordIdentity, User
from bot.store import identity_hashes
from bot.store.name_keys import build_name_key
from bot.store.transaction import Transaction

NO_LEVEL = "opponent"
"""The computer's level in a solo game, where the rules act for it."""


FORGOTTEN_NAME = "A former player"
FORGOTTEN_MESSAGE = "That player has left, and asked to be forgotten."
COLUMN_NAMES = (
    *("id", "discord_id", "name", "dm_channel", "told_dms_closed", "notify", "zone"),
    *("quiet_from", "quiet_until", "away_until", "computer"),
)
COLUMNS = ", ".join(f"people.{column}" for column in COLUMN_NAMES)


def build_user(row: sqlite3.Row | Mapping[str, Any]) -> User:
    return User(
        id=row["id"],
        discord_id=row["discord_id"],
        name=row["name"],
        dm_channel=row["dm_channel"],
        told_dms_closed=row["told_dms_closed"],
        notify=row["notify"],
        zone=row["zone"],
        quiet_from=row["quiet_from"],
        quiet_until=row["quiet_until"],
        away_until=row["away_until"],
        computer=row["computer"],
    )


async def upsert_user(tx: Transaction, identity: DiscordIdentity) -> User:
    """Return the user for `identity`, after creating them or updating their name."""
    row = await tx.fetch_one(
        "INSERT INTO people (discord_id, name, name_key) VALUES (?, ?, ?) ON CONFLICT (discord_id) "
        f"DO UPDATE SET name = excluded.name, name_key = excluded.name_key RETURNING {COLUMNS}",
        (*identity, build_name_key(identity.name)),
    )
    return build_user(row)


async def get_or_create_computer(tx: Transaction, level: str = NO_LEVEL) -> User:
    name = "Computer" if level == NO_LEVEL else f"Computer {level.capitalize()}"
    await tx.execute("INSERT OR IGNORE INTO people (name, computer) VALUES (?, ?)", (name, level))
    return await get_user(
        tx, await tx.fetch_value("SELECT id FROM people WHERE computer = ?", (level,))
    )


async def get_user(tx: Transaction, user_id: int) -> User:
    return build_user(await tx.fetch_one(f"SELECT {COLUMNS} FROM people WHERE id = ?", (user_id,)))


async def get_users(tx: Transaction, user_ids: Iterable[int]) -> dict[int, User]:
    query = f"SELECT {COLUMNS} FROM people WHERE id IN (SELECT value FROM json_each(?))"
    return {
        row["id"]: build_user(row)
        for row in await tx.fetch_all(query, (json.dumps(list(user_ids)),))
    }


async def save_dm_status(
    tx: Transaction, user_id: int, channel_id: int | None, *, told_closed: bool
) -> None:
    await tx.execute(
        "UPDATE people SET dm_channel = ?, told_dms_closed = ? "
        "WHERE id = ? AND discord_id IS NOT NULL",
        (channel_id, told_closed, user_id),
    )


async def find_by_discord_id(tx: Transaction, discord_id: int) -> User | None:
    row = await tx.fetch_optional(
        f"SELECT {COLUMNS} FROM people WHERE discord_id = ?", (discord_id,)
    )
    return None if row is None else build_user(row)


async def find_by_id(tx: Transaction, user_id: int) -> User | None:
    """Return the human user `user_id`, or None if they are unknown or forgotten."""
    user = (await get_users(tx, [user_id])).get(user_id)
    return user if user and user.discord_id is not None else None


async def get_user_id(tx: Transaction, discord_id: int) -> int:
    """Return the id of the user with `discord_id`, or `UNKNOWN_USER_ID`."""
    user = await find_by_discord_id(tx, discord_id)
    return user.id if user else UNKNOWN_USER_ID


async def save_settings(tx: Transaction, user: User) -> None:
    await tx.execute(
        "UPDATE people SET notify = ?, zone = ?, quiet_from = ?, quiet_until = ? WHERE id = ?",
        (user.notify, user.zone, user.quiet_from, user.quiet_until, user.id),
    )


async def set_absence(
    tx: Transaction, user_id: int, now: int, until: int, charged_until: int
) -> None:
    """End any absence at `now`, and begin one that lasts until `until`.

    It counts towards the yearly limit up to `charged_until`.
    """
    await tx.execute(
        "UPDATE absences SET until = max(since, ?) WHERE person = ? AND until > ?",
        (now, user_id, now),
    )
    if until > now:
        await tx.execute("INSERT INTO absences VALUES (?, ?, ?)", (user_id, now, charged_until))
    await tx.execute("UPDATE people SET away_until = ? WHERE id = ?", (until, user_id))


async def count_absences(tx: Transaction, user_id: int, since: int) -> int:
    """Return the number of absences that the user began after `since`."""
    query = "SELECT count(*) FROM absences WHERE person = ? AND since > ?"
    return int(await tx.fetch_value(query, (user_id, since)))


async def sum_absence_seconds(tx: Transaction, user_id: int, since: int, until: int) -> int:
    seconds = await tx.fetch_value(
        "SELECT total(max(0, min(until, ?) - max(since, ?))) FROM absences WHERE person = ?",
        (until, since, user_id),
    )
    return int(seconds)


async def erase_user(tx: Transaction, user_id: int) -> None:
    if (discord_id := (await get_user(tx, user_id)).discord_id) is not None:
        await identity_hashes.add_hashes(tx, user_id, discord_id)
    await tx.execute("DELETE FROM absences WHERE person = ?", (user_id,))
    await tx.execute("DELETE FROM notes WHERE person = ?", (user_id,))
    await tx.execute("REPLACE INTO people (id, name) VALUES (?, ?)", (user_id, FORGOTTEN_NAME))
