"""Adds the controls that every game's panel has, within Discord's limit on components."""

from collections.abc import Sequence

from bot.presentation.components import HOME_STEP, Button, ButtonStyle, Row, SelectMenu
from bot.presentation.messages.message import Message, build_custom_id
from bot.services.matches.hints import allows_hints
from bot.services.matches.match_view import MatchView

MAX_COMPONENT_COUNT = 40
MAX_ROW_BUTTON_COUNT = 5
MAX_CUSTOM_ID_LENGTH = 100


def count_components(message: Message) -> int:
    """Return the number of components in `message` as a panel. A row is itself a component."""
    control_count = sum(1 if isinstance(row, SelectMenu) else len(row) for row in message.rows)
    parts = (message.heading, message.render, message.text, message.document)
    return sum(map(bool, parts)) + len(message.rows) + control_count


def build_notes_button(match_view: MatchView, label: str = "Notes") -> Button:
    return Button(label, build_custom_id("notes", match_view.match_id))


def build_next_match_button(match_view: MatchView) -> Button:
    custom_id = build_custom_id("next-match", match_view.match_id)
    return Button("Next match", custom_id, ButtonStyle.PRIMARY)


def build_step_button(match_view: MatchView, label: str, route: str, step: str) -> Button:
    """Return a button whose `custom_id` holds `step`, or `HOME_STEP` if `step` does not fit."""
    prefix = build_custom_id(route, match_view.match_id, match_view.revision, "")
    is_too_long = len(prefix + step) > MAX_CUSTOM_ID_LENGTH
    return Button(label, prefix + (HOME_STEP if is_too_long else step))


def list_shared_buttons(
    match_view: MatchView, step: str, *, has_next_match: bool = False
) -> list[Button]:
    """Return the shared buttons of a panel. In a running match, the first leads to the others."""
    buttons = []
    if not match_view.outcome:
        buttons.append(build_step_button(match_view, "Last turn", "last-turn", step))
        if match_view.seat is not None and step == HOME_STEP:
            buttons.append(build_notes_button(match_view))
        if match_view.can_act and step == HOME_STEP and allows_hints(match_view):
            custom_id = build_custom_id("hint", match_view.match_id, match_view.revision)
            buttons.append(Button("Hint", custom_id))
    if has_next_match:
        buttons.append(build_next_match_button(match_view))
    return buttons


def add_shared_buttons(message: Message, buttons: Sequence[Button]) -> Message:
    """Return `message` with a row of `buttons`, or with only the first if the row does not fit.

    A panel that is already at the limit frees a component by merging its heading and its text.
    """
    if not buttons:
        return message
    first_button = buttons[0]._replace(label="More…") if len(buttons) > 1 else buttons[0]
    merged = message._replace(heading="", text=f"{message.heading}\n{message.text}")
    layouts = [
        [*message.rows, buttons],
        [*message.rows, [first_button]],
        *_list_extended_layouts(message.rows, first_button),
    ]
    candidates = (base._replace(rows=rows) for base in (message, merged) for rows in layouts)
    return next((it for it in candidates if count_components(it) <= MAX_COMPONENT_COUNT), message)


def _list_extended_layouts(rows: Sequence[Row], button: Button) -> list[list[Row]]:
    """Return a copy of `rows` for each row that has room for `button`, last row first."""
    return [
        [*rows[:index], [*row, button], *rows[index + 1 :]]
        for index, row in reversed(list(enumerate(rows)))
        if not isinstance(row, SelectMenu) and len(row) < MAX_ROW_BUTTON_COUNT
    ]
