"""The handlers of Hint, and of the button that accepts a hint's moves."""

from collections.abc import Awaitable, Callable, Mapping
from functools import partial

from bot.discord_app.base_client import Interaction
from bot.discord_app.commands import order_panel
from bot.discord_app.interactions.responses import Handler, Reply, report_error
from bot.discord_app.interactions.user_lookup import get_caller_id
from bot.presentation.messages import hint_panel
from bot.services.matches.hints import Hint
from bot.services.matches.suggestions import list_moves

HintStep = Callable[[Interaction, int, int], Awaitable[Reply]]
"""Takes the interaction, the match's id and the revision."""


async def _run_step(
    step: HintStep, interaction: Interaction, match_id: str, revision: str
) -> Reply:
    """After an error, show the current panel, which also replaces the progress message."""
    try:
        return await step(interaction, int(match_id), int(revision))
    except Exception as error:
        note = f"⚠️ {report_error(error)}"
    match_view = await order_panel.load_panel_view(interaction, match_id)
    return await order_panel.build_home_panel(interaction, match_view, note)


async def _show_hint(interaction: Interaction, match_id: int, revision: int) -> Reply:
    hints = interaction.client.services.hints
    hint = await hints.find_hint(match_id, await get_caller_id(interaction), revision)
    if hint.orders is not None:
        return _build_reply(hint)
    rows = [[hint_panel.build_back_button(hint.match_view)]]
    reply = order_panel.build_text_panel(hint.match_view, hint_panel.THINKING_TEXT, rows)
    return reply._replace(
        continuation=partial(_run_step, _compute_hint, interaction, str(match_id), str(revision))
    )


async def _compute_hint(interaction: Interaction, match_id: int, revision: int) -> Reply:
    hints = interaction.client.services.hints
    return _build_reply(
        await hints.compute_hint(match_id, await get_caller_id(interaction), revision)
    )


async def _accept_hint(interaction: Interaction, match_id: int, revision: int) -> Reply:
    hints = interaction.client.services.hints
    if hint := await hints.accept_hint(match_id, await get_caller_id(interaction), revision):
        return _build_reply(hint, is_accepted=True)
    # An upgrade may have changed the hint, so it is shown again before anything is drafted.
    return await _show_hint(interaction, match_id, revision)


def _build_reply(hint: Hint, *, is_accepted: bool = False) -> Reply:
    match_view, orders = hint
    if not orders:
        return order_panel.build_order_panel(match_view)
    if list_moves(match_view.mode.game, orders):
        return Reply(hint_panel.build_moves_panel(match_view, orders))
    game_panel = hint_panel.get_hint_presenter(match_view).build_hint_step(
        match_view.view, orders[0], can_undo=match_view.has_draft
    )
    if match_view.has_draft and not is_accepted:
        game_panel = game_panel._replace(text=f"{game_panel.text}\n{hint_panel.DRAFT_NOTE}")
    return order_panel.build_order_panel(match_view, game_panel=game_panel)


COMPONENT_HANDLERS: Mapping[str, Handler] = {
    "hint": partial(_run_step, _show_hint),
    "accept-hint": partial(_run_step, _accept_hint),
}
