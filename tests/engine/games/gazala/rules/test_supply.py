import pytest

from engine.games.gazala.forces import Fortification
from engine.games.gazala.rules import supply
from tests.support.gazala.positions import ALLIED, build_battle, build_position


def test_the_axis_traces_supply_through_its_own_zones_to_an_entry_point():
    assert supply.is_in_supply(build_position(["acroma"], captured=["gazala"]).public_state, 1)
    assert supply.is_in_supply(build_position(["acroma"], captured=["151-brigade"]).public_state, 1)
    assert not supply.is_in_supply(build_position(["acroma"]).public_state, 1)


@pytest.mark.parametrize(
    ("captured", "expected_supplied"),
    [(["hex-a"], True), (["hex-b"], True), (["hex-a", "hex-b"], False)],
)
def test_the_commonwealth_traces_supply_to_a_or_b(captured, expected_supplied):
    assert (
        supply.is_in_supply(build_position(["hex-1"], captured=captured).public_state, 2)
        is expected_supplied
    )


def test_a_box_supplies_its_own_company_and_no_other():
    public_state = build_position(
        ["acroma"], ["alem-hamza", "gazala"], captured=["151-brigade"]
    ).public_state
    assert [supply.is_in_supply(public_state, seat) for seat in (2, 3)] == [True, False]


@pytest.mark.parametrize("turn", [1, 2])
def test_bir_hacheim_is_in_supply_on_turn_one(turn):
    assert supply.is_in_supply(
        build_position(["bir-hacheim"], turn=turn, is_mined=True).public_state, 1
    ) is (turn == 1)


def test_a_minefield_cuts_axis_supply_until_a_force_moves_through_it():
    game = build_position(["segnali-rotunda", "retma"], is_mined=True)
    assert not supply.is_in_supply(game.public_state, 2)
    game.resolve_turn({1: "bir-hacheim"})
    assert supply.is_in_supply(game.public_state, 2)


def test_breach_persists_after_attacker_retreats():
    game = build_position(["hex-1"], is_mined=True)
    game.resolve_turn({1: "gazala"})
    game.settle_battles(ALLIED)
    assert game.public_state.position.breached == ("gazala/hex-1",)


def test_a_force_that_holds_has_basic_fortifications_and_one_that_moves_has_none():
    battle = build_battle().last_battle
    assert [combatant.fortification for combatant in battle.combatants] == ["none", "basic"]
    game = build_position(["gazala"])
    game.resolve_turn({1: "acroma", 2: "acroma"})
    assert game.last_battle.defender.fortification is Fortification.NONE


def test_a_force_out_of_supply_defends_with_limited_fortifications():
    game = build_position(["acroma"])
    game.resolve_turn({2: "acroma"})
    assert (game.last_battle.defender.supplied, game.last_battle.defender.fortification) == (
        False,
        "limited",
    )


def test_a_box_gives_additional_fortifications_to_the_commonwealth_alone():
    game = build_position(["segnali-rotunda", "150-brigade"])
    game.resolve_turn({1: "151-brigade", 3: ("knightsbridge", "150-brigade")})
    fortifications = {
        battle.zone: battle.defender.fortification for battle in game.public_state.battles
    }
    assert fortifications == {"151-brigade": "additional", "150-brigade": "basic"}
