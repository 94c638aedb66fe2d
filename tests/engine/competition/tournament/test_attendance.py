import pytest

from engine.competition import tournament
from engine.competition.tournament import (
    Crowned,
    GameResult,
    RoundPaired,
    SideAssignment,
    TableResultReason,
    TournamentFormat,
    TournamentRules,
)
from tests.support.tournament_builders import (
    build_started,
    play_round,
    play_to_end,
    report_open_games,
)

KNOCKOUT = TournamentRules(TournamentFormat.KNOCKOUT)
DOUBLE_FORFEIT = GameResult(None, forfeit=True)


def build_result_function(*absent):
    def get_result(game):
        present = set(game.players).difference(absent)
        return GameResult(min(present, default=None), forfeit=len(present) < 2)

    return get_result


def get_points(state):
    return [(standing.player, standing.points) for standing in tournament.compute_standings(state)]


@pytest.mark.parametrize("sides", [SideAssignment.ONE_GAME, SideAssignment.BOTH_SIDES])
@pytest.mark.parametrize("player_count", range(2, 8))
@pytest.mark.parametrize("tournament_format", TournamentFormat)
def test_no_champion_if_no_player_attends(tournament_format, player_count, sides):
    state = build_started(player_count, TournamentRules(tournament_format, sides, cap=8))
    state = play_to_end(state, lambda _: DOUBLE_FORFEIT)
    seated = {player for game in state.fixtures for player in game.players}
    standings = [
        standing for standing in tournament.compute_standings(state) if standing.player in seated
    ]
    assert state.champion is None
    assert {(standing.points, standing.wins, standing.dropped) for standing in standings} == {
        (0, 0, True)
    }


def test_bye_point_is_kept_until_its_player_is_absent():
    state = play_round(build_started(5, TournamentRules()), build_result_function(5))
    assert tournament.is_active(state, 5)
    assert (5, 1) in get_points(state)
    state = play_round(state, build_result_function(5))
    assert not tournament.is_active(state, 5)
    assert get_points(state)[-1] == (5, 0)


def test_absent_player_may_rejoin_a_swiss():
    state = play_round(build_started(8, TournamentRules(rounds=4)), build_result_function(1))
    assert not tournament.is_active(state, 1)
    assert tournament.is_active(play_to_end(tournament.add_player(state, 1, 0).state), 1)


def test_player_with_only_a_bye_ranks_below_attendees():
    state = play_to_end(build_started(3, TournamentRules(rounds=1)))
    assert get_points(state) == [(1, 1), (2, 0), (3, 1)]
    assert tournament.is_active(state, 3)


def test_double_forfeit_advances_neither_absent_player():
    state = play_round(build_started(8, KNOCKOUT), build_result_function(1, 8))
    assert tournament.get_table_result(state, tournament.get_table(state, 1)) == (
        None,
        TableResultReason.DOUBLE_FORFEIT,
    )
    assert state.rounds[-1].byes == (4,)


def test_double_forfeit_advances_the_player_who_attended_earlier():
    state = play_to_end(play_round(build_started(3, KNOCKOUT)), lambda _: DOUBLE_FORFEIT)
    assert state.champion == 2
    assert [player for player, _ in get_points(state)] == [2, 3, 1]


def test_eliminated_player_is_not_champion_over_a_finalist_with_no_game():
    state = play_to_end(
        tournament.withdraw_player(report_open_games(build_started(3, KNOCKOUT)), 2).state
    )
    assert state.champion is None


def test_walkover_winner_is_neither_dropped_nor_champion():
    state = tournament.withdraw_player(build_started(2, KNOCKOUT), 1).state
    state = play_to_end(state, lambda _: GameResult(2, forfeit=True))
    assert (state.champion, tournament.list_active_players(state)) == (None, [2])


def test_resignation_before_the_winner_was_due_crowns_the_winner():
    state = play_to_end(
        build_started(2, TournamentRules()), lambda _: GameResult(2, attendees=(1,))
    )
    assert (state.champion, get_points(state)) == (2, [(2, 1), (1, 0)])


def test_game_with_no_winner_drops_only_the_absent_player():
    state = play_to_end(
        build_started(2, TournamentRules()), lambda _: GameResult(None, attendees=(2,))
    )
    assert (state.champion, tournament.list_active_players(state)) == (2, [2])


def test_correction_keeps_the_attendees():
    state = play_to_end(
        build_started(2, TournamentRules()), lambda _: GameResult(1, forfeit=True, attendees=(1,))
    )
    state = tournament.correct_result(state, 1, GameResult(2)).state
    assert (state.champion, get_points(state)) == (1, [(1, 0), (2, 1)])


def test_void_game_drops_nobody():
    state = play_round(build_started(4, TournamentRules()), lambda _: GameResult(None))
    assert tournament.list_active_players(state) == [1, 2, 3, 4]


def test_finished_tournament_keeps_its_original_scoring():
    state = report_open_games(build_started(3, TournamentRules(rounds=1)), lambda _: DOUBLE_FORFEIT)
    state = tournament.apply_event(state, Crowned(3))
    assert get_points(state)[0] == (3, 1)
    assert tournament.correct_result(state, 1, GameResult(None)).state.champion == 3


def test_absent_player_who_already_advanced_stays_in_the_bracket():
    state = report_open_games(build_started(4, KNOCKOUT), build_result_function(1, 4))
    state = tournament.apply_event(state, RoundPaired(2, ((1, 2),), bracket=(1, 2)))
    assert tournament.get_table_winner(state, tournament.get_table(state, 1)) == 1
    assert play_to_end(state).champion == 1
    assert play_to_end(state, build_result_function(1, 2)).champion == 2


@pytest.mark.parametrize("tournament_format", [TournamentFormat.SWISS, TournamentFormat.KNOCKOUT])
def test_absent_player_is_dropped_although_the_opponent_resigned_one_game(tournament_format):
    state = build_started(2, TournamentRules(tournament_format, SideAssignment.BOTH_SIDES))
    results = iter(
        [
            GameResult(1, ending="resignation", attendees=(2,)),
            GameResult(2, forfeit=True, attendees=(2,)),
        ]
    )
    state = play_round(state, lambda game: next(results))
    assert state.entrants[1].dropped_in == 1
    assert state.entrants[2].dropped_in is None
