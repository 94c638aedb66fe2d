"""One attempt to deliver a match's outbox message. `OutboxDispatcher` retries a failed attempt."""

from typing import Final

import discord

from bot.discord_app.delivery.idempotent_sender import IdempotentSender, is_permanent_error
from bot.discord_app.delivery.panel_alerts import try_alert_in_panel
from bot.discord_app.delivery.recipients import is_in_quiet_hours, open_dm_channel, post_with_pings
from bot.discord_app.error_codes import (
    CONTENT_REJECTED,
    DMS_OPENED_TOO_FAST,
    MEMBER_REJECTED,
    THREAD_EXISTS,
    UNKNOWN_MESSAGE,
)
from bot.models.match_metadata import NotificationType
from bot.models.outbox_message import MessageKind
from bot.models.user import NotificationMode, User
from bot.presentation.messages import damage_messages, posts, text
from bot.services.matches.match_view import MatchView
from bot.services.outbox import DeliveryContext

AUTO_ARCHIVE_MINUTES: Final = 10080


class DeliveryAttempt:
    def __init__(self, sender: IdempotentSender) -> None:
        self._sender = sender
        self._client = sender.client
        self._delivery = sender.delivery
        self._outbox = sender.client.services.outbox

    async def deliver_message(self) -> None:
        notification = self._delivery.message.notification
        if notification and self._delivery.message.kind is MessageKind.DAMAGE:
            await self._send_damage_notification(notification.notification_type)
        else:
            await self._deliver_match_message()

    async def _send_damage_notification(self, notification_type: NotificationType) -> None:
        """A refused DM becomes a ping. A refused thread post is dropped, as `/games` shows it."""
        record, outbox_message = (
            await self._outbox.get_partial_record(self._delivery.match_id),
            self._delivery.message,
        )
        message, thread = (
            damage_messages.build_notification(record, notification_type),
            record.match_channel.thread_id,
        )
        recipient = None if outbox_message.seat is None else record.seats[outbox_message.seat].user
        is_silent = recipient is None or is_in_quiet_hours(self._client, recipient)
        try:
            if outbox_message.in_thread and thread:
                if recipient:
                    content = f"{text.format_mention(recipient)} {message.text}"
                    message = message._replace(
                        text=content, pings=text.list_discord_ids([recipient])
                    )
                await self._sender.send_once(thread, message, silent=is_silent)
            elif recipient and recipient.discord_id and not self._client.one_thread:
                is_silent = is_silent or recipient.notify == NotificationMode.SILENT_DM
                await self._sender.send_once(
                    await open_dm_channel(self._client, recipient), message, silent=is_silent
                )
        except discord.HTTPException as error:
            is_refused = is_permanent_error(error) or error.code == DMS_OPENED_TOO_FAST
            if not is_refused or self._client.has_outage(record.match_channel.guild_id):
                raise
            if thread and not outbox_message.in_thread:
                await self._outbox.redirect_to_thread(self._delivery)
                return
        await self._outbox.complete_delivery(self._delivery)

    async def _deliver_match_message(self) -> None:
        context, outbox_message = (
            await self._outbox.load_delivery_context(self._delivery),
            self._delivery.message,
        )
        recipient = (
            None
            if outbox_message.seat is None
            else context.audience_view.players[outbox_message.seat]
        )
        if (
            recipient
            and outbox_message.kind is MessageKind.TURN_ALERT
            and await try_alert_in_panel(self._client, self._delivery.match_id, recipient)
        ):
            await self._outbox.complete_delivery(self._delivery)
            return
        if recipient and not outbox_message.in_thread:
            await self._send_dm(context, recipient)
            return
        match_view, updated_user = context.audience_view, None
        await self._sender.require_history_access(
            match_view.match_channel.guild_id, match_view.match_channel.channel_id
        )
        thread_id = match_view.match_channel.thread_id or await self._create_thread(match_view)
        if recipient and outbox_message.kind is MessageKind.ADD_MEMBER:
            await self._add_thread_member(thread_id, recipient)
            await self._outbox.complete_delivery(self._delivery)
            return
        if recipient is None:
            *earlier_messages, last_message = posts.build_thread_posts(context, outbox_message)
            for index, message in enumerate(earlier_messages):
                await self._sender.send_once(thread_id, message, silent=True, part_id=f"p{index}")
            if outbox_message.notification:
                await post_with_pings(
                    self._sender, thread_id, last_message, context.users_by_id.values()
                )
            else:
                await self._sender.send_once(thread_id, last_message, silent=True)
        elif recipient.discord_id:
            wants_dms = recipient.notify != NotificationMode.THREAD and not self._client.one_thread
            explain_closed_dms = wants_dms and not (
                recipient.told_dms_closed or match_view.outcome or outbox_message.dm_throttled
            )
            ping = posts.build_thread_ping(
                context, outbox_message, recipient, explain_closed_dms=explain_closed_dms
            )
            await self._sender.send_once(
                thread_id, ping, silent=self._should_silence(match_view, recipient)
            )
            updated_user = recipient._replace(told_dms_closed=True) if explain_closed_dms else None
        if match_view.metadata.thread_lost:
            await self._outbox.set_thread_status(match_view.match_id, is_lost=False)
        await self._outbox.complete_delivery(self._delivery, updated_user)

    async def _add_thread_member(self, thread_id: int, user: User) -> None:
        if user.discord_id is None:
            return
        thread = self._client.get_channel(thread_id) or await self._client.fetch_channel(thread_id)
        assert isinstance(thread, discord.Thread)
        if thread.archived:
            await thread.edit(archived=False)
        try:
            await thread.add_user(discord.Object(user.discord_id))
        except discord.HTTPException as error:
            if error.code not in MEMBER_REJECTED:
                raise

    async def _send_dm(self, context: DeliveryContext, recipient: User) -> None:
        if self._client.one_thread or recipient.discord_id is None:
            await self._outbox.replace_dm_with_ping(self._delivery)
            return
        silent = recipient.notify == NotificationMode.SILENT_DM or self._should_silence(
            context.audience_view, recipient
        )
        channel_id = recipient.dm_channel
        try:
            channel_id = await open_dm_channel(self._client, recipient)
            await self._sender.send_once(
                channel_id,
                posts.build_direct_message(context, self._delivery.message),
                silent=silent,
            )
        except discord.HTTPException as error:
            match_channel = context.audience_view.match_channel
            # The throttle can last for days. A match without a thread has no fallback, so it
            # retries.
            is_throttled = error.code == DMS_OPENED_TOO_FAST and not match_channel.is_dm
            # During an outage, Discord finds no server that the bot shares with the recipient.
            if not (is_throttled or is_permanent_error(error)) or self._client.has_outage(
                match_channel.guild_id
            ):
                raise
            # discord.py retries internally, so the message may have arrived just before the DMs
            # closed.
            if (
                channel_id
                and not recipient.told_dms_closed
                and await self._is_already_sent(channel_id)
            ):
                await self._outbox.complete_delivery(self._delivery)
            else:
                await self._outbox.replace_dm_with_ping(self._delivery, dm_throttled=is_throttled)
        else:
            updated_user = recipient._replace(dm_channel=channel_id, told_dms_closed=False)
            await self._outbox.complete_delivery(
                self._delivery, None if updated_user == recipient else updated_user
            )

    async def _is_already_sent(self, channel_id: int) -> bool:
        try:
            return await self._sender.find_sent_message(channel_id) is not None
        except discord.Forbidden, discord.NotFound:
            return False

    def _should_silence(self, match_view: MatchView, recipient: User) -> bool:
        return not match_view.config.pace.is_live and is_in_quiet_hours(self._client, recipient)

    async def _create_thread(
        self, match_view: MatchView, *, is_starter_deleted: bool = False
    ) -> int:
        match_channel = match_view.match_channel
        channel = self._client.get_channel(match_channel.channel_id)
        channel = channel or await self._client.fetch_channel(match_channel.channel_id)
        assert isinstance(channel, discord.TextChannel)
        needs_starter = is_starter_deleted or match_channel.starter_message_id is None
        if needs_starter:
            starter_message_id = await self._sender.send_once(
                match_channel.channel_id,
                posts.build_starter_message(match_view),
                silent=True,
                part_id="a",
            )
            match_channel = match_channel._replace(starter_message_id=starter_message_id)
            await self._outbox.replace_match_channel(
                match_view.match_id, match_view.match_channel, match_channel
            )
        assert match_channel.starter_message_id is not None
        try:
            thread = await channel.create_thread(
                name=posts.format_thread_name(match_view),
                message=discord.Object(match_channel.starter_message_id),
                auto_archive_duration=AUTO_ARCHIVE_MINUTES,
            )
        except discord.HTTPException as error:
            if error.code == UNKNOWN_MESSAGE and not needs_starter:
                return await self._create_thread(match_view, is_starter_deleted=True)
            if error.code in CONTENT_REJECTED and match_view.players:
                return await self._create_thread(
                    match_view._replace(match_channel=match_channel, players=())
                )
            if error.code != THREAD_EXISTS:
                raise
            thread_id = (
                match_channel.starter_message_id
            )  # A thread has the id of the message that it starts from.
        else:
            thread_id = thread.id
        await self._outbox.replace_match_channel(
            match_view.match_id, match_channel, match_channel._replace(thread_id=thread_id)
        )
        return thread_id
