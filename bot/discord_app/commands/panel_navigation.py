"""The handlers of Last turn, of its Back button, and of Next match."""

from collections.abc import Mapping

from bot.discord_app.base_client import Interaction
from bot.discord_app.commands import order_panel
from bot.discord_app.interactions.responses import Handler, Reply
from bot.discord_app.interactions.user_lookup import get_caller_id
from bot.presentation.components import HOME_STEP
from bot.presentation.messages import panel_controls, status, text
from bot.services.matches.match_view import MatchView

RECENT_SECTION_COUNT = 2
"""The current player-turn and the one before it, so that one of them is the enemy's."""
MAX_RECENT_TEXT_LENGTH = 3000


def _get_valid_step(match_view: MatchView, revision: str, step: str) -> str:
    """Return `step`, or `HOME_STEP` if the position has changed since `revision`."""
    return step if match_view.revision == int(revision) else HOME_STEP


async def _show_last_turn(
    interaction: Interaction, match_id: str, revision: str, step: str
) -> Reply:
    match_view = await interaction.client.services.gameplay.get_user_view(
        int(match_id), await get_caller_id(interaction), include_all_events=True
    )
    step = _get_valid_step(match_view, revision, step)
    sections = list(filter(None, status.format_event_sections(match_view)))
    lines = [line for section in sections[-RECENT_SECTION_COUNT:] for line in section]
    content = text.fit_lines([], lines, [], MAX_RECENT_TEXT_LENGTH) or "Nothing has happened yet."
    # A full panel has only this view's button, so the other shared buttons are repeated here.
    shared_buttons = panel_controls.list_shared_buttons(
        match_view, step, has_next_match=await order_panel.has_next_match(interaction, match_view)
    )
    buttons = [
        panel_controls.build_step_button(match_view, "Back", "step", step),
        status.build_log_button(match_view),
        *shared_buttons[1:],
    ]
    return order_panel.build_text_panel(match_view, content, [buttons], step)


async def _show_step(interaction: Interaction, match_id: str, revision: str, step: str) -> Reply:
    match_view = await order_panel.load_panel_view(interaction, match_id)
    if (step := _get_valid_step(match_view, revision, step)) == HOME_STEP:
        return await order_panel.build_home_panel(interaction, match_view)
    return order_panel.build_order_panel(match_view, step)


async def _open_next_match(interaction: Interaction, match_id: str) -> Reply:
    """The next match is chosen at the click, since the button may be old."""
    if next_id := await order_panel.find_next_match_id(interaction, int(match_id)):
        return await order_panel.open_panel(interaction, next_id)
    match_view = await order_panel.load_panel_view(interaction, match_id)
    return order_panel.build_order_panel(match_view, note="No other match is waiting for you.")


COMPONENT_HANDLERS: Mapping[str, Handler] = {
    "last-turn": _show_last_turn,
    "step": _show_step,
    "next-match": _open_next_match,
}
