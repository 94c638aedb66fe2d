"""Selects the army's goal hex."""

from statistics import median, median_high

from engine.games.desert_war.ai.evaluation import (
    compute_distances_to,
    count_remaining_turns,
    evaluate_units,
    is_victory_line,
    score_outcome,
    score_outcome_if_controlled,
)
from engine.games.desert_war.ai.strategy_parameters import StrategyParameters
from engine.games.desert_war.rules import victory
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import Side, Unit
from engine.hexgrid.coordinates import Hex

_SUPERIOR_RATIO, _INFERIOR_RATIO = 1.4, 0.75
_FORTRESS_ATTACK_ODDS = 2.5
_RAIDER_MARGIN = 4
"""An enemy this many hexes nearer the base than the army's median is a raider."""
_MIN_RAID_ATTACK = 7


def find_raiders(public_state: PublicState) -> list[Unit]:
    """Return the enemy formations behind the active side's army, except those in a fortress."""
    side, terrain = public_state.active_side, public_state.scenario.terrain
    distances = compute_distances_to(terrain, public_state.scenario.bases[side])
    army_distance = median_high(
        distances[public_state.positions[unit.id]] for unit in public_state.list_formations(side)
    )
    return [
        unit
        for unit in public_state.list_formations(side.enemy)
        if distances[hex_id := public_state.positions[unit.id]] < army_distance - _RAIDER_MARGIN
        and hex_id not in terrain.fortresses
    ]


def choose_objective(public_state: PublicState, strategy: StrategyParameters) -> Hex:
    """Return the next hex to capture, or for the weaker army the hex to defend."""
    side, scenario = public_state.active_side, public_state.scenario
    distances = compute_distances_to(scenario.terrain, scenario.bases[side])
    objective_hexes = sorted(public_state.control, key=distances.__getitem__)
    enemy_hexes = [hex_id for hex_id in objective_hexes if public_state.control[hex_id] is not side]
    own_value, enemy_value = (
        evaluate_units(public_state.list_formations(owner)) for owner in (side, side.enemy)
    )
    is_endgame = count_remaining_turns(public_state) <= strategy.endgame_turns

    def should_attack(hex_id: Hex) -> bool:
        attack = sum(unit.attack for unit in public_state.list_formations(side))
        defence = 2 * sum(unit.defence for unit in public_state.get_stack(hex_id))
        too_strong = (
            hex_id in scenario.terrain.fortresses and attack < _FORTRESS_ATTACK_ODDS * defence
        )
        return not (
            too_strong
            and strategy.bypasses_fortresses
            and own_value * strategy.strength_multiplier >= _SUPERIOR_RATIO * enemy_value
        )

    if _must_repel_raid(public_state):
        return scenario.bases[side]
    if is_endgame and score_outcome(public_state, side) <= 0:
        unsupported = victory.find_unsupported_places(public_state) if side is Side.AXIS else []
        targets = [
            hex_id for hex_id in objective_hexes if hex_id in enemy_hexes or hex_id in unsupported
        ]
        return max(
            targets,
            key=lambda hex_id: min(
                score_outcome_if_controlled(public_state, hex_id, side, side), 0.5
            ),
        )
    if own_value * strategy.strength_multiplier >= enemy_value * (
        _SUPERIOR_RATIO if is_endgame else 1
    ):
        return next(filter(should_attack, enemy_hexes), enemy_hexes[-1])
    # A fortress, or a hex behind the enemy's army, is defended only by its garrison.
    front_distance = median(
        distances[public_state.positions[unit.id]]
        for unit in public_state.list_formations(side.enemy)
    )
    own_lines = [
        hex_id
        for hex_id in objective_hexes
        if hex_id not in enemy_hexes and is_victory_line(public_state, hex_id)
    ]
    if is_endgame and own_lines:
        return min(
            reversed(own_lines),
            key=lambda hex_id: score_outcome_if_controlled(public_state, hex_id, side.enemy, side),
        )
    if not own_lines and own_value >= _INFERIOR_RATIO * enemy_value:
        return enemy_hexes[0]
    defensible_lines = [
        hex_id
        for hex_id in own_lines
        if distances[hex_id] <= front_distance and hex_id not in scenario.terrain.fortresses
    ]
    return (defensible_lines or own_lines[:1] or objective_hexes[:1])[-1]


def choose_fixed_objective(public_state: PublicState) -> Hex:
    """Return the least advanced line with which the active side wins the game.

    It depends on the scenario alone, so it is the same every turn unless the base is raided.
    """
    side, scenario = public_state.active_side, public_state.scenario
    if _must_repel_raid(public_state):
        return scenario.bases[side]
    # The Axis needs any line that wins for it. The Allies must deny all that do not win for them.
    winners = {Side.AXIS.seat} if side is Side.AXIS else {Side.AXIS.seat, None}
    lines = [line.hex_id for line in scenario.victory_lines if line.outcome.winner in winners]
    return lines[-1] if lines else scenario.bases[side.enemy]


def _must_repel_raid(public_state: PublicState) -> bool:
    return (
        count_remaining_turns(public_state) > 1
        and sum(unit.attack for unit in find_raiders(public_state)) >= _MIN_RAID_ATTACK
    )
