"""Splits a league's field into divisions, and determines who is promoted and relegated."""

from collections.abc import Sequence
from enum import StrEnum
from math import ceil

from engine.competition.tournament.state import Divisions, Player, Tournament

MIN_RESERVED_SIZE = 3
"""An upper division keeps its earned members only while each lower one can have this many."""
MIN_SIZE_FOR_TWO_EXCHANGES = 6


class Zone(StrEnum):
    PROMOTION = "promotion"
    RELEGATION = "relegation"


def form_divisions(seeds: Sequence[Player], max_size: int, earned: Divisions = ()) -> Divisions:
    """Split `seeds` into the fewest divisions of at most `max_size`, as evenly as `earned` allows.

    `earned` is the previous season's outcome. Its players keep their order, and the players who are
    not in it follow in seed order. A vacancy goes to the next player in that order.
    """
    entrants = set(seeds)
    returning = [[player for player in division if player in entrants] for division in earned]
    remaining = list(dict.fromkeys([*(player for group in returning for player in group), *seeds]))
    # The bottom division may be split, so only those above it have a size to preserve.
    upper_sizes = [len(group) for group in returning[:-1]]
    divisions: list[tuple[Player, ...]] = []
    for lower_count in reversed(range(count_divisions(len(seeds), max_size))):
        placed_count = len(seeds) - len(remaining)
        earned_size = sum(upper_sizes[: len(divisions) + 1]) - placed_count
        size = max(
            ceil(len(remaining) / (lower_count + 1)),
            min(earned_size, max_size, len(remaining) - MIN_RESERVED_SIZE * lower_count),
        )
        divisions.append(tuple(remaining[:size]))
        del remaining[:size]
    return tuple(divisions)


def count_divisions(player_count: int, max_size: int) -> int:
    return ceil(player_count / max_size)


def get_division_numbers(tournament: Tournament) -> dict[Player, int]:
    """Return each player's division, numbered from 1. It is empty unless a league has started."""
    return {
        player: number
        for number, division in enumerate(tournament.divisions, 1)
        for player in division
    }


def count_exchanges(tournament: Tournament, upper_number: int) -> int:
    """Return how many players move each way between division `upper_number` and the next."""
    if not (tournament.rules.recurring and 1 <= upper_number < len(tournament.divisions)):
        return 0
    smaller_size = min(map(len, tournament.divisions[upper_number - 1 : upper_number + 1]))
    return 2 if smaller_size >= MIN_SIZE_FOR_TWO_EXCHANGES else 1


def get_zone(tournament: Tournament, division_number: int, rank: int) -> Zone | None:
    if rank <= count_exchanges(tournament, division_number - 1):
        return Zone.PROMOTION
    size = len(tournament.divisions[division_number - 1])
    return Zone.RELEGATION if rank > size - count_exchanges(tournament, division_number) else None
