"""Dispatches interactions to the bot, and implements the REST endpoints for its responses."""

import asyncio
import time
from dataclasses import dataclass, field

from tests.support.loopback.channels import require_allowed_content, require_editable
from tests.support.loopback.entities import (
    DEFAULT_PERMISSIONS,
    Json,
    LoopbackChannel,
    LoopbackUser,
    generate_snowflake,
)
from tests.support.loopback.errors import ApiError, ApiErrorCode
from tests.support.loopback.gateway import LoopbackGateway
from tests.support.loopback.messages import LoopbackMessage, RequestBody

COMMAND, COMPONENT, AUTOCOMPLETE = 2, 3, 4
NEW_MESSAGE, DEFERRED_MESSAGE, DEFERRED_UPDATE, UPDATE, AUTOCOMPLETE_RESULT = 4, 5, 6, 7, 8
MODAL_SUBMIT = 5
MODAL_RESPONSE = 9
DEFERRED_TIMEOUT_SECONDS = 30.0
"""How long a user waits for a deferred response. Its token would be valid for 15 minutes."""


class NoResponseError(Exception):
    """The user saw "This interaction failed". The bot may still have executed it."""


@dataclass(eq=False)
class LoopbackInteraction:
    user: LoopbackUser
    channel: LoopbackChannel
    data: Json
    source_message: LoopbackMessage | None = None
    """The message that was clicked."""
    is_autocomplete: bool = False
    """If true, the suggestions are returned as a message with one line for each."""
    id: int = field(default_factory=generate_snowflake)
    sent_at: float = field(default_factory=time.perf_counter)
    acknowledged_at: float | None = None
    responded_at: float | None = None
    """When content was first shown. All three times are from `time.perf_counter`."""
    original_response: LoopbackMessage | None = None


