"""Formats a match's players, pending decisions and result, and builds its common buttons."""

from collections.abc import Callable
from functools import partial

from bot.models.match_config import MatchConfig
from bot.models.user import User
from bot.presentation.components import Button, ButtonStyle
from bot.presentation.games.features import get_layers
from bot.presentation.games.presenter import Presenter
from bot.presentation.games.registry import PRESENTERS
from bot.presentation.messages import escaping, text, time_formatting
from bot.presentation.messages.message import build_custom_id
from bot.presentation.modes.base import ModePresenter
from bot.presentation.modes.selection import select_mode_presenter
from bot.presentation.rendering.picture import Picture
from bot.presentation.rendering.render_executor import route_render
from bot.services.matches.match_view import MatchView, Period
from bot.services.matches.transitions import EndReason
from engine.core.game import DRAW, Seat
from engine.core.review import HasCoach
from engine.core.text import join_words

PLAYER_PANEL_LABEL = "Orders"
PUBLIC_PANEL_LABEL = "Play or watch"
"""Everyone sees the same label on a public post, so it must also suit a spectator."""


def get_presenter(match_view: MatchView) -> Presenter:
    return PRESENTERS[match_view.config.game]


def get_mode_presenter(match_view: MatchView) -> ModePresenter:
    return select_mode_presenter(match_view.config)


def get_board_renderer(match_view: MatchView) -> Callable[[], Picture]:
    render = partial(get_presenter(match_view).render_board, match_view.view)
    return route_render(render, is_standard=match_view.config.has_standard_pack)


def build_orders_button(match_view: MatchView, label: str | None = None) -> Button:
    """Return the button that opens the panel. Its default label suits the view's audience."""
    label = label or (PUBLIC_PANEL_LABEL if match_view.seat is None else PLAYER_PANEL_LABEL)
    return Button(label, build_custom_id("orders", match_view.match_id), ButtonStyle.PRIMARY)


def build_play_on_button(match_view: MatchView) -> Button:
    """Return the button that cancels a confirmation and reopens the order panel."""
    return build_orders_button(match_view, "Play on")._replace(style=ButtonStyle.SECONDARY)


def build_return_button(match_view: MatchView) -> Button:
    """Return the button that leaves the log or a replay, which may have replaced the panel."""
    button = build_orders_button(match_view, "Return to the match")
    return button._replace(style=ButtonStyle.SECONDARY)


def build_log_button(match_view: MatchView) -> Button:
    return Button("Log", build_custom_id("log", match_view.match_id))


def list_review_buttons(match_view: MatchView) -> list[Button]:
    """Return the **Review** button of a finished match, if its game has a coach."""
    if not isinstance(get_presenter(match_view).game, HasCoach):
        return []
    return [Button("Review", build_custom_id("review", match_view.match_id))]


def build_result_buttons(
    match_view: MatchView, *, is_for_players: bool = True, rematch_id: int | None = None
) -> list[Button]:
    """Return the buttons of a finished match. `rematch_id` is a rematch that has begun."""
    buttons = [
        *(list_review_buttons(match_view) if is_for_players else ()),
        Button("Replay", build_custom_id("replay", match_view.match_id)),
        build_log_button(match_view),
    ]
    if rematch_id:
        custom_id = build_custom_id("orders", rematch_id)
        return [Button("Go to the rematch", custom_id, ButtonStyle.PRIMARY), *buttons]
    if is_for_players:
        return [*get_mode_presenter(match_view).build_rematch_buttons(match_view), *buttons]
    return buttons


def build_layer_buttons(match_view: MatchView) -> list[Button]:
    layers = get_layers(get_presenter(match_view)).items()
    return [
        Button(label, build_custom_id("layer", match_view.match_id, key)) for key, label in layers
    ]


def format_player(
    match_view: MatchView, seat: Seat, format_name: Callable[[User], str] = text.format_name
) -> str:
    return get_mode_presenter(match_view).format_player(match_view, seat, format_name)


def format_participants(
    match_view: MatchView, format_name: Callable[[User], str] = text.format_name
) -> str:
    return get_mode_presenter(match_view).format_participants(match_view, format_name)


def format_role(match_view: MatchView, seat: Seat, *, plain: bool = False) -> str:
    """Return text such as "as the Axis against Name, turn 3 of 10"."""
    presenter = get_presenter(match_view)
    side = presenter.get_side_name(match_view.view, seat)
    opponent_text = get_mode_presenter(match_view).format_opposition(match_view, seat, plain=plain)
    return (
        f"{f'as the {side} ' if side else ''}{opponent_text}, "
        f"{presenter.format_stage(match_view.view)}"
    )


def format_match_link(match_view: MatchView) -> str:
    return f"[Match {match_view.match_id}](<{text.build_channel_url(match_view.match_channel)}>)"


def format_heading(match_view: MatchView) -> str:
    if match_view.seat is None:
        return (
            f"**Match {match_view.match_id}** · {format_participants(match_view)}, "
            f"{get_presenter(match_view).format_stage(match_view.view)}"
        )
    return f"**Match {match_view.match_id}** {format_role(match_view, match_view.seat)}"


