"""Supply (rule E.1), and the fortifications that depend on it (E.2)."""

from collections.abc import Collection

from engine.core.game import Seat
from engine.games.gazala.forces import Fortification, Side
from engine.games.gazala.state import PublicState
from engine.games.gazala.zones import Route, ZoneKind


def is_mined(public_state: PublicState, route: Route) -> bool:
    """Return whether `route` has an unbreached minefield, which cuts Axis supply."""
    return route.minefields > 0 and route.key not in public_state.position.breached


def find_connected_zones(public_state: PublicState, side: Side) -> Collection[str]:
    """Return the zones from which `side` can trace a supply line to one of its sources."""
    holders = public_state.position.held

    def is_open(route: Route, zone: str) -> bool:
        return holders[zone] is side and not (side is Side.AXIS and is_mined(public_state, route))

    sources = public_state.map.list_zones_of_kind(
        ZoneKind.ENTRY if side is Side.AXIS else ZoneKind.SUPPLY
    )
    return public_state.map.compute_distances(
        (zone for zone in sources if holders[zone] is side), is_open
    )


def find_supplied_zones(public_state: PublicState, side: Side) -> set[str]:
    """Return the zones of `side` in which a force is in supply."""
    if side is Side.ALLIED:
        self_supplied_zones = public_state.map.list_zones_of_kind(ZoneKind.BOX)
    else:
        self_supplied_zones = [
            zone.key for zone in public_state.map.zones if zone.starts and public_state.turn <= 1
        ]
    holders = public_state.position.held
    return {
        *find_connected_zones(public_state, side),
        *(zone for zone in self_supplied_zones if holders[zone] is side),
    }


def is_in_supply(public_state: PublicState, seat: Seat) -> bool:
    """Return whether the force of `seat` is in supply.

    A force in reserve always is. A force in battle keeps the status in its briefing.
    """
    for battle in (
        public_state.list_turn_battles(public_state.turn)
        if _is_aftermath_pending(public_state)
        else ()
    ):
        for combatant in battle.combatants:
            if combatant.force == seat:
                return combatant.supplied
    side, current_zone = public_state.get_side(seat), public_state.get_force(seat).at
    return (
        side is None
        or current_zone is None
        or current_zone in find_supplied_zones(public_state, side)
    )


def _is_aftermath_pending(public_state: PublicState) -> bool:
    return bool(public_state.history) and public_state.history[-1].aftermath is None


def is_perimeter_closed(public_state: PublicState) -> bool:
    return public_state.map.fortress in find_connected_zones(public_state, Side.ALLIED)


def get_fortification(
    public_state: PublicState, zone: str, is_stationary: bool = True
) -> Fortification:
    """Return the fortification that the holder of `zone` may use if it is attacked."""
    side = public_state.position.held[zone]
    if side is Side.ALLIED and public_state.map.zones_by_key[zone].kind is ZoneKind.BOX:
        return Fortification.ADDITIONAL
    if not is_stationary:
        return Fortification.NONE
    return (
        Fortification.BASIC
        if zone in find_supplied_zones(public_state, side)
        else Fortification.LIMITED
    )
