"""Converts a `Modal` to discord.py's form, and reads the submitted values."""

from collections.abc import Mapping
from typing import Any

import discord
from discord import ui

from bot.discord_app.base_client import Interaction
from bot.presentation.components import Modal
from engine.core.errors import InvalidInputError


def build_discord_modal(modal: Modal) -> ui.Modal:
    """Return `modal` for discord.py. `modal.action` must be the complete `custom_id`."""
    discord_modal = ui.Modal(title=modal.title, custom_id=modal.action)
    for index, text_input in enumerate(modal.inputs):
        discord_input = ui.TextInput[ui.Modal](
            custom_id=str(index),
            style=discord.TextStyle.long if text_input.is_multiline else discord.TextStyle.short,
            placeholder=text_input.placeholder or None,
            default=text_input.default or None,
            required=text_input.required,
            max_length=text_input.max_length,
        )
        discord_modal.add_item(ui.Label(text=text_input.label, component=discord_input))
    if modal.file_label:
        file_input = ui.FileUpload[ui.Modal](custom_id="file")
        discord_modal.add_item(ui.Label(text=modal.file_label, component=file_input))
    # A submission is routed by custom_id, like a click, so it survives a restart.
    discord_modal.stop()
    return discord_modal


def get_submitted_values(interaction: Interaction) -> list[str]:
    """Return the value of each text input in the submitted modal."""
    data: Mapping[str, Any] = interaction.data or {}
    return [label["component"].get("value") or "" for label in data["components"]]


def get_submitted_file(interaction: Interaction) -> tuple[str, int]:
    """Return the URL and the size in bytes of the file in the submitted modal."""
    data: Mapping[str, Any] = interaction.data or {}
    for attachment in data.get("resolved", {}).get("attachments", {}).values():
        return attachment["url"], attachment["size"]
    raise InvalidInputError("No file was attached. Choose one, and submit it again.")
