"""Draws a set of hexes as a flat fill or an outline."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from math import ceil

from PIL import Image, ImageDraw

from bot.presentation.rendering.canvas import Canvas, PlacedSprite, PlacedSpriteTuple, trim_sprite
from bot.presentation.rendering.hex_projection import HexLayout, Zoom, repeat_on_hexes
from engine.hexgrid.coordinates import DIRECTIONS, Hex
from engine.hexgrid.sectors import iterate_boundary


def fill_hexes(
    image: Image.Image, layout: HexLayout, hexes: Iterable[Hex], zoom: Zoom, colour: str
) -> None:
    """Fill the visible `hexes` with an opaque `colour`, using one polygon for each vertical run."""
    draw = ImageDraw.Draw(image)
    near, far, half_height = zoom.column_width / 3, zoom.column_width * 2 / 3, zoom.row_height / 2
    visible_hexes = enumerate(sorted(layout.keys() & hexes))
    for _, run in groupby(visible_hexes, key=lambda item: item[1] - item[0]):
        centres = [layout[hex_id] for _, hex_id in run]
        x = centres[0][0]
        side = [point for _, y in centres for point in ((near, y - half_height), (far, y))]
        side.append((near, centres[-1][1] + half_height))
        east = [(round(x + offset), round(y)) for offset, y in side]
        west = [(round(x - offset), round(y)) for offset, y in reversed(side)]
        draw.polygon(east + west, colour)


def layout_outline(
    layout: HexLayout, hexes: Iterable[Hex], zoom: Zoom, colour: str, width: float
) -> list[PlacedSpriteTuple]:
    """Return a line of `width` pixels along the boundary of `hexes`, including any holes."""
    hexes_by_direction: list[list[Hex]] = [[] for _ in DIRECTIONS]
    for hex_id, direction in iterate_boundary(hexes):
        hexes_by_direction[direction].append(hex_id)
    return [
        piece
        for direction, edge_hexes in enumerate(hexes_by_direction)
        for piece in repeat_on_hexes(
            layout, edge_hexes, _render_hexside(direction, zoom, colour, width)
        )
    ]


@lru_cache(maxsize=192)
def _render_hexside(direction: int, zoom: Zoom, colour: str, width: float) -> PlacedSprite:
    size = 2 * ceil(zoom.column_width + width)
    canvas = Canvas(size, size, scale=3)
    canvas.draw_line(
        [canvas.centre + corner for corner in zoom.compute_hexside(direction)], colour, width
    )
    return trim_sprite(canvas.to_sprite())
