"""Delivers a tournament's outbox messages: its posts, its DMs and edits of its entry post."""

import discord

from bot.discord_app.delivery.champion_role import move_champion_role
from bot.discord_app.delivery.entry_post_update import update_entry_post
from bot.discord_app.delivery.idempotent_sender import (
    HistoryUnavailableError,
    IdempotentSender,
    get_thread_fault,
    is_permanent_error,
)
from bot.discord_app.delivery.recipients import is_in_quiet_hours, open_dm_channel, post_with_pings
from bot.discord_app.error_codes import DMS_OPENED_TOO_FAST
from bot.models.match_metadata import (
    ThreadFailureReason,
    TournamentNotification,
    TournamentNotificationType,
)
from bot.models.outbox_message import MessageKind
from bot.models.user import NotificationMode, User
from bot.presentation.tournaments import admission_notifications, announcements, league_messages
from bot.presentation.tournaments.round_messages import PERSONAL_NOTICE_TYPES
from bot.services.tournaments.repository import TournamentView


class TournamentDeliveryAttempt:
    def __init__(self, sender: IdempotentSender) -> None:
        self._sender = sender
        self._client = sender.client
        self._delivery = sender.delivery
        self._outbox = sender.client.services.outbox

    async def deliver_message(self) -> None:
        message = self._delivery.message
        if message.kind is MessageKind.POST_UPDATE:
            await update_entry_post(self._client, self._delivery)
            return
        notification = message.notification
        assert notification is not None
        announcement = notification.tournament_notification
        assert announcement is not None
        tournaments = self._client.services.tournaments
        tournament = await tournaments.get_view(self._delivery.owner.id, message.until)
        if notification.recipient is None or message.in_thread:
            await self._post_notification(tournament, announcement)
        else:
            recipient = await self._outbox.get_user(notification.recipient)
            await self._send_dm(tournament, announcement, recipient)

    async def _post_notification(
        self, tournament: TournamentView, announcement: TournamentNotification
    ) -> None:
        if announcement.notification_type is TournamentNotificationType.CHAMPION_ROLE:
            problem = await move_champion_role(self._client, tournament, announcement.player)
            if problem is None:
                await self._outbox.complete_delivery(self._delivery)
                return
            announcement = announcement.with_changes(reason=problem)
        mentioned_users = await self._outbox.get_referenced_users(announcement)
        is_admission = announcement.notification_type in admission_notifications.NOTIFICATION_TYPES
        build_post = (
            admission_notifications.build_post
            if is_admission
            else announcements.build_notification_post
        )
        message = build_post(tournament, announcement, mentioned_users)
        users = {**tournament.users_by_id, **mentioned_users}.values()
        try:
            await self._sender.require_history_access(tournament.guild_id, tournament.channel_id)
            if announcement.notification_type is TournamentNotificationType.SEASON_OPENED:
                post_id = await self._sender.send_once(tournament.channel_id, message, silent=True)
                await self._client.services.organising.record_post(
                    tournament.id, tournament.channel_id, post_id
                )
            else:
                await post_with_pings(self._sender, tournament.channel_id, message, users)
        except (discord.HTTPException, HistoryUnavailableError) as error:
            is_channel_lost = get_thread_fault(error) in (
                ThreadFailureReason.DELETED,
                ThreadFailureReason.FORBIDDEN,
            )
            if not is_channel_lost or self._client.has_outage(tournament.guild_id):
                raise
            scheduler = self._client.services.tournament_scheduler
            # If the tournament changes channel, the delivery stays in the outbox and is retried
            # there.
            if not await scheduler.leave_channel(tournament.id, tournament.channel_id):
                recipients = (
                    admission_notifications.list_dm_recipients(announcement)
                    if is_admission
                    else announcements.list_recipients(tournament, announcement)
                )
                await self._outbox.send_by_dm(self._delivery, recipients)
        else:
            await self._outbox.complete_delivery(self._delivery)

    async def _send_dm(
        self, tournament: TournamentView, announcement: TournamentNotification, recipient: User
    ) -> None:
        if announcement.notification_type is TournamentNotificationType.GAMES_OPENED:
            await self._send_games_dm(tournament, announcement.games, recipient)
            return
        can_ping = announcement.notification_type in PERSONAL_NOTICE_TYPES
        if can_ping and (recipient.notify == NotificationMode.THREAD or self._client.one_thread):
            await self._outbox.redirect_to_thread(self._delivery)
            return
        if recipient.discord_id is not None:
            mentioned_users = await self._outbox.get_referenced_users(announcement)
            build_dm = (
                admission_notifications.build_dm
                if announcement.notification_type in admission_notifications.NOTIFICATION_TYPES
                else announcements.build_notification_dm
            )
            message = build_dm(tournament, announcement, mentioned_users)
            silent = recipient.notify == NotificationMode.SILENT_DM or is_in_quiet_hours(
                self._client, recipient
            )
            try:
                await self._sender.send_once(
                    await open_dm_channel(self._client, recipient), message, silent=silent
                )
            except discord.HTTPException as error:
                is_throttled = can_ping and error.code == DMS_OPENED_TOO_FAST
                is_refused = is_throttled or is_permanent_error(error)
                if not is_refused or self._client.has_outage(tournament.guild_id):
                    raise
                if can_ping:
                    await self._outbox.redirect_to_thread(self._delivery)
                    return
        await self._outbox.complete_delivery(self._delivery)

    async def _send_games_dm(
        self, tournament: TournamentView, game_numbers: tuple[int, ...], recipient: User
    ) -> None:
        """Send one DM for a player's new league games, or else notify them through each game."""
        leagues = self._client.services.leagues
        views = await leagues.list_running_views(tournament.id, game_numbers, recipient.id)
        uses_dms = recipient.notify != NotificationMode.THREAD and not self._client.one_thread
        if views and uses_dms and recipient.discord_id is not None:
            try:
                await self._sender.send_once(
                    await open_dm_channel(self._client, recipient),
                    league_messages.build_games_dm(views),
                    silent=recipient.notify == NotificationMode.SILENT_DM
                    or is_in_quiet_hours(self._client, recipient),
                )
            except discord.HTTPException as error:
                is_refused = is_permanent_error(error) or error.code == DMS_OPENED_TOO_FAST
                if not is_refused or self._client.has_outage(tournament.guild_id):
                    raise
            else:
                await self._outbox.complete_delivery(self._delivery)
                return
        await leagues.notify_by_match(self._delivery, game_numbers, recipient.id)
