"""Plans a turn by beam search over moves and attacks, scored by `PositionEvaluator`."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from engine.games.rommels_war.ai import adjutant, attacks, move_generation
from engine.games.rommels_war.ai.attacks import EMPTY_STACK_BELIEF, CandidateAttack
from engine.games.rommels_war.ai.beliefs import Beliefs, StackBelief, replace_stack
from engine.games.rommels_war.ai.evaluation import PositionEvaluator
from engine.games.rommels_war.ai.move_generation import CandidateMove, Group, apply_relocations
from engine.games.rommels_war.ai.simulation import get_awaited_view, simulate_orders
from engine.games.rommels_war.ai.stack_stats import (
    BlocksByLocation,
    StatsByLocation,
    compute_block_value,
    compute_stats_by_location,
    group_by_location,
)
from engine.games.rommels_war.blocks import are_all_aircraft
from engine.games.rommels_war.orders import Attack, EndTurn, Order
from engine.games.rommels_war.rules import turn
from engine.games.rommels_war.state import State
from engine.games.rommels_war.views import View

RECONNAISSANCE_POINTS = 0.65
"""The points for revealing a stack, per point of standard deviation in its defence."""
MIN_SCOUTING_STDDEV = 1.5
MIN_SCOUTING_PROBABILITY = 0.7
MOVE_PENALTY = 0.15
"""The cost of any move, so that a move that changes nothing is not made."""


class PlannerConfig(NamedTuple):
    beam_width: int
    """How many partial turns are kept after each move."""
    tactical_only: bool = False
    """Whether only attacks and moves to decisive locations are searched."""
    threat_weight: float = 1.0
    noise_stddev: float = 0.0
    """The standard deviation of an error added to every score."""


class TurnPlan(NamedTuple):
    value: float
    orders: tuple[Order, ...]
    """Up to the first that commits. Later orders depend on its result."""


class _SearchNode(NamedTuple):
    """A partial turn in which every attack has succeeded."""

    state: State
    orders: tuple[Order, ...] = ()
    probability: float = 1.0
    failure_value: float = 0.0
    """The value of the attacks' failures, each weighted by its probability."""
    bonus: float = 0.0

    @property
    def is_committed(self) -> bool:
        return bool(self.orders) and isinstance(self.orders[-1], Attack)


class _Branch(NamedTuple):
    """A successor of a node, scored but not yet simulated."""

    value: float
    node: _SearchNode
    step: CandidateMove | CandidateAttack


def count_moves_left(view: View) -> int:
    return turn.count_free_moves(view.public_state) + (turn.get_playable_card(view) > 0)


