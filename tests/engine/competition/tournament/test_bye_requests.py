import pytest

from engine.competition.tournament import (
    TournamentFormat,
    TournamentRules,
    compute_standings,
    withdraw_player,
)
from engine.competition.tournament.bye_requests import set_bye_request
from engine.competition.tournament.opponents import get_next_opponents
from engine.core.errors import InvalidStateError
from tests.support.tournament_builders import build_started, play_round, report_open_games


def request_bye(state, player):
    return set_bye_request(state, player, is_requested=True).state


def test_requested_bye_scores_nothing_and_lasts_one_round():
    state = play_round(request_bye(build_started(8, TournamentRules(rounds=3)), 1))
    assert state.rounds[1].requested_byes == (1,)
    assert all(1 not in table.players for table in state.rounds[1].tables)
    state = play_round(state)
    assert next(line.points for line in compute_standings(state) if line.player == 1) == 1
    assert any(1 in table.players for table in state.rounds[2].tables)
    with pytest.raises(InvalidStateError, match="too late"):
        request_bye(state, 2)


def test_third_request_is_refused():
    state = build_started(16, TournamentRules(rounds=5))
    for _ in range(2):
        state = play_round(request_bye(state, 1))
    with pytest.raises(InvalidStateError, match="limit"):
        request_bye(state, 1)


def test_leader_cannot_end_the_swiss_with_a_request():
    state = request_bye(build_started(3, TournamentRules(rounds=3)), 1)
    with pytest.raises(InvalidStateError, match="fewer than two"):
        request_bye(state, 2)
    state = play_round(withdraw_player(state, 2).state)
    assert [set(table.players) for table in state.rounds[1].tables] == [{1, 3}]
    assert state.rounds[1].requested_byes == ()


@pytest.mark.parametrize("format", [TournamentFormat.ROUND_ROBIN, TournamentFormat.KNOCKOUT])
def test_next_opponents_are_the_next_pairing(format):
    state = report_open_games(build_started(4, TournamentRules(format, cap=4)))
    pairs = [table.players for table in play_round(state).rounds[1].tables]
    assert get_next_opponents(state) == dict([*pairs, *(pair[::-1] for pair in pairs)])
