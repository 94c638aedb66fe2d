"""The board's header: the turn track, the side to move, the card, and the port's holder."""

from functools import lru_cache

from bot.presentation.games.rommels_war.rendering import captions
from bot.presentation.games.rommels_war.rendering.dimensions import MAP_PANELS
from bot.presentation.games.rommels_war.rendering.tiles import BlockTile, render_tile
from bot.presentation.identity_cache import cache_by_identity
from bot.presentation.rendering import palette, shapes
from bot.presentation.rendering.canvas import (
    Canvas,
    PlacedSprite,
    Sprite,
    lay_out_row,
    measure_text_width,
    render_text,
)
from bot.presentation.rendering.geometry import Box, Point
from bot.presentation.rendering.palette import SIDE_COLOURS
from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.rules import victory
from engine.games.rommels_war.state import PublicState
from engine.games.rommels_war.views import View

HEADER_AREA = Box(*MAP_PANELS["header"])
MARGIN = 14
TRACK_WIDTH = 460
MONTH_WIDTH = 150
STATUS_LEFT = 652
PORT_WIDTH = 432
EMBLEM_WIDTH = 44
PAST_TURN_COLOUR = SIDE_COLOURS["axis"].edge


@cache_by_identity
def render_header(view: View) -> list[PlacedSprite]:
    public_state = view.public_state
    turns = public_state.scenario.turns
    month = turns[public_state.turn - 1] if public_state.turn else "Set-up"
    turn_sprites = [
        _render_turn_track(len(turns), public_state.turn),
        render_text(month, 42, palette.PAPER, MONTH_WIDTH),
    ]
    port_sprites = _render_port_status(public_state)
    port_left = HEADER_AREA.right - MARGIN - sum(sprite.width + 8 for sprite in port_sprites) + 8
    return [
        *lay_out_row(turn_sprites, HEADER_AREA, MARGIN, 14),
        *lay_out_row(_render_status(view), HEADER_AREA, STATUS_LEFT, 10),
        *lay_out_row(port_sprites, HEADER_AREA, port_left, 8),
    ]


def _render_status(view: View) -> list[Sprite]:
    public_state = view.public_state
    if public_state.outcome:
        title, subtitle = captions.format_outcome(public_state, public_state.outcome)
        emblem = _render_emblem(captions.get_winning_side(public_state, public_state.outcome))
        return [
            *emblem,
            render_text(title, 42, palette.GOLD),
            render_text(subtitle, 32, palette.MIST, 170),
        ]
    if not public_state.turn:
        text = "Opening forces" if public_state.sides else "Bidding for sides"
        return [render_text(text, 42, palette.PAPER)]
    sprites = [
        *_render_emblem(public_state.mover),
        render_text(captions.format_activity(public_state), 42, palette.PAPER),
    ]
    card = captions.get_visible_card(view)
    return sprites if card is None else [*sprites, _render_card(card, public_state.card_spent)]


def _render_port_status(public_state: PublicState) -> list[Sprite]:
    holder = victory.get_port_holder(public_state)
    name = render_text(
        f"{public_state.board.get_name(public_state.board.port)}:", 42, palette.MIST, 170
    )
    colour = (
        palette.GOLD if holder and victory.is_surrounded(public_state, holder) else palette.PAPER
    )
    max_width = PORT_WIDTH - name.width - EMBLEM_WIDTH
    return [
        name,
        *_render_emblem(holder),
        render_text(captions.format_port_status(public_state), 42, colour, max_width),
    ]


def _render_emblem(side: Side | None) -> list[Sprite]:
    return [render_tile(BlockTile(side), EMBLEM_WIDTH)] if side else []


@lru_cache(maxsize=32)
def _render_turn_track(turn_count: int, current_turn: int) -> Sprite:
    cell_width = min(52, TRACK_WIDTH // turn_count)
    canvas = Canvas(cell_width * turn_count, 56, scale=2)
    for turn_number in range(1, turn_count + 1):
        centre = Point(cell_width * (turn_number - 0.5), 28)
        if turn_number == current_turn:
            canvas.draw_rectangle(
                shapes.build_rectangle(centre, cell_width / 2, 28), palette.GOLD, 6
            )
            canvas.draw_text(centre, str(turn_number), 46, palette.INK)
        else:
            is_past = turn_number < current_turn
            canvas.draw_rectangle(
                shapes.build_rectangle(centre, cell_width / 2 - 2, 22),
                palette.NAVY if is_past else palette.SLATE,
                5,
            )
            canvas.draw_text(
                centre, str(turn_number), 34, PAST_TURN_COLOUR if is_past else palette.PAPER
            )
    return canvas.to_sprite()


@lru_cache(maxsize=8)
def _render_card(value: int, is_spent: bool) -> Sprite:
    label = "card used" if is_spent else "card"
    left = measure_text_width(label, 34) + 14
    canvas = Canvas(left + 60, 62)
    canvas.draw_text(left / 2 + 31j, label, 34, palette.MIST)
    canvas.draw_rectangle((left, 1, left + 60, 61), palette.SLATE if is_spent else palette.PAPER, 6)
    canvas.draw_text(left + 30 + 31j, f"+{value}", 48, palette.MIST if is_spent else palette.RED)
    return canvas.to_sprite()
