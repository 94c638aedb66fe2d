"""The warnings and costs that are shown before an order that cannot be undone."""

from collections.abc import Collection

from bot.presentation.games.desert_war.briefing import format_supply_warnings
from bot.presentation.games.desert_war.formatting import format_group, format_labels
from bot.presentation.games.desert_war.panels.rule_hints import format_supply_hint
from engine.games.desert_war.ai.garrisons import SAFE_ODDS, compute_base_threat
from engine.games.desert_war.rules import movement, supply
from engine.games.desert_war.rules.odds import compute_odds
from engine.games.desert_war.rules.zones import count_formations_by_hex
from engine.games.desert_war.scenario import STACKING_LIMIT
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import Side, UnitIds
from engine.hexgrid.coordinates import Hex
from engine.hexgrid.terrain import GRID


def format_turn_warnings(public_state: PublicState) -> list[str]:
    lines = format_supply_warnings(public_state, public_state.active_side)
    if lines:
        lines.append(format_supply_hint(public_state))
    base_name = _get_base_name(public_state)
    if raider_ids := _find_base_raiders(public_state):
        lines.append(
            f"🚨 **{base_name} is unguarded:** {format_group(public_state, raider_ids)} "
            "can take it and win."
        )
    elif (threat := _compute_base_threat(public_state)) >= SAFE_ODDS:
        lines.append(
            f"🚨 **{base_name} can be attacked** at up to {compute_odds(threat, 1)}. If it falls, "
            "you lose."
        )
    if blocked_ids := _find_blocked_arrivals(public_state):
        lines.append(
            f"🚧 **{base_name} is full,** so {format_group(public_state, blocked_ids)} cannot "
            "arrive."
        )
    return lines


def is_loss_at_stake(public_state: PublicState) -> bool:
    """Return whether ending the turn eliminates a formation, or leaves the base open to capture."""
    return bool(
        supply.list_supply_eliminations(public_state, public_state.active_side)
        or _find_base_raiders(public_state)
        or _compute_base_threat(public_state) >= SAFE_ODDS
    )


def describe_cost(public_state: PublicState, next_state: PublicState, side: Side) -> str:
    """Return the supply and base risks that `next_state` adds for `side`, or "" if it adds none."""
    unsupplied_ids = supply.list_unsupplied(public_state, side)
    cut_off_ids = [
        unit for unit in supply.list_unsupplied(next_state, side) if unit not in unsupplied_ids
    ]
    fatal_ids = [unit for unit in cut_off_ids if unit in public_state.unsupplied_last_turn]
    notes = []
    if cut_off_ids:
        notes.append(f"⚠️ leaves {format_labels(public_state, cut_off_ids)} out of supply")
    if fatal_ids:
        notes.append(f"☠️ {format_labels(public_state, fatal_ids)} lost when your turn ends")
    if (
        side is public_state.active_side
        and _find_base_raiders(next_state)
        and not _find_base_raiders(public_state)
    ):
        notes.append(f"🚨 the enemy could then take {_get_base_name(public_state)} and win")
    return " · ".join(notes)


def remove_units(public_state: PublicState, unit_ids: Collection[str]) -> PublicState:
    return public_state._replace(
        positions={
            unit: hex_id for unit, hex_id in public_state.positions.items() if unit not in unit_ids
        }
    )


def relocate_units(public_state: PublicState, unit_ids: UnitIds, hex_id: Hex) -> PublicState:
    return public_state._replace(
        positions={**public_state.positions, **dict.fromkeys(unit_ids, hex_id)}
    )


def _get_base_name(public_state: PublicState) -> str:
    scenario = public_state.scenario
    return scenario.terrain.get_hex_name(scenario.bases[public_state.active_side])


def _compute_base_threat(public_state: PublicState) -> float:
    """Return the best odds of an enemy attack on the active side's base, or 0 if it is empty."""
    side = public_state.active_side
    is_guarded = count_formations_by_hex(public_state, side)[public_state.scenario.bases[side]]
    has_enemy_turn = public_state.get_next_turn(side.enemy) is not None
    return compute_base_threat(public_state, side) if is_guarded and has_enemy_turn else 0


def _find_base_raiders(public_state: PublicState) -> UnitIds:
    """Return the enemy formations that could enter the active side's base after supply losses."""
    if public_state.get_next_turn(public_state.active_side.enemy) is None:
        return ()
    critical_ids = supply.list_supply_eliminations(public_state, public_state.active_side)
    public_state = remove_units(public_state, critical_ids)
    base_mask = GRID.to_mask(public_state.scenario.bases[public_state.active_side])
    enemy = public_state.list_formations(public_state.active_side.enemy)
    return tuple(
        unit.id
        for unit in enemy
        if base_mask & movement.compute_destinations(public_state, (unit.id,))
    )


def _find_blocked_arrivals(public_state: PublicState) -> UnitIds:
    """Return the formations due by next turn, if the base is at the stacking limit."""
    side, next_turn = public_state.active_side, public_state.get_next_turn(public_state.active_side)
    if (
        next_turn is None
        or count_formations_by_hex(public_state, side)[public_state.scenario.bases[side]]
        < STACKING_LIMIT
    ):
        return ()
    due = (public_state.scenario.units[unit] for unit in public_state.pending_arrivals)
    return tuple(
        due_unit.id
        for due_unit in due
        if due_unit.side is side and due_unit.is_formation and due_unit.arrival_turn <= next_turn
    )
