"""Allocates a chain's dice: to a random sector, and within it by the six priorities."""

from engine.games.solo_chq import events as e
from engine.games.solo_chq.event_recorder import SoloChqRecorder
from engine.games.solo_chq.rules import actions
from engine.games.solo_chq.state import Blind
from engine.games.solo_chq.value_types import SHAKEN_POINTS, ActivationPriority, RangeBand, Sector


def get_priority(blind: Blind) -> ActivationPriority:
    if blind.band is RangeBand.SHORT:
        return ActivationPriority.SHORT_RANGE
    if blind.disruption == SHAKEN_POINTS:
        return ActivationPriority.TWO_DISRUPTION
    if blind.band is RangeBand.MEDIUM:
        return ActivationPriority.MEDIUM_RANGE
    if blind.hidden:
        return ActivationPriority.BLIND
    return (
        ActivationPriority.LONG_RANGE
        if blind.band is RangeBand.LONG
        else ActivationPriority.OUT_OF_RANGE
    )


def spend_dice(recorder: SoloChqRecorder, dice_count: int) -> None:
    """Activate one blind or group for each die, changing sector only when it has none left."""
    sector: Sector | None = None
    for remaining_dice in range(dice_count, 0, -1):
        unactivated = recorder.public_state.unactivated_blinds
        if not unactivated:
            recorder.record_event(e.DiceLapsed(remaining_dice))
            return
        eligible_sectors = tuple(
            candidate
            for candidate in Sector
            if any(blind.sector is candidate for blind in unactivated)
        )
        if sector not in eligible_sectors:
            chosen_sector, roll = recorder.choose_option("sector", eligible_sectors)
            recorder.record_event(
                e.SectorChosen(chosen_sector, eligible_sectors, roll, spilled=sector is not None)
            )
            sector = chosen_sector
        _activate_next(recorder, [blind for blind in unactivated if blind.sector is sector])


def _activate_next(recorder: SoloChqRecorder, unactivated: list[Blind]) -> None:
    top_priority = min(map(get_priority, unactivated))
    blind, tie_roll = recorder.choose_option(
        "tie", [blind for blind in unactivated if get_priority(blind) is top_priority]
    )
    action, roll, failed_call_roll = actions.choose_action(recorder, blind)
    recorder.record_event(
        e.Ordered(
            blind=blind.number,
            priority=top_priority,
            tie=tie_roll,
            hidden=blind.hidden,
            band=blind.band,
            disruption=blind.disruption,
            action=action,
            roll=roll,
            no_call=failed_call_roll,
        )
    )
    if blind.hidden and action.includes_fire:
        recorder.reveal_blind(blind.number, "fired")
