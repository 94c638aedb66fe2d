"""Odds, and the results that the combat table gives for them."""

from enum import StrEnum
from math import ceil
from typing import NamedTuple


class CombatResult(StrEnum):
    ATTACKER_ELIMINATED = "AE"
    ATTACKER_BACK = "AB"
    EXCHANGE = "EX"
    DEFENDER_BACK = "DB"
    DEFENDER_ELIMINATED = "DE"


class Odds(NamedTuple):
    """A ratio in which one of the two numbers is 1."""

    attack: int
    defence: int

    def __str__(self) -> str:
        return f"{self.attack}-{self.defence}"


MIN_ODDS = Odds(1, 7)
MAX_ODDS = Odds(6, 1)
ODDS_COLUMNS = (
    *(Odds(1, defence) for defence in range(MIN_ODDS.defence, 1, -1)),
    *(Odds(attack, 1) for attack in range(1, MAX_ODDS.attack + 1)),
)


def compute_odds(attack: float, defence: float) -> Odds:
    """Return the ratio of `attack` to `defence`, rounded in the defender's favour."""
    if attack >= defence:
        return Odds(int(attack // defence), 1)
    return Odds(1, ceil(defence / attack))


def get_odds_column(odds: Odds) -> Odds | None:
    """Return the combat table's column for `odds`, or None for an automatic defeat."""
    if odds.defence > MIN_ODDS.defence:
        return None
    return MAX_ODDS if odds.attack > MAX_ODDS.attack else odds
