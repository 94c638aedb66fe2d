"""Builds a tournament's entry post and tables."""

import asyncio
from functools import partial

from bot.models.server_pack import PackOwner
from bot.presentation import tournaments
from bot.presentation.components import Button, ButtonStyle
from bot.presentation.games.registry import PRESENTERS
from bot.presentation.messages import escaping, status, text
from bot.presentation.messages.message import Message, build_custom_id
from bot.presentation.messages.time_formatting import format_duration, format_timestamp
from bot.presentation.packs.buttons import list_inspect_buttons
from bot.presentation.tournaments import (
    ReportType,
    admission_text,
    league_text,
)
from bot.presentation.tournaments.champions import build_champions_button
from bot.presentation.tournaments.formatting import get_period_name
from bot.presentation.tournaments.standing_text import build_round_button
from bot.services.tournaments.repository import TournamentView
from bot.services.tournaments.starting import get_check_in_seconds
from engine.competition import tournament as rules
from engine.competition.tournament import SideAssignment, TournamentFormat, TournamentPhase
from engine.competition.tournament.registration import is_full
from engine.core.text import format_count, join_words

FORMAT_LABELS = {
    TournamentFormat.SWISS: "Swiss",
    TournamentFormat.ROUND_ROBIN: "Round robin",
    TournamentFormat.KNOCKOUT: "Knockout",
    TournamentFormat.LEAGUE: "League",
}
SIDES_LABELS = {
    SideAssignment.ONE_GAME: "One game, with sides balanced",
    SideAssignment.BIDDING: "One game, with bidding for sides",
    SideAssignment.BOTH_SIDES: "Two games at once, with sides swapped",
}
_TABLE_FORMATTERS = {
    ReportType.STANDINGS: ("Standings", tournaments.render_standings, tournaments.format_standings),
    ReportType.CROSS_TABLE: (
        "Cross-table",
        tournaments.render_cross_table,
        tournaments.format_cross_table,
    ),
    ReportType.BRACKET: ("Bracket", tournaments.render_bracket, tournaments.format_bracket),
}
TYPICAL_ENTRANT_COUNT = 8
MAX_LISTED_ENTRANTS = 30
CONSENT_TEXT = "-# Joining allows me to send you DMs about your games."


def format_title(tournament: TournamentView) -> str:
    return f"**{escaping.escape_text(tournament.config.name)}**"


def get_plain_names(tournament: TournamentView) -> dict[int, str]:
    return {user_id: text.get_raw_name(user) for user_id, user in tournament.users_by_id.items()}


def build_entry_post(tournament: TournamentView) -> Message:
    config, state, active_ids = (
        tournament.config,
        tournament.state,
        rules.list_active_players(tournament.state),
    )
    game_title = PRESENTERS[config.match_config.game].game.title
    officials = join_words(
        text.format_name(tournament.users_by_id[user_id])
        for user_id in (config.organiser, config.deputy)
        if user_id
    )
    names = [
        text.format_name(tournament.users_by_id[user_id])
        for user_id in active_ids[:MAX_LISTED_ENTRANTS]
    ]
    lines = [
        f"🏆 {format_title(tournament)}: a tournament of {game_title}, run by {officials}",
        f"- {describe_format(tournament)}",
        *status.format_config_lines(config.match_config),
        f"- {describe_round_rule(tournament)}",
        *describe_vacations(tournament),
        "- A timeout is a forfeit, and a player who never opens their game cannot win on time",
        _format_schedule(tournament),
    ]
    count_text = format_entrant_count(tournament)
    names_text = (
        f": {', '.join(names)}{', and others' * (len(active_ids) > MAX_LISTED_ENTRANTS)}"
        if active_ids
        else ""
    )
    footer_lines = [*admission_text.list_entry_lines(tournament), CONSENT_TEXT]
    content = text.join_lines([*lines, f"{count_text}{names_text}.", *footer_lines])
    if text.count_utf16_units(content) > text.MAX_MESSAGE_LENGTH:
        content = text.join_lines([*lines, f"{count_text}.", *footer_lines])
    buttons = [build_standings_button(tournament)]
    if state.phase is TournamentPhase.RUNNING:
        buttons.append(build_round_button(tournament.id))
    if state.phase in (TournamentPhase.ENTRY, TournamentPhase.RUNNING):
        buttons.insert(0, Button("Leave", build_custom_id("leave", tournament.id)))
    if rules.is_accepting_entries(state):
        label = "Join waiting list" if is_full(state) else "Join"
        buttons.insert(
            0, Button(label, build_custom_id("join", tournament.id), ButtonStyle.SUCCESS)
        )
    if state.phase is TournamentPhase.ENTRY and state.rules.check_in:
        buttons.insert(2, build_check_in_button(tournament))
    pack_buttons = list_inspect_buttons(config.match_config, PackOwner.TOURNAMENT, tournament.id)
    return Message(content, [buttons, [*pack_buttons, build_manage_button(tournament)]])


def describe_format(tournament: TournamentView) -> str:
    settings = tournament.state.rules
    rounds_text = f" of {format_count(settings.rounds, 'round')}" if settings.rounds else ""
    cut_text = f", then a knockout of {settings.cut}" if settings.cut else ""
    return (
        f"{FORMAT_LABELS[settings.format]}{rounds_text}{cut_text}. {SIDES_LABELS[settings.sides]}"
    )


