"""Explains the possible results of a battle before it is rolled."""

from engine.core.text import format_count
from engine.games.afrika.combat_table import COLUMN_NAMES, CombatResult
from engine.games.afrika.events import Odds
from engine.games.afrika.rules.odds import get_outcome_chances
from engine.games.afrika.state import PublicState

ROLL_COUNT = 36


def format_chances(state: PublicState, odds: Odds) -> list[str]:
    """Return a line for each possible result, from the attacker's point of view."""
    return [
        f"- **{count / ROLL_COUNT:.0%}** {_describe_result(result)}"
        for result, count in reversed(get_outcome_chances(state, odds).items())
    ]


def _describe_result(result: CombatResult) -> str:
    parts = []
    for subject, steps, hex_count in (
        ("they", result.defender_steps, result.defender_retreat),
        ("you", result.attacker_steps, result.attacker_retreat),
    ):
        effects = [f"lose {steps}"] * bool(steps) + [f"retreat {hex_count}"] * bool(hex_count)
        if effects:
            parts.append(f"{subject} {', '.join(effects)}")
    return "; ".join(parts) or "no effect"


def format_expectation(state: PublicState, odds: Odds) -> str:
    """Return the column, the chance of a defender's retreat, and the mean losses."""
    chances = get_outcome_chances(state, odds).items()
    retreat_count = sum(count for result, count in chances if result.defender_retreat)
    attacker_steps = sum(result.attacker_steps * count for result, count in chances) / ROLL_COUNT
    defender_steps = sum(result.defender_steps * count for result, count in chances) / ROLL_COUNT
    return (
        f"{COLUMN_NAMES[odds.column]}, defender retreats {retreat_count / ROLL_COUNT:.0%}; "
        f"average steps lost: attacker {attacker_steps:.1f}, defender {defender_steps:.1f}"
    )


def format_air_notice(own_air: int, enemy_air: int) -> str | None:
    sentences = []
    if enemy_air:
        sentences.append(f"The enemy may add up to {format_count(enemy_air, 'air point')} first.")
    if own_air:
        sentences.append(f"You choose from your {own_air} before the roll.")
    opening = "✈️ These chances are before air, and each point shifts one column."
    return " ".join([opening, *sentences]) if sentences else None
