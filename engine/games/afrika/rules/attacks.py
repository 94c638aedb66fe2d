"""Declares attacks, counterattacks, overruns and barrages."""

from typing import NamedTuple

from engine.core.errors import IllegalOrderError
from engine.core.sides import Side
from engine.games.afrika import events as e
from engine.games.afrika.board import MP
from engine.games.afrika.event_recorder import AfrikaRecorder
from engine.games.afrika.orders import Attack, Barrage, Overrun
from engine.games.afrika.rules import movement
from engine.games.afrika.rules.leaders import get_phase_origin
from engine.games.afrika.rules.odds import compute_odds
from engine.games.afrika.rules.unit_lookup import (
    format_unit_names,
    require_location,
    require_units_in_play,
)
from engine.games.afrika.rules.zones import get_occupied_hexes
from engine.games.afrika.scenario import STACKING_LIMIT
from engine.games.afrika.state import PublicState
from engine.games.afrika.units import UnitIds, UnitKind
from engine.hexgrid.coordinates import Hex, list_neighbours

OVERRUN_COST = 2 * MP
MIN_BARRAGE_ROLL = 4


class OverrunOption(NamedTuple):
    order: Overrun
    cost: int
    """Of the move and the overrun, in quarter movement points."""
    odds: e.Odds
    """Before air points."""


def list_attacks(state: PublicState) -> dict[Hex, UnitIds]:
    """Return each hex that the active side can attack, with every unit that could join."""
    side = state.active_side
    attacked = {battle.at for battle in state.phase_log.battles if battle.side is side}
    if state.phase is not e.Phase.COMBAT:
        attacked = set()
    targets = get_occupied_hexes(state, side.enemy) - attacked
    spent_ids = state.phase_log.finished_ids if state.phase is e.Phase.COMBAT else ()
    return _find_attackers(state, side, targets, spent_ids)


def list_counterattacks(state: PublicState) -> dict[Hex, UnitIds]:
    """Return each hex open to a counterattack or a commitment now, with the eligible units.

    During the combat phase only the latest attack's units are targets.
    """
    triggers: UnitIds = ()
    answered: set[Hex] = set()
    for battle in state.phase_log.battles:
        if battle.battle_type is e.BattleType.ATTACK:
            earlier = triggers if state.phase is e.Phase.COUNTERATTACK else ()
            triggers, answered = earlier + battle.attackers, set()
        else:
            answered.add(battle.at)
    committed_ids = tuple(unit for it in state.phase_log.commitments for unit in it.units)
    return _find_attackers(
        state,
        state.active_side.enemy,
        frozenset(state.group_by_location(triggers)) - answered,
        state.phase_log.finished_ids + committed_ids,
    )


def has_attack_strength(state: PublicState, unit_ids: UnitIds) -> bool:
    return any(state.scenario.units[unit].attack for unit in unit_ids)


def _find_attackers(
    state: PublicState, side: Side, targets: frozenset[Hex], spent_ids: UnitIds
) -> dict[Hex, UnitIds]:
    attackers: dict[Hex, UnitIds] = {}
    for unit in state.list_units(side):
        if unit.id not in spent_ids and (unit.attack or unit.kind is UnitKind.ARTILLERY):
            for at in targets.intersection(
                state.scenario.board.neighbours[state.positions[unit.id]]
            ):
                attackers[at] = (*attackers.get(at, ()), unit.id)
    return {at: ids for at, ids in sorted(attackers.items()) if has_attack_strength(state, ids)}


def execute_attack(recorder: AfrikaRecorder, order: Attack) -> None:
    state = recorder.state
    assert state.pending_decision is not None
    side, question = state.pending_decision.side, state.pending_decision.question
    is_counterattack = question is not e.DecisionType.COMBAT
    options = list_counterattacks(state) if is_counterattack else list_attacks(state)
    require_units_in_play(state, side, order.units)
    name = require_location(state, order.at)
    if order.at not in options:
        raise IllegalOrderError(
            f"{name} cannot be attacked now. A target needs an adjacent unit that has not fought, "
            + ("and must have just attacked." if is_counterattack else "and is attacked once.")
        )
    if ineligible := tuple(unit for unit in order.units if unit not in options[order.at]):
        raise IllegalOrderError(
            f"{format_unit_names(state, ineligible)} cannot attack {name}. "
            f"{format_unit_names(state, options[order.at])} can."
        )
    _require_strength_and_air(state, side, order)
    if question is e.DecisionType.COMMIT:
        if order.air is not None:
            raise IllegalOrderError("Air points are chosen when the counterattack is fought.")
        recorder.record_event(e.CounterattackCommitted(side, order.at, order.units))
    else:
        battle_type = e.BattleType.COUNTERATTACK if is_counterattack else e.BattleType.ATTACK
        _begin_battle(recorder, side, battle_type, order)


def execute_next_commitment(recorder: AfrikaRecorder) -> None:
    """Begin the earliest committed counterattack, with all the units committed to its hex."""
    state = recorder.state
    first, commitments = state.phase_log.commitments[0], state.phase_log.commitments
    uncommitted = state._replace(phase_log=state.phase_log._replace(commitments=()))
    eligible = list_counterattacks(uncommitted).get(first.at, ())
    units = tuple(
        unit for it in commitments if it.at == first.at for unit in it.units if unit in eligible
    )
    if has_attack_strength(state, units):
        _begin_battle(recorder, first.side, e.BattleType.COUNTERATTACK, Attack(first.at, units))
    else:
        recorder.record_event(e.CommitmentLapsed(first.side, first.at))


