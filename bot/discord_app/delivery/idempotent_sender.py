"""Posts a message at most once, however often its delivery is retried."""

import asyncio
import hashlib
from collections.abc import Callable
from contextlib import ExitStack
from datetime import UTC, datetime

import discord

from bot.discord_app import error_codes as codes
from bot.discord_app.base_client import BaseClient
from bot.discord_app.delivery.upload_scheduler import UploadPriority
from bot.discord_app.payloads import build_post_payload
from bot.models.entity_ref import EntityType
from bot.models.match_metadata import ThreadFailureReason
from bot.models.outbox_message import Delivery
from bot.presentation.components import SelectMenu
from bot.presentation.messages import text
from bot.presentation.messages.message import Message, get_upload_size, render_picture
from bot.presentation.messages.text_board import format_text_board
from bot.presentation.rendering.picture import Picture
from bot.presentation.rendering.render_executor import CustomPackRender
from engine.competition.time_controls import MINUTE

TOO_MANY_REQUESTS = 429
MAX_CLOCK_SKEW_SECONDS = 10 * MINUTE
MAX_HISTORY_MESSAGES = 1000
MAX_NONCE_LENGTH = 25
_TAG_MARKERS = {
    EntityType.MATCH: "",
    EntityType.TOURNAMENT: "-",
    EntityType.INVITATION: "i",
    EntityType.SERVER: "s",
}
_THREAD_FAULTS_BY_CODE = {
    codes.UNKNOWN_CHANNEL: ThreadFailureReason.DELETED,
    codes.THREAD_LOCKED: ThreadFailureReason.LOCKED,
    codes.MISSING_ACCESS: ThreadFailureReason.FORBIDDEN,
    codes.MISSING_PERMISSIONS: ThreadFailureReason.FORBIDDEN,
    **dict.fromkeys(codes.THREAD_LIMIT_REACHED, ThreadFailureReason.LIMIT_REACHED),
}


class HistoryUnavailableError(Exception):
    """The channel's history is unreadable, so a retry cannot check for a duplicate.

    Without Read Message History, Discord returns an empty history instead of an error.
    """

    def __init__(self, fault: ThreadFailureReason) -> None:
        self.fault = fault


def get_thread_fault(error: Exception) -> ThreadFailureReason | None:
    return (
        error.fault
        if isinstance(error, HistoryUnavailableError)
        else _THREAD_FAULTS_BY_CODE.get(getattr(error, "code", 0))
    )


def is_permanent_error(error: Exception) -> bool:
    """Return whether Discord rejected the request, so that an immediate retry would also fail."""
    return isinstance(error, HistoryUnavailableError) or (
        isinstance(error, discord.HTTPException)
        and error.status < 500
        and error.status != TOO_MANY_REQUESTS
        and error.code != codes.DMS_OPENED_TOO_FAST
    )


