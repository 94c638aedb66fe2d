"""A Rommel's War level against other levels and scripted opponents, with sides alternating.

For a larger size: python -m benchmarks.opponents --games 200 --against general
"""

from argparse import ArgumentParser
from collections.abc import Mapping, Sequence
from functools import partial
from random import Random
from time import process_time
from typing import NamedTuple

from benchmarks.trials import format_win_rate, parse_size_options
from bot.services.selfplay import RANDOM_PLAYER, map_in_parallel, play_game
from engine.games.rommels_war.ai.levels import LEVELS, choose_orders
from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.game import ROMMELS_WAR, RommelsWar
from engine.games.rommels_war.orders import Order
from engine.games.rommels_war.state import State
from engine.games.rommels_war.views import View
from tests.support.game_trials import create_standard_state
from training.scripted_opponents import SCRIPTS

OPPONENTS = (RANDOM_PLAYER, *LEVELS, *SCRIPTS)


class DuelResult(NamedTuple):
    has_won: bool
    own_seconds: float
    opponent_seconds: float
    turn_count: int


class _TimedRommelsWar(RommelsWar):
    """Plays each level at its own effort, or a script, and records the CPU seconds of each."""

    def __init__(self, efforts: Mapping[str, int]) -> None:
        self._efforts = efforts
        self.cpu_seconds = dict.fromkeys(OPPONENTS, 0.0)
        self.last_turn = 0

    def choose_orders(
        self, view: View, level: str, seed: str, effort: int | None = None
    ) -> list[Order]:
        start_time, self.last_turn = process_time(), view.public_state.turn
        if level in SCRIPTS:
            orders = SCRIPTS[level](view, Random(seed))
        else:
            orders = choose_orders(view, level, seed, self._efforts.get(level))
        self.cpu_seconds[level] += process_time() - start_time
        return orders


def run_benchmark(
    games: int = 10,
    level: str = "marshal",
    effort: int = 4,
    opponent_effort: int = 16,
    seed: int = 1,
    against: Sequence[str] = ("general", *SCRIPTS),
) -> float:
    """Return the lowest win rate of `level` against any opponent."""
    initial_state = create_standard_state(ROMMELS_WAR)
    print(f"The {level}, at effort {effort}, with 95% intervals and CPU seconds a turn")
    print(f"{'against':9}{'wins':35}{'as Axis':>8}{'as Allies':>10}{'its s':>7}{'their s':>8}")
    win_rates = []
    for opponent in against:
        efforts = {opponent: opponent_effort, level: effort}
        play_duel = partial(_play_duel, initial_state, level, opponent, efforts, seed)
        results = list(map_in_parallel(play_duel, range(games)))
        win_count, own_seconds, opponent_seconds, turn_count = map(sum, zip(*results, strict=True))
        axis_win_count = sum(result.has_won for result in results[::2])
        print(
            f"{opponent:9}{format_win_rate(win_count, games):35}"
            f"{axis_win_count:8}{win_count - axis_win_count:10}"
            f"{own_seconds / turn_count:7.2f}{opponent_seconds / turn_count:8.2f}",
            flush=True,
        )
        win_rates.append(win_count / games)
    return float(min(win_rates))


def _play_duel(
    initial_state: State,
    level: str,
    opponent: str,
    efforts: Mapping[str, int],
    seed: int,
    game_index: int,
) -> DuelResult:
    game, side = _TimedRommelsWar(efforts), tuple(Side)[game_index % 2]
    players = {side.value: level, side.enemy.value: opponent}
    result = play_game(game, initial_state, f"{opponent}/{seed}/{game_index}", players)
    assert result.finished
    assert result.replayed
    return DuelResult(
        result.winner == side, game.cpu_seconds[level], game.cpu_seconds[opponent], game.last_turn
    )


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--level", choices=LEVELS)
    parser.add_argument("--against", nargs="+", choices=OPPONENTS)
    parser.add_argument("--opponent-effort", type=int)
    run_benchmark(**parse_size_options(parser))
