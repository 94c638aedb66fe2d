"""Derives from a view the facts that both the image and its alt text show."""

from collections.abc import Mapping
from typing import NamedTuple

from engine.core.game import Seat
from engine.games.gazala.battles import Battle
from engine.games.gazala.forces import Fortification, MarchPlan, Side
from engine.games.gazala.rules import supply
from engine.games.gazala.state import EndReason, Phase, PublicState, Verdict, VictoryLevel
from engine.games.gazala.views import View

PHASE_LABELS = {
    Phase.MUSTER: "Enlist and deploy",
    Phase.ORDERS: "Secret orders",
    Phase.BATTLES: "Battles to fight",
    Phase.CLOSING: "Last results in",
    Phase.OVER: "Ended",
}


class ForceStatus(NamedTuple):
    seat: Seat
    side: Side
    zone: str | None
    is_supplied: bool
    fortification: Fortification
    """Its fortification this turn, or the one that it will have if it holds."""


def list_force_statuses(public_state: PublicState) -> list[ForceStatus]:
    """Return the status of every force, with a zone's holder before its attacker."""
    combatants_by_force = {
        entry.force: entry
        for battle in list_current_battles(public_state)
        for entry in battle.combatants
    }
    moves = public_state.history[-1].movements if public_state.phase is Phase.BATTLES else ()
    moved_seats = {move.seat for move in moves if not move.blocked}
    statuses = []
    for side in Side:
        for seat in public_state.list_commanders(side):
            zone = public_state.get_force(seat).at
            if seat in combatants_by_force:
                fortification = combatants_by_force[seat].fortification
            elif zone:
                fortification = supply.get_fortification(
                    public_state, zone, is_stationary=seat not in moved_seats
                )
            else:
                fortification = Fortification.NONE
            statuses.append(
                ForceStatus(
                    seat, side, zone, supply.is_in_supply(public_state, seat), fortification
                )
            )
    return sorted(
        statuses,
        key=lambda entry: public_state.position.held.get(entry.zone or "") is not entry.side,
    )


def list_current_battles(public_state: PublicState) -> list[Battle]:
    """Return the battles whose results have not yet been applied to the map."""
    return public_state.latest_battles if public_state.phase is Phase.BATTLES else []


def find_unsupplied_zones(public_state: PublicState) -> set[str]:
    """Return the zones in which their holder is out of supply."""
    return set(public_state.map.zones_by_key).difference(
        *(supply.find_supplied_zones(public_state, side) for side in Side)
    )


def get_visible_plans(view: View) -> Mapping[Seat, MarchPlan]:
    """Return the team's sent orders, with the viewer's draft replacing their own."""
    if view.seat is None or view.draft is None:
        return view.orders
    return {**view.orders, view.seat: view.draft}


def format_turn_dates(public_state: PublicState) -> str:
    return public_state.pack.dates[public_state.turn - 1] if public_state.turn else "Muster"


def format_status(public_state: PublicState) -> str:
    is_final = public_state.phase is Phase.OVER
    return (
        _format_verdict(public_state.verdict)
        if is_final and public_state.verdict
        else PHASE_LABELS[public_state.phase]
    )


def _format_verdict(verdict: Verdict) -> str:
    if verdict.side is None:
        return "A draw" if verdict.ground is EndReason.POINTS else "Ended"
    level = f" {verdict.level}" if verdict.level in list(VictoryLevel) else ""
    return f"{verdict.side.label}{level} victory"
