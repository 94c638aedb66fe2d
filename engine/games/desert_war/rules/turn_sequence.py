"""The sequence of play: the set-up, supply, reinforcements and the end of a turn."""

from engine.games.desert_war import events as e
from engine.games.desert_war.event_recorder import DesertWarRecorder
from engine.games.desert_war.orders import EndTurn
from engine.games.desert_war.rules import supply, victory
from engine.games.desert_war.rules.zones import count_formations_by_hex
from engine.games.desert_war.scenario import MAX_FORMATIONS, STACKING_LIMIT
from engine.games.desert_war.units import SIDES, Side, UnitIds, UnitKind


def set_up_game(recorder: DesertWarRecorder) -> None:
    scenario = recorder.public_state.scenario
    stacks: dict[tuple[Side, int], UnitIds] = {}
    for unit, hex_id in scenario.initial_positions.items():
        key = scenario.units[unit].side, hex_id
        stacks[key] = (*stacks.get(key, ()), unit)
    for (side, hex_id), units in stacks.items():
        recorder.record_event(e.Arrived(side, units, hex_id))
    _begin_turn(recorder, 1, SIDES[0])


def end_turn(recorder: DesertWarRecorder, order: EndTurn) -> None:
    supply.resolve_supply(recorder)
    if victory.record_sudden_victory(recorder):
        return
    public_state = recorder.public_state
    if public_state.active_side is SIDES[0]:
        _begin_turn(recorder, public_state.turn, public_state.active_side.enemy)
    elif public_state.turn < public_state.scenario.turn_count:
        _begin_turn(recorder, public_state.turn + 1, public_state.active_side.enemy)
    else:
        recorder.record_event(e.Ended(victory.project_outcome(public_state), "front"))


def _begin_turn(recorder: DesertWarRecorder, turn: int, side: Side) -> None:
    recorder.record_event(e.TurnBegan(turn, side))
    _deliver_dump(recorder)
    _deliver_reinforcements(recorder)
    recorder.record_event(e.Asked(side, e.DecisionType.TURN))


def _deliver_dump(recorder: DesertWarRecorder) -> None:
    public_state, side = recorder.public_state, recorder.public_state.active_side
    forces = public_state.scenario.forces[side]
    off_map_dumps = [
        unit.id
        for unit in forces
        if unit.kind is UnitKind.DUMP and unit.id not in public_state.positions
    ]
    if not off_map_dumps:
        return
    if side is Side.AXIS:
        die = recorder.roll_die(side, "convoy", public_state.turn)
        is_sunk = die <= public_state.scenario.get_max_sinking_roll(public_state.turn)
        recorder.record_event(e.ConvoySailed(side, die, is_sunk))
        if is_sunk:
            return
    _place_at_base(recorder, (off_map_dumps[0],))


def _deliver_reinforcements(recorder: DesertWarRecorder) -> None:
    """Deliver the units that are due, earliest first.

    Formations wait if the base or army is full.
    """
    public_state, side = recorder.public_state, recorder.public_state.active_side
    capacity = min(
        STACKING_LIMIT
        - count_formations_by_hex(public_state, side)[public_state.scenario.bases[side]],
        MAX_FORMATIONS - len(public_state.list_formations(side)),
    )
    pending_units = [public_state.scenario.units[unit] for unit in public_state.pending_arrivals]
    due_units = [
        unit
        for unit in pending_units
        if unit.side is side and unit.arrival_turn <= public_state.turn
    ]
    formations = [unit.id for unit in due_units if unit.is_formation][:capacity]
    if arriving_ids := (*formations, *(unit.id for unit in due_units if not unit.is_formation)):
        _place_at_base(recorder, arriving_ids)


def _place_at_base(recorder: DesertWarRecorder, unit_ids: UnitIds) -> None:
    side = recorder.public_state.active_side
    base = recorder.public_state.scenario.bases[side]
    recorder.record_event(e.Arrived(side, unit_ids, base))
    recorder.overrun_hex(side, base)
