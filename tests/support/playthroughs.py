"""Seeded random playthroughs of any game, for testing invariants at every step."""

from collections.abc import Iterator
from functools import cache
from random import Random
from typing import Any, NamedTuple, Protocol

from engine.core import features
from engine.core.features import HasTeams
from engine.core.game import Game, Seat, Transition
from engine.core.random_source import RandomSource, SeededRandomSource

MAX_ORDER_COUNT = 2000


class GameTestAdapter(Protocol):
    """What a game supplies to the contract tests. A module with these names satisfies it."""

    GAME: Game
    PACK: Any
    WHOLE_GAMES: int
    SET_POSITIONS: int
    """How many full games, and how many random positions, to play."""
    HAS_SECRETS: bool
    """Whether a seat has hidden state. If not, `resample_hidden_state` is not needed."""
    PLAYERS: int
    UNAWAITED: tuple[type, ...]
    """For team games only: `PLAYERS` is how many join, and these orders need not be awaited."""

    def create_random_position(self, rng: Random) -> Transition:
        """Return a dense position near the game's end, to cover what full games rarely reach."""

    def count_pieces(self, state: Any) -> Any:
        """Return a count of every piece, wherever it is, which no order may change."""

    def resample_hidden_state(self, state: Any, seat: Seat, rng: Random) -> Any:
        """Return `state` with the hidden state of `seat` resampled. Other views are unchanged."""

    def choose_plausible_order(self, view: Any, rng: Random) -> Any:
        """Return a plausible order that is often illegal."""

    def is_revealing_event(self, event: Any) -> bool:
        """Return whether the rules let `event` reveal hidden state or a die roll."""


class OrderRecord(NamedTuple):
    """One order, the state in which it was given, and the resulting transition."""

    state: Any
    seat: Seat
    order: Any
    transition: Transition
    random_source: RandomSource


class Playthrough(NamedTuple):
    initial_state: Any
    """The state to which `opening` was applied, or None for a random position."""
    opening: Transition
    records: list[OrderRecord]

    @property
    def final_state(self) -> Any:
        return self.records[-1].transition.state


@cache
def get_playthroughs(subject: GameTestAdapter) -> list[Playthrough]:
    """Return full games that cycle through every option combination, then random positions."""
    game, results = subject.GAME, []
    for seed in range(subject.WHOLE_GAMES + subject.SET_POSITIONS):
        rng, random_source = Random(seed), SeededRandomSource(str(seed).encode())
        if seed < subject.WHOLE_GAMES:
            options = frozenset(
                key for bit, key in enumerate(features.get_options(game)) if seed >> bit & 1
            )
            initial_state = game.create_initial_state(subject.PACK, options)
            opening = _join_teams(
                subject, game.start_game(initial_state, random_source), random_source
            )
        else:
            initial_state, opening = None, subject.create_random_position(rng)
        results.append(
            Playthrough(
                initial_state, opening, _play_to_end(game, opening.state, rng, random_source)
            )
        )
    return results


def iter_order_records(subject: GameTestAdapter) -> Iterator[OrderRecord]:
    for playthrough in get_playthroughs(subject):
        yield from playthrough.records


def _join_teams(
    subject: GameTestAdapter, opening: Transition, random_source: RandomSource
) -> Transition:
    """Seat the game's teams, if it has any. The organiser, in seat 0, does not play."""
    game, (events, state) = subject.GAME, opening
    for seat in range(1, subject.PLAYERS + 1) if isinstance(game, HasTeams) else ():
        side = game.sides[seat % len(game.sides)]
        new_events, state = game.execute_order(
            state, seat, game.teams.create_join_order(side), random_source
        )
        events = [*events, *new_events]
    return Transition(events, state)


def _play_to_end(
    game: Game, state: Any, rng: Random, random_source: RandomSource
) -> list[OrderRecord]:
    records: list[OrderRecord] = []
    while (decisions := game.get_pending_decisions(state)) and len(records) < MAX_ORDER_COUNT:
        seat = rng.choice(decisions).seat
        order = game.choose_random_order(game.get_view(state, seat), rng)
        transition = game.execute_order(state, seat, order, random_source)
        records.append(OrderRecord(state, seat, order, transition, random_source))
        state = transition.state
    return records
