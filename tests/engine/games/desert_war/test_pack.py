import tomllib

import pytest
from pydantic import ValidationError

from assets import ASSETS_DIRECTORY
from engine.core.validation import format_validation_errors
from engine.games.desert_war.game import DESERT_WAR
from tests.support.desert_war.positions import PACK, PACK_SOURCE


def parse_edited_pack(old, new):
    assert old in PACK_SOURCE
    return DESERT_WAR.parse_pack(tomllib.loads(PACK_SOURCE.replace(old, new, 1)))


def test_standard_pack_matches_rulebook_constants():
    pack = DESERT_WAR.parse_pack(
        tomllib.loads((ASSETS_DIRECTORY / "packs" / "desert-war.toml").read_text())
    )

    def get_fixed_values(scenario):
        get_name = scenario.terrain.get_hex_name
        lines = [(get_name(line.hex_id), line.outcome) for line in scenario.victory_lines]
        bases = list(map(get_name, scenario.bases.values()))
        return scenario.turn_count, scenario.supply_range, scenario.convoys, bases, lines

    assert get_fixed_values(pack.build_scenario(frozenset())) == get_fixed_values(
        PACK.build_scenario(frozenset())
    )
    assert pack.short.turns == 18


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('at = "Tobruch" }', 'at = " tobruk " }'),
        ('at = "Tobruch" }', 'at = "1402" }'),
        ('kind = "armour"', 'kind = "Armour"'),
        ('"narrow-allied"', '"Narrow Allied"'),
        ('"DE DB DE DE DE DE"', '" de db  de de de de"'),
    ],
)
def test_pack_values_ignore_case_whitespace_and_aliases(old, new):
    assert parse_edited_pack(old, new).build_scenario(frozenset()) == PACK.build_scenario(
        frozenset()
    )


@pytest.mark.parametrize(
    ("old", "new", "expected_error"),
    [
        ("supply_range = 3", "supply_range = 0", "axis.supply_range: Input should be greater"),
        ('"Frozen"', '" "', "name: give the pack a name"),
        ("dump_move", "dump_moves", "axis.dump_moves: there is no such field"),
        ('base = "Agheila"', 'base = "Tripoli"', "axis.base: “Tripoli” is not a place"),
        ('base = "Agheila"', 'base = "Alexandria"', "allied: both sides have a base or a counter"),
        ('at = "0303"', 'at = "0301"', "axis.units[3]: “0301” is not a place or a land hex"),
        ('at = "0303"', 'at = "1002"', "allied: both sides have a base or a counter at 1002"),
        ('at = "0303"', 'at = "0303", turn = 2', "axis.units[3]: give either at"),
        ('["0302"]', '["0302", "0302", "0302"]', "axis: dumps: most_dumps allows only 2"),
        ('["0302"]', '["Rome"]', "axis.dumps[1]: “Rome” is not a place"),
        ("[7, 7, 10]", "[7, 0, 10]", "axis.units[2]: factors: a formation has"),
        ("[0, 0, 12]", "[1, 1, 12]", "axis.units[1]: factors: a headquarters has"),
        ('kind = "armour"', 'kind = "dump"', "axis.units[2].kind: dumps are not listed here"),
        ('"Panz"', '"Panzers"', "axis.units[2].label: String should have at most 5"),
        ('"Panz"', '"arie"', "axis: units[2]: another counter is also called arie"),
        ('"Panz"', '"D1"', "axis: units[2]: another counter is also called d1"),
        ('"Panzer"', '"@everyone"', "axis.units[2].name: use letters, digits"),
        ("turn = 1, sunk", "turn = 2, sunk", "convoys: start at turn 1"),
        ("1-7 =", "1-8 =", "combat: there is no column for 1-7"),
        ("1-7 =", '7-1 = "DE DE DE DE DE DE"\n1-7 =', "combat: “7 1” is not a column"),
        ('"DE DB DE DE DE DE"', '"DE DB"', "combat.6-1: give six results"),
        ('"DE DB DE DE DE DE"', '"DE DB DE DE DE XX"', "combat.6-1[6]: Input should be 'AE'"),
        ("turns = 38", "turns = 39", "campaign.turns: Input should be less than or equal to 38"),
        ('"Bengasi", result', '"Gazala", result', "short.lines[3].at: “Gazala” is not a place"),
    ],
)
def test_validation_error_names_field(old, new, expected_error):
    with pytest.raises(ValidationError) as error_info:
        parse_edited_pack(old, new)
    assert any(
        line.startswith(expected_error) for line in format_validation_errors(error_info.value)
    ), format_validation_errors(error_info.value)


@pytest.mark.parametrize(
    ("hexes", "expected_error"),
    [
        (["0505"] * 4, "axis.units: over 3 formations are at 0505"),
        ([f"{column:02}08" for column in range(1, 14)], "axis.units: set up 1 to 12 formations"),
    ],
)
def test_set_up_over_stacking_or_formation_limit_is_rejected(hexes, expected_error):
    data = tomllib.loads(PACK_SOURCE)
    panzer = data["axis"]["units"][1]
    data["axis"]["units"] = [
        panzer | {"name": f"P{index}", "label": f"P{index}", "at": hex_id}
        for index, hex_id in enumerate(hexes)
    ]
    with pytest.raises(ValidationError, match=expected_error):
        DESERT_WAR.parse_pack(data)
