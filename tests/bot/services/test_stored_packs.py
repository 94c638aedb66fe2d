"""Stored packs bypass validation, and oversized input gets an error message."""

import json

import pytest
from typer.testing import CliRunner

from assets import ASSETS_DIRECTORY
from bot.cli import app
from bot.presentation.games.catalogue_factory import create_catalogue
from bot.presentation.games.registry import GAMES
from bot.presentation.games.rommels_war import pack_checks
from bot.services.catalogue import Catalogue, PackError, get_initial_state, parse_pack
from bot.services.matches.exports import build_export, verify_export
from bot.services.pack_toml import parse_toml
from tests.bot.test_cli import CASES
from tests.support.service_harness import open_service_harness

GAMES_BY_KEY = {game.key: game for game in GAMES}
OVERSIZED_JSON = {
    "digits": "9" * 5000,
    "above-64-bits": "9" * 400,
    "exponent": "1e99999",
    "arrays": "[" * 5000 + "]" * 5000,
    "arrays-within-parser-limit": "[" * 190 + "]" * 190,
}


def read_source(key):
    return (ASSETS_DIRECTORY / "packs" / f"{key}.toml").read_text("utf-8")


async def export_match(path):
    async with open_service_harness(path) as harness:
        match_id = await harness.start_match()
        await harness.services.users.erase_user(1)
        return build_export(
            await harness.services.match_repository.load_match(match_id), read_source("rommels-war")
        )


@pytest.mark.parametrize("game", GAMES, ids=GAMES_BY_KEY)
def test_stored_pack_equals_validated_pack(game):
    source = read_source(game.key)
    expected = game.parse_pack(parse_toml(source))
    assert parse_pack(game, source).model_dump() == expected.model_dump()


@pytest.mark.parametrize(
    ("key", "old", "new"),
    [
        *((key, '\nname = "', '\nname = "' + "x" * 50) for key in GAMES_BY_KEY),
        ("rommels-war", "base_fort = 2", "base_fort = 12"),
        ("rommels-war", 'name = "Derna"', 'name = "Derna!"'),
        ("desert-war", "factors = [0, 0,", "factors = [1, 0,"),
        ("gazala", "defensive = [", 'defensive = ["Uncharted", '),
    ],
)
def test_pack_that_fails_validation_loads_when_stored(tmp_path, key, old, new):
    game, source = GAMES_BY_KEY[key], read_source(key).replace(old, new, 1)
    (tmp_path / "pack.toml").write_text(source, "utf-8")
    with pytest.raises(PackError):
        Catalogue([game]).read_pack_file(tmp_path / "pack.toml")
    assert (
        game.get_outcome(game.create_initial_state(parse_pack(game, source), frozenset())) is None
    )


async def test_match_and_export_load_after_layout_check_is_tightened(tmp_path, monkeypatch):
    exported = await export_match(tmp_path / "test.db")
    async with open_service_harness(tmp_path / "test.db") as harness:
        monkeypatch.setattr(pack_checks, "LOCATION_SIZE", (500, 500))
        parse_pack.cache_clear()
        get_initial_state.cache_clear()
        with pytest.raises(PackError, match="overlaps"):
            create_catalogue()
        assert (await harness.services.match_repository.load_match(1)).record.finished
        assert verify_export(exported.model_dump_json().encode(), GAMES_BY_KEY) == exported


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("x = " + "9" * 5000, "line 2: the number is too large"),
        ("x = -" + "9_" * 5000 + "9", "line 2: the number is too large"),
        ("game = 0x" + "f" * 5000, "game: the number is too large"),
        ("x = [1, " + "9" * 400 + "]", "x[2]: the number is too large"),
        ("game = " + "[" * 5000 + "]" * 5000, "nested"),
        ("game" + ".a" * 900 + " = 1", "nested"),
    ],
    ids=["decimal", "underscores", "hexadecimal", "above-64-bits", "arrays", "dotted-key"],
)
def test_oversized_pack_value_is_reported(tmp_path, line, expected):
    (tmp_path / "pack.toml").write_text(f"# A pack\n{line}\n")
    with pytest.raises(PackError) as error:
        Catalogue([]).read_pack_file(tmp_path / "pack.toml")
    assert expected in str(error.value)


async def test_verify_reports_oversized_values_and_unplayable_packs(tmp_path):
    document = (await export_match(tmp_path / "test.db")).model_dump(mode="json")
    pack, first_entry = document["pack"], document["log"][0]
    templates = [
        document | {"rules_version": "@"},
        document | {"log": [first_entry | {"events": [[first_entry["events"][0][0], "@"]]}]},
    ]
    contents = [
        json.dumps(template).replace('"@"', value)
        for template in templates
        for value in OVERSIZED_JSON.values()
    ] + [
        json.dumps(document | {"pack": pack.replace(old, new, 1)})
        for old, new in [
            ("count = 2", "count = " + "9" * 5000),
            ("count = 2", "count = 999999"),
            ('base = "', 'base = "unknown-'),
        ]
    ]
    path = tmp_path / "export.json"
    for content in contents:
        path.write_text(content)
        result = CliRunner().invoke(app, ["verify", str(path)])
        assert (result.exit_code, result.stderr.startswith(f"{path}: ")) == (1, True)


def test_referee_reports_oversized_values():
    case = json.loads(CASES[0])
    templates = [
        case | {"position": case["position"] | {"turn": "@"}},
        case | {"orders": [{"side": "axis", "do": "ship", "block": "@"}]},
    ]
    lines = [
        json.dumps(template).replace('"@"', value)
        for template in templates
        for value in OVERSIZED_JSON.values()
    ]
    result = CliRunner().invoke(app, ["referee"], input="\n".join(lines))
    answers = [json.loads(line) for line in result.stdout.splitlines()]
    assert ["error" in answer or answer["refused"] == 0 for answer in answers] == [True] * 10
