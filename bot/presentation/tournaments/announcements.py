"""The posts about a tournament's progress and rulings, and the DMs that can replace them."""

from collections.abc import Mapping, Sequence

from bot.models.match_metadata import TournamentNotification, TournamentNotificationType
from bot.models.user import User
from bot.presentation.components import Button
from bot.presentation.messages import escaping, text
from bot.presentation.messages.message import Message, build_custom_id
from bot.presentation.messages.time_formatting import format_duration, format_timestamp
from bot.presentation.tournaments import (
    league_messages,
    league_text,
    round_messages,
)
from bot.presentation.tournaments.formatting import get_period_name
from bot.presentation.tournaments.standing_text import build_round_button
from bot.presentation.tournaments.tournament_messages import (
    build_check_in_button,
    build_entry_post,
    build_standings_button,
    build_table_message,
    format_title,
    get_default_table_kind,
)
from bot.services.tournaments.repository import TournamentView
from bot.services.tournaments.starting import MAX_PINGS_PER_POST
from engine.competition import tournament as rules
from engine.competition.tournament import TournamentPhase
from engine.core.text import join_words


def list_recipients(
    tournament: TournamentView, notification: TournamentNotification
) -> Sequence[int]:
    """Return the users who get `notification` by DM if the channel is unavailable.

    It omits those who are already notified through a match.
    """
    match notification.notification_type:
        case TournamentNotificationType.CHECK_IN:
            players = [*tournament.state.entrants, *tournament.state.waiting]
            return players[notification.number :][:MAX_PINGS_PER_POST]
        case TournamentNotificationType.ABSENT | TournamentNotificationType.STAY_REQUEST:
            return notification.absent
        case TournamentNotificationType.CHAMPION_ROLE:
            return [tournament.config.organiser]
        case TournamentNotificationType.BREAK:
            return notification.players
        case TournamentNotificationType.REMOVED:
            return [notification.player] if notification.player else []
        case (
            TournamentNotificationType.CHAMPION
            | TournamentNotificationType.TOO_FEW_ENTRANTS
            | TournamentNotificationType.CANCELLED
            | TournamentNotificationType.EXTENDED
        ):
            return list(
                dict.fromkeys(
                    [*rules.list_active_players(tournament.state), tournament.config.organiser]
                )
            )
        case _:
            return []


def build_notification_dm(
    tournament: TournamentView,
    notification: TournamentNotification,
    mentioned_users: Mapping[int, User],
) -> Message:
    if notification.notification_type is TournamentNotificationType.STAY_REQUEST:
        return league_messages.build_stay_request(tournament)
    if notification.notification_type in round_messages.NOTICE_TYPES:
        return round_messages.build_notice(tournament, notification)
    button = Button("My games", build_custom_id("games", 0))
    if notification.notification_type is TournamentNotificationType.CHECK_IN:
        content, button = _format_check_in_request(tournament), build_check_in_button(tournament)
    elif notification.notification_type is TournamentNotificationType.ABSENT:
        content = (
            f"🏆 {format_title(tournament)}: you have been dropped, because you did not turn up."
        )
    else:
        content = (
            f"🏆 {format_title(tournament)}: "
            f"{_format_notification(tournament, notification, mentioned_users)}"
        )
    note = "-# I cannot post in its channel. A moderator can choose another with `/admin channel`."
    return Message(f"{content}\n{note}", [[button]])


def _format_check_in_request(tournament: TournamentView) -> str:
    deadline_text = (
        f" by {format_timestamp(tournament.config.starts, 'f')}" if tournament.config.starts else ""
    )
    waiting_text = " The waiting list should check in too." * bool(tournament.state.waiting)
    return (
        f"🏆 {format_title(tournament)}: check in{deadline_text}, or it starts without you."
        f"{waiting_text}"
    )


