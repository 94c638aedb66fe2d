"""The order of turns and phases, and the game's length."""

from engine.core.sides import Side
from engine.games.afrika import events as e
from engine.games.afrika.event_recorder import AfrikaRecorder
from engine.games.afrika.options import CounterattackRule, LengthRule
from engine.games.afrika.orders import EndPhase, EndTurn, Extend
from engine.games.afrika.rules import attacks, battles, movement, reinforcements, supply
from engine.games.afrika.rules.victory import compute_result
from engine.games.afrika.rules.zones import get_zones
from engine.games.afrika.state import PublicState

MAX_ENDING_ROLL = 3

_QUESTIONS_AFTER_ATTACK = {
    CounterattackRule.COMMITTED: e.DecisionType.COMMIT,
    CounterattackRule.AT_ONCE: e.DecisionType.COUNTERATTACK,
}


def start_game(recorder: AfrikaRecorder) -> None:
    reinforcements.set_up_forces(recorder)
    _begin_turn(recorder, recorder.state.turn, Side.AXIS)
    continue_play(recorder)


def continue_play(recorder: AfrikaRecorder) -> None:
    """Record automatic events until a decision is pending or the game is over."""
    while recorder.state.ending is None:
        state = recorder.state
        if state.battle:
            decision = battles.continue_battle(recorder)
        elif state.phase is e.Phase.SUPPLY:
            decision = _finish_turn(recorder)
        elif state.phase is e.Phase.COUNTERATTACK and state.phase_log.commitments:
            attacks.execute_next_commitment(recorder)
            continue
        elif (decision := _find_phase_decision(state)) is None:
            _begin_next_phase(recorder)
        if decision:
            recorder.record_event(decision)
            return


def execute_phase_end(recorder: AfrikaRecorder, order: EndPhase | EndTurn) -> None:
    pending = recorder.state.pending_decision
    assert pending is not None
    if pending.question in _QUESTIONS_AFTER_ATTACK.values():
        recorder.record_event(e.CounterattacksDeclined(pending.side))
    else:
        recorder.record_event(e.PhaseEnded(isinstance(order, EndTurn)))


def execute_extension(recorder: AfrikaRecorder, order: Extend) -> None:
    state = recorder.state
    assert state.pending_decision is not None
    recorder.record_event(e.ExtensionAnswered(state.pending_decision.side, order.is_accepted))
    if order.is_accepted:
        _begin_turn(recorder, state.turn + 1, Side.AXIS)


def _find_phase_decision(state: PublicState) -> e.Asked | None:
    """Return the current phase's decision, or None if the phase is over."""
    side, phase, rule = state.active_side, state.phase, state.scenario.counterattack_rule
    if state.phase_log.is_over:
        return None
    if phase is e.Phase.REACTION:
        can_react = bool(movement.list_movable_stacks(state))
        return e.Asked(side.enemy, e.DecisionType.REACT) if can_react else None
    question = _QUESTIONS_AFTER_ATTACK.get(rule) if phase is e.Phase.COMBAT else None
    if phase is e.Phase.COUNTERATTACK and rule is CounterattackRule.PHASE_END:
        question = e.DecisionType.COUNTERATTACK
    if question and state.phase_log.is_counterattack_offered and attacks.list_counterattacks(state):
        return e.Asked(side.enemy, question)
    if phase is e.Phase.COUNTERATTACK or state.turn_log.is_passing:
        return None
    if phase is e.Phase.COMBAT:
        can_fight = attacks.list_attacks(state) or attacks.list_barrages(state)
        return e.Asked(side, e.DecisionType.COMBAT) if can_fight else None
    # Exploitation is asked even if no unit can move, so the supply plan is seen before it runs.
    is_movement = phase is e.Phase.MOVEMENT
    return e.Asked(side, e.DecisionType.MOVE if is_movement else e.DecisionType.EXPLOIT)


def list_phases(state: PublicState) -> list[e.Phase]:
    """Return the phases of a turn under the match's options."""
    rule = state.scenario.counterattack_rule
    is_omitted = {
        e.Phase.COUNTERATTACK: rule in (CounterattackRule.NONE, CounterattackRule.AT_ONCE),
        e.Phase.REACTION: not state.scenario.is_interactive,
    }
    return [phase for phase in e.Phase if not is_omitted.get(phase)]


def _begin_next_phase(recorder: AfrikaRecorder) -> None:
    for excess in movement.list_excess_units(recorder.state, recorder.state.moving_side).values():
        recorder.eliminate_units(excess, "stacking")
    battles.remove_abandoned_boxes(recorder)
    phases = list_phases(recorder.state)
    begin_phase(recorder, phases[phases.index(recorder.state.phase) + 1])
    if recorder.state.phase is e.Phase.SUPPLY:
        supply.run_supply_phase(recorder)
        battles.remove_abandoned_boxes(recorder)


def begin_phase(recorder: AfrikaRecorder, phase: e.Phase) -> None:
    state, side = recorder.state, recorder.state._replace(phase=phase).moving_side
    zones = get_zones(state, side.enemy) if phase in movement.MOVING_PHASES else frozenset()
    engaged_ids = tuple(it.id for it in state.list_units(side) if state.positions[it.id] in zones)
    recorder.record_event(e.PhaseBegan(phase, engaged_ids))


def _begin_turn(recorder: AfrikaRecorder, turn: int, side: Side) -> None:
    recorder.record_event(e.TurnBegan(turn, side))
    reinforcements.run_reinforcement_phase(recorder)
    begin_phase(recorder, e.Phase.MOVEMENT)


def _finish_turn(recorder: AfrikaRecorder) -> e.Asked | None:
    """Begin the next side's turn or end the game, unless an extension is to be offered."""
    state, scenario = recorder.state, recorder.state.scenario
    if state.active_side is Side.AXIS:
        _begin_turn(recorder, state.turn, Side.ALLIED)
        return None
    continues = state.turn < scenario.min_last_turn
    if not continues and state.turn < scenario.max_last_turn:
        if scenario.length_rule is LengthRule.DIE:
            die = recorder.roll_die("length", state.turn)
            continues = die > MAX_ENDING_ROLL
            recorder.record_event(e.LengthRolled(die, continues))
        else:
            for side in Side:
                if side not in state.extenders + state.turn_log.extension_refusals:
                    return e.Asked(side, e.DecisionType.EXTEND)
    if continues:
        _begin_turn(recorder, state.turn + 1, Side.AXIS)
    else:
        recorder.record_event(compute_result(state))
    return None
