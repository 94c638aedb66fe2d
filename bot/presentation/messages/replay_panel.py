"""The replay panel, and the button that opens it at a given point of a finished match."""

from bot.presentation.components import Button, ButtonStyle, Row, build_radio_button
from bot.presentation.messages import status, text
from bot.presentation.messages.fork_panel import build_fork_button
from bot.presentation.messages.message import Message, build_custom_id, prefix_actions
from bot.presentation.messages.replay_menus import build_jump_menus
from bot.services.matches.match_view import MatchView
from bot.services.matches.replays import ReplayFrame

MAX_STEP_TEXT_LENGTH = 3000
DECISION_NOTE = "👉 This is the step before that decision. **Next** shows what happened."


def build_replay_button(
    match_view: MatchView, label: str, log_index: int, side: str | None = None
) -> Button:
    """Return a button that opens the replay at the position before log entry `log_index`.

    `match_view` is a current view. `side` is the key of the side whose view is shown, or None for
    the full view. For an entry within a battle, the position is the one before that battle.
    Raise `ValueError` if the match is running, since its log indexes count secret events.
    """
    if match_view.outcome is None:
        raise ValueError(f"Match {match_view.match_id} is running, so log_index is secret.")
    return Button(label, build_custom_id("replay-at", match_view.match_id, log_index, side or ""))


def build_replay_panel(frame: ReplayFrame, *, precedes_decision: bool = False) -> Message:
    """`precedes_decision` is set if a review's decision opened `frame`."""
    match_view = frame.audience_view
    result_lines = [status.format_status(match_view)] if match_view.outcome else []
    footer_lines = [DECISION_NOTE] if precedes_decision else result_lines
    content = text.fit_lines(
        [], status.format_event_lines(match_view), footer_lines, MAX_STEP_TEXT_LENGTH
    )
    rows: list[Row] = [_build_step_buttons(frame)]
    if frame.viewable_sides:
        rows.append(_build_view_buttons(frame))
    menus = build_jump_menus(status.get_presenter(match_view), frame.outline, frame.frame_index)
    rows += prefix_actions(menus, "replay-jump", match_view.match_id, frame.side or "")
    fork_buttons = [build_fork_button(frame)] if frame.can_fork else []
    review_buttons = status.list_review_buttons(match_view) if frame.viewable_sides else []
    rows.append([*fork_buttons, *review_buttons, status.build_return_button(match_view)])
    return Message(content, rows, status.get_board_renderer(match_view), _format_heading(frame))


def _format_heading(frame: ReplayFrame) -> str:
    match_view = frame.audience_view
    # The seat of a chosen view is not the viewer's role, so the heading names both sides.
    heading = status.format_heading(
        match_view._replace(seat=None) if frame.viewable_sides else match_view
    )
    heading += f" · step {frame.frame_index + 1} of {frame.frame_count}"
    if frame.side:
        side_name = status.get_presenter(match_view).side_names[frame.side]
        heading += f"\n-# Only what the {side_name} knew at this step."
    origin = match_view.metadata.origin
    if origin and frame.frame_index <= origin.frame_index:
        heading += f"\n-# This step was played in match {origin.match_id}."
    return heading


def _build_step_id(frame: ReplayFrame, index: int, tag: str, side: str | None) -> str:
    """`tag` keeps the `custom_id` unique when two buttons have the same target."""
    return build_custom_id("replay", frame.audience_view.match_id, index, tag, side or "")


def _build_step_buttons(frame: ReplayFrame) -> list[Button]:
    index, count = frame.frame_index, frame.frame_count
    targets_by_label = {"First": 0, "Back": index - 1, "Next": index + 1, "Last": count - 1}
    return [
        Button(
            label,
            _build_step_id(frame, target_index, label, frame.side),
            ButtonStyle.PRIMARY if label == "Next" else ButtonStyle.SECONDARY,
            enabled=target_index != index and 0 <= target_index < count,
        )
        for label, target_index in targets_by_label.items()
    ]


def _build_view_buttons(frame: ReplayFrame) -> list[Button]:
    side_names = status.get_presenter(frame.audience_view).side_names
    labels_by_side = {None: "Full view"} | {side: side_names[side] for side in frame.viewable_sides}
    return [
        build_radio_button(
            label,
            _build_step_id(frame, frame.frame_index, "view", side),
            is_selected=side == frame.side,
        )
        for side, label in labels_by_side.items()
    ]
