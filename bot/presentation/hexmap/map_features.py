"""Renders map features: the grid, impassable hexes, roads, escarpments and places."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from PIL import Image

from bot.presentation.hexmap.board_layout import MEDIUM_ZOOM, compute_map_bounds
from bot.presentation.hexmap.colours import (
    ESCARPMENT_COLOUR,
    GRID_COLOUR,
    MARSH_COLOUR,
    SAND_SEA_COLOUR,
)
from bot.presentation.hexmap.regions import fill_hexes
from bot.presentation.rendering import palette, shapes
from bot.presentation.rendering.canvas import Canvas, PlacedSprite, PlacedSpriteTuple, trim_sprite
from bot.presentation.rendering.geometry import Curve, resample_curve, sample_bezier
from bot.presentation.rendering.hex_projection import HexLayout, Zoom, repeat_on_hexes
from bot.services.packs.cache import cache_by_pack
from bot.services.packs.limits import MAP_CACHE_SIZE
from engine.hexgrid.coordinates import Hex, list_neighbours
from engine.hexgrid.terrain import DEPRESSION, SAND_SEA, Terrain


class MapFeature(NamedTuple):
    draw: Callable[[Canvas, Zoom, tuple[int, ...]], None]
    directions: tuple[int, ...] = ()
    """The hexsides that the feature touches, as indexes into `DIRECTIONS`."""


FeatureLayer = Mapping[MapFeature, Iterable[Hex]]


class MapLayers(NamedTuple):
    """The map's layers, lowest first."""

    grid: FeatureLayer
    impassable: Mapping[str, frozenset[Hex]]
    """The impassable hexes, by colour."""
    routes: FeatureLayer
    places: FeatureLayer
    obstacles: FeatureLayer
    """Escarpments, passes and fortresses."""


def layout_layer(layer: FeatureLayer, layout: HexLayout, zoom: Zoom) -> list[PlacedSpriteTuple]:
    pieces = []
    for feature, hexes in layer.items():
        if not layout.keys().isdisjoint(hexes):
            pieces += repeat_on_hexes(layout, hexes, render_feature(feature, zoom))
    return pieces


def fill_impassable_hexes(
    image: Image.Image, layers: MapLayers, layout: HexLayout, zoom: Zoom
) -> None:
    for colour, hexes in layers.impassable.items():
        fill_hexes(image, layout, hexes, zoom, colour)


@lru_cache(maxsize=400)
def render_feature(feature: MapFeature, zoom: Zoom) -> PlacedSprite:
    canvas = Canvas(2 * ceil(zoom.column_width), 2 * ceil(zoom.column_width), scale=3)
    feature.draw(canvas, zoom, feature.directions)
    return trim_sprite(canvas.to_sprite())


@cache_by_pack(MAP_CACHE_SIZE)
def build_map_layers(terrain: Terrain) -> MapLayers:
    land, config = terrain.land, terrain.config
    grid = {
        MapFeature(_draw_grid_lines, directions): [
            hex_id
            for hex_id in land
            if any(
                list_neighbours(hex_id)[direction_index] in land for direction_index in directions
            )
        ]
        for directions in ((0,), (4, 5))
    }
    symbols = _extend_symbols_to_margins(terrain)
    impassable = {
        colour: frozenset(hex_id for hex_id in symbols if symbols[hex_id] == symbol)
        for symbol, colour in ((DEPRESSION, MARSH_COLOUR), (SAND_SEA, SAND_SEA_COLOUR))
    }
    obstacles: defaultdict[MapFeature, list[Hex]] = defaultdict(list)
    for above, below in sorted(terrain.escarpments):
        draw = draw_pass if (above, below) in terrain.passes else draw_escarpment
        obstacles[MapFeature(draw, (list_neighbours(above).index(below),))].append(above)
    obstacles[MapFeature(draw_fortress)] += sorted(terrain.fortresses)
    places = {MapFeature(_draw_town): list(terrain.places)}
    routes = build_route_layer(draw_track, config.tracks.values()) | build_route_layer(
        draw_road, config.roads.values()
    )
    return MapLayers(grid, impassable, routes, places, obstacles)


def _extend_symbols_to_margins(terrain: Terrain) -> dict[Hex, str]:
    """Return the terrain symbols, with those on the map's edges repeated to the image's edges."""
    map_bounds, rows = compute_map_bounds(terrain), terrain.config.rows
    return {
        column * 100 + row: rows[min(row, len(rows)) - 1][min(max(column, 1), len(rows[0])) - 1]
        for row in range(1, map_bounds.bottom + 1)
        for column in range(map_bounds.left, map_bounds.right + 1)
    }


