"""The victory levels and the game's length."""

import pytest

from engine.core.sides import Side
from engine.games.afrika import events as e
from engine.games.afrika import orders as o
from engine.games.afrika.game import AFRIKA
from engine.games.afrika.rules import (
    victory,
)
from tests.support.afrika.positions import (
    PACK,
    RACE,
    build_position,
    get_scenario,
    resolve_location,
    start_scenario,
)


def get_title(scenario, axis_places):
    """Return the result if the Axis controls `axis_places` and the British everything else."""
    game = build_position(options=[scenario])
    held = set(map(resolve_location, axis_places.split(", ") if axis_places else []))
    control = {at: Side.AXIS if at in held else Side.ALLIED for at in game.state.control}
    result = victory.compute_result(game.update_state(control=control).state)
    return result.title, *result.outcome[:2]


@pytest.mark.parametrize(
    ("axis_places", "expected"),
    [
        ("", ("Smashing British Victory", 1, "smashing")),
        ("Agheila", ("British Major Victory", 1, "major")),
        ("Agheila, Benghazi", ("British Symbolic Victory", 1, "marginal")),
        ("Agheila, Benghazi, Tobruk", ("Italian Symbolic Victory", 0, "marginal")),
        ("Benghazi, Tobruk, Bardia", ("Italian Major Victory", 0, "major")),
        ("Benghazi, Tobruk, Bardia, Matruh", ("Glorious Italian Victory", 0, "smashing")),
    ],
)
def test_levels_of_the_first_scenario(axis_places, expected):
    assert get_title("oconnors-offensive", axis_places) == expected


@pytest.mark.parametrize(
    ("axis_places", "expected"),
    [
        ("Agheila", ("Smashing British Victory", 1, "smashing")),
        ("Benghazi", ("British Major Victory", 1, "major")),
        ("Benghazi, Bardia", ("British Marginal Victory", 1, "marginal")),
        ("Benghazi, Bardia, Sidi Barrani", ("Axis Marginal Victory", 0, "marginal")),
        ("Benghazi, Tobruk, Bardia, Sidi Barrani", ("Axis Major Victory", 0, "major")),
        ("Benghazi, Tobruk, Bardia, Matruh", ("Glorious Axis Victory", 0, "smashing")),
    ],
)
def test_levels_of_the_second_scenario(axis_places, expected):
    assert get_title(RACE, axis_places) == expected


@pytest.mark.parametrize(
    ("occupant", "expected"), [("", "draw"), ("kdg!", "draw"), ("kdg", "marginal")]
)
def test_place_in_an_enemy_zone_counts_only_with_a_supplied_occupant(occupant, expected):
    game = build_position({"Bardia": "", 4610: "flak"}, {"Sidi Barrani": occupant}, options=[RACE])
    assert victory.compute_result(game.state).outcome.level == expected


def test_first_scenario_is_drawn_if_neither_side_has_two_places():
    game = build_position({}, {"Bardia": "", 3407: "kdg"})
    assert victory.compute_result(game.state).outcome[:2] == (None, "draw")


def test_results_of_swapped_sides_compare_by_level_alone():
    assert AFRIKA.victory_levels == ("marginal", "major", "smashing")
    assert victory.compute_result(start_scenario().state).outcome == (0, "major", 0)


def play_to_last_turn(scenario, length):
    """Return a game in the last player turn that is certain to be played."""
    options = (scenario, length)
    return build_position(options=options, side="allied", turn=get_scenario(*options).min_last_turn)


SCENARIOS = pytest.mark.parametrize(("scenario", "last"), [("oconnors-offensive", 7), (RACE, 13)])


@SCENARIOS
@pytest.mark.parametrize(
    ("length", "offset"), [("standard-length", 0), ("one-turn-fewer", -1), ("one-turn-more", 1)]
)
def test_fixed_lengths(scenario, last, length, offset):
    game = play_to_last_turn(scenario, length).pass_turns(1)
    assert (game.decision, game.state.turn) == (None, last + offset)


def test_scenarios_last_seven_and_six_turns():
    assert [AFRIKA.count_turns(PACK, frozenset(it)) for it in ([], [RACE])] == [7, 6]
    assert [start_scenario(*it).state.turn for it in ([], [RACE])] == [1, 8]


@SCENARIOS
@pytest.mark.parametrize(("dice", "offset"), [([3], -1), ([4, 1], 0), ([6, 4], 1)])
def test_die_ends_the_game_on_three_or_less_and_at_most_a_turn_late(scenario, last, dice, offset):
    game = (
        play_to_last_turn(scenario, "length-by-die")
        .execute_orders(dice=dice)
        .pass_turns(3 + 2 * offset)
    )
    assert (game.decision, game.state.turn) == (None, last + offset)
    assert [it.die for it in game.list_events(e.LengthRolled)] == dice


@SCENARIOS
@pytest.mark.parametrize(
    ("answers", "offset"),
    [
        ([("axis", False), ("allied", False)], -1),
        ([("axis", True), ("allied", False)], 0),
        ([("axis", False), ("allied", True), ("axis", False)], 0),
        ([("axis", True), ("allied", True)], 1),
    ],
)
def test_either_player_extends_first_and_then_only_the_other(scenario, last, answers, offset):
    game = play_to_last_turn(scenario, "length-by-extension").pass_turns(1)
    for side, is_accepted in answers:
        assert game.decision == (side, "extend")
        game.execute_orders(o.Extend(is_accepted)).pass_turns(2 * is_accepted)
    assert (game.decision, game.state.turn) == (None, last + offset)
