"""Escaped names, links, and fitting text to Discord's length limits."""

from collections.abc import Iterable, Sequence

from bot.models.match_config import MatchChannel, MatchConfig
from bot.models.user import User
from bot.presentation.messages.escaping import escape_text, strip_control_characters
from engine.core.bidi import isolate_text, truncate_text

MAX_MESSAGE_LENGTH = 2000
_TRUNCATION_NOTE = "-# Earlier events are in `/log`."


def get_raw_name(user: User) -> str:
    """Return the name for a cell, a picture or a comparison, where it needs no isolate."""
    return strip_control_characters(user.name) or "A player"


def get_plain_name(user: User) -> str:
    return isolate_text(get_raw_name(user))


def format_billing(
    config: MatchConfig, *, plain: bool = False, max_name_length: int | None = None
) -> str:
    """Return the campaign's name, or the tournament's with its stage outside its isolate."""
    name, separator, number = max(
        (config.title.rpartition(stage) for stage in (", round ", ", division ")),
        key=lambda parts: len(parts[0]),
    )
    if config.tournament is None or not separator:
        name, separator, number = config.title, "", ""
    if max_name_length:
        name = shorten_text(name, max_name_length)
    return (isolate_text(name) if plain else escape_text(name)) + separator + number


def format_name(user: User) -> str:
    return escape_text(get_plain_name(user))


def format_mention(user: User) -> str:
    return f"<@{user.discord_id}>" if user.discord_id else format_name(user)


def list_discord_ids(users: Iterable[User]) -> list[int]:
    """Return the Discord ids of `users` without duplicates, which Discord rejects in pings."""
    return list(dict.fromkeys(user.discord_id for user in users if user.discord_id))


def build_channel_url(match_channel: MatchChannel) -> str:
    # A link, unlike a channel mention, still works once the thread is archived.
    server = "@me" if match_channel.is_dm else match_channel.guild_id
    channel_id = match_channel.thread_id or match_channel.channel_id
    return f"https://discord.com/channels/{server}/{channel_id}"


def count_utf16_units(text: str) -> int:
    """Return the length of `text` as Discord counts it, where an emoji can be two characters."""
    return len(text.encode("utf-16-le")) // 2


def join_lines(lines: Sequence[str]) -> str:
    """Join `lines`, ending each list or quote with a blank line, which some renderers require."""
    block_prefixes = ("> ", "- ")
    return "".join(
        line
        + (
            "\n\n"
            if line.startswith(block_prefixes) and not next_line.startswith(block_prefixes)
            else "\n"
        )
        for line, next_line in zip(lines, [*lines[1:], ""], strict=False)
    ).rstrip("\n")


def fit_lines(
    header_lines: Sequence[str],
    body_lines: Sequence[str],
    footer_lines: Sequence[str],
    max_length: int,
) -> str:
    """Join all lines, dropping as many leading `body_lines` as needed to fit `max_length`."""
    lines, start_index = [*header_lines, *body_lines, *footer_lines], 0
    while count_utf16_units(join_lines(lines)) > max_length and start_index < len(body_lines):
        start_index += 1
        lines = [*header_lines, _TRUNCATION_NOTE, *body_lines[start_index:], *footer_lines]
    return join_lines(lines)


def shorten_text(text: str, max_length: int) -> str:
    return truncate_text(text, max_length)


def paginate_sections(sections: Sequence[Sequence[str]], max_length: int) -> list[str]:
    """Group `sections` into pages. Only a section longer than `max_length` is split."""
    pages: list[str] = []
    for section in sections:
        section_text = join_lines(section)
        parts, separator = (
            ([section_text], "\n\n")
            if count_utf16_units(section_text) <= max_length
            else (section, "\n")
        )
        for part in parts:
            if pages and count_utf16_units(pages[-1] + separator + part) <= max_length:
                pages[-1] += separator + part
            else:
                pages.append(part)
    return pages
