"""The schema of a pack's map: zones, the routes between them, and decorative lines."""

from collections.abc import Callable, Iterable, Mapping
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Self

from pydantic import Field, StrictInt, StringConstraints, model_validator

from engine.core.text import quote_input, resolve_unique_name, to_slug
from engine.core.validation import Key, KeyNormaliser, StrictModel

ShortName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=24)]
Longitude = Annotated[float, Field(strict=True, ge=-180, le=180)]
Latitude = Annotated[float, Field(strict=True, ge=-85, le=85)]
Coordinates = tuple[Longitude, Latitude]
Polyline = Annotated[tuple[Coordinates, ...], Field(min_length=2, max_length=100)]


class ZoneKind(StrEnum):
    TOWN = "town"
    BOX = "box"
    FORTRESS = "fortress"
    """Tobruk, inside its perimeter."""
    ENTRY = "entry"
    """A source of Axis supply."""
    SUPPLY = "supply"
    """A source of Commonwealth supply."""


class RouteKind(StrEnum):
    ROAD = "road"
    TRACK = "track"


class Zone(StrictModel):
    name: ShortName
    kind: Annotated[ZoneKind, KeyNormaliser]
    lon: Longitude
    lat: Latitude
    aliases: Annotated[tuple[ShortName, ...], Field(max_length=8)] = ()
    starts: Annotated[tuple[Key, ...], Field(max_length=8)] = ()
    """The Axis nationalities that may start here. If there are any, the Axis holds it at first."""

    @property
    def key(self) -> str:
        return to_slug(self.name)


class Route(StrictModel):
    ends: tuple[Key, Key]
    kind: Annotated[RouteKind, KeyNormaliser]
    minefields: Annotated[StrictInt, Field(ge=0, le=3)] = 0
    via: Annotated[tuple[Coordinates, ...], Field(max_length=30)] = ()
    """Intermediate points, used only for rendering."""

    @property
    def key(self) -> str:
        return "/".join(sorted(self.ends))


class ZoneMap(StrictModel):
    zones: Annotated[tuple[Zone, ...], Field(min_length=3)]
    routes: Annotated[tuple[Route, ...], Field(min_length=2, max_length=80)]
    mine_belts: Annotated[tuple[Polyline, ...], Field(max_length=10)]
    perimeter: Polyline
    coast: Annotated[tuple[Coordinates, ...], Field(max_length=100)] = ()

    @model_validator(mode="after")
    def _validate_distinct_names(self) -> Self:
        zone_numbers_by_name: dict[str, int] = {}
        for zone_number, zone in enumerate(self.zones, 1):
            for name in (zone.name, *zone.aliases):
                if not to_slug(name):
                    raise ValueError(f"zones[{zone_number}]: each name needs a letter or a digit")
                if zone_numbers_by_name.setdefault(to_slug(name), zone_number) != zone_number:
                    raise ValueError(
                        f"zones[{zone_number}]: another zone is already called {quote_input(name)}"
                    )
        return self

    @model_validator(mode="after")
    def _validate_zone_kinds(self) -> Self:
        if len(self.list_zones_of_kind(ZoneKind.FORTRESS)) != 1:
            raise ValueError('zones: exactly one must have kind = "fortress"')
        for kind in (ZoneKind.ENTRY, ZoneKind.SUPPLY):
            if not self.list_zones_of_kind(kind):
                raise ValueError(f'zones: at least one must have kind = "{kind}"')
        for zone_number, zone in enumerate(self.zones, 1):
            if zone.kind is ZoneKind.ENTRY and not zone.starts:
                raise ValueError(
                    f"zones[{zone_number}].starts: name the nationalities that enter here"
                )
            if zone.starts and zone.kind not in (ZoneKind.ENTRY, ZoneKind.TOWN):
                raise ValueError(
                    f"zones[{zone_number}].starts: the Axis starts only in an entry or a town"
                )
        return self

    @model_validator(mode="after")
    def _validate_routes(self) -> Self:
        route_keys = set()
        for route_number, route in enumerate(self.routes, 1):
            if unknown_ends := [end for end in route.ends if end not in self.zones_by_key]:
                raise ValueError(
                    f"routes[{route_number}].ends: no zone has the name "
                    f"{quote_input(unknown_ends[0])}"
                )
            if route.ends[0] == route.ends[1] or route.key in route_keys:
                raise ValueError(
                    f"routes[{route_number}].ends: name two zones that no other route joins"
                )
            route_keys.add(route.key)
        reachable = self.compute_distances([self.fortress])
        if unreachable_names := [zone.name for zone in self.zones if zone.key not in reachable]:
            raise ValueError(
                f"routes: none leads from the fortress to {quote_input(unreachable_names[0])}"
            )
        return self

    @cached_property
    def zones_by_key(self) -> Mapping[str, Zone]:
        return {zone.key: zone for zone in self.zones}

    @cached_property
    def exits(self) -> Mapping[str, Mapping[str, Route]]:
        """For each zone, the route to each neighbour."""
        exits: dict[str, dict[str, Route]] = {key: {} for key in self.zones_by_key}
        for route in self.routes:
            first_end, second_end = route.ends
            exits[first_end][second_end] = exits[second_end][first_end] = route
        return exits

    @cached_property
    def fortress(self) -> str:
        return self.list_zones_of_kind(ZoneKind.FORTRESS)[0]

    @cached_property
    def depth(self) -> Mapping[str, int]:
        """Each zone's distance from the nearest Axis entry point, avoiding the fortress if
        possible.
        """
        entries = self.list_zones_of_kind(ZoneKind.ENTRY)
        return self.compute_distances(entries) | self.compute_distances(
            entries, lambda _, neighbour: neighbour != self.fortress
        )

    @cached_property
    def objective_distances(self) -> tuple[Mapping[str, int], ...]:
        """The distances to the fortress, and to each supply hex."""
        objectives = (self.fortress, *self.list_zones_of_kind(ZoneKind.SUPPLY))
        return tuple(self.compute_distances([objective]) for objective in objectives)

    def list_zones_of_kind(self, *kinds: ZoneKind) -> list[str]:
        return [key for key, zone in self.zones_by_key.items() if zone.kind in kinds]

    def get_zone_name(self, zone: str) -> str:
        return self.zones_by_key[zone].name

    def resolve_zone(self, query: str) -> str:
        """Return the key of the zone that `query` matches, or raise a `UserError`."""
        if query in self.zones_by_key:
            return query
        return resolve_unique_name(
            query, {zone.key: (zone.name, *zone.aliases) for zone in self.zones}, "zone"
        )

    def compute_distances(
        self, sources: Iterable[str], is_open: Callable[[Route, str], bool] = lambda *_: True
    ) -> dict[str, int]:
        """Return each reachable zone's distance from `sources`, by steps that satisfy `is_open`."""
        distances = dict.fromkeys(sources, 0)
        queue = list(distances)
        for zone in queue:
            for neighbour, route in self.exits[zone].items():
                if neighbour not in distances and is_open(route, neighbour):
                    distances[neighbour] = distances[zone] + 1
                    queue.append(neighbour)
        return distances
