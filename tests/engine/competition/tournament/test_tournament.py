import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from typing import Any

import pytest

from engine.competition import tournament
from engine.competition.tournament import (
    Fixture,
    GameResult,
    SideAssignment,
    TableResultReason,
    Tournament,
    TournamentFormat,
    TournamentPhase,
    TournamentRules,
    swiss,
)
from engine.core.errors import UserError
from engine.core.random_source import SeededRandomSource
from tests.support.tournament_builders import (
    RANDOM_SOURCE,
    build_scripted_swiss,
    build_started,
    build_unstarted,
    play_round,
    play_to_end,
    report_open_games,
)

KNOCKOUT = TournamentRules(TournamentFormat.KNOCKOUT)
ROUND_ROBIN = TournamentRules(TournamentFormat.ROUND_ROBIN, cap=10)


def list_current_pairs(state: Tournament) -> list[set[int]]:
    return [set(table.players) for table in state.rounds[-1].tables]


def get_seat_imbalances(state: Tournament) -> set[int]:
    imbalance = Counter(game.players[0] for game in state.fixtures)
    imbalance.subtract(game.players[1] for game in state.fixtures)
    return set(imbalance.values())


@pytest.mark.parametrize(
    ("settings", "message_pattern"),
    [
        ({"format": TournamentFormat.ROUND_ROBIN, "cap": 11}, "10 players at most"),
        ({"cap": 1}, "from 2 to 1,024"),
        ({"cap": 1025}, "from 2 to 1,024"),
        ({"rounds": 0}, "from 1 to 15"),
        ({"format": TournamentFormat.KNOCKOUT, "rounds": 3}, "Leave the rounds out"),
        ({"format": TournamentFormat.KNOCKOUT, "cut": 4}, "Leave the cut out"),
        ({"cut": 6}, "fill a bracket"),
        ({"cut": -2}, "fill a bracket"),
        ({"cut": 8, "cap": 6}, "cap of at least 8"),
    ],
)
def test_invalid_rules_are_rejected(settings: dict[str, Any], message_pattern: str) -> None:
    with pytest.raises(UserError, match=message_pattern):
        TournamentRules(**settings)


@pytest.mark.parametrize(
    ("command", "message_pattern"),
    [
        (lambda: tournament.add_player(build_unstarted(2, TournamentRules()), 1, 0), "already in"),
        (lambda: tournament.add_player(build_started(4, KNOCKOUT), 5, 0), "only a Swiss"),
        (
            lambda: tournament.add_player(build_started(4, TournamentRules(rounds=1)), 5, 0),
            "too late",
        ),
        (
            lambda: tournament.add_player(
                tournament.remove_player(build_unstarted(2, TournamentRules()), 1).state, 1, 0
            ),
            "removed",
        ),
        (lambda: tournament.withdraw_player(build_unstarted(2, TournamentRules()), 3), "not in"),
        (
            lambda: tournament.withdraw_player(report_open_games(build_started(4, KNOCKOUT)), 4),
            "no more games",
        ),
        (
            lambda: tournament.check_in_player(
                build_unstarted(2, TournamentRules(check_in=True)), 3
            ),
            "Join the",
        ),
        (
            lambda: tournament.start_tournament(
                build_unstarted(1, TournamentRules()), RANDOM_SOURCE
            ),
            "Only one has joined",
        ),
        (
            lambda: tournament.start_tournament(
                build_unstarted(4, TournamentRules(check_in=True)), RANDOM_SOURCE
            ),
            "Nobody has checked",
        ),
        (
            lambda: tournament.start_tournament(build_started(2, TournamentRules()), RANDOM_SOURCE),
            "already started",
        ),
        (
            lambda: tournament.report_result(build_started(2, TournamentRules()), 0, GameResult(1)),
            "no game 0",
        ),
        (
            lambda: tournament.report_result(build_started(2, TournamentRules()), 1, GameResult(3)),
            "two players",
        ),
        (
            lambda: tournament.report_result(
                report_open_games(build_started(2, TournamentRules())), 1, GameResult(2)
            ),
            "already",
        ),
        (
            lambda: tournament.correct_result(
                build_started(2, TournamentRules()), 1, GameResult(2)
            ),
            "still being played",
        ),
        (
            lambda: tournament.cancel_tournament(play_to_end(build_started(2, TournamentRules()))),
            "is over",
        ),
        (
            lambda: tournament.add_player(
                tournament.cancel_tournament(build_unstarted(2, TournamentRules())).state, 3, 0
            ),
            "cancelled",
        ),
    ],
)
def test_invalid_command_error_states_the_cause(
    command: Callable[[], object], message_pattern: str
) -> None:
    with pytest.raises(UserError, match=message_pattern):
        command()


