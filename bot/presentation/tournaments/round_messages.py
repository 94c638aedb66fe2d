"""The round view, which lists each table from public facts, and the notices about a round."""

from collections.abc import Mapping

from bot.models.match_metadata import TournamentNotification, TournamentNotificationType
from bot.presentation.components import MAX_MENU_OPTIONS, Button, Row, SelectMenu, SelectOption
from bot.presentation.messages import escaping, status, text
from bot.presentation.messages.message import Message, build_custom_id
from bot.presentation.messages.time_formatting import format_timestamp
from bot.presentation.tournaments import standing_text
from bot.presentation.tournaments.formatting import format_progress
from bot.services.matches.match_view import MatchView
from bot.services.tournaments.player_standings import PlayerStanding
from bot.services.tournaments.repository import TournamentView
from bot.services.tournaments.rounds import RoundGame, RoundPage
from engine.competition.tournament import GameResult, TournamentPhase
from engine.competition.tournament.bye_requests import find_bye_refusal
from engine.core.text import join_words

MAX_LISTED_BYES = 4
PERSONAL_NOTICE_TYPES = (TournamentNotificationType.BYE, TournamentNotificationType.NO_SHOW)
"""They go by DM, or else as a ping in the tournament's channel."""
NOTICE_TYPES = (*PERSONAL_NOTICE_TYPES, TournamentNotificationType.BREAK)


def build_round_panel(
    tournament: TournamentView, page: RoundPage, own: PlayerStanding | None, note: str = ""
) -> Message:
    """`own` is the viewer's standing, if they are an entrant."""
    heading = f"{_format_title(tournament)} · {format_progress(tournament.state)}"
    if len(page.first_pages) > 1 or page.division > 1:
        heading += f"\nOpen games of division {page.division}"
    if page.page_count > 1:
        heading += f" · page {page.number} of {page.page_count}"
    sections = [
        note,
        *(_format_game(tournament, game) for game in page.games),
        "" if page.games else "No game is being played.",
        _format_byes(tournament),
        *standing_text.format_standing_lines([own] if own else []),
    ]
    rows = _build_navigation_rows(tournament.id, page)
    if own and (buttons := _list_player_buttons(own)):
        rows.insert(0, buttons)
    return Message("\n\n".join(filter(None, sections)), rows, heading=heading)


def _format_title(tournament: TournamentView) -> str:
    return f"**{escaping.escape_text(tournament.config.name)}**"


def _format_game(tournament: TournamentView, game: RoundGame) -> str:
    fixture, match_view = game.fixture, game.public_view
    names = {player: text.format_name(tournament.users_by_id[player]) for player in fixture.players}
    label = f"Table {fixture.table}"
    if game.match_channel:
        label = f"[{label}](<{text.build_channel_url(game.match_channel)}>)"
    if result := tournament.state.results.get(fixture.number):
        state_text = f"🏁 {_format_result(result, names)}"
    elif match_view:
        state_text = _format_position(match_view)
    elif game.match_channel:
        state_text = "⚠️ Damaged"
    else:
        is_running = tournament.state.phase is TournamentPhase.RUNNING
        state_text = "Waiting to open" if is_running else "Not played"
    return f"**{label}** {' v '.join(names.values())}\n> {state_text}"


def _format_result(result: GameResult, names: Mapping[int, str]) -> str:
    if result.winner is not None:
        return f"{names[result.winner]} won{' by forfeit' * result.forfeit}"
    return "Drawn" if result.drawn else "Neither played" if result.forfeit else "No winner"


def _format_position(match_view: MatchView) -> str:
    if match_view.outcome:
        return status.format_status(match_view)
    stage = status.get_presenter(match_view).format_stage(match_view.view).capitalize()
    seats = match_view.awaited_seats
    mover = text.format_name(match_view.players[seats[0]]) if len(seats) == 1 else "both"
    parts = [stage, f"**{mover}** to move"]
    clock_views = [match_view.clocks[seat] for seat in seats]
    if deadline := min((it.deadline for it in clock_views if it.deadline), default=None):
        parts.append(f"time runs out {format_timestamp(deadline)}")
    else:
        parts.append("clocks stopped")
    if any(clock_view.away_until for clock_view in clock_views):
        parts.append("on vacation")
    return " · ".join(parts)