def format_entrant_count(tournament: TournamentView) -> str:
    state = tournament.state
    count_text = f"**{len(rules.list_active_players(state))} of {state.rules.cap}** have joined"
    if tournament.check_in_open and state.phase is TournamentPhase.ENTRY:
        count_text += f", and {len(rules.list_checked_in_players(state))} checked in"
    return count_text


def describe_round_rule(tournament: TournamentView) -> str:
    if tournament.state.rules.is_league:
        return league_text.describe_format(tournament)
    length = format_duration(tournament.config.round_length)
    if tournament.config.fixed_rounds:
        return (
            f"A round lasts {length}, plus any time granted. A game that is unfinished then is "
            "lost by whoever has used more time"
        )
    return f"A round lasts until its games end, which is about {length} if every clock is used up"


def describe_vacations(tournament: TournamentView) -> list[str]:
    config = tournament.config
    if not config.allows_vacation:
        return []
    return [f"- Each player has {format_count(config.vacation_days, 'day')} of vacation: `/away`"]


def format_start(tournament: TournamentView) -> str:
    config, state = tournament.config, tournament.state
    start_text = (
        f"It starts {format_timestamp(config.starts, 'f')}."
        if config.starts
        else "The organiser starts it."
    )
    if state.rules.check_in:
        opening_text = (
            f"{format_duration(get_check_in_seconds(config))} before" if config.starts else "first"
        )
        start_text += (
            " Check-in is open." if tournament.check_in_open else f" Check-in opens {opening_text}."
        )
    return start_text


def _format_schedule(tournament: TournamentView) -> str:
    config, state = tournament.config, tournament.state
    if state.phase is not TournamentPhase.ENTRY:
        return f"It is {state.phase.value}."
    start_text = format_start(tournament)
    entrant_count = max(len(state.entrants), min(state.rules.cap, TYPICAL_ENTRANT_COUNT))
    if state.rules.is_league:
        return f"{start_text} {league_text.format_estimate(tournament, entrant_count)}"
    round_count, start_time = (
        rules.count_expected_rounds(state.rules, entrant_count),
        config.starts or tournament.now,
    )
    # A round waits for its slowest game, so most of its length is used.
    expected_end, latest_end = (
        start_time + round_count * config.round_length * quarter_count // 4
        for quarter_count in (3, 4)
    )
    max_round_count = rules.count_expected_rounds(state.rules, state.rules.cap)
    capacity_note = (
        f" A full field would need {max_round_count}." if max_round_count > round_count else ""
    )
    latest_end_text = "at the latest" if config.fixed_rounds else "if every clock is used up"
    timestamp_style = "f" if config.match_config.pace.is_live else "D"
    return (
        f"{start_text} If {entrant_count} play it has {format_count(round_count, 'round')}, and is "
        "likely to finish "
        f"around {format_timestamp(expected_end, timestamp_style)}, or "
        f"{format_timestamp(latest_end, timestamp_style)} {latest_end_text}.{capacity_note}"
    )


def build_standings_button(tournament: TournamentView) -> Button:
    return Button("Standings", build_custom_id("table", tournament.id), ButtonStyle.PRIMARY)


def build_manage_button(tournament: TournamentView) -> Button:
    return Button("Manage", build_custom_id("manage", tournament.id))


def build_check_in_button(tournament: TournamentView) -> Button:
    return Button("Check in", build_custom_id("check-in", tournament.id), ButtonStyle.SUCCESS)


def get_default_table_kind(tournament: TournamentView) -> ReportType:
    return (
        ReportType.BRACKET
        if tournaments.count_pages(tournament.state, ReportType.BRACKET)
        else ReportType.STANDINGS
    )


def build_table_message(tournament: TournamentView, kind: ReportType, page: int) -> Message:
    label, render, format_lines = _TABLE_FORMATTERS[kind]
    page_count = tournaments.count_pages(tournament.state, kind)
    page = max(1, min(page, page_count))
    escaped_names = {
        user_id: text.format_name(user) for user_id, user in tournament.users_by_id.items()
    }
    kind_buttons = [
        Button(
            name,
            build_custom_id("table", tournament.id, other_kind),
            enabled=other_kind is not kind,
        )
        for other_kind, (name, _, _) in _TABLE_FORMATTERS.items()
        if tournaments.count_pages(tournament.state, other_kind)
    ]
    if tournament.state.phase is TournamentPhase.RUNNING:
        kind_buttons.append(build_round_button(tournament.id))
    kind_buttons.append(build_champions_button())
    page_buttons = [
        Button(
            name,
            build_custom_id("table", tournament.id, kind, target_page),
            enabled=1 <= target_page <= page_count,
        )
        for name, target_page in (("Previous", page - 1), ("Next", page + 1))
    ]
    page_label = "division" if tournament.state.divisions else "page"
    heading = f"{format_title(tournament)} · {label}" + (
        f", {page_label} {page} of {page_count}" if page_count > 1 else ""
    )
    content = text.join_lines(format_lines(tournament.state, escaped_names, page))
    if tournament.state.phase is TournamentPhase.RUNNING and tournament.config.fixed_rounds:
        content += (
            f"\n-# This {get_period_name(tournament.state)} ends "
            f"{format_timestamp(tournament.round_end, 'f')}, except in games that have been given "
            "more time."
        )
    render_async = partial(
        asyncio.to_thread, render, tournament.state, get_plain_names(tournament), page
    )
    rows = [page_buttons, kind_buttons] if page_count > 1 else [kind_buttons]
    return Message(content, rows, heading=heading, render_async=render_async)
