from itertools import pairwise

import pytest

from engine.games.rommels_war.board import Board, Location
from engine.games.rommels_war.orders import Move
from engine.games.rommels_war.rules.routes import ROAD_BONUS, find_land_routes
from tests.support.rommels_war.positions import (
    ALLIED,
    AXIS,
    PACK,
    build_position,
    capture_user_error,
)


def test_the_board_has_exactly_these_roads_and_tracks():
    def get_link_pairs(links):
        return {
            frozenset((location, destination))
            for location in links
            for destination in links[location]
        }

    line = "el-agheila agedabia benghazi derna gazala tobruk bardia salum mersa-matruh el-alamein"
    coast = [*line.split(), "alexandria"]
    roads = {location: [destination] for location, destination in pairwise(coast)}
    roads["el-adem"] = ["gazala", "tobruk", "bardia"]
    tracks = {
        "mechili": ["agedabia", "gazala", "el-adem", "bir-hacheim"],
        "bir-hacheim": ["el-adem", "ft-maddalone"],
        "ft-maddalone": ["el-adem", "salum", "mersa-matruh"],
    }
    assert get_link_pairs(PACK.map.roads) == get_link_pairs(roads)
    assert get_link_pairs(PACK.map.tracks) == get_link_pairs(tracks)


@pytest.mark.parametrize(
    ("group", "reached", "too_far"),
    [
        ("inf3", "tobruk", "bardia"),
        ("fort2", "tobruk", "bardia"),
        ("tank3", "bardia", "salum"),
        ("at2/4", "bardia", "salum"),
        ("recon1", "bardia", "salum"),
        ("air3 tank3", "bardia", "salum"),
        ("air3 inf3", "tobruk", "bardia"),
    ],
)
def test_a_group_goes_four_roads_beyond_its_slowest_speed(group, reached, too_far):
    routes = build_position(axis={"el-agheila": group}).get_routes(group)
    assert reached in routes
    assert too_far not in routes


def test_spent_speed_ends_a_move_with_bonus_steps_left():
    game = build_position(allied={"el-alamein": "tank3"}, axis={"salum": "inf2"}, side=ALLIED)
    assert "el-adem" in game.get_routes("tank3")
    assert "gazala" not in game.get_routes("tank3")


def test_the_road_bonus_may_be_split_around_a_track():
    # A line with a track in the middle leaves no other way round.
    locations = dict.fromkeys("abcdefgh", Location("", (), (0, 0)))
    roads = [*pairwise("abc"), *pairwise("defgh")]
    board = Board(locations, roads, [("c", "d")], {AXIS: "a", ALLIED: "h"}, port="d")
    assert list(find_land_routes(board, "a", 2, ROAD_BONUS, frozenset())) == list("bcdefg")


def test_a_move_cannot_end_where_it_began():
    game = build_position(axis={"gazala": "tank3"})
    assert "where it began" in capture_user_error(game.move_blocks, "tank3", "gazala")


def test_a_move_stops_at_the_enemy():
    game = build_position(axis={"agedabia": "inf3"}, allied={"derna": "inf2"})
    assert capture_user_error(game.move_blocks, "inf3", "gazala") == (
        "The enemy blocks the way to Gazala. "
        "From Agedabia this group can reach El Agheila, Benghazi, Derna or Mechili."
    )


def test_out_of_range_error_lists_reachable_locations():
    game = build_position(axis={"mechili": "inf3"})
    message = capture_user_error(game.move_blocks, "inf3", "tobruk")
    assert "stops after one track" in message
    assert message.endswith("can reach Agedabia, Gazala, Bir Hacheim or El Adem.")


def test_an_empty_base_is_occupied_by_its_owner():
    game = build_position(axis={"el-alamein": "tank3"})
    assert "needs a way in. Go via El Alamein" in capture_user_error(
        game.move_blocks, "tank3", "alexandria"
    )
    game.move_blocks("tank3", "alexandria", via="el-alamein")
    assert game.public_state.unresolved_battles == ["alexandria"]


def test_an_unresolved_battle_stops_the_next_group():
    game = build_position(axis={"benghazi": "inf2 inf3"}, allied={"derna": "inf2"})
    game.move_blocks("inf2", "derna", via="benghazi")
    assert game.get_routes("inf3")["derna"] == ("benghazi",)
    assert "gazala" not in game.get_routes("inf3")


