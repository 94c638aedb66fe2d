import pytest

from engine.games.rommels_war.events import Eliminated
from engine.games.rommels_war.rules.supply import get_land_line, list_unsupplied_locations
from tests.support.rommels_war.positions import ALLIED, AXIS, build_position, capture_user_error

TOBRUK_NEIGHBOURS = {"gazala": "inf2", "el-adem": "inf2", "bardia": "inf2"}


def build_siege(garrison, card=0, **relief):
    """Return the Allied turn, with the Axis in all three locations adjacent to Tobruk."""
    return build_position(
        axis=TOBRUK_NEIGHBOURS, allied={"tobruk": garrison, **relief}, side=ALLIED, card=card
    )


def test_a_supply_line_may_run_over_tracks():
    game = build_position(axis={"tobruk": "inf3"}, allied={"derna": "inf2"})
    game.end_turn()
    assert game.format_stacks(AXIS) == {"tobruk": "inf3"}


def test_cut_off_block_error_explains_how_to_restore_supply():
    game = build_position(axis={"derna": "inf3"}, allied={"agedabia": "inf2"})
    assert capture_user_error(game.move_blocks, "inf3", "gazala") == (
        "Derna is cut off, so blocks there cannot move. "
        "Open a line to El Agheila with another group first."
    )


def test_a_block_cut_off_during_its_turn_may_still_move():
    game = build_position(
        axis={"salum": "tank5", "el-alamein": "inf3", "el-adem": "inf2", "bir-hacheim": "inf2"},
        allied={"ft-maddalone": "inf2 inf2"},
    )
    game.attack_location("salum", "ft-maddalone")
    game.defend_and_fight()
    game.lose_block("inf2")
    game.retreat_to("mersa-matruh")
    assert "el-alamein" not in get_land_line(game.public_state, AXIS)
    assert "mersa-matruh" in game.get_routes("inf3")


def test_an_unresolved_battle_opens_no_supply_line():
    game = build_position(
        axis={"el-agheila": "tank5", "derna": "inf3"}, allied={"agedabia": "inf2"}
    )
    game.enter_battle("el-agheila", "agedabia")
    assert "cut off" in capture_user_error(game.move_blocks, "inf3", "gazala")


def test_attackers_are_unsupplied_only_if_no_line_reaches_their_battle():
    game = build_position(
        axis={"el-agheila": "air3 tank5"}, allied={"agedabia": "inf2", "benghazi": "inf3"}
    )
    game.move_blocks("tank5", "agedabia", via="el-agheila")
    game.move_blocks("air3", "benghazi", via="el-agheila")
    assert list_unsupplied_locations(game.public_state, AXIS) == ["benghazi"]


def test_the_end_phase_checks_only_the_moving_side():
    game = build_position(axis={"el-alamein": "inf3"}, allied={"derna": "inf2"})
    game.end_turn()
    assert game.format_stacks(ALLIED) == {"derna": "inf2"}
    game.end_turn()
    assert game.format_stacks(ALLIED) == {}


def test_an_unsupplied_panzer_is_lost_whole():
    game = build_position(axis={"derna": "panzer5 fort2^"}, allied={"agedabia": "inf2"})
    game.end_turn()
    assert game.format_stacks(AXIS) == {}
    assert game.get_last_event(Eliminated).cause == "supply"


def test_a_block_that_flies_out_of_supply_is_lost():
    game = build_position(
        axis={"el-agheila": "air3", "benghazi": "inf3"}, allied={"agedabia": "inf2"}
    )
    game.move_blocks("air3", "benghazi")
    game.end_turn()
    assert game.format_stacks(AXIS) == {}


def test_an_empty_tobruk_supplies_its_neighbours_and_no_further():
    port_neighbours = {"gazala": "inf2", "el-adem": "inf3", "bardia": "inf4"}
    game = build_position(
        axis={"el-alamein": "inf2"}, allied={**port_neighbours, "derna": "tank3"}, side=ALLIED
    )
    game.end_turn()
    assert game.format_stacks(ALLIED) == port_neighbours


def test_axis_held_tobruk_provides_no_supply():
    game = build_position(
        axis={"el-alamein": "inf2", "tobruk": "inf3"}, allied={"gazala": "inf2"}, side=ALLIED
    )
    assert "cut off" in capture_user_error(game.enter_battle, "gazala", "tobruk")
    game.end_turn()
    assert game.format_stacks(ALLIED) == {}


def test_the_axis_has_no_port_supply():
    game = build_position(axis={"tobruk": "inf3", "gazala": "inf4"}, allied={"agedabia": "inf2"})
    assert "cut off" in capture_user_error(game.move_blocks, "inf3", "bardia")
    game.end_turn()
    assert game.format_stacks(AXIS) == {}


@pytest.mark.parametrize("block", ["tank3", "air3"])
def test_port_supply_allows_one_step_into_or_out_of_tobruk(block):
    game = build_position(
        axis={"el-alamein": "inf2", "derna": "inf2"},
        allied={"gazala": block, "tobruk": block},
        side=ALLIED,
    )
    assert game.get_routes(block) == {"tobruk": ()}
    assert game.get_routes(f"{block}#2") == {"gazala": (), "el-adem": (), "bardia": ()}
    assert "only step into Tobruk" in capture_user_error(
        game.move_blocks, block, "derna", via="gazala"
    )
    assert "one link out of Tobruk" in capture_user_error(game.move_blocks, f"{block}#2", "salum")


