"""Estimates the enemy's threats next turn: attacks, raids on supply and capture of the base."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from engine.games.rommels_war.ai.stack_stats import (
    EMPTY_STACK_STATS,
    StackStats,
    StatsByLocation,
    estimate_win_probability,
)
from engine.games.rommels_war.ai.victory_estimate import (
    TEMPO_POINTS,
    VictoryEstimator,
    compute_utility,
    count_arrivals,
    get_next_turn,
)
from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.board import Board
from engine.games.rommels_war.rules import routes, supply
from engine.games.rommels_war.rules.movement import MAX_GROUP_SIZE
from engine.games.rommels_war.state import State

THREAT_WEIGHT = 0.7
"""The weight of the worst threat. The enemy cannot see the blocks, and has other priorities."""
SECOND_THREAT_WEIGHT = 0.58
FAILED_ATTACK_POINTS = 2.5
REINFORCEMENT_STRENGTH = 2.2
RAID_SUPPORT_FACTOR = 0.6
"""The fraction of a second group that the enemy would add to a raid to hold the location."""
MAX_SORTIE_STRENGTH = 6.0
MIN_THREAT_PROBABILITY = 0.03

PotentialAttacker = tuple[StackStats, routes.Routes, routes.Routes]
"""A stack that could attack, with the routes of its infantry and of its faster troops."""


class PositionSummary(NamedTuple):
    own_stats: StatsByLocation
    enemy_stats: StatsByLocation
    friendly: frozenset[str]
    hostile: frozenset[str]
    enemy_land_line: frozenset[str]
    holder: int
    """1 if we hold the port, -1 if they do, else 0."""
    besieger_count: int
    block_lead: float
    siege_reduction: float
    outpost: str | None
    """The holder's best location adjacent to the port, which provides `siege_reduction`."""


