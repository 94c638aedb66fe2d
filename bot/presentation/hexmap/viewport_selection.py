"""Selects the close-up's viewport."""

from bot.presentation.hexmap.board_layout import (
    CLOSE_UP_BOX,
    CLOSE_ZOOM,
    FAR_ZOOM,
    MEDIUM_ZOOM,
    NEAR_ZOOM,
    REACH_BOX,
    ZOOMS,
    compute_map_bounds,
)
from bot.presentation.hexmap.framing import MapFrame
from bot.presentation.hexmap.highlights import Highlights
from bot.presentation.hexmap.scene import Scene
from bot.presentation.rendering.hex_projection import Viewport
from engine.core.sides import Side
from engine.hexgrid.coordinates import Hex, compute_distance, list_neighbours

FRONT_DEPTH = 3
"""Formations this much further from the enemy than the nearest are still at the front."""
READABLE_ZOOMS = ZOOMS[: ZOOMS.index(FAR_ZOOM) + 1]


def choose_viewport(scene: Scene, highlights: Highlights) -> Viewport:
    frame = MapFrame(
        REACH_BOX if highlights.reachable else CLOSE_UP_BOX,
        compute_map_bounds(scene.terrain),
    )
    if highlights.focus:
        return frame.fit_viewport(ZOOMS, highlights.focus)
    selected_hexes = scene.selected_hexes
    if highlights.reachable:
        return _frame_reach(frame, scene, highlights)
    if selected_hexes:
        return frame.fit_viewport(ZOOMS, [*highlights.targets, *selected_hexes])
    if highlights.supply_side:
        army_hexes = _list_army_hexes(scene, Side(highlights.supply_side))
        return frame.fit_viewport((NEAR_ZOOM, MEDIUM_ZOOM), army_hexes)
    front_hexes = _list_front_hexes(scene, scene.viewer_side)
    if active_hexes := [*highlights.targets, *_list_active_hexes(scene, front_hexes[0])]:
        return _frame_activity(frame, scene, active_hexes, front_hexes)
    return frame.fit_viewport((CLOSE_ZOOM, NEAR_ZOOM), front_hexes)


def _frame_reach(frame: MapFrame, scene: Scene, highlights: Highlights) -> Viewport:
    """Frame the selected counters and the lettered hexes, and as much other reach as fits."""
    selected_hexes = scene.selected_hexes
    reach = [hex_id for hex_id in highlights.reachable if hex_id not in scene.sea_destinations]
    if not highlights.lettered:
        return frame.fit_viewport(ZOOMS, [*selected_hexes, *reach] or highlights.reachable)
    required = [*selected_hexes, *(hex_id for hex_id in highlights.lettered if hex_id in reach)]
    reach.sort(key=lambda hex_id: compute_distance(hex_id, required[0]))
    # A target beyond a lettered hex must be visible too.
    surroundings = [neighbour for hex_id in required for neighbour in list_neighbours(hex_id)]
    return frame.fit_viewport(ZOOMS[1:], [*required, *surroundings], reach)


def _list_active_hexes(scene: Scene, front_hex: Hex) -> list[Hex]:
    """Return the hexes of recent battles, then the moves' destinations from the front."""
    destinations = [destination for _, destination in scene.moves]
    return [
        *reversed(scene.battle_captions),
        *sorted(destinations, key=lambda hex_id: compute_distance(hex_id, front_hex)),
    ]


def _frame_activity(
    frame: MapFrame, scene: Scene, active_hexes: list[Hex], front_hexes: list[Hex]
) -> Viewport:
    """Frame the recent moves and battles. The theatre map shows those that are too distant."""
    origins = [origin for origin, _ in scene.moves]
    candidates = [*active_hexes, *front_hexes[:1]]
    widest = frame.fit_viewport([FAR_ZOOM], candidates)
    visible_hexes = [
        hex_id for hex_id in candidates if widest.box.contains_point(widest.get_hex_centre(hex_id))
    ]
    # The start of an arrow does not justify a zoom at which the grid is hidden.
    zoom = frame.fit_viewport((CLOSE_ZOOM, NEAR_ZOOM, MEDIUM_ZOOM), visible_hexes + origins).zoom
    zooms = READABLE_ZOOMS[READABLE_ZOOMS.index(zoom) :]
    neighbours = [neighbour for hex_id in visible_hexes for neighbour in list_neighbours(hex_id)]
    return frame.fit_viewport(zooms, visible_hexes, [*neighbours, *origins, *front_hexes])


def _list_front_hexes(scene: Scene, side: Side) -> list[Hex]:
    """Return recent battle hexes and formations near the enemy, by distance from the
    front's focus.
    """
    battles = list(reversed(scene.battle_captions))
    own_hexes, enemy_hexes = scene.formation_hexes[side], scene.formation_hexes[side.enemy]
    distances = [
        (compute_distance(own_hex, enemy_hex), own_hex, enemy_hex)
        for own_hex in own_hexes
        for enemy_hex in enemy_hexes
    ]
    if not distances:
        return [*battles, *sorted(own_hexes | enemy_hexes), scene.bases[side]]
    nearest = min(distances)[0]
    opposing_pairs = [
        pair for separation, *pair in sorted(distances) if separation <= nearest + FRONT_DEPTH
    ]
    front_hexes = list(dict.fromkeys(hex_id for pair in opposing_pairs for hex_id in pair))
    focus_hex = (
        battles[0]
        if battles
        else _find_densest_hex(
            [hex_id for hex_id in front_hexes if hex_id in own_hexes], front_hexes
        )
    )
    return sorted(
        dict.fromkeys([*battles, *front_hexes, *list_neighbours(focus_hex)]),
        key=lambda hex_id: compute_distance(hex_id, focus_hex),
    )


def _find_densest_hex(own_hexes: list[Hex], front_hexes: list[Hex]) -> Hex:
    return max(
        own_hexes,
        key=lambda hex_id: sum(compute_distance(hex_id, other) <= 5 for other in front_hexes),
    )


def _list_army_hexes(scene: Scene, side: Side) -> list[Hex]:
    """Return the hexes that `side` occupies, from the front to the rear."""
    focus_hex = _list_front_hexes(scene, side)[0]
    return sorted(
        scene.stack_hexes[side], key=lambda hex_id: compute_distance(hex_id, focus_hex)
    ) or [focus_hex]
