import pytest

from engine.core.game import DRAW, format_rules_option
from engine.games.desert_war import events as e
from engine.games.desert_war.game import DESERT_WAR
from tests.support.desert_war.positions import (
    AGHEILA,
    ALAMEIN,
    ALEXANDRIA,
    ALLIED,
    AXIS,
    BENGASI,
    MATRUH,
    OFF_MAP,
    TOBRUCH,
    build_position,
)


def get_end_summary(game):
    return *game.public_state.outcome[:2], game.public_state.end_reason


def test_advancing_into_alexandria_ends_game_immediately():
    game = build_position(axis={2902: "4-4-7"}, allied={1006: "4-4-7"})
    game.attack_hex(ALEXANDRIA, 2902, die=1)
    game.advance_from(2902)
    assert get_end_summary(game) == (0, "decisive", "base")


def test_moving_into_alexandria_wins_on_commit_regardless_of_supply():
    game = build_position(
        {2502: "4-4-7"}, {2505: "4-4-7"}, empty_bases=True, unlimited_supply=False
    )
    game.end_turn(times=2)
    game.move_units(2502, ALEXANDRIA)
    assert game.public_state.outcome is None
    game.end_turn()
    assert get_end_summary(game) == (0, "decisive", "base")


def test_attack_is_skipped_after_base_is_captured():
    game = build_position({2502: "4-4-7", 906: "1-1-6"}, {1006: "4-4-7"}, empty_bases=True)
    game.move_units(2502, ALEXANDRIA)
    game.attack_hex(1006, 906, die=None)
    assert list(map(type, game.events)) == [e.Ended]


def test_capturing_agheila_wins_for_allies():
    game = build_position({906: "4-4-7"}, {402: "1-1-6"}, active_side=ALLIED, empty_bases=True)
    game.move_units(402, AGHEILA)
    game.end_turn()
    assert get_end_summary(game) == (1, "decisive", "base")


@pytest.mark.parametrize(
    ("die", "winner", "level"), [(1, 0, "decisive"), (6, 1, "decisive"), (2, None, DRAW)]
)
def test_losing_every_formation_on_the_map_loses_the_campaign(die, winner, level):
    axis, allied = {906: "4-4-7 hq", OFF_MAP: "4-4-7@2"}, {1006: "4-4-7 dump"}
    game = build_position(axis, allied, empty_bases=True)
    game.attack_hex(1006, 906, die=die)
    assert get_end_summary(game) == (winner, level, "army")


def test_losing_last_formation_to_supply_ends_game():
    game = build_position(
        {906: "4-4-7"}, {ALEXANDRIA: "1-1-6 1-1-6"}, empty_bases=True, unlimited_supply=False
    )
    game.end_turn(times=3)
    assert (game.public_state.outcome, game.public_state.end_reason) == ((1, "decisive", 2), "army")


@pytest.mark.parametrize(
    ("axis_controlled", "winner", "level"),
    [
        ((TOBRUCH, MATRUH, ALAMEIN), 0, "clear"),
        ((ALAMEIN,), 0, "clear"),
        ((TOBRUCH, MATRUH), None, DRAW),
        ((BENGASI, TOBRUCH), 1, "narrow"),
        ((BENGASI,), 1, "clear"),
    ],
)
def test_furthest_axis_victory_line_determines_final_outcome(axis_controlled, winner, level):
    game = build_position({axis_controlled[-1]: "4-4-7"}, turn=38, axis_controlled=axis_controlled)
    game.end_turn(times=2)
    assert get_end_summary(game) == (winner, level, "front")


def test_short_scenario_uses_its_own_victory_lines():
    game = build_position({TOBRUCH: "4-4-7"}, turn=18, options=["short"])
    game.end_turn(times=2)
    assert get_end_summary(game) == (0, "narrow", "front")


def test_a_place_belongs_to_the_last_side_to_stop_a_formation_in_it():
    game = build_position({1802: "4-4-7"}, {2802: "4-4-7"})
    game.move_units(1802, MATRUH)
    game.end_turn(times=2)
    game.move_units(MATRUH, 1002)
    game.end_turn()
    assert (game.public_state.control[MATRUH], game.public_state.control[TOBRUCH]) == (AXIS, ALLIED)
    game.move_units(2802, MATRUH)
    assert game.public_state.control[MATRUH] is ALLIED


@pytest.mark.parametrize(
    ("axis", "expected"),
    [
        ({MATRUH: "4-4-7 dump"}, (None, DRAW)),
        ({2102: "4-4-7 dump"}, (None, DRAW)),
        ({2003: "4-4-7 dump"}, (1, "narrow")),
        ({1902: "4-4-7 dump"}, (1, "narrow")),
        ({MATRUH: "4-4-7", TOBRUCH: "4-4-7 dump"}, (1, "narrow")),
        ({MATRUH: "4-4-7"}, (1, "clear")),
        ({MATRUH: "hq dump"}, (1, "clear")),
        ({2602: "4-4-7 dump"}, (None, DRAW)),
    ],
)
def test_place_counts_only_with_supplied_formation_in_it_or_further_east(axis, expected):
    game = build_position(axis, turn=38, axis_controlled=(TOBRUCH, MATRUH), unlimited_supply=False)
    game.end_turn(times=2)
    assert get_end_summary(game) == (*expected, "front")


@pytest.mark.parametrize(
    ("options", "expected"), [((), (1, "clear")), ([format_rules_option(1)], (None, DRAW))]
)
def test_place_whose_garrison_starved_counts_only_in_rules_version_1(options, expected):
    game = build_position({MATRUH: "4-4-7"}, turn=37, unlimited_supply=False, options=options)
    game.end_turn(times=4)
    assert (game.describe_stack(MATRUH), game.public_state.control[MATRUH]) == ("", AXIS)
    assert get_end_summary(game) == (*expected, "front")


@pytest.mark.parametrize(("start", "turn"), [(1902, 38), (1502, 35)])
def test_axis_computer_returns_to_support_a_place_that_it_holds(start, turn):
    game = build_position(
        {start: "2-3-4 dump"},
        {ALEXANDRIA: "0-9-1 0-9-1 dump"},
        turn=turn,
        axis_controlled=(TOBRUCH, MATRUH, ALAMEIN),
    )
    while not game.public_state.outcome:
        for order in DESERT_WAR.choose_orders(game.view, list(DESERT_WAR.levels)[1], "seed"):
            game.submit_order(order, die=6)
        game.end_turn()
    assert get_end_summary(game) == (0, "clear", "front")
