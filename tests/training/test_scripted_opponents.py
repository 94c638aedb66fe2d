"""The scripted opponents give legal orders, and each follows its idea."""

from random import Random

import pytest

from engine.games.rommels_war.game import ROMMELS_WAR
from engine.games.rommels_war.orders import Attack
from engine.games.rommels_war.rules import supply
from tests.support.rommels_war.positions import ALLIED, AXIS, build_position, start_new_game
from training.scripted_opponents import SCRIPTS


def play_decision(game, script_name, rng):
    seat = game.public_state.pending_decisions[0].seat
    orders = SCRIPTS[script_name](ROMMELS_WAR.get_view(game.state, seat), rng)
    assert [*map(ROMMELS_WAR.commits_draft, orders)] == [False] * (len(orders) - 1) + [True]
    for order in orders:
        game.submit_order(order, seat)
    return orders


def play_turn(game, script_name):
    side, orders = game.public_state.mover, []
    while game.public_state.mover is side and not game.result:
        orders += play_decision(game, script_name, Random(0))
    return orders


@pytest.mark.parametrize("script_name", SCRIPTS)
def test_script_plays_both_sides_of_a_game_with_legal_orders(script_name):
    game, rng = start_new_game("bidding", "mulligan"), Random(0)
    while game.public_state.pending_decisions:
        play_decision(game, script_name, rng)
    assert game.result


@pytest.mark.parametrize(("turn", "expects_attack"), [(9, False), (10, True)])
def test_allied_garrison_attacks_only_in_the_last_turn(turn, expects_attack):
    game = build_position(
        axis={"gazala": "inf3 inf3 inf3 inf2", "el-adem": "inf2 tank3", "bardia": "recon1"},
        allied={"tobruk": "fort6 inf3", "alexandria": "tank4 tank3 inf3 inf2"},
        side=ALLIED,
        turn=turn,
    )
    orders = play_turn(game, "garrison")
    assert any(isinstance(order, Attack) for order in orders) == expects_attack


def test_rush_takes_an_empty_base():
    game = build_position(axis={"bardia": "tank4"}, allied={"tobruk": "inf3"}, turn=3)
    play_turn(game, "rush")
    assert game.result == (AXIS, "decisive")


def test_raider_pushes_a_weak_block_aside_and_then_cuts_the_supply_line():
    game = build_position(
        axis={
            "gazala": "tank4 tank3 inf3 inf3 inf3 inf2",
            "mechili": "recon1",
            "el-agheila": "inf4",
        },
        allied={"el-adem": "tank4 tank3 tank3 inf3 inf3", "alexandria": "inf2 inf2 fort6"},
        side=ALLIED,
        turn=5,
    )
    play_turn(game, "raider")
    assert game.public_state.previous_turn_log.battles[0] == "mechili"
    assert "gazala" in supply.list_unsupplied_locations(game.public_state, AXIS)
