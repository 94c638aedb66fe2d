"""A German pulse: choosing a chain, adding wild dice or staff orders, and buying staff orders."""

from engine.games.solo_chq import events as e
from engine.games.solo_chq.event_recorder import SoloChqRecorder
from engine.games.solo_chq.rules import activation
from engine.games.solo_chq.value_types import WILD_FACE, DiceChain

MAX_STAFF_PURCHASE = 3


def play_pulse(recorder: SoloChqRecorder) -> None:
    """Play one chain, and then all the others if no blind or group is left to activate."""
    _play_chain(recorder)
    while recorder.command.dice_left and not recorder.public_state.unactivated_blinds:
        _play_chain(recorder)


def _play_chain(recorder: SoloChqRecorder) -> None:
    chain, roll = recorder.choose_option(
        "chain", recorder.command.chains or [DiceChain(WILD_FACE, recorder.command.wild_count)]
    )
    recorder.record_event(e.ChainDrawn(chain, roll))
    dice_count = chain.length
    if spent_count := _buy_staff_orders(recorder, dice_count):
        dice_count -= spent_count
    else:
        dice_count += _add_wild_die(recorder, dice_count)
        dice_count += _add_staff_order(recorder, dice_count)
    activation.spend_dice(recorder, dice_count)


def _buy_staff_orders(recorder: SoloChqRecorder, dice_count: int) -> int:
    """Return how many of the `dice_count` dice are spent on staff orders."""
    public_state = recorder.public_state
    order_count = min(
        dice_count - 1, MAX_STAFF_PURCHASE, public_state.germans.dice_count - public_state.staff
    )
    if order_count <= 0:
        return 0
    roll = recorder.roll_die("buy") if public_state.unactivated_blinds else None
    if roll and roll.die > public_state.pack.odds.buy_staff_orders:
        recorder.record_event(e.StaffBought(roll, 0, 0))
        return 0
    recorder.record_event(e.StaffBought(roll, order_count, order_count + 1))
    return order_count + 1


def _add_wild_die(recorder: SoloChqRecorder, dice_count: int) -> bool:
    if (
        not recorder.command.wild_count
        or len(recorder.public_state.unactivated_blinds) <= dice_count
    ):
        return False
    roll = recorder.roll_die("wild")
    used = roll.die <= recorder.public_state.pack.odds.use_wild_die
    recorder.record_event(e.WildWeighed(roll, used))
    return used


def _add_staff_order(recorder: SoloChqRecorder, dice_count: int) -> bool:
    """Return whether a staff order is added to the chain.

    Staff orders persist between turns, so one is spent only if this turn's dice cannot activate
    every blind and group.
    """
    if (
        not recorder.public_state.staff
        or len(recorder.public_state.unactivated_blinds) <= dice_count + recorder.command.dice_left
    ):
        return False
    roll = recorder.roll_die("staff")
    used = roll.die <= recorder.public_state.pack.odds.use_staff_order
    recorder.record_event(e.StaffWeighed(roll, used))
    return used
