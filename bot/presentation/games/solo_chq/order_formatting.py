"""Formats a German order as one sentence, followed by its reason and roll as subtext."""

from bot.presentation.games.solo_chq import formatting
from engine.core.text import format_count
from engine.games.solo_chq import events as e
from engine.games.solo_chq.state import PublicState
from engine.games.solo_chq.value_types import (
    SHAKEN_POINTS,
    ActivationPriority,
    GermanAction,
    Provocation,
    RangeBand,
)

MAX_ROSTER_LENGTH = 170
"""One chain can reveal all five groups, and its orders must fit one message."""

_ACTION_TEXT = {
    GermanAction.MOVE: "moves forward",
    GermanAction.DOUBLE_MOVE: "makes a double move forward",
    GermanAction.FIRE: "fires at your nearest unit",
    GermanAction.MOVE_AND_FIRE: "moves towards your nearest unit and fires at it",
    GermanAction.DOUBLE_MOVE_AND_FIRE: (
        "makes a double move towards your nearest unit and fires at it"
    ),
    GermanAction.RALLY: "rallies",
    GermanAction.DISENGAGE: "disengages until it is beyond medium range",
    GermanAction.CALL_FOR_FIRE: "calls for fire where it will hurt you most",
}
_PRIORITY_TEXT = {
    ActivationPriority.SHORT_RANGE: "short range",
    ActivationPriority.TWO_DISRUPTION: "2 disruption points",
    ActivationPriority.MEDIUM_RANGE: "medium range",
    ActivationPriority.BLIND: "still a blind",
    ActivationPriority.LONG_RANGE: "long range",
    ActivationPriority.OUT_OF_RANGE: "out of range",
}
_FIRE_REASON_TEXT: dict[e.OpportunityFireReason, str] = {
    "close": "where the Germans always take the shot",
    "activated": "and has been activated this turn",
    "not-activated": "and has not been activated this turn",
    "blind": "and a blind opens fire only at medium or short range",
    "out-of-range": "so it has no shot",
}


def format_order(
    public_state: PublicState, event: e.Ordered, reveal_event: e.Revealed | None
) -> list[str]:
    action_text = _ACTION_TEXT[event.action]
    if event.action in (GermanAction.MOVE, GermanAction.DOUBLE_MOVE):
        # A blind at long range is in range already, and must come closer before it may fire.
        stop_range = "at medium range" if event.band is RangeBand.LONG else "in range"
        action_text += f", stopping once it is {stop_range}"
    return [
        _format_sentence(public_state, event.blind, event.hidden, action_text, reveal_event),
        _format_order_reason(event),
    ]


def format_opportunity_fire(
    public_state: PublicState, event: e.Provoked, reveal_event: e.Revealed | None
) -> list[str]:
    trigger = "moved" if event.by is Provocation.MOVED else "fired on it"
    action_text = (
        f"takes opportunity fire at the unit that {trigger}" if event.fires else "holds its fire"
    )
    return [
        _format_sentence(
            public_state, event.blind, event.reason == "blind", action_text, reveal_event
        ),
        f"-# It is {formatting.RANGE_TEXT[event.band]}, {_FIRE_REASON_TEXT[event.reason]}.",
    ]


def format_reveal(event: e.Revealed) -> str:
    """Return the predicate of a sentence whose subject is the revealed blind."""
    if event.group is None:
        return "is a dummy. Take it off the table."
    roster = formatting.format_roster(event.group)
    if len(roster) > MAX_ROSTER_LENGTH:
        roster = f"its {format_count(len(event.group.units), 'unit')}, which `/intel` lists"
    return f"is {formatting.format_group_name(event.group)}. Put down {roster}."


def _format_sentence(
    public_state: PublicState,
    blind_number: int,
    hidden: bool,
    action_text: str,
    reveal_event: e.Revealed | None,
) -> str:
    blind_name = formatting.format_blind_name(
        public_state.get_blind(blind_number), hidden=hidden or reveal_event is not None
    )
    if reveal_event is None:
        return f"🔸 {blind_name} {action_text}."
    if reveal_event.group is None:
        return f"🔸 {blind_name} would open fire, but {format_reveal(reveal_event)}"
    return f"🔸 {blind_name} {format_reveal(reveal_event)} It {action_text}."


def _format_order_reason(event: e.Ordered) -> str:
    tie_text = f", {formatting.format_die_roll(event.tie)} among equals" if event.tie else ""
    reasons = [f"Priority {event.priority.value}: {_PRIORITY_TEXT[event.priority]}{tie_text}."]
    if event.no_call:
        reasons.append(f"No call for fire: rolled {event.no_call.die}.")
    return " ".join(["-#", *reasons, _format_action_roll(event)])


def _format_action_roll(event: e.Ordered) -> str:
    if event.disruption == SHAKEN_POINTS:
        if event.priority is not ActivationPriority.TWO_DISRUPTION:
            return f"Automatic with {SHAKEN_POINTS} disruption points."
        range_text = "at medium range or less" if event.band.is_close else "beyond medium range"
        return f"Automatic {range_text}."
    if event.roll is None:
        return "Fire is automatic."
    if event.action is GermanAction.CALL_FOR_FIRE:
        return f"Rolled {event.roll.die} for the call."
    disruption_text = ", with 1 disruption point" if event.disruption else ""
    return f"Rolled {event.roll.die} for its action{disruption_text}."
