"""Plays a `Strategy` by repeatedly taking the move or attack that improves its score most."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from random import Random

from engine.games.rommels_war.ai import adjutant, opening
from engine.games.rommels_war.ai.evaluation import PositionEvaluator
from engine.games.rommels_war.ai.move_generation import (
    CandidateMove,
    Group,
    apply_relocations,
    find_attacking_moves,
    get_movable_stacks,
)
from engine.games.rommels_war.ai.simulation import choose_default_battle_order
from engine.games.rommels_war.ai.stack_stats import (
    compute_stats_by_location,
    estimate_win_probability,
    group_by_location,
)
from engine.games.rommels_war.ai.victory_estimate import HALF_UTILITY_POINTS
from engine.games.rommels_war.blocks import (
    Block,
    BlockKind,
    get_block_ids,
    get_min_speed,
    has_troops,
)
from engine.games.rommels_war.order_dispatch import execute_order
from engine.games.rommels_war.orders import Attack, EndTurn, Order
from engine.games.rommels_war.position import FirstOptionRandomSource
from engine.games.rommels_war.rules import combat, movement, retreat, routes, strength, supply, turn
from engine.games.rommels_war.state import Question, Stack
from engine.games.rommels_war.views import View, get_view
from training.scripted_opponents.position import (
    Position,
    build_surrogate_state,
    count_unsupplied_enemies,
    estimate_enemy_stack,
)
from training.scripted_opponents.strategies import Strategy

FAILED_ATTACK_COST = 5.0
MIN_WIN_PROBABILITY = 0.05
SAFE_WIN_PROBABILITY = 0.93
MIN_GAIN = 0.3
NOISE_RANGE = 0.25
"""Varies the choice between similar moves. It is below `MIN_GAIN`, so it causes no idle move."""

Moves = tuple[CandidateMove, ...]


def choose_orders(strategy: Strategy, view: View, rng: Random) -> list[Order]:
    """Return the awaited seat's next orders, up to and including the first that commits."""
    match view.question:
        case None:
            raise ValueError("the view's seat is not being asked a question")
        case Question.BID:
            return [opening.choose_bid(rng)]
        case Question.MULLIGAN:
            return [opening.choose_mulligan(view)]
        case Question.PLACE:
            return [opening.choose_placement(view)]
        case Question.TURN:
            return _choose_turn_orders(strategy, view, rng)
        case _:
            return [choose_default_battle_order(view)]


def _choose_turn_orders(strategy: Strategy, view: View, rng: Random) -> list[Order]:
    orders: list[Order] = []
    while turn.can_move(view) and not view.public_state.assaults:
        moves = _MoveChooser(strategy, view).choose_moves(rng)
        if not moves:
            break
        orders += [move.order for move in moves]
        view = _apply_moves(view, moves)
    return [*orders, _build_attack(view) if view.public_state.assaults else EndTurn()]


def _apply_moves(view: View, moves: Moves) -> View:
    seat, state = view.public_state.get_seat(view.side), build_surrogate_state(view)
    for move in moves:
        state = execute_order(state, seat, move.order, FirstOptionRandomSource()).state
    return get_view(state, seat)


def _build_attack(view: View) -> Attack:
    """Reveal every attacker, and keep the card for a third move only if the battle is safe."""
    location = view.public_state.unresolved_battles[0]
    revealed = combat.list_revealable_blocks(view, location)
    attack = _sum_strength(revealed)
    is_safe = _estimate_attack_probability(view, location, attack) > SAFE_WIN_PROBABILITY
    return Attack(
        location, get_block_ids(revealed), turn.get_playable_card(view) > 0 and not is_safe
    )


