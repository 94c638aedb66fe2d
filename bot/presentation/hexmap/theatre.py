"""The upper section of the board image: the whole theatre, with the close-up's area outlined."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from PIL import Image, ImageDraw

from bot.presentation.hexmap import symbols
from bot.presentation.hexmap.background import render_background
from bot.presentation.hexmap.board_layout import (
    THEATRE_BOX,
    build_theatre_viewport,
)
from bot.presentation.hexmap.colours import SUPPLY_COLOUR
from bot.presentation.hexmap.labels import render_place_label
from bot.presentation.hexmap.map_features import (
    build_map_layers,
    fill_impassable_hexes,
    layout_layer,
)
from bot.presentation.hexmap.regions import fill_hexes
from bot.presentation.hexmap.route_arrows import draw_thin_arrows
from bot.presentation.hexmap.scene import Scene
from bot.presentation.rendering import palette
from bot.presentation.rendering.canvas import (
    PlacedSprite,
    Sprite,
    centre_sprite,
    paste_sprites,
    place_sprite,
    render_text,
    resize_sprite,
)
from bot.presentation.rendering.geometry import Box, Point, compute_bounding_box
from bot.presentation.rendering.hex_projection import HexLayout, Viewport, Zoom
from bot.presentation.rendering.shared_sprites import render_result_banner
from bot.services.packs.cache import cache_by_pack
from bot.services.packs.limits import MAP_CACHE_SIZE
from engine.core.sides import Side
from engine.hexgrid.coordinates import Hex
from engine.hexgrid.terrain import DEPRESSION, Terrain

LABEL_FONT_SIZE = 27


class TheatreMap(NamedTuple):
    image: Image.Image
    viewport: Viewport
    layout: HexLayout


class TheatreOverlay(NamedTuple):
    """What a game adds to the theatre map."""

    banners: Sequence[PlacedSprite]
    markers: Mapping[Hex, Sprite]
    """The symbol of each stack."""
    reserved_boxes: tuple[Box, ...] = ()
    """The areas that the labels of places avoid."""


def draw_theatre(
    image: Image.Image, scene: Scene, overlay: TheatreOverlay, close_up_viewport: Viewport
) -> None:
    background, viewport, layout = _build_theatre_map(scene.terrain)
    image.paste(background, THEATRE_BOX)
    fill_hexes(image, layout, scene.supply_hexes, viewport.zoom, SUPPLY_COLOUR)
    _draw_viewport_outline(image, viewport, close_up_viewport)
    paste_sprites(image, overlay.banners)
    draw_thin_arrows(image, viewport, scene.arrows, 8)
    sprites = {
        hex_id: render_place_label(
            place.name, LABEL_FONT_SIZE, place.controller, is_starred=place.is_starred
        )
        for hex_id, place in scene.places.items()
        if place.is_major
    }
    label_sizes = tuple((hex_id, sprite.size) for hex_id, sprite in sprites.items())
    positions = _compute_label_positions(scene.terrain, label_sizes, overlay.reserved_boxes)
    paste_sprites(image, map(centre_sprite, sprites.values(), positions, strict=True))
    for hex_id, sprite in (
        *((hex_id, symbols.render_battle_marker(36)) for hex_id in scene.battle_captions),
        *overlay.markers.items(),
    ):
        paste_sprites(image, [centre_sprite(sprite, viewport.get_hex_centre(hex_id))])


def _draw_viewport_outline(
    image: Image.Image, viewport: Viewport, close_up_viewport: Viewport
) -> None:
    box, (column_width, row_height) = close_up_viewport.box, viewport.zoom
    corners = (
        close_up_viewport.to_grid_point(point)
        for point in (box.top_left, Point(box.right, box.bottom))
    )
    frame = compute_bounding_box(
        viewport.origin + Point(corner.real * column_width, corner.imag * row_height)
        for corner in corners
    )
    draw = ImageDraw.Draw(image)
    draw.rectangle(frame.expand_by(2), outline=palette.NAVY, width=6)
    draw.rectangle(frame.expand_by(1), outline=palette.GOLD, width=4)


def layout_result_banner(winner: Side | None, title: str, subtitle: str) -> PlacedSprite:
    banner = resize_sprite(render_result_banner(winner, title, subtitle), 300, 86)
    return place_sprite(banner, THEATRE_BOX.right - 306, THEATRE_BOX.top + 6)


@cache_by_pack(MAP_CACHE_SIZE)
def _build_theatre_map(terrain: Terrain) -> TheatreMap:
    viewport, layers = build_theatre_viewport(terrain), build_map_layers(terrain)
    # Drawn at twice the size, since hexes here are not a whole number of pixels apart.
    zoom = Zoom(2 * viewport.zoom.column_width, 2 * viewport.zoom.row_height)
    box = Box(0, 0, 2 * THEATRE_BOX.width, 2 * THEATRE_BOX.height)
    enlarged_viewport = Viewport(box, zoom, 2 * (viewport.origin - THEATRE_BOX.top_left))
    background, layout = (
        render_background(terrain, enlarged_viewport).convert("RGB"),
        enlarged_viewport.compute_layout(),
    )
    fill_impassable_hexes(background, layers, layout, zoom)
    for layer in (layers.routes, layers.obstacles, layers.places):
        paste_sprites(background, layout_layer(layer, layout, zoom))
    background = background.reduce(2)
    if depression_points := [
        enlarged_viewport.get_hex_centre(hex_id) / 2
        for hex_id, symbol in terrain.symbols.items()
        if symbol == DEPRESSION
    ]:
        centroid = sum(depression_points) / len(depression_points)
        for text, offset in (("QATTARA", -12j), ("DEPRESSION", 12j)):
            paste_sprites(
                background, [centre_sprite(render_text(text, 22, palette.INK), centroid + offset)]
            )
    return TheatreMap(background, viewport, viewport.compute_layout())


@cache_by_pack(MAP_CACHE_SIZE)
def _compute_label_positions(
    terrain: Terrain,
    label_sizes: tuple[tuple[Hex, tuple[int, int]], ...],
    reserved_boxes: tuple[Box, ...],
) -> list[Point]:
    """Return each label's centre, preferably over the sea, since counters cover the land."""
    viewport, used_boxes = build_theatre_viewport(terrain), list(reserved_boxes)

    def compute_cost(centre: Point, place: Point, box: Box) -> float:
        covered_count = sum(
            hex_id in terrain.land for hex_id in viewport.iterate_hexes_in(box.expand_by(8))
        )
        is_outside = not all(
            map(THEATRE_BOX.contains_point, (box.top_left, Point(box.right, box.bottom)))
        )
        has_conflict = (
            is_outside
            or box.expand_by(12).contains_point(place)
            or any(map(box.expand_by(2).overlaps_box, used_boxes))
        )
        return 1000 * has_conflict + 12 * covered_count + abs(centre - place)

    positions = []
    for hex_id, size in label_sizes:
        sprite, anchor = Image.new("1", size), viewport.get_hex_centre(hex_id)
        candidates = [anchor + Point(x, y) for x in range(-90, 91, 6) for y in range(-48, 49, 6)]
        positions.append(
            min(candidates, key=lambda it: compute_cost(it, anchor, centre_sprite(sprite, it).box))
        )
        used_boxes.append(centre_sprite(sprite, positions[-1]).box)
    return positions
