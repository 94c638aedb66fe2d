"""Builders and encodings that every step of the order panel shares."""

from collections.abc import Callable, Iterable, Sequence
from itertools import batched

from bot.presentation.action_codec import encode_action
from bot.presentation.components import (
    MAX_MENU_OPTIONS,
    Button,
    Row,
    SelectMenu,
    SelectOption,
)
from bot.presentation.games.afrika.rendering.board import render_board
from bot.presentation.hexmap.destination_picker import BUTTONS_PER_ROW
from bot.presentation.hexmap.group_codec import decode_unit_masks, encode_unit_mask
from bot.presentation.hexmap.highlights import Highlights
from bot.presentation.panel_builder import PanelBuilder, join_markdown_blocks
from engine.games.afrika.events import DecisionType
from engine.games.afrika.rules import attacks, odds
from engine.games.afrika.state import PublicState
from engine.games.afrika.units import UnitIds
from engine.games.afrika.views import View
from engine.hexgrid.coordinates import Hex

OVERVIEW_STEP = "overview"
BACK_BUTTON = Button("Back", OVERVIEW_STEP)
PICK_ACTION = "pick"
"""A menu whose values are actions."""
GROUP_ACTION = "units"
"""A menu whose values are groups. Their union completes the step in its arguments."""
MAX_LABELS_PER_BUTTON = 2
MAX_LISTED_UNITS = 12

_COUNTERATTACK_DECISIONS = (DecisionType.COUNTERATTACK, DecisionType.COMMIT)

build_board_panel = PanelBuilder(render_board, join_markdown_blocks)


def list_targets(view: View) -> dict[Hex, UnitIds]:
    """Return each hex that the pending decision allows an attack on, with the eligible units."""
    if view.decision_type in _COUNTERATTACK_DECISIONS:
        return attacks.list_counterattacks(view.public_state)
    return attacks.list_attacks(view.public_state)


def build_overview_highlights(view: View) -> Highlights:
    """Return the highlights that the overview and its side steps share, to keep one picture."""
    can_attack = view.decision_type in (DecisionType.COMBAT, *_COUNTERATTACK_DECISIONS)
    return Highlights(targets=tuple(list_targets(view)) if can_attack else ())


def encode_group(state: PublicState, group: Iterable[str]) -> str:
    return encode_unit_mask(state.scenario.units, group)


def decode_group(state: PublicState, *codes: str) -> UnitIds:
    return decode_unit_masks(state.scenario.units, codes)


def format_labels(state: PublicState, group: UnitIds, max_count: int = MAX_LISTED_UNITS) -> str:
    """Return the labels on the first `max_count` counters of `group`, and the count of the rest."""
    labels = ", ".join(state.scenario.units[unit].label for unit in group[:max_count])
    return f"{labels} +{len(group) - max_count}" if len(group) > max_count else labels


def format_short_labels(state: PublicState, group: UnitIds) -> str:
    return format_labels(state, group, MAX_LABELS_PER_BUTTON)


def format_factors(state: PublicState, unit_id: str) -> str:
    """Return the current attack and defence of `unit_id`, and its printed movement."""
    attack, defence = odds.get_attack(state, unit_id), odds.get_defence(state, unit_id)
    return f"{attack:g}-{defence:g}-{state.scenario.units[unit_id].movement}"


def build_menus(placeholder: str, buttons: Sequence[Button]) -> list[Row]:
    """Return as many menus as it takes to offer the actions of `buttons`."""
    options = (SelectOption(button.label, button.action) for button in buttons)
    return [
        SelectMenu(placeholder, encode_action(PICK_ACTION, page[0].value), page)
        for page in batched(options, MAX_MENU_OPTIONS, strict=False)
    ]


def build_choice_rows(
    placeholder: str, buttons: Sequence[Button], max_button_count: int = BUTTONS_PER_ROW
) -> list[Row]:
    """Return rows of `buttons`, or menus if there are more than `max_button_count`."""
    if len(buttons) > max_button_count:
        return build_menus(placeholder, buttons)
    return list(batched(buttons, BUTTONS_PER_ROW, strict=False))


def build_group_editor(
    state: PublicState,
    candidates: UnitIds,
    group: UnitIds,
    step_prefix: str,
    is_allowed: Callable[[UnitIds], object] = bool,
) -> Row:
    """Return the controls that change which of `candidates` are in `group`.

    Each leads to the step that consists of `step_prefix` and the new group's code.
    """
    units = state.scenario.units
    if len(candidates) > BUTTONS_PER_ROW:
        options = [
            SelectOption(
                units[unit].name,
                encode_group(state, [unit]),
                format_factors(state, unit),
                unit in group,
            )
            for unit in candidates[:MAX_MENU_OPTIONS]
        ]
        action = encode_action(GROUP_ACTION, step_prefix)
        return SelectMenu("Choose the units…", action, options, max_values=len(options))
    buttons = []
    for unit in candidates:
        new_group = tuple(it for it in candidates if (it in group) != (it == unit))
        if new_group and is_allowed(new_group):
            label = f"{'Leave' if unit in group else 'Add'} {units[unit].label}"
            step = encode_action(step_prefix, encode_group(state, new_group))
            buttons.append(Button(label, step))
    return buttons
