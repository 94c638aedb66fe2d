"""Hypothetical positions, for showing consequences in advance. It uses only public state."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from engine.games.gazala.battles import Battle, BattleResult
from engine.games.gazala.forces import Side
from engine.games.gazala.rules import aftermath, movement, results, supply, victory
from engine.games.gazala.rules.movement import MarchOption
from engine.games.gazala.state import Phase, PublicState
from engine.games.gazala.views import View


def apply_settled_captures(public_state: PublicState) -> PublicState:
    """Return `public_state` with zones held as the last resolved turn's results leave them."""
    holders = dict(public_state.position.held)
    for battle in public_state.latest_battles:
        holders[battle.zone] = (
            battle.attacker if aftermath.has_attacker_won(battle) else battle.defender
        ).side
    return public_state._replace(position=public_state.position._replace(held=holders))


def apply_result(public_state: PublicState, battle: Battle, result: BattleResult) -> PublicState:
    """Return `public_state` with the VP and captures that follow if `battle` gets `result`."""
    battles = list(public_state.battles)
    battles[battle.number - 1] = battle._replace(
        result=result, vp=results.compute_vp(public_state.pack, result)
    )
    return apply_settled_captures(public_state._replace(battles=tuple(battles)))


def _capture_zones(
    public_state: PublicState, side: Side, zones: Iterable[str], breached: Iterable[str] = ()
) -> PublicState:
    """Return `public_state` with `zones` held by `side`, and the routes in `breached` open."""
    position = public_state.position
    holders = {**position.held, **dict.fromkeys(zones, side)}
    return public_state._replace(
        position=position._replace(held=holders, breached=(*position.breached, *breached))
    )


def _apply_marches(
    public_state: PublicState, side: Side, options: Sequence[MarchOption]
) -> PublicState:
    """Return `public_state` with the captures and breaches of `options`, if all succeed."""
    breached = (
        public_state.map.exits[option.start][option.destination].key
        for option in options
        if option.opens_breach
    )
    return _capture_zones(public_state, side, [option.destination for option in options], breached)


def is_supplied_after(public_state: PublicState, side: Side, option: MarchOption) -> bool:
    """Return whether `option` ends in supply next turn, if nothing else changes."""
    next_state = _apply_marches(public_state, side, [option])._replace(turn=public_state.turn + 1)
    return option.destination in supply.find_supplied_zones(next_state, side)


def find_tobruk_threat(public_state: PublicState) -> list[str]:
    """Return a minimal set of zones by taking which the Axis can cut Tobruk off this turn.

    It is empty if there is none. While orders are being given it considers every legal march,
    so it does not depend on the orders.
    """
    if public_state.phase is Phase.BATTLES:
        return _find_threat_in_battles(apply_settled_captures(public_state))
    if public_state.phase is not Phase.ORDERS:
        return []
    options_by_force = [
        options
        for seat in public_state.list_commanders(Side.AXIS)
        if (options := _list_advances(View(public_state, seat, None, {})))
    ]
    marches = _search_marches(public_state, [], options_by_force)
    marches = _minimize_subset(marches, partial(_cuts_off_tobruk, public_state))
    return list(dict.fromkeys(march.destination for march in marches))


def _list_advances(view: View) -> list[MarchOption]:
    options = movement.list_candidate_marches(view)
    return [option for option in options if option.is_attack or option.opens_breach]


def _cuts_off_tobruk(public_state: PublicState, marches: Sequence[MarchOption]) -> bool:
    return victory.is_tobruk_cut_off(_apply_marches(public_state, Side.AXIS, marches))


def _search_marches(
    public_state: PublicState,
    chosen: list[MarchOption],
    options_by_force: Sequence[Sequence[MarchOption]],
) -> list[MarchOption]:
    """Return `chosen` plus one march of each force, such that Tobruk is cut off, or else []."""
    # A capture never reopens a path, so a branch fails if all of its options together do.
    remaining = [option for options in options_by_force for option in options]
    if not _cuts_off_tobruk(public_state, [*chosen, *remaining]):
        return []
    if not options_by_force:
        return chosen
    branches = (
        _search_marches(public_state, [*chosen, option], options_by_force[1:])
        for option in options_by_force[0]
    )
    return next(filter(None, branches), [])


def _find_threat_in_battles(public_state: PublicState) -> list[str]:
    def is_decisive(zones: Sequence[str]) -> bool:
        return victory.is_tobruk_cut_off(_capture_zones(public_state, Side.AXIS, zones))

    zones = [
        battle.zone for battle in public_state.open_battles if battle.attacker.side is Side.AXIS
    ]
    return _minimize_subset(zones, is_decisive) if is_decisive(zones) else []


def _minimize_subset[Item](
    items: list[Item], is_sufficient: Callable[[list[Item]], bool]
) -> list[Item]:
    """Return `items` without each one that `is_sufficient` does not need."""
    subset = items
    for item in items:
        if is_sufficient(remaining := [other for other in subset if other is not item]):
            subset = remaining
    return subset
