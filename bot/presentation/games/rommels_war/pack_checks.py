"""Checks that a new pack fits the select menus and the board image."""

from collections.abc import Iterator
from itertools import combinations

from bot.presentation.components import MAX_MENU_OPTIONS
from bot.presentation.games.pack_profile import PackProfile
from bot.presentation.games.rommels_war.rendering.dimensions import (
    LOCATION_ANCHOR,
    LOCATION_SIZE,
    MAP_PANELS,
    MAP_SIZE,
)
from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.pack import Pack

MAX_BLOCK_COUNT = MAX_MENU_OPTIONS
MAX_LOCATION_COUNT = MAX_MENU_OPTIONS - 1
"""One option of a destination menu is kept for the sea crossing."""
MAX_LINK_COUNT = 40
MAX_LOCATION_LINK_COUNT = 8
"""The number of paths, which each click and search enumerates, is exponential in this."""


def find_pack_errors(pack: Pack) -> Iterator[str]:
    for side in Side:
        if (block_count := len(pack.list_blocks(side))) > MAX_BLOCK_COUNT:
            yield f"{side}.blocks: it has {block_count} blocks, and the limit is {MAX_BLOCK_COUNT}"
    if (location_count := len(pack.board.locations)) > MAX_LOCATION_COUNT:
        yield (
            f"board.locations: it has {location_count} locations, "
            f"and the limit is {MAX_LOCATION_COUNT}"
        )
    else:
        yield from _find_layout_errors(pack)


def _find_layout_errors(pack: Pack) -> Iterator[str]:
    locations = pack.board.locations
    width, height = LOCATION_SIZE
    for key, location in locations.items():
        for value, size, box_size, inset in zip(
            location.at, MAP_SIZE, LOCATION_SIZE, LOCATION_ANCHOR, strict=True
        ):
            if not inset <= value <= size - box_size + inset:
                yield (
                    f"board.locations.{key}.at: {value} is off the picture; "
                    f"keep it from {inset} to {size - box_size + inset}"
                )
        (x, y), (anchor_x, anchor_y) = location.at, LOCATION_ANCHOR
        for panel, (left, top, right, bottom) in MAP_PANELS.items():
            x_range = range(left - width + anchor_x + 1, right + anchor_x)
            y_range = range(top - height + anchor_y + 1, bottom + anchor_y)
            if x in x_range and y in y_range:
                yield (
                    f"board.locations.{key}.at: it overlaps the picture's {panel}; keep it out of "
                    f"{max(x_range[0], 0)} to {x_range[-1]} across by {max(y_range[0], 0)} to "
                    f"{y_range[-1]} down"
                )
    for (key, first), (other_key, second) in combinations(locations.items(), 2):
        if abs(first.at[0] - second.at[0]) < width and abs(first.at[1] - second.at[1]) < height:
            yield (
                f"board.locations.{other_key}.at: it overlaps {key}; "
                f"keep them {width} apart across or {height} apart down"
            )


def _find_size_errors(pack: Pack) -> Iterator[str]:
    links = pack.map.links
    if (link_count := sum(map(len, links.values())) // 2) > MAX_LINK_COUNT:
        yield f"board: it has {link_count} roads and tracks, and the limit is {MAX_LINK_COUNT}"
        return
    for key, neighbours in links.items():
        if len(neighbours) > MAX_LOCATION_LINK_COUNT:
            yield (
                f"board.locations.{key}: it has {len(neighbours)} roads and tracks, "
                f"and the limit is {MAX_LOCATION_LINK_COUNT}"
            )


PACK_PROFILE = PackProfile(
    labels={
        "board": "",
        "locations": "map",
        "kind": "",
        "at": "position",
        "aliases": "other spellings",
        "solo_die": "solitaire defence bonuses",
        "start": "opening locations",
        "draws": "blocks drawn each turn",
        "cards": "initiative cards",
        "reduced": "second step",
        "turn": "arrives on turn",
    },
    find_size_errors=_find_size_errors,
)
