"""The morale cost of losses, and the end of the battle."""

from engine.core.game import DRAW, Outcome
from engine.games.solo_chq import events as e
from engine.games.solo_chq.event_recorder import SoloChqRecorder
from engine.games.solo_chq.value_types import Side

MORALE_VICTORY = "morale"


def lose_unit(recorder: SoloChqRecorder, side: Side) -> None:
    """Record a loss for `side`.

    The roll is keyed by loss index, so a retraction never rerolls it.
    """
    army = recorder.public_state.get_army(side)
    if army.lost_count < len(army.loss_costs):
        cost = army.loss_costs[army.lost_count]
    else:
        cost = 1 + recorder.random_source.draw_index(f"{side}-loss", army.lost_count, 3)
    recorder.record_event(e.UnitLost(side, cost, army.add_loss(cost).morale))


def retract_loss(recorder: SoloChqRecorder, side: Side) -> None:
    army = recorder.public_state.get_army(side).retract_loss()
    recorder.record_event(e.LossTakenBack(side, army.loss_costs[army.lost_count], army.morale))


def end_battle_if_broken(recorder: SoloChqRecorder) -> None:
    if broken_sides := recorder.public_state.zero_morale_sides:
        unbroken_sides = [side for side in Side if side not in broken_sides]
        outcome = (
            Outcome(unbroken_sides[0].seat, MORALE_VICTORY)
            if unbroken_sides
            else Outcome(None, DRAW)
        )
        recorder.record_event(e.Ended(outcome, broken_sides))
