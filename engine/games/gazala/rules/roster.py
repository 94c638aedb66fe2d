"""Participants: enlisting, appointing officials, retiring, and the officials' settings."""

import re
from urllib.parse import quote

from engine.core.errors import IllegalOrderError, InvalidInputError
from engine.core.game import Seat
from engine.core.text import resolve_unique_name
from engine.games.gazala import events as e
from engine.games.gazala import orders as o
from engine.games.gazala.event_recorder import GazalaRecorder
from engine.games.gazala.forces import MAX_PLAYERS_PER_SIDE, MAX_POINTS_LIMIT, Side
from engine.games.gazala.rules import briefing, planning, victory
from engine.games.gazala.state import EndReason, Phase, PublicState, Verdict

MAX_LINK_LENGTH = 300
FORFEIT_REASON = "resignation"

_SIDE_NAMES = {Side.AXIS: ("Axis",), Side.ALLIED: ("Commonwealth", "Allied", "Allies")}
# Rejects a user name before the host, which could disguise the real host.
_LINK_PATTERN = re.compile(r"https://[a-z0-9-]+(\.[a-z0-9-]+)+(:\d+)?([/?#]\S*)?", re.I)


def enlist_player(recorder: GazalaRecorder, seat: Seat, order: o.Enlist) -> None:
    public_state = recorder.public_state
    side = Side(
        resolve_unique_name(
            order.side, {str(key): names for key, names in _SIDE_NAMES.items()}, "side"
        )
    )
    if public_state.get_side(seat) is side:
        raise IllegalOrderError(f"You already play for the {side.label}.")
    if public_state.get_side(seat) and public_state.get_participant(seat).companies:
        raise IllegalOrderError(
            "You have companies on the other side. Withdraw them first, to change sides."
        )
    previous_side = public_state.get_participant(seat).side
    if previous_side not in (None, side) and public_state.phase is not Phase.MUSTER:
        raise IllegalOrderError("Nobody changes sides after the start, even after leaving.")
    if len(public_state.list_players(side)) >= MAX_PLAYERS_PER_SIDE:
        raise IllegalOrderError(
            f"The {side.label} already has {MAX_PLAYERS_PER_SIDE} players, the most that a side "
            "takes. "
            "Choose the other side, or ask for a substitution."
        )
    recorder.record_event(e.Enlisted(seat, side))


def transfer_organiser_role(recorder: GazalaRecorder, seat: Seat, order: o.HandOver) -> None:
    _require_active_seat(recorder.public_state, order.successor)
    recorder.record_event(e.Succeeded(order.successor))


def _require_active_seat(public_state: PublicState, seat: Seat) -> None:
    if (
        not 0 <= seat <= len(public_state.participants)
        or public_state.get_participant(seat).retired
    ):
        raise IllegalOrderError("That person is not in the campaign any more. Choose someone else.")


def appoint_deputy(recorder: GazalaRecorder, seat: Seat, order: o.Appoint) -> None:
    public_state = recorder.public_state
    _require_active_seat(public_state, order.deputy)
    if order.deputy in public_state.officials:
        raise IllegalOrderError("That person is already an official. Choose someone else.")
    recorder.record_event(e.Appointed(order.deputy))


def is_indispensable(public_state: PublicState, seat: Seat) -> bool:
    """Return whether the side of `seat` would have no company to field without it."""
    side = public_state.get_side(seat)
    return (
        side is not None
        and public_state.phase is not Phase.MUSTER
        and public_state.list_commanders(side) == [seat]
    )


def retire_participant(recorder: GazalaRecorder, seat: Seat, order: o.Retire) -> None:
    if (
        seat >= len(recorder.public_state.participants)
        or recorder.public_state.participants[seat].retired
    ):
        return
    side, is_forfeit = (
        recorder.public_state.get_side(seat),
        is_indispensable(recorder.public_state, seat),
    )
    recorder.record_event(e.Retired(seat))
    public_state = recorder.public_state
    remaining_seats = [
        index
        for index, participant in enumerate(public_state.participants)
        if not participant.retired
    ]
    if not remaining_seats:
        victory.end_campaign(
            recorder, public_state.verdict or Verdict(None, "abandoned", EndReason.FORFEIT)
        )
        return
    if seat == public_state.organiser:
        recorder.record_event(e.Succeeded((public_state.officials or remaining_seats)[0]))
    if side is None or public_state.phase is Phase.MUSTER:
        return
    if is_forfeit:
        victory.end_campaign(
            recorder, public_state.verdict or Verdict(side.enemy, FORFEIT_REASON, EndReason.FORFEIT)
        )
    elif public_state.phase is Phase.ORDERS:
        planning.resolve_if_all_sent(recorder)
    else:
        briefing.reassign_battles(recorder, seat, side)


def set_points_limit(recorder: GazalaRecorder, seat: Seat, order: o.SetLimit) -> None:
    if not 1 <= order.points <= MAX_POINTS_LIMIT:
        raise InvalidInputError(f"Give a points limit from 1 to {MAX_POINTS_LIMIT:,}.")
    recorder.record_event(e.LimitSet(order.points))


def set_mission_link(recorder: GazalaRecorder, seat: Seat, order: o.Link) -> None:
    missions = {name: (name,) for name in recorder.public_state.pack.missions.names}
    mission, url = resolve_unique_name(order.mission, missions, "mission"), order.url.strip()
    # Brackets are escaped, since they could close the Markdown link that shows it.
    url = quote(url, safe=" %/:?#@!$&+,;=", errors="replace")
    if len(url) > MAX_LINK_LENGTH:
        raise InvalidInputError(
            f"That link is too long. Give one of {MAX_LINK_LENGTH} characters at most."
        )
    if url and not _LINK_PATTERN.fullmatch(url):
        raise InvalidInputError(
            "Give a web address that starts with https:// and has no spaces in it."
        )
    recorder.record_event(e.Linked(mission, url and "https" + url[len("https") :]))