def build_notification_post(
    tournament: TournamentView,
    notification: TournamentNotification,
    mentioned_users: Mapping[int, User],
) -> Message:
    buttons, state = [build_standings_button(tournament)], tournament.state
    if notification.notification_type in round_messages.NOTICE_TYPES:
        return round_messages.build_notice_post(tournament, notification)
    if state.phase is TournamentPhase.RUNNING:
        buttons.append(build_round_button(tournament.id))
    if notification.notification_type is TournamentNotificationType.SEASON_OPENED:
        return build_entry_post(tournament)
    if notification.notification_type is TournamentNotificationType.STAY_REQUEST:
        players = [mentioned_users[user_id] for user_id in notification.absent]
        return league_messages.build_stay_request(tournament, players)
    if notification.notification_type is TournamentNotificationType.CHECK_IN:
        recipients = [
            tournament.users_by_id[user_id] for user_id in list_recipients(tournament, notification)
        ]
        mentions = " ".join(text.format_mention(user) for user in recipients if user.discord_id)
        content = f"{_format_check_in_request(tournament)}\n{mentions}"
        return Message(
            content, [[build_check_in_button(tournament)]], pings=text.list_discord_ids(recipients)
        )
    if notification.notification_type is TournamentNotificationType.ABSENT:
        absent = [mentioned_users[user_id] for user_id in notification.absent]
        mentions = " ".join(text.format_mention(user) for user in absent if user.discord_id)
        content = (
            f"🏆 {format_title(tournament)}: those who did not turn up have been "
            f"dropped.\n{mentions}"
        )
        return Message(content, [buttons], pings=text.list_discord_ids(absent))
    content = (
        f"🏆 {format_title(tournament)}: "
        f"{_format_notification(tournament, notification, mentioned_users)}"
    )
    if notification.notification_type not in (
        TournamentNotificationType.ROUND,
        TournamentNotificationType.CHAMPION,
        TournamentNotificationType.CORRECTED,
    ):
        return Message(content, [buttons])
    table_message = build_table_message(tournament, get_default_table_kind(tournament), 1)
    champion = [tournament.users_by_id[state.champion]] if state.champion else []
    pairings = (
        state.rounds[-1].tables
        if notification.notification_type is TournamentNotificationType.ROUND
        else ()
    )
    pairs = (
        " v ".join(text.format_name(tournament.users_by_id[user_id]) for user_id in pairing.players)
        for pairing in pairings
    )
    full_content = text.join_lines(
        [content, *(f"- {pair}" for pair in pairs)] if pairings else [content, table_message.text]
    )
    if state.rules.is_league:
        outcome_lines = [table_message.text, *league_text.list_outcome_lines(tournament)]
        league_lines = league_text.list_division_lines(tournament) if pairings else outcome_lines
        full_content = text.join_lines([content, *league_lines])
    content = (
        full_content if text.count_utf16_units(full_content) <= text.MAX_MESSAGE_LENGTH else content
    )
    return Message(
        content,
        [buttons],
        pings=text.list_discord_ids(champion),
        render_async=table_message.render_async,
    )


def _format_notification(
    tournament: TournamentView,
    notification: TournamentNotification,
    mentioned_users: Mapping[int, User],
) -> str:
    state, mentioned_users = tournament.state, {**mentioned_users, **tournament.users_by_id}
    author, player = (
        f"**{text.format_name(mentioned_users[user_id])}**" if user_id else ""
        for user_id in (notification.by, notification.player)
    )
    reason = f": “{escaping.escape_text(notification.reason)}”" if notification.reason else "."
    champion_text = (
        f"{text.format_mention(tournament.users_by_id[state.champion])} is the champion!"
        if state.champion
        else ""
    )
    match notification.notification_type:
        case TournamentNotificationType.ROUND if state.rules.is_league:
            return league_text.format_start(tournament)
        case TournamentNotificationType.CHAMPION_ROLE:
            return (
                f"I could not move the champion's role. {notification.reason} A moderator can "
                "move it by hand."
            )
        case TournamentNotificationType.TOO_FEW_ENTRANTS if tournament.config.season > 1:
            return "fewer than two players stayed in, so the league has ended."
        case TournamentNotificationType.ROUND:
            byes = [
                text.format_name(tournament.users_by_id[user_id])
                for user_id in state.rounds[-1].byes
            ]
            bye_text = f" {join_words(byes)} can rest, with a bye." if 0 < len(byes) <= 4 else ""
            round_text = f"{len(state.rounds)} of {rules.count_total_rounds(state)}"
            return f"round {round_text} is paired, and its threads are opening.{bye_text}"
        case TournamentNotificationType.CHAMPION:
            return (
                champion_text
                or "it has ended with no champion, because nobody still in it has earned that."
            )
        case TournamentNotificationType.TOO_FEW_ENTRANTS:
            return "it is cancelled, because fewer than two players were there at the start."
        case TournamentNotificationType.LEFT_SERVER:
            mentions = " ".join(
                text.format_mention(mentioned_users[user_id]) for user_id in notification.absent
            )
            return f"it goes on without those who have left the server.\n{mentions}"
        case TournamentNotificationType.DROPPED if state.rules.is_league:
            return (
                f"{author} has dropped out. Unless they had played all their games, none of those "
                "counts for anybody."
            )
        case TournamentNotificationType.DROPPED:
            return f"{author} has dropped out, and forfeits any game being played."
        case TournamentNotificationType.CANCELLED:
            return f"{author} has cancelled it{reason}"
        case TournamentNotificationType.REMOVED:
            return f"{author} has removed {player}{reason}"
        case TournamentNotificationType.EXTENDED:
            return (
                f"{author} has added {format_duration(notification.number)} to this "
                f"{get_period_name(state)}, and to every clock in it."
            )
        case TournamentNotificationType.TABLE_EXTENDED:
            names = (text.format_name(mentioned_users[user_id]) for user_id in notification.players)
            return (
                f"{author} has added {format_duration(notification.number)} to the clocks of "
                f"{' v '.join(names)}."
            )
        case _:
            correction_text = f"given match {notification.number} to {player or 'nobody'}"
            pairing_text = "" if state.rules.is_league else " Rounds already paired stand."
            return f"{author} has {correction_text}{reason}{pairing_text} {champion_text}".rstrip()
