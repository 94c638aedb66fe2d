"""The steps that select a hex for a move, a truck, a retreat or an advance."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence

from bot.presentation.action_codec import encode_action
from bot.presentation.components import ActionResult, Button, Panel, Row
from bot.presentation.games.afrika.panels.common import build_board_panel
from bot.presentation.hexmap.destination_picker import (
    Destination,
    Risk,
    build_destination_rows,
    format_hex_notes,
)
from bot.presentation.hexmap.hex_parsing import parse_hex_number
from bot.presentation.hexmap.highlights import Highlights
from bot.presentation.hexmap.zoom_step import build_zoom_step
from engine.core.text import resolve_unique_name, to_slug
from engine.games.afrika.board import OFF_MAP, OFF_MAP_NAMES
from engine.games.afrika.state import PublicState
from engine.games.afrika.views import View
from engine.hexgrid.coordinates import Hex, compute_distance

MAX_SUGGESTION_COUNT = 6
DESTINATIONS_PER_ROW = 2
"""More titled buttons than this wrap on a phone."""

Suggestion = tuple[Hex, str]
"""A location, and its button's title."""


class HexPicker(ABC):
    """The legal destinations of one order. `step` identifies it in every action."""

    allows_typing = False

    def __init__(self, view: View, step: str) -> None:
        self.view, self.state, self.step = view, view.public_state, step
        self.get_name = self.state.scenario.board.get_name

    @abstractmethod
    def format_title(self) -> str: ...

    @abstractmethod
    def list_hexes(self) -> Sequence[Hex]: ...

    @abstractmethod
    def iterate_suggestions(self) -> Iterator[Suggestion]:
        """Yield the destinations that deserve a button, the most useful first."""

    @abstractmethod
    def list_notes(self, location: Hex) -> Sequence[str]:
        """Return the costs and benefits of `location`."""

    @abstractmethod
    def assess_risk(self, location: Hex) -> Risk: ...

    @abstractmethod
    def build_highlights(self) -> Highlights: ...

    @abstractmethod
    def select_hex(self, location: Hex) -> ActionResult: ...

    def encode_selection(self, location: Hex) -> str:
        return encode_action("to", location, self.step)

    def encode_zoom(self, sector_id: int) -> str:
        return encode_action("areas", sector_id, self.step)

    def build_panel(
        self, lines: Iterable[str | None], footnotes: Iterable[str | None], rows: Iterable[Row]
    ) -> Panel:
        """Return the suggested destinations, between `lines` and `footnotes`, and then `rows`."""
        titles: dict[Hex, str] = {}
        for location, title in self.iterate_suggestions():
            titles.setdefault(location, title)
            if len(titles) == MAX_SUGGESTION_COUNT:
                break
        lettered = tuple(titles)
        destinations = [Destination(at, titles[at], self.assess_risk(at)) for at in lettered]
        other_buttons = []
        if len(self.list_hexes()) > len(lettered):
            other_buttons.append(Button("Other hex", self.encode_zoom(0)))
            if self.allows_typing:
                other_buttons.append(Button("By hex number", encode_action("ask", self.step)))
        return build_board_panel(
            self.view,
            [*lines, *format_hex_notes(lettered, self.list_notes), *footnotes],
            [
                *build_destination_rows(destinations, self.encode_selection, DESTINATIONS_PER_ROW),
                other_buttons,
                *rows,
            ],
            self.build_highlights()._replace(lettered=lettered),
        )

    def build_zoom_panel(self, sector_id: int) -> Panel:
        reach = self.list_hexes()
        zoom = build_zoom_step(
            self.state.scenario.terrain,
            [location for location in reach if location not in OFF_MAP],
            sector_id,
            encode_zoom=self.encode_zoom,
            encode_move=self.encode_selection,
            assess_risk=self.assess_risk,
        )
        highlights = self.build_highlights()._replace(focus=zoom.hexes, sectors=zoom.sectors)
        if zoom.sectors:
            lines = [f"{self.format_title()} Tap the number of an area to zoom in."]
        else:
            notes = format_hex_notes(zoom.hexes, self.list_notes)
            lines = [f"{self.format_title()} Tap a letter.", *notes]
            highlights = highlights._replace(lettered=zoom.hexes)
        off_map_buttons = [
            Button(name, self.encode_selection(location))
            for location, name in OFF_MAP_NAMES.items()
            if zoom.is_root and location in reach
        ]
        last_row = [*zoom.pan_buttons, *off_map_buttons, Button("Back", self.step)]
        return build_board_panel(self.view, lines, [*zoom.rows, last_row], highlights)


def parse_location(state: PublicState, text: str) -> Hex:
    """Return the location with the number or name `text`, or raise an `InvalidInputError`."""
    tokens = [token for token in to_slug(text).split("-") if token not in ("to", "hex")]
    if (hex_id := parse_hex_number(tokens)) is not None:
        return hex_id
    off_map_names = {str(location): [name] for location, name in OFF_MAP_NAMES.items()}
    names = {**state.scenario.terrain.place_names, **off_map_names}
    return int(resolve_unique_name(" ".join(tokens), names, "place"))


def measure_distance(state: PublicState, first: Hex, second: Hex) -> int:
    """Return the distance in hexes. Each off-map box counts as one beyond the entry hex."""
    entry_hex, depths = state.scenario.board.entry_hex, list(reversed(OFF_MAP_NAMES))
    first_depth, second_depth = (
        depths.index(at) + 1 if at in OFF_MAP else 0 for at in (first, second)
    )
    on_map = (entry_hex if at in OFF_MAP else at for at in (first, second))
    return compute_distance(*on_map) + abs(first_depth - second_depth)
