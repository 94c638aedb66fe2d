"""Selects the turn's attacks before any move, and moves the attackers into position."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.games.desert_war.ai.evaluation import (
    count_remaining_turns,
    estimate_attack_gain,
    evaluate_units,
)
from engine.games.desert_war.ai.move_planner import MovePlanner
from engine.games.desert_war.rules import supply
from engine.games.desert_war.rules.zones import count_formations_by_hex
from engine.games.desert_war.scenario import STACKING_LIMIT
from engine.games.desert_war.units import Unit
from engine.hexgrid.coordinates import Hex
from engine.hexgrid.regions import Region
from engine.hexgrid.terrain import GRID

AttackAssignments = list[tuple[Unit, Hex]]


class AttackPlan(NamedTuple):
    gain: float
    target: Hex
    assignments: AttackAssignments


def plan_attacks(planner: MovePlanner) -> float:
    """Assign the attackers of every profitable attack, and return the total expected gain."""
    enemy, total_gain = planner.side.enemy, 0.0
    targets, unsupplied_ids = (
        list(count_formations_by_hex(planner.public_state, enemy)),
        supply.list_unsupplied(planner.public_state, enemy),
    )
    while True:
        options = [
            option
            for hex_id in targets
            for option in _generate_attack_plans(planner, hex_id, unsupplied_ids)
        ]
        best = max(options, key=lambda attack_plan: attack_plan.gain, default=None)
        if best is None or best.gain < planner.strategy.min_attack_gain:
            return total_gain
        for unit, hex_id in best.assignments:
            planner.assign_unit(unit, hex_id)
        total_gain += best.gain
        targets = [
            option.target for option in options if option.gain > 0 and option.target != best.target
        ]
        targets = list(dict.fromkeys(targets))


def _generate_attack_plans(
    planner: MovePlanner, target: Hex, unsupplied_ids: tuple[str, ...]
) -> Iterator[AttackPlan]:
    """Yield the profitable attacks on `target`, with increasing numbers of attackers."""
    public_state, terrain = planner.public_state, planner.public_state.scenario.terrain
    stack = public_state.get_stack(target)
    defence = sum(unit.defence / (2 if unit.id in unsupplied_ids else 1) for unit in stack)
    exits, excluded_attack = (
        GRID.compute_zone(GRID.to_mask(target)) & terrain.land_region,
        sum(defender.attack for defender in stack),
    )
    for assignments, supplied in _generate_assignments(planner, target, defence):
        attack = sum(
            unit.attack / (1 if GRID.to_mask(hex_id) & supplied else 2)
            for unit, hex_id in assignments
        )
        is_doubled = target in terrain.fortresses or all(
            terrain.has_escarpment_between(hex_id, target) for _, hex_id in assignments
        )
        attacker_region = GRID.to_region(hex_id for _, hex_id in assignments)
        values = (
            evaluate_units(unit for unit, _ in assignments),
            evaluate_units(stack),
            planner.hex_values.get(target, 0),
        )
        is_trapped = not exits & ~(attacker_region | GRID.compute_zone(attacker_region))
        gain = estimate_attack_gain(
            public_state, attack, defence * (2 if is_doubled else 1), values, is_trapped
        )
        if gain > 0:
            yield AttackPlan(
                gain
                - _estimate_counterattack_loss(planner, assignments, supplied, excluded_attack),
                target,
                assignments,
            )


def _generate_assignments(
    planner: MovePlanner, target: Hex, defence: float
) -> Iterator[tuple[AttackAssignments, Region]]:
    """Yield growing lists of attackers, strongest first, each with its resulting supply net."""
    public_state, terrain = planner.public_state, planner.public_state.scenario.terrain
    adjacent = GRID.compute_zone(GRID.to_mask(target))
    candidates = [
        unit for unit in planner.list_unassigned_formations() if planner.get_reach(unit) & adjacent
    ]
    if 2 * sum(unit.attack for unit in candidates) < defence:
        return
    candidates.sort(key=lambda unit: -unit.attack)
    formation_counts, supplied, suppliable = (
        count_formations_by_hex(public_state, planner.side),
        planner.supplied,
        planner.compute_suppliable_region(),
    )
    assignments: AttackAssignments = []
    dumps: list[Unit] = []
    attacker_region = 0

    def score_hex(hex_id: Hex) -> tuple[int, ...]:
        mask = GRID.to_mask(hex_id)
        return (
            bool(
                mask
                & (
                    supplied
                    if len(dumps) == len(planner.list_unassigned_dumps())
                    else suppliable | supplied
                )
            ),
            bool(mask & attacker_region),
            not terrain.has_escarpment_between(hex_id, target),
            (
                (mask | GRID.compute_zone(mask))
                & adjacent
                & terrain.land_region
                & ~(attacker_region | GRID.compute_zone(attacker_region))
            ).bit_count(),
        )

    for unit in candidates[: planner.strategy.max_attackers]:
        start, reach = public_state.positions[unit.id], planner.get_reach(unit)
        attack_hexes = [
            hex_id
            for hex_id in terrain.list_land_neighbours(target)
            if GRID.to_mask(hex_id) & reach
            and (hex_id == start or formation_counts[hex_id] < STACKING_LIMIT)
        ]
        if not attack_hexes:
            continue
        attack_hex = max(attack_hexes, key=score_hex)
        if not GRID.to_mask(attack_hex) & supplied:
            if dump := planner.find_nearest_dump(attack_hex, dumps):
                dumps.append(dump)
                supplied |= planner.compute_net_from(attack_hex)
            elif unit.id in public_state.unsupplied_last_turn:
                continue
        formation_counts[start] -= 1
        formation_counts[attack_hex] += 1
        attacker_region |= GRID.to_mask(attack_hex)
        assignments = [*assignments, (unit, attack_hex)]
        yield assignments, supplied


def _estimate_counterattack_loss(
    planner: MovePlanner, assignments: AttackAssignments, supplied: Region, excluded_attack: float
) -> float:
    """Return the expected loss to a counter-attack, without the target's
    `excluded_attack` factors.
    """
    if not count_remaining_turns(planner.public_state):
        return 0
    total = 0.0
    for hex_id in sorted({hex_id for _, hex_id in assignments}):
        stack = [
            unit for unit, attack_hex in assignments if attack_hex == hex_id
        ] + planner.assigned.get(hex_id, [])
        defence = sum(unit.defence for unit in stack) / (
            1 if GRID.to_mask(hex_id) & supplied else 2
        )
        total += planner.threats.estimate_loss(
            hex_id, defence, evaluate_units(stack), excluded_attack=excluded_attack
        )
        total += 0 if GRID.to_mask(hex_id) & supplied else evaluate_units(stack) / 5
    return total * planner.strategy.risk_weight * 0.7
