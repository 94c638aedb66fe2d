"""A both-sides table of Afrika scores the levels 3, 2 and 1, and equal totals draw."""

from itertools import product
from types import SimpleNamespace

from bot.models.log_entry import EntrySource
from bot.services.tournaments.game_results import build_game_result
from engine.competition import tournament
from engine.competition.tournament import SideAssignment, TournamentRules
from engine.games.afrika.game import AFRIKA
from tests.support.afrika.positions import RACE, build_position
from tests.support.tournament_builders import build_started

_AXIS_STACKS_BY_SCORE = {
    3: {"Matruh": "flak", "Bardia": "pavia", "Tobruk": "trento", "Benghazi": "recam"},
    2: {"Sidi Barrani": "flak", "Bardia": "pavia", "Tobruk": "trento", "Benghazi": "recam"},
    1: {"Bardia": "pavia", "Tobruk": "trento"},
    0: {"Bardia": "pavia", 4610: "flak"},
    -1: {"Bardia": "pavia"},
    -2: {"Benghazi": "recam"},
    -3: {},
}


def build_finished_match(axis_score):
    """Return the parts of a match that a tournament reads, after both players have played."""
    position = _AXIS_STACKS_BY_SCORE[axis_score]
    state = build_position(position, options=(RACE,), turn=13, side="allied").pass_turns(1).state
    entries = [SimpleNamespace(seat=seat, source=EntrySource.PLAYER) for seat in (0, 1)]
    seat = SimpleNamespace(clock=SimpleNamespace(unconfirmed=False))
    return SimpleNamespace(
        game=AFRIKA,
        history=SimpleNamespace(state=state, entries=entries),
        record=SimpleNamespace(seats=[seat, seat]),
    )


def test_every_pair_of_results_is_decided_by_the_total_of_its_levels():
    matches = {score: build_finished_match(score) for score in _AXIS_STACKS_BY_SCORE}
    started = build_started(2, TournamentRules(sides=SideAssignment.BOTH_SIDES))
    first_axis_player = started.fixtures[0].players[0]
    assert started.fixtures[1].players[1] == first_axis_player
    for scores in product(matches, repeat=2):
        state = started
        for fixture, score in zip(started.fixtures, scores, strict=True):
            result = build_game_result(matches[score], fixture)
            state = tournament.report_result(state, fixture.number, result).state
        table_result = tournament.get_table_result(state, tournament.get_table(state, 1))
        expected_points = 0.5 if scores[0] == scores[1] else float(scores[0] > scores[1])
        assert table_result.get_points(first_axis_player) == expected_points, scores
