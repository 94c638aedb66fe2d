"""The card of a revealed command group: its number, its name and each unit's disruption."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import ceil

from bot.presentation.games.solo_chq.formatting import list_unit_names
from bot.presentation.games.solo_chq.rendering.board_model import BoardMarker, MarkerActivity
from bot.presentation.games.solo_chq.rendering.dynamic_text import render_dynamic_text
from bot.presentation.games.solo_chq.rendering.icons import (
    UNIT_ICON_SIZE,
    render_activity_icon,
    render_unit_icon,
)
from bot.presentation.rendering import palette
from bot.presentation.rendering.canvas import (
    Canvas,
    PlacedSprite,
    Sprite,
    centre_sprite,
    lay_out_row,
    place_sprite,
    render_text,
)
from bot.presentation.rendering.geometry import Box, Point
from bot.presentation.rendering.name_fitting import truncate_name
from bot.presentation.rendering.palette import SIDE_COLOURS
from engine.games.solo_chq.value_types import LOST_POINTS, CommandGroup

CARD_WIDTH = 354
TITLE_HEIGHT = 54
LINE_HEIGHT = 37
NUMBER_WIDTH = 42
UNIT_FONT_SIZE = 28
MAX_UNIT_LABEL_WIDTH = 136
AXIS_COLOURS = SIDE_COLOURS["axis"]
TITLE_COLOURS = {
    MarkerActivity.WAITING: (AXIS_COLOURS.arrow, palette.PAPER),
    MarkerActivity.ACTING: (palette.GOLD, palette.INK),
    MarkerActivity.ACTIVATED: (AXIS_COLOURS.face, AXIS_COLOURS.dark),
}
"""The title's background and text colours: dark, gold or pale, matching the blinds."""


def get_card_height(group: CommandGroup, is_large: bool) -> int:
    return TITLE_HEIGHT + LINE_HEIGHT * ceil(len(group.units) / 2) + 7 if is_large else TITLE_HEIGHT


def place_card(
    marker: BoardMarker, group: CommandGroup, is_large: bool, left: int, top: int
) -> Iterator[PlacedSprite]:
    """Yield a card's sprites. A large card names its units; a small one has only their icons."""
    yield place_sprite(
        _render_card_background(marker.activity, get_card_height(group, is_large)), left, top
    )
    blind, (_, text_colour) = marker.blind, TITLE_COLOURS[marker.activity]
    title_box, points = Box(left, top, left + CARD_WIDTH, top + TITLE_HEIGHT), marker.points
    yield centre_sprite(
        render_text(str(blind.number), 50, text_colour),
        title_box.top_left + Point(24, TITLE_HEIGHT / 2),
    )
    icons = (
        [] if marker.activity is MarkerActivity.WAITING else [render_activity_icon(marker.activity)]
    )
    if is_large:
        yield from _place_unit_labels(
            group, points, title_box.top_left + Point(8, TITLE_HEIGHT + 3)
        )
    else:
        icons = [*map(render_unit_icon, points), *icons]
    icons_left = title_box.right - 5 - sum(icon.width + 2 for icon in icons)
    yield from lay_out_row(icons, title_box, icons_left, 2)
    font_size, max_width = 34 if is_large else 30, icons_left - left - NUMBER_WIDTH - 6
    name = truncate_name(group.name, font_size, max_width) or "Group"
    yield from lay_out_row(
        [render_dynamic_text(name, font_size, text_colour)], title_box, left + NUMBER_WIDTH + 2, 0
    )


def build_unit_labels(units: Sequence[str]) -> list[str]:
    """Return a label for each of `units`, numbered if it is undrawable or a duplicate."""
    truncated = [truncate_name(unit, UNIT_FONT_SIZE, MAX_UNIT_LABEL_WIDTH) for unit in units]
    return [
        label
        if label and truncated.count(label) == 1
        else _format_numbered_label(units[number - 1], number)
        for number, label in enumerate(truncated, 1)
    ]


def _format_numbered_label(unit: str, number: int) -> str:
    return f"{truncate_name(unit, UNIT_FONT_SIZE, MAX_UNIT_LABEL_WIDTH - 36) or 'Unit'} #{number}"


def _place_unit_labels(
    group: CommandGroup, points: Sequence[int], corner: Point
) -> Iterator[PlacedSprite]:
    for index, label in enumerate(build_unit_labels(list_unit_names(group))):
        line_index, column = divmod(index, 2)
        left, top = (
            int(corner.real) + column * (CARD_WIDTH // 2 - 5),
            int(corner.imag) + line_index * LINE_HEIGHT,
        )
        text_colour = AXIS_COLOURS.edge if points[index] >= LOST_POINTS else palette.INK
        yield place_sprite(render_unit_icon(points[index]), left, top)
        yield place_sprite(
            render_dynamic_text(label, UNIT_FONT_SIZE, text_colour),
            left + UNIT_ICON_SIZE[0] + 3,
            top,
        )


@lru_cache(maxsize=6)
def _render_card_background(activity: MarkerActivity, height: int) -> Sprite:
    canvas = Canvas(CARD_WIDTH, height, scale=2)
    canvas.draw_rectangle((0, 0, CARD_WIDTH, height), AXIS_COLOURS.dark, 9)
    canvas.draw_rectangle((3, 3, CARD_WIDTH - 3, height - 3), TITLE_COLOURS[activity][0], 6)
    if height > TITLE_HEIGHT:
        canvas.draw_rectangle(
            (3, TITLE_HEIGHT - 2, CARD_WIDTH - 3, height - 3), AXIS_COLOURS.pale, 6
        )
    return canvas.to_sprite()
