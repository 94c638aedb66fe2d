"""The badges of a location: block counts and supply status."""

from functools import cache, lru_cache

from bot.presentation.games.rommels_war.rendering import tiles
from bot.presentation.games.rommels_war.rendering.supply_status import SupplyStatus
from bot.presentation.rendering import palette, shapes
from bot.presentation.rendering.canvas import Canvas, Sprite, measure_text_width
from bot.presentation.rendering.palette import SIDE_COLOURS
from engine.games.rommels_war.blocks import Side

COUNT_BADGE_WIDTH = 48
STATUS_BADGE_HEIGHT = 36
SUPPLY_LABELS = {SupplyStatus.OUT_OF_SUPPLY: "CUT OFF", SupplyStatus.PORT_SUPPLY: "BY SEA"}
SUPPLY_COLOURS = {SupplyStatus.OUT_OF_SUPPLY: palette.RED, SupplyStatus.PORT_SUPPLY: palette.BLUE}


@lru_cache(maxsize=160)
def render_count_badge(side: Side, count: int, supply_status: SupplyStatus | None) -> Sprite:
    """Return a badge that is round for the Allies and hexagonal for the Axis, unlike any block."""
    canvas, centre = Canvas(COUNT_BADGE_WIDTH, tiles.HEIGHT), 24 + 30j
    # In a battle, the colour shows which side the supply badge applies to.
    fill = SUPPLY_COLOURS[supply_status] if supply_status else SIDE_COLOURS[side].dark
    if side is Side.ALLIED:
        canvas.draw_ellipse(shapes.build_rectangle(centre, 24, 26), palette.PAPER)
        canvas.draw_ellipse(shapes.build_rectangle(centre, 22, 24), fill)
    else:
        outline = shapes.build_symmetric_polygon(centre, (-26j, 22 - 15j, 22 + 15j, 26j))
        canvas.draw_polygon(outline, fill, palette.PAPER, 2)
    canvas.draw_text(centre, str(count), 46 if count < 10 else 40, palette.PAPER)
    return canvas.to_sprite()


@lru_cache(maxsize=2)
def render_supply_badge(supply_status: SupplyStatus) -> Sprite:
    colour = SUPPLY_COLOURS[supply_status]
    canvas = _draw_status_badge(SUPPLY_LABELS[supply_status], colour)
    if supply_status is SupplyStatus.OUT_OF_SUPPLY:
        canvas.draw_circle(20 + 18j, 12, palette.PAPER)
        canvas.draw_rectangle(shapes.build_rectangle(20 + 18j, 8.5, 2.5), colour)
    else:
        shapes.draw_anchor(canvas, 20 + 18j, 12, palette.PAPER)
    return canvas.to_sprite()


@cache
def render_moved_badge() -> Sprite:
    canvas = _draw_status_badge("MOVED", palette.GREEN)
    shapes.draw_tick_icon(canvas, 20 + 18j)
    return canvas.to_sprite()


def _draw_status_badge(label: str, colour: str) -> Canvas:
    """Return a badge with space for an icon to the left of `label`."""
    width = measure_text_width(label, 32) + 46
    canvas = Canvas(width, STATUS_BADGE_HEIGHT)
    canvas.draw_rectangle((0, 0, width, STATUS_BADGE_HEIGHT), palette.PAPER, 8)
    canvas.draw_rectangle((2, 2, width - 2, STATUS_BADGE_HEIGHT - 2), colour, 6)
    canvas.draw_text(canvas.centre + 14, label, 32, palette.PAPER)
    return canvas
