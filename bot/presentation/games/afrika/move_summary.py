"""Summarises a run of marches, deliveries and captures in a few lines."""

from collections import Counter
from collections.abc import Sequence

from bot.presentation.games.afrika.phrases import format_group, format_location
from bot.presentation.games.afrika.rendering.captions import SIDE_NAMES
from engine.core.sides import Side
from engine.core.text import format_count, join_words
from engine.games.afrika import events as e
from engine.games.afrika.state import PublicState
from engine.hexgrid.coordinates import Hex

MAX_LISTED_DESTINATIONS = 6


def is_summarised(event: e.Event) -> bool:
    is_march = isinstance(event, e.Moved) and event.move_type == "march"
    return is_march or isinstance(event, e.Trucked | e.Shipped | e.Took)


def summarise_moves(state: PublicState, events: Sequence[e.Event]) -> list[str]:
    """Return the lines for `events`, each of which `is_summarised`."""
    get_name = state.scenario.board.get_name
    destinations: dict[str, Hex] = {}
    truck_loads: Counter[tuple[Hex, Hex]] = Counter()
    captures: dict[Side, list[Hex]] = {}
    lines = []
    for event in events:
        match event:
            case e.Moved(_, units, path):
                destinations |= dict.fromkeys(units, path[-1])
            case e.Trucked(_, path, points):
                truck_loads[path[0], path[-1]] += points
            case e.Shipped(_, origin, to, points, units):
                # A march to the port is implied, and would otherwise read as the last move.
                destinations = {unit: at for unit, at in destinations.items() if unit not in units}
                cargo = filter(None, [format_group(state, units), f"{points} SP" if points else ""])
                lines.append(f"🚢 {join_words(cargo)}: {get_name(origin)} → {get_name(to)}")
            case e.Took(side, location):
                captures.setdefault(side, []).append(location)
    lines += (
        f"🚚 {points} SP: {get_name(origin)} → {format_location(state, to)}"
        for (origin, to), points in truck_loads.items()
    )
    lines += _format_marches(state, destinations)
    victory_places = {at for it in state.scenario.victory_conditions for at in it.places}
    for side, places in captures.items():
        names = (f"**{get_name(at)}**" if at in victory_places else get_name(at) for at in places)
        lines.append(f"🚩 {SIDE_NAMES[side]} take {join_words(names)}.")
    return lines


def _format_marches(state: PublicState, destinations: dict[str, Hex]) -> list[str]:
    """Return a line for each of the largest groups, by where its units ended."""
    groups: dict[Hex, list[str]] = {}
    for unit, location in destinations.items():
        groups.setdefault(location, []).append(unit)
    ranked = sorted(groups.items(), key=lambda item: -len(item[1]))
    # A line that stands for one group would be no shorter than that group's own.
    limit = MAX_LISTED_DESTINATIONS + (len(ranked) == MAX_LISTED_DESTINATIONS + 1)
    lines = [
        f"- {format_group(state, units)} → {format_location(state, location)}"
        for location, units in ranked[:limit]
    ]
    if unlisted_count := sum(len(units) for _, units in ranked[limit:]):
        lines.append(f"- {format_count(unlisted_count, 'other unit')} moved")
    return lines
