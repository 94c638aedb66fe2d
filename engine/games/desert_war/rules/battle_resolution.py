"""Resolves a battle after its result: losses, retreats and the advance."""

from itertools import combinations

from engine.core.errors import IllegalOrderError
from engine.core.text import join_words
from engine.games.desert_war.event_recorder import DesertWarRecorder
from engine.games.desert_war.events import Asked, BattleEnded, DecisionType, Fought
from engine.games.desert_war.orders import Advance, Lose, Retreat
from engine.games.desert_war.rules import victory
from engine.games.desert_war.rules.odds import CombatResult
from engine.games.desert_war.rules.unit_lookup import format_unit_names
from engine.games.desert_war.rules.zones import count_formations_by_hex, get_uncontrolled_region
from engine.games.desert_war.scenario import STACKING_LIMIT
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import Side, UnitIds
from engine.hexgrid.coordinates import Hex
from engine.hexgrid.terrain import GRID


def get_exchange_requirement(public_state: PublicState) -> tuple[dict[str, float], float]:
    """Return the stronger side's strengths by unit id, and the factors that it must lose."""
    battle = _get_active_battle(public_state)
    stronger = battle.attackers if battle.attack > battle.defence else battle.defenders
    return stronger, min(battle.attack, battle.defence)


def list_loss_options(public_state: PublicState) -> list[UnitIds]:
    """Return every minimal set of formations that satisfies the exchange, smallest first."""
    strengths, required_loss = get_exchange_requirement(public_state)
    return [
        units
        for size in range(1, len(strengths) + 1)
        for units in combinations(strengths, size)
        if _is_minimal_loss([strengths[unit] for unit in units], required_loss)
    ]


def list_retreating_units(public_state: PublicState) -> UnitIds:
    """Return the formations that must retreat next, strongest first. They share a hex."""
    battle = _get_active_battle(public_state)
    if battle.result is CombatResult.ATTACKER_BACK:
        defeated, hexes = battle.attackers, battle.origins
    elif battle.result is CombatResult.DEFENDER_BACK:
        defeated, hexes = battle.defenders, (battle.at,)
    else:
        return ()
    ranked = sorted(defeated, key=lambda unit: -defeated[unit])
    groups = (
        tuple(unit for unit in ranked if public_state.positions.get(unit) == hex_id)
        for hex_id in hexes
    )
    return next(filter(None, groups), ())


def list_retreating_support(public_state: PublicState) -> UnitIds:
    """Return the headquarters and dumps that also retreat, if no formation stays with them."""
    defeated_ids = list_retreating_units(public_state)
    stack = public_state.get_stack(public_state.positions[defeated_ids[0]])
    if any(unit.is_formation and unit.id not in defeated_ids for unit in stack):
        return ()
    return tuple(unit.id for unit in stack if not unit.is_formation)


def list_retreat_hexes(public_state: PublicState, side: Side, origin: Hex) -> list[Hex]:
    """Return the hexes two uncontrolled steps from `origin` that are below the stacking limit."""
    uncontrolled, adjacent = (
        get_uncontrolled_region(public_state, side),
        GRID.compute_zone(GRID.to_mask(origin)),
    )
    destinations = (
        GRID.compute_zone(adjacent & uncontrolled)
        & uncontrolled
        & ~(adjacent | GRID.to_mask(origin))
    )
    formation_counts = count_formations_by_hex(public_state, side)
    return [
        hex_id
        for hex_id in GRID.list_hexes(destinations)
        if formation_counts[hex_id] < STACKING_LIMIT
    ]


def list_retreat_options(public_state: PublicState) -> list[Hex]:
    first_id = list_retreating_units(public_state)[0]
    return list_retreat_hexes(
        public_state, public_state.scenario.units[first_id].side, public_state.positions[first_id]
    )


def list_advance_candidates(public_state: PublicState) -> UnitIds:
    """Return the attackers that may enter the vacated hex, strongest in defence first."""
    battle, units = _get_active_battle(public_state), public_state.scenario.units
    if any(public_state.positions.get(unit) == battle.at for unit in battle.defenders):
        return ()
    survivors = (unit for unit in battle.attackers if unit in public_state.positions)
    return tuple(sorted(survivors, key=lambda unit: -units[unit].defence))


def must_advance(public_state: PublicState) -> bool:
    """Return whether a dump was spent, which obliges an attacker to enter the hex."""
    return _get_active_battle(public_state).dump is not None


