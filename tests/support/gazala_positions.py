"""Positions from random Gazala campaigns."""

from collections.abc import Iterator
from random import Random

from engine.core.random_source import SeededRandomSource
from engine.games.gazala.forces import MAX_PLAYERS_PER_SIDE
from engine.games.gazala.game import GAZALA
from engine.games.gazala.orders import Enlist
from engine.games.gazala.views import View
from tests.support.game_trials import create_standard_state

POSITIONS_PER_CAMPAIGN = 6
PLAYER_NAMES = (
    *("Ann", "Bruno", "Chloé", "Dev", "Erik", "Fatima", "Gus", "Hannah", "Ivo", "Jo", "Kwame"),
    *("Lena", "Maximilian", "Noor", "Oskar", "Priya", "Quinn", "Rosa", "Sam", "Tomasz"),
)


def generate_positions(rng: Random) -> Iterator[View]:
    """Yield an unbounded sequence of views, each for a seat with a pending decision."""
    while True:
        views = list(play_random_campaign(rng, rng.randint(2, MAX_PLAYERS_PER_SIDE)))
        yield from rng.sample(views, POSITIONS_PER_CAMPAIGN)


def play_random_campaign(rng: Random, players_per_side: int) -> Iterator[View]:
    game, random_source = GAZALA, SeededRandomSource(rng.randbytes(16))
    names = tuple(rng.sample(PLAYER_NAMES, 2 * players_per_side))
    state = game.start_game(create_standard_state(game), random_source).state
    for seat in range(2 * players_per_side):
        state = game.execute_order(state, seat, Enlist(game.sides[seat % 2]), random_source).state
    while decisions := game.get_pending_decisions(state):
        seat = rng.choice(decisions).seat
        yield (view := game.get_view(state, seat)._replace(names=names))
        state = game.execute_order(
            state, seat, game.choose_random_order(view, rng), random_source
        ).state
    yield game.get_view(state, None)._replace(names=names)
