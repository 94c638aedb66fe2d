from itertools import product

import discord

from bot.discord_app.payloads import build_panel_payload
from bot.presentation.components import Button, SelectMenu, SelectOption
from bot.presentation.messages import panel_controls
from bot.presentation.messages.message import Message
from bot.presentation.messages.notes import format_notes
from bot.presentation.messages.panel_controls import MAX_COMPONENT_COUNT
from bot.presentation.messages.text import count_utf16_units
from bot.presentation.rendering.picture import Picture
from bot.services.notes import MAX_NOTES_LENGTH

SHARED_BUTTONS = [Button("Last turn", "last-turn"), Button("Notes", "notes")]
PICTURE = Picture(b"", "board.png", "")


def list_game_panels():
    """Return a panel for each mix of rows that is within the limit without shared buttons."""
    menu = SelectMenu("", "do", [SelectOption("A", "a")])
    panels = (
        Message(
            "Text",
            [
                *[menu] * menu_count,
                *[[Button("A", "do")] * size for size in [*[5] * full_count, last_size] if size],
            ],
            lambda: PICTURE,
            "Heading",
        )
        for menu_count, full_count, last_size in product(range(19), range(7), range(5))
    )
    return [it for it in panels if panel_controls.count_components(it) <= MAX_COMPONENT_COUNT]


def list_actions(message):
    return [
        control.action
        for row in message.rows
        for control in ([row] if isinstance(row, SelectMenu) else row)
    ]


async def test_shared_buttons_fit_every_panel_and_displace_nothing():
    panels = list_game_panels()
    assert MAX_COMPONENT_COUNT in map(panel_controls.count_components, panels)
    for panel in panels:
        message = panel_controls.add_shared_buttons(panel, SHARED_BUTTONS)
        view = build_panel_payload(message, PICTURE).fields["view"]
        assert isinstance(view, discord.ui.LayoutView)
        assert view.total_children_count == panel_controls.count_components(message) <= 40
        actions = list_actions(message)
        assert actions.count("do") == len(list_actions(panel))
        assert "last-turn" in actions
        assert ("notes" in actions) == (panel_controls.count_components(panel) <= 37)
        assert f"{message.heading}\n{message.text}".strip() == "Heading\nText"


def test_notes_produce_no_markup_or_mention():
    content = "# *A* <@1> @everyone\n  - [b](https://c.d/e)\n10. `f`\n> ||g||"
    assert format_notes(content).replace("\N{ZERO WIDTH SPACE}", "^").splitlines()[1:] == [
        r"\# \*A\* \<@^1\> @^everyone",
        r"\- \[b\](https\://c\.d/e)",
        r"10\. \`f\`",
        r"\> \|\|g\|\|",
    ]


def test_longest_notes_fit_a_panel():
    for unit in ("*", "@", "🐪", "א\n"):
        assert count_utf16_units(format_notes((unit * 1000)[:MAX_NOTES_LENGTH])) < 3000
