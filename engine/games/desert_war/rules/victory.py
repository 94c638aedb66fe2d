"""Victory conditions and levels."""

from collections.abc import Collection

from engine.core.game import DRAW, Outcome, Seat, format_rules_option
from engine.games.desert_war.event_recorder import DesertWarRecorder
from engine.games.desert_war.events import Ended, EndReason
from engine.games.desert_war.rules import supply
from engine.games.desert_war.scenario import VictoryLevel, VictoryLine
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import SIDES, Side
from engine.hexgrid.coordinates import Hex, is_east_of


def build_outcome(public_state: PublicState, winner: Seat | None, level: str) -> Outcome:
    if winner is None:
        return Outcome(None, level)
    side = SIDES[winner]
    margin = len(public_state.list_formations(side)) - len(public_state.list_formations(side.enemy))
    return Outcome(winner, str(level), margin)


def requires_support(public_state: PublicState) -> bool:
    """Return whether a place needs a supplied Axis formation to count. In version 1 it does not."""
    return format_rules_option(1) not in public_state.scenario.options


def find_supplied_hexes(public_state: PublicState) -> set[Hex]:
    """Return the hexes of the Axis formations that are in supply."""
    unsupplied = supply.list_unsupplied(public_state, Side.AXIS)
    return {
        public_state.positions[unit.id]
        for unit in public_state.list_formations(Side.AXIS)
        if unit.id not in unsupplied
    }


def find_unsupported_places(
    public_state: PublicState, supplied_hexes: Collection[Hex] | None = None
) -> list[Hex]:
    """Return the Axis-held victory places that have no supplied formation in them or to the east.

    `supplied_hexes` replaces `find_supplied_hexes(table)`, to evaluate a hypothetical position.
    """
    held = [
        line.hex_id
        for line in public_state.scenario.victory_lines
        if public_state.control[line.hex_id] is Side.AXIS
    ]
    if not held or not requires_support(public_state):
        return []
    if supplied_hexes is None:
        supplied_hexes = find_supplied_hexes(public_state)
    return [
        place
        for place in held
        if not any(at == place or is_east_of(at, place) for at in supplied_hexes)
    ]


def find_front_line(
    public_state: PublicState, supplied_hexes: Collection[Hex] | None = None
) -> VictoryLine | None:
    """Return the furthest victory line that the Axis controls, if any."""
    unsupported = find_unsupported_places(public_state, supplied_hexes)
    held = (
        line
        for line in public_state.scenario.victory_lines
        if public_state.control[line.hex_id] is Side.AXIS
    )
    return next((line for line in held if line.hex_id not in unsupported), None)


def project_outcome(
    public_state: PublicState, supplied_hexes: Collection[Hex] | None = None
) -> Outcome:
    """Return the outcome if the last turn ended in `public_state`."""
    if line := find_front_line(public_state, supplied_hexes):
        return build_outcome(public_state, line.outcome.winner, line.outcome.level)
    return build_outcome(public_state, Side.ALLIED.seat, VictoryLevel.CLEAR)


def find_sudden_victory(public_state: PublicState) -> Ended | None:
    """Return the final event if a base is captured or an army is eliminated, or else None."""
    bases = public_state.scenario.bases
    losers_by_reason: dict[EndReason, list[Side]] = {
        "base": [side for side in SIDES if public_state.control[bases[side]] is not side],
        "army": [side for side in SIDES if not public_state.list_formations(side)],
    }
    for end_reason, losers in losers_by_reason.items():
        if len(losers) == len(SIDES):
            return Ended(Outcome(None, DRAW), end_reason)
        if losers:
            return Ended(
                build_outcome(public_state, losers[0].enemy.seat, VictoryLevel.DECISIVE), end_reason
            )
    return None


def record_sudden_victory(recorder: DesertWarRecorder) -> bool:
    """Record the final event if a sudden-victory condition holds, and return whether one does."""
    if event := find_sudden_victory(recorder.public_state):
        recorder.record_event(event)
    return event is not None
