"""The board's header: the turn, the date and the awaited side."""

from functools import cache, lru_cache
from typing import NamedTuple

from PIL import Image

from bot.presentation.hexmap.board_layout import HEADER_BOX
from bot.presentation.hexmap.colours import FUTURE_TURN_COLOUR
from bot.presentation.rendering import palette, shapes
from bot.presentation.rendering.canvas import Canvas, PlacedSprite, Sprite, lay_out_row, render_text
from bot.presentation.rendering.palette import SIDE_COLOURS
from engine.core.sides import Side

MARGIN = 14
TRACK_WIDTH = 152
FONT_SIZE = 36


class Header(NamedTuple):
    turn: int
    turns: range
    """Every turn that the game can have."""
    date: str
    side: Side | None
    """The awaited side, or the winner."""
    status: str
    is_over: bool


def layout_header(header: Header) -> list[PlacedSprite]:
    turn, turns = header.turn, header.turns
    width = max(1, TRACK_WIDTH // len(turns) - 2)
    past_marker, future_marker = (
        _render_turn_marker(width, palette.SLATE),
        _render_turn_marker(width, FUTURE_TURN_COLOUR),
    )
    track = lay_out_row(
        [
            *[past_marker] * (turn - turns[0]),
            _render_current_turn(turn),
            *[future_marker] * (turns[-1] - turn),
        ],
        HEADER_BOX,
        MARGIN,
        2,
    )
    date = [render_text(word, FONT_SIZE, palette.PAPER) for word in header.date.split()]
    status = [_render_emblem(header.side)] if header.side else []
    status.append(
        render_text(header.status, FONT_SIZE, palette.GOLD if header.is_over else palette.PAPER)
    )
    left = HEADER_BOX.right - MARGIN - sum(sprite.width + 6 for sprite in status) + 6
    return [
        *track,
        *lay_out_row(date, HEADER_BOX, track[-1].box.right + 16, 7),
        *lay_out_row(status, HEADER_BOX, left, 6),
    ]


@lru_cache(maxsize=8)
def _render_turn_marker(width: int, colour: str) -> Sprite:
    return Image.new("RGBa", (width, 32), colour)


@lru_cache(maxsize=8)
def _render_current_turn(turn: int) -> Sprite:
    canvas = Canvas(58, 52, scale=2)
    canvas.draw_rectangle((0, 0, 58, 52), palette.GOLD, 6)
    canvas.draw_text(canvas.centre, str(turn), 46, palette.INK)
    return canvas.to_sprite()


@cache
def _render_emblem(side: Side) -> Sprite:
    canvas = Canvas(50, 44)
    canvas.draw_rectangle((0, 0, 44, 44), SIDE_COLOURS[side].block, 4 if side is Side.AXIS else 12)
    shapes.draw_emblem(canvas, 22 + 22j, side, 14)
    return canvas.to_sprite()
