"""The text that the board image, its alt text and the accounts share."""

from collections.abc import Mapping

from engine.core.sides import SIDES, Side
from engine.core.text import format_count, join_words
from engine.games.afrika.board import MP, format_movement_points
from engine.games.afrika.events import DecisionType
from engine.games.afrika.rules import odds
from engine.games.afrika.state import PublicState
from engine.games.afrika.units import UnitIds
from engine.hexgrid.coordinates import Hex

SIDE_NAMES: Mapping[Side, str] = {Side.AXIS: "Axis", Side.ALLIED: "British"}
TASK_CAPTIONS = {
    DecisionType.MOVE: "to move",
    DecisionType.COMBAT: "to attack",
    DecisionType.EXPLOIT: "to exploit",
    DecisionType.REACT: "may react",
    DecisionType.COUNTERATTACK: "may strike back",
    DecisionType.COMMIT: "may strike back",
    DecisionType.AIR: "to commit air",
    DecisionType.LOSE: "to take losses",
    DecisionType.RETREAT: "to retreat",
    DecisionType.ADVANCE: "may advance",
    DecisionType.EXTEND: "may extend",
}


def get_status(state: PublicState) -> tuple[Side | None, str]:
    """Return the winner and the result, or else the awaited side and its task."""
    if state.outcome:
        if state.outcome.winner is None:
            return None, "No victor"
        winner = SIDES[state.outcome.winner]
        return winner, f"{SIDE_NAMES[winner]} victory"
    pending = state.pending_decision
    side = pending.side if pending else state.active_side
    task = TASK_CAPTIONS[pending.question if pending else DecisionType.MOVE]
    return side, f"{SIDE_NAMES[side]} {task}"


def format_victory_level(state: PublicState) -> str:
    """Return the level of a finished game, by the scenario's own name if it has one."""
    assert state.ending is not None
    return state.ending.title or state.ending.outcome.level


def format_strength(strength: float) -> str:
    """Return `strength` with any quarters as a fraction, such as "2½"."""
    quarters = strength * MP
    return format_movement_points(int(quarters)) if quarters % 1 == 0 else f"{strength:.1f}"


def format_stack_factors(state: PublicState, unit_ids: UnitIds) -> str:
    """Return the total attack and defence of `unit_ids`, after losses and supply."""
    return "-".join(
        format_strength(sum(get_factor(state, unit) for unit in unit_ids))
        for get_factor in (odds.get_attack, odds.get_defence)
    )


def count_steps(state: PublicState, unit_ids: UnitIds) -> tuple[int, int]:
    """Return the steps that `unit_ids` have, and those that they have at full strength."""
    return (
        sum(state.steps[unit] for unit in unit_ids),
        sum(state.scenario.units[unit].max_steps for unit in unit_ids),
    )


def format_resources(state: PublicState, side: Side) -> str:
    """Return the air points that `side` has left, and in its own turn its trucks and shipping."""
    parts, turn_log = [f"{state.air[side]} air"], state.turn_log
    if side is state.active_side:
        parts.append(f"trucks {format_movement_points(turn_log.trucks)} MP")
        shipping = turn_log.shipping
        parts.append("ships unlimited" if shipping is None else format_count(shipping, "ship"))
    return " · ".join(parts)


def format_holders(state: PublicState, holders: Mapping[Hex, Side | None]) -> str:
    """Return the places of `holders`, grouped by the side for which they count."""
    return "; ".join(
        f"{f'{SIDE_NAMES[side]} hold' if side else 'nobody holds'} {join_words(names)}"
        for side in (*Side, None)
        if (names := [state.scenario.board.get_name(at) for at in holders if holders[at] is side])
    )
