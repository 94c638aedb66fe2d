"""Bounds the parts of an uploaded map that each picture and name look-up iterates over."""

from collections.abc import Iterator

from engine.hexgrid.terrain import MapConfig

MAX_PLACE_COUNT = 100
MAX_ALIAS_COUNT = 8
MAX_ROUTE_HEX_COUNT = 800


def find_map_size_errors(config: MapConfig) -> Iterator[str]:
    if len(config.places) > MAX_PLACE_COUNT:
        yield f"map.places: it has {len(config.places)}, and the limit is {MAX_PLACE_COUNT}"
    for number, place in enumerate(config.places, 1):
        if len(place.aliases) > MAX_ALIAS_COUNT:
            yield f"map.places[{number}].aliases: the limit is {MAX_ALIAS_COUNT}"
    hex_count = sum(map(len, (*config.roads.values(), *config.tracks.values())))
    if hex_count > MAX_ROUTE_HEX_COUNT:
        yield (
            f"map.roads: with the tracks they list {hex_count} hexes, "
            f"and the limit is {MAX_ROUTE_HEX_COUNT}"
        )
