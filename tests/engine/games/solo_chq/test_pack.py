import tomllib

import pytest
from pydantic import ValidationError

from assets import ASSETS_DIRECTORY
from engine.core.validation import format_validation_errors
from engine.games.solo_chq.game import SOLO_CHQ
from tests.support.solo_chq.positions import PACK, PACK_TOML


def parse_edited_pack(old, new):
    assert old in PACK_TOML
    return SOLO_CHQ.parse_pack(tomllib.loads(PACK_TOML.replace(old, new, 1)))


def test_standard_pack_matches_the_rulebook_charts():
    source = (ASSETS_DIRECTORY / "packs" / "solo-chq.toml").read_text("utf-8")
    odds = SOLO_CHQ.parse_pack(tomllib.loads(source)).odds
    assert (odds.steady.medium, odds.steady.long) == (
        PACK.odds.steady.medium,
        PACK.odds.steady.long,
    )
    assert odds.disrupted.medium == PACK.odds.disrupted.medium


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"move-and-fire"', '" Move and Fire"'),
        ('"move-and-fire"', '"move & fire"'),
        ('"Panzer III"', '" Panzer  III "'),
    ],
)
def test_pack_ignores_case_and_extra_whitespace(old, new):
    assert parse_edited_pack(old, new) == PACK


@pytest.mark.parametrize(
    ("old", "new", "expected_prefix"),
    [
        ("units = 9", "units = 0", "commonwealth.units: "),
        ("command_dice = 4", "command_dice = true", "commonwealth.command_dice: "),
        ("use_wild_die = 4", "use_wild_die = 7", "odds.use_wild_die: "),
        ("[odds]", "[odds]\nrally = 1", "odds.rally: there is no such field"),
        ('"Frozen"', '"?"', "name: give a name"),
        ('["Flak 88"]', "[]", "germans.groups[5].units: "),
        ('"Mortars"', '" "', "germans.groups[4].units[2]: give a name"),
        ('{ name = "Guns", units = ["Flak 88"] },', "", "germans.groups: give 5 command groups"),
        ('["fire", ', "[", "odds.steady.medium: give six actions"),
        ('["fire", ', '["charge", ', "odds.steady.medium[1]: "),
        ('["fire", ', '["rally", ', "odds.steady.medium: rally cannot be ordered here; use fire,"),
        ('["move", ', '["disengage", ', "odds.steady.advance: disengage cannot be ordered"),
        ('"rally", "move"', '"disengage", "move"', "odds.disrupted.advance: disengage cannot be"),
        ('["move", ', '["fire", ', "odds.steady.advance: fire cannot be ordered here"),
    ],
)
def test_validation_error_names_its_field(old, new, expected_prefix):
    with pytest.raises(ValidationError) as error:
        parse_edited_pack(old, new)
    [line] = format_validation_errors(error.value)
    assert line.startswith(expected_prefix)
