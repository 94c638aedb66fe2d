"""Sprites that every game's board shares: the battle badge, the result banner and the compass."""

from functools import lru_cache

from bot.presentation.rendering import palette, shapes
from bot.presentation.rendering.canvas import Canvas, Sprite, fit_font_size
from bot.presentation.rendering.geometry import Point
from bot.presentation.rendering.palette import SIDE_COLOURS


@lru_cache(maxsize=2)
def render_battle_badge(unresolved: bool) -> Sprite:
    canvas = Canvas(64, 48)
    fill, outline = (palette.RED, palette.PAPER) if unresolved else (palette.GOLD, palette.RED)
    star_points = [
        Point(point.real * 1.35, point.imag) for point in shapes.build_star(0, 10, 22, 16.5)
    ]
    canvas.draw_polygon([canvas.centre + point for point in star_points], fill, outline, 2)
    shapes.draw_swords(canvas, canvas.centre, 18, palette.PAPER if unresolved else palette.INK)
    return canvas.to_sprite()


@lru_cache(maxsize=16)
def render_result_banner(winner: str | None, title: str, subtitle: str) -> Sprite:
    width, height = 570, 164
    canvas = Canvas(width, height, scale=2)
    background = SIDE_COLOURS[winner].dark if winner else palette.NAVY
    for inset, colour in ((0, background), (6, palette.GOLD), (9, background)):
        canvas.draw_rectangle((inset, inset, width - inset, height - inset), colour, 16 - inset)
    left = 20
    if winner:
        canvas.draw_circle(84 + 82j, 54, SIDE_COLOURS[winner].block)
        shapes.draw_emblem(canvas, 84 + 82j, winner, 38)
        left = 150
    centre, max_width = (left + width - 24) / 2, width - 24 - left
    for text, y, font_size, colour in (
        (title, 58, 70, palette.GOLD),
        (subtitle, 118, 46, palette.PAPER),
    ):
        uppercase_text = text.upper()
        canvas.draw_text(
            Point(centre, y),
            uppercase_text,
            fit_font_size(uppercase_text, font_size, max_width),
            colour,
        )
    return canvas.to_sprite()


def render_compass() -> Sprite:
    canvas = Canvas(110, 150)
    centre = canvas.centre + 12j
    canvas.draw_circle(centre, 31, palette.FOAM + "a0")
    canvas.draw_circle(centre, 29, "#00000000")
    for octant in (1, 3, 5, 7, 0, 2, 4, 6):
        direction = 1j ** (octant / 2)
        tip = centre + direction * (27 if octant % 2 else 48)
        canvas.draw_polygon([centre, tip, centre + direction * (7 + 7j)], palette.FOAM)
        canvas.draw_polygon([centre, tip, centre + direction * (7 - 7j)], palette.SLATE)
    canvas.draw_text(centre - 62j, "N", 24, palette.FOAM)
    return canvas.to_sprite()
