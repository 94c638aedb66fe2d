"""Brings up the formations that cannot advance because every dump is with the army."""

from engine.games.desert_war.ai.evaluation import compute_distances_to
from engine.games.desert_war.ai.move_planner import MovePlanner
from engine.games.desert_war.ai.move_planning import choose_destination, form_group
from engine.games.desert_war.units import Unit
from engine.hexgrid.coordinates import Hex
from engine.hexgrid.terrain import GRID

_REAR_DISTANCE = 20
"""A formation this many hexes further from the goal than the foremost one is in the rear."""


def plan_rear_supply(planner: MovePlanner, goal: Hex) -> None:
    """Send one dump back to the rearmost formations, and then forward with them."""
    terrain, positions = planner.public_state.scenario.terrain, planner.public_state.positions
    goal_distances = compute_distances_to(terrain, goal)

    def get_goal_distance(unit: Unit) -> int:
        return goal_distances[positions[unit.id]]

    dumps = sorted(planner.list_unassigned_dumps(), key=get_goal_distance)
    front_distance = min(map(get_goal_distance, planner.public_state.list_formations(planner.side)))
    rear_units = [
        unit
        for unit in planner.list_unassigned_formations()
        if get_goal_distance(unit) > front_distance + _REAR_DISTANCE
    ]
    if not rear_units or len(dumps) < 2:
        return
    # Formations that already have a dump are delivered before it returns for others.
    leader, dump = min(
        ((unit, dump) for unit in rear_units for dump in dumps[1:]),
        key=lambda pair: (
            not planner.get_reach(pair[0]) & planner.get_reach(pair[1]),
            -get_goal_distance(pair[0]),
            -get_goal_distance(pair[1]),
            pair[0].move_factor,
        ),
    )
    if shared_reach := planner.get_reach(leader) & planner.get_reach(dump):
        group, hexes = form_group(planner, leader, shared_reach)
        if hexes:
            hex_id = choose_destination(planner, group, hexes, goal)
            planner.assign_unit(dump, hex_id)
            for unit in group:
                planner.assign_unit(unit, hex_id)
    elif safe_hexes := GRID.list_hexes(planner.get_reach(dump) & ~planner.threats.reach):
        distances = compute_distances_to(terrain, positions[leader.id])
        planner.assign_unit(
            dump,
            min(safe_hexes, key=lambda hex_id: distances[hex_id] - 3 * (hex_id in terrain.roads)),
        )
