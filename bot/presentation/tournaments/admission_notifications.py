"""The posts about invitations, the waiting list and edits. Each pings its `players`."""

from collections.abc import Mapping, Sequence

from bot.models.match_metadata import TournamentNotification, TournamentNotificationType
from bot.models.user import User
from bot.presentation.components import Button, ButtonStyle
from bot.presentation.messages import text
from bot.presentation.messages.message import Message, build_custom_id
from bot.presentation.tournaments import setting_text, tournament_messages
from bot.services.tournaments.repository import TournamentView
from engine.competition.tournament import TournamentPhase

NOTIFICATION_TYPES = frozenset(
    {
        TournamentNotificationType.INVITED,
        TournamentNotificationType.PROMOTED,
        TournamentNotificationType.LIST_CLOSED,
        TournamentNotificationType.EDITED,
    }
)
MAX_SETTINGS_LENGTH = 1000


def build_post(
    tournament: TournamentView, notification: TournamentNotification, users: Mapping[int, User]
) -> Message:
    players = [users[player] for player in notification.players]
    mentions = " ".join(text.format_mention(user) for user in players if user.discord_id)
    lines = _list_lines(tournament, notification, users)
    content = text.join_lines([*lines, mentions])
    buttons = [Button("Details", build_custom_id("tournament-info", tournament.id))]
    if notification.notification_type is TournamentNotificationType.INVITED:
        content += f"\n{tournament_messages.CONSENT_TEXT}"
        action = build_custom_id("tournament-accept", tournament.id)
        buttons.insert(0, Button("Join", action, ButtonStyle.SUCCESS))
    if _needs_check_in(tournament, notification):
        buttons.insert(0, tournament_messages.build_check_in_button(tournament))
    return Message(content, [buttons], pings=text.list_discord_ids(players))


def list_dm_recipients(notification: TournamentNotification) -> Sequence[int]:
    """Return who gets a DM if the channel is unusable. An invitee has not consented to DMs."""
    is_invitation = notification.notification_type is TournamentNotificationType.INVITED
    return () if is_invitation else notification.players


def build_dm(
    tournament: TournamentView, notification: TournamentNotification, users: Mapping[int, User]
) -> Message:
    button = (
        tournament_messages.build_check_in_button(tournament)
        if _needs_check_in(tournament, notification)
        else Button("My games", build_custom_id("games", 0))
    )
    return Message(text.join_lines(_list_lines(tournament, notification, users)), [[button]])


def _needs_check_in(tournament: TournamentView, notification: TournamentNotification) -> bool:
    state = tournament.state
    return (
        notification.notification_type is TournamentNotificationType.PROMOTED
        and tournament.check_in_open
        and state.phase is TournamentPhase.ENTRY
        and any(
            not entrant.checked_in
            for player, entrant in state.entrants.items()
            if player in notification.players
        )
    )


def _list_lines(
    tournament: TournamentView, notification: TournamentNotification, users: Mapping[int, User]
) -> list[str]:
    prefix = f"🏆 {tournament_messages.format_title(tournament)}:"
    author = f"**{text.format_name(users[notification.by])}**" if notification.by else ""
    is_unstarted = tournament.state.phase is TournamentPhase.ENTRY
    timing = tournament_messages.format_start(tournament) if is_unstarted else "It has started."
    match notification.notification_type:
        case TournamentNotificationType.INVITED:
            return [f"{prefix} {author} invites you to play. {timing}"]
        case TournamentNotificationType.PROMOTED:
            reminder = " Check in to keep it." * _needs_check_in(tournament, notification)
            return [f"{prefix} a place came free, and it is yours.{reminder} {timing}"]
        case TournamentNotificationType.LIST_CLOSED:
            return [f"{prefix} it goes on without you, and you are off its waiting list."]
        case _:
            lines = setting_text.format_setting_lines(tournament, notification.settings)
            summary = text.shorten_text("\n".join(lines), MAX_SETTINGS_LENGTH)
            return [f"{prefix} {author} has changed it.", summary]
