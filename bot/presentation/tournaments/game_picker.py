"""The steps of the officials' panel that act on one game: an extension or a correction."""

from collections.abc import Sequence
from math import ceil

from bot.models.tournament import TournamentGame
from bot.presentation.components import (
    MAX_MENU_OPTIONS,
    Button,
    Row,
    SelectMenu,
    SelectOption,
    SelectSource,
)
from bot.presentation.messages import text
from bot.presentation.messages.message import Message, build_custom_id
from bot.presentation.tournaments.formatting import get_period_name
from bot.presentation.tournaments.official_panel import build_back_button, build_panel
from bot.services.tournaments.repository import TournamentView
from engine.competition import tournament as rules

MAX_NAME_LENGTH = 40
NO_WINNER = -1


def build_extend_panel(
    tournament: TournamentView, games: Sequence[TournamentGame], page: int, discord_id: int
) -> Message:
    running_by_table = {
        rules.get_table(tournament.state, game.fixture): game for game in games if not game.finished
    }
    period = get_period_name(tournament.state)
    rows = [
        [Button(f"Extend the whole {period}", "extend-hours")],
        *_build_game_rows(tournament, [*running_by_table.values()], "extend", page, discord_id),
    ]
    line = f"Add time to every clock in this {period}, or choose one table."
    return build_panel(tournament, "Extend", [line], rows)


def build_correct_panel(
    tournament: TournamentView, games: Sequence[TournamentGame], page: int, discord_id: int
) -> Message:
    rows = _build_game_rows(tournament, games[::-1], "correct", page, discord_id)
    line = "Choose a game. Standings and ratings follow, and rounds already paired stand."
    return build_panel(tournament, "Correct", [line if games else "No game has opened yet."], rows)


def format_game(tournament: TournamentView, game: TournamentGame) -> str:
    players = rules.get_fixture(tournament.state, game.fixture).players
    names = " v ".join(text.format_name(tournament.users_by_id[player]) for player in players)
    return f"Match {game.match_id}: {names}"


def build_winner_panel(tournament: TournamentView, game: TournamentGame) -> Message:
    """Return the choice of a winner. Each button carries an index into the fixture's players."""
    players = rules.get_fixture(tournament.state, game.fixture).players
    labels = {
        **{index: f"{_get_name(tournament, player)} wins" for index, player in enumerate(players)},
        NO_WINNER: "Both lose",
    }
    buttons = [
        Button(label, build_custom_id("correct-reason", game.match_id, index))
        for index, label in labels.items()
    ]
    lines = [f"{format_game(tournament, game)}. What should its result be?"]
    return build_panel(tournament, "Correct", lines, [buttons, [build_back_button("correct")]])


def _build_game_rows(
    tournament: TournamentView,
    games: Sequence[TournamentGame],
    step: str,
    page: int,
    discord_id: int,
) -> list[Row]:
    """Return `page` of a menu of `games`, only those of `discord_id` unless that is 0."""
    rows: list[Row] = []
    if len(games) > MAX_MENU_OPTIONS:
        selected_ids = [discord_id] if discord_id else []
        rows.append(SelectMenu("Find a player", step, (), 0, 1, SelectSource.USERS, selected_ids))
    if discord_id:
        games = [game for game in games if _has_player(tournament, game, discord_id)]
    page_count = ceil(len(games) / MAX_MENU_OPTIONS)
    page = max(0, min(page, page_count - 1))
    if shown := games[page * MAX_MENU_OPTIONS :][:MAX_MENU_OPTIONS]:
        options = [_build_option(tournament, game) for game in shown]
        rows.append(SelectMenu("Choose a game", f"{step}-game", options))
    page_buttons = [
        Button(label, build_custom_id(step, target, discord_id))
        for label, target in (("Previous", page - 1), ("Next", page + 1))
        if 0 <= target < page_count
    ]
    return [*rows, [build_back_button(), *page_buttons]]


def _has_player(tournament: TournamentView, game: TournamentGame, discord_id: int) -> bool:
    players = rules.get_fixture(tournament.state, game.fixture).players
    return any(tournament.users_by_id[player].discord_id == discord_id for player in players)


def _get_name(tournament: TournamentView, player: int) -> str:
    return text.shorten_text(text.get_plain_name(tournament.users_by_id[player]), MAX_NAME_LENGTH)


def _build_option(tournament: TournamentView, game: TournamentGame) -> SelectOption:
    fixture = rules.get_fixture(tournament.state, game.fixture)
    result = rules.get_game_result(tournament.state, game.fixture)
    if result is None:
        status = "just finished" if game.finished else "being played"
    elif result.winner is None:
        status = "drawn" if result.drawn else "lost by both"
    else:
        status = f"won by {_get_name(tournament, result.winner)}"
    division = rules.get_division_numbers(tournament.state).get(fixture.players[0])
    stage = f"Division {division}" if division else f"Round {fixture.round}"
    return SelectOption(
        " v ".join(_get_name(tournament, player) for player in fixture.players),
        str(game.match_id),
        f"{stage}, match {game.match_id}: {status}",
    )
