from collections import Counter

import pytest

from engine.core.errors import UserError
from engine.games.desert_war import events as e
from engine.games.desert_war.game import DESERT_WAR
from engine.games.desert_war.orders import Attack
from engine.games.desert_war.rules import attacks
from engine.games.desert_war.rules.odds import ODDS_COLUMNS, compute_odds
from tests.support.desert_war.positions import (
    AGHEILA,
    ALEXANDRIA,
    ALLIED,
    CITADEL,
    PACK,
    TOBRUCH,
    build_position,
)


def build_adjacent_pair(attack, defence):
    return build_position({906: f"{attack}-1-6 dump"}, {1006: f"1-{defence}-6 dump"})


@pytest.mark.parametrize("column", ODDS_COLUMNS, ids=str)
def test_result_and_preview_match_combat_table(column):
    results = []
    for die in range(1, 7):
        game = build_adjacent_pair(*column)
        game.attack_hex(1006, 906, die=die)
        results.append(game.filter_events(e.Fought)[0].result)
    assert (
        tuple(results)
        == PACK.combat[str(column)]
        == game.public_state.scenario.combat_table[column]
    )
    assert build_adjacent_pair(*column).preview_attack(1006, 906).result_counts == Counter(results)


def test_attack_and_defence_factors_are_totalled_and_nothing_in_supply_is_halved():
    game = build_position({906: "7-1-10 2-1-4", 1005: "4-1-6"}, {1006: "9-3-6 9-1-6 dump"})
    attack_preview = game.preview_attack(1006, 906, 1005)
    assert (
        attack_preview.attack,
        attack_preview.defence,
        str(attack_preview.odds),
        attack_preview.halved_ids,
    ) == (13, 4, "3-1", ())


@pytest.mark.parametrize(
    ("attack", "defence", "odds"),
    [
        (11, 4, "2-1"),
        (12, 4, "3-1"),
        (7, 4, "1-1"),
        (4, 5, "1-2"),
        (2, 5, "1-3"),
        (3.5, 0.5, "7-1"),
    ],
)
def test_odds_round_in_defenders_favour(attack, defence, odds):
    assert str(compute_odds(attack, defence)) == odds


def test_a_fortress_doubles_the_defence():
    attack_preview = build_position({1303: "7-7-10"}, {TOBRUCH: "2-3-6"}).preview_attack(
        TOBRUCH, 1303
    )
    assert (attack_preview.defence, attack_preview.doubling) == (6, "fortress")


@pytest.mark.parametrize(("origin", "hex_id"), [(1803, 1804), (1804, 1803), (2003, 2004)])
def test_escarpment_doubles_defence_uphill_downhill_and_at_pass(origin, hex_id):
    attack_preview = build_position({origin: "7-7-10"}, {hex_id: "2-3-6 dump"}).preview_attack(
        hex_id, origin
    )
    assert (attack_preview.defence, attack_preview.doubling) == (6, "escarpment")


def test_one_attacker_not_across_escarpment_cancels_doubling():
    game = build_position({1803: "7-7-10", 1805: "1-1-6"}, {1804: "2-3-6 dump"})
    assert game.preview_attack(1804, 1803, 1805).defence == 3


def test_a_fortress_and_an_escarpment_do_not_stack():
    assert (
        build_position({2203: "7-7-10"}, {CITADEL: "2-3-6 dump"})
        .preview_attack(CITADEL, 2203)
        .defence
        == 6
    )


def test_worse_than_one_to_seven_is_defeat_without_a_die():
    game = build_adjacent_pair(2, 15)
    assert game.preview_attack(1006, 906).column is None
    game.attack_hex(1006, 906, die=None)
    assert (game.describe_stack(906), game.describe_stack(1006)) == ("dump", "1-15-6 dump")


def test_an_automatic_defeat_is_not_counted_as_an_attack():
    game = build_position({906: "1-1-6", 1004: "9-9-10"}, {1006: "8-8-6"})
    game.attack_hex(1006, 906)
    game.move_units(1004, 1005)
    game.attack_hex(1006, 1005, die=1)
    assert game.describe_stack(1006) == ""


def test_seven_to_one_takes_the_hex_without_a_die_for_a_dump():
    game = build_adjacent_pair(7, 1)
    game.attack_hex(1006, 906, dump=906, die=None)
    with pytest.raises(UserError, match="at least one formation"):
        game.advance_from()
    game.advance_from(906)
    assert (game.describe_stack(906), game.describe_stack(1006)) == ("", "7-1-6")


