"""The private order panel, and the handlers of its controls."""

from collections.abc import Mapping, Sequence
from functools import partial

from bot.discord_app.base_client import Interaction
from bot.discord_app.commands import standing_orders, tutorial
from bot.discord_app.interactions.open_panels import PanelPosition
from bot.discord_app.interactions.rejected_input_cache import build_order_key
from bot.discord_app.interactions.responses import (
    Handler,
    Reply,
    ResponseTarget,
    get_selected_values,
)
from bot.discord_app.interactions.user_lookup import get_caller_id
from bot.presentation.components import (
    HOME_STEP,
    NOT_SENT,
    STAFF_PLAN,
    STANDING_ORDERS,
    TUTORIAL,
    UNDO,
    UNDO_STAFF_PLAN,
    ActionResult,
    DraftLines,
    DraftOrders,
    DraftStatus,
    Modal,
    Navigate,
    Panel,
    RemoveOrders,
    Row,
)
from bot.presentation.games import features
from bot.presentation.games.features import HasLayers
from bot.presentation.messages import panel_controls, status, text
from bot.presentation.messages.message import Message, build_custom_id, prefix_actions
from bot.presentation.messages.status_panel import build_status_panel
from bot.presentation.rendering.render_executor import route_render
from bot.services.matches.drafts import StaleRevisionError
from bot.services.matches.match_view import MatchView
from engine.core.errors import InvalidInputError

MAX_HEADING_LENGTH = 2000


def build_order_panel(
    match_view: MatchView,
    step: str = HOME_STEP,
    note: str | None = None,
    *,
    has_next_match: bool = False,
    rematch_id: int | None = None,
    game_panel: Panel | None = None,
) -> Reply:
    """Return the pending decision for an awaited player, or the match status for anyone else.

    `game_panel` replaces the game's own panel for `step`.
    """
    heading_lines = [status.format_heading(match_view), *(note.splitlines() if note else [])]
    if match_view.can_act:
        message, event_lines = _build_decision_panel(match_view, step, game_panel)
    else:
        message = build_status_panel(match_view, rematch_id)
        event_lines = status.format_event_lines(match_view)
    heading = text.fit_lines(heading_lines, event_lines, [], MAX_HEADING_LENGTH)
    buttons = panel_controls.list_shared_buttons(match_view, step, has_next_match=has_next_match)
    message = panel_controls.add_shared_buttons(message._replace(heading=heading), buttons)
    config, position = match_view.config, PanelPosition(match_view.match_id, match_view.revision)
    is_live = config.tournament and config.pace.is_live and match_view.seat is not None
    return Reply(
        message.with_picture_key(match_view.match_id), live_position=position if is_live else None
    )


async def build_home_panel(
    interaction: Interaction, match_view: MatchView, note: str | None = None
) -> Reply:
    """Return `build_order_panel` at `HOME_STEP`, with the buttons that lead to another match."""
    lobby = interaction.client.services.lobby
    return build_order_panel(
        match_view,
        note=note,
        has_next_match=await has_next_match(interaction, match_view),
        rematch_id=await lobby.find_rematch_id(match_view.match_id) if match_view.outcome else None,
    )


def build_text_panel(
    match_view: MatchView, content: str, rows: Sequence[Row], step: str = HOME_STEP
) -> Reply:
    """Return `content` and `rows` under the picture of `step`, which then needs no upload."""
    message = build_order_panel(match_view, step).message
    return Reply(
        message._replace(heading=status.format_heading(match_view), text=content, rows=rows)
    )


