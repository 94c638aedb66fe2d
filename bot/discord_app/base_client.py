"""The client attributes that a handler can access through `interaction.client`."""

import asyncio
from collections import defaultdict

import discord
from cachetools import TTLCache

from bot.discord_app.delivery.upload_scheduler import UploadScheduler
from bot.discord_app.interactions.burst_detector import BurstDetector
from bot.discord_app.interactions.clock_skew import ClockSkewEstimator
from bot.discord_app.interactions.edit_sequencer import EditSequencer
from bot.discord_app.interactions.handler_limiter import HandlerLimiter
from bot.discord_app.interactions.open_panels import OpenPanelRegistry
from bot.discord_app.interactions.rejected_input_cache import RejectedInputCache
from bot.services.container import Services


class BaseClient(discord.AutoShardedClient):
    services: Services
    render_locks: defaultdict[tuple[bool, bool], asyncio.Lock]
    """By whether a post's picture is slow to render, and whether it is of a custom pack."""
    uploads: UploadScheduler
    handler_limiter: HandlerLimiter
    burst_detector: BurstDetector
    edits: EditSequencer
    open_panels: OpenPanelRegistry
    clock_skew: ClockSkewEstimator
    rejected_inputs: RejectedInputCache
    recent_members: TTLCache[tuple[int, int], discord.Member | None]
    """The members that autocomplete fetched from a DM, by guild id and user id."""
    one_thread: bool
    """Whether players can see only one thread, as in the sandbox: no DMs, and no new threads."""
    greets_servers: bool
    servers: frozenset[int]
    """The only servers that may start matches. Empty allows all."""

    def has_outage(self, guild_id: int) -> bool:
        guild = self.get_guild(guild_id)
        return guild is not None and guild.unavailable


Interaction = discord.Interaction[BaseClient]