def _format_byes(tournament: TournamentView) -> str:
    if not tournament.state.rounds:
        return ""
    latest_round = tournament.state.rounds[-1]
    players = (*latest_round.byes, *latest_round.requested_byes)
    if len(players) > MAX_LISTED_BYES:
        return f"{len(players)} players have a bye."
    names = [text.format_name(tournament.users_by_id[player]) for player in players]
    return f"Bye: {join_words(names)}" if names else ""


def _list_player_buttons(own: PlayerStanding) -> list[Button]:
    state, player = own.state, own.standing.player
    if state.phase not in (TournamentPhase.ENTRY, TournamentPhase.RUNNING):
        return []
    buttons = [standing_text.build_ready_button(own.tournament_id)] if own.is_ready_awaited else []
    number = len(state.rounds) + 1
    if player in state.bye_requests:
        custom_id = build_custom_id("bye", own.tournament_id, number, "off")
        buttons.append(Button(f"Play round {number} after all", custom_id))
    elif not find_bye_refusal(state, player):
        custom_id = build_custom_id("bye", own.tournament_id, number, "on")
        buttons.append(Button(f"Skip round {number} (0 points)", custom_id))
    return buttons


def _build_navigation_rows(tournament_id: int, page: RoundPage) -> list[Row]:
    rows: list[Row] = []
    if len(page.first_pages) > 1:
        nearest = sorted(page.first_pages, key=lambda division: abs(division - page.division))
        options = [
            SelectOption(f"Division {division}", str(page.first_pages[division]))
            for division in sorted(nearest[:MAX_MENU_OPTIONS])
        ]
        custom_id = build_custom_id("round-division", tournament_id)
        rows.append(SelectMenu("Go to a division…", custom_id, options))
    if page.page_count > 1:
        rows.append(
            [
                Button(
                    label,
                    build_custom_id("round", tournament_id, number),
                    enabled=1 <= number <= page.page_count,
                )
                for label, number in (("Previous", page.number - 1), ("Next", page.number + 1))
            ]
        )
    refresh_button = Button("Refresh", build_custom_id("round", tournament_id, page.number))
    return [*rows, [refresh_button, Button("Standings", build_custom_id("table", tournament_id))]]


def build_notice(tournament: TournamentView, notification: TournamentNotification) -> Message:
    """Return the message for one of `NOTICE_TYPES`."""
    title, users = f"🏆 {_format_title(tournament)}", tournament.users_by_id
    buttons = [standing_text.build_round_button(tournament.id)]
    if notification.notification_type is TournamentNotificationType.BREAK:
        content = (
            f"{title}: round {len(tournament.state.rounds)} is over. The next starts "
            f"{format_timestamp(notification.number)}, or as soon as everyone is ready."
        )
        buttons.insert(0, standing_text.build_ready_button(tournament.id))
    elif notification.player is not None:
        content = f"{title}: {standing_text.describe_bye(tournament.state, notification.player)}"
    else:
        names = join_words(text.format_name(users[user_id]) for user_id in notification.absent)
        round_text = "" if tournament.state.divisions else f" in round {notification.number}"
        content = (
            f"{title}: {names} did not turn up{round_text}, and lost by forfeit.\n"
            "-# You are told as an official. `/tournament correct` changes a result."
        )
    return Message(content, [buttons])


def build_notice_post(tournament: TournamentView, notification: TournamentNotification) -> Message:
    """Return `build_notice` with a ping for each user whom it addresses."""
    message = build_notice(tournament, notification)
    users = [
        tournament.users_by_id[it] for it in notification.players if it in tournament.users_by_id
    ]
    mentions = " ".join(text.format_mention(user) for user in users if user.discord_id)
    return message._replace(text=f"{message.text}\n{mentions}", pings=text.list_discord_ids(users))