def find_overrun_error(state: PublicState, unit_ids: UnitIds) -> str | None:
    """Return why `unit_ids`, which share a location, cannot overrun anything, or None."""
    if error := movement.find_move_error(state, unit_ids):
        return error
    if len({get_phase_origin(state, unit) for unit in unit_ids}) > 1:
        return "Only units that began the phase in one hex can overrun together."
    if not state.list_leaders(unit_ids) and set(unit_ids) & set(state.phase_log.engaged_ids):
        return "Units that began the phase in an enemy zone need a leader to overrun."
    if len(unit_ids) > STACKING_LIMIT:
        return f"At most {STACKING_LIMIT} units can overrun together."
    return None if has_attack_strength(state, unit_ids) else "They have no attack strength."


def list_overruns(state: PublicState, unit_ids: UnitIds) -> list[OverrunOption]:
    """Return the best overrun of each hex by `unit_ids`, omitting any that would overstack."""
    if find_overrun_error(state, unit_ids):
        return []
    costs = movement.compute_reach(state, unit_ids).costs
    budget = movement.get_remaining_movement(state, unit_ids) - OVERRUN_COST
    options = []
    for at in sorted(get_overrun_targets(state)):
        approaches = [
            OverrunOption(
                Overrun(at, unit_ids, via),
                costs[via] + OVERRUN_COST,
                compute_odds(state, at, unit_ids, via=via),
            )
            for via in state.scenario.board.neighbours[at]
            if via in costs
            and costs[via] <= budget
            and len({*state.get_stack(via), *unit_ids}) <= STACKING_LIMIT
        ]
        if approaches:
            options.append(min(approaches, key=lambda it: (-it.odds.attack, it.cost)))
    return options


def get_overrun_targets(state: PublicState) -> frozenset[Hex]:
    overrun_hexes = {battle.at for battle in state.phase_log.battles}
    return get_occupied_hexes(state, state.moving_side.enemy) - overrun_hexes


def execute_overrun(recorder: AfrikaRecorder, order: Overrun) -> None:
    state = recorder.state
    move = movement.require_path(state, order.units, order.via)
    name = require_location(state, order.at)
    if error := find_overrun_error(state, order.units):
        raise IllegalOrderError(error)
    if order.at not in get_overrun_targets(state):
        raise IllegalOrderError(f"{name} has no enemy unit, or was overrun in this phase.")
    if order.at not in state.scenario.board.neighbours[order.via]:
        via_name = require_location(state, order.via)
        raise IllegalOrderError(f"{name} cannot be attacked from {via_name}.")
    if move.cost + OVERRUN_COST > movement.get_remaining_movement(state, order.units):
        raise IllegalOrderError(f"They lack the {OVERRUN_COST // MP} MP to overrun {name}.")
    _require_strength_and_air(state, move.side, order)
    if len(move.path) > 1:
        recorder.move_units(move)
    _begin_battle(recorder, move.side, e.BattleType.OVERRUN, order)


def require_air(state: PublicState, side: Side, air: int) -> None:
    if not 0 <= air <= state.air[side]:
        raise IllegalOrderError(f"Use from 0 to {state.air[side]} air points, not {air}.")


def _require_strength_and_air(state: PublicState, side: Side, order: Attack | Overrun) -> None:
    if not has_attack_strength(state, order.units):
        raise IllegalOrderError("Artillery cannot attack alone. Add a unit with attack strength.")
    require_air(state, side, order.air or 0)


def _begin_battle(
    recorder: AfrikaRecorder, side: Side, battle_type: e.BattleType, order: Attack | Overrun
) -> None:
    defenders = recorder.state.get_stack(order.at)
    recorder.record_event(
        e.BattleBegan(side, battle_type, order.at, order.units, defenders, order.air)
    )


def list_barrages(state: PublicState) -> list[Barrage]:
    """Return the active side's barrages against enemy ports that have capacity to lose."""
    side, barrages = state.active_side, []
    for port, capacity in state.scenario.ports.items():
        if state.control[port] is side or (capacity or 0) <= state.port_damage.get(port, 0):
            continue
        if state.air[side]:
            barrages.append(Barrage(port))
        barrages += [
            Barrage(port, unit.id)
            for unit in state.list_units(side)
            if unit.kind is UnitKind.ARTILLERY
            and unit.id not in state.phase_log.finished_ids
            and state.positions[unit.id] in list_neighbours(port)
        ]
    return barrages


def execute_barrage(recorder: AfrikaRecorder, order: Barrage) -> None:
    state = recorder.state
    if order not in list_barrages(state):
        raise IllegalOrderError(
            "A barrage needs an enemy port with capacity to lose, and either one air point or "
            "unused artillery next to it."
        )
    die = recorder.roll_die("barrage", state.roll_count)
    recorder.record_event(
        e.Barraged(state.active_side, order.port, order.artillery, die, die >= MIN_BARRAGE_ROLL)
    )
