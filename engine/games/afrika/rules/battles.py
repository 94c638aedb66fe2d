"""The sequence of a battle: air, the roll, losses, retreats and the advance."""

from engine.core.sides import Side
from engine.games.afrika import events as e
from engine.games.afrika.combat_table import ROLLS
from engine.games.afrika.event_recorder import AfrikaRecorder
from engine.games.afrika.orders import Advance, CommitAir
from engine.games.afrika.reducer import get_battle
from engine.games.afrika.rules import retreats
from engine.games.afrika.rules.attacks import require_air
from engine.games.afrika.rules.movement import list_excess_units
from engine.games.afrika.rules.odds import compute_odds
from engine.games.afrika.rules.zones import get_occupied_hexes
from engine.games.afrika.state import PublicState


def compute_battle_odds(state: PublicState, air: int = 0) -> e.Odds:
    """Return the odds of the unrolled battle, if the side that chooses next commits `air`."""
    battle = get_battle(state)
    if battle.defender_air is None:
        attacker_air, defender_air = 0, air
    else:
        attacker_air, defender_air = battle.attacker_air or air, battle.defender_air
    declaration = battle.declaration
    return compute_odds(state, declaration.at, declaration.attackers, attacker_air, defender_air)


def continue_battle(recorder: AfrikaRecorder) -> e.Asked | None:
    """Return the battle's next decision, or else record its next automatic event."""
    state = recorder.state
    battle = get_battle(state)
    declaration, side = battle.declaration, battle.declaration.side
    if battle.defender_air is None:
        return _request_air(recorder, side.enemy, None)
    if battle.attacker_air is None:
        return _request_air(recorder, side, declaration.planned_air)
    if battle.roll is None:
        odds, dice = compute_battle_odds(state), recorder.roll_two_dice("battle", state.roll_count)
        result = state.scenario.combat_table[ROLLS.index(sum(dice))][odds.column]
        recorder.record_event(e.Fought(side, declaration.at, odds, dice, result))
        return None
    if battle.owed_losses:
        return e.Asked(battle.owed_losses[0].side, e.DecisionType.LOSE)
    if retreat := retreats.find_pending_retreat(state):
        return e.Asked(retreat.side, e.DecisionType.RETREAT)
    if retreats.list_advance_options(state):
        return e.Asked(side, e.DecisionType.ADVANCE)
    _end_battle(recorder)
    return None


def _request_air(recorder: AfrikaRecorder, side: Side, planned_air: int | None) -> e.Asked | None:
    if planned_air is None and recorder.state.air[side]:
        return e.Asked(side, e.DecisionType.AIR)
    recorder.record_event(e.AirCommitted(side, planned_air or 0))
    return None


def execute_air(recorder: AfrikaRecorder, order: CommitAir) -> None:
    pending = recorder.state.pending_decision
    assert pending is not None
    require_air(recorder.state, pending.side, order.air)
    recorder.record_event(e.AirCommitted(pending.side, order.air))


def execute_advance(recorder: AfrikaRecorder, order: Advance) -> None:
    retreats.execute_advance(recorder, order)
    _end_battle(recorder)


def _end_battle(recorder: AfrikaRecorder) -> None:
    state, declaration = recorder.state, get_battle(recorder.state).declaration
    # Other hexes may be overstacked until their side's movement ends.
    locations = state.group_by_location(declaration.attackers + declaration.defenders)
    for side in Side:
        for location, excess in list_excess_units(state, side).items():
            if location in locations:
                recorder.eliminate_units(excess, "stacking")
    remove_abandoned_boxes(recorder)
    recorder.record_event(e.BattleEnded())


def remove_abandoned_boxes(recorder: AfrikaRecorder) -> None:
    for location, side in recorder.state.boxes.items():
        if location not in get_occupied_hexes(recorder.state, side):
            recorder.record_event(e.BoxAbandoned(side, location))
