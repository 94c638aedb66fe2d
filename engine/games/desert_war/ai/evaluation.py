"""The values of counters, hexes and battles, all measured in combat factors."""

from collections.abc import Collection, Iterable
from functools import lru_cache

from engine.games.desert_war.rules import victory
from engine.games.desert_war.rules.odds import CombatResult, compute_odds, get_odds_column
from engine.games.desert_war.scenario import VictoryLevel
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import Side, Unit
from engine.hexgrid.coordinates import Hex
from engine.hexgrid.terrain import GRID, SEA, Terrain

WIN_VALUE = 150.0
SUPPORT_UNIT_VALUE = 1.0
"""The value of a headquarters or a dump. Neither fights, and a dump is replaced."""
UNREACHABLE_DISTANCE = 999
_ATTACKER_LOSS_WEIGHT = 1.8
"""Losing a whole attacking force is weighted more, because the rest cannot hold a front."""
_FORTRESS_VALUE, _DECISIVE_FORTRESS_BONUS = 15.0, 4.0
_BASE_VALUE = 30.0
"""About the lead in factors that wins anyway, so that an army is not risked at low odds."""
_COASTAL_STRIP_WIDTH = 7
_VICTORY_LINE_VALUE = 4.0
_DISCOUNT_PER_TURN = 0.6
"""The factor applied to a victory line's value for each turn in which it could be lost again."""


def evaluate_units(units: Iterable[Unit]) -> float:
    return sum(
        (u.attack + u.defence) / 2 + 1 if u.is_formation else SUPPORT_UNIT_VALUE for u in units
    )


def count_remaining_turns(public_state: PublicState) -> int:
    return public_state.scenario.turn_count - public_state.turn


def score_outcome(
    public_state: PublicState, side: Side, supplied_hexes: Collection[Hex] | None = None
) -> float:
    """Return the actual or projected outcome for `side`, from -1 to 1."""
    outcome = public_state.outcome or victory.project_outcome(public_state, supplied_hexes)
    if outcome.winner is None:
        return 0
    magnitude = 0.8 if outcome.level == VictoryLevel.NARROW else 1
    return magnitude if outcome.winner == side.seat else -magnitude


def score_outcome_if_controlled(
    public_state: PublicState,
    hex_id: Hex,
    controller: Side,
    side: Side,
    supplied_hexes: set[Hex] | None = None,
) -> float:
    """Return `side`'s verdict if a supplied formation of `holder` stood in `at`."""
    if supplied_hexes is None:
        supplied_hexes = victory.find_supplied_hexes(public_state)
    hexes = supplied_hexes | {hex_id} if controller is Side.AXIS else supplied_hexes
    return score_outcome(
        public_state._replace(control={**public_state.control, hex_id: controller}), side, hexes
    )


def compute_outcome_weight(public_state: PublicState) -> float:
    """Return the current value of an outcome score of 1. Victory lines count only at the end."""
    return _VICTORY_LINE_VALUE + WIN_VALUE * _DISCOUNT_PER_TURN ** count_remaining_turns(
        public_state
    )


def compute_hex_values(public_state: PublicState) -> dict[Hex, float]:
    """Return the value of each controllable hex, which is the same for both sides."""
    scenario, values = public_state.scenario, {}
    supplied_hexes = victory.find_supplied_hexes(public_state)
    for hex_id in public_state.control:
        axis_score, allied_score = (
            score_outcome_if_controlled(public_state, hex_id, controller, Side.AXIS, supplied_hexes)
            for controller in Side
        )
        values[hex_id] = 1 + (axis_score - allied_score) * compute_outcome_weight(public_state)
        if hex_id in scenario.terrain.fortresses and is_victory_line(public_state, hex_id):
            values[hex_id] += _FORTRESS_VALUE + _DECISIVE_FORTRESS_BONUS * min(
                axis_score - allied_score, 1
            )
    return values | dict.fromkeys(
        scenario.bases.values(), _BASE_VALUE + compute_outcome_weight(public_state)
    )


def awaits_reinforcements(public_state: PublicState, side: Side) -> bool:
    """Return whether a formation will need stacking capacity at the base of `side` next turn."""
    forces = public_state.scenario.formations[side]
    return any(
        unit.id in public_state.pending_arrivals and unit.arrival_turn <= public_state.turn + 1
        for unit in forces
    )


def is_victory_line(public_state: PublicState, hex_id: Hex) -> bool:
    return any(line.hex_id == hex_id for line in public_state.scenario.victory_lines)


def estimate_attack_gain(
    public_state: PublicState,
    attack: float,
    defence: float,
    values: tuple[float, float, float],
    trapped_probability: float,
) -> float:
    """Return the attacker's expected gain.

    `values` are those of the attackers, the defenders and the hex. `trapped_probability` is the
    probability that the defenders cannot retreat.
    """
    attacker_value, defender_value, hex_value = values
    column = get_odds_column(compute_odds(attack, defence))
    if column is None:
        return -attacker_value * _ATTACKER_LOSS_WEIGHT
    if attack > defence:
        # Formations are lost whole, so an exchange usually costs more than the required factors.
        exchange_gain = defender_value + hex_value - attacker_value * min(1, (defence + 1) / attack)
    else:
        exchange_gain = defender_value * attack / defence - attacker_value
    results = public_state.scenario.combat_table[column]
    return (
        results.count(CombatResult.DEFENDER_ELIMINATED) * (defender_value + hex_value)
        + results.count(CombatResult.DEFENDER_BACK)
        * (defender_value * trapped_probability + hex_value)
        + results.count(CombatResult.EXCHANGE) * exchange_gain
        - results.count(CombatResult.ATTACKER_ELIMINATED) * attacker_value * _ATTACKER_LOSS_WEIGHT
    ) / len(results)


@lru_cache(maxsize=8)
def find_deep_desert(terrain: Terrain) -> frozenset[Hex]:
    """Return the land so far from the coast that an army there defends nothing."""
    sea = GRID.to_region(hex_id for hex_id, symbol in terrain.symbols.items() if symbol == SEA)
    return terrain.land - set(
        GRID.list_hexes(GRID.flood_fill(sea, terrain.land_region, _COASTAL_STRIP_WIDTH))
    )


@lru_cache(maxsize=256)
def compute_distances_to(terrain: Terrain, goal: Hex) -> dict[Hex, int]:
    """Return the overland distance from each land hex to `goal`."""
    distances, visited, frontier = (
        dict.fromkeys(terrain.land, UNREACHABLE_DISTANCE),
        0,
        GRID.to_mask(goal),
    )
    for step_count in range(UNREACHABLE_DISTANCE):
        if not frontier:
            break
        distances |= dict.fromkeys(GRID.list_hexes(frontier), step_count)
        visited |= frontier
        frontier = GRID.compute_zone(frontier) & terrain.land_region & ~visited
    return distances
