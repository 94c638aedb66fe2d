"""The chart of a review: each side's winning chances by turn, with numbered decisions."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil, floor
from typing import NamedTuple

from PIL import Image

from bot.presentation.rendering import palette
from bot.presentation.rendering.canvas import Canvas, measure_text_width
from bot.presentation.rendering.colour_table import ColourTable
from bot.presentation.rendering.geometry import Box, Point
from bot.presentation.rendering.palette import SIDE_COLOURS
from bot.presentation.rendering.picture import Picture, encode_png
from engine.core.review import ChartPoint

# A phone shows a third of these sizes.
IMAGE_SIZE = (1200, 860)
PLOT_AREA = Box(140, 130, 1160, 690)
FONT_SIZE = 48
MARKER_RADIUS = 36
MARKER_OFFSET = 100

_COLOUR_TABLE = ColourTable(
    blends=[
        (palette.INK, SIDE_COLOURS["axis"].face),
        (palette.INK, SIDE_COLOURS["allied"].face),
        (palette.NAVY, palette.PAPER),
    ]
)


class ChartSide(NamedTuple):
    key: str
    """A key of `SIDE_COLOURS`."""
    name: str


class WinChart(NamedTuple):
    points: Sequence[ChartPoint]
    """At least two, in order of time."""
    marker_times: Sequence[float]
    """The time of each numbered decision."""
    own_side: ChartSide
    enemy_side: ChartSide

    @property
    def turns(self) -> range:
        return range(floor(self.points[0].time), ceil(self.points[-1].time))

    def to_position(self, time: float, probability: float) -> Point:
        x = PLOT_AREA.left + PLOT_AREA.width * (time - self.turns.start) / len(self.turns)
        return Point(x, PLOT_AREA.bottom - PLOT_AREA.height * probability)

    def interpolate_probability(self, time: float) -> float:
        start, end = next(pair for pair in pairwise(self.points) if time <= pair[1].time)
        fraction = (time - start.time) / (end.time - start.time)
        return start.win_probability + fraction * (end.win_probability - start.win_probability)


def render_win_chart(chart: WinChart, description: str) -> Picture:
    """Return the chart. The reviewed side's share is below the line, and the enemy's above it."""
    # Not supersampled, which would take four times as long for edges that no phone shows.
    canvas = Canvas(*IMAGE_SIZE, scale=1)
    canvas.draw_rectangle((0, 0, *IMAGE_SIZE), palette.PAPER)
    canvas.draw_rectangle((0, 0, IMAGE_SIZE[0], 84), palette.NAVY)
    title = f"Your winning chances as the {chart.own_side.name}"
    canvas.draw_text(Point(IMAGE_SIZE[0] / 2, 42), title, 56, palette.PAPER)
    line = [chart.to_position(*point) for point in chart.points]
    for side, edge_y in ((chart.own_side, PLOT_AREA.bottom), (chart.enemy_side, PLOT_AREA.top)):
        corners = [Point(line[-1].real, edge_y), Point(line[0].real, edge_y)]
        canvas.draw_polygon([*line, *corners], SIDE_COLOURS[side.key].face)
    _draw_axes(canvas, chart)
    marker_centres = _place_markers(chart)
    _draw_side_labels(canvas, chart, marker_centres)
    canvas.draw_line(line, palette.INK, 9)
    for number, time in enumerate(chart.marker_times, 1):
        anchor = chart.to_position(time, chart.interpolate_probability(time))
        centre = marker_centres[number - 1]
        canvas.draw_line([anchor, centre], palette.DARK_RED, 6)
        canvas.draw_circle(anchor, 12, palette.DARK_RED)
        canvas.draw_circle(centre, MARKER_RADIUS + 4, palette.PAPER)
        canvas.draw_circle(centre, MARKER_RADIUS, palette.DARK_RED)
        canvas.draw_text(centre, str(number), 58, palette.PAPER)
    image = Image.new("RGB", IMAGE_SIZE)
    image.paste(sprite := canvas.to_sprite(), mask=sprite)
    return encode_png(_COLOUR_TABLE.quantize_image(image), description)._replace(
        filename="chart.png"
    )


def _draw_axes(canvas: Canvas, chart: WinChart) -> None:
    for percentage in range(0, 101, 25):
        start = chart.to_position(chart.turns.start, percentage / 100)
        width = 5 if percentage == 50 else 2
        canvas.draw_line([start, start + PLOT_AREA.width], palette.EARTH, width)
        canvas.draw_text(start - 70, f"{percentage}%", FONT_SIZE, palette.INK)
    for turn in (*chart.turns, chart.turns.stop):
        bottom = chart.to_position(turn, 0)
        canvas.draw_line([bottom + 16j, chart.to_position(turn, 1)], palette.EARTH, 2)
    for turn in chart.turns:
        canvas.draw_text(chart.to_position(turn + 0.5, 0) + 48j, str(turn), FONT_SIZE, palette.INK)
    centre_x = PLOT_AREA.left + PLOT_AREA.width / 2
    canvas.draw_text(Point(centre_x, PLOT_AREA.bottom + 116), "Turn", FONT_SIZE, palette.INK)


def _place_markers(chart: WinChart) -> list[Point]:
    """Return each marker's centre: above or below the line, and clear of the other markers."""
    centres: list[Point] = []
    for time in chart.marker_times:
        probability = chart.interpolate_probability(time)
        anchor = chart.to_position(time, probability)
        step = MARKER_OFFSET * (1j if probability > 0.5 else -1j)
        candidates = [anchor + multiple * step for multiple in (1, 2, 3)]
        centres.append(
            next(
                (
                    candidate
                    for candidate in candidates
                    if all(abs(candidate - other) > 2.4 * MARKER_RADIUS for other in centres)
                ),
                candidates[-1],
            )
        )
    return centres


def _draw_side_labels(canvas: Canvas, chart: WinChart, marker_centres: Sequence[Point]) -> None:
    """Name each side within its own area, where the line and the markers are farthest away."""
    start_time, end_time = chart.points[0].time, chart.points[-1].time
    times = [start_time + (end_time - start_time) * index / 60 for index in range(61)]
    line = [chart.to_position(time, chart.interpolate_probability(time)) for time in times]
    for side, label, y, direction in (
        (chart.own_side, f"{chart.own_side.name} (you)", PLOT_AREA.bottom - 70, 1),
        (chart.enemy_side, chart.enemy_side.name, PLOT_AREA.top + 70, -1),
    ):
        half_width = measure_text_width(label, 56) / 2 + 16
        clearances = {
            point.real: min(
                direction * (y - other.imag) - margin
                for others, margin in ((line, 0), (marker_centres, MARKER_RADIUS))
                for other in others
                if abs(other.real - point.real) <= half_width + margin
            )
            for point in line
            if line[0].real + half_width <= point.real <= line[-1].real - half_width
        }
        x = max(clearances, key=clearances.__getitem__)
        if clearances[x] > FONT_SIZE / 2:
            corners = (x - half_width + 6, y - 34, x + half_width - 6, y + 34)
            canvas.draw_rectangle(corners, SIDE_COLOURS[side.key].face)
            canvas.draw_text(Point(x, y), label, 56, palette.INK)
