"""Checks that a seat may give an order, and dispatches it to its rule."""

from collections.abc import Callable
from typing import Any

from engine.core.errors import InvalidInputError, InvalidStateError
from engine.core.game import Seat, Transition
from engine.core.random_source import RandomSource
from engine.games.gazala import orders as o
from engine.games.gazala.event_recorder import GazalaRecorder
from engine.games.gazala.events import Event
from engine.games.gazala.rules import (
    briefing,
    muster,
    permissions,
    planning,
    results,
    roster,
    victory,
)
from engine.games.gazala.state import CampaignState

_ORDER_HANDLERS: dict[type, Callable[[GazalaRecorder, Seat, Any], None]] = {
    o.Enlist: roster.enlist_player,
    o.Appoint: roster.appoint_deputy,
    o.HandOver: roster.transfer_organiser_role,
    o.Retire: roster.retire_participant,
    o.SetLimit: roster.set_points_limit,
    o.Link: roster.set_mission_link,
    o.Register: muster.register_company,
    o.Withdraw: muster.withdraw_company,
    o.Deploy: muster.deploy_force,
    o.Start: muster.start_campaign,
    o.Reorganize: muster.reorganize_company,
    o.March: planning.draft_march,
    o.Hold: planning.draft_hold,
    o.Send: planning.send_draft,
    o.TimeUp: planning.resolve_at_deadline,
    o.Adjust: briefing.adjust_mission,
    o.Elect: briefing.elect_mission,
    o.Hurry: briefing.hurry_briefing,
    o.Report: results.report_result,
    o.Confirm: results.confirm_result,
    o.Dispute: results.dispute_result,
    o.OfferDie: results.offer_die_roll,
    o.Settle: results.settle_battle,
    o.Correct: results.correct_result,
    o.Close: victory.close_campaign,
}


def commits_draft(order: o.Order) -> bool:
    return not isinstance(order, o.March | o.Hold)


def execute_order(
    state: CampaignState, seat: Seat, order: o.Order, random_source: RandomSource
) -> Transition[CampaignState, Event]:
    public_state, battle_number = state.public_state, getattr(order, "battle", None)
    if battle_number is not None and not 1 <= battle_number <= len(public_state.battles):
        raise InvalidInputError(
            f"There is no battle {battle_number}. Choose one of the campaign's battles."
        )
    battle = None if battle_number is None else public_state.get_battle(battle_number)
    if error := permissions.get_permission_error(public_state, seat, type(order), battle):
        raise error
    if (turn := getattr(order, "turn", public_state.turn)) != public_state.turn:
        raise InvalidStateError(
            f"That was for turn {turn}, and this is turn {public_state.turn}. Give it afresh."
        )
    recorder = GazalaRecorder(state, random_source)
    _ORDER_HANDLERS[type(order)](recorder, seat, order)
    return Transition(recorder.events, recorder.state)
