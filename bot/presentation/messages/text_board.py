"""A board as text, for when Discord rejects its picture."""

import textwrap

from bot.presentation.messages import escaping, text
from bot.presentation.messages.message import Message
from bot.presentation.rendering.picture import Picture

MAX_PANEL_TEXT_LENGTH = 4000
MAX_LINE_LENGTH = 500
TRUNCATION_NOTE = "-# There is no room here for the rest."


def format_text_board(picture: Picture) -> str:
    """Return the description of `picture`, one sentence to a line."""
    sentences = " ".join(picture.description.split()).replace(". ", ".\n").splitlines()
    parts = (part for sentence in sentences for part in textwrap.wrap(sentence, MAX_LINE_LENGTH))
    lines = [f"> {escaping.escape_markup(part)}" for part in parts]
    return "\n".join(["-# Discord refused the picture, so here it is in words.", *lines])


def insert_text(message: Message, addition: str, *, is_panel: bool) -> Message:
    """Return `message` with as much of `addition` as fits, where its picture would be."""
    limit = MAX_PANEL_TEXT_LENGTH if is_panel else text.MAX_MESSAGE_LENGTH
    remaining = limit - text.count_utf16_units(f"{message.heading}\n{message.text}")
    lines = addition.splitlines()
    while len(lines) > 1 and text.count_utf16_units("\n".join(lines)) > remaining:
        lines[-2:] = [TRUNCATION_NOTE]
    lines = lines if text.count_utf16_units("\n".join(lines)) <= remaining else []
    if is_panel:
        return message._replace(heading="\n".join(filter(None, [message.heading, *lines])))
    return message._replace(text="\n".join([message.text, *lines]))
