"""Evaluates a position for the side whose turn is ending, from -1 (lost) to 1 (won)."""

from math import tanh

from engine.games.rommels_war.ai.stack_stats import (
    StackStats,
    StatsByLocation,
    estimate_win_probability,
)
from engine.games.rommels_war.ai.threats import PositionSummary, ThreatEstimator
from engine.games.rommels_war.ai.victory_estimate import (
    TEMPO_POINTS,
    VictoryEstimator,
    compute_front_weights,
    compute_utility,
)
from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.rules import supply
from engine.games.rommels_war.state import State

# Points for each point of strength at the front, location on the land line, stack adjacent to the
# port, and for a guarded base.
FRONT_STRENGTH_WEIGHT = 0.55
TERRITORY_POINTS = 0.3
PORT_NEIGHBOUR_POINTS = 1.8
BASE_GUARD_POINTS = 1.2
BESIEGED_STRENGTH_FACTOR = 0.3
WEAK_GARRISON_PENALTY = 0.15
"""The share of the port's value that a weak garrison forfeits."""
MAX_ATTACK_STRENGTH = 26.0
MAX_SIEGE_REDUCTION = 0.38
"""How much an unbeatable stack adjacent to the port reduces the probability of a siege."""
FORT_DEFENCE_BONUS = 5.5
"""What a fort adds to a defence beyond its strength, because it holds after a defeat."""
AVOIDABLE_THREAT_WEIGHT = 0.33
"""The weight of a threat while a move remains with which to counter it."""


class PositionEvaluator:
    """Scores the positions in which `side` could end this turn."""

    def __init__(self, state: State, side: Side, caution: float = 1.0) -> None:
        self.board, self.side, self.enemy = state.public_state.board, side, side.enemy
        self.base, self.enemy_base = self.board.bases[side], self.board.bases[self.enemy]
        self.victory_estimator = VictoryEstimator(state, side)
        self.threat_estimator = ThreatEstimator(state, side, self.victory_estimator, caution)
        self.front_weights = compute_front_weights(self.board)

    def evaluate_position(
        self,
        own_stats: StatsByLocation,
        enemy_stats: StatsByLocation,
        moves_left: int = 0,
        bonus: float = 0,
    ) -> float:
        board, port, victory_estimator = self.board, self.board.port, self.victory_estimator
        hostile = frozenset((*enemy_stats, self.enemy_base))
        line = supply.compute_land_line(board, self.side, hostile)
        points = bonus + TEMPO_POINTS * moves_left
        if not line.issuperset(own_stats):
            supplied = line | supply.compute_port_supply(board, self.side, hostile)
            if moves_left:
                points -= AVOIDABLE_THREAT_WEIGHT * sum(
                    stack.value for location, stack in own_stats.items() if location not in supplied
                )
            else:
                own_stats = {
                    location: force for location, force in own_stats.items() if location in supplied
                }
        friendly = frozenset((*own_stats, self.base))
        their_line = supply.compute_land_line(board, self.enemy, friendly)
        our_size, our_points, our_front = self._compute_totals(own_stats, line, self.base)
        their_size, their_points, their_front = self._compute_totals(
            enemy_stats, their_line, self.enemy_base
        )
        block_lead = our_size - their_size
        points += our_points - their_points
        holder = (port in own_stats) - (port in enemy_stats)
        besieger_count = len(
            (hostile if holder > 0 else friendly).intersection(victory_estimator.port_neighbours)
        )
        if not victory_estimator.turns_left:
            return compute_utility(
                points + victory_estimator.estimate_points(holder, besieger_count, block_lead)
            )
        if not their_line.issuperset(enemy_stats):
            lost_blocks, lost_points = self._estimate_supply_losses(
                own_stats, enemy_stats, friendly, their_line
            )
            block_lead, points = block_lead + lost_blocks, points + lost_points
        siege_reduction, outpost = 0.0, None
        if holder:
            held, front = (own_stats, their_front) if holder > 0 else (enemy_stats, our_front)
            storm_risk = (
                WEAK_GARRISON_PENALTY
                * victory_estimator.time_factor
                * (1 - _estimate_hold_probability(held[port], front))
            )
            points -= holder * victory_estimator.victory_value * storm_risk
            for location in victory_estimator.port_neighbours:
                if (
                    location in held
                    and (
                        reduction := MAX_SIEGE_REDUCTION
                        * _estimate_hold_probability(held[location], front)
                    )
                    > siege_reduction
                ):
                    siege_reduction, outpost = reduction, location
        victory_points = victory_estimator.estimate_points(
            holder, besieger_count, block_lead, siege_reduction
        )
        points += victory_points
        summary = PositionSummary(
            own_stats,
            enemy_stats,
            friendly,
            hostile,
            their_line,
            holder,
            besieger_count,
            block_lead,
            siege_reduction,
            outpost,
        )
        threat_value = self.threat_estimator.estimate_threat(summary, points, victory_points)
        return compute_utility(points) - threat_value * (
            AVOIDABLE_THREAT_WEIGHT if moves_left else 1
        )

    def _compute_totals(
        self, forces: StatsByLocation, line: frozenset[str], base: str
    ) -> tuple[float, float, float]:
        """Return the block count, points and front strength of `forces`."""
        size = material = front = ring_points = 0.0
        for location, force in forces.items():
            size += force.size
            material += force.value
            front += (
                force.front_strength
                * self.front_weights[location]
                * (1 if location in line else BESIEGED_STRENGTH_FACTOR)
            )
            ring_points += PORT_NEIGHBOUR_POINTS * (
                location in self.victory_estimator.port_neighbours
            )
        positional_points = (
            FRONT_STRENGTH_WEIGHT * front
            + ring_points
            + TERRITORY_POINTS * len(line)
            + BASE_GUARD_POINTS * (base in forces)
        )
        return size, material + self.victory_estimator.time_factor * positional_points, front

    def _estimate_supply_losses(
        self,
        own_stats: StatsByLocation,
        enemy_stats: StatsByLocation,
        friendly: frozenset[str],
        line: frozenset[str],
    ) -> tuple[float, float]:
        """Return the expected blocks and points that the enemy loses to lack of supply."""
        port_supplied = supply.compute_port_supply(self.board, self.enemy, friendly)
        blocks = points = 0.0
        for location, force in enemy_stats.items():
            if location in line or location in port_supplied:
                continue
            relief_strength = (
                self.threat_estimator.estimate_relief_strength(self.enemy, enemy_stats, line)
                + self.threat_estimator.mean_card
            )
            relief_probability = max(
                (
                    estimate_win_probability(relief_strength, stack.defence, 2)
                    * (1 - 0.7 * stack.fort_probability)
                    for own_location, stack in own_stats.items()
                    if location
                    in supply.compute_land_line(self.board, self.enemy, friendly - {own_location})
                ),
                default=0.0,
            )
            blocks += (1 - relief_probability) * force.size
            points += (1 - relief_probability) * force.value + relief_probability * TEMPO_POINTS / 2
        return blocks, points


def _estimate_hold_probability(stack: StackStats, front_strength: float) -> float:
    """Return the probability that `stack` holds against an enemy with `front_strength`."""
    margin = (
        stack.defence
        + FORT_DEFENCE_BONUS * stack.fort_probability
        - min(front_strength, MAX_ATTACK_STRENGTH)
    )
    return 0.5 + 0.5 * tanh(margin / 12)
