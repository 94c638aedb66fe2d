"""The board image's alt text, for users who cannot see the image."""

from collections.abc import Iterator
from enum import IntEnum

from bot.presentation.games.afrika.rendering import captions, recent_moves
from bot.presentation.games.afrika.rendering.captions import SIDE_NAMES
from bot.presentation.games.afrika.rendering.scene import SupplyLayer
from bot.presentation.hexmap.alt_text import describe_highlights, format_bearing
from bot.presentation.hexmap.highlights import Highlights
from bot.presentation.rendering.picture import select_alt_text
from engine.core.sides import Side
from engine.core.text import format_count, join_words
from engine.games.afrika.board import OFF_MAP
from engine.games.afrika.rules import victory
from engine.games.afrika.scenario import format_turn_date
from engine.games.afrika.state import PublicState
from engine.hexgrid.coordinates import Hex

MOVE_SUFFIXES = {"ship": " by sea", "truck": " by truck", "retreat": " in retreat"}


class AltTextDetail(IntEnum):
    STRENGTHS = 1
    LABELS = 2
    STEPS = 3
    MOVES = 4


def describe_board(state: PublicState, highlights: Highlights, supply_layer: SupplyLayer) -> str:
    opening = " ".join(_describe_status(state, highlights, supply_layer))
    return select_alt_text(
        " ".join([opening, *_describe_forces(state, detail)]) for detail in reversed(AltTextDetail)
    )


def _describe_status(
    state: PublicState, highlights: Highlights, supply_layer: SupplyLayer
) -> Iterator[str]:
    board, units = state.scenario.board, state.scenario.units
    status = captions.get_status(state)[1]
    if state.outcome:
        status += f" ({captions.format_victory_level(state)})"
    yield f"Map of the desert. {format_turn_date(state.turn)}, turn {state.turn}: {status}."
    if chosen := [
        *(units[unit].name for unit in highlights.selected_ids),
        *(f"the supply at {board.get_name(dump)}" for dump in highlights.selected_dumps),
    ]:
        yield f"Chosen: {join_words(chosen)}."
    yield from describe_highlights(
        highlights, sorted(supply_layer.locations), board.terrain, board.get_name
    )
    if supply_layer.starving_ids:
        yield f"Will starve: {join_words(units[it].label for it in supply_layer.starving_ids)}."
    yield f"Victory places: {captions.format_holders(state, victory.get_holders(state))}."
    for hex_id, caption in recent_moves.caption_recent_battles(state).items():
        yield f"Battle at {board.get_name(hex_id)}: {caption}."


def _describe_forces(state: PublicState, detail: AltTextDetail) -> Iterator[str]:
    board = state.scenario.board
    for side in Side:
        locations = sorted({*state.get_stacks(side), *state.get_dumps(side)})
        stacks = "; ".join(_describe_location(state, at, detail) for at in locations)
        resources = captions.format_resources(state, side).replace(" ·", ",")
        yield f"{SIDE_NAMES[side]} ({resources}). {stacks or 'No counters'}."
    if detail >= AltTextDetail.MOVES and (routes := recent_moves.list_recent_routes(state)):
        moves = (
            f"{board.get_name(path[0])} to {board.get_name(path[-1])}"
            + MOVE_SUFFIXES.get(move_type, "")
            for _, move_type, path in routes
        )
        yield f"Latest moves: {'; '.join(moves)}."


def _describe_location(state: PublicState, location: Hex, detail: AltTextDetail) -> str:
    scenario, stack, parts = state.scenario, state.get_stack(location), []
    if stack:
        labels = [scenario.units[it].label for it in stack if detail >= AltTextDetail.LABELS]
        parts.append(" ".join([*labels, captions.format_stack_factors(state, stack)]))
        if detail >= AltTextDetail.STEPS:
            parts.append(format_count(captions.count_steps(state, stack)[0], "step"))
        parts += [scenario.leaders[leader].name for leader in state.list_leaders(stack)]
    if any(unit in state.unsupplied_ids for unit in stack):
        parts.append("unfed")
    if location in state.boxes:
        parts.append("box")
    if dump := state.dumps.get(location):
        parts.append(f"{dump.points} SP")
    has_bearing = detail >= AltTextDetail.STEPS and location not in OFF_MAP
    name = (
        format_bearing(scenario.terrain, location)
        if has_bearing
        else scenario.board.get_name(location)
    )
    return f"{name}: {', '.join(parts)}"
