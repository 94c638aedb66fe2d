"""The order panels that players of live tournament games have open. Kept only in memory."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import NamedTuple

from cachetools import TTLCache

from bot.presentation.messages.message import Message
from bot.services.clock import Clock
from engine.competition.time_controls import MINUTE

PANEL_TTL_SECONDS = 14 * MINUTE
"""An interaction's token, with which its response is edited, expires after 15 minutes."""
MAX_USER_COUNT = 10_000


class PanelPosition(NamedTuple):
    """The match that a panel shows, and the seat's revision at the time."""

    match_id: int
    revision: int


@dataclass(slots=True)
class OpenPanel:
    message_id: int
    revision: int
    expires_at: float
    edit_message: Callable[[Message], Awaitable[None]]
    was_used: bool = False
    """Set when the player next opens or uses a panel of this match."""


class OpenPanelRegistry:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._panels_by_user: TTLCache[int, dict[int, OpenPanel]] = TTLCache(
            MAX_USER_COUNT, PANEL_TTL_SECONDS, clock.get_time
        )
        # Panels that show something else now. Their players may yet open another.
        self._replaced: TTLCache[int, bool] = TTLCache(
            MAX_USER_COUNT, PANEL_TTL_SECONDS, clock.get_time
        )

    def add_panel(
        self,
        discord_id: int,
        position: PanelPosition,
        message_id: int,
        edit_message: Callable[[Message], Awaitable[None]],
    ) -> None:
        now = self._clock.get_time()
        panels = self._panels_by_user.get(discord_id, {})
        if previous := panels.get(position.match_id):
            previous.was_used = True
        self._panels_by_user[discord_id] = {
            **{
                match_id: panel
                for match_id, panel in panels.items()
                if panel.expires_at > now and panel.message_id != message_id
            },
            position.match_id: OpenPanel(
                message_id, position.revision, now + PANEL_TTL_SECONDS, edit_message
            ),
        }
        self._replaced.pop(message_id, None)

    def mark_replaced(self, discord_id: int, message_id: int) -> None:
        """Record that the message now shows something else, which must not be overwritten."""
        panels = self._panels_by_user.get(discord_id, {}).values()
        if any(panel.message_id == message_id for panel in panels):
            self._replaced[message_id] = True

    def find_panel(self, discord_id: int, match_id: int) -> OpenPanel | None:
        """Return the user's latest panel of the match, if it can still be edited."""
        panel = self._panels_by_user.get(discord_id, {}).get(match_id)
        if panel and panel.expires_at > self._clock.get_time():
            return None if panel.message_id in self._replaced else panel
        return None

    def remove_panel(self, discord_id: int, match_id: int) -> None:
        self._panels_by_user.get(discord_id, {}).pop(match_id, None)
