"""The REST endpoints for channels and messages, with Discord's error conditions."""

import time
from collections.abc import Mapping

from tests.support.loopback.discord_state import DiscordState
from tests.support.loopback.entities import (
    Json,
    LoopbackChannel,
    LoopbackDmChannel,
    LoopbackGuild,
    LoopbackTextChannel,
    LoopbackThread,
    Permission,
)
from tests.support.loopback.errors import ApiError, ApiErrorCode
from tests.support.loopback.messages import LoopbackMessage, RequestBody

MAX_NONCE_LENGTH = 25
MAX_THREAD_NAME_LENGTH = 100


class ChannelEndpoints:
    def __init__(self, state: DiscordState) -> None:
        self.nonce_ttl_seconds = 120.0
        """How long a repeated nonce returns the earlier message."""
        self.dms_throttled = False
        self._state = state
        self._messages_by_nonce: dict[str, LoopbackMessage] = {}

    def clear_nonces(self) -> None:
        self._messages_by_nonce.clear()

    def get_channel(self, body: RequestBody, channel: str) -> Json:
        return self._get_visible_channel(channel).to_json()

    def open_dm(self, body: RequestBody) -> Json:
        user = self._state.users.get(int(body.fields["recipient_id"]))
        if user is None:
            raise ApiError(ApiErrorCode.UNKNOWN_USER)
        if self.dms_throttled:
            raise ApiError(ApiErrorCode.DMS_OPENED_TOO_FAST)
        # Closed DMs cause an error only when a message is sent.
        return self._state.get_dm_channel(user).to_json()

    def create_message(self, body: RequestBody, channel: str) -> Json:
        target, nonce = self._get_visible_channel(channel), str(body.fields.get("nonce", ""))
        self._require_writable(target)
        if body.upload_sizes:
            _require_permission(target, Permission.ATTACH_FILES)
        require_allowed_content(target, body)
        if len(nonce) > MAX_NONCE_LENGTH:
            raise ApiError(ApiErrorCode.INVALID_BODY)
        message = self._messages_by_nonce.get(nonce) if body.fields.get("enforce_nonce") else None
        if message is None or time.perf_counter() - message.posted_at >= self.nonce_ttl_seconds:
            if isinstance(target, LoopbackThread) and target.archived:
                self._require_thread_capacity(target.guild)
            self._messages_by_nonce[nonce] = message = LoopbackMessage(
                target, self._state.bot, body
            )
            target.messages.append(message)
            if isinstance(target, LoopbackThread) and target.archived:
                self._state.update_thread(target)
        return {**message.to_json(), "nonce": nonce}

    def edit_message(self, body: RequestBody, channel: str, message: str) -> Json:
        target_message = _get_message(self._get_visible_channel(channel), message)
        require_editable(target_message)
        target_message.apply_edit(body)
        return target_message.to_json()

    def list_messages(self, body: RequestBody, channel: str) -> list[Json]:
        target = self._get_visible_channel(channel)
        query: Mapping[str, str] = body.fields
        # Without this permission Discord returns an empty list, not an error.
        if Permission.READ_MESSAGE_HISTORY in target.denied_to_bot:
            return []
        limit = int(query.get("limit", 50))
        if "after" in query:
            page = [item for item in target.messages if item.id > int(query["after"])][:limit]
        else:
            before = int(query.get("before", 1 << 64))
            page = [item for item in target.messages if item.id < before][-limit:]
        return [message.to_json() for message in reversed(page)]

    def start_thread(self, body: RequestBody, channel: str, message: str) -> Json:
        parent, name = self._get_visible_channel(channel), body.fields["name"]
        if (
            not isinstance(parent, LoopbackTextChannel)
            or not 0 < len(name) <= MAX_THREAD_NAME_LENGTH
        ):
            raise ApiError(ApiErrorCode.INVALID_BODY)
        _require_permission(parent, Permission.CREATE_PUBLIC_THREADS)
        starter_message = _get_message(parent, message)
        if starter_message.id in self._state.channels:
            raise ApiError(ApiErrorCode.THREAD_EXISTS)
        require_allowed_content(parent, body)
        self._require_thread_capacity(parent.guild)
        return self._state.add_thread(parent, name, starter_message.id).to_json()

    def edit_thread(self, body: RequestBody, channel: str) -> Json:
        thread = self._get_thread(channel)
        if thread.locked:
            raise ApiError(ApiErrorCode.THREAD_LOCKED)
        self._state.update_thread(thread, archived=body.fields["archived"])
        return thread.to_json()

    def add_thread_member(self, body: RequestBody, channel: str, user: str) -> None:
        thread, member = self._get_thread(channel), self._state.users.get(int(user))
        _require_permission(thread, Permission.SEND_MESSAGES_IN_THREADS)
        if thread.archived:
            raise ApiError(ApiErrorCode.THREAD_ARCHIVED)
        if member is None or member not in thread.guild.members:
            raise ApiError(ApiErrorCode.UNKNOWN_MEMBER)
        thread.members.add(member)

    def _get_thread(self, channel_id: str) -> LoopbackThread:
        if not isinstance(thread := self._get_visible_channel(channel_id), LoopbackThread):
            raise ApiError(ApiErrorCode.INVALID_BODY)
        return thread

    def _require_thread_capacity(self, guild: LoopbackGuild) -> None:
        threads = self._state.threads
        if (
            sum(thread.guild is guild and not thread.archived for thread in threads)
            >= guild.max_active_threads
        ):
            raise ApiError(ApiErrorCode.THREAD_LIMIT_REACHED)

    def _get_visible_channel(self, channel_id: str) -> LoopbackChannel:
        channel = self._state.channels.get(int(channel_id))
        if channel is None or (channel.guild and channel.guild.unavailable):
            raise ApiError(ApiErrorCode.UNKNOWN_CHANNEL)
        is_bot_removed = channel.guild is not None and channel.guild not in self._state.guilds
        if is_bot_removed or Permission.VIEW_CHANNEL in channel.denied_to_bot:
            raise ApiError(ApiErrorCode.MISSING_ACCESS)
        return channel

    def _require_writable(self, channel: LoopbackChannel) -> None:
        match channel:
            case LoopbackDmChannel(recipient=user):
                if not any(user in guild.members for guild in self._state.guilds):
                    raise ApiError(ApiErrorCode.NO_MUTUAL_GUILDS)
                if not user.dms_open:
                    raise ApiError(ApiErrorCode.CANNOT_MESSAGE_USER)
            case LoopbackThread():
                _require_permission(channel, Permission.SEND_MESSAGES_IN_THREADS)
                if channel.locked:
                    raise ApiError(ApiErrorCode.THREAD_LOCKED)
            case LoopbackTextChannel():
                _require_permission(channel, Permission.SEND_MESSAGES)


def require_allowed_content(channel: LoopbackChannel, body: RequestBody) -> None:
    """Raise the API error that the guild's filters give for the files or text in `body`."""
    if channel.guild is None:
        return
    if body.upload_sizes and channel.guild.upload_error:
        raise ApiError(channel.guild.upload_error)
    for blocked, code in channel.guild.blocked_text.items():
        if blocked in (body.fields.get("content") or body.fields.get("name") or ""):
            raise ApiError(code)


def require_editable(message: LoopbackMessage) -> None:
    if isinstance(thread := message.channel, LoopbackThread) and not message.is_ephemeral:
        if thread.locked:
            raise ApiError(ApiErrorCode.THREAD_LOCKED)
        if thread.archived:
            raise ApiError(ApiErrorCode.THREAD_ARCHIVED)


def _require_permission(channel: LoopbackChannel, permission: Permission) -> None:
    if permission in channel.denied_to_bot:
        raise ApiError(ApiErrorCode.MISSING_PERMISSIONS)


def _get_message(channel: LoopbackChannel, message_id: str) -> LoopbackMessage:
    for message in reversed(channel.messages):
        if message.id == int(message_id):
            return message
    raise ApiError(ApiErrorCode.UNKNOWN_MESSAGE)