class TurnPlanner:
    def __init__(self, state: State, beliefs: Beliefs, config: PlannerConfig, rng: Random) -> None:
        self.root, self.beliefs, self.config, self.rng = state, beliefs, config, rng
        self.side = state.public_state.mover
        self.evaluator = PositionEvaluator(state, self.side, config.threat_weight)

    def find_best_plans(self, max_count: int = 1) -> list[TurnPlan]:
        """Return up to `max_count` plans with distinct orders, best first."""
        move_count = count_moves_left(get_awaited_view(self.root))
        branches: list[list[_Branch]] = [[] for _ in range(move_count + 1)]
        plans = [self._expand_node(_SearchNode(self.root), move_count, branches)]
        for moves_left in reversed(range(move_count)):
            for branch in _select_best_branches(
                branches[moves_left], self.config.beam_width if moves_left else 2 * max_count - 1
            ):
                if moves_left or not branch.node.is_committed:
                    node = self._simulate_branch(branch)
                    plans.append(self._expand_node(node, moves_left, branches))
                else:
                    plans.append(TurnPlan(branch.value, branch.node.orders))
        distinct: dict[frozenset[Order], TurnPlan] = {}
        for plan in sorted(plans, key=lambda plan: -plan.value):
            distinct.setdefault(frozenset(plan.orders), plan)
        return list(distinct.values())[:max_count]

    def _expand_node(
        self, node: _SearchNode, moves_left: int, branches: list[list[_Branch]]
    ) -> TurnPlan:
        """Add the successors of `node` to `branches`, and return the plan that stops at `node`."""
        state = node.state
        orders = node.orders if node.is_committed else (*node.orders, EndTurn())
        if state.public_state.outcome:
            return TurnPlan(node.failure_value + node.probability, orders)
        stacks = group_by_location(state.armies[self.side].blocks.values())
        stack_beliefs = self.beliefs.get_stack_beliefs(state)
        own_stats, enemy_stats = (
            compute_stats_by_location(stacks),
            {location: stack_belief.stats for location, stack_belief in stack_beliefs.items()},
        )
        if moves_left:
            view = get_awaited_view(state)
            movable_stacks = move_generation.get_movable_stacks(view)
            moved_node = node._replace(bonus=node.bonus - MOVE_PENALTY)
            for move in move_generation.iter_quiet_moves(
                view, movable_stacks, self.config.tactical_only
            ):
                stats_after = apply_relocations(stacks, own_stats, [(move.group, move.to)])
                value = self._evaluate_node(moved_node, stats_after, enemy_stats, moves_left - 1)
                branches[moves_left - 1].append(_Branch(value, moved_node, move))
            for location, candidate_moves in move_generation.find_attacking_moves(
                view, movable_stacks
            ).items():
                belief = stack_beliefs.get(location, EMPTY_STACK_BELIEF)
                attack_candidates = attacks.list_candidate_attacks(
                    view, candidate_moves, belief, moves_left
                )
                for branch, moves_after in self._iter_attack_branches(
                    node, attack_candidates, stacks, own_stats, enemy_stats, moves_left
                ):
                    branches[moves_after].append(branch)
                for branch in self._iter_scouting_branches(
                    node, candidate_moves, belief, stacks, own_stats, enemy_stats, moves_left - 1
                ):
                    branches[moves_left - 1].append(branch)
        return TurnPlan(self._evaluate_node(node, own_stats, enemy_stats, 0), orders)

    def _evaluate_node(
        self,
        node: _SearchNode,
        own_stats: StatsByLocation,
        enemy_stats: StatsByLocation,
        moves_left: int,
    ) -> float:
        value = node.failure_value + node.probability * self.evaluator.evaluate_position(
            own_stats, enemy_stats, moves_left, node.bonus
        )
        if self.config.noise_stddev:
            return value + self.rng.gauss(0, self.config.noise_stddev)
        return value

    def _iter_attack_branches(
        self,
        node: _SearchNode,
        candidates: list[CandidateAttack],
        stacks: BlocksByLocation,
        own_stats: StatsByLocation,
        enemy_stats: StatsByLocation,
        moves_left: int,
    ) -> Iterator[tuple[_Branch, int]]:
        if not candidates:
            return
        # Only the likeliest attack is simulated. The others are assumed to leave the same enemy
        # stacks.
        likeliest = max(candidates, key=lambda candidate: candidate.win_probability)
        location = likeliest.moves[0].to
        won_state = simulate_attack(node.state, likeliest, self.beliefs)[1]
        survivors = self.beliefs.get_stack_stats(won_state)
        repulsed = location in won_state.public_state.occupied[self.side.enemy]
        for candidate in candidates:
            moves_after, attack_node = moves_left - candidate.move_cost, node
            if candidate.win_probability < 0.99:
                stats_if_beaten = apply_relocations(
                    stacks, own_stats, _list_fallbacks(candidate.moves, takes_loss=True)
                )
                failure_value = self.evaluator.evaluate_position(
                    stats_if_beaten, enemy_stats, moves_after, node.bonus
                )
                attack_node = node._replace(
                    probability=node.probability * candidate.win_probability,
                    failure_value=node.failure_value
                    + node.probability * (1 - candidate.win_probability) * failure_value,
                )
            if won_state.public_state.outcome:
                value = attack_node.failure_value + attack_node.probability
            else:
                relocations = [
                    (move.group, move.via if repulsed else location) for move in candidate.moves
                ]
                value = self._evaluate_node(
                    attack_node,
                    apply_relocations(stacks, own_stats, relocations),
                    survivors,
                    moves_after,
                )
            yield _Branch(value, attack_node, candidate), moves_after

    def _iter_scouting_branches(
        self,
        node: _SearchNode,
        candidate_moves: list[CandidateMove],
        belief: StackBelief,
        stacks: BlocksByLocation,
        own_stats: StatsByLocation,
        enemy_stats: StatsByLocation,
        moves_left: int,
    ) -> Iterator[_Branch]:
        """Yield reconnaissances of an uncertain stack that troops could attack."""
        stddev, flights = (
            belief.stats.defence_stddev,
            [other_move for other_move in candidate_moves if are_all_aircraft(other_move.group)],
        )
        can_follow_up = moves_left or self.evaluator.victory_estimator.turns_left > 1
        if (
            stddev < MIN_SCOUTING_STDDEV
            or len(flights) == len(candidate_moves)
            or not can_follow_up
        ):
            return
        information_value = (
            RECONNAISSANCE_POINTS * stddev * self.evaluator.victory_estimator.time_factor
        )
        for move in flights:
            flight = attacks.build_reconnaissance(move, belief)
            if flight.win_probability < MIN_SCOUTING_PROBABILITY:
                continue
            risk = (1 - flight.win_probability) * compute_block_value(move.group[-1].face)
            scouted_node = node._replace(bonus=node.bonus + information_value - risk)
            stats_after = apply_relocations(
                stacks, own_stats, _list_fallbacks((move,), takes_loss=False)
            )
            value = self._evaluate_node(scouted_node, stats_after, enemy_stats, moves_left)
            yield _Branch(value, scouted_node, flight)

    def _simulate_branch(self, branch: _Branch) -> _SearchNode:
        node, step = branch.node, branch.step
        if isinstance(step, CandidateAttack):
            orders, state = simulate_attack(node.state, step, self.beliefs)
        else:
            orders = (step.order,)
            state = simulate_orders(node.state, orders)
        if node.is_committed:
            return node._replace(state=state)
        return node._replace(state=state, orders=node.orders + orders)


