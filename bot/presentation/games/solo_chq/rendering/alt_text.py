"""The board's alt text. If it is too long, it omits unit names, and then group names."""

from collections.abc import Iterator, Sequence
from enum import IntEnum

from bot.presentation.games.solo_chq.formatting import list_unit_names
from bot.presentation.games.solo_chq.rendering import board_model
from bot.presentation.games.solo_chq.rendering.board_model import (
    SIDE_NAMES,
    BoardMarker,
    MarkerActivity,
)
from bot.presentation.games.solo_chq.rendering.regions import BANDS, SECTORS
from bot.presentation.rendering.picture import select_alt_text
from engine.core.bidi import isolate_text
from engine.games.solo_chq.state import PublicState
from engine.games.solo_chq.value_types import LOST_POINTS, RangeBand, Side

ACTIVITY_SUFFIXES = {
    MarkerActivity.WAITING: "",
    MarkerActivity.ACTING: ", acting",
    MarkerActivity.ACTIVATED: ", done",
}


class NameDetail(IntEnum):
    NOTHING = 0
    GROUPS = 1
    UNITS = 2


def build_alt_text(public_state: PublicState, markers: Sequence[BoardMarker]) -> str:
    return select_alt_text(
        " ".join(_iter_sentences(public_state, markers, name_detail))
        for name_detail in reversed(NameDetail)
    )


def _iter_sentences(
    public_state: PublicState, markers: Sequence[BoardMarker], name_detail: NameDetail
) -> Iterator[str]:
    yield (
        f"Solo CHQ table. {board_model.format_stage(public_state)}. "
        f"{board_model.format_status(public_state)}."
    )
    armies = ((SIDE_NAMES[side], public_state.get_army(side)) for side in Side)
    morale = (f"{name} {army.morale} of {army.initial_morale}" for name, army in armies)
    yield f"Morale: {', '.join(morale)}."
    if (command := public_state.command) and command.dice_left:
        chains = ", ".join("-".join(str(chain.face) * chain.length) for chain in command.chains)
        yield f"German chains: {chains or 'none'}. Wild dice: {command.wild_count}."
    yield f"Staff orders: {public_state.staff}."
    for sector in SECTORS:
        for band in reversed(BANDS):
            cell_markers = [
                candidate
                for candidate in markers
                if candidate.blind.sector is sector and candidate.blind.band is band
            ]
            if cell_markers:
                range_text = "out of" if band is RangeBand.OUT else band
                markers_text = "; ".join(
                    _describe_marker(marker, name_detail) for marker in cell_markers
                )
                yield f"{sector.capitalize()}, {range_text} range: {markers_text}."
    if dummy_numbers := [str(blind.number) for blind in public_state.blinds if blind.is_dummy]:
        yield f"Dummies removed: {', '.join(dummy_numbers)}."
    if destroyed_numbers := [
        str(blind.number) for blind in public_state.blinds if blind.group and not blind.is_on_table
    ]:
        yield f"Groups destroyed: {', '.join(destroyed_numbers)}."


def _describe_marker(marker: BoardMarker, name_detail: NameDetail) -> str:
    blind, activity, group, is_dummy = marker
    if group is None:
        return (
            f"blind {blind.number}{' (a dummy)' if is_dummy else ''}{ACTIVITY_SUFFIXES[activity]}"
        )
    if name_detail is NameDetail.UNITS:
        units = ", ".join(
            map(
                _describe_unit,
                map(isolate_text, list_unit_names(group)),
                marker.points,
                strict=True,
            )
        )
    else:
        surviving_count = sum(points < LOST_POINTS for points in marker.points)
        units = f"{surviving_count} of {len(group.units)} units"
        units += f", disruption {blind.disruption}" if blind.disruption else ""
    name = f", {isolate_text(group.name)}" if name_detail else ""
    return f"group {blind.number}{name} ({units}){ACTIVITY_SUFFIXES[activity]}"


def _describe_unit(name: str, points: int) -> str:
    if points >= LOST_POINTS:
        return f"{name} lost"
    return f"{name} with disruption {points}" if points else name