class _MoveChooser:
    """Chooses one quiet move, or all the moves of one attack."""

    def __init__(self, strategy: Strategy, view: View) -> None:
        public_state = view.public_state
        self._strategy, self._view = strategy, view
        self._blocks = group_by_location(view.army.blocks.values())
        self._movable = get_movable_stacks(view)
        self._card = turn.get_playable_card(view)
        self._moves_left = turn.count_free_moves(public_state) + (self._card > 0)
        self._position = Position(
            view.board,
            view.side,
            public_state.turn == len(public_state.scenario.turns),
            compute_stats_by_location(self._blocks),
            {
                location: estimate_enemy_stack(view, stack)
                for location, stack in public_state.stacks[view.side.enemy].items()
            },
        )
        self._evaluator = PositionEvaluator(build_surrogate_state(view), view.side)
        self._score = self._evaluate(self._position)

    def choose_moves(self, rng: Random) -> Moves:
        best_gain, best_moves = MIN_GAIN, Moves()
        for gain, moves in (*self._iter_quiet_moves(), *self._iter_attacks()):
            if (noisy_gain := gain + NOISE_RANGE * rng.random()) > best_gain:
                best_gain, best_moves = noisy_gain, moves
        return best_moves

    def _evaluate(self, position: Position) -> float:
        utility = self._evaluator.evaluate_position(position.stacks, position.enemy_stacks)
        bonus = 0 if position.is_last_turn else self._strategy.score_position(position)
        return HALF_UTILITY_POINTS * utility + bonus

    def _apply_moves(self, moves: Moves) -> Position:
        relocations = [(move.group, move.to) for move in moves]
        return self._position._replace(
            stacks=apply_relocations(self._blocks, self._position.stacks, relocations)
        )

    def _iter_quiet_moves(self) -> Iterator[tuple[float, Moves]]:
        view = self._view
        for origin, blocks in self._movable.items():
            moves = [
                CandidateMove(group, destination)
                for group in _list_groups(blocks)
                for destination, vias in movement.find_reachable_routes(view, group).items()
                if not vias
            ]
            if port := movement.find_sea_destination(view, origin):
                moves += [CandidateMove((block,), port, by_sea=True) for block in blocks]
            for move in moves:
                if self._strategy.allows_move(self._position, move.to):
                    yield self._evaluate(self._apply_moves((move,))) - self._score, (move,)

    def _iter_attacks(self) -> Iterator[tuple[float, Moves]]:
        """Yield each attack's expected gain, discounted by its move count, and its moves."""
        for target, entries in find_attacking_moves(self._view, self._movable).items():
            if not self._strategy.allows_attack(self._position, target):
                continue
            for moves in self._iter_assaults(entries):
                card = self._card if len(moves) < self._moves_left else 0
                attack = sum(map(_get_strength, moves)) + card
                probability = _estimate_attack_probability(self._view, target, attack)
                if probability > MIN_WIN_PROBABILITY:
                    gain = self._evaluate_victory(moves) - self._score
                    expected_gain = probability * gain - (1 - probability) * FAILED_ATTACK_COST
                    yield expected_gain / len(moves) ** 0.5, moves

    def _iter_assaults(self, entries: Sequence[CandidateMove]) -> Iterator[Moves]:
        """Yield each ground group alone, and the strongest one with more and more support."""
        entries = sorted(entries, key=_get_strength, reverse=True)
        leaders = [move for move in entries if has_troops(move.group)]
        yield from ((move,) for move in leaders)
        moves = tuple(leaders[:1])
        for entry in entries:
            if 0 < len(moves) < self._moves_left and self._can_join(moves, entry):
                moves += (entry,)
                yield moves

    def _can_join(self, moves: Moves, entry: CandidateMove) -> bool:
        if any(block in move.group for move in moves for block in entry.group):
            return False
        # A sortie has one ground group, and aircraft cannot support it from outside.
        sortie_count = sum(
            supply.is_isolated(self._view.public_state, move.group[0].at)
            for move in (*moves, entry)
        )
        return sortie_count == 0 or (sortie_count == 1 and has_troops(entry.group))

    def _evaluate_victory(self, moves: Moves) -> float:
        """Return the score after `moves` win their battle and the enemy loses one block."""
        view, target = self._view, moves[0].to
        enemy = view.side.enemy
        stacks, enemy_stats = view.public_state.stacks[enemy], dict(self._position.enemy_stacks)
        if target not in stacks:
            return self._score + 2 * HALF_UTILITY_POINTS  # The empty base falls.
        del enemy_stats[target]
        survivor_count, forts = stacks[target].size - 1, stacks[target].forts
        if target == view.board.bases[enemy] or (forts and survivor_count):
            moves = tuple(move._replace(to=move.via or move.to) for move in moves)
            if survivor_count:
                survivors = Stack(survivor_count, forts=forts[:survivor_count])
                enemy_stats[target] = estimate_enemy_stack(view, survivors)
        elif survivor_count and (
            options := retreat.find_retreat_destinations(
                _apply_moves(view, moves).public_state, target, 1
            )
        ):
            destination = min(options, key=view.board.distance[enemy].__getitem__)
            stack = stacks.get(destination, Stack(0))
            joined = Stack(
                stack.size + survivor_count, stack.disorganized + survivor_count, stack.forts
            )
            enemy_stats[destination] = estimate_enemy_stack(view, joined)
        position = self._apply_moves(moves)._replace(enemy_stacks=enemy_stats)
        score = self._evaluate(position)
        if self._strategy.plans_supply_cuts and len(moves) < min(
            self._moves_left, turn.MOVES_PER_TURN
        ):
            return max([score, *map(self._evaluate, self._iter_supply_cuts(moves, position))])
        return score

    def _iter_supply_cuts(self, moves: Moves, position: Position) -> Iterator[Position]:
        """Yield the positions in which one more move, after `moves`, cuts off more enemies."""
        moved = {block for move in moves for block in move.group}
        board = position.board
        enemy = frozenset((*position.enemy_stacks, board.bases[position.side.enemy]))
        cut_off_count = count_unsupplied_enemies(position)
        cutting = {
            location
            for location in board.locations
            if location not in enemy
            and count_unsupplied_enemies(position, location) > cut_off_count
        }
        for origin, blocks in self._movable.items():
            if not cutting or origin in self._view.public_state.isolated:
                continue
            for group in _list_groups(tuple(block for block in blocks if block not in moved)):
                speed = get_min_speed(group)
                for to in routes.find_land_routes(board, origin, speed, routes.ROAD_BONUS, enemy):
                    if to in cutting:
                        relocated = self._apply_moves((*moves, CandidateMove(group, to)))
                        yield position._replace(stacks=relocated.stacks)


def _estimate_attack_probability(view: View, location: str, attack: int) -> float:
    """Return the probability that a total of `attack` beats the enemy in `location`."""
    attack -= strength.get_printed_fort_strength(view.public_state, location)
    stack = view.public_state.stacks[view.side.enemy].get(location)
    if stack is None:
        return attack > 0
    stats = estimate_enemy_stack(view, stack)
    return estimate_win_probability(attack, stats.defence, stats.defence_stddev)


def _sum_strength(blocks: Iterable[Block]) -> int:
    return sum(block.face.strength for block in blocks if block.face.kind is not BlockKind.FORT)


def _get_strength(move: CandidateMove) -> int:
    return _sum_strength(move.group)


@lru_cache(maxsize=4096)
def _list_groups(blocks: Group) -> Sequence[Group]:
    """Return the best blocks, the same with one left behind, the fast ones and the cheapest."""
    ranked = tuple(sorted(blocks, key=lambda block: -adjutant.compute_loss_cost(block.face)))
    fast = tuple(block for block in ranked if block.face.speed > 1)
    groups = (
        group[: movement.MAX_GROUP_SIZE] for group in (ranked, ranked[:-1], fast, ranked[-1:])
    )
    return [group for group in dict.fromkeys(groups) if group]
