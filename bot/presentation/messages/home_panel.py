"""The home panel of `/games`, from which a member reaches everything by buttons."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.models.invitation import Invitation
from bot.models.match_record import MatchRecord
from bot.presentation.components import Button, ButtonStyle, Row
from bot.presentation.messages import home_pages, match_list, seat_lists, status
from bot.presentation.messages.message import Message, build_custom_id
from bot.presentation.tournaments import standing_text
from bot.services.matches.match_view import MatchView
from bot.services.tournaments.player_standings import PlayerStanding
from bot.services.tournaments.repository import TournamentView
from engine.core.text import format_count

MAX_OWN_MATCHES = 3
_NEWCOMER_TEXT = (
    "You have no matches. **Tutorial** teaches you in a few minutes. **New match** finds you an "
    "opponent."
)


class ServerActivity(NamedTuple):
    """What the member can see and do in the server where the panel is open."""

    seats: Sequence[Invitation]
    joinable_tournaments: Sequence[TournamentView]
    watchable_matches: Sequence[MatchRecord]
    has_seat_role: bool | None
    """None if the server has no seat role that the bot can assign."""
    manager_buttons: Sequence[Button] = ()


class HomeView(NamedTuple):
    entries: Sequence[MatchView | MatchRecord]
    """The member's first `MAX_OWN_MATCHES` matches: running ones by urgency, then finished ones."""
    running_count: int
    awaiting_count: int
    has_more_entries: bool
    invitation_count: int
    server: ServerActivity | None
    """None in a DM."""
    standings: Sequence[PlayerStanding] = ()


def get_section_size(running_count: int) -> int:
    """Return how many seats, tournaments and matches to watch the panel lists of each."""
    return 1 if running_count > 1 else 2


def build_home_panel(home: HomeView, note: str | None = None) -> Message:
    standing_lines = standing_text.format_standing_lines(home.standings)
    sections = [note or "", _format_own_matches(home), "\n".join(standing_lines)]
    match_buttons = []
    if home.has_more_entries:
        match_buttons.append(Button("All my matches", build_custom_id("games", 0)))
    rows = build_match_rows(home.entries, match_buttons, home.invitation_count)
    if home.standings:
        rows.append(standing_text.build_standing_buttons(home.standings))
    style = ButtonStyle.SECONDARY if home.running_count else ButtonStyle.PRIMARY
    new_match_button = Button("New match", build_custom_id("home-new"), style)
    tournaments_button = Button("Tournaments", build_custom_id("home-tournaments", 0))
    if server := home.server:
        sections += _format_activity(server, get_section_size(home.running_count))
        seats_label = f"Open seats ({len(server.seats)})" if server.seats else "Open seats"
        rows += [
            [new_match_button, Button(seats_label, build_custom_id("home-seats", 0))],
            [
                tournaments_button,
                Button("Watch", build_custom_id("home-watch", 0)),
                Button("Ratings", build_custom_id("home-ratings")),
            ],
        ]
    else:
        sections.append("-# Use `/games` in a server for its open seats and matches to watch.")
        rows.append([new_match_button, tournaments_button])
    rows.append(
        [
            Button("Tutorial", build_custom_id("lesson", 0)),
            Button("Rules", build_custom_id("home-rules")),
            Button("Settings", build_custom_id("home-settings")),
            Button("More", build_custom_id("home-more")),
        ]
    )
    if server and (buttons := [*_list_role_buttons(server), *server.manager_buttons]):
        rows.append(buttons)
    return Message("\n\n".join(filter(None, sections)), rows, heading=_format_heading(home))


def build_match_rows(
    entries: Sequence[MatchView | MatchRecord], buttons: Sequence[Button], invitation_count: int
) -> list[Row]:
    """Return the controls under the member's `entries`, which include `buttons`."""
    running_views = [it for it in entries if isinstance(it, MatchView) and not it.outcome]
    rows: list[Row] = []
    buttons = list(buttons)
    if running_views:
        rows.append(match_list.build_match_menu(running_views, "Open the orders of…", "orders"))
        if (first := running_views[0]).seat in first.awaited_seats:
            buttons.insert(0, status.build_orders_button(first, f"Play match {first.match_id}"))
    if invitation_count:
        label = f"Withdraw {format_count(invitation_count, 'open invitation')}"
        buttons.append(Button(label, build_custom_id("withdraw-all")))
    return [*rows, buttons] if buttons else rows


def _format_heading(home: HomeView) -> str:
    if not home.running_count:
        return "### Sandtable"
    if home.running_count == 1:
        return "### Your match"
    return f"### Your move in {home.awaiting_count or 'none'} of {home.running_count} matches"


def _format_own_matches(home: HomeView) -> str:
    if home.running_count >= MAX_OWN_MATCHES:
        return "\n".join(map(match_list.format_compact_entry, home.entries))
    if home.entries or home.standings:
        return "\n\n".join(map(match_list.format_list_entry, home.entries))
    if home.invitation_count:
        return "Your invitation is waiting for an opponent."
    return _NEWCOMER_TEXT


def _format_activity(server: ServerActivity, max_count: int) -> list[str]:
    lines = [
        *(
            f"🪑 {seat_lists.format_seat_summary(it)}, {it.config.pace.name}"
            for it in server.seats[:max_count]
        ),
        *(
            f"🏆 {home_pages.format_tournament(it)}"
            for it in server.joinable_tournaments[:max_count]
        ),
        *(f"👀 {home_pages.format_watchable(it)}" for it in server.watchable_matches[:max_count]),
    ]
    return ["\n".join(["**In this server**", *lines])] if lines else []


def _list_role_buttons(server: ServerActivity) -> list[Button]:
    if server.has_seat_role is None:
        return []
    if server.has_seat_role:
        return [Button("Stop seat pings", build_custom_id("home-role", "off"))]
    return [Button("Ping me for seats", build_custom_id("home-role", "on"))]
