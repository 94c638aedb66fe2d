from random import Random

import pytest

from bot.services.selfplay import play_game
from engine.core.sides import Side
from engine.games.afrika import events as e
from engine.games.afrika import orders as o
from engine.games.afrika.game import AFRIKA
from engine.games.afrika.rules.supply import compute_supply_plan
from tests.support.afrika.positions import (
    PACK,
    RACE,
    GameDriver,
    build_position,
    resolve_location,
    start_scenario,
)
from tests.support.afrika.subject import create_random_position


def choose_orders(game, level="colonel"):
    return AFRIKA.choose_orders(game.view, level, "seed", effort=4)


def play_turn(game):
    """Let the colonel answer every decision until the other side's turn begins."""
    side = game.state.active_side
    while game.decision and game.state.active_side is side:
        game.execute_orders(*choose_orders(game))
    return game


@pytest.mark.parametrize(
    ("side", "options"),
    [
        ("axis", ("counterattack-at-end", "malta", "length-by-extension")),
        ("allied", ("counterattack-committed", "interactive", "length-by-die")),
        ("axis", (RACE, "counterattack-at-once", "interactive", "one-turn-fewer")),
        ("allied", (RACE, "malta", "one-turn-more")),
    ],
)
def test_colonel_beats_random_play_and_the_game_replays(side, options):
    state = AFRIKA.create_initial_state(PACK, frozenset(options))
    result = play_game(AFRIKA, state, "1", {"axis": "random", "allied": "random", side: "colonel"})
    assert (result.finished, result.replayed, result.winner) == (True, True, side)


@pytest.mark.parametrize("level", AFRIKA.levels)
@pytest.mark.parametrize("seed", range(4))
def test_in_close_combat_only_the_last_order_commits_and_nothing_is_overstacked(level, seed):
    game = GameDriver(create_random_position(Random(seed)).state)
    while game.decision:
        orders = choose_orders(game, level)
        assert [*map(AFRIKA.commits_draft, orders)] == [False] * (len(orders) - 1) + [True]
        game.execute_orders(*orders)
    assert not [it for it in game.list_events(e.StepsLost) if it.cause == "stacking"]


@pytest.mark.parametrize("options", [(), (RACE,)])
def test_staff_plan_is_repeatable_moves_units_and_feeds_the_army(options):
    game = start_scenario(*options)
    assert AFRIKA.can_plan_moves(game.view)
    assert not AFRIKA.can_plan_moves(AFRIKA.get_view(game.state, Side.ALLIED.seat))
    orders = choose_orders(game, AFRIKA.staff_level)
    assert orders == choose_orders(game, AFRIKA.staff_level)
    game.execute_orders(*orders[:-1])
    assert game.list_events(e.Moved)
    assert compute_supply_plan(game.state, Side.AXIS).unfed_ids == ()


def test_staff_plan_leaves_a_unit_that_the_player_has_moved():
    game = start_scenario().execute_orders(o.Move(("maletti",), 4112))
    assert game.execute_orders(*choose_orders(game)[:-1]).state.positions["maletti"] == 4112


def test_an_empty_victory_place_in_reach_is_taken():
    game = build_position({"Benghazi": "sirte"}, {"Sollum": "hussars 3SP"}, side="allied")
    assert play_turn(game).state.control[resolve_location("Bardia")] is Side.ALLIED


def test_a_threatened_victory_place_is_garrisoned():
    game = build_position({"Gambut": "sirte 3SP"}, {"Sidi Barrani": "hussars"})
    assert play_turn(game).state.positions["sirte"] in (
        resolve_location("Bardia"),
        resolve_location("Tobruk"),
    )


@pytest.mark.parametrize(
    ("defenders", "is_attacked"), [("kdg*", True), ("guards polish box", False)]
)
def test_an_attack_is_made_only_at_favourable_odds(defenders, is_attacked):
    game = build_position({3314: "i-5-panzer 2SP"}, {3315: defenders}, phase="combat")
    assert isinstance(choose_orders(game)[0], o.Attack) is is_attacked


def test_only_the_side_that_is_losing_extends_the_game():
    game = build_position(options=("length-by-extension",), turn=6, side="allied").pass_turns(1)
    assert (game.decision, choose_orders(game)) == (("axis", "extend"), [o.Extend(False)])
    game.execute_orders(o.Extend(is_accepted=False))
    assert (game.decision, choose_orders(game)) == (("allied", "extend"), [o.Extend(True)])
