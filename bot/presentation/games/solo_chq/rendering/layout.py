"""Positions the markers. A crowded band takes height from the others, so that none overlap."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from bot.presentation.games.solo_chq.rendering import group_cards
from bot.presentation.games.solo_chq.rendering.blind_clouds import get_cloud_size
from bot.presentation.games.solo_chq.rendering.board_model import BoardMarker
from bot.presentation.games.solo_chq.rendering.regions import (
    BANDS,
    FIELD_BOX,
    SECTOR_WIDTH,
    SECTORS,
    get_cell_box,
)
from bot.presentation.rendering.geometry import Box
from engine.games.solo_chq.value_types import RangeBand

GAP = 4
MIN_BAND_HEIGHT = 72


class MarkerSizes(NamedTuple):
    large_cards: bool
    large_clouds: bool


MARKER_SIZE_OPTIONS = (
    MarkerSizes(True, True),
    MarkerSizes(True, False),
    MarkerSizes(False, True),
    MarkerSizes(False, False),
)
"""The first that fits is used. The last fits every position."""


class MarkerRow(NamedTuple):
    """One card, or several clouds side by side."""

    markers: Sequence[BoardMarker]
    width: int
    """The width of each marker."""
    height: int


class BoardLayout(NamedTuple):
    sizes: MarkerSizes
    band_boxes: dict[RangeBand, Box]
    marker_boxes: list[tuple[BoardMarker, Box]]


def compute_layout(markers: Sequence[BoardMarker]) -> BoardLayout:
    for sizes in MARKER_SIZE_OPTIONS:
        cells = {
            (band, sector): _build_rows(
                [
                    marker
                    for marker in markers
                    if marker.blind.band is band and marker.blind.sector is sector
                ],
                sizes,
            )
            for band in BANDS
            for sector in SECTORS
        }
        min_heights = [
            max(MIN_BAND_HEIGHT, *(_get_total_height(cells[band, sector]) for sector in SECTORS))
            for band in BANDS
        ]
        if sum(min_heights) <= FIELD_BOX.height:
            break
    edges = pairwise(accumulate(_distribute_heights(min_heights), initial=FIELD_BOX.top))
    band_boxes = {
        band: FIELD_BOX._replace(top=top, bottom=bottom)
        for band, (top, bottom) in zip(BANDS, edges, strict=True)
    }
    marker_boxes = [
        marker_box
        for (band, sector), marker_rows in cells.items()
        for marker_box in _iter_marker_boxes(marker_rows, get_cell_box(band_boxes[band], sector))
    ]
    return BoardLayout(sizes, band_boxes, marker_boxes)


def _build_rows(markers: Sequence[BoardMarker], sizes: MarkerSizes) -> list[MarkerRow]:
    blinds = [marker for marker in markers if not marker.group]
    width, height = get_cloud_size(sizes.large_clouds)
    clouds_per_row = SECTOR_WIDTH // (width + GAP)
    cloud_rows = [
        MarkerRow(blinds[start : start + clouds_per_row], width, height)
        for start in range(0, len(blinds), clouds_per_row)
    ]
    return cloud_rows + [
        MarkerRow(
            [marker],
            group_cards.CARD_WIDTH,
            group_cards.get_card_height(marker.group, sizes.large_cards),
        )
        for marker in markers
        if marker.group
    ]


def _get_total_height(marker_rows: Sequence[MarkerRow]) -> int:
    return GAP + sum(marker_row.height + GAP for marker_row in marker_rows)


def _distribute_heights(min_heights: Sequence[int]) -> list[int]:
    """Return heights that fill the field, as nearly equal as `min_heights` allows."""
    heights, remaining_height = [0] * len(min_heights), FIELD_BOX.height
    for assigned_count, band_index in enumerate(
        sorted(range(len(min_heights)), key=lambda band_index: -min_heights[band_index])
    ):
        heights[band_index] = max(
            min_heights[band_index], remaining_height // (len(min_heights) - assigned_count)
        )
        remaining_height -= heights[band_index]
    return heights


def _iter_marker_boxes(
    marker_rows: Sequence[MarkerRow], cell_box: Box
) -> Iterator[tuple[BoardMarker, Box]]:
    top = cell_box.top + GAP + (cell_box.height - _get_total_height(marker_rows)) // 2
    for markers, width, height in marker_rows:
        left = cell_box.left + (cell_box.width + GAP - len(markers) * (width + GAP)) // 2
        for marker in markers:
            yield marker, Box(left, top, left + width, top + height)
            left += width + GAP
        top += height + GAP
