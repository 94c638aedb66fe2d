"""Validates an order's seat and phase, and dispatches it to its rule."""

from collections.abc import Callable
from typing import Any

from engine.core.errors import AuthorizationError, IllegalOrderError
from engine.core.game import Seat, Transition
from engine.core.random_source import RandomSource
from engine.games.solo_chq import orders as o
from engine.games.solo_chq.event_recorder import SoloChqRecorder
from engine.games.solo_chq.events import Event
from engine.games.solo_chq.rules import reports, setup, turn
from engine.games.solo_chq.state import BattlePhase, State
from engine.games.solo_chq.value_types import PLAYER_SEAT

_DEPLOYED_PHASES = (BattlePhase.ROLL, BattlePhase.TURN)

_HANDLERS: dict[type, tuple[tuple[BattlePhase, ...], Callable[[SoloChqRecorder, Any], None]]] = {
    o.Muster: ((BattlePhase.SET_UP,), setup.set_german_force),
    o.Count: ((BattlePhase.SET_UP, *_DEPLOYED_PHASES), setup.set_player_force),
    o.Deploy: ((BattlePhase.SET_UP,), setup.deploy_blinds),
    o.RollForMe: ((BattlePhase.ROLL,), turn.roll_for_player),
    o.ReportDice: ((BattlePhase.ROLL,), turn.report_dice),
    o.CorrectDice: ((BattlePhase.TURN,), turn.correct_dice),
    o.NextChain: ((BattlePhase.TURN,), turn.play_next_chain),
    o.EndTurn: (_DEPLOYED_PHASES, turn.end_turn),
    o.ReportRange: (_DEPLOYED_PHASES, reports.report_range),
    o.ReportSector: (_DEPLOYED_PHASES, reports.report_sector),
    o.Spot: (_DEPLOYED_PHASES, reports.spot_blind),
    o.Disrupt: (_DEPLOYED_PHASES, reports.report_disruption),
    o.LoseOwn: (_DEPLOYED_PHASES, reports.report_player_loss),
    o.RestoreOwn: (_DEPLOYED_PHASES, reports.retract_player_loss),
    o.Provoke: ((BattlePhase.TURN,), reports.resolve_opportunity_fire),
}

_WRONG_PHASE_MESSAGES = {
    BattlePhase.SET_UP: "The blinds are not on the table yet. Finish the set-up and deploy first.",
    BattlePhase.ROLL: "That cannot be done between turns. Roll the command dice to begin the next.",
    BattlePhase.TURN: "This turn's dice are already rolled. Play it out, then end the turn.",
    BattlePhase.OVER: "The battle is over.",
}


def execute_order(
    state: State, seat: Seat, order: o.Order, random_source: RandomSource
) -> Transition[State, Event]:
    if seat != PLAYER_SEAT:
        raise AuthorizationError(
            "The Germans follow their own rules. Only the Commonwealth player reports."
        )
    allowed_phases, handler = _HANDLERS[type(order)]
    phase = state.public_state.phase
    if allowed_phases == (BattlePhase.SET_UP,) and phase in _DEPLOYED_PHASES:
        raise IllegalOrderError(
            "The blinds are deployed, so the Germans are fixed until a new battle."
        )
    if phase not in allowed_phases:
        raise IllegalOrderError(_WRONG_PHASE_MESSAGES[phase])
    recorder = SoloChqRecorder(state, random_source)
    handler(recorder, order)
    return Transition(recorder.events, recorder.state)
