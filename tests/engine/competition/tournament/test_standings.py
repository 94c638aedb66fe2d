import pytest

from engine.competition import tournament
from engine.competition.tournament import (
    GameResult,
    SideAssignment,
    TableResultReason,
    Tournament,
    TournamentFormat,
    TournamentRules,
)
from tests.support.tournament_builders import build_scripted_swiss, build_started, play_to_end


def list_scores(state: Tournament) -> list[tuple[int, float, float, float]]:
    return [
        (standing.player, standing.points, standing.buchholz, standing.sonneborn_berger)
        for standing in tournament.compute_standings(state)
    ]


def test_buchholz_and_then_sonneborn_berger_break_ties() -> None:
    # player  points  met    Buchholz  beat  Sonneborn-Berger
    #   1       2     4 2 6  1+2+2=5   4 2   1+2=3
    #   6       2     3 4 1  1+1+2=4   3 1   1+2=3
    #   2       2     5 1 3  1+2+1=4   5 3   1+1=2
    #   4       1     1 6 5  2+2+1=5   6     2
    #   3       1     6 5 2  2+1+2=5   5     1
    #   5       1     2 3 4  2+1+1=4   4     1
    state = build_scripted_swiss(6, TournamentRules(), "1>4 2>5 6>3", "1>2 4>6 3>5", "6>1 2>3 5>4")
    assert list_scores(state) == [
        (1, 2, 5, 3),
        (6, 2, 4, 3),
        (2, 2, 4, 2),
        (4, 1, 5, 2),
        (3, 1, 5, 1),
        (5, 1, 4, 1),
    ]


def test_head_to_head_comes_before_seed() -> None:
    # 1 met 5 and 3, and 3 met 2 and 1. All four have one point, so both have Buchholz 2 and
    # Sonneborn-Berger 1. 3 beat 1.
    state = build_scripted_swiss(6, TournamentRules(), "2>3 1>5 4>6", "3>1 4>2 5>6")
    assert list_scores(state)[2:4] == [(3, 1, 2, 1), (1, 1, 2, 1)]


def test_seed_breaks_a_cyclic_tie() -> None:
    state = build_scripted_swiss(4, TournamentRules(), "2>1 3>4", "1>3 4>2")
    assert list_scores(state) == [(player, 1, 2, 1) for player in (1, 2, 3, 4)]


def test_a_bye_is_a_point_against_a_dummy_and_a_void_game_is_two_losses() -> None:
    # player  points     met      Buchholz  Sonneborn-Berger
    #   1     2          2 5      1+1=2     1+1=2
    #   5     1, by bye  dummy 1  1+2=3     1
    #   2     1          1 3      2+0=2     0
    #   4     1, by bye  3 dummy  0+1=1     1
    #   3     0          4 2      1+1=2     0
    state = build_scripted_swiss(5, TournamentRules(), "1>2 3x4 5", "1>5 2>3 4")
    assert list_scores(state) == [
        (1, 2, 2, 2),
        (5, 1, 3, 1),
        (2, 1, 2, 0),
        (4, 1, 1, 1),
        (3, 0, 2, 0),
    ]
    fourth = tournament.compute_standings(state)[3]
    assert (fourth.rank, fourth.wins, fourth.losses, fourth.byes) == (4, 0, 1, 1)


def test_a_tie_is_half_a_point_and_half_the_opponents_score() -> None:
    # Seat 0 wins every game, except that 1 beats 3 twice. A bye scores no points. Player 1: tie
    # with 2, beat 3 = 1½; SB ½×1 + ½ = 1. Player 2: two ties = 1; SB ½×1½ + ½×½ = 1. Player 3: tie
    # with 2 = ½; SB ½×1 = ½.
    state = play_to_end(
        build_started(
            3, TournamentRules(TournamentFormat.ROUND_ROBIN, SideAssignment.BOTH_SIDES, cap=3)
        ),
        lambda game: GameResult(game.players[0] if 2 in game.players else 1),
    )
    assert list_scores(state) == [(1, 1.5, 1.5, 1), (2, 1, 2, 1), (3, 0.5, 2.5, 0.5)]


@pytest.mark.parametrize(
    ("tournament_format", "first_result", "second_result", "expected"),
    [
        (TournamentFormat.SWISS, GameResult(2), GameResult(2), (2, TableResultReason.WINS)),
        (TournamentFormat.SWISS, GameResult(None), GameResult(2), (2, TableResultReason.WINS)),
        (
            TournamentFormat.SWISS,
            GameResult(1, 1, 9),
            GameResult(2, 2, 0),
            (2, TableResultReason.LEVEL),
        ),
        (
            TournamentFormat.SWISS,
            GameResult(2, 1, -1),
            GameResult(1, 1, -2),
            (2, TableResultReason.MARGIN),
        ),
        (
            TournamentFormat.SWISS,
            GameResult(2, 1, 3),
            GameResult(1, 1, 3),
            (None, TableResultReason.TIE),
        ),
        (
            TournamentFormat.SWISS,
            GameResult(None),
            GameResult(None),
            (None, TableResultReason.DOUBLE_FORFEIT),
        ),
        (
            TournamentFormat.KNOCKOUT,
            GameResult(2, 1, 3),
            GameResult(1, 1, 3),
            (1, TableResultReason.SEED),
        ),
        (
            TournamentFormat.KNOCKOUT,
            GameResult(None),
            GameResult(None),
            (1, TableResultReason.SEED),
        ),
    ],
)
def test_two_game_table_compares_wins_level_and_margin(
    tournament_format: TournamentFormat,
    first_result: GameResult,
    second_result: GameResult,
    expected: tuple[int | None, TableResultReason],
) -> None:
    state = tournament.report_result(
        build_started(2, TournamentRules(tournament_format, SideAssignment.BOTH_SIDES)),
        1,
        first_result,
    ).state
    table = tournament.get_table(state, 1)
    assert tournament.get_table_result(state, table) is None
    assert (
        tournament.get_table_result(tournament.report_result(state, 2, second_result).state, table)
        == expected
    )


def test_withdrawn_leader_keeps_points_but_is_not_champion() -> None:
    state = tournament.withdraw_player(
        build_scripted_swiss(4, TournamentRules(rounds=2), "1>3 2>4", "1>2 3>4"), 1
    ).state
    assert [standing[:2] for standing in list_scores(play_to_end(state))] == [
        (2, 1),
        (1, 2),
        (3, 1),
        (4, 0),
    ]


def test_a_removed_player_is_ranked_last() -> None:
    state = tournament.remove_player(build_scripted_swiss(4, TournamentRules(), "1>3 2>4"), 1).state
    assert [standing[0] for standing in list_scores(state)] == [2, 3, 4, 1]


def test_a_draw_is_half_a_point_each_and_nobody_is_dropped_for_drawing() -> None:
    state = play_to_end(
        build_started(4, TournamentRules(rounds=3)), lambda game: GameResult(None, drawn=True)
    )
    standings = tournament.compute_standings(state)
    assert {(standing.points, standing.ties, standing.dropped) for standing in standings} == {
        (1.5, 3, False)
    }
