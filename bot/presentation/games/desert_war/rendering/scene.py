"""Converts a view to the shared renderer's `Scene`."""

from bot.presentation.games.desert_war.rendering import captions, counters, recent_moves, stacks
from bot.presentation.hexmap import viewport_selection
from bot.presentation.hexmap.counters import StackSprites
from bot.presentation.hexmap.highlights import Highlights
from bot.presentation.hexmap.labels import PlaceLabel
from bot.presentation.hexmap.scene import Scene
from bot.presentation.hexmap.symbols import CounterBadge
from bot.presentation.rendering.geometry import Point
from bot.presentation.rendering.hex_projection import Viewport, Zoom
from engine.games.desert_war.rules import movement
from engine.games.desert_war.units import Side
from engine.games.desert_war.views import View
from engine.hexgrid.coordinates import Hex
from engine.hexgrid.terrain import GRID


def choose_viewport(view: View, highlights: Highlights) -> Viewport:
    return viewport_selection.choose_viewport(build_scene(view, highlights), highlights)


def build_scene(view: View, highlights: Highlights) -> Scene:
    state, selected_ids = view.public_state, highlights.selected_ids
    terrain = state.scenario.terrain

    def layout_stack(
        hex_id: Hex, centre: Point, zoom: Zoom, badge: CounterBadge | None
    ) -> StackSprites:
        stack = stacks.build_stack_displays(state)[hex_id]
        units = sorted(stack.units, key=lambda unit: unit.id not in selected_ids)
        stack = stack._replace(units=units, badge=badge or stack.badge)
        return counters.layout_stack(stack, centre, zoom)

    # A stack's reach also shows this turn's moves, except when it is zoomed in to choose a hex.
    shows_arrows = highlights.shows_history or bool(
        highlights.lettered and state.turn_log.moves and not highlights.focus
    )
    has_arrows = shows_arrows or not highlights.reachable
    ports = (
        movement.compute_sea_destinations(state, selected_ids)
        if highlights.reachable and selected_ids
        else 0
    )
    return Scene(
        terrain=terrain,
        places={
            hex_id: PlaceLabel(place.name, state.control.get(hex_id), place.major)
            for hex_id, place in terrain.places.items()
        },
        bases=state.scenario.bases,
        viewer_side=view.side or state.active_side,
        stack_hexes={side: state.get_stacks(side) for side in Side},
        formation_hexes={
            side: {state.positions[unit.id] for unit in state.list_formations(side)}
            for side in Side
        },
        layout_stack=layout_stack,
        selected_hexes=stacks.list_selected_hexes(state, highlights),
        supply_hexes=stacks.list_supply_hexes(state, highlights),
        moves=[(move.origin, move.to) for move in recent_moves.list_recent_moves(state)],
        arrows=recent_moves.list_route_arrows(state) if has_arrows else (),
        shows_arrows=shows_arrows,
        battle_captions={
            hex_id: captions.format_battle_caption(state, battle)
            for hex_id, battle in recent_moves.get_recent_battles(state).items()
        },
        sea_destinations=GRID.list_hexes(ports),
    )
