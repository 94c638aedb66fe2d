"""A side's undrawn blocks and cards, as far as the viewer can deduce them."""

from collections.abc import Iterable
from typing import NamedTuple

from engine.games.rommels_war import events as e
from engine.games.rommels_war.blocks import Face, Side
from engine.games.rommels_war.state import PublicState
from engine.games.rommels_war.views import View


class CardIntel(NamedTuple):
    unseen: tuple[int, ...]
    """The cards that the viewer has not seen drawn, lowest first."""
    in_deck: int
    """How many of them are still to be drawn."""


def count_started_turns(public_state: PublicState, side: Side) -> int:
    return max(0, public_state.turn - (side is Side.ALLIED and public_state.mover is Side.AXIS))


def build_card_intel(view: View, side: Side) -> CardIntel:
    public_state = view.public_state
    turn, cards_by_turn = 0, {}
    for event in view.history:
        if type(event) is e.TurnBegan:
            turn = event.turn
        elif (type(event) is e.CardDrawn or type(event) is e.CardSpent) and event.side is side:
            cards_by_turn[turn] = event.value
        elif type(event) is e.TurnEnded and event.side is side and event.unused_card is not None:
            cards_by_turn[turn] = event.unused_card
    current_card = view.army.card if side is view.own_side else public_state.card
    if side is public_state.mover and current_card is not None:
        cards_by_turn[public_state.turn] = current_card
    deck = public_state.scenario.decks[side]
    return CardIntel(
        unseen=tuple(subtract_items(sorted(deck), cards_by_turn.values())),
        in_deck=max(0, len(deck) - count_started_turns(public_state, side)),
    )


def list_scheduled_arrivals(public_state: PublicState, side: Side) -> list[tuple[Face, int]]:
    """Return the blocks that have yet to arrive on their fixed turns."""
    deployed = public_state.turn > 0 or bool(public_state.stacks[side])
    started_count = count_started_turns(public_state, side) if deployed else -1
    return [
        (face, turn)
        for face, turn in public_state.scenario.forces[side]
        if turn is not None
        if turn > started_count
    ]


def list_unaccounted_faces(
    public_state: PublicState, side: Side, known: Iterable[Face]
) -> list[Face]:
    """Return the faces of `side` that are not lost, scheduled or in `known`."""
    force = [face for face, _ in public_state.scenario.forces[side]]
    first_steps = {Face(f.kind, f.reduced, depleted=True): f for f in force if f.reduced}
    removed = [
        *known,
        *public_state.losses[side],
        *(face for face, _ in list_scheduled_arrivals(public_state, side)),
    ]
    return subtract_items(force, (first_steps.get(face, face) for face in removed))


def subtract_items[T](items: Iterable[T], removed: Iterable[T]) -> list[T]:
    """Return the multiset difference of `items` and `removed`."""
    remaining = list(items)
    for item in removed:
        if item in remaining:
            remaining.remove(item)
    return remaining