def test_via_must_be_reachable():
    game = build_position(axis={"derna": "inf3"}, allied={"tobruk": "inf2"})
    assert game.get_routes("inf3")["tobruk"] == ("gazala", "el-adem", "bardia")

    game = build_position(axis={"agedabia": "inf3"}, allied={"tobruk": "inf2"})
    assert capture_user_error(game.move_blocks, "inf3", "tobruk", via="bardia") == (
        "The move into Tobruk cannot come that way. Go via Gazala or El Adem."
    )


def test_move_to_a_free_location_rejects_via():
    game = build_position(axis={"derna": "inf3"})
    assert "Leave out via" in capture_user_error(game.move_blocks, "inf3", "gazala", via="derna")


@pytest.mark.parametrize(
    ("blocks", "reason"),
    [
        ("", "1 to 4 blocks, not 0"),
        ("inf2 inf3 inf4 tank3 tank4", "1 to 4 blocks, not 5"),
        ("inf2 inf2", "Name each block once"),
        ("inf2 recon1", "starts from one location"),
        ("inf9", "no such block"),
        ("inf2 fort2", "face-up fort never moves"),
    ],
)
def test_a_group_is_one_to_four_movable_blocks_from_one_location(blocks, reason):
    game = build_position(axis={"derna": "inf2 inf3 inf4 tank3 tank4 fort2^", "benghazi": "recon1"})
    assert reason in capture_user_error(game.move_blocks, blocks, "gazala")


def test_unknown_location_error_lists_the_locations():
    game = build_position(axis={"derna": "inf3"})
    assert "The board has El Agheila, Agedabia" in capture_user_error(
        game.move_blocks, "inf3", "cairo"
    )


def test_any_number_of_blocks_may_share_a_location():
    game = build_position(axis={"derna": "inf2 inf2 inf2 inf2", "gazala": "inf3 inf3 inf3 inf3"})
    game.move_blocks("inf2 inf2#2 inf2#3 inf2#4", "gazala")
    assert game.public_state.stacks[AXIS]["gazala"].size == 8


def test_an_enemy_block_is_refused_like_an_unknown_one():
    game = build_position(axis={"derna": "inf3"}, allied={"tobruk": "inf2"})
    enemy_block_error = capture_user_error(
        game.submit_order, Move(game.get_ids("inf2", ALLIED), "gazala")
    )
    assert enemy_block_error == capture_user_error(game.submit_order, Move(("nobody",), "gazala"))


def test_aircraft_fly_three_links_of_any_kind():
    routes = build_position(axis={"agedabia": "air3"}).get_routes("air3")
    assert {"ft-maddalone", "bardia"} <= set(routes)
    assert "salum" not in routes


def test_aircraft_take_the_road_bonus_only_to_friends():
    game = build_position(axis={"el-agheila": "air3", "salum": "inf2"})
    assert game.get_routes("air3")["salum"] == ()
    assert "road bonus only to join friends" in capture_user_error(
        game.move_blocks, "air3", "bardia"
    )


def test_aircraft_take_the_road_bonus_to_their_empty_base():
    assert "el-agheila" in build_position(axis={"salum": "air3"}).get_routes("air3")


def test_aircraft_never_take_the_road_bonus_into_a_battle():
    game = build_position(axis={"el-agheila": "air3", "gazala": "inf3"}, allied={"tobruk": "inf2"})
    game.enter_battle("gazala", "tobruk")
    assert "tobruk" not in game.get_routes("air3")


def test_aircraft_cannot_add_the_road_bonus_to_an_overflight():
    game = build_position(
        axis={"el-agheila": "air3", "derna": "inf2", "tobruk": "inf3"}, allied={"agedabia": "inf2"}
    )
    assert game.get_routes("air3") == {"agedabia": ("el-agheila",), "derna": ()}


def test_an_overflight_comes_via_the_last_location_before_the_first_enemy():
    game = build_position(axis={"el-agheila": "air3"}, allied={"benghazi": "inf2", "derna": "inf3"})
    assert game.get_routes("air3")["derna"] == ("agedabia",)

    game = build_position(
        axis={"el-agheila": "air3"},
        allied={"agedabia": "inf2", "benghazi": "inf3", "derna": "inf4"},
    )
    assert game.get_routes("air3")["derna"] == ("el-agheila",)


def test_escorted_aircraft_do_not_overfly():
    game = build_position(
        axis={"el-agheila": "air3 tank3"}, allied={"agedabia": "inf2", "derna": "inf3"}
    )
    assert list(game.get_routes("air3 tank3")) == ["agedabia"]


