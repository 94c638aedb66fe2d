"""Runs an interaction's handler and responds before Discord's deadline, also after an error."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Mapping, Sequence
from enum import Enum, auto
from functools import wraps
from typing import Any, Concatenate, NamedTuple

import discord

from bot import logs
from bot.discord_app.base_client import Interaction
from bot.discord_app.error_codes import REQUEST_ERRORS, UNKNOWN_INTERACTION
from bot.discord_app.interactions.open_panels import PanelPosition
from bot.discord_app.interactions.responder import Responder
from bot.models.errors import StoreError
from bot.models.user import DiscordIdentity
from bot.presentation.components import Modal
from bot.presentation.messages.error_messages import format_error
from bot.presentation.messages.message import Message
from bot.services import log_context
from engine.core.errors import UserError

DEFER_TIMEOUT_SECONDS = 1.0
"""How long a handler may run before the interaction is acknowledged. Discord allows three."""
MAX_TRUSTED_AGE_SECONDS = 1.5
"""An interaction that seems older is executed only if Discord accepts its acknowledgement."""

log = logging.getLogger(__name__)


class ResponseTarget(Enum):
    PANEL = auto()
    """Replaces the ephemeral message that was clicked, or else is a new ephemeral message."""
    NEW_EPHEMERAL = auto()
    """A new ephemeral message. The message that was clicked is unchanged."""
    CHANNEL = auto()
    """A new public message."""
    SOURCE = auto()
    """Replaces the public message that was clicked."""


class Reply(NamedTuple):
    message: Message
    target: ResponseTarget = ResponseTarget.PANEL
    modal: Modal | None = None
    """A modal to open. It cannot follow a deferral, in which case `message` is sent instead."""
    continuation: Callable[[], Awaitable[Reply]] | None = None
    """Slow work that starts once `message` has replaced a panel.

    Its reply replaces `message`, unless a later click has.
    """
    live_position: PanelPosition | None = None
    """Set if `message` is an order panel that should show the opponent's next move by itself."""
    on_sent: Callable[[int], Awaitable[None]] | None = None
    """Receives the id of a new public message, once Discord has accepted it."""
    updates: AsyncIterator[Message] | None = None
    """Later versions of a private `message`. Each replaces it, until a later click does."""


Handler = Callable[..., Awaitable[Reply]]
Command = discord.app_commands.Command[Any, ..., None]


def get_identity(user: discord.User | discord.Member) -> DiscordIdentity:
    # A nickname is specific to one server, but the stored name is shown in all of them.
    return DiscordIdentity(user.id, user.global_name or user.name)


def get_selected_values(interaction: Interaction) -> Sequence[str]:
    """Return the values selected in the menu that raised `interaction`."""
    data: Mapping[str, object] = interaction.data or {}
    values = data.get("values")
    return values if isinstance(values, list) else []


def sends_reply[**Options](
    handler: Callable[Concatenate[Interaction, Options], Awaitable[Reply]],
) -> Callable[Concatenate[Interaction, Options], Coroutine[Any, Any, None]]:
    """Wrap `handler`, which returns a `Reply`, as a command callback that sends it."""

    @wraps(handler)
    async def callback(
        interaction: Interaction, /, *args: Options.args, **kwargs: Options.kwargs
    ) -> None:
        await handle_interaction(interaction, lambda: handler(interaction, *args, **kwargs))

    return callback


async def handle_interaction(
    interaction: Interaction, handler: Callable[[], Awaitable[Reply]]
) -> None:
    """Run `handler` and send its reply, unless `interaction` has expired."""
    with interaction.client.burst_detector.track_interaction():
        await _run_and_respond(interaction, handler)


