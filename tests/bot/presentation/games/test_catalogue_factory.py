"""A new pack must fit the menus and pictures. A stored pack need not."""

import re

import pytest

from bot.presentation.games.catalogue_factory import create_catalogue
from bot.services.catalogue import PackError, parse_pack

EXTRA_ZONES = "".join(
    f'{{ name = "Z{index}", kind = "town", lon = 23.0, lat = 32.0 }},' for index in range(25)
)
EXTRA_ROUTES = "".join(
    f'{{ ends = ["tobruk", "z{index}"], kind = "track" }},' for index in range(25)
)
EXTRA_KEYS = [f"z{index}" for index in range(25)]
EXTRA_LOCATIONS = "".join(f'{key} = {{ name = "{key}", at = [0, 0] }}\n' for key in EXTRA_KEYS)


@pytest.fixture(scope="module")
def catalogue():
    return create_catalogue()


@pytest.mark.parametrize(
    ("game_key", "replacements", "expected_error"),
    [
        (
            "rommels-war",
            {r"(derna = .*at = )\[.*?\]": r"\1[700, 100]"},
            "board.locations.derna.at: it overlaps the picture's header",
        ),
        (
            "rommels-war",
            {
                r"\nroads = \[": rf"\g<0>{['tobruk', *EXTRA_KEYS]},",
                r"\[board.locations\]\n": rf"\g<0>{EXTRA_LOCATIONS}",
            },
            r"board.locations: it has \d+ locations, and the limit is 24",
        ),
        (
            "gazala",
            {r"\nzones = \[": rf"\g<0>{EXTRA_ZONES}", r"\nroutes = \[": rf"\g<0>{EXTRA_ROUTES}"},
            r"map.zones: it has \d+ zones, and the limit is 25",
        ),
    ],
    ids=["layout", "locations", "zones"],
)
def test_display_limit_rejects_new_pack_but_not_stored_pack(
    catalogue, tmp_path, game_key, replacements, expected_error
):
    game, name, source = catalogue.get_standard_pack(game_key)
    for pattern, replacement in replacements.items():
        source = re.sub(pattern, replacement, source, count=1)
    (tmp_path / "pack.toml").write_text(source, "utf-8")
    with pytest.raises(PackError, match=expected_error):
        catalogue.read_pack_file(tmp_path / "pack.toml")
    assert parse_pack(game, source).name == name