def format_event_lines(
    match_view: MatchView, events: tuple[object, ...] | None = None
) -> list[str]:
    return [line for section in format_event_sections(match_view, events) for line in section]


def format_event_sections(
    match_view: MatchView, events: tuple[object, ...] | None = None
) -> list[list[str]]:
    periods = match_view.periods
    if events is not None or not periods:
        periods = (
            Period(
                match_view.players,
                match_view.view,
                match_view.new_events if events is None else events,
            ),
        )
    return [
        section
        for holders, view, period_events in periods
        for section in get_presenter(match_view).format_events(
            view, period_events, list(map(text.format_name, holders))
        )
    ]


def format_status(match_view: MatchView) -> str:
    if match_view.outcome:
        return f"🏁 {format_match_result(match_view)}"
    names_by_task: dict[str, list[str]] = {}
    for seat in match_view.awaited_seats:
        task = get_presenter(match_view).format_task(match_view.view, seat)
        names_by_task.setdefault(task, []).append(f"**{format_player(match_view, seat)}**")
    pending_text = join_words(
        f"{join_words(names)} to {task}" for task, names in names_by_task.items()
    )
    return " ".join(
        filter(
            None,
            [
                f"Waiting for {pending_text}.",
                format_next_deadline(match_view, *match_view.awaited_seats),
            ],
        )
    )


def format_next_deadline(match_view: MatchView, *seats: Seat) -> str | None:
    """Return the earliest deadline of `seats` as text, or None if there is none."""
    if not match_view.is_current or match_view.outcome:
        return None
    if match_view.metadata.suspended_at is not None:
        return "⏸️ The clocks are stopped until Discord's outage of the server ends."
    if match_view.deadline:
        time_text = (
            f"{time_formatting.format_timestamp(match_view.deadline, 'f')}, "
            f"{time_formatting.format_timestamp(match_view.deadline)}"
        )
        return f"⏱️ Orders are due {time_text}."
    if match_view.metadata.paused:
        return "⏸️ The clocks are paused."
    clock_views = [match_view.clocks[seat] for seat in seats if match_view.clocks[seat].deadline]
    if not clock_views:
        return None
    earliest = min(clock_views, key=lambda clock_view: clock_view.deadline or 0)
    parts = (
        time_formatting.format_deadline(earliest),
        _describe_round_end(match_view, earliest.deadline),
    )
    return " ".join(filter(None, parts))


def _describe_round_end(match_view: MatchView, next_deadline: int | None) -> str | None:
    if match_view.round_end is None:
        return None
    rule = (
        f"The round ends {time_formatting.format_timestamp(match_view.round_end, 'f')}, when an "
        "unfinished game is "
        "lost by whoever has used more time"
    )
    if next_deadline != match_view.round_end:
        return f"{rule}."
    loser = (
        "both players"
        if match_view.slower_seat is None
        else format_player(match_view, match_view.slower_seat)
    )
    return f"{rule}: **{loser}**, if nobody moves."


def is_opponent_timed_out(match_view: MatchView) -> bool:
    timed_out_seats = (
        seat for seat, clock_view in enumerate(match_view.clocks) if clock_view.is_expired
    )
    return match_view.seat is not None and any(seat != match_view.seat for seat in timed_out_seats)


def format_match_result(match_view: MatchView) -> str:
    assert match_view.outcome is not None
    winner, level, _ = match_view.outcome
    ending_texts: dict[str, str] = {
        EndReason.RESIGNATION: "by resignation",
        EndReason.TIME: "on time",
        EndReason.ABANDONED: "by agreement",
        EndReason.IDLE: "because nobody was playing",
        EndReason.DROPPED: "by forfeit",
        EndReason.ROUND_ENDED: "by the time used, on the round's last day",
        EndReason.NO_SHOW: "because one player ran out of time and the other never came",
        EndReason.CANCELLED: "because the tournament was cancelled",
        EndReason.RULING: f"by a ruling: “{escaping.escape_text(match_view.metadata.reason)}”",
    }
    cause_text = ending_texts.get(level) or get_presenter(match_view).format_result(match_view.view)
    if correction := match_view.metadata.correction:
        reason = f": “{escaping.escape_text(correction.reason)}”" if correction.reason else ""
        cause_text = f"by a correction of the result{reason}"
    if level == DRAW:
        return f"The match is drawn, {cause_text}."
    if winner is None:
        return f"The match has ended with no winner, {cause_text}."
    winner_text = get_mode_presenter(match_view).format_winner(match_view, winner)
    return f"**{winner_text}** wins {cause_text}."


def format_config_lines(config: MatchConfig) -> list[str]:
    return select_mode_presenter(config).format_config_lines(config)


def build_standing_orders_button(match_view: MatchView) -> Button:
    return Button("Standing orders", build_custom_id("standing", match_view.match_id))
