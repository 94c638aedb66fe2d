"""A user's matches as the entries of `/games`, and as the options of a picker."""

from collections.abc import Sequence

from bot.models.match_record import MatchRecord
from bot.presentation.components import MAX_MENU_OPTIONS, NOT_SENT, SelectMenu, SelectOption
from bot.presentation.messages import damage_messages, status, text, time_formatting
from bot.presentation.messages.message import build_custom_id
from bot.services.matches.match_view import MatchView

MAX_TITLE_LENGTH = 20
"""A tournament's name is shortened to this, so that a full page fits in a panel."""


def format_list_entry(match_view: MatchView | MatchRecord) -> str:
    """Return the entry for a player's view of a match, or for a damaged match's record."""
    if isinstance(match_view, MatchRecord):
        return damage_messages.format_list_entry(match_view)
    assert match_view.seat is not None
    if match_view.outcome:
        parts = [status.format_status(match_view)]
    elif match_view.seat in match_view.awaited_seats:
        parts = ["🟢 **Your move.**", *([f"📝 **{NOT_SENT}**"] if match_view.draft_events else [])]
    else:
        parts = ["⏳ Their move."]
    if deadline_text := status.format_next_deadline(match_view, *match_view.awaited_seats):
        parts.append(deadline_text)
    title = status.format_match_link(match_view)
    if match_view.config.tournament:
        title += f" ({text.format_billing(match_view.config, max_name_length=MAX_TITLE_LENGTH)})"
    return f"{title} {status.format_role(match_view, match_view.seat)}\n> {' '.join(parts)}"


def format_compact_entry(match_view: MatchView | MatchRecord) -> str:
    """Return `format_list_entry` in one line, with only the opponent and the next due time."""
    if isinstance(match_view, MatchRecord) or match_view.outcome:
        return format_list_entry(match_view)
    seat = match_view.seat
    assert seat is not None
    opposition = status.get_mode_presenter(match_view).format_opposition(
        match_view, seat, plain=False
    )
    title = f"{status.format_match_link(match_view)} {opposition}"
    if seat not in match_view.awaited_seats:
        return f"⏳ {title}"
    clock, notes = match_view.clocks[seat], [title]
    due_time = match_view.deadline or clock.free_until or clock.deadline
    if due_time and not (match_view.metadata.paused or match_view.metadata.suspended_at):
        notes.append(
            "time is up"
            if clock.is_expired
            else f"due {time_formatting.format_timestamp(due_time)}"
        )
    if match_view.draft_events:
        notes.append(f"📝 **{NOT_SENT}**")
    return f"🟢 {', '.join(notes)}"


def format_turn_status(match_view: MatchView) -> str:
    """Return whose move it is, as a few words of plain text."""
    if match_view.outcome:
        return "Finished"
    if match_view.seat in match_view.awaited_seats:
        return "Your move"
    if match_view.seat is not None:
        return "Their move"
    if len(match_view.awaited_seats) == 1:
        return f"{text.get_plain_name(match_view.players[match_view.awaited_seats[0]])} to move"
    return "In play"


def describe_match(match_view: MatchView, *, plain: bool) -> str:
    if match_view.seat is not None:
        return status.format_role(match_view, match_view.seat, plain=plain)
    return "· " + status.format_participants(
        match_view, text.get_plain_name if plain else text.format_name
    )


def format_match_label(match_view: MatchView, *, plain: bool = False) -> str:
    return f"Match {match_view.match_id} {describe_match(match_view, plain=plain)}"


def build_match_menu(
    match_views: Sequence[MatchView], placeholder: str, command: str
) -> SelectMenu:
    """Return a menu that runs the match command named `command` on the selected match."""
    options = [
        SelectOption(
            format_match_label(match_view, plain=True),
            str(match_view.match_id),
            format_turn_status(match_view),
        )
        for match_view in match_views[:MAX_MENU_OPTIONS]
    ]
    return SelectMenu(placeholder, build_custom_id("pick", command), options)
