"""The menus with which a replay jumps to a turn or a battle, in two taps."""

from collections.abc import Iterator, Sequence
from itertools import batched, groupby
from math import ceil
from typing import NamedTuple

from bot.presentation.components import MAX_MENU_OPTIONS, SelectMenu, SelectOption
from bot.presentation.games.presenter import Presenter
from bot.presentation.games.replay_markers import HasReplayMarkers, TurnMarker
from bot.services.matches.replay_frames import ReplayOutline

MAX_TURN_MENU_COUNT = 4
MAX_BATTLE_MENU_COUNT = 8
"""With the turns' menus and the rest of the panel, this stays within Discord's 40 components."""


class JumpTarget(NamedTuple):
    frame_index: int
    turn: int
    label: str
    description: str | None


def build_jump_menus(
    presenter: Presenter, outline: ReplayOutline, frame_index: int
) -> list[SelectMenu]:
    """Return the menus of turns, then those of battles. Each `action` is the menu's index.

    If the targets need too many menus, those nearest to `frame_index` are returned.
    """
    turns, battles = _list_targets(presenter, outline)
    contents = [
        *_split_targets(turns, frame_index, "Jump to a turn", MAX_TURN_MENU_COUNT),
        *_split_targets(battles, frame_index, "Jump to a battle", MAX_BATTLE_MENU_COUNT),
    ]
    return [
        SelectMenu(placeholder, str(menu_index), _build_options(targets))
        for menu_index, (placeholder, targets) in enumerate(contents)
    ]


def parse_frame_index(value: str) -> int:
    """Return the frame that the option with `value` jumps to."""
    return int(value.partition("/")[0])


def has_battle(presenter: Presenter, outline: ReplayOutline, frame_index: int) -> bool:
    """Return whether the frame at `frame_index` reports a battle, and so has the board after it."""
    _, battles = _list_targets(presenter, outline)
    return any(battle.frame_index == frame_index for battle in battles)


def _build_options(targets: Sequence[JumpTarget]) -> list[SelectOption]:
    # One frame can have several targets, and Discord requires unique values.
    return [
        SelectOption(target.label, f"{target.frame_index}/{option_index}", target.description)
        for option_index, target in enumerate(targets)
    ]


def _list_targets(
    presenter: Presenter, outline: ReplayOutline
) -> tuple[list[JumpTarget], list[JumpTarget]]:
    """Return the turns and the battles, each in order."""
    if not isinstance(presenter, HasReplayMarkers):
        return [], []
    turns, battles, turn = [], [], 0
    for frame_index, events in enumerate(outline.events_by_frame):
        for marker in presenter.find_replay_markers(outline.view, events):
            if isinstance(marker, TurnMarker):
                turn = marker.turn
                label = ", ".join(filter(None, (f"Turn {turn}", marker.side_name)))
                turns.append(JumpTarget(frame_index, turn, label, marker.date))
            else:
                label = f"Turn {turn}, {marker.title}"
                battles.append(JumpTarget(frame_index, turn, label, marker.result))
    if len(turns) > MAX_MENU_OPTIONS:
        # Listing only each turn's first side halves the number of menus.
        turns = [
            next(targets)._replace(label=f"Turn {turn}")
            for turn, targets in groupby(turns, lambda target: target.turn)
        ]
    return turns, battles


def _split_targets(
    targets: Sequence[JumpTarget], frame_index: int, title: str, max_menu_count: int
) -> Iterator[tuple[str, Sequence[JumpTarget]]]:
    """Yield the placeholder and the targets of each menu."""
    if not targets:
        return
    menu_count = ceil(len(targets) / MAX_MENU_OPTIONS)
    batches = list(batched(targets, ceil(len(targets) / menu_count), strict=False))
    passed_count = sum(batch[-1].frame_index < frame_index for batch in batches)
    start = max(0, min(passed_count - max_menu_count // 2, len(batches) - max_menu_count))
    for batch in batches[start : start + max_menu_count]:
        first_turn, last_turn = batch[0].turn, batch[-1].turn
        turn_range = (
            f"turn {first_turn}" if first_turn == last_turn else f"turns {first_turn}–{last_turn}"
        )
        yield f"{title}…" if menu_count == 1 else f"{title}: {turn_range}", batch
