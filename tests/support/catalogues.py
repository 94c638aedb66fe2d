"""Catalogues for tests. Validating the packs again would take a tenth of a typical test."""

from copy import copy
from functools import cache

from bot.presentation.games import catalogue_factory


def copy_catalogue(*pack_paths):
    """Return a new catalogue of the standard packs and those in `pack_paths`."""
    game_keys = tuple(game.key for game in catalogue_factory.GAMES)
    catalogue = copy(_load_catalogue(game_keys, pack_paths))
    catalogue._packs = {game_key: dict(packs) for game_key, packs in catalogue._packs.items()}
    return catalogue


@cache
def _load_catalogue(game_keys, pack_paths):
    """`game_keys` is only a cache key, because a test may register another game."""
    catalogue = catalogue_factory.create_catalogue()
    for path in pack_paths:
        catalogue.add_pack(path)
    return catalogue
