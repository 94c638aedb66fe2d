"""Positions from Solo CHQ battles with random reports."""

from collections.abc import Iterator
from random import Random

from engine.core.random_source import SeededRandomSource
from engine.games.solo_chq.game import SOLO_CHQ
from engine.games.solo_chq.state import State
from engine.games.solo_chq.value_types import PLAYER_SEAT
from tests.support.game_trials import create_standard_state


def play_random_battle(rng: Random) -> Iterator[State]:
    game, random_source = SOLO_CHQ, SeededRandomSource(rng.randbytes(16))
    yield (battle := game.start_game(create_standard_state(game), random_source).state)
    while game.get_pending_decisions(battle):
        order = game.choose_random_order(game.get_view(battle, PLAYER_SEAT), rng)
        yield (battle := game.execute_order(battle, PLAYER_SEAT, order, random_source).state)
