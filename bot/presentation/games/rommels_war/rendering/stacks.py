"""Converts a side's blocks in one location to tiles, and lays them out in rows."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from math import ceil

from bot.presentation.games.rommels_war.rendering import tiles
from bot.presentation.games.rommels_war.rendering.captions import get_visible_armies
from bot.presentation.games.rommels_war.rendering.tiles import BlockTile, OverflowTile, render_tile
from bot.presentation.rendering.canvas import PlacedSprite, Sprite, place_sprite
from engine.games.rommels_war.blocks import Block, Side, sort_blocks
from engine.games.rommels_war.state import Stack
from engine.games.rommels_war.views import View

COLUMN_COUNT = 3


def build_visible_tiles(view: View, side: Side, blocks: Iterable[Block]) -> list[BlockTile]:
    """Return tiles that show the faces of `blocks`. The viewer must be allowed to see `side`."""
    army = get_visible_armies(view)[side]
    return [
        BlockTile(
            side,
            block.face,
            block.disorganized,
            block.face_up,
            # In set-up every block has just arrived, so none is marked as new.
            new=block.id in army.arrivals and view.public_state.turn > 0,
            moved=block.id in army.moved,
        )
        for block in sorted(sort_blocks(blocks), key=lambda block: not block.face_up)
    ]


def build_public_tiles(side: Side, stack: Stack, capacity: int) -> list[BlockTile]:
    """Return forts, then upright backs, then tipped backs, merged to fit in `capacity`."""
    hidden_count = stack.size - len(stack.forts)
    tipped_count = min(hidden_count, stack.disorganized)
    tipped_fort_count = stack.disorganized - tipped_count
    row = [
        tiles.create_fort_tile(side, strength, index < tipped_fort_count)
        for index, strength in enumerate(stack.forts)
    ]
    row += [BlockTile(side)] * (hidden_count - tipped_count) + [
        BlockTile(side, tipped=True)
    ] * tipped_count
    return merge_tiles(row, capacity)


def merge_tiles(row: Iterable[BlockTile], capacity: int) -> list[BlockTile]:
    """Return `row` with identical backs or forts merged, as far as needed to fit in `capacity`."""
    runs = [list(run) for _, run in groupby(row)]
    for run in sorted(runs, key=lambda run: (run[0].face_up, -len(run))):
        surplus = sum(map(len, runs)) - capacity
        if surplus > 0 and not (run[0].certainty or run[0].trait):
            merged_count = min(len(run), surplus + 1)
            run[-merged_count:] = [run[0]._replace(block_count=merged_count)]
    return [tile for run in runs for tile in run]


def truncate_row(row: Sequence[BlockTile], capacity: int) -> Sequence[BlockTile | OverflowTile]:
    if len(row) <= capacity:
        return row
    omitted = row[capacity - 1 :]
    overflow_tile = OverflowTile(row[0].side, sum(tile.block_count for tile in omitted))
    return [*row[: capacity - 1], overflow_tile]


def lay_out_stack(
    count_badge: Sprite,
    row: Sequence[BlockTile | OverflowTile],
    row_count: int,
    centre_x: int,
    top: int,
) -> list[PlacedSprite]:
    """Place `count_badge` with the tiles to its right. They shrink only if too many remain."""
    # Four look best as a square.
    column_count = max(
        2 if len(row) == 4 else min(len(row), COLUMN_COUNT), ceil(len(row) / row_count)
    )
    width = min(tiles.WIDTH, tiles.WIDTH * COLUMN_COUNT // column_count)
    left = centre_x - (count_badge.width + column_count * width) // 2
    placed_sprites = [place_sprite(count_badge, left, top)]
    for index, tile in enumerate(row):
        row_index, column = divmod(index, column_count)
        sprite = render_tile(tile, width)
        y_offset = row_index * tiles.HEIGHT + (tiles.HEIGHT - sprite.height) // 2
        placed_sprites.append(
            place_sprite(sprite, left + count_badge.width + column * width, top + y_offset)
        )
    return placed_sprites
