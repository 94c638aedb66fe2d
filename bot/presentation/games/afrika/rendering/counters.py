"""The counter and the badges that stand for a location's units and supply."""

from collections.abc import Container

from bot.presentation.games.afrika.rendering import captions
from bot.presentation.games.afrika.rendering.symbols import render_leader, render_step_bar
from bot.presentation.hexmap import counters, symbols
from bot.presentation.hexmap.board_layout import CLOSE_ZOOM, NEAR_ZOOM, is_wide_zoom
from bot.presentation.hexmap.counters import CounterFace, CounterStyle, StackSprites
from bot.presentation.hexmap.symbols import CounterBadge
from bot.presentation.rendering.canvas import centre_sprite
from bot.presentation.rendering.geometry import Point
from bot.presentation.rendering.hex_projection import Zoom
from engine.games.afrika.rules import odds
from engine.games.afrika.state import PublicState
from engine.games.afrika.units import Nation, UnitIds
from engine.hexgrid.coordinates import Hex

MAX_STACK_DEPTH = 3


def sort_stack(state: PublicState, unit_ids: UnitIds, selected_ids: Container[str]) -> UnitIds:
    """Return `unit_ids` with the selected ones first, and then the strongest."""
    units = state.scenario.units
    return tuple(
        sorted(
            unit_ids, key=lambda it: (it not in selected_ids, -units[it].attack - units[it].defence)
        )
    )


def layout_stack(
    state: PublicState,
    location: Hex,
    unit_ids: UnitIds,
    centre: Point,
    zoom: Zoom,
    badge: CounterBadge | None,
    *,
    will_starve: bool,
) -> StackSprites:
    """Return the sprites of `location`, whose units are `unit_ids` from the top down."""
    dump = state.dumps.get(location)
    if dump and not unit_ids:
        drum = symbols.render_dump(*dump, round(20 + zoom.row_height * 0.42))
        return StackSprites([centre_sprite(drum, centre)], [])
    units = [state.scenario.units[unit] for unit in unit_ids]
    is_unfed = any(unit in state.unsupplied_ids for unit in unit_ids)
    depth = min(MAX_STACK_DEPTH, len(units))
    style = CounterStyle(units[0].side, units[0].nation is Nation.ITALIAN, depth, is_unfed, zoom)
    face = CounterFace(
        [unit.label for unit in units],
        units[0].kind,
        captions.format_stack_factors(state, unit_ids),
        captions.format_strength(sum(odds.get_defence(state, unit) for unit in unit_ids)),
    )
    x, y = style.half_size.real, style.half_size.imag
    bar_height = 9 if is_wide_zoom(zoom) else 13
    bar = render_step_bar(*captions.count_steps(state, unit_ids), round(2 * x), bar_height)
    # A badge on a small counter is beside it, so that it does not cover the number.
    size = {CLOSE_ZOOM: 38, NEAR_ZOOM: 32}.get(zoom, 28)
    side_offset = Point(x + 11, 0) if is_wide_zoom(zoom) else Point(x + 9, -y * 0.1)
    badges = [(bar, 1j * (y + bar_height / 2 - 3))]
    if dump:
        badges.append((symbols.render_dump(*dump, size), side_offset))
    if state.list_leaders(unit_ids):
        badges.append((render_leader(size - 4), -side_offset.conjugate()))
    if not badge and units[0].side is state.moving_side:
        badge = CounterBadge.MOVED if state.phase_log.origins.keys() >= {*unit_ids} else None
    supply_badge = CounterBadge.UNSUPPLIED if is_unfed else None
    placed_badges = [centre_sprite(sprite, centre + offset) for sprite, offset in badges]
    corner_badges = counters.layout_corner_badges(
        CounterBadge.CRITICAL if will_starve else supply_badge, badge, centre, zoom
    )
    return StackSprites(
        counters.layout_counter(style, face, centre),
        [*placed_badges, *corner_badges],
        [placed.box.expand_by(-3) for placed in placed_badges],
    )
