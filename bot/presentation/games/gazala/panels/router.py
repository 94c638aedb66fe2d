"""Routes each step and action of the private panel to the module that handles it."""

from collections.abc import Sequence
from typing import Protocol

from bot.presentation.action_codec import decode_action, encode_action
from bot.presentation.components import HOME_STEP, ActionResult, Button, Navigate, Panel, Row
from bot.presentation.games.gazala import standing
from bot.presentation.games.gazala.panels import (
    battle_panel,
    company_panel,
    muster_panel,
    official_panel,
    orders_panel,
    result_panel,
)
from bot.presentation.games.gazala.panels.common import (
    OVERVIEW_STEP,
    WAIT_PROMPT,
    build_board_panel,
    get_zone_key,
)
from engine.games.gazala.pending_tasks import list_seat_tasks
from engine.games.gazala.state import Phase
from engine.games.gazala.views import View


class PanelModule(Protocol):
    """Each method returns None for a step or action that is another module's, or is stale."""

    def build_step_panel(self, view: View, step: Sequence[str]) -> Panel | None: ...

    def handle_action(
        self, view: View, action: Sequence[str], values: Sequence[str]
    ) -> ActionResult | None: ...


_PANEL_MODULES: Sequence[PanelModule] = (
    muster_panel,
    company_panel,
    orders_panel,
    battle_panel,
    result_panel,
    official_panel,
)
STALE_STEP_MESSAGE = "⚠️ The campaign has moved on, so nothing was done. This is how it stands."


def route_step(view: View, step: str, *, can_undo: bool) -> Panel:
    """Return the panel for `step`, or the home panel if other players have made `step` stale."""
    step_parts = decode_action(step)
    if step == HOME_STEP:
        return _build_home_panel(view, can_undo=can_undo)
    if step == OVERVIEW_STEP:
        return _build_overview(view, can_undo=can_undo)
    if (
        step_parts[:2] == ["from", str(view.public_state.turn)]
        and view.public_state.phase is Phase.ORDERS
    ):
        return _build_overview(view, get_zone_key(view, step_parts[2]), can_undo=can_undo)
    for module in _PANEL_MODULES:
        if panel := module.build_step_panel(view, step_parts):
            return panel
    home_panel = _build_home_panel(view, can_undo=can_undo)
    return home_panel._replace(text=f"{STALE_STEP_MESSAGE}\n{home_panel.text}")


def route_action(view: View, action: str, values: Sequence[str]) -> ActionResult:
    for module in _PANEL_MODULES:
        if result := module.handle_action(view, decode_action(action), values):
            return result
    return Navigate(encode_action(action, *values))


def _build_home_panel(view: View, *, can_undo: bool) -> Panel:
    """Return the panel of the viewer's most urgent battle, or else the overview."""
    public_state = view.public_state
    if public_state.phase is Phase.BATTLES:
        pending_battles = [
            public_state.get_battle(pending_task.number)
            for pending_task in list_seat_tasks(public_state, view.seat)
            if pending_task.number
        ]
        viewer_battles = [
            battle for battle in public_state.open_battles if battle.get_side(view.seat)
        ]
        if battles := pending_battles or viewer_battles:
            return battle_panel.build_battle_panel(view, battles[0])
    return _build_overview(view, can_undo=can_undo)


def _build_overview(view: View, start: str | None = None, *, can_undo: bool) -> Panel:
    public_state, seat = view.public_state, view.seat
    assert seat is not None
    refresh_button = Button("Refresh", HOME_STEP)
    if public_state.get_participant(seat).retired:
        return build_board_panel(
            view,
            ["You have left this campaign, and can only watch it. **Refresh** updates this."],
            [[refresh_button]],
        )
    buttons = [
        *company_panel.build_buttons(view),
        *battle_panel.build_history_buttons(view),
        *official_panel.build_buttons(view),
        refresh_button,
    ]
    footer: list[Row] = [buttons]
    match public_state.phase:
        case Phase.MUSTER:
            return muster_panel.build_overview(view, seat, footer)
        case Phase.ORDERS:
            return orders_panel.build_overview(view, seat, footer, start, can_undo=can_undo)
        case Phase.BATTLES:
            lines = [
                *battle_panel.format_battle_list(view),
                *standing.format_standing(public_state),
                "-# The turn ends once every battle has its result.",
                _format_battles_prompt(view),
            ]
            return build_board_panel(view, lines, [*battle_panel.build_battle_rows(view), *footer])
        case _:
            return official_panel.build_closing_panel(view, footer)


def _format_battles_prompt(view: View) -> str:
    if pending_tasks := list_seat_tasks(view.public_state, view.seat):
        return f"**Next:** open battle {pending_tasks[0].number}, which waits for you."
    return company_panel.format_register_prompt(view) or WAIT_PROMPT
