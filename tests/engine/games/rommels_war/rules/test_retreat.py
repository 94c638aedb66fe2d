import pytest

from engine.games.rommels_war.events import Eliminated, Retreated
from tests.support.rommels_war.positions import ALLIED, AXIS, build_position, capture_user_error


def build_lost_battle(side, survivors, location, via, enemy_locations=""):
    """Return a game in which `side` lost in `location` to an attack from `via`, and must
    retreat.
    """
    enemy_stacks = dict.fromkeys(enemy_locations.split(), "inf2")
    forces = {side: {location: f"inf1 {survivors}"}, side.enemy: {**enemy_stacks, via: "inf9"}}
    game = build_position(**forces, side=side.enemy)
    game.attack_location(via, location)
    game.defend_and_fight("inf1")
    game.lose_block("inf1")
    return game


def test_each_attacking_group_falls_back_to_its_via():
    game = build_position(
        axis={"benghazi": "inf2 inf3", "mechili": "inf1"}, allied={"gazala": "fort9"}
    )
    game.move_blocks("inf2 inf3", "gazala", via="derna")
    game.attack_location("mechili", "gazala")
    game.defend_and_fight()
    game.lose_block("inf2")
    assert game.format_stacks(AXIS) == {"derna": "inf3~", "mechili": "inf1~"}


def test_a_group_with_no_survivor_makes_no_retreat():
    game = build_position(axis={"derna": "inf2"}, allied={"gazala": "fort9"})
    game.attack_location("derna", "gazala")
    game.defend_and_fight()
    game.lose_block("inf2")
    assert not any(isinstance(event, Retreated) for event in game.events)


def test_attackers_with_occupied_via_use_free_neighbour_nearest_base():
    game = build_position(
        axis={"gazala": "tank3", "derna": "inf9"},
        allied={"tobruk": "inf1 inf2", "bardia": "fort9^"},
    )
    game.move_blocks("tank3", "bardia", via="el-adem")
    game.move_blocks("inf9", "tobruk", via="gazala")
    game.declare_attack("tobruk")
    game.defend_and_fight("inf1")
    game.lose_block("inf1")
    game.retreat_to("el-adem")
    game.declare_attack("bardia")
    game.reveal_defenders()
    game.answer_withdrawal()
    assert game.format_stacks(AXIS) == {"tobruk": "inf9 tank3~"}


def test_attackers_with_no_free_neighbour_are_eliminated_panzers_whole():
    game = build_position(
        axis={"salum": "panzer5 inf9"},
        allied={"ft-maddalone": "inf1 inf2", "el-alamein": "fort9^"},
    )
    game.move_blocks("panzer5", "el-alamein", via="mersa-matruh")
    game.attack_location("salum", "ft-maddalone")
    game.defend_and_fight("inf1")
    game.lose_block("inf1")
    game.retreat_to("mersa-matruh")
    game.declare_attack("el-alamein")
    game.reveal_defenders()
    game.answer_withdrawal()
    assert game.format_stacks(AXIS) == {"ft-maddalone": "inf9"}
    assert game.get_last_event(Eliminated).cause == "trapped"


@pytest.mark.parametrize(
    ("survivors", "expected_destination"),
    [
        ("inf2", "salum"),
        ("fort6", "salum"),
        ("tank3", "mersa-matruh"),
        ("recon1", "mersa-matruh"),
        ("air3", "el-alamein"),
        ("air3 tank3", "mersa-matruh"),
    ],
)
def test_a_retreat_is_as_long_as_the_slowest_speed_hidden_blocks_included(
    survivors, expected_destination
):
    game = build_lost_battle(
        ALLIED, survivors, location="bardia", via="tobruk", enemy_locations="el-adem"
    )
    assert game.retreat_options == {expected_destination}


def test_a_retreat_stops_at_the_base():
    game = build_lost_battle(AXIS, "air3", location="agedabia", via="benghazi")
    assert game.retreat_options == {"el-agheila"}


def test_short_retreat_error_lists_legal_destinations():
    game = build_lost_battle(AXIS, "tank3", location="bir-hacheim", via="ft-maddalone")
    assert capture_user_error(game.retreat_to, "mechili").endswith(
        "it can end in Agedabia or Gazala."
    )


