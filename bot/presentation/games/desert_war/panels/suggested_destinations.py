"""Selects the few destinations that the move panel offers as lettered buttons."""

from collections.abc import Iterable, Iterator
from itertools import islice

from bot.presentation.games.desert_war.formatting import format_labels
from bot.presentation.games.desert_war.panels.destinations import DestinationOptions
from bot.presentation.hexmap.destination_picker import Destination, Risk
from engine.games.desert_war.rules import movement
from engine.hexgrid.coordinates import Hex, compute_distance
from engine.hexgrid.terrain import GRID

MAX_SUGGESTION_COUNT = 6
MIN_TRAVEL_SPACING = 2
"""The least distance from another suggestion, for one that neither fights nor supplies."""
MAX_WITHDRAWAL_DISTANCE = 6
"""A longer withdrawal is rarely useful, and its letter would halve the map's scale."""
MAX_PREVIEW_COUNT = 12
"""Limits the attacks that are compared, since each traces both sides' supply."""

Suggestion = tuple[Hex, str]
"""A hex, and its button's title."""


def suggest_destinations(options: DestinationOptions) -> list[Destination]:
    """Return up to `MAX_SUGGESTION_COUNT` of `options.hexes`, the most useful first."""
    suggest = _suggest_for_formations if options.formation_ids else _suggest_for_support
    titles: dict[Hex, str] = {}
    for hex_id, title in suggest(options) if options.hexes else ():
        titles.setdefault(hex_id, title)
    for hex_id, title in _suggest_travel(options):
        is_distinct = all(compute_distance(hex_id, other) >= MIN_TRAVEL_SPACING for other in titles)
        if is_distinct and options.assess_risk(hex_id) is not Risk.FATAL:
            titles[hex_id] = title
    if not titles or len(options.hexes) <= MAX_SUGGESTION_COUNT:
        for hex_id in options.ranked_hexes:
            titles.setdefault(hex_id, options.terrain.get_hex_name(hex_id))
    return [
        Destination(hex_id, title, options.assess_risk(hex_id))
        for hex_id, title in islice(titles.items(), MAX_SUGGESTION_COUNT)
    ]


def list_sea_destinations(options: DestinationOptions) -> list[Hex]:
    """Return the hexes of `options` that the group can reach only by sea."""
    public_state, group = options.public_state, options.group
    ports = movement.compute_sea_destinations(public_state, group)
    if ports:
        ashore = public_state._replace(new_arrivals=())
        ports &= ~movement.compute_destinations(ashore, group)
    return [hex_id for hex_id in options.ranked_hexes if GRID.to_mask(hex_id) & ports]


def _suggest_for_formations(options: DestinationOptions) -> Iterator[Suggestion]:
    terrain, ranked = options.terrain, options.ranked_hexes
    captures = list(filter(options.describe_capture, ranked))
    if options.goal in captures:
        yield options.goal, f"Take {terrain.get_hex_name(options.goal)}"
    yield from _suggest_resupply(options)
    yield from _suggest_attack(options)
    for hex_id in captures[:1]:
        verb = "Take" if hex_id in options.public_state.control else "Overrun"
        yield hex_id, f"{verb} {terrain.get_hex_name(hex_id)}"


def _suggest_for_support(options: DestinationOptions) -> Iterator[Suggestion]:
    """Yield the destinations of headquarters and dumps, starting with the stack that left them."""
    public_state = options.public_state
    for move in reversed(public_state.turn_log.moves):
        formation_ids = [unit for unit in options.escort_ids.get(move.to, ()) if unit in move.units]
        if move.origin == options.origin and formation_ids:
            yield (
                _find_following_hex(options, move.to),
                f"Follow {format_labels(public_state, formation_ids)}",
            )
    yield from _suggest_resupply(options)
    yield from islice(_suggest_joins(options), 2)


