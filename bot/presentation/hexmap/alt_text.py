"""The parts of a board's alt text that every hex game shares."""

from collections.abc import Callable, Collection, Iterator
from functools import lru_cache

from bot.presentation.hexmap.destination_picker import letter_hexes
from bot.presentation.hexmap.highlights import Highlights
from engine.core.text import join_words
from engine.hexgrid.coordinates import Hex, compute_distance, format_hex
from engine.hexgrid.terrain import Terrain

MAX_LISTED_HEXES = 6


def describe_highlights(
    highlights: Highlights,
    supply_hexes: Collection[Hex],
    terrain: Terrain,
    get_name: Callable[[Hex], str],
) -> Iterator[str]:
    """Yield a sentence for each of the highlighted sets of hexes."""
    if len(highlights.reachable) > MAX_LISTED_HEXES:
        place_names = [
            get_name(hex_id) for hex_id in highlights.reachable if hex_id in terrain.places
        ]
        places_text = f", among them {join_words(place_names)}" if place_names else ""
        yield f"In reach: {len(highlights.reachable)} hexes{places_text}."
    elif highlights.reachable:
        yield f"In reach: {join_words(map(get_name, highlights.reachable))}."
    if highlights.lettered:
        letters = letter_hexes(highlights.lettered).items()
        names = (f"{letter} {get_name(hex_id)}" for hex_id, letter in letters)
        yield f"Lettered: {', '.join(names)}."
    if highlights.sectors:
        yield f"Divided into {len(highlights.sectors)} numbered areas, from west to east."
    if highlights.targets:
        yield f"To attack: {join_words(map(get_name, highlights.targets), 'or')}."
    if supply_hexes:
        place_names = [get_name(hex_id) for hex_id in supply_hexes if hex_id in terrain.places]
        size_text = f"{len(supply_hexes)} hex{'es' * (len(supply_hexes) > 1)}"
        yield (
            f"In {str(highlights.supply_side).title()} supply: "
            f"{', '.join([size_text, *place_names])}."
        )


@lru_cache(maxsize=1024)
def format_bearing(terrain: Terrain, hex_id: Hex) -> str:
    """Return the name of the place at `hex_id`, or else its number and the nearest place."""
    nearest = min(terrain.places, key=lambda place_hex: compute_distance(hex_id, place_hex))
    name = terrain.get_hex_name(nearest)
    return name if nearest == hex_id else f"{format_hex(hex_id)} near {name}"
