import tomllib

import pytest

from assets import ASSETS_DIRECTORY
from engine.games.desert_war.ai.battle_orders import choose_battle_order
from engine.games.desert_war.ai.levels import LEVELS, choose_orders
from engine.games.desert_war.events import Asked, DecisionType
from engine.games.desert_war.game import DESERT_WAR
from engine.games.desert_war.orders import Attack, EndTurn
from engine.games.desert_war.rules import supply
from tests.support.desert_war import positions
from tests.support.desert_war.positions import (
    AGHEILA,
    ALAMEIN,
    ALEXANDRIA,
    ALLIED,
    AXIS,
    OFF_MAP,
    TOBRUCH,
)

parametrize_levels = pytest.mark.parametrize("level", LEVELS)


def build_position_with_dumps(axis, allied=(), **options):
    """Build a position with an off-map dump for each side, since every pack has at least one."""
    off_map_dump = {OFF_MAP: "dump"}
    return positions.build_position(off_map_dump | axis, off_map_dump | dict(allied), **options)


def apply_computer_moves(game, level="colonel"):
    """Apply the computer's moves, and return the order that would commit them."""
    *moves, final_order = choose_orders(game.view, level, "seed", effort=4)
    for move in moves:
        game.submit_order(move)
    return final_order


@parametrize_levels
def test_computer_captures_undefended_base(level):
    game = build_position_with_dumps(
        {AGHEILA: "1-1-1", 2602: "2-2-12"}, {2006: "9-9-1"}, empty_bases=True
    )
    game.submit_order(apply_computer_moves(game, level))
    assert (game.public_state.outcome.winner, game.public_state.end_reason) == (AXIS.seat, "base")


@parametrize_levels
def test_computer_blocks_enemy_move_into_its_base(level):
    game = build_position_with_dumps(
        {1802: "2-2-12"}, {2705: "3-4-6 3-4-6"}, active_side=ALLIED, empty_bases=True
    )
    assert ALEXANDRIA in game.list_destinations(1802)
    apply_computer_moves(game, level)
    assert ALEXANDRIA not in game.list_destinations(1802)


def test_computer_screens_base_threatened_by_attack():
    """Uses the standard map, on which two formations can block the approach to Alexandria."""
    pack = DESERT_WAR.parse_pack(
        tomllib.loads((ASSETS_DIRECTORY / "packs" / "desert-war.toml").read_text())
    )
    public_state = DESERT_WAR.create_initial_state(pack, frozenset())
    base, matruh = public_state.scenario.bases[ALLIED], 5712
    panzers = dict.fromkeys(("axis-5pz", "axis-8pz"), matruh)
    guards = dict.fromkeys(("allied-pol", "allied-22gds", "allied-18aus"), base)
    pending = Asked(ALLIED, DecisionType.TURN)
    game = positions.DesertWarDriver(
        public_state._replace(
            positions=panzers | guards,
            turn=9,
            active_side=ALLIED,
            pending_decision=pending,
            pending_arrivals=(),
        )
    )
    approaches = {base, *pack.terrain.list_land_neighbours(base)}
    assert approaches & set(game.list_destinations(matruh))
    apply_computer_moves(game)
    assert not approaches & set(game.list_destinations(matruh))


@parametrize_levels
def test_computer_attacks_at_high_odds(level):
    game = build_position_with_dumps({802: "7-7-10 7-7-10"}, {1102: "2-2-6"})
    order = apply_computer_moves(game, level)
    assert isinstance(order, Attack)
    game.submit_order(order, die=1)
    assert game.public_state.attacks[0].odds.attack >= 3


@parametrize_levels
def test_computer_does_not_attack_at_low_odds(level):
    assert (
        apply_computer_moves(
            build_position_with_dumps({1002: "3-3-6"}, {1102: "4-5-6 4-5-6"}), level
        )
        == EndTurn()
    )


@parametrize_levels
def test_computer_keeps_advancing_formation_supplied(level):
    game = build_position_with_dumps({402: "7-7-10 dump"}, unlimited_supply=False)
    [panzers] = game.get_formation_ids(402)
    apply_computer_moves(game, level)
    assert game.public_state.positions[panzers] > 402
    assert not supply.list_unsupplied(game.public_state, AXIS)


@parametrize_levels
def test_computer_resupplies_formation_before_elimination(level):
    game = build_position_with_dumps({1205: "3-3-1", 302: "dump"}, unlimited_supply=False)
    game.public_state = game.public_state._replace(
        unsupplied_last_turn=game.get_formation_ids(1205)
    )
    assert supply.list_supply_eliminations(game.public_state, AXIS)
    apply_computer_moves(game, level)
    assert not supply.list_supply_eliminations(game.public_state, AXIS)


@parametrize_levels
def test_computer_garrisons_threatened_fortress(level):
    game = build_position_with_dumps(
        {702: "7-7-10"}, {1702: "3-5-6", ALEXANDRIA: "4-4-1"}, active_side=ALLIED
    )
    apply_computer_moves(game, level)
    assert game.describe_stack(TOBRUCH) == "3-5-6"


@parametrize_levels
def test_computer_recaptures_decisive_line_on_last_turn(level):
    game = build_position_with_dumps(
        {}, {2802: "3-4-6"}, active_side=ALLIED, turn=38, axis_controlled=[ALAMEIN]
    )
    game.submit_order(apply_computer_moves(game, level))
    assert game.public_state.outcome.winner == ALLIED.seat


def test_computer_keeps_base_capacity_for_reinforcements():
    game = build_position_with_dumps(
        {AGHEILA: "2-3-4 2-3-4 2-3-4", OFF_MAP: "7-7-10@2 dump"}, {1402: "9-9-1 9-9-1"}
    )
    apply_computer_moves(game)
    game.end_turn(times=2)
    assert "7-7-10" in game.describe_stack(AGHEILA)


def test_computer_loses_cheapest_formation_in_exchange():
    game = build_position_with_dumps({1002: "7-7-10 2-2-12"}, {1102: "2-2-6"})
    game.attack_hex(1102, 1002, die=2)
    game.submit_order(apply_computer_moves(game))
    assert game.describe_stack(1002) == "7-7-10"


def test_computer_advances_into_vacated_fortress():
    game = build_position_with_dumps({1302: "7-7-10"}, {TOBRUCH: "1-1-6"})
    game.attack_hex(TOBRUCH, 1302, die=1)
    game.submit_order(apply_computer_moves(game))
    assert game.public_state.control[TOBRUCH] is AXIS


@parametrize_levels
def test_the_same_seed_gives_the_same_orders(level):
    view = build_position_with_dumps(
        {802: "7-7-10 3-3-6 dump hq"}, {1102: "2-4-6", 1702: "4-4-7"}, unlimited_supply=False
    ).view
    assert choose_orders(view, level, "seed") == choose_orders(view, level, "seed")


@pytest.mark.parametrize(
    ("stacks", "is_spent"), [({906: "7-1-6", 806: "dump"}, True), ({906: "7-1-6 dump"}, False)]
)
def test_computer_spends_a_redundant_dump_only_if_it_is_alone_in_its_hex(stacks, is_spent):
    game = positions.build_position(stacks, {1006: "1-1-6"})
    order = choose_battle_order(game.public_state)
    assert (order.at, order.dump is not None) == (1006, is_spent)
