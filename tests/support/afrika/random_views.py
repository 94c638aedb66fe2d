"""Positions from random games of Afrika, for tests and benchmarks of its presentation."""

from itertools import cycle

from engine.games.afrika.game import AFRIKA
from tests.support.afrika.positions import RACE, start_scenario


def play_random_game(rng, *options):
    """Yield the same driver after each order of a random game."""
    game = start_scenario(*options)
    while game.decision:
        game.dice.queue = rng.choices(range(1, 7), k=8)
        yield game.execute_orders(AFRIKA.choose_random_order(game.view, rng))


def generate_views(rng, sampling_rate=0.1):
    """Yield a sample of the awaited side's views, from each scenario in turn."""
    for options in cycle([(), (RACE,)]):
        for game in play_random_game(rng, *options):
            if game.decision and rng.random() < sampling_rate:
                yield game.view
