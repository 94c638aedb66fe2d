"""Plans a turn by beam search. The network scores all of a node's successors in one batch."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.games.rommels_war.ai import adjutant, attacks, move_generation
from engine.games.rommels_war.ai.attacks import EMPTY_STACK_BELIEF, CandidateAttack
from engine.games.rommels_war.ai.beliefs import Beliefs, build_beliefs, build_exact_beliefs
from engine.games.rommels_war.ai.marshal import encoding
from engine.games.rommels_war.ai.marshal.encoding import Array
from engine.games.rommels_war.ai.marshal.network import Evaluator
from engine.games.rommels_war.ai.marshal.quiet_moves import list_quiet_moves
from engine.games.rommels_war.ai.move_generation import CandidateMove
from engine.games.rommels_war.ai.planner import TurnPlan, count_moves_left, simulate_attack
from engine.games.rommels_war.ai.simulation import get_awaited_view, simulate_orders
from engine.games.rommels_war.ai.stack_stats import BlocksByLocation
from engine.games.rommels_war.blocks import get_block_ids
from engine.games.rommels_war.orders import Attack, EndTurn, Order
from engine.games.rommels_war.state import State
from engine.games.rommels_war.views import View

MOVE_PENALTY = 0.0002
"""The cost of any move, so that a move that changes nothing is not made."""
LAST_TURN_EXTRA_WIDTH = 3


class Knowledge(NamedTuple):
    """What the mover believes of the enemy's stacks."""

    beliefs: Beliefs
    expected_army: Array | None
    """None if the mover sees every block."""


def build_knowledge(sampled_states: Sequence[State]) -> Knowledge:
    enemy = sampled_states[0].public_state.mover.enemy
    return Knowledge(
        build_beliefs(sampled_states, enemy), encoding.encode_expected_army(sampled_states, enemy)
    )


def build_exact_knowledge(state: State) -> Knowledge:
    return Knowledge(build_exact_beliefs(state), None)


class BeamConfig(NamedTuple):
    move_width: int
    """How many quiet moves are continued at each depth."""
    attack_width: int
    """How many attacks are. They are ranked apart, since one may only open a later move's road."""
    is_wide: bool = False
    """Whether more ways to split each stack are tried."""


class _Node(NamedTuple):
    """A partial turn in which every attack has succeeded."""

    state: State
    orders: tuple[Order, ...] = ()
    probability: float = 1.0
    base_value: float = 0.0
    """The attacks' failures, each weighted by its probability, less the moves' penalties."""

    @property
    def is_committed(self) -> bool:
        return bool(self.orders) and isinstance(self.orders[-1], Attack)


class _Branch(NamedTuple):
    """A successor of a node, scored but not yet simulated."""

    value: float
    node: _Node
    step: CandidateMove | CandidateAttack


