"""Unit symbols, each positioned by its centre."""

from bot.presentation.rendering import palette
from bot.presentation.rendering.canvas import Canvas
from bot.presentation.rendering.geometry import Point
from bot.presentation.rendering.shapes import build_rectangle, build_symmetric_polygon
from engine.games.rommels_war.blocks import BlockKind, Face

_STROKES = {
    BlockKind.INFANTRY: ((-14 - 6.5j, 14 + 6.5j), (-14 + 6.5j, 14 - 6.5j)),
    BlockKind.ANTI_TANK: ((-13 + 6.5j, -6.5j, 13 + 6.5j),),
    BlockKind.RECON: ((-14 + 6.5j, 14 - 6.5j),),
}
# The right half of each outline, from the top down.
_AIRCRAFT_OUTLINE = (-9j, 2.4 - 7j, 2.6 - 5j, 17 - 3.5j, 17, 2.6 + 1.5j, 1.6 + 4.5j, 7 + 6j, 7 + 8j)
_TOWER_OUTLINE = (3 - 8j, 3 - 3j, 8 - 3j, 8 - 8j, 14 - 8j, 14 + 8j)


def draw_unit(
    canvas: Canvas, centre: Point, face: Face, background: str, foreground: str = palette.INK
) -> None:
    if face.kind in (BlockKind.AIR, BlockKind.FORT):
        outline = _AIRCRAFT_OUTLINE if face.kind is BlockKind.AIR else _TOWER_OUTLINE
        canvas.draw_polygon(build_symmetric_polygon(centre, outline), foreground)
        return
    canvas.draw_rectangle(build_rectangle(centre, 16, 8.5), foreground)
    canvas.draw_rectangle(
        build_rectangle(centre, 14, 6.5), palette.INK if face.is_panzer else background
    )
    for stroke in _STROKES.get(face.kind, ()):
        canvas.draw_line([centre + point for point in stroke], foreground, 2.5)
    if face.kind is BlockKind.TANK:
        canvas.draw_rectangle(
            build_rectangle(centre, 11, 5), palette.GOLD if face.is_panzer else foreground, 5
        )
        if not face.reduced:
            canvas.draw_rectangle(
                build_rectangle(centre, 8.7, 2.7), palette.INK if face.depleted else background, 2.7
            )


def draw_speed(
    canvas: Canvas, bottom_centre: Point, speed: int, foreground: str = palette.INK
) -> None:
    for index in range(speed):
        centre = bottom_centre - 8.5j * index
        canvas.draw_polygon((centre - 3 - 4j, centre + 4, centre - 3 + 4j), foreground)
