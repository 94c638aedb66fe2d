"""Moves the formations that do not attack, in stacks, as far as is safe."""

from engine.games.desert_war.ai.evaluation import (
    awaits_reinforcements,
    compute_distances_to,
    count_remaining_turns,
    evaluate_units,
    find_deep_desert,
)
from engine.games.desert_war.ai.move_planner import MovePlanner
from engine.games.desert_war.units import Side, Unit
from engine.hexgrid.coordinates import Hex, compute_distance
from engine.hexgrid.regions import Region
from engine.hexgrid.terrain import GRID

_MAX_GROUPING_DISTANCE = 8
"""How far apart formations may be and still form a stack."""
_ROAD_REWARD, _DEEP_DESERT_PENALTY = 1.5, 15
"""Both are measured in hexes of progress."""


def plan_moves(planner: MovePlanner, goal: Hex) -> None:
    """Assign every remaining formation. Unsupplied and slow ones have priority for dumps."""
    while unassigned := planner.list_unassigned_formations():
        leader = min(
            unassigned,
            key=lambda unit: (
                unit.id not in planner.public_state.unsupplied_last_turn,
                unit.move_factor,
            ),
        )
        group, hexes = form_group(planner, leader, planner.get_reach(leader))
        if awaits_reinforcements(planner.public_state, planner.side):
            hexes = (
                hexes & ~GRID.to_mask(planner.public_state.scenario.bases[planner.side]) or hexes
            )
        hex_id = choose_destination(planner, group, hexes, goal)
        for unit in group:
            planner.assign_unit(unit, hex_id)


def form_group(planner: MovePlanner, leader: Unit, hexes: Region) -> tuple[list[Unit], Region]:
    """Return a group that includes `leader`, and the subset of `hexes` in which it can stack."""
    positions, group = planner.public_state.positions, [leader]
    hexes &= ~planner.compute_full_hexes(group)

    def compute_separation(unit: Unit) -> float:
        return (
            compute_distance(positions[unit.id], positions[leader.id])
            + abs(unit.move_factor - leader.move_factor) / 2
        )

    for unit in sorted(planner.list_unassigned_formations(), key=compute_separation):
        if (
            len(group) == planner.strategy.max_stack_size
            or compute_separation(unit) > _MAX_GROUPING_DISTANCE
        ):
            break
        shared = hexes & planner.get_reach(unit) & ~planner.compute_full_hexes([*group, unit])
        if unit is not leader and shared and 3 * shared.bit_count() >= hexes.bit_count():
            group, hexes = [*group, unit], shared
    return group, hexes


def choose_destination(planner: MovePlanner, group: list[Unit], hexes: Region, goal: Hex) -> Hex:
    public_state, strategy, terrain = (
        planner.public_state,
        planner.strategy,
        planner.public_state.scenario.terrain,
    )
    distances, suppliable = compute_distances_to(terrain, goal), planner.compute_suppliable_region()
    deep_desert_hexes = find_deep_desert(terrain)
    value, defence = evaluate_units(group), sum(unit.defence for unit in group)
    unsupplied_penalty = sum(
        evaluate_units([unit]) * (1.5 if unit.id in public_state.unsupplied_last_turn else 0.5)
        for unit in group
    )
    overrun_values = {
        hex_id: evaluate_units(stack)
        for hex_id, stack in public_state.get_stacks(planner.side.enemy).items()
    }
    base, progress_value = (
        public_state.scenario.bases[planner.side],
        value * strategy.progress_weight,
    )
    is_final_move = planner.side is Side.ALLIED and not count_remaining_turns(public_state)

    def get_hex_value(hex_id: Hex) -> float:
        """Return the value of `hex_id` if the enemy controls or threatens it, or else 0."""
        if hex_id not in planner.hex_values or hex_id == base:
            return 0
        at_risk = not is_final_move and GRID.to_mask(hex_id) & planner.threats.reach
        return (
            planner.hex_values[hex_id]
            if at_risk or public_state.control[hex_id] is not planner.side
            else 0
        )

    def compute_gain(hex_id: Hex) -> float:
        gain = overrun_values.get(hex_id, 0) + (
            get_hex_value(hex_id) if hex_id in planner.hex_values else 0
        )
        return gain + progress_value * (
            _ROAD_REWARD * (hex_id in terrain.roads)
            - _DEEP_DESERT_PENALTY * (hex_id in deep_desert_hexes)
            - distances[hex_id]
        )

    def compute_cost(hex_id: Hex) -> float:
        is_supplied, assigned_units = (
            GRID.to_mask(hex_id) & suppliable,
            planner.assigned.get(hex_id, []),
        )
        assigned_defence, hex_value = (
            sum(unit.defence for unit in assigned_units),
            get_hex_value(hex_id),
        )
        loss = planner.threats.estimate_loss(
            hex_id,
            (defence + assigned_defence) / (1 if is_supplied else 2),
            value + evaluate_units(assigned_units),
            hex_value,
        )
        if assigned_defence:
            loss -= planner.threats.estimate_loss(
                hex_id, assigned_defence, evaluate_units(assigned_units), hex_value
            )
        risk = 0 if is_final_move else loss * strategy.risk_weight
        return (
            risk
            + (hex_value if assigned_defence else 0)
            + (0 if is_supplied else unsupplied_penalty)
        )

    gains = {hex_id: compute_gain(hex_id) for hex_id in GRID.list_hexes(hexes)}
    ranked = sorted(gains, key=lambda hex_id: (hex_id not in planner.assigned, -gains[hex_id]))
    best, best_score = ranked[0], gains[ranked[0]] - compute_cost(ranked[0])
    for hex_id in ranked[1:]:
        # The cost is negative only when joining a stack, so no later hex can score higher.
        if gains[hex_id] <= best_score and hex_id not in planner.assigned:
            break
        if (score := gains[hex_id] - compute_cost(hex_id)) > best_score:
            best, best_score = hex_id, score
    return best
