import pytest

from engine.core.errors import UserError
from engine.games.desert_war import events as e
from engine.games.desert_war.orders import Move
from engine.games.desert_war.rules import movement
from engine.hexgrid.coordinates import compute_distance, list_neighbours
from tests.support.desert_war.positions import (
    ALEXANDRIA,
    ALLIED,
    BENGASI,
    OFF_MAP,
    TOBRUCH,
    build_position,
)


def test_a_counter_moves_a_hex_for_each_point_of_its_move():
    reach = build_position(axis={906: "2-3-2"}).list_destinations(906)
    assert len(reach) == 18
    assert {compute_distance(906, hex_id) for hex_id in reach} == {1, 2}


def test_stack_uses_lowest_move_factor():
    game = build_position(axis={906: "2-3-1 4-4-7"})
    assert game.list_destinations(906) == sorted(list_neighbours(906))
    assert 1606 in game.list_destinations(906, "4-4-7")


def test_entering_an_enemy_zone_stops_a_formation():
    game = build_position({904: "2-3-3"}, {1006: "1-1-6"})
    assert 906 in game.list_destinations(904)
    with pytest.raises(UserError, match=r"a zone of control ends a move. 2-3-3 can reach 0"):
        game.move_units(904, 907)


def test_a_formation_may_not_move_straight_from_one_zone_to_another():
    reach = build_position({906: "2-3-1"}, {1006: "1-1-6", 904: "1-1-6"}).list_destinations(906)
    assert reach == [805, 806]


def test_a_formation_may_leave_a_zone_and_come_back_into_one():
    assert 907 in build_position({906: "2-3-2"}, {1006: "1-1-6"}).list_destinations(906)


def test_headquarters_and_dumps_have_no_zone():
    assert 907 in build_position({904: "2-3-3"}, {906: "hq dump"}).list_destinations(904)


def test_crossing_an_escarpment_stops_a_formation_going_up_or_down():
    game = build_position(axis={1803: "2-3-2", 1704: "2-3-2"})
    assert 1804 in game.list_destinations(1803)
    assert 1703 in game.list_destinations(1704)
    assert 1702 not in game.list_destinations(1704)
    with pytest.raises(UserError, match="crossing an escarpment ends a move"):
        game.move_units(1803, 1805)


def test_crossing_escarpment_at_pass_does_not_end_move():
    assert 2006 in build_position(axis={2003: "2-3-1"}).list_destinations(2003)


def test_road_adds_ten_hexes():
    game = build_position(axis={202: "2-3-4"})
    assert 1602 in game.list_destinations(202)
    with pytest.raises(UserError, match=r"too far for a move of 4 .* can reach 1602"):
        game.move_units(202, 1702)


def test_a_desert_track_gives_the_same_bonus():
    assert 1502 in build_position(axis={2008: "2-3-1"}).list_destinations(2008)


def test_the_bonus_counts_only_between_two_road_hexes():
    reach = build_position(axis={903: "2-3-1"}).list_destinations(903)
    assert 1902 in reach
    assert 1503 not in reach
    assert 905 not in reach


@pytest.mark.parametrize("destination", [2401, 2508, 9999, -5])
def test_the_sea_and_the_depression_cannot_be_entered(destination):
    with pytest.raises(UserError, match="sea, impassable or off the map"):
        build_position(axis={2406: "4-4-7"}).move_units(2406, destination)


def test_an_enemy_formations_hex_cannot_be_entered():
    with pytest.raises(UserError, match="The enemy holds 1006"):
        build_position({906: "4-4-7"}, {1006: "1-1-6"}).move_units(906, 1006)


def test_stacking_limit_applies_only_to_formations_at_destination():
    game = build_position(axis={905: "2-3-2 dump", 906: "1-1-6 1-1-6 1-1-6"})
    assert 907 in game.list_destinations(905)
    with pytest.raises(UserError, match="a hex holds 3 formations"):
        game.move_units(905, 906)
    game.move_units(905, 906, "dump")
    assert "dump" in game.describe_stack(906)


def test_a_formation_overruns_lone_headquarters_and_dumps_where_it_stops():
    game = build_position({904: "4-4-7"}, {905: "dump", 906: "hq dump"})
    game.move_units(904, 906)
    assert (game.describe_stack(905), game.describe_stack(906)) == ("dump", "4-4-7")


def test_headquarters_cannot_overrun_or_capture():
    game = build_position({904: "hq"}, {906: "dump"})
    with pytest.raises(UserError, match="Only a formation can overrun"):
        game.move_units(904, 906)
    game.move_units(904, TOBRUCH)
    assert game.public_state.control[TOBRUCH] is ALLIED


def test_a_counter_moves_once_a_turn():
    game = build_position(axis={906: "4-4-7"})
    game.move_units(906, 907)
    with pytest.raises(UserError, match="already moved"):
        game.move_units(907, 908)
    game.end_turn(times=2)
    assert 908 in game.list_destinations(907)
    game.move_units(907, 908)


def test_the_first_attack_ends_movement():
    game = build_position({906: "4-4-7", 505: "2-3-4"}, {1006: "4-4-7"})
    game.attack_hex(1006, 906, die=6)
    assert movement.list_movable_units(game.public_state) == []
    with pytest.raises(UserError, match="first attack ended movement"):
        game.move_units(505, 506)


def test_a_new_arrival_may_sail_to_a_friendly_fortress_even_under_siege():
    game = build_position({1303: "2-3-4", 1503: "2-3-4", BENGASI: "hq"}, {OFF_MAP: "2-3-4@1"})
    game.end_turn()
    assert BENGASI not in game.list_destinations(ALEXANDRIA, "2-3-4")
    assert TOBRUCH not in game.list_destinations(ALEXANDRIA)
    game.move_units(ALEXANDRIA, TOBRUCH, "2-3-4")
    assert game.filter_events(e.Moved)[0].manner == "sea"


def test_sea_move_is_allowed_only_on_arrival_turn():
    game = build_position(allied={OFF_MAP: "2-3-4@1"})
    game.end_turn(times=3)
    assert TOBRUCH not in game.list_destinations(ALEXANDRIA, "2-3-4")


@pytest.mark.parametrize(
    ("unit_ids", "expected_error"),
    [
        ((), "at least one counter"),
        (("@everyone",), "no counter called “everyone”"),
        (("allied-3",), "one of your own"),
        (("axis-2",), "not on the map"),
        (("axis-1", "axis-1"), "named twice"),
        (("axis-0", "axis-1"), "not in one hex"),
    ],
)
def test_move_with_invalid_units_error_states_reason(unit_ids, expected_error):
    with pytest.raises(UserError, match=expected_error):
        build_position(axis={906: "4-4-7", OFF_MAP: "2-3-4@9"}).submit_order(Move(unit_ids, 907))


def test_sea_move_error_names_eligible_units():
    game = build_position(allied={OFF_MAP: "2-3-4@1"})
    game.end_turn()
    with pytest.raises(UserError, match="sail to Tobruch: send 2-3-4 separately"):
        game.move_units(ALEXANDRIA, TOBRUCH)


def test_detour_error_names_impassable_terrain():
    with pytest.raises(UserError, match="2810 round the impassable ground"):
        build_position(axis={2410: "2-3-4"}).move_units(2410, 2810)
