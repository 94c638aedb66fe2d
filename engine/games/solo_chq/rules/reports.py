"""The player's reports from the miniatures table. A new report overwrites an earlier one."""

from engine.core.errors import IllegalOrderError, InvalidInputError
from engine.core.text import format_count, join_words
from engine.games.solo_chq import events as e
from engine.games.solo_chq import orders as o
from engine.games.solo_chq.event_recorder import SoloChqRecorder
from engine.games.solo_chq.rules import morale
from engine.games.solo_chq.state import Blind, PublicState
from engine.games.solo_chq.value_types import BLIND_COUNT, LOST_POINTS, RangeBand, Side


def report_range(recorder: SoloChqRecorder, order: o.ReportRange) -> None:
    _require_blind_on_table(recorder.public_state, order.blind)
    recorder.record_event(e.RangeReported(order.blind, order.band))


def report_sector(recorder: SoloChqRecorder, order: o.ReportSector) -> None:
    _require_blind_on_table(recorder.public_state, order.blind)
    recorder.record_event(e.SectorReported(order.blind, order.sector))


def spot_blind(recorder: SoloChqRecorder, order: o.Spot) -> None:
    if not _require_blind(recorder.public_state, order.blind).hidden:
        hidden_numbers = [
            str(blind.number) for blind in recorder.public_state.blinds if blind.hidden
        ]
        hint = (
            f"You can still spot {join_words(hidden_numbers, 'or')}."
            if hidden_numbers
            else "So is every other."
        )
        raise IllegalOrderError(f"Blind {order.blind} is already revealed. {hint}")
    recorder.reveal_blind(order.blind, "spotted")


def report_disruption(recorder: SoloChqRecorder, order: o.Disrupt) -> None:
    blind = _require_blind(recorder.public_state, order.blind)
    if blind.hidden:
        raise IllegalOrderError(f"Blind {blind.number} is not revealed. Report it spotted first.")
    if blind.is_dummy:
        raise _build_removed_error(recorder.public_state, blind)
    if not 0 <= order.unit < len(blind.points):
        unit_count_text = format_count(len(blind.points), "unit")
        raise InvalidInputError(
            f"Group {blind.number} has {unit_count_text}. Choose one that is on its list."
        )
    if not 0 <= order.points <= LOST_POINTS:
        raise InvalidInputError(
            f"A unit has 0, 1 or 2 disruption points, or {LOST_POINTS} if it is lost."
        )
    previous_points = blind.points[order.unit]
    recorder.record_event(e.Disrupted(blind.number, order.unit, order.points, previous_points))
    if previous_points < order.points == LOST_POINTS:
        morale.lose_unit(recorder, Side.AXIS)
    elif order.points < previous_points == LOST_POINTS:
        morale.retract_loss(recorder, Side.AXIS)


def report_player_loss(recorder: SoloChqRecorder, order: o.LoseOwn) -> None:
    if recorder.public_state.own.lost_count == recorder.public_state.own.units:
        raise IllegalOrderError(
            "All your units are already lost. If you had more, correct your unit count."
        )
    morale.lose_unit(recorder, Side.ALLIED)


def retract_player_loss(recorder: SoloChqRecorder, order: o.RestoreOwn) -> None:
    if not recorder.public_state.own.lost_count:
        raise IllegalOrderError(
            "You have reported no Commonwealth loss, so there is none to take back."
        )
    morale.retract_loss(recorder, Side.ALLIED)


def resolve_opportunity_fire(recorder: SoloChqRecorder, order: o.Provoke) -> None:
    blind = _require_blind_on_table(recorder.public_state, order.blind)
    reason = _get_fire_reason(blind)
    fires = reason in ("close", "activated")
    recorder.record_event(e.Provoked(blind.number, order.by, blind.band, fires, reason))
    if reveals_on_provocation(blind):
        recorder.reveal_blind(blind.number, "fired")


def reveals_on_provocation(blind: Blind) -> bool:
    """Return whether `blind` is hidden and would take opportunity fire, which reveals it."""
    return blind.hidden and blind.band.is_close


def _get_fire_reason(blind: Blind) -> e.OpportunityFireReason:
    if blind.band.is_close:
        return "close"
    if blind.band is RangeBand.OUT:
        return "out-of-range"
    if blind.hidden:
        return "blind"
    return "activated" if blind.activated else "not-activated"


def _require_blind(public_state: PublicState, number: int) -> Blind:
    if not 1 <= number <= BLIND_COUNT:
        raise InvalidInputError(f"There is no such blind. They are numbered 1 to {BLIND_COUNT}.")
    return public_state.get_blind(number)


def _require_blind_on_table(public_state: PublicState, number: int) -> Blind:
    blind = _require_blind(public_state, number)
    if not blind.is_on_table:
        raise _build_removed_error(public_state, blind)
    return blind


def _build_removed_error(public_state: PublicState, blind: Blind) -> IllegalOrderError:
    reason = "was a dummy" if blind.is_dummy else "has lost all its units"
    remaining_numbers = join_words(str(other.number) for other in public_state.blinds_on_table)
    return IllegalOrderError(
        f"Blind {blind.number} {reason}. Still on the table: {remaining_numbers}."
    )
