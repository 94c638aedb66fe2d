"""The data that the picture and its alt text share, derived from one view."""

from enum import Enum, auto
from typing import NamedTuple

from engine.games.solo_chq.events import Ordered
from engine.games.solo_chq.state import BattlePhase, Blind, PublicState
from engine.games.solo_chq.value_types import CommandGroup, Side
from engine.games.solo_chq.views import View

SIDE_NAMES = {Side.AXIS: "Germans", Side.ALLIED: "Commonwealth"}


class MarkerActivity(Enum):
    WAITING = auto()
    ACTING = auto()
    ACTIVATED = auto()


class BoardMarker(NamedTuple):
    """A blind or group on the table. Only a full view identifies an unrevealed blind."""

    blind: Blind
    activity: MarkerActivity
    group: CommandGroup | None
    is_dummy: bool

    @property
    def points(self) -> tuple[int, ...]:
        """Each unit's disruption points, which are 0 in a group that was never revealed."""
        return self.blind.points or (0,) * len(self.group.units if self.group else ())


def list_markers(view: View) -> list[BoardMarker]:
    """Return a marker for each blind or group on the table.

    All that the latest chain activated are `ACTING`, since the player moves them together.
    """
    acting_numbers = {
        event.blind for event in view.latest_chain_events if isinstance(event, Ordered)
    }
    markers = []
    for blind in view.public_state.blinds_on_table:
        activity, group = MarkerActivity.WAITING, view.get_known_group(blind)
        if blind.activated and view.public_state.phase is BattlePhase.TURN:
            activity = (
                MarkerActivity.ACTING
                if blind.number in acting_numbers
                else MarkerActivity.ACTIVATED
            )
        markers.append(BoardMarker(blind, activity, group, bool(view.tokens) and group is None))
    return markers


def format_stage(public_state: PublicState) -> str:
    if public_state.phase is BattlePhase.SET_UP:
        return "Set-up"
    return f"Turn {public_state.turn}" if public_state.turn else "Deployed"


def format_status(public_state: PublicState) -> str:
    if public_state.phase is BattlePhase.SET_UP:
        return "Choose both forces"
    if public_state.broke_last_turn:
        return "Morale has broken"
    if public_state.phase is BattlePhase.ROLL:
        return f"Roll for turn {public_state.turn + 1}"
    if public_state.phase is BattlePhase.OVER:
        return _format_result(public_state)
    dice_count = public_state.command.dice_left if public_state.command else 0
    return f"{dice_count or 'No'} German {'die' if dice_count == 1 else 'dice'} left"


def _format_result(public_state: PublicState) -> str:
    if public_state.outcome and public_state.outcome.winner is not None:
        return (
            "German victory"
            if public_state.outcome.winner == Side.AXIS.seat
            else "Commonwealth victory"
        )
    return "A draw" if public_state.broken_sides else "Ended"
