"""Builds tournaments for tests. Each player's id equals their seed."""

from collections.abc import Callable
from functools import reduce

from engine.competition import tournament
from engine.competition.tournament import (
    Fixture,
    GameResult,
    Tournament,
    TournamentPhase,
    TournamentRules,
)
from engine.core.random_source import SeededRandomSource

RANDOM_SOURCE = SeededRandomSource(b"tournament")

ResultFunction = Callable[[Fixture], GameResult]


def award_to_higher_seed(game: Fixture) -> GameResult:
    return GameResult(min(game.players))


def build_unstarted(player_count: int, rules: TournamentRules) -> Tournament:
    joins = (tournament.Joined(player, -player) for player in range(1, player_count + 1))
    return reduce(tournament.apply_event, joins, tournament.create_tournament(rules))


def build_started(player_count: int, rules: TournamentRules) -> Tournament:
    return tournament.start_tournament(build_unstarted(player_count, rules), RANDOM_SOURCE).state


def report_open_games(
    state: Tournament, get_result: ResultFunction = award_to_higher_seed
) -> Tournament:
    for game in tournament.list_open_fixtures(state):
        state = tournament.report_result(state, game.number, get_result(game)).state
    return state


def play_round(state: Tournament, get_result: ResultFunction = award_to_higher_seed) -> Tournament:
    return tournament.advance_rounds(report_open_games(state, get_result), RANDOM_SOURCE).state


def play_to_end(state: Tournament, get_result: ResultFunction = award_to_higher_seed) -> Tournament:
    while state.phase == TournamentPhase.RUNNING:
        state = play_round(state, get_result)
    return state


def build_scripted_swiss(player_count: int, rules: TournamentRules, *rounds: str) -> Tournament:
    """Return a Swiss with the given `rounds`: "1>2" is a win, "1x2" a void game and "3" a bye."""
    seeds = tuple(range(1, player_count + 1))
    state = tournament.apply_event(
        build_unstarted(player_count, rules), tournament.Started(seeds, (), rules.rounds or 9)
    )
    for number, script in enumerate(rounds, 1):
        tables = {(int(token[0]), int(token[2])): token[1] for token in script.split() if token[1:]}
        byes = tuple(int(token) for token in script.split() if not token[1:])
        state = tournament.apply_event(state, tournament.RoundPaired(number, tuple(tables), byes))
        for table, symbol in zip(state.rounds[-1].tables, tables.values(), strict=True):
            for game in table.games:
                result = GameResult(table.players[0] if symbol == ">" else None)
                state = tournament.report_result(state, game, result).state
    return state
