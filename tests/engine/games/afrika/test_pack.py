"""What tuning must preserve in the standard pack, and the errors of a faulty pack."""

import tomllib

import pytest
from pydantic import ValidationError

from assets import ASSETS_DIRECTORY
from engine.core.sides import Side
from engine.core.validation import format_validation_errors
from engine.games.afrika.board import TRIPOLI
from engine.games.afrika.game import AFRIKA
from engine.games.afrika.rules import supply
from tests.support.afrika.positions import (
    PACK,
    PACK_SOURCE,
    RACE,
    STANDARD_PACK,
    ScriptedDice,
    resolve_location,
)


def start_standard_game(*options):
    state = AFRIKA.create_initial_state(STANDARD_PACK, frozenset(options))
    return AFRIKA.start_game(state, ScriptedDice()).state


def get_untunable_values(pack):
    """Return the values that are Meyer's or sourced, apart from the units' factors."""
    forces = [
        (force.base, force.shipping, force.replacements, force.supply_range, force.leaders)
        for force in pack.forces.values()
    ]
    scenarios = {key: (it.turns, it.victory) for key, it in pack.scenarios.items()}
    ports = [pack.ports[name] for name in ("Tripoli", "Benghazi", "Alexandria")]
    return forces, scenarios, ports, pack.entry, pack.axis.supply


def test_untunable_values_equal_those_that_the_rules_tests_use():
    assert get_untunable_values(STANDARD_PACK) == get_untunable_values(PACK)


def test_units_keep_their_sourced_factors():
    standard, frozen = (
        {it.id: (it.attack, it.defence, it.movement, it.kind) for it in pack.list_units()}
        for pack in (STANDARD_PACK, PACK)
    )
    assert [key for key in standard if standard[key] != frozen.get(key, standard[key])] == []


def test_ground_is_that_of_the_desert_war():
    other = tomllib.loads((ASSETS_DIRECTORY / "packs" / "desert-war.toml").read_text("utf-8"))
    assert {**tomllib.loads(PACK_SOURCE)["map"], "places": None} == {**other["map"], "places": None}


@pytest.mark.parametrize("options", [(), (RACE,)])
def test_every_unit_starts_within_reach_of_supply(options):
    state = start_standard_game(*options)
    assert [supply.compute_supply_plan(state, side).unfed_ids for side in Side] == [(), ()]


def test_first_scenario_divides_control_at_the_frontier():
    control = start_standard_game().control
    assert (control[resolve_location("Fort Capuzzo")], control[resolve_location("Sollum")]) == (
        "axis",
        "allied",
    )


def test_second_scenario_adds_a_box_and_a_reduced_brigade_to_matruh():
    state, matruh = start_standard_game(RACE), resolve_location("Matruh")
    assert state.boxes[matruh] == "allied"
    assert (state.positions["23-brigade"], state.steps["23-brigade"]) == (matruh, 1)


def test_recam_is_available_in_the_second_scenario():
    assert start_standard_game(RACE).scenario.deployments["recam"][:2] == (TRIPOLI, 12)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('"A3r1 ', '"A3x1 ', "combat[1]: write each result"),
        ('["kdg"]', '["kgd"]', "is not in allied.units"),
        ('["kdg"]', '["hussars"]', "listed twice"),
        ('at = "Gambut"', 'at = "Gambot"', "is not a place"),
        ('at = "5613"', 'at = "4110"', "4110 belongs to the other side"),
        ('at = "4111"', 'at = "4110"', "over 4 units are at 4110"),
        ("air = { 1 = 2 }", "air = { 2 = 2 }", "start at turn 1"),
        ("turns = [1, 7]", "turns = [7, 1]", "the last turn must be after the first"),
    ],
)
def test_faulty_pack_is_refused_with_its_cause(old, new, expected):
    with pytest.raises(ValidationError) as raised:
        AFRIKA.parse_pack(tomllib.loads(PACK_SOURCE.replace(old, new, 1)))
    assert expected in format_validation_errors(raised.value)[0]
