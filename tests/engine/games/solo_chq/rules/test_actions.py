import pytest

from engine.games.solo_chq import events as e
from engine.games.solo_chq import orders as o
from engine.games.solo_chq.value_types import DieRoll, GermanAction
from tests.support.solo_chq.positions import build_position

MOVE, DOUBLE_MOVE, FIRE, RALLY = (
    GermanAction.MOVE,
    GermanAction.DOUBLE_MOVE,
    GermanAction.FIRE,
    GermanAction.RALLY,
)
MOVE_FIRE, DOUBLE_MOVE_FIRE = GermanAction.MOVE_AND_FIRE, GermanAction.DOUBLE_MOVE_AND_FIRE


@pytest.mark.parametrize(
    ("blind", "actions"),
    [
        ("out-of-range", [MOVE] * 3 + [DOUBLE_MOVE] * 3),
        ("out-of-range seen", [MOVE] * 3 + [DOUBLE_MOVE] * 3),
        ("long", [MOVE] * 3 + [DOUBLE_MOVE] * 3),
        ("long seen", [DOUBLE_MOVE_FIRE] + [MOVE_FIRE] * 4 + [FIRE]),
        ("medium", [FIRE] * 4 + [MOVE_FIRE] * 2),
        ("medium seen", [FIRE] * 4 + [MOVE_FIRE] * 2),
        ("medium 1dp", [RALLY] + [MOVE_FIRE] * 2 + [FIRE] * 3),
        ("long 1dp", [RALLY] * 2 + [MOVE_FIRE] * 2 + [FIRE] * 2),
        ("out-of-range 1dp", [RALLY] * 3 + [MOVE] * 2 + [DOUBLE_MOVE]),
    ],
)
def test_action_follows_the_chart_for_each_roll(blind, actions):
    for die, action in enumerate(actions, 1):
        ordered = build_position(blind).begin_turn(action=[die]).get_only_event(e.Ordered)
        assert (ordered.action, ordered.roll) == (action, DieRoll(die))


@pytest.mark.parametrize(
    ("blind", "action"),
    [
        ("short", FIRE),
        ("short seen", FIRE),
        ("short 1dp", FIRE),
        ("short 2dp", GermanAction.DISENGAGE),
        ("medium 2dp", GermanAction.DISENGAGE),
        ("long 2dp", RALLY),
        ("out-of-range 2dp", RALLY),
    ],
)
def test_automatic_action_uses_no_action_or_call_roll(blind, action):
    ordered = build_position(blind).begin_turn().get_only_event(e.Ordered)
    assert (ordered.action, ordered.roll, ordered.no_call) == (action, None, None)


@pytest.mark.parametrize("die", range(1, 7))
@pytest.mark.parametrize("blind", ["medium seen", "long 1dp", "out-of-range seen"])
def test_call_for_fire_uses_the_pack_odds(blind, die):
    ordered = build_position(blind).begin_turn(call=[die]).get_only_event(e.Ordered)
    assert (ordered.action is GermanAction.CALL_FOR_FIRE) == (die == 1)
    assert (ordered.roll if die == 1 else ordered.no_call) == DieRoll(die)


def test_fire_mission_limit_resets_each_turn():
    game = build_position("long seen", "long seen").begin_turn("22345", call=[1])
    assert game.get_events(e.Ordered)[1].no_call is None
    assert (
        game.finish_turn().begin_turn(call=[1]).get_only_event(e.Ordered).action
        is GermanAction.CALL_FOR_FIRE
    )


def test_a_blind_never_calls_for_fire():
    assert build_position("long").begin_turn().get_only_event(e.Ordered).no_call is None


@pytest.mark.parametrize("band", ["short", "medium", "long", "out-of-range"])
@pytest.mark.parametrize("die", range(1, 7))
def test_dummy_and_real_blind_get_the_same_order_and_reveal(band, die):
    rolls = {} if band == "short" else {"action": [die]}
    real = build_position(band).begin_turn(**rolls)
    dummy = build_position(*[None] * 8, band).begin_turn(**rolls)
    assert dummy.get_only_event(e.Ordered)._replace(blind=1) == real.get_only_event(e.Ordered)
    assert list(map(type, dummy.events)) == list(map(type, real.events))
    fired = band in ("short", "medium")
    assert (real.public_state.get_blind(1).hidden, real.public_state.get_blind(1).is_on_table) == (
        not fired,
        True,
    )
    assert dummy.public_state.get_blind(9).is_on_table == (not fired)


def test_action_depends_on_the_most_disrupted_surviving_unit():
    game = build_position("medium 1dp").submit_order(o.Disrupt(1, 1, 2))
    assert game.begin_turn().get_only_event(e.Ordered).action is GermanAction.DISENGAGE
    game.finish_turn().submit_order(o.Disrupt(1, 1, 3))
    assert game.begin_turn().get_only_event(e.Ordered).disruption == 1


def test_a_group_that_disengages_is_then_beyond_medium_range():
    assert build_position("short 2dp").begin_turn().public_state.get_blind(1).band.value == "long"
