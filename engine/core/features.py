"""The optional protocols of a game's rules. A game inherits from those that it implements.

The functions give shared code the default behaviour of a game that lacks a protocol.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, runtime_checkable

from engine.core.codec import Codec
from engine.core.errors import InvalidInputError
from engine.core.game import Advice, AnyGame, Audience, Seat
from engine.core.teams import Teams


class OptionGroup(NamedTuple):
    """Options that exclude each other. They are the choices of one command option."""

    name: str
    help_text: str


class MatchOption(NamedTuple):
    """An optional rule. Outside a group, it is a boolean option of the commands for a new match."""

    description: str
    """The line that an invitation shows when the option is enabled."""
    help_text: str
    """The help of the command option. The game's title is prepended."""
    is_bidding: bool = False
    """Whether the players bid for sides, instead of choosing them or drawing lots."""
    allows_solitaire: bool = False
    group: OptionGroup | None = None
    is_advanced: bool = False
    """Whether a tournament sets it on its edit panel only, which saves a command option."""

    @property
    def label(self) -> str:
        return self.description.partition(":")[0]


@runtime_checkable
class HasOptions(Protocol):
    options: Mapping[str, MatchOption]
    """By the key that is stored with a match."""


@runtime_checkable
class HasComputerOpponent[View, Order](Protocol):
    levels: Mapping[str, str]
    """Each level's key, weakest first, with its description."""

    def choose_orders(
        self, view: View, level: str, seed: str, effort: int | None = None
    ) -> list[Order]:
        """Return the computer's orders, up to the first that commits, for a `view` with history.

        `effort` is a count of simulations, so the same arguments always give the same orders.
        """


@runtime_checkable
class HasStaffPlan[View](Protocol):
    """A player may have the computer draft their moves.

    The game must also implement `HasComputerOpponent` and `HasDrafts`.
    """

    staff_level: str
    """The level whose orders, up to the first that commits, are the plan."""

    def can_plan_moves(self, view: View) -> bool:
        """Return whether the seat of `view` is awaited, and has a unit that can still move."""


@runtime_checkable
class HasHints(Protocol):
    """A player with no human opponent may ask for the computer's orders for their own decision.

    The game must also implement `HasComputerOpponent`, and its presenter `HasHintPanel`.
    """

    hint_level: str


@runtime_checkable
class HasAdjutant[View, Order, Event](Protocol):
    """Decisions can be answered for a player, under their standing orders."""

    standing_orders: Codec[Any]

    def get_adjutant_advice(
        self, view: View, standing_orders: tuple[Any, ...]
    ) -> Advice[Order, Event] | None:
        """Return the adjutant's answer under `standing_orders`, if the decision is one for it."""

    def is_adjutant_note(self, event: Event) -> bool:
        """Return whether `event` only explains an adjutant's order, and changes nothing."""


@runtime_checkable
class HasForcedOrders[View, Order](Protocol):
    def get_forced_order(self, view: View) -> Order | None:
        """Return an answer given in advance, or the only one that public facts allow."""


@runtime_checkable
class HasDrafts[Order](Protocol):
    """Orders that reveal nothing wait in a private draft, and can be undone."""

    def commits_draft(self, order: Order) -> bool:
        """Return whether `order` reveals something or hands over, and so ends a draft."""


@runtime_checkable
class HasExchanges[State](Protocol):
    def is_in_exchange(self, state: State) -> bool:
        """Return whether a turn is interrupted by a series of short decisions, as in a battle."""


@runtime_checkable
class HasHiddenState[State, View](Protocol):
    def get_full_view(self, state: State, audience: Audience) -> View:
        """Return a view with nothing hidden, for a match that is over."""


@runtime_checkable
class HasViewHistory[View, Event](Protocol):
    """Past events tell a player something that the current state does not."""

    def attach_history(self, view: View, visible_events: Sequence[Event]) -> View:
        """Return `view` with `visible_events`, which are all that its audience has seen."""


@runtime_checkable
class HasTurnLimit[Pack](Protocol):
    """A tournament requires this protocol, to compute the length of a round."""

    def count_turns(self, pack: Pack, options: frozenset[str]) -> int:
        """Return how many turns each player has in a game of full length."""


@runtime_checkable
class HasUnequalSides(Protocol):
    """The sides are not meant to have equal chances."""

    prefers_both_sides: bool
    """Whether the players at a tournament's table play both sides by default."""


@runtime_checkable
class HasTeams(Protocol):
    """Each side is a team of players, and an organiser runs the match."""

    teams: Teams


@runtime_checkable
class HasSoloPlayer(Protocol):
    """One player plays against the rules themselves, for which the other seat stands."""

    player_seat: Seat


_EMPTY_CODEC: Codec[Any] = Codec({})


def get_options(game: AnyGame) -> Mapping[str, MatchOption]:
    return game.options if isinstance(game, HasOptions) else {}


def require_compatible_options(game: AnyGame, keys: Collection[str]) -> None:
    """Raise `InvalidInputError` if `keys` has two options of one of the groups of `game`."""
    chosen: dict[OptionGroup, MatchOption] = {}
    for key, option in get_options(game).items():
        if key in keys and option.group and chosen.setdefault(option.group, option) is not option:
            raise InvalidInputError(
                f"“{chosen[option.group].label}” and “{option.label}” exclude each other. "
                "Choose one."
            )


def find_bidding_option(game: AnyGame) -> str | None:
    """Return the key of the option under which players bid for sides, if `game` has one."""
    return next((key for key, option in get_options(game).items() if option.is_bidding), None)


def prefers_both_sides(game: AnyGame) -> bool:
    return isinstance(game, HasUnequalSides) and game.prefers_both_sides


def get_levels(game: AnyGame) -> Mapping[str, str]:
    return game.levels if isinstance(game, HasComputerOpponent) else {}


def get_standing_order_codec(game: AnyGame) -> Codec[Any]:
    return game.standing_orders if isinstance(game, HasAdjutant) else _EMPTY_CODEC


def get_forced_order(game: AnyGame, view: Any) -> Any:
    """Return the forced order for `view`, or None if its seat has a choice."""
    return game.get_forced_order(view) if isinstance(game, HasForcedOrders) else None


def commits_draft(game: AnyGame, order: Any) -> bool:
    return not isinstance(game, HasDrafts) or game.commits_draft(order)


def is_in_exchange(game: AnyGame, state: Any) -> bool:
    return isinstance(game, HasExchanges) and game.is_in_exchange(state)


def get_full_view(game: AnyGame, state: Any, audience: Audience) -> Any:
    if isinstance(game, HasHiddenState):
        return game.get_full_view(state, audience)
    return game.get_view(state, audience)
