"""Messages that are waiting for delivery."""

from enum import StrEnum
from typing import NamedTuple

from bot.models.entity_ref import EntityRef
from bot.models.match_metadata import Notification


class MessageKind(StrEnum):
    OPENING = "opening"
    """Open the match's thread, and introduce the match in it."""
    EVENT_REPORT = "account"
    """Post the new events to the thread."""
    TURN_ALERT = "call"
    """Notify a seat that it is awaited, or that the match is over."""
    NOTIFICATION = "notice"
    ADD_MEMBER = "member"
    """Add a seat's user to the thread, so that it appears in their thread list."""
    DAMAGE = "damage"
    """A notice about a damaged match, which is delivered without loading the match."""
    GREETING = "greeting"
    """Introduce the bot to a server."""
    POST_UPDATE = "update"
    """Edit an invitation's post, so that it shows the invitation's current status."""


class OutboxMessage(NamedTuple):
    """A message about the log entries from `since` up to, but not including, `until`."""

    kind: MessageKind
    seat: int | None
    """The recipient, or None for everyone."""
    since: int
    until: int
    in_thread: bool = True
    """A seat's message is sent by DM if possible, and otherwise as a ping with no secrets."""
    notification: Notification | None = None
    dm_throttled: bool = False
    """Whether it is a ping because Discord throttled the DM, and not because DMs are closed."""


class Delivery(NamedTuple):
    owner: EntityRef
    number: int
    created_at: float
    message: OutboxMessage

    @property
    def match_id(self) -> int:
        assert self.owner.is_match, f"The message belongs to {self.owner}."
        return self.owner.id
