"""The model that validates a pack's `[map]`, and the terrain that is built from it."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from engine.core.stored_pack import load_unchecked
from engine.core.text import quote_input, to_slug
from engine.core.validation import StrictModel
from engine.hexgrid.coordinates import DIRECTIONS, Hex, Hexside, format_hex, list_neighbours
from engine.hexgrid.regions import HexGrid

MAX_COLUMNS, MAX_ROWS = 98, 30
GRID = HexGrid(MAX_COLUMNS, MAX_ROWS)
"""The grid on which every pack's map lies."""

SEA, DESERT, HILLS, DEPRESSION, SAND_SEA = "~", ".", "^", "#", ":"


def _parse_hex(value: object) -> object:
    if not isinstance(value, str):
        return value
    if not re.fullmatch(r"[0-9]{4}", value.strip()):
        raise ValueError(f"{quote_input(value)} is not a hex; write its column and row, like 0412")
    return int(value)


def _split_words(value: object) -> object:
    return value.split() if isinstance(value, str) else value


def _validate_contiguous(path: tuple[Hex, ...]) -> tuple[Hex, ...]:
    for first, second in pairwise(path):
        if second not in list_neighbours(first):
            raise ValueError(f"{format_hex(first)} is not next to {format_hex(second)}")
    return path


def _validate_rows(rows: tuple[str, ...]) -> tuple[str, ...]:
    for row, row_symbols in enumerate(rows, 1):
        if len(row_symbols) != len(rows[0]) or len(row_symbols) > MAX_COLUMNS:
            raise ValueError(f"row {row}: rows must be equally long, and at most {MAX_COLUMNS}")
        if set(row_symbols) - {SEA, DESERT, HILLS, DEPRESSION, SAND_SEA}:
            raise ValueError(f"row {row}: use only ~ . ^ # and :")
    return rows


def _validate_edge(text: str) -> str:
    hex_id, *directions = text.upper().split("-")
    _parse_hex(hex_id)
    if not directions or set(directions) - set(DIRECTIONS):
        raise ValueError("write a hex and its sides (N, NE, SE, S, SW, NW), like 0412-N-NE")
    return text.upper()


WordSplitter = BeforeValidator(_split_words)
HexNumber = Annotated[Hex, BeforeValidator(_parse_hex), Field(ge=101, le=9999)]
"""A hex in a pack: "0412"."""
FeatureName = Annotated[str, Field(min_length=1, max_length=24, pattern=r"^\w[\w .'-]*$")]
HexPath = Annotated[
    tuple[HexNumber, ...], WordSplitter, Field(min_length=2), AfterValidator(_validate_contiguous)
]
HexPair = Annotated[tuple[HexNumber, HexNumber], WordSplitter]
Edges = Annotated[tuple[Annotated[str, AfterValidator(_validate_edge)], ...], WordSplitter]
Degrees = Annotated[float, Field(ge=0.01, le=1)]


class PlaceConfig(StrictModel):
    name: FeatureName
    at: HexNumber
    aliases: tuple[FeatureName, ...] = ()
    fortress: bool = False
    major: bool = False
    """Whether the place is labelled on the theatre map."""


class MapConfig(StrictModel):
    """A pack's `[map]`. The standard pack explains each field."""

    origin: tuple[Annotated[float, Field(ge=-180, le=180)], Annotated[float, Field(ge=-90, le=90)]]
    degrees: tuple[Degrees, Degrees]
    rows: Annotated[
        tuple[str, ...], Field(min_length=1, max_length=MAX_ROWS), AfterValidator(_validate_rows)
    ]
    places: tuple[PlaceConfig, ...] = Field(min_length=1)
    roads: dict[FeatureName, HexPath] = Field(default_factory=dict)
    tracks: dict[FeatureName, HexPath] = Field(default_factory=dict)
    escarpments: dict[FeatureName, Edges] = Field(default_factory=dict)
    passes: dict[FeatureName, Annotated[HexPair, AfterValidator(_validate_contiguous)]] = Field(
        default_factory=dict
    )
    areas: dict[FeatureName, HexPair] = Field(default_factory=dict)
    """Ignored. Existing packs have it, so it stays valid."""

    @model_validator(mode="after")
    def _validate_consistency(self) -> Self:
        _validate_terrain(self.terrain)
        return self

    @property
    def terrain(self) -> Terrain:
        """The same object for equal configs. Store it: each access costs a fraction of a ms."""
        return _intern_terrain(_MapCacheKey(self))


class _MapCacheKey:
    """A hashable wrapper of a `MapConfig`."""

    def __init__(self, config: MapConfig) -> None:
        self.config, self._json = config, config.model_dump_json()

    def __hash__(self) -> int:
        return hash(self._json)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _MapCacheKey) and self._json == other._json


