import tomllib
from functools import cache

import pytest

from assets import ASSETS_DIRECTORY
from engine.games.desert_war.ai.levels import choose_orders
from engine.games.desert_war.ai.objectives import choose_fixed_objective
from engine.games.desert_war.ai.simulation import get_state_key
from engine.games.desert_war.events import Asked, DecisionType
from engine.games.desert_war.game import DESERT_WAR
from engine.games.desert_war.orders import Attack, EndTurn
from engine.games.desert_war.rules import supply
from engine.hexgrid.terrain import GRID
from tests.support.desert_war.positions import (
    AGHEILA,
    ALAMEIN,
    ALEXANDRIA,
    ALLIED,
    AXIS,
    MATRUH,
    OFF_MAP,
    TOBRUCH,
    DesertWarDriver,
    build_position,
)

# The map is small, so only a strong garrison keeps a base out of the position under test.
AXIS_REAR = {OFF_MAP: "dump", AGHEILA: "1-99-1"}
ALLIED_REAR = {OFF_MAP: "dump", ALEXANDRIA: "1-99-1"}


@cache
def load_standard_state():
    source = (ASSETS_DIRECTORY / "packs" / "desert-war.toml").read_text("utf-8")
    pack = DESERT_WAR.parse_pack(tomllib.loads(source))
    return DESERT_WAR.create_initial_state(pack, frozenset())


def build_alamein_standoff(rear_stacks=()):
    """Return turn 12 on the standard map, with every Axis dump at the front."""
    axis = {219: "sav", 6614: "ari tre 200 dump-1 dump-2", 6715: "5pz 8pz 104 dak dump-3"}
    allied = {6815: "nz 9aus 70 dump-1", 6816: "4ind 1sa 7arm", 6817: "1tank 4arm 50"}
    allied |= {7513: "pol 18aus"}
    stacks = {AXIS: axis | dict(rear_stacks), ALLIED: allied}
    public_state = load_standard_state()
    return DesertWarDriver(
        public_state._replace(
            positions={
                f"{side}-{name}": hex_id
                for side in stacks
                for hex_id, names in stacks[side].items()
                for name in names.split()
            },
            control=public_state.control | dict.fromkeys((806, 3406, 5712), AXIS),
            turn=12,
            pending_decision=Asked(AXIS, DecisionType.TURN),
            pending_arrivals=(),
        )
    )


def apply_moves(game, level, effort=24):
    """Apply the moves of `level`, and return the order that would commit them."""
    *moves, final_order = choose_orders(game.view, level, "seed", effort)
    for move in moves:
        game.submit_order(move)
    return final_order


@pytest.mark.parametrize("enemy_stack", ["1-1-6", "9-9-6 9-9-6 9-9-6"])
@pytest.mark.parametrize(
    ("side", "options", "expected"),
    [(AXIS, (), ALAMEIN), (ALLIED, (), MATRUH), (AXIS, ("short",), TOBRUCH)],
)
def test_objective_does_not_depend_on_relative_strength(side, options, expected, enemy_stack):
    stacks = {side: "4-4-6", side.enemy: enemy_stack}
    game = build_position(
        {802: stacks[AXIS]}, {2602: stacks[ALLIED]}, active_side=side, options=options
    )
    assert choose_fixed_objective(game.public_state) == expected


@pytest.mark.parametrize(("level", "keeps_ground"), [("colonel", False), ("general", True)])
def test_weaker_army_keeps_its_ground_before_a_static_enemy(level, keeps_ground):
    game = build_alamein_standoff()
    for _ in range(2):
        assert apply_moves(game, level) == EndTurn()
        game.end_turn(times=2)
        assert (game.public_state.positions["axis-5pz"] > 6400) is keeps_ground


@pytest.mark.parametrize(("level", "is_brought_up"), [("colonel", False), ("general", True)])
def test_dump_returns_for_a_rear_formation(level, is_brought_up):
    game = build_alamein_standoff({518: "bol 115", 3406: "bre"})
    for _ in range(4):
        apply_moves(game, level, effort=1)
        game.end_turn(times=2)
    assert (game.public_state.positions["axis-115"] > 2500) is is_brought_up
    assert "axis-115" not in supply.list_unsupplied(game.public_state, AXIS)


@pytest.mark.parametrize(("level", "is_attackable"), [("colonel", True), ("general", False)])
def test_deciding_line_is_sealed_on_the_last_turn(level, is_attackable):
    game = build_position(
        AXIS_REAR | {1802: "1-2-6 1-2-6 1-2-6", 1702: "1-2-6 1-2-6 1-2-6", 1602: "1-2-6"},
        ALLIED_REAR | {ALAMEIN: "9-9-6 9-9-6 9-9-6"},
        axis_controlled=[MATRUH],
        turn=38,
    )
    game.submit_order(apply_moves(game, level))
    attack_region = GRID.compute_zone(GRID.to_region(game.list_destinations(ALAMEIN)))
    assert bool(attack_region & GRID.to_mask(MATRUH)) is is_attackable


@pytest.mark.parametrize(
    ("level", "attackers", "is_attack"),
    [("colonel", "3-9-6", True), ("general", "3-9-6", False), ("general", "18-9-6", True)],
)
def test_draw_is_risked_only_for_a_likely_win(level, attackers, is_attack):
    game = build_position(
        AXIS_REAR | {2402: attackers},
        ALLIED_REAR | {ALAMEIN: "1-6-1"},
        axis_controlled=[MATRUH],
        turn=36,
    )
    assert isinstance(apply_moves(game, level), Attack) is is_attack


def test_state_key_distinguishes_exchanges_that_leave_the_same_positions():
    states = []
    for defender in ("1-2-6", "1-3-6"):
        game = build_position({1002: "5-5-6 2-2-6 2-2-6"}, {1102: defender})
        game.attack_hex(1102, 1002, die=2)
        states.append(game.public_state)
    assert states[0].positions == states[1].positions
    assert get_state_key(states[0]) != get_state_key(states[1])
