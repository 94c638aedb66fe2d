import pytest

from engine.core.errors import UserError
from engine.games.desert_war import events as e
from engine.games.desert_war.game import DESERT_WAR
from engine.games.desert_war.orders import EndTurn
from engine.games.desert_war.scenario import format_turn_date
from tests.support.desert_war.positions import (
    AGHEILA,
    ALEXANDRIA,
    ALLIED,
    AXIS,
    OFF_MAP,
    PACK,
    DesertWarDriver,
    FixedDie,
    build_position,
)


def test_the_axis_moves_first_from_the_packs_set_up():
    public_state = DESERT_WAR.start_game(
        DESERT_WAR.create_initial_state(PACK, frozenset()), FixedDie(1)
    ).state
    assert DESERT_WAR.get_pending_decisions(public_state) == ((0, "turn"),)
    assert DesertWarDriver(public_state).describe_stack(302) == "Staff Panzer Dump 1"
    assert public_state.new_arrivals == ()


def test_each_side_plays_in_turn():
    game, turn_sequence = build_position(), []
    for _ in range(4):
        turn_sequence.append((game.public_state.turn, game.public_state.active_side))
        game.end_turn()
    assert turn_sequence == [(1, AXIS), (1, ALLIED), (2, AXIS), (2, ALLIED)]


def test_turn_dates_are_half_months_from_april_1941():
    assert [format_turn_date(turn) for turn in (1, 2, 3, 18, 19, 38)] == [
        *("early April 1941", "late April 1941", "early May 1941"),
        *("late December 1941", "early January 1942", "late October 1942"),
    ]


@pytest.mark.parametrize(("options", "turn_count"), [((), 38), (("short",), 18)])
def test_campaign_has_38_turns_and_short_scenario_has_18(options, turn_count):
    game = build_position(options=options)
    game.end_turn(times=2 * turn_count - 1)
    assert game.public_state.outcome is None
    game.end_turn()
    assert game.public_state.end_reason == "front"


def test_supply_arrives_and_then_reinforcements_before_the_side_moves():
    game = build_position(axis={OFF_MAP: "3-3-10@2 dump"}, active_side=ALLIED)
    game.end_turn()
    assert list(map(type, game.events[1:])) == [
        *(e.TurnBegan, e.ConvoySailed, e.Arrived, e.Arrived, e.Asked)
    ]
    assert game.describe_stack(AGHEILA) == "1-1-1 dump 3-3-10"


def test_reinforcement_does_not_arrive_before_its_turn():
    game = build_position(allied={OFF_MAP: "4-4-7@2"})
    game.end_turn()
    assert game.describe_stack(ALEXANDRIA) == "1-1-1"
    game.end_turn(times=2)
    assert game.describe_stack(ALEXANDRIA) == "1-1-1 4-4-7"


def test_full_base_delays_formations_but_not_headquarters():
    game = build_position(allied={ALEXANDRIA: "1-1-1 2-2-2", OFF_MAP: "3-3-3@1 4-4-4@1 hq@1"})
    game.end_turn()
    assert game.describe_stack(ALEXANDRIA) == "1-1-1 2-2-2 3-3-3 hq"
    game.move_units(ALEXANDRIA, 2902)
    game.end_turn(times=2)
    assert game.describe_stack(ALEXANDRIA) == "4-4-4"


def test_formation_limit_delays_reinforcement():
    full_stacks = dict.fromkeys([2802, 2803, 2804], "1-1-6 1-1-6 1-1-6")
    game = build_position(allied={**full_stacks, 2805: "1-1-6", OFF_MAP: "3-3-3@1 4-4-4@1"})
    game.end_turn()
    assert game.describe_stack(ALEXANDRIA) == "1-1-1 3-3-3"


def test_an_enemy_dump_cannot_block_a_base():
    game = build_position({ALEXANDRIA: "dump"}, {ALEXANDRIA: "", 2802: "1-1-6", OFF_MAP: "4-4-7@1"})
    game.public_state = game.public_state._replace(
        control={**game.public_state.control, ALEXANDRIA: ALLIED}
    )
    game.end_turn()
    assert game.describe_stack(ALEXANDRIA) == "4-4-7"


@pytest.mark.parametrize(
    ("turn", "sinking_rolls"),
    [(2, [1, 2]), (6, [1, 2]), (7, [1, 2, 3]), (16, [1, 2, 3]), (17, [1]), (38, [1])],
)
def test_axis_convoy_sinking_rolls_depend_on_turn(turn, sinking_rolls):
    def is_sunk(die):
        game = build_position(axis={OFF_MAP: "dump"}, turn=turn - 1, active_side=ALLIED)
        game.end_turn(die=die)
        return "dump" not in game.describe_stack(AGHEILA)

    assert list(filter(is_sunk, range(1, 7))) == sinking_rolls


def test_allied_dumps_arrive_one_a_turn_with_no_die():
    game = build_position(allied={OFF_MAP: "dump dump"})
    game.end_turn(die=None)
    assert game.describe_stack(ALEXANDRIA) == "1-1-1 dump"


def test_no_convoy_sails_while_every_dump_is_on_the_map():
    game = build_position(axis={505: "dump"}, active_side=ALLIED)
    game.end_turn(die=None)
    assert game.describe_stack(AGHEILA) == "1-1-1"


def test_previous_turn_log_keeps_moves_and_battles():
    game = build_position({706: "1-1-6"}, {1006: "7-7-7"})
    game.move_units(706, 906)
    game.attack_hex(1006, 906, die=1)
    game.end_turn()
    [move], [battle] = (
        game.public_state.previous_turn_log.moves,
        game.public_state.previous_turn_log.battles,
    )
    assert (move.origin, move.to, battle.at) == (706, 906, 1006)
    assert not game.public_state.turn_log.moves


def test_out_of_turn_error_names_pending_decision():
    with pytest.raises(UserError, match="Wait for your opponent to move, attack or end the turn"):
        DESERT_WAR.execute_order(build_position().public_state, 1, EndTurn(), FixedDie(None))
