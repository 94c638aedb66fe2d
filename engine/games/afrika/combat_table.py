"""The columns of the combat table, and the results in it."""

import re
from collections.abc import Sequence

from engine.core.record import Record

COLUMN_NAMES = ("1:4", "1:3", "1:2", "1:1", "2:1", "3:1", "4:1", "5–6:1", "7–8:1", "9:1")
EVEN_COLUMN = COLUMN_NAMES.index("1:1")
ROLLS = range(2, 13)

_COLUMN_OFFSET_BY_RATIO = {1: 0, 2: 1, 3: 2, 4: 3, 5: 4, 6: 4, 7: 5, 8: 5, 9: 6}
_RESULT_PATTERN = re.compile(r"(?:A([1-9])(?:r([1-9])$)?)?(?:D([1-9])(?:r([1-9]))?)?")


class CombatResult(Record, frozen=True):
    """The steps that each side loses, and the hexes that it retreats."""

    attacker_steps: int = 0
    attacker_retreat: int = 0
    defender_steps: int = 0
    defender_retreat: int = 0

    def __str__(self) -> str:
        counts = (
            self.attacker_steps,
            self.attacker_retreat,
            self.defender_steps,
            self.defender_retreat,
        )
        return "".join(f"{key}{count}" for key, count in zip("ArDr", counts, strict=True) if count)


CombatTable = Sequence[Sequence[CombatResult]]
"""By the index of the roll in `ROLLS`, and then by column."""


def parse_result(text: str) -> CombatResult:
    """Return the result that `text`, such as "A1D2r1", stands for, or raise `ValueError`."""
    match = _RESULT_PATTERN.fullmatch(text)
    if not match:
        raise ValueError("write each result like A2, A2r1 or A1D2r1")
    return CombatResult(*map(int, match.groups("0")))


def compute_column(attack: int, defence: int) -> int:
    """Return the column for two positive strengths. Their ratio is rounded, halves up."""
    larger, smaller = max(attack, defence), min(attack, defence)
    ratio = (2 * larger + smaller) // (2 * smaller)
    if attack < defence:
        return max(0, EVEN_COLUMN + 1 - ratio)
    return EVEN_COLUMN + _COLUMN_OFFSET_BY_RATIO[min(ratio, max(_COLUMN_OFFSET_BY_RATIO))]


def compute_chances(table: CombatTable, column: int) -> dict[CombatResult, int]:
    """Return how many of the 36 rolls give each result in `column`, lowest roll first."""
    chances: dict[CombatResult, int] = {}
    for roll, row in zip(ROLLS, table, strict=True):
        chances[row[column]] = chances.get(row[column], 0) + 6 - abs(roll - 7)
    return chances
