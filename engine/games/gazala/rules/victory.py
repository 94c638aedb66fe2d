"""Victory conditions (rule A.3), and closing the campaign."""

from engine.core.game import DRAW, Outcome, Seat
from engine.games.gazala import events as e
from engine.games.gazala import orders as o
from engine.games.gazala.event_recorder import GazalaRecorder
from engine.games.gazala.forces import Side
from engine.games.gazala.rules import supply
from engine.games.gazala.state import EndReason, PublicState, Verdict, VictoryLevel
from engine.games.gazala.zones import ZoneKind


def is_tobruk_cut_off(public_state: PublicState) -> bool:
    """Return whether supplied Axis zones block every path from Tobruk to the supply hexes."""
    blocking_zones = supply.find_connected_zones(public_state, Side.AXIS)
    sources = [
        zone
        for zone in public_state.map.list_zones_of_kind(ZoneKind.SUPPLY)
        if zone not in blocking_zones
    ]
    return public_state.map.fortress not in public_state.map.compute_distances(
        sources, lambda _, zone_key: zone_key not in blocking_zones
    )


def list_lost_line_zones(public_state: PublicState) -> list[str]:
    """Return the zones that the Axis holds, of Tobruk and the boxes."""
    line_zones = public_state.map.list_zones_of_kind(ZoneKind.FORTRESS, ZoneKind.BOX)
    return [zone for zone in line_zones if public_state.position.held[zone] is Side.AXIS]


def list_cut_off_zones(public_state: PublicState) -> list[str]:
    """Return the Commonwealth's zones that have no supply line to a supply hex."""
    connected_zones = supply.find_connected_zones(public_state, Side.ALLIED)
    return [
        zone
        for zone, side in public_state.position.held.items()
        if side is Side.ALLIED and zone not in connected_zones
    ]


def is_line_held(public_state: PublicState) -> bool:
    """Return whether the Commonwealth holds Tobruk and every box, and has no zone cut off."""
    return not (list_lost_line_zones(public_state) or list_cut_off_zones(public_state))


def compute_verdict(public_state: PublicState) -> Verdict | None:
    """Return the verdict if the campaign ends with this turn, or else None."""
    is_last_turn = public_state.turn >= public_state.pack.turn_count
    return (
        compute_standing(public_state) if is_last_turn or is_tobruk_cut_off(public_state) else None
    )


def compute_standing(public_state: PublicState) -> Verdict:
    """Return the verdict that `public_state` would get if this were the last turn."""
    if is_tobruk_cut_off(public_state):
        return Verdict(Side.AXIS, VictoryLevel.STRATEGIC.value, EndReason.TOBRUK_CUT_OFF)
    if is_line_held(public_state):
        return Verdict(Side.ALLIED, VictoryLevel.STRATEGIC.value, EndReason.LINE_HELD)
    if public_state.compute_vp(Side.AXIS) == public_state.compute_vp(Side.ALLIED):
        return Verdict(None, DRAW, EndReason.POINTS)
    return Verdict(
        max(Side, key=public_state.compute_vp), VictoryLevel.TACTICAL.value, EndReason.POINTS
    )


def close_campaign(recorder: GazalaRecorder, seat: Seat, order: o.Close) -> None:
    public_state, side = recorder.public_state, recorder.public_state.get_side(seat)
    assert public_state.verdict is not None
    if side is not None and seat not in public_state.officials:
        recorder.record_event(e.Accepted(side))
    if seat in public_state.officials or len(recorder.public_state.accepted_sides) == len(Side):
        end_campaign(recorder, public_state.verdict)


def end_campaign(recorder: GazalaRecorder, verdict: Verdict) -> None:
    recorder.record_event(create_ended_event(recorder.public_state, verdict))


def create_ended_event(public_state: PublicState, verdict: Verdict) -> e.Ended:
    winner = None
    if verdict.side is not None:
        all_side_seats = [
            seat
            for seat, participant in enumerate(public_state.participants)
            if participant.side is verdict.side
        ]
        winner = (public_state.list_players(verdict.side) or all_side_seats)[0]
    return e.Ended(verdict, Outcome(winner, verdict.level))
