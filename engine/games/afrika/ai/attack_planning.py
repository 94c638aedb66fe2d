"""Moves units next to the enemy stacks that are worth attacking."""

from typing import NamedTuple

from engine.games.afrika.ai.evaluation import estimate_attack_gain
from engine.games.afrika.ai.move_planner import MovePlanner
from engine.games.afrika.board import ROAD_COST
from engine.games.afrika.rules import odds
from engine.games.afrika.units import UnitKind
from engine.hexgrid.coordinates import Hex

_ATTACKER_COST = 0.08
"""What it costs, in steps, to deny a unit to other tasks."""
_ARTILLERY_RANK = 3
"""Artillery's shift is worth about as much as a unit with this attack strength."""


class AttackPlan(NamedTuple):
    gain: float
    destinations: dict[str, Hex]


def plan_attacks(planner: MovePlanner) -> None:
    """Assign the attack with the greatest expected gain, until none is worth mounting."""
    targets = list(planner.state.get_stacks(planner.side.enemy))
    while plans := {
        at: plan
        for at in targets
        if (plan := _plan_attack(planner, at)).gain > planner.strategy.min_attack_gain
    }:
        best_target = max(plans, key=lambda at: plans[at].gain)
        for unit, location in plans[best_target].destinations.items():
            planner.assign_unit(unit, location)
        targets = [at for at in plans if at != best_target]


def _plan_attack(planner: MovePlanner, at: Hex) -> AttackPlan:
    """Return the best number of the strongest available units to send against `at`."""
    state, best_plan = planner.state, AttackPlan(0, {})
    escarpments, hex_value = state.scenario.terrain.escarpments, planner.hex_values.get(at, 0)
    neighbours = state.scenario.board.neighbours[at]
    present_ids = tuple(
        unit for it in neighbours for unit in planner.stacks[it] if odds.get_attack(state, unit)
    )

    def rank_unit(unit_id: str) -> float:
        is_artillery = state.scenario.units[unit_id].kind is UnitKind.ARTILLERY
        return -(_ARTILLERY_RANK if is_artillery else odds.get_attack(state, unit_id))

    destinations: dict[str, Hex] = {}
    counts = {it: 0 for it in neighbours if it in planner.suppliable}
    for unit in sorted(planner.unassigned_ids, key=rank_unit):
        options = [
            location
            for location, count in counts.items()
            if location in planner.reaches[unit] and planner.has_room(location, count + 1)
        ]
        if not options or len(destinations) == planner.strategy.max_attackers:
            continue
        destinations[unit] = location = min(
            options,
            key=lambda it: (
                (at, it) in escarpments,
                (it, at) in escarpments,
                -counts[it],
                -_count_road_links(planner, it),
            ),
        )
        counts[location] += 1
        attackers = (*present_ids, *destinations)
        if not any(odds.get_attack(state, it) for it in attackers):
            continue
        moved_state = state._replace(positions={**state.positions, **destinations})
        gain = estimate_attack_gain(moved_state, at, attackers, hex_value)
        if (gain := gain - _ATTACKER_COST * len(destinations)) > best_plan.gain:
            best_plan = AttackPlan(gain, dict(destinations))
    return best_plan


def _count_road_links(planner: MovePlanner, location: Hex) -> int:
    """Return how many roads leave `location`. Supply is easier to trace along one."""
    return list(planner.state.scenario.board.step_costs[location].values()).count(ROAD_COST)