class ThreatEstimator:
    """Estimates the threats to `side`."""

    def __init__(
        self, state: State, side: Side, victory_estimator: VictoryEstimator, caution: float
    ) -> None:
        scenario = state.public_state.scenario
        self.board, self.side, self.enemy = scenario.board, side, side.enemy
        self.victory_estimator, self.threat_weight = victory_estimator, THREAT_WEIGHT * caution
        self.base, self.enemy_base = self.board.bases[side], self.board.bases[self.enemy]
        self.base_fort = scenario.base_forts[side]
        self.arrival_counts = {
            each: count_arrivals(state, each, get_next_turn(state, each)) for each in Side
        }
        deck = state.reserves[self.enemy].deck or (0,)
        self.mean_card = sum(deck) / len(deck)
        self.third_move_probability = sum(card > 0 for card in deck) / len(deck)
        self.port_area = frozenset((self.board.port, *victory_estimator.port_neighbours))

    def estimate_threat(
        self, summary: PositionSummary, points: float, victory_points: float
    ) -> float:
        """Return the utility at risk in a position worth `points`, including `victory_points`."""
        own_stats, attackers = summary.own_stats, self._list_potential_attackers(summary)
        choke_points = _find_choke_points(self.board, self.side, summary.hostile)
        current_utility = compute_utility(points)
        failure_gain = compute_utility(points + FAILED_ATTACK_POINTS) - current_utility
        best = next_best = combined = base_loss_probability = 0.0
        # Only the two worst threats count, so the set's order does not matter.
        for location in {*own_stats, *choke_points, *self.port_area, self.base}.difference(
            summary.enemy_stats
        ):
            first_strength = second_strength = stddev = 0.0
            for force, slow_routes, fast_routes in attackers:
                group = (
                    force.assault_strength
                    if location in slow_routes
                    else force.fast_strength
                    if location in fast_routes
                    else 0
                )
                if group > first_strength:
                    first_strength, second_strength, stddev = (
                        group,
                        max(first_strength, force.support_strength),
                        force.defence_stddev,
                    )
                elif group > second_strength:
                    second_strength = group
            if not first_strength:
                continue
            stack = own_stats.get(location, EMPTY_STACK_STATS)
            defence = stack.defence + (self.base_fort if location == self.base else 0)
            stddev += stack.defence_stddev + 0.5
            combined_probability = (
                estimate_win_probability(
                    first_strength + second_strength + self.mean_card, defence, stddev
                )
                if defence
                else 1
            )
            if combined_probability < MIN_THREAT_PROBABILITY:
                continue
            if location == self.base:
                base_loss_probability, loss = (
                    self._estimate_base_risk(
                        stack, first_strength + second_strength + self.mean_card, stddev
                    ),
                    stack.loss_cost,
                )
            else:
                occupier_strength = first_strength + RAID_SUPPORT_FACTOR * second_strength
                loss = victory_points - self._estimate_points_after_loss(
                    location, summary, choke_points.get(location), occupier_strength
                )
            utility_loss = current_utility - compute_utility(points - loss)
            single_probability = (
                estimate_win_probability(first_strength + self.mean_card, defence, stddev)
                if defence
                else 1
            )
            single = single_probability * utility_loss - (1 - single_probability) * failure_gain
            combined = max(
                combined,
                combined_probability * utility_loss - (1 - combined_probability) * failure_gain,
            )
            if single > best:
                best, next_best = single, best
            elif single > next_best:
                next_best = single
        second_threat = SECOND_THREAT_WEIGHT * next_best
        worst = max(best + second_threat, combined + self.third_move_probability * second_threat)
        return (1 - base_loss_probability) * min(
            1 + current_utility, self.threat_weight * worst
        ) + base_loss_probability * (1 + current_utility)

    def estimate_relief_strength(
        self, side: Side, forces: StatsByLocation, line: frozenset[str]
    ) -> float:
        """Return the strength with which the supplied stacks could reopen a supply line."""
        groups = [force.assault_strength for location, force in forces.items() if location in line]
        return sum(sorted(groups)[-2:]) + REINFORCEMENT_STRENGTH * self.arrival_counts[side]

    def _list_potential_attackers(self, summary: PositionSummary) -> list[PotentialAttacker]:
        board, enemy_stats, friendly = self.board, summary.enemy_stats, summary.friendly
        if arrival_count := self.arrival_counts[self.enemy]:
            enemy_stats = {
                **enemy_stats,
                self.enemy_base: _add_reinforcements(
                    enemy_stats.get(self.enemy_base), arrival_count
                ),
            }
        attackers = []
        for location, force in enemy_stats.items():
            if location in summary.enemy_land_line and force.assault_strength:
                slow_routes = routes.find_land_routes(
                    board, location, 1, routes.ROAD_BONUS, friendly
                )
                fast_routes = routes.find_land_routes(
                    board, location, 2, routes.ROAD_BONUS, friendly
                )
                attackers.append((force, slow_routes, fast_routes))
            elif location == board.port and self.enemy is Side.ALLIED:
                slow_routes = routes.find_land_routes(board, location, 1, 0, friendly)
                attackers.append((_limit_to_sortie(force), slow_routes, slow_routes))
        return attackers

    def _estimate_base_risk(self, guard: StackStats, attack: float, stddev: float) -> float:
        """Return the probability of losing the base.

        Each block there costs the enemy one attack.
        """
        probability = 1 if guard.size < 2 else self.third_move_probability if guard.size == 2 else 0
        required_strength = guard.defence + self.base_fort + guard.size * (self.base_fort + 1)
        return probability * estimate_win_probability(attack, required_strength, stddev)

    def _estimate_points_after_loss(
        self,
        location: str,
        summary: PositionSummary,
        line: frozenset[str] | None,
        occupier_strength: float,
    ) -> float:
        """Return the victory points less own losses, after the enemy takes `location`."""
        (
            own_stats,
            _,
            _,
            hostile,
            _,
            holder,
            besieger_count,
            block_lead,
            siege_reduction,
            outpost,
        ) = summary
        stack = own_stats.get(location, EMPTY_STACK_STATS)
        lost_points, lost_blocks = stack.loss_cost, min(1, stack.loss_cost / 3)
        if stack.fort_probability > 0.5:
            return (
                self.victory_estimator.estimate_points(
                    holder, besieger_count, block_lead - lost_blocks, siege_reduction
                )
                - lost_points
            )
        if stack.size:
            exit_count = sum([neighbour not in hostile for neighbour in self.board.links[location]])
            trapped = 1 if exit_count == 0 else 0.3 if exit_count == 1 else 0
            lost_points += (
                0.1 * stack.front_strength * self.victory_estimator.time_factor
                + trapped * (stack.value - stack.loss_cost)
            )
            lost_blocks += trapped * (stack.size - lost_blocks)
        if line:
            port_supplied = supply.compute_port_supply(self.board, self.side, hostile | {location})
            cut_off = [
                cut_stack
                for destination, cut_stack in own_stats.items()
                if destination not in line
                and destination != location
                and destination not in port_supplied
            ]
            if cut_off:
                no_relief_probability = 1 - estimate_win_probability(
                    self.estimate_relief_strength(self.side, own_stats, line), occupier_strength, 2
                )
                lost_points += (
                    no_relief_probability * sum([force.value for force in cut_off])
                    + TEMPO_POINTS / 2
                )
                lost_blocks += no_relief_probability * sum([force.size for force in cut_off])
        if location == self.board.port:
            holder, besieger_count = (
                -1,
                sum(
                    [neighbour in own_stats for neighbour in self.victory_estimator.port_neighbours]
                ),
            )
        elif location in self.port_area and (holder > 0 or (holder and stack.size)):
            besieger_count += holder
        if location in (outpost, self.board.port):
            siege_reduction = 0
        return (
            self.victory_estimator.estimate_points(
                holder, besieger_count, block_lead - lost_blocks, siege_reduction
            )
            - lost_points
        )


@lru_cache(maxsize=256)
def _limit_to_sortie(garrison: StackStats) -> StackStats:
    return garrison._replace(
        assault_strength=min(garrison.assault_strength, MAX_SORTIE_STRENGTH), support_strength=0
    )


@lru_cache(maxsize=256)
def _add_reinforcements(stack: StackStats | None, arrival_count: int) -> StackStats:
    """Return a base's `stack` after `arrival_count` blocks arrive."""
    stack = stack or EMPTY_STACK_STATS
    added = REINFORCEMENT_STRENGTH * arrival_count
    overflow = min(
        added, REINFORCEMENT_STRENGTH * max(0, stack.size + arrival_count - MAX_GROUP_SIZE - 0.5)
    )
    return stack._replace(
        assault_strength=stack.assault_strength + added - overflow / 2,
        fast_strength=stack.fast_strength + added / 2,
        support_strength=stack.support_strength + overflow / 2,
        defence_stddev=(stack.defence_stddev**2 + 2 * arrival_count) ** 0.5,
    )


@lru_cache(maxsize=2048)
def _find_choke_points(
    board: Board, side: Side, hostile: frozenset[str]
) -> Mapping[str, frozenset[str]]:
    """Return the locations whose loss would cut others off, each with the remaining land line."""
    line = supply.compute_land_line(board, side, hostile)
    lines_after_loss = {
        location: supply.compute_land_line(board, side, hostile | {location})
        for location in board.sort_locations(line)
        if location != board.bases[side]
    }
    return {
        location: remaining_line
        for location, remaining_line in lines_after_loss.items()
        if len(remaining_line) < len(line) - 1
    }
