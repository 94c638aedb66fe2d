"""The private question that precedes a destructive command.

The target is in the button's `custom_id` and the reason is in the question's text, so a pending
confirmation needs no storage and survives a restart. Its handler must check authority again.
"""

import re
from collections import deque
from collections.abc import Mapping
from functools import wraps
from weakref import WeakKeyDictionary

import discord

from bot.discord_app.base_client import BaseClient, Interaction
from bot.discord_app.interactions.responses import Handler, Reply
from bot.presentation.components import Button, ButtonStyle
from bot.presentation.messages import escaping
from bot.presentation.messages.message import Message
from engine.core.errors import AuthorizationError, InvalidInputError, InvalidStateError

MAX_TRACKED_CLICKS = 1000
ALREADY_CONFIRMED = "You have already confirmed that."
_REASON_PATTERN = re.compile(r"\nReason: “(.*)”\Z")

# A success replaces the question, so only clicks that are already in flight need this.
_clicks: WeakKeyDictionary[BaseClient, deque[tuple[int, str | None]]] = WeakKeyDictionary()


def build_question(
    heading: str, question: str, label: str, custom_id: str, reason: str | None = None
) -> Reply:
    """Return a question about the target in `heading`. `parse_reason` recovers `reason`."""
    if reason is not None:
        if not (reason_line := escaping.strip_control_characters(reason)):
            raise InvalidInputError("State the reason, which the players will see.")
        question += f"\nReason: “{escaping.escape_text(reason_line)}”"
    buttons = [Button(label, custom_id, ButtonStyle.DANGER), Button("Go back", "dismiss")]
    return Reply(Message(question, [buttons], heading=heading))


def format_user(user: discord.User) -> str:
    """Return the name of `user` with a mention, which disambiguates it and pings nobody."""
    name = escaping.escape_text(escaping.strip_control_characters(user.global_name or user.name))
    return f"{name} (<@{user.id}>)"


def parse_reason(interaction: Interaction) -> str:
    """Return the reason shown in the question that was clicked."""
    for component in interaction.message.components if interaction.message else ():
        if isinstance(component, discord.TextDisplay) and (
            reason_match := _REASON_PATTERN.search(component.content)
        ):
            escaped = reason_match[1].replace("@\N{ZERO WIDTH SPACE}", "@")
            return escaping.strip_control_characters(re.sub(r"\\(.)", r"\1", escaped))
    raise InvalidInputError("I cannot read the reason from that message. Use the command again.")


async def fetch_member(interaction: Interaction, user_id: int) -> discord.Member:
    """Fetch the guild member with `user_id`, since a `custom_id` carries only the id."""
    try:
        if interaction.guild:
            return await interaction.guild.fetch_member(user_id)
    except discord.NotFound:
        pass
    raise AuthorizationError("They are not in this server, where the match is played.")


def run_once(handler: Handler) -> Handler:
    """Wrap `handler` to reject a repeated click on one button, unless the first click failed."""

    @wraps(handler)
    async def handle_click(interaction: Interaction, *arguments: str) -> Reply:
        clicks, click = _get_clicks(interaction), _get_click_key(interaction)
        if click in clicks:
            raise InvalidStateError(ALREADY_CONFIRMED)
        clicks.append(click)
        try:
            return await handler(interaction, *arguments)
        except Exception:
            if click in clicks:
                clicks.remove(click)
            raise

    return handle_click


def _get_clicks(interaction: Interaction) -> deque[tuple[int, str | None]]:
    return _clicks.setdefault(interaction.client, deque(maxlen=MAX_TRACKED_CLICKS))


def _get_click_key(interaction: Interaction) -> tuple[int, str | None]:
    return (interaction.message or interaction).id, interaction.custom_id


async def _dismiss_question(interaction: Interaction) -> Reply:
    message_id, _ = _get_click_key(interaction)
    if any(clicked_id == message_id for clicked_id, _ in _get_clicks(interaction)):
        raise InvalidStateError(ALREADY_CONFIRMED)
    return Reply(Message("Nothing was changed."))


COMPONENT_HANDLERS: Mapping[str, Handler] = {"dismiss": _dismiss_question}