def apply_combat_result(recorder: DesertWarRecorder, battle: Fought) -> None:
    side, is_exchange = battle.side, battle.result is CombatResult.EXCHANGE
    if battle.dump is not None:
        recorder.eliminate_units(side, (battle.dump,), "spent")
    if battle.result is CombatResult.DEFENDER_ELIMINATED or (
        is_exchange and battle.defence <= battle.attack
    ):
        recorder.eliminate_units(side.enemy, tuple(battle.defenders), "battle")
    if battle.result is CombatResult.ATTACKER_ELIMINATED or (
        is_exchange and battle.attack <= battle.defence
    ):
        recorder.eliminate_units(side, tuple(battle.attackers), "battle")
    if is_exchange and battle.attack != battle.defence:
        recorder.record_event(
            Asked(side if battle.attack > battle.defence else side.enemy, DecisionType.LOSE)
        )
    else:
        _continue_resolution(recorder)


def execute_losses(recorder: DesertWarRecorder, order: Lose) -> None:
    public_state = recorder.public_state
    strengths, required_loss = get_exchange_requirement(public_state)
    _require_allowed_units(public_state, order.units, tuple(strengths), "be lost in this exchange")
    lost_strengths = [strengths[unit] for unit in order.units]
    if not _is_minimal_loss(lost_strengths, required_loss):
        problem = (
            "too few" if sum(lost_strengths) < required_loss else "more formations than it takes"
        )
        raise IllegalOrderError(
            f"The exchange costs {required_loss:g} or more in factors, and that is {problem}. "
            f"Losing {format_unit_names(public_state, list_loss_options(public_state)[0])} would "
            "do."
        )
    recorder.eliminate_units(
        public_state.scenario.units[order.units[0]].side, order.units, "battle"
    )
    _continue_resolution(recorder)


def execute_retreat(recorder: DesertWarRecorder, order: Retreat) -> None:
    public_state, options = recorder.public_state, list_retreat_options(recorder.public_state)
    if order.to not in options:
        raise IllegalOrderError(
            "A retreat goes two hexes, clear of the enemy and their zones, to a hex with room. "
            f"Choose {join_words(map(public_state.scenario.terrain.get_hex_name, options), 'or')}."
        )
    defeated_ids = list_retreating_units(public_state)
    side = public_state.scenario.units[defeated_ids[0]].side
    moving_ids = defeated_ids[
        : STACKING_LIMIT - count_formations_by_hex(public_state, side)[order.to]
    ]
    recorder.move_units(
        side, moving_ids + list_retreating_support(public_state), order.to, "retreat"
    )
    _continue_resolution(recorder)


def execute_advance(recorder: DesertWarRecorder, order: Advance) -> None:
    public_state, battle = recorder.public_state, _get_active_battle(recorder.public_state)
    _require_allowed_units(
        public_state, order.units, list_advance_candidates(public_state), "advance"
    )
    if len(order.units) > STACKING_LIMIT:
        raise IllegalOrderError(
            f"A hex holds {STACKING_LIMIT} formations. Advance with no more than that."
        )
    if must_advance(public_state) and not order.units:
        raise IllegalOrderError(
            "You spent a dump to take the hex. Advance with at least one formation."
        )
    for origin in battle.origins:
        if moving_ids := tuple(
            unit for unit in order.units if public_state.positions[unit] == origin
        ):
            recorder.move_units(battle.side, moving_ids, battle.at, "advance")
    if not victory.record_sudden_victory(recorder):
        _end_battle(recorder)


def _continue_resolution(recorder: DesertWarRecorder) -> None:
    while defeated_ids := list_retreating_units(recorder.public_state):
        side = recorder.public_state.scenario.units[defeated_ids[0]].side
        if list_retreat_options(recorder.public_state):
            recorder.record_event(Asked(side, DecisionType.RETREAT))
            return
        recorder.eliminate_units(side, defeated_ids, "trapped")
    if victory.record_sudden_victory(recorder):
        return
    if list_advance_candidates(recorder.public_state):
        recorder.record_event(Asked(recorder.public_state.active_side, DecisionType.ADVANCE))
    else:
        _end_battle(recorder)


def _end_battle(recorder: DesertWarRecorder) -> None:
    recorder.record_event(BattleEnded())
    recorder.record_event(Asked(recorder.public_state.active_side, DecisionType.TURN))


def _get_active_battle(public_state: PublicState) -> Fought:
    assert public_state.battle is not None
    return public_state.battle


def _is_minimal_loss(strengths: list[float], required_loss: float) -> bool:
    return sum(strengths) >= required_loss > sum(strengths) - min(strengths)


def _require_allowed_units(
    public_state: PublicState, selected_ids: UnitIds, allowed_ids: UnitIds, action: str
) -> None:
    if len(set(selected_ids).intersection(allowed_ids)) < len(selected_ids):
        raise IllegalOrderError(
            f"Only {format_unit_names(public_state, allowed_ids)} can {action}. Name each at most "
            "once."
        )
