"""The Desert War's levels against random play, each other, themselves and an Allied script.

For a larger size: python -m benchmarks.desert_computer --games 40 --pairs general:colonel
"""

from argparse import ArgumentParser
from collections import Counter
from collections.abc import Sequence
from functools import partial

from assets import ASSETS_DIRECTORY
from benchmarks.desert_script import SCRIPT_PLAYER, choose_scripted_orders
from benchmarks.hex_duels import Duel, compute_win_rate_against_random, play_duel, print_records
from benchmarks.trials import format_win_rate, parse_size_options
from bot.services.catalogue import parse_pack
from bot.services.selfplay import map_in_parallel
from engine.games.desert_war.ai.levels import choose_orders
from engine.games.desert_war.game import DESERT_WAR
from engine.games.desert_war.orders import Order
from engine.games.desert_war.scenario import SHORT_OPTION
from engine.games.desert_war.units import Side
from engine.games.desert_war.views import View

DEFAULT_PAIRS = (
    *("colonel:random", "random:colonel", "colonel:recruit", "recruit:colonel"),
    *("colonel:colonel", "general:colonel", "colonel:general"),
)


def run_benchmark(
    games: int = 8,
    effort: int | None = None,
    seed: int = 1,
    pairs: Sequence[str] = DEFAULT_PAIRS,
    short: bool = False,
) -> float:
    """Return the computer's win rate against random play, or NaN if no pair includes it."""
    pack = parse_pack(
        DESERT_WAR, (ASSETS_DIRECTORY / "packs" / "desert-war.toml").read_text("utf-8")
    )
    initial_state = DESERT_WAR.create_initial_state(
        pack, frozenset({SHORT_OPTION} if short else ())
    )
    print(f"{'Axis:Allies':17}{'Axis wins, with 95% interval':36}Allied wins")
    all_duels: list[Duel] = []
    for pair in pairs:
        players = dict(zip(DESERT_WAR.sides, pair.split(":"), strict=True))
        play_seed = partial(play_duel, DESERT_WAR, _choose_orders, initial_state, players, effort)
        duels = list(map_in_parallel(play_seed, [f"{seed}/{index}" for index in range(games)]))
        wins = Counter(duel.winner for duel in duels)
        win_rates = "".join(f"{format_win_rate(wins[side], games):36}" for side in Side)
        print(f"{pair:17}{win_rates}", flush=True)
        all_duels += duels
    print_records(all_duels)
    return compute_win_rate_against_random(all_duels)


def _choose_orders(view: View, player: str, seed: str, effort: int | None) -> list[Order]:
    if player == SCRIPT_PLAYER:
        return choose_scripted_orders(view, seed)
    return choose_orders(view, player, seed, effort)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument(
        "--pairs", nargs="+", metavar="AXIS:ALLIED", help="levels, random, or an Allied script"
    )
    parser.add_argument("--short", action="store_true", help="play the short scenario")
    run_benchmark(**parse_size_options(parser))
