"""Lays out each location: its nameplate, its badges above, and its blocks below."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from bot.presentation.games.rommels_war.rendering import badges, nameplates, stacks, tiles
from bot.presentation.games.rommels_war.rendering.captions import get_visible_armies
from bot.presentation.games.rommels_war.rendering.intel_tiles import build_intel_row
from bot.presentation.games.rommels_war.rendering.nameplates import Nameplate, NameplateStyle
from bot.presentation.games.rommels_war.rendering.supply_status import (
    SupplyStatus,
    get_supply_statuses,
)
from bot.presentation.games.rommels_war.rendering.tiles import BlockTile, OverflowTile
from bot.presentation.rendering.canvas import PlacedSprite, Sprite, place_sprite
from bot.presentation.rendering.shared_sprites import render_battle_badge
from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.intel.knowledge import Intel
from engine.games.rommels_war.state import PublicState
from engine.games.rommels_war.views import View


class LocationLayout(NamedTuple):
    """One location's sprites, which all lie within its `get_location_box`."""

    nameplate: PlacedSprite
    badges: Sequence[PlacedSprite]
    blocks: Sequence[PlacedSprite]
    overflow: Sequence[Sequence[BlockTile]]
    """All tiles of each stack whose faces do not all fit."""
    tiles: Sequence[BlockTile]

    @property
    def sprites(self) -> list[PlacedSprite]:
        return [self.nameplate, *self.badges, *self.blocks]


class StackSpec(NamedTuple):
    """Everything that determines how one side's stack is rendered."""

    side: Side
    size: int
    supply_status: SupplyStatus | None
    tile_row: tuple[BlockTile, ...]
    is_visible: bool


def lay_out_locations(view: View, intel: Intel | None = None) -> Mapping[str, LocationLayout]:
    public_state = view.public_state
    unresolved, statuses_by_side = (
        public_state.unresolved_battles,
        {side: get_supply_statuses(public_state, side) for side in Side},
    )
    battles = dict.fromkeys(
        public_state.previous_turn_log.battles + public_state.turn_log.battles, False
    )
    battles.update(dict.fromkeys(unresolved, True))
    layouts = {}
    for location in view.board.locations:
        nameplate = _build_nameplate(
            public_state,
            location,
            NameplateStyle.BATTLE if location in unresolved else NameplateStyle.DEFAULT,
        )
        supply_statuses = {
            side: locations[location]
            for side, locations in statuses_by_side.items()
            if location in locations
        }
        stack_specs = tuple(_build_stack_specs(view, intel, location, supply_statuses))
        centre = view.board.locations[location].map_position
        layouts[location] = _build_layout(
            centre, nameplate, battles.get(location), tuple(supply_statuses.values()), stack_specs
        )
    return layouts


@lru_cache(maxsize=256)
def _build_layout(
    centre: tuple[int, int],
    nameplate: Nameplate,
    unresolved: bool | None,
    supply_statuses: tuple[SupplyStatus, ...],
    stack_specs: tuple[StackSpec, ...],
) -> LocationLayout:
    """Return one location's layout. It is cached, since few locations change between renders."""
    (x, y), sprite = centre, nameplates.render_nameplate(nameplate)
    placed_nameplate = place_sprite(sprite, x - sprite.width // 2, y - nameplates.HEIGHT // 2)
    has_moved = any(_has_moved(spec.tile_row) for spec in stack_specs)
    placed_badges = _lay_out_centred_row(
        _render_badges(unresolved, supply_statuses, has_moved), x, placed_nameplate.box.top
    )
    return LocationLayout(
        placed_nameplate,
        placed_badges,
        *_lay_out_stacks(stack_specs, x, placed_nameplate.box.bottom),
        [tile for spec in stack_specs for tile in spec.tile_row],
    )


def _has_moved(row: Sequence[BlockTile]) -> bool:
    """Return whether every block has moved, except face-up forts, which never do."""
    return {tile.moved for tile in row if not tile.face_up} == {True}


def _build_nameplate(public_state: PublicState, location: str, style: NameplateStyle) -> Nameplate:
    board = public_state.board
    for side, base in board.bases.items():
        if location == base:
            return Nameplate(
                board.get_name(location),
                style,
                base_side=side,
                fort_strength=public_state.scenario.base_forts[side],
            )
    return Nameplate(board.get_name(location), style, is_port=location == board.port)


def _render_badges(
    unresolved: bool | None, supply_statuses: Sequence[SupplyStatus], has_moved: bool
) -> list[Sprite]:
    """`unresolved` is None if there was no battle. Only the most urgent status is shown."""
    sprites = [] if unresolved is None else [render_battle_badge(unresolved)]
    if supply_statuses:
        worst = (
            SupplyStatus.OUT_OF_SUPPLY
            if SupplyStatus.OUT_OF_SUPPLY in supply_statuses
            else SupplyStatus.PORT_SUPPLY
        )
        sprites.append(badges.render_supply_badge(worst))
    elif has_moved:
        sprites.append(badges.render_moved_badge())
    return sprites


def _lay_out_centred_row(
    sprites: Sequence[Sprite], centre_x: int, bottom: int
) -> list[PlacedSprite]:
    left, placed_sprites = centre_x - sum(sprite.width for sprite in sprites) // 2, []
    for sprite in sprites:
        placed_sprites.append(place_sprite(sprite, left, bottom - sprite.height))
        left += sprite.width
    return placed_sprites


def _count_rows(side_count: int) -> int:
    """Return the rows for each stack: two if it is alone, and one each in a battle."""
    return 1 if side_count == 2 else 2


def _build_stack_specs(
    view: View,
    intel: Intel | None,
    location: str,
    supply_statuses: Mapping[Side, SupplyStatus],
) -> Iterator[StackSpec]:
    public_state = view.public_state
    sides = [
        side
        for side in (public_state.mover.enemy, public_state.mover)
        if location in public_state.stacks[side]
    ]
    for side in sides:
        stack, capacity = (
            public_state.stacks[side][location],
            _count_rows(len(sides)) * stacks.COLUMN_COUNT,
        )
        row: Sequence[BlockTile]
        if army := get_visible_armies(view).get(side):
            row = stacks.build_visible_tiles(view, side, army.get_blocks_at(location))
        elif intel:
            row = build_intel_row(intel, location, capacity)
        else:
            row = stacks.build_public_tiles(side, stack, capacity)
        yield StackSpec(
            side, stack.size, supply_statuses.get(side), tuple(row), is_visible=army is not None
        )


def _lay_out_stacks(
    stack_specs: Sequence[StackSpec], centre_x: int, top: int
) -> tuple[list[PlacedSprite], list[Sequence[BlockTile]]]:
    row_count = _count_rows(len(stack_specs))
    capacity = row_count * stacks.COLUMN_COUNT
    placed_sprites: list[PlacedSprite] = []
    overflow: list[Sequence[BlockTile]] = []
    for side, size, supply_status, all_tiles, is_visible in stack_specs:
        row: Sequence[BlockTile | OverflowTile] = all_tiles
        if len(all_tiles) > capacity and (is_visible or any(tile.certainty for tile in all_tiles)):
            row = stacks.truncate_row(all_tiles, capacity)
            overflow.append(all_tiles)
        placed_sprites += stacks.lay_out_stack(
            badges.render_count_badge(side, size, supply_status), row, row_count, centre_x, top
        )
        top += tiles.HEIGHT
    return placed_sprites, overflow