@pytest.mark.parametrize(
    ("rules", "player_count", "round_count"),
    [
        (TournamentRules(), 2, 1),
        (TournamentRules(), 9, 4),
        (TournamentRules(rounds=9), 4, 3),
        (TournamentRules(cut=8), 3, 5),
        (TournamentRules(cut=4), 16, 6),
        (KNOCKOUT, 9, 4),
        (ROUND_ROBIN, 5, 5),
        (ROUND_ROBIN, 6, 5),
    ],
)
def test_expected_round_count_equals_rounds_played(
    rules: TournamentRules, player_count: int, round_count: int
) -> None:
    state = build_started(player_count, rules)
    assert (
        tournament.count_expected_rounds(rules, player_count)
        == tournament.count_total_rounds(state)
        == round_count
    )
    assert len(play_to_end(state).rounds) == round_count


def test_only_checked_in_players_start() -> None:
    state = build_unstarted(3, TournamentRules(check_in=True))
    for player in (3, 2):
        state = tournament.check_in_player(state, player).state
    assert tournament.list_entrants(tournament.start_tournament(state, RANDOM_SOURCE).state) == [
        2,
        3,
    ]


def test_equal_ratings_are_seeded_at_random() -> None:
    state = tournament.add_player(build_unstarted(2, TournamentRules()), 3, rating=-2).state
    starts = (
        tournament.start_tournament(state, SeededRandomSource(bytes([seed]))).state
        for seed in range(12)
    )
    assert {tuple(tournament.list_entrants(state)) for state in starts} == {(1, 2, 3), (1, 3, 2)}


def test_equal_ratings_share_a_rank_before_the_start():
    state = tournament.add_player(build_unstarted(3, TournamentRules()), 4, rating=-2).state
    assert [standing.rank for standing in tournament.compute_standings(state)] == [1, 2, 2, 4]


def test_ratings_at_the_start_override_ratings_at_joining():
    state = tournament.start_tournament(
        build_unstarted(3, TournamentRules()), RANDOM_SOURCE, {3: 1138, 1: 927, 2: 1000}
    ).state
    assert tournament.list_entrants(state) == [3, 2, 1]


def test_a_swiss_pairs_top_half_with_bottom_half_and_then_winners_together() -> None:
    state = build_started(9, TournamentRules(sides=SideAssignment.BIDDING))
    assert (list_current_pairs(state), state.rounds[0].byes) == (
        [{1, 5}, {2, 6}, {3, 7}, {4, 8}],
        (9,),
    )
    assert list_current_pairs(play_round(state))[:2] == [{1, 3}, {2, 4}]


def test_a_swiss_balances_sides() -> None:
    assert get_seat_imbalances(play_to_end(build_started(32, TournamentRules(rounds=5)))) == {-1, 1}


