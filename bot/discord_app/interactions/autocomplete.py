"""Autocomplete that is always answered, within Discord's limits, and safe to submit by label.

Discord clients sometimes submit a choice's label instead of its value. Every label is therefore
its value, then an optional note in square brackets: "0602 [Bengasi: 5Pz, 3Rec]". An option whose
suggestions have notes must parse its input with `strip_notes`.
"""

import re
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from typing import Any

from discord import app_commands

from bot.discord_app.base_client import Interaction
from bot.discord_app.interactions.responses import report_error
from bot.discord_app.payloads import MAX_OPTION_LENGTH
from bot.presentation.messages.text import shorten_text
from bot.services import log_context

MAX_CHOICE_COUNT = 25
MAX_QUERY_LENGTH = 200

_NOTE_PATTERN = re.compile(r"(?<=\S)\s+\[[^\]]*\]?")
_BRACKETS_TO_PARENTHESES = str.maketrans("[]", "()")

Suggestions = Mapping[str, str]
"""Each suggested value, and the note to show after it, which may be empty."""

Completer = Callable[[Interaction, str], Coroutine[Any, Any, list[app_commands.Choice[str]]]]


def strip_notes(submitted: str) -> str:
    """Return `submitted` without the notes of any labels in it.

    Text after a note is kept, because a user can pick a label and then extend a list.
    """
    return _NOTE_PATTERN.sub("", submitted)


def build_choice(value: str, note: str, max_length: int) -> app_commands.Choice[str]:
    """Return a choice whose label fits `max_length`. Only `note` is ever truncated."""
    # Names are compared without punctuation, so replacing brackets keeps the value's meaning.
    value, note = (part.translate(_BRACKETS_TO_PARENTHESES).strip() for part in (value, note))
    max_note_length = max_length - len(f"{value} []")
    if not note or max_note_length < 1:
        return app_commands.Choice(name=value, value=value)
    return app_commands.Choice(name=f"{value} [{shorten_text(note, max_note_length)}]", value=value)


def build_completer(
    suggest: Callable[[Interaction, str], Awaitable[Suggestions]],
    max_length: int = MAX_OPTION_LENGTH,
) -> Completer:
    """Wrap `suggest` as an autocomplete callback. `max_length` must not exceed the option's."""

    async def complete_option(
        interaction: Interaction, query: str
    ) -> list[app_commands.Choice[str]]:
        log_context.reset_context()
        try:
            suggestions = (
                await suggest(interaction, query) if len(query) <= MAX_QUERY_LENGTH else {}
            )
        except Exception as error:
            # Autocomplete cannot show an error. The command reports it if it is submitted.
            report_error(error)
            return []
        return [
            build_choice(value, note, max_length)
            for value, note in suggestions.items()
            if len(value) <= max_length
        ][:MAX_CHOICE_COUNT]

    return complete_option
