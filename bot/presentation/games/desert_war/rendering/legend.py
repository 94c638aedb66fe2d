"""The entries of the board's legend."""

from functools import cache

from PIL import Image

from bot.presentation.hexmap import legend, symbols
from bot.presentation.hexmap.symbols import CounterBadge
from engine.games.desert_war.units import Side


@cache
def render_legend(legend_type: legend.LegendType, is_wide: bool) -> Image.Image:
    first_row = [
        *legend.list_highlight_entries(legend_type, is_wide),
        (symbols.render_badge(CounterBadge.UNSUPPLIED, 28), "unsupplied"),
        (symbols.render_badge(CounterBadge.CRITICAL, 28), "last chance"),
    ]
    second_row = [
        *legend.list_terrain_entries(),
        (symbols.render_dump(Side.ALLIED, None, 30), "dump"),
        (symbols.render_headquarters(Side.ALLIED, 28), "HQ"),
    ]
    return legend.render_legend([first_row, second_row])