def test_four_blocks_may_leave_isolated_tobruk_if_they_do_not_attack():
    game = build_position(axis={"el-alamein": "inf2"}, allied={"tobruk": "inf2 " * 4}, side=ALLIED)
    game.move_blocks("inf2 inf2#2 inf2#3 inf2#4", "gazala")
    assert list(game.format_stacks(ALLIED)) == ["gazala"]


def test_isolated_tobruk_may_ship():
    game = build_siege("inf3")
    game.ship_block("inf3")
    assert game.format_stacks(ALLIED) == {"alexandria": "inf3"}


def test_a_fort_counts_towards_a_sorties_two_ground_blocks_but_aircraft_do_not():
    game = build_siege("inf3 inf4 fort6 air2 air3")
    message = capture_user_error(game.move_blocks, "inf3 inf4 fort6", "bardia", via="tobruk")
    assert "at most 2 ground blocks" in message
    game.move_blocks("inf3 fort6 air2 air3", "bardia", via="tobruk")
    assert game.public_state.unresolved_battles == ["bardia"]


@pytest.mark.parametrize(("first", "second"), [("inf3", "inf4"), ("air2", "air3")])
def test_a_sortie_takes_one_group_of_each_kind(first, second):
    game = build_siege(f"{first} {second}")
    game.move_blocks(first, "bardia", via="tobruk")
    message = capture_user_error(game.move_blocks, second, "bardia", via="tobruk")
    assert "only one ground group and one air mission" in message


@pytest.mark.parametrize(("first", "second"), [("inf3", "air3"), ("air3", "inf3")])
def test_a_sortie_is_one_battle_entered_in_either_order(first, second):
    game = build_siege("inf3 air3")
    game.move_blocks(first, "bardia", via="tobruk")
    assert "only one sortie a turn" in capture_user_error(
        game.move_blocks, second, "gazala", via="tobruk"
    )
    game.move_blocks(second, "bardia", via="tobruk")
    game.declare_attack("bardia", "inf3 air3")
    assert game.pending_decision == (AXIS, "defend")


def test_a_full_sortie_takes_no_third_group():
    game = build_siege("inf3 inf4 air3", card=1)
    game.move_blocks("inf3", "bardia", via="tobruk")
    game.move_blocks("air3", "bardia", via="tobruk")
    assert "only one ground group" in capture_user_error(game.enter_battle, "tobruk", "bardia")


def test_non_attacking_move_from_tobruk_is_not_a_sortie():
    game = build_position(
        axis={"el-alamein": "inf2", "bardia": "inf2"}, allied={"tobruk": "inf3 inf4"}, side=ALLIED
    )
    game.move_blocks("inf3", "gazala")
    game.enter_battle("tobruk", "bardia")
    assert game.public_state.unresolved_battles == ["bardia"]


def test_a_resolved_sortie_is_over_until_the_next_turn():
    game = build_siege("air3 inf3")
    game.move_blocks("air3", "bardia", via="tobruk")
    game.declare_attack("bardia")
    game.answer_interception(accept=False)
    assert "only one sortie a turn" in capture_user_error(
        game.move_blocks, "inf3", "bardia", via="tobruk"
    )
    game.end_turn()
    game.end_turn()
    assert "bardia" in game.get_routes("inf3")


def test_a_relieved_tobruk_moves_and_attacks_freely():
    game = build_siege("inf2 inf3 inf4", salum="tank4")
    game.attack_location("salum", "bardia")
    game.defend_and_fight()
    game.lose_block("inf2#3")
    assert "alexandria" in game.get_routes("inf2")
    game.move_blocks("inf2 inf3 inf4", "gazala", via="tobruk")
    assert game.public_state.unresolved_battles == ["gazala"]


@pytest.mark.parametrize(
    ("aircraft", "troops"), [("tobruk", "salum"), ("salum", "tobruk")], ids=["out", "in"]
)
def test_aircraft_cannot_support_troops_across_the_perimeter(aircraft, troops):
    game = build_position(
        axis=TOBRUK_NEIGHBOURS, allied={aircraft: "air3", troops: "inf3"}, side=ALLIED
    )
    game.enter_battle(aircraft, "bardia")
    game.enter_battle(troops, "bardia")
    message = capture_user_error(game.declare_attack, "bardia", "inf3 air3")
    assert "isolated Tobruk's perimeter" in message
    assert message.endswith("You can reveal Infantry 3.")


@pytest.mark.parametrize(("aircraft", "other"), [("tobruk", "salum"), ("salum", "tobruk")])
def test_hidden_troops_from_same_side_of_perimeter_allow_air_support(aircraft, other):
    game = build_position(
        axis=TOBRUK_NEIGHBOURS, allied={aircraft: "air3 inf2", other: "inf3"}, side=ALLIED, card=1
    )
    game.move_blocks("air3", "bardia", via=aircraft)
    game.enter_battle(other, "bardia")
    game.enter_battle(aircraft, "bardia")
    game.declare_attack("bardia", "inf3 air3")
    assert game.pending_decision == (AXIS, "defend")


def test_fort_from_tobruk_does_not_allow_air_support():
    game = build_siege("air3 fort6", card=1, salum="inf3")
    game.enter_battle("salum", "bardia")
    game.move_blocks("fort6", "bardia", via="tobruk")
    game.move_blocks("air3", "bardia", via="tobruk")
    assert "perimeter" in capture_user_error(game.declare_attack, "bardia", "inf3 air3")


def test_the_perimeter_does_not_limit_a_reconnaissance():
    game = build_siege("air3", salum="air2")
    game.enter_battle("tobruk", "bardia")
    game.enter_battle("salum", "bardia")
    game.declare_attack("bardia", "air2 air3")
    assert game.pending_decision == (AXIS, "intercept")
