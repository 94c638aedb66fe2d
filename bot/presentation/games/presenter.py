"""The protocol through which the Discord adapter displays any game.

The optional protocols are in `features`.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from PIL.Image import Image

from bot.presentation.components import ActionResult, Panel
from bot.presentation.rendering.picture import Picture
from engine.core.game import AnyGame, Seat

Fields = Mapping[str, str]
"""The options of a typed command that have a value."""


class Topic(NamedTuple):
    """A page of `/rules`."""

    title: str
    text: str
    aliases: tuple[str, ...] = ()
    figures: Callable[[Any], str] | None = None
    """The end of the page, printed from the pack that a public view is played with."""


class Presenter(Protocol):
    """Formats views as pictures, text and panels. Player names arrive already escaped."""

    game: AnyGame
    credit: str
    side_names: Mapping[str, str]
    topics: Mapping[str, Topic]

    def get_side_name(self, view: Any, seat: Seat) -> str | None:
        """Return the name of the side of `seat`, or None if it has none yet."""

    def format_stage(self, view: Any) -> str:
        """Return how far the game has progressed, such as "turn 3 of 10"."""

    def format_task(self, view: Any, seat: Seat) -> str:
        """Return what the awaited `seat` must do, to complete "it is your move: …"."""

    def format_result(self, view: Any) -> str:
        """Return how a game ended by its rules, to complete "they win …" or "it is drawn …"."""

    def render_board(self, view: Any) -> Picture: ...

    def render_frame(self, view: Any) -> Image:
        """Return the unencoded board of a full `view`, for an animation."""

    def format_events(
        self, view: Any, events: Sequence[Any], names: Sequence[str]
    ) -> list[list[str]]:
        """Return the redacted `events` as lines of text, in one section for each player-turn."""

    def format_hand(self, view: Any) -> list[str]:
        """Return everything that the seat holds."""

    def format_summary(self, view: Any) -> list[str]:
        """Return a finished match in a few lines."""

    def build_panel(self, view: Any, step: str, *, can_undo: bool) -> Panel:
        """Return `step` of an awaited seat's panel. It offers only legal choices."""

    def handle_action(self, view: Any, action: str, values: Sequence[str]) -> ActionResult:
        """Return the effect of the control `action` on the panel for this same `view`."""
