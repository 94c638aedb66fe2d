"""The home panel's More page, and its pages for solitaire and campaigns."""

from collections.abc import Sequence
from itertools import batched

from bot.models.match_record import MatchRecord
from bot.presentation.components import Button, ButtonStyle
from bot.presentation.games.registry import PRESENTERS, TEAM_GAME
from bot.presentation.messages import text
from bot.presentation.messages.home_pages import HOME_BUTTON, MAX_BUTTON_LABEL_LENGTH
from bot.presentation.messages.message import Message, build_custom_id


def build_more_page(
    solo_games: Sequence[str], *, offers_solitaire: bool, offers_campaigns: bool
) -> Message:
    entries = [
        (_build_game_button("home-solo", game), "Start a game in which I command the enemy")
        for game in solo_games
    ]
    if offers_solitaire:
        entries.append((Button("Solitaire", "home-solitaire"), "Play both sides yourself"))
    if offers_campaigns:
        button = Button("Campaigns", build_custom_id("home-campaigns", 0))
        entries.append((button, "Join a team in a club's map campaign"))
    entries.append((Button("Away", "home-away"), "Stop your clocks for some days"))
    lines = [f"**{button.label}**\n-# {description}" for button, description in entries]
    buttons = [button for button, _ in entries]
    rows = [*batched(buttons, 2, strict=False), [HOME_BUTTON]]
    return Message("\n".join(lines), rows, heading="### More")


def _build_game_button(route: str, game: str) -> Button:
    return Button(PRESENTERS[game].game.title, build_custom_id(route, game))


def build_solitaire_page(games: Sequence[str]) -> Message:
    buttons = [
        _build_game_button("home-solitaire", game)._replace(style=ButtonStyle.PRIMARY)
        for game in games
    ]
    return Message(
        "Choose a game to start. You play both sides, with no clock.\n"
        "-# `/solitaire` has more options.",
        [*batched(buttons, 5, strict=False), [HOME_BUTTON]],
        heading="### Solitaire",
    )


def build_campaigns_page(records: Sequence[MatchRecord], last_row: Sequence[Button]) -> Message:
    """`records` are campaigns that have not begun, at most five."""
    lines, buttons = [], []
    for record in records:
        url = text.build_channel_url(record.match_channel)
        lines.append(f"[{text.format_billing(record.config)}](<{url}>) is open to join")
        label = text.format_billing(
            record.config, plain=True, max_name_length=MAX_BUTTON_LABEL_LENGTH
        )
        custom_id = build_custom_id("home-spectate", record.id)
        buttons.append(Button(label, custom_id, ButtonStyle.PRIMARY))
    lines += [
        "Open one to see its map and join a side." if records else "No campaign is open to join.",
        f"-# {PRESENTERS[TEAM_GAME].game.title} is for two teams, who fight its battles on the "
        "tabletop. To organise one, use `/campaign create`.",
    ]
    return Message(
        "\n".join(lines), [buttons, last_row] if buttons else [last_row], heading="### Campaigns"
    )
