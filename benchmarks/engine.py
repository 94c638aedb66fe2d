"""Orders chosen and applied per second in whole random games, versus python-chess's random moves.

Every legal order can occur, and about 90% of turns use all their moves.
"""

from statistics import median
from time import perf_counter

import chess

from benchmarks.seeding import create_rng
from engine.core.random_source import SeededRandomSource
from engine.games.rommels_war.game import ROMMELS_WAR
from tests.support.game_trials import create_standard_state

ROUND_COUNT, GAMES_PER_ROUND, CHESS_GAMES_PER_ROUND = 15, 60, 15


def _measure_engine_rate(round_index: int) -> float:
    game, order_count = ROMMELS_WAR, 0
    initial_state = create_standard_state(game)
    rng, start_time = create_rng(f"engine {round_index}"), perf_counter()
    for _ in range(GAMES_PER_ROUND):
        random_source = SeededRandomSource(rng.randbytes(32))
        state = game.start_game(initial_state, random_source).state
        while decisions := game.get_pending_decisions(state):
            seat = decisions[0].seat
            order = game.choose_random_order(game.get_view(state, seat), rng)
            state = game.execute_order(state, seat, order, random_source).state
            order_count += 1
    return order_count / (perf_counter() - start_time)


def _measure_chess_rate(round_index: int) -> float:
    rng, move_count, start_time = create_rng(f"chess {round_index}"), 0, perf_counter()
    for _ in range(CHESS_GAMES_PER_ROUND):
        board = chess.Board()
        # Only list and push moves: the baseline skips its expensive draw detection.
        while board.ply() < 200 and (legal_moves := list(board.legal_moves)):
            board.push(rng.choice(legal_moves))
            move_count += 1
    return move_count / (perf_counter() - start_time)


def run_benchmark() -> float:
    rates = [
        (_measure_engine_rate(round_index), _measure_chess_rate(round_index))
        for round_index in range(ROUND_COUNT)
    ]
    print(f"{'Sandtable':16}{median(engine_rate for engine_rate, _ in rates):10,.0f} orders/s")
    print(f"{'python-chess':16}{median(chess_rate for _, chess_rate in rates):10,.0f} moves/s")
    return median(engine_rate / chess_rate for engine_rate, chess_rate in rates)
