"""Plays one training game by the real rules, with hidden blocks, and records each turn's end."""

from collections.abc import Callable
from functools import cache, partial
from random import Random
from typing import NamedTuple

import numpy as np

from assets import ASSETS_DIRECTORY
from bot.services.catalogue import get_initial_state
from bot.services.selfplay import SeatHistory
from engine.core.random_source import SeededRandomSource
from engine.games.rommels_war.ai import attacks
from engine.games.rommels_war.ai.levels import choose_orders
from engine.games.rommels_war.ai.marshal import encoding
from engine.games.rommels_war.ai.marshal.encoding import Array
from engine.games.rommels_war.ai.marshal.network import Weights, evaluate_positions
from engine.games.rommels_war.ai.marshal.planner import BeamConfig, BeamPlanner, build_knowledge
from engine.games.rommels_war.ai.random_orders import choose_random_order
from engine.games.rommels_war.ai.simulation import choose_default_battle_order
from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.board import Board
from engine.games.rommels_war.game import ROMMELS_WAR
from engine.games.rommels_war.intel.knowledge import build_intel
from engine.games.rommels_war.intel.sampling import sample_state
from engine.games.rommels_war.orders import EndTurn, Order
from engine.games.rommels_war.state import Question, State
from engine.games.rommels_war.views import View
from training.marshal.teacher import compute_teacher_logits
from training.scripted_opponents import SCRIPTS

type Player = Callable[[View, Random], list[Order]]

BEAM_CONFIG = BeamConfig(move_width=2, attack_width=2)
SAMPLE_COUNT = 6
NOISE_STDDEV = 0.02
"""Of the error added to each position's log-odds."""
OPPONENT_PROBABILITY = 0.3
"""Of a game in which another player has one side for its first turns."""
RANDOM_MOVE_PROBABILITY = 0.06
"""Of a turn that begins with a random order."""
SIBLING_COUNT = 8
SIBLING_PROBABILITY = 0.15
"""Of a search node whose successors are sampled for the teacher."""

_OPPONENTS: list[Player] = [
    *SCRIPTS.values(),
    lambda view, rng: choose_orders(view, "colonel", str(rng.random())),
]


class TurnEnd(NamedTuple):
    position: Array
    expected_enemy: Array
    """The enemy's stacks as the mover estimated them."""
    context: Array


class Siblings(NamedTuple):
    """Some of the positions among which the planner chose."""

    positions: Array
    context: Array
    teacher_logits: Array


class Episode(NamedTuple):
    turns: list[TurnEnd]
    """The sides alternate."""
    is_reply_planned: list[bool]
    """Whether the network played all of the next turn, so that its result measures this one."""
    has_last_mover_won: bool
    siblings: list[Siblings]


class _ExploringEvaluator:
    """Adds noise to the network's values, and records a sample of the positions."""

    def __init__(self, weights: Weights, generator: np.random.Generator) -> None:
        self._weights, self._generator = weights, generator
        self.siblings: list[Siblings] = []

    def evaluate_positions(
        self, state: State, board: Board, side: Side, positions: Array, context: Array
    ) -> Array:
        values = evaluate_positions(board, side, positions, context, self._weights)
        generator, half_count = self._generator, SIBLING_COUNT // 2
        if context[encoding.TURNS_LEFT] and generator.random() < SIBLING_PROBABILITY:
            # Half are among the best, whose order decides the move.
            best = np.argsort(-values, kind="stable")[: 1 + len(values) // 6]
            rows = [*generator.choice(best, half_count), *generator.choice(len(values), half_count)]
            teacher_logits = compute_teacher_logits(state, positions[rows])
            self.siblings.append(Siblings(positions[rows], context, teacher_logits))
        values += generator.normal(0, NOISE_STDDEV, len(values)) * values * (1 - values)
        return values


@cache
def get_standard_state() -> State:
    source = (ASSETS_DIRECTORY / "packs" / "rommels-war.toml").read_text(encoding="utf-8")
    state: State = get_initial_state(ROMMELS_WAR, source)
    return state


def play_episode(weights: Weights, seed: str) -> Episode:
    game, rng, random_source = ROMMELS_WAR, Random(seed), SeededRandomSource(seed.encode())
    evaluator = _ExploringEvaluator(weights, np.random.default_rng(rng.getrandbits(64)))
    opponent, opponent_side = rng.choice(_OPPONENTS), rng.choice(list(Side))
    last_opponent_turn = rng.randint(1, 9) if rng.random() < OPPONENT_PROBABILITY else 0
    opening_events, state = game.start_game(get_standard_state(), random_source)
    events, histories = list(opening_events), [SeatHistory(game), SeatHistory(game)]
    turns: list[TurnEnd] = []
    planned_flags, is_planned, last_mover = list[bool](), True, Side.AXIS
    while decisions := game.get_pending_decisions(state):
        seat, public_state = decisions[0].seat, state.public_state
        view = game.get_view(state, seat)
        if public_state.battle:
            orders = [choose_default_battle_order(view)]
        elif view.question is not Question.TURN:
            orders = [choose_random_order(view, rng)]
        else:
            view = histories[seat].attach_history(view, events)
            intel = build_intel(view)
            samples = [sample_state(intel, rng) for _ in range(SAMPLE_COUNT)]
            knowledge = build_knowledge(samples)
            if battles := public_state.unresolved_battles:
                belief = knowledge.beliefs.stacks.get(battles[0], attacks.EMPTY_STACK_BELIEF)
                orders = [attacks.build_attack_order(view, battles[0], False, belief)]
            elif view.side is opponent_side and public_state.turn <= last_opponent_turn:
                orders, is_planned = opponent(view, rng), False
            elif not public_state.turn_log.moves and rng.random() < RANDOM_MOVE_PROBABILITY:
                orders, is_planned = [choose_random_order(view, rng)], False
            else:
                evaluate = partial(evaluator.evaluate_positions, samples[0])
                planner = BeamPlanner(evaluate, samples[0], knowledge, BEAM_CONFIG)
                orders = list(planner.find_best_plans()[0].orders)
        for order in orders:
            if isinstance(order, EndTurn):
                assert knowledge.expected_army is not None
                position, context = encoding.encode_position(state), encoding.encode_context(state)
                turns.append(TurnEnd(position, knowledge.expected_army, context))
                planned_flags.append(is_planned)
                is_planned, last_mover = True, view.side
            new_events, state = game.execute_order(state, seat, order, random_source)
            events += new_events
    outcome = state.public_state.outcome
    assert outcome is not None
    has_won = outcome.winner == state.public_state.get_seat(last_mover)
    return Episode(turns, [*planned_flags[1:], is_planned], has_won, evaluator.siblings)
