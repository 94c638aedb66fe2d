"""Positions from random games of The Desert War."""

from collections.abc import Iterator
from random import Random

from engine.core.random_source import SeededRandomSource
from engine.games.desert_war.game import DESERT_WAR
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.views import View
from tests.support.game_trials import create_standard_state

POSITIONS_PER_GAME = 6


def generate_positions(rng: Random) -> Iterator[View]:
    """Yield an unbounded sequence of views, each for the seat that is to act."""
    initial_state = create_standard_state(DESERT_WAR)
    while True:
        yield from rng.sample(list(_play_random_game(initial_state, rng)), POSITIONS_PER_GAME)


def _play_random_game(initial_state: PublicState, rng: Random) -> Iterator[View]:
    game, random_source = DESERT_WAR, SeededRandomSource(rng.randbytes(16))
    state = game.start_game(initial_state, random_source).state
    while decisions := game.get_pending_decisions(state):
        yield (view := game.get_view(state, decisions[0].seat))
        state = game.execute_order(
            state, decisions[0].seat, game.choose_random_order(view, rng), random_source
        ).state
