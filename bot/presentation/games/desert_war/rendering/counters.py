"""The counter and the badges that stand for a hex's stack."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from bot.presentation.hexmap import counters, symbols
from bot.presentation.hexmap.board_layout import (
    CLOSE_ZOOM,
    MEDIUM_ZOOM,
    NEAR_ZOOM,
)
from bot.presentation.hexmap.counters import CounterFace, CounterStyle, StackSprites
from bot.presentation.hexmap.symbols import CounterBadge
from bot.presentation.rendering.canvas import (
    PlacedSprite,
    Sprite,
    centre_sprite,
)
from bot.presentation.rendering.geometry import Point
from bot.presentation.rendering.hex_projection import Zoom
from engine.games.desert_war.units import Nation, Side, Unit, UnitKind


class SupplyStatus(Enum):
    SUPPLIED = auto()
    UNSUPPLIED = auto()
    CRITICAL = auto()


SUPPLY_BADGES = {
    SupplyStatus.UNSUPPLIED: CounterBadge.UNSUPPLIED,
    SupplyStatus.CRITICAL: CounterBadge.CRITICAL,
}


class StackDisplay(NamedTuple):
    units: Sequence[Unit]
    """The top counter is first."""
    supply: SupplyStatus = SupplyStatus.SUPPLIED
    badge: CounterBadge | None = None
    """`MOVED`, `SELECTED` or `TARGET`."""


def format_stack_factors(formations: Sequence[Unit], with_move: bool = True) -> str:
    """Return the total attack and defence of `formations`, and their lowest move factor."""
    total = f"{sum(u.attack for u in formations)}-{sum(u.defence for u in formations)}"
    return f"{total}-{min(u.move_factor for u in formations)}" if with_move else total


def render_dumps(side: Side, count: int, height: int) -> Sprite:
    return symbols.render_dump(side, count if count > 1 else None, height)


def layout_stack(stack: StackDisplay, centre: Point, zoom: Zoom) -> StackSprites:
    return StackSprites(_layout_counter(stack, centre, zoom), _layout_badges(stack, centre, zoom))


def _layout_counter(stack: StackDisplay, centre: Point, zoom: Zoom) -> list[PlacedSprite]:
    formations = [unit for unit in stack.units if unit.is_formation]
    top_unit = (formations or stack.units)[0]
    is_unsupplied = stack.supply is not SupplyStatus.SUPPLIED
    style = CounterStyle(
        top_unit.side,
        top_unit.nation is Nation.ITALIAN,
        max(1, len(formations)),
        is_unsupplied,
        zoom,
    )
    if top_unit.kind is UnitKind.DUMP:
        return [
            centre_sprite(
                render_dumps(top_unit.side, len(stack.units), round(16 + zoom.row_height * 0.42)),
                centre,
            )
        ]
    face = CounterFace([top_unit.label], top_unit.kind, "HQ", "HQ")
    if formations:
        face = CounterFace(
            [unit.label for unit in formations],
            top_unit.kind,
            format_stack_factors(formations, zoom is CLOSE_ZOOM),
            str(sum(unit.defence for unit in formations)),
        )
    return counters.layout_counter(style, face, centre)


def _layout_badges(stack: StackDisplay, centre: Point, zoom: Zoom) -> list[PlacedSprite]:
    side, kinds = stack.units[0].side, [unit.kind for unit in stack.units]
    has_formation, dump_count = (
        any(unit.is_formation for unit in stack.units),
        kinds.count(UnitKind.DUMP),
    )
    size = counters.get_badge_size(zoom)
    x = zoom.column_width * 0.44
    # On a smaller counter, a vertically centred badge would cover the factors.
    badge_y = {CLOSE_ZOOM: 0, NEAR_ZOOM: -9}.get(zoom, 20)
    has_room = zoom.column_width >= MEDIUM_ZOOM.column_width
    badges = []
    if 0 < dump_count < len(kinds) and has_room:
        badges.append((render_dumps(side, dump_count, size), Point(x + 2, badge_y)))
    if has_formation and UnitKind.HEADQUARTERS in kinds and has_room:
        badges.append((symbols.render_headquarters(side, size), Point(-x - 2, badge_y)))
    return [
        *(centre_sprite(sprite, centre + offset) for sprite, offset in badges),
        *counters.layout_corner_badges(SUPPLY_BADGES.get(stack.supply), stack.badge, centre, zoom),
    ]
