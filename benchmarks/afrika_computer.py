"""Afrika's levels against random play, each other and themselves, in both scenarios.

For a larger size: python -m benchmarks.afrika_computer --games 100 --pairs colonel:colonel
"""

from argparse import ArgumentParser
from collections import Counter
from collections.abc import Sequence
from functools import partial

from assets import ASSETS_DIRECTORY
from benchmarks.hex_duels import Duel, compute_win_rate_against_random, play_duel, print_records
from benchmarks.trials import format_win_rate, parse_size_options
from bot.services.catalogue import parse_pack
from bot.services.selfplay import map_in_parallel
from engine.core.sides import Side
from engine.games.afrika import events as e
from engine.games.afrika.ai.levels import choose_orders
from engine.games.afrika.game import AFRIKA
from engine.games.afrika.options import ScenarioKey

DEFAULT_PAIRS = ("colonel:random", "random:colonel", "colonel:colonel")


def run_benchmark(
    games: int = 16, effort: int | None = None, seed: int = 1, pairs: Sequence[str] = DEFAULT_PAIRS
) -> float:
    """Return the computer's win rate against random play, or NaN if no pair includes it."""
    pack = parse_pack(AFRIKA, (ASSETS_DIRECTORY / "packs" / "afrika.toml").read_text("utf-8"))
    seeds, all_duels = [f"{seed}/{index}" for index in range(games)], list[Duel]()
    for scenario in ScenarioKey:
        initial_state = AFRIKA.create_initial_state(pack, frozenset({scenario}))
        print(initial_state.scenario.title)
        for pair in pairs:
            players = dict(zip(AFRIKA.sides, pair.split(":"), strict=True))
            play_seed = partial(play_duel, AFRIKA, choose_orders, initial_state, players, effort)
            duels = list(map_in_parallel(play_seed, seeds))
            print(f"  {pair}")
            _print_series(duels)
            all_duels += duels
    print_records(all_duels)
    return compute_win_rate_against_random(all_duels)


def _print_series(duels: list[Duel]) -> None:
    """Print each side's wins and attrition losses in `duels`, and the victory levels."""
    wins = Counter(duel.winner for duel in duels)
    titles, unfed_counts = Counter[str](), Counter[Side]()
    for duel in duels:
        for event in AFRIKA.events.decode_items(duel.log):
            if isinstance(event, e.Fed):
                unfed_counts[event.side] += len(event.unfed_ids)
            elif isinstance(event, e.Ended):
                titles[event.title or "Draw"] += 1
    for side in Side:
        print(
            f"    {side:7}wins {format_win_rate(wins[side], len(duels)):36}"
            f"{unfed_counts[side] / len(duels):5.1f} steps a game lost to attrition"
        )
    print("   ", ", ".join(f"{it} {count}" for it, count in titles.most_common()), flush=True)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", nargs="+", metavar="AXIS:ALLIED")
    run_benchmark(**parse_size_options(parser))
