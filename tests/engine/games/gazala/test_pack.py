import re
import tomllib

import pytest
from pydantic import ValidationError

from assets import ASSETS_DIRECTORY
from engine.core.validation import format_validation_errors
from engine.games.gazala.game import GAZALA
from engine.games.gazala.rules.movement import is_forward
from tests.support.gazala.positions import PACK, PACK_TOML

STANDARD_PACK = GAZALA.parse_pack(
    tomllib.loads((ASSETS_DIRECTORY / "packs" / "gazala.toml").read_text("utf-8"))
)


def parse_edited_pack(old, new):
    assert old in PACK_TOML
    return GAZALA.parse_pack(tomllib.loads(PACK_TOML.replace(old, new, 1)))


def test_standard_pack_matches_rulebook_values():
    def get_rulebook_values(pack):
        starts = {zone.key: zone.starts for zone in pack.map.zones if zone.starts}
        return pack.points_limit, pack.dates, pack.attrition, pack.missions.chart, starts

    assert get_rulebook_values(STANDARD_PACK) == get_rulebook_values(PACK)
    assert STANDARD_PACK.turn_count == 12
    assert (STANDARD_PACK.dates[0], STANDARD_PACK.dates[-1]) == ("27–29 June", "20–21 July")


def test_the_standard_map_has_towns_and_boxes_and_a_way_forward_from_each():
    zone_map = STANDARD_PACK.map
    assert {"town", "box"} <= {zone.kind for zone in zone_map.zones}
    zones_without_exit = [
        start
        for start, exits in zone_map.exits.items()
        if not any(is_forward(zone_map, start, destination) for destination in exits)
    ]
    assert zones_without_exit == ["hex-a"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('["Gazala", "Acroma"]', '[" GAZALA ", "acroma"]'),
        ('kind = "box"', 'kind = "Box"'),
        ('starts = ["Italian"]', 'starts = ["italian "]'),
        ('track = ["support"', 'track = ["Support"'),
    ],
)
def test_pack_parsing_ignores_case_and_whitespace(old, new):
    assert parse_edited_pack(old, new).model_dump() == PACK.model_dump()


@pytest.mark.parametrize(
    ("old", "new", "expected_message"),
    [
        ("points_limit = 2500", "points_limit = 0", "points_limit: Input should be greater"),
        ("points_limit", "point_limit", "point_limit: there is no such field"),
        ('"Frozen"', '" "', "name: give the pack a name"),
        ('"Indian"', '"british"', "allied: give each nationality once"),
        ('track = ["support"', 'track = ["tanks"', "attrition.track[1]: Input should be"),
        (
            '    ["Envelopment", "Breakthrough"],\n',
            "",
            "missions.chart: Tuple should have at least",
        ),
        ('defensive = ["Hold', 'defensive = ["Keep', "missions: defensive: “Keep the Line” is not"),
        ("[6, 1]", "[6, -1]", "scores.wins[1][2]: Input should be greater"),
        ("lat = 32.19", "lat = 132.19", "map.zones[1].lat: Input should be less"),
        ('"Ain el Gazala"', '"Segnali"', "map: zones[4]: another zone is already called"),
        ('kind = "fortress"', 'kind = "town"', "map: zones: exactly one must have"),
        (', starts = ["Italian"]', "", "map: zones[1].starts: name the nationalities"),
        ('starts = ["Italian"]', 'starts = ["Greek"]', "map.zones[1].starts: “greek” is not in"),
        ('starts = ["German", "Italian"]', 'starts = ["German"]', "map.zones: one entry must"),
        ('["Gazala", "Acroma"]', '["Gazala", "Cairo"]', "map: routes[2].ends: no zone has"),
        ('["Gazala", "Acroma"]', '["Gazala", "Hex 1"]', "map: routes[2].ends: name two zones"),
        ('["Gambut", "Hex A"]', '["Gambut", "Retma"]', "map: routes: none leads from"),
        ("minefields = 2", "minefields = 4", "map.routes[8].minefields: Input should be less"),
    ],
)
def test_validation_error_names_its_field(old, new, expected_message):
    with pytest.raises(ValidationError) as error:
        parse_edited_pack(old, new)
    assert any(
        line.startswith(expected_message) for line in format_validation_errors(error.value)
    ), format_validation_errors(error.value)


def test_every_test_that_the_rules_page_names_exists():
    test_directory = ASSETS_DIRECTORY.parent / "tests" / "engine" / "games" / "gazala"
    test_source = "".join(path.read_text("utf-8") for path in test_directory.rglob("test_*.py"))
    documented_tests = re.findall(
        r"`(test_\w+)`",
        (ASSETS_DIRECTORY.parent / "docs/players/gazala-rules.md").read_text("utf-8"),
    )
    assert documented_tests
    assert [name for name in documented_tests if f"def {name}(" not in test_source] == []
