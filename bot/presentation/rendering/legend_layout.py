"""Lays out a board's legend in rows."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bot.presentation.rendering import palette
from bot.presentation.rendering.arrows import Arrow, ArrowStyle, render_arrows
from bot.presentation.rendering.canvas import (
    PlacedSprite,
    Sprite,
    lay_out_row,
    merge_sprites,
    render_text,
)
from bot.presentation.rendering.geometry import Box, resample_curve

LABEL_GAP = 6
MIN_ENTRY_GAP = 18


class LegendLayout(NamedTuple):
    area: Box
    row_count: int
    font_size: int

    def render_entry(self, sample: Sprite, label: str) -> Sprite:
        """Return `sample` and `label` as one sprite."""
        sprites = (sample, render_text(label, self.font_size, palette.INK)) if label else (sample,)
        row = lay_out_row(sprites, self.area, 0, LABEL_GAP)
        # Every entry has the same height, so that the labels of a row share a baseline.
        height = self.area.height // self.row_count
        top = self.area.top + (self.area.height - height) // 2
        sprite, box = merge_sprites(row)
        return sprite.crop((0, top - box.top, box.width, top - box.top + height))

    def lay_out_entries(self, entries: Iterable[Sprite]) -> Iterator[PlacedSprite]:
        """Yield each of `entries` in the first row with space for it, or omit it if none has."""
        rows: list[list[Sprite]] = [[] for _ in range(self.row_count)]
        free_widths = [self.area.width - MIN_ENTRY_GAP] * self.row_count
        for entry in entries:
            for row_index, row in enumerate(rows):
                if entry.width + MIN_ENTRY_GAP <= free_widths[row_index]:
                    row.append(entry)
                    free_widths[row_index] -= entry.width + MIN_ENTRY_GAP
                    break
        rows = [row for row in rows if row]
        for row_index, row in enumerate(rows):
            top = self.area.top + row_index * self.area.height // len(rows)
            row_area = self.area._replace(top=top, bottom=top + self.area.height // len(rows))
            free_width = self.area.width - sum(entry.width for entry in row)
            gap = min(free_width // (len(row) + 1), self.font_size)
            yield from lay_out_row(row, row_area, (free_width - gap * (len(row) - 1)) // 2, gap)


def render_arrow_sample(style: ArrowStyle) -> Sprite:
    return merge_sprites(render_arrows([Arrow(resample_curve((0, 78), 4), style)])).sprite
