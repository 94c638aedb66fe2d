"""A game's position, in the terms in which the shared renderer draws it."""

from collections.abc import Callable, Collection, Mapping, Sequence, Set
from typing import NamedTuple

from bot.presentation.hexmap.counters import StackSprites
from bot.presentation.hexmap.labels import PlaceLabel
from bot.presentation.hexmap.map_features import FeatureLayer
from bot.presentation.hexmap.route_arrows import RouteArrow
from bot.presentation.hexmap.symbols import CounterBadge
from bot.presentation.rendering.geometry import Point
from bot.presentation.rendering.hex_projection import Zoom
from engine.core.sides import Side
from engine.hexgrid.coordinates import Hex
from engine.hexgrid.terrain import Terrain


class Scene(NamedTuple):
    terrain: Terrain
    places: Mapping[Hex, PlaceLabel]
    bases: Mapping[Side, Hex]
    viewer_side: Side
    """The side whose front the close-up shows by default."""
    stack_hexes: Mapping[Side, Collection[Hex]]
    """The hexes that hold any counter."""
    formation_hexes: Mapping[Side, Set[Hex]]
    """The hexes that hold a combat unit."""
    layout_stack: Callable[[Hex, Point, Zoom, CounterBadge | None], StackSprites]
    """Takes a stack's hex, its centre, the zoom and the badge of its highlight."""
    selected_hexes: Sequence[Hex]
    supply_hexes: Collection[Hex]
    moves: Sequence[tuple[Hex, Hex]]
    """The origin and the destination of each recent move."""
    arrows: Sequence[RouteArrow]
    shows_arrows: bool
    """Whether the close-up shows `arrows`. The theatre map always does."""
    battle_captions: dict[Hex, str]
    """The result of each recent battle, oldest first."""
    sea_destinations: Collection[Hex] = ()
    """The reachable hexes that are not framed, since they would force too wide a zoom."""
    features: FeatureLayer = frozendict()
    """What the game draws on the terrain."""

    def list_occupied_hexes(self) -> list[Hex]:
        return sorted({hex_id for hexes in self.stack_hexes.values() for hex_id in hexes})
