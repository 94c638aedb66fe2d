"""Dispatches an order to its rule, after checking that it answers the pending decision."""

from collections.abc import Callable, Mapping
from typing import Any

from engine.core.errors import IllegalOrderError, InvalidStateError
from engine.core.game import Seat, Transition
from engine.core.random_source import RandomSource
from engine.games.afrika import orders as o
from engine.games.afrika.event_recorder import AfrikaRecorder
from engine.games.afrika.events import DecisionType, Event
from engine.games.afrika.rules import (
    attacks,
    battles,
    leaders,
    losses,
    movement,
    reinforcements,
    retreats,
    supply,
    transport,
    turn_sequence,
)
from engine.games.afrika.state import PublicState
from engine.games.afrika.views import View, get_view

TASK_DESCRIPTIONS: Mapping[DecisionType, str] = {
    DecisionType.MOVE: "finish the movement phase",
    DecisionType.COMBAT: "finish the combat phase",
    DecisionType.EXPLOIT: "finish the exploitation phase",
    DecisionType.REACT: "finish the reaction phase",
    DecisionType.COUNTERATTACK: "counterattack or decline",
    DecisionType.COMMIT: "commit to a counterattack or decline",
    DecisionType.AIR: "choose the air points for the battle",
    DecisionType.LOSE: "choose the losses",
    DecisionType.RETREAT: "choose where to retreat",
    DecisionType.ADVANCE: "choose who advances",
    DecisionType.EXTEND: "choose whether to play another turn",
}

_MOVEMENT_ONLY = (DecisionType.MOVE,)
_MOVING = (DecisionType.MOVE, DecisionType.EXPLOIT, DecisionType.REACT)
_OWN_TURN = (DecisionType.MOVE, DecisionType.COMBAT, DecisionType.EXPLOIT)
_ATTACKING = (DecisionType.COMBAT, DecisionType.COUNTERATTACK, DecisionType.COMMIT)


def _execute_assignment(recorder: AfrikaRecorder, order: o.AssignLeader) -> None:
    state = recorder.state
    recorder.record_event(leaders.build_assignment(state, state.moving_side, order))


_Handler = Callable[[AfrikaRecorder, Any], None]
_ORDER_HANDLERS: Mapping[type, tuple[tuple[DecisionType, ...], _Handler]] = {
    o.Move: (_MOVING, movement.execute_move),
    o.Overrun: (_MOVING, attacks.execute_overrun),
    o.AssignLeader: (_MOVING, _execute_assignment),
    o.Truck: (_MOVEMENT_ONLY, transport.execute_truck),
    o.Ship: (_MOVEMENT_ONLY, transport.execute_shipment),
    o.Replace: (_MOVEMENT_ONLY, reinforcements.execute_replacement),
    o.CallUp: (_MOVEMENT_ONLY, reinforcements.execute_call_up),
    o.RaidMalta: (_MOVEMENT_ONLY, reinforcements.execute_malta_raid),
    o.PlanSupply: (_OWN_TURN, supply.execute_supply_instructions),
    o.Attack: (_ATTACKING, attacks.execute_attack),
    o.Barrage: ((DecisionType.COMBAT,), attacks.execute_barrage),
    o.EndPhase: (_MOVING + _ATTACKING, turn_sequence.execute_phase_end),
    o.EndTurn: (_OWN_TURN, turn_sequence.execute_phase_end),
    o.CommitAir: ((DecisionType.AIR,), battles.execute_air),
    o.Lose: ((DecisionType.LOSE,), losses.execute_losses),
    o.Retreat: ((DecisionType.RETREAT,), retreats.execute_retreat),
    o.Advance: ((DecisionType.ADVANCE,), battles.execute_advance),
    o.Extend: ((DecisionType.EXTEND,), turn_sequence.execute_extension),
}

_DRAFT_ORDERS = (o.Truck, o.Ship, o.AssignLeader, o.Replace, o.CallUp, o.RaidMalta, o.PlanSupply)


def commits_draft(order: o.Order) -> bool:
    return order.enters_dump if isinstance(order, o.Move) else not isinstance(order, _DRAFT_ORDERS)


def require_decision(view: View, order_type: type) -> None:
    """Raise a `UserError` unless the side of `view` may give an order of `order_type` now."""
    pending = view.public_state.pending_decision
    if pending is None:
        raise InvalidStateError("The game is over.")
    task, question = TASK_DESCRIPTIONS[pending.question], view.decision_type
    if question is None:
        raise IllegalOrderError(f"It is not your move. Wait for your opponent to {task}.")
    if question not in _ORDER_HANDLERS[order_type][0]:
        raise IllegalOrderError(f"That cannot be done now. First {task}.")


def execute_order(
    state: PublicState, seat: Seat, order: o.Order, random_source: RandomSource
) -> Transition[PublicState, Event]:
    require_decision(get_view(state, seat), type(order))
    recorder = AfrikaRecorder(state, random_source)
    _ORDER_HANDLERS[type(order)][1](recorder, order)
    if commits_draft(order):
        turn_sequence.continue_play(recorder)
    return Transition(recorder.events, recorder.state)