async def _run_and_respond(
    interaction: Interaction, handler: Callable[[], Awaitable[Reply]]
) -> None:
    log_context.reset_context()
    client, responder = interaction.client, Responder(interaction)
    delay = client.services.clock.get_time() - interaction.created_at.timestamp()
    age = client.clock_skew.estimate_age(delay)
    # After a gateway gap, Discord replays clicks that their players have already seen fail.
    if age > MAX_TRUSTED_AGE_SECONDS and not await _try_request(responder.defer_response()):
        return

    async def run_unless_expired() -> Reply | None:
        return None if responder.is_expired else await _run_handler(handler)

    handler_task = asyncio.ensure_future(client.handler_limiter.run_handler(run_unless_expired))
    await asyncio.wait([handler_task], timeout=DEFER_TIMEOUT_SECONDS / (1 + age))
    if not handler_task.done():
        await _try_request(responder.defer_response())
    if (reply := await handler_task) is None or responder.is_expired:
        return
    await _send_reply(interaction, responder, reply)
    if responder.is_acknowledged:
        client.clock_skew.record_acknowledged(delay)
        if reply.on_sent and responder.public_message_id:
            await reply.on_sent(responder.public_message_id)
        if reply.updates:
            await _send_updates(interaction, responder, reply.updates)
        if reply.continuation:
            ticket = responder.get_panel_ticket()
            final_reply = await _run_handler(reply.continuation)
            if not ticket.is_superseded:
                await _send_reply(interaction, responder, final_reply._replace(target=reply.target))


async def _send_updates(
    interaction: Interaction, responder: Responder, updates: AsyncIterator[Message]
) -> None:
    try:
        await _try_request(responder.stream_edits(updates))
    except Exception as error:
        reply = Reply(Message(report_error(error)), ResponseTarget.NEW_EPHEMERAL)
        await _send_reply(interaction, responder, reply)


async def _run_handler(handler: Callable[[], Awaitable[Reply]]) -> Reply:
    try:
        return await handler()
    except Exception as error:
        return Reply(Message(report_error(error)), ResponseTarget.NEW_EPHEMERAL)


async def _send_reply(interaction: Interaction, responder: Responder, reply: Reply) -> None:
    message, target, modal = reply.message, reply.target, reply.modal
    if modal and not responder.is_acknowledged:
        await _try_request(responder.open_modal(modal))
        return
    source, is_private = (
        interaction.message,
        target in (ResponseTarget.PANEL, ResponseTarget.NEW_EPHEMERAL),
    )
    # An ephemeral panel must never replace a public message.
    replaces_source = target is ResponseTarget.SOURCE or bool(
        target is ResponseTarget.PANEL and source and source.flags.ephemeral
    )
    open_panels, discord_id = interaction.client.open_panels, interaction.user.id
    if source and replaces_source and not reply.live_position:
        open_panels.mark_replaced(discord_id, source.id)
    try:
        send_request = responder.send_message(
            message, is_private=is_private, replaces_source=replaces_source
        )
        if await _try_request(send_request):
            if reply.live_position and responder.panel_id:
                open_panels.add_panel(
                    discord_id, reply.live_position, responder.panel_id, responder.edit_panel
                )
            return
        if responder.is_expired:
            return
        error_text = "I could not show that. `/orders` shows where your match stands."
    except Exception as error:
        error_text = report_error(error)
    await _try_request(
        responder.send_message(Message(error_text), is_private=True, replaces_source=False)
    )


async def _try_request(request: Awaitable[object]) -> bool:
    """Return whether `request` succeeded."""
    try:
        await request
    except REQUEST_ERRORS as error:
        context, reason = log_context.format_context(), logs.format_error_summary(error)
        # Under overload many expire at once, and formatting their tracebacks would add to it.
        is_expired = getattr(error, "code", None) == UNKNOWN_INTERACTION
        exc_info = None if is_expired else error
        log.warning("An answer%s did not reach Discord: %s", context, reason, exc_info=exc_info)
        return False
    return True


def report_error(error: Exception) -> str:
    """Return the user-facing text for `error`, and log it unless it is a `UserError`."""
    if isinstance(error, UserError):
        return format_error(error)
    log.error("An interaction failed%s", log_context.format_context(), exc_info=error)
    if isinstance(error, StoreError):
        return f"That could not be saved ({error}), so nothing changed. Please tell the bot's host."
    return "Something went wrong on my side. `/orders` shows where your match stands."
