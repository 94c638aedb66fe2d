import pytest

from engine.games.gazala import orders as o
from engine.games.gazala.forces import Fortification, UnitLoss
from tests.support.gazala.positions import ALLIED, AXIS, ORGANISER, build_position

SUPPORT, WEAPONS, COMBAT = UnitLoss


def get_march_losses(start, destination, dice, **position_options):
    game = build_position([start, None], **position_options)
    game.dice.faces["attrition"] = dice
    game.resolve_turn({1: destination})
    return [roll.loss for roll in game.public_state.history[-1].movements[0].rolls]


def test_road_march_has_no_attrition():
    assert get_march_losses("gazala", "acroma", 1) == []


@pytest.mark.parametrize(
    ("die", "expected_loss"), list(enumerate([SUPPORT, WEAPONS, *[None] * 4], 1))
)
def test_a_track_drops_a_unit_on_one_or_two(die, expected_loss):
    assert get_march_losses("bir-hacheim", "retma", die) == [expected_loss]


@pytest.mark.parametrize(
    ("die", "expected_loss"), list(enumerate([*UnitLoss, None, None, None], 1))
)
def test_a_minefield_drops_a_unit_on_one_to_three(die, expected_loss):
    game = build_position(["hex-1"], is_mined=True)
    game.dice.faces["attrition"] = die
    game.resolve_turn({1: "gazala"})
    assert game.last_battle.attacker.losses == ((expected_loss,) if expected_loss else ())


def test_a_force_rolls_for_the_track_and_each_minefield_and_the_losses_add_up():
    game = build_position(["segnali-rotunda"], is_mined=True)
    game.dice.faces["attrition"] = [1, 3, 1]
    game.resolve_turn({1: "150-brigade"})
    assert game.last_battle.attacker.losses == (SUPPORT, COMBAT, SUPPORT)


@pytest.mark.parametrize(
    ("die", "expected_loss"), [(1, SUPPORT), (2, SUPPORT), (3, WEAPONS), (4, None)]
)
def test_out_of_supply_each_roll_is_one_less(die, expected_loss):
    assert get_march_losses("knightsbridge", "acroma", die, captured=["acroma"]) == [expected_loss]


def test_turn_resolves_when_last_order_is_sent():
    game = build_position(["gazala"], captured=["acroma"])
    game.send_march(1, "acroma")
    assert (game.get_force_zone(1), game.pending_decisions) == ("gazala", {2: "orders-3"})
    game.execute_orders(2, o.Send(3))
    assert (game.get_force_zone(1), game.pending_decisions) == (
        "acroma",
        {1: "orders-4", 2: "orders-4"},
    )
    game.assert_rejected(2, o.Send(3), "That was for turn 3")


def test_a_missing_order_or_an_unsent_draft_is_a_hold():
    game = build_position(["gazala"])
    game.execute_orders(1, o.March(3, "Acroma"))
    game.execute_orders(ORGANISER, o.TimeUp())
    assert (game.get_force_zone(1), game.public_state.history[-1].missing) == ("gazala", (1, 2))


def test_sent_orders_can_be_changed_until_they_resolve():
    game = build_position(["gazala"])
    game.send_march(1, "acroma")
    game.execute_orders(1, o.Hold(3), o.Send(3))
    game.resolve_turn()
    assert not game.public_state.battles


def test_two_teammates_cannot_be_sent_to_one_zone():
    game = build_position(["gazala", "151-brigade"])
    game.execute_orders(2, o.March(3, "Acroma"))
    game.send_march(1, "acroma")
    game.assert_rejected(2, o.Send(3), "a zone takes one company")


@pytest.mark.parametrize(("marches", "expected_zone"), [({}, "hex-1"), ({2: "acroma"}, "gazala")])
def test_a_force_follows_a_teammate_only_if_that_one_leaves(marches, expected_zone):
    game = build_position(["hex-1", "gazala"])
    game.resolve_turn({1: "gazala", **marches})
    assert game.get_force_zone(1) == expected_zone


def test_the_commonwealth_takes_an_empty_zone_without_a_battle():
    game = build_position(["acroma"], ["alem-hamza"], captured=["gazala"])
    game.resolve_turn({2: "gazala"})
    assert (game.get_zone_holder("gazala"), game.public_state.battles) == (ALLIED, ())


def test_forces_that_enter_the_same_zone_fight_there():
    game = build_position(["gazala"], ["tobruk"])
    game.resolve_turn({1: "acroma", 2: "acroma"})
    assert (game.last_battle.zone, game.last_battle.defender.force) == ("acroma", 2)


def test_forces_that_meet_on_a_route_fight_in_the_commonwealths_zone():
    game = build_position(["gazala"], ["acroma", "tobruk"])
    game.resolve_turn({1: "acroma", 2: "gazala", 3: "acroma"})
    [battle] = game.public_state.battles
    assert (battle.zone, battle.defender.force, game.get_force_zone(3)) == ("acroma", 2, "tobruk")
    assert (game.get_zone_holder("gazala"), battle.defender.fortification) == (
        AXIS,
        Fortification.NONE,
    )
