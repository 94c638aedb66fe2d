import pytest

from engine.games.gazala import orders as o
from engine.games.gazala.rules import movement
from tests.support.gazala.positions import PACK, build_position


def test_a_march_is_one_zone_along_a_route():
    game = build_position(["gazala"], captured=["acroma"])
    game.assert_rejected(
        1, o.March(3, "El Adem"), "No road or track.*You can hold, or go to Acroma"
    )
    game.resolve_turn({1: "acroma"})
    assert (game.get_force_zone(1), game.public_state.turn) == ("acroma", 4)


def test_the_axis_moves_only_forward():
    game = build_position(["acroma"], captured=["gazala"])
    assert game.get_reachable_zones(1) == {"el-adem"}
    game.assert_rejected(1, o.March(3, "Gazala"), "only forward")


def test_forward_moves_have_no_cycle_outside_tobruk():
    zone_map = PACK.map
    remaining_zones = set(zone_map.zones_by_key) - {"tobruk"}
    for _ in zone_map.zones:
        remaining_zones = {
            start
            for start in remaining_zones
            if any(
                movement.is_forward(zone_map, start, destination)
                for destination in remaining_zones & {*zone_map.exits[start]}
            )
        }
    assert not remaining_zones


@pytest.mark.parametrize("turn", [1, 2])
def test_the_commonwealth_is_fixed_for_two_turns(turn):
    game = build_position(["segnali-rotunda"], turn=turn)
    assert list(game.pending_decisions) == [1]
    game.assert_rejected(2, o.March(turn, "Acroma"), "does not move until turn 3")


def test_from_turn_three_the_commonwealth_may_start_at_tobruk_or_a_box_that_it_holds():
    game = build_position(["150-brigade"], ["gambut"])
    boxes = {"alem-hamza", "151-brigade", "69-brigade", "knightsbridge", "retma", "el-adem"}
    assert set(movement.list_start_zones(game.public_state, 2)) == {"gambut", "tobruk", *boxes}
    game.assert_rejected(
        2, o.March(3, "Bir el Harmat", "150 Brigade"), "cannot start from 150 Brigade"
    )
    game.assert_rejected(2, o.March(3, "150 Brigade"), "starts: 69 Brigade or Knightsbridge")
    game.resolve_turn({2: ("knightsbridge", "150-brigade")})
    assert game.last_battle.attacker.origin == "knightsbridge"


def test_the_perimeter_is_closed_while_tobruk_is_in_supply():
    game = build_position(["acroma"], captured=["gazala"])
    game.assert_rejected(1, o.March(3, "Tobruk"), "perimeter of Tobruk is closed")
    assert "tobruk" in build_position(
        ["acroma"], captured=["gazala", "gambut", "el-duda", "sidi-rezegh", "bir-el-gubi"]
    ).get_reachable_zones(1)


def test_the_commonwealth_cannot_take_an_entry_point():
    build_position(["bir-hacheim"]).assert_rejected(
        2, o.March(3, "Hex 1", "Alem Hamza"), "Axis entry point"
    )


def test_a_force_out_of_supply_may_move_but_not_attack():
    game = build_position(["knightsbridge", "hex-1"], captured=["acroma"])
    assert game.get_reachable_zones(1) == {"acroma", "segnali-rotunda", "bir-hacheim"}
    game.assert_rejected(1, o.March(3, "El Adem"), "out of supply cannot attack")


def test_an_axis_that_is_wholly_cut_off_may_regroup_at_an_entry_point():
    game = build_position(["knightsbridge"])
    assert game.get_reachable_zones(1) == {"segnali-rotunda", "bir-hacheim"}
    game.assert_rejected(1, o.March(3, "150 Brigade", "Segnali"), "takes the whole turn")
    game.resolve_turn({1: "segnali-rotunda"})
    assert game.get_force_zone(1) == "segnali-rotunda"


def test_march_option_lists_its_hazards():
    game = build_position(["segnali-rotunda"], is_mined=True)
    [option] = [
        candidate
        for candidate in movement.list_march_options(game.get_view(1))
        if candidate.destination == "150-brigade"
    ]
    assert (option.is_track, option.minefield_count, option.opens_breach, option.is_attack) == (
        True,
        2,
        True,
        True,
    )


@pytest.mark.parametrize(
    ("seat", "start", "destination", "expected_hint"),
    [
        (2, "Tobruk", "Gazala", "To get to Gazala, start from Alem Hamza"),
        (2, "Tobruk", "Tobruk", "go to Acroma, Gambut or El Adem"),
        (1, "Bir el Gubi", "Segnali", "start from Segnali Rotunda"),
        (1, "Bir el Gubi", "El Adem", "hold, or start from Segnali Rotunda"),
    ],
)
def test_rejected_march_error_suggests_legal_march(seat, start, destination, expected_hint):
    build_position(["bir-el-gubi"], is_mined=True).assert_rejected(
        seat, o.March(3, destination, start), rf"{expected_hint}\.$"
    )