def test_disorganized_aircraft_overfly_to_friends_but_enter_no_battle():
    game = build_position(
        axis={"el-agheila": "air3~", "benghazi": "inf3"}, allied={"agedabia": "inf2"}
    )
    assert game.get_routes("air3") == {"benghazi": ()}


def test_one_disorganized_block_keeps_its_group_out_of_battle():
    game = build_position(axis={"derna": "tank3 inf2~"}, allied={"gazala": "inf2"})
    message = capture_user_error(game.enter_battle, "derna", "gazala")
    assert message.startswith("Disorganized blocks cannot enter an enemy location. From Derna")
    game.move_blocks("tank3 inf2", "benghazi")
    assert game.format_stacks(AXIS) == {"benghazi": "inf2~ tank3"}


@pytest.mark.parametrize("group", ["fort2", "fort2 air3"])
@pytest.mark.parametrize("troops", ["inf3", "tank3", "at2/4", "recon1"])
def test_a_fort_enters_a_battle_only_once_troops_are_in_it(group, troops):
    game = build_position(axis={"derna": f"{group} {troops}"}, allied={"gazala": "inf2"})
    assert "only with or after infantry" in capture_user_error(
        game.move_blocks, group, "gazala", via="derna"
    )
    game.move_blocks(troops, "gazala", via="derna")
    game.move_blocks(group, "gazala", via="derna")
    assert list(game.format_stacks(AXIS)) == ["gazala"]


@pytest.mark.parametrize(
    ("origin", "destination"), [("alexandria", "tobruk"), ("tobruk", "alexandria")]
)
def test_a_block_ships_between_the_ports(origin, destination):
    game = build_position(allied={origin: "fort6~"}, side=ALLIED)
    game.ship_block("fort6")
    assert game.format_stacks(ALLIED) == {destination: "fort6~"}
    assert game.public_state.turn_log.moves[0].by_sea


def test_shipping_uses_a_move_and_marks_the_block_as_moved():
    game = build_position(allied={"alexandria": "inf2 inf3 inf4"}, side=ALLIED)
    game.ship_block("inf2")
    assert "already moved" in capture_user_error(game.move_blocks, "inf2", "gazala")
    game.move_blocks("inf3", "tobruk")
    assert "made your moves" in capture_user_error(game.ship_block, "inf4")


def test_a_block_that_marched_to_a_port_cannot_also_ship():
    game = build_position(allied={"bardia": "inf2"}, side=ALLIED)
    game.move_blocks("inf2", "tobruk")
    assert "already moved" in capture_user_error(game.ship_block, "inf2")


def test_no_ship_lands_among_axis_blocks_even_to_join_a_battle():
    game = build_position(
        axis={"tobruk": "inf2"}, allied={"bardia": "inf3", "alexandria": "inf4"}, side=ALLIED
    )
    game.enter_battle("bardia", "tobruk")
    assert "free of Axis blocks" in capture_user_error(game.ship_block, "inf4")


def test_ships_reach_a_cut_off_tobruk_only_while_it_is_held():
    game = build_position(
        axis={"mersa-matruh": "inf2"}, allied={"tobruk": "inf3", "alexandria": "inf4"}, side=ALLIED
    )
    saved_state = game.state
    game.ship_block("inf4")
    assert game.format_stacks(ALLIED) == {"tobruk": "inf3 inf4"}

    game.state = saved_state
    game.ship_block("inf3")
    assert "Tobruk cannot receive ships" in capture_user_error(game.ship_block, "inf4")


def test_a_face_up_fort_never_ships():
    game = build_position(allied={"tobruk": "fort6^"}, side=ALLIED)
    assert "face-up fort never moves" in capture_user_error(game.ship_block, "fort6")


@pytest.mark.parametrize(
    ("side", "location"), [(AXIS, "tobruk"), (AXIS, "el-agheila"), (ALLIED, "salum")]
)
def test_only_the_allies_ship_and_only_from_a_port(side, location):
    game = build_position(**{side: {location: "inf3"}}, side=side)
    assert "only between Tobruk and Alexandria" in capture_user_error(game.ship_block, "inf3")


def test_move_error_mentions_an_available_sea_crossing():
    game = build_position(
        axis={"salum": "inf2"}, allied={"alexandria": "inf3", "tobruk": "inf4"}, side=ALLIED
    )
    assert "one block can go to Tobruk by sea" in capture_user_error(
        game.move_blocks, "inf3", "tobruk"
    )
