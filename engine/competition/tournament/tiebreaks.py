"""Buchholz and Sonneborn-Berger, with the unplayed rounds of FIDE C.07 (March 2026), article 16."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from engine.competition.tournament.state import Player

DRAW_POINTS = 0.5


class RoundType(Enum):
    PLAYED = auto()
    PENDING = auto()
    """Paired, and without a result yet."""
    BYE = auto()
    FORFEIT_WIN = auto()
    FORFEIT_LOSS = auto()
    UNPAIRED = auto()
    """Before a late entry or after a withdrawal: FIDE's requested bye."""


class RoundScore(NamedTuple):
    """One player's result in one round."""

    type: RoundType
    points: float = 0.0
    opponent: Player | None = None


class Tiebreaks(NamedTuple):
    buchholz: float
    sonneborn_berger: float


type Crosstable = Mapping[Player, Sequence[RoundScore]]


def sum_points(scores: Sequence[RoundScore]) -> float:
    return sum((score.points for score in scores), 0.0)


def compute_plain_tiebreaks(crosstable: Crosstable) -> dict[Player, Tiebreaks]:
    """Return tie-breaks in which forfeits count as played games, as in a round robin (15.2)."""
    points = {player: sum_points(scores) for player, scores in crosstable.items()}
    return {
        player: _sum_terms(
            [(points[score.opponent], score) for score in scores if score.opponent is not None],
        )
        for player, scores in crosstable.items()
    }


def compute_swiss_tiebreaks(crosstable: Crosstable) -> dict[Player, Tiebreaks]:
    """Return tie-breaks in which each unplayed round is a game against a dummy (16.4).

    `crosstable` must have a score for every player in every round.
    """
    adjusted = {player: _get_adjusted_points(scores) for player, scores in crosstable.items()}
    tiebreaks = {}
    for player, scores in crosstable.items():
        own_points, terms = sum_points(scores), []
        for score in scores:
            cap = DRAW_POINTS * len(scores) if score.opponent is None else adjusted[score.opponent]
            terms.append((cap if score.type is RoundType.PLAYED else min(own_points, cap), score))
        tiebreaks[player] = _sum_terms(terms)
    return tiebreaks


def _get_adjusted_points(scores: Sequence[RoundScore]) -> float:
    """Return the points that opponents count: unpaired rounds with no return are draws (16.3)."""
    points = sum_points(scores)
    for score in reversed(scores):
        if score.type is RoundType.UNPAIRED:
            points += DRAW_POINTS - score.points
        elif score.type is not RoundType.FORFEIT_LOSS:
            break
    return points


def _sum_terms(terms: Sequence[tuple[float, RoundScore]]) -> Tiebreaks:
    """Sum pairs of an opponent's points and the score against that opponent."""
    decided = [(points, score) for points, score in terms if score.type is not RoundType.PENDING]
    return Tiebreaks(
        sum((points for points, _ in decided), 0.0),
        sum((points * score.points for points, score in decided), 0.0),
    )
