"""Renders the board from the player's side. It takes a view, so it cannot leak a blind's token."""

from collections.abc import Iterator, Sequence
from itertools import chain

from PIL import Image

from bot.presentation.games.solo_chq.rendering import board_model
from bot.presentation.games.solo_chq.rendering.alt_text import build_alt_text
from bot.presentation.games.solo_chq.rendering.background import (
    BAND_COLOURS,
    BAND_LABEL_COLOURS,
    draw_background,
    place_labels,
)
from bot.presentation.games.solo_chq.rendering.blind_clouds import CLOUD_COLOURS, place_cloud
from bot.presentation.games.solo_chq.rendering.board_model import BoardMarker
from bot.presentation.games.solo_chq.rendering.footer import place_footer
from bot.presentation.games.solo_chq.rendering.group_cards import place_card
from bot.presentation.games.solo_chq.rendering.header import place_header
from bot.presentation.games.solo_chq.rendering.layout import BoardLayout, compute_layout
from bot.presentation.games.solo_chq.rendering.regions import FIELD_BOX, IMAGE_SIZE
from bot.presentation.rendering.canvas import PlacedSprite, centre_sprite, paste_sprites
from bot.presentation.rendering.colour_table import ColourTable
from bot.presentation.rendering.geometry import Point
from bot.presentation.rendering.image_buffer import get_image_buffer
from bot.presentation.rendering.picture import Picture, encode_png
from bot.presentation.rendering.shared_sprites import render_result_banner
from engine.games.solo_chq.state import PublicState
from engine.games.solo_chq.views import View

COLOUR_TABLE = ColourTable(
    chain(BAND_COLOURS.values(), BAND_LABEL_COLOURS.values(), *CLOUD_COLOURS.values())
)


def render_board(view: View) -> Picture:
    """Return the encoded picture of `view`. It is deterministic and thread-safe."""
    markers = board_model.list_markers(view)
    image = _draw_board(get_image_buffer(IMAGE_SIZE), view.public_state, markers)
    return encode_png(
        COLOUR_TABLE.quantize_image(image), build_alt_text(view.public_state, markers)
    )


def render_frame(view: View) -> Image.Image:
    return _draw_board(
        Image.new("RGB", IMAGE_SIZE), view.public_state, board_model.list_markers(view)
    )


def _draw_board(
    image: Image.Image, public_state: PublicState, markers: Sequence[BoardMarker]
) -> Image.Image:
    layout = compute_layout(markers)
    draw_background(image, layout.band_boxes)
    paste_sprites(
        image,
        (
            *place_labels(layout.band_boxes),
            *_place_markers(layout),
            *place_header(public_state),
            *place_footer(public_state),
        ),
    )
    if not public_state.blinds:
        # Bypass the cache, since only the set-up shows this sprite.
        title = render_result_banner.__wrapped__(None, "Solo CHQ", "No dust on the horizon yet")
        paste_sprites(
            image,
            [
                centre_sprite(
                    title, FIELD_BOX.top_left + Point(FIELD_BOX.width, FIELD_BOX.height) / 2
                )
            ],
        )
    return image


def _place_markers(layout: BoardLayout) -> Iterator[PlacedSprite]:
    for marker, box in layout.marker_boxes:
        if marker.group:
            yield from place_card(marker, marker.group, layout.sizes.large_cards, box.left, box.top)
        else:
            yield from place_cloud(marker, layout.sizes.large_clouds, box.left, box.top)
