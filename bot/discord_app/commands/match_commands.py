"""The commands about one match: the board, the hand, the log and resigning."""

from collections.abc import Mapping

from discord import app_commands

from bot.discord_app.base_client import Interaction
from bot.discord_app.commands import (
    admin,
    clocks,
    notes,
    order_panel,
    replay_commands,
    standing_orders,
    typed_orders,
)
from bot.discord_app.interactions import confirmation, match_resolver
from bot.discord_app.interactions.match_resolver import (
    MATCH_OPTION_HELP,
    AmbiguousMatchError,
    MatchCommand,
    MatchName,
    require_seat,
)
from bot.discord_app.interactions.responses import (
    Command,
    Handler,
    Reply,
    ResponseTarget,
    get_selected_values,
    sends_reply,
)
from bot.discord_app.interactions.user_lookup import get_caller_id
from bot.models.match_record import MatchRecord
from bot.presentation.components import NOT_SENT, Button, ButtonStyle
from bot.presentation.games.features import HasIntelligence
from bot.presentation.messages import damage_messages, status, text
from bot.presentation.messages.message import Message, build_custom_id
from bot.services.damage.detection import DamagedMatchError
from bot.services.damage.endings import can_resign, is_resignation_rated, resign_damaged_match
from bot.services.matches.match_view import MatchView
from engine.core.errors import InvalidInputError, InvalidStateError

MAX_LOG_PAGE_LENGTH = 2400


async def _show_orders(interaction: Interaction, match_view: MatchView) -> Reply:
    return await order_panel.open_panel(interaction, match_view.match_id)


async def _show_board(interaction: Interaction, match_view: MatchView) -> Reply:
    public_view = await interaction.client.services.gameplay.get_public_view(match_view.match_id)
    content = f"{status.format_heading(public_view)}\n{status.format_status(public_view)}"
    buttons = [status.build_orders_button(public_view), *status.build_layer_buttons(public_view)]
    message = Message(content, [buttons], status.get_board_renderer(public_view))
    is_in_match_thread = interaction.channel_id == public_view.match_channel.thread_id
    return Reply(message, ResponseTarget.CHANNEL if is_in_match_thread else ResponseTarget.PANEL)


async def _show_hand(interaction: Interaction, match_view: MatchView) -> Reply:
    require_seat(match_view)
    lines = status.get_presenter(match_view).format_hand(match_view.view)
    if match_view.draft_events:
        lines.append(f"📝 This includes your draft. **{NOT_SENT}**")
    rows = [[status.build_orders_button(match_view)]]
    return Reply(
        Message(
            "\n".join(lines),
            rows,
            status.get_board_renderer(match_view),
            status.format_heading(match_view),
        )
    )


async def _show_intelligence(interaction: Interaction, match_view: MatchView) -> Reply:
    require_seat(match_view)
    presenter = status.get_presenter(match_view)
    if not isinstance(presenter, HasIntelligence):
        raise InvalidInputError(f"{presenter.game.title} has no `/intel`. Use `/board`.")
    lines = presenter.format_intelligence(match_view.view)
    rows = [[status.build_orders_button(match_view)]]
    return Reply(
        Message(
            text.join_lines(lines),
            rows,
            status.get_board_renderer(match_view),
            status.format_heading(match_view),
        )
    )


async def _show_log(interaction: Interaction, match_view: MatchView) -> Reply:
    return await _show_log_page(interaction, str(match_view.match_id))


async def _show_log_page(interaction: Interaction, match_id: str, page: str | None = None) -> Reply:
    gameplay = interaction.client.services.gameplay
    match_view = await gameplay.get_user_view(
        int(match_id), await get_caller_id(interaction), include_all_events=True
    )
    pages = text.paginate_sections(
        status.format_event_sections(match_view), MAX_LOG_PAGE_LENGTH
    ) or ["Nothing has happened yet."]
    last_index = len(pages) - 1
    page_index = last_index if page is None else min(int(page), last_index)
    buttons = [
        Button("Earlier", build_custom_id("log", match_id, page_index - 1), enabled=page_index > 0),
        Button(
            "Later",
            build_custom_id("log", match_id, page_index + 1),
            enabled=page_index < last_index,
        ),
    ]
    content = pages[page_index] + (
        f"\n\n{status.format_status(match_view)}" if page_index == last_index else ""
    )
    heading = f"{status.format_heading(match_view)} · page {page_index + 1} of {len(pages)}"
    rows = [*([buttons] if last_index else []), [status.build_return_button(match_view)]]
    return Reply(Message(content, rows, heading=heading))


async def ask_resign_confirmation(interaction: Interaction, match_view: MatchView) -> Reply:
    require_seat(match_view)
    if match_view.outcome:
        raise InvalidStateError("This match is already over.")
    mode_presenter = status.get_mode_presenter(match_view)
    buttons = [
        Button(
            mode_presenter.resign_label,
            build_custom_id("resign", match_view.match_id),
            ButtonStyle.DANGER,
        ),
        status.build_play_on_button(match_view),
    ]
    content = mode_presenter.resign_question
    return Reply(Message(content, [buttons], heading=status.format_heading(match_view)))


