"""Challenges and open seats."""

from enum import StrEnum
from typing import NamedTuple

from bot.models.match_config import MatchChannel, MatchConfig
from bot.models.user import User


class InvitationStatus(StrEnum):
    DRAFT = "draft"
    """An open seat that is not posted yet, because its host was offered compatible ones."""
    OPEN = "open"
    ACCEPTED = "accepted"
    DECLINED = "declined"
    WITHDRAWN = "withdrawn"
    EXPIRED = "expired"


class Invitation(NamedTuple):
    config: MatchConfig
    pack_id: int
    host: User
    guest: User | None
    host_side: str | None
    match_channel: MatchChannel
    rematch_of: int | None
    created_at: float
    id: int = 0
    status: InvitationStatus = InvitationStatus.OPEN
    match_id: int | None = None
    expires_at: float = 0
    """A Unix time."""
    post_channel_id: int | None = None
    """The channel or thread of its post. None if it has no post, or was stored without this."""
    pinged_role_id: int | None = None
    """The role that its post pings."""
