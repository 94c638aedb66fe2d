"""The order in which a hex game's panel offers the stacks that have not moved."""

from collections.abc import Collection, Iterable

from engine.hexgrid.coordinates import Hex, compute_distance


def sort_front_to_rear(hexes: Iterable[Hex], enemy_hexes: Collection[Hex]) -> list[Hex]:
    """Return `hexes` by their distance from the nearest of `enemy_hexes`, then by number."""

    def get_sort_key(hex_id: Hex) -> tuple[int, Hex]:
        return min((compute_distance(hex_id, enemy) for enemy in enemy_hexes), default=0), hex_id

    return sorted(hexes, key=get_sort_key)


def find_next_hex(
    unmoved_hexes: Collection[Hex], enemy_hexes: Collection[Hex], current: Hex, start: Hex
) -> Hex | None:
    """Return the first of `unmoved_hexes` behind `current`, or None if the walk is over.

    The order wraps from the rear to the front and ends at `start`, the walk's first hex, so every
    stack is visited once.
    """
    ordered = sort_front_to_rear({*unmoved_hexes, current, start}, enemy_hexes)
    following = ordered[(ordered.index(current) + 1) % len(ordered)]
    return None if following == start else following
