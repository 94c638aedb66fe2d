"""The moves and battles that the board shows: this turn's, or until it has any, the enemy's."""

from bot.presentation.games.desert_war.rendering.routes import trace_routes
from bot.presentation.hexmap.route_arrows import RouteArrow, get_arrow_style
from bot.presentation.identity_cache import cache_by_identity
from engine.games.desert_war.events import Fought, Moved
from engine.games.desert_war.state import PublicState, TurnLog
from engine.hexgrid.coordinates import Hex


def get_shown_log(public_state: PublicState) -> TurnLog:
    turn_log = public_state.turn_log
    return turn_log if turn_log.moves or turn_log.battles else public_state.previous_turn_log


def get_recent_battles(public_state: PublicState) -> dict[Hex, Fought]:
    """Return the latest battle in each hex."""
    return {battle.at: battle for battle in get_shown_log(public_state).battles}


def list_recent_moves(public_state: PublicState) -> list[Moved]:
    """Return one move for each origin and destination, oldest first."""
    moves = get_shown_log(public_state).moves
    return list({(move.origin, move.to): move for move in moves}.values())


@cache_by_identity
def list_route_arrows(public_state: PublicState) -> list[RouteArrow]:
    """Return one arrow for each origin and destination, oldest first."""
    arrows = {
        (move.origin, move.to): RouteArrow(route, get_arrow_style(move.side, move.manner))
        for move, route in trace_routes(public_state, get_shown_log(public_state))
    }
    return list(arrows.values())
