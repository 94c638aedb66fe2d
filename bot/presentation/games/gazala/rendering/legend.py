"""The legend along the image's bottom edge."""

from collections.abc import Iterator

from bot.presentation.games.gazala.rendering import force_tags, lines, march_arrows
from bot.presentation.games.gazala.rendering.dimensions import LEGEND_AREA
from bot.presentation.games.gazala.rendering.nameplates import (
    ZoneNameplate,
    draw_supply_source,
    render_nameplate,
)
from bot.presentation.rendering.canvas import Canvas, PlacedSprite, Sprite, merge_sprites
from bot.presentation.rendering.legend_layout import LegendLayout, render_arrow_sample
from bot.presentation.rendering.shared_sprites import render_battle_badge
from engine.games.gazala.forces import Fortification, Side

LEGEND = LegendLayout(LEGEND_AREA._replace(top=LEGEND_AREA.top + 4), row_count=3, font_size=38)


def render_legend() -> Iterator[PlacedSprite]:
    return LEGEND.lay_out_entries(render_legend_entries())


def render_legend_entries() -> list[Sprite]:
    samples = (
        (render_nameplate(ZoneNameplate("Axis", Side.AXIS)), ""),
        (render_nameplate(ZoneNameplate("Commonwealth", Side.ALLIED)), ""),
        (render_nameplate(ZoneNameplate("brigade box", Side.ALLIED, is_box=True)), ""),
        (_render_supply_source_sample(Side.AXIS), "Axis entry"),
        (_render_supply_source_sample(Side.ALLIED), "supply"),
        (merge_sprites(lines.render_perimeter((0, 54))).sprite, "perimeter"),
        (lines.render_minefield_icon(False), "mines"),
        (lines.render_minefield_icon(True), "gap in mines"),
        (force_tags.render_fortification_icon(Fortification.BASIC), "fortified (1–3)"),
        (force_tags.render_unsupplied_icon(), "no supply"),
        (render_battle_badge(True), "battle"),
        (render_battle_badge(False), "fought"),
        (render_arrow_sample(march_arrows.ORDER_STYLE), "order sent"),
        (render_arrow_sample(march_arrows.DRAFT_STYLE), "not sent"),
        (force_tags.render_hold_icon(), "holding"),
        (render_arrow_sample(march_arrows.MARCH_STYLES[Side.AXIS]), "moved"),
        (render_arrow_sample(march_arrows.RETREAT_STYLE), "retreat"),
    )
    return [LEGEND.render_entry(sample, label) for sample, label in samples]


def _render_supply_source_sample(side: Side) -> Sprite:
    canvas = Canvas(42, 42)
    draw_supply_source(canvas, canvas.centre, side, "")
    return canvas.to_sprite()
