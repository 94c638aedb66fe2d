"""Where a force may deploy (rule A.4) and march (D), and the hazards of each march."""

from collections.abc import Mapping

from engine.core.game import Seat
from engine.core.record import Record
from engine.core.text import to_slug
from engine.games.gazala.forces import MarchPlan, Side
from engine.games.gazala.rules import supply
from engine.games.gazala.state import PublicState
from engine.games.gazala.views import View
from engine.games.gazala.zones import Route, RouteKind, ZoneKind, ZoneMap

FIXED_TURN_COUNT = 2
"""The number of initial turns in which the Commonwealth cannot move."""


class MarchOption(Record, frozen=True):
    """A legal march, with its hazards and effects."""

    start: str
    destination: str
    """Equal to `start` if the force only takes up that zone."""
    is_track: bool
    """Whether it makes an attrition roll for a track."""
    minefield_count: int
    """Each minefield requires an attrition roll."""
    is_supplied: bool
    """If False, each attrition roll is at -1."""
    opens_breach: bool
    is_attack: bool
    """Whether the enemy holds `destination`."""
    blocking_seat: Seat | None
    """A teammate who must leave for the march to happen."""

    @property
    def plan(self) -> MarchPlan:
        return MarchPlan(self.start, self.destination)


def list_home_zones(public_state: PublicState, seat: Seat) -> list[str]:
    """Return the zones in which the nationalities of `seat` may start, occupied or not."""
    participant = public_state.get_participant(seat)
    if participant.side is Side.ALLIED:
        return [zone.key for zone in public_state.map.zones if not zone.starts]
    nationalities = {to_slug(company.nationality) for company in participant.companies}
    return [
        candidate.key
        for candidate in public_state.map.zones
        if candidate.starts and nationalities <= set(candidate.starts)
    ]


def list_deployment_zones(public_state: PublicState, seat: Seat) -> list[str]:
    """Return the zones in which `seat` may deploy, excluding those that a teammate occupies."""
    side = public_state.get_side(seat)
    if side is None or not public_state.get_participant(seat).companies:
        return []
    return [
        zone
        for zone in list_home_zones(public_state, seat)
        if public_state.find_occupant(zone, side) in (None, seat)
    ]


def is_fixed(public_state: PublicState, side: Side) -> bool:
    return side is Side.ALLIED and public_state.turn <= FIXED_TURN_COUNT


def is_forward(zone_map: ZoneMap, start: str, destination: str) -> bool:
    """Return whether the move is into Tobruk, deeper, or sideways and nearer to an objective."""
    if zone_map.depth[destination] == zone_map.depth[start]:
        return any(
            distance[destination] < distance[start] for distance in zone_map.objective_distances
        )
    return destination == zone_map.fortress or zone_map.depth[destination] > zone_map.depth[start]


def is_at_dead_end(public_state: PublicState, seat: Seat) -> bool:
    """Return whether no open route leads forward from the zone of `seat`'s Axis force."""
    current_zone, zone_map = public_state.get_force(seat).at, public_state.map
    if current_zone is None:
        return False
    closed_zone = zone_map.fortress if supply.is_perimeter_closed(public_state) else None
    return not any(
        destination != closed_zone and is_forward(zone_map, current_zone, destination)
        for destination in zone_map.exits[current_zone]
    )


def can_regroup(public_state: PublicState, seat: Seat) -> bool:
    """Return whether `seat`'s Axis force, which cannot march back, may return to a home zone."""
    return not supply.is_in_supply(public_state, seat) or is_at_dead_end(public_state, seat)


def list_start_zones(public_state: PublicState, seat: Seat) -> list[str]:
    """Return the zones in which the force of `seat` may start this turn, its own zone first."""
    current_zone, holders = public_state.get_force(seat).at, public_state.position.held
    if public_state.get_side(seat) is Side.ALLIED:
        bases = public_state.map.list_zones_of_kind(ZoneKind.FORTRESS, ZoneKind.BOX)
        other_zones = [zone for zone in bases if holders[zone] is Side.ALLIED]
        if not other_zones:
            sources = public_state.map.list_zones_of_kind(ZoneKind.SUPPLY)
            other_zones = [zone for zone in sources if holders[zone] is Side.ALLIED]
    elif current_zone is None or can_regroup(public_state, seat):
        supplied = supply.find_supplied_zones(public_state, Side.AXIS)
        other_zones = [zone for zone in list_home_zones(public_state, seat) if zone in supplied]
    else:
        other_zones = []
    return list(dict.fromkeys([current_zone, *other_zones] if current_zone else other_zones))


