"""The servers that the bot is in, and whether it has greeted each."""

from typing import NamedTuple

from bot.store.transaction import Transaction


class Membership(NamedTuple):
    name: str | None
    is_removed: bool
    is_greeted: bool
    """Whether a greeting has been queued, or the server used the bot before it had one."""
    greeting_channel_id: int | None


async def find_membership(tx: Transaction, guild_id: int) -> Membership | None:
    row = await tx.fetch_optional(
        "SELECT name, removed, greeted, greeting_channel FROM servers WHERE guild = ?", (guild_id,)
    )
    if row is None:
        return None
    return Membership(
        row["name"], bool(row["removed"]), bool(row["greeted"]), row["greeting_channel"]
    )


async def mark_present(tx: Transaction, guild_id: int, name: str | None) -> None:
    await tx.execute(
        "INSERT INTO servers (guild, name) VALUES (?1, ?2) "
        "ON CONFLICT DO UPDATE SET name = ?2, removed = 0",
        (guild_id, name),
    )


async def mark_removed(tx: Transaction, guild_id: int) -> None:
    await tx.execute(
        "INSERT INTO servers (guild, removed) VALUES (?, 1) "
        "ON CONFLICT DO UPDATE SET name = NULL, removed = 1",
        (guild_id,),
    )


async def mark_greeted(tx: Transaction, guild_id: int, channel_id: int) -> None:
    await tx.execute(
        "UPDATE servers SET greeted = 1, greeting_channel = ? WHERE guild = ?",
        (channel_id, guild_id),
    )
