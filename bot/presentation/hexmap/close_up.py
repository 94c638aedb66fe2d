"""The large-scale map: the front, the latest moves, or the highlighted hexes."""

from PIL import Image

from bot.presentation.hexmap import hex_overlays, symbols
from bot.presentation.hexmap.background import render_background
from bot.presentation.hexmap.board_layout import (
    CLOSE_ZOOM,
    MEDIUM_ZOOM,
    NEAR_ZOOM,
)
from bot.presentation.hexmap.colours import (
    REACH_COLOUR,
    SUPPLY_COLOUR,
    UNSUPPLIED_REACH_COLOUR,
)
from bot.presentation.hexmap.counters import StackSprites
from bot.presentation.hexmap.destination_picker import letter_hexes
from bot.presentation.hexmap.hex_overlays import HexStyle, layout_hex_overlays
from bot.presentation.hexmap.highlights import Highlights
from bot.presentation.hexmap.labels import (
    LabelPlacer,
    render_label,
    render_place_label,
)
from bot.presentation.hexmap.map_features import (
    build_map_layers,
    fill_impassable_hexes,
    layout_layer,
)
from bot.presentation.hexmap.markers import MARKER_COLOUR, layout_markers, number_sectors
from bot.presentation.hexmap.regions import fill_hexes, layout_outline
from bot.presentation.hexmap.route_arrows import layout_route_arrows
from bot.presentation.hexmap.scene import Scene
from bot.presentation.hexmap.symbols import CounterBadge
from bot.presentation.rendering import palette
from bot.presentation.rendering.canvas import (
    PlacedSprite,
    PlacedSpriteTuple,
    centre_sprite,
    paste_sprites,
)
from bot.presentation.rendering.geometry import Box, Point
from bot.presentation.rendering.hex_projection import HexLayout, Viewport, Zoom, to_grid_point
from engine.hexgrid.coordinates import Hex

PLACE_FONT_SIZE = 30


def draw_close_up(
    image: Image.Image, scene: Scene, highlights: Highlights, viewport: Viewport
) -> None:
    """Draw the close-up. It overflows its top and bottom edges, so it precedes its neighbours."""
    layout, stacks = viewport.compute_layout(), scene.list_occupied_hexes()
    _draw_map(image, scene, highlights, viewport, layout)
    paste_sprites(image, _layout_reach_outlines(highlights, layout, viewport.zoom))
    paste_sprites(image, _layout_outlines(scene, highlights, viewport, layout))
    battles = sorted(layout.keys() & scene.battle_captions) if highlights.shows_history else []
    if scene.shows_arrows:
        occupied_points = {*map(to_grid_point, stacks)}
        paste_sprites(image, layout_route_arrows(viewport, scene.arrows, occupied_points))
    stack_sprites = _layout_counters(scene, highlights, viewport, layout, battles)
    paste_sprites(image, [*stack_sprites.counter, *stack_sprites.badges])
    markers = layout_markers(
        viewport,
        letter_hexes(highlights.lettered) | number_sectors(highlights.sectors),
        layout.keys() & stacks,
    )
    reserved_boxes = [*stack_sprites.reserved_boxes, *(marker.box for marker in markers)]
    placer = LabelPlacer(viewport, {*battles, *stacks}, reserved_boxes)
    paste_sprites(image, _layout_labels(scene, highlights, placer, layout, battles))
    paste_sprites(image, markers)


