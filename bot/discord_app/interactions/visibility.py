"""Decides which channels a user can view, also when they ask from a DM."""

from dataclasses import dataclass, field

import discord

from bot.discord_app.base_client import Interaction


@dataclass(frozen=True)
class ChannelFilter:
    """Tells whether `user` can view a channel or thread of their server, by its id.

    A private thread, or one that is not cached, counts as hidden.
    """

    user: discord.User | discord.Member
    _results: dict[int, bool] = field(default_factory=dict, compare=False)

    def __call__(self, channel_id: int) -> bool:
        if channel_id not in self._results:
            self._results[channel_id] = self._check_channel(channel_id)
        return self._results[channel_id]

    def _check_channel(self, channel_id: int) -> bool:
        if not isinstance(self.user, discord.Member):
            return False
        channel = self.user.guild.get_channel_or_thread(channel_id)
        if isinstance(channel, discord.Thread):
            return not channel.is_private() and self(channel.parent_id)
        return channel is not None and channel.permissions_for(self.user).view_channel


async def find_member(interaction: Interaction, guild_id: int) -> discord.Member | None:
    """Return the caller as a member of `guild_id`, or None if they or the bot are not in it.

    From a DM this takes one request. From another server the result is always None.
    """
    user, client = interaction.user, interaction.client
    if interaction.guild_id is not None:
        is_in_server = interaction.guild_id == guild_id
        return user if is_in_server and isinstance(user, discord.Member) else None
    # Autocomplete runs at every keystroke, so only it may use an earlier interaction's result.
    is_autocomplete = interaction.type is discord.InteractionType.autocomplete
    members = (
        client.recent_members if is_autocomplete else interaction.extras.setdefault("members", {})
    )
    if (key := (guild_id, user.id)) not in members:
        guild = None if client.has_outage(guild_id) else client.get_guild(guild_id)
        try:
            members[key] = await guild.fetch_member(user.id) if guild else None
        except discord.NotFound, discord.Forbidden:
            members[key] = None
    member: discord.Member | None = members.get(key)
    return member


async def can_view_tournament(interaction: Interaction, guild_id: int, channel_id: int) -> bool:
    """Return whether the caller is in `guild_id`, and its channel is visible to them or deleted."""
    if (member := await find_member(interaction, guild_id)) is None:
        return False
    channel = member.guild.get_channel(channel_id)
    return channel is None or channel.permissions_for(member).view_channel
