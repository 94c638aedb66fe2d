"""The Discord client: registers commands, routes by `custom_id` and runs the outbox dispatcher."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping

import discord
from cachetools import TTLCache
from discord import app_commands

from bot.discord_app.base_client import BaseClient, Interaction
from bot.discord_app.command_sync import retry_command_sync, sync_commands
from bot.discord_app.commands import (
    admin,
    campaigns,
    clocks,
    games,
    help_commands,
    hints,
    invitations,
    match_commands,
    modal_submissions,
    new_match,
    notes,
    order_panel,
    panel_navigation,
    play,
    replay_commands,
    reviews,
    server_setup,
    solo,
    standing_orders,
    tutorial,
    typed_orders,
    user_settings,
)
from bot.discord_app.commands.tournaments import (
    entry,
    group,
    leagues,
    management,
    panel,
    ratings,
    reports,
    rounds,
)
from bot.discord_app.delivery.outbox_dispatcher import OutboxDispatcher
from bot.discord_app.delivery.thread_archiving import archive_threads_periodically
from bot.discord_app.delivery.upload_scheduler import UploadScheduler
from bot.discord_app.interactions.burst_detector import BurstDetector
from bot.discord_app.interactions.clock_skew import ClockSkewEstimator
from bot.discord_app.interactions.edit_sequencer import EditSequencer
from bot.discord_app.interactions.handler_limiter import HandlerLimiter
from bot.discord_app.interactions.open_panels import OpenPanelRegistry
from bot.discord_app.interactions.rejected_input_cache import RejectedInputCache
from bot.discord_app.interactions.responses import Handler, Reply, handle_interaction
from bot.discord_app.interactions.user_lookup import refresh_display_name
from bot.discord_app.server_directory import DiscordDirectory
from bot.discord_app.server_monitor import ServerMonitor
from bot.models.entity_ref import EntityRef
from bot.services import scheduler
from bot.services.container import Services
from bot.services.damage import recovery
from engine.core.errors import InvalidInputError

MEMBER_CACHE_SIZE = 1000
MEMBER_CACHE_SECONDS = 30

COMMANDS = [
    *match_commands.COMMANDS,
    *user_settings.COMMANDS,
    *tutorial.COMMANDS,
    *ratings.COMMANDS,
    *solo.COMMANDS,
    *games.COMMANDS,
    *help_commands.COMMANDS,
]
COMPONENT_HANDLERS: Mapping[str, Handler] = {
    **invitations.COMPONENT_HANDLERS,
    **new_match.COMPONENT_HANDLERS,
    **order_panel.COMPONENT_HANDLERS,
    **panel_navigation.COMPONENT_HANDLERS,
    **hints.COMPONENT_HANDLERS,
    **notes.COMPONENT_HANDLERS,
    **games.COMPONENT_HANDLERS,
    **modal_submissions.COMPONENT_HANDLERS,
    **match_commands.COMPONENT_HANDLERS,
    **standing_orders.COMPONENT_HANDLERS,
    **clocks.COMPONENT_HANDLERS,
    **user_settings.COMPONENT_HANDLERS,
    **replay_commands.COMPONENT_HANDLERS,
    **reviews.COMPONENT_HANDLERS,
    **tutorial.COMPONENT_HANDLERS,
    **entry.COMPONENT_HANDLERS,
    **leagues.COMPONENT_HANDLERS,
    **management.COMPONENT_HANDLERS,
    **panel.COMPONENT_HANDLERS,
    **reports.COMPONENT_HANDLERS,
    **rounds.COMPONENT_HANDLERS,
    **ratings.COMPONENT_HANDLERS,
    **help_commands.COMPONENT_HANDLERS,
    **campaigns.COMPONENT_HANDLERS,
    **server_setup.COMPONENT_HANDLERS,
}
"""The handler for each `custom_id` prefix."""


class SandtableCommandTree(app_commands.CommandTree[BaseClient]):
    async def interaction_check(self, interaction: Interaction, /) -> bool:
        if is_rejected := group.needs_server(interaction):
            await handle_interaction(interaction, _reject_dm_command)
        return not is_rejected

    async def on_error(
        self, interaction: Interaction, error: app_commands.AppCommandError, /
    ) -> None:
        """Respond to an error that precedes any handler, such as a removed command."""
        if isinstance(error, app_commands.CommandInvokeError):
            await super().on_error(interaction, error)
        else:
            await handle_interaction(interaction, _reject_unknown_interaction)


class SandtableClient(BaseClient):
    def __init__(
        self,
        services: Services,
        *,
        one_thread: bool = False,
        greets_servers: bool = True,
        servers: frozenset[int] = frozenset(),
        shard_count: int | None = None,
    ) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            shard_count=shard_count,
        )
        self.services = services
        services.tournament_scheduler.directory = DiscordDirectory(self)
        self.render_locks = defaultdict(asyncio.Lock)
        self.uploads = UploadScheduler()
        self.handler_limiter = HandlerLimiter()
        self.burst_detector = BurstDetector()
        self.edits = EditSequencer()
        self.open_panels = OpenPanelRegistry(services.clock)
        self.clock_skew = ClockSkewEstimator()
        self.rejected_inputs = RejectedInputCache()
        self.recent_members = TTLCache(
            MEMBER_CACHE_SIZE, MEMBER_CACHE_SECONDS, services.clock.get_time
        )
        self.one_thread = one_thread
        self.greets_servers = greets_servers
        self.servers = servers
        self.outbox_dispatcher = OutboxDispatcher(self)
        self._server_monitor = ServerMonitor(self, self.outbox_dispatcher)
        self._background_tasks: list[asyncio.Task[None]] = []
        self._connected_shards: set[int] = set()
        self.tree = SandtableCommandTree(
            self,
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        for command in [*play.build_commands(), *typed_orders.build_commands(), *COMMANDS]:
            self.tree.add_command(command)
        self.tree.add_command(admin.command_group)
        self.tree.add_command(group.command_group)
        self.tree.add_command(campaigns.command_group)

    async def setup_hook(self) -> None:
        await self.services.uptime.load_heartbeat()
        jobs = [] if await sync_commands(self.tree) else [retry_command_sync(self.tree)]
        await recovery.retry_damaged(self.services.match_repository)
        await self.outbox_dispatcher.start_dispatching()
        await self.services.computer_players.start_tasks()
        jobs.append(
            scheduler.run_scheduler(
                self.services.match_repository,
                self.services.tournament_scheduler,
                self.services.open_seats,
            )
        )
        jobs.append(archive_threads_periodically(self))
        self._background_tasks = [asyncio.create_task(job) for job in jobs]

    async def close(self) -> None:
        for task in self._background_tasks:
            task.cancel()
        await self.services.computer_players.cancel_tasks()
        await self.services.reviews.cancel_tasks()
        await self.outbox_dispatcher.stop_dispatching()
        await super().close()

    async def on_shard_connect(self, shard_id: int) -> None:
        self._server_monitor.begin_session(shard_id)
        await self.on_shard_resumed(shard_id)

    async def on_shard_ready(self, shard_id: int) -> None:
        await self._server_monitor.reconcile_shard(shard_id)

    async def on_shard_resumed(self, shard_id: int) -> None:
        self._connected_shards.add(shard_id)
        if len(self._connected_shards) == self.shard_count:
            await self.services.uptime.mark_connected()

    async def on_shard_disconnect(self, shard_id: int) -> None:
        self._connected_shards.discard(shard_id)
        self.services.uptime.mark_disconnected()

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self._server_monitor.handle_removal(guild)

    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        await self.services.servers.suspend_server(guild.id)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        await self._server_monitor.handle_available(guild)

    on_guild_join = on_guild_available

    async def on_guild_role_update(self, before: discord.Role, after: discord.Role) -> None:
        if before.permissions != after.permissions:
            await self._server_monitor.greet_if_due(after.guild)

    async def on_guild_channel_create(self, channel: discord.abc.GuildChannel) -> None:
        await self._server_monitor.greet_if_due(channel.guild)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self.services.tournament_scheduler.check_channels(channel.guild.id)

    async def on_guild_channel_update(
        self, before: discord.abc.GuildChannel, after: discord.abc.GuildChannel
    ) -> None:
        if before.overwrites != after.overwrites:
            await self.services.tournament_scheduler.check_channels(after.guild.id)
            await self._server_monitor.greet_if_due(after.guild)

    async def on_raw_thread_update(self, update: discord.RawThreadUpdateEvent) -> None:
        """Retry pending deliveries, since the thread may have been unlocked."""
        if match_id := await self.services.gameplay.find_match_in_thread(update.thread_id):
            self.outbox_dispatcher.schedule_dispatch(EntityRef.for_match(match_id))

    async def on_interaction(self, interaction: Interaction) -> None:
        # Concurrent, so that storing a rename never delays the acknowledgement.
        jobs = [refresh_display_name(interaction)]
        interaction_types = discord.InteractionType
        if interaction.type in (interaction_types.component, interaction_types.modal_submit):
            jobs.append(handle_interaction(interaction, lambda: _route_by_custom_id(interaction)))
        await asyncio.gather(*jobs)


async def _route_by_custom_id(interaction: Interaction) -> Reply:
    custom_id, _, _idempotency_tag = (interaction.custom_id or "").partition("#")
    prefix, *arguments = custom_id.split(":")
    if prefix not in COMPONENT_HANDLERS:
        return await _reject_unknown_interaction()
    return await COMPONENT_HANDLERS[prefix](interaction, *arguments)


async def _reject_dm_command() -> Reply:
    raise InvalidInputError("Use that command in the tournament's server. It does not work in DMs.")


async def _reject_unknown_interaction() -> Reply:
    raise InvalidInputError(
        "I do not know that command or button any more. `/help` lists what I can do."
    )
