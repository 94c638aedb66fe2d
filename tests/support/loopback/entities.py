"""Users, guilds and channels, and their JSON representations in Discord's API."""

import time
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import IntFlag
from itertools import count
from typing import TYPE_CHECKING, Any

from tests.support.loopback.errors import ApiErrorCode

if TYPE_CHECKING:
    from tests.support.loopback.messages import LoopbackMessage

Json = dict[str, Any]
DISCORD_EPOCH_MS = 1_420_070_400_000

_id_counter = count()


def generate_snowflake(clock_offset: float = 0) -> int:
    """Return a new id. It encodes the time, which is how history is searched by date."""
    return (int((time.time() + clock_offset) * 1000) - DISCORD_EPOCH_MS << 22) + next(_id_counter)


def format_snowflake_time(snowflake_id: int) -> str:
    return datetime.fromtimestamp(((snowflake_id >> 22) + DISCORD_EPOCH_MS) / 1000, UTC).isoformat()


class Permission(IntFlag):
    MANAGE_GUILD = 1 << 5
    VIEW_CHANNEL = 1 << 10
    SEND_MESSAGES = 1 << 11
    EMBED_LINKS = 1 << 14
    ATTACH_FILES = 1 << 15
    READ_MESSAGE_HISTORY = 1 << 16
    USE_APPLICATION_COMMANDS = 1 << 31
    CREATE_PUBLIC_THREADS = 1 << 35
    SEND_MESSAGES_IN_THREADS = 1 << 38


NO_PERMISSIONS = Permission(0)
MANAGE_ROLES = 1 << 28
"""Not in `Permission`, whose members are granted by default."""
# Not a plain inversion, which would set the unnamed Administrator bit too.
DEFAULT_PERMISSIONS = Permission(sum(Permission)) & ~Permission.MANAGE_GUILD


@dataclass(eq=False)
class LoopbackUser:
    name: str
    bot: bool = False
    dms_open: bool = True
    permissions: Permission = DEFAULT_PERMISSIONS
    id: int = field(default_factory=generate_snowflake)

    def to_json(self) -> Json:
        return {
            "id": str(self.id),
            "username": self.name.lower(),
            "global_name": self.name,
            "discriminator": "0",
            "avatar": None,
            "bot": self.bot,
        }

    def to_member_json(self) -> Json:
        return {
            "user": self.to_json(),
            "roles": [],
            "joined_at": format_snowflake_time(self.id),
            "flags": 0,
            "permissions": str(self.permissions.value),
        }


@dataclass(eq=False)
class LoopbackGuild:
    name: str
    bot: LoopbackUser
    members: set[LoopbackUser]
    unavailable: bool = False
    max_active_threads: int = 1000
    upload_error: ApiErrorCode | None = None
    """The error returned for any request that has a file."""
    blocked_text: dict[str, ApiErrorCode] = field(default_factory=dict)
    """The error returned for a message or thread name that contains each string."""
    assignable_role_id: int | None = None
    """A role without permissions, above which the bot has a role with Manage Roles."""
    id: int = field(default_factory=generate_snowflake)

    def to_json(self) -> Json:
        everyone_role = {
            "id": str(self.id),
            "name": "@everyone",
            "permissions": str(DEFAULT_PERMISSIONS.value),
        }
        roles, bot_member = list[Json]([everyone_role]), self.bot.to_member_json()
        if self.assignable_role_id:
            bot_member["roles"] = [bot_role_id := str(self.bot.id)]
            roles += [
                {"id": str(self.assignable_role_id), "name": "Opponents", "position": 1},
                {"id": bot_role_id, "name": "Bot", "position": 2, "permissions": str(MANAGE_ROLES)},
            ]
        return {
            "id": str(self.id),
            "name": self.name,
            "unavailable": False,
            "member_count": len(self.members),
            "roles": roles,
            # Without the members intent, a bot receives only its own member object.
            "members": [bot_member],
        }


@dataclass(eq=False)
class LoopbackTextChannel:
    guild: LoopbackGuild
    name: str
    denied_to_bot: Permission = NO_PERMISSIONS
    """The permissions that a moderator has denied to the bot in this channel."""
    denied_to_members: Permission = NO_PERMISSIONS
    id: int = field(default_factory=generate_snowflake)
    messages: list[LoopbackMessage] = field(default_factory=list, repr=False)

    def to_json(self) -> Json:
        deny = str(self.denied_to_bot.value)
        overwrite = {"id": str(self.guild.bot.id), "type": 1, "allow": "0", "deny": deny}
        deny = str(self.denied_to_members.value)
        members = [
            {"id": str(member.id), "type": 1, "allow": "0", "deny": deny}
            for member in (self.guild.members if self.denied_to_members else ())
        ]
        return {
            "id": str(self.id),
            "type": 0,
            "guild_id": str(self.guild.id),
            "name": self.name,
            "position": 0,
            "permission_overwrites": [overwrite, *members],
        }


@dataclass(eq=False)
class LoopbackThread:
    parent: LoopbackTextChannel
    name: str
    id: int
    """The id of the thread's starter message."""
    archived: bool = False
    locked: bool = False
    members: set[LoopbackUser] = field(default_factory=set)
    messages: list[LoopbackMessage] = field(default_factory=list, repr=False)

    @property
    def guild(self) -> LoopbackGuild:
        return self.parent.guild

    @property
    def denied_to_bot(self) -> Permission:
        return self.parent.denied_to_bot

    def to_json(self) -> Json:
        return {
            "id": str(self.id),
            "type": 11,
            "guild_id": str(self.guild.id),
            "parent_id": str(self.parent.id),
            "owner_id": str(self.guild.bot.id),
            "name": self.name,
            "message_count": len(self.messages),
            "member_count": 1,
            "thread_metadata": {
                "archived": self.archived,
                "locked": self.locked,
                "auto_archive_duration": 10080,
                "archive_timestamp": format_snowflake_time(self.id),
            },
        }


@dataclass(eq=False)
class LoopbackDmChannel:
    recipient: LoopbackUser
    id: int = field(default_factory=generate_snowflake)
    messages: list[LoopbackMessage] = field(default_factory=list, repr=False)
    guild = None
    denied_to_bot = NO_PERMISSIONS

    def to_json(self) -> Json:
        return {"id": str(self.id), "type": 1, "recipients": [self.recipient.to_json()]}


LoopbackChannel = LoopbackTextChannel | LoopbackThread | LoopbackDmChannel
