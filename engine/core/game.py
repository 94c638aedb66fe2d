"""The protocol that every game implements, and the few values that all games share."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple, Protocol

from engine.core.codec import Codec
from engine.core.random_source import RandomSource

Seat = int
"""A player's index in a match. It is not a side, since bidding comes before sides, nor a user."""

Audience = Seat | None
"""Who a view is for: a seat, or None for the public."""

PUBLIC: Audience = None

SOLITAIRE = "solitaire"
"""The option under which one player holds every seat."""

DRAW = "draw"
"""The victory level of a game that was played to its end with no winner."""

INACTIVITY = "inactivity"
"""The reason for terminating a game that nobody is playing."""


class Decision(NamedTuple):
    """A question that the game is waiting for a seat to answer."""

    seat: Seat
    question: str


class Outcome(NamedTuple):
    """How a game ended. `margin` is the winner's lead in surviving units."""

    winner: Seat | None
    level: str
    margin: int = 0


class Transition[State, Event](NamedTuple):
    """The events that an order caused, and the state after applying them."""

    events: Sequence[Event]
    state: State


class Advice[Order, Event](NamedTuple):
    """An order that the adjutant gives for a player, and the event that explains it."""

    order: Order
    note: Event


class Game[Pack, State, View, Order, Event](Hashable, Protocol):
    """The rules of one game, as pure functions over immutable values.

    The optional protocols are in `engine.core.features`.
    """

    key: str
    title: str
    rules_version: int
    """The version that new matches pin. Matches of every earlier version must still verify."""
    sides: tuple[str, ...]
    """The sides' keys, in the order that seats take them unless the game deals them itself."""
    victory_levels: tuple[str, ...]
    """In ascending order."""
    orders: Codec[Order]
    events: Codec[Event]

    def parse_pack(self, data: Mapping[str, object]) -> Pack:
        """Return the pack in the TOML `data`, or raise pydantic's `ValidationError`."""

    def create_initial_state(self, pack: Pack, options: frozenset[str]) -> State:
        """Return the state before a match's first event."""

    def start_game(self, state: State, random_source: RandomSource) -> Transition[State, Event]:
        """Return the events that precede the first decision."""

    def apply_event(self, state: State, event: Event) -> State:
        """Return `state` after `event`. It uses neither randomness nor the rules."""

    def get_pending_decisions(self, state: State) -> Sequence[Decision]:
        """Return the open decisions, at most one for each seat."""

    def execute_order(
        self, state: State, seat: Seat, order: Order, random_source: RandomSource
    ) -> Transition[State, Event]:
        """Execute `order`, or raise a `UserError` that depends only on the view of `seat`."""

    def terminate_game(
        self, state: State, winner: Seat | None, reason: str
    ) -> Transition[State, Event]:
        """End the game for a `reason` outside its rules, such as a resignation."""

    def get_view(self, state: State, audience: Audience) -> View:
        """Return the part of `state` that `audience` may know."""

    def redact_event(self, event: Event, view: View) -> Event | None:
        """Return the part of `event` visible to `view`'s audience, or None if it is hidden.

        `view` must come from a state to which `event` has been applied.
        """

    def choose_random_order(self, view: View, rng: Random) -> Order:
        """Return a legal order for an awaited seat. Every legal order is possible."""

    def get_side(self, state: State, seat: Seat) -> str | None:
        """Return the key of the side of `seat`, or None if it has none yet."""

    def get_outcome(self, state: State) -> Outcome | None:
        """Return how the game ended, or None if it is running."""


AnyGame = Game[Any, Any, Any, Any, Any]
"""A game as shared code sees it, which treats the game's own types as opaque."""


def format_rules_option(rules_version: int) -> str:
    """Return the internal option that selects an earlier `rules_version`. It is never stored."""
    return f"rules/{rules_version}"


def get_start_options(game: AnyGame, options: Iterable[str], rules_version: int) -> frozenset[str]:
    """Return the options for `game.start` of a match that pinned `rules_version`."""
    if rules_version == game.rules_version:
        return frozenset(options)
    return frozenset({*options, format_rules_option(rules_version)})
