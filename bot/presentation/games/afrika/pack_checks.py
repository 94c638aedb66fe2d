"""How an uploaded pack is bounded, and how its fields are named to players."""

from bot.presentation.games.pack_profile import PackProfile
from bot.presentation.hexmap.map_limits import find_map_size_errors

PACK_PROFILE = PackProfile(
    labels={
        "units": "",
        "kind": "",
        "nation": "",
        "factors": "attack, defence, movement",
        "eats": "supply demand",
        "absent_on": "absent on a roll up to",
        "aliases": "other spellings",
        "combat": "combat table",
        "rows": "terrain row",
    },
    symbol_fields=("map.rows",),
    find_size_errors=lambda pack: find_map_size_errors(pack.map),
)