def _build_decision_panel(
    match_view: MatchView, step: str, game_panel: Panel | None
) -> tuple[Message, list[str]]:
    """Return the game's panel without a heading, and the lines of events for its heading."""
    assert match_view.seat is not None
    draft = DraftStatus(
        match_view.draft_events, match_view.config.allows_staff_plan, match_view.has_staff_plan
    )
    game_panel = game_panel or features.build_panel(
        status.get_presenter(match_view), match_view.view, step, draft
    )
    rows = prefix_actions(game_panel.rows, "do", match_view.match_id, match_view.revision)
    render = route_render(game_panel.render, is_standard=match_view.config.has_standard_pack)
    message = Message(game_panel.text, rows, render)
    if step != HOME_STEP:
        return message, []
    if deadline_text := status.format_next_deadline(match_view, match_view.seat):
        message = message._replace(text=f"{game_panel.text}\n-# {deadline_text}")
    if match_view.draft_events:
        draft_lines = status.format_event_lines(match_view, match_view.draft_events)
        return message, [*draft_lines, f"📝 **{NOT_SENT}**"]
    # Omit a section with which the panel's own text begins, such as a briefing.
    new_sections = (
        section
        for section in filter(None, status.format_event_sections(match_view))
        if not game_panel.text.startswith(section[0])
    )
    return message, [line for section in new_sections for line in section]


async def load_panel_view(interaction: Interaction, match_id: int | str) -> MatchView:
    """Return the caller's view, with the events since they last sent orders."""
    return await interaction.client.services.gameplay.get_view_with_new_events(
        int(match_id), await get_caller_id(interaction)
    )


async def find_next_match_id(interaction: Interaction, match_id: int) -> int | None:
    """Return the most urgent match that awaits the caller, other than `match_id`."""
    search = interaction.client.services.search
    awaiting_ids = await search.list_awaiting_matches(await get_caller_id(interaction))
    return next((other_id for other_id in awaiting_ids if other_id != match_id), None)


async def has_next_match(interaction: Interaction, match_view: MatchView) -> bool:
    """Return whether the player has no decision in this match, but has one in another."""
    if match_view.seat is None or match_view.seat in match_view.awaited_seats:
        return False
    return await find_next_match_id(interaction, match_view.match_id) is not None


async def apply_action_result(
    interaction: Interaction, match_view: MatchView, action_result: ActionResult
) -> Reply:
    if isinstance(action_result, Navigate) and action_result.step == HOME_STEP:
        return await build_home_panel(interaction, match_view)
    if isinstance(action_result, Navigate):
        return build_order_panel(match_view, action_result.step)
    if isinstance(action_result, DraftOrders):
        return await _draft_orders(interaction, match_view, *action_result)
    if isinstance(action_result, RemoveOrders):
        return await _remove_orders(interaction, match_view, *action_result)
    if isinstance(action_result, Modal):
        modal = interaction.client.rejected_inputs.prefill_modal(
            build_order_key(interaction.user.id, match_view, action_result.action), action_result
        )
        modal = modal._replace(
            action=build_custom_id("fill", match_view.match_id, action_result.action)
        )
        return Reply(
            Message("I was too slow to open the form. Press again."),
            ResponseTarget.NEW_EPHEMERAL,
            modal,
        )
    assert not isinstance(action_result, DraftLines), "only a modal submission produces draft lines"
    gameplay = interaction.client.services.gameplay
    try:
        updated_view = await gameplay.submit_order(
            match_view.match_id,
            await get_caller_id(interaction),
            action_result.order,
            match_view.revision,
        )
    except StaleRevisionError:
        return await _refresh_stale_panel(interaction, match_view)
    return await build_home_panel(interaction, updated_view)


async def undo_last_order(interaction: Interaction, match_view: MatchView) -> Reply:
    gameplay = interaction.client.services.gameplay
    try:
        updated_view = await gameplay.undo_order(
            match_view.match_id, await get_caller_id(interaction), match_view.revision
        )
    except StaleRevisionError:
        return await _refresh_stale_panel(interaction, match_view)
    if not updated_view.draft_events:
        updated_view = await load_panel_view(interaction, match_view.match_id)
    return build_order_panel(updated_view, note="↩️ Your last move is taken back.")


async def _add_staff_plan(interaction: Interaction, match_view: MatchView) -> Reply:
    try:
        updated_view = await interaction.client.services.staff_plans.add_plan(
            match_view.match_id, await get_caller_id(interaction), match_view.revision
        )
    except StaleRevisionError:
        return await _refresh_stale_panel(interaction, match_view)
    is_unchanged = updated_view.draft_events == match_view.draft_events
    note = "📋 Your staff would move nothing more." if is_unchanged else None
    return build_order_panel(updated_view, note=note)


