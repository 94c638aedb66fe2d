"""The header: the turn, the status, and both sides' morale."""

from collections.abc import Iterator
from functools import cache, lru_cache

from bot.presentation.games.solo_chq.rendering import board_model
from bot.presentation.games.solo_chq.rendering.dynamic_text import render_dynamic_text
from bot.presentation.games.solo_chq.rendering.regions import HEADER_BOX
from bot.presentation.rendering import palette, shapes
from bot.presentation.rendering.canvas import (
    Canvas,
    PlacedSprite,
    Sprite,
    lay_out_row,
    place_sprite,
)
from bot.presentation.rendering.palette import SIDE_COLOURS
from engine.games.solo_chq.state import PublicState
from engine.games.solo_chq.value_types import Side

MARGIN = 14
MORALE_BAR_SIZE = (176, 18)
MORALE_LEFT_BY_SIDE = {Side.AXIS: 556, Side.ALLIED: 884}
"""The x coordinate of each side's morale display."""


def place_header(public_state: PublicState) -> Iterator[PlacedSprite]:
    colour = palette.GOLD if public_state.outcome else palette.PAPER
    status_sprite = render_dynamic_text(board_model.format_status(public_state), 42, colour, 340)
    yield from lay_out_row(
        [_render_stage_badge(board_model.format_stage(public_state)), status_sprite],
        HEADER_BOX,
        MARGIN,
        18,
    )
    for side, left in MORALE_LEFT_BY_SIDE.items():
        army = public_state.get_army(side)
        morale_sprite = render_dynamic_text(
            str(army.morale), 64, palette.PAPER if army.morale else palette.GOLD
        )
        yield from lay_out_row([_render_emblem(side)], HEADER_BOX, left, 0)
        yield place_sprite(
            render_dynamic_text(f"of {army.initial_morale} morale", 32, palette.MIST), left + 126, 8
        )
        yield from lay_out_row([morale_sprite], HEADER_BOX, left + 88 - morale_sprite.width // 2, 0)
        yield place_sprite(
            _render_morale_bar(side, army.morale, army.initial_morale), left + 126, 48
        )


@lru_cache(maxsize=2)
def _render_stage_badge(text: str) -> Sprite:
    canvas = Canvas(164, 56, scale=2)
    canvas.draw_rectangle((0, 0, 164, 56), palette.GOLD, 6)
    canvas.draw_text(canvas.centre, text, 42, palette.INK)
    return canvas.to_sprite()


@cache
def _render_emblem(side: Side) -> Sprite:
    canvas = Canvas(52, 52)
    canvas.draw_rectangle((0, 0, 52, 52), SIDE_COLOURS[side].face, 6 if side is Side.AXIS else 26)
    shapes.draw_emblem(canvas, canvas.centre, side, 19)
    return canvas.to_sprite()


@lru_cache(maxsize=4)
def _render_morale_bar(side: Side, morale: int, initial_morale: int) -> Sprite:
    canvas, (width, height) = Canvas(*MORALE_BAR_SIZE, scale=2), MORALE_BAR_SIZE
    canvas.draw_rectangle((0, 0, width, height), palette.SLATE, 3)
    if morale:
        canvas.draw_rectangle(
            (0, 0, width * morale / initial_morale, height), SIDE_COLOURS[side].face, 2
        )
    return canvas.to_sprite()
