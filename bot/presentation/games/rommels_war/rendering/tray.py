"""The tray, an inset over the sea: the opening draw, overflowing stacks and a battle's blocks."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from bot.presentation.games.rommels_war.rendering import tiles
from bot.presentation.games.rommels_war.rendering.captions import get_visible_armies
from bot.presentation.games.rommels_war.rendering.dimensions import MAP_PANELS
from bot.presentation.games.rommels_war.rendering.location_layout import LocationLayout
from bot.presentation.games.rommels_war.rendering.stacks import build_visible_tiles
from bot.presentation.games.rommels_war.rendering.tiles import BlockTile, render_tile
from bot.presentation.rendering import palette
from bot.presentation.rendering.canvas import (
    Canvas,
    PlacedSprite,
    Sprite,
    centre_sprite,
    place_sprite,
    render_text,
)
from bot.presentation.rendering.geometry import Box, Point
from engine.games.rommels_war.state import PublicState
from engine.games.rommels_war.views import View

TRAY_AREA = Box(*MAP_PANELS["tray"])
MARGIN = 7
CONTENT_AREA = TRAY_AREA.expand_by(-MARGIN)
LABEL_WIDTH = 142


class TraySection(NamedTuple):
    label: str
    row: Sequence[BlockTile]


class Tray(NamedTuple):
    background: PlacedSprite
    contents: Sequence[PlacedSprite]
    tiles: Sequence[BlockTile]


def render_tray(view: View, layouts: Mapping[str, LocationLayout]) -> Tray | None:
    sections = [
        TraySection(view.board.get_name(location), row)
        for location, layout in layouts.items()
        for row in layout.overflow
    ]
    for side, army in get_visible_armies(view).items():
        if army.hand:
            label = f"{side.adjective} draw" if view.revealed_armies else "Your draw"
            sections.append(TraySection(label, build_visible_tiles(view, side, army.hand)))
    # The battle is also described in text, so it is omitted if the stacks need the space.
    with_battle = _build_battle_sections(view.public_state) + sections
    if _fits_in_tray(with_battle, tiles.WIDTH):
        sections = with_battle
    if not sections:
        return None
    tile_width = next(
        tile_width
        for tile_width in range(tiles.WIDTH, 0, -1)
        if _fits_in_tray(sections, tile_width)
    )
    contents = _lay_out_sections(sections, tile_width)
    left = CONTENT_AREA.right - LABEL_WIDTH - _count_columns(sections, tile_width) * tile_width
    box = Box(left, CONTENT_AREA.top, CONTENT_AREA.right, contents[-1].box.bottom).expand_by(MARGIN)
    background = PlacedSprite(_render_tray_background(box.width, box.height), box)
    return Tray(background, contents, [tile for section in sections for tile in section.row])


def _build_battle_sections(public_state: PublicState) -> list[TraySection]:
    battle = public_state.battle
    if battle is None or not battle.attackers:
        return []
    attack, defence = battle.totals or ("", "")
    sections = [
        TraySection(
            f"Attack {attack}".strip(),
            [BlockTile(public_state.mover, face) for face in battle.attackers],
        ),
        TraySection(
            f"Defence {defence}".strip(),
            [BlockTile(public_state.mover.enemy, face) for face in battle.defenders],
        ),
    ]
    return [section for section in sections if section.row]


def _count_columns(sections: Sequence[TraySection], tile_width: int) -> int:
    max_tile_count = max((len(section.row) for section in sections), default=1)
    return min(max_tile_count, (CONTENT_AREA.width - LABEL_WIDTH) // tile_width)


def _fits_in_tray(sections: Sequence[TraySection], tile_width: int) -> bool:
    column_count = _count_columns(sections, tile_width)
    row_count = sum(ceil(len(section.row) / column_count) for section in sections)
    return row_count * (tiles.HEIGHT * tile_width // tiles.WIDTH) <= CONTENT_AREA.height


def _lay_out_sections(sections: Sequence[TraySection], tile_width: int) -> list[PlacedSprite]:
    column_count, tile_height = (
        _count_columns(sections, tile_width),
        tiles.HEIGHT * tile_width // tiles.WIDTH,
    )
    left, top = CONTENT_AREA.right - column_count * tile_width, CONTENT_AREA.top
    placed_sprites = []
    for label, row in sections:
        label_sprite = render_text(
            label, min(36, tile_height * 3 // 4), palette.PAPER, LABEL_WIDTH - 8
        )
        placed_sprites.append(
            centre_sprite(label_sprite, Point(left - LABEL_WIDTH / 2, top + tile_height / 2))
        )
        for index, tile in enumerate(row):
            row_index, column = divmod(index, column_count)
            sprite = render_tile(tile, tile_width)
            placed_sprites.append(
                place_sprite(sprite, left + column * tile_width, top + row_index * tile_height)
            )
        top = placed_sprites[-1].box.bottom
    return placed_sprites


@lru_cache(maxsize=32)
def _render_tray_background(width: int, height: int) -> Sprite:
    canvas = Canvas(width, height, scale=2)
    canvas.draw_rectangle((0, 0, width, height), palette.MIST, 12)
    canvas.draw_rectangle((2, 2, width - 2, height - 2), palette.NAVY, 10)
    return canvas.to_sprite()
