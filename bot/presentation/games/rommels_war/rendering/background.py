"""The static background: the terrain with a pack's roads, tracks and sea lane."""

from PIL import Image

from bot.presentation.games.rommels_war.rendering import links
from bot.presentation.games.rommels_war.rendering.dimensions import (
    LAYOUT_SIZE,
    MAP_PANELS,
    MAP_SIZE,
)
from bot.presentation.games.rommels_war.rendering.map_geometry import MapGeometry, get_location_box
from bot.presentation.games.rommels_war.rendering.painter import PAINTER
from bot.presentation.games.rommels_war.rendering.terrain import render_terrain
from bot.presentation.rendering import palette
from bot.presentation.rendering.canvas import (
    PlacedSprite,
    centre_sprite,
    merge_sprites,
    render_text,
)
from bot.presentation.rendering.geometry import Point
from bot.presentation.rendering.shared_sprites import render_compass
from bot.services.packs.cache import cache_by_pack
from bot.services.packs.limits import MAP_CACHE_SIZE

REGION_LABELS = (
    ("C Y R E N A I C A", Point(354, 352)),
    ("L I B Y A", Point(455, 1010)),
    ("E G Y P T", Point(1060, 1010)),
)
COMPASS_CENTRE = Point(84, 166)


@cache_by_pack(MAP_CACHE_SIZE)
def render_background(geometry: MapGeometry) -> Image.Image:
    """Return the cached background, in mode P."""
    flat_image = Image.new("RGB", LAYOUT_SIZE, palette.PAPER)
    flat_image.paste(render_terrain())
    flat_image.paste(palette.NAVY, MAP_PANELS["header"])
    flat_image.paste(palette.EARTH, (0, MAP_SIZE[1] - 3, *MAP_SIZE))
    image = PAINTER.convert_background(flat_image)
    sea_sprites = [
        centre_sprite(render_compass(), COMPASS_CENTRE),
        *links.render_sea_lane(geometry.sea_lane),
    ]
    PAINTER.paste_sprites(image, sea_sprites, palette.DEEP_WATER)
    PAINTER.paste_sprites(image, _render_region_labels(geometry), palette.SAND)
    for link in geometry.tracks:
        PAINTER.paste_sprites(image, links.render_track(geometry.curves[link]), palette.SAND)
    roads = merge_sprites(links.render_roads([geometry.curves[link] for link in geometry.roads]))
    PAINTER.paste_sprites(image, [roads], palette.SAND)
    return image


def _render_region_labels(geometry: MapGeometry) -> list[PlacedSprite]:
    """Return the region labels that overlap no location."""
    location_boxes = [get_location_box(centre) for centre in geometry.centres.values()]
    labels = [
        centre_sprite(render_text(name, 28, palette.EARTH), centre)
        for name, centre in REGION_LABELS
    ]
    return [name for name in labels if not any(map(name.box.overlaps_box, location_boxes))]
