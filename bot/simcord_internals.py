"""The only module that uses SimCord's private API, which includes its `Backend`.

It is written for SimCord 3.2.1, so check each definition when SimCord is upgraded.
"""

from collections.abc import Awaitable, Callable, Mapping
from itertools import count
from pathlib import Path
from typing import Any, override

import discord
import simcord
from aiohttp import web
from discord import ChannelType, ComponentType
from simcord.backend import Backend
from simcord.backend.models import Channel, Message, User
from simcord.components import walk_components as walk_components

from bot.store.discord_ids import DiscordIds

SETTLE_POLL_SECONDS = 0.001
FIRST_SELECT_ID = 1000
"""Greater than any automatic component id, since a message has at most 40 components."""


class RestorableEnv(simcord.Env):
    """An environment that can resume from a database. It awaits `after_advance` as time passes."""

    def __init__(
        self,
        client: discord.Client,
        settle_timeout: float,
        after_advance: Callable[[], Awaitable[None]],
    ) -> None:
        super().__init__(client, settle_timeout=settle_timeout)
        self.backend.bot_user.name = "Sandtable"
        self._after_advance = after_advance
        self._restored_guild_ids: set[int] = set()
        self._unclaimed_user_names: dict[int, str] = {}

    def restore_state(self, stored: DiscordIds, last_heartbeat: float) -> None:
        """Recreate the `stored` servers, channels, threads and users, without their messages."""
        _restore_backend(self.backend, stored, last_heartbeat)
        self._restored_guild_ids = {
            match_channel.guild_id for match_channel in stored.match_channels
        }
        self._unclaimed_user_names = stored.user_names

    @override
    def create_user(self, name: str, **options: Any) -> simcord.UserHandle:
        """Return the stored player with this name the first time, and otherwise a new user."""
        display_name = options.get("global_name") or name
        for user_id, stored_name in self._unclaimed_user_names.items():
            if stored_name == display_name:
                del self._unclaimed_user_names[user_id]
                return simcord.UserHandle(self, self.backend.get_user(user_id))
        return super().create_user(name, **options)

    @override
    def create_guild(self, name: str = "Test Guild", **options: Any) -> simcord.GuildHandle:
        """Return the stored server if `id` names one, and otherwise a new server."""
        if options.get("id") not in self._restored_guild_ids:
            return super().create_guild(name, **options)
        guild = simcord.GuildHandle(self, self.backend.edit_guild(options["id"], {"name": name}))
        self._guilds.append(guild)
        return guild

    @override
    async def advance_time(self, seconds: float) -> None:
        await super().advance_time(seconds)
        await self._after_advance()

    @override
    async def _settle_internal(self, **options: Any) -> None:
        # Only start-up passes `timeout` alone: a fixed 5 s, which the computer's search can exceed.
        if options.keys() == {"timeout"}:
            del options["timeout"]
        # The default of 50 ms is spent in nearly every interaction and heartbeat.
        options["idle"] = SETTLE_POLL_SECONDS
        await super()._settle_internal(**options)


def _restore_backend(backend: Backend, stored: DiscordIds, last_heartbeat: float) -> None:
    # SimCord always starts on the same date and derives ids from its clock, so resume after the
    # last stored second.
    backend.advance_clock(max(0, last_heartbeat + 1 - backend.clock.now().timestamp()))

    guild_ids = {match_channel.guild_id for match_channel in stored.match_channels}
    other_ids = {
        id for match_channel in stored.match_channels for id in match_channel if id is not None
    }
    other_ids.update(stored.user_names, stored.dm_channels.values())
    # No new id may equal a stored one. `create_guild` reserves a guild's id itself.
    for id in other_ids - guild_ids:
        backend.reserve_id(id)
    _restore_users(backend, stored)
    _restore_guilds(backend, stored)


def _restore_users(backend: Backend, stored: DiscordIds) -> None:
    for user_id, name in stored.user_names.items():
        backend.users[user_id] = User(id=user_id, name=name)
    for user_id, channel_id in stored.dm_channels.items():
        _add_channel(backend, channel_id, guild_id=None).recipient_ids = [user_id]
        backend.dm_channels[user_id] = channel_id


