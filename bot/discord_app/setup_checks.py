"""Finds the permissions, channels and roles that a server's settings need and lack."""

from collections.abc import Iterator

import discord

from bot.discord_app import permissions, role_checks
from bot.models.server_settings import ServerSettings
from engine.core.text import join_words


def list_check_lines(
    guild: discord.Guild, settings: ServerSettings, current_channel_id: int | None
) -> list[str]:
    """Return a line for each finding. Without a match channel, check `current_channel_id`."""
    channel = guild.get_channel(settings.match_channel_id or current_channel_id or 0)
    lines: list[str] = []
    if isinstance(channel, discord.TextChannel):
        lines += _check_channel(channel)
    else:
        channel = None
        lines.append(
            "⚠️ The match channel was deleted. Choose another."
            if settings.match_channel_id
            else "⚠️ A match cannot be played in this kind of channel. Choose a text channel."
        )
    if settings.organiser_role_id and guild.get_role(settings.organiser_role_id) is None:
        lines.append("⚠️ The organiser role was deleted. Choose another.")
    lines += (f"⚠️ {problem}" for problem in _check_seat_role(guild, settings, channel))
    return lines


def _check_channel(channel: discord.TextChannel) -> Iterator[str]:
    if missing := permissions.list_missing_bot_permissions(channel):
        yield (
            f"⚠️ I lack **{join_words(missing)}** in {channel.mention}. Allow that for me under "
            "Edit Channel, Permissions."
        )
    else:
        yield f"✅ I can run matches in {channel.mention}."
    if missing := permissions.list_missing_player_permissions(channel, channel.guild.default_role):
        yield (
            f"⚠️ `@everyone` lacks **{join_words(missing)}** in {channel.mention}, so members can "
            "play there only if another role grants that."
        )


def _check_seat_role(
    guild: discord.Guild, settings: ServerSettings, channel: discord.TextChannel | None
) -> Iterator[str]:
    if settings.seat_role_id is None:
        return
    if (role := guild.get_role(settings.seat_role_id)) is None:
        yield "The open-seat role was deleted. Choose another."
        return
    if problem := role_checks.find_privilege_problem(role, settings):
        yield problem
    elif unlocked := role_checks.list_unlocked_channels(role):
        others_text = f" and {len(unlocked) - 1} more" if unlocked[1:] else ""
        yield (
            f"Any member can take {role.mention}, and with it see the private channel "
            f"{unlocked[0].mention}{others_text}."
        )
    if problem := role_checks.find_assignment_problem(role):
        yield problem
    if not (role.mentionable or (channel and channel.permissions_for(guild.me).mention_everyone)):
        yield (
            f"I cannot ping {role.mention}. Switch on **Allow anyone to mention this role** under "
            "Server Settings, Roles."
        )
