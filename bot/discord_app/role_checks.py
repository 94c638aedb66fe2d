"""Checks that a role is safe for the bot to give to members."""

import discord

from bot.models.server_settings import ServerSettings
from engine.core.errors import AuthorizationError
from engine.core.text import join_words

_PERMISSION_LABELS = {"manage_guild": "Manage Server", "moderate_members": "Timeout Members"}
_ELEVATED_PERMISSIONS = discord.Permissions.elevated() | discord.Permissions(
    mention_everyone=True,
    manage_events=True,
    manage_nicknames=True,
    view_audit_log=True,
    view_guild_insights=True,
    mute_members=True,
    deafen_members=True,
    move_members=True,
    pin_messages=True,
    bypass_slowmode=True,
)


def find_privilege_problem(role: discord.Role, settings: ServerSettings) -> str | None:
    """Return why it is unsafe for any member to hold `role`, or None if it is safe.

    Call it before each assignment too, since a role's permissions can change.
    """
    if role.is_default() or role.managed:
        return f"Nobody can be given {role.mention}. Choose an ordinary role."
    if role.id == settings.organiser_role_id:
        return f"{role.mention} would let its holders create tournaments. Use two different roles."
    granted = role.permissions & ~role.guild.default_role.permissions
    if labels := _list_labels(granted & _ELEVATED_PERMISSIONS):
        return (
            f"{role.mention} grants **{labels}**, so I will not hand it out. Choose a role with "
            "no permissions."
        )
    for channel in role.guild.channels:
        allowed, _ = channel.overwrites_for(role).pair()
        if allowed.value and (labels := _list_labels(allowed & _ELEVATED_PERMISSIONS)):
            return (
                f"{role.mention} grants **{labels}** in {channel.mention}, so I will not hand it "
                "out. Choose a role with no permissions."
            )
    return None


def find_champion_role_problem(role: discord.Role, settings: ServerSettings) -> str | None:
    """Return why `role` cannot be awarded to a champion, or None if it can."""
    if role.id == settings.seat_role_id:
        return f"Any member can take {role.mention}, the open-seat role. Use two different roles."
    return find_privilege_problem(role, settings) or find_assignment_problem(role)


def list_unlocked_channels(role: discord.Role) -> list[discord.abc.GuildChannel]:
    """Return the channels that `role` can view and @everyone cannot."""
    return [
        channel
        for channel in role.guild.channels
        if not isinstance(channel, discord.CategoryChannel)
        and channel.permissions_for(role).view_channel
        and not channel.permissions_for(role.guild.default_role).view_channel
    ]


def require_assignable_by(member: discord.Member, role: discord.Role) -> None:
    """Raise `AuthorizationError` unless Discord would let `member` assign `role`."""
    if member.id == role.guild.owner_id:
        return
    if not member.guild_permissions.manage_roles:
        raise AuthorizationError("Choosing a role that I hand out needs **Manage Roles**.")
    if role >= member.top_role:
        raise AuthorizationError(f"{role.mention} is not below your highest role. Choose another.")


def find_assignment_problem(role: discord.Role) -> str | None:
    """Return what prevents the bot from assigning `role`, if anything does."""
    bot_member = role.guild.me
    if not bot_member.guild_permissions.manage_roles:
        return f"I need **Manage Roles** to hand out {role.mention}."
    if role >= bot_member.top_role:
        return f"My role must be above {role.mention} in the server's role list to hand it out."
    return None


def _list_labels(permissions: discord.Permissions) -> str:
    labels = [
        _PERMISSION_LABELS.get(flag, flag.replace("_", " ").title())
        for flag, is_granted in permissions
        if is_granted
    ]
    return join_words(labels) if labels else ""
