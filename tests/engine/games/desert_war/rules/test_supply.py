import pytest

from engine.games.desert_war.rules import supply
from tests.support.desert_war.positions import AXIS, TOBRUCH, build_position


def build_supply_position(axis=(), allied=()):
    return build_position(axis, allied, unlimited_supply=False)


def test_axis_supply_range_is_three_hexes():
    game = build_supply_position(axis={606: "dump", 906: "2-3-4", 1006: "2-3-4"})
    assert game.is_supplied(906)
    assert not game.is_supplied(1006)


def test_allied_supply_range_is_four_hexes():
    game = build_supply_position(allied={606: "dump", 1006: "2-3-4", 1106: "2-3-4"})
    assert game.is_supplied(1006)
    assert not game.is_supplied(1106)


def test_an_enemy_dump_supplies_nothing():
    assert not build_supply_position({906: "2-3-4"}, {806: "dump"}).is_supplied(906)


def test_base_is_supply_source():
    game = build_supply_position(axis={402: "2-3-4", 502: "2-3-4"})
    assert game.is_supplied(402)
    assert not game.is_supplied(502)


def test_supplied_headquarters_relay_supply_in_chain():
    game = build_supply_position(
        axis={606: "dump", 906: "hq", 1206: "hq", 1506: "2-3-4", 1606: "2-3-4"}
    )
    assert game.is_supplied(1506)
    assert not game.is_supplied(1606)


def test_unsupplied_headquarters_does_not_relay_supply():
    assert not build_supply_position(axis={606: "dump", 1006: "2-3-4 hq"}).is_supplied(1006)


def test_formation_does_not_relay_supply():
    assert not build_supply_position(axis={606: "dump", 906: "2-3-4", 1006: "2-3-4"}).is_supplied(
        1006
    )


@pytest.mark.parametrize("enemy", [906, 1006], ids=["formation", "zone"])
def test_an_enemy_formation_or_its_zone_cuts_the_path(enemy):
    axis = {904: "dump", 907: "2-3-4"}
    assert build_supply_position(axis).is_supplied(907)
    assert not build_supply_position(axis, {enemy: "1-1-6"}).is_supplied(907)


def test_friendly_formation_does_not_negate_enemy_zone():
    assert not build_supply_position(
        {904: "dump", 906: "2-3-4", 907: "2-3-4"}, {1006: "1-1-6"}
    ).is_supplied(907)


def test_enemy_headquarters_and_dumps_do_not_block_supply():
    assert build_supply_position({904: "dump", 907: "2-3-4"}, {906: "hq dump"}).is_supplied(907)


def test_the_ends_of_the_path_may_be_in_enemy_zones():
    assert build_supply_position(
        {904: "dump", 907: "2-3-4"}, {903: "1-1-6", 908: "1-1-6"}
    ).is_supplied(907)


def test_supply_crosses_an_escarpment_but_not_the_depression():
    assert build_supply_position(axis={1803: "dump", 1806: "2-3-4"}).is_supplied(1806)
    assert not build_supply_position(allied={2410: "dump", 2810: "2-3-4"}).is_supplied(2810)


def test_besieged_garrison_is_supplied_by_dump_in_its_hex():
    game = build_supply_position({1303: "2-3-4 dump", 1503: "2-3-4"}, {TOBRUCH: "3-5-6 dump"})
    game.end_turn(times=6)
    assert game.describe_stack(TOBRUCH) == "3-5-6 dump"


def test_garrison_without_dump_is_eliminated():
    game = build_supply_position(allied={TOBRUCH: "3-5-6"})
    game.end_turn(times=4)
    assert game.describe_stack(TOBRUCH) == ""


def test_unsupplied_factors_are_halved_without_rounding():
    attack_preview = build_supply_position({906: "7-7-10"}, {1006: "1-1-6"}).preview_attack(
        1006, 906
    )
    assert (attack_preview.attack, attack_preview.defence, len(attack_preview.halved_ids)) == (
        3.5,
        0.5,
        2,
    )


def test_supply_is_evaluated_at_time_of_attack():
    game = build_supply_position({906: "7-7-10", 306: "dump"}, {1006: "1-1-6"})
    game.move_units(306, 806)
    assert game.preview_attack(1006, 906).attack == 7


def test_second_consecutive_unsupplied_turn_eliminates_formation():
    game = build_supply_position(axis={906: "2-3-4 hq"})
    assert supply.list_supply_eliminations(game.public_state, AXIS) == ()
    game.end_turn(times=2)
    assert (
        supply.list_supply_eliminations(game.public_state, AXIS)
        == game.get_formation_ids(906)
        != ()
    )
    game.end_turn()
    assert game.describe_stack(906) == "hq"


def test_supplied_turn_resets_unsupplied_count():
    game = build_supply_position(axis={906: "2-3-4", 306: "dump"})
    game.end_turn(times=2)
    game.move_units(306, 806)
    game.end_turn(times=2)
    game.move_units(806, 306)
    game.end_turn(times=2)
    assert game.describe_stack(906) == "2-3-4"


@pytest.mark.parametrize("specs", ["4-4-7", "hq", "dump", "4-4-7 hq", "4-4-7 hq dump"])
def test_supply_prediction_matches_supply_after_move(specs):
    game = build_supply_position(
        {505: "4-4-7 hq dump", 805: "hq", 1105: "2-3-4", 208: "2-3-4"}, {707: "1-1-6"}
    )
    public_state, group = game.public_state, game.get_unit_ids(505, specs)
    predict_unsupplied = supply.build_supply_predictor(public_state, group)
    for hex_id in game.list_destinations(505, specs):
        next_state = public_state._replace(
            positions={**public_state.positions, **dict.fromkeys(group, hex_id)}
        )
        assert predict_unsupplied(hex_id) == supply.list_unsupplied(next_state, AXIS), hex_id
