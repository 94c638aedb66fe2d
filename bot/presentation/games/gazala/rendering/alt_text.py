"""The map's alt text. The most important facts come first, since long text is truncated."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from bot.presentation.games.gazala.rendering import board_status
from bot.presentation.games.gazala.rendering.board_status import ForceStatus
from bot.presentation.games.gazala.rendering.highlights import Highlights
from bot.presentation.games.gazala.rendering.player_labels import build_player_labels
from bot.presentation.rendering.name_fitting import split_namesake_suffix
from bot.presentation.rendering.picture import select_alt_text
from engine.core.bidi import isolate_text
from engine.core.game import Seat
from engine.games.gazala.forces import Fortification, MarchPlan, Side
from engine.games.gazala.state import PublicState
from engine.games.gazala.views import View

MAX_PLAYER_NAME_LENGTH = 32


def build_alt_text(view: View, highlights: Highlights, forces: Sequence[ForceStatus]) -> str:
    return select_alt_text(
        " ".join(_iter_sentences(view, highlights, forces, is_detailed))
        for is_detailed in (True, False)
    )


def _iter_sentences(
    view: View, highlights: Highlights, forces: Sequence[ForceStatus], is_detailed: bool
) -> Iterator[str]:
    public_state, get_zone_name = view.public_state, view.public_state.map.get_zone_name
    player_names = build_player_labels(view)
    if is_detailed:
        player_names = {seat: _format_name(view.get_player_name(seat)) for seat in player_names}
    turn = (
        f"turn {public_state.turn} of {public_state.pack.turn_count}, " if public_state.turn else ""
    )
    yield (
        f"Gazala map, {turn}{board_status.format_turn_dates(public_state)}. "
        f"{board_status.format_status(public_state)}."
    )
    yield from _format_list_sentence(
        "VP", (f"{side.label} {public_state.compute_vp(side)}" for side in Side)
    )
    yield from _format_list_sentence(
        "Chosen", [get_zone_name(highlights.selected)] if highlights.selected else []
    )
    yield from _format_list_sentence("In reach", map(get_zone_name, highlights.reachable))
    yield from _format_list_sentence(
        "Battles",
        (get_zone_name(battle.zone) for battle in board_status.list_current_battles(public_state)),
    )
    yield from _format_list_sentence("Orders", _describe_orders(view, player_names))
    for side in Side:
        force_descriptions = (
            _describe_force(public_state, force, player_names[force.seat], is_detailed)
            for force in forces
            if force.side is side
        )
        yield from _format_list_sentence(f"{side.label} forces", force_descriptions)
    zones, unsupplied_zones = (
        public_state.map.zones_by_key,
        board_status.find_unsupplied_zones(public_state),
    )
    axis_zone_names = ", ".join(
        get_zone_name(zone) for zone in zones if public_state.position.held[zone] is Side.AXIS
    )
    yield f"The Axis holds {axis_zone_names}; the Commonwealth holds the rest."
    yield from _format_list_sentence(
        "Out of supply", (get_zone_name(zone) for zone in zones if zone in unsupplied_zones)
    )
    breached = (
        route for route in public_state.map.routes if route.key in public_state.position.breached
    )
    yield from _format_list_sentence(
        "Mines breached",
        (" to ".join(map(get_zone_name, breached_route.ends)) for breached_route in breached),
    )
    if is_detailed and public_state.history:
        moves = [
            move for move in public_state.history[-1].movements if not move.blocked and not move.met
        ]
        credited = view.credit_movements(public_state.history[-1].turn)
        marches = (
            f"{_format_name(credited.get_player_name(move.seat))} "
            f"{_describe_plan(public_state, move.plan)}"
            for move in moves
            if move.seat in player_names
        )
        yield from _format_list_sentence("Last moves", marches)


def _format_name(name: str) -> str:
    stem, suffix = split_namesake_suffix(" ".join(name.split()))
    return isolate_text(stem[: MAX_PLAYER_NAME_LENGTH - len(suffix)] + suffix)


def _format_list_sentence(heading: str, items: Iterable[str]) -> Iterator[str]:
    if text := ", ".join(items):
        yield f"{heading}: {text}."


def _describe_orders(view: View, player_names: Mapping[Seat, str]) -> Iterator[str]:
    for seat, plan in sorted(board_status.get_visible_plans(view).items()):
        if seat in player_names:
            draft_note = "" if view.orders.get(seat) == plan else " (draft)"
            yield f"{player_names[seat]} {_describe_plan(view.public_state, plan)}{draft_note}"


def _describe_plan(public_state: PublicState, plan: MarchPlan) -> str:
    if plan.start is None or plan.to is None:
        return "holds"
    origin = "" if plan.start == plan.to else f"from {public_state.map.get_zone_name(plan.start)} "
    return f"{origin}to {public_state.map.get_zone_name(plan.to)}"


def _describe_force(
    public_state: PublicState, force: ForceStatus, player_name: str, is_detailed: bool
) -> str:
    location = f"at {public_state.map.get_zone_name(force.zone)}" if force.zone else "in reserve"
    notes = [] if force.is_supplied else ["no supply"]
    if is_detailed and force.fortification is not Fortification.NONE:
        notes.append(f"{force.fortification} fortifications")
    return (
        f"{player_name} {location} ({', '.join(notes)})" if notes else f"{player_name} {location}"
    )
