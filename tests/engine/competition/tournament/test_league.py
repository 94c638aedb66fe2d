from dataclasses import replace
from random import Random

import pytest

from engine.competition import tournament
from engine.competition.tournament import (
    Attendance,
    GameResult,
    TournamentFormat,
    TournamentRules,
    Zone,
    compute_standings,
)
from engine.competition.tournament.divisions import form_divisions
from engine.competition.tournament.seasons import compute_earned_divisions
from engine.core.errors import InvalidInputError
from tests.support.tournament_builders import (
    build_started,
    build_unstarted,
    play_to_end,
)
from tests.support.tournament_invariants import find_broken_invariants

LEAGUE = TournamentRules(TournamentFormat.LEAGUE, cap=64, recurring=True)


def report_pair(state, winner, loser, **fields):
    [game] = (game for game in state.fixtures if set(game.players) == {winner, loser})
    return tournament.report_result(state, game.number, GameResult(winner, **fields)).state


def get_standing(state, player):
    return next(row for row in compute_standings(state) if row.player == player)


def test_every_game_of_every_division_is_open_at_the_start():
    state = build_started(20, LEAGUE)
    assert state.divisions == (tuple(range(1, 8)), tuple(range(8, 15)), tuple(range(15, 21)))
    assert len(tournament.list_open_fixtures(state)) == 21 + 21 + 15
    assert [game.players[0] for game in state.fixtures].count(1) == 3


def test_zones_exchange_equal_numbers_between_adjacent_divisions():
    state = play_to_end(build_started(20, LEAGUE))
    zones = {row.player: row.zone for row in compute_standings(state) if row.zone}
    assert zones == dict.fromkeys([8, 9, 15, 16], Zone.PROMOTION) | dict.fromkeys(
        [6, 7, 13, 14], Zone.RELEGATION
    )
    assert compute_earned_divisions(state) == (
        (1, 2, 3, 4, 5, 8, 9),
        (6, 7, 10, 11, 12, 15, 16),
        (13, 14, 17, 18, 19, 20),
    )


def test_single_season_has_no_zones():
    state = build_started(20, replace(LEAGUE, recurring=False))
    assert not any(row.zone for row in compute_standings(state))


@pytest.mark.parametrize(
    ("seeds", "expected"),
    [
        ("z1234567", ["1234", "567z"]),
        ("87654321", ["1234", "5678"]),
        ("8765431", ["1345", "678"]),
        ("yz12345678", ["1234", "567", "8yz"]),
        ("z12345678", ["123", "456", "78z"]),
        ("862", ["268"]),
    ],
)
def test_next_season_handles_newcomers_and_leavers(seeds, expected):
    divisions = form_divisions(list(seeds), 4, (tuple("1234"), tuple("5678")))
    assert ["".join(division) for division in divisions] == expected


def test_new_division_does_not_displace_a_promoted_player():
    earned = (tuple(range(8)), tuple(range(8, 16)))
    assert list(map(len, form_divisions(range(17), 8, earned))) == [8, 5, 4]


def test_division_sizes_stay_within_limits_for_any_turnover():
    rng = Random(1)
    for _ in range(500):
        size = rng.randint(4, 10)
        earned = form_divisions(range(rng.randint(2, 40)), size)
        seeds = rng.sample(range(50), rng.randint(2, 50))
        divisions = form_divisions(seeds, size, earned)
        assert sorted(player for group in divisions for player in group) == sorted(seeds)
        assert all(2 <= len(group) <= size for group in divisions)


@pytest.mark.parametrize("beaten_players", [(), (1,), (1, 2, 3)])
def test_dropout_scores_for_nobody_whenever_they_leave(beaten_players):
    state = build_started(5, LEAGUE)
    for player in beaten_players:
        state = report_pair(state, 5, player)
    state = tournament.withdraw_player(state, 5).state
    state = play_to_end(
        state, lambda game: GameResult(min(game.players), forfeit=5 in game.players)
    )
    rows = [(row.player, row.points, row.wins) for row in compute_standings(state)]
    assert rows == [(1, 3, 3), (2, 2, 2), (3, 1, 1), (4, 0, 0), (5, 0, 0)]


def test_dropout_is_relegated_before_a_player_who_had_only_walkovers():
    state = build_started(6, replace(LEAGUE, division_size=4))
    state = report_pair(state, 1, 2)
    for player in (1, 2):
        state = report_pair(
            tournament.withdraw_player(state, player).state, 3, player, forfeit=True
        )
    standing = get_standing(play_to_end(state), 3)
    assert (standing.attendance, standing.rank, standing.zone) == (Attendance.UNKNOWN, 1, None)


def test_results_stand_if_a_player_leaves_after_their_last_game():
    state = report_pair(report_pair(build_started(3, LEAGUE), 1, 3), 3, 2)
    state = tournament.withdraw_player(state, 3).state
    assert [get_standing(state, player).points for player in (1, 2, 3)] == [1, 0, 1]


def test_no_show_is_dropped_only_after_forfeiting_most_tables():
    state = build_started(5, LEAGUE)
    for winner in (1, 2):
        state = report_pair(state, winner, 5, forfeit=True)
    assert get_standing(state, 5).attendance is Attendance.UNKNOWN
    assert not tournament.drop_league_no_shows(state).events
    state = tournament.drop_league_no_shows(report_pair(state, 3, 5, forfeit=True)).state
    assert tournament.list_active_players(state) == [1, 2, 3, 4]
    assert get_standing(state, 1).points == 0


def test_correction_changes_the_next_season_until_it_starts():
    finished = play_to_end(build_started(8, replace(LEAGUE, division_size=4)))
    upcoming = tournament.carry_over_divisions(build_unstarted(8, finished.rules), finished).state
    assert upcoming.earned_divisions[0] == (1, 2, 3, 5)
    assert not tournament.carry_over_divisions(upcoming, finished).events
    [game] = (game for game in finished.fixtures if set(game.players) == {5, 6})
    corrected = tournament.correct_result(finished, game.number, GameResult(6)).state
    upcoming = tournament.carry_over_divisions(upcoming, corrected).state
    assert upcoming.earned_divisions[0] == (1, 2, 3, 6)


def test_audit_detects_a_champion_from_a_lower_division():
    state = play_to_end(build_started(9, LEAGUE))
    assert find_broken_invariants(state) == []
    assert "champion" in find_broken_invariants(replace(state, champion=6))[0]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"format": TournamentFormat.SWISS}, "Only a league"),
        ({"division_size": 3}, "from 4 to 10"),
        ({"cap": 129}, "128 players at most"),
    ],
)
def test_invalid_league_rules_are_refused(fields, message):
    with pytest.raises(InvalidInputError, match=message):
        replace(LEAGUE, **fields)
