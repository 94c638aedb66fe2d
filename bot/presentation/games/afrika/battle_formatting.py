"""Explains a battle: whose strength is whose, each shift, the roll, and what it cost."""

from bot.presentation.games.afrika.phrases import format_group
from bot.presentation.games.afrika.rendering.captions import SIDE_NAMES, format_strength
from engine.core.sides import Side
from engine.core.text import format_count
from engine.games.afrika import events as e
from engine.games.afrika.combat_table import COLUMN_NAMES, CombatResult
from engine.games.afrika.state import PublicState

SHIFT_NAMES: dict[e.ShiftReason, str] = {
    "leader": "leader",
    "artillery": "artillery",
    "air": "air",
    "division": "whole division",
    "combined-arms": "armour with infantry",
    "hills": "hills",
}
_LOSS_REASONS: dict[e.LossCause, str] = {
    "combat": "",
    "retreat": "",
    "garrison": ", since a garrison cannot retreat",
    "stacking": ", over the stacking limit",
    "attrition": " by hunger",
}


def format_hex_count(count: int) -> str:
    return f"{count} hex" if count == 1 else f"{count} hexes"


def format_odds(state: PublicState, attacker: Side, odds: e.Odds) -> list[str]:
    """Return a line for the strengths, and one for the shifts if there are any."""
    passes = [
        f"{format_group(state, unit_ids)} {effect}"
        for unit_ids, effect in ((odds.uphill_ids, "×⅓ uphill"), (odds.downhill_ids, "×½ downhill"))
        if unit_ids
    ]
    multipliers = [f"×{factor} for the {reason}" for reason, factor in odds.multipliers]
    attack, defence = (
        f"{SIDE_NAMES[side]} {format_strength(strength)}"
        + (f" ({'; '.join(notes)})" if notes else "")
        for side, strength, notes in (
            (attacker, odds.attack, passes),
            (attacker.enemy, odds.defence, multipliers),
        )
    )
    column = f"**{COLUMN_NAMES[odds.column]}**"
    if not odds.shifts:
        return [f"{attack} against {defence} is {column}."]
    shifts = ", ".join(_format_shift(attacker, shift) for shift in odds.shifts)
    is_limited = odds.net_shift != sum(shift.columns for shift in odds.shifts)
    limit = f" (at most {abs(odds.net_shift)} count)" if is_limited else ""
    return [
        f"{attack} against {defence} is {COLUMN_NAMES[odds.base_column]}.",
        f"Shifts: {shifts}{limit} → {column}.",
    ]


def _format_shift(attacker: Side, shift: e.Shift) -> str:
    side = attacker if shift.columns > 0 else attacker.enemy
    owner = "" if shift.reason == "hills" else f"{SIDE_NAMES[side]} "
    return f"{owner}{SHIFT_NAMES[shift.reason]} {shift.columns:+}"


def format_combat_result(attacker: Side, result: CombatResult) -> str:
    """Return `result` in words, such as "Axis lose 2 steps and retreat 1 hex"."""
    clauses = []
    for side, steps, hex_count in (
        (attacker, result.attacker_steps, result.attacker_retreat),
        (attacker.enemy, result.defender_steps, result.defender_retreat),
    ):
        if steps:
            retreat = f" and retreat {format_hex_count(hex_count)}" if hex_count else ""
            clauses.append(f"{SIDE_NAMES[side]} lose {format_count(steps, 'step')}{retreat}")
    return "; ".join(clauses) or "no effect"


def format_roll(state: PublicState, battle: e.Fought) -> str:
    result = format_combat_result(battle.side, battle.result)
    roll = f"🎲 {sum(battle.dice)} gives {battle.result}: **{result}.**"
    return "\n".join([*format_odds(state, battle.side, battle.odds), roll])


def format_retreat_cost(choice: e.RetreatChosen) -> str | None:
    reasons = []
    if choice.unretreated_count:
        reasons.append(f"{format_hex_count(choice.unretreated_count)} not retreated")
    if choice.zone_count:
        reasons.append(f"{format_hex_count(choice.zone_count)} in enemy zones")
    if not (reasons and choice.units):
        return None
    steps = format_count(choice.unretreated_count + choice.zone_count, "more step")
    return f"🛡️ {SIDE_NAMES[choice.side]} owe {steps}: {' and '.join(reasons)}."


def format_losses(state: PublicState, loss: e.StepsLost) -> str | None:
    """Return who was reduced and who was eliminated. `Fed` names those that hunger reduces."""
    side, clauses = SIDE_NAMES[loss.side], []
    reduced_ids = [unit for unit in loss.units if unit not in loss.eliminated_ids]
    if reduced_ids and loss.cause != "attrition":
        clauses.append(f"{format_group(state, reduced_ids)} reduced")
    if loss.eliminated_ids:
        names = format_group(state, loss.eliminated_ids)
        clauses.append(f"**{names} eliminated**{_LOSS_REASONS[loss.cause]}")
    icon = "☠️" if loss.cause == "attrition" else "💥"
    return f"{icon} {side}: {'; '.join(clauses)}." if clauses else None
