"""The two passes of a review, and their independence from the opponent's secrets."""

from random import Random

import pytest

from engine.core.review import Judgement, ReviewEntry
from engine.games.rommels_war.coach import jobs, review
from engine.games.rommels_war.coach.timeline import build_timeline
from engine.games.rommels_war.game import ROMMELS_WAR
from engine.games.rommels_war.orders import Defend, EndTurn, Move, Place
from engine.games.rommels_war.standing_orders import BattlePlan, WithdrawalPolicy
from tests.support.rommels_war.logged_games import play_logged_game, run_review
from tests.support.rommels_war.positions import PACK, build_position

SEAT = 1


@pytest.fixture(scope="module")
def game():
    """A full game with one log entry for each order, so that a turn has several decisions."""
    rng = Random(1)
    return play_logged_game(
        ROMMELS_WAR.create_initial_state(PACK, frozenset()),
        "seed",
        lambda state, view, log_index: [ROMMELS_WAR.choose_random_order(view, rng)],
    )


@pytest.fixture(scope="module")
def decisions(game):
    return build_timeline(game.initial_state, game.list_review_entries(SEAT), SEAT).decisions


async def review_with_costs(game, get_cost):
    """Return the review and its jobs' arguments. `get_cost` takes a view and an effort."""
    calls = []

    async def run_job(job, progress):
        if job.func is jobs.estimate_win_probabilities:
            return [0.5] * len(job.args[0])
        view, orders, seed, effort = job.args
        calls.append((seed, effort, progress))
        return Judgement(orders, 0, get_cost(view, effort), "")

    entries = game.list_review_entries(SEAT)
    return await review.review_match(game.initial_state, entries, SEAT, run_job), calls


def test_decisions_are_the_seats_own_after_the_setup(game, decisions):
    assert len(decisions) > 20
    for log_index, _, view, orders in decisions:
        assert game.entries[log_index][:2] == (SEAT, list(orders))
        assert not isinstance(orders[0], Place)
        assert view.revealed_armies is None


@pytest.mark.parametrize(
    ("plan", "expected_count"),
    [
        (None, 1),
        (BattlePlan(), 1),
        (BattlePlan(towards="tobruk"), 0),
        (BattlePlan(WithdrawalPolicy.ALWAYS), 0),
    ],
)
def test_defence_is_judged_only_with_the_plan_that_a_forecast_follows(plan, expected_count):
    game = build_position({"gazala": "panzer5"}, {"el-adem": "inf3 inf2"})
    game.attack_location("gazala", "el-adem")
    initial_state, event_count = game.state, len(game.events)
    game.submit_order(order := Defend(game.get_ids("inf2"), plan))
    entries = [ReviewEntry([order], game.events[event_count:], is_reviewed=True)]
    assert len(build_timeline(initial_state, entries, SEAT).decisions) == expected_count


async def test_cost_that_the_deep_pass_does_not_confirm_is_dropped(game):
    result, calls = await review_with_costs(
        game, lambda view, effort: 0.03 if effort == review.DEFAULT_EFFORT else 0.5
    )
    assert result.findings == []
    seeds, efforts, progress = zip(*calls, strict=True)
    assert efforts.count(review.DEFAULT_EFFORT) == review.MAX_CANDIDATE_COUNT
    assert len(set(seeds)) == len(seeds)
    assert sum(efforts) <= 15 * review.DEFAULT_EFFORT
    assert list(progress) == sorted(progress)
    assert progress[-1] < 1


async def test_findings_are_the_three_costliest_turns(game):
    result, _ = await review_with_costs(game, lambda view, effort: view.public_state.turn / 20)
    times = [finding.decision.time for finding in result.findings]
    assert len(set(times)) == 3
    assert [int(time) for time in times] == sorted(map(int, times), reverse=True)
    assert int(times[0]) == game.final_state.public_state.turn


async def test_costly_decisions_of_one_turn_are_one_finding(game, decisions):
    times = [decision.time for decision in decisions]
    busiest_time = max(times, key=times.count)
    assert times.count(busiest_time) > 2
    costly_views = [decision.view for decision in decisions if decision.time == busiest_time]
    result, _ = await review_with_costs(game, lambda view, effort: 0.4 * (view in costly_views))
    assert [finding.decision.time for finding in result.findings] == [busiest_time]


async def test_chart_has_each_sides_turn_and_the_result(game):
    result, _ = await review_with_costs(game, lambda view, effort: 0)
    assert [point.time for point in result.chart[:3]] == [1, 1.5, 2]
    assert result.chart[-1].win_probability == (game.final_state.public_state.outcome[0] == SEAT)


def test_judgement_does_not_change_with_the_opponents_secrets():
    reviews = []
    for hidden_blocks in ("tank4 tank3 inf4 inf3", "fort6 fort6 air2 air3"):
        game = build_position(
            {"el-agheila": "panzer5 tank4 at2/5"},
            {"benghazi": hidden_blocks, "tobruk": "inf3"},
            turn=4,
        )
        initial_state, event_count = game.state, len(game.events)
        ids = game.get_ids("panzer5 tank4 at2/5")
        orders = [Move(ids, "mechili"), EndTurn()]
        for order in orders:
            game.submit_order(order)
        entries = [ReviewEntry(orders, game.events[event_count:], is_reviewed=True)]
        reviews.append(run_review(initial_state, entries, 0, effort=40))
    [first], [second] = (result.findings for result in reviews)
    assert first.judgement == second.judgement
    assert "your base at El Agheila falls" in first.judgement.explanation
