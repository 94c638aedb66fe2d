"""Users, and their Discord identities."""

from enum import StrEnum
from typing import NamedTuple

UNKNOWN_USER_ID = 0
"""The id of anyone who is not stored. No row has it, so they are a spectator of every match."""


class DiscordIdentity(NamedTuple):
    """A user's Discord id and display name."""

    discord_id: int
    name: str


class NotificationMode(StrEnum):
    DM = "dm"
    SILENT_DM = "silent-dm"
    THREAD = "thread"


class User(NamedTuple):
    id: int
    discord_id: int | None
    name: str
    dm_channel: int | None
    told_dms_closed: bool
    notify: str
    zone: str | None
    quiet_from: int | None
    """Minutes after midnight in `zone`."""
    quiet_until: int | None
    away_until: int
    """In game time."""
    computer: str | None = None
    """The computer's level, or None for a human."""

    @property
    def is_forgotten(self) -> bool:
        return self.discord_id is None and self.computer is None
