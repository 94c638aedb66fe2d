"""The icons on blinds and groups. They differ in shape as well as in colour."""

from functools import cache

from bot.presentation.games.solo_chq.rendering.board_model import MarkerActivity
from bot.presentation.rendering import palette
from bot.presentation.rendering.canvas import Canvas, Sprite
from bot.presentation.rendering.palette import SIDE_COLOURS
from engine.games.solo_chq.value_types import LOST_POINTS, SHAKEN_POINTS

UNIT_ICON_SIZE = (30, 34)


@cache
def render_activity_icon(activity: MarkerActivity) -> Sprite:
    """Return a downward arrow for `ACTING`, a tick for `ACTIVATED`, or else an empty sprite."""
    canvas = Canvas(36, 36)
    centre = canvas.centre
    if activity is MarkerActivity.ACTING:
        arrow = (-6 - 14j, 6 - 14j, 6 - 2j, 15 - 2j, 15j, -15 - 2j, -6 - 2j)
        canvas.draw_polygon([centre + point for point in arrow], palette.INK, palette.PAPER, 2.6)
    elif activity is MarkerActivity.ACTIVATED:
        canvas.draw_circle(centre, 17, palette.PAPER)
        canvas.draw_circle(centre, 15, palette.BLUE)
        canvas.draw_line((centre - 8, centre - 2.5 + 6j, centre + 8 - 6j), palette.PAPER, 4.5)
    return canvas.to_sprite()


@cache
def render_unit_icon(points: int) -> Sprite:
    """Return a plain block for 0 `points`, a cross for a lost unit, or else a numbered block."""
    canvas, (width, height) = Canvas(*UNIT_ICON_SIZE), UNIT_ICON_SIZE
    centre = canvas.centre
    if points >= LOST_POINTS:
        for colour, line_width in ((palette.PAPER, 10), (palette.DARK_RED, 5)):
            for offset in (9 + 10j, 9 - 10j):
                canvas.draw_line((centre - offset, centre + offset), colour, line_width)
        return canvas.to_sprite()
    fill, text_colour = (
        (palette.RED, palette.PAPER) if points == SHAKEN_POINTS else (palette.GOLD, palette.INK)
    )
    canvas.draw_rectangle((0, 0, width, height), palette.INK, 5)
    canvas.draw_rectangle(
        (2, 2, width - 2, height - 2), fill if points else SIDE_COLOURS["axis"].block, 3
    )
    if points:
        canvas.draw_text(centre, str(points), 34, text_colour)
    return canvas.to_sprite()
