"""Builds the thread posts and DMs for a match's outbox messages."""

from functools import partial

from bot.models.match_metadata import NotificationType
from bot.models.outbox_message import MessageKind, OutboxMessage
from bot.models.server_pack import PackOwner
from bot.models.user import User
from bot.presentation.components import Button
from bot.presentation.games.features import HasStandingOrders, format_briefing
from bot.presentation.messages import escaping, notifications, status, text
from bot.presentation.messages.fork_panel import format_origin_lines
from bot.presentation.messages.message import Message
from bot.presentation.messages.status import build_standing_orders_button
from bot.presentation.packs.buttons import list_inspect_buttons
from bot.presentation.rendering.animation import render_animation
from bot.presentation.rendering.render_executor import route_render
from bot.presentation.tournaments import standing_text
from bot.services.matches.match_view import MatchView
from bot.services.outbox import DeliveryContext

MAX_THREAD_NAME_LENGTH = 100
DEFERRED_POSTS_TEXT = (
    f"**{status.PUBLIC_PANEL_LABEL}** shows the match as it stands. I post its turns here after "
    "an hour with no move, and its result at the end."
)
ADJUTANT_ON_TEXT = (
    "🎖️ When you are attacked, your adjutant defends for you. **Standing orders** tells it how, "
    "or turns it off."
)
ADJUTANT_OFF_TEXT = (
    "🎖️ When you are attacked, I will ask you how to defend. With **Standing orders**, your "
    "adjutant can decide instead."
)
DMS_CLOSED_TEXT = (
    "-# I could not send you a DM, so I will ping you here, and **Orders** shows your side in "
    "private. To get DMs, open this server's menu, then Privacy Settings, and allow Direct "
    "Messages."
)


def format_thread_name(match_view: MatchView) -> str:
    players = status.get_mode_presenter(match_view).list_thread_name_players(match_view)
    names = escaping.escape_mentions(" v ".join(map(text.get_plain_name, players)))
    event_name = escaping.escape_mentions(text.format_billing(match_view.config, plain=True))
    event_name = event_name if match_view.players else ""
    title = f"{event_name}, match" if event_name else status.get_presenter(match_view).game.title
    return text.shorten_text(
        f"{title} {match_view.match_id}: {names}".removesuffix(": "), MAX_THREAD_NAME_LENGTH
    )


def build_starter_message(match_view: MatchView) -> Message:
    """Return the message to start a thread from, when the invitation cannot be used."""
    title = text.format_billing(match_view.config) or status.get_presenter(match_view).game.title
    content = (
        f"**{title}, match {match_view.match_id}:** {status.format_participants(match_view)}. "
        "Anyone can watch."
    )
    return Message(content, [_build_opening_buttons(match_view)])


def build_opening_post(match_view: MatchView) -> Message:
    title = text.format_billing(match_view.config) or status.get_presenter(match_view).game.title
    header_lines = [
        f"**{title}, match {match_view.match_id}:** "
        f"{status.format_participants(match_view, text.format_mention)}",
        *format_origin_lines(match_view),
        *status.format_config_lines(match_view.config),
    ]
    footer_lines = [
        DEFERRED_POSTS_TEXT if match_view.defers_posts else status.format_status(match_view),
        f"-# All luck comes from a secret seed, shown at the end. SHA-256: {match_view.seed_hash}",
    ]
    content = text.fit_lines(
        header_lines, status.format_event_lines(match_view), footer_lines, text.MAX_MESSAGE_LENGTH
    )
    # The mentions add both players to the thread. The post is silent, so nobody is notified.
    player_ids = text.list_discord_ids(match_view.players)
    buttons = _build_opening_buttons(match_view)
    buttons += list_inspect_buttons(match_view.config, PackOwner.MATCH, match_view.match_id)
    return Message(content, [buttons], status.get_board_renderer(match_view), pings=player_ids)


def build_event_posts(match_view: MatchView) -> list[Message]:
    last_message = Message(
        "", [[status.build_orders_button(match_view)]], status.get_board_renderer(match_view)
    )
    sections = [*status.format_event_sections(match_view), [status.format_status(match_view)]]
    return _paginate_posts(match_view, sections, last_message)


def build_final_posts(context: DeliveryContext) -> list[Message]:
    match_view, replay_frames = context.audience_view, context.replay_views
    presenter = status.get_presenter(match_view)
    footer_lines = [
        status.format_status(match_view),
        *presenter.format_summary(match_view.view),
        "-# With `/export` and these two codes, anyone can check that the match was fair.",
        f"-# The seed was {match_view.seed}",
        f"-# Fingerprint: {context.fingerprint}",
    ]
    buttons = status.build_result_buttons(match_view)
    # A lone player has read the turns in the panel, which a long record would push off screen.
    event_sections = [] if match_view.defers_posts else status.format_event_sections(match_view)
    is_standard = match_view.config.has_standard_pack
    render = partial(render_animation, presenter, replay_frames, is_standard)
    return _paginate_posts(
        match_view,
        [*event_sections, footer_lines],
        Message("", [buttons], render_async=route_render(render, is_standard=is_standard)),
    )


