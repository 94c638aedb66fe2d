"""Chooses the action of an activated blind or group, using only the public state."""

from typing import NamedTuple

from engine.games.solo_chq.event_recorder import SoloChqRecorder
from engine.games.solo_chq.pack import ActionChart, GermanOdds
from engine.games.solo_chq.state import Blind
from engine.games.solo_chq.value_types import SHAKEN_POINTS, DieRoll, GermanAction, RangeBand


class ActionChoice(NamedTuple):
    action: GermanAction
    roll: DieRoll | None = None
    failed_call_roll: DieRoll | None = None


def choose_action(recorder: SoloChqRecorder, blind: Blind) -> ActionChoice:
    if blind.disruption == SHAKEN_POINTS:
        return ActionChoice(GermanAction.DISENGAGE if blind.band.is_close else GermanAction.RALLY)
    if blind.band is RangeBand.SHORT:
        return ActionChoice(GermanAction.FIRE)
    odds = recorder.public_state.pack.odds
    # No blind calls for fire: a dummy cannot, so a call would leak the token.
    can_call = (
        not blind.hidden and recorder.command.fire_call_count < recorder.public_state.fire_missions
    )
    call_roll = recorder.roll_die("call") if can_call else None
    if call_roll and call_roll.die <= odds.call_for_fire:
        return ActionChoice(GermanAction.CALL_FOR_FIRE, call_roll)
    roll = recorder.roll_die("action")
    return ActionChoice(_get_action_chart(odds, blind)[roll.die - 1], roll, call_roll)


def _get_action_chart(odds: GermanOdds, blind: Blind) -> ActionChart:
    charts = odds.disrupted if blind.disruption else odds.steady
    if blind.band is RangeBand.MEDIUM:
        return charts.medium
    # A blind opens fire only at medium or short range, so at long range it advances.
    return charts.long if blind.band is RangeBand.LONG and not blind.hidden else charts.advance
