import pytest

from engine.core.errors import UserError
from engine.games.desert_war import events as e
from engine.games.desert_war.game import DESERT_WAR
from engine.games.desert_war.orders import Attack
from engine.games.desert_war.rules import battle_resolution
from engine.hexgrid.coordinates import compute_distance
from tests.support.desert_war.positions import ALLIED, AXIS, TOBRUCH, build_position

DE, EX, DB, AB, AE = 1, 2, 3, 4, 6
"""The rolls that give each result at 1-1 and 2-1."""


def build_battle(die, axis="4-4-7", allied="4-4-7", extra_axis=(), extra_allied=()):
    game = build_position({906: axis, **dict(extra_axis)}, {1006: allied, **dict(extra_allied)})
    game.attack_hex(1006, 906, die=die)
    return game


def get_pending_decision(game):
    return game.public_state.pending_decision.side, game.public_state.pending_decision.question


def test_turn_continues_after_attacker_is_eliminated():
    game = build_battle(AE)
    assert (game.describe_stack(906), game.describe_stack(1006), get_pending_decision(game)) == (
        "",
        "4-4-7",
        (AXIS, "turn"),
    )
    assert not DESERT_WAR.is_in_exchange(game.public_state)


def test_advance_overruns_headquarters_and_dumps():
    game = build_battle(DE, allied="4-4-7 hq dump")
    assert game.describe_stack(1006) == "hq dump"
    game.advance_from(906)
    assert (game.describe_stack(906), game.describe_stack(1006), get_pending_decision(game)) == (
        "",
        "4-4-7",
        (AXIS, "turn"),
    )


def test_winner_may_decline_advance():
    game = build_battle(DE)
    game.advance_from()
    assert (game.describe_stack(906), game.describe_stack(1006)) == ("4-4-7", "")


def test_only_attackers_advance_and_no_more_than_three():
    game = build_position({906: "1-1-6 1-1-6", 1005: "1-1-6 1-1-6", 907: "2-3-4"}, {1006: "4-4-7"})
    game.attack_hex(1006, 906, 1005, die=DE)
    with pytest.raises(UserError, match="A hex holds 3"):
        game.advance_from(906, 1005)
    with pytest.raises(UserError, match="can advance"):
        game.advance_from(907)


def test_other_orders_are_rejected_until_battle_is_resolved():
    game = build_battle(DE)
    assert DESERT_WAR.is_in_exchange(game.public_state)
    with pytest.raises(UserError, match="First choose who advances"):
        game.end_turn()


def test_defender_retreats_two_hexes_with_its_dump():
    game = build_battle(DB, allied="4-4-7 dump")
    assert get_pending_decision(game) == (ALLIED, "retreat")
    assert {
        compute_distance(1006, hex_id)
        for hex_id in battle_resolution.list_retreat_options(game.public_state)
    } == {2}
    with pytest.raises(UserError, match=r"goes two hexes.* Choose 0908"):
        game.retreat_to(1106)
    game.retreat_to(1206)
    assert (game.describe_stack(1206), get_pending_decision(game)) == (
        "4-4-7 dump",
        (AXIS, "advance"),
    )


def test_a_retreat_neither_crosses_nor_ends_in_an_enemy_zone():
    game = build_battle(DB, extra_axis={1205: "1-1-6"})
    assert battle_resolution.list_retreat_options(game.public_state) == [908, 1008, 1108, 1207]


def test_a_formation_with_only_enemy_zones_open_is_eliminated():
    game = build_battle(
        DB, allied="4-4-7 dump", extra_axis={1107: "1-1-6"}, extra_allied={1106: "1-1-6"}
    )
    [elimination] = game.filter_events(e.Eliminated)
    assert (elimination.cause, game.describe_stack(1006), get_pending_decision(game)) == (
        "trapped",
        "dump",
        (AXIS, "advance"),
    )


def test_a_retreat_may_cross_an_escarpment():
    game = build_position({1805: "4-4-7 dump"}, {1804: "4-4-7 dump"})
    game.attack_hex(1804, 1805, die=DB)
    game.retreat_to(1802)
    assert game.describe_stack(1802) == "4-4-7 dump"


def test_formations_over_stacking_limit_retreat_to_another_hex():
    game = build_battle(DB, allied="1-1-6 3-3-6", extra_allied={1206: "2-2-2 2-2-2"})
    game.retreat_to(1206)
    assert 1206 not in battle_resolution.list_retreat_options(game.public_state)
    game.retreat_to(1207)
    assert (game.get_unit_ids(1206, "3-3-6") != (), game.describe_stack(1207)) == (True, "1-1-6")


def test_attackers_retreat_one_origin_hex_at_a_time():
    game = build_position({906: "2-2-6 dump", 1005: "2-2-6"}, {1006: "4-4-7 dump"})
    game.attack_hex(1006, 906, 1005, die=AB)
    game.retreat_to(706)
    game.retreat_to(1003)
    assert (game.describe_stack(706), game.describe_stack(1003), get_pending_decision(game)) == (
        "2-2-6 dump",
        "2-2-6",
        (AXIS, "turn"),
    )


def test_dump_stays_with_formation_that_did_not_attack():
    game = build_position({906: "4-4-7 2-3-4 dump"}, {1006: "4-4-7"})
    game.submit_order(Attack(1006, game.get_unit_ids(906, "4-4-7")), die=AB)
    game.retreat_to(706)
    assert game.describe_stack(906) == "2-3-4 dump"


def test_an_even_exchange_destroys_both():
    game = build_battle(EX)
    assert (game.describe_stack(906), game.describe_stack(1006), get_pending_decision(game)) == (
        "",
        "",
        (AXIS, "turn"),
    )


def test_exchange_requires_minimal_sufficient_loss_from_stronger_side():
    game = build_battle(EX, axis="5-5-7 3-3-6 2-2-6")
    assert (game.describe_stack(1006), get_pending_decision(game)) == ("", (AXIS, "lose"))
    with pytest.raises(UserError, match="costs 4 or more in factors, and that is too few"):
        game.lose_units(906, "3-3-6")
    with pytest.raises(UserError, match=r"more formations than it takes. Losing 5-5-7 would do"):
        game.lose_units(906, "5-5-7 2-2-6")
    game.lose_units(906, "3-3-6 2-2-6")
    assert (game.describe_stack(906), get_pending_decision(game)) == ("5-5-7", (AXIS, "advance"))


def test_exchange_uses_modified_factors():
    game = build_position({1303: "4-4-7"}, {TOBRUCH: "1-2-6 1-1-6"})
    game.attack_hex(TOBRUCH, 1303, die=EX)
    assert (game.describe_stack(1303), get_pending_decision(game)) == ("", (ALLIED, "lose"))
    game.lose_units(TOBRUCH, "1-2-6")
    assert (game.describe_stack(TOBRUCH), get_pending_decision(game)) == ("1-1-6", (AXIS, "turn"))
