"""The DM that lists a player's new league games, and the request to stay for another season."""

from collections.abc import Sequence

from bot.models.user import User
from bot.presentation.components import Button, ButtonStyle
from bot.presentation.messages import escaping, match_list, status, text
from bot.presentation.messages.message import Message, build_custom_id
from bot.presentation.messages.time_formatting import format_timestamp
from bot.services.matches.match_view import MatchView
from bot.services.tournaments.repository import TournamentView
from engine.core.text import format_count

ATTENDANCE_TEXT = (
    "Open each one below to show that you came, or you cannot win it if your opponent runs out of "
    "time."
)


def build_games_dm(match_views: Sequence[MatchView]) -> Message:
    """Return the DM for the running games in `match_views`, which are all one player's views."""
    own_turns = [view for view in match_views if view.seat in view.awaited_seats]
    ordered = [*own_turns, *(view for view in match_views if view.seat not in view.awaited_seats)]
    header = (
        f"🏆 **{text.format_billing(ordered[0].config)}**: you have "
        f"{format_count(len(ordered), 'new game')}"
        + (f", and it is your move in {len(own_turns)}." if own_turns else ".")
    )
    entries = [
        f"{status.format_match_link(view)} {match_list.describe_match(view, plain=False)} · "
        f"{match_list.format_turn_status(view)}"
        for view in ordered
    ]
    deadlines = [
        deadline
        for view in own_turns
        if view.seat is not None and (deadline := view.clocks[view.seat].deadline)
    ]
    footer_lines = [ATTENDANCE_TEXT]
    if deadlines:
        footer_lines.insert(
            0, f"Move by {format_timestamp(min(deadlines), 'f')} to avoid a forfeit."
        )
    # The menu lists every game, so entries that do not fit are left out.
    while True:
        content = "\n".join([header, *entries, *footer_lines])
        if text.count_utf16_units(content) <= text.MAX_MESSAGE_LENGTH:
            break
        entries.pop()
    first = ordered[0]
    return Message(
        content,
        [
            [
                status.build_orders_button(first, f"Play match {first.match_id}"),
                Button("My games", build_custom_id("games", 0)),
            ],
            match_list.build_match_menu(ordered, "Open the orders of…", "orders"),
        ],
    )


def build_stay_request(tournament: TournamentView, players: Sequence[User] = ()) -> Message:
    """Return the request to stay in, which pings `players`."""
    starts = tournament.config.starts
    deadline_text = f" by {format_timestamp(starts, 'f')}" if starts else ""
    lines = [
        f"🏆 **{escaping.escape_text(tournament.config.name)}** is open. Press **Stay in**"
        f"{deadline_text} to keep your division, or it starts without you.",
        " ".join(text.format_mention(user) for user in players if user.discord_id),
    ]
    button = Button("Stay in", build_custom_id("stay", tournament.id), ButtonStyle.SUCCESS)
    return Message("\n".join(lines).rstrip(), [[button]], pings=text.list_discord_ids(players))
