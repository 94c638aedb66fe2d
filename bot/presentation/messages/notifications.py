"""The text and buttons of match notifications, which contain no secrets."""

from bot.models.match_metadata import (
    ConsentRequest,
    MatchAction,
    MatchActionType,
    Notification,
    NotificationType,
    ThreadFailureReason,
)
from bot.presentation.components import NOT_SENT, Button, ButtonStyle
from bot.presentation.messages import escaping, status, text
from bot.presentation.messages.message import build_custom_id
from bot.presentation.messages.time_formatting import format_duration, format_timestamp
from bot.services.matches.clocks import get_extra_time_seconds
from bot.services.matches.match_view import MatchView
from bot.services.outbox import DeliveryContext
from engine.core.game import Seat
from engine.core.text import join_words

CONFIRM_ATTENDANCE_TEXT = (
    "Press **Orders** to show that you came, or you cannot win if your opponent runs out of time."
)
_THREAD_FAULT_TEXTS = {
    ThreadFailureReason.DELETED: (
        "it has been deleted. A moderator can use `/admin rebuild-thread`."
    ),
    ThreadFailureReason.LOCKED: (
        "it is locked. A moderator can unlock it, or use `/admin rebuild-thread`."
    ),
    ThreadFailureReason.FORBIDDEN: "I have lost access to its channel, or a permission there. A "
    "moderator can give that back.",
    ThreadFailureReason.LIMIT_REACHED: "the server has reached Discord's limit of active threads. "
    "A "
    "moderator can close some, and I try again every hour.",
    None: "Discord refuses my posts. A moderator can use `/admin rebuild-thread`.",
}


def format_notification(
    context: DeliveryContext, notification: Notification, recipient_seat: Seat | None
) -> str:
    match_view = context.audience_view
    player_text = (
        ""
        if notification.seat is None
        else f"**{status.format_player(match_view, notification.seat)}**"
    )
    time_text = format_timestamp(notification.timestamp or 0, "f")
    match notification.notification_type:
        case NotificationType.REMINDER:
            return _format_reminder(match_view, notification.seat or 0)
        case NotificationType.TIME_UP if recipient_seat == notification.seat:
            return "Your time is up. You can still move, until your opponent claims the win."
        case NotificationType.TIME_UP:
            claimant_text = "Their opponent" if recipient_seat is None else "You"
            return (
                f"{player_text} is out of time. {claimant_text} can claim the win, or give more "
                "time."
            )
        case NotificationType.IDLE_WARNING:
            return f"Nobody has moved for a long time. I will close this match on {time_text}."
        case NotificationType.ABSENCE_STARTED:
            return f"{player_text} is away until {time_text}. Their clock is stopped until then."
        case NotificationType.ABSENCE_ENDED:
            return f"{player_text} is back. {status.format_status(match_view)}"
        case NotificationType.RESUMED:
            return f"{player_text} has ended the pause. {status.format_status(match_view)}"
        case NotificationType.DEADLINE if notification.timestamp:
            return (
                f"⏱️ {player_text} has set the deadline for orders: {time_text}. A missing order "
                "is a hold."
            )
        case NotificationType.DEADLINE:
            return f"⏱️ {player_text} has lifted the deadline for orders."
        case NotificationType.PAIRED:
            title = text.format_billing(match_view.config)
            return (
                f"{title} has begun. {status.format_status(match_view)} {CONFIRM_ATTENDANCE_TEXT}"
            )
        case NotificationType.UNCONFIRMED:
            return f"{CONFIRM_ATTENDANCE_TEXT} {status.format_status(match_view)}"
        case NotificationType.ROUND_ENDING:
            return f"A reminder of the round's end. {status.format_status(match_view)}"
        case NotificationType.TABLE_EXTENDED:
            return f"⚖️ An official added time to both clocks. {status.format_status(match_view)}"
        case NotificationType.CORRECTED:
            return f"⚖️ An official has changed the result. {status.format_match_result(match_view)}"
        case NotificationType.REMATCH_OFFERED:
            return f"{player_text} offers a rematch, with the same options and the sides swapped."
        case NotificationType.UNREACHABLE:
            return "I could not reach a player, so I paused the match. `/clock` can resume it."
        case NotificationType.THREAD_LOST:
            explanation = _THREAD_FAULT_TEXTS[notification.thread_fault]
            return (
                f"I cannot post in this match's thread: {explanation} You can play on from here. "
                f"{status.format_status(match_view)}"
            )
        case _:
            return _format_action_notification(context, notification)


def _format_reminder(match_view: MatchView, seat: Seat) -> str:
    warning = (
        f"A reminder that it is your move. {status.format_next_deadline(match_view, seat) or ''}"
    ).strip()
    if match_view.seat is None:
        # In the thread, even whether there is a draft is a secret.
        return f"{warning} A draft counts only once you press End turn."
    return f"{warning} You have a draft. **{NOT_SENT}**" if match_view.has_draft else warning


