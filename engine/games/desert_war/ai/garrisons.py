"""Assigns formations to defend the base and the fortresses."""

from functools import lru_cache
from itertools import combinations

from engine.games.desert_war.ai.evaluation import (
    awaits_reinforcements,
    compute_distances_to,
    count_remaining_turns,
    evaluate_units,
    is_victory_line,
)
from engine.games.desert_war.ai.move_planner import MovePlanner
from engine.games.desert_war.ai.move_planning import choose_destination
from engine.games.desert_war.ai.objectives import find_raiders
from engine.games.desert_war.ai.threats import ThreatMap
from engine.games.desert_war.grid import ROAD_BONUS
from engine.games.desert_war.rules import victory
from engine.games.desert_war.rules.zones import get_occupied_region
from engine.games.desert_war.scenario import STACKING_LIMIT
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import Side, Unit
from engine.hexgrid.coordinates import Hex
from engine.hexgrid.terrain import GRID, Terrain

SAFE_ODDS = 0.5
"""An attack at less than 1-2 never takes a hex."""
_UNDEFENDED_ODDS = 99.0
_SCREEN_DEPTH = 8
_NEAR_DISTANCE, _TWO_MOVE_DISTANCE = 26, 36
"""In hexes."""


def compute_base_threat(public_state: PublicState, side: Side) -> float:
    """Return the best odds that the enemy could achieve against the base of `side` next turn."""
    base = public_state.scenario.bases[side]
    threats = ThreatMap(public_state, side, get_occupied_region(public_state, side))
    if defence := sum(unit.defence for unit in public_state.get_stack(base) if unit.side is side):
        return threats.get_max_attack(base) / defence
    return _UNDEFENDED_ODDS if GRID.to_mask(base) & threats.reach else 0


def garrison_base(planner: MovePlanner, full_garrison: bool) -> None:
    """Assign one formation to the base, and more if the enemy threatens it."""
    public_state, side, base = (
        planner.public_state,
        planner.side,
        planner.public_state.scenario.bases[planner.side],
    )
    distances = compute_distances_to(public_state.scenario.terrain, base)
    raider_attack = sum(
        enemy_unit.attack
        for enemy_unit in find_raiders(public_state)
        if distances[public_state.positions[enemy_unit.id]] <= _TWO_MOVE_DISTANCE
    )
    nearby_attack = sum(
        enemy_unit.attack
        for enemy_unit in public_state.list_formations(side.enemy)
        if distances[public_state.positions[enemy_unit.id]] <= _NEAR_DISTANCE
    )
    required_defence = (
        planner.threats.get_max_attack(base) / SAFE_ODDS
        if full_garrison
        else max(raider_attack, nearby_attack / 2)
    )
    capacity = (
        STACKING_LIMIT
        if full_garrison
        else STACKING_LIMIT - awaits_reinforcements(public_state, side)
    )
    for unit in _select_garrison(
        planner, base, required_defence, planner.list_unassigned_formations()
    )[:capacity]:
        hexes = planner.get_reach(unit) & ~planner.compute_full_hexes([unit])
        planner.assign_unit(
            unit,
            base
            if GRID.to_mask(base) & hexes
            else choose_destination(planner, [unit], hexes, base),
        )


def screen_base(planner: MovePlanner) -> None:
    """Block the approach to the base with zones of control, at the safest reachable chokepoint."""
    public_state, side, base = (
        planner.public_state,
        planner.side,
        planner.public_state.scenario.bases[planner.side],
    )
    distances = compute_distances_to(public_state.scenario.terrain, base)
    enemy_distance = min(
        distances[public_state.positions[unit.id]]
        for unit in public_state.list_formations(side.enemy)
    )
    assignments = [
        assignment
        for chokepoint in _find_chokepoints(
            public_state.scenario.terrain, base, public_state.scenario.bases[side.enemy]
        )
        if all(distances[hex_id] < enemy_distance for hex_id in chokepoint)
        and (assignment := _assign_to_chokepoint(planner, chokepoint))
    ]

    def estimate_risk(assignment: dict[Hex, Unit]) -> float:
        return sum(
            planner.threats.estimate_loss(hex_id, defender.defence, evaluate_units([defender]))
            for hex_id, defender in assignment.items()
        )

    for hex_id, unit in min(assignments, key=estimate_risk, default={}).items():
        if not GRID.to_mask(hex_id) & planner.compute_full_hexes([unit]):
            planner.assign_unit(unit, hex_id)


def _assign_to_chokepoint(
    planner: MovePlanner, chokepoint: tuple[Hex, ...]
) -> dict[Hex, Unit] | None:
    assignment: dict[Hex, Unit] = {}
    for hex_id in chokepoint:
        candidates = [
            formation
            for formation in planner.list_unassigned_formations()
            if planner.get_reach(formation) & GRID.to_mask(hex_id)
            and formation not in assignment.values()
        ]
        if not candidates:
            return None
        assignment[hex_id] = min(candidates, key=lambda unit: unit.attack)
    return assignment


