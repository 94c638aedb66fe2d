"""Ranks a tournament once for a report's page number, text and picture."""

from collections.abc import Sequence

from bot.presentation.identity_cache import cache_by_identity
from engine.competition.tournament import Standing, Tournament, compute_standings


@cache_by_identity
def get_standings(tournament: Tournament) -> Sequence[Standing]:
    return tuple(compute_standings(tournament))
