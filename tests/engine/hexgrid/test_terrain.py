import pickle
import tomllib

import pytest
from pydantic import ValidationError

from assets import ASSETS_DIRECTORY
from engine.core.text import resolve_unique_name
from engine.core.validation import format_validation_errors
from engine.games.desert_war.grid import get_movement_grid
from engine.hexgrid.pathfinding import MovementGrid
from engine.hexgrid.terrain import GRID, MapConfig

MAP_DATA = tomllib.loads((ASSETS_DIRECTORY / "packs" / "desert-war.toml").read_text())["map"]
TERRAIN = MapConfig(**MAP_DATA).terrain


def get_place_hex(name):
    return int(resolve_unique_name(name, TERRAIN.place_names, "place"))


def test_fortresses_resolve_by_alias():
    assert TERRAIN.fortresses == {get_place_hex("benghazi"), get_place_hex("TOBRUK")}


def test_all_the_land_can_be_reached_from_agheila():
    start = get_place_hex("Agheila")
    assert (
        get_movement_grid(TERRAIN).compute_reach(start, 99) | GRID.to_mask(start)
        == TERRAIN.land_region
    )


def test_two_stacks_block_movement_past_alamein():
    line = GRID.to_region([get_place_hex("Alamein"), get_place_hex("Alamein") + 2])
    assert get_movement_grid(TERRAIN).compute_reach(get_place_hex("Fuka"), 99) & GRID.to_mask(
        get_place_hex("Alexandria")
    )
    assert not get_movement_grid(TERRAIN).compute_reach(
        get_place_hex("Fuka"), 99, line, GRID.compute_zone(line)
    ) & GRID.to_mask(get_place_hex("Alexandria"))


def test_passes_are_the_only_ways_through_an_escarpment_without_stopping():
    for above, below in TERRAIN.escarpments:
        assert (below, above) not in TERRAIN.escarpments
    assert TERRAIN.passes[get_place_hex("Capuzzo"), get_place_hex("Sollum")] == "Sollum Pass"
    stops = TERRAIN.escarpments - TERRAIN.passes.keys()
    without_bonus = MovementGrid(GRID, TERRAIN.land_region, get_movement_grid(TERRAIN).roads, stops)
    assert without_bonus.compute_reach(get_place_hex("Halfaya"), 2) & GRID.to_mask(4511)
    assert not without_bonus.compute_reach(4513, 2) & GRID.to_mask(4511)


def test_a_map_unpickles_as_the_same_object():
    assert pickle.loads(pickle.dumps(TERRAIN)) is MapConfig(**MAP_DATA).terrain


@pytest.mark.parametrize(
    ("overrides", "expected_error"),
    [
        ({"rows": ["..", "."]}, "rows: row 2"),
        ({"rows": [".x"]}, "rows: row 1: use only"),
        ({"roads": {"Coast": "0219 0518"}}, "roads.Coast: 0219 is not next to 0518"),
        ({"tracks": {"Wet": "0101 0102"}}, "tracks.Wet: 0101 is not land"),
        ({"places": [{"name": "X", "at": "12"}]}, "places[1].at: “12” is not a hex"),
        (
            {"places": [{"name": "X", "at": hex_number} for hex_number in ("0219", "0518")]},
            "places: two are called",
        ),
        ({"escarpments": {"Ridge": "2010-E"}}, "escarpments.Ridge[1]: write a hex and its sides"),
        ({"passes": {"Flat": "2010 2011"}}, "passes.Flat: a pass joins"),
    ],
)
def test_validation_error_names_field(overrides, expected_error):
    with pytest.raises(ValidationError) as error_info:
        MapConfig(**MAP_DATA | overrides)
    assert format_validation_errors(error_info.value)[0].startswith(expected_error)
