from bot.presentation.components import Button
from bot.presentation.panel_builder import PanelBuilder, join_markdown_blocks


def test_panel_omits_empty_lines_and_rows():
    row = [Button("Back", "")]
    panel = PanelBuilder(str)("view", ["first", None, "", "second"], [[], row])
    assert (panel.text, panel.rows) == ("first\nsecond", [row])


def test_rendering_is_deferred_and_receives_the_highlights():
    calls = []
    panel = PanelBuilder(lambda *arguments: calls.append(arguments))("view", [], [], "highlights")
    assert calls == []
    panel.render()
    assert calls == [("view", "highlights")]


def test_blank_line_follows_markdown_list():
    assert join_markdown_blocks(["a", "- b", "- c", "d"]) == "a\n- b\n- c\n\nd"
