"""The label of each player on the map."""

from collections import Counter
from math import ceil

from bot.presentation.games.gazala.rendering.force_tags import LABEL_FONT_SIZE
from bot.presentation.rendering.canvas import measure_text_width
from bot.presentation.rendering.name_fitting import split_namesake_suffix, truncate_name
from engine.core.game import Seat
from engine.games.gazala.forces import Side
from engine.games.gazala.views import View

MAX_LABEL_WIDTH = 112


def build_player_labels(view: View) -> dict[Seat, str]:
    """Return a unique label for each player.

    A duplicate or unrenderable name gets its seat number.
    """
    seats = [seat for side in Side for seat in view.public_state.list_players(side)]
    truncated_names = {seat: _fit_name(view.get_player_name(seat)) for seat in seats}
    label_counts = Counter(truncated_names.values())
    return {
        seat: label
        if label and label_counts[label] == 1
        else _format_numbered_label(view.get_player_name(seat), seat)
        for seat, label in truncated_names.items()
    }


def _fit_name(name: str) -> str:
    stem, suffix = split_namesake_suffix(name)
    stem = truncate_name(
        stem, LABEL_FONT_SIZE, MAX_LABEL_WIDTH - ceil(measure_text_width(suffix, LABEL_FONT_SIZE))
    )
    return stem and stem + suffix


def _format_numbered_label(name: str, seat: Seat) -> str:
    return f"{truncate_name(name, LABEL_FONT_SIZE, MAX_LABEL_WIDTH - 40)} #{seat}".strip()
