"""The static layer of the map, which is the same on every turn."""

from PIL import Image

from bot.presentation.games.gazala.rendering import lines
from bot.presentation.games.gazala.rendering.dimensions import HEADER_AREA, LEGEND_AREA
from bot.presentation.games.gazala.rendering.legend import render_legend
from bot.presentation.games.gazala.rendering.map_geometry import compute_map_geometry
from bot.presentation.games.gazala.rendering.painter import PAINTER
from bot.presentation.games.gazala.rendering.terrain import render_terrain
from bot.presentation.rendering import palette
from bot.presentation.rendering.canvas import Canvas, PlacedSprite, merge_sprites, place_sprite
from bot.services.packs.cache import cache_by_pack
from bot.services.packs.limits import MAP_CACHE_SIZE
from engine.games.gazala.zones import RouteKind, ZoneMap


@cache_by_pack(MAP_CACHE_SIZE)
def render_background(zone_map: ZoneMap) -> Image.Image:
    """Return the static layer, in mode P."""
    geometry = compute_map_geometry(zone_map)
    flat_image = render_terrain(geometry.coast)
    flat_image.paste(palette.NAVY, HEADER_AREA)
    flat_image.paste(palette.EARTH, LEGEND_AREA)
    flat_image.paste(palette.PAPER, LEGEND_AREA._replace(top=LEGEND_AREA.top + 2))
    image = PAINTER.convert_background(flat_image)
    features = [lines.render_mine_belt(belt) for belt in geometry.mine_belts]
    features.append(lines.render_perimeter(geometry.perimeter))
    for route in zone_map.routes:
        render_route = lines.render_road if route.kind is RouteKind.ROAD else lines.render_track
        features.append(render_route(geometry.route_curves[route.ends]))
    PAINTER.paste_sprites(image, map(merge_sprites, features), palette.SAND)
    PAINTER.paste_sprites(image, [_render_title()], palette.DEEP_WATER)
    PAINTER.paste_sprites(image, render_legend(), palette.PAPER)
    return image


def _render_title() -> PlacedSprite:
    canvas = Canvas(270, 110, scale=2)
    canvas.draw_text(135 + 42j, "GAZALA", 72, palette.SAND)
    canvas.draw_text(135 + 90j, "A RECONSTRUCTED MAP", 25, palette.FOAM)
    return place_sprite(canvas.to_sprite(), HEADER_AREA.right - 276, HEADER_AREA.bottom + 4)
