"""What Afrika adds to the theatre map: stacks, supply, the off-map boxes and each side's points."""

from PIL import Image

from bot.presentation.games.afrika.rendering import captions
from bot.presentation.games.afrika.rendering.off_map import get_box_hexes, to_drawn_hex
from bot.presentation.hexmap import symbols
from bot.presentation.hexmap.board_layout import THEATRE_BOX, build_theatre_viewport
from bot.presentation.hexmap.labels import render_place_label
from bot.presentation.hexmap.theatre import LABEL_FONT_SIZE, TheatreOverlay, layout_result_banner
from bot.presentation.rendering import palette
from bot.presentation.rendering.canvas import (
    PlacedSprite,
    centre_sprite,
    lay_out_row,
    place_sprite,
    render_text,
)
from bot.presentation.rendering.geometry import Box, Point, to_pixel
from engine.core.sides import Side
from engine.core.text import format_count
from engine.games.afrika.board import OFF_MAP
from engine.games.afrika.state import PublicState

RESOURCES_BOX = Box(350, THEATRE_BOX.bottom - 38, THEATRE_BOX.right, THEATRE_BOX.bottom)
DUMP_OFFSET = Point(0, 26)
"""From a stack's marker to its dump, which is inland of it."""
DUMP_HEIGHT = 34
BOX_LABEL_WIDTH = 320


def build_theatre_overlay(state: PublicState) -> TheatreOverlay:
    board = state.scenario.board
    viewport = build_theatre_viewport(board.terrain)
    markers = {
        to_drawn_hex(board, location): symbols.render_side_marker(
            side, 18, any(unit in state.unsupplied_ids for unit in stack)
        )
        for side in Side
        for location, stack in state.get_stacks(side).items()
    }
    banners, reserved_boxes = _layout_status(state), []
    for location, hex_id in get_box_hexes(board).items():
        text = board.get_name(location).split()[-1]
        unit_count, dump = len(state.get_stack(location)), state.dumps.get(location)
        text += f": {format_count(unit_count, 'unit')}, {dump.points if dump else 0} SP"
        label = render_place_label(text, LABEL_FONT_SIZE, Side.AXIS)
        x, y = to_pixel(viewport.get_hex_centre(hex_id))
        banners.append(place_sprite(label, x + 16, y - label.height // 2))
        reserved_boxes.append(Box(x - 16, y - 18, x + BOX_LABEL_WIDTH, y + 18))
    for base in set(state.scenario.bases.values()) - OFF_MAP:
        x, y = to_pixel(viewport.get_hex_centre(base) + DUMP_OFFSET)
        reserved_boxes.append(Box(x, y, x, y).expand_by(DUMP_HEIGHT // 2))
    for location, dump in state.dumps.items():
        if location not in OFF_MAP:
            centre = viewport.get_hex_centre(location) + DUMP_OFFSET * (location in markers)
            banners.append(centre_sprite(symbols.render_dump(*dump, DUMP_HEIGHT), centre))
    return TheatreOverlay(banners, markers, tuple(reserved_boxes))


def _layout_status(state: PublicState) -> list[PlacedSprite]:
    """Return the result, or else a row with each side's air, trucks and shipping."""
    if state.outcome:
        level = captions.format_victory_level(state)
        banner, box = layout_result_banner(*captions.get_status(state), level)
        # The sea, where it would be, is taken by the labels of the victory places.
        return [place_sprite(banner, box.left, THEATRE_BOX.bottom - box.height - 6)]
    sprites = []
    for side in Side:
        text = captions.format_resources(state, side)
        sprites += [symbols.render_side_marker(side, 26), render_text(text, 30, palette.PAPER, 390)]
    width = sum(sprite.width + 4 for sprite in sprites) + 8
    left, top = RESOURCES_BOX.right - width, RESOURCES_BOX.top
    panel = Image.new("RGBa", (width, RESOURCES_BOX.height), palette.NAVY)
    return [place_sprite(panel, left, top), *lay_out_row(sprites, RESOURCES_BOX, left + 4, 4)]
