"""What the tournament service needs to know about a Discord server."""

from collections.abc import Sequence
from typing import Protocol


class ServerDirectory(Protocol):
    def is_channel_lost(self, guild_id: int, channel_id: int) -> bool:
        """Return whether the channel is known to be deleted, or unusable for matches."""

    async def find_departed(self, guild_id: int, user_ids: Sequence[int]) -> set[int]:
        """Return the `user_ids` that are known to have left the server."""
