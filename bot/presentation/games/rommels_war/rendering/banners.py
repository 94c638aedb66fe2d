"""The banner that replaces an empty tray: the game's title, or its result."""

from functools import cache

from bot.presentation.games.rommels_war.rendering import captions
from bot.presentation.games.rommels_war.rendering.tray import TRAY_AREA
from bot.presentation.rendering import palette
from bot.presentation.rendering.canvas import Canvas, PlacedSprite, Sprite, place_sprite
from bot.presentation.rendering.shared_sprites import render_result_banner
from engine.games.rommels_war.state import PublicState


def render_banner(public_state: PublicState) -> PlacedSprite:
    if public_state.outcome is None:
        sprite = _render_title()
    else:
        winner = captions.get_winning_side(public_state, public_state.outcome)
        sprite = render_result_banner(
            winner, *captions.format_outcome(public_state, public_state.outcome)
        )
    return place_sprite(sprite, TRAY_AREA.right - 18 - sprite.width, TRAY_AREA.top + 20)


@cache
def _render_title() -> Sprite:
    canvas = Canvas(330, 88, scale=2)
    canvas.draw_text(165 + 25j, "ROMMEL’S WAR", 58, palette.SAND)
    canvas.draw_text(165 + 72j, "N O R T H   A F R I C A", 24, palette.FOAM)
    for left in (8, 270):
        canvas.draw_rectangle((left, 71, left + 52, 73), palette.FOAM)
    return canvas.to_sprite()