def test_a_spent_dump_can_be_shipped_again():
    game = build_adjacent_pair(7, 1)
    game.attack_hex(1006, 906, dump=906)
    game.advance_from(906)
    game.end_turn(times=2)
    assert game.describe_stack(AGHEILA) == "1-1-1 dump"


def test_dump_cannot_be_spent_at_six_to_one():
    with pytest.raises(UserError, match=r"and this is 6-1. Attack with the die"):
        build_adjacent_pair(6, 1).attack_hex(1006, 906, dump=906)


@pytest.mark.parametrize(("attack", "is_overwhelming"), [(4, True), (3, False)])
def test_dump_can_be_spent_at_five_to_one_against_surrounded_hex(attack, is_overwhelming):
    game = build_position({1005: f"{attack}-1-6 dump", 1007: "1-1-6"}, {1006: "1-1-6 dump"})
    attack_preview = game.preview_attack(1006, 1005, 1007)
    assert attack_preview.is_surrounded
    assert bool(attack_preview.spendable_dumps) is is_overwhelming


def test_one_open_neighbour_means_that_a_hex_is_not_surrounded():
    game = build_position({1005: "4-1-6 dump", 907: "1-1-6"}, {1006: "1-1-6 dump"})
    attack_preview = game.preview_attack(1006, 1005, 907)
    assert (
        str(attack_preview.odds),
        attack_preview.is_surrounded,
        attack_preview.spendable_dumps,
    ) == ("5-1", False, ())


def test_sea_hexes_count_towards_surrounding():
    assert build_position({903: "1-1-6"}, {902: "1-1-6"}).preview_attack(902, 903).is_surrounded


def test_the_dump_must_be_within_five_hexes_of_the_hex_attacked():
    game = build_position({906: "7-1-6", 506: "dump", 406: "dump"}, {1006: "1-1-6"})
    assert game.preview_attack(1006, 906).spendable_dumps == game.get_unit_ids(506)
    with pytest.raises(UserError, match="cannot be spent here"):
        game.attack_hex(1006, 906, dump=406)


def test_seven_to_one_with_no_dump_spent_is_rolled_at_six_to_one():
    game = build_adjacent_pair(9, 1)
    game.attack_hex(1006, 906, die=2)
    assert game.filter_events(e.Fought)[0].result == "DB"
    assert "dump" in game.describe_stack(906)


def test_attacking_is_optional():
    game = build_adjacent_pair(1, 1)
    game.end_turn()
    assert game.public_state.active_side is ALLIED


def test_a_formation_attacks_once_a_turn():
    game = build_position({906: "4-4-7", 904: "4-4-7"}, {1006: "1-1-6", 905: "1-1-6"})
    game.attack_hex(1006, 906, die=1)
    game.advance_from()
    assert attacks.find_attack_targets(game.public_state) == {905: game.get_unit_ids(904)}
    with pytest.raises(UserError, match=r"already attacked this turn. 0905 can be attacked by"):
        game.attack_hex(905, 906)


def test_a_hex_is_attacked_once_a_turn():
    game = build_position({906: "1-1-6", 1005: "7-7-10"}, {1006: "4-4-7"})
    game.attack_hex(1006, 906, die=6)
    with pytest.raises(UserError, match="attacked once this turn"):
        game.attack_hex(1006, 1005)


@pytest.mark.parametrize(
    ("hex_id", "origin", "spec", "expected_error"),
    [
        (1006, 706, "2-3-4", "not next to that hex"),
        (1006, 906, "hq", "does not fight"),
        (905, 906, "4-4-7", "no enemy formation at 0905. You can attack 1006"),
        (ALEXANDRIA, 906, "4-4-7", "No formation that can still attack is next to Alexandria"),
    ],
)
def test_illegal_attack_error_states_reason(hex_id, origin, spec, expected_error):
    game = build_position({906: "4-4-7 hq", 706: "2-3-4"}, {1006: "1-1-6", 905: "dump"})
    with pytest.raises(UserError, match=expected_error):
        game.submit_order(Attack(hex_id, game.get_unit_ids(origin, spec)))


def test_each_battle_uses_next_random_counter():
    class RecordingRandomSource:
        def draw_index(self, stream, counter, option_count):
            draws.append((stream, counter))
            return 5

    draws, game = [], build_position({906: "1-1-6", 1005: "1-1-6"}, {907: "2-2-6", 1004: "2-2-6"})
    for hex_id, origin in ((907, 906), (1004, 1005)):
        order = Attack(hex_id, game.get_unit_ids(origin))
        game.public_state = DESERT_WAR.execute_order(
            game.public_state, 0, order, RecordingRandomSource()
        ).state
    assert draws == [("axis/battle", 0), ("axis/battle", 1)]
