"""Converts a message to Discord's classic and Components V2 formats."""

from io import BytesIO
from typing import Any, NamedTuple

import discord
from discord import ui

from bot.discord_app.retained_attachments import RetainedAttachment, build_keyed_filename
from bot.presentation.components import Button, ButtonStyle, Row, SelectMenu, SelectSource
from bot.presentation.messages.message import Message
from bot.presentation.messages.text import shorten_text
from bot.presentation.rendering.picture import Picture

MAX_OPTION_LENGTH = 100

_BUTTON_STYLES = {
    ButtonStyle.SECONDARY: discord.ButtonStyle.secondary,
    ButtonStyle.PRIMARY: discord.ButtonStyle.primary,
    ButtonStyle.SUCCESS: discord.ButtonStyle.success,
    ButtonStyle.DANGER: discord.ButtonStyle.danger,
    ButtonStyle.LINK: discord.ButtonStyle.link,
}


class _BufferedFile(discord.File):
    def close(self) -> None:
        # discord.py leaves the buffer in a reference cycle, which would delay freeing it.
        super().close()
        self.fp.close()


class MessagePayload(NamedTuple):
    """Keyword arguments for discord.py, whose file parameter differs between a send and an edit."""

    fields: dict[str, Any]
    files: list[discord.File]
    retained: tuple[RetainedAttachment, ...] = ()

    @property
    def send_kwargs(self) -> dict[str, Any]:
        return {**self.fields, "files": self.files} if self.files else self.fields

    @property
    def edit_kwargs(self) -> dict[str, Any]:
        return {**self.fields, "attachments": [*self.retained, *self.files]}


def build_post_payload(message: Message, picture: Picture | None = None) -> MessagePayload:
    """Return `message` in the classic format, whose text appears in push notifications."""
    view = ui.View(timeout=None)
    for row_index, row in enumerate(message.rows):
        for item in _build_row_items(row):
            item.row = row_index
            view.add_item(item)
    users = [discord.Object(discord_id) for discord_id in message.pings]
    roles = [discord.Object(role_id) for role_id in message.role_pings]
    mentions = discord.AllowedMentions(everyone=False, roles=roles or False, users=users)
    fields = {"content": message.text, "view": _stop_view(view), "allowed_mentions": mentions}
    return MessagePayload(fields, _to_files(picture))


def build_panel_payload(
    message: Message, picture: Picture | None = None, retained: RetainedAttachment | None = None
) -> MessagePayload:
    """Return `message` in the Components V2 format, with the controls directly under their text.

    Its picture is either a new `picture`, or the `retained` one of the panel that it replaces.
    """
    if picture and message.picture_key:
        picture = picture._replace(
            filename=build_keyed_filename(picture.filename, message.picture_key)
        )
    files, retained_files = _to_files(picture), (retained,) if retained else ()
    # No container: its padding would cost the board an eighth of a phone's width.
    view = ui.LayoutView(timeout=None)
    if message.heading:
        view.add_item(ui.TextDisplay(message.heading))
    if shown := retained or next(iter(files), None):
        url = f"attachment://{shown.filename}"
        item = discord.MediaGalleryItem(url, description=shown.description)
        view.add_item(ui.MediaGallery(item))
    if message.text:
        view.add_item(ui.TextDisplay(message.text))
    if message.document:
        files.append(_BufferedFile(BytesIO(message.document.content), message.document.filename))
        view.add_item(ui.File(files[-1].uri))
    for row in message.rows:
        view.add_item(ui.ActionRow(*_build_row_items(row)))
    fields = {"view": _stop_view(view), "allowed_mentions": discord.AllowedMentions.none()}
    return MessagePayload(fields, files, retained_files)


def _stop_view(view: ui.View | ui.LayoutView) -> ui.View | ui.LayoutView:
    # Clicks are routed by custom_id, so they survive a restart and no view is kept in memory.
    view.stop()
    return view


def _to_files(picture: Picture | None) -> list[discord.File]:
    if picture is None:
        return []
    return [_BufferedFile(BytesIO(picture.data), picture.filename, description=picture.alt_text)]


def _build_row_items(row: Row) -> list[ui.Item[Any]]:
    return (
        [_build_select(row)]
        if isinstance(row, SelectMenu)
        else [_build_button(button) for button in row]
    )


def _build_button(button: Button) -> ui.Button[Any]:
    return ui.Button(
        label=button.label,
        custom_id=None if button.is_link else button.action,
        url=button.action if button.is_link else None,
        style=_BUTTON_STYLES[button.style],
        disabled=not button.enabled,
    )


def _build_select(menu: SelectMenu) -> ui.Item[Any]:
    fields: dict[str, Any] = {
        "custom_id": menu.action,
        "placeholder": menu.placeholder,
        "min_values": menu.min_values,
        "max_values": menu.max_values,
    }
    selected = [discord.Object(discord_id) for discord_id in menu.selected_ids]
    match menu.source:
        case SelectSource.OPTIONS:
            return ui.Select(options=_build_options(menu), **fields)
        case SelectSource.USERS:
            return ui.UserSelect(default_values=selected, **fields)
        case SelectSource.ROLES:
            return ui.RoleSelect(default_values=selected, **fields)
        case SelectSource.TEXT_CHANNELS:
            channel_types = [discord.ChannelType.text]
            return ui.ChannelSelect(default_values=selected, channel_types=channel_types, **fields)


def _build_options(menu: SelectMenu) -> list[discord.SelectOption]:
    return [
        discord.SelectOption(
            label=shorten_text(option.label, MAX_OPTION_LENGTH),
            value=option.value,
            description=option.description and shorten_text(option.description, MAX_OPTION_LENGTH),
            default=option.is_selected,
        )
        for option in menu.options
    ]