def _draw_map(
    image: Image.Image,
    scene: Scene,
    highlights: Highlights,
    viewport: Viewport,
    layout: HexLayout,
) -> None:
    """Draw the terrain, with the highlighted regions under its roads and towns."""
    terrain, zoom = scene.terrain, viewport.zoom
    layers = build_map_layers(terrain)
    image.paste(render_background(terrain, viewport), viewport.box)
    fill_impassable_hexes(image, layers, layout, zoom)
    for hexes, colour in (
        (scene.supply_hexes, SUPPLY_COLOUR),
        (set(highlights.reachable).difference(highlights.unsupplied), REACH_COLOUR),
        (highlights.unsupplied, UNSUPPLIED_REACH_COLOUR),
    ):
        fill_hexes(image, layout, hexes, zoom, colour)
    if zoom.column_width >= MEDIUM_ZOOM.column_width:
        paste_sprites(image, layout_layer(layers.grid, layout, zoom))
    for layer in (layers.routes, layers.places, layers.obstacles, scene.features):
        paste_sprites(image, layout_layer(layer, layout, zoom))
    if zoom in (CLOSE_ZOOM, NEAR_ZOOM):
        empty_hexes = (layout.keys() & terrain.land).difference(scene.list_occupied_hexes())
        paste_sprites(image, hex_overlays.layout_hex_numbers(layout, empty_hexes, zoom))


def _layout_reach_outlines(
    highlights: Highlights, layout: HexLayout, zoom: Zoom
) -> list[PlacedSpriteTuple]:
    pieces = layout_outline(layout, highlights.reachable, zoom, palette.GREEN, 5)
    for sector in highlights.sectors:
        pieces += layout_outline(layout, sector, zoom, MARKER_COLOUR, 3)
    return pieces


def _layout_counters(
    scene: Scene,
    highlights: Highlights,
    viewport: Viewport,
    layout: HexLayout,
    battles: list[Hex],
) -> StackSprites:
    zoom, stacks = viewport.zoom, scene.list_occupied_hexes()
    badge_by_hex = dict.fromkeys(scene.selected_hexes, CounterBadge.SELECTED) | dict.fromkeys(
        highlights.targets, CounterBadge.TARGET
    )
    battle_markers, counter_sprites, badges = [], [], []
    reserved_boxes: list[Box] = []
    for hex_id in battles:
        marker = (
            symbols.render_large_battle_marker(zoom)
            if hex_id in stacks
            else symbols.render_battle_marker(48)
        )
        battle_markers.append(centre_sprite(marker, Point(*layout[hex_id])))
    for hex_id in stacks:
        if hex_id in layout:
            centre = Point(*layout[hex_id])
            sprites = scene.layout_stack(hex_id, centre, zoom, badge_by_hex.get(hex_id))
            counter_sprites += sprites.counter
            badges += sprites.badges
            reserved_boxes += sprites.reserved_boxes
    return StackSprites([*battle_markers, *counter_sprites], badges, reserved_boxes)


def _layout_outlines(
    scene: Scene, highlights: Highlights, viewport: Viewport, layout: HexLayout
) -> list[PlacedSpriteTuple]:
    return [
        *layout_hex_overlays(
            layout,
            highlights.focus if len(highlights.focus) == 1 else (),
            HexStyle.FOCUS,
            viewport.zoom,
        ),
        *layout_hex_overlays(layout, scene.selected_hexes, HexStyle.SELECTED, viewport.zoom),
        *layout_hex_overlays(layout, highlights.targets, HexStyle.TARGET, viewport.zoom),
    ]


def _layout_labels(
    scene: Scene,
    highlights: Highlights,
    placer: LabelPlacer,
    layout: HexLayout,
    battles: list[Hex],
) -> list[PlacedSprite]:
    places = scene.places
    for hex_id in highlights.targets:
        name = scene.terrain.get_hex_name(hex_id)
        placer.place_label(render_label(name, PLACE_FONT_SIZE, palette.RED, palette.PAPER), hex_id)
    for hex_id in battles:
        caption = scene.battle_captions[hex_id]
        placer.place_label(
            render_label(caption, PLACE_FONT_SIZE, palette.GOLD, palette.INK), hex_id
        )
    place_hexes = (places.keys() & layout).difference(highlights.targets)
    for hex_id in sorted(place_hexes, key=lambda hex_id: (not places[hex_id].is_major, hex_id)):
        name, controller, _, is_starred = places[hex_id]
        label = render_place_label(name, PLACE_FONT_SIZE, controller, is_starred=is_starred)
        placer.place_label(label, hex_id, is_important=is_starred)
    return placer.pieces