class IdempotentSender:
    """Sends the posts of one delivery.

    `is_possibly_sent` means an earlier attempt may have succeeded.
    """

    def __init__(
        self, client: BaseClient, delivery: Delivery, database_tag: str, *, is_possibly_sent: bool
    ) -> None:
        self.client = client
        self.delivery = delivery
        self._database_tag = database_tag
        self._is_possibly_sent = is_possibly_sent

    async def require_history_access(self, guild_id: int, channel_id: int) -> None:
        """Raise `HistoryUnavailableError` if a duplicate check is needed but impossible."""
        if not self._is_possibly_sent:
            return
        if self.client.get_channel(channel_id) is None:
            await self.client.wait_until_ready()
        channel = self.client.get_channel(channel_id)
        if not isinstance(channel, discord.TextChannel):
            raise HistoryUnavailableError(
                ThreadFailureReason.DELETED
                if self.client.get_guild(guild_id)
                else ThreadFailureReason.FORBIDDEN
            )
        if not channel.permissions_for(channel.guild.me).read_message_history:
            raise HistoryUnavailableError(ThreadFailureReason.FORBIDDEN)

    async def send_once(
        self, channel_id: int, message: Message, *, silent: bool = False, part_id: str = ""
    ) -> int:
        """Post `message` unless an earlier attempt did, and return its id."""
        if self._is_possibly_sent and (
            message_id := await self.find_sent_message(channel_id, part_id)
        ):
            return message_id
        try:
            if message.has_upload:
                return await self._send_with_picture(channel_id, message, silent, part_id)
            return await self._send_tagged(channel_id, message, None, silent, part_id)
        except discord.HTTPException as error:
            if error.code not in codes.CONTENT_REJECTED:
                raise
            return await self._send_tagged(
                channel_id, _build_fallback_message(message), None, silent, part_id
            )

    def _select_render_lock(self, message: Message) -> asyncio.Lock:
        """Animations and custom packs have a lock each, or they would delay turn notifications."""
        is_custom_pack = isinstance(message.render_async or message.render, CustomPackRender)
        return self.client.render_locks[message.render_async is not None, is_custom_pack]

    async def _send_with_picture(
        self, channel_id: int, message: Message, silent: bool, part_id: str
    ) -> int:
        client = self.client
        with ExitStack() as reservation:
            # Posts are rendered and queued one at a time, so a response waits for at most one.
            async with self._select_render_lock(message):
                picture = await render_picture(message)
                request = client.uploads.reserve_capacity(
                    get_upload_size(message, picture), UploadPriority.POST
                )
                await reservation.enter_context(request).granted.wait()
            try:
                return await self._send_tagged(channel_id, message, picture, silent, part_id)
            except discord.HTTPException as error:
                if error.code not in codes.UPLOAD_REJECTED:
                    raise
        assert picture is not None
        board_text = format_text_board(picture)
        combined_text = f"{message.text}\n{board_text}"
        if text.count_utf16_units(combined_text) <= text.MAX_MESSAGE_LENGTH:
            message = message._replace(text=combined_text)
        else:
            for index, page in enumerate(
                text.paginate_sections([board_text.splitlines()], text.MAX_MESSAGE_LENGTH)
            ):
                await self.send_once(
                    channel_id,
                    Message(page, message.rows),
                    silent=True,
                    part_id=f"{part_id}t{index}",
                )
        return await self._send_tagged(channel_id, message, None, silent, part_id)

    async def _send_tagged(
        self, channel_id: int, message: Message, picture: Picture | None, silent: bool, part_id: str
    ) -> int:
        channel, tag = (
            self.client.get_partial_messageable(channel_id),
            self._build_idempotency_tag(part_id),
        )
        # A nonce expires within minutes, so the first button's custom_id also carries the tag.
        buttons = message.rows[0]
        assert not isinstance(buttons, SelectMenu)
        assert not buttons[0].is_link, "A post's first button must have a custom_id."
        first_button = buttons[0]._replace(action=buttons[0].action + tag)
        tagged_message = message._replace(rows=[[first_button, *buttons[1:]], *message.rows[1:]])
        payload = build_post_payload(tagged_message, picture)
        nonce = hashlib.sha256(tag.encode()).hexdigest()[:MAX_NONCE_LENGTH]
        with self.client.uploads.measure_throughput(get_upload_size(message, picture)):
            return (await channel.send(**payload.send_kwargs, nonce=nonce, silent=silent)).id

    async def find_sent_message(self, channel_id: int, part_id: str = "") -> int | None:
        """Return the id of the message that an earlier attempt posted for `part_id`, if any."""
        tag = self._build_idempotency_tag(part_id)
        return await self.find_own_message(
            channel_id, self.delivery.created_at, lambda custom_id: custom_id.endswith(tag)
        )

    async def find_own_message(
        self, channel_id: int, created_at: float, is_match: Callable[[str], bool]
    ) -> int | None:
        """Return the id of the bot's first post since `created_at` with a matching `custom_id`."""
        channel = self.client.get_partial_messageable(channel_id)
        since = datetime.fromtimestamp(created_at - MAX_CLOCK_SKEW_SECONDS, UTC)
        async for message in channel.history(limit=MAX_HISTORY_MESSAGES, after=since):
            if message.author == self.client.user and any(
                is_match(getattr(item, "custom_id", None) or "")
                for row in message.components
                for item in getattr(row, "children", ())
            ):
                return message.id
        return None

    def _build_idempotency_tag(self, part_id: str) -> str:
        # Posts on Discord already carry this format.
        owner = self.delivery.owner
        marker = _TAG_MARKERS[owner.type]
        return f"#{self._database_tag}{marker}{owner.id}.{self.delivery.number}{part_id}"


def _build_fallback_message(message: Message) -> Message:
    mentions = "".join(f"<@{discord_id}> " for discord_id in message.pings)
    content = (
        f"{mentions}There is news, but Discord refused my account of it. Press a button to see it."
    )
    return Message(content, message.rows, pings=message.pings)
