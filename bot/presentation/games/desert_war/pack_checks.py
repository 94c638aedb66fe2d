"""How an uploaded pack is bounded, and how its fields are named to players."""

from bot.presentation.games.pack_profile import PackProfile
from bot.presentation.hexmap.map_limits import find_map_size_errors

PACK_PROFILE = PackProfile(
    labels={
        "units": "",
        "kind": "",
        "nation": "",
        "factors": "attack, defence, move",
        "aliases": "other spellings",
        "turn": "from turn",
        "sunk": "sunk on a roll up to",
        "combat": "combat table",
        "lines": "victory lines",
        "short": "short scenario",
        "rows": "terrain row",
        "most_dumps": "dump limit",
    },
    symbol_fields=("map.rows",),
    find_size_errors=lambda pack: find_map_size_errors(pack.map),
)
