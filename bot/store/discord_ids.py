"""The Discord objects that the database refers to."""

from typing import NamedTuple

from bot.models.match_config import NO_SERVER, MatchChannel
from bot.store import matches
from bot.store.transaction import Transaction


class DiscordIds(NamedTuple):
    match_channels: list[MatchChannel]
    """Every server channel and thread in use. DMs are excluded."""
    user_names: dict[int, str]
    dm_channels: dict[int, int]
    """Channel id by user id."""


async def get_discord_ids(tx: Transaction) -> DiscordIds:
    channel_rows = await tx.fetch_all(
        "SELECT guild, channel, anchor, thread FROM matches "
        "UNION SELECT guild, channel, NULL, thread FROM invitations "
        "UNION SELECT guild, channel, NULL, NULL FROM tournaments "
        "UNION SELECT guild, match_channel, NULL, NULL FROM servers WHERE match_channel NOT NULL"
    )
    user_rows = await tx.fetch_all("SELECT discord_id, name FROM people WHERE discord_id NOT NULL")
    dm_rows = await tx.fetch_all(
        "SELECT discord_id, dm_channel FROM people "
        "WHERE discord_id NOT NULL AND dm_channel NOT NULL "
        "UNION SELECT discord_id, channel FROM matches JOIN seats ON match = matches.id "
        "JOIN people ON person = people.id WHERE discord_id NOT NULL AND guild = ?",
        (NO_SERVER,),
    )
    match_channels = [
        match_channel
        for match_channel in map(matches.build_match_channel, channel_rows)
        if not match_channel.is_dm
    ]
    return DiscordIds(
        match_channels,
        {row["discord_id"]: row["name"] for row in user_rows},
        {row["discord_id"]: row["dm_channel"] for row in dm_rows},
    )