class BeamPlanner:
    """The values of its plans are win probabilities."""

    def __init__(
        self, evaluator: Evaluator, state: State, knowledge: Knowledge, config: BeamConfig
    ) -> None:
        self._evaluator, self._root, self._knowledge = evaluator, state, knowledge
        self._config = config
        self._side, self._board = state.public_state.mover, state.public_state.board
        self._indexes = encoding.get_location_indexes(self._board)
        self._context = encoding.encode_context(state)
        if not self._context[encoding.TURNS_LEFT]:
            # With only a win or a loss to go by, no first move stands out.
            self._config = config._replace(attack_width=config.attack_width + LAST_TURN_EXTRA_WIDTH)
        self._root_enemy = encoding.encode_army(state, self._side.enemy, self._side)

    def find_best_plans(self, max_count: int = 1) -> list[TurnPlan]:
        """Return up to `max_count` plans with distinct orders, best first."""
        move_count = count_moves_left(get_awaited_view(self._root))
        branches: list[list[_Branch]] = [[] for _ in range(move_count + 1)]
        plans = [self._expand_node(_Node(self._root), move_count, branches)]
        for moves_left in reversed(range(1, move_count)):
            for branch in self._select_branches(branches[moves_left]):
                plans.append(self._expand_node(self._simulate_branch(branch), moves_left, branches))
        for branch in _select_distinct(branches[0], 2 * max_count - 1):
            plans.append(TurnPlan(branch.value, self._list_final_orders(branch)))
        distinct: dict[frozenset[Order], TurnPlan] = {}
        for plan in sorted(plans, key=lambda plan: -plan.value):
            distinct.setdefault(frozenset(plan.orders), plan)
        return list(distinct.values())[:max_count]

    def encode_known_position(self, state: State) -> Array:
        """Return `state` with the expected enemy stacks, except where a battle has shown them."""
        position = encoding.encode_position(state)
        beliefs, expected_army = self._knowledge
        if expected_army is not None:
            correction = expected_army - self._root_enemy
            for location in state.public_state.turn_log.battles[len(beliefs.turn_log.battles) :]:
                correction[self._indexes[location]] = 0
            position[1] = np.maximum(position[1] + correction, 0) * (position[1, :, :1] > 0)
        return position

    def _select_branches(self, branches: list[_Branch]) -> list[_Branch]:
        quiet = [branch for branch in branches if isinstance(branch.step, CandidateMove)]
        attacking = [branch for branch in branches if isinstance(branch.step, CandidateAttack)]
        return [
            *_select_distinct(quiet, self._config.move_width),
            *_select_distinct(attacking, self._config.attack_width),
        ]

    def _expand_node(self, node: _Node, moves_left: int, branches: list[list[_Branch]]) -> TurnPlan:
        """Add the successors of `node` to `branches`, and return the plan that stops at `node`."""
        orders = node.orders if node.is_committed else (*node.orders, EndTurn())
        if node.state.public_state.outcome:
            return TurnPlan(node.base_value + node.probability, orders)
        view, position = get_awaited_view(node.state), self.encode_known_position(node.state)
        movable_stacks = move_generation.get_movable_stacks(view)
        moves = list_quiet_moves(view, movable_stacks, self._config.is_wide)
        candidates, attack_positions = self._list_attacks(
            node.state, view, movable_stacks, position, moves_left
        )
        positions = np.concatenate([self._apply_moves(view, position, moves), *attack_positions])
        values = self._evaluator(self._board, self._side, positions, self._context)
        move_values, standing_value = values[: len(moves)], float(values[len(moves)])
        moved_node = node._replace(base_value=node.base_value - MOVE_PENALTY)
        for index in np.argsort(-move_values, kind="stable")[
            : 6 * self._config.move_width
        ].tolist():
            value = moved_node.base_value + node.probability * float(move_values[index])
            branches[moves_left - 1].append(_Branch(value, moved_node, moves[index]))
        # A move that is left after a defeat is assumed to gain as much as the best one does now.
        move_gain = float(values[: len(moves) + 1].max()) - standing_value
        outcome_values = values[len(moves) + 1 :].reshape(-1, 2).tolist()
        for (attack, wins_game), (won_value, lost_value) in zip(
            candidates, outcome_values, strict=True
        ):
            moves_after = moves_left - attack.move_cost
            lost_value += min(move_gain, 1 - lost_value, lost_value) * (moves_after > 0)
            lost_probability = node.probability * (1 - attack.win_probability)
            attack_node = moved_node._replace(
                probability=node.probability - lost_probability,
                base_value=moved_node.base_value + lost_probability * lost_value,
            )
            value = attack_node.base_value + attack_node.probability * max(won_value, wins_game)
            branches[moves_after].append(_Branch(value, attack_node, attack))
        return TurnPlan(node.base_value + node.probability * standing_value, orders)

    def _apply_moves(self, view: View, position: Array, moves: Sequence[CandidateMove]) -> Array:
        """Return `position` after each of `moves`, and then unchanged."""
        positions = np.repeat(position[None], len(moves) + 1, axis=0)
        if moves:
            groups = {id(move.group): move.group for move in moves}
            group_indexes = {key: index for index, key in enumerate(groups)}
            disorganized_ids = view.army.newly_disorganized
            rows = np.array([encoding.encode_group(g, disorganized_ids) for g in groups.values()])
            rows = rows[[group_indexes[id(move.group)] for move in moves]]
            numbers, indexes = np.arange(len(moves)), self._indexes
            positions[numbers, 0, [indexes[move.group[0].at] for move in moves]] -= rows
            positions[numbers, 0, [indexes[move.to] for move in moves]] += rows
        return positions

    def _list_attacks(
        self,
        state: State,
        view: View,
        movable_stacks: BlocksByLocation,
        position: Array,
        moves_left: int,
    ) -> tuple[list[tuple[CandidateAttack, bool]], list[Array]]:
        """Return each attack with whether it wins the game, and its positions if won and lost."""
        beliefs = self._knowledge.beliefs
        stack_beliefs = beliefs.get_stack_beliefs(state)
        candidates: list[tuple[CandidateAttack, bool]] = []
        positions = []
        for location, moves in move_generation.find_attacking_moves(view, movable_stacks).items():
            belief = stack_beliefs.get(location, EMPTY_STACK_BELIEF)
            if not (found := attacks.list_candidate_attacks(view, moves, belief, moves_left)):
                continue
            # The other attacks are assumed to leave the same enemy stacks as the likeliest.
            likeliest = max(found, key=lambda attack: attack.win_probability)
            won_state = simulate_attack(state, likeliest, beliefs)[1]
            survivors = self.encode_known_position(won_state)[1]
            is_repulsed = location in won_state.public_state.occupied[self._side.enemy]
            for attack in found:
                candidates.append((attack, won_state.public_state.outcome is not None))
                positions.append(self._apply_attack(position, attack, survivors, is_repulsed))
        return candidates, positions

    def _apply_attack(
        self, position: Array, attack: CandidateAttack, survivors: Array, is_repulsed: bool
    ) -> Array:
        """Return `position` after `attack` is won, and after it is lost."""
        outcomes = np.repeat(position[None], 2, axis=0)
        outcomes[0, 1] = survivors
        loss = adjutant.find_cheapest_block([b for move in attack.moves for b in move.group])
        for group, destination, via, _ in attack.moves:
            assert via is not None
            row = encoding.encode_group(group, ())
            outcomes[:, 0, self._indexes[group[0].at]] -= row
            outcomes[0, 0, self._indexes[via if is_repulsed else destination]] += row
            beaten = [block for block in group if block is not loss or block.face.reduced]
            outcomes[1, 0, self._indexes[via]] += encoding.encode_group(
                beaten, get_block_ids(beaten)
            )
        return outcomes

    def _simulate_branch(self, branch: _Branch) -> _Node:
        _, node, step = branch
        if isinstance(step, CandidateAttack):
            orders, state = simulate_attack(node.state, step, self._knowledge.beliefs)
        else:
            orders, state = (step.order,), simulate_orders(node.state, [step.order])
        return node._replace(state=state, orders=node.orders + orders * (not node.is_committed))

    def _list_final_orders(self, branch: _Branch) -> tuple[Order, ...]:
        """Return the orders of the plan that ends with `branch`."""
        if branch.node.is_committed:
            return branch.node.orders
        if isinstance(branch.step, CandidateMove):
            return (*branch.node.orders, branch.step.order, EndTurn())
        return self._simulate_branch(branch).orders


def _select_distinct(branches: list[_Branch], count: int) -> list[_Branch]:
    """Return the best `count` branches, at most one for each set of origins and destinations."""
    best_by_routes: dict[frozenset[tuple[str, str]], _Branch] = {}
    for branch in sorted(branches, key=lambda branch: -branch.value):
        if len(best_by_routes) == count:
            break
        step = branch.step
        moves = step.moves if isinstance(step, CandidateAttack) else (step,)
        marches = branch.node.state.public_state.turn_log.moves
        routes = [(m.origin, m.to) for m in marches] + [(m.group[0].at, m.to) for m in moves]
        best_by_routes.setdefault(frozenset(routes), branch)
    return list(best_by_routes.values())
