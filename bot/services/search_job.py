"""The computer's search as a job. A worker process imports it, so it imports only the engine."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from engine.core.features import HasComputerOpponent
from engine.core.game import AnyGame


@dataclass(frozen=True)
class Search:
    """A job that returns the computer's orders, up to the first that commits."""

    game: AnyGame
    view: Any
    level: str
    seed: str | None = None
    """By default a random one, since a predictable opponent would reveal its hidden blocks."""

    def __call__(self) -> Sequence[Any]:
        assert isinstance(self.game, HasComputerOpponent)
        return self.game.choose_orders(self.view, self.level, self.seed or secrets.token_hex())
