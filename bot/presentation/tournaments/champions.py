"""The list of a server's past champions."""

from collections.abc import Mapping, Sequence

from bot.models.tournament import ChampionRecord
from bot.models.user import User
from bot.presentation.components import Button
from bot.presentation.messages import escaping, text
from bot.presentation.messages.home_pages import HOME_BUTTON
from bot.presentation.messages.message import Message, build_custom_id
from bot.presentation.messages.time_formatting import format_timestamp

CHAMPIONS_PER_PAGE = 10


def build_champions_button(label: str = "Champions", page_index: int = 0) -> Button:
    return Button(label, build_custom_id("champions", page_index))


def build_champions_page(
    records: Sequence[ChampionRecord],
    users_by_id: Mapping[int, User],
    page_index: int,
    *,
    has_next_page: bool,
) -> Message:
    lines = [
        f"🏆 **{text.format_name(users_by_id[record.champion_id])}** · "
        f"{escaping.escape_text(record.name)} · {format_timestamp(record.finished_at, 'D')}"
        for record in records
    ]
    buttons = [build_champions_button("Newer", page_index - 1)] if page_index else []
    if has_next_page:
        buttons.append(build_champions_button("Older", page_index + 1))
    return Message(
        "\n".join(lines) or "No tournament here has a champion yet.",
        [[*buttons, HOME_BUTTON]],
        heading="**Past champions**",
    )
