"""The moves and battles that the board shows: this turn's, or until it has any, the enemy's."""

from typing import NamedTuple

from bot.presentation.games.afrika.rendering.off_map import to_drawn_hexes
from bot.presentation.games.afrika.rendering.sea_lanes import trace_sea_lane
from bot.presentation.hexmap.route_arrows import RouteArrow, get_arrow_style
from bot.presentation.rendering.hex_projection import to_grid_point
from engine.core.sides import Side
from engine.games.afrika import events as e
from engine.games.afrika.board import Board
from engine.games.afrika.state import PublicState, TurnLog
from engine.hexgrid.coordinates import Hex


class Route(NamedTuple):
    side: Side
    move_type: str
    path: tuple[Hex, ...]


def has_activity(turn_log: TurnLog) -> bool:
    return bool(turn_log.moves or turn_log.truck_runs or turn_log.rolls)


def get_shown_log(state: PublicState) -> TurnLog:
    return state.turn_log if has_activity(state.turn_log) else state.previous_turn_log


def list_recent_routes(state: PublicState) -> list[Route]:
    """Return one route for each type of move, origin and destination."""
    turn_log = get_shown_log(state)
    routes = [
        Route(move.side, "ship", (move.origin, move.to))
        if isinstance(move, e.Shipped)
        else Route(move.side, move.move_type, move.path)
        for move in turn_log.moves
    ]
    routes += (Route(run.side, "truck", run.path) for run in turn_log.truck_runs)
    return list({(it.move_type, it.path[0], it.path[-1]): it for it in routes}.values())


def build_arrow(board: Board, route: Route) -> RouteArrow:
    points = (
        trace_sea_lane(board, *route.path)
        if route.move_type == "ship"
        else tuple(map(to_grid_point, to_drawn_hexes(board, route.path)))
    )
    return RouteArrow(points, get_arrow_style(route.side, route.move_type))


def caption_recent_battles(state: PublicState) -> dict[Hex, str]:
    """Return how the latest battle in each hex ended."""
    turn_log, captions = get_shown_log(state), {}
    marches = [it for it in turn_log.moves if isinstance(it, e.Moved) and it.move_type == "march"]
    for battle in turn_log.rolls:
        defender = battle.side.enemy
        # A defender that held may have marched away since.
        has_held = battle.at in state.get_stacks(defender) or any(
            march.side is defender and march.path[0] == battle.at for march in marches
        )
        is_unresolved = state.battle and state.battle.roll == battle
        outcome = "defence held" if has_held else "hex cleared"
        captions[battle.at] = "in battle" if is_unresolved else outcome
    return captions
