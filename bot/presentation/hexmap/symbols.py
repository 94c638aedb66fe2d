"""The small symbols on and next to counters."""

from enum import Enum, auto
from functools import lru_cache

from bot.presentation.rendering import palette, shapes
from bot.presentation.rendering.canvas import Canvas, Sprite, resize_sprite
from bot.presentation.rendering.geometry import Point
from bot.presentation.rendering.hex_projection import Zoom
from bot.presentation.rendering.palette import SIDE_COLOURS
from bot.presentation.rendering.shared_sprites import render_battle_badge
from engine.core.sides import Side

COUNTER_COLOURS = {
    Side.AXIS: (SIDE_COLOURS["axis"].arrow, palette.PAPER),
    Side.ALLIED: ("#f3b84e", palette.INK),
}
"""Each side's counter and text colours. They differ in lightness, so hue is not needed."""


class CounterBadge(Enum):
    UNSUPPLIED = auto()
    CRITICAL = auto()
    MOVED = auto()
    SELECTED = auto()
    TARGET = auto()


@lru_cache(maxsize=16)
def render_badge(badge_type: CounterBadge, size: int) -> Sprite:
    canvas, radius = Canvas(size + 4, size + 4), size / 2
    centre = canvas.centre
    if badge_type is CounterBadge.MOVED:
        shapes.draw_moved_icon(canvas, centre)
    elif badge_type is CounterBadge.SELECTED:
        canvas.draw_circle(centre, radius, palette.PAPER)
        canvas.draw_circle(centre, radius - 2, palette.GREEN)
        tick = (-0.45, -0.12 + 0.36j, 0.45 - 0.36j)
        canvas.draw_line([centre + point * radius for point in tick], palette.PAPER, size / 8)
    elif badge_type is CounterBadge.TARGET:
        for scale, colour in ((1, palette.RED), (0.8, palette.PAPER), (0.26, palette.RED)):
            canvas.draw_circle(centre, radius * scale, colour)
        for direction in (1, 1j, -1, -1j):
            canvas.draw_line(
                [centre + direction * radius * fraction for fraction in (0.5, 1)],
                palette.RED,
                size / 9,
            )
    elif badge_type is CounterBadge.UNSUPPLIED:
        shapes.draw_no_entry_icon(canvas, centre, radius)
    else:
        warning = [centre + point * radius for point in (-1j, 1 + 0.9j, -1 + 0.9j)]
        canvas.draw_polygon(warning, palette.GOLD, palette.INK, 2)
        canvas.draw_text(centre + 0.24j * radius, "!", round(size * 0.8), palette.INK)
    return canvas.to_sprite()


@lru_cache(maxsize=8)
def render_headquarters(side: Side, size: int) -> Sprite:
    canvas, (background, foreground) = Canvas(size + 2, size + 2), COUNTER_COLOURS[side]
    canvas.draw_circle(canvas.centre, size / 2, foreground)
    canvas.draw_circle(canvas.centre, size / 2 - 2, background)
    draw_flag(canvas, canvas.centre, size * 0.3, foreground)
    return canvas.to_sprite()


def draw_flag(canvas: Canvas, centre: Point, radius: float, colour: str) -> None:
    pennant = (-0.55 - 1j, 1.05 - 0.4j, -0.55 + 0.25j)
    canvas.draw_polygon([centre + point * radius for point in pennant], colour)
    canvas.draw_line((centre - (0.55 + 0.9j) * radius, centre - (0.55 - 1j) * radius), colour, 2.6)


@lru_cache(maxsize=64)
def render_dump(side: Side, count: int | None, height: int) -> Sprite:
    """Return a fuel drum, labelled with `count` unless it is None."""
    canvas = Canvas(height, height + 2)
    centre, x, y, lid = canvas.centre, height * 0.4, height * 0.36, height * 0.14
    background, foreground = COUNTER_COLOURS[side]
    for inset, colour in ((0, foreground), (1 + height / 34, background)):
        canvas.draw_rectangle(shapes.build_rectangle(centre, x - inset, y), colour)
        canvas.draw_ellipse(shapes.build_rectangle(centre + y * 1j, x - inset, lid - inset), colour)
    for inset, colour in ((0, palette.INK), (1 + height / 60, SIDE_COLOURS[side].pale)):
        canvas.draw_ellipse(shapes.build_rectangle(centre - y * 1j, x - inset, lid - inset), colour)
    if count is not None:
        canvas.draw_text(centre + 0.11j * height, str(count), round(height * 0.72), foreground)
    else:
        for y_offset in (0, 0.22j * height):
            hoop = (
                Point(x * (1j ** (index / 4)).real, lid * (1j ** (index / 4)).imag)
                for index in range(9)
            )
            canvas.draw_line(
                [centre + (vertex - 0.1j * height) * 0.9 + y_offset for vertex in hoop],
                foreground,
                height / 20,
            )
    return canvas.to_sprite()


@lru_cache(maxsize=16)
def render_kind_symbol(kind: str, colour: str) -> Sprite:
    """Return the military map symbol for `kind`, a value of a game's `UnitKind`."""
    canvas = Canvas(42, 28)
    centre, corner = canvas.centre, 18 + 10j
    if kind == "headquarters":
        draw_flag(canvas, centre, 12, colour)
        return canvas.to_sprite()
    corners = [
        centre + vertex for vertex in (corner, corner.conjugate(), -corner, -corner.conjugate())
    ]
    canvas.draw_line([*corners, corners[0]], colour, 2.4)
    if kind == "artillery":
        canvas.draw_circle(centre, 5.5, colour)
    elif kind == "armour":
        canvas.draw_rectangle(shapes.build_rectangle(centre, 12, 5.5), colour, 5.5)
    else:
        canvas.draw_line(corners[1::2], colour, 2.4)
    if kind in ("infantry", "motorised", "garrison"):
        canvas.draw_line(corners[::2], colour, 2.4)
    if kind == "motorised":
        canvas.draw_line((centre - 10j, centre + 10j), colour, 2.4)
    return canvas.to_sprite()


@lru_cache(maxsize=16)
def render_side_marker(side: Side, size: int, is_unsupplied: bool = False) -> Sprite:
    """Return the emblem of `side`: square for the Axis and round for the Allies."""
    canvas, half_size = Canvas(size + 10, size + 10), size / 2
    outlines = [(5, palette.PAPER), (4, palette.RED)] if is_unsupplied else []
    face, _ = COUNTER_COLOURS[side]
    for margin, colour in (*outlines, (0, palette.INK), (-1.5, face)):
        corners = shapes.build_rectangle(canvas.centre, half_size + margin, half_size + margin)
        if side is Side.AXIS:
            canvas.draw_rectangle(corners, colour, 2)
        else:
            canvas.draw_ellipse(corners, colour)
    shapes.draw_emblem(canvas, canvas.centre, side, half_size * 0.6)
    return canvas.to_sprite()


@lru_cache(maxsize=4)
def render_battle_marker(height: int) -> Sprite:
    return resize_sprite(render_battle_badge(False), height * 4 // 3, height)


@lru_cache(maxsize=4)
def render_large_battle_marker(zoom: Zoom) -> Sprite:
    """Return a battle marker large enough to be visible behind a counter."""
    radius = zoom.row_height * 0.78
    canvas = Canvas(round(2 * radius) + 6, round(2 * radius) + 6, scale=2)
    canvas.draw_polygon(
        shapes.build_star(canvas.centre, 14, radius, radius * 0.72), palette.GOLD, palette.RED, 2.5
    )
    return canvas.to_sprite()
