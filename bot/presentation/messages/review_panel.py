"""The pages of a review: its progress, its chart, and each costly decision."""

from collections.abc import Sequence
from functools import partial
from math import floor

from bot.presentation.components import Button, ButtonStyle, Row, build_radio_button
from bot.presentation.games.features import HasOrderDisplay
from bot.presentation.messages import status
from bot.presentation.messages.message import Message, build_custom_id
from bot.presentation.messages.replay_panel import build_replay_button
from bot.presentation.rendering.render_executor import route_render
from bot.presentation.rendering.win_chart import ChartSide, WinChart, render_win_chart
from bot.services.matches.match_view import MatchView
from bot.services.matches.reviews import PROGRESS_STEP_COUNT, ReviewStatus
from engine.core.game import Seat
from engine.core.review import Finding, Review
from engine.core.text import format_count

CHART_PAGE = 0
"""Each later page is the decision with that number."""
ROUNDING_PERCENTAGE = 5


def build_review_panel(review_status: ReviewStatus, page: int = CHART_PAGE) -> Message:
    match_view, review = review_status.match_view, review_status.review
    if review is None:
        message = _build_progress_page(review_status, page)
    elif not review.chart:
        text = "This match ended before its first turn, so there is nothing to review."
        message = Message(text, [[status.build_return_button(match_view)]])
    elif 1 <= page <= len(review.findings):
        message = _build_decision_page(match_view, review, page)
    else:
        message = _build_chart_page(review_status, review)
    side_name = _get_side_name(match_view, match_view.seat or 0)
    role = f" as the {side_name}" if side_name else ""
    heading = f"**Review of match {match_view.match_id}**{role}"
    return message._replace(heading="\n".join(filter(None, [heading, message.heading])))


def format_chance(probability: float) -> str:
    """Return `probability` rounded to 5%, and never as a certainty, since it is an estimate."""
    percentage = ROUNDING_PERCENTAGE * floor(100 * probability / ROUNDING_PERCENTAGE + 0.5)
    return {0: "under 5%", 100: "over 95%"}.get(percentage, f"about {percentage}%")


def _get_side_name(match_view: MatchView, seat: Seat) -> str:
    return status.get_presenter(match_view).get_side_name(match_view.view, seat) or ""


def _get_side(match_view: MatchView, seat: Seat) -> ChartSide:
    sides = map(ChartSide._make, status.get_presenter(match_view).side_names.items())
    return next(side for side in sides if side.name == _get_side_name(match_view, seat))


def _get_order_display(match_view: MatchView) -> HasOrderDisplay:
    presenter = status.get_presenter(match_view)
    assert isinstance(presenter, HasOrderDisplay)
    return presenter


def _build_page_id(match_view: MatchView, page: int, seat: Seat | None = None) -> str:
    seat = match_view.seat if seat is None else seat
    return build_custom_id("review", match_view.match_id, seat, page)


def _build_progress_page(review_status: ReviewStatus, page: int) -> Message:
    custom_id = _build_page_id(review_status.match_view, page)
    if review_status.has_failed:
        text = "⚠️ The review failed on my side. Your match is unaffected."
        return Message(text, [[Button("Try again", custom_id, ButtonStyle.PRIMARY)]])
    done = review_status.completed_step_count
    bar = "▰▰▰" * done + "▱▱▱" * (PROGRESS_STEP_COUNT - done)
    text = (
        f"Checking your decisions…\n{bar} {done / PROGRESS_STEP_COUNT:.0%}\n"
        "-# This usually takes under a minute, and you can play meanwhile. If it stalls, press "
        "**Refresh**."
    )
    return Message(text, [[Button("Refresh", custom_id)]])


def _build_page_buttons(match_view: MatchView, review: Review, current_page: int) -> list[Button]:
    labels = ["Chart", *(f"Decision {page}" for page in range(1, len(review.findings) + 1))]
    return [
        build_radio_button(
            label, _build_page_id(match_view, page), is_selected=page == current_page
        )
        for page, label in enumerate(labels)
    ]


