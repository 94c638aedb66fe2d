"""Initial states on the standard packs."""

from assets import ASSETS_DIRECTORY
from bot.services.catalogue import Catalogue, parse_pack
from engine.core.game import Game

STANDARD_PACK_SOURCE = (ASSETS_DIRECTORY / "packs" / "rommels-war.toml").read_text("utf-8")


def create_standard_state[Pack, State, View, Order, Event](
    game: Game[Pack, State, View, Order, Event],
) -> State:
    """Return the state before the first event, on the standard pack with no options."""
    return game.create_initial_state(
        parse_pack(game, Catalogue([game]).get_standard_pack(game.key).source), frozenset()
    )
