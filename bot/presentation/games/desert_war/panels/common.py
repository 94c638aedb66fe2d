"""Builders and encodings that every step of the order panel shares."""

from collections.abc import Iterable

from bot.presentation.components import Button, SelectOption
from bot.presentation.games.desert_war.rendering.board import render_board
from bot.presentation.hexmap.group_codec import decode_unit_masks, encode_unit_mask
from bot.presentation.panel_builder import PanelBuilder, join_markdown_blocks
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import UnitIds

OVERVIEW_STEP = "overview"
BACK_BUTTON = Button("Back", OVERVIEW_STEP)

build_board_panel = PanelBuilder(render_board, join_markdown_blocks)


def build_select_option(
    label: str, value: object, description: str = "", *, is_selected: bool = False
) -> SelectOption:
    return SelectOption(label, str(value), description or None, is_selected)


def encode_group(public_state: PublicState, group: Iterable[str]) -> str:
    """Return `group` as a hexadecimal bit mask, which is stable throughout a match."""
    return encode_unit_mask(public_state.scenario.units, group)


def decode_group(public_state: PublicState, *codes: str) -> UnitIds:
    """Return the union of the counters in `codes`, in the pack's order."""
    return decode_unit_masks(public_state.scenario.units, codes)
