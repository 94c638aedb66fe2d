"""Draws the letters of destinations and the numbers of sectors, which match their buttons."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache

from bot.presentation.rendering import palette
from bot.presentation.rendering.canvas import (
    Canvas,
    PlacedSprite,
    Sprite,
    centre_sprite,
    place_sprite,
)
from bot.presentation.rendering.geometry import (
    Point,
    compute_bounding_box,
    compute_direction,
    to_pixel,
)
from bot.presentation.rendering.hex_projection import Viewport
from engine.hexgrid.coordinates import Hex
from engine.hexgrid.sectors import Sector, compute_centroid, to_cartesian

MARKER_RADIUS = 25
"""In pixels. On a 900 px picture that is shown at 390 px, a letter is 18 px."""
MARKER_COLOUR = "#4650dc"
"""Close to Discord's primary button."""
POINTER_LENGTHS = (1.9, 2.8, 3.8)
"""The candidate distances from a hex to a displaced marker, in marker radii."""
_OFFSETS = (
    0j,
    *(
        -1j * 1j ** (index / 3) * length * MARKER_RADIUS
        for length in POINTER_LENGTHS
        for index in range(12)
    ),
)


def number_sectors(sectors: Sequence[Sector]) -> dict[Hex, str]:
    """Return the number of each of `sectors`, keyed by its most central hex."""
    return {_find_central_hex(sector): str(number) for number, sector in enumerate(sectors, 1)}


def _find_central_hex(sector: Sector) -> Hex:
    centroid = compute_centroid(sector)
    return min(sector, key=lambda hex_id: abs(to_cartesian(hex_id) - centroid))


def layout_markers(
    viewport: Viewport, text_by_hex: Mapping[Hex, str], occupied_hexes: Collection[Hex]
) -> list[PlacedSprite]:
    """Return a marker on each hex of `text_by_hex`.

    One that would cover another, or one of `occupied_hexes`, is displaced and points to its hex.
    One whose hex is outside `viewport` is at the nearest edge, and points outwards.
    """
    bounds = viewport.box.expand_by(-MARKER_RADIUS)
    counter_clearance = MARKER_RADIUS + viewport.zoom.row_height * 0.45
    obstacles = [(viewport.get_hex_centre(hex_id), counter_clearance) for hex_id in occupied_hexes]
    anchors = [_clamp_to_viewport(viewport, hex_id) for hex_id in text_by_hex]
    pointers, discs = [], []
    for anchor, (hex_id, text) in zip(anchors, text_by_hex.items(), strict=True):
        nearby = [
            (point, clearance)
            for point, clearance in (
                *obstacles,
                *((other, MARKER_RADIUS + 6) for other in anchors if other != anchor),
            )
            if abs(point - anchor) < clearance + POINTER_LENGTHS[-1] * MARKER_RADIUS
        ]
        is_visible = anchor == viewport.get_hex_centre(hex_id)
        if hex_id in occupied_hexes:
            # Leave room for the pointer, which ends at the counter's edge.
            nearby.append((anchor, counter_clearance + 12))
        offset = min(
            (
                offset
                for offset in _OFFSETS
                if bounds.contains_point(anchor + offset) and (offset or is_visible)
            ),
            key=lambda offset: _compute_overlap(anchor + offset, nearby) + abs(offset) / 16,
        )
        obstacles.append((anchor + offset, 2 * MARKER_RADIUS))
        discs.append(centre_sprite(render_marker(text), anchor + offset))
        if offset:
            tip_gap = round(viewport.zoom.row_height * 0.45) if hex_id in occupied_hexes else 0
            sprite, box = _render_pointer(offset, tip_gap)
            pointers.append(place_sprite(sprite, *to_pixel(anchor + box.top_left)))
    return pointers + discs


def _clamp_to_viewport(viewport: Viewport, hex_id: Hex) -> Point:
    centre, box = viewport.get_hex_centre(hex_id), viewport.box
    return Point(
        min(max(centre.real, box.left), box.right), min(max(centre.imag, box.top), box.bottom)
    )


def _compute_overlap(centre: Point, obstacles: Iterable[tuple[Point, float]]) -> float:
    return sum(max(0, clearance - abs(centre - point)) for point, clearance in obstacles)


@lru_cache(maxsize=48)
def render_marker(text: str, radius: int = MARKER_RADIUS) -> Sprite:
    canvas = Canvas(2 * radius, 2 * radius, scale=3)
    canvas.draw_circle(canvas.centre, radius, palette.PAPER)
    canvas.draw_circle(canvas.centre, radius - 2.5, MARKER_COLOUR)
    font_size = round(radius * (1.7 if len(text) == 1 else 1.45))
    canvas.draw_text(canvas.centre, text, font_size, palette.PAPER)
    return canvas.to_sprite()


@lru_cache(maxsize=96)
def _render_pointer(offset: Point, tip_gap: int) -> PlacedSprite:
    """Return a wedge from a marker at `offset` to a dot `tip_gap` from 0, positioned about 0."""
    direction = compute_direction(0, offset)
    wedge = (direction * tip_gap, offset + direction * 9j, offset - direction * 9j)
    box = compute_bounding_box(wedge).expand_by(9)
    canvas = Canvas(box.width, box.height, scale=3)
    points = [point - box.top_left for point in wedge]
    canvas.draw_circle(points[0], 8, palette.PAPER)
    canvas.draw_polygon(points, MARKER_COLOUR, palette.PAPER, 2)
    canvas.draw_circle(points[0], 6, MARKER_COLOUR)
    return PlacedSprite(canvas.to_sprite(), box)
