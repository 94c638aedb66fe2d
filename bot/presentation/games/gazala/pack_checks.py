"""Checks that a new pack fits the select menus."""

from collections.abc import Iterator

from bot.presentation.components import MAX_MENU_OPTIONS
from bot.presentation.games.pack_profile import PackProfile
from engine.games.gazala.pack import Pack


def find_pack_errors(pack: Pack) -> Iterator[str]:
    if (zone_count := len(pack.map.zones)) > MAX_MENU_OPTIONS:
        yield f"map.zones: it has {zone_count} zones, and the limit is {MAX_MENU_OPTIONS}"


PACK_PROFILE = PackProfile(
    labels={
        "zones": "",
        "axis": "Axis nationalities",
        "allied": "Commonwealth nationalities",
        "lon": "longitude",
        "lat": "latitude",
        "ends": "between",
        "aliases": "other spellings",
        "starts": "Axis deployment",
    }
)
