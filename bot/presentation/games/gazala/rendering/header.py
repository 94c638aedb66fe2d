"""The image's header: the turn and its dates, the phase, and both sides' VP."""

from functools import lru_cache

from bot.presentation.games.gazala.rendering import board_status
from bot.presentation.games.gazala.rendering.dimensions import HEADER_AREA
from bot.presentation.games.gazala.rendering.force_tags import ForceTag, render_force_tag
from bot.presentation.rendering import palette
from bot.presentation.rendering.canvas import Canvas, PlacedSprite, Sprite, lay_out_row, render_text
from engine.games.gazala.forces import Side
from engine.games.gazala.state import PublicState

MARGIN = 14
GAP = 10


def render_header(public_state: PublicState) -> list[PlacedSprite]:
    score_sprites = [render_text("VP", 42, palette.MIST)]
    for side in Side:
        score_sprites += [
            render_force_tag(ForceTag(side, "")),
            render_text(str(public_state.compute_vp(side)), 46, palette.PAPER),
        ]
    score_left = (
        HEADER_AREA.right - MARGIN - sum(sprite.width + GAP for sprite in score_sprites) + GAP
    )
    turn_badges = (
        [_render_turn_badge(public_state.turn, public_state.pack.turn_count)]
        if public_state.turn
        else []
    )
    dates = render_text(board_status.format_turn_dates(public_state), 42, palette.PAPER, 270)
    colour = palette.GOLD if public_state.outcome else palette.MIST
    status = render_text(board_status.format_status(public_state), 42, colour, 510)
    return [
        *lay_out_row([*turn_badges, dates, status], HEADER_AREA, MARGIN, 22),
        *lay_out_row(score_sprites, HEADER_AREA, score_left, GAP),
    ]


@lru_cache(maxsize=2)
def _render_turn_badge(turn: int, turn_count: int) -> Sprite:
    canvas = Canvas(184, 52, scale=2)
    canvas.draw_rectangle((0, 0, 184, 52), palette.GOLD, 6)
    canvas.draw_text(canvas.centre, f"Turn {turn}/{turn_count}", 42, palette.INK)
    return canvas.to_sprite()
