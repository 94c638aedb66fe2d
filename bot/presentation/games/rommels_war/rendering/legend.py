"""The legend below the map. It explains only the symbols in the picture, so it can be large."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache

from bot.presentation.games.rommels_war.rendering import links, symbols
from bot.presentation.games.rommels_war.rendering.dimensions import LAYOUT_SIZE, MAP_SIZE
from bot.presentation.games.rommels_war.rendering.march_arrows import get_arrow_style
from bot.presentation.games.rommels_war.rendering.tiles import BlockTile, FaceCertainty, render_tile
from bot.presentation.rendering import palette, shapes
from bot.presentation.rendering.canvas import Canvas, PlacedSprite, Sprite, merge_sprites
from bot.presentation.rendering.geometry import Box, Point
from bot.presentation.rendering.legend_layout import LegendLayout, render_arrow_sample
from bot.presentation.rendering.shared_sprites import render_battle_badge
from engine.games.rommels_war.blocks import BlockKind, Face, Side
from engine.games.rommels_war.intel.knowledge import BlockTrait
from engine.games.rommels_war.state import PublicState

LEGEND = LegendLayout(Box(0, MAP_SIZE[1], *LAYOUT_SIZE), row_count=2, font_size=42)
TILE_WIDTH = 48
ICON_MAGNIFICATION = 1.7
SAMPLE_LINK = (0j, 48 + 0j)
KIND_LABELS = {
    BlockKind.INFANTRY: "infantry",
    BlockKind.TANK: "tank",
    BlockKind.ANTI_TANK: "anti-tank",
    BlockKind.RECON: "recon",
    BlockKind.AIR: "aircraft",
    BlockKind.FORT: "fort",
}
CERTAINTY_LABELS = {FaceCertainty.KNOWN: "known enemy", FaceCertainty.SUSPECTED: "maybe here"}


def render_legend(
    public_state: PublicState, shown_tiles: Iterable[BlockTile], enemy: Side
) -> list[PlacedSprite]:
    """Return the legend for a picture of `shown_tiles`. Its sample blocks belong to `enemy`."""
    labels = {"road", "track"}.union(*map(_list_tile_labels, shown_tiles))
    for turn_log in (public_state.previous_turn_log, public_state.turn_log):
        if turn_log.retreats:
            labels.add("retreat")
        if turn_log.battles:
            labels.add("fought")
    if public_state.assaults:
        labels.add("battle")
    entries = _render_entries(enemy).items()
    return list(LEGEND.lay_out_entries(entry for label, entry in entries if label in labels))


@lru_cache(maxsize=1024)
def _list_tile_labels(tile: BlockTile) -> tuple[str, ...]:
    labels = (
        tile.face and KIND_LABELS[tile.face.kind],
        tile.face and not tile.face_up and "speed",
        tile.certainty and CERTAINTY_LABELS[tile.certainty],
        tile.trait and "known speed",
        tile.tipped and "disorganized",
        tile.moved and "moved",
        tile.new and not tile.moved and "new",
    )
    return tuple(label for label in labels if label)


@cache
def _render_entries(enemy: Side) -> dict[str, Sprite]:
    return {label: LEGEND.render_entry(sample, label) for label, sample in _render_samples(enemy)}


def _render_samples(enemy: Side) -> Iterator[tuple[str, Sprite]]:
    """Yield each label with its sample. If the legend is full, the last ones are omitted."""
    for kind, label in KIND_LABELS.items():
        yield label, _render_unit_sample(kind)
    yield "road", merge_sprites(links.render_roads([SAMPLE_LINK])).sprite
    yield "track", merge_sprites(links.render_track(SAMPLE_LINK)).sprite
    yield "moved", _render_icon_sample(shapes.draw_tick_icon)
    yield "disorganized", render_tile(BlockTile(enemy, tipped=True), TILE_WIDTH)
    for certainty, label in CERTAINTY_LABELS.items():
        tile = BlockTile(enemy, Face(BlockKind.INFANTRY, 3), certainty=certainty)
        yield label, render_tile(tile, TILE_WIDTH)
    yield "known speed", render_tile(BlockTile(enemy, trait=BlockTrait.FAST), TILE_WIDTH)
    style = get_arrow_style(enemy, is_retreat=True, is_current_turn=False)
    yield "retreat", render_arrow_sample(style)
    yield "new", _render_icon_sample(shapes.draw_new_icon)
    yield (
        "speed",
        _render_icon_sample(lambda canvas, centre: symbols.draw_speed(canvas, centre + 4j, 2)),
    )
    yield "battle", render_battle_badge(True)
    yield "fought", render_battle_badge(False)


def _render_unit_sample(kind: BlockKind) -> Sprite:
    return _render_icon_sample(
        lambda canvas, centre: symbols.draw_unit(canvas, centre, Face(kind, 1), palette.PAPER)
    )


def _render_icon_sample(draw: Callable[[Canvas, Point], None]) -> Sprite:
    canvas = Canvas(60, 48)
    draw(canvas, canvas.centre)
    canvas.rotate_contents(0, ICON_MAGNIFICATION)
    sprite = canvas.to_sprite()
    return sprite.crop(sprite.getbbox())
