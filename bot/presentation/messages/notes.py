"""The text and the modal of a player's private notes."""

from bot.presentation.components import Modal, TextInput
from bot.presentation.messages import escaping
from bot.presentation.messages.message import build_custom_id
from bot.services.notes import MAX_NOTES_LENGTH


def build_notes_modal(match_id: int, content: str) -> Modal:
    text_input = TextInput(
        f"Only you see these. Up to {MAX_NOTES_LENGTH:,} characters",
        placeholder="Your plan, or what you have learned about the enemy",
        default=content,
        max_length=MAX_NOTES_LENGTH,
        is_multiline=True,
        required=False,
    )
    return Modal(
        f"Notes on match {match_id}", build_custom_id("save-notes", match_id), [text_input]
    )


def format_notes(content: str) -> str:
    """Return `content` as literal text, with its line breaks."""
    if not content:
        return "You have no notes on this match."
    lines = (
        escaping.escape_text(escaping.strip_control_characters(line.expandtabs(1)))
        for line in content.splitlines()
    )
    return "\n".join(["**Your notes**, which only you see:", *lines])
