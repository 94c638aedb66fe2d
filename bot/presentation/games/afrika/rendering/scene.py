"""Converts a view to the shared renderer's `Scene`."""

from typing import NamedTuple

from bot.presentation.games.afrika.rendering import counters, off_map, recent_moves, symbols
from bot.presentation.games.afrika.rendering.off_map import to_drawn_hex, to_drawn_hexes
from bot.presentation.hexmap.counters import StackSprites
from bot.presentation.hexmap.highlights import Highlights
from bot.presentation.hexmap.labels import PlaceLabel
from bot.presentation.hexmap.map_features import (
    FeatureLayer,
    MapFeature,
    build_route_layer,
    draw_track,
)
from bot.presentation.hexmap.scene import Scene
from bot.presentation.hexmap.symbols import CounterBadge
from bot.presentation.rendering.geometry import Point
from bot.presentation.rendering.hex_projection import Zoom
from engine.core.sides import Side
from engine.games.afrika.board import OFF_MAP
from engine.games.afrika.rules import supply, victory
from engine.games.afrika.state import PublicState
from engine.games.afrika.units import UnitIds
from engine.games.afrika.views import View
from engine.hexgrid.coordinates import Hex


class SupplyLayer(NamedTuple):
    locations: frozenset[Hex] = frozenset()
    """Those in range of a dump."""
    starving_ids: UnitIds = ()
    """The units that the supply phase would not feed."""


def compute_supply_layer(state: PublicState, highlights: Highlights) -> SupplyLayer:
    if not highlights.supply_side:
        return SupplyLayer()
    side = Side(highlights.supply_side)
    areas = (supply.compute_supply_area(state, side, dump) for dump in state.get_dumps(side))
    return SupplyLayer(frozenset().union(*areas), supply.compute_supply_plan(state, side).unfed_ids)


def build_scene(view: View, highlights: Highlights, supply_layer: SupplyLayer) -> Scene:
    state, board = view.public_state, view.public_state.scenario.board
    stacks = {side: state.get_stacks(side) for side in Side}
    locations = {
        side: {to_drawn_hex(board, at): at for at in (*stacks[side], *state.get_dumps(side))}
        for side in Side
    }
    location_by_hex = locations[Side.AXIS] | locations[Side.ALLIED]

    def layout_stack(
        hex_id: Hex, centre: Point, zoom: Zoom, badge: CounterBadge | None
    ) -> StackSprites:
        location = location_by_hex[hex_id]
        unit_ids = counters.sort_stack(state, state.get_stack(location), highlights.selected_ids)
        will_starve = any(unit in supply_layer.starving_ids for unit in unit_ids)
        return counters.layout_stack(
            state, location, unit_ids, centre, zoom, badge, will_starve=will_starve
        )

    routes = recent_moves.list_recent_routes(state)
    # A stack's reach and the supply layer also show this turn's moves.
    shows_own_moves = (highlights.lettered and not highlights.focus) or highlights.supply_side
    selected = [*state.group_by_location(highlights.selected_ids), *highlights.selected_dumps]
    return Scene(
        terrain=board.terrain,
        places=_build_place_labels(state),
        bases={side: to_drawn_hex(board, base) for side, base in state.scenario.bases.items()},
        viewer_side=view.side or state.active_side,
        stack_hexes={side: locations[side].keys() for side in Side},
        formation_hexes={side: stacks[side].keys() - OFF_MAP for side in Side},
        layout_stack=layout_stack,
        selected_hexes=sorted({*to_drawn_hexes(board, selected)}),
        supply_hexes=to_drawn_hexes(board, supply_layer.locations),
        # The close-up does not follow moves into the boxes, whose contents the theatre map lists.
        moves=[
            (path[-1] if path[0] in OFF_MAP else path[0], path[-1])
            for _, _, path in routes
            if path[-1] not in OFF_MAP
        ],
        arrows=[recent_moves.build_arrow(board, route) for route in routes],
        shows_arrows=highlights.shows_history
        or bool(shows_own_moves and recent_moves.has_activity(state.turn_log)),
        battle_captions=recent_moves.caption_recent_battles(state),
        features=_build_features(state),
    )


def _build_place_labels(state: PublicState) -> dict[Hex, PlaceLabel]:
    """Return the labels. Only ports and the starred victory places have a side's colour."""
    board, holders = state.scenario.board, victory.get_holders(state)
    named_places = {*holders, *state.scenario.bases.values(), board.entry_hex} - OFF_MAP
    return {
        to_drawn_hex(board, at): PlaceLabel(
            board.get_name(at),
            holders.get(at, owner if at in state.scenario.ports else None),
            is_major=at in named_places,
            is_starred=at in holders,
        )
        for at, owner in state.control.items()
    }


def _build_features(state: PublicState) -> FeatureLayer:
    board = state.scenario.board
    return {
        **build_route_layer(draw_track, [off_map.trace_box_link(board)]),
        MapFeature(symbols.draw_off_map_box): off_map.get_box_hexes(board).values(),
        MapFeature(symbols.draw_box): to_drawn_hexes(board, state.boxes),
    }
