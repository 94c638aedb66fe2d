"""`/clock`, `/pause` and `/abandon`, and the buttons on clock notifications."""

from collections.abc import Mapping
from functools import partial

from bot.discord_app.base_client import Interaction
from bot.discord_app.commands import order_panel
from bot.discord_app.interactions.match_resolver import MatchCommand
from bot.discord_app.interactions.responses import Handler, Reply
from bot.discord_app.interactions.user_lookup import get_caller_id
from bot.models.match_metadata import PLAYER_ACTION_TYPES, MatchActionType
from bot.presentation.components import Button, ButtonStyle, Row
from bot.presentation.messages import notifications, status, time_formatting
from bot.presentation.messages.message import Message, build_custom_id
from bot.services.matches.match_view import MatchView
from engine.core.game import Seat


def build_clock_panel(match_view: MatchView, note: str | None = None) -> Reply:
    lines = [
        note,
        status.get_mode_presenter(match_view).format_timing(match_view),
        status.format_status(match_view),
    ]
    if match_view.config.pace.is_timed and not match_view.outcome:
        lines += [_format_seat_clock(match_view, seat) for seat in range(len(match_view.players))]
    rows: list[Row] = []
    if match_view.seat is not None and not match_view.outcome:
        for request in match_view.metadata.requests:
            action_type = request.action.action_type
            if (
                action_type in PLAYER_ACTION_TYPES
                and match_view.players[match_view.seat].id in request.needs
            ):
                lines.append(f"**Your opponent asks to {action_type} the match.**")
                rows.append(notifications.build_request_buttons(match_view, request))
            elif action_type in PLAYER_ACTION_TYPES:
                _, decline = notifications.build_request_buttons(match_view, request)
                rows.append([decline._replace(label=f"Withdraw your offer to {action_type}")])
        if match_view.metadata.paused and match_view.seat not in match_view.awaited_seats:
            lines.append("-# If you resume, your opponent has at least 24 hours for this move.")
        if status.is_opponent_timed_out(match_view):
            rows.append(notifications.build_timeout_buttons(match_view))
        rows.append(_build_offer_buttons(match_view))
    return Reply(
        Message("\n".join(filter(None, lines)), rows, heading=status.format_heading(match_view))
    )


def _format_seat_clock(match_view: MatchView, seat: Seat) -> str:
    clock_view = match_view.clocks[seat]
    reserve_label = "left" if match_view.config.pace.is_live else "of extra time left"
    away_text = (
        f", away until {time_formatting.format_timestamp(clock_view.away_until, 'f')}"
        if clock_view.away_until
        else ""
    )
    return (
        f"- {status.format_player(match_view, seat)}: "
        f"{time_formatting.format_duration(clock_view.reserve)} {reserve_label}{away_text}"
    )


def _build_offer_buttons(match_view: MatchView) -> list[Button]:
    match_id, buttons = match_view.match_id, []
    offer_types = () if match_view.config.tournament else match_view.mode.offer_types
    if match_view.metadata.paused:
        buttons.append(Button("Resume", build_custom_id("resume", match_id), ButtonStyle.SUCCESS))
    elif MatchActionType.PAUSE in offer_types and match_view.config.pace.is_timed:
        buttons.append(
            Button("Ask to pause", build_custom_id("offer", match_id, MatchActionType.PAUSE))
        )
    if MatchActionType.ABANDON in offer_types:
        buttons.append(
            Button("Ask to abandon", build_custom_id("offer", match_id, MatchActionType.ABANDON))
        )
    return [*buttons, status.build_orders_button(match_view)]


async def _show_clocks(interaction: Interaction, match_view: MatchView) -> Reply:
    return build_clock_panel(match_view)


async def _run_offer_command(
    action_type: MatchActionType, interaction: Interaction, match_view: MatchView
) -> Reply:
    return await _handle_offer(interaction, str(match_view.match_id), action_type)


async def _handle_offer(interaction: Interaction, match_id: str, action_type: str) -> Reply:
    clock_service = interaction.client.services.clocks
    match_view = await clock_service.offer_action(
        int(match_id), await get_caller_id(interaction), MatchActionType(action_type)
    )
    is_pending = any(
        request.action.action_type == action_type for request in match_view.metadata.requests
    )
    pending_note = (
        f"I have asked your opponent to {action_type} the match. It lapses if they play on."
    )
    return build_clock_panel(match_view, pending_note if is_pending else None)


async def _handle_request_answer(
    interaction: Interaction, match_id: str, request_number: str, answer: str
) -> Reply:
    clock_service, agrees = interaction.client.services.clocks, answer == "yes"
    match_view = await clock_service.answer_request(
        int(match_id), await get_caller_id(interaction), int(request_number), consents=agrees
    )
    is_pending = any(
        request.number == int(request_number) for request in match_view.metadata.requests
    )
    note = "You agreed." if agrees else "It is called off."
    return build_clock_panel(
        match_view, f"{note} Someone else has yet to answer." if is_pending else note
    )


async def _handle_timeout_claim(interaction: Interaction, match_id: str) -> Reply:
    return order_panel.build_order_panel(
        await interaction.client.services.clocks.claim_win_on_time(
            int(match_id), await get_caller_id(interaction)
        )
    )


async def _handle_give_time(interaction: Interaction, match_id: str) -> Reply:
    clock_service = interaction.client.services.clocks
    return build_clock_panel(
        await clock_service.give_time(int(match_id), await get_caller_id(interaction))
    )


async def _handle_resume(interaction: Interaction, match_id: str) -> Reply:
    return build_clock_panel(
        await interaction.client.services.clocks.resume_match(
            int(match_id), await get_caller_id(interaction)
        )
    )


async def _handle_keep_open(interaction: Interaction, match_id: str) -> Reply:
    match_view = await interaction.client.services.clocks.keep_open(
        int(match_id), await get_caller_id(interaction)
    )
    return build_clock_panel(match_view, "The match stays open.")


MATCH_COMMANDS: Mapping[str, MatchCommand] = {
    "clock": MatchCommand(
        "See the clocks, claim a win on time, or resume a paused match", _show_clocks
    ),
    "pause": MatchCommand(
        "Ask your opponent to stop the clocks", partial(_run_offer_command, MatchActionType.PAUSE)
    ),
    "abandon": MatchCommand(
        "Ask your opponent to end with no winner",
        partial(_run_offer_command, MatchActionType.ABANDON),
    ),
}
COMPONENT_HANDLERS: Mapping[str, Handler] = {
    "offer": _handle_offer,
    "request": _handle_request_answer,
    "claim": _handle_timeout_claim,
    "give-time": _handle_give_time,
    "resume": _handle_resume,
    "keep-open": _handle_keep_open,
}
