"""Renders a blind as a numbered dust cloud."""

from functools import cache
from typing import NamedTuple

from bot.presentation.games.solo_chq.rendering.board_model import BoardMarker, MarkerActivity
from bot.presentation.games.solo_chq.rendering.icons import render_activity_icon
from bot.presentation.rendering import palette
from bot.presentation.rendering.canvas import (
    Canvas,
    PlacedSprite,
    Sprite,
    centre_sprite,
    place_sprite,
    render_text,
)
from bot.presentation.rendering.geometry import Point

CLOUD_CIRCLES = (
    (-0.31 + 0.14j, 0.17),
    (-0.2 - 0.06j, 0.19),
    (0.03 - 0.13j, 0.23),
    (0.23 - 0.02j, 0.18),
    (0.32 + 0.15j, 0.16),
    (0.12 + 0.16j, 0.2),
    (-0.11 + 0.16j, 0.2),
)
"""The centre and radius of each circle, as fractions of the cloud's width."""


class CloudColours(NamedTuple):
    outline: str
    shadow: str
    highlight: str
    text: str


CLOUD_COLOURS = {
    MarkerActivity.WAITING: CloudColours("#3b362f", "#5c554b", "#776e61", palette.PAPER),
    MarkerActivity.ACTING: CloudColours(palette.INK, "#e8a91c", palette.GOLD, palette.INK),
    MarkerActivity.ACTIVATED: CloudColours(palette.EARTH, "#e0cfac", "#f8f0dc", palette.UMBER),
}


def get_cloud_size(is_large: bool) -> tuple[int, int]:
    return (116, 90) if is_large else (86, 68)


def place_cloud(marker: BoardMarker, is_large: bool, left: int, top: int) -> list[PlacedSprite]:
    cloud_sprite, text_colour = (
        place_sprite(_render_cloud(marker.activity, is_large), left, top),
        CLOUD_COLOURS[marker.activity].text,
    )
    width, height = get_cloud_size(is_large)
    centre, number = (
        cloud_sprite.box.top_left + Point(width, height + 4) / 2,
        str(marker.blind.number),
    )
    if marker.is_dummy:
        return [
            cloud_sprite,
            centre_sprite(render_text(number, height // 2, text_colour), centre - 0.17j * height),
            centre_sprite(
                render_text("dummy", height // 3 + 2, text_colour), centre + 0.17j * height
            ),
        ]
    return [
        cloud_sprite,
        centre_sprite(render_text(number, height * 3 // 4, text_colour), centre),
        place_sprite(render_activity_icon(marker.activity), cloud_sprite.box.right - 29, top - 3),
    ]


@cache
def _render_cloud(activity: MarkerActivity, is_large: bool) -> Sprite:
    width, height = get_cloud_size(is_large)
    canvas, colours = Canvas(width, height), CLOUD_COLOURS[activity]
    for colour, inset, offset in (
        (colours.outline, 0, 0),
        (colours.shadow, 3, 0),
        (colours.highlight, 7, -2 - 3j),
    ):
        for centre, radius in CLOUD_CIRCLES:
            canvas.draw_circle(
                canvas.centre + centre * width + offset, radius * width - inset, colour
            )
    return canvas.to_sprite()