def _paginate_posts(
    match_view: MatchView, sections: list[list[str]], last_message: Message
) -> list[Message]:
    """Return `sections`, split over as many posts as needed (usually one)."""
    pages = [text.join_lines([line for section in sections for line in section])]
    if text.count_utf16_units(pages[0]) > text.MAX_MESSAGE_LENGTH:
        pages = text.paginate_sections(sections, text.MAX_MESSAGE_LENGTH)
    earlier_messages = [
        Message(page, [[status.build_orders_button(match_view)]]) for page in pages[:-1]
    ]
    return [*earlier_messages, last_message._replace(text=pages[-1])]


def build_thread_posts(context: DeliveryContext, outbox_message: OutboxMessage) -> list[Message]:
    match_view, notification = context.audience_view, outbox_message.notification
    if context.replay_views:
        return build_final_posts(context)
    if notification is None:
        return (
            [build_opening_post(match_view)]
            if outbox_message.kind is MessageKind.OPENING
            else build_event_posts(match_view)
        )
    content, pings = notifications.format_notification(context, notification, None), []
    # A proposed substitute and a replaced player have no seat, so neither can be sent a DM.
    unseated_user_id = notification.request.action.substitute if notification.request else None
    if notification.notification_type is NotificationType.ACTION_APPLIED and notification.action:
        unseated_user_id = notification.action.former
    if unseated_user_id:
        user = context.users_by_id[unseated_user_id]
        content, pings = f"{content}\n{text.format_mention(user)}", text.list_discord_ids([user])
    return [
        Message(
            content,
            [notifications.build_notification_buttons(match_view, notification, None)],
            pings=pings,
        )
    ]


def build_direct_message(context: DeliveryContext, outbox_message: OutboxMessage) -> Message:
    """Return the DM for `outbox_message`. Its first line appears in the push notification."""
    match_view = context.audience_view
    lines, buttons = _build_seat_summary(context, outbox_message)
    link = f"-# {status.format_match_link(match_view)}"
    if outbox_message.notification or match_view.outcome:
        # The first line of a turn alert already has the role.
        link += f" {status.format_role(match_view, outbox_message.seat or 0)}"
    if context.standing:
        link = f"{standing_text.format_summary(context.standing)}\n{link}"
        if match_view.outcome:
            buttons = [*buttons, standing_text.build_round_button(context.standing.tournament_id)]
    if outbox_message.notification:
        return Message("\n".join([*lines, link]), [buttons])
    footer_lines = [
        *format_briefing(status.get_presenter(match_view), match_view.view),
        *lines[1:],
        link,
    ]
    content = text.fit_lines(
        lines[:1], status.format_event_lines(match_view), footer_lines, text.MAX_MESSAGE_LENGTH
    )
    return Message(content, [buttons], status.get_board_renderer(match_view))


def build_thread_ping(
    context: DeliveryContext,
    outbox_message: OutboxMessage,
    recipient: User,
    *,
    explain_closed_dms: bool,
) -> Message:
    lines, buttons = _build_seat_summary(context, outbox_message)
    content = "\n".join([*lines, DMS_CLOSED_TEXT] if explain_closed_dms else lines)
    return Message(
        f"{text.format_mention(recipient)} {content}",
        [buttons],
        pings=text.list_discord_ids([recipient]),
    )


def _build_seat_summary(
    context: DeliveryContext, outbox_message: OutboxMessage
) -> tuple[list[str], list[Button]]:
    """Return the lines and buttons addressed to a seat, without any of its secrets."""
    match_view, seat, notification = (
        context.audience_view,
        outbox_message.seat,
        outbox_message.notification,
    )
    assert seat is not None
    if notification:
        content = notifications.format_notification(context, notification, seat)
        return [content], notifications.build_notification_buttons(match_view, notification, seat)
    if match_view.outcome:
        content = f"Match over. {status.format_match_result(match_view)}"
        return [content], status.build_result_buttons(match_view)
    presenter = status.get_presenter(match_view)
    task = presenter.format_task(match_view.view, seat)
    role_text = status.format_role(match_view, seat)
    lines = [f"Your move {role_text}: {task}.", status.format_next_deadline(match_view, seat)]
    buttons = [status.build_orders_button(match_view, status.PLAYER_PANEL_LABEL)]
    if (
        outbox_message.since == 0
        and isinstance(presenter, HasStandingOrders)
        and status.get_mode_presenter(match_view).should_introduce_adjutant(match_view)
    ):
        lines.append(ADJUTANT_ON_TEXT if match_view.config.adjutant else ADJUTANT_OFF_TEXT)
        buttons.append(build_standing_orders_button(match_view))
    return list(filter(None, lines)), buttons


def _build_opening_buttons(match_view: MatchView) -> list[Button]:
    join_buttons = status.get_mode_presenter(match_view).build_join_buttons(match_view)
    return [status.build_orders_button(match_view), *join_buttons]