async def _draft_orders(
    interaction: Interaction, match_view: MatchView, orders: Sequence[object], step: str
) -> Reply:
    try:
        updated_view, errors = await interaction.client.services.gameplay.draft_orders(
            match_view.match_id,
            await get_caller_id(interaction),
            match_view.revision,
            [partial(_get_order, order) for order in orders],
        )
    except StaleRevisionError:
        return await _refresh_stale_panel(interaction, match_view)
    if len(errors) == len(orders):
        raise errors[0]
    note = "\n".join(f"⚠️ {error}" for error in errors.values())
    return build_order_panel(updated_view, step, note)


def _get_order(order: object, view: object) -> object:
    """The parser of an order that does not depend on `view`."""
    return order


async def _remove_orders(
    interaction: Interaction,
    match_view: MatchView,
    orders: Sequence[object] | None = None,
    step: str = HOME_STEP,
) -> Reply:
    """Remove `orders` from the draft, or by default those of the staff plan."""
    try:
        updated_view, lost_events = await interaction.client.services.staff_plans.remove_orders(
            match_view.match_id, await get_caller_id(interaction), match_view.revision, orders
        )
    except StaleRevisionError:
        return await _refresh_stale_panel(interaction, match_view)
    lines = [f"↩️ {'The staff plan' if orders is None else 'That move'} is taken back."]
    if lost_events:
        lines += [
            "**Also taken back,** as no longer possible:",
            *status.format_event_lines(updated_view, lost_events),
        ]
    return build_order_panel(updated_view, step, "\n".join(lines))


async def _refresh_stale_panel(interaction: Interaction, match_view: MatchView) -> Reply:
    current_view = await load_panel_view(interaction, match_view.match_id)
    return await build_home_panel(interaction, current_view, f"⚠️ {StaleRevisionError()}")


async def open_panel(interaction: Interaction, match_id: int | str) -> Reply:
    services = interaction.client.services
    match_view = await load_panel_view(interaction, match_id)
    note = None
    if match_view.is_attendance_unconfirmed and not match_view.outcome:
        await services.gameplay.confirm_attendance(
            match_view.match_id, await get_caller_id(interaction)
        )
        note = None if match_view.can_act else "✅ You are marked as present."
    return await build_home_panel(interaction, match_view, note)


async def _handle_panel_action(
    interaction: Interaction, match_id: str, revision: str, action: str
) -> Reply:
    match_view = await load_panel_view(interaction, match_id)
    if match_view.revision != int(revision) or not match_view.can_act:
        return await _refresh_stale_panel(interaction, match_view)
    if action == UNDO:
        return await undo_last_order(interaction, match_view)
    if action == STAFF_PLAN:
        return await _add_staff_plan(interaction, match_view)
    if action == UNDO_STAFF_PLAN:
        return await _remove_orders(interaction, match_view)
    if action == TUTORIAL:
        lesson_reply = await tutorial.start_lesson(interaction, "0")
        return lesson_reply._replace(target=ResponseTarget.NEW_EPHEMERAL)
    if action == STANDING_ORDERS:
        return standing_orders.build_standing_orders_panel(match_view)
    action_result = status.get_presenter(match_view).handle_action(
        match_view.view, action, get_selected_values(interaction)
    )
    return await apply_action_result(interaction, match_view, action_result)


async def _show_map_layer(interaction: Interaction, match_id: str, layer: str) -> Reply:
    match_view = await interaction.client.services.gameplay.get_user_view(
        int(match_id), await get_caller_id(interaction)
    )
    presenter = status.get_presenter(match_view)
    if not isinstance(presenter, HasLayers):
        raise InvalidInputError(f"{presenter.game.title} has no map layers. Use `/board`.")
    render = route_render(
        partial(presenter.render_layer, match_view.view, layer),
        is_standard=match_view.config.has_standard_pack,
    )
    return Reply(
        Message(
            "",
            [[status.build_orders_button(match_view)]],
            render,
            status.format_heading(match_view),
        )
    )


COMPONENT_HANDLERS: Mapping[str, Handler] = {
    "orders": open_panel,
    "do": _handle_panel_action,
    "layer": _show_map_layer,
}