def _find_following_hex(options: DestinationOptions, stack_hex: Hex) -> Hex:
    """Return `stack_hex` if it is reachable, or else the nearest hex that supplies the most."""
    return min(
        options.ranked_hexes,
        key=lambda hex_id: (
            hex_id != stack_hex,
            len(options.predict_unsupplied(hex_id)),
            compute_distance(hex_id, stack_hex),
        ),
    )


def _suggest_resupply(options: DestinationOptions) -> Iterator[Suggestion]:
    """Yield the best hex, if it supplies a formation that is unsupplied now."""
    best_hex = options.ranked_hexes[0]
    if supplied_ids := [
        unit
        for unit in options.predict_unsupplied(options.origin)
        if unit not in options.predict_unsupplied(best_hex)
    ]:
        is_own_supply = set(supplied_ids) <= set(options.group)
        labels = format_labels(options.public_state, supplied_ids)
        yield best_hex, "Back in supply" if is_own_supply else f"Supply {labels}"


def _suggest_attack(options: DestinationOptions) -> Iterator[Suggestion]:
    """Yield the safest hex next to the enemy, and among those the one with the best odds."""
    contacts = islice(filter(options.is_next_to_enemy, options.ranked_hexes), MAX_PREVIEW_COUNT)
    previews = {
        hex_id: preview for hex_id in contacts if (preview := options.preview_best_attack(hex_id))
    }
    if previews:
        best_hex, preview = min(
            previews.items(),
            key=lambda item: (options.assess_risk(item[0]), -item[1].attack / item[1].defence),
        )
        yield best_hex, f"Next to enemy, {preview.odds}"


def _suggest_joins(options: DestinationOptions) -> Iterator[Suggestion]:
    for hex_id in options.ranked_hexes:
        if unit_ids := options.escort_ids.get(hex_id):
            yield hex_id, f"Join {format_labels(options.public_state, unit_ids)}"


def _suggest_travel(options: DestinationOptions) -> Iterator[Suggestion]:
    """Yield a port, the safest advance, a town, the furthest road hex, a withdrawal, then more
    stacks and towns.
    """
    terrain, ports = options.terrain, list_sea_destinations(options)
    bases = options.public_state.scenario.bases
    own_base, enemy_base = bases[options.side], bases[options.side.enemy]
    overland = [hex_id for hex_id in options.ranked_hexes if hex_id not in ports]
    towns = [
        (hex_id, terrain.get_hex_name(hex_id)) for hex_id in overland if hex_id in terrain.places
    ]

    def measure_progress(hex_id: Hex) -> int:
        return compute_distance(options.origin, enemy_base) - compute_distance(hex_id, enemy_base)

    def title_first(hexes: Iterable[Hex], title: str) -> Iterator[Suggestion]:
        for hex_id in islice(hexes, 1):
            is_town = hex_id in terrain.places
            yield hex_id, f"{title} to {terrain.get_hex_name(hex_id)}" if is_town else title

    quiet = [hex_id for hex_id in overland if not options.is_next_to_enemy(hex_id)]
    ahead = [hex_id for hex_id in quiet if measure_progress(hex_id) > 0]
    road_ahead = [hex_id for hex_id in ahead if hex_id in terrain.roads]
    base_distance = compute_distance(options.origin, own_base)
    behind = sorted(
        (hex_id for hex_id in quiet if compute_distance(hex_id, own_base) < base_distance),
        key=lambda hex_id: (
            options.assess_risk(hex_id),
            hex_id not in terrain.roads,
            compute_distance(hex_id, options.origin) > MAX_WITHDRAWAL_DISTANCE,
            compute_distance(hex_id, own_base),
        ),
    )
    yield from ((port, f"Sail to {terrain.get_hex_name(port)}") for port in ports[:1])
    yield from title_first(ahead, "Forward")
    yield from towns[:1]
    yield from title_first(sorted(road_ahead, key=measure_progress, reverse=True), "Far by road")
    yield from title_first(behind, "Fall back")
    yield from islice(_suggest_joins(options), 1)
    yield from towns[1:]
