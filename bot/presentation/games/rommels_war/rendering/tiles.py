"""Block tiles: backs, faces, and merged groups. Every tile is the same size."""

from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from bot.presentation.games.rommels_war.rendering import symbols
from bot.presentation.rendering import palette, shapes
from bot.presentation.rendering.canvas import Canvas, Sprite, resize_sprite
from bot.presentation.rendering.palette import SIDE_COLOURS
from engine.games.rommels_war.blocks import BlockKind, Face, Side
from engine.games.rommels_war.intel.knowledge import BlockTrait

WIDTH, HEIGHT = 56, 62
CORNER_RADII = {Side.AXIS: 3, Side.ALLIED: 10}
TILT_DEGREES = 17

_FORT_OUTLINE = (5 - 29j, 5 - 21j, 14 - 21j, 14 - 29j, 25 - 29j, 25 - 12j, 22 - 9j, 25 + 26j)


class FaceCertainty(Enum):
    """How certain the viewer is of an enemy face that is not public."""

    KNOWN = auto()
    SUSPECTED = auto()


class BlockTile(NamedTuple):
    """Everything that determines how a block is rendered. With no `face`, it shows its back."""

    side: Side
    face: Face | None = None
    tipped: bool = False
    face_up: bool = False
    new: bool = False
    moved: bool = False
    block_count: int = 1
    """How many identical blocks the tile represents."""
    certainty: FaceCertainty | None = None
    trait: BlockTrait | None = None
    """What is known of a block that shows its back."""


class OverflowTile(NamedTuple):
    """Represents the blocks that fit only in the tray."""

    side: Side
    block_count: int


def create_fort_tile(side: Side, strength: int, tipped: bool = False) -> BlockTile:
    return BlockTile(side, Face(BlockKind.FORT, strength), tipped, face_up=True)


