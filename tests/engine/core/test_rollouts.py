from collections import Counter
from random import Random

import pytest

from engine.core.game import DRAW, Outcome
from engine.core.rollouts import (
    StratifiedRandomSource,
    choose_by_rollouts,
    score_lead,
    score_result,
)

VICTORY_LEVELS = ("narrow", "clear")


def test_six_consecutive_rollouts_roll_each_face_once():
    faces = [StratifiedRandomSource("seed", index).draw_index("die", 0, 6) for index in range(12)]
    assert sorted(faces[:6]) == sorted(faces[6:]) == list(range(6))


def test_draw_scores_midway_between_a_loss_and_a_win():
    outcomes = [Outcome(1, "clear"), Outcome(1, "narrow"), Outcome(None, DRAW)]
    outcomes += [Outcome(0, "narrow"), Outcome(0, "clear")]
    assert [score_result(it, 0, VICTORY_LEVELS) for it in outcomes] == [-1, -0.9, 0, 0.9, 1]


def test_lead_scores_below_the_lowest_win():
    assert 0 < score_lead(1) < score_lead(5) < score_result(Outcome(0, "narrow"), 0, VICTORY_LEVELS)


@pytest.mark.parametrize(("winning_face_count", "expected"), [(2, "draw"), (4, "attack")])
def test_attack_is_preferred_to_a_draw_only_if_it_usually_wins(winning_face_count, expected):
    def run_rollout(candidate, random_source):
        is_won = random_source.draw_index("die", 0, 6) < winning_face_count
        return 0 if candidate == "draw" else 1 if is_won else -1

    assert choose_by_rollouts(["attack", "draw"], run_rollout, Random(1), 12) == expected


@pytest.mark.parametrize("effort", [1, 2, 5, 18, 19, 100])
def test_search_finds_the_best_covered_candidate_within_effort(effort):
    calls = Counter()

    def run_rollout(candidate, random_source):
        calls[candidate] += 1
        return candidate

    best = choose_by_rollouts(range(9), run_rollout, Random(1), effort)
    assert calls.total() <= effort
    assert best == min(8, max(0, effort // 2 - 1))


@pytest.mark.parametrize(("score", "expected_index"), [(0.05, 0), (0.15, 1)])
def test_default_is_replaced_only_by_more_than_its_bonus(score, expected_index):
    scores = [0, score]
    best = choose_by_rollouts(scores, lambda candidate, _: candidate, Random(1), 8, 0.1)
    assert best == scores[expected_index]