def test_matching_search_widens_to_avoid_a_rematch(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(swiss, "INITIAL_MAX_DISTANCE", 1)
    state = tournament.advance_rounds(
        build_scripted_swiss(4, TournamentRules(), "1>3 2>4", "1>2 3>4"), RANDOM_SOURCE
    ).state
    assert list_current_pairs(state) == [{1, 4}, {2, 3}]


def test_unavoidable_rematches_are_minimised() -> None:
    # Each of 1, 2, 3 has met each of 4, 5, 6, and a set of three has no perfect matching.
    state = build_scripted_swiss(6, TournamentRules(), "1>4 2>5 3>6", "1>5 2>6 3>4", "1>6 2>4 3>5")
    state = tournament.advance_rounds(state, RANDOM_SOURCE).state
    assert sum(min(pair) <= 3 < max(pair) for pair in list_current_pairs(state)) == 1


def test_swiss_ends_when_all_active_players_have_met() -> None:
    state = build_scripted_swiss(4, TournamentRules(), "1>2 3>4")
    for player in (3, 4):
        state = tournament.withdraw_player(state, player).state
    assert tournament.advance_rounds(state, RANDOM_SOURCE).events == (
        tournament.Crowned(1, scoring_version=2),
    )


def test_late_entrant_has_zero_points_and_is_paired_next_round() -> None:
    state = play_round(
        tournament.add_player(build_started(8, TournamentRules()), 9, rating=99).state
    )
    late_standing = next(
        standing for standing in tournament.compute_standings(state) if standing.player == 9
    )
    assert (late_standing.seed, late_standing.points) == (9, 0)
    assert any(9 in pair for pair in list_current_pairs(state))


def test_two_consecutive_no_shows_drop_a_player_who_may_rejoin() -> None:
    def forfeit_top_seed(game: Fixture) -> GameResult:
        return GameResult(max(game.players), forfeit=1 in game.players)

    state = play_round(play_round(build_started(8, TournamentRules(rounds=5))), forfeit_top_seed)
    assert len(tournament.list_active_players(state)) == 8
    state = play_round(state, forfeit_top_seed)
    assert tournament.list_active_players(state) == [2, 3, 4, 5, 6, 7, 8]
    assert tournament.is_active(play_round(tournament.add_player(state, 1, 0).state), 1)


@pytest.mark.parametrize("player_count", range(2, 11))
def test_a_round_robin_balances_sides(player_count: int) -> None:
    state = play_to_end(build_started(player_count, ROUND_ROBIN))
    assert (
        len({frozenset(game.players) for game in state.fixtures})
        == player_count * (player_count - 1) // 2
    )
    assert get_seat_imbalances(state) == ({0} if player_count % 2 else {-1, 1})


def test_round_robin_forfeits_later_games_of_a_withdrawn_player() -> None:
    state = play_round(tournament.withdraw_player(build_started(4, ROUND_ROBIN), 4).state)
    assert [set(game.players) for game in tournament.list_open_fixtures(state)] == [{1, 3}]
    assert tournament.get_game_result(state, 3) == GameResult(2, forfeit=True, ending="walkover")


def test_top_seeds_get_the_byes_and_meet_last() -> None:
    state = build_started(6, KNOCKOUT)
    assert state.rounds[0].bracket == (1, None, 4, 5, 2, None, 3, 6)
    assert list_current_pairs(play_to_end(state)) == [{1, 2}]


def test_a_winner_who_leaves_gives_the_next_opponent_a_bye() -> None:
    state = play_round(
        tournament.withdraw_player(report_open_games(build_started(8, KNOCKOUT)), 1).state
    )
    assert (state.rounds[-1].byes, list_current_pairs(state)) == ((4,), [{2, 3}])


def test_double_forfeit_does_not_advance_a_withdrawn_player() -> None:
    state = tournament.withdraw_player(play_round(build_started(4, KNOCKOUT)), 1).state
    state = play_to_end(state, lambda _: GameResult(None, forfeit=True))
    assert tournament.get_table_result(state, tournament.get_table(state, 3)) == (
        2,
        TableResultReason.WALKOVER,
    )
    assert tournament.get_champion(state) == 2


def test_a_cut_is_seeded_by_the_standings_and_adds_no_points() -> None:
    state = build_scripted_swiss(4, TournamentRules(rounds=2, cut=2), "4>1 3>2", "4>3 2>1")
    state = play_to_end(state, lambda _: GameResult(3))
    assert state.bracket_seeds == {4: 1, 3: 2}
    assert [
        (standing.player, standing.points) for standing in tournament.compute_standings(state)[:2]
    ] == [(3, 1), (4, 2)]


def test_correction_does_not_change_paired_rounds() -> None:
    state = play_round(build_started(4, KNOCKOUT))
    state = play_to_end(tournament.correct_result(state, 1, GameResult(4)).state)
    assert (tournament.get_table_winner(state, tournament.get_table(state, 1)), state.champion) == (
        4,
        1,
    )


@pytest.mark.parametrize("rules", [TournamentRules(), KNOCKOUT, ROUND_ROBIN])
def test_correction_after_the_end_updates_the_champion(rules: TournamentRules) -> None:
    state = play_to_end(build_started(2, rules))
    assert (state.champion, tournament.correct_result(state, 1, GameResult(2)).state.champion) == (
        1,
        2,
    )


def test_nothing_advances_in_an_open_round_or_after_cancelling() -> None:
    state = build_started(4, TournamentRules())
    assert not tournament.advance_rounds(state, RANDOM_SOURCE).events
    state = tournament.cancel_tournament(state).state
    assert (state.phase, tournament.list_open_fixtures(state)) == (TournamentPhase.CANCELLED, [])
    assert not tournament.advance_rounds(state, RANDOM_SOURCE).events


def test_import_loads_neither_openskill_nor_rustworkx() -> None:
    code = (
        "import sys, engine.competition.ratings, engine.competition.tournament;"
        "sys.exit(bool({'openskill', 'rustworkx'} & sys.modules.keys()))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
