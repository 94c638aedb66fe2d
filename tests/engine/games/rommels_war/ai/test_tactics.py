"""Positions with one correct plan. The enemy's faces are hidden, as in a match."""

import pytest

from engine.games.rommels_war import events as e
from engine.games.rommels_war.ai.levels import choose_orders
from engine.games.rommels_war.ai.simulation import choose_default_battle_order
from engine.games.rommels_war.game import ROMMELS_WAR
from engine.games.rommels_war.rules import supply
from tests.support.rommels_war.positions import ALLIED, AXIS, build_position, start_new_game

pytestmark = pytest.mark.parametrize("level", ["colonel", "general", "marshal"])


def submit_computer_orders(game, level, side):
    view = ROMMELS_WAR.attach_history(game.get_side_view(side), game.get_visible_events(side))
    for order in choose_orders(view, level, "seed", 8):
        game.submit_order(order, view.seat)


def play_turn(game, level):
    """Play the mover's turn with the computer, against the adjutant."""
    side = game.public_state.mover
    while game.pending_decision and game.public_state.mover is side:
        if game.pending_decision[0] is side:
            submit_computer_orders(game, level, side)
        else:
            game.submit_order(choose_default_battle_order(game.get_side_view(side.enemy)))


def test_computer_takes_an_unguarded_base(level):
    game = build_position({"el-adem": "tank4"}, {"tobruk": "inf3 inf3"}, turn=4)
    play_turn(game, level)
    assert game.result == (AXIS, "decisive")


def test_computer_guards_its_base(level):
    game = build_position(
        {"el-adem": "tank4 inf3", "el-agheila": "inf4 inf3 at2/5 inf3"},
        {"tobruk": "inf4 inf3 at2/4 fort6"},
        side=ALLIED,
        turn=4,
    )
    play_turn(game, level)
    play_turn(game, "general")
    assert game.result is None


def test_computer_reopens_its_supply_line(level):
    game = build_position(
        {"el-agheila": "panzer5 inf4 inf3", "gazala": "tank4 inf3 inf2"},
        {"agedabia": "inf2", "tobruk": "inf3 inf3"},
        turn=4,
    )
    play_turn(game, level)
    assert game.public_state.count_blocks(AXIS) == 6


def test_computer_cuts_off_an_army_that_cannot_be_relieved(level):
    game = build_position(
        {"bardia": "panzer5 inf4 inf3 inf3 inf2 at2/4"},
        {"mechili": "inf2", "tobruk": "fort6 inf4 inf3", "alexandria": "fort6 inf3 inf3"},
        side=ALLIED,
        turn=6,
    )
    play_turn(game, level)
    assert game.result or supply.list_unsupplied_locations(game.public_state, AXIS)


def test_computer_captures_a_weak_tobruk_on_the_last_turn(level):
    game = build_position(
        {"gazala": "panzer5 tank4 inf4 inf3", "el-agheila": "inf3 inf2"},
        {"tobruk": "inf3", "alexandria": "fort6^ fort6^ inf2 inf2 recon1 recon1"},
        turn=10,
    )
    play_turn(game, level)
    assert "tobruk" in game.format_stacks(AXIS)


def test_computer_surrounds_tobruk_when_it_has_more_blocks(level):
    game = build_position(
        {"gazala": "inf4 inf3 inf3", "el-adem": "panzer5 tank4 inf3 at2/5 at2/4 inf2 inf2"},
        {"tobruk": "fort6^ fort6^ inf4 inf3", "alexandria": "inf3 inf3 inf2 at2/4"},
        turn=10,
    )
    play_turn(game, level)
    assert {"gazala", "el-adem", "bardia"} <= set(game.format_stacks(AXIS))


def test_computer_relieves_tobruk_on_the_last_turn(level):
    game = build_position(
        {"gazala": "inf4 inf3 inf3 inf2", "el-adem": "panzer5 tank4 at2/5", "bardia": "inf2"},
        {"tobruk": "fort6^", "alexandria": "tank4 tank3 inf3"},
        side=ALLIED,
        turn=10,
    )
    play_turn(game, level)
    assert game.result == (ALLIED, "standard")


def test_computer_hides_unneeded_attackers(level):
    game = build_position({"gazala": "panzer5 tank4 inf4 inf3"}, {"tobruk": "fort2^"}, turn=10)
    game.enter_battle("gazala", "tobruk")
    submit_computer_orders(game, level, AXIS)
    assert len(game.get_last_event(e.Attacked).blocks) < 4


def test_computer_hides_a_fort_when_other_defenders_suffice(level):
    game = build_position(
        {"gazala": "inf2"}, {"el-adem": "fort6 inf4 inf3", "tobruk": "inf3"}, turn=3
    )
    game.attack_location("gazala", "el-adem")
    submit_computer_orders(game, level, ALLIED)
    assert not game.get_last_event(e.Revealed).fixed


def test_computer_places_its_best_defender_in_tobruk(level):
    game = start_new_game(seed=3)
    hand = game.get_side_view(ALLIED).army.hand
    submit_computer_orders(game, level, ALLIED)
    [garrison] = game.get_side_view(ALLIED).army.get_blocks_at("tobruk")
    defences = {block.id: block.face.defence or block.face.strength for block in hand}
    assert defences[garrison.id] == max(defences.values())
