"""The two sides of the hex games, whose seats are fixed."""

from enum import StrEnum

from engine.core.game import Seat


class Side(StrEnum):
    AXIS = "axis"
    ALLIED = "allied"

    @property
    def enemy(self) -> Side:
        return Side.ALLIED if self is Side.AXIS else Side.AXIS

    @property
    def seat(self) -> Seat:
        return 0 if self is Side.AXIS else 1


SIDES = tuple(Side)
"""Indexed by seat."""