@lru_cache(maxsize=1024)
def render_tile(tile: BlockTile | OverflowTile, width: int = WIDTH) -> Sprite:
    if width != WIDTH:
        return resize_sprite(render_tile(tile), width, HEIGHT * width // WIDTH)
    canvas = Canvas(WIDTH, HEIGHT)
    if isinstance(tile, OverflowTile):
        _draw_overflow_tile(canvas, tile)
        return canvas.to_sprite()
    if tile.face and tile.face_up:
        _draw_fort(canvas, tile, tile.face)
    else:
        _draw_block(canvas, tile)
    if tile.tipped:
        canvas.rotate_contents(TILT_DEGREES, scale_factor=0.86)
    _draw_corner_icon(canvas, tile)
    return canvas.to_sprite()


def _draw_block(canvas: Canvas, tile: BlockTile) -> None:
    colours, radius = SIDE_COLOURS[tile.side], CORNER_RADII[tile.side]
    fill = colours.face if tile.face and not (tile.moved or tile.certainty) else colours.block
    outline, edge = (palette.RED, palette.RED) if tile.tipped else (colours.dark, colours.edge)
    canvas.draw_rectangle((1, 1, 55, 61), outline, radius + 1)
    canvas.draw_rectangle((3, 3, 53, 59), edge, radius)
    canvas.draw_rectangle((3, 3, 53, 56), colours.pale, radius)
    canvas.draw_rectangle((3, 4.5, 53, 56), fill, radius)
    if tile.face and tile.certainty is FaceCertainty.KNOWN:
        _draw_known_face(canvas, tile, tile.face)
    elif tile.face and tile.certainty:
        _draw_suspected_face(canvas, tile, tile.face)
    elif tile.face:
        _draw_face(canvas, tile, tile.face)
    elif tile.trait:
        _draw_trait(canvas, tile, tile.trait)
    elif tile.block_count == 1:
        shapes.draw_emblem(canvas, 28 + 30j, tile.side, 16)
    else:
        shapes.draw_emblem(canvas, 28 + 15j, tile.side, 9)
        canvas.draw_text(
            28 + 40j, f"×{tile.block_count}", 38 if tile.block_count < 10 else 35, palette.INK
        )


def _draw_face(canvas: Canvas, tile: BlockTile, face: Face) -> None:
    has_icon = tile.new or tile.moved
    symbols.draw_unit(canvas, (22 if has_icon else 28) + 14j, face, SIDE_COLOURS[tile.side].pale)
    _draw_values(canvas, face, palette.INK, palette.DARK_RED)


def _draw_values(canvas: Canvas, face: Face, foreground: str, accent: str) -> None:
    if face.defence:
        # The defence has a different size and colour, or "2/5" would look like "25" when scaled
        # down.
        canvas.draw_text(13.5 + 39.5j, str(face.strength), 40, foreground)
        canvas.draw_line((23 + 52.5j, 26.5 + 33j), accent, 2)
        canvas.draw_text(35 + 42j, str(face.defence), 33, accent)
    else:
        canvas.draw_text(27 + 39.5j, str(face.strength), 41, foreground)
    symbols.draw_speed(canvas, 47 + 48j, face.speed, foreground)


def _draw_known_face(canvas: Canvas, tile: BlockTile, face: Face) -> None:
    """Draw `face` in inverted colours, to distinguish it from a currently visible block."""
    colours = SIDE_COLOURS[tile.side]
    if not tile.tipped:
        canvas.draw_rectangle((1, 1, 55, 61), colours.block, CORNER_RADII[tile.side] + 1)
    canvas.draw_rectangle((3.5, 3.5, 52.5, 58.5), colours.dark, CORNER_RADII[tile.side] - 1)
    symbols.draw_unit(canvas, 28 + 14.5j, face, colours.dark, palette.PAPER)
    _draw_values(canvas, face, palette.PAPER, palette.GOLD)


def _draw_suspected_face(canvas: Canvas, tile: BlockTile, face: Face) -> None:
    """Draw `face` with its top half in inverted colours, and a question mark."""
    colours = SIDE_COLOURS[tile.side]
    canvas.draw_rectangle((3, 4.5, 53, 56), colours.pale, CORNER_RADII[tile.side])
    _draw_dark_band(canvas, tile.side)
    symbols.draw_unit(canvas, 28 + 13.5j, face, colours.dark, palette.PAPER)
    canvas.draw_text(28 + 41j, f"{face.strength}?", 39, palette.INK)


def _draw_trait(canvas: Canvas, tile: BlockTile, trait: BlockTrait) -> None:
    _draw_dark_band(canvas, tile.side)
    if trait is BlockTrait.AIR:
        symbols.draw_unit(canvas, 28 + 14j, Face(BlockKind.AIR, 0), "", palette.PAPER)
    else:
        for centre in (20 + 13.5j, 37 + 13.5j) if trait is BlockTrait.FAST else (28 + 13.5j,):
            canvas.draw_polygon((centre - 7 - 8.5j, centre + 8, centre - 7 + 8.5j), palette.PAPER)
    shapes.draw_emblem(canvas, 28 + 40.5j, tile.side, 12.5)


def _draw_dark_band(canvas: Canvas, side: Side) -> None:
    canvas.draw_rectangle((3, 3, 53, 25), SIDE_COLOURS[side].dark, CORNER_RADII[side])
    canvas.draw_rectangle((3, 14, 53, 25), SIDE_COLOURS[side].dark)


def _draw_fort(canvas: Canvas, tile: BlockTile, face: Face) -> None:
    colours = SIDE_COLOURS[tile.side]
    fill, text_colour = colours.dark, palette.PAPER
    outline = palette.RED if tile.tipped else colours.block
    canvas.draw_polygon(shapes.build_symmetric_polygon(28 + 32j, _FORT_OUTLINE), fill, outline, 2.5)
    if tile.block_count == 1:
        canvas.draw_text(28 + 36j, str(face.strength), 44, text_colour)
    else:
        canvas.draw_text(28 + 27j, str(face.strength), 34, text_colour)
        canvas.draw_text(28 + 49j, f"×{tile.block_count}", 20, text_colour)


def _draw_corner_icon(canvas: Canvas, tile: BlockTile) -> None:
    if tile.moved:
        shapes.draw_tick_icon(canvas, 45 + 11j)
    elif tile.new:
        shapes.draw_new_icon(canvas, 45.5 + 10.5j)


def _draw_overflow_tile(canvas: Canvas, tile: OverflowTile) -> None:
    canvas.draw_rectangle((1, 1, 55, 60), SIDE_COLOURS[tile.side].block, 8)
    canvas.draw_rectangle((4, 4, 52, 57), palette.NAVY, 6)
    canvas.draw_text(28 + 30j, f"+{tile.block_count}", 36, palette.PAPER)
