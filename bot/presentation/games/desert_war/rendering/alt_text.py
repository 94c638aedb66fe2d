"""The board image's alt text, for users who cannot see the image."""

from collections.abc import Iterator
from enum import IntEnum

from bot.presentation.games.desert_war.rendering import captions, recent_moves
from bot.presentation.games.desert_war.rendering.counters import (
    StackDisplay,
    SupplyStatus,
    format_stack_factors,
)
from bot.presentation.games.desert_war.rendering.stacks import (
    build_stack_displays,
    list_supply_hexes,
)
from bot.presentation.hexmap.alt_text import describe_highlights, format_bearing
from bot.presentation.hexmap.highlights import Highlights
from bot.presentation.rendering.picture import select_alt_text
from engine.core.text import format_count, join_words
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import Side, UnitKind
from engine.hexgrid.terrain import Terrain

SUPPLY_SUFFIXES = {
    SupplyStatus.UNSUPPLIED: ", unsupplied",
    SupplyStatus.CRITICAL: ", unsupplied and about to be lost",
}


class AltTextDetail(IntEnum):
    STRENGTHS = 1
    LABELS = 2
    BEARINGS = 3
    MOVES = 4


def describe_board(public_state: PublicState, highlights: Highlights) -> str:
    return select_alt_text(
        " ".join(_generate_sentences(public_state, highlights, detail))
        for detail in reversed(AltTextDetail)
    )


def _generate_sentences(
    public_state: PublicState, highlights: Highlights, detail: AltTextDetail
) -> Iterator[str]:
    terrain = public_state.scenario.terrain
    status = (
        ", ".join(captions.format_result_caption(public_state.outcome))
        if public_state.outcome
        else captions.format_activity(public_state)
    )
    turn = f"turn {max(1, public_state.turn)} of {public_state.scenario.turn_count}"
    yield f"Map of the desert. {captions.format_date(public_state)}, {turn}: {status}."
    yield from _describe_highlights(public_state, highlights)
    format_location = format_bearing if detail >= AltTextDetail.BEARINGS else Terrain.get_hex_name
    for side in Side:
        stacks = [
            f"{format_location(terrain, hex_id)}: {_format_stack(stack, detail)}"
            for hex_id, stack in build_stack_displays(public_state).items()
            if stack.units[0].side is side
        ]
        yield f"{captions.SIDE_NAMES[side]}. {'; '.join(stacks) or 'No counters'}."
    for hex_id, battle in recent_moves.get_recent_battles(public_state).items():
        result = battle.result.name.lower().replace("_", " ")
        yield f"Battle at {terrain.get_hex_name(hex_id)}, {battle.odds}: {result}."
    if detail >= AltTextDetail.MOVES and (moves := recent_moves.list_recent_moves(public_state)):
        move_texts = (
            f"{terrain.get_hex_name(move.origin)} to {terrain.get_hex_name(move.to)}"
            for move in moves
        )
        yield f"Latest moves: {'; '.join(move_texts)}."


def _describe_highlights(public_state: PublicState, highlights: Highlights) -> Iterator[str]:
    terrain, units = public_state.scenario.terrain, public_state.scenario.units
    if highlights.selected_ids:
        yield f"Chosen: {join_words(units[unit].name for unit in highlights.selected_ids)}."
    supply_hexes = list_supply_hexes(public_state, highlights)
    yield from describe_highlights(highlights, supply_hexes, terrain, terrain.get_hex_name)


def _format_stack(stack: StackDisplay, detail: AltTextDetail) -> str:
    parts = []
    if formations := [unit for unit in stack.units if unit.is_formation]:
        labels = [unit.label for unit in formations if detail >= AltTextDetail.LABELS]
        parts.append(" ".join([*labels, format_stack_factors(formations)]))
    kinds = [unit.kind for unit in stack.units]
    if UnitKind.HEADQUARTERS in kinds:
        parts.append("HQ")
    if dump_count := kinds.count(UnitKind.DUMP):
        parts.append(format_count(dump_count, "dump"))
    return ", ".join(parts) + SUPPLY_SUFFIXES.get(stack.supply, "")
