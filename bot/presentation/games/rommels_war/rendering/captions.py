"""The captions and visibility checks that the board image and its alt text share."""

from collections.abc import Mapping

from engine.core.game import Outcome
from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.rules import victory
from engine.games.rommels_war.state import Army, PublicState
from engine.games.rommels_war.views import View


def get_winning_side(public_state: PublicState, outcome: Outcome) -> Side | None:
    if outcome.winner is None or not public_state.sides:
        return None
    return public_state.sides[outcome.winner]


def format_outcome(public_state: PublicState, outcome: Outcome) -> tuple[str, str]:
    """Return a title that names the winner, and a subtitle that gives the victory level."""
    winner = get_winning_side(public_state, outcome)
    if winner is None:
        return "Game over", outcome.level
    subtitle = {"resignation": "by resignation", "time": "on time"}.get(
        outcome.level, outcome.level
    )
    return f"{winner.adjective} victory", subtitle


def format_activity(public_state: PublicState) -> str:
    return (
        f"{public_state.mover.adjective} attack"
        if public_state.battle
        else f"{public_state.mover.noun} to move"
    )


def format_port_status(public_state: PublicState) -> str:
    holder = victory.get_port_holder(public_state)
    if holder is None:
        return "empty"
    return (
        f"{holder.noun}, surrounded" if victory.is_surrounded(public_state, holder) else holder.noun
    )


def get_visible_armies(view: View) -> Mapping[Side, Army]:
    """Return the armies whose faces the viewer may see."""
    return view.revealed_armies or ({view.own_side: view.army} if view.own_side else {})


def get_visible_card(view: View) -> int | None:
    """Return the mover's initiative card, or None if the viewer may not know it."""
    army = get_visible_armies(view).get(view.public_state.mover)
    return army.card if army and view.public_state.card is None else view.public_state.card
