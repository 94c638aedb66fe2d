"""Strengths, shifts and the column of a battle."""

from engine.games.afrika.combat_table import (
    COLUMN_NAMES,
    CombatResult,
    compute_chances,
    compute_column,
)
from engine.games.afrika.events import MultiplierReason, Odds, Shift, ShiftReason
from engine.games.afrika.state import PublicState
from engine.games.afrika.units import UnitIds, UnitKind
from engine.hexgrid.coordinates import Hex
from engine.hexgrid.terrain import HILLS

MAX_NET_SHIFT = 3
MAX_COMBINED_ARMS_SHIFT = 3
FORTIFICATION_MULTIPLIER = 2

_SCALE = 12 * 2
"""Makes a quarter of a third, and a quarter of a half, whole numbers."""


def get_attack(state: PublicState, unit_id: str) -> float:
    """Return the unit's attack strength after losses and supply."""
    factor = _apply_losses(state, unit_id, state.scenario.units[unit_id].attack)
    return factor / 4 if unit_id in state.unsupplied_ids else factor


def get_defence(state: PublicState, unit_id: str) -> float:
    """Return the unit's defence strength after losses and supply."""
    factor = _apply_losses(state, unit_id, state.scenario.units[unit_id].defence)
    return factor / 2 if unit_id in state.unsupplied_ids else factor


def _apply_losses(state: PublicState, unit_id: str, factor: int) -> int:
    is_reduced = state.steps[unit_id] < state.scenario.units[unit_id].max_steps
    return (factor + 1) // 2 if is_reduced else factor


def list_multipliers(state: PublicState, hex_id: Hex) -> tuple[tuple[MultiplierReason, int], ...]:
    """Return what multiplies the defence of `hex_id`. With any, its defenders need not retreat."""
    multipliers: list[tuple[MultiplierReason, int]] = []
    if hex_id in state.scenario.terrain.fortresses:
        multipliers.append(("fort", FORTIFICATION_MULTIPLIER))
    elif hex_id in state.boxes:
        multipliers.append(("box", FORTIFICATION_MULTIPLIER))
    if hex_id in state.scenario.city_multipliers:
        multipliers.append(("city", state.scenario.city_multipliers[hex_id]))
    return tuple(multipliers)


def compute_odds(
    state: PublicState,
    at: Hex,
    attackers: UnitIds,
    attacker_air: int = 0,
    defender_air: int = 0,
    via: Hex | None = None,
) -> Odds:
    """Return the odds against the stack at `at`, as if `attackers` were at `via` if it is given.

    `attackers` must have some attack strength.
    """
    defenders, escarpments = state.get_stack(at), state.scenario.terrain.escarpments
    stacks = {via: attackers} if via else state.group_by_location(attackers)
    origins = {unit: origin for origin, stack in stacks.items() for unit in stack}
    uphill_ids = tuple(unit for unit in attackers if (at, origins[unit]) in escarpments)
    downhill_ids = tuple(unit for unit in attackers if (origins[unit], at) in escarpments)
    attack = sum(
        int(get_attack(state, unit) * _SCALE)
        // (3 if unit in uphill_ids else 2 if unit in downhill_ids else 1)
        for unit in attackers
    )
    defence = sum(int(get_defence(state, unit) * _SCALE) for unit in defenders)
    multipliers = list_multipliers(state, at)
    for _, factor in multipliers:
        defence *= factor
    shifts = (
        *_list_shifts(state, list(stacks.values()), attacker_air, 1),
        *_list_shifts(state, [defenders], defender_air, -1),
        *([Shift("hills", -1)] if state.scenario.terrain.symbols[at] == HILLS else []),
    )
    base_column = compute_column(attack, defence)
    net_shift = max(-MAX_NET_SHIFT, min(MAX_NET_SHIFT, sum(it.columns for it in shifts)))
    column = max(0, min(len(COLUMN_NAMES) - 1, base_column + net_shift))
    return Odds(
        attack / _SCALE,
        defence / _SCALE,
        multipliers,
        uphill_ids,
        downhill_ids,
        base_column,
        shifts,
        net_shift,
        column,
    )


def get_outcome_chances(state: PublicState, odds: Odds) -> dict[CombatResult, int]:
    """Return how many of the 36 rolls give each result at `odds`."""
    return compute_chances(state.scenario.combat_table, odds.column)


def _list_shifts(state: PublicState, stacks: list[UnitIds], air: int, sign: int) -> list[Shift]:
    units = state.scenario.units
    unit_ids = tuple(unit for stack in stacks for unit in stack)
    kinds_by_stack = [{units[unit].kind for unit in stack} for stack in stacks]
    combined_arms_count = sum(
        UnitKind.ARMOUR in kinds and not kinds.isdisjoint((UnitKind.INFANTRY, UnitKind.GARRISON))
        for kinds in kinds_by_stack
    )
    counts: dict[ShiftReason, int] = {
        "leader": len(state.list_leaders(unit_ids)),
        "artillery": sum(units[unit].kind is UnitKind.ARTILLERY for unit in unit_ids),
        "air": air,
        "division": int(_has_whole_division(state, unit_ids)),
        "combined-arms": min(MAX_COMBINED_ARMS_SHIFT, combined_arms_count),
    }
    return [Shift(reason, sign * count) for reason, count in counts.items() if count]


def _has_whole_division(state: PublicState, unit_ids: UnitIds) -> bool:
    units = state.scenario.units
    for division in {units[unit].division for unit in unit_ids} - {None}:
        members = {unit for unit in state.positions if units[unit].division == division}
        if len(members) > 1 and members.issubset(unit_ids):
            return True
    return False