def test_retreating_blocks_go_together_and_are_disorganized():
    game = build_lost_battle(AXIS, "tank3 inf2", location="derna", via="gazala")
    game.retreat_to("benghazi")
    assert game.format_stacks(AXIS) == {"benghazi": "inf2~ tank3~"}
    assert game.pending_decision == (ALLIED, "turn")


def test_a_retreat_passes_through_friends():
    game = build_position(
        axis={"derna": "inf1 tank3", "benghazi": "inf2"}, allied={"gazala": "inf9"}
    )
    game.end_turn()
    game.attack_location("gazala", "derna")
    game.defend_and_fight("inf1")
    game.lose_block("inf1")
    assert game.retreat_options == {"agedabia"}


def test_retreat_from_a_road_uses_a_closer_track_or_the_road_to_base():
    assert build_lost_battle(AXIS, "inf2", location="gazala", via="tobruk").retreat_options == {
        "mechili",
        "derna",
    }


def test_retreat_never_enters_the_attackers_empty_via():
    assert build_lost_battle(AXIS, "inf2", location="gazala", via="mechili").retreat_options == {
        "derna"
    }


def test_forced_step_goes_to_the_neighbour_nearest_base():
    game = build_lost_battle(
        AXIS, "inf2", location="gazala", via="mechili", enemy_locations="derna"
    )
    assert game.retreat_options == {"el-adem"}


def test_a_forced_step_prefers_the_road_when_the_links_are_equal():
    game = build_lost_battle(
        AXIS, "inf2", location="el-adem", via="mechili", enemy_locations="gazala bir-hacheim"
    )
    assert game.retreat_options == {"tobruk"}


def test_a_dead_end_is_avoided_while_a_longer_way_exists():
    def get_destinations(survivor):
        return build_lost_battle(
            AXIS, survivor, location="gazala", via="tobruk", enemy_locations="benghazi"
        ).retreat_options

    assert "derna" in get_destinations("inf2")
    assert get_destinations("tank3") == {"agedabia"}


def test_retreat_never_revisits_a_location():
    game = build_lost_battle(
        AXIS, "air3", location="salum", via="ft-maddalone", enemy_locations="bardia el-alamein"
    )
    assert game.retreat_options == {"mersa-matruh"}


def test_the_allies_may_stop_short_in_tobruk():
    game = build_lost_battle(ALLIED, "air3", location="gazala", via="derna")
    assert {"tobruk", "mersa-matruh"} <= game.retreat_options


def test_the_allies_may_turn_back_to_tobruk_within_the_retreats_length():
    assert (
        "tobruk"
        in build_lost_battle(ALLIED, "tank3", location="salum", via="ft-maddalone").retreat_options
    )
    assert (
        "tobruk"
        not in build_lost_battle(
            ALLIED, "inf2", location="salum", via="ft-maddalone"
        ).retreat_options
    )


def test_retreat_to_tobruk_requires_an_open_path():
    game = build_lost_battle(ALLIED, "tank3", location="salum", via="bardia")
    assert game.retreat_options == {"el-alamein"}


def test_the_axis_cannot_stop_short_in_tobruk():
    assert (
        "tobruk"
        not in build_lost_battle(AXIS, "tank3", location="bardia", via="salum").retreat_options
    )


def test_with_no_open_step_all_are_eliminated_panzers_whole():
    game = build_lost_battle(
        AXIS, "panzer5 air3", location="derna", via="gazala", enemy_locations="benghazi"
    )
    assert game.format_stacks(AXIS) == {}
    assert game.get_last_event(Eliminated).cause == "trapped"
    assert game.pending_decision == (ALLIED, "turn")


def test_the_enemys_empty_base_is_closed_to_a_retreat():
    game = build_lost_battle(
        AXIS, "air3", location="salum", via="ft-maddalone", enemy_locations="bardia"
    )
    assert game.retreat_options == {"el-alamein"}


def test_no_retreat_is_awaited_when_no_block_is_left():
    assert build_lost_battle(AXIS, "", location="derna", via="gazala").pending_decision == (
        ALLIED,
        "turn",
    )
