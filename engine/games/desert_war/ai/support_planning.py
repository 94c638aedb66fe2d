"""Moves the dumps and headquarters that are not yet assigned to a formation."""

from engine.games.desert_war.ai.evaluation import (
    SUPPORT_UNIT_VALUE,
    compute_distances_to,
    evaluate_units,
)
from engine.games.desert_war.ai.move_planner import MovePlanner
from engine.games.desert_war.rules import supply
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import Unit, UnitKind
from engine.hexgrid.coordinates import Hex, compute_distance
from engine.hexgrid.terrain import GRID


def plan_support_moves(planner: MovePlanner, goal: Hex) -> None:
    for unit in sorted(
        planner.unassigned.values(), key=lambda unit: unit.kind is not UnitKind.DUMP
    ):
        planner.assign_unit(unit, _choose_support_hex(planner, unit, goal))


def _choose_support_hex(planner: MovePlanner, unit: Unit, goal: Hex) -> Hex:
    """Return the hex in which `unit` supplies the most, preferably escorted or out of
    enemy reach.
    """
    public_state, side, terrain = (
        planner.public_state,
        planner.side,
        planner.public_state.scenario.terrain,
    )
    army, reach = public_state.list_formations(side), planner.get_reach(unit)
    supplied = (
        planner.supplied
        if unit.kind is UnitKind.DUMP
        else supply.compute_supply_net(_get_state_without(planner, unit), side)
    )
    unsupplied_units = [
        formation
        for formation in army
        if not GRID.to_mask(public_state.positions[formation.id]) & supplied
    ]
    escorts = GRID.to_region(public_state.positions[formation.id] for formation in army)
    unserved_hexes = [
        hex_id
        for hex_id in GRID.list_hexes(escorts)
        if hex_id != public_state.scenario.bases[side]
        and all(stacked_unit.kind is not unit.kind for stacked_unit in planner.assigned[hex_id])
    ]
    goal_distances = compute_distances_to(terrain, goal)
    if unsupplied_units:
        unserved_hexes = [public_state.positions[formation.id] for formation in unsupplied_units]
    target_hex = min(unserved_hexes or GRID.list_hexes(escorts), key=goal_distances.__getitem__)
    in_supply_range = 0
    if unsupplied_units:
        in_supply_range = GRID.flood_fill(
            GRID.to_region(unserved_hexes),
            terrain.land_region,
            public_state.scenario.supply_range[side],
        )
        in_supply_range &= supplied if unit.kind is UnitKind.HEADQUARTERS else in_supply_range

    def score_hex(hex_id: Hex) -> float:
        mask = GRID.to_mask(hex_id)
        score = -compute_distance(hex_id, target_hex) / 20 + (hex_id in terrain.roads) / 10
        if mask & escorts:
            stack = planner.assigned[hex_id]
            score += hex_id in unserved_hexes
            score -= (
                planner.threats.estimate_loss(
                    hex_id, sum(stacked_unit.defence for stacked_unit in stack), SUPPORT_UNIT_VALUE
                )
                / 2
            )
        elif mask & planner.threats.reach:
            score -= 3 * SUPPORT_UNIT_VALUE
        if mask & in_supply_range:
            net = planner.compute_net_from(hex_id)
            for formation in unsupplied_units:
                if GRID.to_mask(public_state.positions[formation.id]) & net:
                    score += evaluate_units([formation]) * (
                        1 if formation.id in public_state.unsupplied_last_turn else 0.4
                    )
        return score

    safe = GRID.list_hexes(reach & ~planner.threats.reach)
    nearest = sorted(safe, key=lambda hex_id: abs(hex_id // 100 - target_hex // 100))[:30]
    return max(
        [
            *GRID.list_hexes(reach & (escorts | in_supply_range)),
            *nearest,
            public_state.positions[unit.id],
        ],
        key=score_hex,
    )


def _get_state_without(planner: MovePlanner, unit: Unit) -> PublicState:
    return planner.public_state._replace(
        positions={
            unit_id: hex_id
            for unit_id, hex_id in planner.public_state.positions.items()
            if unit_id != unit.id
        }
    )
