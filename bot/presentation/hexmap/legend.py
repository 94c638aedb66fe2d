"""The legend along the bottom edge, which explains the symbols currently shown."""

from collections.abc import Sequence
from enum import Enum, auto

from PIL import Image

from bot.presentation.hexmap import map_features, symbols
from bot.presentation.hexmap.board_layout import (
    IMAGE_WIDTH,
    LEGEND_HEIGHT,
    MEDIUM_ZOOM,
)
from bot.presentation.hexmap.colours import (
    REACH_COLOUR,
    SAND_SEA_COLOUR,
    SUPPLY_COLOUR,
    UNSUPPLIED_REACH_COLOUR,
)
from bot.presentation.hexmap.hex_overlays import HexStyle, render_hex_overlay
from bot.presentation.hexmap.highlights import Highlights
from bot.presentation.hexmap.labels import render_label
from bot.presentation.hexmap.map_features import MapFeature, render_feature
from bot.presentation.hexmap.symbols import CounterBadge
from bot.presentation.rendering import palette
from bot.presentation.rendering.canvas import (
    Canvas,
    Sprite,
    lay_out_row,
    paste_sprites,
    render_text,
)
from bot.presentation.rendering.geometry import Box
from bot.presentation.rendering.hex_projection import Zoom
from engine.core.sides import Side

SAMPLE_ZOOM = Zoom(18, 20)
FONT_SIZE = 32
LegendEntry = tuple[Sprite, str]


class LegendType(Enum):
    MAP = auto()
    REACH = auto()
    RISKY_REACH = auto()
    ATTACK = auto()
    SUPPLY = auto()


def choose_legend_type(highlights: Highlights) -> LegendType:
    if highlights.reachable:
        return LegendType.RISKY_REACH if highlights.unsupplied else LegendType.REACH
    if highlights.supply_side:
        return LegendType.SUPPLY
    return (
        LegendType.ATTACK
        if highlights.selected_ids or highlights.selected_dumps
        else LegendType.MAP
    )


def render_legend(rows: Sequence[Sequence[LegendEntry]]) -> Image.Image:
    row_height = (LEGEND_HEIGHT - 2) // 2
    image = Image.new("RGB", (IMAGE_WIDTH, 2 + row_height * len(rows)), palette.PAPER)
    image.paste(palette.EARTH, (0, 0, IMAGE_WIDTH, 2))
    for row_index, row in enumerate(rows):
        top = 2 + row_index * row_height
        entries = [(sample, render_text(label, FONT_SIZE, palette.INK)) for sample, label in row]
        content_width = sum(sample.width + 4 + label.width for sample, label in entries)
        gap = left = (IMAGE_WIDTH - content_width) // (len(entries) + 1)
        for entry in entries:
            pieces = lay_out_row(entry, Box(0, top, IMAGE_WIDTH, top + row_height), left, 4)
            paste_sprites(image, pieces)
            left = pieces[-1].box.right + gap
    return image


def _render_swatch(colour: str, border_colour: str) -> Sprite:
    canvas = Canvas(32, 28)
    corners = [canvas.centre + corner for corner in Zoom(20, 23).compute_corners()]
    canvas.draw_polygon(corners, colour, border_colour, 2.5)
    return canvas.to_sprite()


def list_terrain_entries() -> list[LegendEntry]:
    road, track, escarpment = (
        render_feature(MapFeature(draw, directions), zoom).sprite
        for draw, directions, zoom in (
            (map_features.draw_road, (1, 4), Zoom(36, 24)),
            (map_features.draw_track, (1, 4), Zoom(36, 24)),
            (map_features.draw_escarpment, (0,), MEDIUM_ZOOM),
        )
    )
    return [
        (road, "road"),
        (track, "track"),
        (escarpment, "escarpment"),
        (_render_swatch(SAND_SEA_COLOUR, SAND_SEA_COLOUR), "impassable"),
    ]


def list_highlight_entries(legend_type: LegendType, is_wide: bool) -> list[LegendEntry]:
    """Return the entries that depend on `legend_type` and on the zoom."""
    selected = (render_hex_overlay(HexStyle.SELECTED, SAMPLE_ZOOM).sprite, "chosen")
    target = (symbols.render_badge(CounterBadge.TARGET, 28), "target")
    in_reach = (_render_swatch(REACH_COLOUR, palette.GREEN), "in reach")
    specific_entries = {
        LegendType.MAP: [(symbols.render_battle_marker(32), "battle"), target],
        LegendType.REACH: [selected, in_reach],
        LegendType.RISKY_REACH: [
            in_reach,
            (_render_swatch(UNSUPPLIED_REACH_COLOUR, palette.GREEN), "loses supply"),
        ],
        LegendType.ATTACK: [selected, target],
        LegendType.SUPPLY: [(_render_swatch(SUPPLY_COLOUR, SUPPLY_COLOUR), "in supply")],
    }[legend_type]
    counter_entry = (
        (render_label("5", 24, *symbols.COUNTER_COLOURS[Side.ALLIED]), "defence")
        if is_wide
        else (symbols.render_badge(CounterBadge.MOVED, 24), "moved")
    )
    return [*specific_entries, counter_entry]