class InteractionEndpoints:
    def __init__(self, bot: LoopbackUser, gateway: LoopbackGateway) -> None:
        self.response_timeout = 3.0
        """Seconds allowed for the first response."""
        self.commands: dict[str, Json] = {}
        self.has_entry_point = False
        """Whether the application has an Activity, whose command a sync may not remove."""
        self.clock_offset = 0.0
        """How many seconds Discord's clock is ahead of the host's, in an interaction's id."""
        self.by_token: dict[str, LoopbackInteraction] = {}
        self._bot, self._gateway = bot, gateway
        self._pending_responses: dict[
            LoopbackInteraction, asyncio.Future[LoopbackMessage | None]
        ] = {}

    async def send_interaction(self, interaction: LoopbackInteraction) -> LoopbackMessage:
        """Send `interaction` to the bot, and return the first message that it shows."""
        if not self._gateway.has_session:
            raise NoResponseError("The bot is offline")
        interaction.id = generate_snowflake(self.clock_offset)
        self.by_token[_get_token(interaction)] = interaction
        future = self._pending_responses[interaction] = asyncio.Future[LoopbackMessage | None]()
        self._gateway.dispatch_event("INTERACTION_CREATE", self._build_payload(interaction))
        try:
            await asyncio.wait([future], timeout=self.response_timeout)
            if interaction.acknowledged_at and not future.done():
                await asyncio.wait([future], timeout=DEFERRED_TIMEOUT_SECONDS)
        finally:
            del self._pending_responses[interaction]
        if future.done() and (message := future.result()):
            return message
        raise NoResponseError(f"No response to {interaction.data}")

    def fail_pending_interactions(self) -> None:
        """Stop waiting for responses, because the bot's process has exited."""
        for future in self._pending_responses.values():
            if not future.done():
                future.set_result(None)

    def list_commands(self, body: RequestBody, application: str) -> list[Json]:
        return list(self.commands.values())

    def sync_commands(self, body: RequestBody, application: str) -> list[Json]:
        if self.has_entry_point:
            raise ApiError(ApiErrorCode.ENTRY_POINT_NOT_REMOVABLE)
        self.commands = {
            command["name"]: {
                **command,
                "id": str(generate_snowflake()),
                "application_id": application,
            }
            for command in body.fields
        }
        return list(self.commands.values())

    def create_response(self, body: RequestBody, id: str, token: str) -> Json:
        interaction = self.by_token.get(token)
        if interaction and interaction.acknowledged_at:
            raise ApiError(ApiErrorCode.ALREADY_ACKNOWLEDGED)
        if interaction is None or time.perf_counter() > interaction.sent_at + self.response_timeout:
            raise ApiError(ApiErrorCode.UNKNOWN_INTERACTION)
        response_type, content = (
            body.fields["type"],
            body._replace(fields=body.fields.get("data", {})),
        )
        require_allowed_content(interaction.channel, content)
        if response_type in (NEW_MESSAGE, DEFERRED_MESSAGE):
            original = self._add_message(interaction, content)
        elif response_type == AUTOCOMPLETE_RESULT and interaction.is_autocomplete:
            choices = content.fields["choices"]
            original = LoopbackMessage(interaction.channel, self._bot, RequestBody({}))
            original.content = "\n".join(choice["name"] for choice in choices)
            original.suggested_values = [choice["value"] for choice in choices]
        elif response_type == MODAL_RESPONSE and _get_interaction_type(interaction) != MODAL_SUBMIT:
            original = LoopbackMessage(interaction.channel, self._bot, RequestBody({}))
        elif response_type in (UPDATE, DEFERRED_UPDATE) and interaction.source_message:
            original = interaction.source_message
            if response_type == UPDATE:
                require_editable(original)
                original.apply_edit(content)
        else:
            raise ApiError(ApiErrorCode.INVALID_BODY)
        interaction.original_response, interaction.acknowledged_at = original, time.perf_counter()
        if response_type in (NEW_MESSAGE, UPDATE, AUTOCOMPLETE_RESULT, MODAL_RESPONSE):
            self._complete_interaction(interaction, original)
        return {
            "interaction": {
                "id": id,
                "type": _get_interaction_type(interaction),
                "response_message_id": str(original.id),
            }
        }

    def edit_original(self, body: RequestBody, application: str, token: str) -> Json:
        interaction, original = self._get_acknowledged(token)
        require_editable(original)
        require_allowed_content(interaction.channel, body)
        original.apply_edit(body)
        return self._complete_interaction(interaction, original)

    def create_follow_up(self, body: RequestBody, application: str, token: str) -> Json:
        interaction, _ = self._get_acknowledged(token)
        require_allowed_content(interaction.channel, body)
        return self._complete_interaction(interaction, self._add_message(interaction, body))

    def _get_acknowledged(self, token: str) -> tuple[LoopbackInteraction, LoopbackMessage]:
        interaction = self.by_token.get(token)
        if interaction is None or interaction.original_response is None:
            raise ApiError(ApiErrorCode.UNKNOWN_WEBHOOK)
        return interaction, interaction.original_response

    def _add_message(self, interaction: LoopbackInteraction, body: RequestBody) -> LoopbackMessage:
        message = LoopbackMessage(interaction.channel, self._bot, body)
        if not message.is_ephemeral:
            interaction.channel.messages.append(message)
        return message

    def _complete_interaction(
        self, interaction: LoopbackInteraction, message: LoopbackMessage
    ) -> Json:
        interaction.responded_at = interaction.responded_at or time.perf_counter()
        future = self._pending_responses.get(interaction)
        if future and not future.done():
            future.set_result(message)
        return message.to_json()

    def _build_payload(self, interaction: LoopbackInteraction) -> Json:
        channel, user = interaction.channel, interaction.user
        payload = {
            "id": str(interaction.id),
            "application_id": str(self._bot.id),
            "type": _get_interaction_type(interaction),
            "token": _get_token(interaction),
            "version": 1,
            "data": interaction.data,
            "channel_id": str(channel.id),
            "channel": channel.to_json(),
            "app_permissions": str((DEFAULT_PERMISSIONS & ~channel.denied_to_bot).value),
            "attachment_size_limit": 10 << 20,
            "authorizing_integration_owners": {"0": str(channel.guild.id if channel.guild else 0)},
        }
        if interaction.source_message:
            payload["message"] = interaction.source_message.to_json()
        if channel.guild is None:
            return {**payload, "context": 1, "user": user.to_json()}
        guild = str(channel.guild.id)
        return {**payload, "context": 0, "guild_id": guild, "member": user.to_member_json()}


def _get_token(interaction: LoopbackInteraction) -> str:
    return f"interaction-{interaction.id}"


def _get_interaction_type(interaction: LoopbackInteraction) -> int:
    if interaction.is_autocomplete:
        return AUTOCOMPLETE
    if "components" in interaction.data:
        return MODAL_SUBMIT
    return COMPONENT if interaction.source_message else COMMAND
