import pytest

from engine.competition import tournament
from engine.competition.tournament import TournamentFormat, TournamentRules
from engine.competition.tournament.tiebreaks import RoundScore, RoundType, compute_swiss_tiebreaks
from tests.support.tournament_builders import (
    build_scripted_swiss,
    build_started,
    play_round,
    play_to_end,
    report_open_games,
)

# The Swiss of Mario Held's "Exercises in Tie-Breaking" (FIDE, revision 2403220900), from public
# transcriptions: each player's rounds, Buchholz and Sonneborn-Berger. W, D and L are played games,
# + and - are forfeits, B is a bye, H a requested half-point bye and Z an unpaired round.
EXERCISE = {
    1: ("W9 D13 D2 W15 D4", 12.5, 8),
    2: ("W10 W7 D1 W16 D3", 13, 9.5),
    3: ("D11 W6 W8 D4 D2", 15.5, 10.5),
    4: ("W12 H W13 D3 D1", 15, 9.75),
    5: ("L13 L15 W11 D7 W10", 8.5, 4.25),
    6: ("L14 L3 B W10 W8", 12, 6.5),
    7: ("W15 L2 L16 D5 L11", 14.5, 3.25),
    8: ("D16 W14 L3 W13 L6", 13.5, 5.25),
    9: ("L1 L10 H -11 B", 9, 2.25),
    10: ("L2 W9 L15 L6 L5", 13, 1.5),
    11: ("D3 L16 L5 +9 W7", 13.5, 5.75),
    12: ("L4 B +14 Z Z", 11.5, 4),
    13: ("W5 D1 L4 L8 L14", 14, 4.25),
    14: ("W6 L8 -12 Z W13", 11, 4.5),
    15: ("L7 W5 W10 L1 L16", 12, 3.5),
    16: ("D8 W11 W7 L2 W15", 12.5, 7.25),
}
# The exercise predates the 2026 cap on a dummy's score (16.4), which lowers three dummies:
# 4's from 3.5 to 2.5, 6's from 3 to 2.5, and 11's from 2.5 to the 1.5 of player 9.
CAPPED_VALUES = {4: (14, 9.25), 6: (11.5, 6), 11: (12.5, 4.75)}
SYMBOLS = {
    "W": (RoundType.PLAYED, 1),
    "D": (RoundType.PLAYED, 0.5),
    "L": (RoundType.PLAYED, 0),
    "+": (RoundType.FORFEIT_WIN, 1),
    "-": (RoundType.FORFEIT_LOSS, 0),
    "B": (RoundType.BYE, 1),
    "H": (RoundType.UNPAIRED, 0.5),
    "Z": (RoundType.UNPAIRED, 0),
}


def get_scores(state):
    return {
        standing.player: (standing.points, standing.buchholz, standing.sonneborn_berger)
        for standing in tournament.compute_standings(state)
    }


def test_swiss_tiebreaks_match_the_published_exercise():
    crosstable = {
        player: [
            RoundScore(*SYMBOLS[token[0]], int(token[1:]) if token[1:] else None)
            for token in row.split()
        ]
        for player, (row, *_) in EXERCISE.items()
    }
    published = {player: values[1:] for player, values in EXERCISE.items()}
    assert compute_swiss_tiebreaks(crosstable) == published | CAPPED_VALUES


def test_bye_counts_as_a_win_against_a_capped_dummy():
    # 5 has 2 points, so its dummy is capped at 2 rounds x 1/2. It beat 1, who has 1 point.
    assert get_scores(build_scripted_swiss(5, TournamentRules(), "1>2 3>4 5", "5>1 2>3 4"))[5] == (
        2,
        2,
        2,
    )


def test_rounds_after_a_withdrawal_are_draws_for_opponents():
    # 4 lost to 1 and missed two rounds: 1 point for 1's purposes. 2 has 2 points, and 3 has 2.
    state = build_scripted_swiss(4, TournamentRules(), "1>4 2>3", "1>2 3", "3>1 2")
    assert get_scores(state)[1] == (2, 5, 3)


@pytest.mark.parametrize(
    ("completed_count", "expected"),
    [(2, {1: 0, 2: 4, 3: 3, 4: 2, 5: 1, 6: 0}), (3, {1: 3, 2: 5, 3: 3, 4: 3, 5: 1, 6: 0})],
)
def test_round_robin_annuls_a_withdrawal_before_half_the_games(completed_count, expected):
    state = build_started(6, TournamentRules(TournamentFormat.ROUND_ROBIN, cap=6))
    for _ in range(completed_count - 1):
        state = play_round(state)
    standings = tournament.compute_standings(
        play_to_end(tournament.withdraw_player(report_open_games(state), 1).state)
    )
    assert {standing.player: standing.points for standing in standings} == expected
    assert (standings[-1].player == 1) == (completed_count == 2)
