"""Checks the "**Next:**" prompt of a Gazala or Solo CHQ panel."""

import re

from bot.presentation.components import SelectMenu

PROMPT_PREFIX = "**Next:**"
MAX_GAME_COMPONENT_COUNT = 34
"""Discord's 40, less the heading, picture and text, and three for shared controls."""


def count_components(panel):
    return sum(2 if isinstance(row, SelectMenu) else 1 + len(row) for row in panel.rows)


def assert_prompt_is_actionable(panel, *, is_required):
    """Assert that each bold name in the prompt starts the label of an enabled button."""
    prompts = [line for line in panel.text.splitlines() if line.startswith(PROMPT_PREFIX)]
    assert is_required <= len(prompts) <= 1, panel.text
    rows = (row for row in panel.rows if not isinstance(row, SelectMenu))
    labels = [button.label for row in rows for button in row if button.enabled]
    for prompt in prompts:
        for name in re.findall(r"\*\*(.+?)\*\*", prompt.removeprefix(PROMPT_PREFIX)):
            assert any(label.startswith(name) for label in labels), (name, labels)
