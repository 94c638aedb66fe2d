import pytest

from engine.games.gazala import events as e
from engine.games.gazala import orders as o
from engine.games.gazala.forces import Force, UnitLoss
from tests.support.gazala.positions import ALLIED, AXIS, build_battle, build_position


def test_a_winning_attacker_advances_and_the_defender_retreats():
    game = build_battle()
    game.settle_battles(AXIS)
    assert (game.get_zone_holder("acroma"), game.get_force_zone(1), game.get_force_zone(2)) == (
        AXIS,
        "acroma",
        "tobruk",
    )


@pytest.mark.parametrize("winner", [ALLIED, None])
def test_defender_holds_and_attacker_retreats_unless_attacker_wins(winner):
    game = build_battle()
    game.settle_battles(winner)
    assert (game.get_zone_holder("acroma"), game.get_force_zone(1), game.get_force_zone(2)) == (
        ALLIED,
        "gazala",
        "acroma",
    )


def test_a_force_with_no_free_zone_behind_it_goes_into_reserve():
    game = build_position(["gazala", "hex-1"])
    game.resolve_turn({1: "acroma", 2: "gazala"})
    game.settle_battles(ALLIED)
    assert (game.get_force_zone(1), game.get_force_zone(2)) == (None, "gazala")


def test_supplied_force_refits_at_no_vp_cost():
    game = build_position(["bir-hacheim"])
    game.dice.faces["attrition"] = 1
    game.resolve_turn({1: "retma"})
    game.settle_battles(AXIS)
    assert (game.public_state.get_force(1), game.public_state.compute_vp(AXIS)) == (
        Force("retma"),
        6,
    )


def test_a_force_out_of_supply_does_not_refit():
    game = build_position(["acroma"], ["alem-hamza"], captured=["gazala"])
    game.dice.faces["attrition"] = 1
    game.resolve_turn({1: "el-adem", 2: "gazala"})
    game.settle_battles(AXIS)
    assert game.public_state.get_force(1) == Force("el-adem", (UnitLoss.SUPPORT,), worn=True)


def test_a_turn_runs_from_orders_through_battles_to_the_next_turn():
    game = build_battle()
    game.assert_rejected(1, o.Hold(3), "next turn opens after its battles")
    game.settle_battles(AXIS)
    assert [type(event) for event in game.events] == [e.Settled, e.TurnEnded, e.TurnBegan]