def _build_chart_page(review_status: ReviewStatus, review: Review) -> Message:
    match_view, seat = review_status.match_view, review_status.match_view.seat or 0
    own_side, enemy_side = _get_side(match_view, seat), _get_side(match_view, 1 - seat)
    times = [finding.decision.time for finding in review.findings]
    chart = WinChart(review.chart, times, own_side, enemy_side)
    # After a resignation or a timeout, the line ends at neither 0% nor 100%.
    is_cut_short = 0 < review.chart[-1].win_probability < 1
    lines = [
        *([f"{status.format_status(match_view)} The chart stops there."] if is_cut_short else []),
        *_format_findings(match_view, review),
        "",
        "-# These are the computer's estimates. The chart sees both sides' blocks, but each "
        "decision is judged only by what you could know.",
    ]
    rows: list[Row] = [_build_page_buttons(match_view, review, CHART_PAGE)] if times else []
    other_side_buttons = [
        Button(f"Review the {enemy_side.name}", _build_page_id(match_view, CHART_PAGE, other_seat))
        for other_seat in review_status.own_seats
        if other_seat != seat
    ]
    rows.append([*other_side_buttons, status.build_return_button(match_view)])
    render = partial(render_win_chart, chart, _describe_chart(chart))
    return Message("\n".join(lines), rows, render)


def _format_findings(match_view: MatchView, review: Review) -> list[str]:
    if not review.decision_count:
        return ["You made no move and answered no battle in this match."]
    decisions = format_count(review.decision_count, "decision")
    if not review.findings:
        return [f"I checked your {decisions}, and found none that clearly cost you."]
    lines = [f"I checked your {decisions}. **These cost you most:**"]
    if len(review.findings) == 1:
        lines = [f"I checked your {decisions}. **One clearly cost you:**"]
    for number, (decision, judgement) in enumerate(review.findings, 1):
        summary = _get_order_display(match_view).summarise_orders(decision.view, decision.orders)
        lines.append(
            f"{number}. **Turn {floor(decision.time)}: {summary}** cut your chances from "
            f"{format_chance(judgement.best_probability)} to "
            f"{format_chance(judgement.played_probability)}."
        )
    return lines


def _format_stage(match_view: MatchView, finding: Finding) -> str:
    return status.get_presenter(match_view).format_stage(finding.decision.view).capitalize()


def _describe_chart(chart: WinChart) -> str:
    turn_starts = (
        f"turn {time:.0f}, {format_chance(probability)}"
        for time, probability in chart.points[:-1]
        if time.is_integer()
    )
    end_probability = chart.points[-1].win_probability
    ending = {0.0: "lost", 1.0: "won"}.get(end_probability, format_chance(end_probability))
    markers = (
        f" Decision {number} is marked in turn {floor(time)}."
        for number, time in enumerate(chart.marker_times, 1)
    )
    return (
        f"Chart of your winning chances as the {chart.own_side.name}, against the "
        f"{chart.enemy_side.name}. At the start of {'; '.join(turn_starts)}. "
        f"At the end: {ending}.{''.join(markers)}"
    )


def _build_decision_page(match_view: MatchView, review: Review, page: int) -> Message:
    presenter = _get_order_display(match_view)
    decision, judgement = finding = review.findings[page - 1]
    best_lines = presenter.format_orders(decision.view, judgement.best_orders)
    # Only moves can precede another order, and each has a numbered arrow.
    has_arrows = len(best_lines) > 1
    lines = [
        f"**You chose** ({format_chance(judgement.played_probability)} to win)",
        *_format_list(presenter.format_orders(decision.view, decision.orders), is_numbered=False),
        "",
        f"**Better{', in green' if has_arrows else ''}** "
        f"({format_chance(judgement.best_probability)} to win)",
        *_format_list(best_lines, is_numbered=has_arrows),
        "",
        f"**Why:** {judgement.explanation}",
        "-# In a simulation, the computer guesses what you could not see, and plays both sides "
        "until your next turn.",
    ]
    side_key = _get_side(match_view, match_view.seat or 0).key
    rows = [
        _build_page_buttons(match_view, review, page),
        [
            build_replay_button(match_view, "Open in the replay", decision.log_index, side_key),
            status.build_return_button(match_view),
        ],
    ]
    render = route_render(
        partial(presenter.render_orders, decision.view, judgement.best_orders),
        is_standard=match_view.config.has_standard_pack,
    )
    heading = f"Decision {page} · {_format_stage(match_view, finding)}, as you saw it"
    return Message("\n".join(lines), rows, render, heading)


def _format_list(lines: Sequence[str], *, is_numbered: bool) -> list[str]:
    """Only the better orders are numbered, since the numbers refer to the arrows."""
    return [
        f"{f'{number}.' if is_numbered else '-'} {line}" for number, line in enumerate(lines, 1)
    ]