@lru_cache(maxsize=16)
def _find_chokepoints(terrain: Terrain, base: Hex, enemy_base: Hex) -> list[tuple[Hex, ...]]:
    """Return the single hexes, or else the pairs, whose zones block all hexes adjacent to
    `base`.
    """
    land, adjacent = terrain.land_region, GRID.compute_zone(GRID.to_mask(base))
    nearby = GRID.flood_fill(GRID.to_mask(base), land, _SCREEN_DEPTH)
    outside = land & ~GRID.flood_fill(nearby, land, 2) | GRID.to_mask(enemy_base)

    def blocks_approach(chokepoint: tuple[Hex, ...]) -> bool:
        occupied_region = GRID.to_region(chokepoint)
        passable = GRID.flood_fill(
            outside,
            land & ~(occupied_region | GRID.compute_zone(occupied_region)),
            3 * _SCREEN_DEPTH,
        )
        return not (passable | GRID.compute_zone(passable)) & land & ~occupied_region & adjacent

    hexes = GRID.list_hexes(nearby & ~GRID.to_mask(base))
    return list(filter(blocks_approach, combinations(hexes, 1))) or list(
        filter(blocks_approach, combinations(hexes, 2))
    )


def garrison_victory_lines(planner: MovePlanner) -> None:
    """Garrison each fortress on a victory line, and in the last turns the decisive line."""
    public_state, terrain = planner.public_state, planner.public_state.scenario.terrain
    if planner.side is Side.ALLIED and not count_remaining_turns(public_state):
        return
    for hex_id in sorted(public_state.control, key=lambda hex_id: -planner.hex_values[hex_id]):
        is_fortress, is_decisive = (
            hex_id in terrain.fortresses,
            count_remaining_turns(public_state) <= 1 and planner.hex_values[hex_id] > 1,
        )
        if not is_victory_line(public_state, hex_id) or not (is_fortress or is_decisive):
            continue
        if is_decisive and planner.strategy.seals_lines and _seal_hex(planner, hex_id):
            continue
        if public_state.control[hex_id] is not planner.side:
            continue
        distances = compute_distances_to(terrain, hex_id)
        threat = planner.threats.get_max_attack(hex_id)
        nearby_enemies = [
            enemy_unit
            for enemy_unit in public_state.list_formations(planner.side.enemy)
            if distances[public_state.positions[enemy_unit.id]]
            <= planner.strategy.garrison_distance
        ]
        # The Axis needs a formation at the deciding place even if no enemy is near.
        needs_support = (
            is_decisive and planner.side is Side.AXIS and victory.requires_support(public_state)
        )
        if not (threat or nearby_enemies or needs_support):
            continue
        required_defence = (
            threat / SAFE_ODDS
            if is_decisive
            else max(threat, sum(enemy_unit.attack for enemy_unit in nearby_enemies)) / 4
        )
        candidates = [
            unit
            for unit in planner.list_unassigned_formations()
            if planner.get_reach(unit) & GRID.to_mask(hex_id)
        ]
        garrison = _select_garrison(planner, hex_id, required_defence, candidates)
        if is_decisive or 6 * sum(unit.defence for unit in garrison) > threat:
            for unit in garrison:
                if not GRID.to_mask(hex_id) & planner.compute_full_hexes([unit]):
                    planner.assign_unit(unit, hex_id)


def _seal_hex(planner: MovePlanner, hex_id: Hex) -> bool:
    """Occupy `hex_id` and each neighbour that the enemy could enter, so it cannot be attacked.

    Return False, and assign nothing, if the unassigned formations cannot do that.
    """
    public_state = planner.public_state
    neighbours = GRID.to_region(public_state.scenario.terrain.list_land_neighbours(hex_id))
    occupied = GRID.to_region(
        at for at, stack in planner.assigned.items() if any(unit.is_formation for unit in stack)
    )
    candidates = sorted(planner.list_unassigned_formations(), key=lambda unit: unit.attack)
    assignment: dict[Hex, Unit] = {}
    open_hexes = GRID.to_mask(hex_id) & ~occupied
    while open_hexes := open_hexes or (
        neighbours & ThreatMap(public_state, planner.side, occupied).reach
    ):
        options = (
            (at, unit)
            for unit in candidates
            if unit not in assignment.values()
            for at in GRID.list_hexes(
                open_hexes & planner.get_reach(unit) & ~planner.compute_full_hexes([unit])
            )
        )
        if not (option := next(options, None)):
            return False
        assignment[option[0]] = option[1]
        occupied, open_hexes = occupied | GRID.to_mask(option[0]), 0
    for at, unit in assignment.items():
        planner.assign_unit(unit, at)
    return True


def _select_garrison(
    planner: MovePlanner, hex_id: Hex, required_defence: float, candidates: list[Unit]
) -> list[Unit]:
    """Select the nearest, cheapest `candidates` until their defence exceeds `required_defence`."""
    public_state, distances = (
        planner.public_state,
        compute_distances_to(planner.public_state.scenario.terrain, hex_id),
    )

    def compute_cost(unit: Unit) -> tuple[float, float]:
        start = public_state.positions[unit.id]
        travel_turns = (
            0
            if planner.get_reach(unit) & GRID.to_mask(hex_id)
            else distances[start] / (unit.move_factor + ROAD_BONUS)
        )
        opportunity_cost = (
            evaluate_units([unit])
            + unit.move_factor / 2
            - 2 * min(unit.defence, required_defence / 2)
        )
        return travel_turns, opportunity_cost - (start == hex_id)

    selected: list[Unit] = []
    for unit in sorted(candidates, key=compute_cost)[:STACKING_LIMIT]:
        if sum(member.defence for member in selected) <= required_defence:
            selected.append(unit)
    return selected
