"""Before turn 1: bids, opening draws, mulligans and placement."""

from engine.core.errors import IllegalOrderError, InvalidInputError
from engine.core.game import Decision
from engine.games.rommels_war import events as e
from engine.games.rommels_war.blocks import SIDES, Side, format_blocks, get_block_ids
from engine.games.rommels_war.event_recorder import RommelsWarRecorder
from engine.games.rommels_war.orders import Bid, Mulligan, Place
from engine.games.rommels_war.rules.turn import begin_turn
from engine.games.rommels_war.state import GameOption, Question, SideBid
from engine.games.rommels_war.views import View

MAX_BID = 5
_ASK_BOTH_TO_BID = e.Asked((Decision(0, Question.BID.value), Decision(1, Question.BID.value)))


def start_setup(recorder: RommelsWarRecorder) -> None:
    if GameOption.BIDDING in recorder.public_state.scenario.options:
        recorder.record_event(_ASK_BOTH_TO_BID)
    else:
        _assign_sides(recorder, e.SidesTaken(SIDES, (0, 0)))


def execute_bid(recorder: RommelsWarRecorder, view: View, order: Bid) -> None:
    if not 0 <= order.blocks <= MAX_BID:
        raise InvalidInputError(f"A bid is 0 to {MAX_BID} blocks.")
    assert view.seat is not None
    recorder.record_event(e.BidSealed(view.seat, SideBid(order.side, order.blocks)))
    if _await_other_seats(recorder, view):
        return
    offers = (recorder.offers[0], recorder.offers[1])
    tied, tied_before = offers[0] == offers[1], recorder.public_state.bids_tied
    recorder.record_event(e.BidsOpened(offers, tied))
    if tied and not tied_before:
        recorder.record_event(_ASK_BOTH_TO_BID)
    else:
        _assign_sides(recorder, _resolve_bids(recorder, *offers))


def _resolve_bids(recorder: RommelsWarRecorder, first: SideBid, second: SideBid) -> e.SidesTaken:
    if first == second:
        winner = recorder.random_source.draw_index("sides", 0, 2)
    elif first.blocks == second.blocks:
        return e.SidesTaken((first.side, second.side), (0, 0))
    else:
        winner = 0 if first.blocks > second.blocks else 1
    if winner == 0:
        return e.SidesTaken((first.side, first.side.enemy), (0, first.blocks))
    return e.SidesTaken((second.side.enemy, second.side), (second.blocks, 0))


def _assign_sides(recorder: RommelsWarRecorder, event: e.SidesTaken) -> None:
    recorder.record_event(event)
    for side in SIDES:
        _draw_hand(recorder, side, "blocks")
    if GameOption.MULLIGAN in recorder.public_state.scenario.options:
        recorder.ask_sides(Question.MULLIGAN, SIDES)
    else:
        _start_deployment(recorder)


def _draw_hand(recorder: RommelsWarRecorder, side: Side, purpose: str) -> None:
    hand = recorder.draw_blocks(side, purpose, len(recorder.public_state.scenario.starts[side]))
    recorder.record_event(e.HandDrawn(side, get_block_ids(hand)))


def execute_mulligan(recorder: RommelsWarRecorder, view: View, order: Mulligan) -> None:
    recorder.record_event(e.MulliganChosen(view.side, order.accept))
    if _await_other_seats(recorder, view):
        return
    for side in SIDES:
        if recorder.armies[side].mulligan:
            _draw_hand(recorder, side, "mulligan")
    _start_deployment(recorder)


def _start_deployment(recorder: RommelsWarRecorder) -> None:
    starts = recorder.public_state.scenario.starts
    placing_sides = [side for side in SIDES if len(set(starts[side])) > 1]
    for side in SIDES:
        if side not in placing_sides:
            recorder.deploy_blocks(side, recorder.armies[side].hand, starts[side])
    if placing_sides:
        recorder.ask_sides(Question.PLACE, placing_sides)
    else:
        begin_turn(recorder, 1, Side.AXIS)


def execute_place(recorder: RommelsWarRecorder, view: View, order: Place) -> None:
    hand = {block.id: block for block in view.army.hand}
    locations = view.public_state.scenario.starts[view.side]
    if sorted(order.blocks) != sorted(hand):
        raise IllegalOrderError(
            f"Place {format_blocks(hand.values())}, one each in "
            f"{view.board.format_names(locations, 'and')}."
        )
    recorder.deploy_blocks(view.side, [hand[block_id] for block_id in order.blocks], locations)
    if not _await_other_seats(recorder, view):
        begin_turn(recorder, 1, Side.AXIS)


def _await_other_seats(recorder: RommelsWarRecorder, view: View) -> bool:
    """Keep the other seats' decisions open, and return whether there are any."""
    other_decisions = tuple(
        decision
        for decision in recorder.public_state.pending_decisions
        if decision.seat != view.seat
    )
    if other_decisions:
        recorder.record_event(e.Asked(other_decisions))
    return bool(other_decisions)