def _restore_guilds(backend: Backend, stored: DiscordIds) -> None:
    for guild_id, channel_id, _, thread_id in stored.match_channels:
        if guild_id not in backend.guilds:
            backend.create_guild(str(guild_id), id=guild_id)
            for user_id in stored.user_names:
                backend.add_member(guild_id, user_id)
        if channel_id not in backend.channels:
            _add_channel(backend, channel_id, guild_id)
            backend.guilds[guild_id].channel_ids.append(channel_id)
        if thread_id is not None and thread_id not in backend.channels:
            owner_id = backend.bot_user.id
            backend.create_thread(
                channel_id, str(thread_id), owner_id, message_id=thread_id, broadcast=False
            )


def _add_channel(backend: Backend, channel_id: int, guild_id: int | None) -> Channel:
    """`Backend.create_channel` does not accept an id."""
    channel_type = ChannelType.private if guild_id is None else ChannelType.text
    name = None if guild_id is None else str(channel_id)
    channel = Channel(id=channel_id, type=channel_type.value, name=name, guild_id=guild_id)
    backend.channels[channel_id] = channel
    backend.messages[channel_id] = {}
    return channel


def reset_selects_after_use(env: simcord.Env) -> None:
    """Give a message's selects new ids whenever it is edited or one of its controls is used.

    The page stores a selection by component id. While the id is unchanged, it ignores the
    options' `default` flags and does not submit the stored selection again.
    """
    backend: Any = env.backend
    select_ids = count(FIRST_SELECT_ID)
    edit_message = backend.edit_message

    def renumber_selects(message: Any) -> None:
        for component in walk_components(message.components):
            if component["type"] == ComponentType.string_select.value:
                component["id"] = next(select_ids)

    def edit_and_renumber(*arguments: Any, **options: Any) -> Any:
        message = edit_message(*arguments, **options)
        renumber_selects(message)
        return message

    def handle_event(event: str, payload: Mapping[str, Any]) -> None:
        # A rejected order or a cancelled modal leaves the message unedited.
        if event == "INTERACTION_CREATE" and (source := payload.get("message")):
            renumber_selects(backend.get_message(int(source["channel_id"]), int(source["id"])))

    # Editing an ephemeral message emits no event to subscribe to.
    backend.edit_message = edit_and_renumber
    backend.subscribers.append(handle_event)


def serve_original_images(preview: Any) -> None:
    """Skip the conversion to PNG, which starts a process for every board that is shown."""
    prepare_asset = preview._prepare_asset

    async def read_original(context_id: str | None, asset_id: str, **_: Any) -> Any:
        return await prepare_asset(context_id, asset_id, download=True)

    preview._prepare_asset = read_original


def extend_static_resources(preview: Any, extension_paths: Mapping[str, Path]) -> None:
    """Append a file to each static resource whose URL path is a key of `extension_paths`."""
    serve_static = preview._server._static

    async def serve_extended(request: web.Request) -> web.Response:
        response: web.Response = await serve_static(request)
        if path := extension_paths.get(request.path):
            response.text = f"{response.text}\n{path.read_text(encoding='utf-8')}"
        return response

    preview._server._static = serve_extended


def list_stored_messages(env: simcord.Env, channel_id: int | None = None) -> list[Message]:
    """Return the messages of `channel_id`, or of every channel, oldest first."""
    by_channel = env.backend.messages
    groups = by_channel.values() if channel_id is None else [by_channel.get(channel_id, {})]
    messages = (message for group in groups for message in group.values())
    return sorted(messages, key=lambda message: message.id)


def get_stored_message(response: simcord.ResponseMessage) -> Message:
    return response._message


def read_attachment(env: simcord.Env, url: str) -> bytes | None:
    return env.backend.cdn.get(url)


def is_dm_channel(env: simcord.Env, channel_id: int) -> bool:
    return env.backend.get_channel(channel_id).guild_id is None


def get_global_command_id(env: simcord.Env, name: str) -> int:
    command = env.backend.find_command(name, None, type=1)
    if command is None:
        raise LookupError(f"No global slash command is named {name!r}.")
    return int(command["id"])


def archive_thread(env: simcord.Env, thread_id: int) -> None:
    """Archive `thread_id` without a gateway event, as happens while the bot is offline."""
    metadata = env.backend.get_channel(thread_id).thread_metadata
    if metadata is None:
        raise ValueError(f"Channel {thread_id} is not a thread.")
    metadata.archived = True


def rename_user(env: simcord.Env, user_id: int, global_name: str) -> None:
    env.backend.users[user_id].global_name = global_name


def remove_member_roles(env: simcord.Env, guild_id: int, user_id: int) -> None:
    env.backend.edit_member(guild_id, user_id, {"role_ids": []})


def clear_injected_errors(env: simcord.Env) -> None:
    env.backend.faults.clear()