async def _confirm_resign(interaction: Interaction, match_id: str) -> Reply:
    services, user_id = interaction.client.services, await get_caller_id(interaction)
    try:
        return await order_panel.build_home_panel(
            interaction, await services.gameplay.resign_match(int(match_id), user_id)
        )
    except DamagedMatchError as error:
        await resign_damaged_match(services.match_repository, error.record, user_id)
        heading = damage_messages.format_heading(error.record)
        return Reply(Message("You have resigned.", heading=heading))


async def _ask_to_resign_damaged(interaction: Interaction, record: MatchRecord) -> Reply:
    is_rated = await is_resignation_rated(interaction.client.services.match_repository, record)
    return confirmation.build_question(
        damage_messages.format_heading(record),
        "**Resign this match?** The other side wins, even if the match could have been repaired. "
        f"The result will be {'rated' if is_rated else 'unrated'}.",
        "Resign",
        build_custom_id("resign", record.id),
    )


async def _ask_abandon_confirmation(interaction: Interaction, match_view: MatchView) -> Reply:
    require_seat(match_view)
    match_resolver.require_running(match_view)
    match_view.mode.check_offer_allowed(match_view.config)
    if all(user.discord_id in (None, interaction.user.id) for user in match_view.players):
        raise InvalidStateError("You have no opponent to ask. Take your time, or `/resign`.")
    return confirmation.build_question(
        status.format_heading(match_view),
        "Abandon this match? It ends with no winner as soon as you both agree.",
        "Abandon",
        build_custom_id("confirm-abandon", match_view.match_id),
    )


@confirmation.run_once
async def _confirm_abandon(interaction: Interaction, match_id: str) -> Reply:
    match_view = await interaction.client.services.gameplay.get_user_view(
        int(match_id), await get_caller_id(interaction)
    )
    return await clocks.MATCH_COMMANDS["abandon"].handler(interaction, match_view)


_MATCH_COMMANDS: Mapping[str, MatchCommand] = {
    "orders": MatchCommand("Open your private order panel", _show_orders),
    **typed_orders.build_match_commands(),
    "undo": MatchCommand("Take back your last unsent move", order_panel.undo_last_order),
    "board": MatchCommand("Show the public board", _show_board, public=True),
    "hand": MatchCommand("See your own forces and secrets, in private", _show_hand),
    "intel": MatchCommand("See what you can work out about the enemy", _show_intelligence),
    "log": MatchCommand("Read what has happened in a match", _show_log, public=True),
    "resign": MatchCommand("Give up a match", ask_resign_confirmation),
    **notes.MATCH_COMMANDS,
    **standing_orders.MATCH_COMMANDS,
    **clocks.MATCH_COMMANDS,
    "abandon": clocks.MATCH_COMMANDS["abandon"]._replace(handler=_ask_abandon_confirmation),
    **replay_commands.MATCH_COMMANDS,
}


def _build_slash_command(name: str) -> Command:
    description, handler, public = _MATCH_COMMANDS[name]

    @app_commands.command(name=name, description=description)
    @app_commands.describe(match=match_resolver.PUBLIC_MATCH_HELP if public else MATCH_OPTION_HELP)
    @app_commands.autocomplete(
        match=match_resolver.suggest_public_match if public else match_resolver.suggest_match
    )
    @sends_reply
    async def run_command(interaction: Interaction, match: MatchName | None = None) -> Reply:
        try:
            match_view = await match_resolver.resolve_match(interaction, match, public=public)
        except AmbiguousMatchError as undecided:
            return Reply(Message(f"`/{name}` in which match?", [undecided.build_menu(name)]))
        except DamagedMatchError as error:
            match_repository = interaction.client.services.match_repository
            if name == "resign" and can_resign(
                match_repository, error.record, await get_caller_id(interaction)
            ):
                return await _ask_to_resign_damaged(interaction, error.record)
            raise
        return await handler(interaction, match_view)

    return run_command


async def _handle_match_selection(interaction: Interaction, command_name: str) -> Reply:
    match_id = int(get_selected_values(interaction)[0])
    match_view = await match_resolver.get_selected_match(
        interaction, match_id, public=_MATCH_COMMANDS[command_name].public
    )
    return await _MATCH_COMMANDS[command_name].handler(interaction, match_view)


COMMANDS: list[Command] = [_build_slash_command(name) for name in _MATCH_COMMANDS]
COMPONENT_HANDLERS: Mapping[str, Handler] = {
    "log": _show_log_page,
    "resign": _confirm_resign,
    "pick": _handle_match_selection,
    "confirm-abandon": _confirm_abandon,
    **admin.COMPONENT_HANDLERS,
    **confirmation.COMPONENT_HANDLERS,
}
