"""Standing orders."""

import pytest

from engine.games.afrika import events as e
from engine.games.afrika import orders as o
from engine.games.afrika.game import AFRIKA
from engine.games.afrika.rules import (
    attacks,
)
from engine.games.afrika.standing_orders import (
    AirPolicy,
    CounterattackPolicy,
    ReactionPolicy,
    RetreatPolicy,
    StandingOrder,
)
from tests.support.afrika.positions import (
    build_position,
)


def start_attack(allied, roll, **settings):
    axis = {3314: "i-5-panzer i-8-panzer 7-medium", 3214: "pavia sirte"}
    game = build_position(axis, allied, phase="combat", **settings)
    return game.execute_orders(o.Attack(3315, attacks.list_attacks(game.state)[3315]), roll=roll)


def test_default_orders_use_one_air_point_and_retreat_towards_supply():
    game = start_attack({3315: "guards kdg", 2817: "1SP"}, 9, air=(0, 2)).follow_standing_orders()
    assert (game.decision, game.state.air["allied"]) == (("axis", "advance"), 1)
    assert game.state.positions["guards"] == 3316


@pytest.mark.parametrize(("policy", "expected"), [(AirPolicy.NONE, 2), (AirPolicy.ALL, 0)])
def test_air_policy_sets_the_points_used(policy, expected):
    game = start_attack({3315: "guards kdg"}, 9, air=(0, 2)).follow_standing_orders(
        StandingOrder(policy)
    )
    assert game.state.air["allied"] == expected


@pytest.mark.parametrize(
    ("defenders", "policy", "is_held"),
    [
        ("2-support kdg hussars", RetreatPolicy.HOLD_FORTIFIED, True),
        ("2-support kdg hussars", RetreatPolicy.WITHDRAW, False),
        ("guards kdg", RetreatPolicy.HOLD_FORTIFIED, False),
    ],
)
def test_box_is_held_only_if_a_step_survives(defenders, policy, is_held):
    game = start_attack({3315: f"{defenders} box"}, 10).follow_standing_orders(
        StandingOrder(retreat=policy)
    )
    assert bool(game.state.get_stack(3315)) == is_held


@pytest.mark.parametrize(
    ("policy", "expected_decision", "expected_count"),
    [
        (CounterattackPolicy.ASK, ("allied", "counterattack"), 1),
        (CounterattackPolicy.NEVER, ("axis", "exploit"), 1),
        (CounterattackPolicy.FAVOURABLE, ("axis", "exploit"), 2),
    ],
)
def test_standing_orders_can_cover_counterattacks(policy, expected_decision, expected_count):
    allied = {3315: "20-australian", 3313: "4-armoured"}
    game = build_position(
        {3314: "pavia"}, allied, phase="combat", options=["counterattack-at-once"]
    )
    game.execute_orders(o.Attack(3315, ("pavia",)), roll=7)
    game.follow_standing_orders(StandingOrder(counterattack=policy))
    assert (game.decision, len(game.list_events(e.Fought))) == (expected_decision, expected_count)


def test_standing_orders_can_cover_reaction():
    game = build_position({3010: "flak"}, {3315: "kdg"}, options=["interactive"]).execute_orders(
        o.EndPhase()
    )
    assert game.follow_standing_orders().decision == ("allied", "react")
    game.follow_standing_orders(StandingOrder(reaction=ReactionPolicy.HOLD))
    assert game.decision == ("axis", "exploit")


def test_adjutant_note_is_private():
    game = start_attack({3315: "guards"}, 9, air=(0, 2))
    note = AFRIKA.get_adjutant_advice(game.view, ()).note
    visible = [AFRIKA.redact_event(note, AFRIKA.get_view(game.state, it)) for it in (0, 1, None)]
    assert visible == [None, note, None]
