"""Size options and confidence intervals for benchmarks that play many games."""

from argparse import ArgumentParser
from math import sqrt
from typing import Any

_Z_95 = 1.96


def format_win_rate(count: int, game_count: int) -> str:
    """Return `count` as a percentage of `game_count`, with its 95% Wilson interval."""
    rate, spread = count / game_count, _Z_95**2 / game_count
    centre = (rate + spread / 2) / (1 + spread)
    margin = _Z_95 * sqrt(rate * (1 - rate) / game_count + spread / (4 * game_count)) / (1 + spread)
    return (
        f"{count:4}/{game_count:<4}{rate:7.1%} ({abs(centre - margin):.1%} to "
        f"{centre + margin:.1%})"
    )


def parse_size_options(parser: ArgumentParser) -> dict[str, Any]:
    """Return the command line's options, as keyword arguments for `run_benchmark`."""
    parser.add_argument("--games", type=int)
    parser.add_argument("--effort", type=int, help="the computer's simulations for each turn")
    parser.add_argument("--seed", type=int)
    return {name: value for name, value in vars(parser.parse_args()).items() if value is not None}
