import pytest

from bot.services.matches.transitions import EndReason
from engine.core.game import Outcome
from engine.games.gazala import orders as o
from engine.games.gazala.battles import BattleResult
from engine.games.gazala.game import GAZALA
from tests.support.gazala.positions import ALLIED, AXIS, ORGANISER, build_battle, build_position

NORTHERN_ZONES = ["gazala", "acroma", "el-adem", "el-duda"]


def resolve_and_get_verdict(game):
    game.resolve_turn()
    return game.public_state.verdict and (
        game.public_state.verdict.side,
        game.public_state.verdict.level,
    )


def play_gambut_battle(winner):
    game = build_position(["belhamed"], captured=NORTHERN_ZONES)
    game.resolve_turn({1: "gambut"})
    game.settle_battles(winner)
    return game


def test_the_axis_wins_by_holding_a_and_b_in_supply():
    game = build_position(
        ["hex-a", "hex-b"], captured=[*NORTHERN_ZONES, "belhamed", "gambut", "sidi-rezegh"]
    )
    assert resolve_and_get_verdict(game) == (AXIS, "strategic")
    assert GAZALA.get_outcome(game.state) == Outcome(1, "strategic")


def test_the_axis_wins_by_cutting_tobruk_off_but_only_from_zones_in_supply():
    assert resolve_and_get_verdict(
        build_position(["gambut"], captured=[*NORTHERN_ZONES, "belhamed"])
    ) == (AXIS, "strategic")
    assert resolve_and_get_verdict(build_position(["gambut"], captured=NORTHERN_ZONES)) is None


def test_the_commonwealth_wins_if_it_holds_the_line_after_twelve_turns_whatever_the_vp():
    game = build_position(["gazala"], turn=11, vp=(20, 0))
    assert resolve_and_get_verdict(game) is None
    assert resolve_and_get_verdict(game) == (ALLIED, "strategic")


@pytest.mark.parametrize(
    ("vp", "expected_verdict"),
    [((5, 4), (AXIS, "tactical")), ((4, 5), (ALLIED, "tactical")), ((4, 4), (None, "draw"))],
)
def test_with_a_box_lost_the_vp_decide(vp, expected_verdict):
    assert (
        resolve_and_get_verdict(build_position(["150-brigade"], turn=12, vp=vp)) == expected_verdict
    )


def test_with_a_zone_cut_off_the_vp_decide():
    game = build_position(["gambut"], captured=["el-duda", "sidi-rezegh"], turn=12, vp=(1, 0))
    assert resolve_and_get_verdict(game) == (AXIS, "tactical")


def test_verdict_after_battle_requires_official_or_both_sides_to_close():
    game = play_gambut_battle(AXIS)
    assert (game.public_state.outcome, game.pending_decisions) == (None, {ORGANISER: "close-3"})
    game.execute_orders(1, o.Close(3))
    assert game.public_state.outcome is None
    game.execute_orders(2, o.Close(3))
    assert game.public_state.outcome == Outcome(1, "strategic")


def test_a_correction_can_undo_a_verdict():
    game = play_gambut_battle(AXIS)
    game.execute_orders(ORGANISER, o.Correct(1, BattleResult(ALLIED)))
    assert (game.public_state.verdict, game.pending_decisions) == (
        None,
        {1: "orders-4", 2: "orders-4"},
    )


def test_a_correction_can_end_the_campaign():
    game = play_gambut_battle(ALLIED)
    game.execute_orders(ORGANISER, o.Correct(1, BattleResult(AXIS)), o.Close(3))
    assert game.public_state.outcome == Outcome(1, "strategic")


def test_correcting_the_last_turns_score_can_change_the_tactical_winner():
    game = build_battle(turn=12, captured=["150-brigade"], vp=(0, 2))
    game.settle_battles(AXIS)
    assert game.public_state.verdict.side is AXIS
    game.execute_orders(ORGANISER, o.Correct(1, BattleResult(AXIS, 2)))
    assert game.public_state.verdict.side is ALLIED


@pytest.mark.parametrize(
    ("winner", "reason", "expected_outcome"),
    [
        (AXIS, EndReason.IDLE, Outcome(1, "strategic")),
        (AXIS, EndReason.RULING, Outcome(None, "ruling")),
        (ALLIED, EndReason.IDLE, Outcome(None, "inactivity")),
    ],
)
def test_inactivity_termination_keeps_pending_verdict(winner, reason, expected_outcome):
    transition = GAZALA.terminate_game(play_gambut_battle(winner).state, None, reason.value)
    assert GAZALA.get_outcome(transition.state) == expected_outcome
