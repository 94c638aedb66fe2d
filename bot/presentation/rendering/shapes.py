"""National emblems and other small shapes, each positioned by its centre."""

from bot.presentation.rendering import palette
from bot.presentation.rendering.canvas import Canvas, Rectangle
from bot.presentation.rendering.geometry import Point


def build_rectangle(centre: Point, half_width: float, half_height: float) -> Rectangle:
    """The rectangle that reaches so far each way from a point."""
    return (
        centre.real - half_width,
        centre.imag - half_height,
        centre.real + half_width,
        centre.imag + half_height,
    )


def build_symmetric_polygon(centre: Point, right_half: tuple[Point, ...]) -> list[Point]:
    left_half = (-point.conjugate() for point in reversed(right_half))
    return [centre + point for point in (*right_half, *left_half)]


def build_star(
    centre: Point, point_count: int, outer_radius: float, inner_radius: float
) -> list[Point]:
    return [
        centre + (inner_radius if step % 2 else outer_radius) * 1j ** (2 * step / point_count - 1)
        for step in range(2 * point_count)
    ]


def draw_emblem(canvas: Canvas, centre: Point, side: str, radius: float) -> None:
    if side == "allied":
        for fraction, colour in (
            (1, palette.ROUNDEL_BLUE),
            (0.66, palette.PAPER),
            (0.36, palette.RED),
        ):
            canvas.draw_circle(centre, radius * fraction, colour)
        return
    for fraction, colour in ((0.46, palette.PAPER), (0.25, "#16191c")):
        canvas.draw_rectangle(build_rectangle(centre, radius, radius * fraction), colour)
        canvas.draw_rectangle(build_rectangle(centre, radius * fraction, radius), colour)


def draw_anchor(canvas: Canvas, centre: Point, radius: float, colour: str) -> None:
    def draw_stroke(*points: Point) -> None:
        canvas.draw_line([centre + point * radius for point in points], colour, radius / 4.6)

    draw_stroke(-0.6j, 0.9j)
    draw_stroke(-0.42 - 0.32j, 0.42 - 0.32j)
    draw_stroke(*(0.1j + 0.8 * 1j ** (step / 8) for step in range(1, 16)))
    canvas.draw_circle(centre - 0.76j * radius, radius / 4, colour)
    for direction in (-1, 1):
        fluke = (direction * 0.86 - 0.06j, direction * 1.02 + 0.48j, direction * 0.44 + 0.34j)
        canvas.draw_polygon([centre + point * radius for point in fluke], colour)


def draw_swords(canvas: Canvas, centre: Point, radius: float, colour: str) -> None:
    blade = build_symmetric_polygon(
        0, (-1.15j, 0.15 - 0.9j, 0.15 + 0.45j, 0.4 + 0.45j, 0.4 + 0.64j, 0.1 + 0.64j, 0.1 + 1.1j)
    )
    for direction in (1j**0.5, 1j**-0.5):
        canvas.draw_polygon([centre + point * direction * radius for point in blade], colour)


def draw_new_icon(canvas: Canvas, centre: Point) -> None:
    canvas.draw_polygon(build_star(centre + 0.5j, 5, 9.5, 4.4), palette.GOLD, palette.INK, 1.4)


def draw_moved_icon(canvas: Canvas, centre: Point, background: str = palette.PAPER) -> None:
    canvas.draw_circle(centre, 9, palette.INK)
    canvas.draw_circle(centre, 7.6, background)
    canvas.draw_line((centre - 4.5, centre + 4.5), palette.INK, 2.4)
    canvas.draw_line((centre + 1 - 3.5j, centre + 4.5, centre + 1 + 3.5j), palette.INK, 2.4)


def draw_tick_icon(canvas: Canvas, centre: Point) -> None:
    canvas.draw_circle(centre, 11, palette.PAPER)
    canvas.draw_circle(centre, 10, palette.GREEN)
    canvas.draw_line((centre - 5, centre - 1.5 + 4j, centre + 5 - 4j), palette.PAPER, 3.2)


def draw_no_entry_icon(canvas: Canvas, centre: Point, radius: float) -> None:
    canvas.draw_circle(centre, radius, palette.PAPER)
    canvas.draw_circle(centre, radius - 2, palette.RED)
    canvas.draw_rectangle(build_rectangle(centre, radius * 0.62, radius * 0.18), palette.PAPER)
