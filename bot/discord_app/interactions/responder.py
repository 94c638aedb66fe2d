"""The requests that respond to one interaction. The first response never carries an upload."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import nullcontext, suppress
from enum import Enum, auto
from http import HTTPStatus
from itertools import count

import discord

from bot import logs
from bot.discord_app.base_client import Interaction
from bot.discord_app.delivery.upload_scheduler import UploadPriority
from bot.discord_app.error_codes import (
    ALREADY_ACKNOWLEDGED,
    REQUEST_ERRORS,
    UNKNOWN_INTERACTION,
    UPLOAD_REJECTED,
)
from bot.discord_app.interactions.edit_sequencer import EditTicket
from bot.discord_app.interactions.modals import build_discord_modal
from bot.discord_app.payloads import build_panel_payload, build_post_payload
from bot.discord_app.retained_attachments import find_attachment
from bot.presentation.components import Modal
from bot.presentation.messages.message import Message, get_upload_size, render_picture
from bot.presentation.messages.text_board import format_text_board, insert_text
from bot.presentation.rendering.picture import Picture
from bot.services import log_context

UPLOAD_WAIT_SECONDS = 1.0
"""A response that waits longer for the uplink is sent as text, and its picture follows."""
STALLED_EDIT_SECONDS = 5.0
"""A panel whose earlier edit takes longer is not reused, since that edit could still arrive."""
REQUEST_TIMEOUT_SECONDS = 60
UPLOAD_PENDING_TEXT = "-# The attachment is on its way."
UPLOAD_FAILED_TEXT = "Discord refused the file. Try again later, or in a DM or another server."

log = logging.getLogger(__name__)


class OriginalResponse(Enum):
    """The message that `edit_original_response` changes."""

    SOURCE = auto()
    PRIVATE_PLACEHOLDER = auto()
    PUBLIC_PLACEHOLDER = auto()


class Responder:
    def __init__(self, interaction: Interaction) -> None:
        self._interaction = interaction
        self._original: OriginalResponse | None = None
        self._placeholder_id: int | None = None
        self.is_acknowledged = False
        self.is_expired = False
        """Whether Discord rejected the deferral as too late. The user then saw the click fail."""
        self.panel_id: int | None = None
        """The id of the ephemeral message that holds the response, which `edit_panel` changes."""
        self.public_message_id: int | None = None
        """The id of the new public message that was sent, if any."""
        self._latest_ticket: EditTicket | None = None

    async def defer_response(self) -> None:
        """Acknowledge before the reply is known. For a click, this has no visible effect."""
        has_source = self._interaction.message is not None
        await self._acknowledge_with_retry(
            OriginalResponse.SOURCE if has_source else OriginalResponse.PRIVATE_PLACEHOLDER
        )

    async def open_modal(self, modal: Modal) -> None:
        await self._interaction.response.send_modal(build_discord_modal(modal))
        self.is_acknowledged = True

    async def send_message(
        self, message: Message, *, is_private: bool, replaces_source: bool
    ) -> None:
        """Send `message`, unless a newer response has replaced the same source meanwhile."""
        source = self._interaction.message
        ticket = self._issue_ticket(source.id) if source and replaces_source else None
        target = (
            OriginalResponse.PRIVATE_PLACEHOLDER
            if is_private
            else OriginalResponse.PUBLIC_PLACEHOLDER
        )
        target = OriginalResponse.SOURCE if ticket else target
        if ticket and is_private and await self._try_edit_keeping_picture(message, ticket):
            self.panel_id = ticket.message_id
            return
        must_wait = message.has_upload or (ticket and ticket.lock.locked())
        if not (self.is_acknowledged or must_wait):
            await self._respond_directly(message, ticket, is_private=is_private)
            return
        # An error in either is raised only when both have ended, so that it can be reported.
        acknowledgement, picture = await asyncio.gather(
            self._acknowledge_with_retry(target), render_picture(message), return_exceptions=True
        )
        if isinstance(acknowledgement, BaseException):
            raise acknowledgement
        if isinstance(picture, BaseException):
            raise picture
        if self._original is OriginalResponse.PUBLIC_PLACEHOLDER and not message.has_upload:
            target = (
                OriginalResponse.PUBLIC_PLACEHOLDER
            )  # Only an error follows a public placeholder.
        if ticket and is_private and not await ticket.wait_for_earlier_edit(STALLED_EDIT_SECONDS):
            if ticket.is_superseded:
                return
            ticket = None
        elif self._original is target:
            ticket = ticket or self._issue_ticket(self._placeholder_id or self._interaction.id)
        elif self._original is not OriginalResponse.SOURCE:
            await self._interaction.edit_original_response(content="Posted below.")
        self.panel_id = ticket.message_id if ticket and is_private else None
        if message.has_upload:
            await self._send_with_upload(message, picture, ticket, is_private=is_private)
        else:
            await self._edit_or_follow_up(message, None, ticket, is_private=is_private)

    async def edit_panel(self, message: Message) -> None:
        """Replace the panel again, with the interaction's token. A newer click supersedes this."""
        assert self.panel_id is not None
        ticket = self._issue_ticket(self.panel_id)
        picture = await render_picture(message)
        await self._send_with_upload(message, picture, ticket, is_private=True)

    async def stream_edits(self, messages: AsyncIterator[Message]) -> None:
        """Replace the panel with each of `messages`, until a newer click replaces it.

        A response that was sent as a follow-up has no `panel_id`, and is not edited.
        """
        if self.panel_id is None:
            return
        ticket = self.get_panel_ticket()
        async for message in messages:
            if ticket.is_superseded:
                return
            if message.has_upload:
                picture = await render_picture(message)
                await self._send_with_upload(message, picture, ticket, is_private=True)
            else:
                await self._edit_or_follow_up(message, None, ticket, is_private=True)

    async def _try_edit_keeping_picture(self, message: Message, ticket: EditTicket) -> bool:
        """Return whether the source showed the picture of `message`, and was edited to keep it."""
        interaction = self._interaction
        if (
            not (interaction.message and message.picture_key)
            or message.document
            or ticket.lock.locked()
            or not (attachment := find_attachment(interaction.message, message.picture_key))
        ):
            return False
        edit_kwargs = build_panel_payload(message, retained=attachment).edit_kwargs
        try:
            async with ticket.lock, asyncio.timeout(REQUEST_TIMEOUT_SECONDS):
                if self.is_acknowledged:
                    await interaction.edit_original_response(**edit_kwargs)
                else:
                    await interaction.response.edit_message(**edit_kwargs)
        except discord.HTTPException as error:
            # An earlier edit has replaced the attachment since this click.
            if error.status == HTTPStatus.BAD_REQUEST:
                return False
            raise
        self._original, self.is_acknowledged = OriginalResponse.SOURCE, True
        return True

    def get_panel_ticket(self) -> EditTicket:
        """Return the response's ticket. A new one would supersede a click made as it was sent."""
        message_id, ticket = self.panel_id or self._interaction.id, self._latest_ticket
        return (
            ticket if ticket and ticket.message_id == message_id else self._issue_ticket(message_id)
        )

    def _issue_ticket(self, message_id: int) -> EditTicket:
        self._latest_ticket = self._interaction.client.edits.issue_ticket(message_id)
        return self._latest_ticket

    async def _acknowledge_with_retry(self, original: OriginalResponse) -> None:
        """Send a deferral, and retry once if its connection drops. Raise if Discord rejects it."""
        if self.is_acknowledged:
            return
        for attempt in count(1):
            try:
                callback = await self._interaction.response.defer(
                    ephemeral=original is OriginalResponse.PRIVATE_PLACEHOLDER,
                    thinking=original is not OriginalResponse.SOURCE,
                )
                self._placeholder_id = callback.message_id if callback else None
                break
            except discord.HTTPException as error:
                self.is_expired = error.code == UNKNOWN_INTERACTION
                if error.code != ALREADY_ACKNOWLEDGED or attempt == 1:
                    raise
                break
            except REQUEST_ERRORS:
                if attempt > 1:
                    raise
        self._original, self.is_acknowledged = original, True

    async def _respond_directly(
        self, message: Message, ticket: EditTicket | None, *, is_private: bool
    ) -> None:
        payload = build_panel_payload(message) if is_private else build_post_payload(message)
        message_id: int | None
        if ticket:
            async with ticket.lock:
                await self._interaction.response.edit_message(**payload.edit_kwargs)
            self._original, message_id = OriginalResponse.SOURCE, ticket.message_id
        else:
            callback = await self._interaction.response.send_message(
                **payload.send_kwargs, ephemeral=is_private
            )
            message_id = callback.message_id
            if not is_private:
                self.public_message_id = message_id
        self.panel_id = message_id if is_private else None
        self.is_acknowledged = True

    async def _send_with_upload(
        self,
        message: Message,
        picture: Picture | None,
        ticket: EditTicket | None,
        *,
        is_private: bool,
    ) -> None:
        async def send_text(addition: str) -> None:
            text_only_message = insert_text(
                message._replace(document=None), addition, is_panel=is_private
            )
            await self._edit_or_follow_up(text_only_message, None, ticket, is_private=is_private)

        byte_count = get_upload_size(message, picture)
        try:
            with self._interaction.client.uploads.reserve_capacity(
                byte_count, UploadPriority.RESPONSE
            ) as reservation:
                if ticket and not reservation.granted.is_set():
                    with suppress(TimeoutError):
                        await asyncio.wait_for(reservation.granted.wait(), UPLOAD_WAIT_SECONDS)
                    if not reservation.granted.is_set():
                        await send_text(UPLOAD_PENDING_TEXT)
                await reservation.granted.wait()
                await self._edit_or_follow_up(message, picture, ticket, is_private=is_private)
        except REQUEST_ERRORS as error:
            if getattr(error, "code", None) not in UPLOAD_REJECTED:
                context, reason = log_context.format_context(), logs.format_error_summary(error)
                log.warning("An upload%s did not reach Discord: %s", context, reason, exc_info=True)
            await send_text(format_text_board(picture) if picture else UPLOAD_FAILED_TEXT)

    async def _edit_or_follow_up(
        self,
        message: Message,
        picture: Picture | None,
        ticket: EditTicket | None,
        *,
        is_private: bool,
    ) -> None:
        """Edit the original response if there is a `ticket` for it, or else send a follow-up."""
        interaction, byte_count = self._interaction, get_upload_size(message, picture)
        async with (
            ticket.lock if ticket else nullcontext(),
            asyncio.timeout(REQUEST_TIMEOUT_SECONDS),
        ):
            if ticket and ticket.is_superseded:
                return
            payload = (
                build_panel_payload(message, picture)
                if is_private
                else build_post_payload(message, picture)
            )
            try:
                with interaction.client.uploads.measure_throughput(byte_count):
                    if ticket:
                        await interaction.edit_original_response(**payload.edit_kwargs)
                    else:
                        sent = await interaction.followup.send(
                            **payload.send_kwargs, ephemeral=is_private, wait=True
                        )
                        if not is_private:
                            self.public_message_id = sent.id
            finally:
                # discord.py closes the files of a post, but not those of an interaction response.
                for file in payload.files:
                    file.close()
