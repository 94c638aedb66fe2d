"""Timed games between the hex games' computer levels, and each level's record over both sides."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from statistics import fmean
from time import process_time
from typing import Any, NamedTuple

from benchmarks.trials import format_win_rate
from bot.services.selfplay import RANDOM_PLAYER, play_game
from engine.core.game import AnyGame

OrderChooser = Callable[[Any, str, str, int | None], list[Any]]
"""The signature of `HasComputerOpponent.choose_orders`."""


class Duel(NamedTuple):
    players: Mapping[str, str]
    """Each side's level."""
    winner: str | None
    log: str
    cpu_seconds: Mapping[str, Mapping[int, float]]
    """By side and then by turn."""


def play_duel(
    game: AnyGame,
    choose_orders: OrderChooser,
    initial_state: Any,
    players: Mapping[str, str],
    effort: int | None,
    seed: str,
) -> Duel:
    """Play one game, timing each call of `choose_orders`, and check that it replays."""
    cpu_seconds = {side: defaultdict[int, float](float) for side in players}

    def choose_timed_orders(view: Any, level: str, seed: str, effort: int | None) -> list[Any]:
        start_time = process_time()
        orders = choose_orders(view, level, seed, effort)
        cpu_seconds[view.side][view.public_state.turn] += process_time() - start_time
        return orders

    timed_game: Any = copy(game)
    timed_game.choose_orders = choose_timed_orders
    result = play_game(timed_game, initial_state, seed, players, effort)
    assert result.finished
    assert result.replayed
    return Duel(players, result.winner, result.log, cpu_seconds)


def print_records(duels: Iterable[Duel]) -> None:
    """Print each level's record against each other level, and its CPU time a turn."""
    records = defaultdict[tuple[str, str], Counter[str]](Counter)
    seconds_by_level = defaultdict[str, list[float]](list)
    for duel in duels:
        opponents = reversed([*duel.players.values()])
        for (side, level), opponent in zip(duel.players.items(), opponents, strict=True):
            seconds_by_level[level] += duel.cpu_seconds[side].values()
            if level != opponent:
                result = {side: "won", None: "drawn"}.get(duel.winner, "lost")
                records[level, opponent][result] += 1
    for (level, opponent), record in records.items():
        if decided_count := record["won"] + record["lost"]:
            print(
                f"{level} against {opponent}: {record['drawn']} drawn; "
                f"of the rest it won {format_win_rate(record['won'], decided_count).strip()}"
            )
    for level, seconds in seconds_by_level.items():
        if seconds:
            print(f"{level}: {fmean(seconds):.3f} CPU s a turn, at most {max(seconds):.2f}")


def compute_win_rate_against_random(duels: Iterable[Duel]) -> float:
    """Return the computer's win rate in the `duels` against random play, or NaN if none is."""
    wins = [
        duel.winner is not None and duel.players[duel.winner] != RANDOM_PLAYER
        for duel in duels
        if RANDOM_PLAYER in duel.players.values()
    ]
    return fmean(wins) if wins else float("nan")