def simulate_attack(
    state: State, candidate: CandidateAttack, beliefs: Beliefs
) -> tuple[tuple[Order, ...], State]:
    """Return the orders of `candidate`, and the state after them against a defence it beats."""
    location = candidate.moves[0].to
    belief = beliefs.get_stack_beliefs(state).get(location, EMPTY_STACK_BELIEF)
    if len(belief.samples) > 1:
        state = replace_stack(state, beliefs.enemy, candidate.beaten_sample)
    moves = [move.order for move in candidate.moves]
    state = simulate_orders(state, moves)
    attack = attacks.build_attack_order(
        get_awaited_view(state), location, candidate.uses_card, belief
    )
    return (*moves, attack), simulate_orders(state, [attack])


def _select_best_branches(branches: list[_Branch], count: int) -> list[_Branch]:
    """Return the best `count` branches, at most one for each set of origins and destinations."""
    best_by_moves: dict[object, _Branch] = {}
    for branch in sorted(branches, key=lambda branch: -branch.value):
        step = branch.step
        candidate_moves = step.moves if isinstance(step, CandidateAttack) else (step,)
        previous_moves = {
            (march.origin, march.to) for march in branch.node.state.public_state.turn_log.moves
        }
        best_by_moves.setdefault(
            frozenset(
                previous_moves.union(
                    (other_move.group[0].at, other_move.to) for other_move in candidate_moves
                )
            ),
            branch,
        )
        if len(best_by_moves) == count:
            break
    return list(best_by_moves.values())


def _list_fallbacks(
    candidate_moves: tuple[CandidateMove, ...], takes_loss: bool
) -> list[tuple[Group, str | None]]:
    """Return where beaten attackers end, disorganized, less the cheapest if `takes_loss`."""
    lost = (
        adjutant.find_cheapest_block([block for move in candidate_moves for block in move.group])
        if takes_loss
        else None
    )
    relocations: list[tuple[Group, str | None]] = [((lost,), None)] if lost else []
    for move in candidate_moves:
        if group := tuple(b._replace(disorganized=True) for b in move.group if b is not lost):
            relocations.append((group, move.via))
    return relocations
