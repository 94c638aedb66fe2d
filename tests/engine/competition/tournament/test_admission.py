from copy import replace

import pytest

from engine.competition import tournament as rules
from engine.competition.tournament import TournamentFormat, TournamentRules, admission
from engine.competition.tournament.registration import MAX_WAITING_PLAYERS
from engine.core.errors import AuthorizationError, InvalidInputError, InvalidStateError
from tests.support.tournament_builders import RANDOM_SOURCE, build_started, build_unstarted


def add_players(state, *players):
    for player in players:
        state = rules.add_player(state, player, 0).state
    return state


def test_newcomer_does_not_take_a_seat_reserved_for_the_waiting_list():
    state = add_players(build_unstarted(2, TournamentRules(cap=2)), 3)
    state = add_players(rules.withdraw_player(state, 1).state, 4)
    assert admission.list_promotions(state) == [3]
    state = admission.promote_players(state, {3: 0}).state
    assert (list(state.entrants), list(state.waiting)) == ([2, 3], [4])


def test_waiting_list_has_a_maximum_length():
    state = add_players(build_unstarted(2, TournamentRules(cap=2)), *range(3, 103))
    assert len(state.waiting) == MAX_WAITING_PLAYERS
    with pytest.raises(InvalidStateError, match="100 on the waiting list"):
        add_players(state, 999)


def test_checked_in_waiting_player_displaces_an_absent_entrant():
    state = add_players(build_unstarted(3, TournamentRules(cap=3, check_in=True)), 4, 5, 6)
    for player in (1, 3, 6, 5):
        state = rules.check_in_player(state, player).state
    assert admission.list_check_in_promotions(state) == [5]
    state = admission.promote_players(state, {5: 0}).state
    assert rules.list_checked_in_players(state) == list(state.entrants) == [1, 3, 5]


def test_nobody_is_promoted_into_a_started_knockout():
    state = build_unstarted(4, TournamentRules(TournamentFormat.KNOCKOUT, cap=4))
    state = rules.start_tournament(add_players(state, 5), RANDOM_SOURCE).state
    assert admission.list_promotions(rules.withdraw_player(state, 1).state) == []


def test_player_removed_from_the_waiting_list_cannot_rejoin():
    state = rules.remove_player(add_players(build_unstarted(2, TournamentRules(cap=2)), 3), 3).state
    assert not state.waiting
    with pytest.raises(AuthorizationError):
        add_players(state, 3)


def test_manual_seeds_precede_the_rating_order_and_skip_a_player_who_left():
    state = admission.set_manual_seeds(build_unstarted(5, TournamentRules()), [4, 5, 3]).state
    state = rules.start_tournament(rules.withdraw_player(state, 5).state, RANDOM_SOURCE).state
    assert list(state.entrants) == [4, 3, 1, 2]


@pytest.mark.parametrize("seeds", [[9], [1, 1]])
def test_manual_seeds_must_be_distinct_entrants(seeds):
    with pytest.raises(InvalidInputError):
        admission.set_manual_seeds(build_unstarted(2, TournamentRules()), seeds)


def test_seeds_are_fixed_at_the_start():
    with pytest.raises(InvalidStateError):
        admission.set_manual_seeds(build_started(2, TournamentRules()), [2])


def test_invitation_enters_nobody_and_is_not_repeated():
    state = admission.invite_players(build_unstarted(1, TournamentRules()), [1, 2, 2]).state
    assert (list(state.entrants), state.invited) == ([1], (2,))
    with pytest.raises(InvalidStateError):
        admission.invite_players(state, [2])


def build_next_season(cap):
    """Return an unstarted league to which players 1 and 2 can return."""
    state = rules.create_tournament(TournamentRules(TournamentFormat.LEAGUE, cap=cap))
    return admission.invite_players(replace(state, earned_divisions=((1, 2),)), [1, 2]).state


def test_returning_players_have_reserved_seats_until_they_are_released():
    state = add_players(build_next_season(cap=3), 3, 4, 5, 1)
    assert (list(state.entrants), admission.list_promotions(state)) == ([3, 1], [])
    assert admission.list_promotions(admission.release_reserved_seats(state).state) == [4]


@pytest.mark.parametrize("player", [1, 2])
def test_returning_player_frees_their_seat_by_leaving(player):
    state = add_players(build_next_season(cap=2), 1, 3)
    assert admission.list_promotions(rules.withdraw_player(state, player).state) == [3]


def test_returning_player_who_is_invited_again_cannot_exceed_the_cap():
    state = add_players(rules.withdraw_player(build_next_season(cap=2), 2).state, 1, 3)
    assert list(add_players(admission.invite_players(state, [2]).state, 2).waiting) == [2]
