"""Arranges a panel's buttons in rows, with select menus for those that do not fit."""

from collections.abc import Sequence
from itertools import batched
from typing import NamedTuple

from bot.presentation.components import Button, Row, SelectMenu

MAX_COMPONENT_COUNT = 31
"""For rows and their controls. Shared code adds text, a picture and buttons, up to Discord's 40."""
MAX_ACTION_LENGTH = 80
"""A `custom_id` has 100 characters, and starts with the match and the revision."""
MAX_ROW_WIDTH = 5


class ButtonGroup(NamedTuple):
    """Buttons that start a new row, and the equivalent menu that may replace them."""

    buttons: Sequence[Button]
    overflow_menu: SelectMenu | None = None


def lay_out_rows(*groups: ButtonGroup) -> list[Row]:
    """Return the rows of `groups`, replacing the largest groups with their menus until they fit."""
    replaceable = sorted(
        (group for group in groups if group.overflow_menu), key=lambda group: len(group.buttons)
    )
    replaced = [
        group
        for group in replaceable
        if any(len(button.action) > MAX_ACTION_LENGTH for button in group.buttons)
    ]
    while True:
        rows = [row for group in groups for row in _build_rows(group, group in replaced)]
        if count_components(rows) <= MAX_COMPONENT_COUNT or not replaceable:
            return rows
        replaced.append(replaceable.pop())


def count_components(rows: Sequence[Row]) -> int:
    return sum(2 if isinstance(row, SelectMenu) else 1 + len(row) for row in rows)


def _build_rows(group: ButtonGroup, uses_menu: bool) -> list[Row]:
    if uses_menu and group.overflow_menu:
        return [group.overflow_menu]
    return [list(row) for row in batched(group.buttons, MAX_ROW_WIDTH, strict=False)]
