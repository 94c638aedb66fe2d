"""Win rates, victory levels and openings of a level in self-play on the standard pack.

For the full size: python -m benchmarks.balance --games 400
"""

from argparse import ArgumentParser
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from benchmarks.trials import format_win_rate, parse_size_options
from bot.services.selfplay import play_games
from engine.games.rommels_war import events as e
from engine.games.rommels_war.ai.levels import LEVELS
from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.game import ROMMELS_WAR
from engine.games.rommels_war.rules.victory import VictoryLevel
from tests.support.game_trials import STANDARD_PACK_SOURCE

MAX_PRINTED_OPENING_COUNT = 5


def run_benchmark(games: int = 20, level: str = "marshal", effort: int = 4, seed: int = 1) -> float:
    """Return the Axis win rate."""
    players = dict.fromkeys(ROMMELS_WAR.sides, level)
    level_counts, opening_counts, axis_wins = Counter[str](), Counter[str](), Counter[str]()
    for game_result in play_games(ROMMELS_WAR, STANDARD_PACK_SOURCE, players, games, seed, effort):
        events = ROMMELS_WAR.events.decode_items(game_result.log)
        assert isinstance(events[-1], e.Ended)
        level_counts[events[-1].outcome.level] += 1
        opening_counts[_describe_opening(events)] += 1
        axis_wins[_describe_opening(events)] += game_result.winner == Side.AXIS

    print(f"The {level} against itself at effort {effort}, with 95% intervals")
    print(f"{'Axis wins':20}{format_win_rate(axis_wins.total(), games)}")
    for victory_level in VictoryLevel:
        label = f"{victory_level.capitalize()} victories"
        print(f"{label:20}{format_win_rate(level_counts[victory_level], games)}")
    print(f"The commonest of {len(opening_counts)} Axis openings, with their use and the Axis wins")
    for opening, count in opening_counts.most_common(MAX_PRINTED_OPENING_COUNT):
        print(f"{opening:32}{count / games:6.1%}{format_win_rate(axis_wins[opening], count)}")
    return axis_wins.total() / games


def _describe_opening(events: Sequence[e.Event]) -> str:
    """Return the destinations of the Axis moves in the first turn."""
    first_turn = takewhile(lambda event: not isinstance(event, e.TurnEnded), events)
    destinations = {event.march.to for event in first_turn if isinstance(event, e.Moved)}
    return ", ".join(sorted(destinations)) or "no move"


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--level", choices=LEVELS)
    run_benchmark(**parse_size_options(parser))