def _format_action_notification(context: DeliveryContext, notification: Notification) -> str:
    match_view, action = context.audience_view, notification.subject_action
    assert action is not None
    mode_presenter = status.get_mode_presenter(match_view)
    author, action_text = (
        f"**{text.format_name(context.users_by_id[action.by])}**",
        _describe_action(context, action),
    )
    if notification.request:
        users_by_id = {user.id: user for user in match_view.players} | dict(context.users_by_id)
        required_names = [
            text.format_name(users_by_id[user_id])
            for user_id in notification.request.needs
            if user_id in users_by_id
        ]
        team_names = [
            text.format_name(users_by_id[user_id])
            for user_id in notification.request.one_of
            if user_id in users_by_id
        ]
        approvers_text = join_words(
            [*required_names, f"{'one of ' * (len(team_names) > 1)}{join_words(team_names, 'or')}"]
            if team_names
            else required_names
        )
        suffix = mode_presenter.substitute_consent_suffix if action.substitute else ""
        return f"{author} asks to {action_text}. It is up to {approvers_text}.{suffix}"
    if notification.notification_type is NotificationType.DECLINED:
        return f"The request by {author} to {action_text} is called off."
    if action.action_type is MatchActionType.PAUSE:
        return "⏸️ Both players have agreed to a pause. Either can end it from `/clock`."
    suffix = mode_presenter.substitute_seated_suffix if action.substitute else ""
    if action.action_type is MatchActionType.GRANT_TIME:
        suffix = f" {status.format_status(match_view)}"
    return f"⚖️ {author} has decided to {action_text}.{suffix}"


def _describe_action(context: DeliveryContext, action: MatchAction) -> str:
    match_view, users = context.audience_view, context.users_by_id
    player = "" if action.seat is None else status.format_player(match_view, action.seat)
    match action.action_type:
        case MatchActionType.PAUSE:
            return "pause the match"
        case MatchActionType.ABANDON:
            return "abandon the match, with no winner"
        case MatchActionType.GRANT_TIME:
            return f"give {player} another {format_duration(action.seconds)}"
        case MatchActionType.END:
            result_text = f"as a win for {player}" if player else "with no winner"
            return f"end the match {result_text}: “{escaping.escape_text(action.reason)}”"
        case MatchActionType.REBUILD_THREAD:
            return "move the match to a new thread"
        case MatchActionType.REMOVE:
            return f"remove {player} from the campaign"
        case MatchActionType.ADMIT:
            side = status.get_presenter(match_view).side_names[action.side]
            return f"admit {text.format_name(users[action.substitute or 0])} to the {side}"
        case MatchActionType.APPOINT:
            return f"make {text.format_name(users[action.substitute or 0])} the deputy"
        case MatchActionType.HAND_OVER:
            return f"make {text.format_name(users[action.substitute or 0])} the organiser"
        case MatchActionType.REPLACE:
            former, substitute = (
                users[user_id or 0] for user_id in (action.former, action.substitute)
            )
            return f"replace {text.format_name(former)} with {text.format_name(substitute)}"


def build_notification_buttons(
    match_view: MatchView, notification: Notification, recipient_seat: Seat | None
) -> list[Button]:
    if notification.request:
        return build_request_buttons(match_view, notification.request)
    if notification.notification_type is NotificationType.REMATCH_OFFERED:
        custom_id = build_custom_id("rematch", match_view.match_id)
        return [Button("Accept the rematch", custom_id, ButtonStyle.SUCCESS)]
    label = status.PUBLIC_PANEL_LABEL if recipient_seat is None else status.PLAYER_PANEL_LABEL
    orders_button = status.build_orders_button(match_view, label)
    if (
        notification.notification_type is NotificationType.TIME_UP
        and recipient_seat != notification.seat
    ):
        return [*build_timeout_buttons(match_view), orders_button]
    if notification.notification_type is NotificationType.IDLE_WARNING:
        keep_open_button = Button(
            "Keep it open", build_custom_id("keep-open", match_view.match_id), ButtonStyle.SUCCESS
        )
        return [keep_open_button, orders_button]
    return [orders_button]


def build_request_buttons(match_view: MatchView, request: ConsentRequest) -> list[Button]:
    return [
        Button(
            "Agree",
            build_custom_id("request", match_view.match_id, request.number, "yes"),
            ButtonStyle.SUCCESS,
        ),
        Button("Decline", build_custom_id("request", match_view.match_id, request.number, "no")),
    ]


def build_timeout_buttons(match_view: MatchView) -> list[Button]:
    grant_label = f"Give {format_duration(get_extra_time_seconds(match_view.config.pace))}"
    return [
        Button("Claim the win", build_custom_id("claim", match_view.match_id), ButtonStyle.DANGER),
        Button(grant_label, build_custom_id("give-time", match_view.match_id), ButtonStyle.SUCCESS),
    ]
