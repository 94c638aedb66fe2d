"""Reads the names that identify matches and tournaments, without loading any match's log."""

from collections.abc import Callable, Iterable
from itertools import batched

import discord

from bot.discord_app.base_client import Interaction
from bot.discord_app.interactions.user_lookup import get_caller_id
from bot.discord_app.interactions.visibility import can_view_tournament
from bot.models.match_record import MatchRecord
from bot.presentation.games.registry import TEAM_GAMES
from bot.presentation.messages import text

READ_BATCH_SIZE = 100
MAX_DM_TOURNAMENTS = 25

NamesById = dict[int, list[str]]
"""The names of each id, newest first."""
MatchFilter = Callable[[MatchRecord], bool]


def can_view_channel(interaction: Interaction, channel_id: int) -> bool | None:
    """Return whether the user can view `channel_id`, or None if this server lacks it."""
    channel = interaction.guild.get_channel(channel_id) if interaction.guild else None
    if channel is None or not isinstance(interaction.user, discord.Member):
        return None
    return channel.permissions_for(interaction.user).view_channel


def is_campaign(record: MatchRecord) -> bool:
    return record.config.game in TEAM_GAMES


async def get_match_record(interaction: Interaction, match_id: int | None) -> MatchRecord | None:
    if match_id is None:
        return None
    return await interaction.client.services.search.find_record(match_id)


async def list_own_matches(interaction: Interaction, *, finished: bool) -> list[int]:
    search = interaction.client.services.search
    return await search.list_user_matches(await get_caller_id(interaction), finished=finished)


async def list_own_campaigns(
    interaction: Interaction, *, finished: bool, or_name_part: str | None = None
) -> list[int]:
    """Return the user's campaigns, and their matches against a name with `or_name_part` in it."""
    return await interaction.client.services.search.search_user_matches(
        await get_caller_id(interaction),
        finished=finished,
        games=TEAM_GAMES,
        name_part=or_name_part,
    )


async def list_running_matches(interaction: Interaction) -> list[int]:
    guild_id = interaction.guild_id
    return (
        await interaction.client.services.search.list_running_matches(guild_id) if guild_id else []
    )


async def list_tournament_matches(interaction: Interaction, ids: Iterable[int]) -> list[int]:
    return await interaction.client.services.search.list_tournament_matches(ids)


async def read_match_names(
    interaction: Interaction,
    ids: Iterable[int],
    include: MatchFilter,
    *,
    omit_user: bool = False,
    labels_only: bool = False,
) -> NamesById:
    """Return the players' names, and a campaign's own, of the `ids` that pass `include`.

    A player is indexed by both name and label, as in "Alex" and "Alex (2)". `labels_only` omits
    the former, for display.
    """
    search = interaction.client.services.search
    names: NamesById = {}
    for batch in batched(ids, READ_BATCH_SIZE, strict=False):
        records = list(filter(include, await search.list_records(batch)))
        labels_by_guild = await search.get_labels(records)
        for record in records:
            players = [
                seat.user
                for seat in record.seats
                if not (omit_user and seat.user.discord_id == interaction.user.id)
            ]
            labelled = [labels_by_guild[record.match_channel.guild_id][user.id] for user in players]
            if not labels_only:
                labelled += [user for user in players if user not in labelled]
            names[record.id] = [record.config.title] if is_campaign(record) else []
            names[record.id] += map(text.get_raw_name, labelled)
    return names


async def read_tournament_names(interaction: Interaction) -> tuple[NamesById, list[int]]:
    """Return the names of the tournaments that the user can view, and the unfinished ids.

    In a DM these are the user's own, in the servers of which they are still a member.
    """
    services, own_ids = interaction.client.services, None
    guild_ids = [interaction.guild_id or 0]
    if interaction.guild_id is None:
        user_id = await get_caller_id(interaction)
        own_ids = dict(await services.search.list_own_tournaments(user_id, MAX_DM_TOURNAMENTS))
        guild_ids = list(dict.fromkeys(own_ids.values()))
    rows = [
        (guild_id, *row)
        for guild_id in guild_ids
        for row in await services.tournaments.list_tournaments(guild_id, -1)
        if own_ids is None or row[0] in own_ids
    ]
    channel_ids = await services.search.get_tournament_channels(row[1] for row in rows)
    names: NamesById = {}
    unfinished_ids = []
    for guild_id, tournament_id, name, is_finished in sorted(rows, key=lambda row: row[3]):
        if await can_view_tournament(interaction, guild_id, channel_ids[tournament_id]):
            names[tournament_id] = [name]
            unfinished_ids += [] if is_finished else [tournament_id]
    return names, unfinished_ids