def build_route_layer(
    draw: Callable[[Canvas, Zoom, tuple[int, ...]], None], paths: Iterable[tuple[Hex, ...]]
) -> dict[MapFeature, list[Hex]]:
    layer = defaultdict(list)
    for path in paths:
        for index, hex_id in enumerate(path):
            adjacent = {*path[max(0, index - 1) : index + 2]} - {hex_id}
            layer[
                MapFeature(draw, tuple(sorted(map(list_neighbours(hex_id).index, adjacent))))
            ].append(hex_id)
    return layer


def _compute_line_scale(zoom: Zoom) -> float:
    """Return the line width factor for `zoom`, which decreases more slowly than the hex size."""
    return float((zoom.column_width / MEDIUM_ZOOM.column_width) ** 0.7)


def _compute_route_curve(canvas: Canvas, zoom: Zoom, directions: tuple[int, ...]) -> Curve:
    """Return a curve from one hexside's midpoint to another's, or to the hex's centre."""
    start, end = [*(sum(zoom.compute_hexside(direction)) / 2 for direction in directions), 0j][:2]
    return tuple(
        canvas.centre + point for point in sample_bezier(start, start / 2, end / 2, end, 10)
    )


def draw_road(canvas: Canvas, zoom: Zoom, directions: tuple[int, ...]) -> None:
    curve, line_scale = _compute_route_curve(canvas, zoom, directions), _compute_line_scale(zoom)
    canvas.draw_square_line(curve, palette.UMBER, 9 * line_scale)
    canvas.draw_line(curve, palette.PAPER, 4.6 * line_scale)


def draw_track(canvas: Canvas, zoom: Zoom, directions: tuple[int, ...]) -> None:
    line_scale = _compute_line_scale(zoom)
    for dot in resample_curve(_compute_route_curve(canvas, zoom, directions), 12 * line_scale):
        canvas.draw_circle(dot, 2.8 * line_scale, palette.UMBER)


def draw_escarpment(canvas: Canvas, zoom: Zoom, directions: tuple[int, ...]) -> None:
    """Draw an escarpment whose hachures point downhill."""
    start, end = (canvas.centre + corner for corner in zoom.compute_hexside(directions[0]))
    hachure = (end - start) / 3
    for hachure_start in (start, start + hachure, start + 2 * hachure):
        canvas.draw_polygon(
            [hachure_start, hachure_start + hachure * (0.5 - 0.8j), hachure_start + hachure],
            ESCARPMENT_COLOUR,
        )
    canvas.draw_line((start, end), ESCARPMENT_COLOUR, 3.4 * _compute_line_scale(zoom))


def draw_pass(canvas: Canvas, zoom: Zoom, directions: tuple[int, ...]) -> None:
    """Draw a pass as two brackets with a gap between them."""
    first_corner, second_corner = (
        canvas.centre + corner for corner in zoom.compute_hexside(directions[0])
    )
    for start, end in ((first_corner, second_corner), (second_corner, first_corner)):
        bracket = (0.06 - 0.3j, 0.24 - 0.16j, 0.24, 0, 0.24, 0.24 + 0.16j, 0.06 + 0.3j)
        canvas.draw_line(
            [start + (end - start) * point for point in bracket],
            ESCARPMENT_COLOUR,
            3.4 * _compute_line_scale(zoom),
        )


def _draw_grid_lines(canvas: Canvas, zoom: Zoom, directions: tuple[int, ...]) -> None:
    for direction in directions:
        canvas.draw_line(
            [canvas.centre + corner for corner in zoom.compute_hexside(direction)], GRID_COLOUR, 1.6
        )


def _draw_town(canvas: Canvas, zoom: Zoom, directions: tuple[int, ...]) -> None:
    for radius, colour in ((7.5, palette.INK), (4.6, palette.PAPER)):
        canvas.draw_circle(canvas.centre, radius * _compute_line_scale(zoom), colour)


def draw_fortress(canvas: Canvas, zoom: Zoom, directions: tuple[int, ...]) -> None:
    """Draw bastions at the hex's corners, where a counter does not cover them."""
    line_scale, corners = (
        _compute_line_scale(zoom),
        [canvas.centre + corner for corner in zoom.compute_corners(0.96)],
    )
    canvas.draw_line([*corners, corners[0]], palette.INK, 4 * line_scale)
    for corner in corners:
        canvas.draw_rectangle(
            shapes.build_rectangle(corner, 4.6 * line_scale, 4.6 * line_scale), palette.INK
        )
