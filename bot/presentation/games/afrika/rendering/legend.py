"""The entries of the board's legend."""

from functools import cache

from PIL import Image

from bot.presentation.games.afrika.rendering.symbols import (
    draw_box,
    render_leader,
    render_step_bar,
)
from bot.presentation.hexmap import legend, symbols
from bot.presentation.hexmap.labels import render_label
from bot.presentation.hexmap.legend import LegendType
from bot.presentation.hexmap.map_features import MapFeature, draw_fortress, render_feature
from bot.presentation.hexmap.route_arrows import DASHED_COLOURS
from bot.presentation.hexmap.symbols import CounterBadge
from bot.presentation.rendering import palette, shapes
from bot.presentation.rendering.canvas import Canvas, Sprite
from bot.presentation.rendering.hex_projection import Zoom
from engine.core.sides import Side


@cache
def render_legend(legend_type: LegendType, is_wide: bool) -> Image.Image:
    *highlight_entries, counter_entry = legend.list_highlight_entries(legend_type, is_wide)
    if legend_type is LegendType.SUPPLY:
        highlight_entries.append((symbols.render_badge(CounterBadge.CRITICAL, 28), "will starve"))
    factors = render_label("9-6", 24, *symbols.COUNTER_COLOURS[Side.ALLIED])
    fort, box = (
        render_feature(MapFeature(draw), Zoom(22, 26)).sprite for draw in (draw_fortress, draw_box)
    )
    road, _, escarpment, impassable = legend.list_terrain_entries()
    first_row = [
        *highlight_entries,
        counter_entry if is_wide else (factors, "attack-defence"),
        (render_step_bar(2, 3, 44, 16), "steps"),
        (symbols.render_badge(CounterBadge.UNSUPPLIED, 28), "unfed"),
    ]
    second_row = [
        (_render_star(), "victory place"),
        (symbols.render_dump(Side.ALLIED, 3, 32), "supply points"),
        (render_leader(28), "leader"),
        (_render_dashes(DASHED_COLOURS["truck"], palette.PAPER), "truck"),
        (_render_dashes(DASHED_COLOURS["ship"], palette.DEEP_WATER), "ship"),
    ]
    third_row = [road, escarpment, impassable, (fort, "fort"), (box, "box")]
    if not is_wide:
        third_row.append(counter_entry)
    return legend.render_legend([first_row, second_row, third_row])


def _render_star() -> Sprite:
    canvas = Canvas(28, 28)
    canvas.draw_polygon(shapes.build_star(canvas.centre + 1j, 5, 14, 6), palette.INK)
    return canvas.to_sprite()


def _render_dashes(colour: str, background: str) -> Sprite:
    canvas = Canvas(50, 26)
    canvas.draw_rectangle((0, 0, 50, 26), background, 4)
    for left in (3, 17):
        canvas.draw_rectangle((left, 10, left + 10, 16), colour)
    canvas.draw_polygon([31 + 4j, 47 + 13j, 31 + 22j], colour)
    return canvas.to_sprite()
