"""Assembles a game's order panel from lines of text, rows of controls and its board."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Concatenate

from bot.presentation.components import Panel, Row
from bot.presentation.rendering.picture import Picture


class PanelBuilder[View, **RenderOptions]:
    """Builds panels whose picture comes from `render_board`, and whose text from `join_lines`."""

    def __init__(
        self,
        render_board: Callable[Concatenate[View, RenderOptions], Picture],
        join_lines: Callable[[Iterable[str]], str] = "\n".join,
    ) -> None:
        self._render_board = render_board
        self._join_lines = join_lines

    def __call__(
        self,
        view: View,
        lines: Iterable[str | None],
        rows: Iterable[Row],
        *args: RenderOptions.args,
        **kwargs: RenderOptions.kwargs,
    ) -> Panel:
        """Return a panel of the non-empty `lines` and `rows`.

        `view` and any further arguments, such as highlights, are passed to `render_board` when
        the picture is sent.
        """
        return Panel(
            self._join_lines(filter(None, lines)),
            [row for row in rows if row],
            partial(self._render_board, view, *args, **kwargs),
        )


def join_markdown_blocks(lines: Iterable[str]) -> str:
    """Join `lines`, ending each list or quote with a blank line so that it excludes the next."""
    text, is_nested = "", False
    for line in lines:
        was_nested, is_nested = is_nested, line.startswith(("- ", "> "))
        text += ("\n\n" if was_nested and not is_nested else "\n") + line
    return text.lstrip()
