import pytest

from engine.core.game import DRAW, Outcome
from engine.games.solo_chq import events as e
from engine.games.solo_chq import orders as o
from engine.games.solo_chq.value_types import Side
from tests.support.solo_chq.positions import build_position


def build_turn_in_progress():
    return build_position(*["seen"] * 5).begin_turn(sixes=2)


def break_germans(game):
    for blind in range(1, 5):
        game.submit_order(o.Disrupt(blind, 0, 3), axis_loss=[3])


def break_player(game):
    for _ in range(3):
        game.submit_order(o.LoseOwn(), allied_loss=[3])


@pytest.mark.parametrize("die", [1, 2, 3])
def test_each_lost_unit_costs_a_d3(die):
    game = build_turn_in_progress().submit_order(o.Disrupt(1, 0, 3), axis_loss=[die])
    assert game.get_only_event(e.UnitLost) == e.UnitLost(Side.AXIS, die, 10 - die)
    game.submit_order(o.LoseOwn(), allied_loss=[die])
    assert game.get_only_event(e.UnitLost) == e.UnitLost(Side.ALLIED, die, 9 - die)


def test_a_unit_is_lost_only_once():
    game = (
        build_turn_in_progress().submit_order(o.Disrupt(1, 0, 3)).submit_order(o.Disrupt(1, 0, 3))
    )
    assert game.public_state.germans.morale == 9


def test_retracted_loss_restores_morale_and_keeps_its_roll():
    game = (
        build_turn_in_progress()
        .submit_order(o.LoseOwn(), allied_loss=[3])
        .submit_order(o.RestoreOwn())
    )
    assert game.events == [e.LossTakenBack(Side.ALLIED, 3, 9)]
    assert game.submit_order(o.LoseOwn()).public_state.own.morale == 6


def test_correcting_which_unit_was_lost_does_not_change_morale():
    game = build_turn_in_progress().submit_order(o.Disrupt(1, 0, 3), axis_loss=[3])
    game.submit_order(o.Disrupt(2, 0, 3), axis_loss=[1]).submit_order(o.Disrupt(1, 0, 0))
    assert game.public_state.germans.morale == 7


@pytest.mark.parametrize(
    ("break_functions", "outcome"),
    [
        ([break_germans], Outcome(1, "morale")),
        ([break_player], Outcome(0, "morale")),
        ([break_germans, break_player], Outcome(None, DRAW)),
    ],
)
def test_side_with_zero_morale_loses_at_the_end_of_the_turn(break_functions, outcome):
    game = build_turn_in_progress()
    for break_side in break_functions:
        break_side(game)
    assert (game.public_state.outcome, len(game.public_state.zero_morale_sides)) == (
        None,
        len(break_functions),
    )
    assert game.finish_turn().public_state.outcome == outcome
    assert game.get_error_message(o.RestoreOwn()) == "The battle is over."


def test_retracting_a_loss_before_turn_end_prevents_defeat():
    game = build_turn_in_progress()
    break_player(game)
    assert game.submit_order(o.RestoreOwn()).finish_turn().public_state.outcome is None


def test_side_with_no_units_is_broken_regardless_of_dice_count():
    game = build_turn_in_progress().submit_order(o.Count(1, 8)).submit_order(o.LoseOwn())
    assert "correct your unit count" in game.get_error_message(o.LoseOwn())
    assert game.finish_turn().public_state.broken_sides == (Side.ALLIED,)


def test_unit_count_correction_keeps_losses():
    game = build_turn_in_progress().submit_order(o.LoseOwn()).submit_order(o.LoseOwn())
    assert "2 to 60 units" in game.get_error_message(o.Count(1, 4))
    assert game.submit_order(o.Count(14, 4)).public_state.own.morale == 7 + 4 - 2


def test_a_loss_that_is_reported_late_ends_the_battle_without_another_turn():
    game = build_turn_in_progress().finish_turn()
    assert "Roll the command dice" in game.get_error_message(o.EndTurn())
    break_germans(game)
    assert "End the battle" in game.get_error_message(o.RollForMe())
    assert (game.submit_order(o.EndTurn()).public_state.outcome, game.public_state.turn) == (
        Outcome(1, "morale"),
        1,
    )
