"""`/notes` and the Notes button: a player's private notes on a match."""

from collections.abc import Mapping

from bot.discord_app.base_client import Interaction
from bot.discord_app.commands import order_panel
from bot.discord_app.interactions.match_resolver import MatchCommand
from bot.discord_app.interactions.modals import get_submitted_values
from bot.discord_app.interactions.responses import Handler, Reply
from bot.discord_app.interactions.user_lookup import get_caller_id
from bot.presentation.messages import notes, panel_controls, status
from bot.services.matches.match_view import MatchView


def _build_notes_panel(match_view: MatchView, content: str) -> Reply:
    buttons = [
        status.build_orders_button(match_view, "Back"),
        panel_controls.build_notes_button(match_view, "Edit notes" if content else "Write notes"),
    ]
    return order_panel.build_text_panel(match_view, notes.format_notes(content), [buttons])


async def _read_notes(interaction: Interaction, match_id: int) -> str:
    return await interaction.client.services.notes.get_notes(
        match_id, await get_caller_id(interaction)
    )


async def _show_notes(interaction: Interaction, match_view: MatchView) -> Reply:
    return _build_notes_panel(match_view, await _read_notes(interaction, match_view.match_id))


async def _open_notes_modal(interaction: Interaction, match_id: str) -> Reply:
    """If the interaction was deferred, so that no modal can open, the notes panel is shown."""
    match_view = await order_panel.load_panel_view(interaction, match_id)
    content = await _read_notes(interaction, match_view.match_id)
    modal = notes.build_notes_modal(match_view.match_id, content)
    return _build_notes_panel(match_view, content)._replace(modal=modal)


async def _save_notes(interaction: Interaction, match_id: str) -> Reply:
    [content] = get_submitted_values(interaction)
    await interaction.client.services.notes.save_notes(
        int(match_id), await get_caller_id(interaction), content
    )
    return await _show_notes(interaction, await order_panel.load_panel_view(interaction, match_id))


MATCH_COMMANDS: Mapping[str, MatchCommand] = {
    "notes": MatchCommand("Read or write your private notes on a match", _show_notes)
}
COMPONENT_HANDLERS: Mapping[str, Handler] = {"notes": _open_notes_modal, "save-notes": _save_notes}
