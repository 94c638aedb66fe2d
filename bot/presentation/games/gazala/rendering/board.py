"""Renders the campaign map. Only the orders differ between audiences, and come from the view."""

from collections.abc import Sequence

from PIL import Image

from bot.presentation.games.gazala.rendering import lines
from bot.presentation.games.gazala.rendering.alt_text import build_alt_text
from bot.presentation.games.gazala.rendering.background import render_background
from bot.presentation.games.gazala.rendering.board_status import ForceStatus, list_force_statuses
from bot.presentation.games.gazala.rendering.header import render_header
from bot.presentation.games.gazala.rendering.highlight_frames import render_highlight_frames
from bot.presentation.games.gazala.rendering.highlights import NO_HIGHLIGHTS, Highlights
from bot.presentation.games.gazala.rendering.map_geometry import compute_map_geometry
from bot.presentation.games.gazala.rendering.march_arrows import (
    build_arrows,
    build_order_arrowheads,
)
from bot.presentation.games.gazala.rendering.painter import PAINTER
from bot.presentation.games.gazala.rendering.zone_layout import lay_out_zones, render_reserve_list
from bot.presentation.rendering import palette
from bot.presentation.rendering.canvas import centre_sprite
from bot.presentation.rendering.picture import Picture, encode_png
from engine.games.gazala.views import View


def render_board(view: View, highlights: Highlights = NO_HIGHLIGHTS) -> Picture:
    """Return the encoded board. It is deterministic and thread-safe."""
    forces = list_force_statuses(view.public_state)
    image = _draw_board(view, highlights, forces)
    return encode_png(image, build_alt_text(view, highlights, forces))


def render_board_image(view: View, highlights: Highlights = NO_HIGHLIGHTS) -> Image.Image:
    """Return the board in mode P."""
    return _draw_board(view, highlights, list_force_statuses(view.public_state))


def _draw_board(view: View, highlights: Highlights, forces: Sequence[ForceStatus]) -> Image.Image:
    public_state, geometry = view.public_state, compute_map_geometry(view.public_state.map)
    image = render_background(public_state.map).copy()
    zone_layouts = lay_out_zones(view, geometry, forces)
    PAINTER.paste_sprites(image, render_highlight_frames(highlights, zone_layouts), palette.SAND)
    arrows = list(build_arrows(view, geometry, zone_layouts))
    PAINTER.draw_arrows(image, arrows)
    sprites = [
        centre_sprite(lines.render_minefield_icon(route in public_state.position.breached), point)
        for route, points in geometry.minefields.items()
        for point in points
    ]
    sprites += render_reserve_list(view, forces)
    # Nameplates are drawn first, so that they never cover a force on a crowded map.
    sprites += [layout[0] for layout in zone_layouts.values()]
    sprites += [placed_sprite for layout in zone_layouts.values() for placed_sprite in layout[1:]]
    PAINTER.paste_sprites(image, sprites, palette.SAND)
    PAINTER.draw_arrows(image, build_order_arrowheads(arrows))
    PAINTER.paste_sprites(image, render_header(public_state), palette.NAVY)
    return image