class Terrain:
    """An immutable map. It is compared by identity, which makes it a cheap cache key."""

    def __init__(self, config: MapConfig) -> None:
        self.config = config
        self.symbols = {
            column * 100 + row: symbol
            for row, row_symbols in enumerate(config.rows, 1)
            for column, symbol in enumerate(row_symbols, 1)
        }
        self.land = frozenset(
            hex_id for hex_id, symbol in self.symbols.items() if symbol in (DESERT, HILLS)
        )
        """The hexes that can be entered."""
        paths = (*config.roads.values(), *config.tracks.values())
        self.roads = frozenset(hex_id for path in paths for hex_id in path)
        """Road and track hexes alike."""
        self.escarpments = frozenset(_parse_hexsides(config.escarpments.values()))
        """Each as (the hex above, the hex below). Passes are among them."""
        self.passes = {
            hexside: name
            for name, ends in config.passes.items()
            for hexside in _get_both_orientations(ends)
        }
        self.places = {place.at: place for place in config.places}
        self.fortresses = frozenset(place.at for place in config.places if place.fortress)
        self.place_names = {
            format_hex(place_config.at): (place_config.name, *place_config.aliases)
            for place_config in config.places
        }
        """Each place's names by hex number, in the form that `resolve_name` takes."""
        self.land_region = GRID.to_region(self.land)

    def __reduce__(self) -> tuple[Callable[[str], Terrain], tuple[str]]:
        """Equal maps unpickle as one object, so that a worker's caches outlive each view."""
        return _deserialise_terrain, (_serialise_terrain(self),)

    def get_hex_name(self, hex_id: Hex) -> str:
        """Return the name of the place at `hex_id`, or else the hex number."""
        return self.places[hex_id].name if hex_id in self.places else format_hex(hex_id)

    def resolve_location(self, location: str, field: str) -> Hex:
        """Return the hex that a pack's `field` names, or raise `ValueError`."""
        if to_slug(location) not in self._hex_by_name:
            raise ValueError(
                f"{field}: {quote_input(location)} is not a place or a land hex like 0412"
            )
        return self._hex_by_name[to_slug(location)]

    @cached_property
    def _hex_by_name(self) -> dict[str, Hex]:
        spellings = self.place_names.items()
        place_hexes = {to_slug(name): int(hex_id) for hex_id, names in spellings for name in names}
        return place_hexes | {format_hex(hex_id): hex_id for hex_id in self.land}

    def list_land_neighbours(self, hex_id: Hex) -> list[Hex]:
        return [neighbour for neighbour in list_neighbours(hex_id) if neighbour in self.land]

    def has_escarpment_between(self, first: Hex, second: Hex) -> bool:
        """Return whether an escarpment separates two adjacent hexes, with or without a pass."""
        return (first, second) in self.escarpments or (second, first) in self.escarpments


@lru_cache(maxsize=8)
def _intern_terrain(key: _MapCacheKey) -> Terrain:
    return Terrain(key.config)


@lru_cache(maxsize=8)
def _serialise_terrain(terrain: Terrain) -> str:
    return terrain.config.model_dump_json()


@lru_cache(maxsize=8)
def _deserialise_terrain(text: str) -> Terrain:
    return load_unchecked(MapConfig, json.loads(text)).terrain


def _get_both_orientations(hexside: Hexside) -> tuple[Hexside, Hexside]:
    return hexside, (hexside[1], hexside[0])


def _parse_hexsides(escarpments: Iterable[tuple[str, ...]]) -> Iterable[Hexside]:
    for hex_id, *directions in (edge.split("-") for edges in escarpments for edge in edges):
        for direction in directions:
            yield int(hex_id), list_neighbours(int(hex_id))[DIRECTIONS.index(direction)]


def _validate_terrain(terrain: Terrain) -> None:
    config = terrain.config
    hexes_by_field: dict[str, Iterable[Hex]] = {
        **{f"places[{ordinal}].at": [place.at] for ordinal, place in enumerate(config.places, 1)},
        **{f"roads.{name}": path for name, path in config.roads.items()},
        **{f"tracks.{name}": path for name, path in config.tracks.items()},
        **{
            f"escarpments.{name}": [
                hex_id for hexside in _parse_hexsides([edges]) for hex_id in hexside
            ]
            for name, edges in config.escarpments.items()
        },
    }
    for field, field_hexes in hexes_by_field.items():
        if non_land := set(field_hexes) - terrain.land:
            raise ValueError(f"{field}: {format_hex(min(non_land))} is not land")
    for name, ends in config.passes.items():
        if not terrain.has_escarpment_between(*ends) or not terrain.roads.issuperset(ends):
            raise ValueError(f"passes.{name}: a pass joins two road hexes across an escarpment")
    values_by_error = {
        "places: two are at {}": [format_hex(place.at) for place in config.places],
        "places: two are called {}": [
            name for names in terrain.place_names.values() for name in set(map(to_slug, names))
        ],
    }
    for error_template, values in values_by_error.items():
        for value, count in Counter(values).most_common(1):
            if count > 1:
                raise ValueError(error_template.format(value))
