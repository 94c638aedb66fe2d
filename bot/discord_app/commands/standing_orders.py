"""`/standing-orders`: the private panel that configures or disables the adjutant."""

from collections.abc import Mapping
from typing import Any

from bot.discord_app.base_client import Interaction
from bot.discord_app.interactions.match_resolver import MatchCommand, require_seat
from bot.discord_app.interactions.responses import Handler, Reply, get_selected_values
from bot.discord_app.interactions.user_lookup import get_caller_id
from bot.presentation.components import HOME_STEP, Button, ButtonStyle
from bot.presentation.games.features import HasStandingOrders, StandingOrdersEditor
from bot.presentation.messages import status
from bot.presentation.messages.message import Message, build_custom_id, prefix_actions
from bot.services.matches.match_view import MatchView
from engine.core.errors import InvalidInputError, InvalidStateError


def _require_editor(match_view: MatchView) -> StandingOrdersEditor:
    presenter = status.get_presenter(match_view)
    if not isinstance(presenter, HasStandingOrders):
        raise InvalidInputError(f"{presenter.game.title} has no standing orders.")
    return presenter.adjutant


def build_standing_orders_panel(match_view: MatchView, step: str = HOME_STEP) -> Reply:
    require_seat(match_view)
    if match_view.outcome:
        raise InvalidStateError("This match is over.")
    editor = _require_editor(match_view)
    heading = "\n".join([status.format_heading(match_view), *status.format_event_lines(match_view)])
    if match_view.is_adjutant_off:
        content = (
            "**Ask me** is on for your whole army, so every attack waits for your answer.\n"
            f"Your adjutant could answer at once instead. {editor.guide}"
        )
        toggle_button = Button(
            "Use the adjutant",
            build_custom_id("delegate", match_view.match_id, "on"),
            ButtonStyle.SUCCESS,
        )
        return Reply(
            Message(
                content, [[toggle_button, status.build_orders_button(match_view)]], heading=heading
            )
        )
    panel_content = editor.panel(match_view.view, match_view.standing_orders, step)
    content = (
        "Your adjutant defends for you, knowing only what you know. These orders are secret, and "
        f"each change is saved at once.\n{panel_content.text}"
    )
    toggle_button = Button(
        "Ask me instead", build_custom_id("delegate", match_view.match_id, "off")
    )
    rows = prefix_actions(panel_content.rows, "instruct", match_view.match_id)
    return Reply(
        Message(
            content,
            [*rows, [toggle_button, status.build_orders_button(match_view)]],
            heading=heading,
        )
    )


async def _show_standing_orders(interaction: Interaction, match_view: MatchView) -> Reply:
    return build_standing_orders_panel(match_view)


async def _handle_open(interaction: Interaction, match_id: str) -> Reply:
    gameplay = interaction.client.services.gameplay
    return build_standing_orders_panel(
        await gameplay.get_user_view(int(match_id), await get_caller_id(interaction))
    )


async def _handle_edit(interaction: Interaction, match_id: str, action: str) -> Reply:
    gameplay, user_id = interaction.client.services.gameplay, await get_caller_id(interaction)
    editor, values = (
        _require_editor(await gameplay.get_user_view(int(match_id), user_id)),
        get_selected_values(interaction),
    )

    def amend_orders(orders: tuple[Any, ...]) -> tuple[Any, ...]:
        return editor.amend(orders, action, values)[0]

    match_view = await gameplay.update_standing_orders(int(match_id), user_id, amend_orders)
    return build_standing_orders_panel(
        match_view, editor.amend(match_view.standing_orders, action, values)[1]
    )


async def _handle_adjutant_toggle(interaction: Interaction, match_id: str, setting: str) -> Reply:
    gameplay = interaction.client.services.gameplay
    return build_standing_orders_panel(
        await gameplay.set_adjutant_mode(
            int(match_id), await get_caller_id(interaction), is_manual=setting == "off"
        )
    )


MATCH_COMMANDS: Mapping[str, MatchCommand] = {
    "standing-orders": MatchCommand(
        "Tell your adjutant how to defend, or turn it off", _show_standing_orders
    )
}
COMPONENT_HANDLERS: Mapping[str, Handler] = {
    "standing": _handle_open,
    "instruct": _handle_edit,
    "delegate": _handle_adjutant_toggle,
}
