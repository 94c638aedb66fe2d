"""The text that the board image and its alt text share."""

from engine.core.game import Outcome
from engine.games.desert_war.events import DecisionType, Fought
from engine.games.desert_war.rules.odds import CombatResult
from engine.games.desert_war.scenario import format_turn_date
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import SIDES, Side

SIDE_NAMES = {Side.AXIS: "Axis", Side.ALLIED: "Allies"}
RESULT_CAPTIONS = {
    CombatResult.DEFENDER_ELIMINATED: "defender lost",
    CombatResult.DEFENDER_BACK: "defender back",
    CombatResult.EXCHANGE: "exchange",
    CombatResult.ATTACKER_BACK: "attacker back",
    CombatResult.ATTACKER_ELIMINATED: "attacker lost",
}
TASK_CAPTIONS = {
    DecisionType.LOSE: "to take losses",
    DecisionType.RETREAT: "to retreat",
    DecisionType.ADVANCE: "may advance",
}


def format_date(public_state: PublicState) -> str:
    text = format_turn_date(max(1, public_state.turn))
    return text[0].upper() + text[1:]


def format_battle_caption(public_state: PublicState, battle: Fought) -> str:
    """Return the result of `battle`. A retreat that no formation survived is shown as a loss."""
    result, counter_ids = battle.result, public_state.positions.keys()
    if result is CombatResult.DEFENDER_BACK and counter_ids.isdisjoint(battle.defenders):
        result = CombatResult.DEFENDER_ELIMINATED
    elif result is CombatResult.ATTACKER_BACK and counter_ids.isdisjoint(battle.attackers):
        result = CombatResult.ATTACKER_ELIMINATED
    return RESULT_CAPTIONS[result]


def get_awaited_side(public_state: PublicState) -> Side:
    return (
        public_state.pending_decision.side
        if public_state.pending_decision
        else public_state.active_side
    )


def format_activity(public_state: PublicState) -> str:
    task = "to attack" if public_state.attacks else "to move"
    if public_state.pending_decision:
        task = TASK_CAPTIONS.get(public_state.pending_decision.question, task)
    return f"{SIDE_NAMES[get_awaited_side(public_state)]} {task}"


def get_winning_side(outcome: Outcome) -> Side | None:
    return None if outcome.winner is None else SIDES[outcome.winner]


def format_result_caption(outcome: Outcome) -> tuple[str, str]:
    """Return the result's title and its victory level."""
    side = get_winning_side(outcome)
    return (f"{side.title()} victory", outcome.level) if side else ("No victor", outcome.level)
