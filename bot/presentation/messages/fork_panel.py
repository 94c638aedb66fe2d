"""The panel that sets up Play on from here, and the text that says where a fork came from."""

from itertools import batched

from bot.presentation.components import Button, ButtonStyle, Row, build_radio_button
from bot.presentation.messages import status
from bot.presentation.messages.message import Message, build_custom_id
from bot.presentation.messages.panel_controls import MAX_ROW_BUTTON_COUNT
from bot.presentation.messages.replay_menus import has_battle
from bot.services.matches.match_view import MatchView
from bot.services.matches.replays import ReplayFrame
from engine.core import features

AFTER_BATTLE_NOTE = "⚔️ This step's battle is over. To start before it, **Cancel** and go **Back**."


def build_fork_button(frame: ReplayFrame) -> Button:
    """Return the button that opens the set-up panel, with the default side and level."""
    custom_id = build_custom_id(
        "fork",
        frame.audience_view.match_id,
        frame.frame_index,
        frame.side or "",
        next(iter(frame.fork_seats), ""),
    )
    return Button("Play on from here", custom_id, ButtonStyle.SUCCESS, bool(frame.fork_seats))


def build_fork_panel(frame: ReplayFrame, replay_side: str, side: str, level: str) -> Message:
    """Return the panel with `side` and `level` selected. The default level is the strongest.

    `frame` is as `side` saw it. `replay_side` is the view to which Cancel returns.
    """
    match_view, presenter = frame.audience_view, status.get_presenter(frame.audience_view)
    levels = features.get_levels(presenter.game)
    level = level if level in levels else list(levels)[-1]
    position = match_view.match_id, frame.frame_index

    def build_choice_button(label: str, new_side: str, new_level: str, tag: str) -> Button:
        custom_id = build_custom_id("fork", *position, replay_side, new_side, new_level, tag)
        return build_radio_button(
            label, custom_id, is_selected=(new_side, new_level) == (side, level)
        )

    side_buttons = [
        build_choice_button(f"Play the {presenter.side_names[key]}", key, level, "side")
        for key in presenter.game.sides
        if key in frame.fork_seats
    ]
    level_buttons = [build_choice_button(key.capitalize(), side, key, "level") for key in levels]
    rows: list[Row] = [
        side_buttons,
        *batched(level_buttons, MAX_ROW_BUTTON_COUNT, strict=False),
        [
            Button(
                "Start", build_custom_id("start-fork", *position, side, level), ButtonStyle.SUCCESS
            ),
            Button("Cancel", build_custom_id("replay", *position, "cancel", replay_side)),
        ],
    ]
    is_awaited = frame.fork_seats[side] in match_view.awaited_seats
    lines = [
        f"You take the **{presenter.side_names[side]}**, and "
        f"{'you move' if is_awaited else 'the computer moves'} first.",
        f"Your opponent is the **{level.capitalize()}** · {levels[level]}.",
        f"-# This starts a new, unrated match with new luck. Match {match_view.match_id} stays "
        "as it is.",
    ]
    if has_battle(presenter, frame.outline, frame.frame_index):
        lines.insert(0, AFTER_BATTLE_NOTE)
    heading = (
        f"**Play on from here** · match {match_view.match_id}, "
        f"{presenter.format_stage(match_view.view)}"
    )
    message = Message("\n".join(lines), rows, status.get_board_renderer(match_view), heading)
    return message.with_picture_key(match_view.match_id)


def format_origin_lines(match_view: MatchView) -> list[str]:
    """Return the line that says where a fork came from, or nothing for any other match."""
    if (origin := match_view.metadata.origin) is None:
        return []
    return [
        f"🔀 Played on from step {origin.frame_index + 1} of match {origin.match_id}'s replay, "
        "unrated and with new luck. `/games` lists it."
    ]
