"""Views of the state and redacted events, for each audience."""

from collections.abc import Mapping, Sequence

from engine.core.errors import InvalidInputError
from engine.core.game import SOLITAIRE, Audience
from engine.core.record import Record
from engine.games.rommels_war import events as e
from engine.games.rommels_war.blocks import Block, Side
from engine.games.rommels_war.board import Board
from engine.games.rommels_war.state import Army, Battle, PublicState, Question, SideBid, State

EMPTY_ARMY = Army({})
_QUESTIONS_BY_VALUE = {question.value: question for question in Question}


class View(Record, frozen=True):
    """The public state, and the audience's private state. A spectator's army is empty."""

    public_state: PublicState
    seat: Audience
    own_side: Side | None
    army: Army
    offer: SideBid | None
    history: tuple[e.Event, ...] = ()
    """Every event so far, redacted for this audience. Empty until `attach_history` is called."""
    revealed_armies: Mapping[Side, Army] | None = None
    """Both armies when nothing is hidden: after the game, or in solitaire."""

    @property
    def board(self) -> Board:
        return self.public_state.scenario.board

    @property
    def side(self) -> Side:
        """The viewer's side, for rules that only a player can invoke."""
        assert self.own_side is not None
        return self.own_side

    @property
    def battle(self) -> Battle:
        """The battle being resolved, for rules that apply only during one."""
        assert self.public_state.battle is not None
        return self.public_state.battle

    @property
    def question(self) -> Question | None:
        """The viewer's open question, if any."""
        for seat, question in self.public_state.pending_decisions:
            if seat == self.seat:
                return _QUESTIONS_BY_VALUE[question]
        return None

    def require_own_blocks(self, ids: Sequence[str]) -> list[Block]:
        """Return the blocks with `ids`.

        An enemy id raises the same `InvalidInputError` as an unknown one.
        """
        if len(ids) > 1 and len(set(ids)) < len(ids):
            raise InvalidInputError("That names the same block twice. Name each block once.")
        try:
            return self.army.get_blocks(ids)
        except KeyError:
            raise InvalidInputError(
                "You have no such block on the board. Name only your own blocks."
            ) from None

    def require_location(self, location: str) -> None:
        if location not in self.public_state.scenario.board.locations:
            locations = self.board.format_names(self.board.locations, "and")
            raise InvalidInputError(f"There is no such location. The board has {locations}.")


def get_view(state: State, audience: Audience) -> View:
    public_state = state.public_state
    revealed_armies = state.armies if SOLITAIRE in public_state.scenario.options else None
    if audience is None:
        return View(public_state, None, None, EMPTY_ARMY, None, (), revealed_armies)
    if not public_state.sides:
        return View(public_state, audience, None, EMPTY_ARMY, state.offers.get(audience))
    side = public_state.sides[audience]
    return View(public_state, audience, side, state.armies[side], None, (), revealed_armies)


def attach_history(view: View, visible_events: Sequence[e.Event]) -> View:
    return view._replace(history=tuple(visible_events))


def get_full_view(state: State, audience: Audience) -> View:
    return get_view(state, audience)._replace(revealed_armies=state.armies)


_PUBLIC_EVENT_TYPES = {
    e.Asked,
    e.BidsOpened,
    e.SidesTaken,
    e.TurnBegan,
    e.CardSpent,
    e.Scouted,
    e.Withdrew,
    e.Rolled,
    e.Fought,
    e.FortHeld,
    e.BattleEnded,
    e.Ended,
}


def redact_event(event: e.Event, view: View) -> e.Event | None:
    """Return `event` unchanged for its owner, and only its public fields for anyone else."""
    if type(event) in _PUBLIC_EVENT_TYPES:
        return event
    if type(event) is e.BidSealed:
        return event if event.seat == view.seat else None
    is_march = type(event) is e.Moved or type(event) is e.Retreated
    owner = event.march.side if is_march else event.side  # type: ignore[union-attr]
    return event if owner is view.own_side else _extract_public_event(event, view.public_state)


def _extract_public_event(event: e.Event, public_state: PublicState) -> e.Event | None:
    match event:
        case e.CardDrawn():
            return event if public_state.scenario.shows_cards else None
        case e.Arrived():
            return e.Arrived(event.side, event.places, blocks=(), faces=())
        case e.Moved():
            return e.Moved(event.march, blocks=())
        case e.Attacked():
            return e.Attacked(event.side, event.at, event.reconnaissance, event.card, blocks=())
        case e.Revealed():
            return e.Revealed(event.side, event.attackers, event.defenders, blocks=(), fixed=())
        case e.Reduced():
            return e.Reduced(event.side, event.before, event.after, block="")
        case e.Eliminated():
            return e.Eliminated(event.side, event.at, event.cause, event.faces, blocks=())
        case e.Retreated():
            return e.Retreated(event.march, event.disorganized, event.into_battle, blocks=())
        case e.TurnEnded():
            return e.TurnEnded(event.side, event.unused_card, recovered=())
        case _:
            return None