def find_route(public_state: PublicState, start: str, destination: str) -> Route | None:
    return public_state.map.exits[start].get(destination)


def get_march_error(view: View, seat: Seat, start: str, destination: str) -> str | None:
    """Return why `seat` cannot march from the legal `start` to `destination`, or None if it can."""
    public_state, get_zone_name = view.public_state, view.public_state.map.get_zone_name
    side, current_zone = public_state.participants[seat].side, public_state.get_force(seat).at
    assert side is not None
    for teammate, plan in view.orders.items():
        holding_zone = public_state.get_force(teammate).at if plan.to is None else None
        if teammate != seat and (destination in (plan.to, holding_zone) or start == holding_zone):
            occupied_name = get_zone_name(start if start == holding_zone else destination)
            return f"A teammate's orders put them in {occupied_name}, and a zone takes one company."
    if start == destination:
        return (
            f"Your force is already in {get_zone_name(destination)}."
            if destination == current_zone
            else None
        )
    if find_route(public_state, start, destination) is None:
        return (
            f"No road or track joins {get_zone_name(start)} to {get_zone_name(destination)}, and a "
            "march is one zone."
        )
    if side is Side.AXIS:
        if current_zone not in (None, start):
            return f"Regrouping at {get_zone_name(start)} takes the whole turn."
        if not is_forward(public_state.map, start, destination):
            return (
                f"The Axis moves only forward, and {get_zone_name(destination)} is not forward of "
                f"{get_zone_name(start)}."
            )
        if destination == public_state.map.fortress and supply.is_perimeter_closed(public_state):
            return f"The perimeter of {get_zone_name(destination)} is closed while it is in supply."
    elif public_state.map.zones_by_key[destination].kind is ZoneKind.ENTRY:
        return (
            f"{get_zone_name(destination)} is an Axis entry point, which the Commonwealth cannot "
            "take."
        )
    if public_state.position.held[
        destination
    ] is not side and start not in supply.find_supplied_zones(public_state, side):
        return f"A force that is out of supply cannot attack {get_zone_name(destination)}."
    return None


def _can_clear_blockers(view: View, plans: Mapping[Seat, MarchPlan]) -> bool:
    """Return whether every teammate who blocks `plans` could be ordered to leave this turn."""
    public_state, side = view.public_state, view.side
    assert side is not None
    plan_zones = (zone for plan in plans.values() for zone in (plan.start, plan.to) if zone)
    occupants = (public_state.find_occupant(zone, side) for zone in plan_zones)
    blocker = next((seat for seat in occupants if seat is not None and seat not in plans), None)
    if blocker is None:
        return True
    # Sent orders are ignored, because they can still be changed.
    hypothetical_view = view._replace(orders=plans)
    return any(
        not get_march_error(hypothetical_view, blocker, start, destination)
        and _can_clear_blockers(view, {**plans, blocker: MarchPlan(start, destination)})
        for start in list_start_zones(public_state, blocker)
        for destination in (start, *public_state.map.exits[start])
    )


def list_march_options(view: View) -> list[MarchOption]:
    """Return every march that the viewer may order this turn. Holding is always legal."""
    return [
        option
        for option in list_candidate_marches(view)
        if view.seat is not None and _can_clear_blockers(view, {view.seat: option.plan})
    ]


def list_candidate_marches(view: View) -> list[MarchOption]:
    """Return the viewer's marches, including any blocked by a teammate who cannot leave."""
    public_state, seat, side = view.public_state, view.seat, view.side
    if (
        seat is None
        or side is None
        or seat not in public_state.list_commanders(side)
        or is_fixed(public_state, side)
    ):
        return []
    supplied, options = supply.find_supplied_zones(public_state, side), []
    for start in list_start_zones(public_state, seat):
        for destination in (start, *public_state.map.exits[start]):
            if get_march_error(view, seat, start, destination):
                continue
            route = find_route(public_state, start, destination)
            occupants = (public_state.find_occupant(zone, side) for zone in (destination, start))
            option = MarchOption(
                start,
                destination,
                is_track=route is not None and route.kind is RouteKind.TRACK,
                minefield_count=route.minefields if route else 0,
                is_supplied=start in supplied,
                opens_breach=route is not None
                and side is Side.AXIS
                and supply.is_mined(public_state, route),
                is_attack=public_state.position.held[destination] is not side,
                blocking_seat=next(
                    (occupant for occupant in occupants if occupant not in (None, seat)), None
                ),
            )
            options.append(option)
    return options
